"""Rows that the model invents: one draw step by step, and many beside the real ones."""

from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from nbcore import InputError, NaiveBayes
from nbcore.coded.rows import LabelEncoded, Rows
from nbcore.inspection.features import linkable
from nbcore.inspection.pairs import class_correlations
from nbcore.inspection.plane import Axis, Plane
from nbcore.inspection.structure import Draw, Node, is_weighted, scored_columns, superparents_of
from nbcore.messages import message
from nblab.charts import plane
from nblab.charts.plane import Side
from nblab.charts.plane import plane as plane_chart
from nblab.documents import (
    Blocks,
    Button,
    Columns,
    DataTable,
    Figure,
    Group,
    Heading,
    Legend,
    Row,
    Sentence,
    Table,
    aside,
    b,
    csv_download,
    note,
    say,
)
from nblab.formats import cut, from_log, number
from nblab.language import _
from nblab.state.links.choices import Changes, Choices
from nblab.state.study import Study
from nblab.state.study.cache import cached
from nblab.state.study.dataset import Dataset
from nblab.views.graph.dependence import chosen_pair, measured, pair_picker
from nblab.views.graph.graphs import graph_nodes, model_in_view, node_title, picture, spode_picker, superparents
from nblab.views.shared import controls
from nblab.views.shared.frames import MAIN, MAX_PLOTTED_POINTS, cell_frame, image_shape, picture_rows, point_frame, side

MAX_LISTED_STEPS = 12

MAX_SHOWN_DRAWS = 200
MAX_DRAW_COLUMNS = 100
MAX_DRAWN_TEXTS = 10

MAX_DRAWN_CELLS = 2_000_000
LEVELS_A_CELL = 10  # a draw passes over every level, and so many cost as much as a cell


def steps(study: Study) -> Blocks:
    if not can_draw(study):
        yield from why_not(study)
        return
    nodes = graph_nodes(study)
    draw = Draw.of(model_in_view(study), draw_seed(study))
    done = [nodes[name] for name in draw.log_p][: max(study["drawn"], 1) - 1]
    is_complete = len(done) == len(draw.log_p)
    last = len(draw.log_p) + 1
    yield say(_latest(study, draw, done).text, is_complete and _("The row is complete."))
    yield Row(
        [
            *spode_picker(study),
            controls.next_button(_("Draw the next feature"), "drawn", last, kind="primary", disabled=is_complete),
            Button(_("Draw the rest"), {"drawn": last}, disabled=is_complete),
            Button(_("Start another row"), again),
        ]
    )
    captions: dict[str | None, str] = {None: study.classes.names[draw.k]}
    captions |= {node.name: f"{node.name} = {_short(draw.row[node.name])}" for node in done if not node.items}
    graph = picture(study, _("One draw"), nodes, picked=[None, *(node.name for node in done)], captions=captions)
    yield Columns([Group(graph), _table(study, draw, done)])
    if len(superparents(study)) > 1:
        yield aside(_("AODE first picks one of its SPODEs at random, and draws the whole row from it. Here you pick."))


def _latest(study: Study, draw: Draw, done: list[Node]) -> Sentence:
    if done:
        node = done[-1]
        fields = {"feature": b(node_title(study, node)), "given": _given(study, draw, node)}
        return say(_("Then {feature} is drawn, given {given}: {value}.", value=b(_value(study, draw, node)), **fields))
    return say(
        _(
            "First the class is drawn from the prior: {name}, which had probability {prior}.",
            name=b(study.classes.names[draw.k]),
            prior=number(study.model.prior[draw.k], 3),
        )
    )


def _table(study: Study, draw: Draw, done: list[Node]) -> Table:
    lines = [[f"1. {study.target}", study.classes.names[draw.k], "", number(study.model.prior[draw.k], 3)]]
    for step, node in list(enumerate(done, 2))[-MAX_LISTED_STEPS:]:
        cells = [_value(study, draw, node), _given(study, draw, node), from_log(draw.log_p[node.name], 3)]
        lines.append([f"{step}. {node_title(study, node)}", *cells])
    return Table([_("step"), _("drawn"), _("given"), _("probability or density")], lines[-MAX_LISTED_STEPS:])


def _given(study: Study, draw: Draw, node: Node) -> str:
    name = study.classes.names[draw.k]
    return name if node.parent is None else f"{name}, {node.parent} = {_short(draw.row[node.parent])}"


def _value(study: Study, draw: Draw, node: Node) -> str:
    if node.items and not study.features[node.name].is_text:
        return _("a row of counts")
    return _short(draw.row[node.name]) or _("(no words)")


def _short(cell: Any) -> str:
    if pd.isna(cell):
        return _("(missing)")
    return number(cell) if isinstance(cell, float) else cut(str(cell), 160)


def many(study: Study) -> Blocks:
    if not can_draw(study):
        yield from why_not(study)
        return
    drawn = drawn_rows(study)
    shape = image_shape(study)
    pickers = []
    with suppress(InputError):  # a table without a pair to compare still has rows to draw
        pickers = [] if shape else list(pair_picker(study))
    yield Row(
        [
            *pickers,
            controls.number(study, "draws", width=150, step=100),
            Button(_("Draw again"), again),
            csv_download(_("Download"), "sample", lambda: drawn),
        ]
    )
    if shape:
        yield from _pictures(study, drawn, shape)
    elif pickers:
        yield from scatter(study)
    elif not study.features.texts:
        yield say(_("The model drew {n:,} row.", "The model drew {n:,} rows.", n=len(drawn)))
        yield DataTable(_("Drawn from the model"), drawn.iloc[:MAX_SHOWN_DRAWS, -MAX_DRAW_COLUMNS:], index=False)
    if study.features.texts:
        yield from _messages(study, drawn)
    if len(drawn) < study["draws"]:
        yield aside(_("In a table as wide as this, at most {n:,} rows are drawn.", n=len(drawn)))


def _pictures(study: Study, drawn: pd.DataFrame, shape: tuple[int, int]) -> Blocks:
    if superparents_of(study.model):
        yield say(_("Each picture comes from one SPODE: its pixels are drawn given the class and the same one pixel."))
    elif any(parent is not None for parent in study.model.parents().values()):
        yield say(_("Each pixel is drawn given the class and at most one other pixel, so some strokes can survive."))
    else:
        yield say(_("Each pixel is drawn given the class alone, so nothing holds a stroke together."))
    classes = study.classes
    top = study.data.X.max().max()
    visible = study.data.visible
    real = study.data.X.iloc[visible], np.append(classes.names, "")[study.data.y.codes[visible]]
    invented = drawn.iloc[:, :-1], drawn.iloc[:, -1].map(str).to_numpy()

    def across(table: pd.DataFrame, labels: np.ndarray, nth: int) -> list:
        """The nth row of each class, as a picture."""
        found = []
        for name in classes.series[classes.shown]:
            for cells in table[labels == name].iloc[nth : nth + 1].to_numpy(dtype=float, na_value=0):
                pixels = cells.clip(0, top).reshape(shape)
                found.append((name, plane.tinted(pixels, classes.palette.colour_of(name), top=top), pixels))
        return found

    rows = {_("real {n}", n=nth + 1): across(*real, nth) for nth in range(2)}
    rows |= {_("drawn {n}", n=nth + 1): across(*invented, nth) for nth in range(2)}
    yield picture_rows(_("Real and drawn pictures"), {title: found for title, found in rows.items() if found}, 90)


def _messages(study: Study, drawn: pd.DataFrame) -> Blocks:
    column = next(name for name in study.features.names if name in study.features.texts)
    rows, y = study.data.sample
    real = pd.DataFrame({"text": rows.series(column).to_numpy(), "class": np.array(study.classes.names)[y.codes]})
    real = real.dropna().sample(frac=1, random_state=study["seed"])
    invented = pd.DataFrame({"text": drawn[column], "class": drawn.iloc[:, -1].map(str)})
    yield say(_("The model writes with each class's words, in no order and with no grammar: that is all it knows."))
    both = {_("Real messages"): real, _("Written by the model"): invented}
    yield Columns(Group([Heading(title), _some_messages(study, column, frame)]) for title, frame in both.items())


def _some_messages(study: Study, column: str, frame: pd.DataFrame) -> Table:
    each = max(1, MAX_DRAWN_TEXTS // len(study.classes.shown))
    some = frame[frame["class"].isin(study.classes.palette.names)].groupby("class").head(each)
    lines = some.sort_values("class", kind="stable").itertuples(index=False)
    return Table([_("class"), column], [[name, cut(str(text), 160) or _("(no words)")] for text, name in lines])


def planes(study: Study) -> list[Plane]:
    """The real rows and the drawn ones, on the chosen pair of features."""
    names = [measured(study).names[i] for i in chosen_pair(study)]
    drawn = drawn_rows(study)
    codes = pd.Index(study.classes.names).get_indexer(drawn.iloc[:, -1].map(str))
    tables = study.data.sample, (Rows.of(drawn), LabelEncoded(codes, study.data.y.values))
    axis = partial(Axis.of, study.models.naive_counts)
    return [Plane(axis(rows, names[0]), axis(rows, names[1]), y) for rows, y in tables]


def correlations(study: Study) -> pd.DataFrame:
    """`real` and `drawn` by class, for the classes in view; the strongest in the real rows comes first."""
    real, drawn = map(class_correlations, planes(study))
    frame = pd.DataFrame({"real": real, "drawn": drawn}, study.classes.names).iloc[study.classes.shown]
    return frame.sort_values("real", key=np.abs, ascending=False, kind="stable")


def scatter(study: Study) -> Blocks:
    real, drawn = planes(study)
    has_order = all(len(axis.labels) <= 2 or axis.ordered for axis in (real.x, real.y))
    found = correlations(study).map(lambda r: number(round(r, 2), 2, sign=True)) if has_order else None
    fields = {"x": b(real.x.name), "y": b(real.y.name)}
    if found is None:
        yield say(_("Compare which combinations of {x} and {y} occur within a class.", **fields))
    else:
        yield say(
            _(
                "Within {name}, the correlation of {x} and {y} is {real} in the real rows, "
                "and {drawn} in the drawn ones.",
                name=b(found.index[0]),
                real=b(found["real"].iloc[0]),
                drawn=b(found["drawn"].iloc[0]),
                **fields,
            )
        )
    chart = partial(plane_chart, palette=study.classes.palette, x=_both(real.x, drawn.x), y=_both(real.y, drawn.y))
    titled = {_("The real rows"): real, _("Drawn from the model"): drawn}
    yield Columns(_figure(study, title, chart, plane) for title, plane in titled.items())
    yield Legend(study.classes.palette, study.target)
    if found is not None:
        head = [_("correlation within"), *found.index]
        yield Table(head, [[_("real rows"), *found["real"]], [_("drawn rows"), *found["drawn"]]])
    if max(len(real.classes), len(drawn.classes)) > MAX_PLOTTED_POINTS and not real.discrete:
        yield aside(_("The pictures show at most {n:,} random rows of each.", n=MAX_PLOTTED_POINTS))


def _both(first: Axis, second: Axis) -> Side:
    """An axis that holds both sets of rows."""
    limits = min(first.limits[0], second.limits[0]), max(first.limits[1], second.limits[1])
    widest = max(first, second, key=lambda axis: axis.limits[1])
    return side(widest)._replace(limits=limits)


def _figure(study: Study, title: str, chart: "partial[object]", plane: Plane) -> Figure:
    more = {"cells": cell_frame(plane)} if plane.discrete else {}
    return Figure(
        title, chart, point_frame(study, plane, plane.points(MAX_PLOTTED_POINTS)), MAIN - 50, more, caption=title
    )


def draw_seed(study: Study) -> int:
    """`seed` also makes the rows of a generated example, so drawing again must leave it alone."""
    return study["seed"] + study["redraw"]


def again(choices: Choices) -> Changes:
    return {"redraw": choices["redraw"] + 1, "drawn": None}


def drawn_rows(study: Study) -> pd.DataFrame:
    """As many as were asked for, if the table's width allows: the features, then the class."""
    width = max(len(study.data.rows.names), int(study.data.row_cost))
    width += linkable(study.model)[1] // LEVELS_A_CELL
    return _sample(study.data, study.model, min(study["draws"], max(MAX_DRAWN_CELLS // width, 1)), draw_seed(study))


@cached(message("Drawing"))
def _sample(data: Dataset, model: NaiveBayes, n: int, seed: int) -> pd.DataFrame:
    return model.sample(n, seed)


def can_draw(study: Study) -> bool:
    return not (scored_columns(study.model) or is_weighted(study.model))


def why_not(study: Study) -> Blocks:
    """Why the model cannot draw rows, and the nearest one that can."""
    try:
        study.model.sample(1)
    except InputError as error:
        yield note(error.message)
    if columns := scored_columns(study.model):
        yield controls.counts_button(study, columns)
    else:
        unweighted = {"until": "smoothing"} if study.models.kind.tunes else {"classifier": None}
        yield Button(_("Use the model without weights"), unweighted)
