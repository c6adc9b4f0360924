"""What one feature looks like in each class, and how a Gaussian's mean and variance arose."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from nbcore.coded.rows import LabelEncoded, Rows
from nbcore.dirichlet import CountTable, tidy_tables
from nbcore.encoders.levels import Levels
from nbcore.factors.base import SmoothedCount
from nbcore.factors.bernoulli import Presence
from nbcore.factors.complement import Complement
from nbcore.factors.gaussian import Gaussian
from nbcore.factors.multinomial import BagFactor
from nbcore.factors.numeric import Numeric
from nbcore.model import NaiveBayes
from nbcore.utils.arrays import Floats, Name, ratio


def table_of(model: NaiveBayes, column: Name, word: str | None = None) -> tuple[CountTable, int] | None:
    """The table that holds a feature or one of its words, and the value most worth showing. None for a density."""
    factor = model.factor_of(column)
    if isinstance(factor, BagFactor):
        return factor.item_table(factor.bag.items.get_loc(column if word is None else word))
    table = next((table for table in factor.tables() if table.feature == column), None)
    return (table, int(len(table.values) == 2)) if table else None


def levels_of(model: NaiveBayes, column: Name) -> Levels:
    """The levels or bins of a column that has a table of its own."""
    encoder = model.factor_of(column).part(column).encoder
    assert isinstance(encoder, Levels)
    return encoder


def has_dirichlet(model: NaiveBayes, column: Name) -> bool:
    """Whether a column's probabilities are the posterior means of plain counts."""
    factor = model.factor_of(column)
    return factor.is_likelihood and (factor.bag is not None or bool(factor.tables()))


def counts_presence(model: NaiveBayes, column: Name) -> bool:
    """Whether a word or a count column is counted once in each row that has it."""
    return isinstance(model.factor_of(column), Presence)


def uses_complement(model: NaiveBayes, column: Name) -> bool:
    """Whether a class is scored by the counts of all the other classes."""
    return isinstance(model.factor_of(column), Complement)


def uses_alpha(model: NaiveBayes, column: Name) -> bool:
    """Whether α can change a column's distribution."""
    return "alpha" in model.factor_of(column).options


def dirichlet_size(model: NaiveBayes) -> int:
    """How many rows `model.dirichlet()` has, without making them."""
    size = 0
    for factor in model.factors_:
        if isinstance(factor, BagFactor) and factor.is_likelihood:
            size += factor.counts.size
        elif factor.is_likelihood:
            size += sum(table.counts.size for table in factor.tables())
    return size


def estimates(model: NaiveBayes, column: Name) -> dict[str, Floats]:
    """What a density was made from, such as "mean", with a number for each class. Empty for a table."""
    factor = model.factor_of(column)
    return factor.estimates(column) if isinstance(factor, Numeric) else {}


def every_estimate(model: NaiveBayes) -> pd.DataFrame:
    """All that was learnt about every feature: a row for each entry of a table, and for each class of a density.

    >>> from nbcore import load_example
    >>> every_estimate(NaiveBayes().fit(*load_example("iris"))).columns.tolist()
    ['class', 'feature', 'rows', 'mean', 'standard deviation']
    """
    classes = model.classes_.tolist()
    tables = [table for factor in model.factors_ for table in factor.tables()]
    parts = []
    if tables:
        counted = tidy_tables(tables, classes).drop(columns="u_hat")
        joined = any(table.parent is not None for table in tables)
        parts.append(counted if joined else counted.drop(columns=["parent", "parent_value"]))
    fitted = [
        {"class": name, "feature": column} | {field: values[k] for field, values in found.items()}
        for column in model.owner_
        if (found := estimates(model, column))
        for k, name in enumerate(classes)
    ]
    if fitted:
        parts.append(pd.DataFrame(fitted))
    return pd.concat(parts, ignore_index=True) if parts else pd.DataFrame(columns=["class", "feature"])


@dataclass(frozen=True)
class Entry:
    """One smoothed probability, (count + u) / (total + u_total), in class k.

    >>> table = CountTable("sky", ["rain", "sun"], np.array([[[1.0, 5.0]]]), np.ones(2))
    >>> float(Entry.of(table, k=0, given=0, value=1, name="sun").probability)
    0.75
    """

    k: int
    name: str  # the level or word, as a link has it
    label: str  # as it is shown, such as "sky = sun | wind = weak" under TAN
    short_label: str  # such as "sun | weak"
    count: float
    u: float
    total: float
    u_total: float
    probability: float

    @classmethod
    def of(cls, table: CountTable, k: int, given: int, value: int, name: Any) -> "Entry":
        """The entry at these positions of a table."""
        cell = SmoothedCount.of(table, given, value)
        p = table.probability[k, given, value]
        return cls(k, str(name), str(name), str(name), cell.count[k], cell.u, cell.total[k], cell.u_total, p)


def class_entries(model: NaiveBayes, classes: Sequence[int]) -> list[Entry]:
    """The counted class prior, as the entries of a table whose values are the classes."""
    counts = model.class_counts_
    table = CountTable(
        None, list(model.classes_), counts[None, None], np.full(len(counts), model.settings_.class_alpha)
    )
    return [replace(Entry.of(table, 0, 0, k, model.classes_[k]), k=k) for k in classes]


def entries(
    model: NaiveBayes,
    column: Name,
    classes: Sequence[int],
    words: Sequence[str] = (),
    most: int = 12,
    table: CountTable | None = None,
) -> list[Entry]:
    """A feature's commonest levels, or these words of a text, in these classes. Levels may be of another `table`."""
    found = [(table_of(model, column, word), word) for word in words] or [(table_of(model, column), column)]
    places = [(*place, name) for place, name in found if place]
    if model.factor_of(column).bag is None:
        table = table or places[0][0]
        common = np.sort(np.argsort(-table.counts.sum(axis=(0, 1)), kind="stable")[:most])
        places = [(table, int(s), table.values[s]) for s in common]
    parents = np.sort(np.argsort(-places[0][0].counts.sum(axis=(0, 2)), kind="stable")[:most])

    def entry(table: CountTable, k: int, given: int, value: int, name: Any) -> Entry:
        plain = Entry.of(table, k, given, value, name)
        if model.factor_of(column).bag is not None:
            return plain
        levels = [(levels_of(model, column), value)]
        if table.parent is not None:
            levels.append((levels_of(model, table.parent), given))
        label = " | ".join(encoder.label(code) for encoder, code in levels)
        return replace(plain, label=label, short_label=" | ".join(encoder.name(code) for encoder, code in levels))

    return [entry(table, k, p, s, name) for p in parents for table, s, name in places for k in classes]


def densities(model: NaiveBayes, rows: Rows, y: LabelEncoded, column: Name) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The fitted curves (k, x, density) and the data's histogram (k, low, high, count, density) of each class."""
    factor = model.factor_of(column)
    x = rows.numbers(column).astype(float)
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


def class_means(rows: Rows, y: LabelEncoded, columns: Sequence[Name]) -> Floats:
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
        return found[0].probability if found else np.array(list(estimates(model, column).values()))

    pairs = {name: (learnt(first, name), learnt(second, name)) for name in first.owner_ if name in second.owner_}
    return [name for name, (a, b) in pairs.items() if a.shape != b.shape or not np.allclose(a, b, 1e-10, 0)]


@dataclass(frozen=True)
class Moments:
    """One column in one class: mean = total / rows, and plain variance = squares / divisor."""

    rows: float
    total: float
    mean: float
    squares: float  # Σ (x − mean)²
    divisor: float
    variance: float  # the one in use, which sharing, the floor or added variance may have changed

    @property
    def is_plain(self) -> bool:
        """Whether the variance in use is just the squares over the divisor."""
        return self.divisor > 0 and bool(np.isclose(self.variance, self.squares / self.divisor, rtol=1e-6, atol=0))


def moments(model: NaiveBayes, column: Name) -> list[Moments] | None:
    """For each class; None unless the column is Gaussian.

    >>> found = moments(NaiveBayes().fit([[1], [3], [10], [14]], list("aabb")), 0)[1]
    >>> round(found.total), round(found.squares), round(found.variance)
    (24, 8, 4)
    """
    factor = model.factor_of(column) if column in model.owner_ else None  # a block of counts is no column
    if not isinstance(factor, Gaussian):
        return None
    i = list(factor.columns).index(column)
    squares = factor.scatter[:, i] * factor.unit[i] ** 2
    by_class = zip(factor.present[:, i], factor.mean[:, i], squares, factor.sd[:, i], strict=True)
    return [Moments(n, n * mean, mean, scatter, n - model.settings_.ddof, sd**2) for n, mean, scatter, sd in by_class]
