"""Puts a chart on the page, with its table to download."""

import re
import weakref
from collections.abc import Callable, Mapping
from functools import lru_cache, partial
from itertools import chain
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa
import streamlit as st

from nbcore.tables import to_csv
from nbui import formats
from nbui.charts.style import Look, finish
from nbui.state import state
from nbui.text import plain, prose

# A DataFrame, or just its columns by name: on a small chart, pandas would be most of the work.
Frame: TypeAlias = Any
_sent: dict[int, pa.Table] = {}


@lru_cache(maxsize=512)
def _spec(chart: Callable[..., Any], look: Look, options: tuple[tuple[str, Any], ...]) -> dict[str, Any]:
    """Building an Altair chart costs far more than drawing it, and with the same spec the browser swaps only data."""
    return finish(chart(look, **dict(options)), look)


def draw(
    chart: "partial[Any]",
    title: str,
    rows: Frame,
    height: int,
    more: Mapping[str, Frame] | None = None,
    on_pick: Callable[[Mapping[str, Any]], Any] | None = None,
    download: Callable[[], pd.DataFrame] | None = None,
    caption: str = "",
) -> None:
    """Columns of `rows` that start with _ are drawn; the others are the tooltip, and by default the download.

    `chart` is a function of `nbui.charts` with its keywords. `title` names the chart to screen readers, and must be
    unique on the page. `on_pick` gets the fields of what is selected.
    """
    tables = {"rows": rows, **(more or {})}
    tips = {name: tuple(c for c in frame if c[0] != "_") for name, frame in tables.items()}
    look = Look(tuple(tips.items()), not prose(), height, caption)
    frames = {name: _for_browser(frame) for name, frame in tables.items()}
    spec = _spec(chart.func, look, tuple(chart.keywords.items())) | {"datasets": frames}
    if on_pick:
        key = f"chart {title} {state().choices['data']} {hash(tuple(chart.keywords.items()))}"

        def picked() -> None:
            marks = chain.from_iterable(st.session_state[key].selection.values())
            if fields := {name: value for mark in marks for name, value in mark.items()}:
                on_pick(fields)

        st.vega_lite_chart(spec=spec, width="stretch", alt=title, key=key, on_select=picked)
    else:
        st.vega_lite_chart(spec=spec, width="stretch", alt=title)
    state().tables[title] = download or (lambda: pd.DataFrame(rows)[list(tips["rows"])])


def _for_browser(frame: Frame) -> pa.Table:
    """Arrow, with tooltips as text, since JavaScript would write NaN. A cached DataFrame is converted only once."""
    if not isinstance(frame, pd.DataFrame):
        columns = {name: cells.tolist() if isinstance(cells, np.ndarray) else cells for name, cells in frame.items()}
        return pa.table({n: cells if n[0] == "_" else list(map(formats.cell, cells)) for n, cells in columns.items()})
    if id(frame) not in _sent:
        _sent[id(frame)] = _for_browser(dict(zip(frame.columns, frame.to_numpy(dtype=object).T, strict=True)))
        weakref.finalize(frame, _sent.pop, id(frame), None)
    return _sent[id(frame)]


def downloads() -> None:
    """One menu for the tables of all the charts on the page."""
    tables = state().tables
    if tables and prose():
        shape: dict[str, Any] = {"type": "tertiary", "icon": ":material/download:"}
        menu = st.popover("Tables", key="tables", on_change="rerun", **shape)
        with menu:
            for title, table in tables.items() if menu.open else ():
                offer(plain(title), table, title, type="tertiary")


def offer(label: str, table: pd.DataFrame | Callable[[], pd.DataFrame], name: str, **options: Any) -> None:
    """A download that is made only when it is asked for."""
    file = re.sub(r"\W+", "-", name.lower()).strip("-")[:60] or "table"
    st.download_button(
        label,
        lambda: to_csv(table() if callable(table) else table),
        f"{file}.csv",
        "text/csv",
        key=f"download {name}",
        on_click="ignore",
        icon=":material/download:",
        **options,
    )
