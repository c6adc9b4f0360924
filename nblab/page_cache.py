"""A hall's visitors mostly look at the same examples, and so can be given the same blocks."""

from threading import Lock

from cachetools import LRUCache

from nbcore.tables.examples import EXAMPLES
from nblab.documents import Block, Blocks
from nblab.language import language
from nblab.pages import blocks_of
from nblab.state.links.params import PARAMS
from nblab.state.links.parsers import digest
from nblab.state.storage.user_store import UserStore
from nblab.state.study import Study
from nblab.state.study.sources import DataSources
from nblab.views.shared.page import Page

MAX_CACHED_SCREENS = 800
PERSONAL = ("review", *(name for name, param in PARAMS.items() if param.parse is digest))

_screens: LRUCache[tuple[str, str, str], list[Block]] = LRUCache(MAX_CACHED_SCREENS)
_lock = Lock()


def _no_room(size: int) -> None:
    raise RuntimeError("A view that keeps something for its visitor must be named in its page's `is_personal`.")


NOBODYS = DataSources(user_store=UserStore(_no_room))


def is_shared(page: Page, study: Study) -> bool:
    """Whether the address alone decides what the page shows."""
    names_own = any(name in study.choices for name in PERSONAL)
    return study["data"] in EXAMPLES and page.uses_data and not names_own and not page.is_personal(study)


def shared_blocks_of(page: Page, study: Study) -> Blocks:
    """As `blocks_of`. What is shared is made without the visitor's tables, so nothing of theirs can be in it."""
    if not is_shared(page, study):
        yield from blocks_of(page, study)
        return
    key = (page.id, study.choices.query_string(), language())
    with _lock:
        blocks = _screens.get(key)
    if blocks is None:
        blocks = []
        anyone = Study(study.choices, NOBODYS)
        for block in blocks_of(page, anyone):
            yield block
            blocks.append(block)
        anyone.release()
        with _lock:
            _screens[key] = blocks
    else:
        yield from blocks
