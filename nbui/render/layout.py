"""Rows, columns, galleries, folds and menus. The style sheet finds each by the start of its key."""

import streamlit as st

from nblab.documents import Columns, Fold, Gallery, Group, Menu, Row
from nbui import address
from nbui.render.canvas import Canvas, render
from nbui.render.labels import icon, plain
from nbui.render.stacks import Words, is_words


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
    key = canvas.key(f"menu-{block.label}")
    menu = st.popover(plain(block.label), type=block.kind, icon=icon(block.icon), key=key, on_change=address.keep)
    if menu.open:
        with menu:
            canvas.draw_all(block.opened())
