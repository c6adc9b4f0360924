"""Scores of predictions. They work from log probabilities, since posteriors round to 1."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from nbcore.arrays import Flags, Floats, Ints, ratio
from nbcore.posterior import decide, decide_at


@dataclass(frozen=True, eq=False)
class Predictions:
    """Rows whose truth is −1 have no class: they are predicted, but not scored."""

    classes: list[Any]
    log_proba: Floats  # (n, K), in the order of the rows
    truth: Ints
    fold: Ints
    notes: list[str] = field(default_factory=list)
    threshold: tuple[int, float] | None = None  # of two classes, one and the probability from which it is called

    def __getitem__(self, rows: Any) -> "Predictions":
        return replace(self, log_proba=self.log_proba[rows], truth=self.truth[rows], fold=self.fold[rows], notes=[])

    @cached_property
    def proba(self) -> Floats:
        return np.exp(self.log_proba)

    @cached_property
    def predicted(self) -> Ints:
        return decide_at(self.log_proba, *self.threshold) if self.threshold else decide(self.log_proba)

    @cached_property
    def scored(self) -> Flags:
        return self.truth >= 0

    @property
    def right(self) -> Flags:
        return (self.predicted == self.truth)[self.scored]

    @property
    def losses(self) -> Floats:
        return -self.log_proba[self.scored, self.truth[self.scored]]

    @property
    def confidence(self) -> Floats:
        """The probability given to the predicted class."""
        return self.proba.max(axis=1)[self.scored]

    @property
    def accuracy(self) -> float:
        return float(self.right.mean())

    @property
    def log_loss(self) -> float:
        return float(self.losses.mean())

    @property
    def finite_log_loss(self) -> float:
        """The log loss without the rows whose class was ruled out."""
        finite = self.losses[np.isfinite(self.losses)]
        return float(finite.sum() / max(len(finite), 1))

    def confusion(self) -> Ints:
        """True classes down, predicted classes across."""
        size = len(self.classes)
        cells = (self.truth * np.intp(size) + self.predicted)[self.scored]
        return np.bincount(cells, minlength=size * size).reshape(size, size)

    @property
    def balanced_accuracy(self) -> float:
        """The mean recall of the classes that occur."""
        return float(self.balanced_accuracies(np.zeros_like(self.truth))[0])

    def balanced_accuracies(self, group: Ints) -> Floats:
        """Within each group of rows, numbered from 0; NaN for one with no scored row."""
        shape = int(group.max()) + 1, len(self.classes)
        cells = np.ravel_multi_index((group[self.scored], self.truth[self.scored]), shape)
        hits, sizes = (np.bincount(cells, w, shape[0] * shape[1]).reshape(shape) for w in (self.right, None))
        return ratio(ratio(hits, sizes).sum(axis=1), (sizes > 0).sum(axis=1), np.nan)

    def log_odds(self, k: int) -> Floats:
        """Of class k against the rest, for the scored rows."""
        log_proba = self.log_proba[self.scored]
        return log_proba[:, k] - np.logaddexp.reduce(log_proba[:, np.arange(len(self.classes)) != k], axis=1)

    @property
    def auc(self) -> float:
        """The mean over classes of the one-against-rest area under the ROC curve; NaN if only one class occurs."""
        return float(self.aucs(np.zeros_like(self.truth))[0])

    def aucs(self, group: Ints) -> Floats:
        """Within each group of rows, numbered from 0."""
        size, n = int(group.max()) + 1, len(group)
        truth, floor = self.truth[self.scored], group[self.scored].astype(np.int64) * n
        areas, classes = np.zeros(size), np.zeros(size)
        for k in [1] if len(self.classes) == 2 else np.unique(truth):
            # Ranks, lifted so that each group's lie above those of the group before.
            ranks = floor + np.unique(self.log_odds(k).round(9), return_inverse=True)[1]
            ours, others = np.sort(ranks[truth == k]), np.sort(ranks[truth != k])
            own, starts = ours // n, others.searchsorted(np.arange(size + 1) * n)
            beaten = (others.searchsorted(ours) + others.searchsorted(ours, "right")) / 2 - starts[own]  # a tie is half
            pairs = np.bincount(own, minlength=size) * np.diff(starts)
            areas += ratio(np.bincount(own, beaten, size), pairs)
            classes += pairs > 0
        return ratio(areas, classes, np.nan)
