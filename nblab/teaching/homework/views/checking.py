"""What every exercise has: its settings, a marked box for each line of working, and the worked solution."""

from collections.abc import Callable, Collection, Mapping
from fractions import Fraction
from functools import partial
from typing import Any

from nbcore.messages import message
from nblab.charts import bars
from nblab.charts.style import Palette, keyed
from nblab.documents import (
    Blocks,
    Button,
    Columns,
    Figure,
    Fold,
    Group,
    Heading,
    Row,
    Sentence,
    Table,
    TextBox,
    Tool,
    b,
    note,
    say,
)
from nblab.documents.document import document_downloads
from nblab.language import _, translate
from nblab.state.links.choices import Change, Changes
from nblab.state.links.params import PARAMS
from nblab.state.study import Study
from nblab.teaching.homework import (
    RULE_NAMES,
    RULES,
    VERDICTS,
    Exercise,
    Line,
    Mark,
    Marking,
    Rule,
    Working,
    check,
    shown,
)
from nblab.teaching.homework.views.live import live_button
from nblab.teaching.homework.write_up import (
    answer,
    class_title,
    class_workings,
    question,
    rows_table,
    rule_sentence,
    task,
    value_text,
)
from nblab.views.shared import controls
from nblab.views.shared.frames import tall

SIGNS = {
    "right": message("✓ right"),
    "rounded": message("✓ right"),
    "follows": message("↳ follows"),
    "wrong": message("✗ wrong"),
    "unreadable": message("? unclear"),
}

EXERCISE_KINDS = {
    "category": message("categories"),
    "number": message("Gaussian numbers"),
    "counts": message("text: word counts"),
    "presence": message("text: words present"),
}
DIVISORS = {"n": "n", "n-1": "n − 1"}


def check_my_working(study: Study, exercise: Exercise, working: Working, param: str, live: bool = True) -> Tool:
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
    asked = [task(exercise), rows, rule_sentence(exercise), *(live_button(study, exercise) if live else ())]
    both = Columns([Group(asked), Group(boxes, "my-working")], widths=(5, 6))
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
        return note(_("Type any of your lines, or only the final answer, as on paper: 0.375, 3/8 or 3/4 × 1/2."))
    rounded = any(mark.verdict == "rounded" for mark in marking.marks)
    return note(_("Every line that you gave is right."), rounded and _("The small differences come from rounding."))


def _diagnosis(exercise: Exercise, mark: Mark) -> list[str | None]:
    line = mark.line
    said = [_("The first wrong line is {line}.", line=b(line.title)), *_causes(mark), _advice(exercise, line)]
    if line.ratio and line.ratio.bottom_added and line.step in ("prior", "factor"):
        said.append(_("The rule’s smoothing is added to the top and to the bottom."))
    return said


def _causes(mark: Mark) -> list[str | None]:
    if mark.is_above_one:
        return [_("A probability cannot be above 1. If you mean per cent, add the sign %.")]
    if mark.needs_digits:
        return [
            _("So few digits could fit a usual mistake by chance; give more, or more of your lines, to find the cause.")
        ]
    others = [_("Another mistake gives the same number. {cause}", cause=cause) for cause in mark.other_causes[:2]]
    return [mark.cause, *others]


def _advice(exercise: Exercise, line: Line) -> str:
    """Where the line's numbers come from, without giving its value away."""
    if not line.ratio and not line.inputs:
        return _("It comes from what the question gives.")
    if line.ratio and exercise.facts:
        return _("It is worked out from the counts that the question gives.")
    if not line.ratio:
        return _("It is worked out from the lines above it; any that you type are checked too.")
    if "frequency" in exercise.kinds:
        return _("It is worked out from the highlighted rows, each as many times as its count says.")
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
        [
            mark.line.title,
            answers[mark.line.id],
            say(VERDICTS[mark.verdict], *(_causes(mark) if mark.cause else ())).text,
        ]
        for mark in marking.marks
    ]
    if rows:
        yield Heading(_("My working"))
        yield Table([_("line"), _("my answer"), _("verdict")], rows, title=_("My working"))


def folded_solution(study: Study, exercise: Exercise, working: Working) -> Fold:
    """Out of sight until the student asks for it. Files include it."""

    def solution() -> Blocks:
        yield answer(exercise, working)
        yield from posterior_figure(study, exercise, working)
        yield from class_workings(exercise, working)
        yield write_ups(exercise, working)

    return Fold(_("Worked solution"), solution)


def posterior_figure(study: Study, exercise: Exercise, working: Working) -> Blocks:
    """A bar for each class, unless every class is ruled out."""
    posterior = working.posterior
    if not posterior:
        return
    names = [str(translate(shown(exercise, name))) for name in posterior]
    values = [float(p) for p in posterior.values()]
    frame = {_("class"): names, _("posterior"): values, "_series": names, "_label": keyed(names, 16)}
    frame |= {"_value": values, "_text": [value_text(value) for value in values]}
    palette = Palette.of_classes(names)
    chart = partial(bars.amounts, palette=palette, axis=_("posterior probability"), grouped=False, top=1)
    yield Figure(_("Posterior of the query"), chart, frame, tall(study, len(names), each=28))


def write_ups(exercise: Exercise, working: Working) -> Row:
    """The question and its solution, and nothing else of the page, in each format."""

    def write_up() -> Blocks:
        yield from question(exercise)
        yield Heading(_("Worked solution"))
        yield answer(exercise, working)
        yield from class_workings(exercise, working)

    return Row(document_downloads(_("A naive Bayes exercise"), write_up))


def text_box(study: Study, name: str, **options: Any) -> TextBox:
    """The box of a link parameter that is text."""
    param = PARAMS[name]
    return TextBox(param=name, label=param.label, help=param.help, value=study[name] or "", **options)


def with_entry(name: str, key: str, text: str | None) -> Change:
    """Sets one entry of a parameter that is a mapping, as it is by then. A blank removes the entry."""

    def change(choices: Any) -> dict[str, Any]:
        entries = (choices[name] or {}) | {key: text}
        return {name: {key: text for key, text in entries.items() if text}}

    return change


def chosen_rule(study: Study, alpha: float = 1) -> Rule:
    """The rule in the address, with `alpha` for Laplace's 1. Only a student's own exercise has an m-estimate."""
    rule = RULES.get(study["rule"], RULES["laplace"])
    added = Fraction(str(alpha))
    return Rule(rule.alpha * added, rule.class_alpha * added, ddof=int(study["divisor"] == "n-1"))


def practice_setting(name: str) -> Callable[[Any], Changes]:
    """Stores a choice that makes the practice exercise another, so that its working no longer applies."""
    return lambda value: {name: value, "practice_working": None}


def rule_controls(study: Study, kinds: Collection[str]) -> Blocks:
    """The smoothing and, where there are numbers, the divisor of the variance."""
    names = {name: RULE_NAMES[name] for name in RULES}
    yield controls.select(
        "rule", study.choices.pick("rule", list(names), "laplace"), names, store=practice_setting("rule"), width=235
    )
    if "number" in kinds:
        yield controls.select("divisor", study["divisor"], DIVISORS, store=practice_setting("divisor"), width=130)


def generator_controls(study: Study) -> Blocks:
    """All that decides a generated exercise, but for its seed."""
    yield controls.select("kind", study["kind"], EXERCISE_KINDS, store=practice_setting("kind"), width=190)
    yield from rule_controls(study, [study["kind"]])
    yield controls.toggle(study, "zero_count", store=practice_setting("zero_count"))
