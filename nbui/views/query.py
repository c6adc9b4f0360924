"""The controls that say which row is to be classified."""

from math import floor, log10
from typing import Any

import streamlit as st

from nbcore.encoders.levels import GAP, OTHER
from nbui import controls
from nbui.arguments import levels_of
from nbui.lab import Lab
from nbui.state import choose
from nbui.text import plain, theory

IN_VIEW = 8
IN_FOLD = 64
BLANK = "(blank)"


def row_picker(lab: Lab) -> None:
    def store(number: int | None) -> None:
        choose(row=number, query=None, held=lab["held"] and number is not None)

    last = len(lab.data.rows)
    controls.number(
        lab, "row", lab.row, store=store, max_value=last, placeholder="none", width=115 + 9 * len(str(last))
    )


def editor(lab: Lab) -> None:
    """The features in the table's order; if there are many, the most telling first and the rest folded away."""
    features = list(lab.counted.parents())
    features = features if len(features) <= IN_VIEW else lab.features
    with controls.row():
        row_picker(lab)
        for column in features[: IN_VIEW if len(features) <= IN_VIEW else 5]:
            _cell(lab, column, 120 if len(features) > 5 else 140)
    if len(features) > IN_VIEW:
        theory(f"The other {len(features) - 5:,} features", lambda: _others(lab, features[5:]))


def _others(lab: Lab, features: list[str]) -> None:
    chosen = [name for name in lab.pick_many("features", lab.features) if name in features]
    with controls.row():
        controls.button("Blank every feature", {"row": None, "query": {}, "held": None})
        if len(features) > IN_FOLD:
            controls.select_many("features", chosen, features, placeholder="Search", width=300)
    with controls.row():
        for column in chosen if chosen and len(features) > IN_FOLD else features[:IN_FOLD]:
            _cell(lab, column, 175)


def _cell(lab: Lab, column: str, width: int) -> None:
    def store(cell: Any) -> None:
        # A short query stands alone; a long one is kept as a row and its changes, so that the address stays short.
        row = lab.row if lab["row"] or len(lab.query) > IN_FOLD else None
        kept = (lab["query"] or {}) if row else {c: v for c, v in lab.query.items() if c in lab.counted.owner_}
        cells = kept | {column: None if cell in (BLANK, "") else cell}
        choose(row=row, query=cells if row else {c: v for c, v in cells.items() if v is not None})

    cell, label, levels = lab.query.get(column), plain(column), levels_of(lab.counted, column)
    shape: dict[str, Any] = {"key": "query", "width": max(width, min(round(7.5 * len(column)) + 10, 260))}
    if lab.is_text(column):
        shape |= {"width": "stretch", "placeholder": "Type a message and press Enter", "help": "The text to classify."}
        controls.bound(st.text_input, label, " ".join((cell or "").splitlines()), store, **shape)
    elif levels is None:
        whole = lab.counted.factor_of(column).bag or lab.counted.factor_of(column).whole
        step = 1.0 if whole or not cell else 10.0 ** (floor(log10(abs(cell))) - 1)
        shape |= {"format": "%.10g", "step": step, "placeholder": BLANK}
        controls.bound(controls.number_or_blank, label, cell, store, **shape)
    else:
        offered = [level for level in levels[: controls.MOST_OPTIONS] if level not in (GAP, OTHER)]
        offered += [cell] * (cell is not None and cell not in offered)
        controls.bound(st.selectbox, label, BLANK if cell is None else cell, store, options=[BLANK, *offered], **shape)


def in_words(lab: Lab) -> str:
    cells = [
        f"{name} = {cell:g}" if isinstance(cell, float) else f"{name} = {str(cell)[:80]}"
        for name, cell in lab.query.items()
        if name in lab.model.owner_
    ]
    return ", ".join([*cells[:8], "…"] if len(cells) > 8 else cells) or "all blank"
