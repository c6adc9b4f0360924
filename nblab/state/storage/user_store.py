"""One visitor's items and small records, and the tables that were read from the items."""

from collections.abc import Callable, Collection, Hashable
from dataclasses import dataclass
from functools import partial
from threading import RLock
from time import time
from typing import Any, TypeVar
from weakref import ref

from nblab.state.refusals import Refusal, attempt, result_of
from nblab.state.storage.database import Database, Record
from nblab.state.storage.items import Item, StoredItem
from nblab.state.storage.records import Records

T = TypeVar("T")
TABLE_KINDS = ("file", "typed", "points", "edits")
ITEM_KINDS = (*TABLE_KINDS, "lesson")
MAX_OPEN_TABLES = 8
LARGE = 16 * 2**20  # bytes; a larger table stays read only while it is on screen


@dataclass
class Opened:
    """A table that can be read again from the item with this digest."""

    digest: str
    table: Any
    size: int


def _always_room(size: int) -> None:
    """Off a server there is no budget."""


class UserStore(Records):
    """`make_room` is told how many more bytes of memory are wanted, and raises InputError if they cannot be had.

    >>> store = UserStore()
    >>> store.get(store.put(Item("typed", b"a,b"))).content
    b'a,b'
    """

    def __init__(
        self,
        make_room: Callable[[int], None] = _always_room,
        memory_lock: Any = None,
        owner: str = "",
        database: Database | None = None,
        clock: Callable[[], float] = time,
    ) -> None:
        super().__init__(owner, database, clock)
        self._make_room = make_room
        self._memory_lock = memory_lock or RLock()  # all visitors share it, so it is never held while a disk works
        self._opened: dict[Hashable, Opened] = {}  # the one used last comes last
        self._sizes: dict[Hashable, int] = {}  # of the tables that were refused for their size
        self._watched: list[tuple[ref[Any], int]] = []

    def put(self, item: Item) -> str:
        """Keep an item, and give its digest. A table expires, and a lesson does not."""
        digest = item.digest
        if self.get(digest) is None:
            self._make_room(item.size)
            self.write(item.kind, digest, item.content, item.name, parent=digest if item.kind in TABLE_KINDS else None)
        self.touch(digest)
        return digest

    def get(self, digest: str | None) -> Item | None:
        """An item, if it is kept."""
        record = self._record_of(digest)
        return (
            StoredItem(record.kind, record.name, record.key, record.size, partial(self.read, record))
            if record
            else None
        )

    def _record_of(self, digest: str | None) -> Record | None:
        return next(filter(None, (self.find(kind, digest) for kind in ITEM_KINDS)), None) if digest else None

    def arrivals(self) -> list[str]:
        """The digests of the items, the oldest first."""
        return [record.key for record in self.listed(*ITEM_KINDS)]

    def remove(self, digest: str) -> None:
        """Delete a table, and all that was made of it."""
        self.delete(record for record in self.listed() if record.parent == digest)
        self._close(lambda opened: opened.digest == digest)

    def remove_tables(self) -> None:
        """Delete every table, with its edits and choices. Lessons and rosters stay."""
        self.delete(record for record in self.listed() if record.parent is not None)
        self.close_all()

    @property
    def draft(self) -> str:
        """Cells that are typed, but not yet in use."""
        return self.fetch("cells", "") or ""

    @draft.setter
    def draft(self, text: str) -> None:
        self.keep("cells", "", text, table="")

    def open(self, digest: str, how: Hashable, read: Callable[[], T], size_of: Callable[[T], int]) -> T:
        """The table that `read` makes of an item, or its refusal. It is read again only if it was freed."""
        self.touch(digest)
        with self._memory_lock:
            if opened := self._opened.pop((digest, how), None):
                self._opened[digest, how] = opened
                return result_of(opened.table)
            self._close(lambda other: other.size > LARGE and other.digest == digest)
            self._make_room(self._sizes.get((digest, how), 0))
        if record := self._record_of(digest):
            self.read(record)  # a disk that fails now may work later, so this is not among the refusals that are kept
        table = attempt(read)  # outside the lock: one visitor's long read must not hold up the others
        size = 0 if isinstance(table, Refusal) else size_of(table)
        with self._memory_lock:
            self._sizes[digest, how] = size  # a refusal is then repeated without reading
            self._make_room(size)
            del self._sizes[digest, how]
            kept = self._opened.setdefault((digest, how), Opened(digest, table, size))
            if size > LARGE:  # a browser tab can outlast our hold on it
                self._watched = [*(pair for pair in self._watched if pair[0]() is not None), (ref(table), size)]
            self._opened = dict(list(self._opened.items())[-MAX_OPEN_TABLES:])
        return result_of(kept.table)

    def close_large(self, but: Collection[str | None] = ()) -> None:
        """Free the large tables, except those of these digests, which are in use."""
        for digest in filter(None, but):
            self.touch(digest)
        self._close(lambda opened: opened.size > LARGE and opened.digest not in but)
        self.release(lambda record: record.size > LARGE and record.key not in but)

    def close_all(self) -> None:
        """Free all that can be read again."""
        self._close(lambda opened: True)
        self.release(lambda record: True)

    def _close(self, wanted: Callable[[Opened], bool]) -> None:
        with self._memory_lock:
            self._opened = {key: opened for key, opened in self._opened.items() if not wanted(opened)}

    @property
    def lingering_bytes(self) -> int:
        """The size of what was let go, but is still in memory."""
        with self._memory_lock:
            kept = {id(opened.table) for opened in self._opened.values()}
            alive = {id(thing): size for watched, size in self._watched if (thing := watched()) is not None}
            return sum(size for identity, size in alive.items() if identity not in kept)

    @property
    def size(self) -> int:
        """All that the visitor takes from the memory budget."""
        with self._memory_lock:
            return self.cached_bytes + sum(opened.size for opened in self._opened.values()) + self.lingering_bytes
