"""The table itself: what was read, how, and what has been edited."""

from dataclasses import replace
from functools import partial

import pandas as pd
import streamlit as st

from nbcore.advice import warnings
from nbui import controls, uploads
from nbui.datasets import Source
from nbui.draw import offer
from nbui.formats import count
from nbui.lab import Lab
from nbui.params import PAINTED
from nbui.state import choose, state
from nbui.text import aside, b, fold, note, say
from nbui.views.parts import pooled

MOST_EDITED = 30_000  # cells
PREVIEW_CELLS = 200_000
HEIGHT = 265  # it cuts a row in half, to show that there are more


def headline(lab: Lab) -> None:
    frame = lab.source.frame
    size = f"{count(len(frame), 'row')} and {count(frame.shape[1], 'column')}"
    say(f"{b(lab.source.title)} has {size}. The class column is {b(lab.target)}.")


def cells(lab: Lab) -> None:
    source = lab.source
    frame = source.frame
    editable = frame.size <= MOST_EDITED and lab["data"] != PAINTED
    if editable:
        _editor(lab)
    else:
        shown = frame.head(max(20, PREVIEW_CELLS // max(frame.shape[1], 1)))
        st.dataframe(shown.set_axis(range(1, len(shown) + 1)), height=HEIGHT, placeholder="")
    credit = source.example and f"\nSource: {source.example.credit}"
    with controls.row():
        if editable:
            aside(
                "Double-click a cell to edit it, and use Tab to move along. Click below the last row to add "
                "one, or tick rows to delete them. Every page follows.",
                credit,
            )
        elif lab["data"] != PAINTED:
            aside(
                len(shown) < len(frame) and f"These are the first {len(shown):,} rows.",
                f"Only tables of up to {MOST_EDITED:,} cells can be edited here.",
                credit,
            )
        if source.original:
            st.button("Restore the original", on_click=_restore, icon=":material/undo:")
        offer("Download the table", frame, file_stem(lab), type="tertiary")


def file_stem(lab: Lab) -> str:
    return "painted" if lab["data"] == PAINTED else "edited" if lab.source.original else "table"


def _restore() -> None:
    own = state().own
    own.pop(f"edited {state().choices['data']}", None)
    own.pop("editor", None)
    choose(edited=None)


def _editor(lab: Lab) -> None:
    """The widget keeps its changes against the table it began with, so that table is held until the page is left."""
    own, source = state().own, lab.source
    original = source.original or source
    key, began, start = own.get("editor", (None, None, None))
    if key not in st.session_state or began is not original:
        own["editors"] = own.get("editors", 0) + 1
        whole = source.frame.select_dtypes("integer").columns  # so that they can take decimals and gaps
        start = source.frame.astype({name: float for name in whole if source.frame[name].abs().max() < 2**53})
        start.index = pd.RangeIndex(1, len(start) + 1)
        start = start.set_axis(start.columns.astype(object), axis=1).copy()  # the editor goes over it on every run
        key, _, _ = own["editor"] = f"editor {own['editors']}", original, start

    def changed() -> None:
        own["edits waiting"] = state().touched = True

    edited = st.data_editor(
        start,
        key=key,
        num_rows="dynamic",
        height=HEIGHT + 105 * (len(start) <= 20),
        on_change=changed,
        placeholder="",
        hide_index=False,
    )
    if own.pop("edits waiting", False):
        table = replace(original.table, frame=_tidy(edited, original), target=original.target)
        own[f"edited {lab['data']}"] = Source(
            original.title, table, original.example, original.options, original.content, original=original
        )
        choose(edited=True)
        st.rerun()


def _tidy(edited: pd.DataFrame, original: Source) -> pd.DataFrame:
    frame = edited.reset_index(drop=True)
    for name, dtype in original.frame.dtypes.items():
        if isinstance(dtype, pd.StringDtype):
            frame[name] = frame[name].astype("str").str.strip().replace("", None)
        elif dtype.kind in "iuf":
            frame[name] = pd.to_numeric(frame[name]).replace([float("inf"), float("-inf")], None).astype(float)
    return frame


def reading(lab: Lab) -> None:
    """Each guess that the reader made, open to change."""
    source = lab.source
    if source.content is None:
        return
    note(*source.table.notes)
    if source.original:
        aside("To change how the file is read, restore the original first: reading it again would lose the edits.")
        return

    def guesses() -> None:
        with controls.row():
            uploads.overrides(source.table.options, source.options, source.table, lambda new: choose(read=new), "table")
            if source.options:
                controls.button("Guess again", {"read": None})

    fold("How the file was read", guesses)


def advice(lab: Lab) -> None:
    model = lab.star.counted
    check = partial(warnings, lab.data.rows, lab.data.y, model.settings_)
    note(*lab.cached("warnings", lab.star.counting, check, "Checking the columns"), *pooled(model), kind="warning")
