"""Each model refitted on two features, side by side or on one chart."""

from itertools import islice

import numpy as np

from nbcore.inspection.features import has_variances
from nblab.documents import Blocks, Columns, Figure, Group, Legend, Row, Select, Sentence, aside, b, say
from nblab.formats import listing, percent
from nblab.language import _
from nblab.links.choices import Changes
from nblab.study import Study
from nblab.views.boundary.figures import has_corners, panel, rows_alone
from nblab.views.boundary.planes import axes, candidates, models_in_view, plane_of, surface_of
from nblab.views.shared import controls
from nblab.views.shared.frames import MAIN
from nblab.views.shared.points import MOST_POINTS

MOST_LISTED = 2000  # of the features and words that an axis can show; any other can be typed
SMALL_POINTS = 200


def options(study: Study) -> Blocks:
    yield Row([*axis_pickers(study), *model_options(study)])


def axis_pickers(study: Study) -> Blocks:
    x, y = axes(study)
    if y is not None:
        yield _axis_picker(study, "x", x, "y", y)
        yield _axis_picker(study, "y", y, "x", x)


def _axis_picker(study: Study, name: str, shown: str, other_name: str, other: str) -> Select:
    def store(new: str) -> Changes:
        return {name: new, other_name: shown if new == other else other}

    known = candidates(study)
    listed = list(dict.fromkeys([*islice(known, MOST_LISTED), shown, other]))
    fits = study[name] in (None, shown)  # without a store, the control reports a value that it could not use
    return controls.select(
        name, shown, listed, width=230, typed=len(known) > MOST_LISTED, store=store if fits else None
    )


def model_options(study: Study) -> Blocks:
    yield controls.slider(study, "C", width=200)
    if has_variances(study.models.naive_counts):
        yield controls.toggle(study, "shared")


def side_by_side(study: Study, height: int = MAIN - 40) -> Blocks:
    yield headline(study)
    yield Columns(panel(study, kind, height + 25) for kind in models_in_view(study))
    yield from key(study)


def on_one_chart(study: Study) -> Blocks:
    yield headline(study)
    yield panel(study, None, MAIN)
    yield from key(study, corners=False)


def small(study: Study, height: int) -> Figure:
    """Every model's line, for the overview."""
    return panel(study, None, height, most=SMALL_POINTS)


def bare_points(study: Study) -> Blocks:
    """The rows alone, for a class to guess the line."""
    yield Legend(study.classes.palette, study.target)
    yield Columns([rows_alone(study, MAIN - 40), Group([aside(*about_marks(study))])])


def headline(study: Study) -> Sentence:
    x, y = axes(study)
    scores = listing(
        _("{accuracy} for {model}", model=kind.name, accuracy=b(percent(surface_of(study, kind).accuracy)))
        for kind in models_in_view(study)
    )
    if y is None:
        return say(_("Refitted on {x} alone, accuracy on the training rows is {scores}.", x=b(x), scores=scores))
    fields = {"x": b(x), "y": b(y), "scores": scores}
    return say(_("Refitted on {x} and {y} alone, accuracy on the training rows is {scores}.", **fields))


def key(study: Study, corners: bool = True) -> Blocks:
    """The legend, and how to read the panels."""
    plane = plane_of(study)
    surfaces = {kind.name: surface_of(study, kind) for kind in models_in_view(study)}
    lineless = [name for name, surface in surfaces.items() if not len(surface.lines) and np.ptp(surface.winner) == 0]
    undefined = [name for name, surface in surfaces.items() if surface.undefined.any()]
    words = any(candidates(study)[name][1] is not None for name in axes(study) if name is not None)
    yield Legend(study.classes.palette, study.target)
    yield aside(
        lineless and _("No line for {models}: one class is chosen everywhere in view.", models=listing(lineless)),
        undefined
        and _(
            "In some places {models} rules out every class. The posterior there is 0/0, and the prior decides.",
            models=listing(undefined),
        ),
        *about_marks(study),
        corners and has_corners(plane) and _("A cell's corner has the probability of its most probable class."),
        plane.x.family == plane.y.family == "multinomial"
        and _("Alone in a multinomial, two counts speak only against each other."),
        study["tfidf"] and words and _("Words are modelled here by their plain counts, without TF-IDF."),
        _("These scores are on the training rows; the Compare page has held-out ones."),
    )


def about_marks(study: Study) -> list[str]:
    plane = plane_of(study)
    if plane.discrete:
        return [
            _("A mark's size shows that class's rows in the cell."),
            _("Marks are moved apart to be seen: all of a cell's rows are really at its centre."),
        ]
    sentences = []
    if np.isfinite(plane.x.position + plane.y.position)[plane.classes.codes >= 0].sum() > MOST_POINTS:
        sentences.append(_("A random {n:,} of the rows are drawn.", n=MOST_POINTS))
    if plane.x.labels or plane.y.labels:
        sentences.append(_("Points are spread out within a level, to be seen."))
    return sentences
