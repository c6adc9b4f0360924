"""Homework without a screen: exercises, their working, a checker that names mistakes, and a sheet for each student.

Every result is frozen. Bad input raises `InputError`. Titles, notes, causes and the values of the `…_NAMES` tables and
of VERDICTS are messages, to be translated when shown; their fields may hold a user's own text, to be escaped.

Getting an exercise
    Exercise(columns, kinds, target, rows, query, rule)   a table from paper; kinds are keys of COLUMN_KINDS
    printed.understand(choices).exercise(rule)            a question as it was pasted, in any form
    RULES[id], RULE_NAMES[id], Rule(alpha, class_alpha, ddof, …)
    book(id).exercise, .title, .notes                     ids are keys of BOOK_NAMES
    practice(seed, kind, zero, rule)
    shown(exercise, text)                                 a name or a cell, translatable if the exercise is generated

Its working: `solve(exercise)` has `.lines`, `[id]`, `.posterior`, `.winners` and `.notes`. With k the position of the
class in `exercise.classes`, and j that of the column, a `Line`'s id is one of
    prior/k
    mean/k/j, variance/k/j, deviation/k/j                 for a number
    factor/k/j                                            for a category or a number
    factor/k/j/word                                       for text
    product/k, posterior/k

Checking: `check(exercise, {id: typed text})` has `.marks`, `.first_wrong` and `.all_right`. A `Mark` has its `.line`
(whose `.top_rows` and `.bottom_rows` are the rows to count), a `.verdict` (a key of VERDICTS) and a `.cause`, which is
None unless a usual mistake gives the number, and not by chance. `lines.CAUSES` has the causes, each with an `.id`, and
`working.lines_with(exercise, slip)` the lines that a slip leads to. The fewer lines and digits are given, the more
passes for rounding.

For a class: `assign(read_roster(file).students, seed, kind, zero, rule, Paper(title, points, questions))` gives an
`Assignment` for each student. `key_json` writes them as the key, `read_key` reads it, and
`mark_class(assignments, read_answers(file))` gives the marks.
No practice seed gives a roster's exercise, but whoever has the seed and a name
can draw that sheet again: keep the seed off the sheets.

>>> exercise = book("lihang-4.2").exercise
>>> solve(exercise).posterior
{'-1': Fraction(28, 43), '1': Fraction(15, 43)}
>>> check(exercise, {"posterior/0": "75%"}).first_wrong.cause.id
'no-smoothing'
"""

from nblab.state.links.params import BOOK_NAMES, KIND_NAMES, RULE_NAMES
from nblab.teaching.homework.assignments import Assignment, assign, key_json, read_key
from nblab.teaching.homework.checker import VERDICTS, Mark, Marking, check
from nblab.teaching.homework.exercise import RULES, Exercise, Rule, shown
from nblab.teaching.homework.generator import Book, book, practice
from nblab.teaching.homework.lines import Line
from nblab.teaching.homework.marks import ClassMarks, mark_class, read_answers
from nblab.teaching.homework.questions import Paper
from nblab.teaching.homework.rosters import Roster, read_roster
from nblab.teaching.homework.working import Working, solve

__all__ = [
    "BOOK_NAMES", "KIND_NAMES", "RULES", "RULE_NAMES", "VERDICTS", "Assignment", "Book", "ClassMarks", "Exercise",
    "Line", "Mark", "Marking", "Paper", "Roster", "Rule", "Working", "assign", "book", "check", "key_json",
    "mark_class", "practice", "read_answers", "read_key", "read_roster", "shown", "solve",
]  # fmt: skip
