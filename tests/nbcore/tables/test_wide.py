"""A wide table's columns share the reading of their words, with the result of reading each alone."""

import numpy as np
import pandas as pd
import pytest

from nbcore import read_table

ROWS = 30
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


def test_a_cell_of_a_long_table_can_be_changed(monkeypatch):
    monkeypatch.setattr("nbcore.tables.frame.MAX_STACKED_CELLS", 0)
    frame = read_table(pd.DataFrame(np.ones((3, 120), int)).add_prefix("x").to_csv(index=False).encode()).frame
    frame.iloc[0, 0] = 5
    assert frame.to_numpy().sum() == 3 * 120 + 4
