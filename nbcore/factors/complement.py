"""Rennie et al.'s complement model: w_ki = −log of the multinomial estimate on all the other classes."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from nbcore.coded.rows import LabelEncoded, Rows
from nbcore.dirichlet import CountTable
from nbcore.encoders.bags import learn_bags
from nbcore.errors import InputError
from nbcore.factors.base import Family, Linear, SmoothedCount
from nbcore.factors.categorical import fraction
from nbcore.factors.multinomial import Multinomial
from nbcore.messages import message
from nbcore.utils.arrays import Floats, Ints, Name, log, ratio


@dataclass(frozen=True, eq=False)
class Complement(Multinomial):
    """The multinomial's counts, scored by how badly they fit the other classes."""

    is_likelihood = False
    sign = -1
    options = (*Multinomial.options, "normalise_weights")

    def item_log(self) -> Floats:
        """−log θ of each item in the other classes, normalised if asked."""
        return ratio(-log(self.others.probability[:, 0]), self.divisor)

    @cached_property
    def others(self) -> CountTable:
        """The counts of all the other classes. They are added up, since subtracting a huge count would lose them."""
        counts = np.zeros_like(self.counts)
        counts[1:] += self.counts[:-1].cumsum(axis=0)
        counts[:-1] += self.counts[:0:-1].cumsum(axis=0)[::-1]
        return CountTable(self.bag.name, self.bag.items, counts, self.table.u)

    @property
    def scored_table(self) -> CountTable:
        return self.others

    @cached_property
    def divisor(self) -> Floats:
        """Σ_i |w_ki| if the weights are normalised, and otherwise 1."""
        sums = -log(self.others.probability[:, 0]).sum(axis=1, keepdims=True)
        return sums if self.settings.normalise_weights else np.ones_like(sums)

    def check(self, classes: Sequence[Any]) -> None:
        if not self.others.probability.all():
            infinite = message(
                "At α = 0 the complement model gives an infinite score to a word or count that only one class has. "
                "Raise α above 0.",
            )
            raise InputError(infinite, "alpha")

    def _cell(self, item: int, times: float) -> tuple[SmoothedCount | None, float]:
        return None if self.settings.normalise_weights else SmoothedCount.of(self.others, 0, item), -times

    def _linear(self) -> Linear:
        formula = r"w_{ki} = -\log p_{\bar k i}, \quad b_{ki} = 0"
        return Linear(self.item_log(), np.zeros_like(self.item_log()), self.bag, formula, self._weight_working)

    def _weight_working(self, term: int, k: int) -> str:
        scale = rf" \Big/ {self.divisor[k, 0]:.6g}" if self.settings.normalise_weights else ""
        return rf"-\log {fraction(self.others, k, 0, term)}{scale}"

    def sample(self, y: Ints, rng: np.random.Generator) -> dict[Name, Any]:
        raise InputError(
            message(
                "The complement model is a score, not a likelihood, so it cannot draw rows; use multinomial.",
            ),
            "families",
        )

    # Fast path: subtracting a row from the counts equals fitting without it

    def leave_one_out(self, rows: Rows, y: LabelEncoded) -> Floats | None:
        dropped = self._dropped(rows)
        if dropped is None or self.settings.normalise_weights or not self.settings.alpha:
            return None
        x, others = self.bag.values(rows).tocoo(), self.others.counts[:, 0]
        return -np.array([self._subtracted(x, dropped, counts, y.codes != k) for k, counts in enumerate(others)])


COMPLEMENT = Family(
    message("complement"),
    message("Scores a class by how badly the counts fit all the other classes; steadier when classes are unequal."),
    learn_bags,
    Complement.count,
    frozenset({"counts", "words"}),
    needs_prior=False,  # as in Rennie et al.
)
