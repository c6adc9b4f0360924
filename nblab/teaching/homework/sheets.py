"""A lecturer's sheets and key, as documents and as files."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from math import ceil

import pandas as pd

from nbcore.tables import to_csv
from nblab.documents import Blocks, Group, Heading, Table, b, say
from nblab.documents.controls import file_name
from nblab.documents.document import Document
from nblab.formats import number
from nblab.language import _, translate
from nblab.teaching.homework.assignments import Assignment, key_json
from nblab.teaching.homework.exercise import shown
from nblab.teaching.homework.lines import Line
from nblab.teaching.homework.questions import Paper, is_working, terms_of
from nblab.teaching.homework.working import solve
from nblab.teaching.homework.write_up import answer, arithmetic, rows_table, rule_sentence, task, value_text

SHEETS_FOLDER = "sheets"
ANSWERS_FILE = "answers.csv"
BLANK = "_" * 14
SUMMARY_ROWS = 30  # as many as a page holds
MAX_SUMMARY_COLUMNS = 4


def title_of(paper: Paper) -> str:
    return " ".join("".join(c if c.isprintable() else " " for c in paper.title).split()) or _("Naive Bayes homework")


def _named(assignment: Assignment) -> str:
    """A namesake's name has their number already."""
    if not assignment.id or f"({assignment.id})" in assignment.student:
        return assignment.student
    return f"{assignment.student} ({assignment.id})"


def instructions(assignment: Assignment) -> Blocks:
    """The table, its rule, and what is asked of it."""
    exercise, questions = assignment.exercise, assignment.paper.questions
    if "posterior" in questions:
        yield task(exercise)
    yield rows_table(exercise)
    yield rule_sentence(exercise)
    if "counts" in questions:
        yield say(
            _("The smoothed count û is α plus the count in the class, with α = {alpha}.", alpha=exercise.rule.alpha)
        )
    if "weights" in questions:
        first, second = (translate(shown(exercise, label)) for label in exercise.classes)
        features = {
            "category": _("Each value has its own x, which is 1 if the row has that value and 0 if not."),
            "counts": _("Each word’s x is the number of times that it occurs."),
            "presence": _("Each word’s x is 1 if it is present and 0 if not."),
        }
        odds = _("Write ln(p({second} | x) / p({first} | x)) as b + w·x.", first=first, second=second)
        yield say(
            odds, features[exercise.kinds[0]], exercise.kinds[0] != "presence" and _("b comes from the priors alone.")
        )


def sheet(assignment: Assignment) -> Blocks:
    """One student's page. It holds no seed, no link and no answer."""
    yield Heading(f"{title_of(assignment.paper)} · {_named(assignment)}")
    yield from instructions(assignment)
    yield say(
        _("Fill in each line, as a fraction or to three significant digits, and show your working."),
        _("Points: {points}, shared equally among the lines.", points=number(assignment.paper.points)),
    )
    lines = enumerate(assignment.paper.lines(assignment.exercise), 1)
    cells = [[f"{place}. {translate(line.title)}", BLANK] for place, line in lines]
    yield _across([_("line"), _("answer")], cells, 2)


def _across(head: list[str], rows: list[list[str]], columns: int) -> Table:
    """A long table in several columns, to be read downwards."""
    height = ceil(len(rows) / columns)
    rows = rows + [[""] * len(head)] * (height * columns - len(rows))
    return Table(head * columns, [[cell for row in rows[i::height] for cell in row] for i in range(height)], wraps=True)


def sheets(assignments: Sequence[Assignment]) -> Document:
    """The students' sheets, each on a printed page of its own."""
    return Document(title_of(assignments[0].paper), [Group(sheet(each), "own-page") for each in assignments])


def key(assignments: Sequence[Assignment]) -> Document:
    """Every student's answer on the first page, then each worked solution on a page of its own."""
    seeds = dict.fromkeys(assignment.seed for assignment in assignments)
    again = [say(_("The seed {seed} makes these sheets again. Keep it from the students.", seed=b(s))) for s in seeds]
    answers = [[assignment.student, _short_answer(assignment)] for assignment in assignments]
    summary = _across([_("student"), _("answer")], answers, min(ceil(len(answers) / SUMMARY_ROWS), MAX_SUMMARY_COLUMNS))
    worked = ([Heading(_named(each)), *instructions(each), *solution(each)] for each in assignments)
    pages = [Group([*again, summary], "own-page dense"), *(Group(page, "own-page") for page in worked)]
    return Document(_("Key: {title}", title=title_of(assignments[0].paper)), pages)


def _short_answer(assignment: Assignment) -> str:
    """The likeliest class and its probability or, if those are not asked, the last line."""
    if "posterior" not in assignment.paper.questions:
        last = assignment.paper.lines(assignment.exercise)[-1]
        return f"{translate(last.title)} = {number(float(last.value))}"
    working = solve(assignment.exercise)
    winner = working.winners[0]
    return f"{translate(shown(assignment.exercise, winner))} {float(working.posterior[winner]):.3f}"


def solution(assignment: Assignment) -> Blocks:
    """The answer, and each line's arithmetic under its number on the sheet."""
    working = solve(assignment.exercise)
    by_id = {line.id: line for line in working.lines}
    yield answer(assignment.exercise, working)
    rows = [
        [f"{place}. {translate(line.title)}", _arithmetic(line, by_id), value_text(line.value)]
        for place, line in enumerate(assignment.paper.lines(assignment.exercise), 1)
    ]
    yield Table([_("line"), _("working"), _("result")], rows, wraps=True)


def _arithmetic(line: Line, by_id: dict[str, Line]) -> str:
    if is_working(line):
        return arithmetic(line, by_id)
    if line.step == "count":
        return f"{line.value - Fraction(line.constants[0])} + {line.constants[0]}"
    terms = terms_of([by_id[id].value for id in line.inputs], line.constants)
    return " ".join(f"{'+' if sign > 0 else '−'} ln({p})" for p, sign in terms).removeprefix("+ ")


def student_files(assignments: Sequence[Assignment]) -> Iterator[tuple[str, str]]:
    """The path and text of all the sheets in one file, and of each alone. A number keeps like names apart."""
    together = sheets(assignments)
    yield "sheets.html", together.to_html()
    digits = len(str(len(assignments)))
    for place, (assignment, page) in enumerate(zip(assignments, together.blocks, strict=True), 1):
        name = file_name(f"{place:0{digits}} {assignment.student}", "html")
        yield f"{SHEETS_FOLDER}/{name}", Document(together.title, [page]).to_html()


def key_files(assignments: Sequence[Assignment]) -> Iterator[tuple[str, str]]:
    """The path and text of the key to read, the key for a program, and a spreadsheet for the answers."""
    yield "key.html", key(assignments).to_html()
    yield "key.json", key_json(assignments)
    most = max(len(each.paper.lines(each.exercise)) for each in assignments)
    rows = [[each.student, each.id, *[""] * most] for each in assignments]
    yield ANSWERS_FILE, to_csv(pd.DataFrame(rows, columns=["student", "id", *range(1, most + 1)])).decode()
