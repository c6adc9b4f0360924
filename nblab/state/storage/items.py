"""The things that a visitor makes: files, edits to their cells, and painted points.

An item never changes, so an address can name it by its content.
"""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from hashlib import sha256
from typing import Any, Literal, Self, TypeAlias

import numpy as np
import pandas as pd

from nbcore.tables import Table
from nblab.state.links.params import BRUSHES

ItemKind: TypeAlias = Literal["file", "typed", "points", "edits", "lesson"]
DIGEST_LENGTH = 12  # it only has to tell one visitor's items apart

Cells: TypeAlias = Mapping[str, Any]
Points: TypeAlias = list[list[Any]]  # each is its x, its y and the place of its class in BRUSHES
REACH = 4.0  # the plane of painted points spans ± this on both axes
MAX_PAINTED_POINTS = 600
AXES = ("x1", "x2")
CLASS = "class"


@dataclass(frozen=True, eq=False)
class Item:
    """A file's bytes, typed cells, painted points, a set of edits or a lesson.

    >>> Item("file", b"a,b", "mine.csv").digest == Item("file", b"a,c", "mine.csv").digest
    False
    """

    kind: ItemKind
    content: bytes = field(repr=False)
    name: str = ""

    @cached_property
    def digest(self) -> str:
        """Its name in an address."""
        hashed = sha256(json.dumps([self.kind, self.name]).encode())
        hashed.update(self.content)
        return hashed.hexdigest()[:DIGEST_LENGTH]

    @property
    def size(self) -> int:
        """In bytes."""
        return len(self.content)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Item) and other.digest == self.digest

    def __hash__(self) -> int:
        return hash(self.digest)


class StoredItem(Item):
    """An item whose content is read when it is asked for, so that listing tables reads none of them."""

    _size: int
    _read: Callable[[], bytes]

    def __init__(self, kind: str, name: str, digest: str, size: int, read: Callable[[], bytes]) -> None:
        vars(self).update(kind=kind, name=name, digest=digest, _size=size, _read=read)

    @property
    def content(self) -> bytes:
        """Raises InputError if the item has been removed."""
        return self._read()

    @property
    def size(self) -> int:
        """In bytes."""
        return self._size


def as_json(value: Any) -> bytes:
    """JSON in which equal values give equal bytes."""
    return json.dumps(value, sort_keys=True, separators=(",", ":"), allow_nan=False).encode()


@dataclass(frozen=True)
class Edits:
    """Changed cells, and added and deleted rows. Rows count from 0 in the original table, which has this `shape`.

    >>> first = Edits([3, 2]).then(deleted=[0])
    >>> first.then(cells={0: {"x": 7}})
    Edits(shape=[3, 2], cells={1: {'x': 7}}, added=[], deleted=[0])
    """

    shape: list[int]
    cells: dict[int, Cells] = field(default_factory=dict)
    added: list[Cells] = field(default_factory=list)
    deleted: list[int] = field(default_factory=list)

    def __bool__(self) -> bool:
        return bool(self.cells or self.added or self.deleted)

    def then(
        self, cells: Mapping[int, Cells] | None = None, added: Sequence[Cells] = (), deleted: Sequence[int] = ()
    ) -> Self:
        """With more changes, whose rows are counted in the table as these edits leave it."""
        gone = set(self.deleted)
        left = [row for row in range(self.shape[0]) if row not in gone]
        changed = dict(self.cells)
        new_rows = list(self.added)
        for at, row in (cells or {}).items():
            if at < len(left):
                changed[left[at]] = {**changed.get(left[at], {}), **row}
            else:
                new_rows[at - len(left)] = {**new_rows[at - len(left)], **row}
        gone |= {left[at] for at in deleted if at < len(left)}
        new_rows = [row for at, row in enumerate(new_rows, len(left)) if at not in deleted]
        changed = {at: row for at, row in changed.items() if at not in gone}
        return replace(self, cells=changed, added=[*new_rows, *added], deleted=sorted(gone))

    def fits(self, table: Table) -> bool:
        """Whether the table has the rows and columns that were edited."""
        named = {name for row in [*self.cells.values(), *self.added] for name in row}
        return list(table.frame.shape) == self.shape and named <= set(table.frame.columns)

    def applied(self, table: Table) -> Table:
        """The edited table, in which no column is guessed anew."""
        return table.edited(self.cells, self.added, self.deleted)

    def item(self) -> Item:
        """The edits as they are kept."""
        return Item("edits", as_json(asdict(self)))

    @classmethod
    def of(cls, item: Item) -> Self:
        """The edits that were kept."""
        return cls.from_json(json.loads(item.content))

    @classmethod
    def from_json(cls, saved: Any) -> Self:
        """Raises ValueError, KeyError, TypeError or AttributeError for anything but edits."""
        cells = {int(at): row for at, row in saved["cells"].items()}
        edits = cls(list(saved["shape"]), cells, list(saved["added"]), list(saved["deleted"]))
        rows, _columns = edits.shape
        if not all(type(at) is int and 0 <= at < rows for at in [*cells, *edits.deleted]):
            raise ValueError("an edit lies outside the table")
        values = [value for row in [*cells.values(), *edits.added] for value in row.values()]
        if any(isinstance(value, list | dict) for value in values):
            raise ValueError("a cell holds more than one value")
        return edits


def points_item(points: Any) -> Item:
    """The points that lie on the plane, as they are kept. Raises ValueError or TypeError for anything but points.

    >>> points_item([[0.5, 1, 0], [99, 0, 1]]).content
    b'[[0.5,1.0,0]]'
    """
    array = np.array(points, dtype=float).reshape(-1, 3)
    inside = (np.abs(array[:, :2]) <= REACH).all(axis=1) & np.isin(array[:, 2], range(len(BRUSHES)))
    return Item("points", as_json([[x, y, int(brush)] for x, y, brush in array[inside][:MAX_PAINTED_POINTS].tolist()]))


def frame_of(item: Item) -> pd.DataFrame:
    """Kept points as a table."""
    array = np.array(json.loads(item.content), dtype=float).reshape(-1, 3)
    classes = pd.array([BRUSHES[int(brush)] for brush in array[:, 2]], dtype="str")
    return pd.DataFrame({AXES[0]: array[:, 0], AXES[1]: array[:, 1], CLASS: classes})


def points_of(frame: pd.DataFrame) -> Points:
    """The rows of a painted or generated table that fit on the plane."""
    brushes = frame[CLASS].map({name: place for place, name in enumerate(BRUSHES)})
    return json.loads(points_item(np.column_stack([frame[list(AXES)].round(3), brushes.astype(float)])).content)
