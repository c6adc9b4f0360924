"""What stays from page to page: the browser's tab, the style sheet and the bar of pages.

The bar is plain HTML, because the browser rebuilds Streamlit's own several times on every move of a control.
"""

from collections.abc import Mapping, Sequence
from pathlib import Path

import streamlit as st

from nbui.state import state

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
    if not state().touched or state().page != current.title.lower():
        st.set_page_config(f"{current.title} · Naive Bayes Lab", ICON, layout="wide", initial_sidebar_state=280)

    def link(page: st.Page) -> str:
        return f'<a href="./{page.url_path}" aria-current="{"page" if page is current else "false"}">{page.title}</a>'

    bar = "".join(f"<div><small>{name}</small>{''.join(map(link, pages))}</div>" for name, pages in groups.items())
    body = f'<style>{STYLE}</style><nav class="nb" aria-label="Pages">{bar}</nav><script>{SCRIPT}</script>'
    st.html(body, unsafe_allow_javascript=True)
    return current
