"""A file and its ticket, between Starlette's own form parser and the run that takes it."""

import asyncio

import pytest
from starlette.requests import Request

from nbcore import InputError
from nblab.web.uploads import HeldUploads, content_of, let_go

CONTENT = b"a,b\r\n--edg\r\n\x00\xff\r\n"
HEAD = '--edge\r\nContent-Disposition: form-data; name="file"; filename="成绩.csv"\r\n\r\n'.encode()
BODY = HEAD + CONTENT + b"\r\n--edge--\r\n"


def uploaded(length):
    """The name and the content that the app behind the middleware gets."""
    seen = []

    async def app(scope, receive, send):
        async with Request(scope, receive).form() as form:
            seen.extend([form["file"].filename, await form["file"].read()])

    async def receive():
        return {"type": "http.request", "body": BODY}

    headers = [(b"content-type", b"multipart/form-data; boundary=edge"), length]
    asyncio.run(HeldUploads(app)({"type": "http", "method": "PUT", "headers": headers}, receive, None))
    return seen


def test_a_ticket_gives_the_file_until_it_is_let_go():
    name, ticket = uploaded((b"content-length", b"%d" % len(BODY)))
    assert name == "成绩.csv"
    assert CONTENT not in ticket
    assert content_of(ticket) == content_of(ticket) == CONTENT
    let_go(ticket)
    with pytest.raises(InputError, match="Choose the file again"):
        content_of(ticket)


def test_a_file_of_unstated_length_is_left_to_the_apps_own_limit():
    _name, content = uploaded((b"transfer-encoding", b"chunked"))
    assert content == content_of(content) == CONTENT
