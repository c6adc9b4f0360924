import numpy as np
import pandas as pd
import pytest

from nbcore import LogisticRegression, NaiveBayes, load_example
from nbcore.advice import doubts, left_out
from nbcore.advice.target import guess_target

Y = ["a"] * 32 + ["b"] * 8
COLUMNS = {
    "codes": [1, 2, 3, 2] * 10,
    "identifier": [240891 + 17389 * i for i in range(40)],
    "zero-missing": [0 if i % 5 == 0 else 90 + i * 7 % 50 for i in range(40)],
    "nines-missing": [-999 if i % 10 == 0 else i * 7 % 50 for i in range(40)],
    "spike": [0] * 28 + [10, 20, 30, 40] + [0] * 8,
    "tick-blank": ["x", None] * 20,
    "left-out-identifier": [f"Ann Lee{i}" for i in range(40)],
}


@pytest.mark.parametrize("id", COLUMNS)
def test_doubt_is_asked_as_a_note_and_either_answer_settles_it(id):
    frame = pd.DataFrame({"x": COLUMNS[id], "class": Y})
    (doubt,) = doubts(frame, "class")
    assert (doubt.id, doubt.column) == (id, "x")
    assert "“x”" in doubt.question
    assert doubt.question in NaiveBayes().fit(frame[["x"]], Y).notes_
    for remedy in doubt.remedies:
        model = NaiveBayes(families=remedy.families, text=remedy.text, gap_levels=remedy.gap_levels)
        assert doubts(frame, "class", model.fit(frame[["x"]], Y)) == []


@pytest.mark.parametrize(
    ("others", "mark", "is_asked"),
    [(range(120), -9, True), (range(18, 80), 99, True), (range(99), 99, False), (range(-8, 30), -9, False)],
)
def test_nines_are_doubted_only_where_they_stand_apart(others, mark, is_asked):
    x = np.random.default_rng(0).permutation([*others, mark] * 4)
    found = doubts(pd.DataFrame({"x": x, "class": np.arange(len(x)) % 2}), "class")
    assert [doubt.remedies[0].missing for doubt in found] == [{"x": [str(mark)]}] * is_asked


def test_word_counts_share_one_question():
    frame = pd.DataFrame(np.random.default_rng(0).poisson(0.2, (40, 30))).add_prefix("w").assign(label=Y)
    (doubt,) = doubts(frame, "label")
    assert doubt.remedies[0].families == dict.fromkeys(frame.columns[:-1], "multinomial")


@pytest.mark.parametrize("example", ["iris", "wine", "weather", "tennis", "penguins", "votes", "spam", "scottish"])
def test_sound_tables_raise_no_doubt(example):
    X, y = load_example(example)
    assert doubts(X.join(y), y.name, target_chosen=True) == []


def test_class_is_asked_unless_its_name_tells():
    frame = pd.DataFrame({"kind": Y, "sky": ["sun", "rain"] * 20})
    assert [remedy.target for remedy in doubts(frame, "sky")[0].remedies] == ["sky", "kind"]
    assert doubts(frame.rename(columns={"sky": "label"}), "label") == []


def test_class_that_comes_first_is_found_by_being_unlike_the_rest():
    X, y = load_example("votes")
    assert guess_target(pd.concat([y.rename("first"), X.fillna(X.iloc[:, 0].dropna().iloc[0])], axis=1)) == "first"


def test_lone_species_is_not_passed_over():
    X, y = load_example("iris")
    assert guess_target(X.join(y)[:50]) == "species"


@pytest.mark.parametrize("kind", [NaiveBayes, LogisticRegression])
def test_each_column_that_is_left_out_has_its_reason(kind):
    X = pd.DataFrame({"id": range(40), "same": 1, "mine": Y, "used": ["u", "v"] * 20})
    found = left_out(kind(families={"mine": "ignore"}).fit(X, Y))
    assert list(found) == ["id", "same", "mine"]
    assert all(part in note for part, note in zip(["identifier", "one value", "chose"], found.values(), strict=True))


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ([3, 6, 7, 3] * 10, ["codes"]),
        ([1, 2, 3, 4, 9] * 8, ["codes"]),
        ([10, 20, 30, 20] * 10, ["codes"]),
        ([*range(1, 21), *range(20, 40)], ["identifier"]),
        ([i * 7 % 39 for i in range(40)], ["identifier"]),
        ([8511 + i**4 * 7919 % 1_000_003 for i in range(40)], ["identifier"]),
        ([20 + i * 7 % 23 for i in range(40)], []),
        ([30_000 + i * 7 % 41 * 500 for i in range(40)], []),
    ],
)
def test_codes_and_case_numbers_are_questioned_and_measurements_are_not(values, expected):
    assert [doubt.id for doubt in doubts(pd.DataFrame({"x": values, "class": Y}), "class")] == expected


@pytest.mark.parametrize("name", ["病例号", "工号", "Case number"])
def test_numbers_that_are_named_as_case_numbers_are_questioned(name):
    frame = pd.DataFrame({name: [1000 + i**4 * 7919 % 8009 for i in range(40)], "class": Y})
    assert [doubt.id for doubt in doubts(frame, "class")] == ["identifier"]
