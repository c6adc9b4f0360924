"""The host names that the server answers to, and the token that tells one browser from another."""

import os
import re
from fnmatch import fnmatch
from ipaddress import ip_address
from secrets import token_urlsafe

import streamlit as st
from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from nblab.web import read_static

COOKIE = "nblab_visitor"
LIFETIME = 400 * 24 * 60 * 60  # seconds from the last page load; the longest that Chromium allows
TOKEN_SCRIPT = read_static("token.js")
UNKNOWN_HOST = (
    "Naive Bayes Lab listens on this computer only, and does not answer to the name {host}. Open it at localhost.\n"
    "If you serve it behind a proxy under that name, start it with the environment variable NBLAB_HOSTS={host} "
    "(commas between several names).\n"
)


def new_token() -> str:
    return token_urlsafe(24)


def valid_token(text: object) -> str | None:
    """The text, if `new_token` could have made it."""
    return text if isinstance(text, str) and re.fullmatch(r"[\w-]{32}", text, re.ASCII) else None


class VisitorCookie:
    """Middleware that sets the cookie with each page, and not with the scripts that a page loads side by side."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or "text/html" not in HTTPConnection(scope).headers.get("accept", ""):
            await self.app(scope, receive, send)
            return
        token = valid_token(HTTPConnection(scope).cookies.get(COOKIE)) or new_token()
        cookie = f"{COOKIE}={token}; Max-Age={LIFETIME}; Path=/; HttpOnly; {_reach(scope)}"

        async def send_with_cookie(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.append("set-cookie", cookie)
                headers["cache-control"] = "private, no-cache"  # no proxy may hand the cookie to another browser
            await send(message)

        await self.app(scope, receive, send_with_cookie)


def _reach(scope: Scope) -> str:
    """The cookie goes into another site's frame if whoever serves the app lets Streamlit's own cookie go there."""
    if st.get_option("server.xsrfCookieSameSite").lower() == "none":
        return "SameSite=None; Secure" + ("; Partitioned" if st.get_option("server.xsrfCookiePartitioned") else "")
    return "SameSite=Lax" + ("; Secure" if scope["scheme"] == "https" else "")


class KnownHosts:
    """Middleware that keeps a web page from reaching a server on loopback by pointing its own name at 127.0.0.1."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "lifespan" and _listens_on_loopback(scope):
            host = re.sub(r":\d*$", "", HTTPConnection(scope).headers.get("host", "")).strip("[]").rstrip(".").lower()
            if not _is_loopback(host) and not any(fnmatch(host, name) for name in _named_hosts()):
                refusal = PlainTextResponse(UNKNOWN_HOST.format(host=host), 403)
                await refusal(scope, receive, send)
                return
        await self.app(scope, receive, send)


def _listens_on_loopback(scope: Scope) -> bool:
    """The option alone does not say so, since another ASGI server may have been given its own address."""
    reached_at, _port = scope.get("server") or ("", None)
    return _is_loopback(st.get_option("server.address") or "") and _is_loopback(reached_at)


def _is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")


def _named_hosts() -> list[str]:
    """A name may be written with its scheme and port, which are ignored."""
    names = [*os.environ.get("NBLAB_HOSTS", "").replace(",", " ").split(), *st.get_option("server.allowedHosts")]
    return [re.sub(r"^\w+://|(:\d+)?/?$", "", name).strip("[]").lower() for name in names]
