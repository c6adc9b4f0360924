"""The SQLite file that holds everyone's work. Its format is a promise.

The format's version is SQLite's `user_version`, now 1. Later releases migrate it, and a store from a newer release is
left untouched. The table `records` has a row for each owner, kind and key, and `contents` has its bytes: a file's own,
a lesson's TOML, or JSON. An owner is a class, or a hash of a browser's cookie.
"""

import json
import logging
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from threading import RLock

from nbcore import InputError
from nbcore.messages import message

FILE_NAME = "store.sqlite"
VERSION = 1  # a later one migrates from this, in `_prepare`
MAX_INLINE_BYTES = 4096  # a larger content is read only when it is asked for
BUSY_SECONDS = 30  # for which a write waits for that of another process
# The contents have a table of their own, since SQLite writes a whole row again to change its `used`.
SCHEMA = f"""
    BEGIN IMMEDIATE;
    CREATE TABLE IF NOT EXISTS records (
        id INTEGER PRIMARY KEY, owner TEXT NOT NULL, kind TEXT NOT NULL, key TEXT NOT NULL,
        name TEXT NOT NULL, parent TEXT, size INTEGER NOT NULL, used REAL NOT NULL, UNIQUE (owner, kind, key)
    );
    CREATE TABLE IF NOT EXISTS contents (id INTEGER PRIMARY KEY REFERENCES records ON DELETE CASCADE, content BLOB);
    PRAGMA user_version = {VERSION};
    COMMIT;
"""
SETTINGS = """
    PRAGMA journal_mode = WAL;
    PRAGMA journal_size_limit = 8388608;
    PRAGMA synchronous = NORMAL;
    PRAGMA foreign_keys = ON;
    PRAGMA secure_delete = FAST;
"""
ONE_RECORD = "owner = ? AND kind = ? AND key = ?"
NEWER = message("A newer version of the lab wrote its store. Whoever serves it should upgrade.")

log = logging.getLogger(__name__)


@dataclass(eq=False)
class Record:
    """One stored thing. It expires with the table whose digest is its `parent`; without one, it stays."""

    kind: str
    key: str
    name: str
    parent: str | None
    size: int
    used: float
    content: bytes | None  # None while it is only on disk


class Database:
    """Several processes may open one folder. A method that fails raises InputError, and has changed nothing."""

    def __init__(self, folder: Path, budget: int) -> None:
        self.path = folder.absolute() / FILE_NAME
        self.budget = budget  # bytes, for all tables
        self._lock = RLock()
        self._connection: sqlite3.Connection | None = None
        self._is_writable = False
        self._revision = 0
        self._data_version = 0
        self._logged = ""

    @property
    def revision(self) -> int:
        """Grows when records change behind their owners' backs: in another process, or by expiring."""
        if self._lock.acquire(blocking=False):  # nobody waits for a large write just to ask this
            try:
                with suppress(InputError), self._reading() as connection:
                    (version,) = connection.execute("PRAGMA data_version").fetchone()
                    self._revision += version != self._data_version
                    self._data_version = version
            finally:
                self._lock.release()
        return self._revision

    def records(self, owner: str) -> list[Record]:
        """An owner's records, in the order in which they were written."""
        query = """
            SELECT kind, key, name, parent, size, used,
                (SELECT content FROM contents WHERE contents.id = records.id AND size <= ?)
            FROM records WHERE owner = ? ORDER BY id
        """
        with self._reading() as connection:
            rows = connection.execute(query, (MAX_INLINE_BYTES, owner)).fetchall()
        return [Record(kind, key, json.loads(name), *rest) for kind, key, name, *rest in rows]

    def content(self, owner: str, kind: str, key: str) -> bytes | None:
        """A record's bytes, unless it has been deleted."""
        with self._reading() as connection:
            connection.execute("BEGIN")
            row = connection.execute(f"SELECT id FROM records WHERE {ONE_RECORD}", (owner, kind, key)).fetchone()
            if row is None:
                return None
            with connection.blobopen("contents", "content", row[0], readonly=True) as blob:
                return blob.read()

    def write(self, owner: str, record: Record) -> None:
        """Add a record, or replace the one of its kind and key."""
        assert record.content is not None
        identity = (owner, record.kind, record.key)
        with self._writing() as connection:
            connection.execute(f"DELETE FROM records WHERE {ONE_RECORD}", identity)
            if record.key == record.parent:
                self._check_budget(connection, record.size)
            row = (*identity, json.dumps(record.name), record.parent, record.size, record.used)
            rowid = connection.execute("INSERT INTO records VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", row).lastrowid
            assert rowid is not None
            # Bound as a parameter, a large file would be copied twice.
            connection.execute("INSERT INTO contents VALUES (?, zeroblob(?))", (rowid, record.size))
            with connection.blobopen("contents", "content", rowid) as blob:
                blob.write(record.content)

    def _check_budget(self, connection: sqlite3.Connection, wanted: int) -> None:
        (taken,) = connection.execute("SELECT total(size) FROM records WHERE key = parent").fetchone()
        if taken + wanted > self.budget:
            wording = message(
                "Its {budget:,} MB for tables have too little room left. Removing tables makes room.",
                budget=self.budget // 2**20,
            )
            raise InputError(wording)

    def touch(self, owner: str, parent: str, now: float) -> None:
        """Note that a table is in use, which keeps it and its records from expiring."""
        with self._writing() as connection:
            connection.execute("UPDATE records SET used = ? WHERE owner = ? AND parent = ?", (now, owner, parent))

    def delete(self, owner: str, keys: Iterable[tuple[str, str]]) -> None:
        """Delete the records of these kinds and keys."""
        self._erase(ONE_RECORD, [(owner, *key) for key in keys])

    def expire(self, before: float) -> None:
        """Delete everyone's tables that were last used before this time."""
        with self._lock:
            self._revision += self._erase("parent IS NOT NULL AND used < ?", [(before,)])

    def _erase(self, condition: str, arguments: list[tuple[object, ...]]) -> int:
        """The file shrinks and its log is emptied, so that no copy stays in either."""
        with self._writing() as connection:
            count = connection.executemany(f"DELETE FROM records WHERE {condition}", arguments).rowcount
        if count:
            with self._reading() as connection:
                connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        return count

    def close(self) -> None:
        """It opens again when it is next used."""
        with self._lock:
            if self._connection:
                self._connection.close()
            self._connection = None
            self._is_writable = False

    @contextmanager
    def _writing(self) -> Iterator[sqlite3.Connection]:
        with self._lock, self._explained():
            if not self._is_writable:
                self._connect(writable=True)
            assert self._connection
            with self._connection:
                self._connection.execute("BEGIN IMMEDIATE")
                yield self._connection

    @contextmanager
    def _reading(self) -> Iterator[sqlite3.Connection]:
        with self._lock, self._explained():
            if self._connection is None:
                try:
                    self._connect(writable=True)
                except (OSError, sqlite3.OperationalError):  # a disk with no room for SQLite's log can still be read
                    self._connect(writable=False)
            assert self._connection
            with self._connection:
                yield self._connection

    @contextmanager
    def _explained(self) -> Iterator[None]:
        """Visitors are told the cause, and only whoever serves the lab is told the path."""
        try:
            yield
        except (OSError, sqlite3.Error) as error:
            cause = getattr(error, "strerror", None) or str(error)
            if cause != self._logged:
                log.warning("Cannot use %s: %s. NBLAB_HOME names another folder.", self.path, cause)
                self._logged = cause
            wording = message("The cause is “{cause}”. Tell whoever serves the lab.", cause=cause)
            raise InputError(wording) from None

    def _connect(self, writable: bool) -> None:
        if writable and not self.path.exists():
            _create_privately(self.path)
        address = self.path.as_uri() + ("" if writable else "?immutable=1")
        connection = sqlite3.connect(address, BUSY_SECONDS, isolation_level=None, check_same_thread=False, uri=True)
        try:
            _prepare(connection, writable)
        except (InputError, sqlite3.Error):
            connection.close()
            raise
        self.close()
        self._connection = connection
        self._is_writable = writable
        self._revision += 1


def _create_privately(path: Path) -> None:
    """SQLite gives its log the file's permissions. A folder that holds other things keeps its own."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not any(path.parent.iterdir()):
        with suppress(PermissionError):  # it is another user's, as a mounted volume may be
            path.parent.chmod(0o700)
    path.touch(mode=0o600)


def _prepare(connection: sqlite3.Connection, writable: bool) -> None:
    (version,) = connection.execute("PRAGMA user_version").fetchone()
    if version > VERSION:
        raise InputError(NEWER)
    if writable:
        if version == 0:
            connection.executescript(f"PRAGMA auto_vacuum = FULL; {SCHEMA}")
        connection.executescript(SETTINGS)
