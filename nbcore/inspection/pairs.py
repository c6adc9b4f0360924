"""Two features together: how they really occur within each class, and what independence would make of them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import isqrt
from typing import NamedTuple

import numpy as np
import pandas as pd

from nbcore.coded.rows import LabelEncoded, Rows
from nbcore.encoders.levels import Levels
from nbcore.errors import InputError
from nbcore.factors.categorical import Categorical
from nbcore.factors.dependence import Dependence
from nbcore.factors.plan import discrete_encoders
from nbcore.inspection.plane import Plane
from nbcore.messages import message, quoted
from nbcore.model import NaiveBayes
from nbcore.settings import Settings
from nbcore.utils.arrays import Floats, Ints, Name, ratio
from nbcore.utils.progress import Progress, quiet

NO_PAIRS = message(
    "This needs two features with levels or numbers; a bag of words is a single node. Try the votes example.",
)


def joint_and_product(
    first: Levels, second: Levels, rows: Rows, y: LabelEncoded, k: int, most: int = 12
) -> pd.DataFrame:
    """first, second, count, joint, product: p(a, b | k) beside p(a | k) p(b | k), unsmoothed, for common levels."""
    counts = Categorical.count(second, rows, y, Settings(), parent=first).counts[k]
    joint = ratio(counts, counts.sum())
    product = np.outer(joint.sum(axis=1), joint.sum(axis=0))
    common = [np.sort(np.argsort(-encoder.sizes, kind="stable")[:most]) for encoder in (first, second)]
    a, b = (index.ravel() for index in np.meshgrid(*common, indexing="ij"))
    names = {"first": [first.name(i) for i in a.tolist()], "second": [second.name(i) for i in b.tolist()]}
    return pd.DataFrame(names | {"count": counts[a, b], "joint": joint[a, b], "product": product[a, b]})


def class_correlations(plane: Plane) -> Floats:
    """The correlation of the two axes within each class; NaN where either does not vary.

    They are not pooled, since opposite correlations would cancel.
    """
    x, y, codes = plane.x.position, plane.y.position, plane.classes.codes
    known = ~np.isnan(x + y)
    correlations = np.full(len(plane.classes.values), np.nan)
    for k in np.unique(codes[known & (codes >= 0)]):
        ours = known & (codes == k)
        if np.ptp(x[ours]) > 0 and np.ptp(y[ours]) > 0:
            correlations[k] = np.corrcoef(x[ours] / np.ptp(x[ours]), y[ours] / np.ptp(y[ours]))[0, 1]
    return correlations


class Budget(NamedTuple):
    """How much of a table is compared. The work grows as classes × levels².

    >>> Budget(features=10, levels=100, cells=10**6).affordable([60, 50, 30], classes=2)
    [0, 2]
    """

    features: int
    levels: int
    cells: int

    def affordable(self, sizes: Sequence[int], classes: int) -> list[int]:
        """The features that fit, taken in turn; `sizes` are their numbers of levels."""
        room = min(self.levels, isqrt(self.cells // classes))
        kept = []
        for i, size in enumerate(sizes):
            if size <= room:
                kept.append(i)
                room -= size
        return kept


@dataclass(frozen=True, eq=False)
class Pairs:
    """The dependence between all pairs of a table's features, or of the most informative that a budget allows.

    >>> from nbcore import load_example
    >>> X, y = load_example("tennis")
    >>> pairs = Pairs.measure(NaiveBayes().fit(X, y), list(X), Rows.of(X), LabelEncoded.of(y), Budget(10, 100, 10**6))
    >>> [pairs.names[i] for i in pairs.strongest]
    ['Outlook', 'Temperature']
    """

    encoders: list[Levels]  # in the table's order
    dependence: Dependence
    left_out: int  # features that the budget did not allow

    @classmethod
    def measure(
        cls,
        model: NaiveBayes,
        ranked: Sequence[Name],
        rows: Rows,
        y: LabelEncoded,
        budget: Budget,
        progress: Progress = quiet,
    ) -> "Pairs":
        """For a star-shaped model, whose columns are `ranked` with the most informative first."""
        single = [name for name in ranked if model.factor_of(name).bag is None]
        if len(single) < 2:
            raise InputError(NO_PAIRS, "data")
        known = np.flatnonzero(y.codes >= 0)
        if len(known) < len(y):
            rows, y = rows.take(known), y[known]
        tried = single[: budget.features]
        settings = replace(model.settings_, families={name: model.settings_.families[name] for name in tried})
        learnt = {encoder.column: encoder for encoder in discrete_encoders(settings, rows.labelled(y))}
        offered = [learnt[name] for name in tried if name in learnt]
        kept = {offered[i].column for i in budget.affordable([len(e.values) for e in offered], len(y.values))}
        if len(kept) < 2:
            raise InputError(_too_wide(offered, len(y.values)) if len(offered) > 1 else NO_PAIRS, "data")
        encoders = [encoder for name, encoder in learnt.items() if name in kept]
        left_out = len(single) - len(tried) + len(offered) - len(kept)
        return cls(encoders, Dependence.measure(encoders, rows, y, progress), left_out)

    @property
    def names(self) -> list[Name]:
        """The features that were compared."""
        return [encoder.column for encoder in self.encoders]

    @cached_property
    def strongest(self) -> tuple[int, int]:
        """The positions of the most dependent pair."""
        first, second = np.triu_indices(len(self.encoders), 1)
        best = self.dependence.information[first, second].round(11).argmax()  # ties go by column order
        return int(first[best]), int(second[best])

    def most_dependent(self, most: int) -> Ints:
        """The positions of the features with the strongest ties to another, in the table's order."""
        return np.sort(np.argsort(-self.dependence.information.max(axis=1), kind="stable")[:most])

    def frame(self, among: Ints | None = None) -> pd.DataFrame:
        """first, second, bits: each pair of these positions, or of all."""
        names = np.array(self.names, dtype=object)
        among = np.arange(len(names)) if among is None else among
        second, first = (among[side] for side in np.tril_indices(len(among), -1))
        bits = self.dependence.bits[first, second]
        return pd.DataFrame({"first": names[first], "second": names[second], "bits": bits})


def _too_wide(encoders: Sequence[Levels], classes: int) -> str:
    widest = max(encoders, key=lambda encoder: len(encoder.values))
    return message(
        "There are too many levels to compare two features in {classes:,} classes: {column} has {levels:,}. "
        "Merge its levels, or choose another dataset.",
        classes=classes,
        column=quoted(widest.column),
        levels=len(widest.values),
    )
