"""Columns that are used as the numbers they are."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress

import numpy as np
import pandas as pd

from nbcore.coded.rows import LARGEST, Rows
from nbcore.encoders.base import describe_terms
from nbcore.utils.arrays import Floats, Name, blocks, ratio

NARROWEST = 1e-300  # a smaller range cannot be divided by, so the column counts as constant


@dataclass(frozen=True, eq=False)
class Numbers:
    """Each column's least, greatest and mean value in training.

    >>> Numbers.learn(Rows.of([[1, 7], [3, 7]]), [0, 1])[0].columns
    [0]
    """

    columns: list[Name]
    low: Floats
    high: Floats
    mean: Floats

    @classmethod
    def learn(cls, rows: Rows, columns: Sequence[Name], constants: bool = False) -> "list[Numbers]":
        """One block of the columns that have values, or none. Constant ones stay only on request."""
        low, high, mean = _extents(rows, columns)
        kept = (high - low > NARROWEST) | (constants & (low <= high))
        return [cls(list(compress(columns, kept)), low[kept], high[kept], mean[kept])] if kept.any() else []

    @cached_property
    def unit(self) -> Floats:
        """Each column's range, or 1 for a constant."""
        return np.where(self.high - self.low > NARROWEST, self.high - self.low, 1)

    def blocks(self, rows: Rows, depth: int = 1, origin: Floats | None = None) -> Iterator[tuple[slice, Floats]]:
        """Unchecked: a caller that meets a number which is not finite must call `check`."""
        stack = rows.stacked(self.columns)
        return blocks([rows.unchecked(name) for name in self.columns] if stack is None else stack, depth, origin)

    def depth_for(self, classes: int) -> int:
        """The `depth` of blocks whose rows each get a number for every class too."""
        return 1 + classes // len(self.columns)

    def check(self, rows: Rows) -> None:
        """Refuse infinite numbers."""
        if _checked_stack(rows, self.columns) is None:
            for name in self.columns:
                rows.numbers(name)

    def terms(self) -> pd.DataFrame:
        """One term of w · x for each column."""
        return describe_terms(self.columns, self.columns, [str(name) for name in self.columns], "number")

    def design(self, rows: Rows) -> Floats:
        """The rows as x, for logistic regression."""
        stack = _checked_stack(rows, self.columns)
        x = np.array([rows.numbers(name) for name in self.columns] if stack is None else stack, dtype=float)
        np.copyto(x, self.mean[:, None], where=np.isnan(x))
        return x.T


@dataclass(frozen=True, eq=False)
class WithSquares:
    """The terms x, then the terms x², of a block of numbers."""

    numbers: Numbers

    @property
    def columns(self) -> list[Name]:
        return self.numbers.columns

    def terms(self) -> pd.DataFrame:
        squares = [f"{name}²" for name in self.columns]
        return pd.concat([self.numbers.terms(), describe_terms(self.columns, squares, squares, "square")])

    @np.errstate(over="ignore")
    def design(self, rows: Rows) -> Floats:
        x = self.numbers.design(rows)
        return np.hstack([x, x**2])


def _checked_stack(rows: Rows, columns: Sequence[Name]) -> Floats | None:
    """A wide table's columns as one array, unless it holds a number that `Rows.numbers` would refuse."""
    stack = rows.stacked(columns)
    return None if stack is None or (np.abs(stack) > LARGEST).any() else stack


def _extents(rows: Rows, columns: Sequence[Name]) -> Floats:
    """The `_extent` of each column: (3, columns)."""
    x = _checked_stack(rows, columns)
    if x is None:
        return np.reshape([_extent(rows, name) for name in columns], (-1, 3)).T
    weights = np.ones(len(rows)) if rows.weights is None else rows.weights / rows.weights.sum()
    present = ~np.isnan(x)
    mean = ratio(np.where(present, x, 0) @ weights, present @ weights, np.nan)
    return np.array([np.fmin.reduce(x, axis=1, initial=np.nan), np.fmax.reduce(x, axis=1, initial=np.nan), mean])


def _extent(rows: Rows, name: Name) -> tuple[float, float, float]:
    """The least, greatest and mean value; NaN if there are only missing values."""
    x = rows.unchecked(name)
    low, high = (float(x.min()), float(x.max())) if len(x) else (np.nan, np.nan)
    weights = rows.weights
    if not -LARGEST <= low <= high <= LARGEST:  # a missing value, or a number that `numbers` refuses
        present = ~np.isnan(x)
        if not present.any():
            return np.nan, np.nan, np.nan
        x = rows.numbers(name)[present]
        weights = None if weights is None else weights[present]
        low, high = float(x.min()), float(x.max())
    return low, high, float(x.sum(dtype=float)) / len(x) if weights is None else float(x @ (weights / weights.sum()))
