from fractions import Fraction
from math import sqrt
from statistics import NormalDist

import pytest

from nbcore import InputError
from nblab.teaching.homework.typed import parse_line, parse_number


@pytest.mark.parametrize(
    "text", ["3/8", " 6 / 16 ", ".375", "0,375", "37.5 %", "３／８", "⅜", "3.75e-1", "3.75×10⁻¹", "= 0.375", "1.5/4"]
)
def test_number_is_read_as_people_write_it(text):
    assert parse_number(text).value == Fraction(3, 8)


@pytest.mark.parametrize(
    "text",
    ["", "nan", "inf", "1/0", "1,000", "9**9**9", "1e999", "1½", "len('a')", "1" * 400, "√-1", "(" * 2000, "3/4 ×"],
)
def test_anything_else_is_refused(text):
    with pytest.raises(InputError):
        parse_number(text)
    with pytest.raises(InputError):
        parse_line(text)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("3/4 × 3/4 × 4/10", 0.225),
        ("3/4 x 3/4 * 0.4", 0.225),
        ("（3/4）（3/4）·40%", 0.225),
        ("P(yes | sun) = (3/4)² × 2/5 ≈ 0.23", 0.225),
        ("1 − 0.05", 0.95),
        ("√5.6", sqrt(5.6)),
        ("sqrt(28/5)", sqrt(5.6)),
        ("1/(√(2π)·6.2) · e^(−(66−73)²/(2·6.2²))", NormalDist(73, 6.2).pdf(66)),
        ("exp(-(1-3)^2 / (2 × 10²)) / (10√2π)", NormalDist(3, 10).pdf(1)),
    ],
)
def test_line_is_read_as_it_is_written_on_paper(text, value):
    assert float(parse_line(text).value) == pytest.approx(value)


def test_sides_that_differ_are_said():
    with pytest.raises(InputError, match="sides of"):
        parse_line("3/4 = 0.57")
