"""Why this row got this answer: the worked solution and the waterfall."""

from dataclasses import replace
from fractions import Fraction
from functools import partial

import numpy as np
import streamlit as st

from nbcore.factors.base import Evidence
from nbcore.inspection.solution import Solution, as_ratio
from nbcore.inspection.uncertainty import interval
from nbcore.posterior import decide_at
from nbui import controls, formats
from nbui.charts import bars
from nbui.charts.style import ACCENT, Palette, keyed, two_ways
from nbui.draw import draw
from nbui.formats import chance, from_log, number
from nbui.lab import Lab
from nbui.text import aside, b, note, prose, say, table, theory
from nbui.views import held_out, message
from nbui.views.parts import tall

POWERS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
SHORT, SHORT_ON_PROJECTOR = 10**6, 10**4  # a fraction with a larger denominator teaches nothing
MOST_LINES = 9
MOST_PRODUCT = 10  # a longer solution is written in logarithms
MOST_CLASSES = 3
TOTAL = "(total)"


def verdict(lab: Lab, brief: bool = False) -> None:
    worked = lab.solution
    best = worked.ranking[0]
    if worked.undefined:
        causes = [f"{lab.names[k]} by {formats.listing(worked.vetoes(k), 2)}" for k in lab.shown]
        text = f"Every class is ruled out ({'; '.join(causes)}), so the posterior is 0/0: {b('undefined')}."
        note(f"{text} The prior is shown in its place. Raise α to lift the zeros.", kind="warning")
        return
    winner = lab.names[best] if isinstance(lab.data.y.values[best], str) else f"{lab.target} = {lab.names[best]}"
    probability = _with_fraction(None if brief else worked.exact_proba, best, b(chance(worked.log_proba, best)))
    tied = formats.listing(lab.names[k] for k in worked.tied)
    say(
        f"{formats.capital(lab.name)} says {b(winner)},",
        f"with probability {probability}.",
        len(worked.tied) > 1 and f"It is a {b('tie')} between {tied}, which goes to the first.",
        *() if brief else (_threshold(lab), _truth(lab), _strongest(lab)),
    )


def _truth(lab: Lab) -> str:
    if not lab.row or lab["query"]:
        return f"This query started from row {lab.row:,}." if lab.row else ""
    if (k := lab.data.y.codes[lab.row - 1]) < 0:
        return f"Row {lab.row:,} has no class."
    outcome = b("right" if _called(lab) == k else "wrong")
    return f"That is {outcome}: the true class of row {lab.row:,} is {lab.names[k]}."


def _called(lab: Lab) -> int:
    found = lab.solution
    return int(decide_at(found.log_proba, lab.sought, lab["threshold"])) if lab.threshold else found.ranking[0]


def _strongest(lab: Lab) -> str:
    """In a long solution, the factor that does most for the class that the row is called."""
    worked, k = lab.solution, _called(lab)
    j = next(other for other in worked.ranking if other != k)
    if len(worked.lines) <= MOST_PRODUCT or not np.isfinite(worked.joint[[k, j]]).all():
        return ""
    line = max(worked.lines, key=lambda line: line.log[k] - line.log[j])
    what, times = "the prior" if line.column is None else line.label, from_log(line.log[k] - line.log[j], 3)
    return f"What speaks most for {lab.names[k]}, over {lab.names[j]}, is {b(what)}: it multiplies the odds by {times}."


def _threshold(lab: Lab) -> str:
    if not lab.threshold:
        return ""
    name, p = lab.names[lab.sought], chance(lab.solution.log_proba, lab.sought)
    called = b(lab.names[_called(lab)])
    return f"As p({name}) is {p}, your threshold of {lab['threshold']:g} for {name} calls it {called}."


def _credible(lab: Lab, k: int) -> str:
    def work() -> str:
        if not lab.draws:
            return ""
        low, high = interval(lab.draws.proba(lab.query_row)[:, k])
        fixed = ", with means and variances held fixed" if lab.draws.partial else ""
        return (
            f"The 95% credible interval of p({lab.names[k]}) is {low:.3f} to {high:.3f}{fixed}."
            if high - low > 5e-4
            else ""
        )

    held_out_by = lab["held"] and [lab.row, lab["folds"]]
    return lab.cached("credible", [lab.arguments, lab.query, k, lab["seed"], lab["intervals"], held_out_by], work)


def _factor(line: Evidence, k: int, logs: bool) -> str:
    """One factor as a textbook prints it."""
    pair, power = as_ratio(line, k), "" if line.power == 1 else f"{line.power:g}".translate(POWERS)
    whole = [part if part.denominator == 1 else f"{float(part):g}" for part in pair or ()]
    ratio = "{}/{}".format(*whole) if pair else ""
    if logs:
        origin = f"{'' if line.power == 1 else f'{line.power:g} '}log {ratio} = " if pair else ""
        return origin + number(line.log[k])
    if pair:
        return f"({ratio}){power}" if power else ratio
    return from_log(line.log[k])


def _most_lines(found: Solution) -> int:
    """A product is printed whole; a long sum is condensed."""
    return MOST_LINES if len(found.lines) > MOST_PRODUCT else MOST_PRODUCT


def _with_fraction(exact: list[Fraction] | None, k: int, decimal: str) -> str:
    shown = exact and 1 < exact[k].denominator < (SHORT if prose() else SHORT_ON_PROJECTOR)
    return f"{exact[k]} = {decimal}" if exact and shown else decimal


def worked(lab: Lab) -> None:
    found = lab.solution
    k, j = lab.two_classes(found.ranking)
    classes = sorted(list(dict.fromkeys([k, j, *found.ranking]))[:MOST_CLASSES])
    logs = len(found.lines) > MOST_PRODUCT or bool((np.abs(found.joint[np.isfinite(found.joint)]) > 300).any())
    sign = "+ " if logs else "× "
    lines = [
        [sign * (i > 0) + line.label, *(_factor(line, c, logs) for c in classes)]
        for i, line in enumerate(found.condensed(k, j, _most_lines(found)))
    ]
    if logs:
        lines.append(["= sum of logs", *(number(found.joint[c], 5) for c in classes)])
    else:
        lines.append(["= product", *(_with_fraction(found.exact_joint, c, from_log(found.joint[c])) for c in classes)])
    posterior = [
        "undefined" if found.undefined else _with_fraction(found.exact_proba, c, b(chance(found.log_proba, c)))
        for c in classes
    ]
    step = "softmax" if logs else f"÷ {from_log(found.log_total)}"
    table(
        ["log factor" if logs else "factor", *(lab.names[c] for c in classes)],
        [*lines, [f"{b('posterior')} ({step})", *posterior]],
        totals=2,
    )
    _footnotes(lab, found, classes)


def _footnotes(lab: Lab, found: Solution, classes: list[int]) -> None:
    vetoed = [
        f"{lab.names[k]} is ruled out by {formats.listing(found.vetoes(k), 3)}." for k in classes if found.vetoes(k)
    ]
    if not found.undefined:
        note(*vetoed)
    reasons = dict.fromkeys(line.left_out for line in found.left_out)
    remarks = [
        f"Left out ({why}): {formats.listing(a.label for a in found.left_out if a.left_out == why)}." for why in reasons
    ]
    if len(classes) < len(lab.names):
        remarks.append(f"{len(classes)} of the {len(lab.names)} classes are shown; the sum is over all.")
    write = say if lab["projector"] and reasons else aside  # what was left out can be the lesson
    write(*remarks)


def sources(lab: Lab) -> None:
    """Every factor with the counts or the density that it came from."""
    found, lines = lab.solution, []
    classes = sorted(found.ranking[:MOST_CLASSES])
    for line in found.lines[:300]:
        cell = line.cell
        if cell:
            origin = [
                f"({number(cell.count[k], 7)} + {cell.u:g}) / ({number(cell.total[k], 7)} + {cell.u_total:g})"
                for k in classes
            ]
            origin = [text if line.power == 1 else f"[{text}]^{line.power:.4g}" for text in origin]
        else:
            origin = [line.source[k] if line.source else "" for k in classes]
        factors = (from_log(line.log[k]) for k in classes)
        lines.append([line.label, *(" → ".join(filter(None, pair)) for pair in zip(origin, factors, strict=True))])
    table(["(count + u) / (total + Σu), or a density", *(lab.names[k] for k in classes)], lines)


def waterfall(lab: Lab) -> None:
    found = lab.solution
    k, j = lab.two_classes(found.ranking)
    names, steps, starts = found.waterfall(k, j, _most_lines(found))
    series = [*lab.series[np.where(steps[:-1] < 0, j, k)], TOTAL]
    labels = [f"{i:04d}{key[4:]}" for i, key in enumerate(keyed(names, 22))]
    frame = {"evidence": names, "log ratio": steps, "_label": labels, "_series": series}
    frame |= bars.signed_rows(steps, starts)
    palette = Palette((*lab.palette.names, TOTAL), (*lab.palette.colours, ACCENT))
    chart = partial(
        bars.signed, palette=palette, axis=two_ways(lab.names[j], "log-odds", lab.names[k]), grouped=False, legend=False
    )
    draw(chart, "Evidence waterfall", frame, tall(lab, len(steps), 27, least=200))


def explanation(lab: Lab) -> None:
    verdict(lab)
    message.tinted(lab)
    left, right = st.columns([11, 9], gap="medium")
    with left:
        worked(lab)
    with right:
        waterfall(lab)


def in_full(lab: Lab) -> None:
    """The explanation, with the choice of holding its row out and the counts behind it."""
    lab = _held_out_or_not(lab)
    explanation(lab)
    smoothed = lab["alpha"] and any(line.cell and line.cell.u for line in lab.solution.lines[1:])
    aside(
        smoothed and f"Each count has α = {lab['alpha']:g} added. For plain counts, as in most homework, move α to 0.",
        prose() and _credible(lab, lab.solution.ranking[0]),
    )
    if len(lab.names) > 2:
        with controls.row():
            controls.class_pair(lab, *lab.two_classes(lab.solution.ranking))
    theory("The counts behind each factor", lambda: sources(lab))


def _held_out_or_not(lab: Lab) -> Lab:
    if not lab.row or lab.row - 1 not in lab.data.picked:
        return lab
    controls.toggle(lab, "held")
    if not lab["held"]:
        return lab
    model = held_out.without_row(lab, lab.row)
    if len(model.classes_) < len(lab.names):
        note("Its fold holds a whole class, which the model then cannot know. This is the model of all the rows.")
        return lab
    explained = replace(lab)
    explained.model = model
    return explained
