import pickle

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.naive_bayes import GaussianNB

from nbcore import InputError, NaiveBayes, TunedNaiveBayes, load_model
from nbcore.export.saving import model_text
from nbcore.factors import FAMILIES
from nbcore.factors.numeric import Numeric, density_family
from nbcore.messages import message

N = 240


def table():
    """Sorted by class, so that classes, levels and words arrive late."""
    rng = np.random.default_rng(0)
    k = np.sort(rng.integers(3, size=N))[::-1]
    words = np.array(["zed", "yak", "ant", "bee", "cow", "dog", "elk", "fox", "gnu", "hen"])
    X = pd.DataFrame(
        {
            "x": rng.normal(k),
            "stamp": 1.7e12 + rng.normal(k),
            "visits": rng.poisson(2 + k),
            "calls": rng.poisson(4 - k),
            "town": words[rng.integers(4, size=N) + 2 - k],
            "shop": words[rng.integers(3, size=N) + k],
            "member": np.where(k == 2, "yes", rng.choice(["yes", "no"], N)),
            "note": [" ".join(rng.choice(words[: 10 - 3 * own], 7)) for own in k],
        }
    )
    for name in ("x", "town", "note"):
        X.loc[100 + rng.choice(N - 100, 15), name] = None
    return X, pd.Series(np.array(list("abc"))[k], name="kind")


def in_parts(model, X, y, weights=None, ends=(30, 31, 100, 170)):
    for rows in np.split(np.arange(len(y)), ends):
        model.partial_fit(X.iloc[rows], y.iloc[rows], None if weights is None else weights[rows])
    return model


LEVELS = dict.fromkeys(["x", "stamp", "visits", "calls"], "ignore")
EXACT = [
    {},
    {"families": {"x": "kernel", "visits": "poisson", "calls": "categorical", "note": "bernoulli"}},
    {"families": {"visits": "multinomial", "calls": "multinomial", "note": "complement"}, "gap_levels": ["town"]},
    {"min_count": 80, "word_pairs": True, "shared_variance": True, "class_prior": {"a": 0.2, "b": 0.3, "c": 0.5}},
    {"max_words": 30, "word_pairs": True, "families": {"note": "bernoulli"}},
    {"families": LEVELS, "tan": True},
    {"families": LEVELS, "aode": True, "gap_levels": ["town"]},
    {"pairs": {("town", "member"): 0.5}, "feature_weights": {"x": 0.3}},
]


@pytest.mark.parametrize("weights", [None, np.arange(N) % 4 * 0.75])
@pytest.mark.parametrize("options", EXACT)
def test_parts_equal_one_fit(options, weights):
    X, y = table()
    parts = in_parts(NaiveBayes(**options, text=["note"]), X, y, weights)
    whole = NaiveBayes(**options, text=["note"]).fit(X, y, weights)
    assert parts.settings_.families == whole.settings_.families
    for model in (parts, load_model(model_text(parts).encode()), pickle.loads(pickle.dumps(parts))):
        np.testing.assert_allclose(model.predict_proba(X), whole.predict_proba(X), atol=1e-9)


def test_gaussians_agree_with_scikit_learn():
    X, y = table()
    X = X[["visits", "calls"]]
    ours = in_parts(NaiveBayes(families="gaussian"), X, y).predict_proba(X)
    np.testing.assert_allclose(ours, GaussianNB(var_smoothing=0).fit(X, y).predict_proba(X), atol=1e-12)


@pytest.mark.parametrize("family", ["multinomial", "bernoulli"])
def test_sparse_rows(family):
    X, y = table()
    X = sparse.csr_array(X[["visits", "calls"]].to_numpy())
    parts = NaiveBayes(families=family).partial_fit(X[:50], y[:50]).partial_fit(X[50:], y[50:])
    np.testing.assert_allclose(parts.predict_proba(X), NaiveBayes(families=family).fit(X, y).predict_proba(X))


@pytest.mark.parametrize(
    "options", [{}, {"families": LEVELS, "aode": True}, {"families": {"note": "bernoulli"}}, EXACT[-1]]
)
def test_a_fitted_or_loaded_model_goes_on(options):
    X, y = table()
    first = NaiveBayes(**options, text=["note"]).fit(X[:130], y[:130])
    whole = NaiveBayes(**options, text=["note"]).fit(X, y)
    for model in (load_model(model_text(first).encode()), first):
        np.testing.assert_allclose(
            model.partial_fit(X[130:], y[130:]).predict_proba(X), whole.predict_proba(X), atol=1e-9
        )


def test_a_density_whose_statistics_do_not_add_is_refused(monkeypatch):
    class Median(Numeric):
        pass

    monkeypatch.setitem(FAMILIES, "median", density_family(Median, message("median"), ""))
    with pytest.raises(InputError, match="The median family of “x” cannot learn in parts"):
        NaiveBayes(families={"x": "median"}).partial_fit(*table())


def test_bins_are_the_first_parts():
    model = NaiveBayes(families="binned", bins=2).partial_fit([[1], [2], [3], [4]], list("aabb"))
    factor = model.partial_fit([[0], [50], [60]], list("bab")).factor_of(0)
    assert factor.encoder.edges.tolist() == [0, 2.5, 60]
    assert factor.counts[:, 0].tolist() == [[2, 1], [1, 3]]


@pytest.mark.parametrize(
    ("cells", "family"),
    [
        ([0, 1, 1, 0, 2, 5, 3, 1], "gaussian"),
        (list("uvvuwxuv"), "categorical"),
        ([None] * 4 + [1, 2, 4, 9], "gaussian"),
    ],
)
def test_a_guess_is_widened(cells, family):
    X, y = pd.DataFrame({"v": cells}), pd.Series(list("abababab"))
    parts = in_parts(NaiveBayes(), X, y, ends=[1, 4])
    assert parts.settings_.families == {"v": family}
    np.testing.assert_allclose(parts.predict_proba(X), NaiveBayes().fit(X, y).predict_proba(X))


def test_a_refused_part_names_its_column_and_changes_nothing():
    X = pd.DataFrame({"u": list("pqpq"), "v": [0, 1, 1, 0]})
    model = NaiveBayes(tan=True).partial_fit(X, list("aabb"))
    with pytest.raises(InputError, match="“v”"):
        model.partial_fit(X.assign(v=[2, 3, 4, 5]), list("abcc"))
    assert model.partial_fit(X, list("aabb")).class_counts_.tolist() == [4, 4]


@pytest.mark.parametrize(
    ("model", "name"),
    [
        (NaiveBayes(em=True), "em"),
        (NaiveBayes(tfidf=True), "tfidf"),
        (NaiveBayes(feature_weights="fit"), "feature_weights"),
        (TunedNaiveBayes(), "TunedNaiveBayes"),
    ],
)
def test_what_does_not_add_is_refused_by_name(model, name):
    with pytest.raises(InputError, match=f"^{name} needs"):
        model.partial_fit(*table())
