"""What the sidebar says about its controls."""

import pytest
from visitors import Visitor

from nbcore import NaiveBayes, load_example


@pytest.mark.parametrize("example", ["scottish", "iris", "china", "xor"])
def test_alpha_is_said_to_do_nothing_only_where_it_does_nothing(example):
    X, y = load_example(example)
    low, high = (NaiveBayes(alpha=alpha).fit(X, y).predict_proba(X) for alpha in (1, 5))
    assert ("no counts for α" in Visitor(data=example).text) == (low == high).all()
