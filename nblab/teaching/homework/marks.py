"""A class's answers, from a spreadsheet, as marks with feedback."""

import calendar
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd

from nbcore import InputError
from nbcore.messages import listed, message, quoted
from nbcore.utils.progress import Progress, quiet
from nblab.documents import Sentence, say
from nblab.language import _, translate
from nblab.teaching.homework.assignments import Assignment
from nblab.teaching.homework.checker import Mark
from nblab.teaching.homework.lines import Line
from nblab.teaching.homework.questions import mark_lines
from nblab.teaching.homework.rosters import Rows, identity, read_sheets, tables
from nblab.teaching.homework.write_up import value_text

CREDITED = ("right", "rounded", "follows")
LINE_ID = re.compile(r"(prior|mean|variance|deviation|factor|product|posterior|count|weight)/\d\S*|bias")
# A form tool may put its own question number first, so one that is called a line goes before it.
LINE_NUMBERS = (
    re.compile(r".*?(?:\bline\s*#?|第\s*(?=\d+\s*[行空]))(\d{1,3})(?!\d)"),
    re.compile(r"(?:q|question|answer|response|第|题)?\s*[(#]?(\d{1,3})(?!\d)"),
)
FORM_GRADING = re.compile(r"\[(score|feedback)\]$|^(points|feedback) - ")
WHO = re.compile(r"name|student|pupil|\b[su]?id\b|id$|mail|login|matric|姓|名|[学學考账][号號]|学生|邮")
MONTHS = {name.lower(): str(month) for month, name in enumerate(calendar.month_abbr) if name}
AS_DATE = re.compile(r"\d{4}[-/](\d\d?)[-/](\d\d?)(?:[ T]00:00:00)?|(\d\d?)月(\d\d?)日|(\w{1,3})-(\w{1,3})")

Column = int | str  # a line's number on the sheet, or its id


@dataclass(frozen=True)
class Result:
    """One student's outcome. `lines` are those of their sheet that were collected, by number."""

    assignment: Assignment
    lines: Mapping[int, Line]
    marks: Mapping[str, Mark]  # by id; empty if nothing was handed in

    @property
    def lost(self) -> list[int]:
        """The numbers of the lines that earn nothing."""
        credited = {id for id, mark in self.marks.items() if mark.verdict in CREDITED}
        return [number for number, line in self.lines.items() if line.id not in credited]

    @property
    def points(self) -> float | None:
        """Each line has an equal share, which it also earns if it only carries an earlier error on."""
        if not self.marks:
            return None
        return round(self.assignment.paper.points * (1 - len(self.lost) / len(self.lines)), 2)

    @property
    def first_wrong(self) -> tuple[int, Mark] | None:
        """The first answer that earns nothing, with its number."""
        return next(((n, self.marks[self.lines[n].id]) for n in self.lost if self.lines[n].id in self.marks), None)

    def feedback(self) -> Sentence:
        """For the student."""
        if not self.marks:
            return say(_("Nothing was handed in."))
        said = [
            _("Lines that earn their share: {n} of {lines}.", n=len(self.lines) - len(self.lost), lines=len(self.lines))
        ]
        if self.first_wrong:
            number, mark = self.first_wrong
            fields = {"title": translate(mark.line.title), "value": value_text(mark.line.value)}
            said += [_("Line {n}, {title}, should be {value}.", n=number, **fields), mark.cause or ""]
        if any(mark.verdict == "follows" for mark in self.marks.values()):
            said.append(_("Lines that only carry an error on lose nothing."))
        if blank := [str(n) for n in self.lost if self.lines[n].id not in self.marks]:
            said.append(_("Left blank: {lines}.", lines=", ".join(blank)))
        return say(*said)


@dataclass(frozen=True)
class ClassMarks:
    """A result for each student of the key, and all that a lecturer should look into."""

    results: tuple[Result, ...]
    notes: tuple[str, ...]

    def mistakes(self) -> list[tuple[str | None, int]]:
        """How many students made each mistake, the commonest first. None stands for a wrong line with no cause."""
        made = [[mark.cause for mark in each.marks.values() if mark.verdict == "wrong"] for each in self.results]
        return Counter(cause for causes in made for cause in dict.fromkeys(causes)).most_common()

    def gradebook(self) -> pd.DataFrame:
        """The rows of marks.csv."""
        rows = []
        for result in self.results:
            number, mark = result.first_wrong or ("", None)
            rows.append(
                {
                    "student": result.assignment.student,
                    "id": result.assignment.id,
                    "mark": result.points,
                    "out_of": result.assignment.paper.points,
                    "first_wrong_line": str(number),
                    "cause": str(translate(mark.cause)) if mark and mark.cause else "",
                    "feedback": result.feedback().text,
                }
            )
        return pd.DataFrame(rows)


@dataclass(frozen=True)
class Answers:
    """A spreadsheet's rows: the cells that say who wrote each, and its answers by column."""

    rows: list[tuple[list[str], dict[Column, str]]]
    headings: dict[Column, str]
    notes: list[str]


def read_answers(source: str | Path | bytes) -> Answers:
    """Every worksheet that has a column for a student's name or number, and one for a line."""
    answers = Answers([], {}, [])
    for title, rows in read_sheets(source).items():
        if not _add_sheet(answers, rows):
            answers.notes.append(message("The worksheet {name} holds no answers.", name=quoted(title)))
    if not answers.headings:
        raise InputError(
            message(
                "No answers were found. Head one column “id” or “name”, and the others with the numbers of the sheet’s "
                "lines: 1, 2, 3 and so on."
            )
        )
    return answers


def _add_sheet(answers: Answers, rows: Rows) -> bool:
    for headings, records in tables(rows):
        columns: dict[Column, int] = {}
        who = []
        repeated = []
        for j, heading in enumerate(identity(cell).lower() for cell in headings):
            if FORM_GRADING.search(heading):
                continue
            if (column := _line_of(heading)) is not None:
                repeated += [headings[columns[column]], headings[j]] if column in columns else []
                columns[column] = j
            elif WHO.search(heading):
                who.append(j)
        if not who or not columns:
            continue
        if repeated:
            raise _same_line(*repeated[:2])
        answers.headings.update({column: headings[j] for column, j in columns.items()})
        for cells in records:
            if any(cells[len(headings) :]):
                raise InputError(
                    message(
                        "The row {row} has more cells than there are headings; put an answer with a comma in quotes.",
                        row=quoted(", ".join(cells)),
                    )
                )
            row = cells + [""] * len(headings)
            if given := {column: row[j] for column, j in columns.items() if row[j]}:
                answers.rows.append(([row[j] for j in who if row[j]], given))
        if unused := [quoted(cell) for j, cell in enumerate(headings) if cell and j not in (*who, *columns.values())]:
            answers.notes.append(message("Columns that were not used: {columns}.", columns=listed(unused, 10)))
        return True
    return False


def _same_line(first: str, second: str) -> InputError:
    names = {"first": quoted(first), "second": quoted(second)}
    return InputError(message("The columns {first} and {second} are for the same line; keep one.", **names))


def _line_of(heading: str) -> Column | None:
    """
    >>> [_line_of(heading) for heading in ("3", "q3", "5. line 3", "第3行", "prior/0", "1. your name")]
    [3, 3, 3, 3, 'prior/0', None]
    """
    if LINE_ID.fullmatch(heading):
        return heading
    found = LINE_NUMBERS[0].match(heading) or (None if WHO.search(heading) else LINE_NUMBERS[1].match(heading))
    return int(found[1]) if found else None


def _spellings(text: str) -> Iterator[str]:
    """From the strictest. A spreadsheet drops a number's leading zeros, and names come in either order.

    The last is a name without its accents and punctuation.
    """
    text = identity(text).casefold()
    yield text
    words = text.replace(",", " ").split()
    yield "~" + (text.removesuffix(".0").lstrip("0") if re.fullmatch(r"\d+(\.0)?", text) else " ".join(sorted(words)))
    yield "~~" + "".join(words)
    if re.search("[a-z]", text) and not re.search(r"[\d@]", text):
        letters = ["".join(filter(str.isalpha, unicodedata.normalize("NFKD", word))) for word in words]
        yield "~~~" + " ".join(sorted(letters))


class _Register:
    """Finds the one student whom a row's cells can mean."""

    def __init__(self, assignments: Sequence[Assignment]) -> None:
        self.places: dict[str, set[int]] = defaultdict(set)
        for place, each in enumerate(assignments):
            bare = re.sub(r"( \([^()]*\))+$", "", each.student)
            for text in filter(None, (each.student, bare, each.id, *each.aliases)):
                for spelling in _spellings(text):
                    self.places[spelling].add(place)

    def meant(self, cells: list[str]) -> set[int]:
        """Empty if no cell is known, or if two contradict each other."""
        found = [places for text in (*cells, " ".join(cells)) if (places := self._places(text))]
        return set.intersection(*found) if found else set()

    def _places(self, text: str) -> set[int]:
        return next((self.places[spelling] for spelling in _spellings(text) if spelling in self.places), set())


def mark_class(assignments: Sequence[Assignment], answers: Answers, progress: Progress = quiet) -> ClassMarks:
    """Of a student's several rows the last counts. No row and no student is dropped without a note."""
    register = _Register(assignments)
    handed_in: dict[int, dict[Column, str]] = {}
    unknown, repeated, dates, unreadable = [], [], [], []
    for cells, given in answers.rows:
        places = register.meant(cells)
        if len(places) != 1:
            unknown.append(", ".join(cells) or "? " + ", ".join(given.values()))
            continue
        (place,) = places
        if place in handed_in:
            repeated.append(assignments[place].student)
        handed_in[place] = given
    results = []
    used: set[Column] = set()
    is_partial = False
    for place, assignment in enumerate(assignments):
        asked = assignment.paper.lines(assignment.exercise)
        lines, typed = {}, {}
        for number, line in enumerate(asked, 1):
            columns = [column for column in (number, line.id) if column in answers.headings]
            if len(columns) > 1:
                raise _same_line(*(answers.headings[column] for column in columns))
            if columns:
                used.add(columns[0])
                lines[number] = line
                text = handed_in.get(place, {}).get(columns[0], "")
                typed[line.id] = _undated(text, line)
                dates += [assignment.student] if typed[line.id] != text else []
        is_partial |= len(lines) < len(asked)
        marks = mark_lines(assignment.exercise, asked, typed) if place in handed_in else {}
        marks = _without_credit_for_guesses(marks, typed)
        unreadable += [assignment.student for mark in marks.values() if mark.verdict == "unreadable"]
        results.append(Result(assignment, lines, marks))
        progress((place + 1) / len(assignments))
    lists = {
        message("Not marked, since they match no one student of the key: {names}."): unknown,
        message("Handed in more than once, and marked on the last row: {names}."): repeated,
        message("Handed in nothing: {names}."): [each.assignment.student for each in results if not each.marks],
        message("Gave an answer that is not a number, which earns nothing: {names}."): unreadable,
        message("A spreadsheet turned fractions into dates, which were read as fractions again: {names}."): dates,
        message("No sheet has a line for these columns: {names}."): [
            heading for column, heading in answers.headings.items() if column not in used
        ],
    }
    notes = [said.filled(names=_all(names)) for said, names in lists.items() if names]
    if is_partial:
        notes.append(message("Some lines have no column, so the points are shared among those that have one."))
    return ClassMarks(tuple(results), (*notes, *answers.notes))


def _without_credit_for_guesses(marks: Mapping[str, Mark], typed: Mapping[str, str]) -> dict[str, Mark]:
    """One number in every box is no working, nor are posteriors alone. So neither carries an error on."""
    if len(marks) > 1 and len({typed[id] for id in marks}) == 1:
        faults = [id for id, mark in marks.items() if mark.verdict in ("wrong", "follows")]
        return {**marks, **{id: Mark(marks[id].line, "wrong") for id in faults}}
    wrong = [mark for mark in marks.values() if mark.verdict == "wrong"]
    if wrong and all(mark.line.step == "posterior" for mark in marks.values()):
        carried = [id for id, mark in marks.items() if mark.verdict == "follows"]
        return {**marks, **{id: replace(wrong[0], line=marks[id].line) for id in carried}}
    return dict(marks)


def _all(names: list[str]) -> str:
    return ", ".join(f"“{name}”" for name in dict.fromkeys(names))


def _undated(text: str, line: Line) -> str:
    """A spreadsheet saves 3/8 as 8 March or as 3 August, by its country.

    >>> line = Line("prior/0", "prior", "", "", 0.375)
    >>> [_undated(text, line) for text in ("2026-03-08", "3-Aug", "3月8日", "1-0")]
    ['3/8', '3/8', '3/8', '1-0']
    """
    found = AS_DATE.fullmatch(text)
    parts = [part.lower() for part in found.groups() if part] if found else []
    if not found or (found[5] and not MONTHS.keys() & parts):
        return text
    numbers = [MONTHS.get(part, part) for part in parts]
    if not all(number.isdecimal() for number in numbers):
        return text
    small, large = sorted(map(int, numbers))
    return f"{large}/{small}" if line.value > 1 else f"{small}/{large}"
