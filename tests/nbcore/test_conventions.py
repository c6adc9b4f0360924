import re

import numpy as np
import pandas as pd
import pytest
from sklearn.naive_bayes import BernoulliNB, GaussianNB

from nbcore import NaiveBayes, load_example
from nbcore.conventions import CONVENTIONS, under_each
from nbcore.examples import EXAMPLES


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
    assert answers("penguins", alpha=9, var_floor=0.5).proba[key] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("example", "key", "cause"),
    [
        ("scottish", "scikit-learn", "no difference, to four decimal places."),
        ("scottish", "weka", "from class prior's α."),
        ("scottish", "e1071", "from α."),
        ("iris", "weka", "no difference, to four decimal places."),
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
