"""The held-out score against α."""

from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

from nbcore.evaluation.folds import Progress
from nbui import controls
from nbui.charts import lines
from nbui.charts.style import Palette
from nbui.draw import draw
from nbui.formats import percent
from nbui.lab import Lab
from nbui.params import ALPHAS
from nbui.text import aside, b, note, say
from nbui.views import held_out
from nbui.views.parts import MAIN


def best_alpha(lab: Lab) -> None:
    def work(progress: Progress) -> pd.DataFrame:
        found = []
        for i, alpha in enumerate(ALPHAS[1:]):
            progress(i / len(ALPHAS))
            result = held_out.resmoothed(lab, alpha=alpha)
            found.append((float(alpha), result.accuracy, result.finite_log_loss))
        return pd.DataFrame(found, columns=["α", "accuracy", "log loss"])

    key = [{name: value for name, value in lab.arguments.items() if name != "alpha"}, lab["folds"], lab["seed"]]
    frame = lab.tracked("alpha scores", key, work, "Trying each α")
    best = frame.round(12).sort_values(["accuracy", "log loss"], ascending=[False, True]).iloc[0]
    alpha, model = float(best["α"]), lab.name
    if np.ptp(frame["log loss"]) < 1e-12:
        say("No column of this model is smoothed by α, so the scores do not depend on it.")
    else:
        with controls.row():
            say(f"Held-out accuracy is best at {b(f'α = {alpha:g}')}: {b(percent(best['accuracy']))}.")
            controls.button(f"Use α = {alpha:g}", {"alpha": alpha}, type="primary", disabled=lab["alpha"] == alpha)
    rules = pd.DataFrame(
        {"_x": [float(np.clip(lab["alpha"], ALPHAS[1], ALPHAS[-1]))], "_text": f"now {lab['alpha']:g}", "_level": -1}
    )
    for place, measure in zip(st.columns(2), ("accuracy", "log loss"), strict=True):
        rows = frame.assign(_x=frame["α"], _y=frame[measure], _series=model)
        x_scale = (("type", "log"), ("ticks", (0.001, 0.01, 0.1, 1, 10, 100)), ("format", ".3~f"))
        chart = partial(
            lines.curves,
            x="α (log scale)",
            y=f"held-out {measure}",
            x_scale=x_scale,
            y_scale=(("zero", False),),
            legend=False,
            palette=Palette.of_models([model]),
            dots=True,
        )
        more = {"marks": rows[rows["α"] == alpha], "rules": rules}
        with place:
            draw(chart, f"{measure} against α", rows, MAIN - 50, more)
    note(
        "The best score is optimistic: these same folds chose it. For an honest figure, score a second file on "
        "the Predict page."
    )
    aside(
        "Ties go to the lower log loss, which leaves out any row whose class its fold lacks.",
        not lab["folds"] and "Ten folds are used here.",
    )
