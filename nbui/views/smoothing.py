"""What α does to a prediction."""

from functools import partial

import numpy as np
import pandas as pd

from nbcore.inspection import beliefs
from nbui.charts import lines
from nbui.draw import draw
from nbui.formats import chance, number
from nbui.lab import Lab
from nbui.params import ALPHAS
from nbui.text import aside, b, say
from nbui.views import query
from nbui.views.parts import MAIN, of_shown


def alpha_curve(lab: Lab) -> None:
    alphas = sorted({*ALPHAS, 0.025, 0.15, 0.75, 1.5, 7, 14, 30, 70})
    others = {name: value for name, value in lab.arguments.items() if name != "alpha"}
    found = lab.cached(
        "along alpha", [others, lab.query], lambda: beliefs.along_alpha(lab.model, lab.query, alphas), "Trying each α"
    )
    now, best = np.exp(lab.solution.log_proba), lab.solution.ranking[0]
    found = dict(sorted((found | {lab["alpha"]: now}).items()))
    first, last = min(found), max(found)
    moves = max(np.abs(p - now).max() for p in found.values()) > 1e-12
    span = f"from {number(found[first][best])} at α = {first:g} to {number(found[last][best])} at α = {last:g}"
    say(
        f"At α = {lab['alpha']:g} the query is {b(lab.names[best])}",
        f"with probability {b(chance(lab.solution.log_proba, best))}.",
        f"It goes {span}." if moves else "Nothing in this query is smoothed by α, so the curves are flat.",
    )
    size = len(lab.names)
    frame = pd.DataFrame(
        {
            "k": np.tile(range(size), len(found)),
            "α": np.repeat(list(found), size).astype(float),
            "probability": np.concatenate(list(found.values())),
        }
    )
    frame = of_shown(lab, frame.assign(_x=frame["α"], _y=frame["probability"]))
    x_scale = (
        ("type", "symlog"),
        ("constant", 0.1),
        ("padding", 14),
        ("nice", False),
        ("ticks", (0, 0.1, 0.25, 0.5, 1, 2, 5, 10, 20, 50, 100)),
        ("format", ".3~f"),
    )
    chart = partial(
        lines.curves,
        x="α (the scale is logarithmic beyond 0.1)",
        y="probability of the class",
        x_scale=x_scale,
        y_scale=lines.UNIT,
        palette=lab.palette,
        dots=True,
    )
    draw(chart, "The query against α", frame, MAIN - 20, {"marks": frame[frame["α"] == lab["alpha"]]})
    aside(f"The query is {query.in_words(lab)}. Change it on the Predict page.")
