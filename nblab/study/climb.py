"""The steps of tuning with their scores: in every fold, or on a costly table in the first fold alone."""

from dataclasses import dataclass

import numpy as np

from nbcore import TunedNaiveBayes
from nbcore.arrays import Floats
from nbcore.estimator import Classifier
from nbcore.evaluation.folds import Trial, assign
from nbcore.evaluation.scores import Predictions
from nbcore.kinds import Kind
from nbcore.messages import label
from nbcore.progress import part_of
from nbcore.rows import Rows
from nbcore.tuning import STEPS, Step
from nbcore.tuning.climbing import climb_once
from nblab.study.cache import cached
from nblab.study.dataset import Dataset
from nblab.study.held_out import always_the_same
from nblab.study.model_kinds import LOGISTIC, MAJORITY, TUNED
from nblab.study.progress import progress
from nblab.study.study import Study


@dataclass(frozen=True, eq=False)
class Climb:
    """All its predictions are of the same held-out rows.

    >>> import nblab.showing
    >>> Climb.of(nblab.showing.open_address("improve", {}, "xor")[1]).steps[-1].id
    'pairs'
    """

    steps: list[Step]
    results: dict[str, Predictions]  # by a step's id
    majority: Predictions
    logistic: Predictions
    learnt_from: int | None = None  # how many rows, if it was tuned only once

    @classmethod
    def of(cls, study: Study) -> "Climb":
        """A visitor who chose the folds gets them all, however long that takes."""
        held_out = study.held_out
        folds = held_out.folds(TUNED)
        if "folds" not in study.choices and not held_out.affords_climb(int(folds)):
            tuned = held_out.unfitted(TUNED).set_params(until=STEPS[-1])
            return _in_first_fold(study.data, tuned, held_out.unfitted(LOGISTIC), int(folds), study["seed"])
        results = held_out.steps()
        model = study.having(classifier=TUNED.id, until=None).model
        assert isinstance(model, TunedNaiveBayes)
        return cls(model.steps_, results, held_out.predictions(MAJORITY), held_out.predictions(LOGISTIC))


@cached(label("Tuning on a part of the rows"))
def _in_first_fold(data: Dataset, tuned: Classifier, logistic: Classifier, folds: int, seed: int) -> Climb:
    rows, classes = data.sample
    if Kind.TEXT in data.kinds.values():  # on its own, or pairs of words would be collected from the whole table
        rows = Rows.of(data.X.iloc[data.picked])
    trial = Trial.of(tuned, rows, classes)
    fold = assign(folds, trial.y, seed)
    train, test = np.flatnonzero(fold != 0), np.flatnonzero(fold == 0)
    y = trial.y[test]

    def scored(log_proba: Floats) -> Predictions:
        return Predictions(y.values, log_proba, y.codes, fold[test], weights=y.weights)

    climbed = dict(climb_once(trial, train, test, part_of(progress, 0, 1.1)))
    rival = Trial.of(logistic, rows, classes).fit(train, part_of(progress, 10, 11))
    return Climb(
        list(climbed),
        {step.id: scored(log_proba) for step, log_proba in climbed.items()},
        always_the_same(data, folds, seed)[test],
        scored(trial.log_proba(rival, rows.take(test))),
        len(train),
    )
