from fractions import Fraction

import pandas as pd
import pytest
from pytest import approx

from nbcore import InputError, NaiveBayes
from nblab.teaching.homework import KIND_NAMES, RULES, Exercise, Rule, book, practice, solve

FAMILIES = {"category": "categorical", "number": "gaussian", "counts": "multinomial", "presence": "bernoulli"}


def one_column(kind, cells, labels, query, rule="laplace"):
    return Exercise(["x"], [kind], "y", list(zip(cells, labels, strict=True)), [query], RULES[rule])


@pytest.mark.parametrize(
    ("name", "line", "printed"),
    [
        ("barber", "posterior/1", approx(0.8076, abs=5e-5)),
        ("mitchell", "product/0", approx(0.0206, abs=5e-5)),
        ("witten", "posterior/1", approx(0.208, abs=5e-4)),
        ("manning", "product/1", Fraction(3, 4) * Fraction(3, 7) ** 3 / 14**2),
        ("manning-bernoulli", "product/0", approx(0.022, abs=5e-4)),
        ("jurafsky", "product/0", Fraction(3 * 2 * 2, 5 * 34**3)),
        ("lihang-4.1", "product/1", Fraction(1, 45)),
        ("lihang-4.2", "product/0", Fraction(7 * 3 * 4, 17 * 9 * 9)),
        ("zhou-7.3", "factor/1/6", approx(1.959, abs=5e-4)),
    ],
)
def test_book_opens_on_its_own_numbers(name, line, printed):
    assert solve(book(name).exercise)[line].value == printed


@pytest.mark.parametrize("kind", KIND_NAMES)
@pytest.mark.parametrize("rule", [*RULES.values(), Rule("1/2", 2, ddof=1)])
def test_working_agrees_with_the_model(kind, rule):
    exercise = practice(1, kind, zero=True, rule=rule)
    kinds = dict(zip(exercise.columns, exercise.kinds, strict=True))
    model = NaiveBayes(
        alpha=float(rule.alpha),
        class_alpha=float(rule.class_alpha),
        ddof=rule.ddof,
        var_floor=0,
        families={column: FAMILIES[kinds[column]] for column in kinds},
        text=[column for column in kinds if kinds[column] in ("counts", "presence")],
    )
    frame = pd.DataFrame(exercise.records())
    model.fit(frame[list(kinds)], frame[exercise.target])
    expected = model.predict_proba(pd.DataFrame([exercise.query_record()]))[0]
    assert [float(p) for p in solve(exercise).posterior.values()] == approx(list(expected))


def test_gap_is_not_counted():
    assert solve(one_column("category", ["a", "", "b", "b"], "pppq", "a", "none"))["factor/0/0"].value == Fraction(1, 2)


def test_unseen_level_is_left_out_with_a_note():
    working = solve(one_column("category", "aab", "ppq", "c"))
    assert working.posterior["p"] == Fraction(2, 3)
    assert [note.id for note in working.notes] == ["query-unseen"]


def test_no_posterior_when_every_class_is_ruled_out():
    working = solve(one_column("counts", ["a", "b"], "pq", "a b", "none"))
    assert working.posterior == {}
    assert [note.id for note in working.notes] == ["all-ruled-out"]


def test_chinese_with_spaces_is_counted_by_the_word():
    working = solve(one_column("counts", ["免费 领取", "明天 开会"], "pq", "免费"))
    assert working["factor/0/0/免费"].value == Fraction(1 + 1, 2 + 4)


@pytest.mark.parametrize(
    ("cells", "labels", "query", "cause"),
    [
        ("1123", "ppqq", "1", "no spread"),
        ("1x23", "ppqq", "1", "not one number"),
        ("1234", "pppp", "1", "from 2 to 10 classes"),
        ("1234", "pp q", "1", "Row 3 has no class"),
        ("1234", "ppqq", "1000", "too extreme"),
    ],
)
def test_table_that_cannot_be_worked_says_why(cells, labels, query, cause):
    with pytest.raises(InputError, match=cause):
        solve(one_column("number", cells, labels, query))
