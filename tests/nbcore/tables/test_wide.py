"""A wide table's columns are read several at a time, with the result of reading each alone."""

import numpy as np
import pandas as pd
import pytest

from nbcore import read_table

ROWS = 30
KINDS = {
    "whole": [str(i * 7) for i in range(ROWS)],
    "negative": [str(5 - i) for i in range(ROWS)],
    "fractions": [f"{i / 7:.3f}" for i in range(ROWS)],
    "whole with points": [f"{i}.0" for i in range(ROWS)],
    "blank": [""] * ROWS,
}
ODD_CELLS = [
    "",
    "1.5",
    "1e3",
    "+4",
    "007",
    "0x1F",
    "?",
    " 3",
    "inf",
    "nan",
    "1e308",
    "5 kg",
    "word",
    "1" * 17,
    "-" + "1" * 17,
]


def assert_same_as_one_by_one(data, monkeypatch):
    together = read_table(data)
    monkeypatch.setattr("nbcore.tables.frame.WIDE", np.inf)
    alone = read_table(data)
    pd.testing.assert_frame_equal(together.frame, alone.frame, check_exact=True)
    assert (together.rules, together.notes, together.options) == (alone.rules, alone.notes, alone.options)


@pytest.mark.parametrize("odd", ODD_CELLS)
@pytest.mark.parametrize("kinds", [["whole"], ["whole", "negative"], list(KINDS)], ids=len)
def test_one_odd_cell_among_plain_numbers(kinds, odd, monkeypatch):
    frame = pd.DataFrame({f"x{i}": KINDS[kinds[i % len(kinds)]] for i in range(120)})
    frame.iloc[17, 40] = odd
    assert_same_as_one_by_one(frame.to_csv(index=False).encode(), monkeypatch)


WORDS = [
    ["AA", "AG", "GG", "AG", "NA"],
    ["yes", "no", "", "no", "no"],
    ["Yes", "yes", "no", "YES", "yes"],
    ["EU", "NA", "AS", "EU", "AS"],
    ["是", "否", " 是", "？", "否"],
    ["none", "mild", "mild", "?", "severe"],
    ["?", "?", "N/A", "", "-"],
    ["few", "2", "4", "4", "4"],
    ["soon", "2024-01-05", "2024-01-06", "2024-01-05", "2024-01-05"],
    ["an answer that is rather long", "An answer that is rather long", "no", "no", "no"],
]


@pytest.mark.parametrize("odd", [*ODD_CELLS, "NA", "No", "e\u0301"])
def test_columns_of_a_few_words(odd, monkeypatch):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({f"x{i}": rng.choice(WORDS[i % len(WORDS)], ROWS) for i in range(120)})
    frame.iloc[17, 40:60] = odd
    assert_same_as_one_by_one(frame.to_csv(index=False).encode(), monkeypatch)


def test_numbers_that_are_dates(monkeypatch):
    frame = pd.DataFrame({"date": range(20240101, 20240131)} | {f"x{i}": KINDS["whole"] for i in range(120)})
    assert_same_as_one_by_one(frame.to_csv(index=False).encode(), monkeypatch)


@pytest.mark.parametrize("value", ["2", "0.5", "nan", "inf", "1e20"])
def test_libsvm(value, monkeypatch):
    assert_same_as_one_by_one(f"a 1:1 7:{value}\nb 2:3 120:1\n".encode(), monkeypatch)


def test_a_cell_of_a_long_table_can_be_changed(monkeypatch):
    monkeypatch.setattr("nbcore.tables.frame.MOST_STACKED", 0)
    frame = read_table(pd.DataFrame(np.ones((3, 120), int)).add_prefix("x").to_csv(index=False).encode()).frame
    frame.iloc[0, 0] = 5
    assert frame.to_numpy().sum() == 3 * 120 + 4
