import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.special import softmax

from nbcore import InputError, NaiveBayes, TunedNaiveBayes
from tests.nbcore.samples import dense, draw

WEIGHTS = {"a": 0.5, "b": 0, "c": 2}
FAMILIES = [("levels", "categorical"), ("switches", "bernoulli"), ("numbers", "gaussian"), ("counts", "poisson")]


@pytest.mark.parametrize(("kind", "family"), FAMILIES)
def test_a_weight_is_a_power_of_the_factor_in_every_view(kind, family):
    X, y = draw(kind)
    alone = {name: NaiveBayes(families=family).fit(X[[name]], y).predict_log_proba(X) for name in X}
    expected = softmax(sum(v * alone[name] for name, v in WEIGHTS.items()), axis=1)  # the prior is even
    model = NaiveBayes(families=family, feature_weights=WEIGHTS).fit(X, y)
    linear = model.weights()
    assert_allclose(model.predict_proba(X), expected)
    assert_allclose(softmax(model.explain(X.iloc[0]).sum()), expected[0])
    assert_allclose(softmax(dense(linear.basis(X)) @ linear.weights.T + linear.bias, axis=1), expected)


def test_weights_of_one_leave_a_tree_with_gaps_as_it_was():
    X, y = draw("levels", gaps=0.3)
    model = NaiveBayes(tan=True, feature_weights={"a": 1}).fit(X, y)
    assert_allclose(model.predict_proba(X), NaiveBayes(tan=True).fit(X, y).predict_proba(X))


def test_a_weight_of_zero_lifts_a_veto():
    model = NaiveBayes(alpha=0, feature_weights={0: 0}).fit([["u"], ["v"]], ["p", "q"])
    assert_allclose(model.predict_proba([["u"]]), [[0.5, 0.5]])


def test_fitting_halves_a_copy_and_distrusts_many_levels():
    rng = np.random.default_rng(0)
    y = rng.integers(2, size=3000)
    a, b = ((rng.random(3000) < 0.2 + 0.6 * y).astype(int) for _ in range(2))
    X = pd.DataFrame({"a": a, "copy": a, "b": b, "noise": rng.integers(500, size=3000)})
    found = NaiveBayes(families="categorical", feature_weights="fit").fit(X, y).feature_weights_
    assert_allclose(list(found.values()), [0.5, 0.5, 1, 0], atol=0.12)


def test_a_pair_of_weight_one_is_the_joint_table():
    X, y = draw("levels", n=30_000)
    joined = (X["a"] + X["b"]).to_frame()
    paired = NaiveBayes(pairs={("a", "b"): 1}).fit(X[["a", "b"]], y)
    assert_allclose(paired.predict_proba(X), NaiveBayes().fit(joined, y).predict_proba(joined), atol=0.003)


@pytest.mark.parametrize(
    "arguments",
    [
        {"feature_weights": {"z": 1}},
        {"feature_weights": {"a": -1}},
        {"feature_weights": "auto"},
        {"feature_weights": {"a": 2}, "families": "multinomial"},
        {"pairs": {("a", "z"): 1}},
        {"pairs": [("a", "b")]},
        {"bins": "many"},
    ],
    ids=str,
)
def test_a_bad_argument_is_refused_by_name(arguments):
    with pytest.raises(InputError) as refusal:
        NaiveBayes(**arguments).fit(*draw("counts"))
    assert refusal.value.option == next(iter(arguments))


@pytest.mark.parametrize("model", [NaiveBayes(feature_weights="fit"), TunedNaiveBayes()])
def test_a_column_that_is_nearly_always_0_cannot_outvote_the_others(model):
    rng = np.random.default_rng(0)
    y = np.arange(400) % 2
    X = pd.DataFrame({"centre": rng.normal(size=400) + 4 * y, "corner": 0.0})
    X.loc[[0, 2], "corner"] = 1, 2
    new = pd.DataFrame({"centre": [4.0, 4.0], "corner": [0, 255]})
    usual, inked = model.fit(X, y).predict_proba(new)[:, 1]
    assert usual > 0.99  # the true log-odds are 8
    assert inked > 0.99


def test_a_column_that_marks_a_rare_class_keeps_its_weight():
    y = np.arange(400) < 8
    X = pd.DataFrame({"refund": np.where(y, np.arange(400) + 20.0, 0)})
    assert NaiveBayes(feature_weights="fit").fit(X, y).predict(pd.DataFrame({"refund": [0, 24]})).tolist() == [0, 1]
