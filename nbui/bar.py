"""The bar of pages."""

from collections.abc import Sequence
from typing import TypeAlias

import streamlit as st

from nblab.language import _, local
from nblab.links.choices import Choices
from nblab.pages import GROUPS, PAGES
from nbui.address import visit
from nbui.routes import routes

NAME = "Naive Bayes Lab"
Links: TypeAlias = dict[str, dict[str, str]]  # the parameters of the link to each page


def draw_bar(page: str, choices: Choices) -> None:
    """A link or a menu for each group."""
    links = _links_from(choices)
    for title, names in GROUPS.items():
        if len(names) == 1:
            _draw_links(names, links)
        elif page in names:
            _menu(_("{group}: {page}", group=title, page=PAGES[page].name), names, links, f"here-{page}")
        else:
            _menu(local(title), names, links, f"group-{names[0]}-{page}")


def draw_page_menu(title: str, page: str, choices: Choices) -> None:
    """All the pages behind one button, for the projector."""
    _menu(title, list(PAGES), _links_from(choices), f"pages-{page}")


def _links_from(choices: Choices) -> Links:
    carried = choices.on_another_page().link()
    left = visit().left
    return {name: carried | left.get(name, {}) for name in PAGES}


def _menu(title: str, names: Sequence[str], links: Links, key: str) -> None:
    """Its key names the page, so that it closes when another one opens."""
    with st.popover(title, type="tertiary", key=key):
        _draw_links(names, links)


def _draw_links(names: Sequence[str], links: Links) -> None:
    for name in names:
        st.page_link(routes()[name], label=local(PAGES[name].name), query_params=links[name])
