"""The two features in view, each model refitted on them, and what a live figure needs to draw their plane."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import islice
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from nbcore import LogisticRegression, NaiveBayes
from nbcore.coded.rows import Rows
from nbcore.factors.plan import used_columns
from nbcore.inspection.closed_form import class_prior_form, column_lines
from nbcore.inspection.features import has_variances, text_columns
from nbcore.inspection.plane import Axis, Plane, Surface
from nbcore.messages import message
from nbcore.utils.arrays import Ints
from nblab.documents import Blocks, Select
from nblab.formats import listing
from nblab.language import _, translate
from nblab.locale.names import names_of
from nblab.state.links.choices import Changes
from nblab.state.links.params import PAINTED
from nblab.state.storage.items import REACH
from nblab.state.study import Study
from nblab.state.study.cache import cached, progress
from nblab.state.study.dataset import Dataset
from nblab.state.study.model_kinds import LOGISTIC, NAIVE, ModelKind
from nblab.views.shared import controls
from nblab.views.shared.live import drawn_rows, shown_line

Origin: TypeAlias = tuple[str, str | None]  # a column, and its word if it is a text

MAX_AXIS_OPTIONS = 2000  # of the features and words that an axis can show; any other can be typed


def models_in_view(study: Study) -> list[ModelKind]:
    return list(dict.fromkeys([NAIVE, LOGISTIC, study.models.kind]))


def candidates(study: Study) -> dict[str, Origin]:
    """What can go on an axis, most informative first: each column, and each word of a text."""
    model = study.models.naive_counts
    columns = study.features.in_table_order
    if len(columns) <= 2 and not text_columns(model):  # nothing to choose, so keep the table's order
        return {column: (column, None) for column in columns}
    # The study is not among the arguments: the ranking follows from the model, which is the key.
    return study.data.memo.get(candidates, model, lambda: _by_information(study))


def _by_information(study: Study) -> dict[str, Origin]:
    features = study.features
    used = set(used_columns(study.models.naive_counts)) - set(features.texts)
    found = [(bits, column, (column, None)) for column, bits in features.ranking.items() if column in used]
    for column in features.texts:
        found += [(bits, f"{column}: {word}", (column, word)) for word, bits in features.words(column).items()]
    found.sort(key=lambda entry: -entry[0])
    return {name: origin for _bits, name, origin in found}


def axes(study: Study) -> tuple[str, str | None]:
    """The names of what is across and, unless there is only one feature, of what is up."""
    names = candidates(study)
    wanted_y = study["y"] if study["y"] in names else None
    first = list(islice(names, 2))
    x = study["x"] if study["x"] in names else next((name for name in first if name != wanted_y), first[0])
    return x, next((name for name in (wanted_y, *first) if name not in (None, x)), None)


def plane_of(study: Study, unlabelled: bool = False) -> Plane:
    """The sample on the two axes; with the rows that have no class, if they are asked for or the model uses them."""
    names = candidates(study)
    origins = [None if name is None else names[name] for name in axes(study)]
    span = REACH if study["data"] == PAINTED else None
    ranges = study.source.original.table.rules.ranges if study.source.original else {}
    unedited = [ranges.get(origin[0]) if origin else None for origin in origins]
    unlabelled = unlabelled or study.models.naive_counts.uses_unlabelled_rows
    return _plane(study.data, study.models.naive_counts, origins, span, unedited, unlabelled)


@cached()
def _plane(
    data: Dataset,
    model: NaiveBayes,
    origins: list[Origin | None],
    span: float | None,
    unedited: list[tuple[float, float] | None],
    unlabelled: bool,
) -> Plane:
    rows, y = data.sample_with_unlabelled if unlabelled else data.sample
    found = (Axis.of(model, rows, *origin, span) if origin else Axis.blank(len(rows)) for origin in origins)
    across, up = (_as_before_edits(axis, model, ends, span) for axis, ends in zip(found, unedited, strict=True))
    return Plane(across, up, y)


def _as_before_edits(axis: Axis, model: NaiveBayes, ends: tuple[float, float] | None, span: float | None) -> Axis:
    """An axis of numbers stands still while points are moved, for as long as it holds them all."""
    if ends is None or axis.labels or axis.ordered:
        return axis
    before = Axis.of(model, Rows.of(pd.DataFrame({axis.name: ends})), axis.name, span=span)
    low, high = before.limits
    is_too_short = ((axis.position < low) | (axis.position > high)).any()
    return axis if is_too_short else replace(axis, centres=before.centres, asked=before.asked)


def surface_of(study: Study, kind: ModelKind) -> Surface:
    plane = plane_of(study)
    if kind is LOGISTIC:
        return _logistic_surface(study.data, plane, study.models.unfitted_logistic)
    return _surface(study.data, plane, model_on_plane(study, kind))


def model_on_plane(study: Study, kind: ModelKind) -> NaiveBayes:
    """A model refitted on the two features alone."""
    plane = plane_of(study)
    models = study.models.of_kind(kind)
    if not models.is_counted:
        return _fit(study.data, plane, models.new(**models.arguments))
    return _smooth(study.data, _fit(study.data, plane, models.new(**models.counting)), models.smoothing)


@cached(message("Fitting logistic regression"))
def _logistic_surface(data: Dataset, plane: Plane, model: LogisticRegression) -> Surface:
    return plane.surface(plane.fit(model, progress))


@cached(message("Counting"))
def _fit(data: Dataset, plane: Plane, model: NaiveBayes) -> NaiveBayes:
    return plane.fit(model, progress)


@cached()
def _smooth(data: Dataset, counted: NaiveBayes, smoothing: Mapping[str, Any]) -> NaiveBayes:
    return counted.smoothed(**smoothing)


@cached()
def _surface(data: Dataset, plane: Plane, model: NaiveBayes) -> Surface:
    return plane.surface(model)


def axis_pickers(study: Study) -> Blocks:
    x, y = axes(study)
    if y is not None:
        yield _axis_picker(study, "x", x, "y", y)
        yield _axis_picker(study, "y", y, "x", x)


def _axis_picker(study: Study, name: str, shown: str, other_name: str, other: str) -> Select:
    def store(new: str) -> Changes:
        return {name: new, other_name: shown if new == other else other}

    known = candidates(study)
    listed = list(dict.fromkeys([*islice(known, MAX_AXIS_OPTIONS), shown, other]))
    fits = study[name] in (None, shown)  # without a store, the control reports a value that it could not use
    return controls.select(
        name, shown, listed, width=230, typed=len(known) > MAX_AXIS_OPTIONS, store=store if fits else None
    )


def model_options(study: Study) -> Blocks:
    yield controls.slider(study, "C", width=270)
    if has_variances(study.models.naive_counts):
        yield controls.toggle(study, "shared")


def remarks(study: Study, drawn: int) -> list[Any]:
    """What the picture does not say. It has `drawn` rows."""
    plane = plane_of(study)
    undefined = [kind.name for kind in models_in_view(study) if surface_of(study, kind).undefined.any()]
    words = any(candidates(study)[name][1] is not None for name in axes(study) if name is not None)
    return [
        undefined
        and _(
            "In some places {models} rules out every class. The posterior there is 0/0, and the prior decides.",
            models=listing(undefined),
        ),
        not plane.discrete and drawn < study.data.labelled and _("Only a random sample of the rows is drawn."),
        plane.x.family == plane.y.family == "gaussian"
        and not study["shared"]
        and _("Naive Bayes can bend its line, since each class has its own variances. Share them, and it is straight."),
        plane.x.family == plane.y.family == "multinomial"
        and _("With only these two counts, the model can just compare one with the other."),
        study.models.naive_counts.settings_.tfidf
        and words
        and _("Words are modelled here by their plain counts, without TF-IDF."),
        _("These scores are on the training rows; the Compare page has cross-validated ones."),
    ]


def live_plane(study: Study, drawn: Ints | None = None, with_winners: bool = False) -> dict[str, Any]:
    """Naive Bayes on the two features as counts, and the other models as their lines.

    `drawn` says which rows of the sample travel. `with_winners` adds each other model's class all over the plane.
    """
    plane = plane_of(study)
    model = model_on_plane(study, NAIVE)
    drawn = drawn_rows(study.data) if drawn is None else drawn
    is_sampled = len(drawn) < study.data.labelled
    others = [kind for kind in models_in_view(study) if kind is not NAIVE]
    return class_prior_form(model) | {
        "name": NAIVE.name,
        "axes": [_axis(study, plane, axis, model, drawn) for axis in (plane.x, plane.y)],
        "tally": plane.points(0)[["x", "y", "k", "rows"]].to_numpy() if plane.discrete and is_sampled else None,
        "boundaries": [_boundary(kind, surface_of(study, kind), with_winners) for kind in others],
    }


def _axis(study: Study, plane: Plane, axis: Axis, model: NaiveBayes, drawn: Ints) -> dict[str, Any]:
    names = names_of(study["data"])
    line = None
    if axis.name in used_columns(model):
        column, word = candidates(study)[axis.name]
        cell = study.query.cells.get(column) if word is None else _times_in_query(study, column, word)
        query = Rows.one({axis.name: cell}, plane.rows.names)
        (line,) = column_lines(model, axis.name, query, plane.rows.take(drawn))
        line = shown_line(line, names) | {"column": column if word is None else None}
    return {
        "name": names(str(axis.name)),
        "labels": [names(translate(label)) for label in axis.labels],
        "centres": axis.centres,
        "asked": _asked(axis),
        "limits": axis.limits,
        "ordered": axis.ordered,
        "rows": axis.position[drawn],
        "line": line,
    }


def _asked(axis: Axis) -> list[Any]:
    """The cell at each centre. A number is rounded, as far as that keeps it in its place."""
    if axis.labels or axis.ordered:
        return [None if pd.isna(cell) else cell for cell in list(axis.asked)]
    digits = 2 - int(np.floor(np.log10(axis.centres[1] - axis.centres[0])))
    return [round(float(x), digits) for x in axis.centres]


def _times_in_query(study: Study, column: str, word: str) -> float:
    return float(Axis.of(study.models.naive_counts, study.query.as_rows, column, word).position[0])


def _boundary(kind: ModelKind, surface: Surface, with_winners: bool) -> dict[str, Any]:
    """`follows` names the changes after which its line is out of date."""
    number, points = surface.lines[:, 0], surface.lines[:, 1:]
    return {
        "name": kind.name,
        "colour": kind.colour,
        "paths": [points[number == i] for i in np.unique(number)],
        "follows": ["edit", "points"] if kind is LOGISTIC else ["edit", "points", "alpha", "prior"],
        "accuracy": surface.accuracy,
        "winner": surface.winner.ravel() if with_winners else None,
    }
