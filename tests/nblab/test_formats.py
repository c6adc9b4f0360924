from math import inf, log, nan

import pytest

from nblab.formats import chance, latex, listing, number
from nblab.state.study.cache import Memo


@pytest.mark.parametrize(
    ("x", "written"), [(0, "0"), (-inf, "−∞"), (nan, "undefined"), (12345.6, "12,346"), (-0.12345, "−0.1235")]
)
def test_number(x, written):
    assert number(x) == written


def test_a_probability_reads_0_or_1_only_if_it_is():
    assert [chance([0, -inf], k) for k in (0, 1)] == ["1", "0"]
    assert [chance([0, log(2) - 1000 * log(10)], k) for k in (0, 1)] == ["> 0.9999", "2.00e-1000"]


def test_latex_has_powers_and_infinity():
    assert [latex(2.5e-7), latex(-inf)] == [r"2.5 \times 10^{-7}", r"-\infty"]


def test_a_long_list_is_counted():
    assert listing("abcde", 3) == "a, b, c and 2 more"


def test_memo_forgets_what_was_used_longest_ago():
    memo, done = Memo(2), []
    for key in "abacab":
        memo.get("kind", key, lambda key=key: done.append(key))
    assert done == list("abcb")
