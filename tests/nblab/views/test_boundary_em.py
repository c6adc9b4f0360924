import numpy as np
import pandas as pd
import pytest
from scipy.special import logsumexp, softmax
from scipy.stats import norm
from views import CONTRASTING, control, figure, show, words

from nbcore import load_example
from nblab.state.links.choices import Choices

X, truth = load_example("iris")
AXES = {"x": "petal length", "y": "sepal width"}
KNOWN = np.arange(150) % 10 == 0
TABLE = X.assign(species=truth.where(KNOWN))


def textbook_em(rounds):
    """Each round's posteriors of the rows without a class, and its log-likelihood."""
    x = X[list(AXES.values())].to_numpy()
    given = pd.get_dummies(truth).to_numpy(float)
    shares = given * KNOWN[:, None]
    for _ in range(rounds + 1):
        n = shares.sum(axis=0)
        mean = shares.T @ x / n[:, None]
        deviation = np.sqrt(shares.T @ x**2 / n[:, None] - mean**2)
        joint = np.log(n / n.sum()) + norm.logpdf(x[:, None], mean, deviation).sum(axis=2)
        shares = np.where(KNOWN[:, None], given, softmax(joint, axis=1))
        yield shares[~KNOWN], (joint * given)[KNOWN].sum() + logsumexp(joint[~KNOWN], axis=1).sum()


def test_each_round_on_a_table_s_own_unlabelled_rows_is_the_textbook_s():
    posteriors, likelihoods = zip(*textbook_em(2), strict=True)
    page = show("boundary", TABLE, view="em", round=2, target="species", **AXES)
    soft = pd.DataFrame(figure(page, "The boundary in this round").more["soft"])
    np.testing.assert_allclose(soft.filter(like="p("), posteriors[2], atol=1e-6)
    curve = figure(page, "Log-likelihood in each round").frame()["log-likelihood"]
    np.testing.assert_allclose(curve[:3], likelihoods)
    assert "Round 2 also counts the 135 rows without a class" in words(page)
    assert control(page, "Use EM on every page").change(True) == {"em": True}


def test_an_example_hides_most_classes_and_scores_the_rounds_on_them():
    page = show("boundary", "iris", view="em", labelled=4, round=999, **AXES)
    picture = figure(page, "The boundary in this round")
    assert picture.frame()["class"].value_counts().tolist() == [4, 4, 4]
    assert len(picture.more["soft"]["_x"]) == 138
    assert "of the hidden classes right, against" in words(page)
    assert control(page, "Start again").change == {"round": None}


def test_the_next_round_follows_the_address():
    button = control(show("boundary", "iris", view="em"), "Next round")
    assert Choices({"round": 1}).changed(button.change)["round"] == 2


def test_with_nothing_hidden_it_says_so():
    assert "nothing to share out" in words(show("boundary", "iris", view="em", labelled=50))


def test_the_plane_uses_the_rows_without_a_class_only_under_em():
    def grid(**link):
        return figure(show("boundary", TABLE, target="species", **AXES, **link), "Boundary of each model").frame()

    assert not np.allclose(grid(em=True).iloc[:, -3:], grid().iloc[:, -3:], atol=0.01)


@pytest.mark.slow
@pytest.mark.parametrize("data", CONTRASTING)
@pytest.mark.parametrize("alpha", [0, 1])
def test_each_kind_of_table_can_be_stepped_through(data, alpha):
    assert figure(show("boundary", data, view="em", alpha=alpha, round=1), "The boundary in this round")
