import numpy as np
import pandas as pd
from hypothesis import given, settings
from hypothesis import strategies as st

from nbcore.coded.rows import Rows
from nbcore.encoders.bins import Bins
from nbcore.settings import Settings
from tests.nbcore.samples import seeded

COLUMNS = st.lists(st.one_of(st.integers(0, 4), st.integers(0, 50), st.none()), min_size=2, max_size=25)


def rows_of(x):
    return Rows.of(pd.DataFrame({"x": x}, dtype=float))


def test_bins_are_those_of_qcut():
    x = np.random.default_rng(0).normal(size=101)
    assert Bins.learn(rows_of(x), "x", Settings()).codes(rows_of(x)).tolist() == pd.qcut(x, 4, labels=False).tolist()


def test_the_outer_bins_are_open_and_a_bin_holds_its_upper_edge():
    bins = Bins.learn(rows_of([1, 2, 3, 4]), "x", Settings(bins=3))
    assert bins.values == ["≤ 2", "(2, 3]", "> 3"]
    assert bins.codes(rows_of([-99, 2, 3, 99, None])).tolist() == [0, 0, 1, 2, -1]


@seeded
@given(COLUMNS, st.integers(2, 9))
def test_no_bin_is_empty_and_two_values_are_never_merged_into_one_bin(x, count):
    bins = Bins.learn(rows_of(x), "x", Settings(bins=count))
    assert bins.sizes.all()
    assert min(len(set(x) - {None}), 2) <= len(bins.values) <= count


@settings(seeded, max_examples=80)
@given(COLUMNS, st.integers(2, 6))
def test_every_row_of_a_group_moves_the_cuts_alike(x, count):
    rows, chosen = rows_of(x), Settings(bins=count)
    groups = list(Bins.learn(rows, "x", chosen).without_each(rows, chosen))
    assert sorted(i for group, _ in groups for i in group) == list(range(len(x)))
    for group, bins in groups:
        for i in group:
            assert Bins.learn(rows.take(np.delete(np.arange(len(x)), i)), "x", chosen).values == bins.values
