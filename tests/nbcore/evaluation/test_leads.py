import numpy as np
import pandas as pd
import pytest

from nbcore.coded.rows import LabelEncoded
from nbcore.evaluation.learning import leads

HALVES = LabelEncoded(np.arange(400) % 2, ["x", "y"])


def race(first, second, jitter=0.0):
    index = pd.MultiIndex.from_product([["a", "b"], [10, 1000]], names=["model", "size"])
    errors = np.array([*first, *second])[:, None] + np.outer([1, 1, 0, 0], [jitter, -jitter] * 2)
    return leads(pd.DataFrame(errors, index), "a", "b", HALVES)


def test_a_change_of_leader_is_a_crossing():
    assert race([0.2, 0.2], [0.3, 0.1]) == ({10: "a", 1000: "b"}, pytest.approx(100), True)


def test_curves_at_chance_do_not_cross():
    assert race([0.48, 0.52], [0.52, 0.48]) == ({}, None, False)


def test_nobody_leads_at_nearly_equal_error():
    assert race([0.2, 0.101], [0.3, 0.1]).sizes == {10: "a"}


def test_nobody_leads_within_the_noise_of_the_splits():
    assert race([0.2, 0.2], [0.23, 0.17], jitter=0.1).sizes == {}
