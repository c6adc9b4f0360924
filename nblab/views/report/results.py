"""The report's sections on held-out scores and errors."""

from dataclasses import replace

import numpy as np

from nbcore.costs import Costs, Saving
from nbcore.evaluation.contest import SIGNIFICANT, mcnemar_test
from nbcore.evaluation.scores import Predictions
from nbcore.messages import quoted
from nblab.documents import Blocks, Table, aside, b, say
from nblab.formats import capital, listing, number, percent
from nblab.language import _, ngettext
from nblab.study import Study
from nblab.study.model_kinds import LOGISTIC, MAJORITY, ModelKind

MOST_CLASSES = 10


def predictions(study: Study, kind: ModelKind) -> Predictions:
    """Held out, and by the visitor's costs or threshold."""
    result = study.held_out.predictions(kind)
    if study.classes.costs and kind is not MAJORITY:
        return replace(result, costs=study.classes.costs)
    if study.classes.threshold and kind is not MAJORITY:
        return replace(result, threshold=(study.classes.sought, study["threshold"]))
    return result


def in_short(study: Study) -> Blocks:
    costs = study.classes.costs
    return _by_cost(study, costs) if costs else _by_accuracy(study)


def _by_accuracy(study: Study) -> Blocks:
    kind = study.models.kind
    ours, majority, logistic = (predictions(study, other) for other in (kind, MAJORITY, LOGISTIC))
    yield say(
        _(
            "On rows that it had not seen, {model} is right {accuracy} of the time.",
            model=kind.name,
            accuracy=b(percent(ours.accuracy)),
        ),
        _("Always guessing the commonest class is right {accuracy} of the time.", accuracy=percent(majority.accuracy)),
        (
            _("So the model makes more mistakes than that guess."),
            _("These rows do not tell the model from that guess."),
            _("So the model does better than that guess, by more than chance would explain."),
        )[_lead(ours, majority) + 1],
        _("Logistic regression, the usual alternative, reaches {accuracy}.", accuracy=percent(logistic.accuracy)),
        (_("That is clearly better."), _("These rows do not tell the two apart."), _("That is clearly worse."))[
            _lead(ours, logistic) + 1
        ],
        role="answer",
    )
    if study.classes.threshold:
        yield say(
            _(
                "Both models call a row {name} when its probability is at least {threshold:g}.",
                name=study.classes.names[study.classes.sought],
                threshold=study["threshold"],
            )
        )


def _by_cost(study: Study, costs: Costs) -> Blocks:
    """With costs, fewer mistakes need not be better, so the models are compared by what their decisions cost."""
    ours, logistic = (_saving(study, costs, kind) for kind in (study.models.kind, LOGISTIC))
    yield say(
        _(
            "On rows that it had not seen, the decisions of {model} cost {cost} a row.",
            model=study.models.kind.name,
            cost=b(number(ours.least_cost, 3)),
        ),
        _(
            "Always saying {name}, the cheapest single answer, costs {cost}.",
            name=quoted(ours.single_class),
            cost=number(ours.single, 3),
        ),
        _("Logistic regression, the usual alternative, costs {cost}.", cost=number(logistic.least_cost, 3)),
        role="answer",
    )
    given = [
        _(
            "{cost} when the truth is {truth} and the answer {said}",
            cost=number(cost, 6),
            truth=quoted(truth),
            said=quoted(said),
        )
        for truth, row in study["costs"].items()
        for said, cost in row.items()
    ]
    yield say(
        _("Both models choose the class of least expected cost, even where that makes more mistakes."),
        _("The costs given are {costs}; any other mistake costs 1.", costs=listing(given, len(given))),
    )


def _saving(study: Study, costs: Costs, kind: ModelKind) -> Saving:
    result = study.held_out.predictions(kind)
    return costs.saving(result.log_proba, result.truth, result.weights)


def _lead(first: Predictions, second: Predictions) -> int:
    """1 if the first is right more often than chance would explain, −1 if the second is, and otherwise 0."""
    wins, losses, p = mcnemar_test(first, second)
    return int(np.sign(wins - losses)) if p < SIGNIFICANT else 0


def scores(study: Study) -> Blocks:
    folds = study.held_out.folds(study.models.kind)
    if folds == "loo":
        yield say(_("Each row was predicted by a model that learnt from all the other rows."))
    else:
        yield say(
            _(
                "The rows were dealt into {folds} parts, "
                "and each part was predicted by a model that learnt from the others.",
                folds=min(int(folds), len(study.data.picked)),
            )
        )
    if study.models.kind.weighs:
        yield say(_("Whatever the model chose for itself was chosen afresh each time, without the rows it predicted."))
    rows = []
    for kind in (study.models.kind, LOGISTIC, MAJORITY):
        result = predictions(study, kind)
        rows.append(
            [
                capital(kind.name),
                percent(result.accuracy),
                percent(result.balanced_accuracy),
                number(result.log_loss, 3),
            ]
        )
    yield Table([_("model"), _("accuracy"), _("balanced accuracy"), _("log loss")], rows, marked=[0])
    yield aside(
        _("Accuracy is the share of rows that are right. Balanced accuracy counts each class equally, however rare."),
        _("Log loss judges the probabilities: lower is better, and being sure and wrong costs most."),
    )


def errors(study: Study) -> Blocks:
    names = study.classes.names
    result = predictions(study, study.models.kind)
    table = result.confusion()
    wrong = table * (1 - np.eye(len(names)))
    if not wrong.any():
        yield say(_("No held-out row was wrong."))
        return
    truth, guess = np.unravel_index(wrong.argmax(), wrong.shape)
    yield say(
        result.weights is not None and _("Rows are counted by their weights here, and rounded."),
        ngettext(
            "{n:,} of the {rows:,.0f} rows was wrong.",
            "{n:,} of the {rows:,.0f} rows were wrong.",
            round(wrong.sum()),
            rows=table.sum(),
        ),
        ngettext(
            "Taking {truth} for {guess} heads the list, with {n:,} case.",
            "Taking {truth} for {guess} heads the list, with {n:,} cases.",
            round(wrong[truth, guess]),
            truth=b(names[truth]),
            guess=b(names[guess]),
        ),
    )
    rows = []
    for k in study.classes.largest[:MOST_CLASSES]:
        mistaken = names[int(wrong[k].argmax())] if wrong[k].any() else ""
        rows.append(
            [
                names[k],
                number(table[k].sum(), 7),
                percent(result.recall.iloc[k]),
                percent(result.precision.iloc[k]),
                mistaken,
            ]
        )
    head = [_("class"), _("rows"), _("found (recall)"), _("right when called (precision)"), _("most often taken for")]
    yield Table(head, rows)
    if len(names) > MOST_CLASSES:
        yield aside(_("These are the {shown} largest of {classes:,} classes.", shown=MOST_CLASSES, classes=len(names)))
