"""The live plane, on which points are dragged, painted and erased."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from nbcore import InputError
from nbcore.inspection.plane import Axis, Plane
from nbcore.settings import Settings
from nblab.charts.style import Palette
from nblab.documents import Blocks, Live, Row, aside, note
from nblab.language import _
from nblab.state.links.params import BRUSHES, PAINTED
from nblab.state.storage.items import AXES, MAX_PAINTED_POINTS, REACH, Points, frame_of, points_of
from nblab.state.study import Study
from nblab.state.study.gestures import is_painting
from nblab.state.study.model_kinds import NAIVE
from nblab.state.study.sources import GENERATOR
from nblab.views.boundary.refitted import (
    axis_pickers,
    live_plane,
    model_on_plane,
    model_options,
    plane_of,
    remarks,
    surface_of,
)
from nblab.views.boundary.still import bare_points, on_one_chart
from nblab.views.shared.live import drawn_rows, shared_words, shown_classes

MAX_EDITED_ROWS = 2000
VARIANCES = ("shared_variance", "ddof", "var_floor", "var_smoothing")
STEPS_ACROSS = 300  # at least so many places can be given to a point along an axis, unless it has whole numbers


def studio(study: Study) -> Blocks:
    """The plane with its controls. Painted points stay in reach even where no model can be fitted to them."""
    try:
        figure = plane_figure(study)
    except InputError as error:
        if study["data"] != PAINTED:
            raise
        if error.option != "data" or study.sources.table_item(study.choices) is None:
            yield note(error.message)
        yield _points_alone(study)
        return
    is_own = (figure.model["painting"] or {}).get("is_own")
    yield Row([*([] if is_own else axis_pickers(study)), *model_options(study)], "plane-options")
    yield figure
    yield aside(*remarks(study, len(figure.model["rows"]["classes"])))


def plane_figure(study: Study, is_bare: bool = False) -> Live:
    """`is_bare` leaves out the models, for a class to guess their lines."""
    plane = plane_of(study)
    can_edit = _can_edit(study, plane) and not is_bare
    drawn = np.arange(len(study.data.picked)) if can_edit else drawn_rows(study.data)
    given = live_plane(study, drawn, with_winners=can_edit)
    given["accuracy"] = surface_of(study, NAIVE).accuracy
    classes = shown_classes(study)
    codes = study.data.sample[1].codes[drawn]
    painting = None
    if can_edit:
        columns = [str(plane.x.name), str(plane.y.name)]
        is_gaussian = plane.x.family == plane.y.family == "gaussian"
        settings = model_on_plane(study, NAIVE).settings_ if is_gaussian else None
        painting = _painting(study, columns, settings) | {"prior": given["prior"]}
        for axis, shown in zip((plane.x, plane.y), given["axes"], strict=True):
            shown["digits"] = _digits(study, axis)
        if painting["is_own"] and is_gaussian:  # every brush is a class, used or not
            places = np.array([BRUSHES.index(name) for name in study.classes.names])
            classes, codes = _brushes(), places[codes]
            painting["prior"] = None if given["prior"] is None else np.bincount(places, given["prior"], len(BRUSHES))
            given["boundaries"] = [line | {"winner": places[line["winner"]]} for line in given["boundaries"]]
    model = _model(study, given, classes, codes, painting) | {"is_bare": is_bare}
    still = partial(bare_points if is_bare else on_one_chart, study)
    return Live(_("Boundary of each model"), still, model)


def _can_edit(study: Study, plane: Plane) -> bool:
    """Whether each row of the table is one point on two columns of numbers, and counts once."""
    data = study.data
    are_numbers = not any(axis.labels or axis.ordered for axis in (plane.x, plane.y))
    is_small = len(data.picked) == data.labelled <= MAX_EDITED_ROWS and not data.rows.is_sparse
    is_plain = data.y.weights is None and not data.bins and not study.models.naive_counts.uses_unlabelled_rows
    return are_numbers and is_small and is_plain


def _digits(study: Study, axis: Axis) -> int:
    """The decimals of a cell that is dragged or painted."""
    if (study.source.original or study.source).frame[axis.name].dtype.kind in "iu":
        return 0
    return -int(np.floor(np.log10(np.ptp(axis.limits) / STEPS_ACROSS)))


def _painting(study: Study, columns: Sequence[str], settings: Settings | None) -> dict[str, Any]:
    """With `variances` the browser refits naive Bayes itself. An undo returns to a `version`."""
    is_own = is_painting(study, columns)
    return {
        "columns": columns,
        "is_own": is_own,
        "most": MAX_PAINTED_POINTS if is_own else MAX_EDITED_ROWS,
        "variances": settings and {name: float(getattr(settings, name)) for name in VARIANCES},
        "version": {name: study[name] for name in ("source", "edited")},
    }


def _brushes() -> list[dict[str, str]]:
    palette = Palette.of_classes(BRUSHES)
    looks = zip(BRUSHES, palette.colours, palette.shapes, strict=False)
    return [{"id": name, "name": name, "colour": colour, "shape": shape} for name, colour, shape in looks]


def _model(
    study: Study, plane: Mapping[str, Any], classes: Sequence[Any], codes: Any, painting: Mapping[str, Any] | None
) -> dict[str, Any]:
    """The figure has no lines of its own, since it shows nothing of the model on all the features."""
    table = [study[name] for name in ("data", "target", "read", "merge", "lesson", "step", *GENERATOR)]
    version = None if study["data"] == PAINTED else study["source"]  # each stroke makes a new one
    has_counts = any(axis["line"] and axis["line"]["kind"] not in ("gaussian", "curve") for axis in plane["axes"])
    return {name: plane[name] for name in ("counts", "prior", "uses_prior", "alpha", "class_alpha")} | {
        "figure": "boundary",
        "table": repr([*table, version, [axis["name"] for axis in plane["axes"]]]),
        "classes": classes,
        "lines": [],
        "rows": {"classes": codes},
        "exact": {"alpha": True, "prior": True, "query": False},
        "needs_alpha": any((axis["line"] or {}).get("sign") == -1 for axis in plane["axes"]),
        "alpha_is": "free",
        "has_slider": has_counts and not painting,
        "plane": plane,
        "painting": painting,
        "in_lesson": "lesson" in study.choices,
        "words": shared_words() | _words(),
    }


def _points_alone(study: Study) -> Live:
    item = study.sources.table_item(study.choices)
    points: Points = points_of(frame_of(item)) if item else []
    settings = Settings(shared_variance=study["shared"], ddof=study["ddof"], var_floor=study["var_floor"])
    common = {"labels": [], "limits": (-REACH, REACH), "asked": [-REACH, REACH], "digits": 2, "line": None}
    axes = [common | {"name": name, "rows": [point[i] for point in points]} for i, name in enumerate(AXES)]
    prior = {"counts": [1] * len(BRUSHES), "prior": None, "uses_prior": True, "class_alpha": study["class_alpha"]}
    plane = prior | {"alpha": study["alpha"], "name": NAIVE.name, "axes": axes, "boundaries": []}
    model = _model(study, plane, _brushes(), [point[2] for point in points], _painting(study, AXES, settings))
    return Live(_("Painted points"), lambda: [note(_words()["few_classes"])], model)


def _words() -> dict[str, str]:
    return {
        "alpha_meaning": _("α = {alpha}"),
        "move": _("Move"),
        "erase": _("Erase"),
        "paint": _("Paint:"),
        "clear": _("Clear"),
        "paint_own": _("Paint points of your own"),
        "head_key": _("Right on these rows, from these two features alone"),
        "few_classes": _("Paint points of at least two classes, and the boundaries appear."),
        "try_outlier": _("Drag one point far from its class, and see which line minds. Each change edits the table."),
        "changed_class": _("Since the faint lines, this much of the plane has changed class:"),
        "is_full": _("The plane is full. Erase some points to paint more."),
        "why_still": _("Each mark stands where its rows are. Points can be dragged on a small table of numbers."),
        "about_shading": _("The shading is naive Bayes's choice."),
        "about_margins": _("The margins show what it learnt about each feature alone."),
        "plane_keys": _("The plane. Arrow keys move the hand. Enter paints, erases, or takes and drops a point."),
    }
