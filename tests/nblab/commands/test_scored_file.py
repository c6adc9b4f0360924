"""A scored file is the file that came, with more columns; and its size changes nothing."""

import csv
import io
from decimal import Decimal
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from nblab.commands import score
from nblab.web.launcher import main

IDS = ["00042", "9007199254740993", "9007199254740992", "C-77", "12E3", "+4930123456", "N/A", " x ", "'=1"]


@pytest.fixture(autouse=True)
def model(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = zip([1.0, 1.2, 1.4, 900, 1200, 1500], "aaabbb", strict=True)
    Path("old.csv").write_text("id,x,k\n" + "".join(f"{100 + i},{x},{k}\n" for i, (x, k) in enumerate(rows)))
    main(["fit", "old.csv", "--target", "k", "--set", 'families={"id":"ignore"}', "-o", "m.json"])


def scored(content, separator=","):
    Path("new").write_bytes(content.encode() if isinstance(content, str) else content)
    main(["score", "m.json", "new", "-o", "s.csv"])
    return list(csv.reader(io.StringIO(Path("s.csv").read_bytes().decode("utf-8-sig")), delimiter=separator))


@pytest.mark.parametrize("separator", ",;\t|")
def test_names_and_cells_come_back_as_written(separator):
    rows = [["", "ID", " X", "note", "note"], *([str(i), name, "1.20", "?", "-$5"] for i, name in enumerate(IDS))]
    found = scored("".join(separator.join(row) + "\n" for row in rows), separator)
    assert [row[:5] for row in found] == rows
    assert [row[5] for row in found] == ["prediction", *"a" * len(IDS)]


def test_probabilities_have_the_files_decimal_mark():
    _names, first, second = scored("x;k\n-1,5;a\n;b\n", ";")
    assert (first[0], second[3:5]) == ("-1,5", ["0,5", "0,5"])


def test_formulas_are_defused():
    found = scored("x,=name\n1,=1+1\n1,-2+3\n1, @x\n1,+cmd|y\n")
    assert [row[1] for row in found] == ["'=name", "'=1+1", "'-2+3", "' @x", "'+cmd|y"]


def test_workbook_and_parquet_keep_their_identifiers():
    frame = pd.DataFrame({"id": ["007", "C-77"], "x": [1.234, 2], "n": pd.array([10**15 + 1, None], "Int64")})
    frame.to_excel(book := io.BytesIO(), index=False)
    for content in book.getvalue(), frame.to_parquet():
        assert [row[:3] for row in scored(content)[1:]] == [["007", "1.234", "1000000000000001"], ["C-77", "2", ""]]
    pq.write_table(pa.table({"id": [Decimal(2**53 + 1)], "x": [1.0]}), buffer := io.BytesIO())
    assert scored(buffer.getvalue())[1][0] == "9007199254740993"


@pytest.mark.parametrize("end", ["\r\n", "\n", "\r"])
@pytest.mark.parametrize("size", [1000, 2**24])
def test_line_breaks_within_cells_come_back_as_written(end, size, monkeypatch):
    monkeypatch.setattr(score, "BATCH_BYTES", size)
    notes = ["one\r\ntwo", "one\ntwo", "one\rtwo", "plain"] * 100
    found = scored(f"# exported{end}x,note{end}" + "".join(f'1,"{note}"{end}' for note in notes))
    assert [row[1] for row in found] == ["note", *notes]


MANY = "1,250;plain\n" * 300
TWO_LINES = '1,250;"first\nsecond; line\nthird"\n' * 100
LARGE = {
    "a late decimal comma": ("x;note\n" + MANY + "1,5;z\n", "a"),
    "an early one": ("x;note\n1,5;z\n" + MANY, "a"),
    "thousands": ("x;note\n" + MANY + "1,250.5;z\n", "b"),
    "a stray quote": ('x;note\n1,5;a 5" pipe\n' + TWO_LINES, "a"),
    "a quote that never closes": ('x;note\n1,5;"so\n' + MANY + TWO_LINES, "a"),
    "strays that look like a pair": ('x;note\n1,5;5" pipe\n' + MANY + '1,5;"so\n1,5;6"\n', "a"),
    "late Chinese": ("x;note\n1,5;z\n" + MANY + "1,5;这家饭店的服务非常好，我们下次还会再来\n" * 9, "a"),
    "a late cell in a nameless column": ("x;note;\n" + "1,5;z;\n" * 500 + "1,5;z;late\n", "a"),
    "no names": ("7;1,250\n" * 400 + "8;1,5\n", "a"),
}


@pytest.mark.parametrize("case", LARGE)
def test_a_large_file_is_read_like_a_small_one(case, monkeypatch):
    text, label = LARGE[case]
    whole = scored(text.encode("gbk"), ";")
    assert {row[whole[0].index("prediction")] for row in whole[1:]} == {label}
    for size in 1000, 1013, 1027:
        monkeypatch.setattr(score, "BATCH_BYTES", size)
        assert scored(text.encode("gbk"), ";") == whole
