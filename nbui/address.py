"""The address bar, which is the only home of a visitor's choices.

A run that no control caused takes the address as it comes. A control's change is applied to the choices last drawn and
written to the address, which adds one step to the browser's history.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from time import monotonic

import streamlit as st

from nbcore import InputError
from nblab.language import speaking
from nblab.links.choices import PAGE, Change, Choices
from nblab.links.params import OF_DATASET, OF_PAGE
from nblab.pages import PAGES, read_link
from nblab.views.shared.page import Page
from nbui.visitor import language_of

# A click on the bar can leave the browser before its links have caught up with a change, as when it ends some typing.
CATCHING_UP = 1.5  # seconds


@dataclass
class Visit:
    """What one run hands to the next. None of it decides what an address shows."""

    page: str | None = None
    choices: Choices = field(default_factory=Choices)
    unwritten: bool = False  # whether a control has acted, and the address does not say so yet
    midway: bool = False  # whether a stroke is under way, whose end alone makes a step of the history
    refusals: list[str] = field(default_factory=list)  # why a control could not act
    next_page: str | None = None
    tab_title: str = ""
    # Streamlit opens a page for a button in two steps of the history, the first of which is the old page with the new
    # parameters. By that address, this has the choices that were really on screen, for Back to return to.
    detours: dict[tuple[str | None, str], Choices] = field(default_factory=dict)
    outdated_links: dict[str, float] = field(default_factory=dict)  # of the bar, with when each was last on screen
    # What was typed on a page that has its own tables, which the bar's link to it brings back.
    left: dict[str, dict[str, str]] = field(default_factory=dict)
    shelf: dict[str, dict[str, object]] = field(default_factory=dict)  # the choices of the datasets that were left


def visit() -> Visit:
    return st.session_state.setdefault("visit", Visit())


def change(wanted: Change) -> bool:
    """For a control's callback. A change that raises InputError is not made, and the next screen says why."""
    current = visit()
    before = current.choices
    try:
        with speaking(language_of(before)):  # a callback comes before the run
            changes = dict(wanted(before) if callable(wanted) else wanted)
    except InputError as error:
        refuse(error.message)
        return False
    if changes.get("data", before["data"]) != before["data"]:
        if "lesson" in before and "lesson" not in changes:
            before = before.on_another_page()
        if "lesson" not in before:
            current.shelf[before["data"]] = {name: before[name] for name in before if name in OF_DATASET}
        changes = current.shelf.get(changes["data"], {}) | changes
    current.outdated_links[current.choices.on_another_page().query_string()] = monotonic()
    shown = current.choices
    current.choices = before.changed(changes)
    current.next_page = changes.get(PAGE) if changes.get(PAGE) in PAGES else None
    is_link_of_bar = current.choices == current.choices.on_another_page()
    if current.next_page not in (None, current.page) and not is_link_of_bar:
        current.detours[current.page, current.choices.query_string()] = shown
    current.unwritten = True
    current.midway = False
    return True


def press(wanted: Change) -> None:
    """For a button's callback."""
    change(wanted)


def refuse(cause: str) -> None:
    """For the callback of a control that could not act."""
    visit().refusals.append(cause)
    keep()


def keep() -> None:
    """For the callback of a control that changes no choice, since the browser may send an address that is behind."""
    visit().unwritten = True


def arrive(page: Page, link: Mapping[str, str], first: Mapping[str, str]) -> tuple[Choices, list[str]]:
    """At the start of a run: its choices, and a note on each parameter of a link that cannot be read."""
    current = visit()
    linked, notes = read_link(page, link, first)
    if current.page not in (None, page.id) and (current.unwritten or _is_outdated(linked)):
        current.choices = current.choices.on_another_page()
        current.unwritten = True
    if not current.unwritten or current.page is None:
        current.choices = current.detours.pop((page.id, linked.query_string()), linked)
        current.unwritten = current.unwritten or current.choices is not linked
    current.page = page.id
    return current.choices, notes


def _is_outdated(link: Choices) -> bool:
    return monotonic() - visit().outdated_links.get(link.query_string(), float("-inf")) < CATCHING_UP


def settle(choices: Choices, write: bool) -> None:
    """Take the checked choices as those drawn. A link is left as it came, so that Back never meets a redirect."""
    current = visit()
    current.choices = choices
    if current.page and not PAGES[current.page].uses_data:
        current.left[current.page] = {name: text for name, text in choices.link().items() if name in OF_PAGE}
    if write and not current.midway and st.query_params.to_dict() != choices.link():
        st.query_params.from_dict(choices.link())
    current.unwritten = current.midway
    now = monotonic()
    current.outdated_links = {link: seen for link, seen in current.outdated_links.items() if now - seen < CATCHING_UP}
