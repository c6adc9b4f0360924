import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.special import softmax
from sklearn import linear_model
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.preprocessing import StandardScaler

from nbcore import LogisticRegression, NaiveBayes, load_example
from tests.nbcore.samples import dense, draw


def peer(x, y, C=1.0):
    """scikit-learn's probabilities, and its weights in the columns' own units."""
    scaler = StandardScaler().fit(x)
    model = linear_model.LogisticRegression(C=C, solver="newton-cholesky", tol=1e-10).fit(scaler.transform(x), y)
    return model.predict_proba(scaler.transform(x)), model.coef_ / scaler.scale_


@pytest.mark.parametrize("example", ["cancer", "wine"])
@pytest.mark.parametrize("C", [0.03, 1, 10])
def test_numbers_match_scikit_learn(example, C):
    X, y = load_example(example)
    model, (proba, w) = LogisticRegression(C=C).fit(X, y), peer(X, y, C)
    assert model.converged_
    assert_allclose(model.predict_proba(X), proba, atol=1e-4)
    assert_allclose(model.weights().weights[-len(w) :] * X.std().to_numpy(), w * X.std().to_numpy(), atol=2e-3)


def test_levels_become_indicators_and_gaps_take_the_mean():
    X, y = draw("levels", gaps=0.2)
    X["d"], X["many"] = draw("numbers", gaps=0.2)[0]["a"], [f"v{i % 20}" for i in range(60)]
    parts = [pd.get_dummies(X[name], dtype=float).mask(X[name].isna(), axis=0) for name in ["a", "b", "c", "many"]]
    x = np.hstack([part.fillna(part.mean()) for part in [*parts, X[["d"]]]])
    assert_allclose(LogisticRegression().fit(X, y).predict_proba(X), peer(x, y)[0], atol=1e-4)


@pytest.mark.parametrize("classes", [2, 3])
def test_gaps_and_unseen_values_among_many_levels_take_the_mean(classes):
    rng = np.random.default_rng(0)
    X = pd.DataFrame({name: rng.integers(20, size=300).astype(str) for name in "abc"}).add_prefix("many ")
    X[["many a", "many c"]] = X[["many a", "many c"]].mask(rng.random((300, 2)) < 0.3)
    y = rng.integers(classes, size=300)
    parts = [pd.get_dummies(X[name], dtype=float).mask(X[name].isna(), axis=0) for name in X]
    expected = peer(np.hstack([part.fillna(part.mean()) for part in parts]), y)[0]
    model = LogisticRegression(families="categorical").fit(X, y)
    assert_allclose(model.predict_proba(X), expected, atol=1e-4)
    assert_allclose(model.predict_proba(X.fillna("unseen")), expected, atol=1e-4)


def test_sparse_words_give_the_dense_answer():
    X, y = draw("words")
    x = CountVectorizer().fit_transform(X["a"]).toarray()
    assert_allclose(LogisticRegression(text="a").fit(X, y).predict_proba(X), peer(x, y)[0], atol=1e-4)


@pytest.mark.parametrize("example", ["penguins", "china", "scottish"])
def test_weights_give_the_posterior_on_the_terms_of_naive_bayes(example):
    X, y = load_example(example)
    model = LogisticRegression().fit(X, y)
    linear = model.weights()
    assert_allclose(softmax(dense(linear.basis(X)) @ linear.weights.T + linear.bias, axis=1), model.predict_proba(X))
    assert set(linear.w) == set(NaiveBayes(shared_variance=True).fit(X, y).weights().w)


def test_the_first_of_two_classes_has_zero_weights():
    assert not LogisticRegression().fit(*load_example("scottish")).weights().w.loc["english"].any()


@pytest.mark.parametrize(("unit", "origin"), [(1e-250, 0), (1e250, 0), (1, 1.7e9)])
def test_units_and_origin_do_not_matter(unit, origin):
    X, y = draw("numbers")
    moved = X.assign(a=X["a"] * unit + origin)
    assert_allclose(LogisticRegression().fit(moved, y).predict_proba(moved), peer(X, y)[0], atol=1e-4)


def test_a_constant_count_gets_no_weight():
    X, y = draw("counts")
    assert not LogisticRegression(families="poisson").fit(X.assign(a=2), y).weights().w["a"].any()


def test_a_fit_that_is_cut_short_says_so():
    model = LogisticRegression(max_iter=2).fit(*load_example("cancer"))
    assert not model.converged_
    assert "did not converge" in model.notes_[0]


def test_like_copies_how_the_columns_are_read():
    model = LogisticRegression.like(NaiveBayes(alpha=3, families="binned", bins=7), C=2)
    assert repr(model) == "LogisticRegression(C=2, families='binned', bins=7)"
