"""From a roster to a sheet for each student, and the key. Rosters and seeds are stored, and never in an address."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial
from hashlib import sha256
from io import BytesIO
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from nblab.documents import (
    Blocks,
    Button,
    Columns,
    Download,
    Group,
    Menu,
    NumberBox,
    Row,
    Select,
    SelectMany,
    TextBox,
    Tool,
    aside,
    guarded,
    note,
    say,
)
from nblab.documents.controls import file_name
from nblab.formats import cut
from nblab.language import _, translate
from nblab.state.links.choices import Changes, Choices
from nblab.state.links.params import PARAMS
from nblab.state.storage.items import Item
from nblab.state.study import Study
from nblab.state.study.sources import DataSources
from nblab.teaching.homework import Assignment, Paper, Rule, assign, key_json, read_roster
from nblab.teaching.homework.assignments import drawing_order, random_seed
from nblab.teaching.homework.moodle import moodle_xml
from nblab.teaching.homework.questions import MAX_POINTS, QUESTIONS
from nblab.teaching.homework.sheets import key_files, sheet, student_files
from nblab.teaching.homework.views.checking import chosen_rule, generator_controls
from nblab.teaching.homework.views.marking import use_key

Files = Callable[[Sequence[Assignment]], Iterable[tuple[str, str]]]
RECORD = "homework"  # the kind of record in a visitor's store
HANDED_OUT = "handed_out"  # and that of the settings with which its sheets were last downloaded
MAX_ROSTER_MEGABYTES = 2


@dataclass(frozen=True)
class Homework:
    """A roster as it was typed, its seed, notes on how its file was read, and the fields of its `Paper`."""

    roster: str = ""
    seed: str = ""
    notes: Sequence[str] = ()
    heading: str = Paper.title
    points: float = Paper.points
    questions: Sequence[str] = Paper.questions

    @property
    def key(self) -> str:
        return sha256(repr((self.roster, self.seed)).encode()).hexdigest()

    @property
    def seed_key(self) -> str:
        return sha256(self.seed.encode()).hexdigest()

    @property
    def lines(self) -> list[str]:
        return [line.strip() for line in self.roster.splitlines() if line.strip()]

    @property
    def title(self) -> str:
        students = self.lines[1:] if self.roster.startswith("name,") else self.lines
        names = cut(self.heading or ", ".join(students), 30)
        return _("{names} ({n:,}), seed {seed}", names=names, n=len(students), seed=cut(self.seed, 20))


def stored(sources: DataSources) -> list[Homework]:
    """A visitor's rosters with their seeds, the one in use first."""
    return [Homework(**record) for record in sources.user_store.records(RECORD).values()]


def _in_use(sources: DataSources) -> Homework:
    return next(iter(stored(sources)), Homework())


def _use(sources: DataSources, homework: Homework) -> None:
    """Store it, and put it first. What was in use stays too, since its sheets may have been handed out."""
    records = sources.user_store.records(RECORD)
    sources.user_store.keep(RECORD, homework.key, asdict(homework))
    for key, record in records.items():
        earlier = Homework(**record)
        is_extended = earlier.seed == homework.seed and set(earlier.lines) <= set(homework.lines)
        if key != homework.key and (is_extended or not earlier.lines):
            sources.user_store.forget(RECORD, key)


def _linked(choices: Choices) -> Homework | None:
    """The roster and the seed of a link that has them. A roster without a seed has the seed 0."""
    if "roster" in choices or "class_seed" in choices:
        return Homework(choices["roster"] or "", choices["class_seed"])
    return None


def without_secrets(choices: Choices, sources: DataSources) -> Choices:
    """Move a link's roster and seed into the store."""
    if linked := _linked(choices):
        _use(sources, next((each for each in stored(sources) if each.key == linked.key), linked))
        return choices.having(roster=None, class_seed=None)
    return choices


def _edited(sources: DataSources, choices: Choices, **entries: Any) -> Changes:
    homework = replace(_in_use(sources), **entries)
    _use(sources, replace(homework, seed=homework.seed.strip() or random_seed()))
    return {}


def _receive(sources: DataSources, item: Item, choices: Choices) -> Changes:
    roster = read_roster(item.content)
    return _edited(sources, choices, roster=roster.text, notes=[str(translate(said)) for said in roster.notes])


def _removed(sources: DataSources, homework: Homework, choices: Choices) -> Changes:
    sources.user_store.forget(RECORD, homework.key)
    if all(each.seed != homework.seed for each in stored(sources)):
        sources.user_store.forget(HANDED_OUT, homework.seed_key)
    return {}


def for_a_class(study: Study) -> Blocks:
    """The roster and the seed, beside the downloads and one sheet."""
    homework = _linked(study.choices) or _in_use(study.sources)
    yield Row(generator_controls(study))
    entries = Tool("on_screen", {"blocks": list(_entries(study.sources, homework))})
    yield Columns([entries, Group(guarded(_sheets(study, homework)))], widths=(2, 3))


def _entries(sources: DataSources, homework: Homework) -> Blocks:
    edit = partial(_edited, sources)
    roster, seed = PARAMS["roster"], PARAMS["class_seed"]
    yield TextBox(
        label=roster.label,
        help=roster.help,
        value=homework.roster,
        store=lambda text: partial(edit, roster=text, notes=()),
        lines=6,
        placeholder=_("One name on each line"),
    )
    about = _("A text file with one name on each line, or a CSV file or workbook with a column headed “name”.")
    title = _("Or upload a roster")
    yield Tool("upload", {"title": title, "about": about, "receive": _receive, "max_megabytes": MAX_ROSTER_MEGABYTES})
    box = TextBox(
        label=seed.label,
        help=seed.help,
        value=homework.seed,
        store=lambda text: partial(edit, seed=text),
        placeholder=_("drawn at random"),
        width=190,
    )
    yield Row([box, Button(_("New seed"), partial(edit, seed=""), icon="refresh", disabled=not homework.lines)])
    yield from _paper(edit, homework)
    yield from _kept(sources, homework)
    yield aside(_("Rosters and seeds are kept on the server for this browser alone. No link holds them."))


def _paper(edit: Callable[..., Changes], homework: Homework) -> Blocks:
    title = TextBox(
        label=_("Title"),
        value=homework.heading,
        store=lambda text: partial(edit, heading=text),
        placeholder=_("Naive Bayes homework"),
        width=260,
    )
    points = NumberBox(
        label=_("Full marks"),
        value=homework.points,
        store=lambda points: partial(edit, points=points),
        low=1,
        high=MAX_POINTS,
        width=130,
    )
    yield Row([title, points])
    yield SelectMany(
        label=_("Questions"),
        value=list(homework.questions),
        options=QUESTIONS,
        store=lambda questions: partial(edit, questions=list(questions)),
    )


def _kept(sources: DataSources, homework: Homework) -> Blocks:
    """The way back to an earlier roster or seed, and the way to remove one."""
    kept = {each.key: each for each in stored(sources)}
    if homework.key not in kept:
        return

    def chosen(key: str, choices: Choices) -> Changes:
        _use(sources, kept[key])
        return {}

    def really_remove() -> Blocks:
        yield say(_("This deletes {homework}. Its key can then be made only from that seed.", homework=homework.title))
        yield Button(_("Remove it now"), partial(_removed, sources, homework), "primary")

    if len(kept) > 1:
        titles = {key: f"{place}. {each.title}" for place, (key, each) in enumerate(kept.items(), 1)}
        yield Select(
            label=_("Your rosters and seeds"), value=homework.key, options=titles, store=partial(partial, chosen)
        )
    yield Menu(_("Remove this roster and seed"), really_remove, "delete", "tertiary")


def _sheets(study: Study, homework: Homework) -> Blocks:
    paper = Paper(homework.heading, homework.points, tuple(homework.questions))
    kind, zero, rule = study["kind"], study["zero_count"], chosen_rule(study)
    paper.check_suits(kind, zero, rule)
    draw = partial(assign, seed=homework.seed, kind=kind, zero=zero, rule=rule, paper=paper)
    if not homework.lines:
        yield note(_("Give a roster, and each student gets a different exercise like this one."))
        yield Group(sheet(draw([_("A student")])[0]), "card")
        return
    roster = read_roster(homework.roster.encode())
    count = _("{n:,} student gets an exercise.", "{n:,} students each get a different exercise.", n=len(roster.names))
    yield say(count, _("The same names, seed and settings always give the same sheets."))
    yield note(*(homework.notes or roster.notes))
    if homework.seed == "0":
        yield note(_("With the seed 0, a student who has this app can make the key."), role="warning")

    def zipped(files: Files) -> bytes:
        archive = BytesIO()
        with ZipFile(archive, "w", ZIP_DEFLATED) as folder:
            for path, text in files(draw(roster.students)):
                folder.writestr(path, text)
        return archive.getvalue()

    def hand_out() -> bytes:
        record = [kind, zero, [str(rule.alpha), str(rule.class_alpha), rule.ddof], vars(paper)]
        study.sources.user_store.keep(HANDED_OUT, homework.seed_key, record)
        return zipped(student_files)

    def to_marking(choices: Choices) -> Changes:
        """The settings on the screen may have changed since the sheets were made."""
        drawn = draw
        if record := study.sources.user_store.fetch(HANDED_OUT, homework.seed_key):
            kind, zero, rule, fields = record
            drawn = partial(draw, kind=kind, zero=zero, rule=Rule(*rule), paper=Paper(**fields))
        use_key(study.sources, key_json(drawn(roster.students)).encode())
        return {"view": "marks"}

    to_print = _("One file to print, with a page for each student, and a file for each to send.")
    to_mark = _("Every answer with its working, key.json to mark with, and answers.csv to fill in.")
    sheets = Download(_("Download the sheets"), file_name(_("sheets"), "zip"), hand_out, "primary", to_print)
    key = Download(_("Download the key"), file_name(_("key"), "zip"), partial(zipped, key_files), help=to_mark)
    to_import = _("A question bank in Moodle XML, with a box for each line. It holds the answers, and no names.")
    bank = Download(_("Download for Moodle"), "moodle.xml", lambda: moodle_xml(draw(roster.students)), help=to_import)
    same = _("Marks the sheets that were last downloaded with this seed, or else those that are shown.")
    yield Row([sheets, key, bank, Button(_("Mark their answers"), to_marking, help=same)])
    # The first name in order is drawn first, so its sheet does not wait for the others.
    yield Group(sheet(draw([min(roster.students, key=drawing_order)])[0]), "card")
