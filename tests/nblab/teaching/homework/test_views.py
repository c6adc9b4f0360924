import json
from functools import partial
from io import BytesIO
from zipfile import ZipFile

import pytest
from views import control, show, words
from visitors import Visitor

from nblab.documents import Button, Control, Download, Table, Tool
from nblab.documents.document import Document
from nblab.state.links.choices import Choices
from nblab.state.storage.items import Item
from nblab.teaching.homework import BOOK_NAMES, assign, key_json
from nblab.teaching.homework.views.lecturer import stored, without_secrets

FRUIT = "colour size fruit\nred small apple\nred big apple\ngreen small apple\ngreen big pear\nred big pear"
OWN = {"table": FRUIT, "ask": {"colour": "red", "size": "big"}, "rule": "none"}


def unfolded(blocks):
    for block in blocks:
        if isinstance(block, Tool) and "blocks" in block.arguments:
            yield from unfolded(block.arguments["blocks"])
        elif block.children():
            yield from unfolded(block.children())
        else:
            yield block


def screen(**link):
    """The page with what only the screen shows."""
    return Document("", list(unfolded(show("homework", **link).blocks)))


def after(change, **link):
    return dict(Choices(link).changed(change))


def test_blank_page_says_what_is_needed():
    assert "Paste the question" in words(screen())


@pytest.mark.parametrize("separator", [" ", "\t", ", ", ";", "，", " | "])
def test_table_is_read_however_its_cells_are_separated(separator):
    # Apple: 3/5 × 2/3 × 1/3 = 2/15. Pear: 2/5 × 1/2 × 1 = 3/15.
    document = show("homework", **OWN | {"table": FRUIT.replace(" ", separator)})
    assert "The likeliest class is pear, with probability 3/5 = 0.6." in words(document)


def test_write_up_holds_the_question_and_the_working_without_the_controls():
    text = show("homework", **OWN).to_markdown()
    assert "| 4 | green | big | pear |" in text
    assert "3/5 × 2/3 × 1/3" in text
    assert "+ 0)" not in text
    assert "Type " not in text


def test_other_alpha_is_added_to_each_count():
    assert "(2 + 0.5) / (3 + 1)" in words(show("homework", **OWN | {"rule": "laplace", "add": 0.5}))


def test_typed_line_goes_into_the_address_and_is_diagnosed():
    link = after(control(screen(**OWN), "p(colour = red | apple)").change("2/5"), **OWN)
    document = screen(**link)
    assert "The first wrong line is p(colour = red | apple). It looks as if you divided by the whole" in words(document)
    assert document.find(Table)[0].marked == (0, 1)


def test_working_for_lines_that_are_gone_is_ignored():
    assert "Every line that you gave is right." in words(screen(**OWN, working={"prior/0": "0.6", "mean/4/4": "1"}))


def test_tie_is_called_a_tie():
    assert "p and q tie" in words(show("homework", table="x y\na p\na q", ask={"x": "a"}))


@pytest.mark.parametrize(
    ("link", "said"),
    [
        ({"table": "a,,c\nx,p,u\nx,q,v"}, "are called “column 2”"),
        ({"table": "a a\nx p\nx q"}, "are called “a (2)”"),
        ({"table": FRUIT}, "Fill in the query"),
        (OWN | {"table": FRUIT + "\nRed big pear"}, "Cells count exactly as typed"),
        (OWN | {"table": FRUIT + "\nred big"}, "Row 6 has no class"),
        (OWN | {"table": FRUIT + "\nred big pear" * 200}, "at most 200 rows"),
        (OWN | {"kinds": {"size": "number"}}, "“small” is not one number"),
        (OWN | {"ask": {"colour": "blue"}}, "“blue” is left out"),
    ],
)
def test_doubtful_table_is_explained(link, said):
    assert said in words(screen(**link))


def test_users_text_stays_text():
    document = show("homework", table="<i>x y\n<b>a p\nb q", ask={"<i>x": "<b>a"})
    assert "&lt;i&gt;x" in document.to_html()
    assert "<i>x" not in document.to_html()


@pytest.mark.parametrize("name", BOOK_NAMES)
def test_copy_of_a_book_has_the_books_working(name):
    original = show("homework", book=name)
    copy = show("homework", **after(control(original, "Edit a copy").change))
    assert [table.rows for table in copy.find(Table)] == [table.rows for table in original.find(Table)]


def test_zhous_slip_is_said():
    assert "0.038" in words(show("homework", book="zhou-7.3"))


def test_another_practice_exercise_starts_with_no_working():
    link = {"view": "practice", "practice_working": {"prior/0": "1"}}
    assert after(control(screen(**link), "Another").change, **link) == {"view": "practice", "exercise": 2}


@pytest.mark.parametrize("view", ["own", "book", "practice", "sheets"])
def test_every_control_is_named(view):
    assert all(block.label for block in screen(view=view, **OWN).find(Control | Button))


def test_lecturer_gets_the_sheets_and_the_key_apart():
    document = screen(view="sheets", roster="乙\n甲", class_seed="week 3")
    sheets, key = (ZipFile(BytesIO(download.content())) for download in document.find(Download)[:2])
    assert sheets.namelist() == ["sheets.html", "sheets/1-乙.html", "sheets/2-甲.html"]
    entries = json.loads(key.read("key.json"))
    previewed = [row[1:] for row in document.find(Table)[0].rows[:-1]]
    assert previewed == [list(row.values()) for row in entries[0]["rows"]]


def entry(lecturer, label):
    page = Document("", list(unfolded(lecturer.document.blocks)))
    return control(page, label)


def rosters(lecturer):
    return [(homework.roster, homework.seed) for homework in stored(lecturer.sources)]


def test_each_lecturer_gets_a_seed_of_their_own_that_no_link_holds():
    lecturers = [Visitor("homework", view="sheets") for _ in range(2)]
    for lecturer in lecturers:
        lecturer.change(entry(lecturer, "Roster").change("Ada"))
        assert lecturer.choices.link() == {"data": "scottish", "view": "sheets"}
    assert len({entry(lecturer, "Seed").value for lecturer in lecturers} - {"", "0"}) == 2


def test_no_roster_or_seed_is_lost_to_another():
    lecturer = Visitor("homework", view="sheets")
    for label, text in [("Seed", "one"), ("Roster", "Ada"), ("Roster", "Ada\nBo"), ("Seed", "two"), ("Roster", "Cy")]:
        lecturer.change(entry(lecturer, label).change(text))
    assert dict(without_secrets(Choices({"roster": "Di", "view": "practice"}), lecturer.sources)) == {
        "view": "practice"
    }
    assert rosters(lecturer) == [("Di", "0"), ("Cy", "two"), ("Ada\nBo", "two"), ("Ada\nBo", "one")]
    earlier = entry(lecturer, "Your rosters and seeds")
    lecturer.change(earlier.change(list(earlier.options)[-1]))
    assert (entry(lecturer, "Roster").value, entry(lecturer, "Seed").value) == ("Ada\nBo", "one")


def test_a_file_of_the_page_has_no_seed():
    document = show("homework", view="sheets", roster="Ada", class_seed="hush")
    assert "Ada" in document.to_html()
    assert "hush" not in document.to_html()


def test_a_class_is_marked_with_nothing_in_the_address():
    lecturer = Visitor("homework", view="sheets")

    def shown(kind):
        return [block for block in unfolded(lecturer.document.blocks) if isinstance(block, kind)]

    def mark_their_answers():
        lecturer.change({"view": "sheets"})
        lecturer.change(next(button for button in shown(Button) if button.label == "Mark their answers").change)

    lecturer.change(entry(lecturer, "Roster").change("id,name\n1,Ada\n2,Bo"))
    shown(Download)[0].content()
    lecturer.change(entry(lecturer, "Full marks").change(50))  # after the sheets went out
    mark_their_answers()
    receive = [tool for tool in shown(Tool) if "receive" in tool.arguments][-1].arguments["receive"]
    lecturer.change(partial(receive, lecturer.sources, Item("file", b"id,1\n2,0.99", "answers.csv")))
    assert b"Bo,2,0.0,10" in shown(Download)[0].content()
    assert lecturer.choices.link() == {"data": "scottish", "view": "marks"}
    lecturer.change({"view": "sheets"})
    lecturer.change(entry(lecturer, "Seed").change("next week"))
    mark_their_answers()
    assert "marks.csv" not in [download.file_name for download in shown(Download)]


@pytest.mark.parametrize("name", ["key.json", "week 3/key.json"])
def test_the_key_is_found_in_a_zip(name):
    archive = BytesIO()
    with ZipFile(archive, "w") as folder:
        folder.writestr(name, key_json(assign(["Ada", "Bo"], "s")))
    lecturer = Visitor("homework", view="marks")
    tools = [block for block in unfolded(lecturer.document.blocks) if isinstance(block, Tool)]
    receive = next(tool.arguments["receive"] for tool in tools if "receive" in tool.arguments)
    lecturer.change(partial(receive, lecturer.sources, Item("file", archive.getvalue(), "key.zip")))
    assert "for 2 students" in lecturer.document.to_markdown()


def test_per_cent_without_its_sign_gets_a_hint():
    assert "add the sign %" in words(screen(**OWN, working={"posterior/1": "60"}))
    assert "Every line that you gave is right" in words(screen(**OWN, working={"posterior/1": "60%"}))


def test_density_may_be_above_one():
    link = {"table": "x,k\n1.1,a\n1.2,a\n2.1,b\n2.3,b", "ask": {"x": "1.15"}, "guesses": 2}
    said = words(screen(**link, working={"factor/0/0": "31.4"}))
    assert "first wrong line" in said
    assert "above 1" not in said


@pytest.mark.parametrize("rule", ["none", "laplace"])
def test_advice_on_counting_mentions_the_smoothing(rule):
    said = words(screen(**OWN | {"rule": rule}, working={"factor/0/0": "1/17"}))
    assert ("smoothing is added to the top" in said) == (rule == "laplace")
