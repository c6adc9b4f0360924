"""From what was done to a live figure to the choices that it stands for."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import pandas as pd

from nblab.state.links.choices import PAGE, Changes, Choices
from nblab.state.links.params import BRUSHES, PAINTED, PARAMS
from nblab.state.links.parsers import encode
from nblab.state.storage.items import AXES, frame_of, points_of
from nblab.state.study.arriving import edit, painted, switch_to
from nblab.state.study.query import with_cells
from nblab.state.study.sources import DataSources, example_source
from nblab.state.study.study import Study

FIRST_POINTS = 40


def after_gestures(gestures: Iterable[Mapping[str, Any]], tables: DataSources, choices: Choices) -> Changes:
    """The changes that these gestures make, one after another.

    >>> after_gestures([{"alpha": 0}, {"prior": [0.25, 0.75]}], DataSources(), Choices({"data": "tennis"}))
    {'alpha': 0, 'prior': {'No': 0.25, 'Yes': 0.75}}
    """
    changes: dict[str, Any] = {}
    for gesture in gestures:
        for kind, value in gesture.items():
            changes |= GESTURES[kind](Study(choices.having(**changes), tables), value)
    return changes


def _alpha(study: Study, alpha: float) -> Changes:
    return {"alpha": PARAMS["alpha"].parse(encode(alpha))}


def _prior(study: Study, shares: Sequence[float] | None) -> Changes:
    if shares is None:
        return {"prior": None}
    return {"prior": {name: float(f"{share:.9g}") for name, share in zip(study.classes.names, shares, strict=True)}}


def _query(study: Study, cells: Iterable[tuple[str, Any]]) -> Changes:
    return with_cells(study.query, dict(cells))


def _edit(study: Study, cell: Mapping[str, Any]) -> Changes:
    return edit(study, {cell["number"] - 1: {cell["column"]: cell["cell"]}})


def _pair(study: Study, pair: Sequence[int]) -> Changes:
    return {"against": study.classes.names[pair[0]], "for": study.classes.names[pair[1]]}


def _fed(study: Study, steps: int | None) -> Changes:
    """None is all the rows. A link cannot say 0, which is where the view `rows` opens."""
    return {"fed": steps, "view": "rows" if steps == 0 else None}


def is_painting(study: Study, columns: Sequence[str]) -> bool:
    """Whether a stroke on these two columns changes the painted points themselves. Otherwise it edits the table."""
    return study["data"] == PAINTED and tuple(columns) == AXES and study["edited"] is None


def _points(study: Study, stroke: Mapping[str, Any]) -> Changes:
    """A stroke on the plane, or an undo; nblab/live/boundary.js describes both."""
    if "version" in stroke:
        version = {name: PARAMS[name].parse(digest) if digest else None for name, digest in stroke["version"].items()}
        strokes = [{"points": earlier} for earlier in stroke["strokes"]]
        return {**version, **after_gestures(strokes, study.sources, study.choices.having(**version))}
    if is_painting(study, stroke["columns"]):
        return _repainted(study, stroke)
    across, up = stroke["columns"]
    rows = study.data.picked.tolist()
    labels = dict(zip(study.classes.names, pd.Series(study.data.y.values).tolist(), strict=True))
    moved = {rows[row]: {across: x, up: y} for row, x, y in filter(None, [stroke.get("moved")])}
    added = [{across: x, up: y, study.target: labels[name]} for x, y, name in stroke.get("added", ())]
    erased = [rows[row] for row in stroke.get("erased", ())]
    # The axes are named, since an edit may change which features are the most informative.
    return {**edit(study, moved, added, erased), "x": across, "y": up}


def _repainted(study: Study, stroke: Mapping[str, Any]) -> Changes:
    item = study.sources.table_item(study.choices)
    points = points_of(frame_of(item)) if item else []
    if "moved" in stroke:
        row, x, y = stroke["moved"]
        points[row][:2] = x, y
    kept = [point for row, point in enumerate(points) if row not in stroke.get("erased", ())]
    return painted(study.sources, kept + [[x, y, BRUSHES.index(name)] for x, y, name in stroke.get("added", ())])


def _paint(study: Study, _wanted: bool) -> Changes:
    """The visitor's painted points, or else two clouds to start from."""
    if earlier := study.sources.recent().get(PAINTED):
        return switch_to(earlier)
    return painted(study.sources, points_of(example_source("blobs", rows=FIRST_POINTS).frame))


# Each kind of change in `CHANGES` of nblab/live/element.js.
GESTURES: dict[str, Callable[[Study, Any], Changes]] = {
    "alpha": _alpha,
    "prior": _prior,
    "query": _query,
    "edit": _edit,
    "pair": _pair,
    "fed": _fed,
    "points": _points,
    "paint": _paint,
    "page": lambda study, page: {PAGE: page},
}
