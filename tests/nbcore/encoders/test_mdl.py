import numpy as np
import pytest
from scipy.stats import entropy

from nbcore.encoders.bins import mdl_cuts


def by_the_paper(x, y):
    """Fayyad and Irani's recursion, one candidate at a time."""

    def bits(part):
        return entropy(np.bincount(part), base=2)

    n = len(x)
    places = [i for i in range(1, n) if x[i] > x[i - 1]]
    if not places:
        return []
    i = min(places, key=lambda i: round(i * bits(y[:i]) + (n - i) * bits(y[i:]), 9))
    gain = bits(y) - (i * bits(y[:i]) + (n - i) * bits(y[i:])) / n
    whole, left, right = (len(set(part)) * bits(part) for part in (y, y[:i], y[i:]))
    if gain <= (np.log2(n - 1) + np.log2(3 ** len(set(y)) - 2) - whole + left + right) / n:
        return []
    return [*by_the_paper(x[:i], y[:i]), (x[i - 1] + x[i]) / 2, *by_the_paper(x[i:], y[i:])]


@pytest.mark.parametrize("seed", range(4))
def test_cuts_are_the_papers(seed):
    rng = np.random.default_rng(seed)
    x = np.sort(rng.integers(25, size=150)).astype(float)
    y = np.digitize(x + rng.normal(0, 2, 150), [6, 12, 18])
    expected = by_the_paper(x, y)
    assert len(expected) > 1
    assert mdl_cuts(x, y).tolist() == expected


def test_noise_is_not_cut():
    assert not len(mdl_cuts(np.arange(500.0), np.random.default_rng(0).integers(2, size=500)))
