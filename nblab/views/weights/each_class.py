"""Each class's own w and b, as bars and, for pixels, as pictures."""

from functools import partial

import numpy as np
import pandas as pd

from nbcore.arrays import Floats, Ints
from nbcore.inspection.contrast import against_median, class_range
from nblab.charts import bars, pictures
from nblab.charts.style import ACCENT
from nblab.documents import Blocks, Columns, Figure, Legend, aside, b, say
from nblab.formats import listing, number
from nblab.language import _, local
from nblab.study import Study
from nblab.study.model_kinds import LOGISTIC, ModelKind
from nblab.views.shared.frames import image_shape, picture_rows, tall
from nblab.views.weights.bars import interval_columns, remarks, weight_rows
from nblab.views.weights.terms import Weights

MOST_BARS = 20
AGAINST = "#E69F00"


def each_class(study: Study) -> Blocks:
    weights = Weights.of(study)
    classes = study.classes
    naive = _by_class(weights, weights.kind)
    terms = weights.chosen(class_range(naive), max(3, MOST_BARS // len(classes.shown)))
    biases = [
        _("{bias} for {name}", bias=b(number(bias)), name=classes.names[k])
        for k, bias in zip(classes.shown, naive[:, -1], strict=True)
    ]
    yield say(
        _("Each class has its own weights w and bias b, and scores a row by w · x + b."),
        _("Here b is {list}.", list=listing(biases)),
    )
    yield Legend(classes.palette, study.target)
    sets = {weights.kind: naive, LOGISTIC: _by_class(weights, LOGISTIC)}
    spans = weights.intervals([(k, None) for k in classes.shown])
    yield Columns(_side_by_side(weights, sets, spans, terms, is_bias=False))
    yield Columns(_side_by_side(weights, sets, spans, np.array([naive.shape[1] - 1]), is_bias=True))
    yield aside(
        _("Only differences between classes affect a prediction."),
        len(classes.names) == 2 and _("With two classes, logistic regression keeps the first at 0."),
    )
    yield from remarks(weights, len(terms), naive[:, [*terms, -1]], spans[..., [*terms, -1]])


def _by_class(weights: Weights, kind: ModelKind) -> Floats:
    return np.array([weights.of_kind(kind, k) for k in weights.study.classes.shown])


def _side_by_side(weights: Weights, sets: dict[ModelKind, Floats], spans: Floats, terms: Ints, is_bias: bool) -> Blocks:
    """A chart for each model, with room on both axes for the other's bars."""
    study = weights.study
    both = np.array(list(sets.values()))[..., terms]
    finite = both[np.isfinite(both)]
    reach = finite.min(initial=0), finite.max(initial=0)
    classes = study.classes.series[study.classes.shown].repeat(len(terms))
    for kind, values in sets.items():
        own_spans = spans if kind is weights.kind else None
        whiskers = None if own_spans is None else _class_after_class(own_spans[..., terms])
        every = np.tile(terms, len(values))
        frame = {_("class"): classes} | weight_rows(weights, every, values[:, terms].ravel(), classes, whiskers, reach)
        axis = _("bias in {model}", model=kind.name) if is_bias else _("weight in {model}", model=kind.name)
        chart = partial(bars.ledger, palette=study.classes.palette, axis=axis, legend=False)
        table = None if is_bias else partial(_every_term, weights, values, own_spans)
        yield Figure(_("Each class's {axis}", axis=axis), chart, frame, tall(study, len(classes), 17), table=table)


def _class_after_class(spans: Floats) -> Floats:
    """From (classes, 2, terms) to (2, classes × terms)."""
    return spans.swapaxes(0, 1).reshape(2, -1)


def _every_term(weights: Weights, values: Floats, spans: Floats | None) -> pd.DataFrame:
    """Also those that are not drawn, and b."""
    classes = weights.study.classes
    labels = [local(name) for name in weights.labels]
    columns = {
        _("class"): classes.series[classes.shown].repeat(len(labels)),
        _("term"): labels * len(values),
        _("weight"): values.ravel(),
    }
    if spans is not None and not np.isnan(spans).all():
        columns |= interval_columns(_class_after_class(spans), _("95% credible"))
    return pd.DataFrame(columns)


def weight_pictures(study: Study) -> Blocks:
    """Each class's weights against those of the median class, pixel by pixel."""
    if not (shape := image_shape(study)):
        return
    weights = Weights.of(study.having(shared=True))
    terms = weights.form.terms
    linear = np.flatnonzero(~terms["role"].isin(["square", "level"]))
    if not len(linear):
        return
    names = [study.classes.names[k] for k in study.classes.shown]
    rows = {}
    for kind in (weights.kind, LOGISTIC):
        by_pixel = pd.DataFrame(
            against_median(_by_class(weights, kind)[:, linear]), columns=terms["column"].iloc[linear]
        )
        grids = by_pixel.reindex(columns=study.data.rows.names, fill_value=0).to_numpy().reshape(-1, *shape)
        top = np.quantile(np.abs(grids), 0.95)
        rows[kind.name] = [
            (name, pictures.tinted(grid, ACCENT, AGAINST, top), grid) for name, grid in zip(names, grids, strict=True)
        ]
    yield aside(
        _("With shared variances a pixel has one weight in each class."),
        _("Against the median class, ink on violet counts for the class, and ink on orange against it."),
    )
    yield picture_rows(_("Weights as pictures"), rows)
