"""The frames that many figures are drawn from, and those that draw rows on two axes."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from nbcore.inspection.distributions import Entry
from nbcore.inspection.plane import Axis, Plane
from nbcore.utils.arrays import Floats, Ints
from nblab.charts import plane
from nblab.charts.plane import Side
from nblab.charts.style import keyed
from nblab.documents import Figure
from nblab.language import _, translate
from nblab.state.study import Study

MAIN = 400  # the height of a main picture that still fits a 768-pixel screen

MAX_PLOTTED_POINTS = 600
FEW_POINTS = 60  # are drawn larger
MAX_COUNTS_ACROSS = 12  # with more marks along a side, their counts would overlap


def tall(study: Study, bars: int, each: int = 19, extra: int = 50, least: int = 0) -> int:
    """The height that so many horizontal bars need."""
    return max(least, round((bars * each + extra) * (1.12 if study["projector"] else 1)))


def of_shown(study: Study, frame: pd.DataFrame, wanted: Sequence[int] | None = None) -> pd.DataFrame:
    """The rows of the classes in view, given a column `k` or `class`, with the class as text and as `_series`."""
    classes = study.classes
    names = np.array(classes.names, dtype=object)[frame["k"]] if "k" in frame else frame["class"].map(str).to_numpy()
    kept = np.isin(names, [classes.names[k] for k in wanted or classes.shown])
    columns = {name: column.to_numpy()[kept] for name, column in frame.items() if name not in ("k", "class")}
    coloured = classes.palette.names
    series = [name if name in coloured else coloured[-1] for name in names[kept]]
    return pd.DataFrame({_("class"): names[kept], **columns, "_series": series})


def entry_columns(study: Study, found: Sequence[Entry]) -> dict[str, Any]:
    """What every chart of table entries has."""
    names = [study.classes.names[entry.k] for entry in found]
    return {
        _("class"): names,
        _("count"): [entry.count for entry in found],
        _("total"): [entry.total for entry in found],
        "u": [entry.u for entry in found],
        _("probability"): [entry.probability for entry in found],
        "_series": names,
    }


def image_shape(study: Study) -> tuple[int, int] | None:
    """Height and width, if the columns are the pixels of a picture."""
    example = study.source.example
    return example.image if example and study.target == study.source.target else None


def picture_rows(title: str, rows: Mapping[str, Sequence[tuple[str, str, Floats]]], each: int = 78) -> Figure:
    """Rows of small pictures, each given as its label, its data URL and its pixels."""
    flat = [(row, *entry) for row, across in rows.items() for entry in across]
    row, label, url, pixels = zip(*flat, strict=True)
    names = {_("picture"): row, _("class"): label}

    def table() -> pd.DataFrame:
        numbers = pd.DataFrame([picture.ravel() for picture in pixels])
        return pd.concat([pd.DataFrame(names), numbers.rename(columns=lambda i: _("pixel {i}", i=i))], axis=1)

    drawn = {"_row": keyed(row, 16), "_label": keyed(label), "_picture": url}
    return Figure(title, partial(plane.strip), names | drawn, each * len(rows) + 30, table=table)


def side(axis: Axis) -> Side:
    return Side(str(axis.name), axis.limits, tuple(map(translate, axis.labels)))


def point_frame(study: Study, plane: Plane, found: pd.DataFrame) -> dict[str, Any]:
    """The `points` of a plane as marks. On a grid, the classes of a cell lie one inside another."""
    if plane.discrete:  # the largest is drawn first
        found = found.sort_values("rows", ascending=False, kind="stable")
    k = found["k"].to_numpy()
    frame = {_("class"): np.array(study.classes.names, dtype=object)[k], "_series": study.classes.series[k]}
    frame |= place_frame(plane, found)
    if plane.discrete:
        return frame | _in_cells(study, plane, found)
    return frame | {"_size": np.full(len(k), 70 if len(k) < FEW_POINTS else 36)}


def place_frame(plane: Plane, found: pd.DataFrame) -> dict[str, Any]:
    """Where points stand, which is where their rows are."""
    x = found["x"].to_numpy()
    y = found["y"].to_numpy()
    return {_("across"): _values(plane.x, x), _("up"): _values(plane.y, y), "_x": x, "_y": y}


def _values(axis: Axis, at: Floats | Ints) -> np.ndarray:
    return np.array(side(axis).labels, dtype=object)[at.astype(int)] if axis.labels else at


def _in_cells(study: Study, plane: Plane, found: pd.DataFrame) -> dict[str, Any]:
    """A mark's area holds its own rows and those of the marks inside it. The outermost has the counts of them all."""
    palette = study.classes.palette
    glyphs = dict(zip(palette.names, palette.glyphs, strict=False))
    counts = [f"{glyphs[name]} {n:,}" for name, n in zip(study.classes.series[found["k"]], found["rows"], strict=True)]
    cell = found.assign(count=counts).groupby(["x", "y"])
    held = (cell["rows"].transform("sum") - cell["rows"].cumsum() + found["rows"]).to_numpy()
    cells = max(len(plane.x.labels), len(plane.y.labels))
    has_room = cells * cell.size().to_numpy().max(initial=1) <= MAX_COUNTS_ACROSS
    return {
        _("rows"): found["rows"].to_numpy(),
        "_size": (0.03 + 0.97 * held / held.max(initial=1)) * min(900, 2000 / cells),
        "_text": np.where(has_room & (cell.cumcount() == 0), cell["count"].transform("  ".join), ""),
    }


def cell_frame(plane: Plane) -> dict[str, Any]:
    """The cells of a grid, row by row."""
    row, column = np.indices((len(plane.y.labels), len(plane.x.labels))).reshape(2, -1)
    where = {_("across"): _values(plane.x, column), _("up"): _values(plane.y, row), "_text": [""] * len(row)}
    return where | {"_x": column - 0.5, "_x2": column + 0.5, "_y": row - 0.5, "_y2": row + 0.5}
