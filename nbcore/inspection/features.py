"""What kind of thing each of a model's columns is, and how much it says about the class."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from nbcore.coded.rows import LabelEncoded, Rows
from nbcore.encoders.bags import Bag
from nbcore.encoders.bins import Bins
from nbcore.encoders.levels import GAP, OTHER, Levels
from nbcore.factors.base import Factor
from nbcore.factors.bernoulli import Presence
from nbcore.factors.categorical import Categorical
from nbcore.factors.multinomial import class_totals
from nbcore.factors.numeric import Numeric
from nbcore.factors.plan import used_columns
from nbcore.model import NaiveBayes
from nbcore.utils.arrays import BLOCK_CELLS, Floats, Name, as_objects, n_log_n, ratio
from nbcore.utils.progress import check_cancelled

MAX_PLAIN_LEVELS = 20  # of a column whose bits are not corrected for chance
SHUFFLES = 3


@dataclass(frozen=True)
class Feature:
    """One column, as a model treats it.

    >>> from nbcore import load_example
    >>> Feature.of(NaiveBayes().fit(*load_example("tennis")), "Wind").levels
    ['Strong', 'Weak']
    """

    name: Name
    family: str
    is_text: bool
    in_bag: bool  # a text, or a count that shares its total with other columns
    whole: bool  # only whole numbers have a probability
    levels: list[Any] | None  # those that a row can have; None for a number or a text
    nearest_counted: str  # the family to offer if counts are wanted

    @classmethod
    def of(cls, model: NaiveBayes, name: Name) -> "Feature":
        """Describe one column of a fitted model."""
        factor = model.factor_of(name)
        encoder = factor.part(name).encoder
        levels = None
        if isinstance(encoder, Levels) and not isinstance(encoder, Bins):
            levels = [level for level in encoder.values if level not in (GAP, OTHER)]
        return cls(
            name,
            family=model.settings_.families[name],
            is_text=name in model.settings_.text,
            in_bag=factor.bag is not None,
            whole=reads_counts(factor),
            levels=levels,
            nearest_counted="binned" if isinstance(factor, Numeric) else "multinomial",
        )


def reads_counts(factor: Factor) -> bool:
    """Whether its numbers are counts."""
    return factor.bag is not None or (isinstance(factor, Numeric) and factor.whole)


def text_columns(model: NaiveBayes) -> list[Name]:
    return [name for name in model.settings_.text if name in model.owner_]


def count_columns(model: NaiveBayes) -> list[Name]:
    """The columns of numbers that are counted together in a bag."""
    texts = set(model.settings_.text)
    return [name for factor in model.factors_ if factor.bag for name in factor.columns if name not in texts]


def uses_tfidf(model: NaiveBayes) -> bool:
    """Whether some of its counts are sums of TF-IDF values."""
    return any(factor.bag is not None and factor.bag.idf is not None for factor in model.factors_)


def options_in_use(model: NaiveBayes) -> set[str]:
    """The settings that would change some factor's numbers."""
    return {option for factor in model.factors_ for option in factor.options}


def has_variances(model: NaiveBayes) -> bool:
    """Whether any of its columns has a variance that the classes could share."""
    return "shared_variance" in options_in_use(model)


def has_counts(model: NaiveBayes) -> bool:
    """Whether α changes any of its tables."""
    return "alpha" in options_in_use(model)


def linkable(model: NaiveBayes) -> tuple[int, int]:
    """How many features could depend on one another, and how many levels they have in all."""
    return sum(len(factor.columns) for factor in model.factors_ if not factor.bag), sum(level_counts(model))


def level_counts(model: NaiveBayes) -> list[int]:
    """How many levels each feature of levels has."""
    return [len(table.values) for factor in model.factors_ if not factor.bag for table in factor.tables()]


def rank_words(model: NaiveBayes, column: Name, rows: Rows, y: LabelEncoded) -> pd.Series:
    """Bits in each word of a text, most informative first."""
    return rank_items(model, model.factor_of(column).encoder, rows, y)


def information(counts: Floats, rows: int) -> Floats:
    """I(X; Y) in bits for (K, features, values) counts. Missing values say nothing, so the sum is over all rows."""

    def spread(table: Floats) -> Floats:
        return n_log_n(table).sum(axis=(0, 2))

    by_class, by_value = counts.sum(axis=2, keepdims=True), counts.sum(axis=0, keepdims=True)
    total = spread(counts) - spread(by_class) - spread(by_value) + spread(by_class.sum(axis=0, keepdims=True))
    return np.maximum(ratio(total, rows * np.log(2)), 0).round(12)


def rank_items(model: NaiveBayes, bag: Bag, rows: Rows, y: LabelEncoded) -> pd.Series:
    """Bits in the presence of each word of a bag, most informative first."""
    counts = Presence.count(replace(bag, binary=True), rows, y, model.settings_).counts
    return pd.Series(information(counts, len(rows)), bag.items).sort_values(ascending=False, kind="stable")


def rank_features(model: NaiveBayes, rows: Rows, y: LabelEncoded) -> pd.Series:
    """Bits in each column, most informative first. Numbers are binned for this; a text counts as its best word."""
    bits: dict[Name, float] = {}
    numbers = []
    for name in used_columns(model):
        factor = model.factor_of(name)
        if name in model.settings_.text:
            bits[name] = rank_items(model, factor.encoder, rows, y).iloc[0]
        elif isinstance(factor.encoder, Levels):
            bits[name] = _level_bits(model, factor.encoder, rows, y)
        else:
            bits[name] = 0
            numbers.append(name)
    bits.update(zip(numbers, number_bits(rows, numbers, y).tolist(), strict=True))
    names = pd.Index(as_objects(list(bits)), dtype=object)  # which are far quicker to go through than Arrow's strings
    return pd.Series(list(bits.values()), names, dtype=float).sort_values(ascending=False, kind="stable")


def _level_bits(model: NaiveBayes, encoder: Levels, rows: Rows, y: LabelEncoded) -> float:
    """Many levels tell any classes apart by chance, so the bits that they have of shuffled classes are taken off."""

    def bits(classes: LabelEncoded) -> float:
        return float(information(Categorical.count(encoder, rows, classes, model.settings_).counts, len(rows))[0])

    if len(encoder.values) <= MAX_PLAIN_LEVELS:
        return bits(y)
    rng = np.random.default_rng(0)
    by_chance = np.mean([bits(replace(y, codes=rng.permutation(y.codes))) for _ in range(SHUFFLES)])
    return max(bits(y) - float(by_chance), 0.0)


def number_bits(rows: Rows, names: Sequence[Name], y: LabelEncoded) -> Floats:
    """Bits in each column of numbers, once it is binned. In a sparse table, those in whether it is 0."""
    if rows.is_sparse and names:
        present = class_totals(abs(rows.signed(names).sign()), y)
        return information(np.stack([np.maximum(y.totals()[:, None] - present, 0), present], axis=2), len(rows))
    bins = int(np.clip(np.sqrt(len(rows) / 2), 2, 10))
    step = max(BLOCK_CELLS // len(rows), 1)
    bits = np.zeros(len(names))
    for start in range(0, len(names), step):
        x = np.array([rows.numbers(name) for name in names[start : start + step]], dtype=float)
        bits[start : start + step] = information(_binned_counts(x, y, bins), len(rows))
    return bits


def _binned_counts(x: Floats, y: LabelEncoded, bins: int) -> Floats:
    """(K, columns, bins) for numbers (columns, rows). A column of no more values than bins keeps them apart."""
    check_cancelled()
    order = np.argsort(x, axis=1)  # missing values go last
    x = np.take_along_axis(x, order, axis=1)
    present = ~np.isnan(x)
    rank = np.pad((np.diff(x, axis=1) > 0).cumsum(axis=1), ((0, 0), (1, 0)))
    top = rank[:, -1:]
    places = np.maximum(present.sum(axis=1, keepdims=True) - 1, 0) * np.arange(1, bins) // bins
    cuts = np.minimum(np.take_along_axis(rank, places, axis=1), top - 1)
    codes = np.where(top < bins, rank, sum(rank > cut[:, None] for cut in cuts.T))
    cells = (y.codes[order].astype(np.intp) * len(x) + np.arange(len(x))[:, None]) * bins + codes
    weights = present if y.weights is None else present * y.weights[order]
    counts = np.bincount(cells.ravel(), weights.ravel(), len(y.values) * len(x) * bins)
    return counts.reshape(-1, len(x), bins).astype(float)
