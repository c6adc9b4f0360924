"""A table, and a table with its class column chosen."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
import pandas as pd

from nbcore.arrays import Ints, sample_every_class
from nbcore.examples import EXAMPLES, Example, load_example
from nbcore.kinds import Kind, kind_of
from nbcore.plan import suitable
from nbcore.rows import Coded, Rows, labels
from nbcore.tables import Table
from nbcore.target import class_column, guess_target, wants_bins
from nbui.memo import Memo

SAMPLE_CELLS = 2_000_000
SAMPLE_ROWS = (2000, 20_000)
TEXT_WIDTH = 300  # a text column costs about as much as this many numbers
DEFAULT_CLASS_BINS = 3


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

    @property
    def frame(self) -> pd.DataFrame:
        return self.table.frame

    @cached_property
    def target(self) -> str:
        return self.table.target or guess_target(self.frame)

    def dataset(self, target: str, bins: int | None) -> "Dataset":
        """`bins` cuts a numeric class column: None if it has many values, 0 never."""
        return self.memo.get("dataset", (target, bins), lambda: Dataset.of(self.frame, target, bins))


@lru_cache(maxsize=24)
def example_source(name: str, **options: float) -> Source:
    X, y = load_example(name, **options)
    table = Table(pd.concat([X, y], axis=1), target=str(y.name))
    return Source(EXAMPLES[name].title, table, EXAMPLES[name], options)


@dataclass(frozen=True, eq=False)
class Dataset:
    X: pd.DataFrame
    target: str
    rows: Rows
    y: Coded
    bins: int | None
    edges: Any
    memo: Memo

    @classmethod
    def of(cls, frame: pd.DataFrame, target: str, bins: int | None) -> "Dataset":
        numeric = frame[target].dtype.kind in "iuf"
        bins = (DEFAULT_CLASS_BINS if wants_bins(frame[target]) else None) if bins is None else bins
        bins = max(bins, 2) if bins and numeric else None
        column, edges = class_column(frame[target], bins)
        X = frame.drop(columns=target)
        return cls(X, target, Rows.of(X), labels(column, len(X)), bins, edges, Memo(24 if X.size < 1e5 else 6))

    @cached_property
    def kinds(self) -> dict[str, Kind]:
        return {name: kind_of(self.rows, name) for name in self.X.columns}

    @cached_property
    def _suitable(self) -> dict[str, list[str]]:
        return {}

    def families_for(self, column: str) -> list[str]:
        if column not in self._suitable:
            self._suitable[column] = suitable(self.rows, column, self.kinds[column])
        return self._suitable[column]

    @cached_property
    def labelled(self) -> int:
        return int(self.y.sizes().sum())

    @cached_property
    def picked(self) -> Ints:
        """The rows for all that is slower than counting: those with a class, or a seeded sample with every class."""
        known = np.flatnonzero(self.y.codes >= 0)
        width = sum(TEXT_WIDTH if kind == Kind.TEXT else 1 for kind in self.kinds.values())
        most = int(np.clip(SAMPLE_CELLS / max(width, 1) / max(len(self.y.values) / 4, 1), *SAMPLE_ROWS))
        return known[sample_every_class(self.y.codes[known], most)]

    @cached_property
    def sample(self) -> tuple[Rows, Coded]:
        whole = len(self.picked) == len(self.rows)
        return (self.rows, self.y) if whole else (self.rows.take(self.picked), self.y[self.picked])

    def row(self, number: int) -> dict[str, Any]:
        """The cells of a row, counted from 1, without its gaps."""
        cells = self.X.iloc[[number - 1]].to_dict("records")[0] if self.X.shape[1] else {}
        return {name: cell for name, cell in cells.items() if not pd.isna(cell)}
