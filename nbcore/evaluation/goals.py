"""Scores by what a model is for: finding one class among the cases that can be acted on, or deciding at least cost."""

from dataclasses import dataclass

import numpy as np
from scipy.special import stdtr

from nbcore.costs import Costs
from nbcore.evaluation.comparison import SIGNIFICANT
from nbcore.evaluation.scores import Predictions
from nbcore.utils.arrays import Floats, ratio


def in_top(result: Predictions, k: int, share: float) -> Floats:
    """Each scored row's chance to be among the `share` that are likeliest of class k. A tie is broken by lot."""
    weights = result.scored_weights
    rank = np.unique(-result.log_odds(k).round(9), return_inverse=True)[1]
    tied = np.bincount(rank, weights).astype(float)
    room = share * weights.sum() - (tied.cumsum() - tied)
    return (room / tied).clip(0, 1)[rank]


@dataclass(frozen=True, eq=False)
class Goal:
    """To find most of class k in the top `share` of the rows; or, with `costs`, to pay least.

    >>> log_proba = np.log([[0.9, 0.1], [0.6, 0.4], [0.2, 0.8]])
    >>> result = Predictions(["a", "b"], log_proba, np.array([0, 1, 1]), np.arange(3))
    >>> Goal(1, share=1 / 3).score(result)
    0.5
    """

    k: int
    share: float = 0
    costs: Costs | None = None

    def _outcomes(self, result: Predictions) -> tuple[Floats, Floats]:
        """The cost of each row, or whether each row of class k is found; and those rows' weights."""
        truth, weights = result.truth[result.scored], result.scored_weights
        if self.costs:
            return self.costs.loss[truth, self.costs.decide(result.log_proba[result.scored])], weights
        return in_top(result, self.k, self.share)[truth == self.k], weights[truth == self.k]

    def score(self, result: Predictions) -> float:
        """The share of class k that is found, or the mean cost of a row. NaN if no row is of class k."""
        outcomes, weights = self._outcomes(result)
        return float(ratio(outcomes @ weights, weights.sum(), np.nan))

    def lead(self, first: Predictions, second: Predictions) -> int:
        """1 if the first is better by more than chance would explain, −1 if the second is, and otherwise 0.

        It is a paired t-test over the rows, or their groups.
        """
        (ours, weights), (theirs, _) = self._outcomes(first), self._outcomes(second)
        among = first.scored if self.costs else first.scored & (first.truth == self.k)
        gains = first.by_group(weights * (theirs - ours if self.costs else ours - theirs), among)
        if len(gains) < 2 or not gains.round(9).any():
            return 0
        t = ratio(abs(gains.mean()), gains.std(ddof=1) / np.sqrt(len(gains)), np.inf)
        return int(np.sign(gains.mean())) if 2 * stdtr(len(gains) - 1, -t) < SIGNIFICANT else 0


def gains_curve(result: Predictions, k: int, shares: Floats) -> Floats:
    """The part of class k that is found in each top share of the rows."""
    weights = result.scored_weights
    rank = np.unique(-result.log_odds(k).round(9), return_inverse=True)[1]
    is_sought = result.truth[result.scored] == k
    flagged, found = (np.append(0.0, np.bincount(rank, w).cumsum()) for w in (weights, weights * is_sought))
    return np.interp(shares, flagged / flagged[-1], ratio(found, found[-1]))
