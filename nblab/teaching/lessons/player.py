"""One step of a lesson."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from nblab.documents import Block, Blocks, Button, Heading, Live, Row, Sentence, Tool, b, note, say
from nblab.documents.blocks import on_screen
from nblab.formats import listing
from nblab.language import _
from nblab.state.links.choices import Choices, describe, refusal
from nblab.state.links.params import OF_VISITOR, PARAMS
from nblab.state.links.parsers import Number, flag
from nblab.state.storage.lessons import Lesson, Scene, Step
from nblab.state.study import Study
from nblab.teaching.lessons import classroom, steps
from nblab.teaching.lessons.parts import shown
from nblab.teaching.lessons.questions import Question, own_guess
from nblab.teaching.lessons.wording import in_language, script, script_after
from nblab.views.shared import controls
from nblab.views.shared.controls import query_editor

# Changing these keeps to the script.
PLACE = (
    *("lesson", "step", "reveal", "back", "guess", "stage", *OF_VISITOR),
    *("view", "table", "fed", "strength", "drawn", "round", "show_weighted"),
)
LONGEST_SLIDER = 100


def play(study: Study, lesson: Lesson) -> Blocks:
    number, step = steps.place(lesson, study.choices)
    scene = step.scene(study["reveal"])
    changes = changes_from(scene, study.choices)
    if number < study["step"]:
        yield note(refusal("step", study["step"]), role="warning")
    title = _("{number} of {steps}: {title}", number=number, steps=len(lesson.steps), title=in_language(step.title))
    yield Row([Heading(title), Row(_buttons(study, lesson, bool(changes)), "lesson-buttons")], "lesson-head")
    as_written = script(study, lesson, step)
    words = script_after(changes, study, lesson, step) if changes else as_written
    if words is None:
        change = b(listing([describe(name, value) for name, value in changes.items()], 3))
        yield say(
            _("The figure has your change: {change}. The words below are about the step without it.", change=change)
        )
        words = as_written
    question = Question.of(study, lesson, step) if step.ask else Question()
    if room := classroom.room_of(study):
        yield from classroom.lead(study, room, step, title, as_written, question, words)
        if study["stage"] == "join":
            return
    else:
        yield from classroom.ended(study)
        yield words
        if not (study["reveal"] and changes):  # the guess was about the step as it is written
            yield from own_guess(study, question)
    # On a projector the script speaks for the view, until the class leaves it.
    quiet = study["projector"] and not changes and step.text
    for block in with_controls(study, step, list(shown(study, scene))):
        if not (quiet and isinstance(block, Sentence) and block.role == "lead"):
            yield block


def changes_from(scene: Scene, choices: Choices) -> dict[str, Any]:
    """The choices in which the visitor differs from the lesson."""
    scripted = Choices(scene.choices)
    return {name: choices[name] for name in PARAMS if name not in PLACE and choices[name] != scripted[name]}


def _buttons(study: Study, lesson: Lesson, changed: bool) -> Blocks:
    """They keep their places from step to step, and answer to a presenter's clicker."""
    lessons = steps.lessons_of(study)
    name, revealed = study["lesson"], study["reveal"]
    number, _step = steps.place(lesson, study.choices)
    if changed:
        yield Button(_("Undo my changes"), partial(steps.to_step, name, lesson, number, revealed), icon="undo")
    yield from classroom.start_button(study, is_first_step=number == 1)
    yield Button(_("All lessons"), steps.leave, "tertiary", icon="list")
    at_start = number == 1 and not (revealed or study["stage"])
    yield Button(_("Back"), partial(steps.backward, lessons), disabled=at_start, shortcut="PageUp", key="backward")
    in_class = classroom.room_of(study) is not None
    onward = partial(steps.forward, lessons, in_class=in_class)
    label = _forward_label(study, lessons, in_class)
    yield Button(label, onward, "primary", shortcut="PageDown", width=160 if in_class else 120, key="forward")
    yield Tool("clicker")


def _forward_label(study: Study, lessons: Mapping[str, Lesson], in_class: bool) -> str:
    lesson = lessons[study["lesson"]]
    number, step = steps.place(lesson, study.choices)
    if in_class and study["stage"] == "join":
        return _("Begin")
    if in_class and steps.spread_is_due(step, study.choices):
        return _("Show answers")
    if step.ask and not study["reveal"]:
        return _("Reveal")
    if number < len(lesson.steps):
        return _("Next")
    return _("Next lesson") if steps.next_lesson(lessons, study["lesson"]) else _("Finish")


def with_controls(study: Study, step: Step, view: Sequence[Block]) -> Blocks:
    """The controls that the step asks for and its view lacks, and then the view."""
    figures = [block.model["figure"] for block in on_screen(view) if isinstance(block, Live)]
    present = {getattr(block, "param", "") for block in on_screen(view)}
    if figures:
        present.add("alpha")
    if "lesson" in figures:
        present.add("query")
    for name in step.controls:
        if name not in present:
            yield from _control(study, name)
    yield from view


def _control(study: Study, name: str) -> Blocks:
    parse = PARAMS[name].parse if name in PARAMS else None
    if name == "query":
        yield from query_editor(study)
    elif parse is flag:
        yield controls.toggle(study, name)
    elif (
        isinstance(parse, Number)
        and isinstance(study[name], int | float)
        and (parse.stops or parse.high <= LONGEST_SLIDER)
    ):
        yield controls.slider(study, name, width=320)
    else:
        yield note(_("The lesson asks for a control for “{name}”, which has none.", name=name), role="warning")
