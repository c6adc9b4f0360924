"""Python's cycle collector stops every visitor while it walks the heap, most of which is the libraries."""

import gc
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

NEW_OBJECTS = 20_000  # between collections. At Python's 700, each run has several, and little of it is garbage yet.


def settle_collector() -> None:
    """From now on, it passes over all that has been imported."""
    gc.collect()
    gc.freeze()
    gc.set_threshold(NEW_OBJECTS)


@asynccontextmanager
async def settled(app: object) -> AsyncIterator[None]:
    """A server's lifespan."""
    settle_collector()
    yield
