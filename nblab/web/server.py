"""What keeps the server quick for a lecture hall: compressed scripts, and a cycle collector with little to walk."""

import gc
import gzip
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import lru_cache

from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_COMPRESSED_FILES = 300
NEW_OBJECTS = 20_000  # between collections. At Python's 700, each run has several, and little of it is garbage yet.


@lru_cache(maxsize=MAX_COMPRESSED_FILES)
def _compressed(content: bytes) -> bytes:
    """Compress a file once. Starlette's own middleware would do it again for each visitor."""
    return gzip.compress(content, compresslevel=6)


def _is_wanted(scope: Scope) -> bool:
    if scope["type"] != "http" or scope["method"] != "GET":
        return False
    is_asset = "/static/" in scope["path"] and scope["path"].endswith((".js", ".css"))
    return is_asset and "gzip" in Headers(scope=scope).get("accept-encoding", "")


class CompressedAssets:
    """Middleware that sends scripts and style sheets with gzip, to browsers that take it."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if not _is_wanted(scope):
            await self.app(scope, receive, send)
            return
        messages: list[Message] = []

        async def collect(message: Message) -> None:
            messages.append(message)

        await self.app(scope, receive, collect)
        start, *parts = messages
        headers = MutableHeaders(scope=start)
        if start["status"] == 200 and "content-encoding" not in headers and all("body" in part for part in parts):
            body = _compressed(b"".join(part["body"] for part in parts))
            headers.update({"content-encoding": "gzip", "content-length": str(len(body))})
            headers.add_vary_header("accept-encoding")
            parts = [{"type": "http.response.body", "body": body}]
        for message in (start, *parts):
            await send(message)


def settle_collector() -> None:
    """Make the garbage collector run less often, and skip all that has been imported so far."""
    gc.collect()
    gc.freeze()
    gc.set_threshold(NEW_OBJECTS)


@asynccontextmanager
async def settled(app: object) -> AsyncIterator[None]:
    """A server's lifespan, which settles the garbage collector at its start."""
    settle_collector()
    yield
