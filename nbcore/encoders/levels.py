"""A column of levels as codes, and its missing values as terms of w · x."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse

from nbcore.coded.rows import LabelEncoded, Rows
from nbcore.encoders.base import Encoder, describe_terms
from nbcore.errors import InputError
from nbcore.messages import message, quoted
from nbcore.settings import Settings
from nbcore.utils.arrays import Flags, Floats, Ints, Matrix, Name, ratio

GAP = "(gap)"  # the level of a missing value, as stored models and links name it
MISSING = message("(missing)")  # and as it is shown
OTHER = "(other)"
DENSE_LEVELS = 16  # beyond this, indicators are kept sparse


@dataclass(frozen=True, eq=False)
class Levels:
    """The values that training saw in a column, in sorted order.

    >>> rows = Rows.of(pd.DataFrame({"sky": ["sun", "rain", None]}))
    >>> Levels.learn(rows, "sky", Settings()).codes(rows).tolist()
    [1, 0, -1]
    """

    column: Name
    values: list[Any]
    sizes: Any  # the number, or the weight, of the training rows at each level

    @classmethod
    def learn(cls, rows: Rows, column: Name, settings: Settings) -> "Levels":
        """The levels that occur in a column."""
        coded = rows.coded(column)
        sizes = (
            coded.sizes() if rows.weights is None else LabelEncoded(coded.codes, coded.values, rows.weights).totals()
        )
        values = list(compress(coded.values, sizes))
        return cls(column, *with_missing_level(values, sizes[sizes > 0], rows, coded.codes < 0, column, settings))

    @property
    def columns(self) -> list[Name]:
        """Its one column."""
        return [self.column]

    def codes(self, rows: Rows) -> Ints:
        """Each row's level; −1 for a missing value or a level that training never saw."""
        coded = rows.coded(self.column)
        if coded.values == self.values:
            return coded.codes.astype(np.intp)
        known = {value: code for code, value in enumerate(self.values)}
        lookup = [known.get(value, -1) for value in [*coded.values, GAP]]
        return np.array(lookup).take(coded.codes)

    def decode(self, codes: Ints, rng: np.random.Generator) -> Any:
        """Cells that have these codes."""
        return pd.Series([None if value == GAP else value for value in self.values]).array.take(codes)

    def name(self, code: int) -> str:
        """A level as it is shown."""
        return MISSING if self.values[code] == GAP else str(self.values[code])

    def label(self, code: int) -> str:
        """A level with its column's name."""
        return f"{self.column} = {self.name(code)}"

    def terms(self) -> pd.DataFrame:
        """The terms of w · x."""
        labels = [self.label(code) for code in range(len(self.values))]
        return describe_terms([self.column] * len(labels), labels, labels, "level")

    def shares(self) -> Floats:
        """Each level's share of the rows."""
        return ratio(self.sizes, self.sizes.sum())

    @property
    def is_sparse(self) -> bool:
        """Whether its design is."""
        return len(self.values) > DENSE_LEVELS

    def indicators(self, rows: Rows) -> sparse.csr_array:
        """A 1 at each row's level, and nothing for a missing value."""
        codes = self.codes(rows)
        known = np.flatnonzero(codes >= 0)
        return sparse.csr_array((np.ones(len(known)), (known, codes[known])), shape=(len(codes), len(self.values)))

    def design(self, rows: Rows) -> Matrix:
        """The rows as x, for logistic regression. A missing value gets the levels' shares."""
        size, codes = len(self.values), self.codes(rows)
        if not self.is_sparse:
            return np.vstack([np.eye(size), self.shares()])[codes]
        return sparse.vstack([sparse.eye_array(size), sparse.csr_array(self.shares()[None])], format="csr")[codes]


def with_missing_level(
    values: list[Any], sizes: Any, rows: Rows, missing: Flags, column: Name, settings: Settings
) -> tuple[list[Any], Any]:
    """Add the missing values as a last level, where that was asked for and there are any."""
    if column in (settings.gap_levels or ()) and missing.any():
        return [*values, GAP], np.append(sizes, missing.sum() if rows.weights is None else rows.weights[missing].sum())
    return values, sizes


class Switch(Levels):
    """Two levels, mapped in sorted order to 0 and 1."""

    @classmethod
    def learn(cls, rows: Rows, column: Name, settings: Settings) -> Levels:
        """The two levels of a column; if it has not exactly two, plain levels or a refusal."""
        levels = Levels.learn(rows, column, settings)
        values, sizes = levels.values, levels.sizes
        if len(values) > 2 + (GAP in values):
            too_many = message(
                "Column {column} has {values} different values, and Bernoulli needs two; "
                "model it as categorical or binned.",
                column=quoted(column),
                values=len(values),
            )
            raise InputError(too_many, "families")
        if len(values) == 1 and values[0] in (0, 1):
            pair = [False, True] if isinstance(values[0], bool) else [0, 1]
            return cls(column, pair, sizes[0] * (np.arange(2) == values[0]))
        if len(values) == 1:
            return cls(column, [OTHER, *values], np.append(0, sizes))
        return cls(column, values, sizes) if len(values) == 2 else levels

    def terms(self) -> pd.DataFrame:
        label = str(self.column) if self.values == [0, 1] else self.label(1)
        return describe_terms([self.column], [self.column], [label], "switch")

    def design(self, rows: Rows) -> Matrix:
        return super().design(rows)[:, 1:]


# Missing values in columns of many levels, as terms of w · x.
#
# A missing value stands for every level's share. Written into x, each would take a number for every level.


@dataclass(frozen=True, eq=False)
class MissingPart:
    """The part of x that missing values make, as the product `where @ shares`, which is never written out."""

    where: sparse.csr_array  # rows × columns that have missing values
    shares: sparse.csr_array  # those columns × terms

    def of_terms(self, kept: Ints) -> Self:
        """For these terms alone."""
        return type(self)(self.where, self.shares[:, kept])

    def scores(self, w: Floats) -> Floats:
        """What it adds to w · x, as sets of weights × rows."""
        return (self.where @ (self.shares @ w.T)).T

    def totals(self, amounts: Floats, power: int = 1) -> Floats:
        """What it adds to Σ amount × x ** power over the rows, which are the last axis of `amounts`."""
        shares = self.shares if power == 1 else self.shares.power(power)
        return (shares.T @ (self.where.T @ amounts.T)).T


def design_apart(
    encoders: Sequence[Encoder], rows: Rows, designs: Sequence[Callable[[Rows], Matrix]] = ()
) -> tuple[list[Matrix], MissingPart | None]:
    """Each encoder's design without such missing values, and those values apart. `designs` replace the encoders'."""
    parts: list[Matrix] = []
    incomplete: dict[int, Levels] = {}
    for i, encoder in enumerate(encoders):
        if isinstance(encoder, Levels) and encoder.is_sparse:
            parts.append(encoder.indicators(rows))
            if parts[i].size < len(rows):
                incomplete[i] = encoder
        else:
            parts.append(designs[i](rows) if designs else encoder.design(rows))
    if not incomplete:
        return parts, None
    edges = np.cumsum([0, *(part.shape[1] for part in parts)])
    where = np.column_stack([parts[i].sum(axis=1) == 0 for i in incomplete])
    terms = [np.arange(edges[i], edges[i + 1]) for i in incomplete]
    starts = np.cumsum([0, *map(len, terms)])
    values = np.concatenate([encoder.shares() for encoder in incomplete.values()])
    shares = sparse.csr_array((values, np.concatenate(terms), starts), shape=(len(terms), edges[-1]))
    return parts, MissingPart(sparse.csr_array(where, dtype=float), shares)
