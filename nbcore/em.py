"""Nigam et al.'s EM: share each row without a class among the classes by its posterior, and count again."""

from collections.abc import Callable
from copy import copy
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
from scipy.special import logsumexp, xlogy

from nbcore.coded.rows import LabelEncoded, Rows
from nbcore.posterior import probabilities
from nbcore.utils.arrays import Floats
from nbcore.utils.limits import MAX_JOINT_CELLS, check_em
from nbcore.utils.progress import Progress

if TYPE_CHECKING:
    from nbcore.model import NaiveBayes

MAX_EM_ITERATIONS = 200
SETTLED = 1e-4  # EM stops when no posterior moves further than this


@dataclass(frozen=True, eq=False)
class Iteration:
    """The state after one round of counting. The first has counted only the rows that have a class.

    >>> from nbcore import NaiveBayes, load_example
    >>> X, y = load_example("iris")
    >>> steps = NaiveBayes(em=True).fit(X, y.where(y.index % 10 == 0)).iterations_
    >>> steps[0].log_likelihood < steps[-1].log_likelihood
    True
    """

    model: "NaiveBayes | None"  # of a very large model, only the first few and the last are kept
    log_likelihood: float  # Σ log p(x, y) over rows with a class, Σ log p(x) over the others, and Σ u log θ


def expectation_maximisation(
    model: "NaiveBayes", recount: Callable[[Rows, LabelEncoded], None], rows: Rows, y: LabelEncoded, progress: Progress
) -> tuple[list[Iteration], bool]:
    """Call `recount`, which refits the model, until its posteriors settle. Returns each step, and whether they did."""
    classes = len(y.values)
    known, unknown = np.flatnonzero(y.codes >= 0), np.flatnonzero(y.codes < 0)
    check_em(classes, len(unknown))
    weights = np.ones(len(y)) if y.weights is None else y.weights
    shared_rows = rows.take(np.concatenate([known, np.tile(unknown, classes)]))
    shared_codes = np.concatenate([y.codes[known], np.arange(classes).repeat(len(unknown))])
    recount(rows.take(known), y[known])
    steps: list[Iteration] = []
    before = np.full((classes, len(unknown)), np.inf)
    while True:
        progress(len(steps) / (len(steps) + 10))
        joint = model.joint_log_likelihood(rows)
        if len(steps) > 1 and len(steps) * model.parameters() > MAX_JOINT_CELLS // 4:
            steps[-1] = replace(steps[-1], model=None)
        steps.append(Iteration(copy(model), _log_likelihood(model, joint, y, weights)))
        shares = probabilities(joint[:, unknown], model.prior).T
        settled = bool((np.abs(shares - before) <= SETTLED).all())
        if settled or len(steps) > MAX_EM_ITERATIONS:
            return steps, settled
        before = shares
        shared_weights = np.concatenate([weights[known], (shares * weights[unknown]).ravel()])
        recount(shared_rows, LabelEncoded(shared_codes, y.values, shared_weights))


def _log_likelihood(model: "NaiveBayes", joint: Floats, y: LabelEncoded, weights: Floats) -> float:
    """What EM raises: each pseudo-count counts as one more observation."""
    by_row = np.where(y.codes < 0, logsumexp(joint, axis=0), joint[y.codes, np.arange(len(y))])
    smoothing = sum(factor.smoothing_log_likelihood() for factor in model.factors_)
    if model.settings_.class_prior is None:
        smoothing += xlogy(model.settings_.class_alpha, model.prior).sum()
    return float(weights @ by_row + smoothing)
