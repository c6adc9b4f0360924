"""Controls, buttons, links and downloads. A widget shows the address, and keeps no second copy of it."""

from collections.abc import Callable
from functools import partial
from itertools import islice
from math import isclose
from typing import Any
from zlib import crc32

import streamlit as st

from nblab.documents import (
    Button,
    Control,
    Download,
    Link,
    NumberBox,
    Select,
    SelectMany,
    Slider,
    Tabs,
    TextBox,
    Toggle,
)
from nblab.language import language, use_language
from nblab.state.links.choices import PAGE
from nblab.web import address, read_static
from nblab.web.navigation import routes
from nblab.web.render.canvas import Canvas, Mount, icon, live_key, mount, plain, render

MAX_SELECT_OPTIONS = 3000  # a longer list is cut, and takes typed names as well
DOWNLOADS = read_static("downloads.js")


def _bind(block: Control, canvas: Canvas, shape: Any) -> tuple[Any, dict[str, Any]]:
    """The value that the widget starts from, and the keywords that all widgets share."""
    name = canvas.key(f"{type(block).__name__}-{block.param or block.label}")
    live = live_key(name)
    life = mount(
        name, (block.label, shape), block.value, live is not None and _same(st.session_state[live], block.value)
    )
    keywords: dict[str, Any] = {
        "label": plain(block.label),
        "key": life.key,
        "help": plain(block.help) or None,
        "label_visibility": "collapsed" if block.hide_label else "visible",
        "on_change": address.queued(_changed, block, life),
    }
    if block.width:
        keywords["width"] = block.width
    return life.start, keywords


def _changed(block: Control, life: Mount) -> None:
    """Streamlit also reports a widget that it has dropped while the browser still has it, though nobody touched it."""
    value = st.session_state[life.key]
    if not _same(value, life.heard):
        address.change(block.change(value))
        life.heard = value


def _same(first: Any, second: Any) -> bool:
    if isinstance(first, float) and isinstance(second, float):
        return isclose(first, second, rel_tol=1e-9)
    return bool(first == second)


@render.register
def _toggle(block: Toggle, canvas: Canvas) -> None:
    start, keywords = _bind(block, canvas, block.tick)
    widget = st.checkbox if block.tick else st.toggle
    widget(value=start, **keywords)


@render.register
def _slider(block: Slider, canvas: Canvas) -> None:
    if block.stops:
        stops = sorted({*block.stops, block.value})
        start, keywords = _bind(block, canvas, stops)
        st.select_slider(options=stops, value=start, format_func="{:g}".format, **keywords)
        return
    kind: Any = int if block.step == 1 else float
    start, keywords = _bind(block, canvas, (block.low, block.high, block.step))
    st.slider(
        min_value=kind(block.low), max_value=kind(block.high), value=kind(start), step=kind(block.step), **keywords
    )


@render.register
def _number_box(block: NumberBox, canvas: Canvas) -> None:
    def typed(number: float | None) -> Any:
        if number is None:
            return None
        return int(number) if block.whole else float(number)

    start, keywords = _bind(block, canvas, (block.low, block.high, block.whole))
    if block.placeholder:  # only a box whose default is None can be cleared
        st.session_state.setdefault(keywords["key"], typed(start))
        keywords |= {"value": None, "placeholder": block.placeholder}
    else:
        keywords["value"] = typed(start)
    shown = "%d" if block.whole else "%.10g"
    st.number_input(
        min_value=typed(block.low), max_value=typed(block.high), step=typed(block.step), format=shown, **keywords
    )


@render.register
def _text_box(block: TextBox, canvas: Canvas) -> None:
    start, keywords = _bind(block, canvas, block.lines)
    if block.lines == 1:
        st.text_input(value=start, placeholder=block.placeholder, **keywords)
    else:
        st.text_area(value=start, placeholder=block.placeholder, height=44 + 24 * block.lines, **keywords)


def _offered(block: Select, chosen: list[Any]) -> tuple[list[Any], dict[str, Any]]:
    """The options that the browser is sent, and the keywords that go with them."""
    options = list(dict.fromkeys([*islice(block.options, MAX_SELECT_OPTIONS), *chosen]))
    typed = block.typed or len(block.options) > MAX_SELECT_OPTIONS
    return options, {"format_func": block.name_of, "placeholder": block.placeholder, "accept_new_options": typed}


@render.register
def _select(block: Select, canvas: Canvas) -> None:
    options, extras = _offered(block, [] if block.value is None else [block.value])
    start, keywords = _bind(block, canvas, [(option, block.name_of(option)) for option in options])
    st.selectbox(options=options, index=None if start is None else options.index(start), **keywords | extras)


@render.register
def _select_many(block: SelectMany, canvas: Canvas) -> None:
    options, extras = _offered(block, block.value)
    start, keywords = _bind(block, canvas, options)
    st.multiselect(options=options, default=start, max_selections=block.most, select_all=False, **keywords | extras)


@render.register
def _tabs(block: Tabs, canvas: Canvas) -> None:
    names = {option: plain(block.name_of(option)) for option in block.options}
    start, keywords = _bind(block, canvas, names)
    st.segmented_control(options=list(names), default=start, format_func=names.__getitem__, required=True, **keywords)


@render.register
def _button(block: Button, canvas: Canvas) -> None:
    st.button(
        plain(block.label),
        key=canvas.key(f"button-{block.key or block.label}"),
        on_click=address.queued(address.change, block.change),
        type=block.kind,
        help=plain(block.help) or None,
        icon=icon(block.icon),
        disabled=block.disabled,
        shortcut=block.shortcut or None,
        width=block.width or "content",
    )


@render.register
def _link(block: Link, canvas: Canvas) -> None:
    draw_link(plain(block.label), block, canvas)


def draw_link(markdown: str, block: Link, canvas: Canvas) -> None:
    there = canvas.study.choices.changed({PAGE: block.page, **block.changes})
    st.page_link(
        routes()[block.page],
        label=markdown,
        icon=icon(block.icon),
        help=plain(block.help) or None,
        query_params=there.link(),
    )


def hold_downloads() -> None:
    """Once a run, before any download: the script that makes a click wait for what was just typed. It shows nothing."""
    held = st.components.v2.component("downloads", js=DOWNLOADS)(key="held-downloads", on_request_change=address.keep)
    st.session_state["download request"] = held.get("request") or 0


@render.register
def _download(block: Download, canvas: Canvas) -> None:
    name = crc32(canvas.key(f"download-{block.label}").encode())  # a key keeps only its ASCII in the browser
    st.download_button(
        plain(block.label),
        partial(_content, block.content, language()),
        block.file_name,
        key=f"download-{name}-{st.session_state['download request']}",
        on_click="ignore",
        type=block.kind,
        help=plain(block.help) or None,
        icon=icon("download"),
    )


def _content(make: Callable[[], bytes | str], spoken: str) -> bytes | str:
    """Streamlit makes a download in another thread."""
    with use_language(spoken):
        return make()
