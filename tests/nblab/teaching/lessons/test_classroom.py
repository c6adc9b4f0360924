"""A class, without a screen: what the projector and the phones are shown."""

import csv
import json
from io import StringIO

import pytest
from views import words
from visitors import Visitor

from nbcore import InputError
from nblab.documents import Code, Download, Figure, Menu, Tool
from nblab.documents.document import Document
from nblab.export_menu import figures
from nblab.language import use_language
from nblab.state.rooms import Lectern, Rooms
from nblab.state.storage.lessons import load_lessons
from nblab.state.study.sources import DataSources
from nblab.teaching.lessons.classroom import phone_state, take_answer
from nblab.teaching.lessons.steps import to_step

LESSONS = load_lessons()[0]


def at_step(rooms, browser, lesson, step, address="https://lab.example"):
    visitor = Visitor("lessons", DataSources(lectern=Lectern(rooms, browser, address, "127.0.0.1")))
    return visitor.change(to_step(lesson, LESSONS[lesson], step, False, visitor.choices))


def projected(lecturer):
    """Turns the phones to the step, as drawing it does, and gives the parts that follow the answers."""
    polls = [tool.arguments for tool in lecturer.document.find(Tool) if tool.name == "poll"]
    for poll in polls:
        poll["room"].show(poll["slide"])
    return Document("", [block for poll in polls for block in poll["view"]()])


def started(lesson, step):
    rooms = Rooms()
    lecturer = at_step(rooms, "lecturer", lesson, step).click("Start a class").click("Begin")
    projected(lecturer)
    return lecturer, rooms.of("lecturer")


def answer(room, student, text):
    take_answer(room, student, phone_state(room, student)["box"]["question"], text)


def test_the_projector_counts_then_spreads_then_reveals():
    lecturer, room = started("counts", 3)
    for student, text in enumerate(["0.5", "0.5", "0.7", "0.7"]):
        answer(room, str(student), text)
    phone_state(room, "silent")
    assert words(projected(lecturer)) == "4 of 5 have answered."
    spread = projected(lecturer.click("Show answers"))
    assert "The median guess is 0.6." in words(spread)
    assert "0.8" not in json.dumps([spread.find(Figure)[0].columns(), phone_state(room, "0")])
    assert projected(lecturer.click("Reveal")).find(Figure)[0].columns()["truth"]["_text"] == ["Answer: 0.8076"]
    assert phone_state(room, "2")["status"] == "You guessed <b>0.7</b>; the answer is <b>0.8076</b>."
    assert "box" not in phone_state(room, "2")


def test_the_chart_of_the_guesses_is_among_the_pages_figures_once_it_is_shown():
    lecturer, room = started("counts", 3)
    answer(room, "first", "0.5")
    assert "The class's answers" not in words(Document("", list(figures(lecturer.document.blocks))))
    lecturer.click("Show answers")
    assert "The class's answers" in words(Document("", list(figures(lecturer.document.blocks))))


def test_the_answers_to_every_question_so_far_can_be_downloaded():
    lecturer, room = started("zero", 2)
    answer(room, "first", "1/2")
    answer(room, "second", "0")
    for button in ("Show answers", "Reveal", "Next", "Next"):
        projected(lecturer.click(button))
    answer(room, "second", "1")
    file = lecturer.find("Answers", Download).content()
    rows = list(csv.reader(StringIO(file.decode("utf-8-sig"))))[1:]
    assert [row[2:] for row in rows] == [["1", "0.5", "0.0", "0"], ["2", "0.0", "0.0", "1"], ["2", "No", "Yes", "0"]]
    assert "Is the veto gone?" in rows[2][1]


def test_changing_the_language_during_a_question_keeps_its_answers():
    lecturer, room = started("counts", 3)
    answer(room, "phone", "0.5")
    with use_language("zh"):
        projected(lecturer.change({"lang": "zh"}))
    assert phone_state(room, "phone")["answer"] == 0.5
    assert not phone_state(room, "phone")["title"].isascii()


def test_a_wild_guess_is_counted_beside_the_chart():
    lecturer, room = started("smoothing", 1)
    for student, text in enumerate(["3", "4", "4", "5", "8000"]):
        answer(room, str(student), text)
    assert "The median guess is 4. 1 guess lies off the chart." in words(projected(lecturer.click("Show answers")))


@pytest.mark.parametrize("text", ["", "nan", "1e999", "2", "-1", "0.5", "<b>"])
def test_what_is_none_of_the_options_is_not_counted(text):
    step = next(n for n, step in enumerate(LESSONS["absent-words"].steps, 1) if step.options)
    lecturer, room = started("absent-words", step)
    with pytest.raises(InputError):
        answer(room, "phone", text)
    answer(room, "other", "1")
    assert projected(lecturer.click("Show answers")).tables[0]["students"].tolist() == [0, 1]


@pytest.mark.slow
@pytest.mark.parametrize("lesson", LESSONS)
def test_every_question_of_every_lesson_can_be_answered_and_revealed(lesson):
    for number, step in enumerate(LESSONS[lesson].steps, 1):
        if step.options or step.guess != "":
            lecturer, room = started(lesson, number)
            answer(room, "phone", "1")
            assert projected(lecturer.click("Show answers").click("Reveal")).charts[0].to_dict()
            assert "You guessed" in phone_state(room, "phone")["status"]


def test_another_browser_with_the_lecturers_address_steers_nothing():
    lecturer, room = started("counts", 1)
    other = at_step(lecturer.sources.lectern.rooms, "student", "counts", 3).change({"room": room.code})
    assert projected(other.click("Reveal")).blocks == []
    assert "was started in another browser" in other.text
    assert phone_state(room, "phone")["title"] == "1 of 4: The prior"


def test_a_class_goes_on_into_another_lesson_and_stays_out_of_a_copied_link():
    lecturer, room = started("counts", 4)
    projected(lecturer.click("Next lesson"))
    assert phone_state(room, "phone")["title"].startswith("1 of")
    assert room.code not in lecturer.document.find(Code)[-1].source
    _warning, buttons = lecturer.find("End the class", Menu).opened()
    _download, end = buttons.blocks
    assert "room" not in lecturer.change(end.change).choices
    assert lecturer.sources.lectern.rooms.find(room.code) is None


@pytest.mark.parametrize(("address", "is_told"), [("http://localhost:8501", True), ("http://192.168.1.7:8501", False)])
def test_a_server_for_this_computer_alone_says_how_to_open_it(address, is_told):
    lecturer = at_step(Rooms(), "lecturer", "counts", 1, address)
    assert ("Phones cannot join" in [menu.label for menu in lecturer.document.find(Menu)]) == is_told
    lecturer.click("Start a class")
    assert ("without a password" in lecturer.text) == is_told
    assert ("nblab --host 0.0.0.0" in [code.source for code in lecturer.document.find(Code)]) == is_told
