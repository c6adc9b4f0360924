"""Naive Bayes's w and b beside logistic regression's."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from nbcore.arrays import Floats, Ints
from nbui import controls
from nbui.charts import bars, pictures
from nbui.charts.style import ACCENT, LOGISTIC, NAIVE, Palette, keyed, two_ways
from nbui.draw import draw
from nbui.formats import listing, number
from nbui.lab import Lab
from nbui.text import aside, b, legend, note, say
from nbui.views.parts import image_shape, picture_rows, tall
from nbui.views.terms import MOST_TERMS, Weights


def _bars(columns: dict[str, Any], low: Any = np.nan, high: Any = np.nan, reach: Any = (0,)) -> dict[str, Any]:
    """The frame of a chart, from columns that have term, weight and _series."""
    low, high, _ = np.broadcast_arrays(low, high, columns["weight"])
    spans = [f"{number(a)} to {number(z)}" if z > a else "" for a, z in zip(low, high, strict=True)]
    drawn = bars.signed_rows(columns["weight"], 0, low, high, reach)
    return columns | {"95% credible": spans, "_label": keyed(columns["term"], 22), **drawn}


def _both(weights: Weights, k: int, j: int, terms: Ints) -> dict[str, Any]:
    low, high = np.pad(weights.intervals(k, j)[:, terms], ((0, 0), (0, len(terms))), constant_values=np.nan)
    models = np.repeat([NAIVE, LOGISTIC], len(terms))
    values = np.concatenate([weights.naive(k, j)[terms], weights.logistic(k, j)[terms]])
    return _bars(
        {"term": np.tile(weights.labels[terms], 2), "model": models, "weight": values, "_series": models}, low, high
    )


def small(lab: Lab, height: int) -> None:
    weights, (k, j) = Weights.of(lab), lab.two_classes()
    values = weights.naive(k, j)
    terms = np.append(weights.chosen(values, 5)[:5], len(values) - 1)
    series = lab.series[np.where(values[terms] < 0, j, k)]
    frame = _bars({"term": weights.labels[terms].tolist(), "weight": values[terms], "_series": series})
    axis = two_ways(lab.names[j], "", lab.names[k])
    draw(partial(bars.signed, palette=lab.palette, axis=axis, grouped=False, legend=False), "Weights", frame, height)


def two_classes(lab: Lab) -> None:
    weights, (k, j) = Weights.of(lab), lab.two_classes()
    values, rival = weights.naive(k, j), weights.logistic(k, j)
    terms = weights.chosen(values, 7 if lab["projector"] else 12)
    top = weights.chosen(np.where(np.append(weights.terms.role == "square", False), 0, values), 1)[0]
    say(
        f"The log-odds of {b(lab.names[k])} against {b(lab.names[j])} are a sum,",
        f"which starts from b = {b(number(values[-1], 3))}.",
        f"Naive Bayes gives {b(weights.labels[top])} a weight of {b(number(values[top], 3, True))};",
        f"logistic regression gives it {b(number(rival[top], 3, True))}.",
        formula=r"\text{log-odds} = w \cdot x + b",
    )
    sizes = np.abs(np.concatenate([values[terms], rival[terms], [1]]))
    biases = np.abs([values[-1], rival[-1]])
    apart = biases[np.isfinite(biases)].max(initial=0) > 3 * sizes[np.isfinite(sizes)].max()
    chart = partial(bars.signed, palette=Palette.of_models([NAIVE, LOGISTIC]))
    axis, bias = two_ways(f"favours {lab.names[j]}", "weight", f"favours {lab.names[k]}"), np.array([len(values) - 1])
    shown = terms if apart else np.append(terms, bias)

    def everything() -> pd.DataFrame:
        return pd.DataFrame(_both(weights, k, j, np.arange(len(values))))[["term", "model", "weight", "95% credible"]]

    height = tall(lab, 2 * len(shown), 15 if len(shown) > 7 else 24, 70)
    draw(partial(chart, axis=axis), "Weights of both models", _both(weights, k, j, shown), height, download=everything)
    if apart:
        chart = partial(chart, axis="b, on an axis of its own", legend=False)
        draw(chart, "Bias of both models", _both(weights, k, j, bias), tall(lab, 2, 20))
    _remarks(weights, len(terms), values)


def each_class(lab: Lab) -> None:
    weights = Weights.of(lab)
    naive, rival = (np.array([model(k) for k in lab.shown]) for model in (weights.naive, weights.logistic))
    finite = np.nan_to_num(naive, posinf=1e3, neginf=-1e3)
    terms = weights.chosen(np.ptp(finite, axis=0), max(3, 20 // len(lab.shown)))
    names = [lab.names[k] for k in lab.shown]
    biases = listing((f"{b(number(x))} for {name}" for name, x in zip(names, naive[:, -1], strict=True)), 5)
    say(f"Each class has its own weights w and bias b, and scores a row by w · x + b. Here b is {biases}.")
    legend(lab.palette, lab.target)
    spans = np.array([weights.intervals(k) for k in lab.shown])
    for part, title in ((terms, "weight"), (np.array([naive.shape[1] - 1]), "bias")):
        both = np.concatenate([naive[:, part], rival[:, part], *spans[:, :, part]])
        extremes = both[np.isfinite(both)].min(initial=0), both[np.isfinite(both)].max(initial=0)
        for place, model, values in zip(st.columns(2), (NAIVE, LOGISTIC), (naive, rival), strict=True):
            low, high = (spans[:, side, part].ravel() if model == NAIVE else np.nan for side in (0, 1))
            classes, labels = np.repeat(names, len(part)), np.tile(weights.labels[part], len(names))
            columns = {"term": labels, "class": classes, "weight": values[:, part].ravel(), "_series": classes}
            chart = partial(bars.signed, palette=lab.palette, axis=f"{title} in {model}", legend=False)
            frame = _bars(columns, low, high, extremes)
            with place:
                draw(chart, f"Each class's {title}, {model}", frame, tall(lab, len(labels), 16))
    aside(
        "Only differences between classes affect a prediction.",
        len(lab.names) == 2 and "With two classes, logistic regression keeps the first at 0.",
    )
    _remarks(weights, len(terms), naive)


def _remarks(weights: Weights, shown: int, values: Floats) -> None:
    lab, total = weights.lab, len(weights.labels) - 1
    if not np.isfinite(values).all():
        note("An arrow is an infinite weight: a probability of exactly 0 or 1 rules a class out. Raise α to lift it.")
    note(*[text for text in lab.logistic.notes_ if "converge" in text], kind="warning")
    fixed = "; means and variances are held fixed" if weights.has("number") else ""
    aside(
        shown < total and not lab["terms"] and f"These {shown} of {total:,} terms move the score most.",
        weights.has("square")
        and "The x² terms bend the boundary. They vanish when variances are shared; logistic regression has none.",
        weights.has("level") and "A feature's levels are centred on 0 in both models, and the offset is moved into b.",
        weights.terms.numbers and "Numbers are in standard deviations from their mean, and b is the score there.",
        lab.draws and f"Thin lines are 95% credible intervals, from the tables of counts{fixed}.",
    )


def options(lab: Lab, pair: bool = False) -> None:
    weights = Weights.of(lab)
    with controls.row():
        if pair:
            controls.class_pair(lab, *lab.two_classes())
        if len(weights.labels) > 12:
            chosen, labels = lab.pick_many("terms", weights.labels[:-1])[:MOST_TERMS], weights.by_spread
            controls.select_many("terms", chosen, labels, placeholder="Search", max_selections=MOST_TERMS, width=200)
        if weights.has("number"):
            with st.container(width="content", gap=None):
                controls.toggle(lab, "shared")
                controls.toggle(lab, "standardise")
        controls.toggle(lab, "intervals")


def pair_options(lab: Lab) -> None:
    options(lab, pair=True)


def weight_pictures(lab: Lab) -> None:
    """Each class's weights against the mean of all classes, pixel by pixel."""
    if not (shape := image_shape(lab)):
        return
    weights, rows = Weights.of(lab.having(shared=True)), {}
    terms = weights.form.terms
    linear = np.flatnonzero(~terms["role"].isin(["square", "level"]))
    for model, of_class in ((NAIVE, weights.naive), (LOGISTIC, weights.logistic)):
        values = np.nan_to_num(np.array([of_class(k)[linear] for k in lab.shown]), posinf=1e3, neginf=-1e3)
        grid = pd.DataFrame(values - np.median(values, axis=0), columns=terms["column"].iloc[linear])
        grid = grid.reindex(columns=lab.data.rows.names, fill_value=0).to_numpy().reshape(-1, *shape)
        top = np.quantile(np.abs(grid), 0.95)
        rows[model] = [
            (lab.names[k], pictures.tinted(w, ACCENT, "#E69F00", top), w) for k, w in zip(lab.shown, grid, strict=True)
        ]
    aside(
        "With shared variances a pixel has one weight in each class. Against the median class, ink on violet "
        "counts for the class, and ink on orange against it."
    )
    picture_rows("Weights as pictures", rows)
