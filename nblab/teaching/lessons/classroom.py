"""A class that follows a lesson: the projector's side, the phones' side, and the spread of the answers."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial
from hashlib import sha256
from math import ceil, floor, isfinite, log10
from typing import Any

import numpy as np
import pandas as pd
import segno

from nbcore import InputError
from nblab.charts import bars as charts
from nblab.charts.style import keyed
from nblab.documents import (
    Blocks,
    Button,
    Code,
    Columns,
    Download,
    Figure,
    Group,
    Menu,
    Picture,
    Row,
    Sentence,
    Tool,
    aside,
    b,
    csv_download,
    note,
    say,
)
from nblab.documents.blocks import unmarked
from nblab.documents.html import fragment, inline
from nblab.language import _, language, use_language
from nblab.state.links.choices import Changes, Choices
from nblab.state.rooms import CLOSED, EVERY_INTERFACE, Lectern, Room, Slide
from nblab.state.storage.lessons import Step
from nblab.state.study import Study
from nblab.teaching.lessons.questions import NOT_AN_ANSWER, Question, outcome
from nblab.views.shared import controls

OUT_OF_CLASS = {"room": None, "stage": None, "network": None}

BINS = 20  # at most, before the ends are rounded outwards
FENCE = 6  # times the usual distance from the median, or the median itself if that is larger
LEAST_SCALE = 0.2  # so that no probability is wild


def room_of(study: Study) -> Room | None:
    """The class that this screen steers."""
    return study.sources.lectern.room(study["room"]) if study.sources.lectern else None


def start_button(study: Study, is_first_step: bool) -> Blocks:
    """It says beforehand if phones could not join: in its help, and where a lesson opens also beside it."""
    lectern = study.sources.lectern
    if not lectern or room_of(study):
        return
    label = _("Resume the class") if lectern.rooms.code_of(lectern.lecturer) else _("Start a class")
    about = _("Students join on their phones, follow your steps and answer the questions.")
    is_reachable = bool(lectern.public_addresses())
    about = say(about, not is_reachable and _why_unreachable(lectern)).text
    yield Button(label, partial(_started, lectern), "tertiary", about, "groups")
    if is_first_step and not is_reachable:
        yield Menu(_("Phones cannot join"), partial(_unreachable, lectern), "wifi_off")


def _started(lectern: Lectern, choices: Choices) -> Changes:
    return {"room": lectern.rooms.open(lectern.lecturer).code, "stage": "join", "guess": None}


def _closed(lectern: Lectern, choices: Choices) -> Changes:
    lectern.rooms.close(lectern.lecturer)
    return OUT_OF_CLASS


def ended(study: Study) -> Blocks:
    """For an address that names a class which this browser does not steer."""
    if study["room"]:
        said = note(_("This class has ended, or was started in another browser. You are on your own here."))
        yield Row([said, Button(_("Dismiss"), OUT_OF_CLASS)], "question")


def lead(
    study: Study, room: Room, step: Step, title: str, as_written: Sentence, question: Question, words: Sentence
) -> Blocks:
    """The step's words, with what the class adds to them. Phones get them as they are written, as the truth is."""
    lectern = study.sources.lectern
    assert lectern
    revealed = study["reveal"]
    named = repr((study["lesson"], study["step"], step.title, step.ask, len(step.options)))  # in no one's language
    key = sha256(named.encode()).hexdigest()[:12]
    shown = PhoneStep(title, fragment(as_written), question, revealed, language(), unmarked(as_written.text))
    slide = Slide(shown.as_json(), key, is_open=question.takes_answers and not revealed)
    addresses = lectern.public_addresses()
    address = study.choices.pick("network", addresses or [lectern.address])
    end = Menu(_("End the class"), partial(_really_end, lectern, room))

    def live(view: Callable[[], Blocks], in_files: bool = False) -> Tool:
        return Tool("poll", {"room": room, "slide": slide, "view": view}, instead=list(view()) if in_files else ())

    if cause := room.records.why_unsaved:
        yield note(_("The answers are not on the server's disk, and last only until it stops."), cause, role="warning")
    if study["stage"] == "join":
        if not addresses:
            yield from _unreachable(lectern)
        picker = [controls.select("network", address, addresses, width=300)] if len(addresses) > 1 else []
        beside = Group([*_way_in(address, room), live(partial(_joined, room)), *picker, end], "way-in")
        yield Columns([Group([_qr_code(address, room)], "qr-code"), beside], widths=[1, 1.2])
        return
    yield words
    tally = partial(_answered, room, key) if question.takes_answers else partial(_joined, room)
    way_in = say(_("Join at {address} with code {code}.", address=_typed(address), code=b(room.code)))
    show_code = Button(_("QR code"), {"stage": "join"}, "tertiary", icon="qr_code")
    yield Row([live(tally), way_in, show_code, _download(room, "tertiary"), end], "class-strip")
    if question.takes_answers and (revealed or study["stage"] == "spread"):
        yield live(lambda: spread(room.answers(key), question, revealed), in_files=True)


def _really_end(lectern: Lectern, room: Room) -> Blocks:
    yield say(_("Its code and all its answers are then deleted."))
    yield Row([_download(room, "secondary"), Button(_("End it now"), partial(_closed, lectern), "primary")])


def _download(room: Room, kind: str) -> Download:
    return csv_download(_("Answers"), _("The class's answers"), partial(all_answers, room), kind=kind)


def all_answers(room: Room) -> pd.DataFrame:
    """A row for each answer to any question so far. Students have no names, so they are numbered as they joined."""
    rows = []
    for content, answers in room.asked():
        step = PhoneStep.from_json(content)
        question = step.question
        for student, answer in answers.items():
            cells = [_cell(question, answer), None, None]
            if question.truth is not None:
                cells[1:] = _cell(question, question.truth), int(question.is_right(answer))
            rows.append([step.title, " ".join(step.text.split()), student, *cells])
    columns = [_("step"), _("question"), _("student"), _("answer"), _("true answer"), _("is right")]
    return pd.DataFrame(rows, columns=columns, dtype=object)


def _cell(question: Question, answer: float) -> str | float:
    return question.written(answer) if question.options else answer


def _typed(address: str) -> str:
    return f"{address.removeprefix('http://')}/join"


def _way_in(address: str, room: Room) -> Blocks:
    yield say(_("Scan the code, or open {address} and enter:", address=b(_typed(address))))
    yield Sentence(room.code, "answer")
    yield aside(_("No account and no name is asked for. Phones must be able to reach this address."))


def _qr_code(address: str, room: Room) -> Picture:
    link = f"{address}/join?code={room.code}"
    return Picture(link, segno.make_qr(link, error="m").png_data_uri(scale=16))


def _why_unreachable(lectern: Lectern) -> str:
    if lectern.host in EVERY_INTERFACE:
        return _("Phones cannot join yet: this computer is on no network.")
    return _("Phones cannot join yet: the lab listens only on this computer.")


def _unreachable(lectern: Lectern) -> Blocks:
    if lectern.host in EVERY_INTERFACE:
        yield note(_why_unreachable(lectern), _("Connect it to the class's network, and reload."), role="warning")
        return
    yield note(
        say(_why_unreachable(lectern), _("Stop it, and start it as below.")).text,
        _(
            "Anyone who can reach this computer on the network can then use the lab, without a password or encryption, "
            "and see a file or lessons that you start it with. They cannot see your uploads or your other files."
        ),
        role="warning",
    )
    yield Code("nblab --host 0.0.0.0", "text")


def _joined(room: Room) -> Blocks:
    yield say(b(_("{n:,} student has joined.", "{n:,} students have joined.", n=room.students)))


def _answered(room: Room, key: str) -> Blocks:
    n = len(room.answers(key))
    yield say(b(_("{n:,} of {all:,} has answered.", "{n:,} of {all:,} have answered.", n=n, all=room.students)))


def spread(answers: Sequence[float], question: Question, revealed: bool) -> Blocks:
    """Until it is revealed, nothing here depends on the truth, not even the axis."""
    truth = question.truth if revealed else None
    if not answers:
        yield say(_("Nobody has answered."))
    elif question.options:
        yield _votes(answers, question.options, truth)
    else:
        yield from _guesses(answers, question, truth if truth is not None and isfinite(truth) else None)


def _votes(answers: Sequence[float], options: Sequence[str], truth: float | None) -> Figure:
    counts = [answers.count(place) for place in range(len(options))]
    right = [place == truth for place in range(len(options))]
    texts = [_("{n:,} ✓ right", n=n) if is_right else f"{n:,}" for n, is_right in zip(counts, right, strict=True)]
    rows = {_("answer"): options, _("students"): counts}
    rows |= {"_label": keyed(options), "_count": counts, "_text": texts, "_true": right}
    chart = partial(charts.votes, counted=_("students"))
    return Figure(_("The class's answers"), chart, rows, 60 + 38 * len(options))


def _guesses(answers: Sequence[float], question: Question, truth: float | None) -> Blocks:
    bins = histogram(answers, truth)
    starts, ends = bins.edges[:-1], bins.edges[1:]
    rows = {_("from"): starts, _("below"): ends, _("students"): bins.counts}
    rows |= {"_from": starts, "_to": ends, "_count": bins.counts}
    more = {}
    if truth is not None:
        more["truth"] = {"_value": [truth], "_text": [_("Answer: {truth}", truth=question.written(truth))]}
    median = question.written(bins.median)
    axis = _("guess, in per cent") if question.unit else _("guess")
    chart = partial(charts.guesses, axis=axis, counted=_("students"), revealed=bool(more))
    yield say(
        _("The median guess is {median}.", median=b(median)),
        bins.outside and _("{n:,} guess lies off the chart.", "{n:,} guesses lie off the chart.", n=bins.outside),
    )
    yield Figure(_("The class's answers"), chart, rows, 135 if more else 190, more)  # the working needs room


@dataclass(frozen=True)
class PhoneStep:
    """A step as the projector has it, in the lecturer's language."""

    title: str
    html: str
    question: Question
    revealed: bool
    language: str
    text: str = ""  # the words of `html`, for the download of the answers

    def as_json(self) -> dict[str, Any]:
        """As a room keeps it."""
        return asdict(self)

    @classmethod
    def from_json(cls, kept: dict[str, Any]) -> "PhoneStep":
        """The step that `as_json` gave."""
        return replace(cls(**kept), question=Question(**kept["question"]))


def phone_state(room: Room, student: str) -> dict[str, Any]:
    """All that a phone shows. The truth is in it only once it is revealed. Raises InputError if the room is full."""
    room.join(student)
    slide = room.slide
    if slide.content is None:
        return {"title": _("You have joined. The lesson will appear here.")}
    step = PhoneStep.from_json(slide.content)
    answer = room.answer_of(student, slide.question)
    with use_language(step.language):
        state = {"title": step.title, "html": step.html, "status": inline(_status(step, answer))}
        if not slide.is_open:
            return state
        hint = step.question.hint
        box = {"question": slide.question, "options": step.question.options, "hint": hint, "send": _("Send")}
        return state | {"box": box, "answer": answer}


def _status(step: PhoneStep, answer: float | None) -> str:
    if answer is None:
        return ""
    if step.revealed:
        return outcome(step.question, answer)
    return _("You answered {guess}. You can change it until it is revealed.", guess=b(step.question.written(answer)))


def take_answer(room: Room, student: str, question: str, text: str) -> None:
    """Raises InputError if the answer does not count."""
    slide = room.slide
    if question != slide.question or not slide.is_open:
        raise InputError(CLOSED)
    answer = PhoneStep.from_json(slide.content).question.read(text)
    if answer is None:
        raise InputError(NOT_AN_ANSWER)
    room.answer(student, question, answer)


@dataclass(frozen=True)
class Histogram:
    """Bin i holds the answers from `edges[i]` up to, but without, the next edge."""

    edges: list[float]
    counts: list[int]
    outside: int
    median: float


def histogram(answers: Sequence[float], truth: float | None = None) -> Histogram:
    """Bins of a round width that take in the truth. A wild answer is counted as outside, and squeezes no others.

    >>> spread = histogram([0.5, 0.6, 0.6, 0.7, 80], truth=0.81)
    >>> spread.edges[0], spread.edges[-1], sum(spread.counts), spread.outside
    (0.5, 0.82, 4, 1)
    """
    values = np.asarray(answers, dtype=float)
    median = float(np.median(values))
    distances = np.abs(values - median)
    near = values[distances <= FENCE * max(np.median(distances), abs(median), LEAST_SCALE)]
    ends = [near.min(), near.max(), *([] if truth is None else [truth])]
    size = max(map(abs, ends)) or 1
    span = max(ends) - min(ends)
    width = _round_width((span if span > size * 1e-3 else size) / BINS)

    def place(x: float) -> int:
        return floor(round(x / width, 9))  # 0.6 / 0.02 is just under 30 in floating point

    first, last = place(min(ends)), place(max(ends))
    margin = max(ceil((BINS // 2 - (last - first + 1)) / 2), 0)
    first = max(first - margin, 0) if first >= 0 else first - margin
    places = range(first, last + margin + 1)
    tally = Counter(map(place, near))
    counts = [tally[i] for i in places]
    edges = [float(f"{i * width:.12g}") for i in [*places, places.stop]]
    return Histogram(edges, counts, len(values) - len(near), median)


def _round_width(least: float) -> float:
    power = 10.0 ** floor(log10(max(least, 1e-12)))
    return next(step * power for step in (1, 2, 5, 10) if step * power >= least)
