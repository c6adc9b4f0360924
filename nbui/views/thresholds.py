"""Where to put the threshold, judged on held-out probabilities."""

from functools import partial

import pandas as pd
import streamlit as st

from nbcore.evaluation import curves
from nbui import controls
from nbui.charts import lines
from nbui.charts.style import NAIVE, Palette
from nbui.draw import draw
from nbui.formats import percent
from nbui.lab import Lab
from nbui.text import aside, b, say, table
from nbui.views import held_out
from nbui.views.parts import MAIN

RATES = {"recall": "recall", "false_rate": "false positive rate", "precision": "precision"}
CURVES = {"ROC": ("false_rate", "recall"), "Precision-recall": ("recall", "precision")}


def _rates(frame: pd.DataFrame, x: str, y: str) -> pd.DataFrame:
    frame = frame[["model", x, y]].dropna()
    return frame.rename(columns=RATES).assign(_x=frame[x], _y=frame[y], _series=frame["model"])


def trade_off(lab: Lab) -> None:
    results = held_out.of_each(lab)
    k, threshold = lab.sought, lab["threshold"]
    with controls.row():
        controls.select("find", lab.names[k], lab.names, width=190)
        controls.slider(lab, "threshold", width=420)
        best = curves.balanced_threshold(results[NAIVE], k)
        about = "The threshold that gives naive Bayes its best balanced accuracy on these rows."
        controls.button(f"Balance the classes: {best:g}", {"threshold": best}, disabled=best == threshold, help=about)
    points = pd.DataFrame([curves.at_threshold(result, k, threshold) for result in results.values()])
    points["model"] = list(results)
    ours = points.iloc[0]
    right = f"{b(percent(ours['precision']))} of the rows it flags are right"
    say(
        f"Held out, at {threshold:g} naive Bayes finds {b(percent(ours['recall']))} of {b(lab.names[k])},",
        f"and {right if ours['hits'] + ours['false_alarms'] else 'flags no row'}.",
    )
    sweeps = pd.concat([curves.sweep(result, k, 150).assign(model=model) for model, result in results.items()])
    chart = partial(lines.curves, x_scale=lines.UNIT, y_scale=lines.UNIT, palette=Palette.of_models(results))
    for place, (title, (x, y)) in zip(st.columns(2), CURVES.items(), strict=True):
        rows, marks = _rates(sweeps, x, y), _rates(points, x, y)
        curve = partial(chart, x=RATES[x], y=RATES[y], diagonal=title == "ROC")
        with place:
            draw(curve, f"{title} curve", rows, MAIN - 90, {"marks": marks if len(marks) else rows.tail(1)})
    counts = ("hits", "misses", "false_alarms")
    table(
        ["at the rings", "found", "missed", "false alarms", "recall", "precision", "accuracy"],
        (
            [
                p["model"],
                *(f"{p[c]:,.0f}" for c in counts),
                *(percent(p[c]) for c in ("recall", "precision", "accuracy")),
            ]
            for _, p in points.iterrows()
        ),
    )
    if len(lab.names) == 2:
        aside("This threshold also applies under Errors, and on the Predict page.")
