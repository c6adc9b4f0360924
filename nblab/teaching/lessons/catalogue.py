"""The list of lessons, and the builder that makes one from screens of the app."""

import re
from base64 import b64encode
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import lru_cache, partial
from itertools import groupby
from typing import Any

from nbcore import InputError
from nblab.documents import (
    Blocks,
    Button,
    Columns,
    Download,
    Figure,
    Gallery,
    Group,
    Heading,
    Link,
    Menu,
    Picture,
    Row,
    Select,
    TextBox,
    Toggle,
    Tool,
    aside,
    b,
    note,
    say,
)
from nblab.documents.blocks import on_paper
from nblab.documents.controls import file_name
from nblab.documents.figures import to_svg
from nblab.documents.renaming import renamed
from nblab.formats import listing
from nblab.language import _, language
from nblab.locale.names import names_of
from nblab.state.links.choices import Change, Changes, Choices
from nblab.state.links.params import PAINTED, UPLOAD
from nblab.state.storage.items import Item
from nblab.state.storage.lessons import (
    FOLDER,
    MINE,
    Lesson,
    draft_table,
    draft_text,
    keep_file,
    keep_table,
    load_lessons,
    own_lessons,
    parse_lesson,
    read_lesson,
    remove_lesson,
)
from nblab.state.storage.user_store import UserStore
from nblab.state.study import Study
from nblab.state.study.sources import DataSources
from nblab.teaching.lessons.parts import shown
from nblab.teaching.lessons.questions import Question
from nblab.teaching.lessons.scenes import BLANK, WHOLE_PAGES
from nblab.teaching.lessons.steps import place, to_step
from nblab.teaching.lessons.wording import in_language

PICTURE_WIDTH = 300


def catalogue(study: Study) -> Blocks:
    lessons, faults = load_lessons()
    yield note(*faults, role="warning")
    yield say(
        _("Each lesson takes a few minutes: guess first, then see the answer. Every chart is live."),
        _("In class, Page Down and Page Up, or a presenter's clicker, turn the steps."),
    )
    user_store = study.sources.user_store
    if own := own_lessons(user_store):
        yield Heading(_("My lessons"))
        yield Gallery(Group(_own_card(user_store, digest, lesson), "card") for digest, lesson in own.items())
    for series, named in groupby(lessons.items(), key=lambda pair: pair[1].series):
        yield Heading(in_language(series) or _("More lessons"))
        yield Gallery(Group(_card(name, lesson), "card") for name, lesson in named)


def _card(name: str, lesson: Lesson) -> Blocks:
    if picture := picture_of(name, lesson):
        yield picture
    yield say(b(in_language(lesson.title)))
    yield aside(in_language(lesson.teaches))
    yield _start(name, lesson, partial(to_step, name, lesson, 1, False))


def _start(name: str, lesson: Lesson, change: Change) -> Button:
    label = _("Start ({n} minute)", "Start ({n} minutes)", n=lesson.length)
    return Button(label, change, icon="play_arrow", key=f"lesson-{name}")


def _own_card(user_store: UserStore, digest: str, lesson: Lesson) -> Blocks:
    def play(choices: Choices) -> Changes:
        return to_step(MINE, lesson, 1, False, choices.having(draft=digest))

    def really_remove() -> Blocks:
        yield say(_("This deletes {title} and its earlier versions from the server.", title=b(lesson.title)))
        yield Button(_("Delete it now"), partial(remove_lesson, user_store, digest), "primary", key=f"delete-{digest}")

    yield say(b(lesson.title))
    yield aside(lesson.teaches or listing([step.title for step in lesson.steps], 3))
    yield _start(digest, lesson, play)
    edit = Button(_("Edit"), {"draft": digest, "view": "mine"}, "tertiary", icon="edit", key=f"edit-{digest}")
    yield Row([edit, Menu(_("Remove"), really_remove, "delete", key=digest)])


def picture_of(name: str, lesson: Lesson) -> Picture | None:
    """Our own lessons come with theirs. Any other gets the first chart of the step that stands for it."""
    file = FOLDER / "pictures" / f"{name}.webp"
    if file.is_file() and read_lesson(FOLDER / f"{name}.toml") is lesson:
        return Picture(in_language(lesson.title), f"data:image/webp;base64,{b64encode(file.read_bytes()).decode()}")
    return _picture(name, lesson, language())


@lru_cache(maxsize=200)
def _picture(name: str, lesson: Lesson, spoken: str) -> Picture | None:
    _number, step = place(lesson, {"step": max(int(lesson.picture), 1)})
    study = Study(Choices({**step.after.choices, "lesson": name}))
    with suppress(InputError):  # the lesson itself will say why
        for block in on_paper(renamed(shown(study, step.after), names_of(study["data"]))):
            if isinstance(block, Figure):
                svg = b64encode(to_svg(block, PICTURE_WIDTH).encode()).decode()
                return Picture(block.title, f"data:image/svg+xml;base64,{svg}")
    return None


def builder(study: Study) -> Blocks:
    user_store = study.sources.user_store
    yield say(
        _("Set up any page as you want to show it, and press “Add this screen as a step” under “Save and export”."),
        _("Then type its words here. Formulas go between dollar signs."),
    )
    text = draft_text(user_store, study.choices)
    if text is None:
        yield Link(_("Start with the overview"), "overview", icon="arrow_forward")
    else:
        yield from _draft(study, text)
    about = _("A lesson's TOML file. It is added to your lessons, and opens here.")
    yield Tool("upload", {"title": _("Or open a lesson's file"), "about": about, "receive": _open, "max_megabytes": 1})


def _open(sources: DataSources, item: Item, choices: Choices) -> Changes:
    return keep_file(sources.user_store, item.content, item.name)


def _draft(study: Study, text: str) -> Blocks:
    user_store = study.sources.user_store
    table = draft_table(user_store, study.choices)
    lesson = parse_lesson(text)
    title = TextBox(
        label=_("The lesson's title"), value=table["title"], store=partial(_retitled, user_store), width=360
    )
    play = Button(_("Play"), partial(to_step, MINE, lesson, 1, False), "primary", icon="play_arrow")
    name = file_name(lesson.title, "toml")
    save = Download(_("Download the lesson"), name, lambda: text)
    yield Row([title, play, save, Button(_("New lesson"), {"draft": None}, "tertiary", icon="add")])
    yield aside(_("It is listed under “All lessons”, for this browser alone, until you remove it there."))
    if any(step.before.choices["data"] in (UPLOAD, PAINTED) for step in lesson.steps):
        yield aside(_("Your own table is not in the lesson's file. Whoever plays it elsewhere is asked to upload it."))
    for i, step in enumerate(table["steps"]):
        yield Group(_step(user_store, i, step, is_only=len(lesson.steps) == 1), "card")


def _step(user_store: UserStore, i: int, step: Mapping[str, Any], is_only: bool) -> Blocks:
    def box(key: str, label: str, value: str | None = None, **options: Any) -> TextBox:
        shown = step.get(key, "") if value is None else value
        return TextBox(label=label, value=shown, store=partial(_reworded, user_store, i, key), **options)

    up = Button(
        _("Move up"), _edit(user_store, lambda steps: steps.insert(i - 1, steps.pop(i)), i), "tertiary", disabled=not i
    )
    remove = Button(_("Remove"), _edit(user_store, lambda steps: steps.pop(i), i), "tertiary", disabled=is_only)
    yield Row([Heading(_("Step {number}: {view}", number=i + 1, view=_shown(step))), up, remove], "centred-row")
    yield Columns([box("title", _("Title")), box("text", _("Sentence"))], widths=(1, 2))
    about = _("Leave this blank for a number.")
    options = box("options", _("Choices, with ; between"), "; ".join(step.get("options", ())), help=about)
    yield Columns([box("ask", _("Question (optional)")), options, box("answer", _("Answer"))])
    if step.get("ask"):
        about = _("Guesses are checked against this. Without it, the question is only talked about.")
        if step.get("options"):
            offered = {"": _("(none)")} | {option: option for option in step["options"]}
            store = partial(_reworded, user_store, i, "right")
            right = step.get("right", "")
            yield Select(label=_("The right choice"), value=right, options=offered, store=store, help=about, width=300)
        else:
            truth = str(step.get("guess", ""))
            yield box("guess", _("The true number"), truth, placeholder="7/13, 0.538, 53.8%", help=about, width=300)
        hidden = step["show"] == BLANK
        yield Toggle(label=_("Show the screen only on Reveal"), value=hidden, store=partial(_hidden, user_store, i))


def _shown(step: Mapping[str, Any]) -> str:
    """The name of a step's page, or else of its view."""
    show = step.get("reveal", {}).get("show", step["show"]) if step["show"] == BLANK else step["show"]
    page = WHOLE_PAGES.get(show.removeprefix("/")) if show.startswith("/") else None
    return page.name if page else show


def _hidden(user_store: UserStore, i: int, hide: bool) -> Change:
    def edit(steps: list[dict[str, Any]]) -> None:
        reveal = steps[i].setdefault("reveal", {})
        reveal.setdefault("show", steps[i]["show"])
        steps[i]["show"] = BLANK if hide else reveal["show"]

    return _edit(user_store, edit, i)


def _retitled(user_store: UserStore, title: str) -> Change:
    return lambda choices: keep_table(user_store, draft_table(user_store, choices) | {"title": title}, choices)


def _edit(
    user_store: UserStore, edit: Callable[[list[dict[str, Any]]], object], i: int
) -> Callable[[Choices], Changes]:
    def change(choices: Choices) -> Changes:
        table = draft_table(user_store, choices)
        if i < len(table["steps"]):  # it may have been removed a moment ago
            edit(table["steps"])
        return keep_table(user_store, table, choices)

    return change


def _reworded(user_store: UserStore, i: int, key: str, text: str) -> Change:
    text = text.strip() if key == "guess" else text

    def edit(steps: list[dict[str, Any]]) -> None:
        steps[i][key] = [part.strip() for part in re.split("[;；]", text) if part.strip()] if key == "options" else text
        if key == "ask" and not text and steps[i]["show"] == BLANK:  # without a question there is no Reveal
            steps[i]["show"] = steps[i].get("reveal", {}).get("show", BLANK)
        if key == "options" and steps[i].get("right") not in steps[i]["options"]:
            steps[i]["right"] = ""

    def change(choices: Choices) -> Changes:
        if key == "guess" and text and text not in draft_table(user_store, choices).get("numbers", {}):
            Question.stated(text)  # which refuses what is no number
        return _edit(user_store, edit, i)(choices)

    return change
