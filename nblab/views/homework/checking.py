"""Check my working: a box for each line, its mark, and the first mistake with the rows to count."""

from collections.abc import Mapping
from functools import partial

from nbcore.messages import label
from nblab.documents import Blocks, Button, Columns, Group, Heading, Row, Sentence, Table, TextBox, Tool, b, note, say
from nblab.homework import VERDICTS, Exercise, Line, Mark, Marking, Working, check
from nblab.homework.question import question, rows_table, rule_sentence, task
from nblab.homework.solution import class_title
from nblab.language import _
from nblab.study import Study
from nblab.views.homework.entries import with_entry

SIGNS = {
    "right": label("✓ right"),
    "rounded": label("✓ right"),
    "follows": label("↳ follows"),
    "wrong": label("✗ wrong"),
    "unreadable": label("? unclear"),
}


def check_my_working(study: Study, exercise: Exercise, working: Working, param: str) -> Tool:
    """The question beside the boxes, whose answers are kept in `param`. A file gets the question and the marks."""
    typed = study[param] or {}
    answers = {line.id: typed[line.id] for line in working.lines if line.id in typed}
    marking = check(exercise, answers)
    first = marking.first_wrong
    line = first.line if first else None
    rows = rows_table(exercise, line.top_rows, line.bottom_rows) if line else rows_table(exercise)
    boxes = [
        _feedback(exercise, marking),
        *_boxes(exercise, working, answers, marking, param),
        Button(_("Clear my working"), {param: None}, kind="tertiary", icon="backspace", disabled=not typed),
    ]
    both = Columns([Group([task(exercise), rows, rule_sentence(exercise)]), Group(boxes, "my-working")], widths=(5, 6))
    return Tool("on_screen", {"blocks": [both]}, instead=[*question(exercise), *_marks_table(answers, marking)])


def _boxes(exercise: Exercise, working: Working, answers: Mapping[str, str], marking: Marking, param: str) -> Blocks:
    signs = {mark.line.id: SIGNS[mark.verdict] for mark in marking.marks}

    def box(line: Line) -> Row:
        store = partial(with_entry, param, line.id)
        entry = TextBox(label=line.title, value=answers.get(line.id, ""), store=store, width="stretch")
        # The mark has its place even while it is blank, so that no box moves under the cursor.
        return Row([entry, say(signs.get(line.id, " "))], "marked-line")

    classes = [
        Group([Heading(class_title(exercise, name)), *(box(line) for line in working.lines if line.label == name)])
        for name in exercise.classes
    ]
    for k in range(0, len(classes), 2):
        yield Columns(classes[k : k + 2], widths=(1, 1))


def _feedback(exercise: Exercise, marking: Marking) -> Sentence:
    """One box, whatever has been typed."""
    unreadable = next((mark for mark in marking.marks if mark.verdict == "unreadable"), None)
    if mark := marking.first_wrong:
        return note(*_diagnosis(exercise, mark), unreadable and unreadable.cause, role="problem")
    if unreadable:
        return note(unreadable.cause, role="warning")
    if not marking.marks:
        return note(_("Type any of your lines, or only the final answer, as a fraction or a decimal."))
    rounded = any(mark.verdict == "rounded" for mark in marking.marks)
    return note(_("Every line that you gave is right."), rounded and _("The small differences come from rounding."))


def _diagnosis(exercise: Exercise, mark: Mark) -> list[str | None]:
    line = mark.line
    others = [_("Another mistake gives the same number. {cause}", cause=cause) for cause in mark.other_causes[:1]]
    return [_("The first wrong line is {line}.", line=b(line.title)), mark.cause, *others, _advice(exercise, line)]


def _advice(exercise: Exercise, line: Line) -> str:
    """Where the line's numbers come from, without giving its value away."""
    if not line.ratio:
        return _("It is worked out from the lines above it; any that you type are checked too.")
    if line.step == "prior":
        return _("Count the highlighted rows, out of all the rows.")
    if line.step != "factor":
        return _("It is worked out from the highlighted rows.")
    if not line.top_rows:
        return _("Look at the rows whose class is in bold: none of them fits, so the count is 0.")
    if exercise.kinds[exercise.columns.index(str(line.column))] == "counts":
        return _("Count the word in the highlighted rows, out of all the words in the rows whose class is in bold.")
    return _("Count the highlighted rows, out of the rows whose class is in bold.")


def _marks_table(answers: Mapping[str, str], marking: Marking) -> Blocks:
    rows = [
        [mark.line.title, answers[mark.line.id], say(VERDICTS[mark.verdict], mark.cause).text] for mark in marking.marks
    ]
    if rows:
        yield Heading(_("My working"))
        yield Table([_("line"), _("my answer"), _("verdict")], rows, title=_("My working"))
