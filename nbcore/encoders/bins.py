"""A column of numbers, cut into bins of about equal counts, or where the class changes."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np

from nbcore.coded.rows import Rows
from nbcore.encoders.levels import GAP, MISSING, Levels, with_missing_level
from nbcore.settings import MDL, Settings
from nbcore.utils.arrays import Floats, Ints, Name, n_log_n, quantiles

TIE = 1e-12  # nats a row; entropies closer than this differ by rounding alone


@dataclass(frozen=True, eq=False)
class Bins(Levels):
    """Ranges of numbers as levels. For `bins="mdl"` the rows must know their classes: see `Rows.labelled`.

    >>> Bins.learn(Rows.of([[1], [2], [3], [4]]), 0, Settings(bins=2)).values
    ['≤ 2.5', '> 2.5']
    """

    edges: Floats  # the least value, the cuts, the greatest value; a bin includes its upper edge

    @classmethod
    def learn(cls, rows: Rows, column: Name, settings: Settings) -> "Bins":
        """Cut a column of numbers."""
        x = rows.numbers(column).astype(float)
        missing, bins, weights = np.isnan(x), settings.bins_of(column), rows.weights
        present = len(x) - np.count_nonzero(missing)
        if not present:
            return cls(column, [], np.zeros(0, int), np.zeros(2))
        if weights is None and bins != MDL:
            x = np.sort(x)[:present]
        else:
            order = np.argsort(x)[:present]
            x = x[order]
            weights = None if weights is None else weights[order]
        if bins == MDL:
            assert rows.classes is not None, "supervised bins need rows.labelled(y)"
            y = rows.classes[order]
            known = y.codes >= 0
            cuts = mdl_cuts(x[known], y.codes[known], y[known].weights)
        else:
            cuts = _cuts(x, bins, weights)
        ends = np.append(np.searchsorted(x, cuts, side="right"), len(x))
        sizes = np.diff(ends if weights is None else weights.cumsum()[ends - 1], prepend=0)
        edges = np.concatenate([x[:1], cuts, x[-1:]])
        return cls(column, *with_missing_level(bin_names(cuts), sizes, rows, missing, column, settings), edges)

    def without_each(self, rows: Rows, settings: Settings) -> Iterator[tuple[Ints, "Bins"]]:
        """Groups of rows, each with the bins that are learnt when any one of its rows is left out.

        The cuts depend on a few order statistics only, so all rows between two of those move them alike.
        """
        x = rows.numbers(self.column).astype(float)
        order, n = np.argsort(x), np.count_nonzero(~np.isnan(x))
        bins = max(min(settings.bins_of(self.column), int(n) - 1), 1)
        marks = [*np.arange(1, bins) * (n - 2) // bins, np.count_nonzero(x < self.edges[-1]) - 1, n - 1]
        for group in np.split(order, np.unique(np.clip(np.add.outer(marks, [0, 1, 2]), 0, n))):
            if len(group):
                yield group, Bins.learn(rows.take(np.delete(np.arange(len(x)), group[0])), self.column, settings)

    def codes(self, rows: Rows) -> Ints:
        """Each row's bin."""
        x = rows.numbers(self.column)
        if_missing = len(self.values) - 1 if GAP in self.values else -1
        codes = np.searchsorted(self.edges[1:-1], x)
        if (self.twins > self.edges[1:-1]).any():
            codes -= x == np.append(np.nan, self.twins)[codes]
        return np.where(np.isnan(x) | (not self.values), if_missing, codes)

    @cached_property
    def twins(self) -> Floats:
        """The `twin_of` each cut, which stays in the cut's bin."""
        return np.array([twin_of(cut) for cut in self.edges[1:-1].tolist()], dtype=float)

    def decode(self, codes: Ints, rng: np.random.Generator) -> Any:
        """A number from anywhere in each bin: the model knows no more."""
        edges = np.append(self.edges, np.nan)
        return edges[codes + 1] - rng.random(len(codes)) * (edges[codes + 1] - edges[codes])

    def name(self, code: int) -> str:
        """A bin's range, with no more digits than tell its edges apart."""
        return MISSING if self.values[code] == GAP else self._short_names[code]

    @cached_property
    def _short_names(self) -> list[str]:
        return bin_names(self.edges[1:-1], least_digits=4)

    def label(self, code: int) -> str:
        """A bin with its column's name."""
        return f"{self.column}: {self.name(code)}"


def _cuts(x: Floats, bins: int, weights: Floats | None) -> Floats:
    """Quantiles of sorted numbers, less those that ties would leave with an empty bin."""
    below_top = x[x < x[-1]]
    if not len(below_top):
        return np.zeros(0)
    bins = min(bins, len(x) if weights is None else max(len(x), min(int(weights.sum()), 100_000)))
    cuts = quantiles(x, np.arange(1, bins) / bins, weights)
    cuts = np.where(cuts < x[-1], cuts, below_top[-1])
    return cuts[np.unique(np.searchsorted(x, cuts, side="right"), return_index=True)[1]]


def twin_of(x: float) -> float:
    """A number after passing into or out of single precision; itself unless one form is such as nobody writes.

    >>> twin_of(0.1), twin_of(0.699999988079071), twin_of(0.123456789), twin_of(1700000100)
    (0.10000000149011612, 0.7, 0.123456789, 1700000100)
    """
    if abs(x) >= 2**24:
        return x
    widened, written = float(np.float32(x)), float(str(np.float32(x)))
    if float(f"{widened:.10g}") == widened:
        return x
    return {widened: written, written: widened}.get(x, x)


def bin_names(cuts: Floats, least_digits: int = 12) -> list[str]:
    """The ranges between these cuts, in words."""
    if not len(cuts):
        return ["any number"]
    for digits in range(least_digits, 13):
        texts = [_rounded(cut, digits) for cut in cuts]
        if len(set(texts)) == len(texts):
            break
    texts = texts if len(set(texts)) == len(texts) else [repr(float(cut)) for cut in cuts]
    return [f"≤ {texts[0]}", *(f"({low}, {high}]" for low, high in pairwise(texts)), f"> {texts[-1]}"]


def _rounded(cut: float, digits: int) -> str:
    """With so many digits, but at least one after the point."""
    whole_digits = len(f"{abs(cut):.0f}")
    return f"{cut:.{min(max(digits, whole_digits + 1), 12)}g}"


def mdl_cuts(x: Floats, y: Ints, weights: Floats | None = None) -> Floats:
    """The cuts of sorted numbers x, whose classes are y. None at all means that x says nothing about the class.

    >>> mdl_cuts(np.arange(20.0), np.repeat([0, 1], 10))
    array([9.5])
    """
    if not len(x):
        return np.zeros(0)
    weights = np.ones(len(x)) if weights is None else weights
    by_class = np.argsort(y.astype(np.int16) if y.max() < 2**15 else y, kind="stable")
    cuts = []
    waiting = [(0, len(x), by_class)]
    while waiting:
        start, stop, order = waiting.pop()
        left = _accepted_split(x[start:stop], y[start:stop], weights[start:stop], order)
        if left:
            below, above = x[start + left - 1], x[start + left]
            middle = below / 2 + above / 2
            cuts.append(middle if middle < above else below)
            waiting.append((start, start + left, order[order < left]))
            waiting.append((start + left, stop, order[order >= left] - left))
    return np.sort(cuts)


def _accepted_split(x: Floats, y: Ints, weights: Floats, by_class: Ints) -> int:
    """How many rows lie left of the best cut, or 0 if it fails the test of minimum description length."""
    if x[0] == x[-1]:
        return 0
    places = np.flatnonzero(x[1:] > x[:-1])
    totals = np.bincount(y, weights)
    n, classes = totals.sum(), int(np.count_nonzero(totals))
    if classes < 2 or n < 2:
        return 0
    # The weight of each row's own class up to that row gives every cut's entropy without a rows × classes table.
    so_far = np.empty(len(x))
    so_far[by_class] = weights[by_class].cumsum()
    so_far -= (totals.cumsum() - totals)[y]
    to_come = totals[y] - so_far
    whole = n_log_n(totals).sum()
    size = weights.cumsum()[places]
    left = n_log_n(size) - (n_log_n(so_far) - n_log_n(so_far - weights)).cumsum()[places]
    right = n_log_n(n - size) - whole - (n_log_n(to_come) - n_log_n(to_come + weights)).cumsum()[places]
    remaining = (left + right) / n
    best = int(np.argmax(remaining <= remaining.min() + TIE))
    split = int(places[best]) + 1
    entropy = (n_log_n(n) - whole) / n
    cost = np.log(n - 1) + classes * np.log(3) + np.log1p(-2 * 3.0**-classes) - classes * entropy
    cost += np.count_nonzero(np.bincount(y[:split])) * left[best] / size[best]
    cost += np.count_nonzero(np.bincount(y[split:])) * right[best] / max(n - size[best], TIE)
    return split if entropy - remaining[best] > max(cost / n, TIE) else 0
