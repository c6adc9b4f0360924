"""Separators, quotes, titles, headers and rows of the wrong length."""

import pytest

from nbcore.errors import InputError
from nbcore.tables import read_table

CLEAN = "fruit,mass,ripe\nfig,1.5,yes\nplum,20.25,no\nfig,3,no\nlime,4.75,yes\n"
EXPECTED = {"fruit": ["fig", "plum", "fig", "lime"], "mass": [1.5, 20.25, 3, 4.75], "ripe": ["yes", "no", "no", "yes"]}
BODY = CLEAN.split("\n", 1)[1]


def cells(text, **options):
    frame = read_table(text.encode(), **options).frame
    return frame.astype(object).where(frame.notna(), None).to_dict("list")


def each_line(change):
    return "".join(change(line) + "\n" for line in CLEAN.splitlines())


SAVED = {
    "windows line ends": CLEAN.replace("\n", "\r\n"),
    "old mac line ends": CLEAN.replace("\n", "\r"),
    "doubled returns": CLEAN.replace("\n", "\r\r\n"),
    "no last line end": CLEAN.rstrip(),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "full-width commas": CLEAN.replace(",", "，"),
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "spaces and decimal commas": CLEAN.replace(",", " ").replace(".", ","),
    "aligned": each_line(lambda line: "".join(cell.rjust(8) for cell in line.split(","))),
    "sep line": "sep=|\n" + CLEAN.replace(",", "|"),
    "padded": CLEAN.replace(",", " , "),
    "quoted": each_line(lambda line: '"' + line.replace(",", '","') + '"'),
    "quoted and padded": each_line(lambda line: '"' + line.replace(",", '", "') + '"'),
    "single quotes": each_line(lambda line: "'" + line.replace(",", "','") + "'"),
    "whole lines quoted": each_line(lambda line: f'"{line}"'),
    "one line quoted": CLEAN.replace("fig,3,no", '"fig,3,no"'),
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "trailing separator on the header": CLEAN.replace("ripe", "ripe,"),
    "trailing separator below the header": "fruit,mass,ripe\n" + BODY.replace("\n", ",\n"),
    "empty columns": each_line(lambda line: "," + line.replace(",", ",,", 1)),
    "empty rows": "\n\n" + CLEAN.replace("no\n", "no\n,,\n  \n\n"),
    "title": "Harvest\n" + CLEAN,
    "title with a comma": "Harvest, north field\n" + CLEAN,
    "a sentence as wide as the table": "Picked in May, weighed by Kim, checked\n" + CLEAN,
    "padded title": "Harvest,,\n,,\n" + CLEAN,
    "export details": "Exported:,2031-04-05\nBy:,Kim\n\n" + CLEAN,
    "comments": "# one, two, three\n" * 400 + CLEAN,
    "group names": "Plant,Measured,\n" + CLEAN,
    "units": CLEAN.replace("ripe\n", "ripe\n,g,\n"),
    "totals": CLEAN + "Total,29.5,\n",
    "totals without a label": CLEAN + ",29.5,\n",
    "mean and source": CLEAN + "Mean,7.375,\n\nSource: the orchard\n",
    "subtotal": CLEAN.replace("fig,3", "Subtotal,21.75,\nfig,3"),
    "repeated header": CLEAN.replace("fig,3", "fruit,mass,ripe\nfig,3"),
    "code fence": f"```csv\n{CLEAN}```\n",
    "markdown": each_line(lambda line: f"| {line.replace(',', ' | ')} |").replace("\n", "\n|---|--:|---|\n", 1),
}


@pytest.mark.parametrize("way", SAVED)
def test_same_table_however_it_was_saved(way):
    assert cells(SAVED[way]) == EXPECTED


@pytest.mark.parametrize("way", SAVED)
def test_the_options_used_give_the_same_table_again(way):
    assert cells(SAVED[way], **read_table(SAVED[way].encode()).options) == EXPECTED


@pytest.mark.parametrize("way", ["title", "units", "totals", "subtotal", "repeated header", "tabs"])
def test_what_was_done_is_noted(way):
    assert read_table(CLEAN.encode()).notes == []
    assert len(read_table(SAVED[way].encode()).notes) == 1


@pytest.mark.parametrize(
    "text, header",
    [
        (BODY, False),
        ("1,2,3\n4,5,6\n7,8,9\n", False),
        ("0,1,1\n1,1,0\n0,0,1\n", False),
        ("red,big,yes\nred,small,no\nblue,big,no\n", False),
        ("?,big,yes\nred,small,no\nred,big,yes\n", False),
        (",,3\n1,2,4\n2,5,6\n", False),
        ("2031-01-02,red\n2031-01-03,blue\n", False),
        ("junk\tWin a boat now\nfine\tSee you at six\njunk\tCheap pills\n", False),
        ("colour,size\nred,big\nblue,small\n", True),
        ("message,junk\nWin a boat now,junk\nSee you at six,fine\n", True),
        ("town,2029,2030,2031\nAyr,5,6,7\nEly,8,2,4\n", True),
        ("0,1,2\n0.5,1.5,0.25\n0.7,1.1,0.75\n", True),
        ("0,1,label\n0.5,1.5,a\n0.7,1.1,b\n0.2,1.3,b\n", True),
        (",x\n0,1.5\n1,2.5\n", True),
        ("a,,,y\n1,2,3,4\n5,6,7,8\n", True),
        ("#id,y\nfoo,a\nbar,b\n", True),
        ("see you at six tonight\nwin a big boat now\ncall me back please\n", False),
        ("mass,colour\n3,red\n", True),
    ],
)
def test_header_is_guessed_and_can_be_overridden(text, header):
    lines = text.count("\n")
    table = read_table(text.encode())
    assert (table.options["header"], len(table.frame)) == (header, lines - header)
    assert len(read_table(text.encode(), header=not header, keep_rows=True).frame) == lines - (not header)


def test_blank_and_repeated_names_become_distinct():
    assert list(cells("x, x ,,x (2),x\n1,2,3,4,5\n")) == ["x", "x (3)", "column 3", "x (2)", "x (4)"]


def test_row_names_need_no_name_above_them():
    assert cells('"x" "y"\n"1" 5 "a b"\n"2" 6 "c"\n') == {"column 1": [1, 2], "x": [5, 6], "y": ["a b", "c"]}


@pytest.mark.parametrize(
    "text",
    [
        "text\nsee you soon\nwin a prize\n",
        "text\nwell, hello there\nwin a prize\nno thanks\n",
        'text\n"well, hello"\n"no, thanks"\n',
        "name\nAnn Lee\nBo Chen\n",
    ],
)
def test_one_column_of_text_is_not_split(text):
    name, *lines = text.replace('"', "").splitlines()
    assert cells(text) == {name: lines}


def test_one_column_of_decimal_commas_is_not_split():
    assert cells("mass\n1,5\n2,25\n") == {"mass": [1.5, 2.25]}


def test_aligned_cells_may_hold_single_spaces():
    assert cells("town       n\nNew York   1\nAyr        2\nLa Paz     3\n")["town"] == ["New York", "Ayr", "La Paz"]


@pytest.mark.parametrize(
    "typed, meant",
    [
        ('"two\nlines, here"', "two\nlines, here"),
        ('"say ""hi"", then go"', 'say "hi", then go'),
        ('="007"', "007"),
        ('a 5" nail', 'a 5" nail'),
        ('"never closed', '"never closed'),
        ('"Hi" she said', '"Hi" she said'),
        ('"say \\"hi\\" and, go"', 'say "hi" and, go'),
        ('"say "hi", then go"', 'say "hi", then go'),
    ],
)
def test_quotes_lose_no_rows(typed, meant):
    assert cells(f'n,text\n1,{typed}\n2,plain\n3,"x, y"\n') == {"n": [1, 2, 3], "text": [meant, "plain", "x, y"]}


def test_stray_quotes_do_not_swallow_the_rows_between():
    assert cells('n\ttext\n1\t"open\n2\tplain\n3\tshut"\n4\ta 5" nail\n')["n"] == [1, 2, 3, 4]


@pytest.mark.parametrize("row", ["fig,3", "fig,3,no,extra"])
@pytest.mark.parametrize("before", [2, 5000])
def test_row_of_the_wrong_length_is_named_by_its_line(row, before):
    text = 'Title\n\nfruit,mass,ripe\n"two\nlines",1,no\n' + "fig,2,yes\n" * before + row + "\nlime,4,no\n"
    with pytest.raises(InputError, match=rf"Line {before + 6} has") as refusal:
        cells(text)
    assert refusal.value.option == "ragged"
    assert len(cells(text, ragged="drop")["mass"]) == before + 2


def test_mending_fills_short_rows_and_rejoins_long_ones():
    text = "text,y\nsee you soon,a\nwell, hello,b\nno class\nwin a prize,b\n"
    assert cells(text, ragged="mend") == {
        "text": ["see you soon", "well, hello", "no class", "win a prize"],
        "y": ["a", "b", None, "b"],
    }


@pytest.mark.parametrize("last", ["Average,9,no", "Total,9,no", "pear,,", ",9,"])
def test_last_row_that_is_data_stays(last):
    assert len(cells(CLEAN + last)["mass"]) == 5


def test_units_and_totals_can_be_kept():
    assert cells(SAVED["totals"], keep_rows=True)["mass"][-1] == 29.5


def test_skip_counts_lines():
    assert cells("a,b,c\n1,2,3\n" + CLEAN, skip=2) == EXPECTED


@pytest.mark.parametrize(
    "option, value",
    [("skip", -1), ("skip", 99), ("decimal", ";"), ("missing", "NA"), ("ragged", "x"), ("encoding", "hex")],
)
def test_bad_option_is_named(option, value):
    with pytest.raises(InputError) as refusal:
        cells(CLEAN, **{option: value})
    assert refusal.value.option == option


@pytest.mark.parametrize("text", ["the cat sat, they said", "the cat sat on it"])
def test_sentences_of_equal_length_are_not_split_at_spaces(text):
    assert cells("text,y\n" + f'"{text}",a\n' * 300) == {"text": [text] * 300, "y": ["a"] * 300}


def test_standard_csv_with_lists_of_words():
    lists = ["['a', 'b', 'c', 'd']", "['e', 'f', 'g', 'h', 'i']"]
    assert cells("tokens,y\n" + "".join(f'"{cell}",k\n' for cell in lists))["tokens"] == lists


TEXTS = ["see you at noon, or later", 'a "free" prize for you', "call me back", "cash, cash, and more of it"] * 2


@pytest.mark.parametrize("labels", [["ham", "spam"], ["0", "1"], ["__label__a", "__label__a __label__b"]])
def test_lines_of_a_class_a_space_and_a_text(labels):
    rows = [[labels[i % 2], text] for i, text in enumerate(TEXTS)]
    data = "\n".join(map(" ".join, rows)).encode()
    first = read_table(data)
    for table in first, read_table(data, like=first), read_table(data, separator=first.options["separator"]):
        assert table.frame.astype(str).to_numpy().tolist() == rows


def test_sentences_alone_stay_one_column():
    lines = [f"{word} went to the {'old ' * i}fair" for i, word in enumerate(["I", "We", "You", "They", "I", "She"])]
    assert read_table("\n".join(lines).encode(), header=False).frame.iloc[:, 0].tolist() == lines
