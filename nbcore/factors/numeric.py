"""Densities on numbers: what the Gaussian, Poisson and kernel families share, and a new one starts from."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from math import isnan
from typing import Self

import numpy as np

from nbcore.coded.rows import LabelEncoded, Rows
from nbcore.encoders.numbers import Numbers
from nbcore.errors import InputError
from nbcore.factors.base import BLANK, Contribution, Factor, Family
from nbcore.messages import Message, message, quoted
from nbcore.settings import Settings
from nbcore.utils.arrays import Flags, Floats, Name


@dataclass(frozen=True, eq=False)
class Numeric(Factor):
    """A block of columns of numbers, each with a density of its own in each class.

    A subclass adds a field for each statistic, as an array (K, columns), and writes `estimate` and `log_density`.
    """

    encoder: Numbers
    present: Floats  # (K, columns): the rows that have a value
    whole = False  # True if only the counts 0, 1, 2, … have a probability

    @abstractmethod
    def log_density(self, i: int, x: Floats) -> Floats:
        """log p(x | class) of column i, (K, len(x)), where no value is missing."""

    @staticmethod
    def estimate(x: Floats, weights: Floats, extent: float) -> Sequence[float]:
        """The statistics of one class's sorted values, in the fields' order. `extent` is the column's range."""
        raise NotImplementedError("A density needs either `estimate` or a `count` of its own.")

    @classmethod
    def count(cls, encoder: Numbers, rows: Rows, y: LabelEncoded, settings: Settings) -> Self:
        """Estimate each column in each class."""
        present, estimates = [], []
        for name, mean, extent in zip(encoder.columns, encoder.mean, encoder.unit, strict=True):
            cls.check_values(name, rows.numbers(name))
            column = SortedColumn.of(rows, name, y)
            # Before EM's first step, the rows that have a class may have no value here.
            samples = column.by_class() if len(column.x) else [(np.array([mean]), np.ones(1))] * len(y.values)
            present.append(column.y.totals())
            estimates.append([cls.estimate(x, weights, extent) for x, weights in samples])
        return cls(encoder, settings, np.array(present, dtype=float).T, *np.array(estimates, dtype=float).T)

    @classmethod
    def check_values(cls, name: Name, x: Floats) -> None:
        """Refuse a value that is no count, if the density is `whole`."""
        if cls.whole and (bad := x[(x < 0) | (np.floor(x) < x) | (x > 2**53)]).size:
            no_count = message(
                "Column {column} holds {value:g}, and {family} needs counts (0, 1, 2, …); "
                "correct it, or model the column as gaussian.",
                column=quoted(name),
                value=float(bad[0]),
                family=cls.__name__,
            )
            raise InputError(no_count, "families")

    @classmethod
    def statistics(cls) -> list[str]:
        """The names of the fields that a subclass adds."""
        return [field.name for field in fields(cls)[len(fields(Numeric)) :]]

    def estimates(self, column: Name) -> dict[str, Floats]:
        """What a column's density was made from, by name, with a number for each class."""
        i = self.encoder.columns.index(column)
        return {message("rows"): self.present[:, i]} | {name: getattr(self, name)[:, i] for name in self.statistics()}

    def formula(self, i: int, k: int, x: float) -> str:
        """The density of column i in class k, as a worked solution writes it."""
        numbers = ", ".join(f"{getattr(self, name)[k, i]:.5g}" for name in self.statistics())
        return f"{type(self).__name__}({x:.6g}; {numbers})"

    def parameters(self) -> int:
        return self.present.size * len(self.statistics())

    def groups(self) -> list[Sequence[Name]]:
        return [[name] for name in self.columns]

    def group_scores(self, rows: Rows) -> Iterator[Floats]:
        for i, name in enumerate(self.columns):
            x = rows.numbers(name).astype(float)
            self.check_values(name, x)
            missing = np.isnan(x)
            if missing.any():
                scores = np.zeros((len(self.present), len(rows)))
                scores[:, ~missing] = self.log_density(i, x[~missing])
                yield scores
            else:
                yield self.log_density(i, x)

    def _log_likelihood(self, rows: Rows) -> Floats:
        return sum(self.group_scores(rows), np.zeros((len(self.present), len(rows))))

    def _evidence(self, row: Rows) -> list[Contribution]:
        return [self._line(i, row, scores[:, 0]) for i, scores in enumerate(self.group_scores(row))]

    def _line(self, i: int, row: Rows, log: Floats) -> Contribution:
        name = self.columns[i]
        x = float(row.numbers(name)[0])
        if isnan(x):
            return Contribution(name, str(name), log, left_out=BLANK)
        source = [self.formula(i, k, x) for k in range(len(self.present))]
        return Contribution(name, f"{name} = {x:.12g}", log, source=source)

    def density(self, column: Name, x: Floats) -> Floats:
        """p(x | class) of a column, (K, len(x))."""
        self.check_values(column, x)
        return np.exp(self.log_density(self.encoder.columns.index(column), x))

    def uses_pooled(self) -> dict[Name, Flags]:
        unseen = self.present.T == 0
        return {self.columns[i]: unseen[i] for i in np.flatnonzero(unseen.any(axis=1)).tolist()}


@dataclass(frozen=True, eq=False)
class SortedColumn:
    """The values of a column that count, in rising order, with their weights and classes."""

    x: Floats
    weights: Floats
    y: LabelEncoded

    @classmethod
    def of(cls, rows: Rows, name: Name, y: LabelEncoded) -> Self:
        """Leave out the missing values, and the rows of weight 0."""
        x = rows.numbers(name).astype(float)
        weights = np.ones(len(y)) if y.weights is None else y.weights
        order = np.argsort(x)
        order = order[~np.isnan(x[order]) & (weights[order] > 0)]
        return cls(x[order], weights[order], y[order])

    def by_class(self) -> list[tuple[Floats, Floats]]:
        """Each class's values and weights. A class that has none gets those of all the classes."""
        members = [self.y.codes == k for k in range(len(self.y.values))]
        return [(self.x[own], self.weights[own]) if own.any() else (self.x, self.weights) for own in members]


def density_family(density: type[Numeric], name: Message, about: Message) -> Family:
    """The family of a density. A constant column is left out, unless it is a count, whose rate is still defined."""

    def encoders(rows: Rows, columns: Sequence[Name], settings: Settings) -> list[Numbers]:
        return Numbers.learn(rows, columns, constants=density.whole)

    reads = frozenset({"counts"} if density.whole else {"numbers", "counts"})
    return Family(name, about, encoders, density.count, reads, density=density)
