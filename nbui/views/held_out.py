"""Each model's held-out predictions, on the same folds."""

from functools import partial
from typing import Any

import numpy as np

from nbcore import LogisticRegression, NaiveBayes, cross_validate
from nbcore.evaluation.contest import Fitted
from nbcore.evaluation.folds import Trial, assign
from nbcore.evaluation.scores import Predictions
from nbcore.factors import IGNORE
from nbui.charts.style import BASELINE, LOGISTIC, NAIVE, TAN
from nbui.lab import Lab

MOST_TAN_FEATURES, MOST_TAN_LEVELS = 100, 1000  # beyond these, TAN is scored only when its switch is on


def settled(lab: Lab) -> dict[str, Any]:
    """The guesses made on the whole table, so that a sample or a fold does not guess again."""
    guessed = lab.star.counted.settings_
    return {"families": guessed.families, "text": guessed.text}


def naive(lab: Lab, **changes: Any) -> NaiveBayes:
    return NaiveBayes(**lab.arguments | settled(lab) | changes)


def rival(lab: Lab) -> LogisticRegression:
    return LogisticRegression(**lab.rival.get_params() | settled(lab))


def folds(lab: Lab) -> int | str:
    return max(lab["folds"], 2) if lab["folds"] else "loo"


def fitted(lab: Lab) -> Fitted:
    """The folds, counted. The user's prior goes in here, since a fold may lack one of its classes."""
    counting, number_of_folds = lab.counting | {"class_prior": lab.arguments.get("class_prior")}, lab["folds"] or 10
    model = NaiveBayes().set_params(**counting | settled(lab))
    return lab.tracked(
        "folds",
        [counting, number_of_folds, lab["seed"]],
        lambda progress: Fitted.of(model, *lab.data.sample, max(number_of_folds, 2), lab["seed"], progress),
        "Counting each fold",
    )


def resmoothed(lab: Lab, **changes: Any) -> Predictions:
    return fitted(lab).predictions(**{k: v for k, v in (lab.smoothing | changes).items() if k != "class_prior"})


def predictions(lab: Lab, model: str) -> Predictions:
    split = [folds(lab), lab["seed"]]
    lab = lab if lab["tan"] == (model == TAN) else lab.having(tan=model == TAN)
    if model in (NAIVE, TAN) and lab["folds"]:
        return lab.cached(model, [lab.arguments, split], lambda: resmoothed(lab))
    estimator = NaiveBayes(families=IGNORE) if model == BASELINE else rival(lab) if model == LOGISTIC else naive(lab)
    work = partial(cross_validate, estimator, *lab.data.sample, folds(lab), lab["seed"])
    return lab.tracked(model, [repr(estimator), split], work, f"Scoring {model}")


def models(lab: Lab) -> list[str]:
    """Naive Bayes, logistic regression, and TAN where there are features to link."""
    linkable = [factor for factor in lab.star.counted.factors_ if not factor.bag]
    features = sum(len(factor.columns) for factor in linkable)
    levels = sum(len(table.values) for factor in linkable for table in factor.tables())
    small = features <= MOST_TAN_FEATURES and levels <= MOST_TAN_LEVELS
    return [NAIVE, LOGISTIC, TAN] if features > 1 and (lab["tan"] or small) else [NAIVE, LOGISTIC]


def of_each(lab: Lab) -> dict[str, Predictions]:
    return {model: predictions(lab, model) for model in models(lab)}


def without_row(lab: Lab, row: int) -> NaiveBayes:
    """The model of the fold that held out this row, which is counted from 1 and must be in the sample."""

    def fit() -> Any:
        trial = Trial.of(naive(lab), *lab.data.sample)
        fold = assign(folds(lab), trial.y, lab["seed"])
        return trial.fit(np.flatnonzero(fold != fold[lab.data.picked == row - 1]))

    return lab.cached("without row", [lab.arguments, folds(lab), lab["seed"], row], fit, "Refitting")
