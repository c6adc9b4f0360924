"""A bank of embedded-answer ("cloze") questions in Moodle's XML format."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from html import escape
from math import floor, log10
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from nblab.documents import Block, say
from nblab.documents.html import WHOLE_WIDTH, written
from nblab.language import _, translate
from nblab.teaching.homework.assignments import Assignment
from nblab.teaching.homework.checker import Span, finely, overlap, reach
from nblab.teaching.homework.lines import CAUSES, Line
from nblab.teaching.homework.questions import is_working, rounded_weights, usual_mistakes
from nblab.teaching.homework.sheets import instructions, solution, title_of
from nblab.teaching.homework.working import mistaken, solve

MAX_VARIANTS = 200  # Moodle deals them at random, and more only slow its import
DIGITS = 3  # significant ones, which the question asks for
WEIGHT_SLACK = 0.006  # a logarithm may be given to two decimals
SYNTAX = str.maketrans({"{": "&#123;", "}": "&#125;", "~": "&#126;", "\\": "&#92;"})


def moodle_xml(assignments: Sequence[Assignment]) -> str:
    """A category with a question for each exercise. It holds no name and no seed."""
    title = title_of(assignments[0].paper)
    quiz = Element("quiz")
    _add_text(SubElement(quiz, "question", type="category"), "category", f"$course$/top/{title.replace('/', '//')}")
    for place, assignment in enumerate(assignments[:MAX_VARIANTS], 1):
        cloze = SubElement(quiz, "question", type="cloze")
        _add_text(cloze, "name", f"{title} {place:03}")
        _add_text(cloze, "questiontext", _question_text(assignment), format="html")
        _add_text(cloze, "generalfeedback", _html(solution(assignment)), format="html")
    indent(quiz)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(quiz, encoding="unicode")}\n'


def _add_text(parent: Element, tag: str, text: str, **attributes: str) -> None:
    SubElement(SubElement(parent, tag, attributes), "text").text = text


def _html(blocks: Iterable[Block]) -> str:
    """With the class by which Moodle's themes space a table's cells."""
    html = "\n".join(written(block, WHOLE_WIDTH) for block in blocks if block)
    return html.replace("<table>", '<table class="table table-sm w-auto">').translate(SYNTAX)


def _text(words: str) -> str:
    return escape(str(translate(words)), quote=False).translate(SYNTAX)


def _question_text(assignment: Assignment) -> str:
    exercise = assignment.exercise
    right = {line.id: line for line in solve(exercise).lines}
    slips = [(lines, CAUSES[slip]) for slip, lines in mistaken(exercise).items()]
    rows = [
        f"<tr><td>{number}</td><td>{_text(line.title)}</td><td>{_box(line, right, slips)}</td></tr>"
        for number, line in enumerate(assignment.paper.lines(exercise), 1)
    ]
    decimals = say(_("Type decimals, not fractions, and keep at least three significant digits on every line."))
    above = _html([*instructions(assignment), decimals])
    return "\n".join([above, '<table class="table table-sm w-auto">', *rows, "</table>"])


def _box(line: Line, right: Mapping[str, Line], slips: Sequence[tuple[Mapping[str, Line], str]]) -> str:
    """Moodle takes the first alternative that fits. A mistake that an earlier one could be taken for is left out."""
    value = float(line.value)
    within = _tolerance(line, right)
    alternatives = [f"={value:.8g}:{within:.3g}"]
    taken: list[Span] = [(value - within, value + within)]
    for wrong, slack, cause in _mistakes(line, slips):
        if not any(overlap(span, (wrong, wrong)) for span in taken):
            taken.append((wrong - slack, wrong + slack))
            alternatives.append(f"%0%{wrong:.8g}:{slack:.3g}#{_text(cause)}")
    return "{1:NUMERICAL:" + "~".join(alternatives) + "}"


def _mistakes(line: Line, slips: Sequence[tuple[Mapping[str, Line], str]]) -> Iterator[tuple[float, float, str]]:
    if not is_working(line):
        slack = WEIGHT_SLACK if line.step == "weight" else 0
        yield from ((wrong, slack, cause) for wrong, cause in usual_mistakes(line))
    for lines, cause in slips:
        if line.id in lines:
            yield float(lines[line.id].value), _tolerance(lines[line.id], lines), cause


def _tolerance(line: Line, lines: Mapping[str, Line]) -> float:
    """As far as rounding the earlier lines to three digits can move a line, and then one in its own third digit."""
    value = float(line.value)
    if line.step == "count":
        return 0
    if line.step == "weight":
        ends = rounded_weights(line, {id: float(lines[id].value) for id in line.inputs}, [".3g", ".3f"])
        return max(abs(end - value) for end in ends) + WEIGHT_SLACK
    last_digit = 10 ** (floor(log10(abs(value))) + 1 - DIGITS) if value else 0
    return 1.01 * (max(abs(end - value) for end in reach(lines, line.id, {}, finely)) + last_digit)
