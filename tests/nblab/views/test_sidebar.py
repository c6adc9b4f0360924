"""What the sidebar says about its controls."""

import pytest
from visitors import Visitor

import nblab
from nbcore import NaiveBayes, load_example
from nblab.state.links.choices import Choices
from nblab.state.study import Study
from nblab.views.sidebar import smoothing


@pytest.mark.parametrize("example", ["scottish", "iris", "china", "xor"])
def test_alpha_is_said_to_do_nothing_only_where_it_does_nothing(example):
    X, y = load_example(example)
    low, high = (NaiveBayes(alpha=alpha).fit(X, y).predict_proba(X) for alpha in (1, 5))
    assert ("no counts for α" in Visitor(data=example).text) == (low == high).all()


@pytest.mark.parametrize(("example", "sliders"), [("scottish", 0), ("penguins", 1)])
def test_the_sidebar_has_alpha_where_the_plane_has_not(example, sliders):
    study = Study(Choices({"data": example}))
    blocks = smoothing(study, nblab.show("boundary", example).blocks)
    assert sum(getattr(block, "param", "") == "alpha" for block in blocks) == sliders
