"""One run: read the address, and draw the bar, the sidebar and the page."""

import re
from itertools import tee
from pathlib import Path
from typing import Any

import streamlit as st

from nbcore import InputError
from nblab.documents import Block, note
from nblab.documents.fragments import BLOCKS_STYLE, inline
from nblab.keeping.packing import unpacked
from nblab.language import ENGLISH, _, language, local, speaking
from nblab.links.choices import PAGE, Choices, afresh, from_link
from nblab.pages import PAGES, check_controls
from nblab.sharing import shared_blocks_of
from nblab.study import Study
from nblab.study.arriving import acceptance, needs_no_asking
from nblab.study.checking import check
from nblab.study.sources import Tables
from nblab.views.export import export_menu
from nblab.views.shared.page import Page
from nblab.views.sidebar import sidebar, sidebar_without_data
from nbui import address, visitor
from nbui.bar import NAME, draw_bar, draw_page_menu
from nbui.render import Canvas
from nbui.routes import current_page, routes
from nbui.turns import Turns
from nbui.waiting import progress_in

STATIC = Path(__file__).parent / "static"
ICON = (STATIC / "icon.svg").read_text("utf-8")
# Every run sends it, and Streamlit goes over it line by line, so it is one line without its comments.
STYLE = re.sub(r"(/\*.*?\*/|\s)+", " ", BLOCKS_STYLE + (STATIC / "app.css").read_text("utf-8"), flags=re.DOTALL)
TURNS = Turns()


def draw_screen() -> None:
    with TURNS.turn():
        _run()


def _run() -> None:
    page = PAGES[current_page()]
    tables = visitor.tables()
    link, unpacking = unpacked(st.query_params.to_dict(), tables.locker)
    first_page, first_link = visitor.first_screen()
    at_start = address.visit().page is None and page.id == "overview" and not link
    choices, notes = address.arrive(page, link, first_link)
    if at_start and first_link:
        choices = _first_screen(choices, first_page, first_link)
    _leave_if_asked(page, choices)
    with speaking(visitor.language_of(choices)):
        _draw(page, choices, tables, [*unpacking, *notes])


def _first_screen(choices: Choices, page: str, link: dict[str, str]) -> Choices:
    """A project that the server was started with opens where it was saved, and a table with its questions."""
    if link.keys() == {"data", "source"} and page == "overview":
        return choices.having(review=True)
    address.change(afresh(from_link(link)[0]) | {PAGE: page})
    return address.visit().choices


def _leave_if_asked(page: Page, choices: Choices) -> None:
    """A button can ask for another page."""
    visit = address.visit()
    destination = visit.next_page
    visit.next_page = None
    if destination and destination != page.id:
        visit.page = destination
        visit.unwritten = False
        st.switch_page(routes()[destination], query_params=choices.link())


def _draw(page: Page, choices: Choices, tables: Tables, notes: list[str]) -> None:
    by_control = address.visit().unwritten
    _set_up_tab(page, by_control)
    bar = st.container(key="bar", horizontal=True, vertical_alignment="center", gap="xsmall")
    _title(page.title(Study(choices, tables)), choices["projector"])
    messages = st.container(key="messages")
    with progress_in(messages):
        if by_control and needs_no_asking(Study(choices, tables)):
            address.change(acceptance(Study(choices, tables)))
            choices = address.visit().choices
        choices, misfits = check(Study(choices, tables))
        address.settle(choices, write=by_control)
        tables.remember(choices)
        study = Study(choices, tables)
        _refusals(study, messages)
        with st.sidebar:
            _sidebar(page, study)
        if not choices["projector"]:
            with bar:
                draw_bar(page.id, choices)
        blocks = _page(page, study)
        with st.sidebar if choices["projector"] else bar:
            Canvas(study, "export").draw(export_menu(page, study, blocks))
    study.release()
    choices, overruled = check_controls(choices, blocks)
    if overruled:
        address.settle(choices, write=by_control)
    if not by_control:
        with messages:
            Canvas(study, "link").draw_all([note(*notes, *misfits, *overruled, role="warning")])


def _set_up_tab(page: Page, by_control: bool) -> None:
    """The browser keeps these, and would redraw everything on hearing them again."""
    title = f"{local(page.name)} · {NAME}"
    if not by_control or title != address.visit().tab_title:
        st.set_page_config(title, ICON, layout="wide", initial_sidebar_state=280)
        address.visit().tab_title = title


def _refusals(study: Study, place: Any) -> None:
    if refusals := address.visit().refusals:
        with place:
            Canvas(study, "refusals").draw(note(*refusals, _("What you had is unchanged."), role="problem"))
        refusals.clear()


def _title(text: str, projector: bool) -> None:
    style = STYLE
    if projector:
        style = style.replace("body.projector {", ":root body {")
    if language() != ENGLISH:
        style = style.replace("body.translated {", ":root body {")
    upload = _("Upload")
    words = f'body {{ --upload: "{upload}"; }}'
    st.html(f'<style>{style}{words}</style><h1 class="nb" lang="{language()}">{inline(text)}</h1>')


def _sidebar(page: Page, study: Study) -> None:
    st.html(f'<p class="nb brand">{NAME}</p>')
    Canvas(study, "sidebar").draw_all(sidebar(study) if page.uses_data else sidebar_without_data(study))
    if study["projector"]:
        draw_page_menu(_("Pages"), page.id, study.choices)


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
