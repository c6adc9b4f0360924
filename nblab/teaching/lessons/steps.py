"""A lesson's steps, and the changes of the address that turn them."""

from collections.abc import Mapping
from typing import Any

from nblab.state.links.choices import Changes, Choices, afresh
from nblab.state.links.params import OF_VISITOR
from nblab.state.storage.lessons import MINE, Lesson, Step, draft_text, load_lessons, parse_lesson
from nblab.state.study import Study


def lessons_of(study: Study) -> dict[str, Lesson]:
    """The server's lessons, and the visitor's own."""
    found = load_lessons()[0]
    if text := draft_text(study.sources.user_store, study.choices):
        found[MINE] = parse_lesson(text)
    return found


def place(lesson: Lesson, choices: Mapping[str, Any]) -> tuple[int, Step]:
    """The step in view, and its number from 1."""
    number = min(choices.get("step") or 1, len(lesson.steps))
    return number, lesson.steps[number - 1]


def to_step(name: str, lesson: Lesson, number: int, revealed: bool, choices: Choices) -> Changes:
    """A step's own choices. What the visitor had before the first lesson is kept in `back`, for when they leave."""
    before = choices.on_another_page().having(**dict.fromkeys(OF_VISITOR))
    where = {"lesson": name, "step": number, "reveal": revealed, "back": before.query_string()}
    own = {name: choices[name] for name in OF_VISITOR}
    return afresh({**lesson.steps[number - 1].scene(revealed).choices, **where, **own})


def leave(choices: Choices) -> Changes:
    return afresh(choices.on_another_page())


def spread_is_due(step: Step, choices: Choices) -> bool:
    """A class sees its own answers before the true one."""
    takes_answers = bool(step.ask) and (bool(step.options) or step.guess != "")
    return takes_answers and not choices["reveal"] and choices["stage"] != "spread"


def forward(lessons: Mapping[str, Lesson], choices: Choices, in_class: bool = False) -> Changes:
    """Reveal the answer, or go on. It starts from the choices as they are, so quick clicks all count."""
    name = choices["lesson"]
    if name not in lessons:
        return {}
    number, step = place(lessons[name], choices)
    if in_class and choices["stage"] == "join":
        return {"stage": None}
    if in_class and spread_is_due(step, choices):
        return {"stage": "spread"}
    if step.ask and not choices["reveal"]:
        return {**to_step(name, lessons[name], number, True, choices), "guess": choices["guess"]}
    if number < len(lessons[name].steps):
        return to_step(name, lessons[name], number + 1, False, choices)
    following = next_lesson(lessons, name)
    return to_step(following, lessons[following], 1, False, choices) if following else leave(choices)


def backward(lessons: Mapping[str, Lesson], choices: Choices) -> Changes:
    name = choices["lesson"]
    if name not in lessons:
        return {}
    number, _step = place(lessons[name], choices)
    stays = choices["reveal"] or choices["stage"]
    return to_step(name, lessons[name], number if stays else max(number - 1, 1), False, choices)


def next_lesson(lessons: Mapping[str, Lesson], name: str) -> str | None:
    """The one after it in its series."""
    names = [other for other, lesson in lessons.items() if lesson.series == lessons[name].series]
    return next(iter(names[names.index(name) + 1 :]), None)


def complete_link(given: dict[str, Any]) -> dict[str, Any]:
    """A short link, which names a lesson but no dataset, opens the step as scripted, plus whatever else it says."""
    lesson = None if "data" in given else load_lessons()[0].get(given.get("lesson", ""))
    if lesson is None:
        return given
    _number, step = place(lesson, given)
    return {**step.scene(given.get("reveal", False)).choices, **given}
