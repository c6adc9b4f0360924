"""Why another library gives another number."""

from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

from nbcore.conventions import under_each
from nbui import sidebar
from nbui.charts import bars
from nbui.charts.style import ACCENT, Palette, keyed
from nbui.draw import draw
from nbui.lab import Lab
from nbui.text import b, prose, say, table
from nbui.views.parts import tall


def conventions(lab: Lab) -> None:
    found, best = under_each(lab.model, lab.query), lab.solution.ranking[0]
    ours = float(np.exp(lab.solution.log_proba[best]))
    answers = {"your settings": ours} | {
        row.library: row.proba[best] for row in found.itertuples() if row.proba is not None
    }
    say(
        f"With each library's defaults, the probability of {b(lab.names[best])} runs from "
        f"{b(f'{min(answers.values()):.4f}')} to {b(f'{max(answers.values()):.4f}')}."
    )
    left, right = st.columns([2, 3], gap="medium")
    with left:
        frame = pd.DataFrame({"settings": list(answers), "probability": list(answers.values())})
        frame = frame.assign(
            _label=keyed(answers),
            _series="p",
            _value=frame["probability"],
            _text=[f"{p:.4f}" for p in answers.values()],
        )
        chart = partial(
            bars.amounts,
            palette=Palette(("p",), (ACCENT,)),
            axis=f"probability of {lab.names[best]}",
            grouped=False,
            top=1,
        )
        draw(chart, "The query under each library", frame, tall(lab, len(frame), 32))
        sidebar.conventions(lab, key="page")
    with right:
        lines = (
            [row.library, f"{answers[row.library]:.4f}" if row.library in answers else "none", row.cause]
            for row in found.itertuples()
        )
        table(["library", "gives", "why"], lines)
    if prose():
        table(["library", "how closely we match it"], found[["library", "caveat"]].to_numpy().tolist())
