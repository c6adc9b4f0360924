"""Uploads wait here until a run takes them, and Streamlit is given a ticket in their place.

Streamlit would keep its own copy of each for as long as the tab's session, which can outlast the tab by hours.
"""

from math import inf
from secrets import token_hex
from threading import Lock

from cachetools import TTLCache
from starlette.datastructures import Headers, UploadFile
from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from nbcore import InputError
from nbcore.messages import message

TICKET = b"nblab-upload-"
WAITING_SECONDS = 600

_waiting: TTLCache[bytes, bytes] = TTLCache(inf, WAITING_SECONDS)
_lock = Lock()


class HeldUploads:
    """Middleware that swaps an uploaded file for its ticket, once Streamlit has accepted the sender and the size."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if not _is_upload(scope):
            await self.app(scope, receive, send)
            return
        request = Request(scope, receive)
        is_swapped = False

        async def receive_ticket() -> Message:
            nonlocal is_swapped
            if is_swapped:
                return await receive()
            is_swapped = True
            return {"type": "http.request", "body": await _with_ticket(request)}

        await self.app(scope, receive_ticket, send)


def _is_upload(scope: Scope) -> bool:
    """Only one that states its length, since Streamlit could not limit another without reading it."""
    if scope["type"] != "http" or scope["method"] != "PUT":
        return False
    headers = Headers(scope=scope)
    has_length = "content-length" in headers and "transfer-encoding" not in headers
    return has_length and headers.get("content-type", "").startswith("multipart/form-data; boundary=")


async def _with_ticket(request: Request) -> bytes:
    """The request's form, with a ticket as its file's content."""
    boundary = request.headers["content-type"].partition("boundary=")[2].strip('"').encode("latin-1")
    body = b""
    async with request.form(max_files=1) as form:
        for file in form.values():
            if isinstance(file, UploadFile):
                ticket, content = TICKET + token_hex().encode(), await file.read()
                with _lock:
                    _waiting[ticket] = content
                headers = b"".join(b"%s: %s\r\n" % header for header in file.headers.raw)
                body = b"--%s\r\n%s\r\n%s\r\n" % (boundary, headers, ticket)
    return body + b"--%s--\r\n" % boundary


def content_of(uploaded: bytes) -> bytes:
    """The file that a ticket stands for. One that came without the middleware stands for itself."""
    if not uploaded.startswith(TICKET):
        return uploaded
    with _lock:
        content = _waiting.get(uploaded)
    if content is None:
        raise InputError(message("The server no longer has this upload. Choose the file again."))
    return content


def let_go(uploaded: bytes) -> None:
    """Free a file that has been received or refused."""
    if uploaded.startswith(TICKET):
        with _lock:
            _waiting.pop(uploaded, None)


def sweep_uploads() -> None:
    """Free the files that no run came for."""
    with _lock:
        _waiting.expire()
