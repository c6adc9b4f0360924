"""The log-odds between two classes, in plain naive Bayes, weighted naive Bayes and logistic regression."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from nbcore.arrays import Floats, Ints
from nblab.charts import bars
from nblab.charts.style import two_ways
from nblab.documents import Blocks, Figure, aside, b, say
from nblab.documents.latex_text import latex_text
from nblab.formats import cut, listing, number, tidy_zero
from nblab.language import _, local
from nblab.study import Study
from nblab.study.model_kinds import LOGISTIC, NAIVE, WEIGHTED, ModelKind, model_palette
from nblab.views.shared.frames import tall
from nblab.views.weights.bars import interval_columns, remarks, weight_rows
from nblab.views.weights.terms import Weights

MOST_BARS = 24
MOST_BARS_PROJECTED = 15
APART = 3  # b gets its own axis once it is this many times the largest weight


def small(study: Study, height: int) -> Figure:
    """The chosen model's five strongest terms and b, each in the colour of the class that it favours."""
    weights = Weights.of(study)
    k, j = study.classes.pair()
    values = weights.naive(k, j)
    terms = np.append(weights.chosen(values, 5)[:5], len(values) - 1)
    frame = weight_rows(weights, terms, values[terms], study.classes.series[np.where(values[terms] < 0, j, k)])
    axis = two_ways(cut(study.classes.names[j], 12), "", cut(study.classes.names[k], 12))
    chart = partial(bars.ledger, palette=study.classes.palette, axis=axis, grouped=False, legend=False)
    return Figure(_("Weights"), chart, frame, height)


def two_classes(study: Study) -> Blocks:
    weights = Weights.of(study)
    k, j = study.classes.pair()
    names = study.classes.names
    kinds = [NAIVE, WEIGHTED, LOGISTIC] if study["show_weighted"] else [weights.kind, LOGISTIC]
    values = weights.naive(k, j)
    terms = weights.chosen(values, (MOST_BARS_PROJECTED if study["projector"] else MOST_BARS) // len(kinds))
    start = _(
        "The log-odds of {first} against {second} are a sum, which starts from b = {bias}.",
        first=b(names[k]),
        second=b(names[j]),
        bias=b(number(tidy_zero(values[-1]), 3)),
    )
    pairs = f" + {latex_text(_('pairs'))}" if study.model.settings_.pairs else ""
    yield say(start, formula=rf"{latex_text(_('log-odds'))} = w \cdot x + b{pairs}")
    sets = {kind: weights.of_kind(kind, k, j) for kind in kinds}
    yield say(_one_term(weights, sets, weights.leading(values, terms)))
    spans = weights.intervals([(k, j)])[0]
    axis = two_ways(_("for {name}", name=cut(names[j], 18)), _("weight"), _("for {name}", name=cut(names[k], 18)))
    yield from _figures(weights, sets, spans, terms, axis)
    if WEIGHTED in sets:
        yield aside(*_about_weighted(weights))
    yield from remarks(weights, len(terms), values[[*terms, -1]], spans[:, [*terms, -1]])


def _one_term(weights: Weights, sets: dict[ModelKind, Floats], term: int) -> str:
    each = [
        _("{weight} in {model}", weight=b(number(tidy_zero(values[term]), 3, sign=True)), model=kind.name)
        for kind, values in sets.items()
    ]
    return _("The weight of {term} is {weights}.", term=b(weights.labels[term]), weights=listing(each))


def _about_weighted(weights: Weights) -> list[str]:
    columns = weights.study.features.names
    found = listing((f"{name} × {weights.feature_weights.get(name, 1):.2f}" for name in columns), 6)
    if weights.kind is WEIGHTED:
        own = _("Your model is the weighted one. It multiplies each feature's terms by a weight: {list}.", list=found)
        tuned = _("The other two models are drawn here on the tuned families and bins too.")
        return [own, tuned] if weights.study.models.kind.tunes else [own]
    return [
        _(
            "Weighted naive Bayes multiplies each feature's terms by one number, fitted on held-out rows: {list}.",
            list=found,
        ),
        _("Logistic regression fits each of its weights freely."),
    ]


def _figures(weights: Weights, sets: dict[ModelKind, Floats], spans: Floats, terms: Ints, axis: str) -> Blocks:
    """All sets on one axis, and b with them unless it would dwarf the rest."""
    study = weights.study
    sizes = np.nan_to_num(np.abs(list(sets.values())), posinf=0)
    bias = np.array([sizes.shape[1] - 1])
    apart = sizes[:, -1].max() > APART * sizes[:, terms].max(initial=1)
    shown = terms if apart else np.append(terms, bias)
    chart = partial(bars.ledger, palette=model_palette(sets))
    count = len(sets) * len(shown)
    height = tall(study, count, 16 if count > 14 else 24, 70)
    everything = partial(_table, weights, sets, spans)
    frame = _rows(weights, sets, spans, shown)
    yield Figure(_("Weights of each model"), partial(chart, axis=axis), frame, height, table=everything)
    if apart:
        chart = partial(chart, axis=_("b, on an axis of its own"), legend=False)
        yield Figure(_("Bias of each model"), chart, _rows(weights, sets, spans, bias), tall(study, len(sets), 20))


def _rows(weights: Weights, sets: dict[ModelKind, Floats], spans: Floats, terms: Ints) -> dict[str, Any]:
    """Only the chosen model has whiskers."""
    models = np.repeat([kind.name for kind in sets], len(terms))
    values = np.concatenate([found[terms] for found in sets.values()])
    whiskers = np.hstack([spans[:, terms] * (1 if kind is weights.kind else np.nan) for kind in sets])
    return {_("model"): models} | weight_rows(weights, np.tile(terms, len(sets)), values, models, whiskers)


def _table(weights: Weights, sets: dict[ModelKind, Floats], spans: Floats) -> pd.DataFrame:
    columns: dict[str, Any] = {_("term"): [local(name) for name in weights.labels]}
    columns |= {kind.name: values for kind, values in sets.items()}
    return pd.DataFrame(columns | interval_columns(spans, _("95% credible, {model}", model=weights.kind.name)))
