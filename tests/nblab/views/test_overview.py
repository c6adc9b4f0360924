"""The first screen."""

import numpy as np
import pandas as pd
import pytest
from views import show, words

from nbcore import InputError, NaiveBayes, TunedNaiveBayes, cross_validate, load_example
from nblab.documents import Figure, Live, NumberBox
from nblab.documents.figures import to_svg


def test_an_example_asks_its_question_and_gives_no_score():
    document = show("overview", alpha=0)
    assert document.title == "Is this person English or Scottish?"
    assert "says scottish, with probability 0.8076" in words(document)
    assert "guessing" not in words(document)


def test_an_upload_leads_with_its_score():
    X, y = load_example("penguins")
    text = words(show("overview", X.join(y), target=y.name))
    assert text.index(f"{cross_validate(NaiveBayes(), X, y, 10, 0).accuracy:.1%} right") < text.index("says")


def test_a_large_upload_has_the_score_of_naive_bayes_before_tuning_starts(monkeypatch):
    def tune(*arguments):
        raise InputError("Tuning has started.")

    monkeypatch.setattr("nblab.state.study.study.MAX_QUICK_COLUMNS", 2)
    monkeypatch.setattr(TunedNaiveBayes, "_learn", tune)
    X, y = load_example("penguins")
    text = words(show("overview", X.join(y), target=y.name, classifier="tuned"))
    accuracy = cross_validate(NaiveBayes(), X, y, 10, 0).accuracy
    assert text.index(f"naive Bayes is {accuracy:.1%} right") < text.index("Tuning has started.")


def test_the_still_picture_has_barbers_fractions():
    lines = show("overview").find(Figure)[0].frame()
    assert lines["factor in scottish"].tolist()[:6] == ["7/13", "8/9", "4/9", "4/9", "6/9", "5/9"]
    assert lines["log ratio"].iloc[-1] == pytest.approx(np.log(573440 / (750587 - 573440)))


def test_only_counts_travel_however_many_the_rows():
    X, y = load_example("tennis")
    many = pd.concat([X.join(y)] * 5000)
    (figure,) = show("overview", many, target=y.name).find(Live)
    assert len(figure.to_json()) < 30_000
    assert figure.model["lines"][0]["counts"].tolist() == [[0, 10_000, 15_000], [20_000, 15_000, 10_000]]


def test_a_tuned_model_shows_its_own_alpha_and_its_pair():
    (figure,) = show("overview", "xor", classifier="tuned").find(Live)
    assert "together with" in figure.model["lines"][-1]["name"]
    assert not figure.model["exact"]["alpha"]


def test_a_model_that_loses_to_the_majority_is_told_so():
    rng = np.random.default_rng(0)
    noise = pd.DataFrame(rng.normal(size=(60, 30))).assign(label=["rare"] * 12 + ["usual"] * 48)
    assert "Always guessing usual does better: 80.0%" in words(show("overview", noise, target="label"))


def test_an_undefined_answer_says_what_rules_each_class_out():
    assert "Every class is ruled out" in words(show("overview", "china", alpha=0, query={"text": "Tokyo Beijing"}))


def test_a_query_of_pixels_is_drawn_as_its_picture():
    X = load_example("digits")[0]
    picture = show("overview", "digits", row=3).find(Live)[0].model["picture"]
    assert (picture["width"], picture["cells"]) == (8, X.iloc[2].tolist())


def test_the_projector_has_no_box_for_a_row():
    assert [len(show("overview", projector=is_on).find(NumberBox)) for is_on in (False, True)] == [1, 0]


def test_the_slider_points_to_a_grey_part_only_where_there_is_one():
    figures = [show("overview", name).find(Live)[0] for name in ("tennis", "digits", "china")]
    assert ["grey" in figure.model["words"]["alpha_meaning"] for figure in figures] == [True, False, False]


@pytest.mark.parametrize("name", ["if", "_label", "evidence"])
def test_a_class_may_have_any_name_in_the_still_picture(name):
    table = pd.DataFrame({"x": list("uuvv"), "y": [name, name, "other", "other"]})
    still = show("overview", table, target="y").find(Figure)[0]
    assert still.frame()[f"factor in {name}"].tolist()[:2] == ["2/4", "3/4"]
    assert name in to_svg(still)
