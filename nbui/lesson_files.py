"""Lessons as data: reading their files."""

import os
import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any

from nbcore import InputError
from nbui.params import PARAMS, encode, from_link

FOLDER = Path(__file__).parent / "lessons"
PLACEHOLDER = re.compile(r"\{(\w+)\}")


@dataclass(frozen=True)
class Scene:
    """What is on the screen: a view, and the choices that it is drawn with."""

    show: str
    choices: dict[str, Any]


@dataclass(frozen=True)
class Step:
    title: str
    text: str
    before: Scene
    after: Scene  # once the answer is revealed
    ask: str = ""
    answer: str = ""
    controls: list[str] = field(default_factory=list)
    claims: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Lesson:
    title: str
    steps: list[Step]
    order: float = 100
    numbers: dict[str, dict[str, Any]] = field(default_factory=dict)


def choices_of(table: Mapping[str, Any]) -> dict[str, Any]:
    """A `set` table holds link parameters, and is checked as a link is."""
    choices, notes = from_link({name: encode(value) for name, value in table.items()})
    if notes:
        raise InputError(notes[0].replace("The link's", "The setting"))
    return choices


@lru_cache(maxsize=100)
def _read(path: Path, changed_at: int) -> Lesson:
    table = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    common, steps = {"data": PARAMS["data"].default} | choices_of(table.pop("set", {})), []
    for step in table.pop("steps"):
        before = Scene(step.pop("show"), common | choices_of(step.pop("set", {})))
        then = step.pop("reveal", {})
        after = Scene(then.get("show", before.show), before.choices | choices_of(then.get("set", {})))
        steps.append(Step(**step, before=before, after=after))
    if not steps:
        raise InputError("It has no steps.")
    lesson = Lesson(**table, steps=steps)
    texts = [lesson.title]
    for step in steps:
        texts += [step.title, step.text, step.ask, step.answer, step.before.show, step.after.show]
    if not all(isinstance(text, str) for text in texts) or not isinstance(lesson.order, int | float):
        raise InputError("Titles, texts and views need quotes, and order is a number.")
    for name in {name for text in texts for name in PLACEHOLDER.findall(text)} - lesson.numbers.keys():
        raise InputError(f"Its text uses {{{name}}}, which is not under [numbers].")
    return lesson


def load_lessons() -> tuple[dict[str, Lesson], list[str]]:
    """The lessons that come with the app and those in the folder NBLAB_LESSONS, by name; and what could not be read."""
    lessons, faults = {}, []
    for folder in filter(None, (str(FOLDER), os.environ.get("NBLAB_LESSONS"))):
        for path in sorted(Path(folder).glob("*.toml")):
            try:
                lessons[path.stem] = _read(path, path.stat().st_mtime_ns)
            except (ValueError, TypeError, KeyError, AttributeError, OSError) as error:
                cause = f"It lacks the key {error}." if isinstance(error, KeyError) else str(error)
                faults.append(f"The lesson {path.name} cannot be read. {cause}")
    return dict(sorted(lessons.items(), key=lambda pair: pair[1].order)), faults
