"""Statistics of two sets of rows that add up to those of all the rows, though classes and levels differ."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from nbcore.encoders.numbers import Numbers
from nbcore.utils.arrays import Floats, ratio


@dataclass(frozen=True, eq=False)
class Counts:
    """An array whose axes have labels. A label that one table lacks counts as 0 there.

    >>> (Counts([["a"]], np.array([1.0])) + Counts([["b", "a"]], np.array([5.0, 2]))).at(["a", "b", "c"]).tolist()
    [3.0, 5.0, 0.0]
    """

    axes: Sequence[list[Any]]
    values: Floats

    def at(self, *axes: Sequence[Any]) -> Floats:
        """The counts of these labels."""
        values = self.values
        for axis, (own, wanted) in enumerate(zip(self.axes, axes, strict=True)):
            if own != wanted:
                place = {label: i for i, label in enumerate(own)}
                padded = np.insert(values, len(own), 0, axis=axis)
                values = padded.take(np.array([place.get(label, -1) for label in wanted], int), axis=axis)
        return values

    def __add__(self, other: "Counts") -> "Counts":
        axes = [list(dict.fromkeys([*ours, *theirs])) for ours, theirs in zip(self.axes, other.axes, strict=True)]
        return Counts(axes, self.at(*axes) + other.at(*axes))


@dataclass(frozen=True, eq=False)
class Sums:
    """One column of numbers: its extent, and each class's number of values and their sum."""

    extent: Numbers
    classes: list[Any]
    table: Floats  # (K, statistics), of which the first is the number of values

    def of(self, classes: list[Any]) -> Floats:
        """Each statistic for these classes: (statistics, K)."""
        statistics = list(range(self.table.shape[1]))
        return Counts([self.classes, statistics], self.table).at(classes, statistics).T

    def __add__(self, other: Self) -> Self:
        ours, theirs = self.extent, other.extent
        share = other.table[:, 0].sum() / (self.table[:, 0].sum() + other.table[:, 0].sum())
        mean = ours.mean + share * (theirs.mean - ours.mean)
        extent = Numbers(ours.columns, np.minimum(ours.low, theirs.low), np.maximum(ours.high, theirs.high), mean)
        classes = list(dict.fromkeys([*self.classes, *other.classes]))
        return replace(self, extent=extent, classes=classes, table=self._merged(other, extent, classes).T)

    def _merged(self, other: Self, extent: Numbers, classes: list[Any]) -> Floats:
        return self.of(classes) + other.of(classes)


class Moments(Sums):
    """The same with a Gaussian's statistics: the number of values, and the mean and the scatter of their z."""

    def _merged(self, other: Self, extent: Numbers, classes: list[Any]) -> Floats:
        """Chan's formula, since sums of raw squares lose their digits far from 0."""
        n, centre, scatter = self._measured_in(extent, classes)
        more, other_centre, other_scatter = other._measured_in(extent, classes)
        step, share = other_centre - centre, ratio(more, n + more)
        return np.array([n + more, centre + share * step, scatter + other_scatter + n * share * step**2])

    def _measured_in(self, extent: Numbers, classes: list[Any]) -> tuple[Floats, Floats, Floats]:
        n, centre, scatter = self.of(classes)
        centre = (self.extent.mean - extent.mean + centre * self.extent.unit) / extent.unit
        return n, np.where(n > 0, centre, 0), (np.sqrt(scatter) * self.extent.unit / extent.unit) ** 2
