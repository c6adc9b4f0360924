"""Then against now: a new file's scores beside the validated ones, and the columns whose values have moved.

A model holds each column's distribution, or has a histogram of it beside it, so no training row is needed.
"""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from scipy.special import betainc, erf, erfc

from nbcore.coded.rows import LabelEncoded, Rows
from nbcore.encoders.bags import Bag, Words
from nbcore.encoders.bins import Bins
from nbcore.encoders.levels import GAP, OTHER, Levels
from nbcore.encoders.meaning import encoders_of
from nbcore.factors.gaussian import Gaussian
from nbcore.factors.multinomial import Multinomial
from nbcore.fitting.estimator import Classifier
from nbcore.messages import message, quoted
from nbcore.settings import Settings
from nbcore.usage import Validation
from nbcore.utils.arrays import Floats, Ints, Name, ratio, standardised

Z_95 = 1.959964
LEAST_MOVE = (
    0.1  # the share of a column's rows that must have changed place; in a large file, any change is significant
)
FALSE_ALARMS = 0.01  # the chance to name any column of a file in which nothing has moved
MAX_WATCHED_LEVELS = 10  # of a column; the rarer ones count together
MAX_SHOWN_LEVELS = 8  # those that changed most
MAX_WATCHED_WORDS = 200
WORDS_TO_A_DRAW = 5  # of a text, that are as much evidence as one separate draw
MAX_HISTOGRAMS = 200
HISTOGRAM_BINS = 6
LEAST_FOR_A_MEAN = 30  # values
OTHERS, NEW, MISSING = message("other values"), message("new values"), message("missing values")


# Scores


class Share(NamedTuple):
    """A share with Wilson's 95% interval.

    >>> [round(part, 4) for part in Share.of(81, 263)]  # Newcombe's example
    [0.308, 0.2553, 0.3662]
    """

    value: float
    low: float
    high: float

    @classmethod
    def of(cls, part: float, whole: float, evidence: float = 1) -> "Share | None":
        """None without rows. `evidence` is how much of a separate row each unit of weight is."""
        if whole <= 0:
            return None
        p, spare = part / whole, Z_95**2 / (whole * evidence)
        middle, reach = p + spare / 2, np.sqrt(spare * p * (1 - p) + spare**2 / 4)
        return cls(float(p), float(max(middle - reach, 0) / (1 + spare)), float(min((middle + reach) / (1 + spare), 1)))


class Change(NamedTuple):
    """One measure on two sets of rows."""

    measure: str
    then: Share
    now: Share

    @property
    def is_clear(self) -> bool:
        """Whether the intervals lie apart."""
        return self.now.high < self.then.low or self.now.low > self.then.high


def measures(scores: Validation, classes: list[Any], called: Floats | None = None) -> dict[str, Share]:
    """Those that the rows allow. `called` counts the predictions of all rows, if some have no class."""
    table, k = scores.confusion, scores.sought
    called = table.sum(axis=0) if called is None else called
    evidence = scores.rows / called.sum() if called.sum() else 1
    found = {message("accuracy"): Share.of(table.trace(), table.sum(), evidence)}
    if k is not None:
        name = quoted(classes[k])
        found |= {
            message("rows flagged as {name}", name=name): Share.of(called[k], called.sum(), evidence),
            message("flagged rows that are {name}", name=name): Share.of(table[k, k], table[:, k].sum(), evidence),
            message("rows of {name} that are found", name=name): Share.of(table[k, k], table[k].sum(), evidence),
        }
    return {measure: share for measure, share in found.items() if share}


def changes(then: dict[str, Share], now: dict[str, Share]) -> list[Change]:
    """The measures that both have."""
    return [Change(measure, share, now[measure]) for measure, share in then.items() if measure in now]


# Columns


@dataclass(frozen=True, eq=False)
class Move:
    """How far a column has moved: the share of its rows that would have to change their value to undo it."""

    column: Name
    distance: float
    chance: float  # of so large a difference, had nothing moved
    note: str
    labels: list[str]  # of its levels, bins or words; none if only its mean is known
    then: Floats
    now: Floats


@dataclass(frozen=True, eq=False)
class Watched:
    """A column's training rows at each of its commoner levels, at all others, and without a value."""

    encoder: Any
    places: Ints  # among the encoder's levels
    then: Floats

    @classmethod
    def of(cls, levels: Levels, rows: float) -> "Watched":
        """`rows` are those of training, with the missing values."""
        sizes = np.where([value in (GAP, OTHER) for value in levels.values], 0, levels.sizes)
        most = len(sizes) if isinstance(levels, Bins) else MAX_WATCHED_LEVELS
        places = np.sort(np.argsort(-sizes, kind="stable")[: min(most, np.count_nonzero(sizes))])
        rest = [sizes.sum() - sizes[places].sum(), rows - sizes.sum()]
        return cls(levels, places, np.append(sizes[places], rest).round(9).clip(0))

    def count(self, rows: Rows, weights: Floats) -> Floats:
        """The same for new rows."""
        slots = np.full(len(self.encoder.values) + 1, len(self.places))
        slots[self.places] = np.arange(len(self.places))
        missing = rows.series(self.encoder.column).isna().to_numpy()
        cells = np.where(missing, len(self.then) - 1, slots[self.encoder.codes(rows)])
        return np.bincount(cells, weights, len(self.then)).astype(float)

    def labels(self) -> list[str]:
        """Of the places in `then`."""
        return [*(self.encoder.name(place) for place in self.places), OTHERS if self.then[-2] else NEW, MISSING]

    def move(self, column: Name, counted: Floats, evidence: float) -> Move | None:
        """`evidence` is how much of a separate row each unit of weight is."""
        if not counted.any() or not self.then.any():
            return None
        then, now = self.then / self.then.sum(), counted / counted.sum()
        steps, labels = np.abs(now - then), self.labels()
        most = int(np.argmax(now - then))
        note = message(
            "In {column}, {value} went from {then:.0%} to {now:.0%}.",
            column=quoted(column),
            value=labels[most] if most >= len(self.places) else quoted(labels[most]),
            then=float(then[most]),
            now=float(now[most]),
        )
        shown = np.sort(np.argsort(-steps, kind="stable")[:MAX_SHOWN_LEVELS])
        shown = shown[then[shown] + now[shown] > 0]
        chance = _chance(self.then, counted * evidence)
        return Move(column, steps.sum() / 2, chance, note, [labels[i] for i in shown], then[shown], now[shown])


class WatchedWords(Watched):
    """A text's commonest words. Its rarer ones, and those that training never saw, count together."""

    def count(self, rows: Rows, weights: Floats) -> Floats:
        """How often each occurs in new rows."""
        own = (weights @ self.encoder.raw(rows))[self.places]
        return np.append(own, max((weights @ self.encoder.documents(rows).counts).sum() - own.sum(), 0))

    def move(self, column: Name, counted: Floats, evidence: float) -> Move | None:
        """Samples of so many words differ widely by chance, so that much of the distance is taken off."""
        move = super().move(column, counted, evidence / WORDS_TO_A_DRAW)
        if move is None:
            return None
        noise = np.sqrt(self.then / self.then.sum() * (1 / self.then.sum() + 1 / (counted.sum() * evidence))).sum() / 2
        return replace(move, distance=move.distance - noise)

    def labels(self) -> list[str]:
        """Of the places in `then`."""
        return [*self.encoder.items[self.places], message("other words")]


@dataclass(frozen=True, eq=False)
class WatchedMean:
    """A column of which the model has only the mean and the spread."""

    column: Name
    rows: float
    mean: float
    sd: float

    def count(self, rows: Rows, weights: Floats) -> Floats:
        """The number of new values, and the sums of their z and z²."""
        x = rows.numbers(self.column).astype(float)
        z, weights = standardised(x[~np.isnan(x)], self.mean, self.sd), weights[~np.isnan(x)]
        return np.array([weights.sum(), weights @ z, weights @ z**2])

    def move(self, column: Name, counted: Floats, evidence: float) -> Move | None:
        """By Welch's test. The distance is that of two normal curves."""
        n = counted[0] * evidence
        if n < LEAST_FOR_A_MEAN:
            return None
        step, square = counted[1:] / counted[0]
        error = np.sqrt(1 / self.rows + max(square - step**2, 1) / n)
        means = {"then": self.mean, "now": float(self.mean + step * self.sd)}
        note = message("The mean of {column} went from {then:.4g} to {now:.4g}.", column=quoted(column), **means)
        return Move(column, erf(abs(step) / 8**0.5), erfc(abs(step) / error / 2**0.5), note, [], *np.zeros((2, 0)))


def _chance(then: Floats, now: Floats) -> float:
    """If nothing moved, each level's rows fall to the two files as a binomial. The least likely level decides."""
    share = now.sum() / (now.sum() + then.sum())
    so_many = np.where(now > 0, betainc(np.where(now > 0, now, 1), then + 1, share), 1)
    so_few = np.where(then > 0, betainc(np.where(then > 0, then, 1), now + 1, 1 - share), 1)
    return float(2 * len(now) * np.minimum(so_many, so_few).min())


def numeric_columns(model: Classifier) -> list[Name]:
    """The columns that a model reads as plain numbers, whose shape its factors do not have."""
    encoders = [encoder for encoder in encoders_of(model) if not isinstance(encoder, Levels | Words)]
    return [name for encoder in encoders for name in encoder.columns][:MAX_HISTOGRAMS]


def histograms(names: list[Name], rows: Rows, y: LabelEncoded) -> list[Bins]:
    """Of these columns of training rows."""
    names = [] if rows.is_sparse else names
    found = (Bins.learn(rows.labelled(y), name, Settings(bins=HISTOGRAM_BINS)) for name in names)
    return [bins for bins in found if bins.values]


def watched(model: Classifier) -> dict[Name, Watched | WatchedMean]:
    """What is known of each column's training values."""
    training = model.usage_.training
    found: dict[Name, Watched | WatchedMean] = dict(_from_factors(model))
    levels = [encoder for encoder in encoders_of(model) if isinstance(encoder, Levels)]
    counts = getattr(model, "class_counts_", None)
    rows = max((encoder.sizes.sum() for encoder in levels), default=0) if counts is None else counts.sum()
    found |= {encoder.column: Watched.of(encoder, rows) for encoder in reversed(levels)}
    return found | {bins.column: Watched.of(bins, training.rows) for bins in training.histograms}


def _from_factors(model: Classifier) -> Iterator[tuple[Name, Watched | WatchedMean]]:
    for factor in getattr(model, "factors_", ()):
        if isinstance(factor, Gaussian):
            rows, sds = factor.pooled.n, np.sqrt(ratio(factor.total_scatter, factor.pooled.n)) * factor.unit
            for name, n, mean, sd in zip(factor.columns, rows, factor.encoder.mean, sds, strict=True):
                if sd > 0:
                    yield name, WatchedMean(name, float(n), float(mean), float(sd))
        elif isinstance(factor, Multinomial) and _counts_every_word(factor.bag):
            totals = factor.counts.sum(axis=(0, 1))
            places = np.argsort(-totals, kind="stable")[:MAX_WATCHED_WORDS]
            then = np.append(totals[places], max(totals.sum() - totals[places].sum(), 0))
            yield factor.bag.name, WatchedWords(factor.bag, places, then)


def _counts_every_word(bag: Bag) -> bool:
    return isinstance(bag, Words) and bag.idf is None and not bag.pruned


# A file


@dataclass(frozen=True, eq=False)
class Census:
    """The counts of a new file that are compared with training. Those of its batches add up."""

    rows: int
    called: Floats  # by class
    confusion: Floats  # of the rows that have a class
    columns: dict[Name, Floats]

    @classmethod
    def of(
        cls, model: Classifier, rows: Rows, given: Collection[Name], called: Ints, truth: Ints, weights: Floats
    ) -> "Census":
        """Of rows as the model has read them. `given` are the columns that the file has."""
        size, known = len(model.classes_), truth >= 0
        confusion = (
            np.bincount((truth * size + called)[known], weights[known], size**2).astype(float).reshape(size, size)
        )
        watchers = {} if rows.is_sparse else watched(model)
        columns = {name: watcher.count(rows, weights) for name, watcher in watchers.items() if name in given}
        return cls(int(np.count_nonzero(weights)), np.bincount(called, weights, size).astype(float), confusion, columns)

    def __add__(self, other: "Census") -> "Census":
        columns = {name: counts + other.columns[name] for name, counts in self.columns.items()}
        return Census(self.rows + other.rows, self.called + other.called, self.confusion + other.confusion, columns)

    def _separate_rows(self, model: Classifier) -> int:
        return self.rows if model.usage_.training.frequency is None else round(self.called.sum())

    def against(self, then: Validation, model: Classifier) -> list[Change]:
        """The validated scores beside these. Without classes, that leaves the share of the rows that is flagged."""
        classes = model.classes_.tolist()
        now = Validation(self.confusion, self._separate_rows(model), then.split, then.sought)
        return changes(measures(then, classes), measures(now, classes, self.called))

    def moves(self, model: Classifier) -> list[Move]:
        """The columns that have moved by more than chance explains, and enough to matter; the farthest first."""
        watchers, evidence = watched(model), float(ratio(self._separate_rows(model), self.called.sum()))
        moves = (watchers[name].move(name, counted, evidence) for name, counted in self.columns.items())
        limit = FALSE_ALARMS / max(len(self.columns), 1)
        clear = [move for move in moves if move and move.distance >= LEAST_MOVE and move.chance < limit]
        return sorted(clear, key=lambda move: -move.distance)
