"""Whether held-out probabilities can be believed."""

from functools import partial

import pandas as pd
import streamlit as st

from nbcore.evaluation import curves
from nbcore.evaluation.scores import Predictions
from nbui.charts import bars, lines
from nbui.charts.style import LOGISTIC, NAIVE, Palette, keyed
from nbui.draw import draw
from nbui.formats import percent
from nbui.lab import Lab
from nbui.text import aside, b, say
from nbui.views import held_out
from nbui.views.parts import MAIN


def reliability(results: dict[str, Predictions], height: int) -> pd.DataFrame:
    frame = pd.concat([curves.reliability(result).assign(model=model) for model, result in results.items()])
    rows = frame.assign(_x=frame["confidence"], _y=frame["accuracy"], _series=frame["model"], _size=frame["rows"])
    x_scale = (("domain", (0.5 * (len(results[NAIVE].classes) == 2), 1)),)
    chart = partial(
        lines.curves,
        x="confidence in the predicted class",
        y="share that is right",
        x_scale=x_scale,
        sized=True,
        y_scale=lines.UNIT,
        palette=Palette.of_models(results),
        dots=True,
        diagonal=True,
    )
    draw(chart, "Reliability diagram", rows, height)
    return frame


def confidence(lab: Lab) -> None:
    results = held_out.of_each(lab)
    ours, rival = results[NAIVE], results[LOGISTIC]
    say(
        f"Naive Bayes is {b(percent(ours.confidence.mean()))} sure on average, and right "
        f"{b(percent(ours.accuracy))} of the time; "
        f"logistic regression is {percent(rival.confidence.mean())} sure, and right {percent(rival.accuracy)}. "
        "A curve below the diagonal is overconfident."
    )
    left, right = st.columns(2)
    with left:
        frame = reliability(results, MAIN)
    with right:
        frame = frame.sort_values("low", ascending=False, kind="stable")
        spans = [f"{low:.1f} to {high:.1f}" for low, high in zip(frame["low"], frame["high"], strict=True)]
        rows = pd.DataFrame({"model": frame["model"], "confidence": spans, "rows": frame["rows"]})
        rows = rows.assign(
            _label=keyed(spans), _series=rows["model"], _value=rows["rows"], _text=[f"{n:,}" for n in rows["rows"]]
        )
        draw(
            partial(bars.amounts, palette=Palette.of_models(results), axis="rows with this confidence", legend=True),
            "Histogram of confidence",
            rows,
            MAIN,
        )
    gaps = ", ".join(f"{model} {percent(curves.calibration_error(result))}" for model, result in results.items())
    aside(
        f"The mean gap between confidence and accuracy: {gaps}. A larger mark stands for more rows; small ones "
        "are unsteady."
    )
