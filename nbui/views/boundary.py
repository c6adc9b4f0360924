"""Where each model draws the line."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from nbcore.inspection.plane import Axis, Plane, Surface
from nbui import controls
from nbui.charts import pictures
from nbui.charts.plane import Side, plane
from nbui.charts.style import LOGISTIC, NAIVE, TAN, Palette
from nbui.draw import draw
from nbui.formats import capital, percent
from nbui.lab import Lab
from nbui.state import choose
from nbui.text import aside, b, legend, say
from nbui.views.parts import MAIN, has_variances
from nbui.views.planes import axes, candidates, plane_of, surface_of

MOST_POINTS = 600
MOST_LABELLED = 6  # cells along a side
BATCH = 25
JITTER_SEED = 2**40  # no seed of a draw, which would tie a point's offset to its class


def models(lab: Lab) -> list[str]:
    return [NAIVE, LOGISTIC, *[TAN] * lab["tan"]]


def side(axis: Axis) -> Side:
    return Side(str(axis.name), axis.limits, axis.labels)


def points(lab: Lab, flat: Plane, most: int = MOST_POINTS) -> pd.DataFrame:
    """Each row as a point. On a grid, the classes of a cell stand side by side, sized by their rows."""
    found = flat.points(most)
    k = found["k"].to_numpy()
    frame: dict[str, Any] = {"class": np.array(lab.names, dtype=object)[k], "_series": lab.series[k]}
    x, y, rng = found["x"].to_numpy(copy=True), found["y"].to_numpy(copy=True), np.random.default_rng(JITTER_SEED)
    for name, axis, at in (("across", flat.x, x), ("up", flat.y, y)):
        frame[name] = np.array(axis.labels, dtype=object)[at.astype(int)] if axis.labels else at.copy()
        at += rng.uniform(-0.3, 0.3, len(at)) if axis.labels and not flat.discrete else 0
    if not flat.discrete:
        return pd.DataFrame(frame | {"_x": x, "_y": y, "_size": 70 if len(x) < 60 else 36})
    cell, cells = found.groupby(["x", "y"])["k"], max(len(flat.x.labels), len(flat.y.labels))
    crowd, rows = cell.transform("size").to_numpy(), found["rows"].to_numpy()
    x += (cell.cumcount().to_numpy() - (crowd - 1) / 2) * np.minimum(0.3, 0.8 / crowd)
    size = (0.15 + 0.85 * np.sqrt(rows / rows.max(initial=1))) * min(
        500, 1500 / cells, 3000 / crowd.max(initial=1) ** 2 + 40
    )
    labelled = bool(cells * crowd.max(initial=1) <= 12)
    text = [f"{n:,}" * labelled for n in rows.tolist()]
    return pd.DataFrame(frame | {"rows": rows, "_x": x, "_y": y, "_size": size, "_text": text})


def cell_frame(flat: Plane) -> dict[str, Any]:
    """The cells of a grid, row by row."""
    row, column = np.indices((len(flat.y.labels), len(flat.x.labels))).reshape(2, -1)
    where = {"across": np.array(flat.x.labels)[column], "up": np.array(flat.y.labels)[row], "_text": [""] * len(row)}
    return where | {"_x": column - 0.5, "_x2": column + 0.5, "_y": row - 0.5, "_y2": row + 0.5}


def _cells(lab: Lab, surface: Surface, labelled: bool) -> dict[str, Any]:
    """Each cell with the probability of its most probable class."""
    winner, p = surface.winner.ravel(), np.exp(surface.log_proba.max(axis=2)).ravel()
    labelled = labelled and max(surface.winner.shape) <= MOST_LABELLED
    glyphs = dict(zip(lab.palette.names, lab.palette.glyphs, strict=False))
    text = [f"{glyphs[lab.series[k]]} {x:.2f}" * labelled for k, x in zip(winner, p, strict=True)]
    return cell_frame(surface.plane) | {"most probable": np.array(lab.names)[winner], "probability": p, "_text": text}


def _lines(surfaces: dict[str, Surface]) -> dict[str, Any]:
    line, x, y = np.concatenate([surface.lines for surface in surfaces.values()]).T
    model = np.repeat(list(surfaces), [len(surface.lines) for surface in surfaces.values()])
    return {"model": model, "_x": x, "_y": y, "_line": line, "_order": np.arange(len(line)), "_model": model}


def _shade(lab: Lab, surface: Surface) -> dict[str, Any]:
    """The most probable class's colour, stronger the surer the model is."""
    colours = pictures.rgb([lab.palette.colour_of(name) for name in lab.series])
    lead = np.exp(surface.log_proba.max(axis=2)) - np.exp(np.partition(surface.log_proba, -2, axis=2)[..., -2])
    return {"_picture": [pictures.picture(colours[surface.winner][::-1], 0.28 * lead[::-1])]}


def panel(lab: Lab, model: str | None, height: int, most: int = MOST_POINTS, growing: bool = False) -> None:
    """One model's shading and line; or, for None, every model's line. `growing` is for rows that are being added to."""
    flat, drawn = plane_of(lab), models(lab) if model is None else [model]
    surfaces = {name: surface_of(lab, name) for name in drawn}

    def frames() -> dict[str, pd.DataFrame]:
        rows = points(lab, flat, most)
        if not growing or flat.discrete:
            return {"rows": rows}
        settled = max(len(rows) - 1, 0) // BATCH * BATCH  # the browser draws only the frames that have changed
        return {"earlier": rows.iloc[:settled], "rows": rows.iloc[settled:]}

    key = [lab.star.counting, axes(lab), lab.shown, most, growing]
    more: dict[str, Any] = {"lines": _lines(surfaces), **lab.cached("points", key, frames)}
    rows = more.pop("rows")
    if model:
        more["shade"] = _shade(lab, surfaces[model])
    if flat.discrete:
        more["cells"] = _cells(lab, surfaces[drawn[0]], model is not None)
    chart = partial(
        plane, palette=lab.palette, x=side(flat.x), y=side(flat.y), models=None if model else Palette.of_models(drawn)
    )
    draw(
        chart,
        f"Boundary of {model or 'each model'}",
        rows,
        height,
        more,
        download=lambda: _grid_table(lab, surfaces),
        caption=capital(model or ""),
    )


def _grid_table(lab: Lab, surfaces: dict[str, Surface]) -> pd.DataFrame:
    tables = []
    for model, surface in surfaces.items():
        grid = surface.plane.grid
        proba = pd.DataFrame(
            np.exp(surface.log_proba).reshape(len(grid), -1), columns=[f"p({name})" for name in lab.names]
        )
        tables.append(
            pd.concat([pd.Series(model, proba.index, name="model"), *map(grid.series, grid.names), proba], axis=1)
        )
    return pd.concat(tables)


def headline(lab: Lab) -> None:
    x, y = axes(lab)
    scores = [f"{model} {b(percent(surface_of(lab, model).accuracy))}" for model in models(lab)]
    say(
        f"Refitted on {b(x)}{f' and {b(y)}' if y else ''} alone, accuracy on the training rows is: {', '.join(scores)}."
    )


def side_by_side(lab: Lab, height: int = MAIN - 40) -> None:
    headline(lab)
    for place, model in zip(st.columns(len(models(lab))), models(lab), strict=True):
        with place:
            panel(lab, model, height + 25)
    _key(lab)


def both_lines(lab: Lab) -> None:
    headline(lab)
    panel(lab, None, MAIN)
    _key(lab, corners=False)


def bare_points(lab: Lab) -> None:
    """The rows alone, for a class to guess the line."""
    flat = plane_of(lab)
    legend(lab.palette, lab.target)
    chart = partial(plane, palette=lab.palette, x=side(flat.x), y=side(flat.y))
    with st.columns(2)[0]:
        draw(chart, "The rows", points(lab, flat), MAIN - 40, {"cells": cell_frame(flat)} if flat.discrete else {})


def _key(lab: Lab, corners: bool = True) -> None:
    flat = plane_of(lab)
    legend(lab.palette, lab.target)
    labelled = max(len(flat.x.labels), len(flat.y.labels)) <= MOST_LABELLED
    lineless = [model for model in models(lab) if not len(surface_of(lab, model).lines)]
    aside(
        lineless and f"No line for {' or '.join(lineless)}: one class is the most probable everywhere.",
        flat.discrete and "A mark's size shows that class's rows in the cell.",
        flat.discrete and corners and labelled and "The corner has the winner's probability.",
        not flat.discrete and len(flat.classes) > MOST_POINTS and f"A random {MOST_POINTS} of the rows are drawn.",
        not flat.discrete and (flat.x.labels or flat.y.labels) and "Points are spread out within a level, to be seen.",
        flat.x.shares_total and flat.y.shares_total and "Alone in a multinomial, two counts speak only by their ratio.",
        lab["tfidf"] and any(map(lab.is_text, lab.features)) and "Two words are modelled by their plain counts.",
        "These scores are on the training rows; the Compare page has held-out ones.",
    )


def options(lab: Lab) -> None:
    (x, y), names = axes(lab), list(candidates(lab))
    with controls.row():
        if y:
            controls.select("x", x, names, width=230, store=lambda new: choose(x=new, y=x if new == y else y))
            controls.select("y", y, names, width=230, store=lambda new: choose(y=new, x=y if new == x else x))
        model_options(lab)


def model_options(lab: Lab) -> None:
    controls.slider(lab, "C", width=200)
    if has_variances(lab):
        controls.toggle(lab, "shared")
