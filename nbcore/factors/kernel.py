"""A kernel density: p(x | k) = the mean of N(x; x_n, h²) over the class's values, with Silverman's bandwidth h."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from nbcore.coded.rows import LabelEncoded, Rows
from nbcore.encoders.numbers import Numbers
from nbcore.factors.numeric import Numeric, SortedColumn, density_family
from nbcore.messages import message
from nbcore.settings import Settings
from nbcore.utils.arrays import Floats, Ints, Name, quantiles, spans, standardised

EXACT_VALUES = 2000  # a column with more distinct values than this is smoothed on a lattice
LEAST_SPREAD = 0.001**0.5  # of a class, as a share of its column's, so that no bump is infinitely sharp
STEPS = 10  # lattice points to a bandwidth


@dataclass(frozen=True, eq=False)
class Bumps:
    """One class's density: bumps at origin + bandwidth × centres."""

    origin: float
    bandwidth: float
    centres: Floats
    weights: Floats
    on_lattice: bool

    @classmethod
    def over(cls, x: Floats, weights: Floats, least_sd: float, on_lattice: bool) -> "Bumps":
        """h = 0.9 min(sd, IQR / 1.34) n^(−1/5) for sorted x, from a spread no less than `least_sd`."""
        low, origin, high = quantiles(x, [0.25, 0.5, 0.75], weights)
        sd = _sd(x, weights, ddof=1)
        n = weights.sum()
        bandwidth = 0.9 * max(min(sd, (high - low) / 1.34) or sd, least_sd) * max(n, 1) ** -0.2
        if on_lattice:
            centres, below, above, share = _lattice((x - origin) / bandwidth)
            mass = np.bincount(below, weights * (1 - share), len(centres))
            mass += np.bincount(above, weights * share, len(centres))
        else:
            centres, where = np.unique((x - origin) / bandwidth, return_inverse=True)
            mass = np.bincount(where, weights)
        return cls(origin, bandwidth, centres[mass > 0], mass[mass > 0] / n, on_lattice)

    def log_density(self, x: Floats) -> Floats:
        """The logarithm of the density at each value."""
        z = standardised(x, self.origin, self.bandwidth).clip(-1e14, 1e14)
        if not self.on_lattice:
            points, where = np.unique(z, return_inverse=True)
            return self._at(points)[where]
        points, below, above, share = _lattice(z)
        values = self._at(points)
        return values[below] * (1 - share) + values[above] * share

    def _at(self, z: Floats) -> Floats:
        values = np.empty(len(z))
        for span in spans(len(z), len(self.centres)):
            exponent = -0.5 * (z[span, None] - self.centres) ** 2
            top = exponent.max(axis=1)
            values[span] = top + np.log(np.exp(np.maximum(exponent - top[:, None], -700)) @ self.weights)
        return values - np.log(self.bandwidth * np.sqrt(2 * np.pi))


@dataclass(frozen=True, eq=False)
class Kernel(Numeric):
    """The training values themselves, as bumps."""

    bumps: list[list[Bumps]]  # by column, then class

    def log_density(self, i: int, x: Floats) -> Floats:
        return np.array([bumps.log_density(x) for bumps in self.bumps[i]])

    @classmethod
    def count(cls, encoder: Numbers, rows: Rows, y: LabelEncoded, settings: Settings) -> "Kernel":
        """Place each class's bumps."""
        present, bumps = [], []
        for name, mean, unit in zip(encoder.columns, encoder.mean, encoder.unit, strict=True):
            column = SortedColumn.of(rows, name, y)
            present.append(column.y.totals())
            distinct = len(np.unique(column.x))
            if distinct < 2:  # before EM's first step: the column says nothing
                bumps.append([Bumps(mean, unit, np.zeros(1), np.ones(1), False)] * len(y.values))
                continue
            least_sd = LEAST_SPREAD * _sd(column.x, column.weights, ddof=0)
            bumps.append(
                [Bumps.over(x, weights, least_sd, distinct > EXACT_VALUES) for x, weights in column.by_class()]
            )
        return cls(encoder, settings, np.array(present, dtype=float).T, bumps)

    def formula(self, i: int, k: int, x: float) -> str:
        return message(
            "mean of {rows:,.0f} bumps of width {width:.3g}",
            rows=float(self.present[k, i]),
            width=float(self.bumps[i][k].bandwidth),
        )

    def parameters(self) -> int:
        """It keeps every value."""
        return int(self.present.sum())

    def estimates(self, column: Name) -> dict[str, Floats]:
        i = self.encoder.columns.index(column)
        return {
            message("rows"): self.present[:, i],
            message("bandwidth"): np.array([bumps.bandwidth for bumps in self.bumps[i]]),
        }

    def sample(self, y: Ints, rng: np.random.Generator) -> dict[Name, Any]:
        cells = rng.normal(size=(len(self.bumps), len(y)))
        for column, by_class in zip(cells, self.bumps, strict=True):
            for k, bumps in enumerate(by_class):
                centres = rng.choice(bumps.centres, np.count_nonzero(y == k), p=bumps.weights)
                column[y == k] = bumps.origin + bumps.bandwidth * (centres + column[y == k])
        return dict(zip(self.columns, cells, strict=True))


def _sd(x: Floats, weights: Floats, ddof: int) -> float:
    """In units of the range, so that no square overflows or vanishes."""
    unit = np.ptp(x)
    if not unit:
        return 0.0
    z, n = (x - x[0]) / unit, weights.sum()
    return unit * np.sqrt(weights @ (z - weights @ z / n) ** 2 / (n - ddof if n > ddof else n))


def _lattice(z: Floats) -> tuple[Floats, Ints, Ints, Floats]:
    """The lattice points next to any z; each z's neighbour below and above; and how far it is towards the upper."""
    floor = np.floor(z * STEPS)
    occupied, where = np.unique(floor, return_inverse=True)
    points = np.union1d(occupied, occupied + 1)
    below = np.searchsorted(points, occupied)[where]
    return points / STEPS, below, below + 1, z * STEPS - floor


KERNEL = density_family(
    Kernel, message("kernel"), message("A small bump at every value, for shapes that one bell curve cannot follow.")
)
