"""One owner's records: a cache of the database, which also holds whatever the disk would not take."""

import json
from collections.abc import Callable, Iterable
from contextlib import suppress
from hashlib import sha256
from threading import RLock
from time import time
from typing import Any

from nbcore import InputError
from nbcore.messages import message
from nblab.state.storage.database import MAX_INLINE_BYTES, Database, Record

TOUCH_SECONDS = 3600  # how exactly the time of last use is kept
GONE = message("This was removed from the server a moment ago.")


def pseudonym(token: str) -> str:
    """What the disk holds in place of a browser's cookie, with which anyone could pass for that browser."""
    return sha256(token.encode()).hexdigest()[:32]


class Records:
    """Values by kind and key. Without a database, as in a notebook or a command, they are only in memory.

    >>> records = Records()
    >>> records.keep("roster", "week 1", ["Ann", "Bo"])
    >>> records.fetch("roster", "week 1"), records.fetch("roster", "week 2")
    (['Ann', 'Bo'], None)
    """

    def __init__(self, owner: str = "", database: Database | None = None, clock: Callable[[], float] = time) -> None:
        self._owner = owner
        self._database = database
        self._clock = clock
        self._lock = RLock()  # held to change things; readers take snapshots, and so wait for no disk
        self._records: dict[tuple[str, str], Record] = {}  # the one written last comes last
        self._unsaved: dict[tuple[str, str], Record | None] = {}  # None is a deletion
        self._revision: int | None = None
        self._cause = ""

    def keep(self, kind: str, key: str, value: Any, table: str | None = None) -> None:
        """Keep a small JSON value. It goes with the item whose digest is `table`, or else stays until forgotten."""
        content = json.dumps(value, sort_keys=True, separators=(",", ":")).encode()
        with self._lock:
            latest = next((record for record in reversed(self._records.values()) if record.kind == kind), None)
            if latest is None or (latest.key, latest.parent, latest.content) != (key, table, content):
                self.write(kind, key, content, parent=table)
            elif table is not None:
                self.touch(table)

    def fetch(self, kind: str, key: str) -> Any:
        """A value that was kept, or None."""
        record = self.find(kind, key)
        content = record and self._content(record)
        return json.loads(content) if content else None

    def records(self, kind: str) -> dict[str, Any]:
        """The values of one kind by their keys, the latest first."""
        contents = {record.key: self._content(record) for record in reversed(self.listed(kind))}
        return {key: json.loads(content) for key, content in contents.items() if content}

    def forget(self, kind: str, key: str) -> None:
        """Delete a value, if it is kept."""
        self.delete(filter(None, [self.find(kind, key)]))

    def find(self, kind: str, key: str) -> Record | None:
        """A record, whose content may be on disk."""
        return self._records.get((kind, key))

    def listed(self, *kinds: str) -> list[Record]:
        """The records of these kinds, or else all. The oldest comes first."""
        return [record for record in list(self._records.values()) if not kinds or record.kind in kinds]

    def read(self, record: Record) -> bytes:
        """A record's content. Raises InputError if it has been deleted."""
        content = self._content(record)
        if content is None:
            raise InputError(GONE)
        return content

    def _content(self, record: Record) -> bytes | None:
        content = record.content
        if content is None and self._database:
            content = record.content = self._database.content(self._owner, record.kind, record.key)
        return content

    def write(self, kind: str, key: str, content: bytes, name: str = "", parent: str | None = None) -> None:
        """Add a record, or replace the one of its kind and key."""
        record = Record(kind, key, name, parent, len(content), self._clock(), content)
        with self._lock:
            self._unsaved[kind, key] = record
            records = dict(self._records)
            records.pop((kind, key), None)
            self._records = records | {(kind, key): record}
            self._save([(kind, key)])

    def delete(self, records: Iterable[Record]) -> None:
        """Delete these records, from the disk too."""
        keys = dict.fromkeys((record.kind, record.key) for record in records)
        if keys:
            with self._lock:
                self._unsaved |= keys
                self._records = {key: record for key, record in self._records.items() if key not in keys}
                self.save()  # there may now be room for what had none

    def touch(self, parent: str) -> None:
        """Note that a table is in use."""
        now = self._clock()
        stale = [record for record in self.listed() if record.parent == parent and now - record.used >= TOUCH_SECONDS]
        for record in stale:
            record.used = now
        if stale and self._database:
            with suppress(InputError):  # nothing expires either, on a disk that cannot be written
                self._database.touch(self._owner, parent, now)

    def save(self) -> None:
        """Try again to write what is only in memory."""
        with self._lock:
            self._save(list(self._unsaved))

    def _save(self, keys: list[tuple[str, str]]) -> None:
        database = self._database
        if database is None:
            return
        if deleted := [key for key in keys if self._unsaved[key] is None]:
            self._attempt(deleted, database.delete, deleted)
        for key in keys:
            if record := self._unsaved.get(key):
                self._attempt([key], database.write, record)

    def _attempt(self, keys: list[tuple[str, str]], change: Callable[[str, Any], None], argument: Any) -> None:
        try:
            change(self._owner, argument)
        except InputError as error:
            self._cause = error.message
        else:
            for key in keys:
                del self._unsaved[key]
            if not self._unsaved:
                self._cause = ""

    @property
    def has_unsaved(self) -> bool:
        """Whether any change is only in memory."""
        return bool(self._unsaved)

    @property
    def why_unsaved(self) -> str:
        """Why the disk lacks some of the changes, if it does."""
        return self._cause

    def refresh(self) -> None:
        """Take in what another process has changed, and what has expired."""
        if self._database is None or (revision := self._database.revision) == self._revision:
            return
        with self._lock, suppress(InputError):  # a store that cannot be read says so at the first write
            stored = {(record.kind, record.key): record for record in self._database.records(self._owner)}
            for key, record in stored.items():
                if (known := self._records.get(key)) and known.used == record.used and record.content is None:
                    stored[key] = known
            self._records = {key: record for key, record in (stored | self._unsaved).items() if record}
            self._revision = revision

    def expire(self, before: float) -> None:
        """Delete the tables that were last used before this time, also those that never reached the disk."""
        self.refresh()
        self.delete(record for record in self.listed() if record.parent is not None and record.used < before)

    def release(self, wanted: Callable[[Record], bool]) -> None:
        """Free the contents of these records, if the disk has them."""
        for record in self.listed():
            if record.size > MAX_INLINE_BYTES and (record.kind, record.key) not in self._unsaved and wanted(record):
                record.content = None

    @property
    def cached_bytes(self) -> int:
        """The bytes of content that are in memory."""
        return sum(record.size for record in self.listed() if record.content is not None)
