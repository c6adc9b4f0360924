"""Why this row got this answer: the worked solution as a table, as a waterfall, and as a tinted text."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from nbcore.coded.tokens import segments
from nbcore.factors.base import UNSEEN
from nbcore.inspection.solution import Solution, spode_solutions
from nblab.charts import bars
from nblab.charts.style import ACCENT, Palette, keyed_apart, two_ways
from nblab.documents import (
    Blocks,
    Button,
    Columns,
    Figure,
    Fold,
    Group,
    Mark,
    MarkedText,
    Row,
    Table,
    aside,
    b,
    note,
    say,
)
from nblab.formats import chance, from_log, listing, number, percent
from nblab.language import _, translate
from nblab.state.study import Study
from nblab.state.study.model_kinds import CLASSIFIERS, LOGISTIC, MODEL_KINDS, ModelKind
from nblab.views.predict import answer
from nblab.views.predict.answer import (
    MAX_SOLUTION_LINES,
    Answer,
    credible_interval,
    left_out,
    most_lines,
    smoothing,
    verdict_of,
)
from nblab.views.shared import controls
from nblab.views.shared.frames import tall

MAX_SOLUTION_CLASSES = 3
MAX_FACTOR_ORIGINS = 300

MAX_SPODES = 10

MAX_MARKED_CHARACTERS = 5000
DECISIVE = 3  # the log-odds at which a word gets the strongest tint


def explanation(study: Study) -> Blocks:
    """The answer, its working and the waterfall."""
    yield from _explained(Answer.of(study))


def _kind_in_view(study: Study) -> ModelKind:
    kind = MODEL_KINDS.get(study["model"], study.models.kind)
    return kind if kind is LOGISTIC or kind.id in CLASSIFIERS else study.models.kind


def answer_in_view(study: Study) -> Answer:
    """The answer of the model that the link names, or else of the chosen one."""
    kind = _kind_in_view(study)
    if kind is LOGISTIC:
        return Answer.of_logistic(study)
    return Answer.of(study.having(classifier=kind.id) if kind.id in CLASSIFIERS else study)


def whose_answer(study: Study) -> Blocks:
    """Says so if the model in view is not the chosen one."""
    kind = _kind_in_view(study)
    if kind is not study.models.kind:
        other = note(
            _(
                "This is the answer of {other}. Other pages still use {chosen}.",
                other=kind.name,
                chosen=study.models.kind.name,
            )
        )
        yield Row([other, Button(_("Explain {model}", model=study.models.kind.name), {"model": None})])


def in_full(study: Study) -> Blocks:
    """The explanation of the model in view, with the counts behind it."""
    yield from whose_answer(study)
    answer = answer_in_view(study)
    study = answer.study
    yield from _explained(answer)
    if answer.kind is LOGISTIC:
        yield Row(controls.class_pair(study, *answer.pair))
        return
    worked = spode_in_view(study) or answer.solution
    yield aside(smoothing(study, worked), credible_interval(study))
    yield Row(controls.class_pair(study, *answer.pair))
    yield Fold(_("The counts behind each factor"), lambda: [origins(study, worked)], theory=True)


def _explained(answer: Answer) -> Blocks:
    yield from verdict_of(answer)
    yield from tinted_words(answer)
    if answer.kind is not LOGISTIC and (spode := list(one_spode(answer.study))):
        yield from spode
        return
    classes = shown_classes(answer.solution, *answer.pair)
    table = scores_table(answer, classes) if answer.kind is LOGISTIC else working_table(answer.study, answer.solution)
    working = Group([table, *_footnotes(answer.study, answer.solution, classes)])
    yield Columns([working, waterfall(answer)], widths=(11, 9))


def scores_table(answer: Answer, classes: Sequence[int]) -> Table:
    """Logistic regression has no factors, only terms of a sum."""
    found = answer.solution
    lines = found.condensed(*answer.pair, MAX_SOLUTION_LINES)
    rows = [[line.label, *(number(line.log[k], sign=True) for k in classes)] for line in lines]
    rows.append([_("= score"), *(number(found.joint[k], sign=True) for k in classes)])
    rows.append([_("posterior (softmax)"), *(b(chance(found.log_proba, k)) for k in classes)])
    return Table([_("weight × value"), *(answer.study.classes.names[k] for k in classes)], rows, totals=2)


def _footnotes(study: Study, found: Solution, classes: Sequence[int]) -> Blocks:
    names = study.classes.names
    if not found.undefined:
        vetoed = [k for k in classes if found.vetoes(k)]
        yield note(
            *(
                _("{name} is ruled out by {factors}.", name=names[k], factors=listing(found.vetoes(k), 3))
                for k in vetoed
            )
        )
    is_weighted = study.models.kind.weighs and any(line.weight not in (0, 1) for line in found.lines)
    yield say(is_weighted and _("Each column's factor has been raised to the power of its weight."), *left_out(found))
    if len(classes) < len(names):
        yield aside(
            _(
                "{shown} of the {classes} classes are shown; the sum is over all.",
                shown=len(classes),
                classes=len(names),
            )
        )


def waterfall(answer: Answer) -> Figure:
    study, found = answer.study, answer.solution
    classes = study.classes
    k, j = answer.pair
    names, steps, starts = found.waterfall(k, j, most_lines(found))
    total = _("(total)")
    labels = keyed_apart(names, 22)
    frame = {_("evidence"): [translate(name) for name in names], _("log ratio"): steps, "_label": labels}
    frame["_series"] = [*classes.series[np.where(steps[:-1] < 0, j, k)], total]
    frame |= bars.signed_rows(steps, starts)
    palette = Palette((*classes.palette.names, total), (*classes.palette.colours, ACCENT))
    axis = two_ways(classes.names[j], _("log-odds"), classes.names[k])
    chart = partial(bars.signed, palette=palette, axis=axis, grouped=False, legend=False)
    return Figure(_("Evidence waterfall"), chart, frame, tall(study, len(steps), 27, least=200))


def shown_classes(found: Solution, k: int, j: int) -> list[int]:
    """The two that are compared, and the likeliest of the others."""
    return sorted(list(dict.fromkeys([k, j, *found.ranking]))[:MAX_SOLUTION_CLASSES])


def working_table(study: Study, found: Solution) -> Table:
    k, j = study.classes.pair(found.ranking)
    classes = shown_classes(found, k, j)
    first, *others = found.condensed(k, j, answer.most_lines(found))
    if answer.needs_logs(found):
        head, sign, written = _("log factor"), "+", answer.log_factor
        total = [_("= sum of logs"), *(number(found.joint[c], 5) for c in classes)]
        step = _("posterior (softmax)")
    else:
        head, sign, written = _("factor"), "×", answer.factor
        products = (answer.with_fraction(study, found.exact_joint, c, from_log(found.joint[c])) for c in classes)
        total = [_("= product"), *products]
        step = _("posterior (÷ {total})", total=from_log(found.log_total))
    rows = [[first.label, *(written(first, c) for c in classes)]]
    rows += [[f"{sign} {translate(line.label)}", *(written(line, c) for c in classes)] for line in others]
    rows += [total, [step, *(_posterior(study, found, c) for c in classes)]]
    return Table([head, *(study.classes.names[c] for c in classes)], rows, totals=2)


def _posterior(study: Study, found: Solution, k: int) -> str:
    if found.undefined:
        return _("undefined")
    return answer.with_fraction(study, found.exact_proba, k, b(chance(found.log_proba, k)))


def origins(study: Study, found: Solution) -> Table:
    """Every factor with the counts or the density that it came from."""
    classes = shown_classes(found, *study.classes.pair(found.ranking))
    lines = found.lines[:MAX_FACTOR_ORIGINS]
    smoothed = any(line.cell and line.cell.u_total for line in lines)
    head = _("(count + u) / (total + Σu)") if smoothed else _("count / total")
    if not all(line.cell for line in lines[1:]):
        head = _("{ratio}, or a density", ratio=head)
    rows = [[line.label, *(answer.origin(line, k) for k in classes)] for line in lines]
    return Table([head, *(study.classes.names[k] for k in classes)], rows)


def spode_in_view(study: Study) -> Solution | None:
    """The solution that `one_spode` works out."""
    spodes = spode_solutions(study.query.model, study.query.as_rows)
    return spodes[study.choices.pick("feature", list(spodes))][1] if spodes else None


def one_spode(study: Study) -> Blocks:
    """Nothing, unless the model is AODE and the query has a superparent."""
    spodes = spode_solutions(study.query.model, study.query.as_rows)
    if not spodes:
        return
    chosen = study.choices.pick("feature", list(spodes))
    picker = controls.select("feature", chosen, list(spodes), label=_("Superparent"), width=240)
    yield Columns(
        [Group([picker, working_table(study, spodes[chosen][1])]), Group(votes(study, chosen))], widths=(11, 9)
    )


def votes(study: Study, chosen: str | None = None) -> Blocks:
    """Each superparent's answer, and their weighted mean."""
    spodes = spode_solutions(study.query.model, study.query.as_rows)
    whole = study.query.solution
    classes = shown_classes(whole, *study.classes.pair(whole.ranking))
    listed = list(spodes)[:MAX_SPODES]
    rows = []
    for column in listed:
        share, found = spodes[column]
        answers = [_("undefined") if found.undefined else chance(found.log_proba, k) for k in classes]
        rows.append([column, percent(share), *answers])
    answers = [_("undefined") if whole.undefined else b(chance(whole.log_proba, k)) for k in classes]
    rows.append([_("AODE's posterior"), "", *answers])
    head = [_("superparent"), _("share"), *(study.classes.names[k] for k in classes)]
    yield Table(head, rows, totals=1, marked=[i for i, column in enumerate(listed) if column == chosen])
    hidden = len(spodes) - len(listed)
    yield aside(
        _("AODE adds up the products of all superparents, so each has a say in proportion to its own sum."),
        hidden and _("{n:,} with a smaller share is not shown.", "{n:,} with smaller shares are not shown.", n=hidden),
        len(whole.lines) > 2 and _("Words and counts have no superparent; their factors multiply the result."),
    )


def tinted_words(answer: Answer) -> Blocks:
    study, found = answer.study, answer.solution
    settings = study.query.model.settings_
    for column in (name for name in study.features.texts if name in study.query.cells):
        evidence = found.word_evidence(column, *answer.pair)
        unknown = {line.word for line in found.left_out if line.column == column and line.left_out is UNSEEN}
        marks = []
        for piece, is_word in segments(study.query.cells[column][:MAX_MARKED_CHARACTERS], settings.segment):
            word = piece.lower() if settings.lowercase else piece
            if is_word and word in unknown:
                marks.append(Mark(piece, tip=_("not in the vocabulary, so left out"), faint=True))
            elif is_word and word in evidence:
                marks.append(Mark(piece, _tint(answer, evidence[word]), number(evidence[word], 3, sign=True)))
            else:
                marks.append(Mark(piece))
        yield MarkedText(marks)
        yield aside(
            evidence and _("Each word has the colour of the class it favours."),
            unknown and _("A wavy line marks an unknown word."),
        )


def _tint(answer: Answer, log_odds: float) -> str:
    classes = answer.study.classes
    k, j = answer.pair
    opacity = round(20 + 150 * min(abs(np.nan_to_num(log_odds)) / DECISIVE, 1))
    return f"{classes.palette.colour_of(classes.series[j if log_odds < 0 else k])}{opacity:02x}"
