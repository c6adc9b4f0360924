"""A count with a rate for each class: p(x | k) = λ^x e^(−λ) / x!, where λ = (Σ x + α) / rows."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy.special import gammaln, xlogy

from nbcore.coded.rows import LabelEncoded, Rows
from nbcore.encoders.numbers import Numbers
from nbcore.factors.base import Linear
from nbcore.factors.numeric import Numeric, density_family
from nbcore.messages import message
from nbcore.settings import Settings
from nbcore.utils.arrays import Floats, Ints, Name, indicators, log, ratio


def _log_poisson(x: Floats, rate: Floats) -> Floats:
    """x log rate − rate − log x!, where 0 log 0 = 0."""
    with np.errstate(invalid="ignore"):
        return np.where(x == 0, 0, x * log(rate)) - rate - gammaln(x + 1)


@dataclass(frozen=True, eq=False)
class Poisson(Numeric):
    """Each column's sum in each class, from which its rate follows."""

    sums: Floats  # (K, columns)
    whole = True
    options = ("alpha",)

    def log_density(self, i: int, x: Floats) -> Floats:
        return _log_poisson(x, self.rate[:, [i]])

    @cached_property
    def rate(self) -> Floats:
        """λ = (sum + α) / rows."""
        pooled = ratio(self.sums.sum(axis=0) + self.settings.alpha, self.present.sum(axis=0), 1)
        return ratio(self.sums + self.settings.alpha, self.present, pooled)

    @classmethod
    def count(cls, encoder: Numbers, rows: Rows, y: LabelEncoded, settings: Settings) -> "Poisson":
        """Add up each column in each class."""
        for name in encoder.columns:
            cls.check_values(name, rows.numbers(name))
        present, sums = np.zeros((2, len(y.values), len(encoder.columns)))
        for span, x in encoder.blocks(rows, encoder.depth_for(len(y.values))):
            member = indicators(y.codes[span], len(y.values), y[span].weights)
            present += member @ ~np.isnan(x).T
            sums += member @ np.nan_to_num(x).T
        return cls(encoder, settings, present, sums)

    def formula(self, i: int, k: int, x: float) -> str:
        return f"Poisson({x:g}; {self.rate[k, i]:.5g})"

    def estimates(self, column: Name) -> dict[str, Floats]:
        i = self.encoder.columns.index(column)
        return {message("rows"): self.present[:, i], message("sum"): self.sums[:, i], message("rate"): self.rate[:, i]}

    def smoothing_log_likelihood(self) -> float:
        return float(xlogy(self.settings.alpha, self.rate).sum())

    def _linear(self) -> Linear:
        formula = r"w_{ki} = \log \lambda_{ki}, \quad b_{ki} = -\lambda_{ki}"
        return Linear(log(self.rate), -self.rate, self.encoder, formula, self._weight_working)

    def _weight_working(self, term: int, k: int) -> str:
        if not self.present[k, term]:
            return rf"\log {self.rate[k, term]:.5g}"
        return rf"\log\frac{{{self.sums[k, term]:.10g} + {self.settings.alpha:g}}}{{{self.present[k, term]:.10g}}}"

    def sample(self, y: Ints, rng: np.random.Generator) -> dict[Name, Any]:
        return dict(zip(self.columns, rng.poisson(self.rate[y]).T, strict=True))

    # Fast path: subtracting a row from the sums equals fitting without it

    def leave_one_out(self, rows: Rows, y: LabelEncoded) -> Floats | None:
        own, alpha = indicators(y.codes, len(self.sums)), self.settings.alpha
        scores = np.zeros_like(own)
        for name, sums, present in zip(self.columns, self.sums.T, self.present.T, strict=True):
            x = rows.numbers(name).astype(float)
            pooled = ratio(sums.sum() - x + alpha, present.sum() - 1, np.nan)
            rate = ratio(sums[:, None] - own * x + alpha, present[:, None] - own, pooled)
            scores += np.where(np.isnan(x), 0, _log_poisson(x, rate))
        return scores


POISSON = density_family(Poisson, message("poisson"), message("A count of events, with a rate for each class."))
