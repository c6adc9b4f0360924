"""A column of levels, as codes."""

from dataclasses import dataclass
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from nbcore.arrays import Flags, Floats, Ints, Matrix, Name, ratio
from nbcore.encoders.base import describe_terms
from nbcore.errors import InputError
from nbcore.messages import message, quoted
from nbcore.rows import Coded, Rows
from nbcore.settings import Settings

GAP = "(gap)"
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
        sizes = coded.sizes() if rows.weights is None else Coded(coded.codes, coded.values, rows.weights).totals()
        values = list(compress(coded.values, sizes))
        return cls(column, *with_gaps(values, sizes[sizes > 0], rows, coded.codes < 0, column, settings))

    @property
    def columns(self) -> list[Name]:
        """Its one column."""
        return [self.column]

    def codes(self, rows: Rows) -> Ints:
        """Each row's level; −1 for a gap or a level that training never saw."""
        coded = rows.coded(self.column)
        if coded.values == self.values:
            return coded.codes.astype(np.intp)
        known = {value: code for code, value in enumerate(self.values)}
        lookup = [known.get(value, -1) for value in [*coded.values, GAP]]
        return np.array(lookup).take(coded.codes)

    def decode(self, codes: Ints, rng: np.random.Generator) -> Any:
        """Cells that have these codes."""
        return pd.Series([None if value == GAP else value for value in self.values]).array.take(codes)

    def label(self, code: int) -> str:
        """A level with its column's name."""
        return f"{self.column} = {self.values[code]}"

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
        """A 1 at each row's level, and nothing for a gap."""
        codes = self.codes(rows)
        known = np.flatnonzero(codes >= 0)
        return sparse.csr_array((np.ones(len(known)), (known, codes[known])), shape=(len(codes), len(self.values)))

    def design(self, rows: Rows) -> Matrix:
        """The rows as x, for logistic regression. A gap gets the levels' shares."""
        size, codes = len(self.values), self.codes(rows)
        if not self.is_sparse:
            return np.vstack([np.eye(size), self.shares()])[codes]
        return sparse.vstack([sparse.eye_array(size), sparse.csr_array(self.shares()[None])], format="csr")[codes]


def with_gaps(
    values: list[Any], sizes: Any, rows: Rows, gaps: Flags, column: Name, settings: Settings
) -> tuple[list[Any], Any]:
    """Add the gaps as a last level, where that was asked for and there are any."""
    if column in (settings.gap_levels or ()) and gaps.any():
        return [*values, GAP], np.append(sizes, gaps.sum() if rows.weights is None else rows.weights[gaps].sum())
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
                "bernoulli-needs-two",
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
