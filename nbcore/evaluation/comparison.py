"""Models compared on the same folds, and the search for the α with the best score."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd
from scipy.special import bdtr

from nbcore.coded.classes import stratified
from nbcore.coded.rows import LabelEncoded, Rows
from nbcore.evaluation.scores import Predictions
from nbcore.evaluation.splits import Folds, assign
from nbcore.evaluation.validation import Trial
from nbcore.fitting.estimator import Classifier
from nbcore.model import NaiveBayes
from nbcore.utils.arrays import Floats, Ints, ratio
from nbcore.utils.progress import Progress, part_of, quiet
from nbcore.utils.threads import one_thread

SIGNIFICANT = 0.05
MAX_FOLDS = 20
OF_ALL_CLASSES = ("balanced_accuracy", "auc")  # measures that a fold without some class does not have

NEGLIGIBLE = 0.01  # of the lowest log loss


@dataclass(frozen=True, eq=False)
class Fitted:
    """Naive Bayes counted once on each fold, so that any smoothing can be scored without counting again.

    Where smoothing steers the fit, as under EM, fitted weights and tuning, other smoothing refits each fold.
    """

    trial: Trial
    folds: Folds
    parts: list[tuple[Classifier, Ints, Rows]]  # each fold's model, and the places and rows that it held out

    @classmethod
    def of(
        cls, model: NaiveBayes, rows: Rows, y: LabelEncoded, folds: Any, seed: int, progress: Progress = quiet
    ) -> "Fitted":
        """Deal the folds, and count each one's model."""
        trial = Trial.of(model, rows, y)
        folds = assign(folds, y, seed)
        parts: list[tuple[Classifier, Ints, Rows]] = []
        for done, held in enumerate(folds.held):
            progress(done / len(folds.held))
            test = folds.test(held)
            fitted = trial.fit(folds.train(held), part_of(progress, done, len(folds.held)))
            parts.append((fitted, test, rows.take(test)))
        return cls(trial, folds, parts)

    @one_thread()
    def predictions(self, **smoothing: Any) -> Predictions:
        """The held-out predictions under these changes to the smoothing."""
        trial = self.trial
        changes = {name: value for name, value in smoothing.items() if value != getattr(trial.settings, name, None)}
        changed = replace(trial, settings=replace(trial.settings, **changes))
        log_proba = trial.blank()
        for held, (model, test, rows) in zip(self.folds.held, self.parts, strict=True):
            assert isinstance(model, NaiveBayes)
            if changes:
                model = model.smoothed(**changes) if model.is_counted else changed.fit(self.folds.train(held))
            log_proba[test] = trial.log_proba(model, rows)
        return trial.predictions(log_proba, self.folds)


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


class BestAlpha(NamedTuple):
    """Where the log loss is lowest. Only an "inside" minimum is worth using.

    "unused": α changes nothing. "flat": it changes the log loss by under 1%. "edge": the lowest is at an end of the
    range, so the search has found no minimum.
    """

    alpha: float
    outcome: Literal["unused", "flat", "edge", "inside"]


def alpha_scores(
    folds: Fitted, alphas: Sequence[float], smoothing: Mapping[str, Any] | None = None, progress: Progress = quiet
) -> pd.DataFrame:
    """alpha, accuracy, log_loss. The log loss leaves out any row whose class its fold lacks."""
    found = []
    for done, alpha in enumerate(alphas):
        progress(done / len(alphas))
        result = folds.predictions(**{**(smoothing or {}), "alpha": alpha})
        found.append((float(alpha), result.accuracy, result.finite_log_loss))
    return pd.DataFrame(found, columns=["alpha", "accuracy", "log_loss"])


def best_alpha(scores: pd.DataFrame) -> BestAlpha:
    """By log loss: accuracy can rise merely because a huge α turns the model into the majority class.

    >>> best_alpha(pd.DataFrame({"alpha": [0.1, 1, 10], "log_loss": [0.5, 0.3, 0.4]}))
    BestAlpha(alpha=1.0, outcome='inside')
    """
    losses = scores["log_loss"].to_numpy()
    lowest = int(losses.argmin())
    alpha = float(scores["alpha"].iloc[lowest])
    if np.ptp(losses) < 1e-12:
        return BestAlpha(alpha, "unused")
    if np.ptp(losses) < NEGLIGIBLE * losses[lowest]:
        return BestAlpha(alpha, "flat")
    return BestAlpha(alpha, "inside" if 0 < lowest < len(losses) - 1 else "edge")
