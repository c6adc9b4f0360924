"""A test split: rows that are kept from every fit and every choice, to be scored once at the end."""

import numpy as np

from nbcore.arrays import Floats
from nbcore.classes import stratified
from nbcore.rows import Coded

PARTS = 5  # one of which is reserved


def reserved_weights(y: Coded, frequencies: bool = False) -> Floats:
    """How much of each row's weight is reserved: a fifth of each class, and never all of one.

    The split is the same every time, since a second split would test on rows that steered the choices. If the weights
    are `frequencies`, a row stands for so many cases, each of which is reserved or not.

    >>> y = Coded(np.array([0] * 10 + [1] * 5), ["a", "b"])
    >>> np.bincount(y.codes, reserved_weights(y)).tolist()
    [2.0, 1.0]
    """
    weights = np.ones(len(y)) if y.weights is None else y.weights
    if frequencies:
        reserved = np.random.default_rng(0).binomial(weights.astype(np.int64), 1 / PARTS).astype(float)
    else:
        reserved = weights * (stratified(y, PARTS, 0) == PARTS - 1)
    left = Coded(y.codes, y.values, weights - reserved).totals()
    return reserved * ((y.codes >= 0) & (left[y.codes] > 0))
