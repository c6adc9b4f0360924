"""Ng and Jordan's experiment: error against the number of training rows."""

from functools import partial
from typing import Any

import pandas as pd

from nbcore import learning_curve
from nbcore.evaluation.learning import crossing, default_sizes
from nbui import controls
from nbui.charts import lines
from nbui.charts.style import LOGISTIC, NAIVE, Palette
from nbui.draw import draw
from nbui.lab import Lab
from nbui.text import aside, b, say
from nbui.views import held_out
from nbui.views.parts import MAIN, has_variances


def repeats(lab: Lab) -> int:
    return 40 if len(lab.data.picked) * len(lab.names) <= 2000 else 10


def curve_of(lab: Lab) -> pd.DataFrame:
    star, (rows, y) = lab.star, lab.data.sample
    sizes = default_sizes(len(rows), len(lab.names))
    contenders = {
        NAIVE: held_out.naive(star, shared_variance=lab["curve_shared"]),
        LOGISTIC: held_out.rival(lab.having(C=lab["curve_C"])),
    }

    def curve(name: str, model: Any) -> pd.DataFrame:
        work = partial(learning_curve, {name: model}, rows, y, sizes, repeats(lab), lab["seed"])
        return lab.tracked("learning curve", [repr(model), lab["seed"]], work, f"Training {name} again and again")

    return pd.concat([curve(name, model) for name, model in contenders.items()], ignore_index=True)


def learning_curves(lab: Lab) -> None:
    with controls.row():
        controls.slider(lab, "curve_C", width=220)
        if has_variances(lab):
            controls.toggle(lab, "curve_shared")
    frame = curve_of(lab)
    leader, size = crossing(frame, NAIVE, LOGISTIC)
    other = LOGISTIC if leader == NAIVE else NAIVE
    if size:
        cross = b(f"cross at about {size:.0f} rows")
        say(f"With few rows {leader} makes fewer errors. The curves {cross}, and from there {other} leads.")
    else:
        outcome = f"{leader} leads with the fewest rows and with the most" if leader else "they coincide"
        say(f"The curves {b('do not cross')} for good: {outcome}.")
    rows = frame.assign(
        _x=frame["size"], _y=frame["error"], _low=frame["low"], _high=frame["high"], _series=frame["model"]
    )
    sizes = tuple(sorted(set(frame["size"].tolist())))
    x_scale = (("type", "log"), ("nice", False), ("ticks", sizes), ("format", ",d"))
    more = {"rules": pd.DataFrame({"_x": [size], "_text": "they cross", "_level": 0})} if size else {}
    chart = partial(
        lines.curves,
        x="training rows (log scale)",
        y="held-out error",
        x_scale=x_scale,
        y_scale=(("format", ".0%"),),
        palette=Palette.of_models([NAIVE, LOGISTIC]),
        dots=True,
        bands=True,
    )
    draw(chart, "Learning curves", rows, MAIN - 30, more)
    aside(
        "Ng and Jordan's experiment.",
        has_variances(lab) and lab["curve_shared"] and "Variances are shared here, so both models are linear.",
        f"Each point is the mean of {repeats(lab)} stratified splits, and a band is its 95% interval.",
        "Where the curves cross, and whether, depends on C.",
    )
