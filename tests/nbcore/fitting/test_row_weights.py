"""A row of weight w counts as w rows."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn import metrics
from sklearn.naive_bayes import GaussianNB

from nbcore import InputError, LogisticRegression, NaiveBayes, TunedNaiveBayes, cross_validate
from nbcore.evaluation import scores
from tests.nbcore.samples import draw

MODELS = [
    ("levels", NaiveBayes(gap_levels=["a"])),
    ("levels", NaiveBayes(tan=True)),
    ("levels", NaiveBayes(aode=True)),
    ("levels", NaiveBayes(feature_weights="fit", pairs={("a", "b"): 1})),
    ("numbers", NaiveBayes(ddof=1, shared_variance=True)),
    ("numbers", NaiveBayes(families="kernel")),
    ("numbers", NaiveBayes(families="binned")),
    ("numbers", NaiveBayes(families="binned", bins="mdl")),
    ("counts", NaiveBayes(families="poisson")),
    ("words", NaiveBayes(text=["a"], families="bernoulli", min_count=3)),
    ("words", NaiveBayes(text=["a"], families="complement", tfidf=True)),
    ("numbers", LogisticRegression(tol=1e-10)),
    ("levels", LogisticRegression(tol=1e-10)),
    ("numbers", TunedNaiveBayes()),
]
TIMES = np.random.default_rng(0).integers(0, 4, 60)


@pytest.mark.parametrize(("kind", "model"), MODELS, ids=str)
def test_whole_weights_equal_repeated_rows(kind, model):
    X, y = draw(kind, gaps=0.1)
    repeated = np.arange(60).repeat(TIMES)
    expected = model.fit(X.iloc[repeated], y.iloc[repeated]).predict_proba(X)
    assert_allclose(model.fit(X, y, TIMES).predict_proba(X), expected, atol=1e-6)


def test_fractional_weights_match_scikit_learns():
    X, y = draw("numbers")
    w = np.random.default_rng(0).uniform(0.1, 3, 60)
    assert_allclose(NaiveBayes().fit(X, y, w).predict_proba(X), GaussianNB().fit(X, y, w).predict_proba(X), atol=1e-7)


def test_held_out_scores_are_weighted_as_scikit_learn_weights_them():
    X, y = draw("numbers")
    w = np.random.default_rng(0).uniform(0.1, 3, 60)
    result = cross_validate(NaiveBayes(), X, y, folds="loo", sample_weight=w)
    assert_allclose(result.proba[0], GaussianNB().fit(X[1:], y[1:], w[1:]).predict_proba(X[:1])[0], atol=1e-7)
    truth, said = result.truth, result.predicted
    by_class = metrics.precision_recall_fscore_support(truth, said, sample_weight=w)[:3]
    assert_allclose([result.precision, result.recall, result.f1], by_class)
    assert_allclose(result.accuracy, metrics.accuracy_score(truth, said, sample_weight=w))
    assert_allclose(result.balanced_accuracy, metrics.balanced_accuracy_score(truth, said, sample_weight=w))
    assert_allclose(result.log_loss, metrics.log_loss(truth, result.proba, sample_weight=w))
    assert_allclose(result.auc, metrics.roc_auc_score(truth, result.proba, sample_weight=w, multi_class="ovr"))
    recall = metrics.recall_score(truth == 0, result.proba[:, 0] >= 0.3, sample_weight=w)
    assert_allclose(scores.at_threshold(result, 0, 0.3)["recall"], recall)


@pytest.mark.parametrize("weights", [[1] * 59, [-1] + [1] * 59, [np.nan] * 60, [0] * 60, ["x"] * 60])
def test_bad_weights_are_refused(weights):
    with pytest.raises(InputError, match="weight"):
        NaiveBayes().fit(*draw("levels"), weights)
