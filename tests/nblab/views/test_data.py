"""A visitor's own file: how it arrives, what is asked about it, and the Data page."""

from io import BytesIO

import numpy as np
import pandas as pd
import pytest
from views import CONTRASTING, figure, show, words
from visitors import GOOD, Visitor

from nbcore import InputError, load_example
from nblab.documents import DataTable, Table, Tool
from nblab.documents.blocks import on_paper
from nblab.state.study.arriving import edit

LONG_ROW = "size,colour,y\n1,red,a\n2,blue,b\n3,red,dark,a\n4,blue,b\n5,red,a\n"
OTHER = "wind,class\nweak,yes\nstrong,no\nweak,yes\nstrong,yes\n"


def sizes(visitor):
    return dict(zip(visitor.study.classes.names, visitor.study.data.y.sizes().tolist(), strict=True))


@pytest.mark.parametrize("data", CONTRASTING)
def test_each_kind_of_table_has_its_cells_and_classes(data):
    assert "The class column is" in words(show("data", data))
    assert show("data", data, view="classes").tables[-1]["rows"].sum() == len(load_example(data)[1])


def test_an_ordinary_file_is_in_use_at_once_with_its_first_rows_as_read():
    visitor = Visitor().upload(GOOD)
    assert "mine.csv has 30 rows and 4 columns. The class column is kind." in visitor.text
    assert visitor.document.find(Table)[0].rows[0] == ["1", "7.5", "blue", "b"]


@pytest.mark.parametrize("page", ["overview", "predict", "compare", "weights", "boundary"])
def test_a_column_that_is_left_out_is_named_beside_every_answer(page):
    assert "Left out of the model: “id”." in Visitor(page).upload(GOOD).change({"review": None}).text


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "not loaded"),
        (LONG_ROW, "ine 4"),
        ("x,class\n1,a\n2,a\n3,a\n", "only the one class"),
        ("word\nred\nblue\nred\n", "single column"),
    ],
)
def test_a_bad_file_loses_nothing(content, cause):
    visitor = Visitor().upload(GOOD).change({"families": {"size": "binned"}, "alpha": 2, "review": None})
    before = visitor.choices.link()
    assert cause in visitor.upload(content, "bad.csv").text
    assert visitor.study.source.title == "mine.csv"
    assert visitor.click("Dismiss").choices.link() == before


def test_a_second_file_waits_to_be_accepted_and_the_first_comes_back_with_its_settings():
    visitor = Visitor().upload(GOOD).change({"families": {"size": "binned"}})
    assert "It is not in use yet." in visitor.upload(OTHER, "other.csv").text
    assert visitor.study.source.title == "mine.csv"
    assert visitor.click("Use this table").study.source.title == "other.csv"
    assert "families" not in visitor.choices
    assert visitor.click("Back to mine.csv").choices["families"] == {"size": "binned"}


def test_an_unclear_file_offers_the_control_that_settles_it():
    visitor = Visitor().upload(LONG_ROW).choose("Rows of the wrong length", "drop")
    assert "mine.csv has 4 rows" in visitor.text
    assert visitor.choices["read"] == {"ragged": "drop"}


@pytest.mark.parametrize(
    "read",
    [{"skip": "x"}, {"skip": 1.5}, {"encoding": "nothing"}, {"missing": 3}, {"header": ["x"]}, {"separator": ";"}],
)
def test_bad_reading_options_lose_nothing(read):
    visitor = Visitor("data").upload(GOOD).change({"read": read})
    assert "mine.csv has 30 rows and 4 columns" in visitor.click("Guess again").text


def test_a_guess_of_the_reader_can_be_overridden():
    visitor = Visitor("data").upload(GOOD).change({"view": "reading"})
    header = next(block for block in on_paper(visitor.document.blocks) if getattr(block, "value", None) is True)
    assert "31 rows" in visitor.change(header.change(False)).text


def test_the_class_column_is_settled_with_one_click():
    visitor = Visitor().upload("ill,sex\n" + "yes,f\nno,m\nno,f\nyes,m\nno,f\n" * 4)
    assert "the class to predict?" in visitor.text
    assert "the class to predict?" not in visitor.click("Predict “ill”").text
    assert sizes(visitor) == {"no": 12, "yes": 8}


def test_zeros_become_gaps_with_one_click_and_earlier_gaps_stay():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"glucose": rng.normal(120, 12, 200).round(), "age": rng.integers(20, 70, 200)})
    frame.loc[:19, "glucose"] = 0
    frame.loc[:4, "age"] = -999
    visitor = Visitor().upload(frame.assign(outcome=["ill", "well"] * 100).to_csv(index=False))
    visitor.change({"read": {"missing": ["-999"]}})
    answer = next(
        block for block in on_paper(visitor.document.blocks) if getattr(block, "key", "").startswith("zero-missing")
    )
    assert visitor.change(answer.change).study.source.frame.isna().sum().tolist() == [20, 5, 0]


def test_nines_become_missing_with_one_click_beside_the_usual_marks():
    cells = [-999] * 5 + ["N/A"] * 3 + [*range(46)] * 2
    visitor = Visitor().upload(pd.DataFrame({"months": cells, "class": list("ab") * 50}).to_csv(index=False))
    assert visitor.click("Yes, it means missing").study.source.frame["months"].isna().sum() == 8


def test_the_first_rows_of_a_wide_table_show_its_class():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(20, 30))).add_prefix("x").assign(label=list("ab") * 10)
    first = Visitor().upload(frame.to_csv(index=False)).document.find(Table)[0]
    assert (first.head[-2:], first.rows[0][-2:]) == (["…", "label"], ["…", "a"])


def test_short_texts_that_were_left_out_are_used_with_one_click():
    rows = "".join(f"{['Ann', 'Bob'][i % 2]} Lee{i},{i * 7 % 11},{'ab'[i % 2]}\n" for i in range(40))
    visitor = Visitor().upload("name,size,class\n" + rows)
    assert "Left out of the model" not in visitor.click("Yes, use the words").text
    assert visitor.study.model.predict(pd.DataFrame({"name": ["Bob", "Ann"], "size": 5})).tolist() == ["b", "a"]


def test_a_link_waits_for_its_file_and_lends_it_the_settings():
    visitor = Visitor(data="upload", target="colour", alpha=2)
    assert "Upload that file" in visitor.text
    assert (visitor.upload(GOOD).study.target, visitor.choices["alpha"]) == ("colour", 2)


def test_a_numeric_class_is_offered_in_bins():
    visitor = Visitor().upload(
        pd.DataFrame({"x": np.arange(60) % 7, "target": np.arange(60) * 1.5}).to_csv(index=False)
    )
    assert list(sizes(visitor).values()) == [20] * 3
    assert list(sizes(visitor.choose("Class bins", 2)).values()) == [30] * 2


def test_a_missing_value_can_be_a_level():
    visitor = Visitor("data").upload(GOOD).choose("A missing value is a level", True).change({"page": "probabilities"})
    bars = figure(visitor.document, "Conditionals of colour").frame()
    assert bars[bars["value"] == "(missing)"]["count"].astype(float).tolist() == [5, 5]


def test_classes_are_merged_and_separated():
    visitor = Visitor("data", data="iris", view="classes").choose("Class to keep", "versicolor")
    assert sizes(visitor.choose("Classes that count as it", ["virginica"])) == {"setosa": 50, "versicolor": 100}
    assert "“virginica” as “versicolor”" in words(
        show("predict", **visitor.choices.having(view=None, **{"class": None}))
    )
    assert len(sizes(visitor.click("Separate all classes"))) == 3


def test_an_edit_reaches_the_model_and_guesses_no_column_again():
    visitor = Visitor("data").upload(GOOD)
    visitor.change(edit(visitor.study, {0: {"kind": "a"}}, deleted=range(3, 26)))
    assert sizes(visitor) == {"a": 4, "b": 3}
    assert "Left out of the model: “id”." in visitor.change({"page": "predict"}).text
    assert sizes(visitor.change({"page": "data"}).click("Restore the original")) == {"a": 15, "b": 15}


def test_a_word_in_a_column_of_numbers_is_refused():
    with pytest.raises(InputError, match="size"):
        edit(Visitor().upload(GOOD).study, {0: {"size": "large"}})


def test_the_released_flag_for_edits_opens_the_original():
    assert "has 14 rows" in words(show("data", "tennis", edited=1))


def test_the_largest_numbers_leave_the_controls_that_mend_them():
    visitor = Visitor("data").upload("x,z,class\n1e308,1,a\n-1e308,2,b\n1,3.5,a\n2,2.5,b\n5,1.5,a\n")
    assert visitor.choose("Family of x", "ignore").change({"page": "predict"}).study.model.classes_.tolist() == [
        "a",
        "b",
    ]


def test_long_texts_are_cut_before_they_are_sent():
    texts = pd.DataFrame({"text": [f"word{i % 50} and more " * 130 for i in range(10_000)], "class": ["a", "b"] * 5000})
    document = Visitor("data").upload(texts.to_csv(index=False)).document
    assert document.find(DataTable)[0].cells.memory_usage(deep=True).sum() < 1.1e6
    assert all(len(str(tool.arguments)) < 2000 and tool.name != "editor" for tool in document.find(Tool))


def test_a_workbook_whose_first_sheet_has_no_class_offers_the_others():
    file = BytesIO()
    with pd.ExcelWriter(file) as book:
        notes = pd.DataFrame(
            {"name": ["a1", "b2", "c3"], "about": [f"the {n} long line of the codebook" for n in "abc"]}
        )
        notes.to_excel(book, sheet_name="Notes", index=False)
        pd.read_csv(BytesIO(OTHER.encode())).to_excel(book, sheet_name="Rows", index=False)
    assert sizes(Visitor().upload(file.getvalue(), "book.xlsx").choose("Sheet", "Rows")) == {"no": 1, "yes": 3}
