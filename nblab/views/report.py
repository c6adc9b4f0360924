"""The sections of /report: the scores and errors, the table and what was learnt from it, and the caveats."""

import numpy as np

from nbcore import NaiveBayes
from nbcore.advice import left_out, warnings
from nbcore.evaluation.comparison import SIGNIFICANT, mcnemar_test
from nbcore.evaluation.goals import Goal
from nbcore.evaluation.scores import Predictions
from nbcore.messages import quoted
from nblab.documents import Blocks, Button, Gallery, Legend, Table, aside, b, say
from nblab.formats import capital, listing, number, percent
from nblab.language import _
from nblab.state.links.choices import describe
from nblab.state.links.params import PARAMS
from nblab.state.study import Study
from nblab.state.study.cache import cached
from nblab.state.study.dataset import Dataset
from nblab.state.study.model_kinds import LOGISTIC, MAJORITY, ModelKind
from nblab.views.improve.history import changes_to, final_score, try_of
from nblab.views.probabilities import ranking_figure
from nblab.views.shared.conditionals import feature_figure
from nblab.views.shared.goal import dominant_column, known_in_time, rule_in_force, standing, verdicts
from nblab.views.shared.notices import changes_to_rows, tuning
from nblab.views.shared.scores import is_overconfident

MAX_REPORT_CLASSES = 10

MAX_REPORT_FEATURES = 8
MAX_PICTURED_FEATURES = 2
MAX_NAMED_LEFT_OUT = 6

FEW_ROWS = 200
DECIDING = ("threshold", "until")


def predictions(study: Study, kind: ModelKind) -> Predictions:
    """In cross-validation, and by the visitor's costs or threshold."""
    return study.classes.decided(kind, study.held_out.predictions(kind))


def in_short(study: Study) -> Blocks:
    """The test split's score comes first, since no choice was made on its rows."""
    yield from _final_test(study)
    goal = study.classes.goal
    yield from _by_goal(study, goal) if goal else _by_accuracy(study)


def _final_test(study: Study) -> Blocks:
    reserved = study.data.reserved
    if reserved is None or not reserved.any():
        return
    now = try_of(study.choices)
    if study["tested"]:
        changed = study["tested"] != now and _("The model has changed since, and the rest is about the present one.")
        yield say(*final_score(study.having(**changes_to(study["tested"]))), changed, role="answer")
        yield say(_("The other scores are cross-validated, without the test split."))
    else:
        yield say(_("The test split has not been scored yet, so these scores are cross-validated."))
        yield Button(_("Score the test split"), {"tested": now}, "primary")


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
        role="lead" if study["tested"] else "answer",
    )


def _by_goal(study: Study, goal: Goal) -> Blocks:
    """Fewer mistakes need not be better, so the models are compared by the goal alone."""
    held_out, kind = study.held_out.predictions, study.models.kind
    against = verdicts(goal, held_out, [(kind, MAJORITY), (kind, LOGISTIC)])
    yield say(*standing(study, goal, held_out), *against, role="lead" if study["tested"] else "answer")
    if goal.costs:
        yield from _costs_given(study)
    elif study.classes.threshold:
        yield say(
            _(
                "The model calls a row {name} when its probability is at least {threshold:g}.",
                name=study.classes.names[goal.k],
                threshold=study.classes.threshold[1],
            ),
            study["test"]
            and "threshold" not in study.choices
            and _("The model that is handed over learns from all the rows, and has a threshold of its own."),
        )
    else:
        yield say(_("The accuracy and the errors below take each row's most probable class."))


def _costs_given(study: Study) -> Blocks:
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


def _lead(first: Predictions, second: Predictions) -> int:
    """1 if the first is right more often than chance would explain, −1 if the second is, and otherwise 0."""
    wins, losses, p = mcnemar_test(first, second)
    return int(np.sign(wins - losses)) if p < SIGNIFICANT else 0


def scores(study: Study) -> Blocks:
    folds = study.held_out.folds(study.models.kind)
    split = study.data.split
    if split.kind == "time":
        yield say(split.note, _("The earliest period is not scored."))
    elif folds == "loo":
        yield say(_("Each row was predicted by a model that learnt from all the other rows."))
    else:
        yield say(
            _(
                "The rows were dealt into {folds} parts, "
                "and each part was predicted by a model that learnt from the others.",
                folds=len(study.data.folds(folds, study["seed"]).held),
            ),
            split.kind != "random" and split.note,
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
        rule_in_force(study),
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
        _(
            "{n:,} of the {rows:,.0f} rows was wrong.",
            "{n:,} of the {rows:,.0f} rows were wrong.",
            n=round(wrong.sum()),
            rows=table.sum(),
        ),
        _(
            "Taking {truth} for {guess} heads the list, with {n:,} case.",
            "Taking {truth} for {guess} heads the list, with {n:,} cases.",
            n=round(wrong[truth, guess]),
            truth=b(names[truth]),
            guess=b(names[guess]),
        ),
    )
    rows = []
    for k in study.classes.largest[:MAX_REPORT_CLASSES]:
        mistaken = names[int(wrong[k].argmax())] if wrong[k].any() else ""
        rows.append(
            [
                names[k],
                number(table[k].sum()),
                percent(result.recall.iloc[k]),
                percent(result.precision.iloc[k]),
                mistaken,
            ]
        )
    head = [_("class"), _("rows"), _("found (recall)"), _("right when called (precision)"), _("most often taken for")]
    yield Table(head, rows)
    if len(names) > MAX_REPORT_CLASSES:
        yield aside(
            _("These are the {shown} largest of {classes:,} classes.", shown=MAX_REPORT_CLASSES, classes=len(names))
        )


def the_data(study: Study) -> Blocks:
    data, classes = study.data, study.classes
    sizes = data.y.totals()
    shares = [f"{classes.names[k]} ({percent(sizes[k] / sizes.sum())})" for k in classes.largest]
    weightless = _weightless(study)
    yield say(
        _("{table} has {n:,} row.", "{table} has {n:,} rows.", n=len(data.rows), table=b(study.source.title)),
        _(
            "The model predicts {target} from {n:,} column.",
            "The model predicts {target} from {n:,} columns.",
            n=len(study.features.in_table_order) - len(weightless),
            target=b(study.target),
        ),
        *changes_to_rows(study),
        _("Outside the test split, the classes are {classes}.", classes=listing(shares, 6))
        if data.reserved is not None and data.reserved.any()
        else _("The classes are {classes}.", classes=listing(shares, 6)),
        *tuning(study),
    )
    reasons = list(left_out(study.model).values())
    if weightless:
        columns = listing(map(quoted, weightless), MAX_NAMED_LEFT_OUT)
        reasons.insert(0, _("Left out with a weight of 0, for adding too little: {columns}.", columns=columns))
    more = len(reasons) - MAX_NAMED_LEFT_OUT
    yield say(
        *reasons[:MAX_NAMED_LEFT_OUT],
        more > 0 and _("{n:,} more column is left out.", "{n:,} more columns are left out.", n=more),
        not reasons and _("No column is left out."),
    )
    yield aside(*study.source.table.notes)


def _weightless(study: Study) -> list[str]:
    """The columns that the model counts, but that change no answer, alone or in a pair."""
    if not study.models.kind.weighs:
        return []
    paired = {name for pair in study.model.settings_.pairs or () for name in pair}
    return [name for name, weight in study.model.feature_weights_.items() if weight == 0 and name not in paired]


def what_drives(study: Study) -> Blocks:
    features = study.features
    telling = [name for name in features.names if features.ranking[name] > 0][:3]
    if not telling:
        yield say(_("No column says anything about {target} by itself.", target=study.target))
        return
    yield say(
        _(
            "Taken one at a time, the column that says most about {target} is {columns}.",
            "Taken one at a time, the columns that say most about {target} are {columns}.",
            n=len(telling),
            target=study.target,
            columns=listing(map(b, telling)),
        ),
        _("That shows what goes with the outcome, not what causes it."),
    )
    if len(features.names) > 1:
        yield ranking_figure(study, MAX_REPORT_FEATURES)
    yield Legend(study.classes.palette, study.target)
    yield Gallery(
        feature_figure(study, name, 200, brief=True, caption=name) for name in telling[:MAX_PICTURED_FEATURES]
    )


def caveats(study: Study) -> Blocks:
    data = study.data
    result = study.held_out.predictions(study.models.kind)
    confidence = result.mean_confidence
    settings = [describe(name, study[name]) for name in study.choices if PARAMS[name].argument or name in DECIDING]
    dominant = not study.source.example and dominant_column(study)
    sentences = [
        is_overconfident(result)
        and _(
            "The model is too sure of itself: on average it is {confidence} sure, but its likeliest class is right "
            "{accuracy} of the time. Do not take its probabilities at face value.",
            confidence=percent(confidence),
            accuracy=percent(result.accuracy),
        ),
        len(data.picked) < FEW_ROWS
        and _(
            "The scores rest on only {rows:,} rows, so other rows could give quite different ones.",
            rows=len(data.picked),
        ),
        len(data.picked) < data.labelled
        and _(
            "The scores and the ranking use a random sample of {sample:,} of the {rows:,} rows.",
            sample=len(data.picked),
            rows=data.labelled,
        ),
        dominant and known_in_time(dominant),
        *_warnings(data, study.models.naive_counts),
        _(
            "The scores hold for new rows only if those resemble these, "
            "and if every column is known before the outcome is."
        ),
        settings and _("Settings that differ from the defaults: {settings}.", settings=listing(settings, 12)),
    ]
    yield from map(say, filter(None, sentences))


@cached()
def _warnings(data: Dataset, model: NaiveBayes) -> list[str]:
    """Without those on the columns that are left out, which the section on the data names."""
    return [text for text in warnings(data.rows, data.y, model.settings_) if getattr(text, "id", "") != "left-out"]
