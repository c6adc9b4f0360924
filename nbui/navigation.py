"""What stays from page to page: the browser's tab, the style sheet and the bar of pages.

The bar is plain HTML, because the browser rebuilds Streamlit's own several times on every move of a control.
"""

from collections.abc import Mapping, Sequence
from pathlib import Path

import streamlit as st

from nbui.state import state
from nbui.text import html

STATIC = Path(__file__).parent / "static"
STYLE, SCRIPT, ICON = ((STATIC / name).read_text("utf-8") for name in ("page.css", "navigation.js", "icon.svg"))


def _page(name: str) -> st.Page:
    return st.Page(f"pages/{name}.py", title=name.title(), default=name == "overview")


def show(names: Mapping[str, Sequence[str]]) -> st.Page:
    """Draw the bar for these groups of files under pages/, and return the page that the address asks for."""
    if "pages" not in st.session_state:  # each one looks for its file
        st.session_state["pages"] = {group: list(map(_page, stems)) for group, stems in names.items()}
    groups = st.session_state["pages"]
    current = st.navigation(groups, position="hidden")
    # The browser keeps these, and would redraw everything on hearing them again.
    if not state().touched:
        st.set_page_config(f"{current.title} · Naive Bayes Lab", ICON, layout="wide", initial_sidebar_state=280)

    def in_bar(page: st.Page) -> str:
        return _link(page.url_path, page.title, f'aria-current="{"page" if page is current else "false"}"')

    bar = "".join(f"<div><small>{name}</small>{''.join(map(in_bar, pages))}</div>" for name, pages in groups.items())
    body = f'<style>{STYLE}</style><nav class="nb" aria-label="Pages">{bar}</nav><script>{SCRIPT}</script>'
    st.html(body, unsafe_allow_javascript=True)
    return current


def _link(path: str, text: str, attributes: str = "") -> str:
    return f'<a class="page" href="./{path}" {attributes}>{html(text)}</a>'


def heading_to(page: str, text: str) -> None:
    st.html(f'<h3 class="nb">{_link(page, f"{text} →")}</h3>')


def go_to(page: str) -> None:
    """Open a page once this run is over. `st.switch_page` would leave steps in the history that lead nowhere."""
    st.html(f'<script>openPageWhenIdle("{page}")</script>', unsafe_allow_javascript=True)
