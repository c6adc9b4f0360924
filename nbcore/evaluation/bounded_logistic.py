"""Logistic regression whose work is bounded, for a page that fits it again and again."""

from typing import Self

import numpy as np
from scipy import sparse

from nbcore.coded.rows import LabelEncoded, Rows
from nbcore.encoders.base import Encoder
from nbcore.encoders.bins import Bins
from nbcore.logistic import LogisticRegression
from nbcore.model import NaiveBayes
from nbcore.utils.arrays import Ints, Matrix
from nbcore.utils.progress import Progress, quiet

MAX_LOGISTIC_WEIGHTS = 120_000  # terms × classes
LEAST_STEPS = 20
# Work is counted in multiplications, not on the clock, so that every machine gives the same answer.
MAX_LOGISTIC_WORK = 1_000_000_000
WORK_A_WEIGHT = 200  # in the optimiser's bookkeeping
WORK_A_SCORE = 40  # of a row in a class
WORK_A_SPARSE_CELL = 5


def most_terms(classes: int) -> int:
    """How many terms of a sparse table get weights. Two classes share one set of them.

    >>> most_terms(2), most_terms(20)
    (120000, 6000)
    """
    return MAX_LOGISTIC_WEIGHTS // (classes if classes > 2 else 1)


class BoundedLogistic(LogisticRegression):
    """On a small table it is LogisticRegression. On a large one it keeps the commonest terms, and may stop early.

    >>> BoundedLogistic().fit([[1], [2], [8], [9]], list("aabb")).converged_
    True
    """

    def fit_beside(self, model: NaiveBayes, rows: Rows, y: LabelEncoded, progress: Progress = quiet) -> Self:
        """Fit on the terms of a star-shaped model: its families and its very bins, whichever rows those came from."""
        learnt = (factor.encoder for factor in model.factors_)
        self._bins = {encoder.column: encoder for encoder in learnt if isinstance(encoder, Bins)}
        return self.fit_resolved(model.settings_, rows, y, progress=progress)

    def _encoders(self, rows: Rows) -> list[Encoder]:
        bins = getattr(self, "_bins", {})
        return [bins.get(encoder.columns[0], encoder) for encoder in super()._encoders(rows)]

    @property
    def is_whole(self) -> bool:
        """Whether the bounds changed nothing, so that LogisticRegression would have found the same."""
        return not self.left_out_ and (self.converged_ or self.n_iter_ >= self.max_iter)

    def _effort(self, x: Matrix, y: LabelEncoded) -> tuple[Ints, int]:
        kept = np.arange(x.shape[1])
        cells = x.size
        self.left_out_ = 0  # terms that some row has
        if sparse.issparse(x):
            holders = np.bincount(x.indices, minlength=x.shape[1])
            commonest = np.argsort(-holders, kind="stable")[: most_terms(len(y.values))]
            kept = np.sort(commonest[holders[commonest] > 0])
            self.left_out_ = int(np.count_nonzero(holders)) - len(kept)
            cells = WORK_A_SPARSE_CELL * holders[kept].sum()
        sets = len(y.values) if len(y.values) > 2 else 1
        step = sets * (cells + WORK_A_WEIGHT * len(kept) + WORK_A_SCORE * len(y))
        return kept, min(self.max_iter, max(int(MAX_LOGISTIC_WORK // step), LEAST_STEPS))
