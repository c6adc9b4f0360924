"""A count with a rate for each class: rate = (sum + α) / present."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy.special import gammaln, xlogy

from nbcore.arrays import Floats, Ints, Name, indicators, log, ratio
from nbcore.encoders.numbers import Numbers
from nbcore.errors import InputError
from nbcore.factors.base import Family, Linear
from nbcore.factors.numeric import Numeric
from nbcore.messages import label, message, quoted
from nbcore.rows import Coded, Rows
from nbcore.settings import Settings


@dataclass(frozen=True, eq=False)
class Poisson(Numeric):
    """Each column's sum in each class, from which its rate follows."""

    sums: Floats  # (K, columns)
    whole = uses_alpha = True
    weight_formula = r"w_{ki} = \log \lambda_{ki}, \quad b_k \mathrel{-}= \lambda_{ki}"

    @classmethod
    def count(cls, encoder: Numbers, rows: Rows, y: Coded, settings: Settings) -> "Poisson":
        """Add up each column in each class."""
        for name in encoder.columns:
            _require_counts(name, rows.numbers(name))
        present, sums = np.zeros((2, len(y.values), len(encoder.columns)))
        for span, x in encoder.blocks(rows, encoder.depth_for(len(y.values))):
            member = indicators(y.codes[span], len(y.values), y[span].weights)
            present += member @ ~np.isnan(x).T
            sums += member @ np.nan_to_num(x).T
        return cls(encoder, settings, present, sums)

    @cached_property
    def rate(self) -> Floats:
        """λ = (sum + α) / rows."""
        pooled = ratio(self.sums.sum(axis=0) + self.settings.alpha, self.present.sum(axis=0), 1)
        return ratio(self.sums + self.settings.alpha, self.present, pooled)

    def log_density(self, i: int, x: Floats) -> Floats:
        _require_counts(self.columns[i], x)
        return _log_poisson(x, self.rate[:, [i]])

    def formula(self, i: int, k: int, x: float) -> str:
        return f"Poisson({x:g}; {self.rate[k, i]:.5g})"

    def smoothing_log_likelihood(self) -> float:
        return float(xlogy(self.settings.alpha, self.rate).sum())

    def parameters(self) -> int:
        return self.sums.size

    def estimates(self, column: Name) -> dict[str, Floats]:
        i = self.encoder.columns.index(column)
        return {label("rows"): self.present[:, i], label("sum"): self.sums[:, i], label("rate"): self.rate[:, i]}

    def _linear(self) -> Linear:
        return Linear(log(self.rate), -self.rate)

    def _weight_working(self, term: int, k: int) -> str:
        if not self.present[k, term]:
            return rf"\log {self.rate[k, term]:.5g}"
        return rf"\log\frac{{{self.sums[k, term]:.10g} + {self.settings.alpha:g}}}{{{self.present[k, term]:.10g}}}"

    def sample(self, y: Ints, rng: np.random.Generator) -> dict[Name, Any]:
        return dict(zip(self.columns, rng.poisson(self.rate[y]).T, strict=True))

    def leave_one_out(self, rows: Rows, y: Coded) -> Floats | None:
        own, alpha = indicators(y.codes, len(self.sums)), self.settings.alpha
        scores = np.zeros_like(own)
        for name, sums, present in zip(self.columns, self.sums.T, self.present.T, strict=True):
            x = rows.numbers(name).astype(float)
            pooled = ratio(sums.sum() - x + alpha, present.sum() - 1, np.nan)
            rate = ratio(sums[:, None] - own * x + alpha, present[:, None] - own, pooled)
            scores += np.where(np.isnan(x), 0, _log_poisson(x, rate))
        return scores


def _log_poisson(x: Floats, rate: Floats) -> Floats:
    """x log rate − rate − log x!, where 0 log 0 = 0."""
    with np.errstate(invalid="ignore"):
        return np.where(x == 0, 0, x * log(rate)) - rate - gammaln(x + 1)


def _require_counts(name: Name, x: Floats) -> None:
    if (bad := x[(x < 0) | (np.floor(x) < x) | (x > 2**53)]).size:
        no_count = message(
            "poisson-needs-counts",
            "Column {column} holds {value:g}, and Poisson needs counts (0, 1, 2, …); "
            "correct it, or model the column as gaussian.",
            column=quoted(name),
            value=float(bad[0]),
        )
        raise InputError(no_count, "families")


POISSON = Family(
    label("A count of events, with a rate for each class."),
    lambda rows, columns, settings: Numbers.learn(rows, columns, constants=True),
    Poisson.count,
    frozenset({"counts"}),
)
