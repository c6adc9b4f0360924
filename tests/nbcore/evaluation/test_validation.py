import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.model_selection import LeaveOneOut, PredefinedSplit, cross_val_predict
from sklearn.naive_bayes import GaussianNB

from nbcore import InputError, LogisticRegression, NaiveBayes, cross_validate, load_example
from tests.nbcore.samples import draw


@pytest.mark.parametrize("model", [NaiveBayes(), NaiveBayes(tan=True), LogisticRegression()], ids=repr)
def test_given_folds_equal_refitting(model):
    X, y = load_example("penguins")
    folds = np.arange(len(y)) % 3
    expected = cross_val_predict(model, X, y, cv=PredefinedSplit(folds), method="predict_proba")
    assert_allclose(cross_validate(model, X, y, folds=folds).proba, expected, atol=1e-9)


def test_leave_one_out_matches_scikit_learn_even_for_an_outlier():
    X, y = draw("numbers", n=30)
    X.loc[0, "a"] = 1e7
    expected = cross_val_predict(GaussianNB(), X, y, cv=LeaveOneOut(), method="predict_proba")
    assert_allclose(cross_validate(NaiveBayes(var_floor=0, var_smoothing=1e-9), X, y, "loo").proba, expected, atol=1e-8)


def test_leave_one_out_keeps_the_users_prior():
    X, y = draw("levels", n=21)
    model, y = NaiveBayes(class_prior={0: 0.7, 1: 0.3, 2: 0}), y.factorize()[0]
    expected = cross_val_predict(model, X, y, cv=LeaveOneOut(), method="predict_proba")
    assert_allclose(cross_validate(model, X, y, "loo").proba, expected)


def test_folds_are_stratified_and_seeded():
    X, y = load_example("penguins")
    first, again, other = (cross_validate(NaiveBayes(), X, y, seed=seed).fold for seed in (0, 0, 1))
    assert np.ptp(pd.crosstab(first, y).to_numpy(), axis=0).max() <= 1
    assert first.tolist() == again.tolist() != other.tolist()


def test_a_class_that_the_fold_lacks_gets_probability_zero():
    X, y = draw("numbers")
    for model in NaiveBayes(), LogisticRegression():
        assert cross_validate(model, X, y, folds=y == "p").accuracy == 0


@pytest.mark.parametrize(
    "arguments", [{"max_words": 50}, {"tfidf": True}, {"families": "bernoulli"}, {"families": "complement"}], ids=str
)
def test_random_words_score_chance(arguments):
    words = np.random.default_rng(0).integers(3000, size=(300, 30)).astype(str)
    X, y = pd.DataFrame({"text": map(" ".join, words)}), np.arange(300) % 2
    assert cross_validate(NaiveBayes(text="text", **arguments), X, y, folds=5).accuracy == pytest.approx(0.5, abs=0.09)


@pytest.mark.parametrize("family", ["multinomial", "complement"])
def test_a_huge_count_does_not_swallow_the_others(family):
    X, y = np.array([[3, 1], [1, 2], [2, 0], [1, 1e99], [0, 4], [2, 2], [5, 1]]), np.array(list("AABBCCA"))
    model = NaiveBayes(families=family)
    refitted = [model.fit(np.delete(X, i, 0), np.delete(y, i)).predict_proba(X[[i]])[0] for i in range(len(y))]
    assert cross_validate(model, X, y, folds="loo").proba == pytest.approx(np.array(refitted))
    if family == "complement":  # A and C have 11 of the first item and 10 of the second
        assert model.fit(X, y).weights().w.loc["B"].tolist() == pytest.approx(-np.log([12 / 23, 11 / 23]))


def test_a_tree_on_noise_scores_chance():
    X, y = np.random.default_rng(0).normal(size=(300, 60)), np.arange(300) % 2
    assert cross_validate(NaiveBayes(tan=True), X, y, folds=5).accuracy == pytest.approx(0.5, abs=0.09)


@pytest.mark.parametrize("folds", [1, 2.5, "all", None, [0, 1], [0] * 60, [None, 1] * 30, [[0], [1, 2]]], ids=str)
def test_bad_folds_are_refused(folds):
    with pytest.raises(InputError, match="folds"):
        cross_validate(NaiveBayes(), *draw("numbers"), folds=folds)
