"""Both models' weights on the same terms, and which terms to show."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from nbcore.arrays import Flags, Floats, Ints
from nbcore.inspection.contrast import Terms
from nbcore.inspection.uncertainty import interval
from nbcore.linear import LinearForm
from nbcore.posterior import difference
from nbui.lab import Lab

MOST_TERMS = 30


@dataclass(frozen=True, eq=False)
class Weights:
    """Both models on the same terms. In every array, b is the last term."""

    lab: Lab
    form: LinearForm
    terms: Terms

    @classmethod
    def of(cls, lab: Lab) -> "Weights":
        lab.require_features()
        form = lab.cached("linear form", lab.arguments, lab.model.weights)
        key = [lab.counting, lab["shared"], lab["standardise"]]
        rows = lab.data.sample[0] if lab["standardise"] else None
        return cls(lab, form, lab.cached("terms", key, lambda: Terms.of(form, rows)))

    @property
    def labels(self) -> pd.Index:
        return self.terms.labels

    @property
    def by_spread(self) -> list[str]:
        """The labels without b, those that vary most first."""
        return self.labels[np.argsort(-self.spread, kind="stable")].tolist()

    def has(self, role: str) -> bool:
        return role in self.terms.role

    def restated(self, w: Floats, bias: Floats, k: int, j: int | None) -> Floats:
        """Class k's weights, or their difference from class j's; w is (…, K, terms)."""
        ours = self.form.weights
        if j is None:
            return self.terms.restate(w[..., k, :], bias[..., k], np.isfinite(ours[k]))
        contrast = difference(w[..., k, :], w[..., j, :]), difference(bias[..., k], bias[..., j])
        return self.terms.restate(*contrast, np.isfinite(ours[[k, j]]).all(axis=0))

    def naive(self, k: int, j: int | None = None) -> Floats:
        return self.restated(self.form.weights, self.form.bias, k, j)

    @cached_property
    def _rival(self) -> tuple[Floats, Flags, Floats]:
        def align() -> tuple[Floats, Flags, Floats]:
            form = self.lab.logistic.weights()
            return *self.terms.align(form), form.bias

        return self.lab.cached("aligned", [repr(self.lab.rival), self.lab["shared"]], align)

    def logistic(self, k: int, j: int | None = None) -> Floats:
        return self.restated(self._rival[0], self._rival[2], k, j)

    def intervals(self, k: int, j: int | None = None) -> Floats:
        def work() -> Floats:
            draws = self.lab.draws
            return interval(self.restated(*draws.weights(), k, j)) if draws else np.full((2, len(self.labels)), np.nan)

        key = [self.lab.arguments, k, j, *(self.lab[name] for name in ("intervals", "seed", "standardise"))]
        return self.lab.cached("intervals", key, work)

    @cached_property
    def spread(self) -> Floats:
        """How far each term moves between rows: a large weight on a very rare word matters little."""
        key = [self.lab.counting, self.lab["shared"], self.lab["standardise"]]
        return self.lab.cached("spread", key, lambda: self.terms.spread(self.form, self.lab.data.sample[0]))

    def chosen(self, size: Floats, most: int) -> Ints:
        """The terms that were picked; or else those that matter most, in the table's order if all fit."""
        picked = self.lab.pick_many("terms", self.labels[:-1])[:MOST_TERMS]
        if picked or len(size) - 1 <= most:
            return self.labels.get_indexer(picked) if picked else np.arange(len(size) - 1)
        size = np.abs(np.nan_to_num(size[:-1], nan=0, posinf=1e6, neginf=1e6))
        return np.argsort(-size * self.spread, kind="stable")[:most]
