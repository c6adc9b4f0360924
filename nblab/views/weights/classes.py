"""Each class's own w and b, and the counts that they come from."""

from functools import partial

import numpy as np
import pandas as pd

from nbcore.inspection.weights import against_median, class_range, weight_latex
from nbcore.utils.arrays import Floats
from nblab.charts import bars, plane
from nblab.charts.style import ACCENT
from nblab.documents import Blocks, Figure, Formula, Legend, Row, aside, b, note, say
from nblab.formats import latex, listing, number
from nblab.language import _, translate
from nblab.state.study import Study
from nblab.state.study.model_kinds import LOGISTIC, ModelKind
from nblab.views.shared import controls
from nblab.views.shared.frames import image_shape, picture_rows, tall
from nblab.views.shared.live import columns_in_view
from nblab.views.weights.terms import Weights, linear_figure, weight_rows, why_infinite

MAX_CLASS_BARS = 20
AGAINST = "#E69F00"


def each_class(study: Study) -> Blocks:
    """Two classes side by side. The model is that of all the rows, like the formula under it."""
    weights = Weights.of(study)
    asked = list(weights.picked)
    if study["term"] in weights.labels[:-1]:
        asked.append(study["term"])
    wanted = {*columns_in_view(study), *weights.form.terms["column"].iloc[weights.labels[:-1].get_indexer(asked)]}
    columns = [name for name in study.features.in_table_order if name in wanted]
    still = partial(_still, weights)
    yield linear_figure(study.having(held=None), "classes", _("Each class's w and b"), still, columns)
    yield note(*why_infinite(weights))


def _still(weights: Weights) -> Blocks:
    study, form = weights.study, weights.form
    classes = study.classes
    biases = [_("{bias} for {name}", bias=b(number(form.bias[k])), name=classes.names[k]) for k in classes.shown]
    yield say(_("Here b is {list}.", list=listing(biases)))
    yield Legend(classes.palette, study.target)
    values = np.column_stack([form.weights, form.bias])[classes.shown]
    terms = weights.chosen(class_range(values), max(3, MAX_CLASS_BARS // len(values)))
    series = classes.series[classes.shown].repeat(len(terms))
    frame = {_("class"): series} | weight_rows(weights, np.tile(terms, len(values)), values[:, terms].ravel(), series)
    chart = partial(bars.ledger, palette=classes.palette, axis=_("weight"), legend=False)
    yield Figure(_("Each class's weights"), chart, frame, tall(study, len(series), 17), table=partial(_table, weights))


def _table(weights: Weights) -> pd.DataFrame:
    """Every class and term, and b."""
    form = weights.form
    labels = [translate(name) for name in weights.labels]
    values = np.column_stack([form.weights, form.bias])
    classes = np.repeat(weights.study.classes.names, len(labels))
    return pd.DataFrame({_("class"): classes, _("term"): labels * len(values), _("weight"): values.ravel()})


def one_weight(study: Study) -> Blocks:
    """Any weight of any class, worked out."""
    weights = Weights.of(study)
    names = study.classes.names
    pair = study.classes.pair(study.query.solution.ranking)
    k = study.classes.one(pair[0])
    name = study.choices.pick("term", weights.by_spread, weights.labels[weights.strongest(*pair)])
    term = weights.labels[:-1].get_loc(name)
    yield say(_("Any other weight, in any class, comes from what was counted in the same way."))
    pickers = [
        controls.select("class", names[k], names, width=170),
        controls.select("term", name, weights.by_spread, width=280),
    ]
    yield Row(pickers)
    yield Formula(f"w = {weight_latex(weights.model, term, k)[1]} = {latex(weights.form.weights[k, term], 5)}")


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
        relative = against_median(_by_class(weights, kind)[:, linear])
        by_pixel = pd.DataFrame(relative, columns=terms["column"].iloc[linear])
        grids = by_pixel.reindex(columns=study.data.rows.names, fill_value=0).to_numpy().reshape(-1, *shape)
        top = np.quantile(np.abs(grids), 0.95)
        rows[kind.name] = [
            (name, plane.tinted(grid, ACCENT, AGAINST, top), grid) for name, grid in zip(names, grids, strict=True)
        ]
    yield aside(
        _("With shared variances a pixel has one weight in each class."),
        _("Against the median class, ink on violet counts for the class, and ink on orange against it."),
    )
    yield picture_rows(_("Weights as pictures"), rows)


def _by_class(weights: Weights, kind: ModelKind) -> Floats:
    return np.array([weights.of_kind(kind, k) for k in weights.study.classes.shown])
