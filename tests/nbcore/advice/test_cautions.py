import numpy as np
import pandas as pd
import pytest

from nbcore import load_example
from nbcore.advice import column_summary, warnings
from nbcore.coded.kinds import Kind
from nbcore.coded.rows import LabelEncoded, Rows
from nbcore.factors.plan import resolve
from nbcore.settings import Settings
from nbcore.tables.examples import EXAMPLES

Y = pd.Series(list("abc") * 20)


def summary(X):
    return column_summary(Rows.of(pd.DataFrame(X))).set_index("column")


def told(X, y=Y, **settings):
    rows = Rows.of(pd.DataFrame(X))
    return warnings(rows, LabelEncoded.of(pd.Series(y)), resolve(Settings(**settings), rows)[0])


def test_summary_of_the_weather_table():
    found = summary(load_example("weather")[0])
    assert found.loc["outlook"].tolist() == [Kind.LEVELS, 0, 3, "overcast, rainy, sunny", [4, 5, 5]]
    assert found.loc["windy"].tolist() == [Kind.TWO_LEVELS, 0, 2, "false → 0, true → 1", [8, 6]]
    assert found.levels["temperature"] == "64 to 85"
    assert found.kind["temperature"] is Kind.NUMBER


def test_picture_of_numbers_is_numpys_histogram():
    x = np.random.default_rng(0).normal(size=500)
    assert summary({"x": x}).picture["x"] == np.histogram(x, 12)[0].tolist()


@pytest.mark.parametrize(
    ("cells", "missing", "distinct", "levels", "picture"),
    [
        ([1, 2, 2, 4, None], 1, 3, "1 to 4", [1, 2, 0, 1]),
        ([np.nan] * 2, 2, 0, "", []),
        ([7, 7], 0, 1, "7", [2]),
        (list("abcdefghijklmn") * 3, 0, 14, "a, b, c, d, e and 9 more", [3] * 12),
        (["a b c d e f", "a b c d e fg", "a b c d e fh"], 0, 3, "11 to 12 characters", [1, 2]),
        (["a b c d e f", "a b c d e g", "a b c d e h"], 0, 3, "11 characters", [3]),
        (pd.to_datetime(["2020-01-01", "2021-01-01", None]), 1, 2, "2020-01-01 to 2021-01-01", [1, *[0] * 10, 1]),
    ],
)
def test_summary_of_odd_columns(cells, missing, distinct, levels, picture):
    assert summary({"x": cells}).loc["x"].tolist()[1:] == [missing, distinct, levels, picture]


@pytest.mark.parametrize("example", [name for name in EXAMPLES if name not in ("china", "sentiment", "digits")])
def test_sound_tables_get_no_warning(example):
    assert told(*load_example(example)) == []


@pytest.mark.parametrize(
    ("cells", "settings", "expected"),
    [
        (range(60), {}, "left out as an identifier, with"),
        (range(60), {"families": "gaussian"}, "in use, though an identifier"),
        ([f"u{i}" for i in range(60)], {"families": "categorical"}, "in use, though an identifier"),
        ([1] * 60, {}, "having only one value"),
        ([np.nan] * 60, {}, "having no values"),
        (pd.date_range("2020", periods=60), {}, "left out as dates"),
        (list("pqrsqr") * 10, {}, "gives the class away"),
        ([None, 9.5, 4.0, 1.5, 9.0, 4.5] * 10, {}, "gives the class away"),
    ],
)
def test_each_fault_gets_one_warning(cells, settings, expected):
    (warning,) = told({"{x} [a|b]": cells}, **settings)
    assert warning.startswith("“{x} [a|b]”")
    assert expected in warning


def test_giveaway_that_is_ignored_or_could_be_luck_is_not_mentioned():
    assert told({"x": Y}, families="ignore") == []
    assert told({"x": Y[:15]}, Y[:15]) == []
    assert not any("away" in warning for warning in told({"x": np.sqrt(np.arange(60))}, ["a"] * 59 + ["b"]))


@pytest.mark.parametrize("low, high", [("p", "q"), (0.5, 1.5)])
def test_one_exception_in_a_long_table_clears_a_column(low, high):
    x, y = [low, high] * 25_000 + [high, low * 2], ["a", "b"] * 25_000 + ["a", "a"]
    assert told({"x": x}, y) == []


def test_row_counter_in_a_file_sorted_by_class_is_mentioned():
    assert "in order of class" in told({"Id": range(60)}, Y.sort_values())[0]


def test_like_warnings_are_grouped():
    (warning,) = told({f"c{i}": [0] * 60 for i in range(100)})
    assert "and 96 more: left out for having only one value" in warning


def test_tiny_classes_and_rows_without_a_class_are_mentioned():
    tiny, unlabelled = told({"x": [0, 1] * 5}, [*"aaaaabb", None, None, None])
    assert "class “b” has fewer than 5 rows" in tiny
    assert "3 rows without a class" in unlabelled
