import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import sparse
from scipy.special import softmax

from nbcore import InputError, NaiveBayes, TunedNaiveBayes, cross_validate, load_example
from nbcore.coded.rows import LabelEncoded, Rows
from nbcore.encoders.levels import Levels
from nbcore.factors.categorical import Categorical
from nbcore.settings import Settings
from nbcore.tuning import STEPS, column_worth, cross_validate_steps
from nbcore.tuning.out_of_fold import Sample
from tests.nbcore.samples import draw


def planted(n=600):
    """Two copies of a signal, an exclusive or, a missing value that tells, a skewed number and noise."""
    rng = np.random.default_rng(0)
    y = rng.integers(2, size=n)
    signal, left, telling = ((rng.random(n) < p).astype(int) for p in (0.2 + 0.6 * y, 0.5, 0.15 + 0.6 * y))
    columns = {"signal": signal, "copy": signal, "left": left, "right": left ^ y ^ (rng.random(n) < 0.15)}
    columns["gappy"] = pd.Series(rng.choice(list("uvw"), n)).mask(telling == 1)
    columns["skewed"] = np.exp(4 * rng.normal(y))
    return pd.DataFrame(columns).assign(noise=rng.normal(size=n)), y


def test_it_finds_what_was_planted_and_says_so():
    model = TunedNaiveBayes().fit(*planted())
    notes = {step.id: step.note for step in model.steps_}
    assert tuple(notes) == STEPS
    assert model.settings_.families["skewed"] == "binned"
    assert model.settings_.gap_levels == ["gappy"]
    assert list(model.settings_.pairs) == [("left", "right")]
    assert model.feature_weights_["signal"] == pytest.approx(0.5, abs=0.15)
    assert "“signal” and “copy” say nearly the same" in notes["weights"]


@pytest.mark.parametrize("kind", ["numbers", "levels", "switches", "counts", "words"])
@pytest.mark.parametrize("alpha", [0, 1])
def test_it_is_the_ordinary_model_of_its_settings(kind, alpha):
    X, y = draw(kind, n=120, gaps=0.1)
    y[0], y[1] = "lone", None
    model = pickle.loads(pickle.dumps(TunedNaiveBayes(alpha, text=["a"] if kind == "words" else []).fit(X, y)))
    expected = NaiveBayes(**vars(model.settings_)).fit(X, y).predict_proba(X)
    assert_allclose(model.predict_proba(X), expected)
    assert_allclose(softmax(model.explain(X.iloc[2]).sum()), expected[2])


@pytest.mark.parametrize(
    "X",
    [np.zeros((4, 2)), [["u"], ["v"], ["u"], [None]], [[1.0], [2.5], [np.nan], [9]], sparse.eye_array(4)],
    ids=["constant", "levels", "numbers", "sparse"],
)
def test_four_rows_give_about_the_prior(X):
    assert_allclose(TunedNaiveBayes().fit(X, list("aabb")).predict_proba(X), 0.5, atol=0.2)


def test_noise_gives_the_prior():
    rng = np.random.default_rng(1)
    result = cross_validate(TunedNaiveBayes(), rng.normal(size=(200, 25)), np.arange(200) % 2, folds=3)
    assert result.log_loss < np.log(2) + 0.03


def test_word_pairs_are_chosen_where_only_the_order_tells():
    X = pd.DataFrame({"text": ["dog bites man", "man bites dog"] * 20})
    assert TunedNaiveBayes(text=["text"]).fit(X, ["dull", "news"] * 20).settings_.word_pairs


def test_a_line_of_levels_is_the_factors_leave_one_out():
    X, y = draw("levels", n=20, gaps=0.3)
    y[0] = "lone"
    rows, coded = Rows.of(X), LabelEncoded.of(y)
    levels = Levels.learn(rows, "a", Settings())
    expected = Categorical.count(levels, rows, coded, Settings()).leave_one_out(rows, coded)
    assert_allclose(Sample(rows, coded).of_levels(levels)(1), expected)


@pytest.mark.parametrize("arguments", [{"until": "trees"}, {"tan": True}])
def test_a_bad_argument_is_refused_by_name(arguments):
    with pytest.raises(InputError, match=next(iter(arguments))):
        TunedNaiveBayes(**arguments).fit(*draw("levels"))


def test_each_tuning_step_is_that_steps_cross_validation():
    X, y = planted(300)
    results = cross_validate_steps(NaiveBayes(tan=True), X, y, folds=2)
    assert_allclose(results["plain"].proba, cross_validate(NaiveBayes(), X, y, 2).proba)
    for step in STEPS:
        assert_allclose(results[step].proba, cross_validate(TunedNaiveBayes(until=step), X, y, 2).proba)


@pytest.mark.parametrize(
    "arguments", [{}, {"tan": True}, {"aode": True}, {"pairs": {("Outlook", "Wind"): 1}}, {"alpha": 0}], ids=str
)
def test_a_columns_worth_is_the_loss_with_it_blank(arguments):
    X, y = load_example("tennis")
    fold = np.arange(14) % 2
    losses = {"whole": [], "blank": [], "alone": []}
    for held in (0, 1):
        model, test = NaiveBayes(**arguments).fit(X[fold != held], y[fold != held]), X[fold == held]
        truth = pd.Index(model.classes_).get_indexer(y[fold == held])
        alone = test[["Outlook"]].reindex(columns=X.columns)
        for name, rows in zip(losses, (test, test.assign(Outlook=None), alone), strict=True):
            log_proba = model.predict_log_proba(rows).clip(-30) - (np.log(model.prior) if name == "alone" else 0)
            losses[name] += list(-log_proba[np.arange(7), truth])
    found = column_worth(NaiveBayes(**arguments), X, y, fold).loc["Outlook"]
    assert_allclose(found["worth"], np.mean(losses["blank"]) - np.mean(losses["whole"]))
    assert_allclose(found["alone"], -np.mean(losses["alone"]))


def test_of_hundreds_of_numbers_the_least_informative_follow_the_others():
    rng = np.random.default_rng(0)
    y = np.arange(600) % 2
    # Both classes have mean 0 and variance 1, so only bins can tell them apart.
    telling = np.where(y[:, None], rng.choice([-1, 1], (600, 110)), rng.normal(size=(600, 110)))
    X = pd.DataFrame(np.hstack([telling, rng.normal(size=(600, 100))]))
    X["sometimes missing"] = np.where(y, np.nan, rng.normal(size=600))
    X.loc[:20, "sometimes missing"] = rng.normal(size=21)
    settings = TunedNaiveBayes(until="families").fit(X, y).settings_
    assert set(settings.families.values()) == {"binned"}
    assert settings.gap_levels == ["sometimes missing"]
