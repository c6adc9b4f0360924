"""A normal density: p(x | k) = N(x; μ_k, σ_k²), with a variance for each class or one that they share."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from nbcore.coded.rows import MAX_STACKED_CELLS, WIDE, LabelEncoded, Rows
from nbcore.encoders.numbers import Numbers, WithSquares
from nbcore.errors import InputError
from nbcore.factors.base import Linear
from nbcore.factors.numeric import Numeric, density_family
from nbcore.messages import message, quoted
from nbcore.settings import Settings
from nbcore.utils.arrays import FAR, Flags, Floats, Ints, Name, indicators, ratio, standardised

LOG_2PI = np.log(2 * np.pi)
W_FORMULA = r"w_{ki} = \frac{\mu_{ki}}{\sigma_{ki}^2}"
SQUARE_FORMULA = r"w_{ki}^{(x^2)} = -\frac{1}{2\sigma_{ki}^2}"
B_FORMULA = r"b_{ki} = \log \mathcal{N}(0; \mu_{ki}, \sigma_{ki}^2)"


def _log_normal(z: Floats | float, centre: Floats, variance: Floats) -> Floats:
    """log N(z; centre, variance)."""
    return -0.5 * ((z - centre) ** 2 / variance + np.log(variance) + LOG_2PI)


class Pooled(NamedTuple):
    """Each column over all classes: its values, their scatter in all and within classes, and the latter's freedom."""

    n: Floats
    scatter: Floats
    within: Floats
    freedom: Floats


@dataclass(frozen=True, eq=False)
class Gaussian(Numeric):
    """Each class's mean and variance, of z = (x − the column's mean) / its range, so that no unit costs precision.

    >>> import pandas as pd
    >>> from nbcore import NaiveBayes
    >>> factor = NaiveBayes().fit(pd.DataFrame({"x": [1, 3, 10, 14]}), list("aabb")).factor_of("x")
    >>> factor.mean.round(9).tolist(), factor.sd.round(9).tolist()
    ([[2.0], [12.0]], [[1.0], [2.0]])
    """

    centre: Floats  # (K, columns): the mean of z
    scatter: Floats  # (K, columns): Σ (z − centre)²
    options = ("shared_variance", "ddof", "var_floor", "var_smoothing")

    def log_density(self, i: int, x: Floats) -> Floats:
        z = standardised(x, self.encoder.mean[i], self.unit[i])
        return _log_normal(z, self.centre[:, [i]], self.variance[:, [i]]) - np.log(self.unit[i])

    @classmethod
    def count(cls, encoder: Numbers, rows: Rows, y: LabelEncoded, settings: Settings) -> "Gaussian":
        """Add up each class's values and their squares."""
        present, centre, variance = _mean_and_variance(encoder, rows, y)
        centre = np.where(present > 0, centre, _overall(present, centre))
        return cls(encoder, settings, present, centre, present * variance)

    @cached_property
    def mean(self) -> Floats:
        """μ, in the columns' own units."""
        return self.encoder.mean + self.centre * self.unit

    @cached_property
    def sd(self) -> Floats:
        """σ, in the columns' own units."""
        return np.sqrt(self.variance) * self.unit

    @cached_property
    def variance(self) -> Floats:
        """Of z, (K, columns)."""
        variance = self._variance(self.present, self.scatter, self.pooled)
        # Before EM's first step, the rows that have a class may all agree in a column, which then says nothing.
        return np.where(self.total_scatter > 1e-28 * self.pooled.n, variance, 1)

    def _variance(self, present: Floats, scatter: Floats, pooled: Pooled) -> Floats:
        """Columns are on the last axis. A class without values gets the whole column's variance."""
        settings, overall = self.settings, ratio(pooled.scatter, pooled.n)
        if settings.shared_variance:
            variance = ratio(pooled.within, pooled.freedom) + np.zeros_like(scatter)
        else:
            whole = ratio(pooled.scatter, pooled.n - settings.ddof)
            variance = np.where(present > 0, ratio(scatter, present - settings.ddof), whole)
        np.maximum(variance, settings.var_floor * overall, out=variance)
        if settings.var_smoothing:
            widest = (np.sqrt(overall) * self.unit).max(axis=-1, keepdims=True)
            variance += settings.var_smoothing * (widest / np.maximum(self.unit, widest / FAR)) ** 2
        return variance

    @cached_property
    def pooled(self) -> Pooled:
        """The statistics of all classes together."""
        freedom = np.maximum(self.present - self.settings.ddof, 0).sum(axis=0)
        return Pooled(self.present.sum(axis=0), self.total_scatter, self.scatter.sum(axis=0), freedom)

    @cached_property
    def total_scatter(self) -> Floats:
        """The sum of squares about the mean of all classes."""
        return (self.scatter + self.present * (self.centre - _overall(self.present, self.centre)) ** 2).sum(axis=0)

    @property
    def unit(self) -> Floats:
        """The scale in which each column is computed."""
        return self.encoder.unit

    def check(self, classes: Sequence[Any]) -> None:
        narrow = np.argwhere(self.variance < 1e-28)
        if len(narrow):
            k, i = narrow[0]
            infinite = message(
                "Column {column} has no spread in class {name}, so its density is infinite. "
                "Raise the variance floor above 0.",
                column=quoted(self.columns[i]),
                name=quoted(classes[k]),
            )
            raise InputError(infinite, "var_floor")

    def parameters(self) -> int:
        return self.centre.size + (len(self.columns) if self.settings.shared_variance else self.centre.size)

    def formula(self, i: int, k: int, x: float) -> str:
        return f"N({x:.6g}; {self.mean[k, i]:.5g}, {self.sd[k, i]:.4g}²)"

    def estimates(self, column: Name) -> dict[str, Floats]:
        i = self.encoder.columns.index(column)
        return {
            message("rows"): self.present[:, i],
            message("mean"): self.mean[:, i],
            message("standard deviation"): self.sd[:, i],
        }

    def sample(self, y: Ints, rng: np.random.Generator) -> dict[Name, Any]:
        return dict(zip(self.columns, rng.normal(self.mean[y], self.sd[y]).T, strict=True))

    @np.errstate(over="ignore")
    def _linear(self) -> Linear:
        """With a shared variance the x² term is the same in every class, so it is dropped."""
        w = self.mean / self.sd / self.sd
        offset = -0.5 * (self.mean / self.sd) ** 2 - np.log(self.sd) - LOG_2PI / 2
        if self.settings.shared_variance:
            return Linear(w, offset, self.encoder, rf"{W_FORMULA}, \quad {B_FORMULA}", self._weight_working)
        w = np.hstack([w, -0.5 / self.sd / self.sd])
        offset = np.hstack([offset, np.zeros_like(offset)])
        formula = rf"{W_FORMULA}, \quad {SQUARE_FORMULA}, \quad {B_FORMULA}"
        return Linear(w, offset, WithSquares(self.encoder), formula, self._weight_working)

    def _weight_working(self, term: int, k: int) -> str:
        square, i = divmod(term, len(self.columns))
        variance = rf"\text{{{self.sd[k, i]:.5g}}}^2"
        return (
            rf"-\frac{{1}}{{2 \times {variance}}}"
            if square
            else rf"\frac{{\text{{{self.mean[k, i]:.5g}}}}}{{{variance}}}"
        )

    # Fast paths, which give what `log_density` and fitting again would

    def _log_likelihood(self, rows: Rows) -> Floats:
        """In the expanded square a tiny variance would magnify rounding, so it takes the plain way."""
        return super()._log_likelihood(rows) if self.variance.min() < 1e-8 else self._expanded(rows, 1.0)

    def log_likelihood(self, rows: Rows) -> Floats:
        """The matrix products take the feature weights too."""
        if self.powers is None or self.variance.min() < 1e-8:
            return super().log_likelihood(rows)
        return self._expanded(rows, self.powers)

    def _expanded(self, rows: Rows, powers: Floats | float) -> Floats:
        """The square expanded, so that a block is two matrix products."""
        slope = powers * self.centre / self.variance
        curve = powers * -0.5 / self.variance
        offset = powers * (_log_normal(0, self.centre, self.variance) - np.log(self.unit))
        scores = np.empty((len(slope), len(rows)))
        for span, z, missing in _standard_blocks(self.encoder, rows):
            constant = offset.sum(axis=1, keepdims=True) if missing is None else offset @ ~missing
            block = slope @ z
            block += curve @ np.square(z, out=z)
            np.add(block, constant, out=scores[:, span])
        return scores

    def group_scores(self, rows: Rows) -> Iterator[Floats]:
        """A wide table's columns are scored together, if there is room."""
        together = len(self.columns) >= WIDE and self.present.size * len(rows) <= MAX_STACKED_CELLS
        return iter(self._column_scores(rows)) if together else super().group_scores(rows)

    def _column_scores(self, rows: Rows) -> Floats:
        scores = np.empty((len(self.columns), len(self.present), len(rows)))
        for span, z, missing in _standard_blocks(self.encoder, rows, len(self.present)):
            block = _log_normal(z[:, None], self.centre.T[..., None], self.variance.T[..., None])
            block -= np.log(self.unit)[:, None, None]
            scores[..., span] = block if missing is None else np.where(missing[:, None], 0, block)
        return scores

    def leave_one_out(self, rows: Rows, y: LabelEncoded) -> Floats:
        """Take each row out of its class's mean and scatter, and out of the column's variance, which sets the floor."""
        scores = np.empty((len(self.present), len(rows)))
        for span, z, missing in _standard_blocks(self.encoder, rows, 4 * len(scores)):
            has = np.ones_like(z) if missing is None else np.where(missing, 0.0, 1.0)
            scores[:, span] = self._subtracted(z.T, has.T, y.codes[span])
        return scores

    def _subtracted(self, z: Floats, has: Floats, k: Ints) -> Floats:
        """For a block of (rows, columns), with 0 and has = 0 in its missing values, whose rows are of the classes k."""
        n, left, step = self.pooled.n - has, self.present[k] - has, (z - self.centre[k]) * has
        drop = step**2 * (1 + ratio(1, left))
        total = self.total_scatter - z**2 * (1 + 1 / n)
        freedom = self.pooled.freedom - has * (left >= self.settings.ddof)
        pooled = Pooled(n, np.maximum(total, 0), self.pooled.within - drop * (left > 0), freedom)
        own_centre = np.where(left > 0, self.centre[k] - ratio(step, left), -z / n)
        own_variance = self._variance(left, self.scatter[k] - drop, pooled)
        centre = np.where(self.present[:, None] > 0, self.centre[:, None], -z / n)
        variance = self._variance(self.present[:, None], self.scatter[:, None], pooled)
        centre[k, np.arange(len(k))], variance[k, np.arange(len(k))] = own_centre, own_variance
        # Where the row held nearly all of a spread, subtraction leaves only rounding.
        unsure = ((total < 1e-4 * self.total_scatter) | (own_variance < 1e-6 * self.variance[k])).any(axis=1)
        variance[:, unsure] = np.nan
        return np.einsum("kni,ni->kn", _log_normal(z, centre, variance), has) - has @ np.log(self.unit)


def _overall(present: Floats, centre: Floats) -> Floats:
    """Each column's mean z over all classes."""
    return ratio((present * centre).sum(axis=0), present.sum(axis=0))


def _mean_and_variance(encoder: Numbers, rows: Rows, y: LabelEncoded) -> tuple[Floats, Floats, Floats]:
    """Each class's number of values, and the mean and variance of their z: (K, columns) each."""
    present, mean, square = _moments(encoder, rows, y)
    if not (mean**2 > 0.999 * square).any():
        return present, mean, np.maximum(square - mean**2, 0)
    # In a class that is far narrower than its distance from 0 that difference cancels, so measure again from its mean.
    _, step, square = _moments(encoder, rows, y, about=mean)
    return present, mean + step, np.maximum(square - step**2, 0)


def _moments(
    encoder: Numbers, rows: Rows, y: LabelEncoded, about: Floats | None = None
) -> tuple[Floats, Floats, Floats]:
    """Each class's number of values, mean z and mean z², measured from 0 or `about`: (K, columns) each."""
    present, sums, squares = np.zeros((3, len(y.values), len(encoder.columns)))
    for span, z, missing in _standard_blocks(encoder, rows, encoder.depth_for(len(y.values))):
        member = indicators(y.codes[span], len(y.values), y[span].weights)
        if about is not None:
            z -= about.T[:, y.codes[span]] if missing is None else about.T[:, y.codes[span]] * ~missing
        present += member.sum(axis=1, keepdims=True) if missing is None else member @ ~missing.T
        sums += member @ z.T
        squares += member @ np.square(z, out=z).T
    return present, ratio(sums, present), ratio(squares, present)


def _standard_blocks(encoder: Numbers, rows: Rows, depth: int = 1) -> Iterator[tuple[slice, Floats, Flags | None]]:
    """Blocks of z, (columns, rows), with 0 in the missing values, and where those are if there are any."""
    scale = 1 / encoder.unit[:, None]
    for span, z in encoder.blocks(rows, depth, encoder.mean):
        with np.errstate(over="ignore", invalid="ignore"):
            z *= scale
            plain = np.vdot(z, z) < FAR
        if plain:
            yield span, z, None
        else:
            encoder.check(rows)
            missing = np.isnan(z)
            yield span, np.where(missing, 0, z.clip(-FAR, FAR)), missing


GAUSSIAN = density_family(Gaussian, message("gaussian"), message("A bell curve for each class."))
