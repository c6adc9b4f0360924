"""A screen with the tables behind it, in a project file or inside a link.

The format is a promise: later releases read versions 1 and 2. A project file is a zip of these members:

    nblab-project.json    the manifest, which comes first
    table                 the file's bytes; absent for an example or painted points
    second, saved, draft  from version 2: the file to score, the model file and the lesson, each if there is one

The manifest has these keys:

    version   1 or 2. The table of version 1 is read with `edition=1`, so that it gives the rows that it gave.
    page      the page's address, or "overview"
    link      the link parameters as text, reading options included
    file      {"name": "churn.csv", "typed": false}, if there is a table
    attached  from version 2, the file name of each further member, as {"second": "new.csv"}
    points    for a painting, [x, y, class] for each point; the classes A to F are 0 to 5
    edits     "shape", the original's rows and columns; "cells", as {"3": {"age": 41}}; "added", a list of such rows;
              and "deleted". Rows count from 0 in the original.

A link's `packed` is the manifest without page, link and attached, then a newline and the file's bytes, compressed with
zlib and written in URL-safe base 64.
"""

import json
import zlib
from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from io import BytesIO
from typing import Any, Self
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from nbcore import InputError
from nbcore.messages import message
from nbcore.tables.arrays import check_bytes
from nblab.state.storage.items import Edits, Item, as_json, points_item
from nblab.state.storage.lessons import keep_file
from nblab.state.storage.user_store import UserStore

VERSION = 2
SUFFIX = "nblab"
MANIFEST = "nblab-project.json"
TABLE = "table"
ATTACHED = ("second", "saved", "draft")  # link parameters: the file to score, a saved model and an own lesson
MAX_MANIFEST_BYTES = 16 * 2**20
FIRST_NAME = 30  # the offset in a zip file of its first member's name
DAMAGED = message("This project file is damaged. Save the project again, or ask for another copy.")
# What damaged bytes can raise on their way from a zip or from JSON to items.
FAULTS = (
    *(BadZipFile, zlib.error, EOFError, OSError, RuntimeError),
    *(ValueError, LookupError, TypeError, AttributeError, OverflowError),
)

PACKED = "packed"  # the link parameter, which is unpacked on arrival and so is never a choice
MAX_LINK_CHARACTERS = 4000  # half of what common proxies take in a request's first line
MAX_UNPACKED_BYTES = 100_000
CUT_SHORT = message(
    "The table in this link is damaged, perhaps because the link was cut short. Ask for the link again, or for a "
    "project file.",
)
TOO_LARGE = message(
    "A link holds at most {characters:,} characters, and a table of {size:,} kB. This table needs a project file.",
    characters=MAX_LINK_CHARACTERS,
    size=MAX_UNPACKED_BYTES // 1000,
)


@dataclass(frozen=True)
class Project:
    """A page, its link parameters, and the items that they name.

    >>> project = Project("predict", {"data": "upload"}, Item("file", b"x,y", "mine.csv"))
    >>> read_project(write_project(project)) == project
    True
    """

    page: str = "overview"
    link: Mapping[str, str] = field(default_factory=dict)  # without `source` and `edited`
    table: Item | None = None
    edits: Item | None = None
    attached: Mapping[str, Item] = field(default_factory=dict)  # in a project file, but never in a link

    def open_in(self, user_store: UserStore) -> dict[str, str]:
        """Keep the items, and give the link that names them."""
        items = {"source": self.table, "edited": self.edits, **self.attached}
        lesson = items.pop("draft", None)
        listed = keep_file(user_store, lesson.content) if lesson else {}
        return {**self.link, **listed, **{name: user_store.put(item) for name, item in items.items() if item}}

    def contents(self) -> tuple[dict[str, Any], bytes]:
        """The items as JSON, and the bytes of the file if there is one."""
        described: dict[str, Any] = {"version": VERSION}
        if self.edits:
            described["edits"] = json.loads(self.edits.content)
        if self.table is None:
            return described, b""
        if self.table.kind == "points":
            return described | {"points": json.loads(self.table.content)}, b""
        return described | {"file": {"name": self.table.name, "typed": self.table.kind == "typed"}}, self.table.content

    @classmethod
    def of_contents(cls, described: Any, content: bytes) -> Self:
        """The reverse of `contents`, with the page and link if they are given. Call it within `refusing`."""
        json.dumps(described, ensure_ascii=False).encode()  # half a surrogate pair is valid JSON, but no text
        table = None
        if "points" in described:
            table = points_item(described["points"])
        elif "file" in described:
            table = Item("typed" if described["file"]["typed"] else "file", content, _text(described["file"]["name"]))
        edits = Edits.from_json(described["edits"]).item() if "edits" in described else None
        link = {name: _text(value) for name, value in described.get("link", {}).items()}
        return cls(_text(described.get("page", cls.page)), link, table, edits)


def _text(value: Any) -> str:
    if not isinstance(value, str):
        raise TypeError("not text")
    return value


def migrated(described: Any) -> dict[str, Any]:
    """A manifest of any earlier version in today's format. One from a newer version is refused."""
    version = described["version"]
    if type(version) is not int or version < 1:
        raise ValueError("no version")
    if version > VERSION:
        wording = message(
            "This was saved by a newer Naive Bayes Lab, in format {version}, and this one reads up to format {known}. "
            "Update the lab to open it.",
            version=version,
            known=VERSION,
        )
        raise InputError(wording, "project")
    if version == 1 and "file" in described:  # later guesses could make another table of the file
        link = described.get("link", {})
        with suppress(ValueError, TypeError):  # unreadable options get their note where the link is checked
            read = as_json({"edition": 1} | json.loads(link.get("read") or "{}")).decode()
            described = described | {"link": link | {"read": read}}
    return {"attached": {}} | described


@contextmanager
def refusing(wording: str) -> Iterator[None]:
    """Turns the faults of damaged input into one message."""
    try:
        yield
    except InputError:
        raise
    except FAULTS as fault:
        raise InputError(wording, "project") from fault


def is_project(name: str, content: bytes) -> bool:
    """Whether its name or its first bytes are a project's, so that a damaged one is not taken for a table."""
    return name.lower().endswith(f".{SUFFIX}") or content.startswith(MANIFEST.encode(), FIRST_NAME)


def write_project(project: Project) -> bytes:
    """The project as a file. The same project gives the same bytes."""
    described, content = project.contents()
    manifest = {"version": VERSION, "page": project.page, "link": dict(project.link)} | described
    manifest["attached"] = {name: item.name for name, item in project.attached.items()}
    file = BytesIO()
    with ZipFile(file, "w") as archive:
        archive.writestr(ZipInfo(MANIFEST), json.dumps(manifest, ensure_ascii=False, indent=1), ZIP_DEFLATED)
        if "file" in described:
            archive.writestr(ZipInfo(TABLE), content, ZIP_DEFLATED, compresslevel=1)
        for name, item in project.attached.items():
            archive.writestr(ZipInfo(name), item.content, ZIP_DEFLATED, compresslevel=1)
    return file.getvalue()


def read_project(content: bytes) -> Project:
    """Raises InputError for a file that is damaged, too large or from a newer version."""
    with refusing(DAMAGED), ZipFile(BytesIO(content)) as archive:
        if archive.getinfo(MANIFEST).file_size > MAX_MANIFEST_BYTES:
            raise ValueError("too long")
        described = migrated(json.loads(_member(archive, MANIFEST)))
        project = Project.of_contents(described, _member(archive, TABLE) if "file" in described else b"")
        names = described["attached"]
        attached = {key: Item("file", _member(archive, key), _text(names[key])) for key in ATTACHED if key in names}
        return replace(project, attached=attached)


def _member(archive: ZipFile, name: str) -> bytes:
    """A member's bytes, up to its declared size. Only two compression methods can be held to that."""
    entry = archive.getinfo(name)
    if entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise ValueError("unknown method")
    check_bytes(entry.file_size)
    with archive.open(entry) as member:
        return member.read(entry.file_size + 1)


def pack(project: Project) -> str:
    """A project's items as text for a link. Raises InputError past the limit on their size.

    >>> from nblab.state.storage.items import Item
    >>> unpack(pack(Project(table=Item("typed", b"x,y")))).table.content
    b'x,y'
    """
    described, content = project.contents()
    head = as_json(described) + b"\n"
    if len(head) + len(content) > MAX_UNPACKED_BYTES:
        raise InputError(TOO_LARGE, PACKED)
    return urlsafe_b64encode(zlib.compress(head + content, 9)).decode().rstrip("=")


def unpack(text: str, link: Mapping[str, str] | None = None) -> Project:
    """The reverse of `pack`. It stops at the size limit, however much the text would unpack to."""
    if len(text) > MAX_LINK_CHARACTERS:
        raise InputError(TOO_LARGE, PACKED)
    with refusing(CUT_SHORT):
        stream = zlib.decompressobj()
        plain = stream.decompress(urlsafe_b64decode(text + "=="), MAX_UNPACKED_BYTES + 1)
        if len(plain) > MAX_UNPACKED_BYTES:
            raise InputError(TOO_LARGE, PACKED)
        if not stream.eof:
            raise EOFError
        head, _newline, content = plain.partition(b"\n")
        return Project.of_contents(migrated(json.loads(head) | {"link": dict(link or {})}), content)


def unpacked(link: Mapping[str, str], user_store: UserStore) -> tuple[dict[str, str], list[str]]:
    """A link whose table, if it has one, is now in the user store; and the cause if that failed."""
    rest = {name: text for name, text in link.items() if name != PACKED}
    if PACKED not in link:
        return rest, []
    try:
        return unpack(link[PACKED], rest).open_in(user_store), []
    except InputError as error:
        return rest, [error.message]
