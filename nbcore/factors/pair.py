"""What two features say together that they do not say apart: p(a, b | k) / (p(a | k) p(b | k))."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from nbcore.coded.rows import LabelEncoded, Rows
from nbcore.encoders.bins import Bins
from nbcore.encoders.levels import Levels
from nbcore.errors import InputError
from nbcore.factors import FAMILIES
from nbcore.factors.base import BLANK, UNSEEN, Contribution, Factor
from nbcore.factors.categorical import Categorical
from nbcore.messages import message, quoted
from nbcore.settings import Settings
from nbcore.utils.arrays import Floats, Name
from nbcore.utils.limits import check_pair

MARGIN_ALPHA = 0.5  # the pseudo-count of each level in the pair's margins
CELL_ALPHA = 0.5  # the pseudo-count of the pair's mean cell; cells share the total as the product of the margins does


def log_lift(both: Floats, first: Floats, second: Floats, total: Floats, *, shape: Any) -> Floats:
    """The log of the ratio from a cell's count, its two margins and its table's total, smoothed towards 1.

    >>> float(log_lift(25, 50, 50, 100, shape=(2, 2)))
    0.0
    """
    product = (first + MARGIN_ALPHA) / (total + shape[0] * MARGIN_ALPHA)
    product = product * (second + MARGIN_ALPHA) / (total + shape[1] * MARGIN_ALPHA)
    strength = CELL_ALPHA * shape[0] * shape[1]
    return np.log((both / product + strength) / (total + strength))


@dataclass(frozen=True, eq=False)
class Pair(Factor):
    """A correction beside the two columns' own factors, which own them. Its encoder is the two columns' encoders.

    >>> from nbcore import NaiveBayes, load_example
    >>> X, y = load_example("xor")
    >>> NaiveBayes(pairs={("x1", "x2"): 1}).fit(X, y).score(X, y) > NaiveBayes().fit(X, y).score(X, y)
    True
    """

    encoder: tuple[Levels, Levels]
    counts: Floats  # (K, levels of the first, levels of the second)
    is_likelihood = False

    def _log_likelihood(self, rows: Rows) -> Floats:
        first, second = (encoder.codes(rows) for encoder in self.encoder)
        return np.where((first < 0) | (second < 0), 0, self.log_table[:, first, second])

    @cached_property
    def log_table(self) -> Floats:
        """The log of the ratio before its weight, in the shape of `counts`."""
        first, second = self.counts.sum(axis=2, keepdims=True), self.counts.sum(axis=1, keepdims=True)
        return log_lift(self.counts, first, second, first.sum(axis=1, keepdims=True), shape=self.counts.shape[1:])

    @classmethod
    def count(cls, first: Levels, second: Levels, rows: Rows, y: LabelEncoded, settings: Settings) -> Self:
        """Count the rows that have both columns."""
        check_pair(len(y.values), [first.column, second.column], [len(first.values), len(second.values)], "pairs")
        return cls((first, second), settings, Categorical.count(second, rows, y, settings, parent=first).counts)

    @property
    def columns(self) -> Sequence[Name]:
        return [encoder.column for encoder in self.encoder]

    def _evidence(self, row: Rows) -> list[Contribution]:
        codes = [int(encoder.codes(row)[0]) for encoder in self.encoder]
        if min(codes) < 0:
            names = [str(column) for column in self.columns]
            why: str = BLANK if row.series(self.columns[codes.index(-1)]).isna().all() else UNSEEN
        else:
            names = [encoder.label(code) for encoder, code in zip(self.encoder, codes, strict=True)]
            why = ""
        name = message("{first} together with {second}", first=names[0], second=names[1])
        logs = self._log_likelihood(row)[:, 0]
        source = [] if why else [f"p(a, b) / p(a) p(b) = {lift:.4g}" for lift in np.exp(logs)]
        return [Contribution(self.columns[1], name, logs, source=source, left_out=why, partner=self.columns[0])]

    def parameters(self) -> int:
        classes, first, second = self.counts.shape
        return classes * (first - 1) * (second - 1)

    def parents(self) -> dict[Name, Name]:
        return {}


def pair_encoder(rows: Rows, column: Name, settings: Settings) -> Levels:
    """A column as a pair reads it: its levels, or its numbers in `pair_bins` bins of equal counts."""
    family = FAMILIES.get(settings.families.get(column))
    if family and family.reads_only_numbers:
        return Bins.learn(rows, column, replace(settings, bins=settings.pair_bins))
    if family and family.has_levels and column not in settings.text and not rows.is_sparse:
        return Levels.learn(rows, column, settings)
    unfit = message(
        "{column} cannot be in a pair; choose two columns that are modelled as levels or numbers.",
        column=quoted(column),
    )
    raise InputError(unfit, "pairs")
