"""The scores of each model, and of each class."""

from math import isinf

from nbcore.evaluation.contest import MOST_FOLDS, SIGNIFICANT, mcnemar_test
from nbcore.evaluation.scores import Predictions
from nbcore.logistic_bounded import MOST_WEIGHTS
from nblab.documents import Blocks, Fold, Gallery, Group, Row, Sentence, Table, aside, b, note, say
from nblab.formats import capital, listing, number, percent
from nblab.language import _, ngettext
from nblab.study import Study
from nblab.study.model_kinds import LOGISTIC, MAJORITY, NAIVE, ModelKind, model_palette
from nblab.views.compare.common import Results, model_in_view, model_picker, results_of
from nblab.views.shared import controls
from nblab.views.shared.scores import accuracy_figure, fewer_folds, improve_link, p_value, rare_terms, score_table

FEW_ROWS = 50
TINY_CLASS = 5  # rows


def scores(study: Study) -> Blocks:
    """The chosen model beside its rivals and the majority class."""
    kind = study.models.kind
    ours = study.held_out.predictions(kind)
    floor = study.held_out.predictions(MAJORITY)
    yield _against_majority(kind, ours, floor)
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
    yield say(_verdict(results, kind, LOGISTIC), *(_verdict(results, other, NAIVE) for other in others))
    if ours.accuracy <= floor.accuracy or _is_beaten(ours, results[LOGISTIC]):
        yield improve_link()
    everyone = results | {MAJORITY: floor}
    named = {each.name: result for each, result in everyone.items()}
    yield score_table(study, named)
    in_view = model_in_view(study)
    by_class = Group([model_picker(in_view, list(results)), _by_class(study, in_view, results[in_view])])
    yield Gallery([accuracy_figure(study, named, model_palette(everyone)), by_class], "gallery-halves")
    yield Row(_split_options(study))
    yield note(*_cautions(study, everyone))
    yield Fold(_("What the scores mean"), lambda: _meanings(study), theory=True)


def _against_majority(kind: ModelKind, ours: Predictions, floor: Predictions) -> Sentence:
    fields = {"model": kind.name, "ours": b(percent(ours.accuracy)), "floor": percent(floor.accuracy)}
    if ours.accuracy > floor.accuracy:
        return say(_("Held out, {model} is right on {ours} of the rows, and the majority class on {floor}.", **fields))
    if ours.accuracy == floor.accuracy:
        wording = _(
            "Held out, {model} is right on {ours}: no better than always guessing the majority class.", **fields
        )
    else:
        wording = _(
            "Held out, {model} is right on {ours}: worse than always guessing the majority class ({floor}).", **fields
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
            number(confusion[k].sum(), 6),
            percent(precision[k]) if confusion[:, k].any() else _("never predicted"),
            percent(recall[k]),
            percent(f1[k]),
        ]
        for k in study.classes.shown
    ]
    head = [_("class"), _("rows"), _("precision"), _("recall"), _("F1")]
    return Table(head, rows, title=_("Scores of {model} by class", model=kind.name))


def _split_options(study: Study) -> Blocks:
    offered = {n: _("{n} stratified folds", n=max(n, 2)) for n in (5, 10, 20, study["folds"]) if n}
    yield controls.select("folds", study["folds"], offered | {0: _("leave-one-out")}, width=200)
    yield controls.slider(study, "C", width=220)


def _cautions(study: Study, results: Results) -> list[str]:
    y = study.data.sample[1]
    found = []
    if len(y) < FEW_ROWS:
        found.append(
            ngettext("With {n:,} row, these scores are rough.", "With {n:,} rows, these scores are rough.", len(y))
        )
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
    if not study["folds"] and (slow := [kind.name for kind in results if study.held_out.folds(kind) != "loo"]):
        found.append(_("Leave-one-out would take too long for {models}, so ten folds are used.", models=listing(slow)))
    if not study["folds"]:
        found.append(_("Holding a row out tilts the prior a little against its class."))
    if study.models.naive_counts.parameters() > MOST_WEIGHTS and (left_out := study.models.logistic.left_out_):
        found.append(rare_terms(left_out))
    found.append(fewer_folds(study, study.models.kind))
    if study.classes.costs or study.classes.threshold:
        found.append(_("These scores take each row's most probable class. Your costs or threshold apply under Errors."))
    return [*found, *(text for result in results.values() for text in result.notes)]


def _meanings(study: Study) -> Blocks:
    yield say(
        _("Precision is the share of the rows called a class that are of it."),
        _("Recall is the share of a class's rows that are found, and F1 is the harmonic mean of the two."),
        _("Balanced accuracy is the mean recall."),
        _("Log loss is the mean of −log p(true class), so it punishes being sure and wrong."),
        _("AUC is the chance that a row of a class gets a higher score for it than a row of another."),
    )
    in_groups = not study["folds"] and len(study.data.picked) > MOST_FOLDS
    yield aside(
        _("± is the standard deviation over ten groups of rows.")
        if in_groups
        else _("± is the standard deviation over the folds."),
        _("Levels, bins, words, weights and trees are learnt inside each fold."),
        _("p is from McNemar's test."),
    )
