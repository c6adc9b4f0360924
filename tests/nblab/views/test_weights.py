"""w and b, in three models."""

from math import log

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.special import logit
from views import CONTRASTING, control, figure, show, words

from nbcore import NaiveBayes, load_example
from nblab.documents import Formula, Sentence

MAIN = "Weights of each model"


def bars(document):
    return pd.DataFrame(figure(document, MAIN).rows).set_index(["model", "term"])


def test_three_sets_share_one_axis():
    drawn = bars(show("weights", show_weighted=True))["weight"]
    plain = log(8 / 1) - log(4 / 4)  # shortbread among Barber's Scots and English, with α = 1
    v = NaiveBayes(feature_weights="fit").fit(*load_example("scottish")).feature_weights_["shortbread"]
    assert drawn["naive Bayes", "shortbread"] == approx(plain)
    assert drawn["weighted naive Bayes", "shortbread"] == approx(v * plain)
    assert drawn["logistic regression", "shortbread"] > 0


def test_it_opens_without_the_weighted_model_and_intervals():
    drawn = bars(show("weights"))
    assert set(drawn.index.levels[0]) == {"naive Bayes", "logistic regression"}
    assert "95% credible" not in drawn


def test_the_answer_keeps_its_interval_unless_they_are_switched_off():
    assert "credible interval" in words(show("predict"))
    assert "credible interval" not in words(show("predict", intervals=False))


def test_the_download_has_the_terms_that_are_not_drawn():
    document = show("weights", "votes")
    assert len(bars(document).loc["naive Bayes"]) < len(figure(document, MAIN).frame()) == 17


def test_each_class_downloads_the_weights_of_nbcore():
    form = NaiveBayes().fit(*load_example("tennis")).weights()
    table = figure(show("weights", "tennis", view="each"), "Each class's weights").frame()
    assert table["weight"].tolist() == approx(np.column_stack([form.weights, form.bias]).ravel())


def test_a_download_has_the_ends_of_an_interval_as_numbers():
    row = figure(show("weights", intervals=True), MAIN).frame().set_index("term").loc["lager"]
    rng = np.random.default_rng(0)
    draws = logit(rng.beta(5, 4, 10_000)) - logit(rng.beta(4, 4, 10_000))  # 4 of 7 Scots, 3 of 6 English, and α = 1
    assert row[["lower end", "upper end"]].tolist() == approx(np.quantile(draws, [0.025, 0.975]), abs=0.3)


def test_the_two_starts_of_the_sum_are_told_apart():
    absent = log((1 * 4 * 5 * 3 * 5) / 9**5) - log((4 * 4 * 5 * 4 * 4) / 8**5)
    text = words(show("weights")).replace("−", "-")
    assert f"the prior, {log(7 / 6):.3f}, as on the Predict page" in text
    assert f"b = {log(7 / 6) + absent:.3f}" in text


def test_a_b_that_centring_moved_is_not_drawn_or_called_b():
    document = show("weights", "tennis")
    assert not [term for term in figure(document, MAIN).rows["term"] if term.startswith("b ")]
    assert figure(document, MAIN).frame()["term"].iloc[-1] == "b, after centring"


def test_the_projector_says_when_terms_are_left_out():
    sentences = show("weights", "votes", projector=True).find(Sentence)
    assert any("of 16 terms" in sentence.text and sentence.role != "aside" for sentence in sentences)


def test_an_infinite_weight_is_drawn_as_one():
    document = show("weights", alpha=0)
    assert bars(document).loc[("naive Bayes", "shortbread"), ["_text", "_infinite"]].tolist() == ["+∞", True]
    assert "Raise α" in words(document)
    text = words(show("weights", alpha=0, view="row"))
    assert "∞ − ∞" in text
    assert "0.8076" in text


@pytest.mark.parametrize("view", ["pair", "each"])
@pytest.mark.parametrize(
    ("link", "remedy"),
    [
        ({"prior": {"english": 0, "scottish": 1}}, "Set that prior above 0"),
        ({"u": {"shortbread": {"0": 0}}}, "Give every level a u above 0"),
    ],
)
def test_alpha_is_not_offered_for_a_zero_that_it_cannot_lift(view, link, remedy):
    text = words(show("weights", view=view, **link))
    assert remedy in text
    assert "Raise α" not in text


def test_a_long_whisker_does_not_flatten_the_bars():
    drawn = bars(show("weights", alpha=0.001, intervals=True))
    assert drawn["_most"].max() < 5 * drawn["weight"].abs().max()


@pytest.mark.parametrize("link", [{}, {"data": "penguins", "row": 4}, {"data": "china"}, {"data": "votes", "row": 1}])
def test_dot_product_agrees_with_the_factors_even_with_gaps(link):
    assert "exactly as multiplying the factors does" in words(show("weights", view="row", **link))


def test_one_row_uses_the_model_of_its_fold():
    X, y = load_example("scottish")
    without = NaiveBayes().fit(X[1:], y[1:]).predict_proba(X[:1]).max()
    assert f"{without:.4f}, exactly" in words(show("weights", view="row", row=1, held=True, folds=0))


def test_a_weight_comes_from_its_counts():
    document = show("weights", view="counts", term="porridge", **{"class": "scottish"})
    assert document.find(Formula)[0].latex == r"w = \log \frac{5 + 1}{7 + 2} - \log \frac{2 + 1}{7 + 2} = 0.69315"


def test_sharing_variances_removes_the_square_terms():
    def terms(shared):
        return set(figure(show("weights", "blobs", shared=shared), MAIN).rows["term"])

    assert terms(False) - terms(True) == {"x1²", "x2²"}


@pytest.mark.parametrize(
    ("link", "button"),
    [
        ({"classifier": "tan"}, "Turn TAN off"),
        ({"classifier": "aode"}, "Turn AODE off"),
        ({"data": "blobs", "families": {"x1": "kernel"}}, "Use the gaussian family"),
    ],
)
def test_a_model_without_weights_offers_the_nearest_that_has_them(link, button):
    change = control(show("weights", **link), button).change
    assert figure(show("weights", **link | (change(link) if callable(change) else change)), MAIN)


@pytest.mark.slow
@pytest.mark.parametrize("name", CONTRASTING)
@pytest.mark.parametrize("alpha", [0, 1])
def test_every_view_of_each_kind_of_table_has_a_picture_or_a_table(name, alpha):
    for view in ("pair", "each", "counts", "row"):
        document = show("weights", name, view=view, alpha=alpha)
        assert document.tables, words(document)
        assert "lose digits" not in words(document)


@pytest.mark.parametrize("shared", [False, True])
def test_unshared_variances_are_called_quadratic(shared):
    assert ("quadratic" in words(show("weights", "penguins", shared=shared))) != shared
