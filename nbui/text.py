"""Words on the page. Everything is escaped here, so that a user's text stays text."""

import re
from collections.abc import Callable, Iterable, Sequence
from html import escape
from typing import Any

import streamlit as st

from nbui.charts.style import Palette
from nbui.state import state

OPEN, CLOSE = "\ue000", "\ue001"  # private characters that mark bold words until the text has been escaped
# Streamlit turns these into icons, arrows and links even when they are escaped.
MAGIC = re.compile(r"(?<=:)(?=[\w+/-]+:)|(?<=[-<>~])(?=[->=])|(?<=www)(?=\.)|(?<=:)(?=//)|(?<=\w)(?=@)")


def b(text: Any) -> str:
    return f"{OPEN}{text}{CLOSE}"


def html(text: Any) -> str:
    return escape(str(text)).replace(OPEN, "<b>").replace(CLOSE, "</b>")


def plain(text: Any) -> str:
    """For the places that only take Markdown: the labels of controls."""
    joined = MAGIC.sub("\u2060", " ".join(str(text).split()))
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", joined)


def prose() -> bool:
    return not state().choices.get("projector")


def _paragraph(parts: Iterable[Any], kind: str, role: str = "", between: str = " ") -> None:
    """A part that is false is left out, so a remark can be given as `condition and "text"`."""
    if text := between.join(filter(None, parts)):
        st.html(f'<p class="nb {kind}" {role}>{html(text)}</p>')


def say(*sentences: Any, formula: str = "") -> None:
    """What stands above a chart, perhaps beside its formula. One without numbers need not be typeset on each run."""
    if not formula:
        _paragraph(sentences, "lead")
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        _paragraph(sentences, "lead beside")
        st.latex(formula, width="content")


def aside(*sentences: Any) -> None:
    """Small print, which the projector hides."""
    if prose():
        _paragraph(sentences, "aside")


def heading(text: str) -> None:
    st.html(f'<h3 class="nb">{html(text)}</h3>')


def note(*lines: Any, kind: str = "info") -> None:
    """A boxed message: "info", "warning" or "problem"."""
    _paragraph(lines, f"box {kind}", 'role="status"' if kind == "info" else 'role="alert"', "\n")


def legend(palette: Palette, title: str = "") -> None:
    """One legend for a page of small charts."""
    keys = zip(palette.colours, palette.glyphs, palette.names, strict=False)
    spans = (f'<span><i style="color:{colour}">{glyph}</i> {html(name)}</span>' for colour, glyph, name in keys)
    st.html(f'<p class="nb legend">{f"<span>{html(title)}:</span>" * bool(title)}{"".join(spans)}</p>')


def table(head: Sequence[Any], rows: Iterable[Sequence[Any]], totals: int = 0) -> None:
    """A short table of text; its last `totals` rows stand under a rule."""
    body = [
        f'<th class="{"short" * (len(str(row[0])) < 30)}">{html(row[0])}</th>'
        + "".join(f'<td class="{"short" * (len(str(cell)) < 14)}">{html(cell)}</td>' for cell in row[1:])
        for row in rows
    ]
    lines = (f'<tr class="{"total" * (i == len(body) - totals)}">{line}</tr>' for i, line in enumerate(body))
    top = "".join(f"<th>{html(cell)}</th>" for cell in head)
    st.html(f'<div class="nb sheet"><table><thead><tr>{top}</tr></thead><tbody>{"".join(lines)}</tbody></table></div>')


def fold(label: str, content: Callable[[], Any], expanded: bool = False) -> None:
    """A closed fold costs nothing, since its content is made only once it is open."""
    box = st.expander(label, expanded, key=f"fold {label}", on_change="rerun")
    if box.open:
        with box:
            content()


def theory(label: str, content: Callable[[], Any]) -> None:
    """A fold that the projector hides."""
    if prose():
        fold(label, content)
