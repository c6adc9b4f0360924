"""From a key and a spreadsheet of answers to marks. Both files are stored, and never in an address."""

import zlib
from base64 import b64decode, b64encode
from contextlib import suppress
from functools import lru_cache, partial
from io import BytesIO
from statistics import mean
from zipfile import BadZipFile, ZipFile

import pandas as pd

from nbcore.messages import message
from nbcore.utils.progress import report_progress
from nblab.charts import bars
from nblab.charts.style import ACCENT, Palette, keyed
from nblab.documents import (
    Blocks,
    Button,
    Columns,
    DataTable,
    Figure,
    Group,
    Menu,
    Table,
    Tool,
    aside,
    csv_download,
    guarded,
    note,
    say,
)
from nblab.formats import number
from nblab.language import _, translate
from nblab.state.links.choices import Changes, Choices
from nblab.state.storage.items import Item
from nblab.state.study import Study
from nblab.state.study.cache import working
from nblab.state.study.sources import DataSources
from nblab.teaching.homework.assignments import read_key
from nblab.teaching.homework.marks import ClassMarks, mark_class, read_answers

RECORD = "marking"  # the kind of record in a visitor's store
MAX_FILE_MEGABYTES = 10
BAR_HEIGHT = 36
MAX_WRAPPED_STUDENTS = 200  # a longer list scrolls in a grid, which cuts the feedback short
MISTAKE_NAMES = {
    "all-rows": message("divided by all the rows"),
    "reversed": message("reversed the condition"),
    "no-smoothing": message("forgot to smooth"),
    "wrong-denominator": message("smoothed with the wrong denominator"),
    "no-prior": message("left out the prior"),
    "not-normalised": message("did not normalise"),
    "product-of-marginals": message("divided by p(x₁) p(x₂) …"),
    "wrong-divisor": message("mixed up n and n − 1"),
    "variance-for-deviation": message("mixed up σ and σ²"),
    "absent-ignored": message("ignored absent words"),
    "repeats-ignored": message("ignored repeated words"),
    "smoothed-prior": message("smoothed the prior"),
    "smoothing-unasked": message("smoothed when not asked to"),
    "other-base": message("took another base than e"),
    "other-sign": message("swapped the classes"),
}


def _file(sources: DataSources, part: str) -> bytes:
    kept = sources.user_store.fetch(RECORD, part)
    return zlib.decompress(b64decode(kept)) if kept else b""


def _keep(sources: DataSources, part: str, content: bytes) -> None:
    sources.user_store.keep(RECORD, part, b64encode(zlib.compress(content)).decode())


def use_key(sources: DataSources, content: bytes) -> None:
    """Answers to another homework go with its key, lest they be marked against this one."""
    seed = read_key(content)[0].seed
    earlier = _file(sources, "key")
    _keep(sources, "key", content)
    if earlier and read_key(earlier)[0].seed != seed:
        sources.user_store.forget(RECORD, "answers")


def _receive_key(sources: DataSources, item: Item, choices: Choices) -> Changes:
    content = item.content
    with suppress(BadZipFile, KeyError, RuntimeError, zlib.error), ZipFile(BytesIO(content)) as folder:
        keys = [name for name in folder.namelist() if name.rpartition("/")[2] == "key.json"]
        content = folder.open(keys[0] if len(keys) == 1 else "key.json").read(MAX_FILE_MEGABYTES * 2**20)
    use_key(sources, content)
    return {}


def _receive_answers(sources: DataSources, item: Item, choices: Choices) -> Changes:
    read_answers(item.content)  # a file that is refused replaces nothing
    _keep(sources, "answers", item.content)
    return {}


def _removed(sources: DataSources, choices: Choices) -> Changes:
    for part in ("key", "answers"):
        sources.user_store.forget(RECORD, part)
    _marked.cache_clear()
    return {}


@lru_cache(maxsize=4)
def _marked(key: bytes, answers: bytes) -> ClassMarks:
    with working(message("Marking the answers")):
        return mark_class(read_key(key), read_answers(answers), report_progress)


def marks_of_a_class(study: Study) -> Blocks:
    """The two files, beside the marks."""
    key, answers = _file(study.sources, "key"), _file(study.sources, "answers")
    files = Tool("on_screen", {"blocks": list(_uploaders(study.sources, bool(key or answers)))})
    yield Columns([files, Group(guarded(_outcome(key, answers)))], widths=(1, 3))


def _uploaders(sources: DataSources, has_files: bool) -> Blocks:
    def really_remove() -> Blocks:
        yield say(_("This deletes the key and the answers from the server."))
        yield Button(_("Remove it now"), partial(_removed, sources), "primary")

    about_key = _("The file key.json, or the zip that holds it.")
    about_answers = _(
        "A CSV file or workbook with a column “id” or “name”, and a column for each line: 1, 2, 3 and so on."
    )
    uploaders = [(_("The key"), about_key, _receive_key), (_("The students’ answers"), about_answers, _receive_answers)]
    for title, about, receive in uploaders:
        yield Tool("upload", {"title": title, "about": about, "receive": receive, "max_megabytes": MAX_FILE_MEGABYTES})
    if has_files:
        yield Menu(_("Remove both files"), really_remove, "delete", "tertiary")
    yield aside(_("Both files are kept on the server for this browser alone. No link holds them."))


def _outcome(key: bytes, answers: bytes) -> Blocks:
    if not key:
        yield note(
            answers and _("The answers are here."),
            _("Upload the key that came with the sheets, or press “Mark their answers” under “Sheets for a class”."),
        )
    elif not answers:
        yield note(
            _("The key is here, for {n:,} student.", "The key is here, for {n:,} students.", n=len(read_key(key))),
            _("Upload their answers: answers.csv filled in, or a form’s spreadsheet with a column for each line."),
        )
    else:
        marks = _marked(key, answers)
        yield from report(marks)
        yield csv_download(_("Download the marks"), _("marks"), marks.gradebook, kind="primary")
        names = {"student": _("student"), "id": _("student number"), "mark": _("mark"), "feedback": _("feedback")}
        shown = marks.gradebook()[list(names)].rename(columns=names)
        if len(shown) > MAX_WRAPPED_STUDENTS:
            yield DataTable(_("Marks"), shown, index=False)
        else:
            rows = [[*who, "" if pd.isna(mark) else number(mark, 6), said] for *who, mark, said in shown.to_numpy()]
            yield Table(list(shown), rows, title=_("Marks"))


def report(marks: ClassMarks) -> Blocks:
    """How the class did, its commonest mistakes, and whom to look into."""
    points = [result.points for result in marks.results if result.points is not None]
    fields = {"marked": len(points), "students": len(marks.results)}
    out_of = number(marks.results[0].assignment.paper.points)
    yield say(
        _("Students marked: {marked:,} of {students:,}.", **fields),
        points and _("Their mean mark is {mean} out of {points}.", mean=number(mean(points), 3), points=out_of),
    )
    if mistakes := named_mistakes(marks):
        names, counts = zip(*mistakes, strict=True)
        rows = pd.DataFrame({_("mistake"): names, _("students"): counts}).assign(
            _label=keyed(names, 40), _series=_("students"), _value=counts, _text=[f"{count:,}" for count in counts]
        )
        palette = Palette((_("students"),), (ACCENT,))
        axis = _("students who made the mistake")
        chart = partial(bars.amounts, palette=palette, axis=axis, grouped=False, whole=True)
        yield Figure(_("The commonest mistakes"), chart, rows, BAR_HEIGHT * len(names) + 60)
    yield note(*marks.notes)


def named_mistakes(marks: ClassMarks) -> list[tuple[str, int]]:
    """Each mistake in a few words, with the number of students who made it."""
    return [
        (translate(MISTAKE_NAMES.get(getattr(cause, "id", ""), cause or _("no usual cause"))), count)
        for cause, count in marks.mistakes()
    ]
