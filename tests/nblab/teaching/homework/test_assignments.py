import json
from fractions import Fraction
from pathlib import Path

import pytest

from nblab.teaching.homework import KIND_NAMES, RULES, assign, key_json, practice
from tests.nblab.teaching.homework.student import Student

NAMES = [f"student {n}" for n in range(12)]
# Sheets that were given out must be drawn again in every release. Never write this file anew.
GOLDEN = Path(__file__).with_name("golden.json")


def drawn():
    """Each sort of exercise, for a roster and for practice, as its rows and query."""
    found = {}
    for kind in KIND_NAMES:
        for rule in RULES:
            for zero in (False, True):
                sheet = assign(["甲"], "week 3", kind, zero, RULES[rule])[0].exercise
                for source, exercise in {"roster": sheet, "practice": practice(1, kind, zero, RULES[rule])}.items():
                    lines = [(*exercise.columns, exercise.target), *exercise.rows, exercise.query]
                    found[f"{source} {kind} {rule} {zero}"] = ";".join(map(",".join, lines))
    return found


def test_seed_gives_the_same_exercises_in_every_release():
    assert drawn() == json.loads(GOLDEN.read_text("utf-8"))


@pytest.mark.parametrize("zero", [False, True])
@pytest.mark.parametrize("kind", KIND_NAMES)
def test_exercises_differ_and_are_small_with_no_tie_and_the_zero_asked_for(kind, zero):
    exercises = [assignment.exercise for assignment in assign(NAMES[:6], 1, kind, zero, RULES["none"])]
    assert len(set(exercises)) == 6
    for exercise in exercises:
        answers = Student(exercise).answers
        assert len(exercise.rows) <= 10
        assert abs(Fraction(answers["posterior/0"]) - 0.5) > 0.05
        assert sum(text == "0" for id, text in answers.items() if id.startswith("factor")) == zero


def test_late_student_changes_nobody_elses_sheet():
    assert assign(["late", *NAMES], 1)[1:] == assign(NAMES, 1)


def test_another_seed_gives_other_sheets():
    assert not set(assign(NAMES, 1)) & set(assign(NAMES, 2))


def test_key_holds_exact_posteriors():
    assignments = assign(NAMES, 1)
    for assignment, entry in zip(assignments, json.loads(key_json(assignments)), strict=True):
        answers = Student(assignment.exercise).answers
        assert list(entry["posterior"].values()) == [answers["posterior/0"], answers["posterior/1"]]
