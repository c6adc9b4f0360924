"""One run: read the address, and draw the bar, the sidebar and the page."""

import re
from itertools import tee
from typing import Any

import streamlit as st

from nbcore import InputError
from nblab.documents import Block, note
from nblab.documents.html import BLOCKS_STYLE, inline
from nblab.export_menu import export_menu
from nblab.language import ENGLISH, _, language, translate, use_language
from nblab.page_cache import shared_blocks_of
from nblab.pages import PAGES, check_controls
from nblab.state.links.choices import PAGE, Choices
from nblab.state.storage.project import unpacked
from nblab.state.study import Study
from nblab.state.study.arriving import first_screen, settled
from nblab.state.study.sources import DataSources
from nblab.teaching.homework.views.lecturer import without_secrets
from nblab.views.shared.page import Page
from nblab.views.sidebar import sidebar, sidebar_foot, sidebar_without_data, smoothing
from nblab.web import address, read_static
from nblab.web.navigation import NAME, current_page, draw_bar, draw_page_menu
from nblab.web.render import Canvas
from nblab.web.render.canvas import render
from nblab.web.render.widgets import hold_downloads
from nblab.web.run_queue import Turns, progress_in
from nblab.web.tools import draw_tool

ICON = read_static("icon.svg")
# Every run sends it, and Streamlit goes over it line by line, so it is one line without its comments.
STYLE = re.sub(r"(/\*.*?\*/|\s)+", " ", BLOCKS_STYLE + read_static("app.css"), flags=re.DOTALL)
TURNS = Turns()

render.register(draw_tool)


def draw_screen() -> None:
    address.act_on_gestures()
    with TURNS.turn():
        _run()


def _run() -> None:
    page = PAGES[current_page()]
    sources = address.sources()
    link, unpacking = unpacked(st.query_params.to_dict(), sources.user_store)
    first_page, first_link = address.launched_at()
    at_start = address.visit().page is None and page.id == "overview" and not link
    choices, notes = address.arrive(page, link, first_link)
    if at_start and first_link:
        changes = first_screen(sources, first_page, first_link)
        choices = Choices(changes)
        if changes.get(PAGE) in PAGES and changes[PAGE] != page.id:
            address.go(st.container(), page.id, changes[PAGE], choices, replace=True)
            return
    if (home := page.home_of(choices["view"])) != page.id and not address.visit().next_page:
        address.go(st.container(), page.id, home, choices, replace=True)
        return
    choices = _without_secrets(choices, sources)
    with use_language(address.language_of(choices)):
        _draw(page, choices, sources, [*unpacking, *notes])


def _without_secrets(choices: Choices, sources: DataSources) -> Choices:
    """A roster and its seed leave the address once they are stored."""
    try:
        public = without_secrets(choices, sources)
    except InputError as error:
        address.visit().refusals.append(error.message)
        return choices
    if public is not choices:
        address.settle(public, write=True)
    return public


def _draw(opened: Page, choices: Choices, sources: DataSources, notes: list[str]) -> None:
    """A page that a control has asked for gets its frame at once, and its blocks when the browser is there."""
    by_control = address.visit().unwritten
    page = PAGES[address.visit().next_page or opened.id]
    _set_up_tab(page, by_control)
    bar = st.container(key="bar", horizontal=True, vertical_alignment="center", gap="xsmall")
    title = page.title(Study(choices, sources))
    heading = st.html(_heading(title, choices["projector"]))
    hold_downloads()
    messages = st.container(key="messages")
    with messages:
        address.run_on_reconnecting()
    if page is not opened:
        address.go(messages, opened.id, page.id, choices)
    with progress_in(messages):
        choices, misfits = settled(Study(choices, sources), by_control, address.visit().drawn)
        made_a_step = address.settle(choices, write=by_control)
        study = Study(choices, sources)
        if page.title(study) != title:  # a file that has just arrived is the table now
            heading.html(_heading(page.title(study), choices["projector"]))
        _refusals(study, messages)
        _unsaved(study, messages)
        with st.sidebar:
            alpha_place = _sidebar(page, study)
        if not choices["projector"]:
            with bar:
                draw_bar(page.id, choices)
        blocks = _page(page, study) if page is opened else []
        if page.is_live and page is opened:
            with alpha_place:
                Canvas(study, "smoothing").draw_all(smoothing(study, blocks))
        with st.sidebar if choices["projector"] else bar:
            Canvas(study, "export").draw(export_menu(page, study, blocks))
    study.release()
    choices, overruled = check_controls(choices, blocks)
    if overruled:
        address.settle(choices, write=by_control and not made_a_step)
        if made_a_step:
            address.go(messages, page.id, page.id, choices, replace=True)
    said = misfits if by_control else [*notes, *misfits, *overruled]
    if said:
        with messages:
            Canvas(study, "link").draw(note(*said, role="warning"))


def _set_up_tab(page: Page, by_control: bool) -> None:
    """The browser keeps these, and would redraw everything on hearing them again."""
    title = f"{translate(page.name)} · {NAME}"
    if not by_control or title != address.visit().tab_title:
        st.set_page_config(title, ICON, layout="wide", initial_sidebar_state=280)
        address.visit().tab_title = title


def _refusals(study: Study, place: Any) -> None:
    if refusals := address.visit().refusals:
        with place:
            Canvas(study, "refusals").draw(note(*refusals, _("What you had is unchanged."), role="problem"))
        refusals.clear()


def _unsaved(study: Study, place: Any) -> None:
    if cause := study.sources.user_store.why_unsaved:
        unsaved = _(
            "The server could not write your latest changes to its disk, so they last only until it stops. "
            "A project file or a download keeps them."
        )
        with place:
            Canvas(study, "unsaved").draw(note(unsaved, cause, role="warning"))


def _heading(text: str, projector: bool) -> str:
    """The page's question, with the style sheet."""
    style = STYLE
    if projector:
        style = style.replace("body.projector {", ":root body {")
    if language() != ENGLISH:
        style = style.replace("body.translated {", ":root body {")
    upload = _("Upload")
    words = f'body {{ --upload: "{upload}"; }}'
    return f'<style>{style}{words}</style><h1 class="nb" lang="{language()}">{inline(text)}</h1>'


def _sidebar(page: Page, study: Study) -> Any:
    """Returns the place of α, which a live page fills only once it has shown whether it has its own."""
    st.html(f'<p class="nb brand">{NAME}</p>')
    if not address.is_remembered():
        lost = _("This browser blocks cookies here, so a reload loses your own tables, lessons and rosters.")
        Canvas(study, "storage").draw(note(lost, role="warning"))
    Canvas(study, "sidebar").draw_all(sidebar(study) if page.uses_data else sidebar_without_data(study))
    alpha_place = st.container(key="smoothing")
    if page.uses_data and not page.is_live:
        with alpha_place:
            Canvas(study, "smoothing").draw_all(smoothing(study))
    if page.uses_data:
        Canvas(study, "settings").draw_all(sidebar_foot(study))
    if study["projector"]:
        draw_page_menu(_("Pages"), page.id, study.choices)
    return alpha_place


def _page(page: Page, study: Study) -> list[Block]:
    """Each block is drawn as soon as it is ready, so slow work holds up only what stands below it."""
    canvas = Canvas(study, page.id)
    to_draw, drawn = tee(shared_blocks_of(page, study))
    if _is_quick(study):
        canvas.draw_all(to_draw)
    else:  # words that are joined wait for the block after them
        canvas.draw_cells(to_draw)
    return list(drawn)


def _is_quick(study: Study) -> bool:
    try:
        return study.is_quick
    except InputError:  # the page will meet it too, and say so
        return True
