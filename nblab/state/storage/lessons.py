"""Lesson files: their TOML, and where they are found (with the app, in NBLAB_LESSONS, or in a visitor's store).

Each version of a visitor's lesson is an item of TOML, which `draft` names, so Back undoes a change. The versions of one
lesson share an item's name, and under that name a record says which is the latest.
"""

import os
import re
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from secrets import token_hex
from typing import Annotated, Any, Literal

import tomli_w
from msgspec import Meta, Struct, ValidationError, convert, field
from msgspec.structs import replace

from nbcore import InputError
from nbcore.messages import message, quoted
from nblab.language import _
from nblab.state.links.choices import Changes, Choices, parse_link
from nblab.state.links.params import OF_LESSON, OF_VISITOR, PARAMS, UPLOAD
from nblab.state.links.parsers import encode
from nblab.state.storage.items import Item
from nblab.state.storage.user_store import UserStore

PLACEHOLDER = re.compile(r"\{(\w+)\}")
MAX_LESSON_STEPS = 100
MINUTES_A_STEP = 1.5

FOLDER = Path(__file__).parents[2] / "teaching" / "lessons"

MINE = "(mine)"  # its name in a link
MAX_LESSON_BYTES = 200_000
MAX_VERSIONS = 500  # of a lesson, which is how far Back reaches
LATEST = "own-lesson"  # the kind of those records
TOO_LARGE = message("A lesson's file holds at most {size} kB.", size=MAX_LESSON_BYTES // 1000)

UNCHANGED = " unchanged"
_SIDE = r"([^\W\d]\w*|-?\d+(\.\d+)?(e-?\d+)?)"  # the name of a number, or a number
Need = Annotated[str, Meta(pattern=rf"^((alpha|prior|query|edit){UNCHANGED}|{_SIDE} [<>=] {_SIDE})$")]
Part = Literal["prior", "counts", "posterior", "sum", "answer", "plane"]


class Scene(Struct, frozen=True, eq=False):
    """What is on the screen: a view, and the link parameters that it is drawn with.

    The words about it follow the visitor's gestures while its `needs` hold, and then give way to `otherwise`.
    """

    show: str = ""
    choices: dict[str, Any] = field(default={}, name="set")
    parts: list[Part] = []  # of the live model
    lines: list[str] = []
    charts: list[int] = []  # of any other view, counted from 1, if these alone are to be shown
    needs: list[Need] | None = None
    otherwise: str = ""


class Step(Struct, frozen=True, eq=False, forbid_unknown_fields=True):
    """One screen, perhaps with a question. Its answer is one of `options`, or the number that `guess` names or is."""

    title: str
    text: str
    show: str
    choices: dict[str, Any] = field(default={}, name="set")
    after: Scene = field(default=Scene(), name="reveal")  # once the answer is revealed
    ask: str = ""
    answer: str = ""
    options: list[str] = []
    right: str = ""
    guess: str | int | float = ""
    controls: list[str] = []
    claims: list[str] = []
    parts: list[Part] = []
    lines: list[str] = []
    charts: list[int] = []
    needs: list[Need] | None = None
    otherwise: str = ""

    @property
    def before(self) -> Scene:
        """What is on the screen while the question is open."""
        return Scene(self.show, self.choices, self.parts, self.lines, self.charts, self.needs, self.otherwise)

    def scene(self, revealed: bool) -> Scene:
        """What is on the screen, before or after Reveal."""
        return self.after if revealed else self.before


class Lesson(Struct, frozen=True, eq=False, forbid_unknown_fields=True):
    """Steps, and the numbers that their texts ask for.

    >>> parse_lesson('title = "Hi"\\n[[steps]]\\ntitle = "One"\\ntext = ""\\nshow = "priors"').steps[0].before.show
    'priors'
    """

    title: str
    steps: list[Step]
    order: float = 100
    choices: dict[str, Any] = field(default={}, name="set")  # common to its steps
    numbers: dict[str, Any] = {}
    teaches: str = ""
    series: str = ""
    minutes: float = 0
    picture: int = 1  # the step whose chart stands for it in the list
    file: Path | None = None  # its own table

    @property
    def length(self) -> int:
        """In minutes."""
        return round(self.minutes or MINUTES_A_STEP * len(self.steps))

    def texts(self) -> Iterator[str]:
        """All that a visitor reads of it."""
        yield from (self.title, self.teaches, self.series)
        for step in self.steps:
            yield from (step.title, step.text, step.ask, step.answer, step.otherwise, step.after.otherwise)
            yield from step.options


def choices_of(table: Mapping[str, Any]) -> dict[str, Any]:
    """A `set` table holds link parameters, and is checked as a link is."""
    link = {name: encode(value) for name, value in table.items()}
    for name, text in link.items():
        if parse_link({name: text})[1]:
            setting = quoted(f"{name} = {text}")
            raise InputError(message("The setting {setting} is not one that a link takes.", setting=setting))
    return parse_link(link)[0]


def parse_lesson(text: str, folder: Path | None = None) -> Lesson:
    """`folder` is where its file lies. A lesson without one takes the visitor's upload as its table."""
    try:
        table = tomllib.loads(text)
        file_name = convert(table.pop("file", ""), str)
        lesson = convert(table, Lesson)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(message("It is not valid TOML: {cause}.", cause=str(error))) from None
    except ValidationError as error:
        raise InputError(message("One of its keys is wrong: {cause}.", cause=str(error))) from None
    _check(lesson)
    file, data = None, PARAMS["data"].default
    if file_name:
        file = _beside(folder, file_name) if folder else None
        data = OF_LESSON if file else UPLOAD
    common = {"data": data} | choices_of(lesson.choices)
    return replace(lesson, file=file, steps=[_completed(step, common) for step in lesson.steps])


def _completed(step: Step, common: dict[str, Any]) -> Step:
    """A step inherits the lesson's choices, and its reveal inherits the step's."""
    choices = common | choices_of(step.choices)
    after = replace(
        step.after,
        show=step.after.show or step.show,
        choices=choices | choices_of(step.after.choices),
        parts=step.after.parts or step.parts,
        lines=step.after.lines or step.lines,
    )
    return replace(step, choices=choices, after=after)


def _beside(folder: Path, name: str) -> Path:
    file = (folder / name).resolve()
    if not (file.is_relative_to(folder.resolve()) and file.is_file()):
        raise InputError(message("Its file {name} is not in the lesson's folder.", name=quoted(name)))
    return file


def _check(lesson: Lesson) -> None:
    if not 0 < len(lesson.steps) <= MAX_LESSON_STEPS:
        raise InputError(message("A lesson has from 1 to {most} steps.", most=MAX_LESSON_STEPS))
    scenes = [scene for step in lesson.steps for scene in (step.before, step.after)]
    claims = [need for scene in scenes for need in scene.needs or () if not need.endswith(UNCHANGED)]
    used = [*" ".join(claims).split(), *(step.guess for step in lesson.steps if isinstance(step.guess, str))]
    if missing := set(filter(str.isidentifier, used)) - lesson.numbers.keys():
        raise InputError(message("It uses {name}, which is not under [numbers].", name=quoted(min(missing))))
    if any(step.right and step.right not in step.options for step in lesson.steps):
        raise InputError(message("A step's right answer must be one of its options."))


def load_lessons() -> tuple[dict[str, Lesson], list[str]]:
    """The lessons by name, in their order; and a note on each file that could not be read."""
    lessons, faults = {}, []
    for folder in filter(None, (str(FOLDER), os.environ.get("NBLAB_LESSONS"))):
        for path in sorted(Path(folder).glob("*.toml")):
            try:
                lessons[path.stem] = read_lesson(path)
            except (InputError, OSError, UnicodeError) as error:
                faults.append(unreadable(path.name, error))
    return dict(sorted(lessons.items(), key=lambda pair: pair[1].order)), faults


def read_lesson(path: Path) -> Lesson:
    return _read(path, path.stat().st_mtime_ns)


@lru_cache(maxsize=200)
def _read(path: Path, changed_at: int) -> Lesson:
    return parse_lesson(path.read_text(encoding="utf-8-sig"), path.parent)


def lesson_table(name: str | None) -> Item | None:
    """The data file that a lesson names, if it does."""
    lesson = load_lessons()[0].get(name or "")
    if lesson is None or lesson.file is None or not lesson.file.is_file():
        return None
    return _file(lesson.file, lesson.file.stat().st_mtime_ns)


@lru_cache(maxsize=4)
def _file(path: Path, changed_at: int) -> Item:
    return Item("file", path.read_bytes(), path.name)


def unreadable(name: str, error: Exception) -> str:
    if isinstance(error, UnicodeError):
        error = InputError(message("Save it as UTF-8."))
    cause = error.message if isinstance(error, InputError) else str(error)
    return message("The lesson {name} cannot be read. {cause}", name=name, cause=cause)


def _version(user_store: UserStore, digest: str | None) -> Item | None:
    item = user_store.get(digest)
    return item if item and item.kind == "lesson" else None


def draft_text(user_store: UserStore, choices: Choices) -> str | None:
    item = _version(user_store, choices["draft"])
    return item.content.decode("utf-8-sig") if item else None


def own_lessons(user_store: UserStore) -> dict[str, Lesson]:
    """By the digests of their latest versions. The one that was changed last comes first."""
    lessons = {}
    for digest in user_store.records(LATEST).values():
        with suppress(InputError):  # another tab may be removing it
            lessons[digest] = parse_lesson(draft_text(user_store, Choices({"draft": digest})) or "")
    return lessons


def remove_lesson(user_store: UserStore, digest: str, choices: Choices) -> Changes:
    """Delete all the versions of a lesson."""
    if item := _version(user_store, digest):
        user_store.forget(LATEST, item.name)
        user_store.delete(record for record in user_store.listed("lesson") if record.name == item.name)
    return {} if _version(user_store, choices["draft"]) else {"draft": None}


def draft_table(user_store: UserStore, choices: Choices) -> dict[str, Any]:
    """A copy to change."""
    text = draft_text(user_store, choices)
    return tomllib.loads(text) if text else {"title": _("My lesson"), "steps": []}


def keep_file(user_store: UserStore, content: bytes, name: str = "") -> Changes:
    """Add a file to the visitor's lessons, unless it is no lesson, or is one of them already."""
    for digest in user_store.records(LATEST).values():
        if (item := _version(user_store, digest)) and item.content == content:
            return {"draft": digest}
    return _keep(user_store, Item("lesson", content, token_hex(6)), name)


def keep_table(user_store: UserStore, table: Mapping[str, Any], choices: Choices) -> Changes:
    """Keep the next version of the lesson in use, or else the first of a new one."""
    last = _version(user_store, choices["draft"])
    item = Item("lesson", tomli_w.dumps(table).encode(), last.name if last else token_hex(6))
    return _keep(user_store, item, table["title"])


def _keep(user_store: UserStore, item: Item, title: str) -> Changes:
    if item.size > MAX_LESSON_BYTES:
        raise InputError(TOO_LARGE)
    try:
        parse_lesson(item.content.decode("utf-8-sig"))
    except (InputError, UnicodeError) as error:
        raise InputError(unreadable(title, error)) from None
    user_store.keep(LATEST, item.name, user_store.put(item))
    earlier = [
        record for record in user_store.listed("lesson") if record.name == item.name and record.key != item.digest
    ]
    user_store.delete(earlier[:-MAX_VERSIONS])
    return {"draft": item.digest}


def with_screen(user_store: UserStore, choices: Choices, page: str, title: str) -> Changes:
    """Add a step that shows a page as it is now."""
    table = draft_table(user_store, choices)
    link = choices.having(**dict.fromkeys(OF_VISITOR)).link()
    table["steps"].append({"title": title, "text": "", "show": f"/{page}", "set": link})
    return keep_table(user_store, table, choices)
