import re
from fractions import Fraction
from math import log
from xml.etree import ElementTree

import numpy as np
import pytest
from sklearn.naive_bayes import BernoulliNB, MultinomialNB

from nbcore import InputError
from nblab.teaching.homework import (
    KIND_NAMES,
    RULES,
    Paper,
    assign,
    key_json,
    mark_class,
    read_answers,
    read_key,
    read_roster,
)
from nblab.teaching.homework.moodle import moodle_xml
from tests.nblab.teaching.homework.student import Student

ROSTER = "id,name,email\n071,Ann One,a@example.org\n072,Bo Two,b@example.org\n073,甲,\n074,甲,"
EVERYTHING = Paper("Week 3", 20, ("posterior", "counts", "weights"))


def key(**settings):
    return read_key(key_json(assign(read_roster(ROSTER.encode()).students, "s", **settings)).encode())


def marked(assignments, *rows):
    return mark_class(assignments, read_answers("\n".join(",".join(map(str, row)) for row in rows).encode()))


def one_result(assignment, answers):
    lines = assignment.paper.lines(assignment.exercise)
    row = [answers.get(line.id, "") for line in lines]
    return marked([assignment], ["id", *range(1, len(lines) + 1)], [assignment.id, *row]).results[0]


@pytest.mark.parametrize("kind", KIND_NAMES)
def test_right_working_earns_every_point(kind):
    for assignment in key(kind=kind):
        assert one_result(assignment, Student(assignment.exercise, pen="three digits").answers).points == 10


def test_a_carried_error_costs_once():
    assignment = key(paper=Paper(points=12))[0]
    answers = {id: Fraction(text) for id, text in Student(assignment.exercise).answers.items()}
    answers["prior/0"] /= 7
    answers["product/0"] /= 7
    for k in "01":
        answers[f"posterior/{k}"] = answers[f"product/{k}"] / (answers["product/0"] + answers["product/1"])
    result = one_result(assignment, answers)
    assert (result.points, result.lost) == (11, [1])
    del answers["posterior/1"]
    assert one_result(assignment, answers).feedback().text.endswith("Left blank: 12.")


@pytest.mark.parametrize("number", [0, 1])
def test_one_number_in_every_box_earns_nothing_and_has_no_cause(number):
    for assignment in key():
        result = one_result(assignment, dict.fromkeys(Student(assignment.exercise).answers, number))
        assert result.points == 0
        assert not any(mark.cause for mark in result.marks.values())


def test_wrong_posteriors_earn_nothing_for_summing_to_one():
    assert marked(key(), ["id", 11, 12], [71, "0.001", "0.999"]).results[0].points == 0


def test_names_are_found_without_their_accents_and_punctuation():
    assignments = assign(read_roster("name\nAnn O'Neil\nJosé Núñez\nLéa Roy\nLèa Roy".encode()).students, "s")
    marks = marked(assignments, ["name", 1], *([name, 9] for name in ("ann o’neil", "Nunez Jose", "Lea Roy")))
    assert [result.points for result in marks.results] == [0, 0, None, None]


def test_mistakes_are_counted_by_student():
    assignments = key()
    mistakes = ["no-prior", "no-smoothing", "no-smoothing", None]
    work = [Student(each.exercise, mistake).answers for each, mistake in zip(assignments, mistakes, strict=True)]
    rows = [[each.id, *(answers[id] for id in work[3])] for each, answers in zip(assignments, work, strict=True)]
    marks = marked(assignments, ["id", *work[3]], *rows)
    assert [(cause.id, count) for cause, count in marks.mistakes()] == [("no-smoothing", 2), ("no-prior", 1)]
    assert "left out the prior" in marks.gradebook()["cause"][0]


def test_nobody_is_dropped_or_taken_for_another():
    assignments = key()
    right = Student(assignments[0].exercise).answers["prior/0"]
    rows = [
        ("", 71, 0.01),
        ('"one, ann"', "", right),
        ("甲", "", 0.5),
        ("Bo Two", 73, 0.5),
        ("Cy", 99, 0.5),
        ("甲", 74, 0),
    ]
    marks = marked(assignments, ["1. Your name", "2. Student number", "3. Line 1"], *rows)
    assert [result.points for result in marks.results] == [10, None, None, 0]
    unknown, repeated, absent = (re.findall("“(.*?)”", note) for note in marks.notes[:3])
    assert (unknown, repeated, absent) == (["甲", "Bo Two, 73", "Cy, 99"], ["Ann One"], ["Bo Two", "甲 (073)"])


def test_a_form_with_its_own_columns_and_a_fraction_saved_as_a_date():
    assignments = key()
    prior = Fraction(Student(assignments[1].exercise).answers["prior/0"])
    row = ["9:00", "B@example.org", f"2026-{prior.numerator:02}-{prior.denominator:02}", "0/0"]
    assert marked(assignments, ["Timestamp", "Email Address", "Q1", "Q1 [Score]"], row).results[1].points == 10


@pytest.mark.parametrize("text", ["id,1,prior/0\n71,0.5,0.5", "id,1,Q1\n71,1,1", "id,1\n71,0,5", "who,what\n71,1"])
def test_doubtful_columns_are_refused(text):
    with pytest.raises(InputError):
        mark_class(key(), read_answers(text.encode()))


@pytest.mark.parametrize(("kind", "Model"), [("counts", MultinomialNB), ("presence", BernoulliNB)])
def test_counts_and_weights_are_scikit_learns(kind, Model):
    for assignment in key(kind=kind, paper=EVERYTHING):
        rows = assignment.exercise.rows
        words = sorted({word for text, _label in rows for word in text.split()})
        model = Model().fit([[text.split().count(word) for word in words] for text, _ in rows], [y for _, y in rows])
        odds = np.diff(model.predict_log_proba(np.vstack([np.zeros(5), np.eye(5)])))[:, 0]
        answers = Student(assignment.exercise).answers | {"bias": f"{odds[0]:.3f}"}
        for j, word in enumerate(words):
            answers[f"weight/0/{word}"] = f"{odds[j + 1] - odds[0]:.3f}"
            answers |= {f"count/{k}/0/{word}": model.feature_count_[k, j] + 1 for k in (0, 1)}
        assert one_result(assignment, answers).points == 20


def test_a_bias_follows_the_students_own_priors_or_has_a_cause():
    assignment = key(paper=EVERYTHING)[0]
    carried = one_result(assignment, {"prior/0": "0.1", "prior/1": "0.9", "bias": f"{log(9):.2f}"})
    assert carried.marks["bias"].verdict == "follows"
    priors = [Fraction(Student(assignment.exercise).answers[f"prior/{k}"]) for k in "01"]
    assert one_result(assignment, {"bias": f"ln({priors[1] / priors[0]})"}).marks["bias"].verdict == "right"
    assert (
        one_result(assignment, {"bias": f"{log(priors[1] / priors[0], 10):.3f}"}).marks["bias"].cause.id == "other-base"
    )


@pytest.mark.parametrize("settings", [{"kind": "number"}, {"zero": True, "rule": RULES["none"]}])
def test_weights_that_do_not_exist_are_not_set(settings):
    with pytest.raises(InputError):
        key(paper=EVERYTHING, **settings)


@pytest.mark.parametrize("kind", KIND_NAMES)
def test_moodles_boxes_accept_rounded_working_and_name_a_mistake(kind):
    assignments = key(kind=kind, paper=Paper("a/b <&> {1:NM:=1}"))
    questions = ElementTree.fromstring(moodle_xml(assignments)).findall("question[@type='cloze']")
    for assignment, question in zip(assignments, questions, strict=True):
        ids = [line.id for line in assignment.paper.lines(assignment.exercise)]
        boxes = dict(
            zip(ids, re.findall(r"\{1:NUMERICAL:(.*?)\}", question.findtext("questiontext/text")), strict=True)
        )
        for id, text in Student(assignment.exercise, pen="three digits").answers.items():
            assert first_that_fits(boxes[id], text).startswith("=")
        slip = Student(assignment.exercise, "no-prior").answers["product/0"]
        assert first_that_fits(boxes["product/0"], slip).startswith("%0%")


def first_that_fits(box, text):
    for alternative in box.split("~"):
        value, within = map(float, re.match(r"(?:=|%0%)([^:]+):([^#]+)", alternative).groups())
        if abs(float(Fraction(text)) - value) <= within:
            return alternative
    return ""
