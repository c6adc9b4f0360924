"""Chooses pairs in rounds: those whose held-out lines best explain what the model still gets wrong."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from nbcore.encoders.levels import Levels
from nbcore.factors.dependence import level_slots
from nbcore.factors.pair import log_lift
from nbcore.fitting.weighting import MAX_WEIGHTING_SCORES, LogLoss, centred, chance_bar, spreads
from nbcore.tuning.out_of_fold import Sample
from nbcore.utils.arrays import Floats, Ints, ratio, spans
from nbcore.utils.progress import Progress, part_of

MAX_PAIRS = 80
ROUNDS = 4
LEAST_Z = 2.5  # standard errors by which a pair's line must lower the loss to be tried
PRICE = 0.5  # of a pair's weight, in standard errors, which drops the pairs that others make needless


@dataclass(frozen=True, eq=False)
class PairSearch:
    """All pairs of some columns' levels, counted at once."""

    sample: Sample
    encoders: Sequence[Levels]

    @cached_property
    def _sizes(self) -> Ints:
        return np.array([len(encoder.values) for encoder in self.encoders])

    @cached_property
    def _starts(self) -> Ints:
        return self._sizes.cumsum() - self._sizes

    @cached_property
    def _slots(self) -> Ints:
        return level_slots(self.encoders, self.sample.rows)

    @cached_property
    def _marks(self) -> Floats:
        marks = np.zeros((len(self._slots), self._sizes.sum() + 1), np.float32)
        np.put_along_axis(marks, self._slots, 1, axis=1)
        return marks[:, :-1]

    def _cell_sums(self, values: Floats) -> Floats:
        """Positive values, (K, n), summed over the rows that have each two levels: (K, levels, levels)."""
        sums = np.zeros((len(values), self._marks.shape[1], self._marks.shape[1]))
        for by_row, total in zip(values, sums, strict=True):
            rows = np.flatnonzero(by_row > 1e-4)  # most rows are far from most classes
            for span in spans(len(rows), len(total) // 8):
                scaled = self._marks[rows[span]] * np.sqrt(by_row[rows[span], None], dtype=np.float32)
                total += scaled.T @ scaled
        return sums

    def _by_pair(self, cells: Floats) -> Floats:
        return np.add.reduceat(np.add.reduceat(cells, self._starts, axis=-1), self._starts, axis=-2)

    @cached_property
    def _tables(self) -> tuple[Floats, Floats, Floats, Floats]:
        """Each cell's count, its two margins and its table's total, all (K, levels, levels)."""
        both = self._cell_sums(self.sample.membership)
        first = np.add.reduceat(both, self._starts, axis=2).repeat(self._sizes, axis=2)
        total = self._by_pair(both).repeat(self._sizes, axis=1).repeat(self._sizes, axis=2)
        return both, first, first.transpose(0, 2, 1), total

    @cached_property
    def _lifts(self) -> tuple[Floats, Floats]:
        """Each cell's log lift for a row of another class, and for a row of its own, which it must forget."""
        sizes = self._sizes.repeat(self._sizes)
        shape = sizes[:, None], sizes[None, :]
        forgotten = (np.maximum(table - self.sample.weights.mean(), 0) for table in self._tables)
        return log_lift(*self._tables, shape=shape), log_lift(*forgotten, shape=shape)

    def line(self, i: int, j: int) -> Floats:
        """The pair's line, without each row or its group."""
        first, second = self._slots[:, i], self._slots[:, j]
        known = np.maximum(first, second) < self._sizes.sum()
        cells = first.astype(np.int64) * self._sizes.sum() + second, first, second, np.zeros_like(first)
        counts = (
            np.maximum(table[:, first[known], second[known]] - self.sample.own(np.where(known, cell, -1))[:, known], 0)
            for table, cell in zip(self._tables, cells, strict=True)
        )
        line = np.zeros(self.sample.membership.shape)
        line[:, known] = log_lift(*counts, shape=(self._sizes[i], self._sizes[j]))
        return centred(line)

    def promise(self, p: Floats, row_weights: Floats) -> Floats:
        """About how many standard errors each pair's line would take off the loss at the posteriors p: (d, d)."""
        is_own = self.sample.membership > 0
        too_high = self._cell_sums(np.where(is_own, 0, p) * row_weights)
        too_low = self._cell_sums(np.where(is_own, 1 - p, 0) * row_weights)
        others, own = self._lifts
        slope = self._by_pair((too_low * own - too_high * others).sum(axis=0))
        doubt = too_high + too_low
        mean = ratio((doubt * others).sum(axis=0), doubt.sum(axis=0))
        curvature = self._by_pair((too_high * (others - mean) ** 2 + too_low * (own - mean) ** 2).sum(axis=0))
        return np.triu(slope / np.sqrt(curvature + 1), 1)

    def best(
        self, loss: LogLoss, lines: Floats, weights: Floats, price: Floats, progress: Progress
    ) -> tuple[Floats, dict[tuple[int, int], float]]:
        """The columns' weights beside the pairs, and each chosen pair's."""
        singles = len(lines)
        most = min(MAX_PAIRS, max(MAX_WEIGHTING_SCORES // self.sample.membership.size, ROUNDS))
        pairs: list[tuple[int, int]] = []
        tried = np.zeros((len(self.encoders),) * 2, bool)
        for done in range(ROUNDS):
            progress(done / ROUNDS)
            p = loss.at(np.tensordot(weights, lines, 1))[1]
            promise = np.where(tried, 0, self.promise(p, loss.row_weights))
            room = (most - len(pairs)) // (ROUNDS - done)
            new = _most_promising(promise, room)
            if not new:
                break
            added = np.array([self.line(i, j) for i, j in new])
            tried[tuple(np.transpose(new))] = True
            pairs += new
            lines = np.concatenate([lines, added])
            price = np.append(price, PRICE * spreads(added, p))
            start = np.append(weights, np.zeros(len(new)))
            weights = loss.best_weights(lines, start, price=price, progress=part_of(progress, done, ROUNDS))
            kept = (weights > 0) | (np.arange(len(lines)) < singles)
            pairs = [pair for pair, stays in zip(pairs, kept[singles:], strict=True) if stays]
            lines, weights, price = lines[kept], weights[kept], price[kept]
        return weights[:singles], dict(zip(pairs, weights[singles:].tolist(), strict=True))


def _most_promising(promise: Floats, most: int) -> list[tuple[int, int]]:
    """The best pairs, of which no column is in more than a few, since those tend to say the same."""
    bar = max(LEAST_Z, chance_bar(promise[np.triu_indices(len(promise), 1)]))
    uses = np.zeros(len(promise), int)
    chosen: list[tuple[int, int]] = []
    for place in np.argsort(-promise, axis=None, kind="stable"):
        i, j = divmod(int(place), len(promise))
        if promise[i, j] < bar or len(chosen) == most:
            break
        if max(uses[i], uses[j]) < 4:
            uses[[i, j]] += 1
            chosen.append((i, j))
    return chosen
