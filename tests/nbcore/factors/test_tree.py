"""TAN against enumeration."""

from itertools import combinations, product
from math import log, prod

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.sparse.csgraph import connected_components

from nbcore import NaiveBayes, cross_validate, load_example
from nbcore.coded.rows import LabelEncoded, Rows
from nbcore.encoders.levels import Levels
from nbcore.factors.dependence import Dependence
from nbcore.settings import Settings
from tests.nbcore.reference import conditional_information, smoothed


def linked(seed, n=80, levels=3, gaps=0.15):
    """Four columns of lists, each a noisy copy of an earlier one, and the class."""
    rng = np.random.default_rng(seed)
    columns = [rng.integers(2, size=n)]
    for _ in range(4):
        columns.append(np.where(rng.random(n) < 0.5, columns[rng.integers(len(columns))], rng.integers(levels, size=n)))
    cells = [[None if rng.random() < gaps else int(cell) for cell in column] for column in columns[1:]]
    return dict(zip("abcd", cells, strict=True)), columns[0].tolist()


def tan(columns, y, **arguments):
    return NaiveBayes(tan=True, families="categorical", **arguments).fit(pd.DataFrame(columns), y)


def edges(model):
    return {tuple(sorted(pair)) for pair in model.parents().items() if pair[1]}


def forests():
    """Every set of edges on four nodes that has no cycle."""
    for size in range(4):
        for chosen in combinations(combinations("abcd", 2), size):
            if connected_components(np.array([[(i, j) in chosen for i in "abcd"] for j in "abcd"]))[0] == 4 - size:
                yield set(chosen)


@pytest.mark.parametrize("band", [5, 1000])
@pytest.mark.parametrize("levels", [3, 40])
def test_dependence_is_the_conditional_mutual_information(levels, band, monkeypatch):
    monkeypatch.setattr("nbcore.factors.dependence.BAND", band)
    columns, y = linked(0, levels=levels)
    rows = Rows.of(pd.DataFrame(columns))
    found = Dependence.measure(
        [Levels.learn(rows, c, Settings()) for c in columns], rows, LabelEncoded.of(pd.Series(y))
    )
    expected = [[conditional_information(columns[i], columns[j], y) * (i != j) for i in columns] for j in columns]
    assert_allclose(found.information, expected)


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize(("penalty", "price"), [(None, 0), ("aic", 1), ("bic", log(80) / 2)])
def test_no_other_forest_scores_higher(seed, penalty, price):
    columns, y = linked(seed, gaps=0)

    def gain(forest):
        return sum(80 * conditional_information(columns[i], columns[j], y) - price * 2 * 2 * 2 for i, j in forest)

    assert edges(tan(columns, y, tan_penalty=penalty)) == max(forests(), key=gain)


@pytest.mark.parametrize(("seed", "alpha", "root"), [(0, 1, "a"), (1, 0, "c"), (2, 2, "d")])
def test_every_pattern_of_gaps_equals_summing_the_joint(seed, alpha, root):
    columns, y = linked(seed)
    model = tan(columns, y, alpha=alpha, tan_root=root)
    parents = model.parents()
    assert [name for name in parents if parents[name] is None] == [root]

    def conditional(name, row, k):
        above = columns.get(parents[name], [None] * len(y))
        cells = zip(columns[name], above, y, strict=True)
        seen = [
            cell for cell, given, label in cells if cell is not None and (given, label) == (row.get(parents[name]), k)
        ]
        return float(smoothed(row[name], seen, range(3), alpha))

    complete = [dict(zip("abcd", cells, strict=True)) for cells in product(range(3), repeat=4)]
    joint = np.array(
        [[y.count(k) * prod(conditional(name, row, k) for name in row) for k in (0, 1)] for row in complete]
    )
    queries = pd.DataFrame(product([0, 1, 2, None], repeat=4), columns=list("abcd"))
    cells = queries.to_numpy()[:, None]
    expected = (np.isnan(cells) | (cells == pd.DataFrame(complete).to_numpy())).all(axis=2) @ joint
    expected[expected.sum(axis=1) == 0] = y.count(0), y.count(1)
    assert_allclose(model.predict_proba(queries), expected / expected.sum(axis=1, keepdims=True), atol=1e-12)


def test_ties_go_by_column_order():
    columns, y = linked(0, gaps=0)
    copies = {"a": columns["a"], "b": [2 - cell for cell in columns["a"]], "c": columns["a"]}
    assert tan(copies, y).parents() == {"a": None, "b": "a", "c": "a"}


def test_an_edge_of_weight_zero_is_still_an_edge_unless_it_is_penalised():
    *cells, y = zip(*product([0, 1], repeat=4), strict=True)
    columns = dict(zip("abc", cells, strict=True))
    assert tan(columns, y).parents() == {"a": None, "b": "a", "c": "a"}
    assert tan(columns, y, tan_penalty="aic").parents() == dict.fromkeys("abc")


def test_a_tree_without_the_root_starts_at_its_first_column():
    first, second, y = zip(*list(product([0, 1], repeat=3)) * 10, strict=True)
    model = tan({"a": first, "b": first, "c": second, "d": second}, y, tan_penalty="bic", tan_root="d")
    assert model.parents() == {"a": None, "b": "a", "c": "d", "d": None}


def test_the_tree_solves_exclusive_or():
    X, y = load_example("xor")
    assert (
        cross_validate(NaiveBayes(tan=True), X, y).accuracy > 0.9 > 0.65 > cross_validate(NaiveBayes(), X, y).accuracy
    )
