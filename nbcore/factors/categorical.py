"""One table a column: p_ks = (count + α) / (present + Sα). Bernoulli and binned columns differ only in encoding."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from nbcore.coded.rows import LabelEncoded, Rows
from nbcore.dirichlet import CountTable
from nbcore.encoders.bins import Bins
from nbcore.encoders.levels import Levels, Switch
from nbcore.factors.base import BLANK, UNSEEN, Contribution, Counted, Factor, Family, Linear, SmoothedCount, logged
from nbcore.messages import message
from nbcore.posterior import difference
from nbcore.settings import MDL, Settings
from nbcore.utils.arrays import Flags, Floats, Ints, Name, choose, ratio
from nbcore.utils.limits import check_pair


@dataclass(frozen=True, eq=False)
class Categorical(Counted):
    """The counts of one column's levels in each class.

    >>> from nbcore import NaiveBayes, load_example
    >>> NaiveBayes().fit(*load_example("tennis")).factor_of("Outlook").counts[:, 0].tolist()
    [[0.0, 2.0, 3.0], [4.0, 3.0, 2.0]]
    """

    encoder: Levels
    parent: Levels | None = None  # only inside a tree, which does the scoring

    def _log_likelihood(self, rows: Rows) -> Floats:
        return with_missing_slot(self.log_table[:, 0]).take(self.encoder.codes(rows), axis=1)

    @cached_property
    def table(self) -> CountTable:
        """The counts of each level, and their prior."""
        levels, parent = self.encoder, self.parent
        own = (self.settings.level_alpha or {}).get(levels.column, {})
        u = np.array([own.get(value, self.settings.alpha) for value in levels.values], dtype=float)
        if parent:
            return CountTable(levels.column, levels.values, self.counts, u, parent.column, parent.values)
        return CountTable(levels.column, levels.values, self.counts, u)

    @classmethod
    def count(
        cls, encoder: Levels, rows: Rows, y: LabelEncoded, settings: Settings, parent: Levels | None = None
    ) -> "Categorical":
        """Add up the rows' weights by class, parent's level and level."""
        # Missing values have code −1, so they fall into an extra first slot on each axis, which is cut off.
        shape = len(y.values), len(parent.values) + 1 if parent else 1, len(encoder.values) + 1
        if parent:
            check_pair(shape[0], [parent.column, encoder.column], [shape[1] - 1, shape[2] - 1], "tan")
        cells = encoder.codes(rows)
        cells += y.codes * np.int32(shape[1] * shape[2]) + 1
        if parent:
            cells += (parent.codes(rows) + 1) * shape[2]
        counts = np.bincount(cells, y.weights, np.prod(shape)).reshape(shape)
        return cls(encoder, settings, counts[:, bool(parent) :, 1:].astype(float), parent)

    def evidence(self, row: Rows, given: int = 0) -> list[Contribution]:
        """`given` is the parent's level, if it has a parent."""
        return self._evidence(row, given) if self.parent else super().evidence(row)

    def _evidence(self, row: Rows, given: int = 0) -> list[Contribution]:
        column, code = self.encoder.column, int(self.encoder.codes(row)[0])
        if code < 0:
            cell = row.series(column).iloc[0]
            name, why = (str(column), BLANK) if pd.isna(cell) else (f"{column} = {cell}", UNSEEN)
            return [self.left_out(column, name, why)]
        name = self.encoder.label(code) + (f" | {self.parent.label(given)}" if self.parent else "")
        return [Contribution(column, name, self.log_table[:, given, code], SmoothedCount.of(self.table, given, code))]

    def _linear(self) -> Linear:
        if isinstance(self.encoder, Switch):
            return yes_no_linear(self)
        return log_linear(self)

    def sample(self, y: Ints, rng: np.random.Generator) -> dict[Name, Any]:
        return {self.encoder.column: self.encoder.decode(self.draw_codes(y, 0, rng), rng)}

    def draw_codes(self, y: Ints, given: Ints | int, rng: np.random.Generator) -> Ints:
        """A random level for each of these classes."""
        return choose(self.table.probability[y, given], rng)

    # Fast path: subtracting a row from the counts equals fitting without it

    def leave_one_out(self, rows: Rows, y: LabelEncoded) -> Floats | None:
        if not isinstance(self.encoder, Bins):
            return self._subtracted(self.encoder.codes(rows), y)
        if self.settings.bins_of(self.encoder.column) == MDL:
            return None
        scores = np.zeros((len(self.counts), len(y)))
        for group, bins in self.encoder.without_each(rows, self.settings):
            recounted = self.count(bins, rows, y, self.settings)
            scores[:, group] = recounted._subtracted(bins.codes(rows)[group], y[group]) if bins.values else np.nan
        return scores

    def _subtracted(self, codes: Ints, y: LabelEncoded) -> Floats:
        """Take each row from its own class's counts. A class with none left uses all classes' counts."""
        counts, u, pooled = self.counts[:, 0], self.table.u, self.counts.sum(axis=(0, 1))
        borrowed = ratio(pooled - 1 + u, pooled.sum() - 1 + u.sum())
        # By the class that scores, by whether the row is its own, and by level.
        own, totals = np.array([[0], [1]]), counts.sum(axis=1)[:, None, None]
        p = np.where(totals > own, ratio(counts[:, None] - own + u, totals - own + u.sum()), borrowed)
        table = logged(p, self.settings)
        # A level that only this row has would be unseen, unless it is the 0 or 1 of a switch.
        if not (isinstance(self.encoder, Switch) and self.encoder.values == [0, 1]):
            table[:, :, pooled == 1] = 0
        if pooled.sum() == 1:
            table[:] = np.nan
        table = with_missing_slot(table)
        scores = table[:, 0].take(codes, axis=1)
        scores[y.codes, np.arange(len(y))] = table[y.codes, 1, codes]
        return scores


@dataclass(frozen=True, eq=False)
class Joined(Factor):
    """Columns of levels that are scored together, so that a missing value in one changes what the others say."""

    nodes: list[Categorical]
    options = ("alpha",)

    @property
    def columns(self) -> Sequence[Name]:
        return [node.encoder.column for node in self.nodes]

    def part(self, column: Name) -> Categorical:
        return self.nodes[self.columns.index(column)]

    def tables(self) -> Sequence[CountTable]:
        return [node.table for node in self.nodes]

    def smoothed(self, settings: Settings) -> Self:
        return replace(self, settings=settings, nodes=[node.smoothed(settings) for node in self.nodes])

    def uses_pooled(self) -> dict[Name, Flags]:
        return {table.feature: table.uses_pooled for table in self.tables()}


def with_missing_slot(table: Floats) -> Floats:
    """Code −1 picks the last entry, so a 0 there leaves missing values out."""
    return np.concatenate([table, np.zeros((*table.shape[:-1], 1))], axis=-1)


def fraction(table: CountTable, k: int, given: int, value: int) -> str:
    """LaTeX for one smoothed probability, from its counts."""
    cell = SmoothedCount.of(table, given, value)
    return rf"\frac{{{cell.count[k]:.10g} + {cell.u:g}}}{{{cell.total[k]:.10g} + {cell.u_total:g}}}"


def log_linear(factor: Counted) -> Linear:
    """The linear form of one table of levels or words: each weight is a log probability."""

    def working(term: int, k: int) -> str:
        return rf"\log {fraction(factor.table, k, 0, term)}"

    w, index = factor.log_table[:, 0], "ki" if factor.bag else "kis"
    return Linear(
        w, np.zeros_like(w), factor.encoder, rf"w_{{{index}}} = \log p_{{{index}}}, \quad b_{{ki}} = 0", working
    )


def yes_no_linear(factor: Counted) -> Linear:
    """The linear form of tables of no and yes: each weight is a log-odds, and the noes go into b."""

    def working(term: int, k: int) -> str:
        return rf"\log {fraction(factor.table, k, term, 1)} - \log {fraction(factor.table, k, term, 0)}"

    no, yes = factor.log_table[..., 0], factor.log_table[..., 1]
    formula = r"w_{ki} = \log\frac{p_{ki}}{1 - p_{ki}}, \quad b_{ki} = \log(1 - p_{ki})"
    return Linear(difference(yes, no), no, factor.encoder, formula, working)


def each(kind: type[Levels]) -> Callable[[Rows, Sequence[Name], Settings], list[Levels]]:
    """One encoder for each column that has any value."""
    return lambda rows, columns, settings: [e for c in columns if (e := kind.learn(rows, c, settings)).values]


CATEGORICAL = Family(
    message("categorical"),
    message("A probability for each level."),
    each(Levels),
    Categorical.count,
    frozenset({"levels", "numbers", "counts"}),
    has_levels=True,
)
BINNED = Family(
    message("binned"),
    message("Numbers cut into bins of equal counts, then treated as levels."),
    each(Bins),
    Categorical.count,
    frozenset({"numbers", "counts"}),
    has_levels=True,
)
