"""Models compared on the same folds: each one's measures, and whether one is clearly better."""

from typing import Any

import numpy as np
from scipy.special import bdtr

from nbcore.coded.classes import stratified
from nbcore.coded.rows import LabelEncoded
from nbcore.evaluation.scores import Predictions
from nbcore.utils.arrays import Floats, ratio

SIGNIFICANT = 0.05
MAX_FOLDS = 20
OF_ALL_CLASSES = ("balanced_accuracy", "auc")  # measures that a fold without some class does not have


def summary(result: Predictions) -> dict[str, tuple[float, float]]:
    """Each measure, and its standard deviation over the folds; NaN where too few folds define it.

    One row has no spread, so under leave-one-out the rows are dealt into ten groups. AUC is the folds' mean where
    each fold has one, since scores from different folds' models are not quite on one scale.
    """
    result = result[result.scored]
    by_fold = result.fold.max() < MAX_FOLDS
    fold = result.fold if by_fold else stratified(LabelEncoded(result.truth, result.classes), 10, 0)
    fold = np.unique(fold, return_inverse=True)[1]

    def means(values: Any) -> Floats:
        weights = result.scored_weights
        totals, sizes = (np.bincount(fold[result.scored], w, fold.max() + 1) for w in (values * weights, weights))
        return ratio(totals, sizes, np.nan)

    measures = {
        "accuracy": means(result.right),
        "balanced_accuracy": result.balanced_accuracies(fold),
        "log_loss": means(result.losses),
        "auc": result.aucs(fold),
    }
    found = {}
    for name, values in measures.items():
        known = values[~np.isnan(values)]
        if name in OF_ALL_CLASSES and len(known) < len(values):  # a few folds' spread says nothing of the whole
            known = known[:0]
        score = known.mean() if name == "auc" and by_fold and len(known) else getattr(result, name)
        found[name] = float(score), float(known.std(ddof=1)) if len(known) > 1 and np.isfinite(known).all() else np.nan
    return found


def mcnemar_test(first: Predictions, second: Predictions) -> tuple[int, int, float]:
    """McNemar's exact test: the rows that only the first gets right, those that only the second does, and p.

    It counts rows, whatever their weights, since each row is held out once. A group of rows counts as one.
    """
    lead = first.by_group(first.right * 1.0 - second.right, first.scored)
    wins, losses = int((lead > 0).sum()), int((lead < 0).sum())
    return wins, losses, min(1.0, 2 * float(bdtr(min(wins, losses), wins + losses, 0.5)))
