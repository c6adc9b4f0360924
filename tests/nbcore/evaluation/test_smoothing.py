import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.naive_bayes import CategoricalNB

from nbcore import NaiveBayes, cross_validate, load_example
from nbcore.evaluation.smoothing import CountedFolds, alpha_scores, best_alpha
from nbcore.evaluation.splits import assign
from nbcore.evaluation.validation import Trial


def dealt(model, X, y, folds, weights=None):
    trial = Trial.of(model, X, y, weights)
    return trial, assign(folds, trial.y, 0)


def test_each_alpha_scores_as_a_model_refitted_with_it():
    X, y = load_example("tennis")
    weights = np.arange(len(y)) % 4
    scores = alpha_scores(*dealt(NaiveBayes(), X, y, 5, weights), [0.5, 3])
    refitted = [cross_validate(NaiveBayes(alpha=alpha), X, y, 5, sample_weight=weights) for alpha in (0.5, 3)]
    assert scores["log_loss"].tolist() == pytest.approx([result.log_loss for result in refitted])
    assert scores["accuracy"].tolist() == pytest.approx([result.accuracy for result in refitted])


def test_a_row_whose_class_its_fold_lacks_is_wrong_and_has_no_loss():
    X = pd.DataFrame({"x": ["u"] * 5})
    scores = alpha_scores(*dealt(NaiveBayes(), X, list("aaaab"), [0, 0, 1, 1, 1]), [1])
    # Fold 0 is predicted from a, a, b, and fold 1 from a, a.
    assert scores.iloc[0].tolist() == pytest.approx([1, 4 / 5, 2 * -np.log(2 / 3) / 4])


def test_smoothing_counted_folds_equals_cross_validating_again():
    X, y = load_example("votes")
    counted = CountedFolds.of(*dealt(NaiveBayes(), X, y, 10))
    assert counted.predictions(alpha=7).proba == pytest.approx(cross_validate(NaiveBayes(alpha=7), X, y).proba)


def test_many_columns_of_levels_agree_with_scikit_learn():
    rng = np.random.default_rng(0)
    X, y, fold = rng.integers(3, size=(90, 120)), rng.integers(3, size=90), np.arange(90) % 3
    counted = CountedFolds.of(*dealt(NaiveBayes(families="categorical"), X, y, fold))
    theirs = cross_val_predict(CategoricalNB(alpha=0.3), X, y, cv=PredefinedSplit(fold), method="predict_proba")
    assert len(counted.counted[0].many.levels) == 119
    assert counted.predictions(alpha=0.3).proba == pytest.approx(theirs)


@pytest.mark.parametrize("folds", [4, "forward"])
@pytest.mark.parametrize(
    "smoothing",
    [{"alpha": 0}, {"alpha": 0, "zero_probability": 0.01}, {"alpha": 2, "level_alpha": {"c7": {"u": 9}}}],
)
def test_many_untidy_columns_equal_refitting(folds, smoothing):
    rng = np.random.default_rng(1)
    n = 240
    levels = rng.choice(["u", "v", "w", "rare", None], (n, 110), p=[0.4, 0.3, 0.2, 0.002, 0.098])
    X = pd.DataFrame(levels).add_prefix("c")
    X["switch"], X["seldom"] = rng.integers(2, size=n), np.arange(n) == 100
    X["number"], X["count"] = rng.normal(size=n), rng.integers(5, size=n)
    y = pd.Series(rng.choice(["a", "b", None], n, p=[0.5, 0.45, 0.05]))
    y[150] = "alone"
    X.iloc[150, :20] = ["u", None] * 10
    weights = rng.choice([0, 0.5, 1, 3], n) + (y == "alone").to_numpy()
    counting = {"families": {"count": "complement"}, "gap_levels": ["c3"]}
    counted = CountedFolds.of(*dealt(NaiveBayes(**counting), X, y, folds, weights))
    refitted = cross_validate(NaiveBayes(**counting, **smoothing), X, y, folds, sample_weight=weights)
    assert 30 < len(counted.counted[0].many.levels) < 100
    assert counted.predictions(**smoothing).log_proba == pytest.approx(refitted.log_proba)


@pytest.mark.parametrize(
    ("losses", "outcome"),
    [
        ([1, 1, 1], "unused"),
        ([1.002, 1, 1.004], "flat"),
        ([3, 2, 1], "edge"),
        ([1, 2, 3], "edge"),
        ([2, 1, 3], "inside"),
    ],
)
def test_only_a_real_minimum_is_best(losses, outcome):
    assert best_alpha(pd.DataFrame({"alpha": [0.1, 1, 10], "log_loss": losses})).outcome == outcome
