"""Scores of predictions, and their curves across thresholds and levels of confidence.

Scores work from log probabilities, since posteriors round to 1.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from html import escape
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import logsumexp

from nbcore.coded.copies import numbered
from nbcore.costs import Costs
from nbcore.posterior import decide, decide_at, least_to_reach
from nbcore.utils.arrays import Flags, Floats, Ints, ratio

MAX_NOTEBOOK_CLASSES = 20  # classes in a notebook


@dataclass(frozen=True, eq=False)
class Predictions:
    """Rows whose truth is −1 have no class: they are predicted, but not scored. Every score is weighted by the rows.

    >>> log_proba = np.log([[0.9, 0.1], [0.6, 0.4], [0.2, 0.8]])
    >>> result = Predictions(["a", "b"], log_proba, np.array([0, 1, 1]), np.arange(3))
    >>> result.precision.tolist(), result.recall.tolist()
    ([0.5, 1.0], [1.0, 0.5])
    """

    classes: list[Any]
    log_proba: Floats  # (n, K), in the order of the rows
    truth: Ints
    fold: Ints
    notes: list[str] = field(default_factory=list)
    threshold: tuple[int, float] | None = None  # of two classes, one and the probability from which it is called
    weights: Floats | None = None  # of the rows
    costs: Costs | None = None  # with these, each row is called the class of least expected cost
    groups: Ints | None = None  # rows that are no separate evidence, such as copies

    def __getitem__(self, rows: Any) -> "Predictions":
        weights = None if self.weights is None else self.weights[rows]
        return replace(
            self,
            log_proba=self.log_proba[rows],
            truth=self.truth[rows],
            fold=self.fold[rows],
            notes=[],
            weights=weights,
            groups=None if self.groups is None else self.groups[rows],
        )

    def by_group(self, values: Floats, among: Flags) -> Floats:
        """The values of some rows, summed within each group, for a test of significance."""
        return values if self.groups is None else np.bincount(numbered(self.groups[among]), values).astype(float)

    @cached_property
    def proba(self) -> Floats:
        """p(class | row), (n, K)."""
        return np.exp(self.log_proba)

    @cached_property
    def predicted(self) -> Ints:
        """The position of each row's predicted class."""
        if self.costs:
            return self.costs.decide(self.log_proba)
        return decide_at(self.log_proba, *self.threshold) if self.threshold else decide(self.log_proba)

    @cached_property
    def scored(self) -> Flags:
        """The rows that have a class and a weight."""
        return self.truth >= 0 if self.weights is None else (self.truth >= 0) & (self.weights > 0)

    @cached_property
    def scored_weights(self) -> Any:
        """The weights of the scored rows: whole ones, unless others were given."""
        return np.ones(self.scored.sum(), int) if self.weights is None else self.weights[self.scored]

    @property
    def right(self) -> Flags:
        """Which scored rows are predicted right."""
        return (self.predicted == self.truth)[self.scored]

    @property
    def losses(self) -> Floats:
        """−log p(true class) of each scored row."""
        return -self.log_proba[self.scored, self.truth[self.scored]]

    @property
    def confidence(self) -> Floats:
        """The probability given to the predicted class."""
        return self.proba.max(axis=1)[self.scored]

    @property
    def mean_confidence(self) -> float:
        """How sure it is on average, which is its accuracy if its probabilities are honest."""
        return float(np.average(self.confidence, weights=self.scored_weights))

    @property
    def accuracy(self) -> float:
        """The share of the rows that are predicted right."""
        return float(np.average(self.right, weights=self.scored_weights))

    @property
    def log_loss(self) -> float:
        """The mean of −log p(true class), in nats."""
        return float(np.average(self.losses, weights=self.scored_weights))

    def confusion(self) -> Ints:
        """True classes down, predicted classes across."""
        size = len(self.classes)
        cells = (self.truth * np.intp(size) + self.predicted)[self.scored]
        weights = None if self.weights is None else self.scored_weights
        return np.bincount(cells, weights, size * size).reshape(size, size)

    @property
    def precision(self) -> pd.Series:
        """By class, the share of the rows called so that are so; 0 for a class that is never called."""
        table = self.confusion()
        return pd.Series(ratio(table.diagonal(), table.sum(axis=0)), self.classes, name="precision")

    @property
    def recall(self) -> pd.Series:
        """By class, the share of its rows that are called so."""
        table = self.confusion()
        return pd.Series(ratio(table.diagonal(), table.sum(axis=1)), self.classes, name="recall")

    @property
    def f1(self) -> pd.Series:
        """By class, the harmonic mean of precision and recall."""
        table = self.confusion()
        return pd.Series(ratio(2 * table.diagonal(), table.sum(axis=0) + table.sum(axis=1)), self.classes, name="f1")

    def _repr_html_(self) -> str:
        """What a notebook shows."""
        overall = {name: [getattr(self, name)] for name in ("accuracy", "balanced_accuracy", "log_loss", "auc")}
        confusion = pd.DataFrame(self.confusion(), self.classes, self.classes)
        by_class = pd.concat([self.precision, self.recall, self.f1], axis=1).assign(rows=confusion.sum(axis=1))
        parts = [
            pd.DataFrame(overall).round(3).to_html(index=False),
            by_class.round(3).to_html(max_rows=MAX_NOTEBOOK_CLASSES),
            confusion.rename_axis(index="true", columns="predicted").to_html(
                max_rows=MAX_NOTEBOOK_CLASSES, max_cols=MAX_NOTEBOOK_CLASSES
            ),
            *(f"<p>{escape(note)}</p>" for note in self.notes),
        ]
        return f"<div>{''.join(parts)}</div>"

    @property
    def balanced_accuracy(self) -> float:
        """The mean recall of the classes that occur."""
        return float(self.balanced_accuracies(np.zeros_like(self.truth))[0])

    def balanced_accuracies(self, group: Ints) -> Floats:
        """Within each group of rows, numbered from 0; NaN for one that lacks a class which others have."""
        shape = int(group.max()) + 1, len(self.classes)
        cells = np.ravel_multi_index((group[self.scored], self.truth[self.scored]), shape)
        weights = self.scored_weights
        hits, sizes = (
            np.bincount(cells, w, shape[0] * shape[1]).reshape(shape) for w in (self.right * weights, weights)
        )
        present = sizes.any(axis=0)
        return ratio(ratio(hits, sizes, np.nan)[:, present].sum(axis=1), present.sum(), np.nan)

    def log_odds(self, k: int) -> Floats:
        """Of class k against the rest, for the scored rows."""
        top, rest = self._beside_top
        log_proba = self.log_proba[self.scored, k]
        # Any class but the most probable has at most a half, so 1 − p is exact enough.
        return log_proba - np.where(top == k, rest, np.log1p(-np.exp(np.minimum(log_proba, -0.5))))

    @cached_property
    def _beside_top(self) -> tuple[Ints, Floats]:
        """Each scored row's most probable class, and the log probability of all the others."""
        log_proba = self.log_proba[self.scored]
        top = log_proba.argmax(axis=1)
        log_proba[np.arange(len(top)), top] = -np.inf
        return top, logsumexp(log_proba, axis=1)

    @property
    def auc(self) -> float:
        """The mean over classes of the one-against-rest area under the ROC curve; NaN if only one class occurs."""
        return float(self.aucs(np.zeros_like(self.truth))[0])

    def aucs(self, group: Ints) -> Floats:
        """Within each group of rows, numbered from 0."""
        size = int(group.max()) + 1
        truth, weights = self.truth[self.scored], self.scored_weights
        members = [np.flatnonzero(group[self.scored] == g) for g in range(size)]
        areas, classes = np.zeros(size), np.zeros(size)
        for k in [1] if len(self.classes) == 2 else np.unique(truth):
            odds = self.log_odds(k).round(9)
            for g, rows in enumerate(members):
                ours, others = rows[truth[rows] == k], rows[truth[rows] != k]
                if len(ours) and len(others):
                    areas[g] += _area(odds[ours], weights[ours], odds[others], weights[others])
                    classes[g] += 1
        return ratio(areas, classes, np.nan)


def _area(ours: Floats, our_weights: Floats, others: Floats, other_weights: Floats) -> float:
    """The chance that a row of ours outscores one of the others; a tie counts a half."""
    order = np.argsort(ours)
    ranked = ours[order]
    below = np.append(0, our_weights[order].cumsum()) / our_weights.sum()
    beaten = (below[ranked.searchsorted(others)] + below[ranked.searchsorted(others, "right")]) / 2
    return 1 - float(np.average(beaten, weights=other_weights))


def _rates(hits: Ints, alarms: Ints, positives: float, negatives: float) -> dict[str, Any]:
    return {
        "hits": hits,
        "false_alarms": alarms,
        "flagged": (hits + alarms) / (positives + negatives),
        "misses": positives - hits,
        "recall": ratio(hits, np.array(positives)),
        "false_rate": ratio(alarms, np.array(negatives)),
        "precision": ratio(hits, hits + alarms, np.nan),  # undefined when nothing is flagged
        "accuracy": (hits + negatives - alarms) / (positives + negatives),
    }


def _above(result: Predictions, k: int, order: Ints, unflagged: Any) -> pd.DataFrame:
    """What happens if class k is called for all but so many of the first rows in this order."""
    weights, positive = result.scored_weights, result.truth[result.scored] == k
    positives, negatives = (np.append(0, (weights * side)[order].cumsum()) for side in (positive, ~positive))
    hits = positives[-1] - positives[unflagged]
    alarms = negatives[-1] - negatives[unflagged]
    return pd.DataFrame(_rates(hits, alarms, positives[-1], negatives[-1]))


def _at_thresholds(result: Predictions, k: int, thresholds: Any) -> pd.DataFrame:
    log_p = result.log_proba[result.scored, k]
    order = np.argsort(log_p)
    return _above(result, k, order, np.searchsorted(log_p[order], least_to_reach(np.asarray(thresholds, float))))


def at_threshold(result: Predictions, k: int, threshold: float) -> pd.Series:
    """What happens if class k is called from this probability on."""
    return _at_thresholds(result, k, [threshold]).iloc[0]


def _best_threshold(result: Predictions, k: int, merit: Callable[[pd.DataFrame], pd.Series]) -> float:
    """The best among the scores themselves, with as few digits as flag the same rows. Of equals, the highest."""
    candidates = np.unique(np.append(result.proba[result.scored, k], 1))[::-1]
    rates = _at_thresholds(result, k, candidates)
    best = int(merit(rates).round(12).argmax())
    middle = candidates[best : best + 2].mean()
    rounded = [*(float(f"{middle:.{digits}g}") for digits in range(1, 16)), float(candidates[best])]
    is_same = _at_thresholds(result, k, rounded)["flagged"] == rates["flagged"][best]
    return rounded[is_same.argmax()]


def balanced_threshold(result: Predictions, k: int) -> float:
    """The threshold with the best balanced accuracy, class k against the rest."""
    return _best_threshold(result, k, lambda rates: rates["recall"] - rates["false_rate"])


def top_threshold(result: Predictions, k: int, share: float) -> float:
    """The threshold that comes nearest to flagging this share of the rows."""
    return _best_threshold(result, k, lambda rates: -(rates["flagged"] - share).abs())


def sweep(result: Predictions, k: int, most: int = 300) -> pd.DataFrame:
    """The ROC and precision-recall curves of class k against the rest, from calling no row to calling all."""
    odds = result.log_odds(k).round(9)
    order = np.argsort(odds)
    cuts = np.unique(odds)[::-1]
    cuts = cuts[np.unique(np.linspace(0, len(cuts) - 1, most).round().astype(int))]
    return _above(result, k, order, np.append(len(odds), np.searchsorted(odds[order], cuts)))


def reliability(result: Predictions, bins: int = 10) -> pd.DataFrame:
    """low, high, rows, confidence, accuracy: how often predictions made with each confidence are right."""
    where = np.minimum(result.confidence * bins, bins - 1).astype(int)
    rows = np.bincount(where, None if result.weights is None else result.scored_weights, bins)
    means = {
        name: ratio(np.bincount(where, values * result.scored_weights, bins), rows)
        for name, values in (("confidence", result.confidence), ("accuracy", result.right))
    }
    edges = np.arange(bins + 1) / bins
    return pd.DataFrame({"low": edges[:-1], "high": edges[1:], "rows": rows} | means)[rows > 0]


def calibration_error(result: Predictions) -> float:
    """The mean distance between confidence and accuracy, over the rows."""
    table = reliability(result)
    return float(np.average((table["confidence"] - table["accuracy"]).abs(), weights=table["rows"]))
