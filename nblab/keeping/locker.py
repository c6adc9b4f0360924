"""One visitor's items, and the tables that were read from them."""

from collections.abc import Callable, Collection, Hashable, Mapping
from dataclasses import dataclass
from threading import RLock
from typing import Any, TypeVar
from weakref import ref

from nblab.keeping.items import Item
from nblab.refusals import Refusal, attempt, result_of

T = TypeVar("T")
MOST_FILES = 10  # uploaded or typed; a further one drops the one that was used longest ago
MOST_VERSIONS = 500  # of edits and points, and of a lesson, which is how far Back reaches
MOST_OPEN = 8  # tables that stay read
LARGE = 16 * 2**20  # bytes; a larger table stays read only while it is on screen


@dataclass
class Opened:
    """A table that can be read again from the item with this digest."""

    digest: str
    table: Any
    size: int


def _always_room(size: int) -> None:
    """A locker that is on no server has no budget."""


class Locker:
    """`make_room` is told how many more bytes are wanted, and raises InputError if they cannot be had.

    >>> locker = Locker()
    >>> locker.get(locker.put(Item("typed", b"a,b"))).content
    b'a,b'
    """

    def __init__(self, make_room: Callable[[int], None] = _always_room, lock: Any = None) -> None:
        self._make_room = make_room
        self._lock = lock or RLock()
        self._items: dict[str, Item] = {}  # in the order of their arrival
        self._opened: dict[Hashable, Opened] = {}  # the one used last comes last, here and below
        self._used: dict[str, Mapping[str, Any]] = {}
        self._sizes: dict[Hashable, int] = {}  # of the tables that were refused for their size
        self._watched: list[tuple[ref[Any], int]] = []
        self.draft = ""  # cells that are typed, but not yet in use

    def put(self, item: Item) -> str:
        """Keep an item, and give its digest."""
        digest = item.digest
        with self._lock:
            if self.get(digest) is None:
                self._make_room(item.size)
                self._items[digest] = item
                self._trim(("file", "typed"), MOST_FILES)
                self._trim(("points", "edits"), MOST_VERSIONS)
                self._trim(("lesson",), MOST_VERSIONS)
        return digest

    def _trim(self, kinds: Collection[str], most: int) -> None:
        """First go steps and refused files, the oldest first; then the tables that were used longest ago."""
        ranks = {used.get(key): rank for rank, used in enumerate(self._used.values()) for key in ("source", "edited")}
        *older, _newest = [digest for digest, item in self._items.items() if item.kind in kinds] or [""]
        for digest in sorted(older, key=lambda digest: ranks.get(digest, -1))[: max(len(older) + 1 - most, 0)]:
            self.remove(digest)

    def get(self, digest: str | None) -> Item | None:
        """An item, if it is kept."""
        with self._lock:
            return self._items.get(digest or "")

    def arrivals(self) -> list[str]:
        """The digests of the items, the oldest first."""
        with self._lock:
            return list(self._items)

    def remove(self, digest: str) -> None:
        """Forget an item, and all that was made of it."""
        with self._lock:
            self._items.pop(digest, None)
            self._opened = {key: opened for key, opened in self._opened.items() if opened.digest != digest}
            self._used = {
                name: used
                for name, used in self._used.items()
                if digest not in (used.get("source"), used.get("edited"))
            }

    def clear(self) -> None:
        """Forget everything."""
        with self._lock:
            self._items = {}
            self._opened = {}
            self._used = {}
            self._sizes = {}
            self.draft = ""

    def open(self, digest: str, how: Hashable, read: Callable[[], T], size_of: Callable[[T], int]) -> T:
        """The table that `read` makes of an item, or its refusal. It is read again only if it had to make room."""
        with self._lock:
            if opened := _touch(self._opened, (digest, how)):
                return result_of(opened.table)
            self._close(lambda other: other.size > LARGE and other.digest == digest)
            self._make_room(self._sizes.get((digest, how), 0))
        table = attempt(read)  # outside the lock: one visitor's long read must not hold up the others
        size = 0 if isinstance(table, Refusal) else size_of(table)
        with self._lock:
            self._sizes[digest, how] = size  # a refusal is then repeated without reading
            self._make_room(size)
            del self._sizes[digest, how]
            kept = self._opened.setdefault((digest, how), Opened(digest, table, size))
            if size > LARGE:
                self.watch(table, size)
            self._opened = dict(list(self._opened.items())[-MOST_OPEN:])
        return result_of(kept.table)

    def watch(self, thing: Any, size: int) -> None:
        """Count something against the budget for as long as it lives, since a browser tab can outlast our hold."""
        with self._lock:
            self._watched = [*(pair for pair in self._watched if pair[0]() is not None), (ref(thing), size)]

    def close_large(self, but: Collection[str | None] = ()) -> None:
        """Free the large tables, except those of these digests. Their items stay."""
        self._close(lambda opened: opened.size > LARGE and opened.digest not in but)

    def close_all(self) -> None:
        """Free every table. The items stay."""
        self._close(lambda opened: True)

    def _close(self, wanted: Callable[[Opened], bool]) -> None:
        with self._lock:
            self._opened = {key: opened for key, opened in self._opened.items() if not wanted(opened)}

    def remember(self, name: str, choices: Mapping[str, Any]) -> None:
        """Note how a table was last used, so that it can be had back."""
        with self._lock:
            self._used.pop(name, None)
            self._used[name] = choices

    def used(self) -> dict[str, Mapping[str, Any]]:
        """What was remembered, the latest first."""
        with self._lock:
            return dict(reversed(self._used.items()))

    @property
    def item_bytes(self) -> int:
        """The size of what cannot be made again."""
        with self._lock:
            return sum(item.size for item in self._items.values()) + len(self.draft)

    @property
    def lingering_bytes(self) -> int:
        """The size of what was let go, but is still in memory."""
        with self._lock:
            kept = {*map(id, self._items.values()), *(id(opened.table) for opened in self._opened.values())}
            alive = {id(thing): size for watched, size in self._watched if (thing := watched()) is not None}
            return sum(size for identity, size in alive.items() if identity not in kept)

    @property
    def size(self) -> int:
        """All that the visitor takes from the budget."""
        with self._lock:
            return self.item_bytes + sum(opened.size for opened in self._opened.values()) + self.lingering_bytes


def _touch(entries: dict[Any, T], key: Any) -> T | None:
    """An entry, which moves to the end."""
    if key in entries:
        entries[key] = entries.pop(key)
    return entries.get(key)
