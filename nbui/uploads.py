"""A visitor's own file: taking it in, asking about what is unclear, and reading it again with other options.

A file replaces the dataset only once it has been read and has a class column, so a bad one costs nothing.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import streamlit as st

from nbcore import InputError, read_table
from nbcore.tables import OPTIONS, Table
from nbui import controls
from nbui.datasets import Source
from nbui.params import OF_DATASET, PAINTED, UPLOAD
from nbui.state import State, launch_file, state
from nbui.text import note

PASTED = "Pasted cells"
SPOKEN = {"\t": "tab", " ": "spaces", "": "none", ",": "comma", ";": "semicolon", ".": "point", "|": "bar"}


@dataclass
class Arrival:
    """A file that is not the dataset yet."""

    name: str
    content: bytes
    options: dict[str, Any] = field(default_factory=dict)
    choices: dict[str, Any] | None = None  # to keep; None for a new file
    error: InputError | None = None
    table: Table | None = None


@lru_cache(maxsize=1)
def _launched(path: str) -> Source:
    content = Path(path).read_bytes()
    return Source(Path(path).name, read_table(content), content=content)


def widgets() -> None:
    """The sidebar's two ways in."""
    own = state().own
    key = f"uploader {own.get('uploads', 0)}"

    def take(name: str, content: bytes) -> None:
        own["arrival"], own["uploads"] = Arrival(name, content), own.get("uploads", 0) + 1  # a new, empty uploader
        state().touched = True

    def uploaded() -> None:
        if file := st.session_state[key]:
            take(file.name, file.getvalue())

    about = "CSV, TSV, Excel, ARFF, Orange, LIBSVM or Parquet, gzipped or not. It stays in memory, and only you see it."
    st.file_uploader("Upload your own", key=key, on_change=uploaded, help=about)
    if st.button("Paste cells", icon=":material/content_paste:", width="stretch"):
        _paste(take)


@st.dialog("Paste cells", width="medium")
def _paste(take: Callable[[str, bytes], None]) -> None:
    with st.form("paste", border=False):
        cells = st.text_area("Cells copied from a spreadsheet, or typed with commas", height=260)
        if st.form_submit_button("Use these cells", type="primary"):
            take(PASTED, cells.encode())
            st.rerun()


def receive(visitor: State, busy: Callable[[str], Any]) -> None:
    """Read what has arrived, or what the choices say must be read otherwise."""
    own, choices = visitor.own, visitor.choices
    if (path := launch_file()) and UPLOAD not in own:
        own[UPLOAD] = _launched(path)
    source = own.get(UPLOAD) if choices["data"] == UPLOAD else None
    idle = "arrival" not in own or own["arrival"].error
    if source and idle and source.options != choices.get("read", {}):
        own["arrival"] = Arrival(source.title, source.content, choices.pop("read", {}), _kept(choices))
        choices |= {"read": dict(source.options)} if source.options else {}
    arrival = own.get("arrival")
    if not arrival or arrival.error:
        return
    if arrival.choices is None:  # a link that is waiting for its data keeps its settings
        waiting = choices["data"] in (UPLOAD, PAINTED) and choices["data"] not in own
        arrival.choices = _kept(choices) if waiting else {}
        arrival.options = dict(arrival.choices.get("read", {}))
    try:
        with busy("Reading the file"):
            source = _read(arrival)
    except InputError as error:
        arrival.error = error.with_traceback(None)
        return
    linked = visitor.linked
    own[UPLOAD] = source
    del own["arrival"]
    own.pop(f"edited {UPLOAD}", None)
    visitor.switch(UPLOAD)
    visitor.update({"lesson": None, "step": None, "reveal": None})
    visitor.update(dict.fromkeys(OF_DATASET) | arrival.choices | {"read": arrival.options, "edited": None})
    visitor.linked = linked


def _kept(choices: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in choices.items() if name in OF_DATASET}


def _read(arrival: Arrival) -> Source:
    for name in arrival.options.keys() - OPTIONS.keys():
        del arrival.options[name]
    arrival.table = table = arrival.table or read_table(arrival.content, **arrival.options)
    source = Source(arrival.name, table, options=arrival.options, content=arrival.content)
    choices = arrival.choices or {}
    if table.frame.shape[1] < 2:
        raise InputError("It has a single column, and a model needs a class column and a feature.", "separator")
    target = choices["target"] if choices.get("target") in table.frame.columns else source.target
    source.dataset(target, choices.get("class_bins"))
    return source


def explain(visitor: State) -> None:
    """Why a file was not taken, with the control that settles it."""
    arrival: Arrival | None = visitor.own.get("arrival")
    if not arrival or not arrival.error:
        return
    note(f"“{arrival.name}” was not loaded. {arrival.error}", "What you had is unchanged.", kind="problem")
    option = arrival.error.option

    def retry(**changes: Any) -> None:
        visitor.own["arrival"], visitor.touched = replace(arrival, error=None, **changes), True

    def retarget(column: str) -> None:
        retry(choices=(arrival.choices or {}) | {"target": column, "class_bins": None})

    with controls.row():
        if option in ("target", "class_bins") and arrival.table:
            controls.select("target", None, list(arrival.table.frame.columns), store=retarget, width=240, key="arrival")
        shown = dict.fromkeys([option] if option in OPTIONS else []) | arrival.options
        overrides(shown, arrival.options, arrival.table, lambda new: retry(options=new, table=None), "arrival")
        st.button("Dismiss", on_click=visitor.own.pop, args=("arrival", None))


def overrides(
    shown: Mapping[Any, Any], chosen: Mapping[str, Any], table: Table | None, store: Callable[[Any], Any], key: str
) -> None:
    """A control for each of the reader's keywords in `shown`. `store` gets those `chosen` so far, with the change."""

    def change(name: str, value: Any) -> None:
        store({keyword: given for keyword, given in {**chosen, name: value}.items() if given is not None})

    for name, value in shown.items():
        _override(name, value, table, partial(change, name), key)


def _override(name: str, value: Any, table: Table | None, store: Callable[[Any], None], key: str) -> None:
    label, about, suggested = OPTIONS[name]
    shape: dict[str, Any] = {"help": about, "key": key, "width": 220}
    widget: Callable[..., Any] = st.selectbox
    if name == "skip":
        widget, shape["min_value"] = controls.number_or_blank, 0
        value = value if isinstance(value, int) and value >= 0 else None
    elif name == "missing":
        widget, value = st.multiselect, value if isinstance(value, list) else []
        shape |= {"options": list(dict.fromkeys([*value, "?", "NA", "None", "-"])), "accept_new_options": True}
    else:
        offered = [*(suggested or (table.sheets if table else ()))]
        offered += [value] * (value is not None and value not in offered and not isinstance(value, list))
        value = value if value in offered else None
        shape |= {"options": offered, "format_func": _spoken, "accept_new_options": name in ("encoding", "sheet")}
    controls.bound(widget, label, value, store, **shape)


def _spoken(value: Any) -> str:
    return ("no", "yes")[value] if isinstance(value, bool) else SPOKEN.get(value, str(value))
