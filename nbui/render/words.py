"""Sentences, formulas, tables and code."""

from typing import Any

import pandas as pd
import streamlit as st

from nblab.documents import Block, Code, DataTable, Formula, Heading, Legend, Link, MarkedText, Picture, Sentence, Table
from nblab.documents.blocks import BOLD, END_BOLD
from nblab.documents.formulas_in_text import by_parts
from nblab.documents.fragments import fragment
from nbui import address
from nbui.render.canvas import Canvas, render
from nbui.render.labels import escaped, plain
from nbui.render.stacks import Words
from nbui.render.widgets import draw_link

ACTION = " "  # no column of a user's has this name, since theirs are trimmed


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
    return escaped(text).replace(BOLD, "**\u2060").replace(END_BOLD, "\u2060**")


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
        cells = pd.concat([pd.Series(block.action, cells.index, name=ACTION), cells], axis=1)
        columns[ACTION] = st.column_config.ButtonColumn(
            key=key, width="small", pinned=True, on_click=lambda: address.press(on_pick(st.session_state[key].row))
        )
    height: Any = block.height or "auto"
    st.dataframe(
        cells, height=height, hide_index=not block.index, column_config=columns, placeholder="", alt=block.title
    )
