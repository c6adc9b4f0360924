from io import BytesIO

import pandas as pd
import pytest

from nbcore import InputError
from nblab.teaching.homework import assign, read_roster


@pytest.mark.parametrize(
    "content",
    [
        "student a\nstudent b\n",
        "\ufeffName\r\nstudent a\r\n\r\n student  b",
        "id,name,group\n1,student a,x\n2,student b,y\n",
        "Week 3\nFirst name;Last name\nstudent;a\nstudent;b\n",
        "学号\t姓名\n01\tstudent a\n02\tstudent b\n",
    ],
)
def test_roster_is_read_as_people_save_it(content):
    assert read_roster(content.encode()).names == ("student a", "student b")


def test_workbook_is_read():
    file = BytesIO()
    pd.DataFrame({"学号": [1, 2], "姓名": ["甲", "乙"]}).to_excel(file, index=False)
    assert read_roster(file.getvalue()).names == ("甲", "乙")


@pytest.mark.parametrize("names", [("007", "010"), ("NA", "None"), ("b, a", "d, c"), ("only",), ("1.10", "1.1")])
def test_names_stay_as_they_are_written(names):
    assert read_roster("\n".join(names).encode()).names == names


def test_repeated_name_is_numbered_with_a_note():
    roster = read_roster("甲\n乙\n甲\n".encode())
    assert roster.names == ("甲", "乙", "甲 (2)")
    assert roster.notes[-1].id == "roster-repeats"


@pytest.mark.parametrize("content", [b"", b"name\n", b"a\n" * 2001])
def test_empty_or_huge_roster_is_refused(content):
    with pytest.raises(InputError):
        read_roster(content)


def students(content):
    roster = read_roster(content if isinstance(content, bytes) else content.encode())
    assert read_roster(roster.text.encode()).students == roster.students  # the app keeps that text
    return [(student.name, student.id) for student in roster.students]


@pytest.mark.parametrize(
    "content",
    [
        'Student,ID,SIS User ID,Q\n,,,Muted\n    Points Possible,,,10\nA,5,071,9\nB,6,072,8\n"Student, Test",7,,',
        'Name,Note,Student ID\nA,"joined late\n\nask, again",071\nB,,072',
        'Name,Note,Student ID\nA,5" tall,071\nB,,072',
        "序号,学号 ID,姓名 Name,成绩\n1,071,A,90\n2,072,B,85",
        "名单\n学号,姓名,,学号,姓名\n071,A,,072,B",
        "Name;ID number;Email address\nA;071;a@example.org\nName;ID number;Email address\nB;072;b@example.org",
    ],
)
def test_an_export_gives_its_students_and_their_numbers(content):
    assert students(content) == [("A", "071"), ("B", "072")]


def test_a_quote_that_is_never_closed_swallows_nobody():
    assert students('Name,Note\nA,"late\nB,') == [("A", ""), ("B", "")]


def test_every_worksheet_is_read_or_named():
    file = BytesIO()
    sheets = {
        "about": {"term": ["spring"]},
        "one": {"学号": [1], "姓名": ["甲"]},
        "empty": {},
        "two": {"学号": [2, 3], "姓名": ["乙", "甲"]},
        "marks": {"姓名": ["乙"], "成绩": [90]},
    }
    with pd.ExcelWriter(file) as book:
        for title, columns in sheets.items():
            pd.DataFrame(columns).to_excel(book, sheet_name=title, index=False)
    roster = read_roster(file.getvalue())
    assert roster.names == ("甲 (1)", "乙", "甲 (3)")
    assert "“about”" in roster.notes[-1]


@pytest.mark.parametrize(
    ("content", "shown", "drawn_as"),
    [
        ("id,name\n71,A\n72,A", ["A (71)", "A (72)"], ["A (71)", "A (72)"]),
        ("序号,学号,姓名\n1,71,A\n2,72,A", ["A (71)", "A (72)"], ["A (1)", "A (2)"]),
        ("name,midterm,id\nA,43,71\nA,91,72", ["A (71)", "A (72)"], ["A (71)", "A (72)"]),
        ("name,essay\nA,43\nA,91", ["A", "A (2)"], ["A (43)", "A (91)"]),
        ("name,group\nA,x\nA,y", ["A (x)", "A (y)"], ["A (x)", "A (y)"]),
        ("id,name\n71,A\n71,A", ["A (71)"], ["A (71)"]),
    ],
)
def test_namesakes_keep_their_exercises_and_show_no_mark(content, shown, drawn_as):
    assert [name for name, _id in students(content)] == shown
    assignments = assign(read_roster(content.encode()).students, "s")
    assert [each.exercise for each in assignments] == [each.exercise for each in assign(drawn_as, "s")]
