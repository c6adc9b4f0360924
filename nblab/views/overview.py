"""The views of the first screen: the live model, its question and score, and where to go next."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from nbcore import InputError
from nbcore.factors.base import Contribution
from nbcore.inspection.solution import as_ratio
from nbcore.messages import message
from nbcore.tables.examples import EXAMPLES
from nblab.charts import diagrams
from nblab.charts.style import ACCENT, Palette, keyed_apart
from nblab.documents import Blocks, Figure, Gallery, Link, Live, Row, aside, b, say
from nblab.formats import chance, cut, from_log, listing, number, percent
from nblab.language import _, translate
from nblab.state.links.params import UPLOAD
from nblab.state.study import Study
from nblab.state.study.model_kinds import NAIVE
from nblab.views.boundary.refitted import live_plane
from nblab.views.boundary.still import small_boundaries
from nblab.views.predict.answer import Answer, decision, undefined, verdict
from nblab.views.shared.controls import query_in_words, row_picker
from nblab.views.shared.goal import questions, standing
from nblab.views.shared.live import MAX_ALL_LINES, live_figure, query_title
from nblab.views.shared.scores import improve_link

FEW_ROWS = 30


def question(study: Study) -> str:
    example = EXAMPLES.get(study["data"])
    is_as_given = example is not None and not any(name in study.choices for name in ("target", "merge"))
    return (
        translate(message(example.question))
        if example and is_as_given
        else _("What does naive Bayes predict, and why?")
    )


def is_own_table(study: Study) -> bool:
    return study["data"] == UPLOAD


def live_model(study: Study, columns: Sequence[str] | None = None, has_plane: bool = True) -> Live:
    words = {
        "head_counts": _("Count, then divide: p(x | class)"),
        "head_curves": _("A curve for each class: p(x | class)"),
        "head_posterior": _("How sure: û"),
        "head_density": _("Its height"),
        "head_linear": _("Add up: b + w · x"),
        "head_factors": _("Add up the log-odds"),
        "head_plane": _("Where the answer changes, on two features alone"),
        "how_to": _("Drag α or the prior. Change the query. Point at any number to see where it came from."),
    }
    plane = None
    with suppress(InputError):  # the Boundary page says why
        plane = live_plane(study) if has_plane else None
    still = partial(_still, study)
    return live_figure(
        study, "model", _("The model"), still, columns, words, plane=plane, query_title=query_title(study)
    )


def _still(study: Study) -> Blocks:
    yield from verdict(study, brief=True)
    yield say(_("We know that {cells}", cells=query_in_words(study)))
    yield _lines_figure(study)
    yield small_boundaries(study, 260)


def _lines_figure(study: Study) -> Figure:
    found = study.query.solution
    classes = study.classes
    k, j = classes.pair(found.ranking)
    lines = found.condensed(k, j, MAX_ALL_LINES + 1)
    names, steps, starts = found.waterfall(k, j, MAX_ALL_LINES + 1)
    labels = keyed_apart(names, 22)
    ends = starts + np.nan_to_num(steps, posinf=np.inf, neginf=-np.inf)
    reach = [-1, 1, *starts, *ends[np.isfinite(ends)]]
    place = partial(np.interp, xp=[min(reach) - 0.5, max(reach) + 0.5], fp=diagrams.LINE_STEPS)
    total = _("(total)")

    def factors(c: int) -> list[str]:
        return [*(_factor(line, c) for line in lines), from_log(found.joint[c])]

    rows = {
        _("evidence"): [translate(name) for name in names],
        **{_("factor in {name}", name=classes.names[c]): factors(c) for c in (j, k)},
        _("log ratio"): steps,
        "_label": labels,
        "_class": [*classes.series[np.where(steps[:-1] < 0, j, k)], total],
        "_start": place(starts),
        "_end": place(ends),
        "_head": np.where(steps < 0, "triangle-left", "triangle-right"),
        "_text": [number(step, 3, sign=True) for step in steps],
    }
    heads = {
        "_x": [diagrams.LINE_CELLS[0][0], diagrams.LINE_CELLS[1][0], diagrams.LINE_STEPS[0]],
        "_text": [cut(classes.names[j], 20), cut(classes.names[k], 20), _("Add up the log-odds")],
    }
    palette = Palette((*classes.palette.names, total), (*classes.palette.colours, ACCENT))
    chart = partial(diagrams.whole_model, palette=palette, zero=float(place(0)))
    best = found.ranking[0]
    title = _("The model")
    if not found.undefined:
        title = _("The model says {name}, {p}", name=classes.names[best], p=chance(found.log_proba, best))
    more = {"cells": _cells(study, lines, labels, (j, k)), "heads": heads}
    return Figure(title, chart, rows, 30 * len(labels) + 20, more)


def _cells(study: Study, lines: list[Contribution], labels: list[str], pair: tuple[int, int]) -> pd.DataFrame:
    """A probability fills its share of the cell, and any other factor is measured against the larger of the two."""
    cells = []
    for line, name in zip(lines, labels, strict=False):
        logs = line.log[list(pair)]
        whole = 0 if line.cell is not None and line.power == 1 else max(logs.max(), -1e300)
        for k, log, (start, full) in zip(pair, logs, diagrams.LINE_CELLS, strict=True):
            end = start + (full - start) * np.exp(log - whole)
            cells.append((name, study.classes.series[k], start, end, full, _factor(line, k)))
    return pd.DataFrame(cells, columns=["_label", "_class", "_start", "_end", "_full", "_text"])


def _factor(line: Contribution, k: int) -> str:
    ratio = as_ratio(line, k) if line.power == 1 else None
    return f"{float(ratio[0]):g}/{float(ratio[1]):g}" if ratio else from_log(line.log[k], 3)


def about_the_query(study: Study) -> Blocks:
    """What the figure does not say of its answer, and the way to another row."""
    found = study.query.solution
    if found.undefined:
        yield from undefined(study, found)
    unseen = [line.word for line in found.left_out if line.word]
    yield say(
        not found.undefined and decision(Answer.of(study)),
        unseen and _("Left out, since no row has them: {words}.", words=listing(unseen, 8)),
    )


def about_the_data(study: Study) -> Blocks:
    sizes = [
        _("{n:,} row", "{n:,} rows", n=study.data.labelled),
        _("{n:,} feature", "{n:,} features", n=len(study.features.in_table_order)),
        _("{n:,} class", "{n:,} classes", n=len(study.classes.names)),
    ]
    example = study.source.example
    is_as_given = example is not None and study.target == study.source.target
    about = aside(
        _("{title} has {sizes}.", title=b(study.source.title), sizes=listing(sizes)),
        study.data.unlabelled
        and _("{n:,} more row has no class.", "{n:,} more rows have no class.", n=study.data.unlabelled),
        message(example.teaches) if example and is_as_given else _("The class is {target}.", target=b(study.target)),
    )
    yield about if study["projector"] else Row([about, row_picker(study)], "question")


def before_tuning(study: Study) -> Blocks:
    """Tuning a large table takes long, and plain naive Bayes has a score at once."""
    with suppress(InputError):  # the page will meet it too, and say so
        if is_own_table(study) and study.models.kind.tunes and not study.is_quick:
            share = percent(study.held_out.predictions(NAIVE).accuracy)
            yield say(_("Before tuning, naive Bayes is {share} right on unseen rows.", share=b(share)))


def score(study: Study) -> Blocks:
    """How good the model is: by the visitor's goal, or else beside always guessing the commonest class."""
    goal = study.classes.goal
    sentences = standing(study, goal, study.held_out.predictions) if goal else _accuracy(study)
    split = study.data.split
    yield Row([say(*sentences, split.kind != "random" and split.note), improve_link()], "question")
    yield from questions(study)


def _accuracy(study: Study) -> list[Any]:
    beyond = study.held_out.beyond_sample()
    result = beyond[0] if beyond else study.held_out.predictions(study.models.kind)
    accuracy = result.accuracy
    totals = study.data.y.totals() if beyond else result.confusion().sum(axis=1)
    floor = totals.max() / totals.sum()
    fields = {"name": study.classes.names[totals.argmax()], "share": b(percent(floor))}
    if percent(accuracy) == percent(floor):
        against = _("Always guessing {name} does as well: {share}.", **fields)
    elif accuracy > floor:
        against = _("Always guessing {name} gets {share}.", **fields)
    else:
        against = _("Always guessing {name} does better: {share}.", **fields)
    return [
        _("The model is {share} right on unseen rows.", share=b(percent(accuracy))),
        against,
        totals.sum() < FEW_ROWS and _("So few rows prove little."),
        beyond
        and _("It learnt from {rows:,} rows, and was tested on {n:,} others.", rows=beyond[1], n=len(beyond[0].truth)),
    ]


def ways_in(study: Study) -> Blocks:
    """One for the learner, one for the student, one for the analyst."""
    if study["projector"] or is_own_table(study):
        return
    links = [
        Link(_("Learn it"), "lessons", icon="school", help=_("Short lessons, a picture and a question at a time.")),
        Link(
            _("Check my homework"), "homework", icon="fact_check", help=_("Find the line where an answer went wrong.")
        ),
        Link(_("Use my file"), "data", icon="upload_file", help=_("Upload, paste or type a table of your own.")),
    ]
    yield Gallery(links, "gallery-ways-in")
