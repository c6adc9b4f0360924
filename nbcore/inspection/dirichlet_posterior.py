"""The Dirichlet before and after the data, and the uncertainty that it leaves in weights and predictions."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
from scipy.special import betaincinv, betaln, gammaln, xlog1py, xlogy

from nbcore.coded.rows import Rows
from nbcore.dirichlet import CountTable, posterior_mean
from nbcore.errors import InputError
from nbcore.factors.base import Factor, logged
from nbcore.factors.bernoulli import Presence
from nbcore.factors.categorical import Categorical
from nbcore.factors.multinomial import BagFactor
from nbcore.messages import message
from nbcore.model import NaiveBayes
from nbcore.posterior import normalise, probabilities, ruled_out
from nbcore.settings import Settings
from nbcore.utils.arrays import Floats, Name, log
from nbcore.utils.progress import Progress, quiet

PRIOR = message("prior")
LIKELIHOOD = message("likelihood")
POSTERIOR = message("posterior")

CREDIBLE = (0.025, 0.975)
BUDGET = 4_000_000  # random numbers for one set of draws
MAX_DRAWN_PARAMETERS = 200_000


def beta_density(theta: Floats, a: Any, b: Any) -> Floats:
    """Beta(a, b) inside (0, 1); 0 where a or b is 0, since that has no density."""
    proper = (a > 0) & (b > 0)
    a, b = np.where(proper, a, 1), np.where(proper, b, 1)
    return proper * np.exp(xlogy(a - 1, theta) + xlog1py(b - 1, -theta) - betaln(a, b))


@dataclass(frozen=True, eq=False)
class Belief:
    """Dir(u) and Dir(û = u + counts), seen from one value s, whose marginal is Beta(û_s, Σ û − û_s).

    >>> belief = Belief(u=np.ones(2), counts=np.array([2.0, 6]), s=1)
    >>> belief.unsmoothed, belief.mode, belief.mean
    (0.75, 0.75, 0.7)
    """

    u: Floats
    counts: Floats
    s: int

    @classmethod
    def of(cls, table: CountTable, k: int, given: int, value: int) -> "Belief":
        """Of one class and one value of the parent."""
        return cls(table.u, table.used[k, given], value)

    def split(self, numbers: Floats) -> tuple[float, float]:
        """Value s against all the others together."""
        return float(numbers[self.s]), float(np.delete(numbers, self.s).sum())

    @property
    def u_hat(self) -> Floats:
        """The posterior's parameters."""
        return self.u + self.counts

    @property
    def unsmoothed(self) -> float | None:
        """count / total; None if nothing was counted."""
        return float(self.counts[self.s] / self.counts.sum()) if self.counts.sum() else None

    @property
    def mean(self) -> float:
        """û_s / Σ û, which is the smoothed estimate."""
        return float(posterior_mean(self.counts, self.u)[self.s])

    @property
    def mode(self) -> float | None:
        """(û_s − 1) / (Σ û − S); None where the density is unbounded or flat."""
        excess = self.u_hat - 1
        return float(excess[self.s] / excess.sum()) if excess.min() >= 0 and excess.sum() > 0 else None

    @property
    def credible(self) -> tuple[float, float] | None:
        """The central 95% of the marginal; None where it has no density."""
        a, b = self.split(self.u_hat)
        return (float(betaincinv(a, b, CREDIBLE[0])), float(betaincinv(a, b, CREDIBLE[1]))) if a and b else None

    def grid(self, points: int = 100) -> Floats:
        """Inside (0, 1), or near 0 only for a rare value; finer where the posterior's mass lies."""
        low, high = self.credible or (0, 1)
        is_rare = high <= (0.02 if len(self.u) == 2 else 0.1)
        top = max(4 * high, 1e-12) if is_rare else 1
        even = (np.arange(points) + 0.5) / points * top
        near = np.linspace(2 * low - high, 2 * high - low, points // 2)
        is_unbounded = min(self.split(self.u_hat)) < 1  # a point nearer the edge would flatten the rest
        first, last = (even[0], even[-1]) if is_unbounded else (0, 1)
        return np.union1d(even, near[(near > first) & (near < last)])

    def curves(self) -> pd.DataFrame:
        """curve, theta, density, for those that exist. The likelihood is scaled to an area of 1."""
        theta = self.grid()
        ones, others = self.split(self.counts)
        shapes = {
            PRIOR: self.split(self.u),
            LIKELIHOOD: (ones + 1, others + 1),
            POSTERIOR: self.split(self.u_hat),
        }
        frames = [
            pd.DataFrame({"curve": name, "theta": theta, "density": beta_density(theta, a, b)})
            for name, (a, b) in shapes.items()
            if a > 0 and b > 0
        ]
        return pd.concat(frames, ignore_index=True)


def triangle_position(theta: Floats) -> tuple[Floats, Floats]:
    """Where probabilities of three values lie in a triangle with corners (0, 0), (1, 0) and (½, 1)."""
    return theta[..., 1] + theta[..., 2] / 2, theta[..., 2]


def triangle_density(u: Floats, size: int = 120) -> Floats | None:
    """Dir(u) over that triangle as a (size, size) picture, bottom row first and 0 outside. None if improper."""
    if u.min() <= 0:
        return None
    x, y = np.meshgrid(*[(np.arange(size) + 0.5) / size] * 2)
    theta = np.stack([1 - x - y / 2, x - y / 2, y], axis=-1)
    inside = theta.min(axis=-1) > 0
    log = xlogy(u - 1, np.where(inside[..., None], theta, 1)).sum(axis=-1) + gammaln(u.sum()) - gammaln(u).sum()
    return np.exp(np.where(inside, log, -np.inf))


def triangle_mean(u: Floats) -> Floats:
    """The mean of Dir(u); the centre if every u is 0."""
    return posterior_mean(u, 0)


def arrivals(
    model: NaiveBayes, rows: Rows, column: Name, word: str | None, given: int, value: int, weights: Floats | None = None
) -> Floats:
    """What each of these rows adds to one value's count, and to all the others': (rows that add anything, 2)."""
    factor = model.factor_of(column)
    if isinstance(factor, BagFactor):
        x = factor.bag.values(rows)
        own = x[:, [factor.bag.items.get_loc(column if word is None else word)]].toarray().ravel()
        added = np.c_[own, (factor.bag.present(rows) if isinstance(factor, Presence) else x.sum(axis=1)) - own]
        added = added[:, ::-1] if isinstance(factor, Presence) and value == 0 else added
    else:
        node: Any = factor.part(column)
        codes = node.encoder.codes(rows)
        counted = (codes >= 0) & (node.parent.codes(rows) == given if node.parent else True)
        added = np.c_[codes == value, codes != value] * counted[:, None]
    if weights is not None:
        added = added * weights[:, None]
    return added[added.sum(axis=1) > 0].astype(float)


def steps_through(n: int, most: int = 60) -> list[int]:
    """0, 1, 2, … rows at first, then longer strides, to end at n."""
    if n <= most:
        return list(range(n + 1))
    return sorted({*range(most // 2), *(round(step) for step in np.geomspace(most // 2, n, most // 2))})


def running_counts(added: Floats) -> tuple[list[int], Floats]:
    """How many rows have been seen after each step, and what they add up to: (steps, values).

    >>> running_counts(np.array([[1.0, 0], [1, 0], [0, 1]]))[1].tolist()
    [[0.0, 0.0], [1.0, 0.0], [2.0, 0.0], [2.0, 1.0]]
    """
    steps = steps_through(len(added))
    return steps, np.vstack([np.zeros(added.shape[1]), added.cumsum(axis=0)])[steps]


def smoothing_shifts(counts: Floats) -> Floats:
    """How far adding 1 to every count moves each probability, along the last axis; 0 where nothing was counted.

    >>> smoothing_shifts(np.array([[3.0, 3], [0, 7]])).round(3).tolist()
    [[0.0, 0.0], [0.111, 0.111]]
    """
    return np.abs(posterior_mean(counts, 1) - posterior_mean(counts, 0))


def along_alpha(
    model: NaiveBayes, row: Rows, alphas: Sequence[float], progress: Progress = quiet
) -> dict[float, Floats]:
    """p(k | row) at each α that the model accepts; NaN where every class is ruled out, so that it is undefined.

    >>> model = NaiveBayes().fit([["u", "x"], ["v", "y"]], ["a", "b"])
    >>> along_alpha(model, Rows.one({0: "u", 1: "y"}, model.columns_), [0, 1])
    {0: array([nan, nan]), 1: array([0.5, 0.5])}
    """
    # A wide table has thousands of columns of levels, whose fractions are quicker to work out together.
    own_u = model.settings_.level_alpha or {}
    plain = dict.fromkeys(f for f in model.factors_ if type(f) is Categorical and f.encoder.column not in own_u)
    others = [factor for factor in model.factors_ if factor not in plain]
    fractions = _Fractions.of(plain, row, len(model.prior))
    found = {}
    for i, alpha in enumerate(alphas):
        progress(i / len(alphas))
        settings = replace(model.settings_, alpha=alpha)
        with suppress(InputError):
            joint = (model.log_prior + fractions.log_product(settings))[:, None]
            for factor in (factor.smoothed(settings) for factor in others):
                factor.check(model.classes_.tolist())
                joint += factor.log_likelihood(row)
            undefined = ruled_out(joint)[0]
            found[alpha] = np.full(len(joint), np.nan) if undefined else probabilities(joint, model.prior)[0]
    return found


class _Fractions(NamedTuple):
    """One row's factors (count + α) / (total + levels × α), each to a power."""

    counts: Floats  # (factors, K)
    totals: Floats
    levels: Floats  # (factors, 1)
    power: Floats  # (factors,)

    @classmethod
    def of(cls, factors: Iterable[Categorical], row: Rows, classes: int) -> Self:
        cells = [
            (line.cell.count, line.cell.total, len(factor.encoder.values), line.power)
            for factor in factors
            for line in factor.evidence(row)
            if line.cell and not line.left_out
        ]
        count, total, levels, power = (np.array([cell[i] for cell in cells], float) for i in range(4))
        return cls(count.reshape(-1, classes), total.reshape(-1, classes), levels[:, None], power)

    def log_product(self, settings: Settings) -> Floats:
        p = (self.counts + settings.alpha) / (self.totals + self.levels * settings.alpha)
        return (self.power[:, None] * logged(p, settings)).sum(axis=0)


# The Dirichlet posterior carried through to weights and predictions, by seeded draws.
#
# Only tables of counts are drawn. Means, variances and rates stay at their estimates.


def interval(draws: Floats) -> Floats:
    """The central 95% along the first axis, as (2, …). It takes drawn values as they are, since some are infinite."""
    return np.sort(draws, axis=0)[[int(q * len(draws)) for q in CREDIBLE]]


@dataclass(frozen=True, eq=False)
class Draws:
    """Seeded draws from a model's Dirichlet posterior."""

    model: NaiveBayes
    log_prior: Floats  # (draws, K)
    factors: list[Factor | None]  # None where a factor has no Dirichlet

    @classmethod
    def of(cls, model: NaiveBayes, seed: int) -> "Draws | None":
        """None if the model has no table of counts, or too many to draw quickly."""
        size = sum(factor.parameters() for factor in model.factors_)
        if size > MAX_DRAWN_PARAMETERS:
            return None
        count, rng = int(np.clip(BUDGET // max(2 * size, 1), 100, 1000)), np.random.default_rng(seed)
        factors = [factor.drawn(count, rng) for factor in model.factors_]
        if not any(factors):
            return None
        if model.settings_.class_prior is None:
            return cls(model, log(rng.dirichlet(model.class_counts_ + model.settings_.class_alpha, count)), factors)
        return cls(model, np.tile(model.log_prior, (count, 1)), factors)

    @property
    def partial(self) -> bool:
        """Whether some factors were held at their estimates."""
        return not all(self.factors)

    def _stacked(self, values: Floats) -> Floats:
        """(draws × K, m) or (K, m) as (draws, K, m)."""
        count, classes = self.log_prior.shape
        return np.broadcast_to(values.reshape(-1, classes, values.shape[1]), (count, classes, values.shape[1]))

    def _each(self) -> list[Factor]:
        return [drawn or fixed for drawn, fixed in zip(self.factors, self.model.factors_, strict=True)]

    def proba(self, row: Mapping[Name, Any] | Rows) -> Floats:
        """p(k | row) under each draw: (draws, K)."""
        rows = self.model.read_row(row)
        joint = self.log_prior + sum(self._stacked(factor.log_likelihood(rows))[:, :, 0] for factor in self._each())
        return np.exp(normalise(joint.T, self.model.prior))

    def weights(self) -> tuple[Floats, Floats]:
        """w as (draws, K, terms), and b as (draws, K), for a model that has a linear form."""
        parts = [linear for factor in self._each() if (linear := factor.linear())]
        w = np.concatenate([self._stacked(part.w) for part in parts], axis=2)
        return w, self.log_prior + sum(self._stacked(part.offset).sum(axis=2) for part in parts)
