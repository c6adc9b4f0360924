"""How often each row counts: by a column of frequencies or the file's own weights, less any test split."""

from dataclasses import replace

import numpy as np
import pandas as pd

from nbcore.classes import labels
from nbcore.evaluation.reserve import reserved_weights
from nbcore.rows import Coded, Rows
from nblab.study.cache import Memo, cached
from nblab.study.dataset import Dataset
from nblab.study.sources import Source

MOST_FREQUENT = 1e12


def is_frequency(column: pd.Series) -> bool:
    """Whether every cell could say how often its row occurs.

    >>> is_frequency(pd.Series([3, 0, 12])), is_frequency(pd.Series([3, -1])), is_frequency(pd.Series([3, None]))
    (True, False, False)
    """
    if column.dtype.kind not in "iuf":
        return False
    numbers = column.to_numpy(dtype=float, na_value=np.nan)
    return bool(((numbers >= 0) & (numbers <= MOST_FREQUENT)).all() and numbers.any())


@cached()
def frequency_columns(source: Source) -> list[str]:
    """The columns that can be chosen as frequencies."""
    if source.table.is_sparse or source.frame.shape[1] < 2:
        return []
    return [name for name, column in source.frame.items() if is_frequency(column)]


def weighed(source: Source, data: Dataset, frequency: str | None, test: bool) -> Dataset:
    """The dataset with its rows' weights. Without any, it is the same dataset."""
    if frequency is None and not test and source.table.weights is None:
        return data
    return _weighed(source, data, frequency, test)


@cached()
def _weighed(source: Source, data: Dataset, frequency: str | None, test: bool) -> Dataset:
    weights = source.table.weights
    repeats = False
    if frequency is not None:
        counts = data.X[frequency].to_numpy(dtype=float)
        weights = counts if weights is None else counts * weights
        repeats = not (weights % 1).any()
        rows = Rows.of(data.X.drop(columns=frequency))
        data = replace(data, frame=data.frame.drop(columns=frequency), rows=rows)
    y = _without_empty_classes(labels(data.y, len(data.y), weights))
    reserved = None
    if test:
        reserved = reserved_weights(y, repeats)
        y = replace(y, weights=(1 if y.weights is None else y.weights) - reserved)
    return replace(data, y=y, memo=Memo(data.memo.size), repeats=repeats, reserved=reserved)


def _without_empty_classes(y: Coded) -> Coded:
    """A class whose rows all weigh 0 is in no model."""
    codes = np.where(y.totals()[y.codes] > 0, y.codes, -1)
    return replace(y, codes=codes).compact()
