"""The bar of pages, and Streamlit's page for each of ours."""

from collections.abc import Sequence
from contextvars import ContextVar
from typing import TypeAlias

import streamlit as st

from nblab.language import translate
from nblab.pages import GROUPS, PAGES
from nblab.state.links.choices import Choices
from nblab.web.address import visit

NAME = "Naive Bayes Lab"
Links: TypeAlias = dict[str, dict[str, str]]  # the parameters of the link to each page

_routes: ContextVar[dict[str, st.Page]] = ContextVar("routes")  # every link asks, and the session's state is slow


def draw_bar(page: str, choices: Choices) -> None:
    """A link or a menu for each group."""
    links = _links_from(choices)
    for title, names in GROUPS.items():
        if len(names) == 1:
            _draw_links(names, links)
        elif page in names:
            _menu(translate(PAGES[page].name), names, links, f"here-{page}")
        else:
            _menu(translate(title), names, links, f"group-{names[0]}-{page}")


def draw_page_menu(title: str, page: str, choices: Choices) -> None:
    """All the pages behind one button, for the projector."""
    _menu(title, list(PAGES), _links_from(choices), f"pages-{page}")


def _links_from(choices: Choices) -> Links:
    carried = choices.on_another_page().link()
    left = visit().left
    return {name: carried | left.get(name, {}) for name in PAGES}


def _menu(title: str, names: Sequence[str], links: Links, key: str) -> None:
    """A menu of links. Its key names the current page, so that it closes when another one opens."""
    with st.popover(title, type="tertiary", key=key):
        _draw_links(names, links)


def _draw_links(names: Sequence[str], links: Links) -> None:
    for name in names:
        st.page_link(routes()[name], label=translate(PAGES[name].name), query_params=links[name])


def _nothing() -> None:
    """A page only gives an address. All are drawn by one script, so the sidebar's controls outlast a change of page."""


def routes() -> dict[str, st.Page]:
    """Streamlit's page for each page id, in this run's session."""
    return _routes.get()


def current_page() -> str:
    """The id of the page that the address asks for. Each run starts with this."""
    if "routes" not in st.session_state:
        st.session_state["routes"] = {
            name: st.Page(_nothing, title=name, url_path=name, default=name == "overview") for name in PAGES
        }
    _routes.set(st.session_state["routes"])
    return st.navigation(list(routes().values()), position="hidden").title
