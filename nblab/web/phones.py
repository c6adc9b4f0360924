"""/join, the page for a student's phone. It is a few kilobytes, and costs the server no Streamlit session."""

from collections.abc import Callable
from functools import partial
from html import escape
from string import Template
from unicodedata import normalize

import streamlit as st
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import Route

from nbcore import InputError
from nbcore.messages import message
from nblab.documents.html import BLOCKS_STYLE
from nblab.language import _, language, language_for, translate, use_language
from nblab.state.rooms import Room
from nblab.teaching.lessons.classroom import phone_state, take_answer
from nblab.web import read_static
from nblab.web.access import COOKIE, TOKEN_SCRIPT, valid_token
from nblab.web.address import stored

PAGE, STYLE, SCRIPT = (read_static(f"phone.{kind}") for kind in ("html", "css", "js"))
NO_CLASS = message("No class has this code. It may have ended; check the code on the projector.")
NO_COOKIE = message("Allow cookies for this site and reload, so that your answer counts once.")


def phone_routes() -> list[Route]:
    base = f"/{st.get_option('server.baseUrlPath').strip('/')}".rstrip("/")
    return [
        Route(f"{base}/join", _page),
        Route(f"{base}/join/step", _step),
        Route(f"{base}/join/answer", _answer, methods=["POST"]),
    ]


def _language(request: Request) -> str:
    return language_for(request.headers.get("accept-language", "").partition(",")[0].partition(";")[0])


async def _page(request: Request) -> Response:
    with use_language(_language(request)):
        words = {
            "language": language(),
            "title": _("Join a class"),
            "code": _("The code on the projector"),
            "join": _("Join"),
            "offline": _("No connection. Trying again…"),
            "unsent": _("Your answer did not arrive. Send it again."),
        }
    escaped = {name: escape(text) for name, text in words.items()}
    return HTMLResponse(Template(PAGE).substitute(escaped, style=BLOCKS_STYLE + STYLE, script=TOKEN_SCRIPT + SCRIPT))


def _step(request: Request) -> Response:
    return _reply(request, lambda room, student: None)


def _answer(request: Request) -> Response:
    asked = request.query_params
    return _reply(request, partial(take_answer, question=asked.get("question", ""), text=asked.get("answer", "")))


def _reply(request: Request, act: Callable[[Room, str], None]) -> Response:
    """The phone's screen after an action, or else why it could not be done. It may wait for the disk, in a thread."""
    _store, rooms = stored()
    room = rooms.find("".join(normalize("NFKC", request.query_params.get("code", "")).split()))
    student = valid_token(request.cookies.get(COOKIE)) or valid_token(request.headers.get("x-nblab-visitor"))
    with use_language(_language(request)):
        try:
            if room is None or student is None:
                raise InputError(NO_COOKIE if room else NO_CLASS)
            act(room, student)
            state = phone_state(room, student)
        except InputError as error:
            state = {"problem": translate(error.message)}
    return JSONResponse(state, headers={"cache-control": "no-store"})
