"""Marks a student's lines, and names the likely cause of each wrong one."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from itertools import product
from math import isfinite, log

from nbcore import InputError
from nbcore.messages import message, quoted
from nblab.teaching.homework.exercise import Exercise
from nblab.teaching.homework.lines import CAUSES, Line, Slip, worked
from nblab.teaching.homework.typed import Typed, parse_line
from nblab.teaching.homework.working import mistaken, solve

Span = tuple[float, float]
Rounding = Callable[[Line, float], Sequence[float]]  # what an unwritten line's value may have been carried as
FLOAT_ERROR = 1e-9
COARSEST = 0.05  # a probability needs one decimal
NEARLY_CERTAIN = 0.005  # and 0 or 1 stands only for what is this near
NEARLY_NOTHING = 5e-5
MAX_CHANCE = 0.01  # that a number which is wrong for no usual reason would be given a cause
MAX_CHANCE_IF_CLOSE = 0.15  # the same for three digits that all agree, where the estimate is high only near 0 or 1
WRONG_SPREAD = 4  # such numbers lie over about this range of logarithms, or of log-odds
UNIT = re.compile(r"(?<=[0-9]) ?[KkM万亿](?![a-z])")  # a column of 125K is worked in thousands

VERDICTS = {
    "right": message("Right."),
    "rounded": message("Right, to within the rounding of earlier lines."),
    "follows": message("This follows from an earlier mistake."),
    "wrong": message("This is not right."),
    "unreadable": message("This could not be read as a number."),
}
Lines = Mapping[str, Line]


def meaning(typed: Typed, line: Line) -> Span:
    """The values that round to what was typed, or are cut off to it if it has two digits or more."""
    value = float(typed.value)
    slack = float(min(typed.unit, Fraction(10**300))) / 2
    if line.step not in ("mean", "variance", "deviation") and value <= 1:
        slack = min(slack, NEARLY_CERTAIN if value in (0, 1) else COARSEST)
        if value == 0 and typed.unit >= 1 and line.step != "posterior":
            slack = NEARLY_NOTHING if isinstance(line.value, float) else 0
    cut_off = slack if typed.unit < 1 and abs(typed.value) >= 10 * typed.unit and value != 1 else 0
    if value < 0:
        return value - slack - cut_off, value + slack
    return value - slack, value + slack + cut_off * (1 - 1e-4)


def overlap(a: Span, b: Span) -> bool:
    """Whether two spans meet, to the precision of floats."""
    low = max(a[0], b[0])
    high = min(a[1], b[1])
    return low <= high + FLOAT_ERROR * abs(high)


def unrounded(line: Line, value: float) -> Sequence[float]:
    """Every digit is carried."""
    return [value]


def _rounded(value: float, style: str) -> float:
    """To a format such as ".2f" or ".3g". Nobody carries on with a number that they have rounded to 0."""
    return float(format(value, style)) or value


def _habit(factor_style: str, product_style: str) -> Rounding:
    return lambda line, value: [_rounded(value, product_style if line.step == "product" else factor_style)]


# The ways in which people round when they keep to one way.
HABITS = [
    _habit(factor_style, product_style)
    for factor_style in (".17g", ".2f", ".3f", ".4f", ".2g", ".3g", ".4g")
    for product_style in (".17g", ".3f", ".4f", ".5f", ".2g", ".3g", ".4g")
]


def anyhow(line: Line, value: float) -> Sequence[float]:
    """Each line may have been rounded in any of those ways. What this does not reach, no habit does."""
    styles = [".1f", ".3f", ".4f", ".5f"] if abs(value) >= 1 else [".3f", ".4f", ".5f"]
    if line.step != "product":
        styles.append(".2f")
    return [value, *(_rounded(value, style) for style in (*styles, ".2g", ".3g", ".4g"))]


def finely(line: Line, value: float) -> Sequence[float]:
    """Any line may have been rounded to three digits."""
    return [value, _rounded(value, ".3g")]


def coarsely(line: Line, value: float) -> Sequence[float]:
    """Any line may have been rounded to two digits, or a counted one to two decimals."""
    styles = [".3g", ".1f" if abs(value) >= 1 else ".2g"]
    if line.ratio or line.formula == "count":
        styles.append(".2f")
    return [value, *(_rounded(value, style) for style in styles)]


def reach(lines: Mapping[str, Line], id: str, written: Mapping[str, Span], rounding: Rounding) -> Span:
    """The least and the most that a line can come to."""
    line = lines[id]
    if line.formula == "count":
        return float(line.value), float(line.value)
    spans = []
    for source in line.inputs:
        if source in written:
            spans.append(written[source])
        else:
            ends = reach(lines, source, written, rounding)
            carried = [value for end in ends for value in rounding(lines[source], end)]
            spans.append((min(carried), max(carried)))
    values = [float(worked(line.formula, [*line.constants, *point])) for point in _extremes(line, spans)]
    values = [value for value in values if isfinite(value)] or [float(line.value)]
    return min(values), max(values)


def _extremes(line: Line, spans: list[Span]) -> Sequence[Sequence[float]]:
    """The inputs at which a formula can be least or greatest."""
    lows = [low for low, _ in spans]
    highs = [high for _, high in spans]
    if line.formula in ("share", "quotient"):
        return [[lows[0], *highs[1:]], [highs[0], *lows[1:]]]
    if line.formula == "variance":
        return [lows, highs, [_nearest(line.constants[-1], spans[0])]]
    if line.formula == "density":  # it peaks at μ = x, and at σ = |x − μ|
        x = line.constants[0]
        means = [*spans[0], _nearest(x, spans[0])]
        return list(product(means, [*spans[1], *(_nearest(abs(x - mean), spans[1]) for mean in means)]))
    return [lows, highs]


def _nearest(value: float, span: Span) -> float:
    return min(max(value, span[0]), span[1])


@dataclass(frozen=True)
class Mark:
    """What became of one answer. `line` has the right value, and the rows to count."""

    line: Line
    verdict: str  # a key of VERDICTS
    cause: str | None = None  # a message: the likely mistake, if one gives this number; or why it is unreadable
    other_causes: tuple[str, ...] = ()  # mistakes that explain the student's lines just as well
    needs_digits: bool = False  # whether a usual mistake fits, but so short a number might fit by chance
    is_above_one: bool = False  # whether a probability was given as more than 1, perhaps in per cent


@dataclass(frozen=True)
class Marking:
    """A mark for each answer that was given, in the order of the working."""

    marks: tuple[Mark, ...]

    @property
    def first_wrong(self) -> Mark | None:
        """The line to look at first."""
        return next((mark for mark in self.marks if mark.verdict == "wrong"), None)

    @property
    def all_right(self) -> bool:
        """Whether there are answers, and each is right."""
        return bool(self.marks) and all(mark.verdict in ("right", "rounded") for mark in self.marks)


def check(exercise: Exercise, answers: Mapping[str, str]) -> Marking:
    """Mark what a student typed for any of the lines, by id. A blank answer is no answer.

    >>> from nblab.teaching.homework import book
    >>> marking = check(book("mitchell").exercise, {"prior/0": "0.36", "factor/0/0": "3/14"})
    >>> mark = marking.first_wrong
    >>> mark.line.id, mark.cause.id, mark.line.top_rows
    ('factor/0/0', 'all-rows', (0, 1, 7))
    """
    lines = {line.id: line for line in solve(exercise).lines}
    if unknown := answers.keys() - lines.keys():
        raise InputError(message("This exercise has no line {line}.", line=quoted(min(unknown))), "answers")
    typed = {}
    marks = {}
    for id, line in lines.items():
        text = answers.get(id)
        if text is not None and str(text).strip():
            try:
                typed[id] = parse_line(UNIT.sub("", str(text)))
            except InputError as error:
                marks[id] = Mark(line, "unreadable", error.message)
    marks |= _Marker(exercise, lines, typed).marks()
    return Marking(tuple(marks[id] for id in lines if id in marks))


class _Marker:
    """Goes down the lines, keeping what each may have been carried forward as."""

    def __init__(self, exercise: Exercise, lines: Lines, typed: Mapping[str, Typed]) -> None:
        self.exercise = exercise
        self.lines = lines
        self.typed = typed
        self.meant = {id: meaning(number, lines[id]) for id, number in typed.items()}
        self.sound: dict[str, Span] = {}  # the right lines: anything from the true value to the typed one
        self.written: dict[str, Span] = {}  # those, and the wrong lines as they were typed
        self.faults: dict[str, Mark] = {}
        self.near: dict[str, list[Slip]] = {}  # by line, the slips that give it under the loosest rounding

    def marks(self) -> dict[str, Mark]:
        marks = {}
        for id, number in self.typed.items():
            marks[id] = mark = self._mark(self.lines[id])
            if mark.verdict in ("right", "rounded"):
                ends = [float(number.value), *reach(self.lines, id, self.sound, unrounded)]
                if mark.verdict == "rounded":
                    ends += self.meant[id]
                self.sound[id] = self.written[id] = (min(ends), max(ends))
            else:
                self.written[id] = self.meant[id]
                self.faults[id] = mark
        return marks

    def _mark(self, line: Line) -> Mark:
        """From the closest account of a number to the loosest, so that rounding hides as few mistakes as it can."""
        typed = self.typed[line.id]
        if self._gives(self.lines, line, {}, [unrounded]):
            return Mark(line, "right")
        if verdict := self._excuse(line, [unrounded, *HABITS] if typed.unit else [unrounded]):
            return Mark(line, verdict)
        precise = abs(typed.value) >= 100 * typed.unit
        if precise and (causes := self._causes(line, [unrounded])):
            return self._fault(line, causes)
        if verdict := self._excuse(line, [coarsely, *HABITS]):
            return Mark(line, verdict)
        ways = ([unrounded], [finely], [coarsely])
        return self._fault(line, next(filter(None, (self._causes(line, way) for way in ways)), []))

    def _gives(self, lines: Lines, line: Line, written: Mapping[str, Span], roundings: Sequence[Rounding]) -> bool:
        if line.id not in lines:
            return False
        return any(overlap(reach(lines, line.id, written, way), self.meant[line.id]) for way in roundings)

    def _excuse(self, line: Line, roundings: Sequence[Rounding]) -> str | None:
        if not line.inputs:
            return None
        if not any(self._gives(self.lines, line, written, [anyhow]) for written in (self.written, self.sound)):
            return None
        after_fault = bool(self._faults_above(line))
        if after_fault and self._gives(self.lines, line, self.written, roundings):
            return "follows"
        return "rounded" if self._gives(self.lines, line, self.sound, roundings) else None

    def _faults_above(self, line: Line) -> list[Mark]:
        faults = [self.faults[id] for id in line.inputs if id in self.faults]
        return faults + [fault for id in set(line.inputs) for fault in self._faults_above(self.lines[id])]

    def _fault(self, line: Line, causes: Sequence[str]) -> Mark:
        """Wrong, unless it only repeats the cause of a line that it rests on, or completes wrong posteriors to 1."""
        earlier = self._faults_above(line)
        if line.step == "posterior":
            siblings = [mark for mark in self.faults.values() if mark.line.step == "posterior"]
            if siblings and self._posteriors_sum_to_one():
                return Mark(line, "follows")
            earlier += siblings
        if not causes and self.typed[line.id].value > 1 and _is_probability(line):
            return Mark(line, "wrong", is_above_one=True)
        if not causes:
            return Mark(line, "wrong", needs_digits=bool(self.typed[line.id].unit and self._fitting(line, [finely])))
        if any(mark.cause is causes[0] for mark in earlier):
            return Mark(line, "follows")
        return Mark(line, "wrong", causes[0], tuple(causes[1:]))

    def _posteriors_sum_to_one(self) -> bool:
        spans = [span for id, span in self.meant.items() if self.lines[id].step == "posterior"]
        total = (sum(low for low, _ in spans), sum(high for _, high in spans))
        return len(spans) == len(self.exercise.classes) and overlap(total, (1, 1))

    @cached_property
    def _slips(self) -> Mapping[Slip, Lines]:
        return mistaken(self.exercise)

    def _fitting(self, line: Line, roundings: Sequence[Rounding]) -> list[Slip]:
        if line.id not in self.near:
            self.near[line.id] = [
                s for s, lines in self._slips.items() if self._gives(lines, line, self.written, [coarsely])
            ]
        return [slip for slip in self.near[line.id] if self._gives(self._slips[slip], line, self.written, roundings)]

    def _causes(self, line: Line, roundings: Sequence[Rounding]) -> list[str]:
        """Of the slips that give this line, and not by chance, those that give the most of the student's lines."""
        fitting = self._fitting(line, roundings)
        if fitting and self._may_be_chance(line, roundings):
            fitting = [slip for slip in fitting if self._is_borne_out(slip, line, roundings)]
        explained = {slip: self._lines_explained(slip) for slip in fitting}
        most = max(explained.values(), default=0)
        return list(dict.fromkeys(CAUSES[slip] for slip in fitting if explained[slip] == most))

    def _lines_explained(self, slip: Slip) -> int:
        return sum(self._gives(self._slips[slip], self.lines[id], self.meant, [unrounded]) for id in self.typed)

    def _may_be_chance(self, line: Line, roundings: Sequence[Rounding]) -> bool:
        """Whether a count that is out by one gives the number too, or the slips between them give too many numbers."""
        low, high = self.meant[line.id]
        if line.ratio and line.step in ("prior", "factor"):
            tops = [top for top in (line.ratio.top - 1, line.ratio.top + 1) if 0 <= top <= line.ratio.bottom]
            miscounts = [float(replace(line.ratio, top=top).value) for top in tops]
            return high - low > COARSEST or any(overlap((value, value), (low, high)) for value in miscounts)
        value = abs(float(self.typed[line.id].value))
        if not value:
            return high > low
        if any(lines[line.id].value == self.typed[line.id].value for lines in self._slips.values() if line.id in lines):
            return False  # few slips come out at so round a number
        spans = {
            reach(lines, line.id, self.written, way)
            for lines in self._slips.values()
            for way in roundings
            if line.id in lines
        }
        is_share = line.step == "posterior"
        stretch = 1 / max(1 - value, high - low, FLOAT_ERROR) if is_share and value <= 1 else 1
        near = [span for span in spans if _are_near(span[0], value, is_share) and not span[0] <= line.value <= span[1]]
        covered = sum(top - bottom + high - low for bottom, top in near) / value * stretch
        is_close = roundings == [unrounded] and value >= 100 * self.typed[line.id].unit
        return covered / WRONG_SPREAD > (MAX_CHANCE_IF_CLOSE if is_close else MAX_CHANCE)

    def _is_borne_out(self, slip: Slip, line: Line, roundings: Sequence[Rounding]) -> bool:
        """Whether the slip also gives another of the student's lines, which the right working does not."""
        others = [self.lines[id] for id in self.typed if id != line.id]
        if line.step == "posterior" and self._posteriors_sum_to_one():  # then one says no more than the other
            others = [other for other in others if other.step != "posterior"]
        if line.step == "prior" and self._slips[slip][line.id].value != self.typed[line.id].value:  # nor do priors
            others = [other for other in others if other.step != "prior"]
        return any(
            self._gives(self._slips[slip], other, self.meant, roundings)
            and not self._gives(self.lines, other, self.meant, [finely])
            for other in others
        )


def _is_probability(line: Line) -> bool:
    """A density, and so a product that has one, may be above 1. Neither is ever an exact fraction."""
    is_exact = isinstance(line.value, Fraction)
    return line.step in ("prior", "posterior") or (line.step in ("factor", "product") and is_exact)


def _are_near(a: float, b: float, is_share: bool) -> bool:
    """Within half of WRONG_SPREAD. Shares are compared by their odds."""
    if is_share and max(a, b) < 1:
        a, b = a / (1 - a), b / (1 - b)
    return a > 0 and abs(log(a) - log(b)) < WRONG_SPREAD / 2
