"""EM step by step: how rows without a class move the boundary."""

from functools import partial
from typing import Any

import numpy as np

from nbcore import NaiveBayes
from nbcore.inspection.plane import Plane, Rounds
from nbcore.messages import message
from nblab.charts import lines
from nblab.documents import Blocks, Button, Columns, Figure, Legend, Row, Sentence, aside, b, say
from nblab.formats import number, percent
from nblab.language import _
from nblab.state.study import Study
from nblab.state.study.cache import cached, progress
from nblab.state.study.dataset import Dataset
from nblab.state.study.model_kinds import NAIVE, model_palette
from nblab.views.boundary.refitted import axis_pickers, plane_of
from nblab.views.boundary.still import chart_of, class_colours, line_frame, surface_frames
from nblab.views.shared import controls
from nblab.views.shared.frames import MAIN, MAX_PLOTTED_POINTS, place_frame, point_frame

USUAL_LABELLED = 3

HEIGHT = MAIN - 50


def kept_classes(study: Study) -> int | None:
    """How many rows of each class keep it; None where the table's own rows without a class are used."""
    if study["labelled"] is not None or study.data.unlabelled:
        return study["labelled"]
    return int(np.clip(study.data.y.sizes().max() // 2, 1, USUAL_LABELLED))


def experiment(study: Study) -> Rounds:
    model = NaiveBayes(**study.models.of_kind(NAIVE).arguments)
    plane = plane_of(study, unlabelled=True)
    return _rounds(study.data, model, plane, kept_classes(study), study["seed"] + study["redraw"])


@cached(message("Sharing out the rows without a class"))
def _rounds(data: Dataset, model: NaiveBayes, plane: Plane, keep: int | None, seed: int) -> Rounds:
    return Rounds.of(model, plane, keep, seed, progress)


def round_in_view(study: Study) -> int:
    return max(i for i in experiment(study).kept if i <= study["round"])


def options(study: Study) -> Blocks:
    keep = kept_classes(study)
    blank = {"placeholder": _("all")} if study.data.unlabelled else {"placeholder": ""}
    box = controls.number(
        study, "labelled", value=keep, store=lambda n: {"labelled": n, "round": None}, width=190, **blank
    )
    other = Button(_("Keep other rows"), lambda choices: {"redraw": choices["redraw"] + 1, "round": None})
    yield Row([*axis_pickers(study), box, *([] if keep is None else [other])])


def step_by_step(study: Study) -> Blocks:
    rounds = experiment(study)
    if not len(rounds.unlabelled):
        yield say(_("Every row has its class, so EM has nothing to share out."))
        yield Button(_("Hide most classes"), {"labelled": 1}, disabled=kept_classes(study) == 1)
        return
    shown = round_in_view(study)
    yield _headline(rounds, shown)
    yield Row(_steppers(study, rounds.kept, shown))
    yield Columns([round_figure(study, rounds, shown), likelihood_figure(rounds, shown)], widths=(3, 2))
    yield Legend(study.classes.palette, study.target)
    yield aside(
        _(
            "Outlined marks have a class. The others mix the classes' colours by their posterior, "
            "and are counted so in the next round."
        ),
        _("This is plain naive Bayes, refitted on the features in view."),
        _("The log-likelihood includes the imaginary rows of α. A higher one need not mean a better classifier."),
        rounds.is_sampled
        and _("EM runs here on a random {n:,} of the rows without a class.", n=len(rounds.unlabelled)),
    )
    if study.data.unlabelled:
        yield controls.toggle(study, "em", label=_("Use EM on every page"))


def _headline(rounds: Rounds, shown: int) -> Sentence:
    labelled = len(rounds.truth) - len(rounds.unlabelled)
    hidden = len(rounds.hidden)
    if shown == 0:
        state = _("Round 0 counts only the {labelled:,} rows that have a class.", labelled=labelled)
    else:
        state = _(
            "Round {round} also counts the {n:,} row without a class, shared among the classes.",
            "Round {round} also counts the {n:,} rows without a class, shared among the classes.",
            n=len(rounds.unlabelled),
            round=shown,
        )
    if not hidden:
        return say(state, _("The log-likelihood is {value}.", value=b(number(rounds.log_likelihoods[shown], 5))))
    now = b(percent(rounds.accuracy(shown)))
    if shown == 0:
        return say(state, _("It gets {now} of the hidden classes right.", now=now))
    first = b(percent(rounds.accuracy(0)))
    return say(state, _("It gets {now} of the hidden classes right, against {first} in round 0.", now=now, first=first))


def _steppers(study: Study, kept: list[int], shown: int) -> Blocks:
    last = kept[-1]
    shape: dict[str, Any] = {"kind": "primary", "width": 150, "key": "next-round"}
    if shown < last:
        yield Button(_("Next round"), lambda now: {"round": next((i for i in kept if i > now["round"]), last)}, **shape)
    else:
        yield Button(_("Start again"), {"round": None}, **shape)
    yield Button(_("Run to the end"), {"round": last}, disabled=shown == last)
    yield controls.slider(
        study, "round", value=shown, high=last, width=260, store=lambda i: {"round": i}, hide_label=True
    )


def round_figure(study: Study, rounds: Rounds, shown: int) -> Figure:
    plane = rounds.plane
    surface = plane.surface(rounds.model(shown))
    rows = point_frame(study, plane, plane.points(MAX_PLOTTED_POINTS))
    more = surface_frames(study, surface) | {"lines": line_frame({NAIVE.name: surface})}
    more["soft"] = _soft_marks(study, rounds, shown)
    if not plane.discrete and len(rows["_x"]) < len(more["soft"]["_x"]):
        rows["_size"] = np.full(len(rows["_x"]), 110)
    return Figure(_("The boundary in this round"), chart_of(study, plane), rows, HEIGHT, more)


def _soft_marks(study: Study, rounds: Rounds, shown: int) -> dict[str, Any]:
    points, shares = rounds.shares(shown, MAX_PLOTTED_POINTS)
    mixed = (shares @ class_colours(study)).round().astype(int)
    frame = place_frame(rounds.plane, points) | {_("rows without a class"): points["rows"].to_numpy()}
    frame |= {f"p({study.classes.names[k]})": shares[:, k] for k in study.classes.shown}
    frame["_colour"] = [f"rgb({red},{green},{blue})" for red, green, blue in mixed.tolist()]
    frame["_size"] = np.full(len(points), 40.0)
    if rounds.plane.discrete:  # one mark a cell, around those of its rows that have a class
        cells = max(len(rounds.plane.x.labels), len(rounds.plane.y.labels))
        frame["_size"] = (3600 + 2400 * (points["rows"] / points["rows"].max()).to_numpy()) / max(cells, 2.5)
    return frame


def likelihood_figure(rounds: Rounds, shown: int) -> Figure | Sentence:
    values = rounds.log_likelihoods
    finite = np.flatnonzero(np.isfinite(values))
    if not len(finite):
        return say(_("The log-likelihood is −∞ in every round, since some row has probability 0."))

    def frame(at: np.ndarray) -> dict[str, Any]:
        tips = {_("round"): at, _("log-likelihood"): values[at]}
        return tips | {"_x": at, "_y": values[at], "_series": [NAIVE.name] * len(at)}

    last = len(values) - 1
    ticks = tuple(np.unique(np.linspace(0, last, 5).round()).tolist())
    chart = partial(
        lines.curves,
        palette=model_palette([NAIVE]),
        x=_("round"),
        y=_("log-likelihood"),
        x_scale=(("domain", (0, last)), ("nice", False), ("ticks", ticks), ("format", "d")),
        y_scale=(("zero", False),),
        legend=False,
    )
    caption = _("Rounds in which it is −∞ are not drawn") if len(finite) < len(values) else ""
    marks = {"marks": frame(finite[finite == shown])}
    return Figure(_("Log-likelihood in each round"), chart, frame(finite), HEIGHT, marks, caption=caption)
