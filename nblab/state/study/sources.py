"""A table, and where it came from."""

from collections.abc import Mapping
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from threading import Lock
from typing import Any

import pandas as pd

from nbcore import InputError
from nbcore.advice.target import guess_target, target_candidates
from nbcore.messages import message
from nbcore.tables import OPTIONS, Table, read_table
from nbcore.tables.edition import Edition
from nbcore.tables.examples import EXAMPLES, Example, load_example
from nblab.state.links.choices import Choices, from_link
from nblab.state.links.params import NOT_SHARED, OF_LESSON, PAINTED, UPLOAD
from nblab.state.rooms import Lectern
from nblab.state.storage.items import AXES, CLASS, Edits, Item, frame_of
from nblab.state.storage.lessons import lesson_table
from nblab.state.storage.project import ATTACHED, Project
from nblab.state.storage.user_store import LARGE, UserStore
from nblab.state.study.cache import Memo, cached_property, frozen, working

GENERATOR = ("rows", "noise", "correlation", "balance", "seed")
KINDS = {UPLOAD: ("file", "typed"), PAINTED: ("points",)}
LAST_USED = "choices"  # the kind of record that holds a table's choices, which table_choices.py writes
WORKING_COPIES = 3  # a table with its coded columns and models takes about this many times its frame
_ONE_LARGE_FILE = Lock()  # reading takes several times the size of a file, beyond the budget
MISSING_FILE = message(
    "This link was made on an uploaded file, and the data is not in the link. Upload that file in the sidebar, "
    "and the link's settings will apply to it; or choose an example.",
)
MISSING_POINTS = message(
    "This link was made on painted points, and the data is not in the link. Upload the downloaded points in the "
    "sidebar, and the link's settings will apply to them; or paint new ones on the Boundary page.",
)


@dataclass(frozen=True, eq=False)
class Source:
    """A table and where it came from."""

    title: str
    table: Table
    example: Example | None = None
    options: Mapping[str, Any] = field(default_factory=dict)  # what it was generated or read with
    content: bytes | None = None  # a file's bytes, to read it again with other options
    families: Mapping[str, str] = field(default_factory=dict)  # in place of a guess
    original: "Source | None" = None  # before any edits
    memo: Memo = field(default_factory=lambda: Memo(2))
    identity: object = field(default_factory=object)  # a key for it that does not keep it alive

    @property
    def frame(self) -> pd.DataFrame:
        """Its cells."""
        return self.table.frame

    @cached_property
    def target(self) -> str:
        """The class column, unless the visitor chooses another."""
        if not Edition.of(self.options).takes_lone_class and not self.table.target:
            varied = (name for name in target_candidates(self.frame) if self.frame[name].nunique() > 1)
            return next(varied, None) or guess_target(self.frame)
        return self.table.target or guess_target(self.frame)


@lru_cache(maxsize=24)
def example_source(name: str, **options: float) -> Source:
    X, y = load_example(name, **options)
    table = Table(pd.concat([X, y], axis=1), target=str(y.name))
    return Source(message(EXAMPLES[name].title), table, EXAMPLES[name], options)


@dataclass(frozen=True, eq=False)
class DataSources:
    """The tables that one visitor can name in a link: the examples, their own, and the server's first file.

    >>> sources = DataSources()
    >>> digest = sources.user_store.put(Item("file", b"size,kind\\n1,a\\n2,b", "mine.csv"))
    >>> sources.source(Choices({"data": "upload", "source": digest})).title
    'mine.csv'
    """

    own: Mapping[str, Source] = field(default_factory=dict)  # given from Python, by their value of `data`
    user_store: UserStore = field(default_factory=UserStore)
    shared: UserStore = field(default_factory=UserStore)  # what `nblab FILE` opened, which every visitor sees
    address: str = ""  # of the server, as this visitor reaches it
    lectern: Lectern | None = None  # only a server can run a class

    def source(self, choices: Choices) -> Source:
        """The table that the choices name, with their edits if those are kept and fit it."""
        original = self._original(choices)
        item = self.item(choices["edited"])
        if item is None or item.kind != "edits":
            return original
        edit = partial(_edited, original, item)
        return self.user_store.open(item.digest, original.identity, edit, _size) or original

    def _original(self, choices: Choices) -> Source:
        name = choices["data"]
        if name in EXAMPLES:
            options = {key: choices[key] for key in GENERATOR if key in choices and key in EXAMPLES[name].options}
            return example_source(name, **options)
        if name in self.own:
            return self.own[name]
        item = self.table_item(choices)
        if item is None:
            raise InputError(MISSING_POINTS if name == PAINTED else MISSING_FILE, "data")
        options = known_options(choices["read"]) if name == UPLOAD else {}
        user_store = self.shared if self.shared.get(item.digest) else self.user_store
        return user_store.open(item.digest, frozen(options), partial(_read, item, options), _size)

    def item(self, digest: str | None) -> Item | None:
        """What this visitor may see under a digest."""
        return self.user_store.get(digest) or self.shared.get(digest)

    def table_item(self, choices: Choices) -> Item | None:
        """The file or the points that the choices name. Without `source`, those that were used last."""
        data = choices["data"]
        if data in EXAMPLES:
            return None
        if data == OF_LESSON:
            return lesson_table(choices["lesson"])
        item = self.item(choices["source"] or self._latest(data))
        return item if item and item.kind in KINDS[data] else None

    def _latest(self, data: str) -> str | None:
        return next((link.get("source") for link in self.last_used().values() if link["data"] == data), None)

    def name_of(self, choices: Choices) -> str | None:
        """What a table of the visitor's own is listed under, whichever its version. An example as it came has none."""
        if choices["data"] in EXAMPLES:
            return f"edited {choices['data']}" if self.item(choices["edited"]) else None
        item = self.table_item(choices)
        if item is None or choices["data"] == OF_LESSON:
            return None
        return PAINTED if item.kind == "points" else item.digest

    def last_used(self) -> dict[str, dict[str, str]]:
        """The link parameters that each table was last used with, examples included, the latest first."""
        mine = self.user_store.records(LAST_USED)
        return mine | {name: link for name, link in self.shared.records(LAST_USED).items() if name not in mine}

    def recent(self) -> dict[str, Choices]:
        """The same for the visitor's own tables."""
        return {name: from_link(link)[0] for name, link in self.last_used().items() if name not in EXAMPLES}

    def titles(self, on_screen: Choices | None = None) -> dict[str, str]:
        """What each recent table is called. Those of one name are numbered in the order of their arrival."""
        recent = self.recent()
        if on_screen and (in_use := self.name_of(on_screen)):
            recent[in_use] = on_screen
        items = {name: self.table_item(used) for name, used in recent.items()}
        order = [*self.shared.arrivals(), *self.user_store.arrivals()]
        titles: dict[str, str] = {}
        for name, used in recent.items():
            item = items[name]
            title = title_of(item) if item else used["data"]
            twins = [other.digest for other in items.values() if other and title_of(other) == title]
            if item and len(twins) > 1:
                number = sorted(twins, key=order.index).index(item.digest) + 1
                title = message("{title} ({number})", title=title, number=number)
            titles[name] = message("{title}, edited", title=title) if used["edited"] else title
        return titles

    def close_unused(self, choices: Choices) -> None:
        """Free the large tables that are not on screen."""
        self.user_store.close_large(
            but=[choices[name] for name in ("source", "edited", "new", "new_second", *ATTACHED)]
        )

    def project(self, page: str, choices: Choices) -> Project:
        """A screen, with the items that it is drawn from."""
        link = choices.having(draft=None, source=None, edited=None, **dict.fromkeys(NOT_SHARED)).link()
        shown = choices if page == "lessons" else choices.having(draft=None)
        attached = {name: item for name in ATTACHED if (item := self.item(shown[name]))}
        return Project(page, link, self.table_item(choices), self.item(choices["edited"]), attached)


def known_options(options: Mapping[str, Any] | None) -> dict[str, Any]:
    """Those of a link's reading options that the reader has."""
    return {name: value for name, value in (options or {}).items() if name in OPTIONS}


def title_of(item: Item) -> str:
    """What a table is called on screen."""
    return {"typed": message("Typed cells"), "points": message("Painted points")}.get(item.kind, item.name)


def _read(item: Item, options: Mapping[str, Any]) -> Source:
    if item.kind == "points":
        return Source(title_of(item), Table(frame_of(item), target=CLASS), families=dict.fromkeys(AXES, "gaussian"))
    with working(message("Reading the file")), _ONE_LARGE_FILE if item.size > LARGE else nullcontext():
        return Source(title_of(item), read_table(item.content, **options), options=options, content=item.content)


def _edited(original: Source, item: Item) -> Source | None:
    edits = Edits.of(item)
    if not edits.fits(original.table):
        return None
    try:
        table = replace(edits.applied(original.table), target=original.target)
    except InputError:  # under other reading options, a typed cell may not suit its column
        return None
    return replace(original, table=table, original=original, memo=Memo(2), identity=object())


def _size(source: Source | None) -> int:
    return source.table.memory * WORKING_COPIES if source else 0
