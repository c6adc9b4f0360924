"""The address bar, which is the only home of a visitor's choices; and who is looking, and in which language.

A run that no control caused takes the address as it comes. A control's change is applied to the choices last drawn and
written to the address. However many changes a gesture makes, they add one step to the browser's history.
"""

import os
from collections import deque
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache, partial
from threading import Lock, Thread
from time import monotonic, sleep
from typing import Any
from urllib.parse import urlsplit
from uuid import uuid4

import streamlit as st

from nbcore import InputError
from nblab.language import language_for, use_language
from nblab.pages import PAGES, read_link
from nblab.state.links.choices import PAGE, Change, Choices
from nblab.state.links.params import OF_PAGE
from nblab.state.rooms import Lectern, Rooms
from nblab.state.storage.store import Store
from nblab.state.storage.user_store import UserStore
from nblab.state.study import Study
from nblab.state.study.arriving import open_project, project_at
from nblab.state.study.sources import DataSources
from nblab.state.study.table_choices import apply
from nblab.views.shared.page import Page
from nblab.web import read_static
from nblab.web.access import COOKIE, TOKEN_SCRIPT, new_token, valid_token
from nblab.web.uploads import sweep_uploads

# A click on the bar can leave the browser before its links have caught up with a change, as when it ends some typing.
CATCHING_UP = 1.5  # seconds
HISTORY = read_static("history.js")

SWEEP_SECONDS = 30
UPLOAD_COOKIE = "_streamlit_xsrf"
SEND_TOKEN = TOKEN_SCRIPT + 'export default ({ setStateValue }) => { setStateValue("token", browserToken()); };'
_STARTING = Lock()


@dataclass
class Visit:
    """What one run hands to the next. None of it decides what an address shows."""

    page: str | None = None
    choices: Choices = field(default_factory=Choices)
    drawn: Choices = field(default_factory=Choices)  # those of the last screen, before any control changed them
    gestures: deque[Callable[[], object]] = field(default_factory=deque)  # what controls have yet to do
    acting: Lock = field(default_factory=Lock)  # an outdated run goes on for a while beside the next
    unwritten: bool = False  # whether a control has acted, and the address does not say so yet
    refusals: list[str] = field(default_factory=list)  # why a control could not act
    next_page: str | None = None  # which a control has asked for, until the browser is there
    tab_title: str = ""
    outdated_links: dict[str, float] = field(default_factory=dict)  # of the bar, with when each was last on screen
    # What was typed on a page that has its own tables, which the bar's link to it brings back.
    left: dict[str, dict[str, str]] = field(default_factory=dict)


def visit() -> Visit:
    return st.session_state.setdefault("visit", Visit())


def queued(act: Callable[..., object], *arguments: Any) -> Callable[[], None]:
    """A control's callback, which only notes what is to be done.

    The next gesture stops a run wherever it touches the session's state, and Streamlit calls no callback twice.
    """
    return partial(visit().gestures.append, partial(act, *arguments))


def act_on_gestures() -> None:
    """Before each run. A gesture that is stopped halfway stays in the queue, so its change must be its last step."""
    current = visit()
    with current.acting:
        while current.gestures:
            try:
                current.gestures[0]()
            except Exception:  # a fault, which must not come back on every run; being stopped is no Exception
                current.gestures.popleft()
                raise
            current.gestures.popleft()


@st.fragment(run_every="1d")
def run_on_reconnecting() -> None:
    """A browser that reconnects asks for a run only if its page has a timer. It shows nothing.

    Without that run, a server that has restarted or forgotten the tab knows no control, and ignores the next gesture.
    """


def change(wanted: Change) -> bool:
    """For a control's callback. A change that raises InputError is not made, and the next screen says why."""
    current = visit()
    own = sources()
    before = current.choices
    try:
        with use_language(language_of(before)):  # a callback comes before the run
            changes = wanted(before) if callable(wanted) else wanted
            current.choices = apply(Study(before, own), changes)
    except InputError as error:
        refuse(error.message)
        return False
    current.outdated_links[before.on_another_page().query_string()] = monotonic()
    if changes.get(PAGE) in PAGES and changes[PAGE] != current.page:
        current.next_page = changes[PAGE]
    current.unwritten = True
    return True


def refuse(cause: str) -> None:
    """For the callback of a control that could not act."""
    keep()
    visit().refusals.append(cause)


def keep() -> None:
    """For the callback of a control that changes no choice, since the browser may send an address that is behind."""
    visit().unwritten = True


def arrive(page: Page, link: Mapping[str, str], first: Mapping[str, str]) -> tuple[Choices, list[str]]:
    """At the start of a run: its choices, and a note on each parameter of a link that cannot be read."""
    current = visit()
    linked, notes = read_link(page, link, first)
    if current.next_page == page.id:
        # The browser may still have had the last page's controls, whose values Streamlit then takes for changes.
        current.choices = linked
    if not current.unwritten or current.next_page == page.id:
        current.next_page = None
    if current.next_page:
        current.page = current.next_page
        return current.choices, []
    if current.page not in (None, page.id) and (current.unwritten or _is_outdated(linked)):
        current.choices = current.choices.on_another_page()
        current.unwritten = True
    if not current.unwritten or current.page is None:
        current.choices = linked
    current.page = page.id
    return current.choices, [] if current.unwritten else notes


def go(place: Any, start: str, page: str, choices: Choices, replace: bool = False) -> None:
    """Have the browser go from the page `start` to an address, in one step of its history or in place of the last.

    Streamlit can do neither: it opens a page in two steps, of which the first was never on screen.
    """
    paths = {"start": start, "page": page}
    data: dict[str, Any] = {name: "" if path == "overview" else path for name, path in paths.items()}
    data |= {"query": choices.query_string(), "replace": replace, "id": uuid4().hex}
    with place:
        st.components.v2.component("history", js=HISTORY)(key=f"history-{replace}", data=data)


def _is_outdated(link: Choices) -> bool:
    return monotonic() - visit().outdated_links.get(link.query_string(), float("-inf")) < CATCHING_UP


def settle(choices: Choices, write: bool) -> bool:
    """Take the checked choices as those drawn, and say whether that made a step of the history.

    A link is left as it came, so that Back never meets a redirect.
    """
    current = visit()
    current.choices = current.drawn = choices
    if current.page and not PAGES[current.page].uses_data:
        current.left[current.page] = {name: text for name, text in choices.link().items() if name in OF_PAGE}
    is_step = write and not current.next_page and st.query_params.to_dict() != choices.link()
    if is_step:
        st.query_params.from_dict(choices.link())
    current.unwritten = False
    now = monotonic()
    current.outdated_links = {link: seen for link, seen in current.outdated_links.items() if now - seen < CATCHING_UP}
    return is_step


def stored() -> tuple[Store, Rooms]:
    """The server's one store and its classes. After a restart, phones and tabs all ask for them at once."""
    with _STARTING:
        return _started()


@cache
def _started() -> tuple[Store, Rooms]:
    store = Store.of_server()
    rooms = Rooms(store.database)
    Thread(target=_sweep, args=(store, rooms), daemon=True).start()
    return store, rooms


def _sweep(store: Store, rooms: Rooms) -> None:
    while True:
        sleep(SWEEP_SECONDS)
        store.sweep()
        rooms.sweep()
        sweep_uploads()


@st.cache_resource(show_spinner=False, scope="session", on_release=lambda token: stored()[0].count_tab(token, -1))
def _count_tab(token: str) -> str:
    """Once for each connection. Streamlit releases it when the tab has gone."""
    stored()[0].count_tab(token, 1)
    return token


@cache
def _launched(path: str | None) -> tuple[UserStore, str, dict[str, str]]:
    user_store = UserStore()
    if not path:
        return user_store, "overview", {}
    project = project_at(path)
    return user_store, project.page, open_project(project, user_store)


def launched_at() -> tuple[str, dict[str, str]]:
    """The page and the link parameters of the file that the server was started with."""
    return _launched(os.environ.get("NBLAB_FILE"))[1:]


def _is_browser() -> bool:
    """Other clients run no scripts, and report no time zone."""
    return st.context.timezone_offset is not None


def _lasting_token() -> str | None:
    """From the cookie or, where a proxy or a frame withholds that, from the browser's storage, which takes a run."""
    token = valid_token(st.context.cookies.get(COOKIE))
    if token or not _is_browser():
        return token
    answer = st.components.v2.component("token", js=SEND_TOKEN)(key="token", on_token_change=lambda: None)
    if answer.get("token") is None:
        st.stop()
    return valid_token(answer["token"])


def is_remembered() -> bool:
    """Whether this browser will be known again after a reload."""
    return not st.session_state["forgetful"]


def can_upload() -> bool:
    """Streamlit refuses an upload that comes without its own cookie."""
    return not (_is_browser() and st.get_option("server.enableXsrfProtection")) or UPLOAD_COOKIE in st.context.cookies


def sources() -> DataSources:
    """A browser that stores nothing keeps its tables for as long as its session."""
    if "visitor" not in st.session_state:
        lasting = _lasting_token()
        st.session_state.update(visitor=lasting or new_token(), forgetful=_is_browser() and not lasting)
    shared = _launched(os.environ.get("NBLAB_FILE"))[0]
    token = st.session_state["visitor"]
    address = _server_address()
    store, rooms = stored()
    _count_tab(token)
    lectern = Lectern(rooms, token, address, st.get_option("server.address") or "")
    return DataSources(user_store=store.of(token), shared=shared, address=address, lectern=lectern)


def _server_address() -> str:
    parts = urlsplit(st.context.url or "")
    base = st.get_option("server.baseUrlPath").strip("/")
    return f"{parts.scheme}://{parts.netloc}/{base}".rstrip("/") if parts.netloc else ""


def language_of(choices: Choices) -> str:
    """The link's language, or else the browser's."""
    return choices["lang"] or language_for(st.context.locale or "")
