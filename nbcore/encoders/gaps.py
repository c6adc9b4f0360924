"""Gaps in columns of many levels, as terms of w · x.

A gap stands for every level's share. Written into x, each gap would take as many numbers as its column has levels.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from nbcore.arrays import Floats, Ints, Matrix
from nbcore.encoders.base import Encoder
from nbcore.encoders.levels import Levels
from nbcore.rows import Rows


@dataclass(frozen=True, eq=False)
class Gaps:
    """The part of x that gaps make, as the product `where @ shares`, which is never written out."""

    where: sparse.csr_array  # rows × columns that have gaps
    shares: sparse.csr_array  # those columns × terms

    def of_terms(self, kept: Ints) -> Self:
        """For these terms alone."""
        return type(self)(self.where, self.shares[:, kept])

    def scores(self, w: Floats) -> Floats:
        """What it adds to w · x, as sets of weights × rows."""
        return (self.where @ (self.shares @ w.T)).T

    def totals(self, amounts: Floats, power: int = 1) -> Floats:
        """What it adds to Σ amount × x ** power over the rows, which are the last axis of `amounts`."""
        shares = self.shares if power == 1 else self.shares.power(power)
        return (shares.T @ (self.where.T @ amounts.T)).T


def design_apart(
    encoders: Sequence[Encoder], rows: Rows, designs: Sequence[Callable[[Rows], Matrix]] = ()
) -> tuple[list[Matrix], Gaps | None]:
    """Each encoder's design without such gaps, and the gaps, if there are any. `designs` replace the encoders' own."""
    parts: list[Matrix] = []
    with_gaps: dict[int, Levels] = {}
    for i, encoder in enumerate(encoders):
        if isinstance(encoder, Levels) and encoder.is_sparse:
            parts.append(encoder.indicators(rows))
            if parts[i].size < len(rows):
                with_gaps[i] = encoder
        else:
            parts.append(designs[i](rows) if designs else encoder.design(rows))
    if not with_gaps:
        return parts, None
    edges = np.cumsum([0, *(part.shape[1] for part in parts)])
    where = np.column_stack([parts[i].sum(axis=1) == 0 for i in with_gaps])
    terms = [np.arange(edges[i], edges[i + 1]) for i in with_gaps]
    starts = np.cumsum([0, *map(len, terms)])
    values = np.concatenate([encoder.shares() for encoder in with_gaps.values()])
    shares = sparse.csr_array((values, np.concatenate(terms), starts), shape=(len(terms), edges[-1]))
    return parts, Gaps(sparse.csr_array(where, dtype=float), shares)
