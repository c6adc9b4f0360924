"""A table with its class column chosen."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from nbcore import InputError
from nbcore.arrays import Floats, Ints, sample_every_class, sample_rows
from nbcore.classes import labels
from nbcore.factors import IGNORE
from nbcore.kinds import Kind, kind_of
from nbcore.plan import suitable
from nbcore.rows import Coded, Rows
from nbcore.target import class_column, wants_bins
from nbcore.tokens import is_chinese
from nblab.study.cache import Memo, cached, cached_property
from nblab.study.sizes import USUAL_ROWS, row_cost, sample_size
from nblab.study.sources import Source

DEFAULT_CLASS_BINS = 3
SMALL_TABLE = 100_000  # cells; more results are kept for such a table


@dataclass(frozen=True, eq=False)
class Dataset:
    """The features and the class, with a memo for all that is computed from them."""

    frame: pd.DataFrame  # the features, and the class column as it was read
    target: str
    rows: Rows
    y: Coded
    bins: int | None  # that a numeric class column was cut into
    edges: Any
    memo: Memo
    repeats: bool = False  # whether a row of weight w is w cases, which folds and samples may part
    reserved: Floats | None = None  # each row's weight in the test split, which `y` lacks
    merged: Mapping[str, str] = field(default_factory=dict)  # a class of the table, and the class that it counts as

    @cached_property
    def columns(self) -> pd.Index:
        """The features' names."""
        return self.frame.columns.drop(self.target)

    @cached_property
    def X(self) -> pd.DataFrame:
        """The features. Few views need them as a frame, which costs a kilobyte for each column of a sparse table."""
        return self.frame.drop(columns=self.target)

    @cached_property
    def kinds(self) -> dict[str, Kind]:
        """What each column holds."""
        if self.rows.is_sparse:
            return dict.fromkeys(self.rows.names, Kind.NUMBER)
        return {name: kind_of(self.rows, name) for name in self.rows.names}

    @cached_property
    def row_cost(self) -> float:
        """How much work a row is, where a number is 1."""
        return row_cost(self.rows, self.kinds)

    @cached_property
    def _suitable(self) -> dict[str, list[str]]:
        return {}

    @cached_property
    def has_chinese_text(self) -> bool:
        """Whether a column holds texts in Chinese."""
        return any(kind is Kind.TEXT and is_chinese(self.X[name]) for name, kind in self.kinds.items())

    def families_for(self, column: str) -> list[str]:
        """The families that can model a column."""
        if column not in self._suitable:
            try:
                self._suitable[column] = suitable(self.rows, column, self.kinds[column])
            except InputError:  # a column with 1e308 can still be left out
                self._suitable[column] = [IGNORE]
        return self._suitable[column]

    @cached_property
    def labelled(self) -> int:
        """How many rows have a class and count; with frequencies, how many cases they stand for."""
        return int(self._cases.sum())

    @cached_property
    def _cases(self) -> Ints:
        known = (self.y.codes >= 0).astype(np.int64)
        if self.y.weights is None:
            return known
        return known * (self.y.weights.astype(np.int64) if self.repeats else self.y.weights > 0)

    @cached_property
    def unlabelled(self) -> int:
        """How many rows have no class."""
        return len(self._without_class)

    @cached_property
    def _without_class(self) -> Ints:
        unknown = self.y.codes < 0
        return np.flatnonzero(unknown if self.y.weights is None else unknown & (self.y.weights > 0))

    @cached_property
    def picked(self) -> Ints:
        """The rows for all that is slower than counting: those with a class, or a seeded sample with every class.

        With frequencies, a row is there once for each of its cases.
        """
        known = np.flatnonzero(self._cases)
        most = sample_size(self.row_cost, len(self.y.values))
        if not self.repeats:
            return known[sample_every_class(self.y.codes[known], most)]
        ends = self._cases[known].cumsum()
        firsts = ends[np.unique(self.y.codes[known], return_index=True)[1]] - 1
        return known[ends.searchsorted(np.union1d(sample_rows(int(ends[-1]), most), firsts), "right")]

    @cached_property
    def sample(self) -> tuple[Rows, Coded]:
        """The picked rows, and their classes."""
        y = self.y[self.picked]
        if self.repeats or (y.weights is not None and (y.weights == 1).all()):
            y = replace(y, weights=None)
        whole = np.array_equal(self.picked, np.arange(len(self.rows)))
        return (self.rows if whole else self.rows.take(self.picked)), y

    @cached_property
    def sample_with_unlabelled(self) -> tuple[Rows, Coded]:
        """The sample, and after it the rows without a class, or a seeded sample of them, for EM."""
        unknown = self._without_class
        most = max(len(self.picked), USUAL_ROWS[0])
        positions = np.concatenate([self.picked, unknown[sample_rows(len(unknown), most)]])
        y = self.y[positions]
        if self.repeats and y.weights is not None:
            y.weights[: len(self.picked)] = 1
        return self.rows.take(positions), y

    def row(self, number: int) -> dict[str, Any]:
        """The cells of a row, counted from 1, without its gaps."""
        if self.rows.is_sparse:
            values = self.rows.take(np.array([number - 1])).signed(self.rows.names).toarray()[0]
            return dict(zip(self.rows.names, values.tolist(), strict=True))
        values = self.X.iloc[[number - 1]].to_numpy(dtype=object)[0]
        cells = {
            name: cell.item() if isinstance(cell, np.generic) else cell
            for name, cell in zip(self.rows.names, values, strict=True)
        }
        return {name: cell for name, cell in cells.items() if not pd.isna(cell)}


@cached()
def has_many_values(source: Source, target: str) -> bool:
    """Whether a class column is a measurement, which is better cut into bins."""
    return wants_bins(source.frame[target])


@cached()
def dataset_of(source: Source, target: str, bins: int | None, merge: Mapping[str, str] | None = None) -> Dataset:
    """`bins` cuts a numeric class column: None if it has many values, 0 never."""
    frame = source.frame
    if bins is None and has_many_values(source, target):
        bins = DEFAULT_CLASS_BINS
    bins = max(bins, 2) if bins and frame[target].dtype.kind in "iuf" else None
    column, edges = class_column(frame[target], bins)
    memo = Memo(24 if frame.size < SMALL_TABLE else 6)
    y, merged = merge_classes(labels(column, len(frame)), merge or {})
    if source.table.matrix is not None and target == frame.columns[-1]:
        rows = Rows(source.table.matrix, frame.columns[:-1])
    else:
        rows = Rows.of(frame.drop(columns=target))
    return Dataset(frame, target, rows, y, bins, edges, memo, merged=merged)


def merge_classes(y: Coded, merge: Mapping[str, str]) -> tuple[Coded, dict[str, str]]:
    """The classes after merging, and the part of `merge` that fits: no chains, and two classes left.

    >>> merge_classes(labels(["a", "b", "c"], 3), {"c": "a", "z": "a"})[1]
    {'c': 'a'}
    """
    place = {str(value): k for k, value in enumerate(y.values)}
    merged = {part: whole for part, whole in merge.items() if part in place and whole in place and whole not in merge}
    if not merged or len(place) - len(merged) < 2:
        return y, {}
    codes = np.array([*(place[merged.get(name, name)] for name in place), -1], dtype=y.codes.dtype)
    return Coded(codes[y.codes], y.values, y.weights).compact(), merged
