import numpy as np
import pandas as pd
import pytest
from views import CONTRASTING, show, words

from nbcore import NaiveBayes, cross_validate, load_example


def table(signal, rows=400):
    rng = np.random.default_rng(0)
    y = np.arange(rows) % 4 == 0
    ids = [f"id{i}" for i in range(rows)]
    return pd.DataFrame(
        {"code": ids, "x": rng.normal(signal * y), "z": rng.normal(size=rows), "k": np.where(y, "b", "a")}
    )


def test_a_good_model_is_set_against_the_majority_class():
    text = words(show("report", table(signal=20), target="k"))
    assert "naive Bayes is right 100.0% of the time" in text
    assert "commonest class is right 75.0%" in text
    assert "does better than that guess" in text
    assert "No held-out row was wrong" in text
    assert "“code” is left out" in text


def test_noise_is_not_praised():
    assert "does better" not in words(show("report", table(signal=0), target="k"))


def test_the_file_needs_no_network():
    html = show("report", "watermelon").to_html()
    assert html.count('src="data:image/svg+xml') == html.count("src=") == 3
    assert "<script" not in html
    assert "href=" not in html


@pytest.mark.slow
@pytest.mark.parametrize("example", CONTRASTING)
def test_each_kind_of_table_has_a_report(example):
    accuracy = cross_validate(NaiveBayes(), *load_example(example)).accuracy
    assert f"Naive Bayes {accuracy:.1%}" in words(show("report", example))


def test_report_counts_frequencies_and_follows_costs():
    """Of 100 cases, the 10 ill ones all have the sign, and so do 30 of the well ones."""
    frame = pd.DataFrame({"sign": list("yyn"), "n": [10, 30, 60], "state": ["ill", "well", "well"]})
    text = words(show("report", frame, target="state", frequency="n", costs={"ill": {"well": 9}}))
    assert "well (90.0%) and ill (10.0%)" in text
    assert "Naive Bayes 70.0%" in text
    assert "cost 0.3 a row" in text
    assert "fewer than 5 rows" not in text


def test_always_guessing_the_commonest_class_gets_its_share_of_the_rows():
    assert f"Always guessing the commonest class is right {7 / 13:.1%}" in words(show("report", "scottish"))


def test_with_costs_the_models_are_compared_by_cost_alone():
    text = words(show("report", "tennis", costs={"No": {"Yes": 3}}))
    assert f"Always saying “No”, the cheapest single answer, costs {9 / 14:.3g}." in text
    assert "Logistic regression, the usual alternative, costs" in text
    assert "clearly" not in text


def test_a_column_of_weight_0_is_named():
    weights = NaiveBayes(feature_weights="fit").fit(*load_example("votes")).feature_weights_
    text = words(show("report", "votes", classifier="weighted"))
    assert f"from {sum(weight > 0 for weight in weights.values())} columns" in text
    assert "Left out with a weight of 0" in text
    assert "No column is left out" not in text


def test_a_column_that_is_left_out_is_named_once():
    text = words(show("report", table(signal=1).assign(day=pd.date_range("2020", periods=400)), target="k"))
    assert text.count("“code”") == 1
    assert text.count("left out") + text.count("leaves out") == 2


def test_class_shares_say_that_they_omit_the_test_split():
    assert "Outside the test split, the classes are" in words(show("report", "iris", test=True))
    assert "test split" not in words(show("report", "iris"))
