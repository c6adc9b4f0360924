import numpy as np
import pandas as pd
import pytest

from nbcore import InputError, load_example
from nbcore.advice.target import MAX_CLASSES, class_column, guess_target, wants_bins
from nbcore.tables.examples import EXAMPLES

N = 60
COLUMNS = {
    "levels": ["a", "b", "c"] * (N // 3),
    "gappy": ["y", "n", None] * (N // 3),
    "number": np.sqrt(np.arange(N)),
    "counter": range(N),
    "text": [f"this is what message {i} has to say" for i in range(N)],
    "date": pd.to_datetime(["2020-01-01", "2020-01-02"] * (N // 2)),
    "constant": ["k"] * N,
}


@pytest.mark.parametrize("example", EXAMPLES)
def test_class_of_each_example_is_found(example):
    X, y = load_example(example)
    assert guess_target(X.join(y)) == y.name


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ({"a": "levels", "Survived": "levels", "c": "levels"}, "Survived"),
        ({"Class": "levels", "Survived": "levels"}, "Survived"),
        ({"a": "levels", "target": "number"}, "target"),
        ({"x": "number", "y": "number", "c": "levels"}, "c"),
        ({"a": "levels", "class": "constant"}, "class"),
        ({"a": "levels", "y": "constant"}, "y"),
        ({"Survived": "constant", "Class": "levels"}, "Survived"),
        ({"a": "levels", "spam": "constant"}, "spam"),
        ({"category": "constant", "a": "levels"}, "a"),
        ({"x": "number", "y": "constant", "c": "levels"}, "c"),
        ({"y": "constant", "label": "levels"}, "label"),
        ({"a": "levels", "label": "text"}, "a"),
        ({"a": "levels", "b": "levels"}, "b"),
        ({"a": "levels", "b": "levels", "c": "gappy"}, "a"),
        ({"a": "levels", "b": "levels", "c": "number"}, "a"),
        ({"a": "counter", "b": "levels", "c": "date"}, "b"),
        ({"a": "counter", "b": "number", "c": "text"}, "b"),
    ],
)
def test_guess_goes_by_name_then_by_place(columns, expected):
    assert guess_target(pd.DataFrame({name: COLUMNS[kind] for name, kind in columns.items()})) == expected


def test_identifiers_sentences_and_dates_are_never_guessed():
    with pytest.raises(InputError, match="No column") as error:
        guess_target(pd.DataFrame(COLUMNS)[["counter", "text", "date"]])
    assert error.value.option == "target"


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        (range(100), True),
        (np.arange(9) / 7, True),
        (list(range(26)) * 9, False),
        ([0, 1], False),
        (COLUMNS["text"], False),
    ],
)
def test_only_many_numbers_want_bins(values, expected):
    assert wants_bins(pd.Series(values)) == expected


@pytest.mark.parametrize(("origin", "unit"), [(0, 1), (1.7e9, 1e-2), (0, 1e-30)])
def test_bins_are_pandas_quantile_bins_and_sort_in_order(origin, unit):
    column = pd.Series(origin + unit * np.random.default_rng(0).normal(size=240), range(5, 245), name="price")
    column.iloc[3] = np.nan
    classes, edges = class_column(column, 12)
    assert pd.factorize(classes, sort=True)[0].tolist() == pd.qcut(column, 12).cat.codes.tolist()
    assert (classes.name, classes.index[0], len(edges)) == ("price", 5, 13)
    assert classes.str.len().max() < 40


def test_ties_leave_no_bin_empty():
    assert class_column(pd.Series([0] * 9 + [5]), 4)[0].tolist() == ["1: ≤ 0"] * 9 + ["2: > 0"]


def test_words_are_left_as_they_are_even_if_bins_are_asked_for():
    column = pd.Series(["a", "b"])
    classes, edges = class_column(column, 4)
    assert classes is column
    assert edges is None


@pytest.mark.parametrize(
    ("values", "bins", "option"),
    [
        (range(MAX_CLASSES + 1), None, "class_bins"),
        (range(9), 1, "class_bins"),
        ([f"c{i}" for i in range(MAX_CLASSES + 1)], None, "target"),
        (["a", "a", None], None, "target"),
        ([np.nan], 4, "target"),
    ],
)
def test_too_many_or_too_few_classes_are_refused_with_a_way_out(values, bins, option):
    with pytest.raises(InputError) as error:
        class_column(pd.Series(values, name="y"), bins)
    assert error.value.option == option
