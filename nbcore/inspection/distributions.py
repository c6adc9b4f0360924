"""What one feature looks like in each class."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from nbcore.arrays import Floats, Name, ratio
from nbcore.dirichlet import CountTable
from nbcore.factors.base import Cell
from nbcore.factors.multinomial import BagFactor
from nbcore.factors.numeric import Numeric
from nbcore.model import NaiveBayes
from nbcore.rows import Coded, Rows


def table_of(model: NaiveBayes, column: Name, word: str | None = None) -> tuple[CountTable, int] | None:
    """The table that holds a feature or one of its words, and the value most worth showing. None for a density."""
    factor = model.factor_of(column)
    if isinstance(factor, BagFactor):
        return factor.item_table(factor.bag.items.get_loc(column if word is None else word))
    table = next((table for table in factor.tables() if table.feature == column), None)
    return (table, int(len(table.values) == 2)) if table else None


@dataclass(frozen=True)
class Entry:
    """One smoothed probability, (count + u) / (total + u_total), in class k."""

    k: int
    name: str  # the level or word
    given: str  # "parent = value" under TAN
    count: float
    u: float
    total: float
    u_total: float
    probability: float

    @classmethod
    def of(cls, table: CountTable, k: int, given: int, value: int, name: Any) -> "Entry":
        cell, p = Cell.of(table, given, value), table.probability[k, given, value]
        parent = "" if table.parent is None else f"{table.parent} = {table.given[given]}"
        return cls(k, str(name), parent, cell.count[k], cell.u, cell.total[k], cell.u_total, p)


def entries(
    model: NaiveBayes, column: Name, classes: Sequence[int], words: Sequence[str] = (), most: int = 12
) -> list[Entry]:
    """A feature's commonest levels, or these words of a text, in these classes."""
    found = [(table_of(model, column, word), word) for word in words] or [(table_of(model, column), column)]
    places = [(*place, name) for place, name in found if place]
    if model.factor_of(column).bag is None:
        table = places[0][0]
        common = np.sort(np.argsort(-table.counts.sum(axis=(0, 1)), kind="stable")[:most])
        places = [(table, int(s), table.values[s]) for s in common]
    parents = np.sort(np.argsort(-places[0][0].counts.sum(axis=(0, 2)), kind="stable")[:most])
    return [Entry.of(table, k, p, s, name) for p in parents for table, s, name in places for k in classes]


def densities(model: NaiveBayes, rows: Rows, y: Coded, column: Name) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The fitted curves (k, x, density) and the data's histogram (k, low, high, count, density) of each class."""
    factor, x = model.factor_of(column), rows.numbers(column).astype(float)
    assert isinstance(factor, Numeric)
    i = factor.encoder.columns.index(column)
    low, high = factor.encoder.low[i], factor.encoder.high[i]
    bins = int(np.clip(2 * np.sqrt(len(x)), 6, 24))
    if (x % 1 > 0).any() or high - low > 1e9:
        edges = np.linspace(low, high, bins + 1)
    else:  # whole numbers fall evenly only into bins of a whole width
        width = np.ceil((high - low + 1) / bins)
        edges = low - 0.5 + width * np.arange(np.ceil((high - low + 1) / width) + 1)
    margin = (high - low) * 0.15
    if factor.whole:
        grid = np.unique(np.linspace(0, high + margin + 2, 100).round())
    else:  # the means are added so that no narrow peak falls between two points
        means = factor.estimates(column).get("mean", np.zeros(0))
        grid = np.union1d(np.linspace(low - margin, high + margin, 80), means[:30])
    size = len(y.values)
    counts = np.histogram2d(y.codes, x, [np.arange(size + 1), edges])[0]
    k, at = np.nonzero(counts)
    heights = ratio(counts, counts.sum(axis=1, keepdims=True) * np.diff(edges))
    curves = {"k": np.arange(size).repeat(len(grid)), "x": np.tile(grid, size)}
    bars = {"k": k, "low": edges[at], "high": edges[at + 1], "count": counts[k, at], "density": heights[k, at]}
    return pd.DataFrame(curves | {"density": factor.density(column, grid).ravel()}), pd.DataFrame(bars)


def class_means(rows: Rows, y: Coded, columns: Sequence[Name]) -> Floats:
    """The mean of each numeric column in each class, (K, columns); 0 where a class has no value."""
    x = pd.DataFrame({i: rows.numbers(name) for i, name in enumerate(columns)})
    return x.groupby(y.codes).mean().reindex(range(len(y.values))).fillna(0).to_numpy()


def changed_columns(first: NaiveBayes, second: NaiveBayes) -> list[Name]:
    """The columns of both models for which they learnt different numbers."""

    def learnt(model: NaiveBayes, column: Name) -> Any:
        factor = model.factor_of(column)
        if isinstance(factor, BagFactor):
            return factor.table.probability
        found = table_of(model, column)
        return found[0].probability if found else np.array(list(factor.estimates(column).values()))

    pairs = {name: (learnt(first, name), learnt(second, name)) for name in first.owner_ if name in second.owner_}
    return [name for name, (a, b) in pairs.items() if a.shape != b.shape or not np.allclose(a, b, 1e-10, 0)]
