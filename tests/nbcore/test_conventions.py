import pickle
import re
from statistics import NormalDist

import numpy as np
import pandas as pd
import pytest
from sklearn.naive_bayes import BernoulliNB, GaussianNB

from nbcore import NaiveBayes, load_example
from nbcore.conventions import CONVENTIONS, under_each
from nbcore.tables.examples import EXAMPLES


def answers(example, row=None, **settings):
    model = NaiveBayes(**settings).fit(*load_example(example))
    return under_each(model, row or EXAMPLES[example].query).set_index("key")


@pytest.mark.parametrize(
    ("example", "family", "peer"),
    [("scottish", None, BernoulliNB), ("cancer", None, GaussianNB), ("digits", "gaussian", GaussianNB)],
)
def test_scikit_learn_convention_gives_its_defaults(example, family, peer):
    X, y = load_example(example)
    expected = peer().fit(X, y).predict_proba(pd.DataFrame([EXAMPLES[example].query]))[0]
    found = answers(example, families=family, alpha=3, class_alpha=2, ddof=1).proba["scikit-learn"]
    assert found == pytest.approx(expected, abs=1e-7)


def test_barbers_query_under_each_library():
    # Barber gives 0.8076 without smoothing. With α = 1 the two likelihoods are these, by hand.
    english, scottish = 4 * 4 * 3 * 4 * 4 / 8**5, 8 * 4 * 4 * 6 * 5 / 9**5
    raw, smoothed = (s * scottish / (s * scottish + e * english) for e, s in [(6, 7), (7, 8)])
    found = [proba[1] for proba in answers("scottish").proba]
    assert found == pytest.approx([raw, smoothed, smoothed, 0.8076], abs=5e-5)


def test_e1071_gives_witten_and_franks_answer():
    assert answers("weather").proba["e1071"] == pytest.approx([0.792, 0.208], abs=5e-4)


def test_spark_smooths_the_prior_only_of_discrete_models():
    priors = [CONVENTIONS["spark"].changes(NaiveBayes().fit(*load_example(name))) for name in ("iris", "china")]
    assert [changes["class_alpha"] for changes in priors] == [0, 1]


@pytest.mark.parametrize("key", CONVENTIONS)
def test_one_convention_undoes_another_and_equals_refitting(key):
    X, y = load_example("penguins")
    changes = CONVENTIONS[key].changes(NaiveBayes().fit(X, y))
    model = NaiveBayes(**changes).fit(X, y)
    assert changes["alpha"] == CONVENTIONS[key].alpha
    assert all(other.changes(model).keys() == changes.keys() for other in CONVENTIONS.values())
    expected = model.predict_proba(pd.DataFrame([EXAMPLES["penguins"].query]))[0]
    found = answers("penguins", alpha=9, var_floor=0.5).proba[key]
    assert found == pytest.approx(expected, abs=0.05 if key == "weka" else 1e-9)  # Weka alone has a grid


@pytest.mark.parametrize(
    ("example", "key", "cause"),
    [
        ("scottish", "scikit-learn", "no difference, to four decimal places."),
        ("scottish", "weka", "from class prior's α."),
        ("scottish", "e1071", "from α."),
        ("iris", "weka", "from rounding numbers to a grid."),
        ("iris", "e1071", "from variance over n − 1."),
        ("cancer", "scikit-learn", "from variance floor."),
    ],
)
def test_cause_names_only_what_matters_for_the_query(example, key, cause):
    assert re.sub(r" \(.*?\)", "", answers(example).cause[key]).endswith(cause)


def test_replaced_zeros_are_named_though_they_need_alpha_0_to_matter():
    assert "zeros replaced by 0.001" in answers("scottish", {"shortbread": 0}).cause["e1071"]


def test_convention_that_cannot_be_applied_says_why():
    found = answers("china", families="complement")
    assert found.proba["e1071"] is None
    assert "complement" in found.cause["e1071"]
    assert np.sum(found.proba["weka"]) == pytest.approx(1)


def test_two_valued_pixels_are_gaussian_for_scikit_learn_and_spark():
    X, y = load_example("digits")
    found = under_each(NaiveBayes().fit(X, y), X.iloc[757].to_dict()).set_index("key")
    expected = GaussianNB().fit(X, y).predict_proba(X.iloc[[757]])[0]
    for key in ("scikit-learn", "spark"):
        assert found.proba[key] == pytest.approx(expected, abs=1e-6)
        assert found.exact[key]
        assert "as Gaussian" in found.cause[key]


def test_weka_rounds_to_a_grid_and_takes_the_mass_of_a_step():
    """h = 6 / 3, so 0, 1.2, 4.4 and 6 become 0, 2, 4 and 6, and the query becomes 2."""
    model = NaiveBayes().fit(pd.DataFrame({"x": [0, 1.2, 4.4, 6]}), list("aabb"))
    a, b = (NormalDist(mean, 1).cdf(3) - NormalDist(mean, 1).cdf(1) for mean in (1, 5))
    assert under_each(model, {"x": 2.7}).set_index("key").proba["weka"][0] == pytest.approx(a / (a + b))


def test_pickle_holds_no_rows_so_weka_needs_them_again():
    X, y = load_example("iris")
    model, query = pickle.loads(pickle.dumps(NaiveBayes().fit(X, y))), EXAMPLES["iris"].query
    assert model.numbers_ is None
    assert not under_each(model, query).set_index("key").exact["weka"]
    assert under_each(model, query, X, y).set_index("key").proba["weka"] == pytest.approx(answers("iris").proba["weka"])


@pytest.mark.parametrize(
    ("example", "settings", "key", "reason"),
    [
        ("china", {}, "scikit-learn", "splits text"),
        ("weather", {}, "scikit-learn", "mixes"),
        ("tennis", {}, "spark", "“Outlook”"),
        ("votes", {}, "scikit-learn", "missing values"),
        ("tennis", {"tan": True}, "weka", "tan"),
        ("digits", {"families": "complement", "normalise_weights": True}, "scikit-learn", "normalise_weights"),
    ],
)
def test_row_that_cannot_be_exact_says_why(example, settings, key, reason):
    found = answers(example, **settings).loc[key]
    assert not found.exact
    assert reason in found.caveat
    assert "There is no difference" not in found.cause
