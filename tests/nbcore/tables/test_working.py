"""Hand working beside or below a table is not data."""

import io

import pandas as pd
import pytest

from nbcore import NaiveBayes, load_example, read_table
from nbcore.advice import doubts

TENNIS = pd.concat(load_example("tennis"), axis=1)
COUNTS = [["Outlook", "Yes", "No"], ["Sunny", 2, 3], ["Overcast", 4, 0], ["Rain", 3, 2]]
PRIORS = [["P(yes)", 0.64], ["P(no)", 0.36]]
WIDE = [["Sunny", *range(8)]] * 12
# Blocks of cells, by the row and column at which they start. The table starts at (2, 4).
WORKING = {
    "beside": {(4, 10): PRIORS},
    "beside the names": {(2, 10): COUNTS},
    "a number among the names": {(2, 10): PRIORS, (6, 11): COUNTS},
    "from above to beyond": {(0, 10): COUNTS, (5, 10): COUNTS, (10, 10): COUNTS, (15, 10): COUNTS},
    "wider than the table": {(4, 10): WIDE[:7]},
    "on the left": {(3, 0): COUNTS},
    "below": {(18, 4): PRIORS, (21, 4): COUNTS},
    "below, across the empty column": {(3, 10): COUNTS, (18, 4): WIDE[:3]},
}


def saved(blocks, kind="xlsx"):
    cells = pd.DataFrame(None, range(30), range(20), dtype=object)
    for (top, left), rows in blocks.items():
        cells.iloc[top : top + len(rows), left : left + len(rows[0])] = rows
    write = cells.to_excel if kind == "xlsx" else cells.to_csv
    write(file := io.BytesIO(), header=False, index=False)
    return file.getvalue()


def with_names(frame):
    return [list(frame), *frame.to_numpy().tolist()]


@pytest.mark.parametrize(
    ("place", "kind"), [(place, "xlsx") for place in WORKING] + [("beside", "csv"), ("below", "csv")]
)
def test_working_is_set_aside_with_a_note(place, kind):
    table = read_table(saved({(2, 4): with_names(TENNIS)} | WORKING[place], kind))
    assert with_names(table.frame) == with_names(TENNIS)
    assert {note.id for note in table.notes} & {"beside", "not-data"}


NARROW = [["天气", "温度", "打球"], *(["晴雨阴"[i % 3], "高低"[i % 2], "是否"[i % 5 > 2]] for i in range(14))]


@pytest.mark.parametrize(
    "working",
    [
        {(16, 0): [["天气", "是", "否"], ["晴", "2/9", "3/5"], ["雨", "3/9", "2/5"]]},
        {(16, 0): [["晴", "P(晴|是)", "2/9"], ["雨", "P(雨|是)", "3/9"]]},
        {(0, 4): [["P(是)", 0.64, 9, 14], ["P(否)", 0.36, 5, 14]]},
        {(0, 4): [["P(是)", 0.64, 9]], (1, 4): [[f"第{i}步"] for i in range(24)]},
    ],
)
def test_working_by_a_narrow_table_of_words(working):
    assert with_names(read_table(saved({(0, 0): NARROW} | working, "csv")).frame) == NARROW


def test_caption_of_a_row_to_predict_is_no_level():
    frame = read_table(saved({(0, 0): NARROW, (16, 0): [["待预测"]], (17, 0): [["晴", "高", "?"]]}, "csv")).frame
    assert frame["天气"].tolist() == [row[0] for row in NARROW[1:]] + ["晴"]


@pytest.mark.parametrize("option", [{"keep_rows": True}, {"edition": 1}])
def test_working_can_be_kept(option):
    assert read_table(saved({(0, 0): with_names(TENNIS), (2, 6): PRIORS}, "csv"), **option).frame.shape == (14, 7)


def test_rows_past_a_blank_one_are_kept_if_they_are_like_the_rest():
    rows = with_names(TENNIS)
    table = read_table(saved({(0, 0): rows[:10], (11, 0): rows[10:], (18, 0): [[*rows[1][:4], "?"]]}, "csv"))
    assert len(table.frame) == 15


def test_full_columns_past_an_empty_one_are_kept_and_questioned():
    X, y = TENNIS.iloc[:, :4], TENNIS.columns[4]
    table = read_table(saved({(0, 0): with_names(X.iloc[:, :3]), (0, 4): with_names(TENNIS.iloc[:, 3:])}, "csv"))
    assert with_names(table.frame) == with_names(TENNIS)
    (doubt,) = doubts(table.frame, y, table=table, target_chosen=True)
    assert doubt.remedies[0].families == {"Wind": "ignore"}
    for remedy in doubt.remedies:
        model = NaiveBayes(families=remedy.families).fit(X, TENNIS[y])
        assert doubts(table.frame, y, model, table, target_chosen=True) == []
