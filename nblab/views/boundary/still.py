"""The boundaries as a still picture, for files and wherever no script runs."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from nbcore.inspection.plane import Plane, Surface
from nblab.charts import plane
from nblab.charts.plane import plane as plane_chart
from nblab.documents import Blocks, Figure, Legend, Sentence, aside, b, say
from nblab.formats import listing, percent
from nblab.language import _
from nblab.state.study import Study
from nblab.state.study.cache import cached
from nblab.state.study.dataset import Dataset
from nblab.state.study.model_kinds import NAIVE, model_palette
from nblab.views.boundary.refitted import axes, models_in_view, plane_of, surface_of
from nblab.views.shared.frames import MAIN, MAX_PLOTTED_POINTS, cell_frame, point_frame, side

MAX_LABELLED_CELLS = 6  # along a side
MAX_SMALL_POINTS = 200  # on the overview


def boundaries(study: Study, height: int, most: int = MAX_PLOTTED_POINTS) -> Figure:
    """Every model's line, over naive Bayes's shading."""
    plane = plane_of(study)
    kinds = models_in_view(study)
    surfaces = {kind.name: surface_of(study, kind) for kind in kinds}
    rows = point_frame(study, plane, _points(study.data, plane, most))
    more = {"lines": line_frame(surfaces)} | surface_frames(study, surfaces[NAIVE.name])
    chart = chart_of(study, plane, models=model_palette(kinds))
    table = partial(_grid_table, study.classes.names, surfaces)
    return Figure(_("Boundary of each model"), chart, rows, height, more, table=table)


def rows_alone(study: Study, height: int) -> Figure:
    plane = plane_of(study)
    rows = point_frame(study, plane, _points(study.data, plane, MAX_PLOTTED_POINTS))
    more = {"cells": cell_frame(plane)} if plane.discrete else {}
    return Figure(_("The rows"), chart_of(study, plane), rows, height, more)


def chart_of(study: Study, plane: Plane, **options: Any) -> "partial[Any]":
    return partial(plane_chart, palette=study.classes.palette, x=side(plane.x), y=side(plane.y), **options)


@cached()
def _points(data: Dataset, plane: Plane, most: int) -> pd.DataFrame:
    return plane.points(most)


def line_frame(surfaces: Mapping[str, Surface]) -> dict[str, Any]:
    """The boundaries of some models, by their names."""
    line, x, y = np.concatenate([surface.lines for surface in surfaces.values()]).T
    model = np.repeat(list(surfaces), [len(surface.lines) for surface in surfaces.values()])
    return {_("model"): model, "_x": x, "_y": y, "_line": line, "_order": np.arange(len(line)), "_model": model}


def surface_frames(study: Study, surface: Surface) -> dict[str, Any]:
    """The most probable class's colour, stronger the surer the model is; and on a grid, the cells."""
    shade = {"_picture": [plane.picture(class_colours(study)[surface.winner][::-1], 0.28 * surface.lead[::-1])]}
    return {"shade": shade, "cells": _cells(study, surface)} if surface.plane.discrete else {"shade": shade}


def class_colours(study: Study) -> np.ndarray:
    """Red, green and blue of each class."""
    return plane.rgb([study.classes.palette.colour_of(name) for name in study.classes.series])


def has_corners(plane: Plane) -> bool:
    """Whether the cells are large enough to hold a probability."""
    return plane.discrete and max(len(plane.x.labels), len(plane.y.labels)) <= MAX_LABELLED_CELLS


def _cells(study: Study, surface: Surface) -> dict[str, Any]:
    """Each cell with the probability of its most probable class."""
    classes = study.classes
    winner = surface.winner.ravel()
    p = np.where(surface.undefined, np.nan, np.exp(surface.log_proba.max(axis=2))).ravel()
    frame = cell_frame(surface.plane) | {_("most probable"): np.array(classes.names)[winner], _("probability"): p}
    if has_corners(surface.plane):
        glyphs = dict(zip(classes.palette.names, classes.palette.glyphs, strict=False))
        corners = zip(classes.series[winner], p, strict=True)
        frame["_text"] = ["0/0" if np.isnan(x) else f"{glyphs[name]} {x:.2f}" for name, x in corners]
    return frame


def _grid_table(classes: list[str], surfaces: Mapping[str, Surface]) -> pd.DataFrame:
    tables = []
    for model, surface in surfaces.items():
        grid = surface.plane.grid
        p = np.where(surface.undefined[..., None], np.nan, np.exp(surface.log_proba))
        proba = pd.DataFrame(p.reshape(len(grid), -1), columns=[f"p({name})" for name in classes])
        places = [grid.series(name) for name in grid.names if name != ""]
        tables.append(pd.concat([pd.Series(model, proba.index, name=_("model")), *places, proba], axis=1))
    return pd.concat(tables, ignore_index=True)


def on_one_chart(study: Study) -> Blocks:
    yield headline(study)
    yield boundaries(study, MAIN)
    yield Legend(study.classes.palette, study.target)
    yield aside(
        _("The shading is naive Bayes's choice."),
        has_corners(plane_of(study)) and _("A cell's corner has the probability of its most probable class."),
        plane_of(study).discrete and _("The marks of one cell lie one inside another, with their counts above."),
    )


def small_boundaries(study: Study, height: int) -> Figure:
    """Every model's line, for the overview."""
    return boundaries(study, height, most=MAX_SMALL_POINTS)


def bare_points(study: Study) -> Blocks:
    """The rows alone, for a class to guess the line."""
    yield Legend(study.classes.palette, study.target)
    yield rows_alone(study, MAIN - 40)


def headline(study: Study) -> Sentence:
    x, y = axes(study)
    scores = listing(
        _("{accuracy} for {model}", model=kind.name, accuracy=b(percent(surface_of(study, kind).accuracy)))
        for kind in models_in_view(study)
    )
    if y is None:
        return say(_("Refitted on {x} alone, accuracy on the training rows is {scores}.", x=b(x), scores=scores))
    fields = {"x": b(x), "y": b(y), "scores": scores}
    return say(_("Refitted on {x} and {y} alone, accuracy on the training rows is {scores}.", **fields))
