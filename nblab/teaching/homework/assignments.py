"""A different exercise for each student, and the key to them all as a file that can be read back."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from secrets import token_hex
from typing import Annotated, Any

import msgspec

from nbcore import InputError
from nbcore.messages import message
from nblab.teaching.homework.exercise import RULES, Exercise, Rule
from nblab.teaching.homework.generator import Dice, draw
from nblab.teaching.homework.questions import Paper
from nblab.teaching.homework.rosters import MAX_ROSTER_STUDENTS, Student, distinct, identity
from nblab.teaching.homework.working import solve

USUAL_PAPER = Paper()


@dataclass(frozen=True)
class Assignment:
    """A student's exercise. The seed is for the key, and no sheet may show it."""

    student: str
    exercise: Exercise
    seed: str = field(default="", repr=False, compare=False)
    id: str = ""
    aliases: tuple[str, ...] = ()
    paper: Paper = USUAL_PAPER


def random_seed() -> str:
    """64 bits, since a student can test guesses against their own sheet."""
    return token_hex(8)


def drawing_order(student: Student) -> str:
    """What the dice know a student by. Exercises are drawn in this order, so a clash is settled alike in any roster."""
    return identity(student.drawn_as or student.name)


def assign(
    names: Sequence[str | Student],
    seed: int | str,
    kind: str = "category",
    zero: bool = False,
    rule: Rule = RULES["laplace"],
    paper: Paper = USUAL_PAPER,
) -> list[Assignment]:
    """An exercise for each name, or each of a roster's students, in order. See `practice` for the other arguments.

    An exercise depends on the seed and the student's name, not on the rest of the roster, unless two would be the same.

    >>> [assignment.student for assignment in assign(["甲", "乙", "甲"], seed="week 3")]
    ['甲', '乙', '甲 (2)']
    """
    paper.check_suits(kind, zero, rule)
    students = [name for name in names if isinstance(name, Student)]
    students = students or [Student(name) for name in distinct(list(map(str, names)))]
    seed = str(seed).strip()
    exercises = {}
    taken = set()
    for student in sorted(students, key=drawing_order):
        dice = Dice("roster", seed, kind, drawing_order(student))
        exercise = draw(dice, kind, zero, rule)
        while _content(exercise) in taken:
            exercise = draw(dice, kind, zero, rule)
        taken.add(_content(exercise))
        exercises[student] = exercise
    return [Assignment(each.name, exercises[each], seed, each.id, each.aliases, paper) for each in students]


def _content(exercise: Exercise) -> tuple[Any, ...]:
    return tuple(sorted(exercise.rows)), exercise.query


class KeyEntry(msgspec.Struct, kw_only=True):
    """A student's part of key.json, as far as marking needs it. The defaults are for keys that lack a field."""

    student: str
    id: str = ""
    aliases: tuple[str, ...] = ()
    seed: str | int = ""
    rows: list[dict[str, str | float]]
    target: str
    query: dict[str, str | float]
    alpha: float
    class_alpha: float
    kinds: dict[str, str] = {}
    ddof: int = 0
    title: str = USUAL_PAPER.title
    points: float = USUAL_PAPER.points
    questions: tuple[str, ...] = USUAL_PAPER.questions

    def assignment(self) -> Assignment:
        def cells(record: dict[str, str | float], names: Sequence[str]) -> tuple[str, ...]:
            return tuple(f"{cell:.12g}" if isinstance(cell := record[name], float) else cell for name in names)

        columns = tuple(self.query)
        kinds = tuple(self.kinds.get(name, "category") for name in columns)
        rows = tuple(cells(row, [*columns, self.target]) for row in self.rows)
        rule = Rule(Fraction(str(self.alpha)), Fraction(str(self.class_alpha)), self.ddof)
        exercise = Exercise(columns, kinds, self.target, rows, cells(self.query, columns), rule, story=True)
        paper = Paper(self.title, self.points, self.questions)
        return Assignment(self.student, exercise, str(self.seed), self.id, self.aliases, paper)


def read_key(content: bytes) -> list[Assignment]:
    """The assignments of a key.json.

    >>> given = assign(["甲"], seed=1, kind="number")
    >>> read_key(key_json(given).encode()) == given
    True
    """
    entries = Annotated[list[KeyEntry], msgspec.Meta(min_length=1, max_length=MAX_ROSTER_STUDENTS)]
    try:
        return [entry.assignment() for entry in msgspec.json.decode(content.decode("utf-8-sig"), type=entries)]
    except (msgspec.DecodeError, UnicodeError, KeyError) as error:
        raise InputError(message("This is not a homework key. Give the key.json that came with the sheets.")) from error


def key_json(assignments: Sequence[Assignment]) -> str:
    """The text of key.json, to be saved as UTF-8. A posterior with a Gaussian in it has no exact fraction: it is given
    as a decimal, which `Fraction` reads too. `kinds` and `ddof` are there only where the answer needs them.
    """
    return json.dumps([_entry(assignment) for assignment in assignments], ensure_ascii=False, indent=1) + "\n"


def _entry(assignment: Assignment) -> dict[str, Any]:
    exercise = assignment.exercise
    posterior = solve(exercise).posterior
    entry = {
        "student": assignment.student,
        "id": assignment.id,
        "seed": assignment.seed,
        "rows": exercise.records(),
        "target": exercise.target,
        "query": exercise.query_record(),
        "alpha": _plain(exercise.rule.alpha),
        "class_alpha": _plain(exercise.rule.class_alpha),
        "posterior": {label: str(p) if isinstance(p, Fraction) else f"{p:.12g}" for label, p in posterior.items()},
        **vars(assignment.paper),
    }
    if assignment.aliases:
        entry["aliases"] = assignment.aliases
    if set(exercise.kinds) != {"category"}:
        entry["kinds"] = dict(zip(exercise.columns, exercise.kinds, strict=True))
    if "number" in exercise.kinds:
        entry["ddof"] = exercise.rule.ddof
    return entry


def _plain(number: Fraction) -> int | float:
    return int(number) if number.denominator == 1 else float(number)
