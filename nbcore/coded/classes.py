"""Each row's class and weight, checked; and the rows dealt into folds by class."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from nbcore.coded.rows import LabelEncoded
from nbcore.errors import InputError
from nbcore.messages import message, quoted
from nbcore.utils.arrays import FAR, Floats, Ints


def coded_classes(y: Any, n: int, sample_weight: Any = None) -> LabelEncoded:
    """The class of each of n rows, and its weight."""
    if not isinstance(y, LabelEncoded | pd.Series):
        y = np.asarray(y, dtype=object if isinstance(y, list | tuple) else None)
        if y.ndim == 0 or y.size != len(y):
            raise InputError(message("y should be a 1d array: one column that holds the class of each row."))
        y = pd.Series(y.ravel(), name="y")
    y = y if isinstance(y, LabelEncoded) else LabelEncoded.of(y)
    if len(y) != n:
        raise InputError(
            message(
                "X has {rows} rows but y has {classes}; give one class for each row.",
                rows=n,
                classes=len(y),
            )
        )
    return y if sample_weight is None else replace(y, weights=_row_weights(sample_weight, n))


def _row_weights(given: Any, n: int) -> Floats:
    try:
        weights = np.array(given, dtype=float)
    except (TypeError, ValueError):
        weights = np.zeros(())
    if weights.shape != (n,):
        raise InputError(
            message("The row weights must be one number for each of the {rows:,} rows.", rows=n),
            "sample_weight",
        )
    bad = np.flatnonzero(~((weights >= 0) & (weights <= FAR)))
    if len(bad):
        fault = message(
            "Row {row:,} has the weight {value:g}; use a finite number of at least 0.",
            row=int(bad[0]) + 1,
            value=float(weights[bad[0]]),
        )
        raise InputError(fault, "sample_weight")
    if n and not weights.any():
        raise InputError(message("Every row's weight is zero; give some rows a weight above 0."), "sample_weight")
    return weights


def labels(y: Any, n: int, sample_weight: Any = None) -> LabelEncoded:
    """Classes to learn from, of which there must be at least two kinds."""
    y = coded_classes(y, n, sample_weight)
    present = y.values if y.weights is None else [y.values[k] for k in np.flatnonzero(y.totals())]
    if not present:
        raise InputError(message("No row has a class, so there is nothing to learn; choose another class column."))
    if len(present) == 1:
        raise InputError(
            message(
                "Every row has the one class {name}; add another, or choose another class column.",
                name=quoted(present[0]),
            )
        )
    return y


def stratified(y: LabelEncoded, folds: int, seed: int) -> Ints:
    """Shuffle, sort by class and deal the rows out in turn, so that each fold has its share of each class."""
    order = np.random.default_rng(seed).permutation(len(y))
    order = order[np.argsort(y.codes[order], kind="stable")]
    return np.argsort(order) % folds
