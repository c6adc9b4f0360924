"""Every visitor's work: where and for how long the disk keeps it, and how much of it is in memory."""

import gc
import os
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from threading import RLock
from time import time
from weakref import WeakValueDictionary

import pyarrow as pa
from platformdirs import user_data_path

from nbcore import InputError
from nbcore.messages import message
from nblab.state.storage.database import Database
from nblab.state.storage.records import pseudonym
from nblab.state.storage.user_store import UserStore

MB = 2**20
HOUR = 3600
DEFAULTS = {"NBLAB_MEMORY_MB": 2048, "NBLAB_DISK_MB": 10_240, "NBLAB_KEEP_DAYS": 90}
IDLE_SECONDS = 600  # after which a visitor's tables are freed, to be read again on their return
LEFT_SECONDS = 30  # the same, once their last tab has closed; a reload is back sooner


def setting(name: str) -> int:
    """One of DEFAULTS, as the environment has it."""
    text = os.environ.get(name) or str(DEFAULTS[name])
    if not text.isdecimal() or int(text) == 0:
        wording = message("{name} must be a whole number above 0, not {text}.", name=name, text=text)
        raise InputError(wording)
    return int(text)


def home() -> Path:
    """The folder for stored work."""
    return Path(os.environ.get("NBLAB_HOME") or user_data_path("naive-bayes-lab", appauthor=False)).expanduser()


class Store:
    """All visitors' stores, within one `budget` of memory in bytes. It uses wall-clock time, since laptops sleep.

    >>> store = Store(budget=MB)
    >>> store.of("a browser") is store.of("a browser")
    True
    """

    def __init__(
        self,
        budget: int,
        database: Database | None = None,
        days: int = DEFAULTS["NBLAB_KEEP_DAYS"],
        clock: Callable[[], float] = time,
    ) -> None:
        self.budget = budget
        self.database = database
        self.days = days
        self._clock = clock
        self._lock = RLock()
        self._known: WeakValueDictionary[str, UserStore] = WeakValueDictionary()  # an idle tab may still hold its own
        self._active: dict[str, UserStore] = {}  # the longest idle comes first
        self._seen: dict[str, float] = {}
        self._tabs: Counter[str] = Counter()

    @classmethod
    def of_server(cls) -> "Store":
        """The store that the environment variables describe. Nothing is opened yet."""
        database = Database(home(), setting("NBLAB_DISK_MB") * MB)
        return cls(setting("NBLAB_MEMORY_MB") * MB, database, setting("NBLAB_KEEP_DAYS"))

    def of(self, visitor: str) -> UserStore:
        """A visitor's work, as the disk has it now."""
        with self._lock:
            own = self._known.get(visitor)
            if own is None:
                make_room = partial(self._make_room, visitor)
                own = UserStore(make_room, self._lock, pseudonym(visitor), self.database, self._clock)
                self._known[visitor] = own
            self._active.pop(visitor, None)
            self._active[visitor] = own
            self._seen[visitor] = self._clock()
        own.refresh()
        return own

    def count_tab(self, visitor: str, change: int) -> None:
        """One of a visitor's tabs has connected (1) or gone (-1)."""
        with self._lock:
            self._tabs += Counter({visitor: change})
            if visitor in self._seen:
                self._seen[visitor] = self._clock()

    @property
    def size(self) -> int:
        """The bytes of memory in use."""
        with self._lock:
            return sum(own.size for own in self._known.values())

    def sweep(self) -> None:
        """Delete the tables whose time is up, save what the disk refused before, and free the memory of the idle."""
        now = self._clock()
        before = now - self.days * 24 * HOUR
        if self.database:
            with suppress(InputError):
                self.database.expire(before)
        with self._lock:
            known = list(self._known.values())
        for own in known:
            own.expire(before)
            own.save()
        with self._lock:
            for visitor, own in list(self._active.items()):
                if now - self._seen[visitor] >= (IDLE_SECONDS if self._tabs[visitor] else LEFT_SECONDS):
                    own.close_all()
                    if not own.has_unsaved:
                        del self._active[visitor], self._seen[visitor]
            self._collect()
        pa.default_memory_pool().release_unused()

    def _collect(self) -> None:
        """Collect garbage if a freed table is still held by a reference cycle, as those of an ended session are."""
        if any(own.lingering_bytes for own in self._known.values()):
            gc.collect()

    def _make_room(self, visitor: str, wanted: int) -> None:
        """Free what others can read again, the longest idle first. Nothing is deleted."""

        def lacking() -> int:
            return self.size + wanted - self.budget

        with self._lock:
            if not wanted or lacking() <= 0:
                return
            if wanted > self.budget:
                raise InputError(self._refusal(wanted), "memory")
            self._collect()
            for name, own in self._active.items():
                if name != visitor and lacking() > 0:
                    own.close_all()
            if lacking() > 0:
                self._collect()
            if lacking() > 0:
                raise InputError(self._refusal(wanted), "memory")

    def _refusal(self, wanted: int) -> str:
        sizes = {"wanted": max(round(wanted / MB), 1), "budget": round(self.budget / MB)}
        if wanted > self.budget:
            return message(
                "This table needs about {wanted:,} MB, and this server keeps {budget:,} MB for all its visitors. "
                "Use fewer rows, or run the lab on your own computer with a larger NBLAB_MEMORY_MB.",
                **sizes,
            )
        return message(
            "This table needs about {wanted:,} MB, and too little is free of the {budget:,} MB that this server keeps "
            "for its visitors. Remove your other tables, use fewer rows, or try again later.",
            **sizes,
        )
