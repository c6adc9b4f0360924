"""How many rows the work that is slower than counting may use, by what a row of this table costs."""

from collections.abc import Mapping

import numpy as np

from nbcore.arrays import sample_rows
from nbcore.kinds import Kind
from nbcore.logistic_bounded import MOST_WEIGHTS
from nbcore.rows import Rows
from nbcore.tuning.families import MANY_GAUSSIANS

USUAL_ROWS = (2000, 20_000)
MOST_WORK = 8_000_000  # rows × cost × classes
MOST_CELLS = 4_000_000  # rows × cost, which takes very wide rows below the usual least
LEAST_ROWS = 300
MOST_COUNTED_CELLS = 20_000_000  # rows × cost, for the one fit that is scored beyond the sample
SCORE_COST = 8  # of a row's posterior
SPARSE_COST = 3  # of a word, or of a sparse matrix's cell
BYTES_A_WORD = 6
GLANCE = 200  # rows
PARAMETER_COST = 40
COLUMN_COST = 300  # of handling a column at all, however few its rows
COSTLY_FIT = 3_000_000  # from which an experiment is repeated less often
TUNING_FOLDS = {1_500_000: 3, 500_000: 5}  # from each cost of a fit
SEARCH_COST = 15_000  # of trying each way to read a column of numbers
MOST_CLIMB = 20_000_000  # for tuning in every fold, and once on the whole table


def row_cost(rows: Rows, kinds: Mapping[str, Kind]) -> float:
    """In units of one number.

    >>> import pandas as pd
    >>> row_cost(Rows.of(pd.DataFrame({"age": [30], "note": ["about two dozen letters."]})), {"note": Kind.TEXT})
    13.0
    """
    glance = rows.take(sample_rows(len(rows), GLANCE))
    if rows.is_sparse:
        return SPARSE_COST * glance.signed(rows.names).nnz / len(glance)
    texts = [name for name, kind in kinds.items() if kind == Kind.TEXT]
    size = sum(len(str(cell).encode()) for name in texts for cell in glance.series(name))
    return len(rows.names) - len(texts) + SPARSE_COST * size / BYTES_A_WORD / len(glance)


def sample_size(cost: float, classes: int) -> int:
    """
    >>> sample_size(20, 3), sample_size(784, 10), sample_size(10_000, 3)
    (20000, 2000, 400)
    """
    rows = np.clip(MOST_WORK / (cost + SCORE_COST) / max(classes, 4), *USUAL_ROWS)
    return int(max(min(rows, MOST_CELLS / max(cost, 1)), LEAST_ROWS))


def fit_cost(rows: int, cost: float, classes: int, columns: int, parameters: int) -> float:
    """About how much work one fit of any model is, on rows of this cost.

    >>> fit_cost(150, 4, 3, 4, 26) < COSTLY_FIT < fit_cost(2000, 784, 10, 784, 15_689)
    True
    """
    scores = rows * (cost + SCORE_COST) * classes
    return scores + COLUMN_COST * columns + PARAMETER_COST * min(parameters, MOST_WEIGHTS)


def climb_cost(fit: float, numbers: int, folds: int) -> float:
    """Of tuning in each fold and on the whole table, given the cost of one fit and how many columns hold numbers.

    >>> climb_cost(80_000, 30, 10) < MOST_CLIMB < climb_cost(1_000_000, 1000, 3)
    True
    """
    return (folds + 1) * (fit + SEARCH_COST * min(numbers, MANY_GAUSSIANS))
