"""A scored file against training, and its rows taken into the model."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from nbcore.export.drift import Change, Move, changes, measures
from nbcore.messages import quoted
from nblab.charts import bars
from nblab.charts.style import ACCENT, GREY, Palette, keyed
from nblab.documents import Blocks, Button, Figure, Gallery, Legend, Table, aside, say
from nblab.formats import listing, percent
from nblab.language import _, translate
from nblab.state.study import Study
from nblab.state.study.arriving import add_scored_rows
from nblab.state.study.handover import SecondFile, validation
from nblab.views.shared.frames import tall

MAX_PICTURED_COLUMNS = 3


def then_and_now(second: SecondFile) -> Blocks:
    if then := second.validation:
        found = second.scored.census.against(then, second.model)
        if found:
            yield from _table(found, _("Then, cross-validated"), _("Now, in this file"))
    yield from _moved(second.study, second.scored.census.moves(second.model))


def _table(found: Sequence[Change], then: str, now: str) -> Blocks:
    def cell(change: Change, when: int) -> str:
        value, low, high = map(percent, (change.then, change.now)[when])
        return _("{value} ({low} to {high})", value=value, low=low, high=high)

    rows = [[translate(change.measure), cell(change, 0), cell(change, 1)] for change in found]
    clear = [i for i, change in enumerate(found) if change.is_clear]
    yield Table([_("With 95% intervals"), then, now], rows, marked=clear, wraps=True)
    if clear:
        yield aside(_("Where a line is marked, its two intervals lie apart."))


def _moved(study: Study, moves: Sequence[Move]) -> Blocks:
    if not moves:
        return
    yield say(
        _(
            "{n:,} column has moved since training: {names}.",
            "{n:,} columns have moved since training, most of all {names}.",
            n=len(moves),
            names=listing([quoted(move.column) for move in moves[:MAX_PICTURED_COLUMNS]]),
        )
    )
    palette = Palette((_("then"), _("now")), (GREY, ACCENT))
    shown = moves[:MAX_PICTURED_COLUMNS]
    if pictures := [_picture(study, move, palette) for move in shown if move.labels]:
        yield Legend(palette)
        yield Gallery(pictures)
    yield aside(*(translate(move.note) for move in shown if not move.labels))


def _picture(study: Study, move: Move, palette: Palette) -> Figure:
    labels = [translate(label) for label in move.labels]
    shares = np.concatenate([move.then, move.now])
    when = np.repeat(palette.names, len(labels))
    frame = {_("value"): labels * 2, _("when"): when, _("share"): shares}
    frame |= {"_label": keyed(labels, 18) * 2, "_series": when, "_value": shares, "_text": list(map(percent, shares))}
    chart = partial(bars.amounts, palette=palette, axis=_("share"))
    title = _("{column}, then and now", column=move.column)
    return Figure(title, chart, frame, tall(study, len(shares), 14, 75), caption=str(move.column))


def adding(second: SecondFile) -> Blocks:
    """Offered for rows that have classes, and were not just added."""
    if second.can_be_added:
        about = _("The model learns from them too, with every choice kept. Back undoes it.")
        yield Button(_("Add these rows"), partial(add_scored_rows, second.study.sources), help=about)


def old_and_new(before: Study, after: Study) -> Blocks:
    yield say(
        _(
            "These rows are now in the table. The old model learnt from {old:,} rows, and the new one from {new:,}.",
            old=before.having(test=None).data.labelled,
            new=after.having(test=None).data.labelled,
        ),
        role="answer",
    )
    old, new = (measures(validation(study), study.data.y.values) for study in (before, after))
    yield from _table(changes(old, new), _("Old model, cross-validated"), _("New model, cross-validated"))
    yield aside(_("Each is scored on its own table, so the new scores also say how hard the added rows are."))
