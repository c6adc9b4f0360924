"""ARFF, Orange, LIBSVM, Parquet, workbooks and packed files; and the limits on each."""

import bz2
import gzip
import io
import lzma
import zipfile
from datetime import date, datetime
from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.datasets import dump_svmlight_file

from nbcore.errors import InputError
from nbcore.tables import MAX_BYTES, MAX_COLUMNS, read_table, sheet_names

CSV = b"x,y\n1,a\n2,b\n"
ARFF = rb"""% a remark
@RELATION pets
@attribute 'body mass' numeric
@attribute legs {2, 4}
@attribute note string
@attribute kind {'big cat', NA}
@data
1.5, 4, 'it\'s, fine', 'big cat'
% another
?,2,"x",NA,{3}
{0 7, 2 'a, b'}
"""
ORANGE = b"mass\tlegs\tskip\tkind\tnote\nc\t2 4\td\td\ts\n\t\tignore\tclass\tmeta\n1.5\t4\tq\t0\thi\n?\t2\tq\t1\tho\n"
LIBSVM = b"+1 1:0.5 3:2 # a remark\n-1\n-1 qid:4 2:1e1\n"
SHEET = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
LINKS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def cells(table):
    return table.frame.astype(object).where(table.frame.notna(), None).to_dict("list")


def zipped(files):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


def parquet(columns, **options):
    file = io.BytesIO()
    pq.write_table(pa.table(columns), file, **options)
    return file.getvalue()


def workbook(**sheets):
    """An .xlsx file whose sheets are given as {"A1": value}."""

    def cell(place, value):
        if isinstance(value, str) and not value.startswith("#"):
            return f'<c r="{place}" t="inlineStr"><is><t>{value}</t></is></c>'
        kind = {str: "e", bool: "b"}.get(type(value), "n")
        return f'<c r="{place}" t="{kind}"><v>{int(value) if kind == "b" else value}</v></c>'

    def links(targets, kind):
        found = "".join(f'<Relationship Id="r{i}" Type="{LINKS}/{kind}" Target="{t}"/>' for i, t in enumerate(targets))
        return f"<Relationships>{found}</Relationships>"

    listed = "".join(f'<sheet name="{name}" sheetId="{i + 1}" r:id="r{i}"/>' for i, name in enumerate(sheets))
    files = {
        "_rels/.rels": links(["xl/workbook.xml"], "officeDocument"),
        "xl/workbook.xml": f'<workbook xmlns="{SHEET}" xmlns:r="{LINKS}"><sheets>{listed}</sheets></workbook>',
        "xl/_rels/workbook.xml.rels": links([f"worksheets/{name}.xml" for name in sheets], "worksheet"),
    }
    for name, content in sheets.items():
        row = "".join(cell(*item) for item in content.items())
        files[f"xl/worksheets/{name}.xml"] = f"<worksheet><sheetData><row>{row}</row></sheetData></worksheet>"
    return zipped(files)


def placed(rows, top=1):
    return {f"{'BCDEF'[j]}{top + i}": value for i, row in enumerate(rows) for j, value in enumerate(row)}


ROWS = [["mass", "code", "ripe", 2031], [1.234, "007", True, 1], [980, "010", False, 2], ["#DIV/0!", "007", True, 3]]
BOOK = workbook(Cover={"A1": "Harvest"}, Data={"A2": "Harvest"} | placed(ROWS, 4), More=placed([["z"], [1], [2]]))


@pytest.mark.parametrize("pack", [gzip.compress, bz2.compress, lzma.compress, lambda data: zipped({"t.csv": data})])
@pytest.mark.parametrize("data", [CSV, ARFF, ORANGE, LIBSVM])
def test_packed_file_reads_as_its_content(pack, data):
    assert cells(read_table(pack(data))) == cells(read_table(data))


def test_content_decides_and_not_the_name(tmp_path):
    (path := tmp_path / "table.xlsx").write_bytes(CSV)
    assert cells(read_table(path)) == cells(read_table(str(path))) == {"x": [1, 2], "y": ["a", "b"]}
    with pytest.raises(InputError, match="cannot be opened"):
        read_table(tmp_path / "absent.csv")


def test_arff_keeps_its_declared_types():
    table = read_table(ARFF)
    assert table.target == "kind"
    assert cells(table) == {
        "body mass": [1.5, None, 7],
        "legs": ["4", "2", "2"],
        "note": ["it's, fine", "x", "a, b"],
        "kind": ["big cat", "NA", "big cat"],
    }


def test_orange_keeps_its_declared_types():
    table = read_table(ORANGE)
    assert table.target == "kind"
    assert cells(table) == {"mass": [1.5, None], "legs": ["4", "2"], "kind": ["0", "1"], "note": ["hi", "ho"]}


def test_orange_prefixes():
    table = read_table(b"cD#kind\tC#mass\n0\t1.5\n1\t2\n")
    assert (table.target, cells(table)) == ("kind", {"kind": ["0", "1"], "mass": [1.5, 2]})


def test_letters_are_not_taken_for_orange_types():
    assert len(read_table(b"cap\tstem\nc\td\nc\tm\ns\td\n").frame) == 3


def test_libsvm_fills_in_zeros():
    table = read_table(LIBSVM)
    assert table.frame.to_numpy().tolist() == [[0.5, 0, 2, 1], [0, 0, 0, -1], [0, 10, 0, -1]]
    assert table.target == table.frame.columns[-1]


def test_libsvm_in_batches_is_read_as_scikit_learn_reads_it(monkeypatch):
    monkeypatch.setattr("nbcore.tables.formats.toolkits.BATCH_PAIRS", 50)
    rng = np.random.default_rng(0)
    X = rng.integers(-8, 8, (200, 230)) / 4 * (rng.random((200, 230)) < 0.02)
    X[0, -1] = 1
    y = rng.integers(3, size=200)
    file = io.BytesIO()
    dump_svmlight_file(X, y, file, zero_based=False)
    assert np.array_equal(read_table(file.getvalue()).frame, np.column_stack([X, y]))


@pytest.mark.parametrize("data, line", [(ARFF + b"1,2\n", 12), (ORANGE + b"1\n", 6), (LIBSVM + b"1 2:x\n", 4)])
def test_bad_row_is_named_by_its_line(data, line):
    with pytest.raises(InputError, match=f"Line {line} "):
        read_table(data)


def test_parquet_types_become_the_usual_ones():
    columns = {
        "small": pa.array([0.1, float("inf")], pa.float32()),
        "n": pa.array([1, None], pa.int8()),
        "money": [Decimal("1.50"), Decimal("2.25")],
        "flag": [True, False],
        "day": [date(2031, 3, 4), None],
        "level": pa.array(["1", "2"]).dictionary_encode(),
        "word": ["a ", "?"],
        "list": [[1], [2]],
    }
    assert cells(read_table(parquet(columns))) == {
        "small": [0.1, None],
        "n": [1, None],
        "money": [1.5, 2.25],
        "flag": ["TRUE", "FALSE"],
        "day": [datetime(2031, 3, 4), None],
        "level": ["1", "2"],
        "word": ["a", None],
    }


def test_parquet_with_delta_coded_text():
    data = parquet({"y": ["ab", "ac"]}, use_dictionary=False, column_encoding="DELTA_BYTE_ARRAY")
    assert cells(read_table(data)) == {"y": ["ab", "ac"]}


def test_parquet_from_pandas_loses_its_row_numbers():
    data = pd.DataFrame({"y": pd.Categorical([1, 2, 1])}, index=[5, 3, 9]).to_parquet()
    assert cells(read_table(data)) == {"y": ["1", "2", "1"]}


def test_workbook_opens_at_its_table():
    table = read_table(BOOK)
    assert (table.sheets, table.options["sheet"], table.options["skip"]) == (["Cover", "Data", "More"], "Data", 3)
    assert cells(table) == {
        "mass": [1.234, 980, None],
        "code": ["007", "010", "007"],
        "ripe": ["TRUE", "FALSE", "TRUE"],
        "2031": [1, 2, 3],
    }
    assert cells(read_table(BOOK, **table.options | {"decimal": ","})) == cells(table)


def test_sheet_can_be_chosen():
    assert cells(read_table(BOOK, sheet="More")) == cells(read_table(BOOK, sheet=2)) == {"z": [1, 2]}
    with pytest.raises(InputError, match="Cover") as refusal:
        read_table(BOOK, sheet="Other")
    assert refusal.value.option == "sheet"


def test_widest_table_is_read():
    row = ",".join(["7"] * MAX_COLUMNS).encode() + b"\n"
    assert read_table(row * 2).frame.shape == (2, MAX_COLUMNS)


TOO_LARGE = {
    "bytes": lambda: bytes(MAX_BYTES + 1),
    "gzip": lambda: gzip.compress(bytes(2**20)) * (MAX_BYTES // 2**20 + 1),
    "zip": lambda: zipped({"xl/workbook.xml": bytes(MAX_BYTES + 1)}),
    "columns": lambda: b"1," * MAX_COLUMNS + b"1\n",
    "one long line": lambda: b"1," * 10**7,
    "libsvm index": lambda: b"1 1:1 99999999999999999999:1\n",
    "arff zeros": lambda: b"@relation r\n" + b"@attribute a real\n" * 9000 + b"@data\n" + b"{}\n" * 10**5,
    "parquet text": lambda: parquet({"x": pa.DictionaryArray.from_arrays([0] * 10**4, ["a" * 10**5])}),
    "far corner": lambda: workbook(Data={"A1": 1, "XFD1048576": 2}),
}


@pytest.mark.parametrize("kind", TOO_LARGE)
def test_too_large_is_refused(kind):
    with pytest.raises(InputError, match="limit"):
        read_table(TOO_LARGE[kind]())


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(
    st.sampled_from([ARFF, ORANGE, LIBSVM, BOOK, gzip.compress(CSV), parquet({"x": [1.5, 2], "y": ["a", "b"]})]),
    st.lists(st.tuples(st.floats(0, 1), st.integers(0, 1), st.binary(max_size=1)), min_size=1, max_size=4),
)
def test_damaged_file_gives_a_table_or_a_refusal(data, edits):
    for share, length, new in edits:
        at = int(share * len(data))
        data = data[:at] + new + data[at + length :]
    try:
        assert len(read_table(data).frame)
    except InputError as refusal:
        assert str(refusal)


def test_arff_as_weka_reads_it():
    head = "@relation r\n@attribute n real\n@attribute d date 'dd.MM.yyyy'\n@attribute k {'?', '5%'} % levels\n@data\n"
    table = read_table((head + "007,01.02.2031,'?' % one\n8\t?\t'5%',{2.5e-1}\n?,03.04.2031,?\n").encode())
    days = [datetime(2031, 2, 1), None, datetime(2031, 4, 3)]
    assert cells(table) == {"n": [7, 8, None], "d": days, "k": ["?", "5%", None]}
    assert table.weights.tolist() == [1, 0.25, 1]


def test_orange_header_in_a_csv_file_with_meta_weights_and_gaps():
    table = read_table(b"x,who,w,k\nnumeric,categorical,c,d\n,meta,weight,class\n01,p,2,a\n~,.,3,b\n")
    assert cells(table) == {"x": [1, None], "who": ["p", None], "k": ["a", "b"]}
    assert (table.meta, table.weights.tolist()) == (["who"], [2, 3])


def test_parquet_strings_stay_words():
    assert cells(read_table(parquet({"zip": ["10115", "20095"]}))) == {"zip": ["10115", "20095"]}


def test_zip_with_a_folder_for_each_class():
    table = read_table(zipped({"m/README": "about", "m/ham/1.txt": "at noon", "m/spam/1": "win", "m/spam/2": "cash"}))
    assert cells(table) == {"text": ["at noon", "win", "cash"], "class": ["ham", "spam", "spam"]}


def test_formulas_without_values_are_noted_and_sheets_are_listed():
    with zipfile.ZipFile(io.BytesIO(BOOK)) as archive:
        files = {name: archive.read(name).replace(b"<v>980</v>", b"<f>1+1</f><v></v>") for name in archive.namelist()}
    assert ["formulas" in [note.id for note in read_table(book).notes] for book in (zipped(files), BOOK)] == [
        True,
        False,
    ]
    assert (sheet_names(BOOK), sheet_names(CSV)) == (["Cover", "Data", "More"], [])


def test_arff_number_is_the_class_only_by_name():
    arff = "@relation r\n@attribute verdict {{p,n}}\n@attribute {} numeric\n@data\np,2\nn,0\n"
    assert read_table(arff.format("dull").encode()).target is None
    assert read_table(arff.format("dull").encode(), edition=1).target == "dull"
    assert read_table(arff.format("class").encode()).target == "class"


def test_pooled_folders_are_named():
    table = read_table(zipped({f"{part}/{tag}/1.txt": "a story" for part in ("train", "test") for tag in "ab"}))
    (note,) = [note for note in table.notes if note.id == "pooled"]
    assert "“train”" in note and "“test”" in note
