"""A pad to paint points on, and the boundaries that follow them."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from nbcore import InputError, load_example
from nbcore.examples import EXAMPLES
from nbcore.tables import Table
from nbui import controls
from nbui.charts.style import COLOURS, GLYPHS
from nbui.datasets import Source
from nbui.draw import offer
from nbui.lab import MISSING_POINTS, Lab
from nbui.navigation import STATIC
from nbui.params import BRUSHES, PAINTED
from nbui.state import state
from nbui.text import note
from nbui.views import boundary, planes

PAD_FILES: dict[str, Any] = {
    kind: (STATIC / f"pad.{kind}").read_text(encoding="utf-8") for kind in ("html", "css", "js")
}
MOST_POINTS = boundary.MOST_POINTS
EMPTY = "Empty"
Points = list[list[Any]]  # x, y and the class's place in BRUSHES


def paint(points: Points) -> None:
    """Make these points the dataset."""
    visitor = state()
    try:
        array = np.array(points, dtype=float).reshape(-1, 3)[:MOST_POINTS]
    except (TypeError, ValueError):
        return
    array = array[(np.abs(array[:, :2]) <= planes.PAD).all(axis=1) & np.isin(array[:, 2], range(len(BRUSHES)))]
    labels = pd.array([BRUSHES[int(k)] for k in array[:, 2]], dtype="str")
    frame = pd.DataFrame({"x1": array[:, 0], "x2": array[:, 1], "class": labels})
    visitor.own[PAINTED] = Source(
        "Painted points", Table(frame, target="class"), families={"x1": "gaussian", "x2": "gaussian"}
    )
    if visitor.choices["data"] != PAINTED:
        visitor.switch(PAINTED)
    visitor.update({"target": None, "x": None, "y": None})


def points_of(frame: pd.DataFrame) -> Points:
    brushes, rows = list(BRUSHES), zip(*(frame[name].tolist() for name in ("x1", "x2", "class")), strict=True)
    inside = [[x, y, brushes.index(k)] for x, y, k in rows if max(abs(x), abs(y)) <= planes.PAD and k in brushes]
    return inside[:MOST_POINTS]


def _stroke() -> None:
    own = state().own
    paint(st.session_state["pad"]["points"])
    own["pad"] = own.get(PAINTED), own["pad"][1]


def _start(name: str | None) -> None:
    if name == EMPTY:
        paint([])
    elif name:
        paint(points_of(pd.concat(load_example(name, rows=100, seed=state().choices.get("seed", 0)), axis=1)))


def _invitation(lab: Lab, painted: bool) -> None:
    if painted:
        note("These are the points that you painted. Another dataset is in use now.")
        st.button("Use these points", on_click=state().switch, args=(PAINTED,), type="primary")
    elif lab["data"] == PAINTED and "data" in state().linked:
        note(MISSING_POINTS)
    else:
        note("Paint a few points of two classes, or start from a generated set. They become the dataset on every page.")


def _boundaries(lab: Lab, places: Sequence[Any]) -> None:
    try:
        lab.require_features()
        for place, model in zip(places, boundary.models(lab), strict=True):
            with place:
                boundary.panel(lab, model, 400, growing=True)
    except InputError as error:
        too_few = error.option == "data"
        with places[0]:
            note("Paint points of at least two classes, and the boundaries appear." if too_few else str(error))


def studio(lab: Lab) -> None:
    """Until the first stroke, the pad shows a generated set if one is chosen, and the dataset stays as it is."""
    own, name = state().own, lab["data"]
    ours = name in own if name == PAINTED else name in EXAMPLES and EXAMPLES[name].generated
    source = lab.source if ours else own.get(PAINTED)
    points = points_of(source.frame) if source else []
    places = st.columns([1.1, *[1] * len(boundary.models(lab))] if ours else [1.1, 2])
    with places[0]:
        # The pad owns its points while they are painted, and takes ours only when they came from elsewhere.
        shown, version = own.get("pad", (None, 0))
        version += shown is not source
        own["pad"] = source, version
        brushes = list(zip(BRUSHES, COLOURS, GLYPHS, strict=False))
        data = {
            "points": points,
            "version": version,
            "reach": planes.PAD,
            "brushes": brushes,
            "most": MOST_POINTS,
            "large": lab["projector"],
        }
        pad = st.components.v2.component("pad", **PAD_FILES)
        pad(key="pad", data=data, on_points_change=_stroke)
    if ours:
        _boundaries(lab, places[1:])
    else:
        with places[1]:
            _invitation(lab, bool(points))
    with controls.row():
        starts = [EMPTY, *(title for title, example in EXAMPLES.items() if example.generated)]
        controls.bound(
            st.pills, "Start from", None, _start, options=starts, help="Replaces the points; Undo brings them back."
        )
        controls.slider(lab, "C", width=180)
        controls.toggle(lab, "shared")
        if source and points:
            offer("Download", source.frame, "painted")
