"""Cross-validation: each fold's fit, and its predictions of the rows that it never saw."""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from nbcore.coded.classes import labels
from nbcore.coded.rows import LabelEncoded, Rows
from nbcore.errors import InputError
from nbcore.evaluation.scores import Predictions
from nbcore.evaluation.splits import Folds, assign
from nbcore.fitting.estimator import Classifier
from nbcore.messages import message
from nbcore.model import NaiveBayes
from nbcore.posterior import normalise, ruled_out
from nbcore.prior import class_prior
from nbcore.settings import Settings
from nbcore.utils.arrays import Floats, Ints, indicators, log
from nbcore.utils.progress import Progress, check_cancelled, part_of, quiet
from nbcore.utils.threads import one_thread


@dataclass(frozen=True, eq=False)
class Trial:
    """A model and a table, with the guess of each column's family made once. The guess never sees the class."""

    model: Classifier
    settings: Settings
    rows: Rows
    y: LabelEncoded

    @classmethod
    def of(cls, model: Classifier, X: Any, y: Any, sample_weight: Any = None) -> "Trial":
        """Check the model and the table, and make the guesses."""
        if not isinstance(model, Classifier):
            raise InputError(
                message(
                    "The model must be a NaiveBayes, a TunedNaiveBayes or a LogisticRegression from nbcore.",
                ),
                "model",
            )
        rows = Rows.of(X)
        coded = labels(y, len(rows), sample_weight)
        settings = model.resolved(rows, coded)[0]
        class_prior(coded.totals(), coded.values, settings)  # refuses a bad prior before any fold does
        return cls(model, settings, rows, coded)

    def fit(self, train: Ints, progress: Progress = quiet) -> Classifier:
        """A fresh model of the rows at these positions."""
        if self.y.weights is not None:
            train = train[self.y.weights[train] > 0]
        known = self.y.codes[train] >= 0
        if not known.any():
            raise InputError(
                message("A fold holds every row that has a class, so none is left to learn from."),
                "folds",
            )
        if not self.model.uses_unlabelled_rows:
            train = train[known]
        y, settings = self.y[train].compact(), self.settings
        if settings.class_prior is not None and len(y.values) < len(self.y.values):
            total = sum(settings.class_prior[label] for label in y.values)
            prior = {label: settings.class_prior[label] / total for label in y.values} if total else None
            settings = replace(settings, class_prior=prior)
        return copy(self.model).fit_resolved(settings, self.rows.take(train), y, progress=progress)

    def log_proba(self, model: Classifier, test: Rows) -> Floats:
        """A fold's model's posteriors, over all the table's classes."""
        check_cancelled()
        return self.with_all_classes(model, model.predict_log_proba(test))

    def with_all_classes(self, model: Classifier, log_proba: Floats) -> Floats:
        """A class that the model's fold lacks has probability 0."""
        if len(model.classes_) == len(self.y.values):
            return log_proba
        everyone = np.full((len(log_proba), len(self.y.values)), -np.inf)
        place = {label: k for k, label in enumerate(self.y.values)}
        everyone[:, [place[label] for label in model.classes_.tolist()]] = log_proba
        return everyone

    def blank(self) -> Floats:
        """Log posteriors to fill in. Rows that no fold predicts keep these, which favour no class."""
        return np.full((len(self.y), len(self.y.values)), -np.log(len(self.y.values)))

    def predictions(self, log_proba: Floats, folds: Folds, notes: Sequence[str] = ()) -> Predictions:
        """Held-out log posteriors of all the rows, beside their truth."""
        y = self.y
        return Predictions(
            y.values, log_proba, folds.truth(y), folds.fold, list(notes), weights=y.weights, groups=folds.groups
        )


@one_thread()
def cross_validate(
    model: Classifier,
    X: Any,
    y: Any,
    folds: Any = 10,
    seed: int = 0,
    progress: Progress = quiet,
    sample_weight: Any = None,
    groups: Any = None,
) -> Predictions:
    """Each row's probabilities from a model that never saw it.

    `folds` is a number of stratified folds, "loo" for leave-one-out, or each row's fold. With "forward", the rows are
    in order of time, and each of six blocks is predicted from all before it; the first is not scored. Rows that have
    the same value in `groups` share a fold, in tuning too. Row weights count in fitting and in the scores, and a row is
    held out with all its weight.

    >>> from nbcore import load_example
    >>> round(cross_validate(NaiveBayes(), *load_example("iris"), folds="loo").accuracy, 3)
    0.953
    """
    trial = Trial.of(model, X, y, sample_weight)
    folds = assign(folds, trial.y, seed, groups)
    if groups is not None:
        trial = replace(trial, y=replace(trial.y, groups=folds.groups))
    log_proba = trial.blank()
    waiting: Any = folds.held
    if isinstance(model, NaiveBayes) and model.is_counted and trial.y.weights is None and len(waiting) == len(trial.y):
        log_proba[:] = np.nan
        _by_subtraction(trial, log_proba)
        waiting = np.unique(folds.fold[np.isnan(log_proba[:, 0])])
    unconverged = 0
    for done, held in enumerate(waiting):
        progress(done / len(waiting))
        fitted = trial.fit(folds.train(held), part_of(progress, done, len(waiting)))
        test = folds.test(held)
        log_proba[test] = trial.log_proba(fitted, trial.rows.take(test))
        unconverged += not getattr(fitted, "converged_", True)
        del fitted  # or two folds' tables would be in memory at once
    note = message(
        "Logistic regression did not converge on {n:,} fold; lower C.",
        "Logistic regression did not converge on {n:,} folds; lower C.",
        n=unconverged,
    )
    return trial.predictions(log_proba, folds, [note] if unconverged else [])


def _by_subtraction(trial: Trial, log_proba: Floats) -> None:
    """Leave-one-out from a single fit. Rows for which that would differ from refitting are left as NaN."""
    known = np.flatnonzero(trial.y.codes >= 0)
    model, rows, y = trial.fit(known), trial.rows.take(known), trial.y[known]
    assert isinstance(model, NaiveBayes)
    if len(unlabelled := np.flatnonzero(trial.y.codes < 0)):
        log_proba[unlabelled] = trial.log_proba(model, trial.rows.take(unlabelled))
    counts = model.class_counts_ - indicators(y.codes, len(y.values)).T
    given = model.settings_.class_prior is not None
    # A row that is alone in its class takes the class with it.
    prior = (model.prior if given else counts + model.settings_.class_alpha) * (counts > 0)
    joint = log(prior if model.uses_prior else (counts > 0) * 1.0).T.copy()
    for factor in model.factors_:
        if (scores := factor.leave_one_out(rows, y)) is None:
            return
        joint += scores
    joint = np.where(ruled_out(joint), log(prior).T, joint)
    sure = ~np.isnan(joint).any(axis=0) & ~ruled_out(joint)
    log_proba[known[sure]] = normalise(joint[:, sure], model.prior)
