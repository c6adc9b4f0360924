"""The cross-validated scores of each model, and of each class."""

from collections.abc import Sequence
from math import isinf

from nbcore.evaluation.bounded_logistic import MAX_LOGISTIC_WEIGHTS
from nbcore.evaluation.comparison import MAX_FOLDS, SIGNIFICANT, mcnemar_test
from nbcore.evaluation.scores import Predictions
from nblab.documents import Blocks, Fold, Gallery, Group, Row, Select, Sentence, Table, aside, b, note, say
from nblab.formats import capital, listing, number, percent
from nblab.language import _
from nblab.state.study import Study
from nblab.state.study.model_kinds import LOGISTIC, MAJORITY, MODEL_KINDS, NAIVE, ModelKind, model_palette
from nblab.views.shared import controls
from nblab.views.shared.goal import rule_in_force, split_picker, standing, verdicts
from nblab.views.shared.scores import (
    Results,
    accuracy_figure,
    fewer_folds,
    goal_figure,
    improve_link,
    p_value,
    rare_terms,
    results_of,
    score_table,
)

FEW_ROWS = 50
TINY_CLASS = 5  # rows


def model_in_view(study: Study) -> ModelKind:
    """The one that the `model` parameter names, or else the chosen one."""
    offered = [kind.id for kind in study.held_out.compared]
    return MODEL_KINDS[study.choices.pick("model", offered, study.models.kind.id)]


def model_picker(kind: ModelKind, kinds: Sequence[ModelKind]) -> Select:
    return controls.select("model", kind.id, {other.id: capital(other.name) for other in kinds}, width=200)


def scores(study: Study) -> Blocks:
    """The chosen model beside its rivals and the majority class."""
    kind = study.models.kind
    ours = study.held_out.predictions(kind)
    floor = study.held_out.predictions(MAJORITY)
    goal = study.classes.goal
    yield say(*standing(study, goal, study.held_out.predictions)) if goal else _against_majority(kind, ours, floor)
    if beyond := study.held_out.beyond_sample():
        yield say(
            _(
                "That is on the sample. After learning from {rows:,} rows, it is right on {share} of {n:,} others.",
                rows=beyond[1],
                share=b(percent(beyond[0].accuracy)),
                n=len(beyond[0].truth),
            )
        )
    results = results_of(study)
    others = [other for other in results if other not in (NAIVE, LOGISTIC)]
    pairs = [(kind, LOGISTIC), *((other, NAIVE) for other in others)]
    if goal:
        yield say(*verdicts(goal, results.__getitem__, pairs))
        is_behind = goal.lead(ours, floor) < 1 or goal.lead(ours, results[LOGISTIC]) < 0
    else:
        yield say(*(_verdict(results, *pair) for pair in pairs))
        is_behind = ours.accuracy <= floor.accuracy or _is_beaten(ours, results[LOGISTIC])
    if is_behind:
        yield improve_link()
    everyone = results | {MAJORITY: floor}
    if rule := rule_in_force(study):
        everyone = {each: study.classes.decided(each, result) for each, result in everyone.items()}
    named = {each.name: result for each, result in everyone.items()}
    yield score_table(study, named)
    yield Row([aside(rule, study.data.split.note), *_split_options(study)], "question")
    in_view = model_in_view(study)
    by_class = Group([model_picker(in_view, list(results)), _by_class(study, in_view, everyone[in_view])])
    chart = goal_figure(study, goal, everyone) if goal else accuracy_figure(study, named, model_palette(everyone))
    yield Gallery([chart, by_class], "gallery-halves")
    yield Row([controls.slider(study, "C", width=260)])
    yield note(*_cautions(study, everyone))
    yield Fold(_("What the scores mean"), lambda: _meanings(study), theory=True)


def _against_majority(kind: ModelKind, ours: Predictions, floor: Predictions) -> Sentence:
    fields = {"model": kind.name, "ours": b(percent(ours.accuracy)), "floor": percent(floor.accuracy)}
    if ours.accuracy > floor.accuracy:
        return say(
            _(
                "In cross-validation, {model} is right on {ours} of the rows, and the majority class on {floor}.",
                **fields,
            )
        )
    if ours.accuracy == floor.accuracy:
        wording = _(
            "In cross-validation, {model} is right on {ours}: no better than always guessing the majority class.",
            **fields,
        )
    else:
        wording = _(
            "In cross-validation, {model} is right on {ours}: worse than always guessing the majority class ({floor}).",
            **fields,
        )
    return say(wording, _("See also balanced accuracy and AUC."))


def _is_beaten(ours: Predictions, rival: Predictions) -> bool:
    wins, losses, p = mcnemar_test(ours, rival)
    return losses > wins and p < SIGNIFICANT


def _verdict(results: Results, *pair: ModelKind) -> str:
    first, second = sorted(pair, key=lambda kind: -results[kind].accuracy)
    fields = {
        "high": percent(results[first].accuracy),
        "low": percent(results[second].accuracy),
        "test": p_value(mcnemar_test(results[first], results[second])[2]),
    }
    if _is_beaten(results[second], results[first]):
        names = {"winner": b(capital(first.name)), "loser": second.name}
        return _("{winner} beats {loser} on accuracy, {high} against {low} ({test}).", **names, **fields)
    return _(
        "The difference between {first} and {second} is within the noise: {high} against {low} ({test}).",
        first=first.name,
        second=second.name,
        **fields,
    )


def _by_class(study: Study, kind: ModelKind, result: Predictions) -> Table:
    confusion = result.confusion()
    precision, recall, f1 = (measure.to_numpy() for measure in (result.precision, result.recall, result.f1))
    rows = [
        [
            study.classes.names[k],
            number(confusion[k].sum()),
            percent(precision[k]) if confusion[:, k].any() else _("never predicted"),
            percent(recall[k]),
            percent(f1[k]),
        ]
        for k in study.classes.shown
    ]
    head = [_("class"), _("rows"), _("precision"), _("recall"), _("F1")]
    return Table(head, rows, title=_("Scores of {model} by class", model=kind.name))


def _split_options(study: Study) -> Blocks:
    yield split_picker(study)
    if study.data.split.kind != "time":
        offered = {n: _("{n} stratified folds", n=max(n, 2)) for n in (5, 10, 20, study["folds"]) if n}
        yield controls.select("folds", study["folds"], offered | {0: _("leave-one-out")}, width=200)


def _cautions(study: Study, results: Results) -> list[str]:
    y = study.data.sample[1]
    found = []
    if len(y) < FEW_ROWS:
        found.append(_("With {n:,} row, these scores are rough.", "With {n:,} rows, these scores are rough.", n=len(y)))
    least = min(study["folds"] or 2, TINY_CLASS)
    if tiny := [name for name, size in zip(study.classes.names, y.sizes(), strict=True) if size < least]:
        found.append(
            _(
                "Tiny classes ({classes}) have unsteady scores; a class of one row is never predicted right.",
                classes=listing(tiny),
            )
        )
    if infinite := [kind.name for kind, result in results.items() if isinf(result.log_loss)]:
        found.append(
            _(
                "The log loss of {models} is infinite: a held-out row's true class got probability 0.",
                models=listing(infinite),
            )
        )
    is_by_row = not study["folds"] and study.data.split.kind == "random"
    if not study["folds"] and study.data.split.kind in ("copies", "groups"):
        found.append(_("Leave-one-out would part rows that belong together, so ten folds are used."))
    if is_by_row and (slow := [kind.name for kind in results if study.held_out.folds(kind) != "loo"]):
        found.append(_("Leave-one-out would take too long for {models}, so ten folds are used.", models=listing(slow)))
    if is_by_row:
        found.append(_("Holding a row out tilts the prior a little against its class."))
    if study.models.naive_counts.parameters() > MAX_LOGISTIC_WEIGHTS and (left_out := study.models.logistic.left_out_):
        found.append(rare_terms(left_out))
    found.append(fewer_folds(study, study.models.kind))
    return [*found, *(text for result in results.values() for text in result.notes)]


def _meanings(study: Study) -> Blocks:
    yield say(
        _("Precision is the share of the rows called a class that are of it."),
        _("Recall is the share of a class's rows that are found, and F1 is the harmonic mean of the two."),
        _("Balanced accuracy is the mean recall."),
        _("Log loss is the mean of −log p(true class), so it punishes being sure and wrong."),
        _("AUC is the chance that a row of a class gets a higher score for it than a row of another."),
    )
    in_groups = study.held_out.predictions(NAIVE).fold.max() >= MAX_FOLDS
    yield aside(
        _("± is the standard deviation over ten groups of rows.")
        if in_groups
        else _("± is the standard deviation over the folds."),
        _("Levels, bins, words, weights and trees are learnt inside each fold."),
        _("p is from McNemar's test."),
    )
