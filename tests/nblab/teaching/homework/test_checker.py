from fractions import Fraction

import pytest

from nbcore import InputError
from nblab.teaching.homework import RULES, Exercise, book, check
from nblab.teaching.homework.printed import understand
from tests.nblab.teaching.homework.student import MISTAKES, PENS, Student, exercise_for

SIZE = 6  # benchmarks/causes.py has the long runs
TENNIS = book("mitchell").exercise


def posteriors(student):
    return {id: text for id, text in student.answers.items() if id.startswith("posterior")}


def same_numbers(answers, other):
    """To within the third digit, since 0.675 is also 0.6757 cut off."""
    return all(
        id in other and float(Fraction(text)) == pytest.approx(float(Fraction(other[id])), rel=3e-3)
        for id, text in answers.items()
    )


def seeded(mistake, size, pen, handed_in):
    """Exercises with what is handed in, where the mistake changes that."""
    found = []
    for seed in range(10 * size):
        exercise = exercise_for(mistake, seed)
        answers = handed_in(Student(exercise, mistake, pen))
        if not same_numbers(answers, handed_in(Student(exercise, None, pen))):
            found.append((exercise, answers))
        if len(found) == size:
            return found
    raise AssertionError(f"{mistake} seldom changes anything")


def share_named(mistake, size, pen, handed_in):
    named = 0
    for exercise, answers in seeded(mistake, size, pen, handed_in):
        mark = check(exercise, answers).first_wrong
        if mark and mark.cause:
            named += mistake.partition(":")[0] in [cause.id for cause in (mark.cause, *mark.other_causes)]
    return named / size


@pytest.mark.parametrize("pen", ["fractions", "four decimals"])
@pytest.mark.parametrize("mistake", MISTAKES)
def test_mistake_is_named_from_the_working(mistake, pen):
    assert share_named(mistake, SIZE, pen, lambda student: student.answers) >= 0.95


@pytest.mark.parametrize("pen", PENS)
def test_right_working_is_never_faulted(pen):
    for seed in range(2 * SIZE):
        exercise = exercise_for(None, seed)
        student = Student(exercise, None, pen)
        assert check(exercise, student.answers).all_right, seed
        assert check(exercise, posteriors(student)).all_right, seed


def verdicts(exercise, answers):
    return [mark.verdict for mark in check(exercise, answers).marks]


def test_error_is_not_counted_again():
    # Sunny is miscounted as 2/5; then 5/14 × 2/5 × 1/5 × 4/5 × 3/5 = 0.0137, and 0.0137 / (0.0137 + 0.0053) = 0.72.
    answers = {"factor/0/0": "2/5", "product/0": "0.0137", "product/1": "0.0053", "posterior/0": "0.72"}
    assert verdicts(TENNIS, answers) == ["wrong", "follows", "right", "follows"]


def test_second_error_is_found_after_the_first():
    assert verdicts(TENNIS, {"factor/0/0": "2/5", "product/0": "0.137"}) == ["wrong", "wrong"]


def test_no_cause_is_named_when_no_mistake_gives_the_number():
    assert check(TENNIS, {"posterior/0": "0.4321"}).first_wrong.cause is None


def test_printed_working_of_the_books_is_right():
    assert check(TENNIS, {"product/0": ".0206", "product/1": ".0053", "posterior/0": ".795"}).all_right
    assert check(book("witten").exercise, {"mean/1/1": "73", "deviation/1/1": "6.2", "factor/1/1": "0.0340"}).all_right
    assert check(book("zhou-7.3").exercise, {"product/0": "6.80×10^-5"}).all_right


def test_zhous_slip_is_wrong():
    assert verdicts(book("zhou-7.3").exercise, {"product/1": "0.038"}) == ["wrong"]


def test_code_is_unreadable_and_a_blank_is_no_answer():
    assert verdicts(TENNIS, {"prior/0": "abs(-5)/14", "prior/1": " "}) == ["unreadable"]


def test_line_of_another_exercise_is_refused():
    with pytest.raises(InputError, match="no line"):
        check(TENNIS, {"mean/0/0": "1"})


def test_two_digits_are_too_few_to_name_a_cause_from_the_final_answer():
    # Without the prior, 0.0576 / (0.0576 + 0.00823) = 0.875.
    assert check(TENNIS, {"posterior/0": "0.875"}).first_wrong.cause.id == "no-prior"
    short = check(TENNIS, {"posterior/0": "0.87"}).first_wrong
    assert (short.cause, short.needs_digits) == (None, True)


def test_other_lines_bear_out_a_short_number():
    assert check(TENNIS, {"product/0": "0.058", "product/1": "0.0082"}).first_wrong.cause.id == "no-prior"


def test_product_of_marginals_is_named_above_1():
    rows = [("a", "c", "y")] * 3 + [("b", "d", "n")] * 3 + [("a", "d", "n"), ("b", "c", "y")]
    exercise = Exercise(("u", "v"), ("category",) * 2, "k", rows, ("a", "c"), RULES["none"])
    # 1/2 × 3/4 × 1 over 1/2 × 1/2.
    assert check(exercise, {"posterior/1": "1.5"}).first_wrong.cause.id == "product-of-marginals"


def test_given_probability_in_place_of_its_complement_is_named():
    text = "P(s) = 0.3\nP(x | s) = 0.05\nP(x | h) = 0.4"
    exercise = understand({"table": text, "ask": {"x": "no"}}).exercise(RULES["none"])
    assert check(exercise, {"factor/1/0": "0.05"}).first_wrong.cause.id == "no-complement"


def test_equal_priors_are_not_taken_for_smoothed_ones():
    # 4/9 and 5/9 would be smoothed to 5/11 and 6/11, which both round to 0.5.
    exercise = Exercise(("u",), ("category",), "k", [("a", "n")] * 4 + [("b", "y")] * 5, ("a",), RULES["laplace"])
    assert check(exercise, {"prior/0": "0.5", "prior/1": "0.5"}).first_wrong.cause is None
    assert check(exercise, {"prior/0": "0.45", "prior/1": "0.55"}).first_wrong.cause.id == "smoothed-prior"
