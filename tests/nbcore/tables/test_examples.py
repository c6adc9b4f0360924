from fractions import Fraction
from math import prod

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB

from nbcore.errors import InputError
from nbcore.tables.examples import DATA, EXAMPLES, load_example

GENERATED = ["blobs", "correlated", "xor", "rings"]
# Rows, features and classes.
SIZES = {
    "scottish": (13, 5, 2),
    "tennis": (14, 4, 2),
    "weather": (14, 4, 2),
    "china": (4, 1, 2),
    "sentiment": (5, 1, 2),
    "lihang": (15, 2, 2),
    "watermelon": (17, 8, 2),
    "iris": (150, 4, 3),
    "wine": (178, 13, 3),
    "cancer": (569, 30, 2),
    "digits": (1797, 64, 10),
    "penguins": (344, 6, 3),
    "votes": (435, 16, 2),
    "spam": (2928, 1, 2),
} | dict.fromkeys(GENERATED, (200, 2, 2))


def accuracy(model, name):
    return model.fit(*load_example(name)).score(*load_example(name, rows=4000, seed=1))


def test_catalogue_lists_every_file_and_generated_set():
    assert list(EXAMPLES) == list(SIZES)
    assert [name for name, example in EXAMPLES.items() if example.generated] == GENERATED
    assert {path.stem for path in DATA.glob("*.csv")} == EXAMPLES.keys() - GENERATED


@pytest.mark.parametrize("name", SIZES)
def test_example_is_whole_and_credited(name):
    X, y = load_example(name)
    assert (*X.shape, y.nunique()) == SIZES[name]
    assert y.notna().all()
    assert X.isna().any(axis=None) == (name in ("penguins", "votes"))
    assert f"`{name}`" in (DATA / "README.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("name", SIZES)
def test_query_gives_each_column_a_value_that_it_could_hold(name):
    X, _ = load_example(name)
    example = EXAMPLES[name]
    assert list(example.query) == list(X)
    for column in X.columns.drop(list(example.text)):
        value, values = example.query[column], X[column]
        assert value in set(values) if values.dtype == "str" else values.min() <= value <= values.max()


@pytest.mark.parametrize(
    ("name", "label", "answer"), [("scottish", "scottish", "1440/1783"), ("tennis", "No", "486/611")]
)
def test_counting_the_table_gives_the_books_answer(name, label, answer):
    X, y = load_example(name)
    matches = X.eq(pd.Series(EXAMPLES[name].query))
    joint = {c: len(rows) * prod(Fraction(n, len(rows)) for n in rows.sum()) for c, rows in matches.groupby(y)}
    assert joint[label] / sum(joint.values()) == Fraction(answer)


def test_pixels_come_row_by_row():
    height, width = EXAMPLES["digits"].image
    assert list(load_example("digits")[0]) == [f"pixel_{r}_{c}" for r in range(height) for c in range(width)]


def test_subjects_are_distinct_and_hold_no_address():
    subjects = load_example("spam")[0]["subject"]
    assert subjects.str.lower().is_unique
    assert not subjects.str.contains(r"@|http:|www\.|=\?.*\?=").any()


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("lost", {}, "no example called 'lost'"),
        ("iris", {"rows": 10}, "no option 'rows'"),
        ("xor", {"rows": 3}, "rows must be"),
        ("xor", {"noise": float("nan")}, "noise must be"),
        ("xor", {"correlation": 1}, "correlation must be"),
        ("xor", {"seed": "one"}, "seed must be"),
    ],
)
def test_bad_request_names_its_cause(name, options, cause):
    with pytest.raises(InputError, match=cause):
        load_example(name, **options)


@pytest.mark.parametrize("name", GENERATED)
def test_generated_set_repeats_and_is_rounded(name):
    X, y = load_example(name)
    assert X.equals(load_example(name)[0])
    assert X.equals(X.round(3))
    assert (list(X), y.name, set(y)) == (["x1", "x2"], "class", {"A", "B"})


@pytest.mark.parametrize("name", GENERATED)
@pytest.mark.parametrize("option", [{"noise": 0.8}, {"correlation": -0.9}, {"seed": 1}])
def test_every_option_moves_the_points(name, option):
    assert np.abs(load_example(name, **option)[0] - load_example(name)[0]).mean(axis=None) > 0.1


@pytest.mark.parametrize("name", GENERATED)
@pytest.mark.parametrize(("balance", "b"), [(0, 2), (0.25, 10), (1, 38)])
def test_balance_sets_the_share_of_b_but_leaves_two_of_each(name, balance, b):
    _, y = load_example(name, rows=40, balance=balance)
    assert y.value_counts().to_dict() == {"A": 40 - b, "B": b}


def test_blobs_have_different_spreads():
    X, y = load_example("blobs")
    spread = X.groupby(y).std()
    assert (spread.loc["B"] > 2 * spread.loc["A"]).all()


def test_correlation_misleads_naive_bayes_but_not_logistic_regression():
    assert accuracy(GaussianNB(), "correlated") + 0.1 < accuracy(LogisticRegression(), "correlated")


def test_rings_need_a_curve():
    assert accuracy(GaussianNB(), "rings") > 0.9 > 0.65 > accuracy(LogisticRegression(), "rings")


def test_xor_needs_both_features_at_once():
    assert accuracy(GaussianNB(), "xor") == pytest.approx(0.5, abs=0.05)
    assert accuracy(LogisticRegression(), "xor") == pytest.approx(0.5, abs=0.05)
    # On two features TAN is the full table of their bins.
    X, y = load_example("xor")
    cells = pd.crosstab([pd.qcut(X["x1"], 4), pd.qcut(X["x2"], 4)], y)
    assert cells.max(axis=1).sum() / len(y) > 0.95
