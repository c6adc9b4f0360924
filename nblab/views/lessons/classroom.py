"""The projector's side of a class: the way in, how many have answered, their spread, and the truth on top."""

from collections.abc import Callable, Sequence
from functools import partial
from hashlib import sha256
from math import isfinite

import segno

from nblab.charts import answers as charts
from nblab.charts.style import keyed
from nblab.classroom.lectern import EVERY_INTERFACE, Lectern
from nblab.classroom.rooms import Room, Slide
from nblab.classroom.spread import histogram
from nblab.documents import (
    Blocks,
    Button,
    Code,
    Columns,
    Figure,
    Group,
    Menu,
    Picture,
    Row,
    Sentence,
    Tool,
    aside,
    b,
    note,
    say,
)
from nblab.documents.fragments import fragment
from nblab.language import _, language, ngettext
from nblab.links.choices import Changes, Choices
from nblab.study import Study
from nblab.views.lessons.phone import PhoneStep
from nblab.views.lessons.question import Question
from nblab.views.shared import controls

OUT_OF_CLASS = {"room": None, "stage": None, "network": None}


def room_of(study: Study) -> Room | None:
    """The class that this screen steers."""
    return study.tables.lectern.room(study["room"]) if study.tables.lectern else None


def start_button(study: Study) -> Blocks:
    lectern = study.tables.lectern
    if lectern and not room_of(study):
        label = _("Resume the class") if lectern.rooms.of(lectern.lecturer) else _("Start a class")
        about = _("Students join on their phones, follow your steps and answer the questions.")
        yield Button(label, partial(_started, lectern), "tertiary", about, "groups")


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


def lead(study: Study, room: Room, title: str, words: Sentence, question: Question) -> Blocks:
    """The step's words, with what the class adds to them."""
    lectern = study.tables.lectern
    assert lectern
    revealed = study["reveal"]
    named = repr((study["lesson"], study["step"], title, len(question.options)))
    key = sha256(named.encode()).hexdigest()[:12]
    step = PhoneStep(title, fragment(words), question, revealed, language())
    slide = Slide(step, key, is_open=question.takes_answers and not revealed)
    addresses = lectern.public_addresses()
    address = study.choices.pick("network", addresses or [lectern.address])
    end = Menu(_("End the class"), partial(_really_end, lectern))

    def live(view: Callable[[], Blocks]) -> Tool:
        return Tool("poll", {"room": room, "slide": slide, "view": view})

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
    yield Row([live(tally), way_in, show_code, end], "class-strip")
    if question.takes_answers and (revealed or study["stage"] == "spread"):
        yield live(lambda: spread(room.answers(key), question, revealed))


def _really_end(lectern: Lectern) -> Blocks:
    yield say(_("Its answers are then forgotten."))
    yield Button(_("End it now"), partial(_closed, lectern), "primary")


def _typed(address: str) -> str:
    return f"{address.removeprefix('http://')}/join"


def _way_in(address: str, room: Room) -> Blocks:
    yield say(_("Scan the code, or open {address} and enter:", address=b(_typed(address))))
    yield Sentence(room.code, "answer")
    yield aside(_("No account and no name is asked for. Phones must be able to reach this address."))


def _qr_code(address: str, room: Room) -> Picture:
    link = f"{address}/join?code={room.code}"
    return Picture(link, segno.make_qr(link, error="m").png_data_uri(scale=16))


def _unreachable(lectern: Lectern) -> Blocks:
    if lectern.host in EVERY_INTERFACE:
        yield note(_("Phones cannot join yet: this computer is on no network."), role="warning")
        return
    yield note(
        _("Phones cannot join yet: the lab listens only on this computer. Stop it, and start it as below."),
        _(
            "Anyone who can reach this computer on the network can then use the lab, without a password or encryption, "
            "and see a file or lessons that you start it with. They cannot see your uploads or your other files."
        ),
        role="warning",
    )
    yield Code("nblab --host 0.0.0.0", "text")


def _joined(room: Room) -> Blocks:
    yield say(b(ngettext("{n:,} student has joined.", "{n:,} students have joined.", room.students)))


def _answered(room: Room, key: str) -> Blocks:
    n = len(room.answers(key))
    yield say(b(ngettext("{n:,} of {all:,} has answered.", "{n:,} of {all:,} have answered.", n, all=room.students)))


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
        bins.outside and ngettext("{n:,} guess lies off the chart.", "{n:,} guesses lie off the chart.", bins.outside),
    )
    yield Figure(_("The class's answers"), chart, rows, 135 if more else 190, more)  # the working needs room
