"""From rows to factors: what is learnt before counting, and then the counts."""

from dataclasses import replace
from itertools import chain
from typing import TypeAlias

import numpy as np

from nbcore.encoders.base import Encoder
from nbcore.encoders.levels import Levels
from nbcore.factors.aode import Aode
from nbcore.factors.base import Factor, Family
from nbcore.factors.pair import Pair, pair_encoder
from nbcore.factors.tree import Tree
from nbcore.plan import encoders
from nbcore.progress import Progress, quiet
from nbcore.rows import Coded, Rows
from nbcore.settings import Settings

Encoders: TypeAlias = list[tuple[Family, Encoder]]


def learn_encoders(settings: Settings, rows: Rows) -> Encoders:
    """All that is learnt before counting, in the table's order. AODE bins numbers as TAN does."""
    position = {name: i for i, name in enumerate(rows.names)}
    learnt = encoders(replace(settings, tan=True) if settings.aode else settings, rows)
    return sorted(learnt, key=lambda pair: position[pair[1].columns[0]])


def count_factors(
    learnt: Encoders, rows: Rows, y: Coded, settings: Settings, progress: Progress = quiet
) -> list[Factor]:
    """A factor for each encoder; under TAN or AODE, all those of levels are joined in the first."""
    joins = settings.tan or settings.aode
    joined = [encoder for _, encoder in learnt if joins and isinstance(encoder, Levels)]
    apart = [(family, encoder) for family, encoder in learnt if not (joins and isinstance(encoder, Levels))]
    factors: list[Factor] = []
    if joined:
        join = Tree.grow if settings.tan else Aode.count
        factors.append(join(joined, rows, y, settings, progress))
    return factors + [family.factor(encoder, rows, y, settings) for family, encoder in apart]


def count_pairs(settings: Settings, rows: Rows, y: Coded) -> list[Pair]:
    pairs = settings.pairs or {}
    columns = {name: pair_encoder(rows, name, settings) for name in dict.fromkeys(chain.from_iterable(pairs))}
    known = np.flatnonzero(y.codes >= 0)
    if len(known) < len(y):
        rows, y = rows.take(known), y[known]
    return [
        replace(Pair.count(columns[first], columns[second], rows, y, settings), powers=np.array([float(weight)]))
        for (first, second), weight in pairs.items()
        if columns[first].values and columns[second].values
    ]
