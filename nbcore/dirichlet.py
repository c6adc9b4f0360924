"""Counts with a Dirichlet prior: learning is the addition û = u + counts."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from nbcore.utils.arrays import Flags, Floats, Name, as_objects, ratio


def posterior_mean(counts: Floats, u: Floats | float) -> Floats:
    """θ_s = û_s / Σ û along the last axis. With u = 0 a table can be empty; uniform is its limit as u → 0."""
    u_hat = counts + u
    total = u_hat.sum(axis=-1, keepdims=True)
    if u_hat.dtype == float and total.all():
        return np.divide(u_hat, total, out=u_hat)  # in place, since a table can take hundreds of megabytes
    return ratio(u_hat, total, 1 / u_hat.shape[-1])


def gamma_draws(u_hat: Floats, draws: int, rng: np.random.Generator) -> Floats:
    """Gamma(û) variates, with the draws stacked along the first axis. Normalised, each table is a draw from Dir(û)."""
    variates = rng.standard_gamma(u_hat, size=(draws, *u_hat.shape))
    # A small û underflows, but only û = 0 may give an exact zero.
    return np.where(u_hat > 0, np.maximum(variates, 1e-300), 0).reshape(-1, *u_hat.shape[1:])


@dataclass(frozen=True, eq=False)
class CountTable:
    """One feature's counts, (classes, values of its parent, own values), and their prior u, (own values,)."""

    feature: Name
    values: Sequence[Any]
    counts: Floats
    u: Floats
    parent: Name = None
    given: Sequence[Any] = (None,)

    @cached_property
    def uses_pooled(self) -> Flags:
        """The classes in which the feature was never seen. They use all classes' counts together."""
        return self.counts.sum(axis=(1, 2)) == 0

    @cached_property
    def used(self) -> Floats:
        """The counts, with all classes' pooled for a class that has none."""
        if not self.uses_pooled.any():
            return self.counts
        return np.where(self.uses_pooled[:, None, None], self.counts.sum(axis=0), self.counts)

    @cached_property
    def totals(self) -> Floats:
        """Σ of the counts that are used, by class and value of its parent."""
        return self.used.sum(axis=2)

    @cached_property
    def probability(self) -> Floats:
        """The posterior mean, û / Σû."""
        return posterior_mean(self.used, self.u)

    def arrays(self, classes: Sequence[Any], most: float = np.inf) -> dict[str, Any]:
        """The columns of `tidy_tables`."""
        k, p, s = np.unravel_index(np.arange(int(min(self.counts.size, most))), self.counts.shape)
        return {
            "class": as_objects(classes)[k],
            "feature": as_objects([self.feature]).repeat(len(k)),
            "parent": as_objects([self.parent]).repeat(len(k)),
            "parent_value": as_objects(self.given)[p],
            "value": as_objects(self.values)[s],
            "u": self.u[s],
            "count": self.used[k, p, s],
            "u_hat": self.used[k, p, s] + self.u[s],
            "probability": self.probability[k, p, s],
        }


def tidy_tables(tables: Sequence[CountTable], classes: Sequence[Any], most: float = np.inf) -> pd.DataFrame:
    """One row for each class, feature, parent's value and value; or only the first so many."""
    parts = []
    for table in tables:
        if most > 0:
            parts.append(table.arrays(classes, most))
        most -= table.counts.size
    parts = parts or [CountTable(None, [0], np.zeros((0, 1, 1)), np.zeros(1)).arrays([])]
    return pd.DataFrame({key: np.concatenate([part[key] for part in parts]) for key in parts[0]})
