"""The estimators beside scikit-learn's, and inside its tools."""

import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import sparse
from sklearn import clone, naive_bayes
from sklearn.decomposition import PCA
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline

from nbcore import InputError, LogisticRegression, NaiveBayes, load_example
from tests.nbcore.samples import draw, seeded

PEERS = {
    "bernoulli": ("switches", {}, naive_bayes.BernoulliNB()),
    "categorical": ("switches", {}, naive_bayes.CategoricalNB()),
    "multinomial": ("counts", {}, naive_bayes.MultinomialNB()),
    "multinomial tfidf": ("counts", {"tfidf": True}, make_pipeline(TfidfTransformer(), naive_bayes.MultinomialNB())),
    "complement": ("counts", {}, naive_bayes.ComplementNB()),
    "complement norm": ("counts", {"normalise_weights": True}, naive_bayes.ComplementNB(norm=True)),
    "gaussian": ("numbers", {"var_floor": 0, "var_smoothing": 1e-9}, naive_bayes.GaussianNB()),
    "gaussian smoothed": ("numbers", {"var_floor": 0, "var_smoothing": 0.1}, naive_bayes.GaussianNB(var_smoothing=0.1)),
}
BOTH = pytest.mark.parametrize("model", [NaiveBayes(alpha=2), LogisticRegression(C=2)], ids=repr)


@pytest.mark.parametrize("name", PEERS)
@seeded
@given(st.integers(0, 1000), st.floats(0.01, 10), st.booleans())
def test_posteriors_match_scikit_learns(name, seed, alpha, as_sparse):
    kind, arguments, peer = PEERS[name]
    X, y = draw(kind, n=40, seed=seed)
    peer = clone(peer).set_params(**{key: alpha for key in peer.get_params() if key.split("__")[-1] == "alpha"})
    ours = sparse.csr_matrix(X.to_numpy()) if as_sparse else X
    model = NaiveBayes(alpha=alpha, families=name.split()[0], **arguments).fit(ours, y)
    assert_allclose(model.predict_log_proba(ours), peer.fit(X, y).predict_log_proba(X), atol=1e-9)


@pytest.mark.parametrize(
    ("family", "peer"), [("multinomial", naive_bayes.MultinomialNB), ("bernoulli", naive_bayes.BernoulliNB)]
)
@pytest.mark.parametrize("pairs", [False, True])
def test_words_match_count_vectorizer(family, peer, pairs):
    X, y = load_example("spam")
    X = X[X["subject"].map(lambda text: text.isascii() and "'" not in text)]
    train, test = X[:1500], X[1500:]
    words = CountVectorizer(token_pattern=r"\w+", ngram_range=(1, 1 + pairs))
    theirs = make_pipeline(words, peer()).fit(train["subject"], y[train.index]).predict_log_proba(test["subject"])
    ours = NaiveBayes(families=family, word_pairs=pairs).fit(train, y[train.index]).predict_log_proba(test)
    assert_allclose(ours, theirs, atol=1e-8)


def test_a_pipeline_and_its_cross_validation_give_the_peers_scores():
    X, y = load_example("iris")
    ours, theirs = (cross_val_score(make_pipeline(PCA(2), m), X, y) for m in (NaiveBayes(), naive_bayes.GaussianNB()))
    assert_allclose(ours, theirs)


def test_a_grid_search_scores_each_alpha_as_the_peers_does():
    ours, theirs = (
        GridSearchCV(model, {"alpha": [0.1, 1, 30]}, scoring="neg_log_loss").fit(*draw("switches")).cv_results_
        for model in (NaiveBayes(), naive_bayes.BernoulliNB())
    )
    assert_allclose(ours["mean_test_score"], theirs["mean_test_score"])


@BOTH
@pytest.mark.parametrize("example", ["penguins", "china"])
def test_a_fitted_model_survives_pickling_and_a_clone_is_unfitted(model, example):
    X, y = load_example(example)
    fitted = clone(model).fit(X, y)
    assert_allclose(pickle.loads(pickle.dumps(fitted)).predict_proba(X), fitted.predict_proba(X))
    assert clone(fitted).get_params() == model.get_params()
    with pytest.raises(InputError, match="not been fitted"):
        clone(fitted).predict(X)


@BOTH
def test_the_three_predictions_agree(model):
    X, y = load_example("penguins")
    model = clone(model).fit(X, y)
    assert_allclose(np.exp(model.predict_log_proba(X)), model.predict_proba(X))
    assert model.predict(X).tolist() == model.classes_[model.predict_proba(X).argmax(axis=1)].tolist()


def test_rows_without_a_class_are_neither_learnt_nor_scored():
    X, y = pd.DataFrame({"x": list("uuvvv")}), pd.Series(["A", "A", "B", "A", None], dtype="string")
    model = NaiveBayes(alpha=0).fit(X, y)
    assert model.priors().tolist() == [3 / 4, 1 / 4]
    assert model.score(X, y) == 3 / 4
    assert "1 of the 5 rows" in model.notes_[0]


def test_a_fit_that_fails_leaves_the_model_unfitted():
    X, y = draw("numbers")
    model = NaiveBayes().fit(X, y)
    with pytest.raises(InputError, match="no count"):
        model.set_params(families="multinomial").fit(X, y)
    with pytest.raises(InputError, match="not been fitted"):
        model.predict(X)


def test_repr_shows_only_what_was_changed():
    assert repr(NaiveBayes(alpha=0.5, tan=True)) == "NaiveBayes(alpha=0.5, tan=True)"
