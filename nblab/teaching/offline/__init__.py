"""Lessons as HTML files that need no server and no network: one for each lesson, and an index."""

import gzip
from base64 import b64encode
from collections.abc import Iterator, Mapping
from contextlib import nullcontext
from functools import lru_cache, partial
from html import escape
from io import BytesIO
from itertools import groupby
from pathlib import Path
from threading import Lock
from urllib.parse import quote
from zipfile import ZIP_DEFLATED, ZipFile

from nbcore import InputError
from nbcore.messages import message, quoted
from nbcore.utils.progress import Progress, quiet
from nblab.documents import Blocks, Button, Download, aside, b, note, say
from nblab.documents.figures import vega_script
from nblab.documents.html import BLOCKS_STYLE, fragment
from nblab.language import _, language
from nblab.live import live_script
from nblab.state.storage.lessons import Lesson, load_lessons
from nblab.state.study import Study
from nblab.state.study.cache import progress, watched_by, working
from nblab.teaching.lessons.catalogue import picture_of
from nblab.teaching.lessons.steps import next_lesson
from nblab.teaching.lessons.wording import in_language
from nblab.teaching.offline.recording import MAX_POSITIONS, record

HERE = Path(__file__).parent
INDEX = "index.html"
LARGEST = 2_000_000  # bytes of a lesson's file
FRAME = 30_000  # bytes that are kept for its style, its words and its player
TOO_LARGE = message("Its charts do not fit in {size} MB.", size=LARGEST // 10**6)
_PREPARING = Lock()  # a class that clicks all at once waits for one recording


def offline_download(study: Study) -> Blocks:
    """Recording takes too long to be done behind a download, which shows no progress and soon gives up."""
    about = _(
        "A web page for each lesson, which needs no server and no network: for a course site, or to open at home."
    )
    if not study["offline"]:
        yield Button(_("Get the lessons as web pages"), {"offline": True}, "tertiary", about, icon="download")
        return
    with working(message("Recording the lessons")):
        files, _faults = lesson_files(*load_lessons(), progress)
    yield aside(about)
    yield Download(_("Download all lessons"), "naive-bayes-lessons.zip", partial(_zipped, files), "primary")


def _zipped(files: Mapping[str, str]) -> bytes:
    file = BytesIO()
    with ZipFile(file, "w", ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return file.getvalue()


def lesson_files(
    lessons: Mapping[str, Lesson], faults: list[str], report: Progress = quiet
) -> tuple[dict[str, str], list[str]]:
    """The text of each file by its name; and `faults`, with a note on each further lesson that is left out."""
    recordings: dict[str, str] = {}
    faults = list(faults)
    for done, (name, lesson) in enumerate(lessons.items()):
        report(done / len(lessons))
        try:
            with _PREPARING, watched_by(lambda what: nullcontext(quiet)):  # its fits need no bars of their own
                recordings[name] = _recording(name, lesson, language())
        except InputError as error:
            faults.append(_("The lesson {name} is left out. {cause}", name=quoted(name), cause=error.message))
    kept = {name: lessons[name] for name in recordings}
    files = {_file_name(name): _lesson_page(name, kept, recording) for name, recording in recordings.items()}
    return files | {INDEX: _page(_("Lessons"), "\n".join(_index(kept, faults)))}, faults


@lru_cache(maxsize=64)
def _recording(name: str, lesson: Lesson, spoken: str) -> str:
    """Packed. If its controls lead to too much, they are left out."""
    room = LARGEST - FRAME - len(vega_script().encode()) - len(live_script().encode())
    for positions in (MAX_POSITIONS, 1):
        packed = b64encode(gzip.compress(record(name, lesson, positions).encode(), mtime=0))
        if len(packed) <= room:
            return packed.decode()
    raise InputError(TOO_LARGE)


def _file_name(name: str) -> str:
    return f"{name}-lesson.html" if f"{name.lower()}.html" == INDEX else f"{name}.html"


def _page(title: str, body: str) -> str:
    style = BLOCKS_STYLE + (HERE / "player.css").read_text("utf-8")
    return f"""<!DOCTYPE html>
<html lang="{language()}">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>{escape(title)}</title>
<style>{style}</style>
</head>
<body>
<h1 class="nb">{escape(title)}</h1>
{body}
</body>
</html>
"""


def _lesson_page(name: str, lessons: Mapping[str, Lesson], recording: str) -> str:
    following = next_lesson(lessons, name)
    words = {
        "reveal": _("Reveal"),
        "next": _("Next"),
        "last": _("Next lesson") if following else _("Finish"),
        "after": quote(_file_name(following)) if following else INDEX,
    }
    attributes = " ".join(f'data-{key}="{escape(text)}"' for key, text in words.items())
    unplayable = _("This lesson needs JavaScript, and a browser from 2023 or later.")
    strayed = _("The figure has your change. The words below are about the step without it.")
    body = f"""<main>
<p id="unplayable" class="nb box info">{escape(unplayable)}</p>
<h2 id="title" aria-live="polite"></h2>
<p id="strayed" class="nb" hidden>{escape(strayed)}</p>
<div id="script" aria-live="polite"></div>
<div id="guess"></div>
<div id="controls"></div>
<div id="view"></div>
</main>
<nav>
<a href="{INDEX}">{escape(_("All lessons"))}</a>
<button id="undo" hidden>{escape(_("Undo my changes"))}</button>
<button id="back">{escape(_("Back"))}</button>
<button id="forward" class="primary" {attributes}></button>
</nav>
<script id="recording" type="application/octet-stream">{recording}</script>
<script type="module">{vega_script()}</script>
<script type="module">{live_script()}</script>
<script type="module">{(HERE / "player.js").read_text("utf-8")}</script>"""
    return _page(in_language(lessons[name].title), body)


def _index(lessons: Mapping[str, Lesson], faults: list[str]) -> Iterator[str]:
    yield fragment(say(_("Each lesson takes a few minutes: guess first, then see the answer.")))
    if faults:
        yield fragment(note(*faults, role="warning"))
    for series, named in groupby(lessons.items(), key=lambda pair: pair[1].series):
        yield f"<h2>{escape(in_language(series) or _('More lessons'))}</h2>"
        yield f'<div class="gallery">{"".join(_card(name, lesson) for name, lesson in named)}</div>'


def _card(name: str, lesson: Lesson) -> str:
    minutes = _("Start ({n} minute)", "Start ({n} minutes)", n=lesson.length)
    blocks = [picture_of(name, lesson), say(b(in_language(lesson.title))), aside(in_language(lesson.teaches))]
    inside = "".join(fragment(block) for block in blocks if block)
    return f'<a class="card" href="{quote(_file_name(name))}">{inside}<span>{escape(minutes)}</span></a>'
