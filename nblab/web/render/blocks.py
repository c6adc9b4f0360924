"""Sentences, formulas, tables and figures, and the rows, galleries, folds and menus that hold them.

The style sheet finds a row, column, gallery, fold or menu by the start of its key.
"""

from itertools import chain
from typing import Any
from weakref import WeakKeyDictionary

import pandas as pd
import pyarrow as pa
import streamlit as st

from nblab.documents import (
    Block,
    Code,
    Columns,
    DataTable,
    Figure,
    Fold,
    Formula,
    Gallery,
    Group,
    Heading,
    Legend,
    Link,
    MarkedText,
    Menu,
    Picture,
    Row,
    Sentence,
    Table,
)
from nblab.documents.blocks import BOLD, END_BOLD
from nblab.documents.html import fragment
from nblab.formats import by_parts
from nblab.web import address
from nblab.web.render.canvas import Canvas, Words, escaped, icon, is_words, live_key, mount, plain, render
from nblab.web.render.widgets import draw_link

ACTION = " "  # no column of a user's has this name, since theirs are trimmed

_FRAMES: WeakKeyDictionary[Figure, dict[str, pa.Table]] = WeakKeyDictionary()


@render.register
def _words(block: Words, canvas: Canvas) -> None:
    if shown := [fragment(part) for part in block.blocks if not _is_hidden(part, canvas)]:
        st.html(f'<div class="words {block.style}">{"".join(shown)}</div>')


def _is_hidden(block: Block, canvas: Canvas) -> bool:
    return canvas.projector and isinstance(block, Sentence) and block.role == "aside"


@render.register
def _html(block: Table | Legend | MarkedText | Picture, canvas: Canvas) -> None:
    st.html(fragment(block))


@render.register
def _sentence(block: Sentence, canvas: Canvas) -> None:
    if _is_hidden(block, canvas):
        return
    if block.has_formulas:  # st.html would strip MathML
        with st.container(key=canvas.key(f"typeset-{block.role}")):
            st.markdown("  \n".join(by_parts(line, _with_bold, "${}$".format) for line in block.text.splitlines()))
        return
    if not block.formula:
        st.html(fragment(block))
        return
    with st.container(key=canvas.key("beside"), horizontal=True, vertical_alignment="center"):
        st.html(fragment(block))
        st.latex(block.formula, width="content")


def _with_bold(text: str) -> str:
    """Markdown ends no bold between a punctuation mark and a letter, as in Chinese, unless something stands between."""
    return escaped(text).replace(END_BOLD + BOLD, "").replace(BOLD, "**\u2060").replace(END_BOLD, "\u2060**")


@render.register
def _heading(block: Heading, canvas: Canvas) -> None:
    if not block.page:
        st.html(fragment(block))
        return
    draw_link(f"**{plain(block.text)}\u00a0→**", Link(block.text, block.page, block.changes), canvas)


@render.register
def _formula(block: Formula, canvas: Canvas) -> None:
    st.latex(block.latex)


@render.register
def _code(block: Code, canvas: Canvas) -> None:
    st.code(block.source, block.language)


@render.register
def _data_table(block: DataTable, canvas: Canvas) -> None:
    cells = block.cells
    columns: dict[str, Any] = {}
    if on_pick := block.on_pick:
        key = canvas.key("row-button")

        def pick() -> None:
            if click := st.session_state.get(key):
                address.change(on_pick(click.row))

        cells = pd.concat([pd.Series(block.action, cells.index, name=ACTION), cells], axis=1)
        columns[ACTION] = st.column_config.ButtonColumn(
            key=key, width="small", pinned=True, on_click=address.queued(pick)
        )
    height: Any = block.height or "auto"
    st.dataframe(
        cells, height=height, hide_index=not block.index, column_config=columns, placeholder="", alt=block.title
    )


def _frames(block: Figure) -> dict[str, pa.Table]:
    """They are made once, since visitors share figures."""
    if block not in _FRAMES:
        _FRAMES[block] = {name: pa.table(frame) for name, frame in block.columns().items()}
    return _FRAMES[block]


@render.register
def _figure(block: Figure, canvas: Canvas) -> None:
    datasets = {"datasets": _frames(block)}
    if not (on_pick := block.on_pick):
        st.vega_lite_chart(spec=block.spec(canvas.projector) | datasets, width="stretch", alt=block.title)
        return
    name = canvas.key(f"chart-{block.title}")
    live = live_key(name)
    # A chart reports only a change of its selection, so after each pick it starts again with none.
    life = mount(name, tuple(block.chart.keywords.items()), None, agrees=live is not None and not _picked(live))

    def pick() -> None:
        if fields := _picked(life.key):
            address.change(on_pick(fields))
        else:
            address.keep()

    spec = block.spec(canvas.projector) | datasets
    st.vega_lite_chart(spec=spec, width="stretch", alt=block.title, key=life.key, on_select=address.queued(pick))


def _picked(key: str) -> dict[str, object]:
    marks = chain.from_iterable(st.session_state[key].selection.values())
    return {name: value for mark in marks for name, value in mark.items()}


@render.register
def _group(block: Group, canvas: Canvas) -> None:
    if not block.style and all(map(is_words, block.children())):  # they make one element as it is
        canvas.draw_all(block.blocks)
        return
    with st.container(key=canvas.key(block.style or "group")):
        canvas.draw_all(block.blocks)


@render.register
def _row(block: Row, canvas: Canvas) -> None:
    if all(map(is_words, block.children())):
        canvas.draw(Words(block.blocks, "side-by-side"))
        return
    with st.container(key=canvas.key(block.style or "row"), horizontal=True, vertical_alignment="bottom"):
        canvas.draw_cells(block.blocks)


@render.register
def _columns(block: Columns, canvas: Canvas) -> None:
    children = block.children()
    for place, child in zip(st.columns(block.widths or len(children)), children, strict=False):
        with place:
            canvas.draw_all([child])


@render.register
def _gallery(block: Gallery, canvas: Canvas) -> None:
    with st.container(key=canvas.key(block.style or "gallery")):
        canvas.draw_cells(block.blocks)


@render.register
def _fold(block: Fold, canvas: Canvas) -> None:
    if block.theory and canvas.projector:
        return
    fold = st.expander(
        plain(block.label), block.expanded, key=canvas.key(f"fold-{block.label}"), on_change=address.keep
    )
    if fold.open:
        with fold:
            canvas.draw_all(block.opened())


@render.register
def _menu(block: Menu, canvas: Canvas) -> None:
    key = canvas.key(f"menu-{block.key or block.label}")
    menu = st.popover(plain(block.label), type=block.kind, icon=icon(block.icon), key=key, on_change=address.keep)
    if menu.open:
        with menu:
            canvas.draw_all(block.opened())
