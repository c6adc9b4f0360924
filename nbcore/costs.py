"""What each kind of error costs, and the decision whose expected cost is least."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from numbers import Real
from typing import Any, NamedTuple, Self

import numpy as np

from nbcore.errors import InputError
from nbcore.messages import listed, message, quoted
from nbcore.posterior import TIE, decide
from nbcore.utils.arrays import FAR, Floats, Ints


class Saving(NamedTuple):
    """Mean costs a row, of three ways to decide."""

    least_cost: float  # saying the class of least expected cost
    most_probable: float  # saying the most probable class
    single: float  # always saying `single_class`
    single_class: Any  # the cheapest class to say every time

    @property
    def saved(self) -> float:
        """Against always saying one class; negative if that would have been cheaper."""
        return self.single - self.least_cost


@dataclass(frozen=True, eq=False)
class Costs:
    """The loss λ_jk of saying class k when the truth is j. Decide for the k with the least Σ_j λ_jk p(j | x).

    >>> costs = Costs.of({"ill": {"well": 9}}, ["ill", "well"])
    >>> costs.decide(np.log([[0.2, 0.8], [0.05, 0.95]])).tolist()
    [0, 1]
    >>> costs.threshold(0)
    0.1
    """

    classes: list[Any]
    loss: Floats  # (K, K): true classes down, said classes across

    @classmethod
    def of(cls, given: Mapping[Any, Mapping[Any, float]], classes: Sequence[Any]) -> Self:
        """From {true class: {said class: cost}}. An error that is not named costs 1, and a right answer 0.

        A negative cost is a gain.
        """
        if not isinstance(given, Mapping) or not all(isinstance(row, Mapping) for row in given.values()):
            shape = message("The costs must map each true class to the cost of saying each class.", id="costs-shape")
            raise InputError(shape, "costs")
        known = classes.tolist() if isinstance(classes, np.ndarray) else list(classes)
        loss = 1 - np.eye(len(known))
        for truth, row in given.items():
            j = _position(truth, known)
            for said, cost in row.items():
                loss[j, _position(said, known)] = _checked(cost, truth, said)
        return cls(known, loss)

    def as_mapping(self) -> dict[Any, dict[Any, float]]:
        """Every cost, in the form that `of` takes."""
        rows = [dict(zip(self.classes, row, strict=True)) for row in self.loss.tolist()]
        return dict(zip(self.classes, rows, strict=True))

    def expected(self, log_proba: Floats) -> Floats:
        """The expected cost of saying each class, (n, K), from log posteriors of the same shape."""
        return np.exp(log_proba) @ self.loss

    def decide(self, log_proba: Floats) -> Ints:
        """The position of each row's class of least expected cost; a tie goes to the first."""
        # Regrets decide alike and are never negative, so a relative tolerance holds at any scale of the costs.
        regret = np.exp(log_proba) @ (self.loss - self.loss.min(axis=1, keepdims=True))
        return (regret <= regret.min(axis=-1, keepdims=True) * (1 + TIE)).argmax(axis=-1)

    def threshold(self, k: int) -> float | None:
        """Of two classes, the probability of class k above which saying k is cheaper.

        None if there are more classes, or if the costs do not reward a right answer.
        """
        if len(self.classes) != 2:
            return None
        false_alarm = self.loss[1 - k, k] - self.loss[1 - k, 1 - k]
        miss = self.loss[k, 1 - k] - self.loss[k, k]
        if min(false_alarm, miss) < 0 or false_alarm + miss == 0:
            return None
        return float(false_alarm / (false_alarm + miss))

    def saving(self, log_proba: Floats, truth: Ints, weights: Floats | None = None) -> Saving:
        """What deciding by cost comes to on held-out rows. A row whose truth is −1 has no class, and is not scored."""
        scored = truth >= 0
        if not scored.any():
            raise InputError(message("No row has a class, so there is no cost to measure."))
        log_proba = log_proba[scored]
        paid = self.loss[truth[scored]]
        row = np.arange(len(paid))
        mean = partial(np.average, axis=0, weights=None if weights is None else weights[scored])
        always = mean(paid)
        return Saving(
            least_cost=float(mean(paid[row, self.decide(log_proba)])),
            most_probable=float(mean(paid[row, decide(log_proba)])),
            single=float(always.min()),
            single_class=self.classes[int(always.argmin())],
        )


def _position(name: Any, classes: list[Any]) -> int:
    if name not in classes:
        unknown = message(
            "The costs name {name}, which is not a class; the classes are {classes}.",
            name=quoted(name),
            classes=listed(map(quoted, classes)),
            id="costs-unknown-class",
        )
        raise InputError(unknown, "costs")
    return classes.index(name)


def _checked(cost: Any, truth: Any, said: Any) -> float:
    if not isinstance(cost, Real) or not -FAR <= float(cost) <= FAR:
        bad = message(
            "The cost of saying {said} when the truth is {truth} is {cost}; use a finite number.",
            said=quoted(said),
            truth=quoted(truth),
            cost=quoted(cost),
            id="costs-not-a-number",
        )
        raise InputError(bad, "costs")
    return float(cost)
