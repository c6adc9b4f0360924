"""Tuning under cross-validation: what each step gains, and what each column is worth."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from nbcore.coded.rows import Rows
from nbcore.errors import InputError
from nbcore.evaluation.scores import Predictions
from nbcore.evaluation.splits import assign
from nbcore.evaluation.validation import Trial
from nbcore.factors.base import Factor
from nbcore.factors.categorical import Joined
from nbcore.factors.pair import Pair
from nbcore.fitting.estimator import Classifier
from nbcore.fitting.weighting import VETO
from nbcore.messages import message
from nbcore.model import NaiveBayes
from nbcore.posterior import decide, normalise
from nbcore.tuning.model import TunedNaiveBayes
from nbcore.tuning.steps import Step
from nbcore.utils.arrays import BLOCK_CELLS, Floats, Ints, Name, log
from nbcore.utils.progress import Progress, part_of, quiet
from nbcore.utils.threads import one_thread


@one_thread()
def cross_validate_steps(
    model: Classifier,
    X: Any,
    y: Any,
    folds: Any = 5,
    seed: int = 0,
    progress: Progress = quiet,
    sample_weight: Any = None,
) -> dict[str, Predictions]:
    """Each step's cross-validated predictions, by its id. Tuning starts from `model`, and is done again in every fold.

    Each result is what `cross_validate` gives for `TunedNaiveBayes(until=step)`, at the cost of the last alone.

    >>> from nbcore import load_example
    >>> results = cross_validate_steps(NaiveBayes(), *load_example("votes"))
    >>> results["weights"].log_loss < results["plain"].log_loss / 2
    True
    """
    tuned = model if isinstance(model, TunedNaiveBayes) else TunedNaiveBayes.like(model)
    trial = Trial.of(tuned, X, y, sample_weight)
    folds = assign(folds, trial.y, seed)
    found: dict[str, Floats] = {}
    for done, held in enumerate(folds.held):
        test = folds.test(held)
        for step, log_proba in score_steps(trial, folds.train(held), test, part_of(progress, done, len(folds.held))):
            found.setdefault(step.id, trial.blank())[test] = log_proba
    return {step: trial.predictions(log_proba, folds) for step, log_proba in found.items()}


def score_steps(trial: Trial, train: Ints, test: Ints, progress: Progress = quiet) -> Iterator[tuple[Step, Floats]]:
    """Each step of tuning on the training rows, with the log posteriors that it gives the test rows."""
    rows = trial.rows.take(test)
    fitted = trial.fit(train, progress)
    assert isinstance(fitted, TunedNaiveBayes)
    for step in fitted.steps_:
        if step is fitted.steps_[-1]:
            log_proba = trial.log_proba(fitted, rows)
        elif step.changed or step is fitted.steps_[0]:
            settings = replace(step.settings, class_prior=trial.settings.class_prior)
            log_proba = trial.log_proba(replace(trial, model=NaiveBayes(), settings=settings).fit(train), rows)
        yield step, log_proba


@one_thread()
def column_worth(
    model: NaiveBayes,
    X: Any,
    y: Any,
    folds: Any = 5,
    seed: int = 0,
    progress: Progress = quiet,
    sample_weight: Any = None,
) -> pd.DataFrame:
    """What each column adds on held-out rows, by column, the most useful first.

    Each fold's model predicts its held-out rows with the column left blank. `worth` is the rise in log loss, `error`
    its standard error, and `accuracy_worth` the fall in accuracy; a column that misleads is worth less than 0. `alone`
    is the fall in log loss from the prior when only that column is known. The columns of a block of counts share
    their block's figures. A probability under e⁻³⁰ counts as that, so that one veto does not make a worth infinite.

    >>> from nbcore import load_example
    >>> column_worth(NaiveBayes(), *load_example("votes")).columns.tolist()
    ['worth', 'error', 'accuracy_worth', 'alone']
    """
    if not isinstance(model, NaiveBayes):
        raise InputError(message("A column's worth is measured for a NaiveBayes or a TunedNaiveBayes."), "model")
    trial = Trial.of(model, X, y, sample_weight)
    folds = assign(folds, trial.y, seed)
    fold = folds.fold
    weights = np.where(folds.truth(trial.y) >= 0, 1.0 if trial.y.weights is None else trial.y.weights, 0)
    weights /= weights.sum()
    sums = {name: np.zeros(4) for name, family in trial.settings.families.items() if family != "ignore"}
    for held in folds.held:
        fitted = trial.fit(folds.train(held), part_of(progress, 2 * held, 2 * fold.max() + 2))
        assert isinstance(fitted, NaiveBayes)
        place = pd.Index(fitted.classes_).get_indexer(trial.y.values)
        # A class that the fold lacks is lost with or without any column.
        test = np.flatnonzero((fold == held) & (weights > 0) & (place[trial.y.codes] >= 0))
        if not len(test):
            continue
        blanks = _Blanks(fitted, trial.rows.take(test), place[trial.y.codes[test]])
        loss, right = blanks.judged(blanks.joint)
        prior_loss = blanks.judged(np.zeros_like(blanks.joint) + log(fitted.prior)[:, None])[0]
        each = blanks.each()
        done = 0
        while batch := list(islice(each, max(BLOCK_CELLS // blanks.joint.size, 1))):
            progress((held + 0.5 + done / len(sums) / 2) / (fold.max() + 1))
            done += len(batch)
            groups, without, alone = zip(*batch, strict=True)
            blank_loss, blank_right = blanks.judged(*without)
            rise = blank_loss - loss
            figures = np.array([rise, rise**2, right - blank_right, prior_loss - blanks.judged(*alone)[0]])
            for columns, found in zip(groups, (figures @ weights[test]).T, strict=True):
                for name in columns:
                    sums[name] += found
    table = pd.DataFrame(
        list(sums.values()),
        pd.Index(list(sums), name="column", tupleize_cols=False),
        ["worth", "error", "accuracy_worth", "alone"],
    )
    table["error"] = np.sqrt(np.maximum(table["error"] - table["worth"] ** 2, 0) * (weights @ weights))
    return table.sort_values("worth", ascending=False, kind="stable")


class _Blanks:
    """A fitted model's scores of some rows, with each column blank in turn. Vetoes are counted, to avoid ∞ − ∞."""

    def __init__(self, model: NaiveBayes, rows: Rows, truth: Ints) -> None:
        self.model = model
        self.rows = rows
        self.truth = truth
        self.joint = model.joint_log_likelihood(rows)
        self.prior = model.log_prior[:, None]
        self.finite = np.zeros_like(self.joint) + self.prior
        self.vetoes = np.zeros(self.joint.shape, int)
        self.paired: dict[Name, Floats] = {}
        for factor in model.factors_:
            if isinstance(factor, Pair):
                scores = factor.log_likelihood(rows)
                self.finite += scores
                self.paired |= {name: self.paired.get(name, 0) + scores for name in factor.columns}
                continue
            for scores in [factor.log_likelihood(rows)] if isinstance(factor, Joined) else factor.weighted_scores(rows):
                self.finite += np.where(scores > -np.inf, scores, 0)
                self.vetoes += np.isneginf(scores)

    def judged(self, *joints: Floats) -> tuple[Floats, Floats]:
        """Each row's log loss, and 1 where it is predicted right, under each of these scores: (scores, rows)."""
        log_proba = normalise(np.hstack(joints), self.model.prior)
        truth = np.tile(self.truth, len(joints))
        loss = -np.maximum(log_proba[np.arange(len(truth)), truth], VETO)
        right = (decide(log_proba) == truth).astype(float)
        return loss.reshape(len(joints), -1), right.reshape(len(joints), -1)

    def each(self) -> Iterator[tuple[Sequence[Name], Floats, Floats]]:
        """Columns, the joint scores without them, and those with them alone."""
        for factor in self.model.factors_:
            if isinstance(factor, Joined):
                whole = factor.log_likelihood(self.rows)
                for name in factor.columns:
                    others = [other for other in factor.columns if other != name]
                    without = self._less(whole, name) + factor.log_likelihood(self._only(others, factor))
                    yield [name], without, self.prior + factor.log_likelihood(self._only([name], factor))
            elif not isinstance(factor, Pair):
                for columns, scores in zip(factor.groups(), factor.weighted_scores(self.rows), strict=True):
                    yield columns, self._less(scores, columns[0]), self.prior + scores

    def _less(self, scores: Floats, column: Name) -> Floats:
        rest = self.finite - np.where(scores > -np.inf, scores, 0) - self.paired.get(column, 0)
        return np.where(self.vetoes > np.isneginf(scores), -np.inf, rest)

    def _only(self, known: Sequence[Name], factor: Factor) -> Rows:
        cells = {name: self.rows.series(name).array if name in known else np.nan for name in factor.columns}
        return Rows.of(pd.DataFrame(cells, range(len(self.rows))))
