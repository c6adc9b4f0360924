"""Curves, spreads and tests of held-out predictions, against scikit-learn and SciPy."""

from dataclasses import replace

import numpy as np
import pytest
from pytest import approx
from scipy.stats import binomtest
from sklearn import metrics
from sklearn.calibration import calibration_curve

from nbcore import LogisticRegression, NaiveBayes, cross_validate, load_example
from nbcore.coded.rows import Rows
from nbcore.evaluation import scores
from nbcore.evaluation.comparison import mcnemar_test, summary
from nbcore.evaluation.copying import Copied
from nbcore.evaluation.goals import Goal, gains_curve


@pytest.fixture(scope="module")
def result():
    return cross_validate(NaiveBayes(), *load_example("correlated"))


def test_sweep_is_the_roc_curve(result):
    false_rate, recall, _ = metrics.roc_curve(result.truth, result.proba[:, 1], drop_intermediate=False)
    assert scores.sweep(result, 1)[["false_rate", "recall"]].to_numpy() == approx(np.c_[false_rate, recall])


def test_the_balanced_threshold_has_the_best_balanced_accuracy(result):
    def score(threshold):
        return metrics.balanced_accuracy_score(result.truth, result.proba[:, 1] >= threshold)

    assert score(scores.balanced_threshold(result, 1)) == approx(max(map(score, result.proba[:, 1])))


def test_the_best_threshold_can_be_far_below_one_percent():
    p = np.array([1e-7, 2e-7, 3e-5, 4e-5])
    tiny = scores.Predictions(["a", "b"], np.log(np.c_[1 - p, p]), np.array([0, 0, 1, 1]), np.arange(4))
    assert 2e-7 < scores.balanced_threshold(tiny, 1) <= 3e-5


@pytest.mark.parametrize("threshold", [0, 0.5, 1])
def test_a_threshold_flags_the_rows_that_it_predicts(threshold):
    sure = cross_validate(NaiveBayes(), *load_example("cancer"))
    decided = replace(sure, threshold=(1, threshold))
    assert scores.at_threshold(sure, 1, threshold)["flagged"] == approx((decided.predicted == 1).mean())


def test_the_top_rows_find_their_share_of_the_class(result):
    rows = len(result.truth) // 5
    found = result.truth[np.argsort(-result.proba[:, 1])[:rows]].sum() / result.truth.sum()
    assert Goal(1, 0.2).score(result) == approx(found)
    assert gains_curve(result, 1, np.array([0, 0.2, 1])) == approx([0, found, 1])
    assert (result.proba[:, 1] >= scores.top_threshold(result, 1, 0.2)).sum() == rows


def test_a_model_that_ties_every_row_finds_what_chance_does(result):
    blind = replace(result, log_proba=np.full_like(result.log_proba, np.log(0.5)))
    assert Goal(1, 0.2).score(blind) == approx(0.2)
    assert [Goal(1, 0.2).lead(*pair) for pair in [(result, blind), (blind, blind), (blind, result)]] == [1, 0, -1]


@pytest.mark.parametrize("threshold", [0, 0.3, 0.8])
def test_a_threshold_gives_scikit_learns_precision_and_recall(result, threshold):
    found, called = scores.at_threshold(result, 1, threshold), result.proba[:, 1] >= threshold
    assert found["precision"] == approx(metrics.precision_score(result.truth, called))
    assert found["recall"] == approx(metrics.recall_score(result.truth, called))
    assert found["accuracy"] == approx(metrics.accuracy_score(result.truth, called))


def test_reliability_is_the_calibration_curve_of_the_predicted_class(result):
    right, confidence = calibration_curve(result.right, result.proba.max(axis=1), n_bins=10)
    assert scores.reliability(result)[["accuracy", "confidence"]].to_numpy() == approx(np.c_[right, confidence])


def test_summary_has_the_folds_spread(result):
    folds = [result.fold == fold for fold in range(10)]
    areas = [metrics.roc_auc_score(result.truth[held], result.proba[held, 1]) for held in folds]
    assert summary(result)["auc"] == approx((np.mean(areas), np.std(areas, ddof=1)))


@pytest.mark.parametrize("example", ["penguins", "votes", "digits"])
def test_the_folds_scored_together_are_scikit_learns_scores_of_each(example):
    result = cross_validate(NaiveBayes(), *load_example(example), folds=5)
    scores = []
    for part in (result[result.fold == fold] for fold in range(5)):
        odds = [(part.truth == k, part.log_odds(k).round(9)) for k in range(len(part.classes))]
        scores.append(
            [
                metrics.accuracy_score(part.truth, part.predicted),
                metrics.balanced_accuracy_score(part.truth, part.predicted),
                -np.mean([row[k] for row, k in zip(part.log_proba, part.truth, strict=True)]),
                np.mean([metrics.roc_auc_score(*pair) for pair in odds]),
            ]
        )
    found = summary(result)
    assert [spread for _, spread in found.values()] == approx(np.std(scores, axis=0, ddof=1))
    assert found["auc"][0] == approx(np.mean(scores, axis=0)[3])


def test_balanced_accuracy_has_no_spread_where_a_fold_lacks_a_class():
    result = cross_validate(NaiveBayes(), *load_example("scottish"), folds=13)
    score, spread = summary(result)["balanced_accuracy"]
    assert score == approx(metrics.balanced_accuracy_score(result.truth, result.predicted))
    assert np.isnan(spread)


def test_mcnemar_test_is_the_exact_binomial(result):
    wins, losses, p = mcnemar_test(result, cross_validate(LogisticRegression(), *load_example("correlated")))
    assert losses > wins
    assert p == approx(binomtest(wins, wins + losses).pvalue)


def test_copies_multiply_naive_bayess_weight():
    X, y = load_example("scottish")
    copied, settings = Copied.of(Rows.of(X), ["shortbread"], 3), NaiveBayes().fit(X, y).settings_
    model = copied.model(NaiveBayes(), settings).fit(copied.rows, y)
    assert copied.push(model, ["shortbread"], 1, 0) == approx(3 * np.log(8))
    spread = (3 * np.log(8) * X["shortbread"] + np.log(2) * X["porridge"]).std(ddof=0)
    assert copied.push(model, ["shortbread", "porridge"], 1, 0) == approx(spread)
