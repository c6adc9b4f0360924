"""Guided lessons: a step sets the choices and shows a live view, often after asking for a guess."""

import re
from collections.abc import Callable
from functools import partial

import streamlit as st

from nbcore import InputError
from nbui import controls
from nbui.charts.style import NAIVE
from nbui.formats import listing
from nbui.lab import Lab
from nbui.lesson_files import PLACEHOLDER, Lesson, Scene, load_lessons
from nbui.measures import measure
from nbui.params import PARAMS, Number, describe, flag
from nbui.state import State, state
from nbui.text import b, heading, note, plain, say
from nbui.views import boundary, query
from nbui.views.scenes import VIEWS

# Changing these keeps to the script.
PLACE = ("lesson", "step", "reveal", "projector", "view", "fed", "strength", "drawn")


def _scene(lesson: Lesson, number: int, reveal: bool) -> Scene:
    step = lesson.steps[min(number, len(lesson.steps)) - 1]
    return step.after if reveal else step.before


def go(name: str, number: int = 1, reveal: bool = False) -> None:
    """Set a step's choices. What the visitor had before the first lesson is kept for when they leave."""
    visitor = state()
    if "lesson" not in visitor.choices:
        visitor.shelve()
        visitor.own["before lessons"] = visitor.choices
    place = {"lesson": name, "step": number, "reveal": reveal, "projector": visitor.choices.get("projector")}
    visitor.replace(_scene(load_lessons()[0][name], number, reveal).choices | place)


def follow_link(visitor: State) -> None:
    """A short link, which names a lesson but no dataset, opens the step as scripted, plus whatever else it says."""
    link, notes, linked = visitor.choices, visitor.notes, visitor.linked
    if visitor.bare_link and link.get("lesson") in load_lessons()[0]:
        go(link["lesson"], link.get("step", 1), link.get("reveal", False))
        visitor.update({name: link.get(name) for name in linked})
        visitor.notes, visitor.linked = notes, linked
    visitor.bare_link = False


def catalogue(lab: Lab, lessons: dict[str, Lesson], faults: list[str]) -> None:
    note(*faults, kind="warning")
    say(
        "Each lesson takes a few minutes. Every chart is live, so you can change anything and come back.",
        "Page Down and Page Up, or a presenter's clicker, step through a lesson.",
    )
    left, right = st.columns([3, 2], gap="large")
    with left:
        for i, (name, lesson) in enumerate(lessons.items(), 1):
            st.button(plain(f"{i}. {lesson.title}"), key=f"lesson {name}", on_click=go, args=(name,), width="stretch")
    with right:
        boundary.panel(Lab({"data": "blobs"}, busy=lab.busy), NAIVE, 400)


def filled(text: str, lesson: Lesson, scene: Scene, lab: Lab) -> str:
    """The numbers come from the script's own choices, so the text stays true while the charts are explored."""
    scripted = Lab(scene.choices, lab.own, lab.busy)
    text = re.sub(r"\*\*(.+?)\*\*", lambda match: b(match[1]), " ".join(text.split()))
    return PLACEHOLDER.sub(lambda match: b(measure(scripted, match[1], lesson.numbers[match[1]])[1]), text)


def title(lab: Lab, lessons: dict[str, Lesson]) -> str:
    return lessons[lab["lesson"]].title if lab["lesson"] in lessons else "What should I show my class?"


def play(lab: Lab, lessons: dict[str, Lesson]) -> None:
    lesson, name = lessons[lab["lesson"]], lab["lesson"]
    number = min(lab["step"], len(lesson.steps))
    if number < lab["step"]:
        lab.rejected["step"] = number
    step, scene = lesson.steps[number - 1], _scene(lesson, number, lab["reveal"])
    changes = _changes(lab, scene)
    invited = {*step.controls, *(["row"] if "query" in step.controls else [])}
    strayed = listing((describe(changed, lab[changed]) for changed in changes if changed not in invited), 3)
    with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="right"):
        heading(f"{number} of {len(lesson.steps)}: {step.title}")
        if changes:
            st.button("Undo my changes", on_click=go, args=(name, number, lab["reveal"]), icon=":material/undo:")
        _buttons(lab, lesson, number, list(lessons))
    lines = [filled(step.text, lesson, step.before, lab)]
    if step.ask:
        question = filled(step.ask, lesson, step.before, lab)
        lines = (
            [f"{lines[0]} {question}", f"{b('Answer:')} {filled(step.answer, lesson, scene, lab)}"]
            if lab["reveal"]
            else [lines[0], f"{b('Guess:')} {question}"]
        )
    if strayed:
        say(f"The chart follows your change: {b(strayed)}. The lesson's text keeps its own numbers.")
    note(*lines, kind="script faded" if strayed else "script")
    for control in step.controls:
        _control(lab, control)
    if scene.show not in VIEWS:
        raise InputError(f"The lesson asks for the view “{scene.show}”; choose from {', '.join(VIEWS)}.", "data")
    # On a projector the script speaks for the view, until the class leaves it.
    with st.container(key="scene" if changes else "scripted"):
        VIEWS[scene.show](lab)


def _buttons(lab: Lab, lesson: Lesson, number: int, names: list[str]) -> None:
    """They keep their places from step to step, and answer to a presenter's clicker."""
    name, revealed = lab["lesson"], lab["reveal"]
    following = names[names.index(name) + 1 :]
    st.button("All lessons", on_click=state().leave_lesson, type="tertiary", icon=":material/list:")
    back = partial(go, name, number if revealed else number - 1)
    st.button("Back", key="backward", on_click=back, disabled=number == 1 and not revealed, shortcut="PageUp")
    forward: tuple[str, Callable[[], None]] = "Finish", state().leave_lesson
    if lesson.steps[number - 1].ask and not revealed:
        forward = "Reveal", partial(go, name, number, True)
    elif number < len(lesson.steps):
        forward = "Next", partial(go, name, number + 1)
    elif following:
        forward = "Next lesson", partial(go, following[0])
    st.button(forward[0], key="forward", on_click=forward[1], type="primary", shortcut="PageDown", width=150)


def _changes(lab: Lab, scene: Scene) -> list[str]:
    """The choices in which the visitor differs from the lesson."""
    scripted = Lab(scene.choices)
    return [name for name in PARAMS if name not in PLACE and lab[name] != scripted[name]]


def _control(lab: Lab, name: str) -> None:
    parse = PARAMS[name].parse if name in PARAMS else None
    if name == "query":
        query.editor(lab)
    elif parse is flag:
        controls.toggle(lab, name, key="lesson")
    elif isinstance(parse, Number) and lab[name] is not None and (parse.stops or parse.high <= 100):
        controls.slider(lab, name, key="lesson", width=320)
    else:
        note(f"The lesson asks for a control for “{name}”, which has none.", kind="warning")
