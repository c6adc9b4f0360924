"""A second file, a batch, an edit and a typed value are all read as the first file was."""

import gzip
import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nbcore import InputError, LogisticRegression, NaiveBayes, read_table
from nbcore.costs import Costs
from nbcore.export.scoring import score_table
from nbcore.tables import read_batches

COLUMNS = {
    "Nr": [str(1001 + i) for i in range(12)],
    "height": ["1,81", "1,7", "2", "1,655"] * 3,
    "pay": ["60.500", "36.000", "980", "41.000", "125K", "?"] * 2,
    "sugar": ["86", "-999", "94", "157", "120", "99"] * 2,
    "region": ["EU", "NA", "AS"] * 4,
    "code": ["007", "12", "7", "12"] * 3,
    "doors": ["2", "4", "more"] * 4,
    "likes": ["yes", "YES", "no", "yes", "NA", "Total"] * 2,
    "day": ["01/02/2031", "25/12/2030", "03/04/2031"] * 4,
    "k": list("abbabaabbaab"),
}
CELLS = pd.DataFrame(COLUMNS)
FIRST = read_table(CELLS.to_csv(sep=";", index=False).encode(), missing={"sugar": ["-999"]})
X, Y = FIRST.frame.drop(columns="k"), FIRST.frame["k"]
MODEL = NaiveBayes().fit(X, Y)


def read(text, **options):
    return read_table(text.encode(), **options)


@settings(derandomize=True, database=None, deadline=None, max_examples=60)
@given(
    st.lists(st.integers(0, 11), min_size=1, max_size=4),
    st.permutations(list(COLUMNS)),
    st.sampled_from(",;\t"),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_rows_saved_alone_score_as_they_do_in_their_file(rows, order, separator, encoding):
    saved = CELLS.iloc[rows][order].to_csv(sep=separator, index=False).encode(encoding)
    frame = read_table(saved, like=json.loads(json.dumps(FIRST.rules.to_json()))).frame
    expected = FIRST.frame.iloc[rows][order].reset_index(drop=True)
    pd.testing.assert_frame_equal(frame, expected, check_dtype=False)
    assert np.exp(score_table(MODEL, frame, "k").log_proba) == pytest.approx(MODEL.predict_proba(X.iloc[rows]))


def test_typed_values_are_read_as_cells():
    typed = {"pay": "36.000", "sugar": "-999", "region": "NA", "likes": "Yes ", "code": "7", "height": 1.5}
    assert list(FIRST.rules.row(typed).values()) == [36000, None, "NA", "yes", "7", 1.5]
    with pytest.raises(InputError, match="pay"):
        FIRST.rules.row({"pay": "plenty"})


def test_names_match_loosely_and_no_row_is_set_aside():
    frame = read("Report\nLIKES,Pay\nno,1.000\nyes,2.000\naverage,1.500\n", like=FIRST).frame
    assert frame.to_dict("list") == {"likes": ["no", "yes", "average"], "pay": [1000, 2000, 1500]}


@pytest.mark.parametrize("top", ["text\n", ""])
def test_one_column_of_sentences_is_not_split(top):
    first = read(f"{'label,text' if top else ''}\nham,see you at six\nspam,win a big boat\nham,call me back now\n")
    lines = ["well, see you soon", "yes, win a boat"]
    frame = read(top + "\n".join(lines), like=first).frame
    assert frame.to_dict("list") == {first.frame.columns[1]: lines}


def test_file_without_names_may_lack_the_class():
    first = read("a,007,1.5\nb,12,2.5\na,12,3.5\n")
    assert read("12,2\n", like=first).frame.to_dict("list") == {"column 2": ["12"], "column 3": [2]}


def test_other_decimal_mark_is_followed_only_if_the_column_shows_it():
    table = read("height\n1.75\n1.655\n", like=FIRST)
    assert table.frame["height"].tolist() == [1.75, 1.655]
    assert any("decimal mark" in note for note in table.notes)


def test_edits_keep_kinds_and_rules():
    table = FIRST.edited({0: {"pay": "2.000"}}, [{"Nr": 5, "region": "NA", "k": "a"}], range(1, 8))
    assert table.frame["pay"].iloc[0] == 2000
    assert table.frame.dtypes.map(lambda t: t.kind in "if").equals(FIRST.frame.dtypes.map(lambda t: t.kind in "if"))
    assert NaiveBayes().fit(table.frame.drop(columns="k"), table.frame["k"]).settings_.families["Nr"] == "ignore"


@pytest.mark.parametrize(("pack", "encoding"), [(bytes, "utf-8-sig"), (gzip.compress, "utf-16")])
def test_batches_add_up_to_the_file(tmp_path, pack, encoding):
    cells = pd.concat([CELLS] * 10).assign(note='two\nlines; "quoted"')
    (path := tmp_path / "new").write_bytes(pack(("Title\n" + cells.to_csv(sep=";", index=False)).encode(encoding)))
    batches = [table.frame for table in read_batches(path, FIRST, size=1500)]
    assert len(batches) > 3
    expected = pd.concat([FIRST.frame] * 10, ignore_index=True).assign(note='two\nlines; "quoted"')
    pd.testing.assert_frame_equal(pd.concat(batches, ignore_index=True), expected, check_dtype=False)


def test_bad_row_in_a_late_batch_is_named_by_its_line(tmp_path):
    (path := tmp_path / "new").write_text("sugar,region\n" + "90,EU\n" * 500 + "1,2,3\n90,EU\n")
    with pytest.raises(InputError, match="Line 502 "):
        list(read_batches(path, FIRST, size=500))


def test_wide_libsvm_stays_sparse_and_a_narrow_one_is_filled_with_zeros():
    first = read("a 1:2\nb 10001:2\n")
    model = NaiveBayes().fit(first.frame.drop(columns="label"), first.frame["label"])
    assert first.is_sparse
    scored = score_table(model, read("a 1:1\n", like=first).frame, "label")
    assert scored.frame["p(a)"].item() == pytest.approx(3 / 4)


def test_any_model_scores_by_cost_and_notes_far_values():
    model = LogisticRegression().fit(X, Y)
    frame = read("sugar;region\n9000;EU\n90;NA\n", like=FIRST).frame
    costs = Costs.of({"b": {"a": 1e90}}, model.classes_)
    scored = score_table(model, frame, "k", costs=costs, ranges=FIRST.rules.ranges)
    assert np.exp(scored.log_proba) == pytest.approx(model.predict_proba(frame.reindex(columns=X.columns)))
    assert scored.frame["prediction"][1] == "b"
    assert any("1 value far outside" in note and "“sugar”" in note for note in scored.notes)


@pytest.mark.parametrize("like", [3, {"columns": {"x": {"type": "nonsense"}}}, {"columns": {"x": {"span": [1]}}}])
def test_damaged_rules_are_refused(like):
    with pytest.raises(InputError, match="rules"):
        read("x\n1\n", like=like)


@pytest.mark.parametrize("ends", [["\n"], ["\r\n"], ["\r"], ["\n"] * 30 + ["\r\n", "\n\n", "\r"]])
def test_batches_hold_each_row_once_whatever_ends_its_lines(ends, tmp_path):
    rows = "".join(f"{i},é{i % 3}{ends[i % len(ends)]}" for i in range(300))
    (path := tmp_path / "rows.csv").write_bytes(f"n,kind{ends[0]}{rows}".encode())
    for size in range(200, 210):
        batches = read_batches(path, read_table("n,kind\n1,é0\n2,é1\n".encode()), size=size)
        assert [n for table in batches for n in table.frame["n"]] == list(range(300))
