"""The grid in which cells are edited. Each change is kept as a version of the table, which the address names."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from nblab.locale.names import names_of
from nblab.study import Study
from nblab.study.cache import cached
from nblab.study.editing import edit
from nblab.study.sources import Source
from nbui import address
from nbui.render.canvas import Canvas

EXACT = 2**53  # a float holds every whole number below this


@dataclass
class Life:
    """The widget gives all its changes since it began, so it lasts only while the address has what it made last."""

    number: int
    table: object  # the identity of the original
    began: str | None  # digests of edits
    made: str | None


def draw(canvas: Canvas, height: int) -> None:
    study = canvas.study
    original = study.source.original or study.source
    life = st.session_state.get("editor")
    if life is None or _key(life) not in st.session_state or not _goes_on(life, study, original.identity):
        life = Life(life.number + 1 if life else 0, original.identity, study["edited"], study["edited"])
        st.session_state["editor"] = life
    start = study.having(edited=life.began)
    names = names_of(study["data"])
    st.data_editor(
        names.frame(_grid(start.source)),
        key=_key(life),
        num_rows="dynamic",
        height=height,
        on_change=partial(_changed, life, start, names.originals),
        placeholder="",
        hide_index=False,
    )


def _key(life: Life) -> str:
    return f"editor-{life.number}"


def _goes_on(life: Life, study: Study, table: object) -> bool:
    began_is_kept = life.began is None or study.tables.item(life.began) is not None
    return life.table is table and life.made == study["edited"] and began_is_kept


@cached()
def _grid(source: Source) -> pd.DataFrame:
    """Whole numbers can take decimals and gaps, and a declared set of levels can take another."""
    frame = source.frame
    types: dict[str, Any] = dict.fromkeys(frame.select_dtypes("category").columns, "str")
    types |= {name: float for name, column in frame.select_dtypes("integer").items() if column.abs().max() < EXACT}
    return frame.astype(types).set_axis(pd.RangeIndex(1, len(frame) + 1))


def _changed(life: Life, start: Study, originals: dict[str, str]) -> None:
    def in_table(row: dict[str, Any]) -> dict[str, Any]:
        return {originals.get(column, column): originals.get(cell, cell) for column, cell in row.items()}

    state = st.session_state[_key(life)]
    edited = {place: in_table(row) for place, row in state["edited_rows"].items()}
    wanted = partial(edit, start, edited, list(map(in_table, state["added_rows"])), state["deleted_rows"])
    if address.change(lambda choices: wanted()):
        life.made = address.visit().choices["edited"]
    else:
        life.table = None  # the grid starts again, without the cell that was refused
