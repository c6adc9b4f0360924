import re
from pathlib import Path

import pytest
from views import show, words

from nblab.pages import PAGES
from nblab.state.links.choices import Choices, from_link
from nblab.state.links.params import PARAMS

RELEASED = """data target class_bins read edited rows noise correlation balance seed alpha class_alpha prior u families
gap_levels shared ddof var_floor var_smoothing zero bins root penalty lowercase word_pairs min_count max_words tfidf
normalise C query row held view projector lesson step reveal class for against classes features words terms feature word
value given term standardise intervals fed strength x y folds model cell threshold find curve_shared curve_C copy copies
pair edges draws drawn"""


def test_every_released_parameter_and_page_is_still_there():
    assert set(RELEASED.split()) <= set(PARAMS)
    assert from_link({"tan": "1"}) == (Choices({"classifier": "tan"}), [])
    pages = {"overview", "data", "probabilities", "weights", "dirichlet", "boundary", "predict", "compare", "graph"}
    assert pages | {"lessons"} <= set(PAGES)


def test_every_parameter_is_in_the_docs():
    page = (Path(__file__).parents[4] / "docs" / "links.md").read_text("utf-8")
    assert set(PARAMS) - set(re.findall(r"`(\w+)`", page)) == set()


def test_a_link_gives_back_its_choices():
    choices = Choices({"data": "tennis", "alpha": 0.5, "query": {"Outlook": "晴 & ?"}, "shared": True, "bins": 4})
    assert choices.link() == {"data": "tennis", "alpha": "0.5", "shared": "1", "query": '{"Outlook":"晴 & ?"}'}
    assert from_link(choices.link()) == (choices, [])


@pytest.mark.parametrize(
    "link",
    [
        {"alpha": -1},
        {"alpha": "1e999"},
        {"query": "[1"},
        {"query": {"nobody": 1}},
        {"query": '{"lager":"\\ud800"}'},
        {"row": 99},
        {"target": "nobody"},
        {"prior": {"english": 3}},
        {"families": {"lager": "kernel?"}},
        {"view": "nowhere"},
        {"for": "welsh"},
    ],
    ids=ascii,
)
def test_what_does_not_fit_is_noted_and_the_default_shown(link):
    text = words(show("predict", **link))
    assert f"The link's {next(iter(link))}=" in text
    assert "0.7640" in text or "query" in link


def test_a_link_cannot_name_a_file_on_the_server():
    choices, notes = from_link({"data": "data/iris.csv"})
    assert choices["data"] == "scottish"
    assert len(notes) == 1


def test_a_views_choices_stay_behind_on_its_page():
    choices = Choices({"data": "iris", "alpha": 0, "row": 3, "view": "density", "feature": "petal width"})
    assert dict(choices.on_another_page()) == {"data": "iris", "alpha": 0, "row": 3}


def test_leaving_a_lesson_by_the_bar_leaves_its_settings_behind():
    choices = Choices({"data": "scottish", "alpha": 0, "lesson": "zero", "back": "data=iris&bins=3", "projector": True})
    assert dict(choices.on_another_page()) == {"data": "iris", "bins": 3, "projector": True}
