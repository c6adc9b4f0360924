"""A line is one column's log score for each class and row, (K, n), from counts that never saw that row."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TypeAlias

import numpy as np

from nbcore.coded.copies import dealt
from nbcore.coded.rows import LabelEncoded, Rows
from nbcore.encoders.bags import Words
from nbcore.encoders.bins import Bins, mdl_cuts
from nbcore.encoders.levels import Levels
from nbcore.encoders.numbers import Numbers
from nbcore.factors import FAMILIES
from nbcore.factors.base import Factor
from nbcore.factors.gaussian import Gaussian
from nbcore.fitting.weighting import FOLDS, centred
from nbcore.settings import MDL, Settings
from nbcore.utils.arrays import Floats, Ints, Name, indicators, ratio

Line: TypeAlias = Callable[[float], Floats]  # of α


@dataclass(frozen=True, eq=False)
class Sample:
    """The rows that tuning looks at. Levels leave out one row or group at a time, and all else one fold."""

    rows: Rows
    y: LabelEncoded
    _cuts: dict[tuple[Name, int], Floats] = field(default_factory=dict)  # supervised, by column and fold
    _gaussians: dict[tuple[Name, bool], Floats] = field(default_factory=dict)  # by column and shared variance

    @cached_property
    def weights(self) -> Floats:
        """Each row's weight."""
        return np.ones(len(self.y)) if self.y.weights is None else self.y.weights

    @cached_property
    def membership(self) -> Floats:
        """Each row's weight, under its own class: (K, n)."""
        return indicators(self.y.codes, len(self.y.values), self.weights)

    @cached_property
    def fold(self) -> Ints:
        """Each row's fold."""
        return dealt(self.y, self.y.groups, FOLDS, 0)

    @cached_property
    def _splits(self) -> list[tuple[Rows, LabelEncoded, Ints, Rows]]:
        splits: list[tuple[Rows, LabelEncoded, Ints, Rows]] = []
        for held in np.unique(self.fold):
            train, test = np.flatnonzero(self.fold != held), np.flatnonzero(self.fold == held)
            splits.append((self.rows.take(train).labelled(self.y[train]), self.y[train], test, self.rows.take(test)))
        return splits

    def counts(self, codes: Ints, size: int, weights: Floats | None = None) -> Floats:
        """(K, size + 1): the weight of each class's rows at each code, and 0 in a last slot for −1."""
        cells = self.y.codes.astype(np.intp) * (size + 1) + codes % (size + 1)
        counts = np.bincount(cells, self.weights if weights is None else weights, len(self.y.values) * (size + 1))
        table = counts.reshape(-1, size + 1).astype(float)
        table[:, size] = 0
        return table

    def own(self, cells: Ints) -> Floats:
        """(K, n): the weight that leaves a row's cell with it: its own, and that of its group's rows there."""
        if self.y.groups is None:
            return self.membership
        shared = np.unique(cells.astype(np.int64) * len(cells) + self.y.groups, return_inverse=True)[1]
        return np.array([np.bincount(shared, weights)[shared] for weights in self.membership])

    def _of_grouped_levels(self, codes: Ints, size: int) -> Line:
        counts = self.counts(codes, size)
        left = np.maximum(counts.take(codes, axis=1) - self.own(codes), 0)
        totals = np.maximum(counts.sum(axis=1, keepdims=True) - self.own(np.minimum(codes, 0)), 0)
        least = 1e-9 * self.weights
        is_seen = left.sum(axis=0) > least
        left, totals = (np.where(totals > least, table, table.sum(axis=0)) for table in (left, totals))
        return lambda alpha: np.where(is_seen, _log_share(left + alpha, totals + size * alpha), 0)

    def of_levels(self, encoder: Levels) -> Line:
        """The line of levels that were learnt without looking at the class."""
        codes, size = encoder.codes(self.rows), len(encoder.values)
        if self.y.groups is not None:
            return self._of_grouped_levels(codes, size)
        counts = self.counts(codes, size)
        totals = counts.sum(axis=1, keepdims=True)
        k, known = self.y.codes, codes >= 0
        own_count = np.maximum(counts[k, codes] - self.weights, 0)
        own_total = totals[k, 0] - self.weights
        pooled = counts.sum(axis=0)[codes] - self.weights
        unseen = ~known | (pooled <= 1e-9 * self.weights)
        # A row that is its class's only one leaves it to borrow all classes' counts.
        alone = own_total <= 1e-9 * self.weights
        own_count = np.where(alone, np.maximum(pooled, 0), own_count)
        own_total = np.where(alone, totals.sum() - self.weights, own_total)

        def line(alpha: float) -> Floats:
            scores = _log_table(counts, size, alpha).take(codes, axis=1)
            scores[k, np.arange(len(k))] = _log_share(own_count + alpha, own_total + size * alpha)
            scores[:, unseen] = 0
            return scores

        return line

    def of_bins(self, column: Name, settings: Settings) -> Line:
        """The line of a binned column. Supervised cuts are made again without each fold."""
        if settings.bins_of(column) != MDL:
            return self.of_levels(Bins.learn(self.rows, column, settings))
        x = self.rows.numbers(column).astype(float)
        missing = np.isnan(x)
        gap_level = column in (settings.gap_levels or ()) and bool(missing.any())
        order = np.argsort(x)[: np.count_nonzero(~missing)]
        parts = []
        for held in np.unique(self.fold):
            if (column, held) not in self._cuts:
                train = order[self.fold[order] != held]
                weights = None if self.y.weights is None else self.y.weights[train]
                self._cuts[column, held] = mdl_cuts(x[train], self.y.codes[train], weights)
            cuts = self._cuts[column, held]
            size = len(cuts) + 1 + gap_level
            codes = np.where(missing, size - 1 if gap_level else -1, np.searchsorted(cuts, x))
            test = self.fold == held
            parts.append((test, codes[test], size, self.counts(codes, size, self.weights * ~test)))

        def line(alpha: float) -> Floats:
            scores = np.empty(self.membership.shape)
            for test, codes, size, counts in parts:
                scores[:, test] = _log_table(counts, size, alpha).take(codes, axis=1)
            return scores

        return line

    def _fold_factors(
        self, family: str, columns: Sequence[Name], settings: Settings
    ) -> Iterator[tuple[Factor, Ints, Rows]]:
        kind = FAMILIES[family]
        for train, y, test, held in self._splits:
            for encoder in kind.encoders(train, columns, settings):
                yield kind.factor(encoder, train, y, settings), test, held

    def of_density(self, family: str, column: Name, settings: Settings) -> Line:
        """The line of a column of numbers, at the settings' α. Gaussians leave out one row at a time."""
        if family == "gaussian" and self.y.weights is None and self.y.groups is None:
            key = column, settings.shared_variance
            if key not in self._gaussians:
                self._gaussians[key] = centred(self._gaussian_without_each(column, settings))
            return _unsmoothed(self._gaussians[key])
        scores = np.zeros(self.membership.shape)
        for part, test, held in self._fold_factors(family, [column], settings):
            scores[:, test] = part.log_likelihood(held)
        return _unsmoothed(centred(scores))

    def _gaussian_without_each(self, column: Name, settings: Settings) -> Floats:
        encoders = Numbers.learn(self.rows, [column])
        if not encoders:
            return np.zeros(self.membership.shape)
        floored = replace(settings, var_floor=max(settings.var_floor, 1e-12))
        return np.nan_to_num(Gaussian.count(encoders[0], self.rows, self.y, floored).leave_one_out(self.rows, self.y))

    def of_gaussians(self, columns: Sequence[Name], settings: Settings) -> dict[Name, Line]:
        """The lines of many Gaussian columns, counted together in each fold."""
        lines = np.zeros((len(columns), *self.membership.shape))
        place = {name: i for i, name in enumerate(columns)}
        for factor, test, held in self._fold_factors("gaussian", columns, settings) if columns else ():
            counted = np.array([place[name] for name in factor.columns])
            lines[np.ix_(counted, np.arange(lines.shape[1]), test)] = list(factor.group_scores(held))
        return {name: _unsmoothed(line) for name, line in zip(columns, centred(lines), strict=True)}

    def words(self, settings: Settings) -> int:
        """How many counts the text columns hold."""
        single = replace(settings, word_pairs=False)
        return sum(Words.learn(self.rows, name, single).raw(self.rows).nnz for name in settings.text)

    def of_bag(self, family: str, columns: Sequence[Name], settings: Settings) -> Line:
        """The line of one text column, or of one block of counts."""
        parts = list(self._fold_factors(family, columns, settings))

        def line(alpha: float) -> Floats:
            scores = np.zeros(self.membership.shape)
            for factor, test, held in parts:
                scores[:, test] = factor.smoothed(replace(settings, alpha=alpha)).log_likelihood(held)
            return centred(scores)

        return line


def _unsmoothed(scores: Floats) -> Line:
    return lambda alpha: scores


def _log_share(part: Floats, whole: Floats) -> Floats:
    """Finite even where α is so small that the share underflows."""
    return np.log(np.maximum(ratio(part, whole, 1), np.finfo(float).tiny))


def _log_table(counts: Floats, size: int, alpha: float) -> Floats:
    """As `Categorical` scores, for α > 0: a class without counts borrows all classes', and an empty slot scores 0."""
    pooled = counts.sum(axis=0)
    counts = np.where(counts.any(axis=1, keepdims=True), counts, pooled)
    return np.where(pooled > 0, _log_share(counts + alpha, counts.sum(axis=1, keepdims=True) + size * alpha), 0)
