"""Models against each other on the same folds."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy.special import bdtr

from nbcore.arrays import Floats, Ints, ratio
from nbcore.classes import stratified
from nbcore.estimator import Classifier
from nbcore.evaluation.folds import Trial, assign
from nbcore.evaluation.scores import Predictions
from nbcore.model import NaiveBayes
from nbcore.progress import Progress, part_of, quiet
from nbcore.rows import Coded, Rows
from nbcore.threads import one_thread

SIGNIFICANT = 0.05
MOST_FOLDS = 20
OF_ALL_CLASSES = ("balanced_accuracy", "auc")  # measures that a fold without some class does not have


@dataclass(frozen=True, eq=False)
class Fitted:
    """Naive Bayes counted once on each fold, so that any smoothing can be scored without counting again.

    Where smoothing steers the fit, as under EM, fitted weights and tuning, other smoothing refits each fold.
    """

    trial: Trial
    fold: Ints
    parts: list[tuple[Classifier, Ints, Rows]]  # each fold's model, and the places and rows that it held out

    @classmethod
    def of(cls, model: NaiveBayes, rows: Rows, y: Coded, folds: Any, seed: int, progress: Progress = quiet) -> "Fitted":
        """Deal the folds, and count each one's model."""
        trial = Trial.of(model, rows, y)
        fold = assign(folds, y, seed)
        parts: list[tuple[Classifier, Ints, Rows]] = []
        for held in range(fold.max() + 1):
            progress(held / (fold.max() + 1))
            test = np.flatnonzero(fold == held)
            fitted = trial.fit(np.flatnonzero(fold != held), part_of(progress, held, fold.max() + 1))
            parts.append((fitted, test, rows.take(test)))
        return cls(trial, fold, parts)

    @one_thread()
    def predictions(self, **smoothing: Any) -> Predictions:
        """The held-out predictions under these changes to the smoothing."""
        trial = self.trial
        changes = {name: value for name, value in smoothing.items() if value != getattr(trial.settings, name, None)}
        changed = replace(trial, settings=replace(trial.settings, **changes))
        log_proba = np.empty((len(trial.y), len(trial.y.values)))
        for held, (model, test, rows) in enumerate(self.parts):
            assert isinstance(model, NaiveBayes)
            if changes:
                model = (
                    model.smoothed(**changes) if model.is_counted else changed.fit(np.flatnonzero(self.fold != held))
                )
            log_proba[test] = trial.log_proba(model, rows)
        return trial.predictions(log_proba, self.fold)


def summary(result: Predictions) -> dict[str, tuple[float, float]]:
    """Each measure, and its standard deviation over the folds; NaN where too few folds define it.

    One row has no spread, so under leave-one-out the rows are dealt into ten groups. AUC is the folds' mean where
    each fold has one, since scores from different folds' models are not quite on one scale.
    """
    by_fold = result.fold.max() < MOST_FOLDS
    fold = result.fold if by_fold else stratified(Coded(result.truth, result.classes), 10, 0)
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

    It counts rows, whatever their weights, since each row is held out once.
    """
    wins, losses = int((first.right & ~second.right).sum()), int((second.right & ~first.right).sum())
    return wins, losses, min(1.0, 2 * float(bdtr(min(wins, losses), wins + losses, 0.5)))
