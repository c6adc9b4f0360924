"""Who trains and who is held out, and a model's fit on its part."""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, replace
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd

from nbcore.arrays import Floats, Ints
from nbcore.classes import labels, stratified
from nbcore.errors import InputError
from nbcore.estimator import Classifier
from nbcore.evaluation.scores import Predictions
from nbcore.messages import message
from nbcore.prior import class_prior
from nbcore.progress import Progress as Progress
from nbcore.progress import pulse
from nbcore.progress import quiet as quiet
from nbcore.rows import Coded, Rows
from nbcore.settings import Settings, require


def assign(folds: Any, y: Coded, seed: int) -> Ints:
    """Each row's fold, numbered from 0.

    >>> assign(["may", "june", "may"], Coded.of(pd.Series(list("aab"))), seed=0).tolist()
    [1, 0, 1]
    """
    require("seed", seed, 0, whole=True)
    if isinstance(folds, str) and folds == "loo":
        return np.arange(len(y))
    if isinstance(folds, Integral):
        require("folds", folds, 2, whole=True)
        return stratified(y, int(folds), seed)
    folds = np.asarray(folds, dtype=object)
    if folds.shape != (len(y),) or pd.isna(folds).any() or len(set(folds)) < 2:
        raise InputError(
            message("folds-shape", "folds must be a number, 'loo', or one fold for each row, of at least two kinds."),
            "folds",
        )
    return pd.factorize(folds, sort=True)[0]


@dataclass(frozen=True, eq=False)
class Trial:
    """A model and a table, with the guess of each column's family made once. The guess never sees the class."""

    model: Classifier
    settings: Settings
    rows: Rows
    y: Coded

    @classmethod
    def of(cls, model: Classifier, X: Any, y: Any, sample_weight: Any = None) -> "Trial":
        """Check the model and the table, and make the guesses."""
        if not isinstance(model, Classifier):
            raise InputError(
                message(
                    "foreign-model",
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
                message("empty-fold", "A fold holds every row that has a class, so none is left to learn from."),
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
        """Over all the table's classes: one that the fold lacks has probability 0."""
        pulse()
        log_proba = model.predict_log_proba(test)
        if len(model.classes_) == len(self.y.values):
            return log_proba
        everyone = np.full((len(test), len(self.y.values)), -np.inf)
        place = {label: k for k, label in enumerate(self.y.values)}
        everyone[:, [place[label] for label in model.classes_.tolist()]] = log_proba
        return everyone

    def predictions(self, log_proba: Floats, fold: Ints, notes: Sequence[str] = ()) -> Predictions:
        """Held-out log posteriors of all the rows, beside their truth."""
        return Predictions(self.y.values, log_proba, self.y.codes, fold, list(notes), weights=self.y.weights)
