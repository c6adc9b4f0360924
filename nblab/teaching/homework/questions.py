"""What a sheet asks: the working of the posterior, the smoothed counts û, and the weights w and bias b."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import log

from nbcore import InputError
from nbcore.messages import message
from nblab.teaching.homework.checker import Mark, check
from nblab.teaching.homework.exercise import Exercise, Rule, shown
from nblab.teaching.homework.lines import CAUSES, Line, Number, Slip
from nblab.teaching.homework.typed import parse_line
from nblab.teaching.homework.working import solve

MAX_POINTS = 1000
MAX_TITLE_LENGTH = 120
QUESTIONS = {
    "posterior": message("the posterior"),
    "counts": message("the smoothed counts û"),
    "weights": message("the weights w and the bias b"),
}
OTHER_BASE = message("It looks as if you took logarithms to base 10 or 2; use the natural logarithm.", id="other-base")
OTHER_SIGN = message("It looks as if you swapped the two classes; the sign is the other way round.", id="other-sign")
ROUNDINGS = (".17g", ".2f", ".3f", ".2g", ".3g")  # of the probabilities that go into a logarithm
LOGARITHM = re.compile(r"\s*ln\s*\(([^=≈]*)\)\s*")


@dataclass(frozen=True)
class Paper:
    """What every sheet of one homework shares. `questions` are keys of QUESTIONS."""

    title: str = ""
    points: float = 10
    questions: tuple[str, ...] = ("posterior",)

    def __post_init__(self) -> None:
        if not 0 < self.points <= MAX_POINTS:
            raise InputError(message("The points must be above 0, and at most {most:,}.", most=MAX_POINTS), "points")
        if len(self.title) > MAX_TITLE_LENGTH:
            raise InputError(message("Keep the title to {most} characters.", most=MAX_TITLE_LENGTH), "title")
        if not self.questions or not set(self.questions) <= QUESTIONS.keys():
            raise InputError(message("Choose at least one of the questions."), "questions")

    def check_suits(self, kind: str, zero: bool, rule: Rule) -> None:
        """Refuse w and b where some student would have none."""
        if "weights" in self.questions and kind == "number":
            raise InputError(message("With a variance for each class there is no w and b; choose another kind."))
        if "weights" in self.questions and not rule.alpha and (zero or kind == "presence"):
            raise InputError(message("Without smoothing a weight can be infinite; choose a rule that smooths."))

    def lines(self, exercise: Exercise) -> list[Line]:
        """The lines that are asked, in the order in which a sheet numbers them from 1."""
        working = solve(exercise).lines
        lines = list(working) if "posterior" in self.questions else []
        if "counts" in self.questions:
            lines += _smoothed_counts(exercise)
        if "weights" in self.questions:
            lines += _weights(exercise, working)
        return lines


def _smoothed_counts(exercise: Exercise) -> Iterator[Line]:
    """û = α + count, for each value or word of the first column."""
    kind = exercise.kinds[0]
    bags = [[row[0]] if kind == "category" else row[0].split() for row in exercise.rows]
    for k, label in enumerate(exercise.classes):
        own = [bag for bag, row in zip(bags, exercise.rows, strict=True) if row[-1] == label]
        for value in sorted({value for bag in bags for value in bag}):
            count = sum(value in bag if kind == "presence" else bag.count(value) for bag in own)
            names = {"value": _value_name(exercise, 0, value), "label": shown(exercise, label)}
            title = message("û({value} | {label})", **names)
            yield Line(f"count/{k}/0/{value}", "count", label, title, count + exercise.rule.alpha, constants=(count,))


def _value_name(exercise: Exercise, j: int, value: str) -> str:
    name = shown(exercise, value)
    if exercise.kinds[j] == "category":
        return message("{column} = {value}", column=shown(exercise, exercise.columns[j]), value=name)
    return message("{word} present", word=name) if exercise.kinds[j] == "presence" else name


def _weights(exercise: Exercise, working: Sequence[Line]) -> Iterator[Line]:
    """ln p(second class | x) / p(first class | x) = b + w·x.

    Each is a sum of logarithms: of its `inputs`, or where `constants` has ±2 of 1 less the input, with those signs.
    """
    values = {line.id: float(line.value) for line in working}

    def summed(id: str, title: str, terms: list[tuple[str, int]]) -> Line:
        inputs, signs = zip(*terms, strict=True)
        value = _logarithms([values[source] for source in inputs], signs)
        return Line(id, "weight", "", title, value, inputs=inputs, constants=signs)

    bias = [("prior/1", 1), ("prior/0", -1)]
    for first in working:
        if first.step != "factor" or first.label != exercise.classes[0]:
            continue
        place = first.id.removeprefix("factor/0/")
        second = f"factor/1/{place}"
        column, _, word = place.partition("/")
        j = int(column)
        terms = [(second, 1), (first.id, -1)]
        if exercise.kinds[j] == "presence":  # w = ln θ₁/θ₀ − ln (1 − θ₁)/(1 − θ₀), and b takes the latter
            present, absent = terms, [(second, 2), (first.id, -2)]
            if word not in exercise.query[j].split():
                present, absent = absent, present
            terms = [*present, *((source, -sign) for source, sign in absent)]
            bias += absent
        title = message("w({value})", value=_value_name(exercise, j, word or exercise.query[j]))
        yield summed(f"weight/{place}", title, terms)
    yield summed("bias", "b", bias)


def terms_of(probabilities: Sequence[Number], signs: Sequence[float]) -> list[tuple[Number, int]]:
    """Each number whose logarithm enters a weight, with 1 or −1."""
    return [
        (1 - p if abs(sign) == 2 else p, 1 if sign > 0 else -1) for p, sign in zip(probabilities, signs, strict=True)
    ]


def _logarithms(probabilities: Sequence[float], signs: Sequence[float]) -> float:
    terms = terms_of(probabilities, signs)
    total = sum(sign * log(p) for p, sign in terms) if all(p > 0 for p, _sign in terms) else float("nan")
    return 0.0 if abs(total) < 1e-12 else total


def is_working(line: Line) -> bool:
    """Whether the line is part of the posterior's working, which the checker knows."""
    return line.step not in ("count", "weight")


def rounded_weights(line: Line, values: Mapping[str, float], styles: Sequence[str] = ROUNDINGS) -> list[float]:
    """What a weight comes to from these probabilities, under each habit of rounding them."""
    carried = ([float(format(values[source], style)) for source in line.inputs] for style in styles)
    return [_logarithms(probabilities, line.constants) for probabilities in carried]


def usual_mistakes(line: Line) -> list[tuple[float, str]]:
    """The wrong values of û, w or b that have a cause."""
    if line.step == "count":
        return [(line.constants[0], CAUSES[Slip.UNSMOOTHED])]
    value = float(line.value)
    return [(-value, OTHER_SIGN), (value / log(10), OTHER_BASE), (value / log(2), OTHER_BASE)]


def mark_lines(exercise: Exercise, lines: Sequence[Line], answers: Mapping[str, str]) -> dict[str, Mark]:
    """By id, a mark for each of a sheet's lines that has an answer."""
    working = {line.id: answers.get(line.id, "") for line in lines if is_working(line)}
    marks = {mark.line.id: mark for mark in check(exercise, working).marks}
    if others := [line for line in lines if not is_working(line) and answers.get(line.id)]:
        right = {line.id: float(line.value) for line in solve(exercise).lines}
        faults = {id for id, mark in marks.items() if mark.verdict == "wrong" and not mark.line.inputs}
        written = right | {id: float(parse_line(answers[id]).value) for id in faults}
        marks |= {line.id: _mark(line, answers[line.id], right, written) for line in others}
    return marks


def _mark(line: Line, text: str, right: Mapping[str, float], written: Mapping[str, float]) -> Mark:
    logarithm = LOGARITHM.fullmatch(text)
    try:
        typed = parse_line(logarithm[1] if logarithm else text)
    except InputError as error:
        return Mark(line, "unreadable", error.message)
    value, slack = float(typed.value), 0.0
    if line.step == "weight":  # 1 does not stand for 1.4, and two decimals may have been cut off
        slack = 0.005 if typed.unit >= 1 else float(typed.unit) / (2 if typed.unit > 0.05 else 1)
    if logarithm:
        value, slack = _logarithms([value], [1]), 0.005

    def is_among(values: Sequence[float]) -> bool:
        return any(abs(value - each) <= slack + 1e-9 for each in values)

    if is_among([float(line.value)]):
        return Mark(line, "right")
    if line.inputs and is_among(rounded_weights(line, right)):
        return Mark(line, "rounded")
    if line.inputs and is_among(rounded_weights(line, written)):
        return Mark(line, "follows")
    causes = [cause for wrong, cause in usual_mistakes(line) if is_among([wrong]) and slack <= abs(wrong) / 10]
    return Mark(line, "wrong", next(iter(causes), None))
