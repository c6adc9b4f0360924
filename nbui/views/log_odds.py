"""Each row's log-odds under one model against the other's, so that all features count."""

from functools import partial

import numpy as np
import pandas as pd

from nbcore.arrays import sample_rows
from nbcore.posterior import difference
from nbui import controls
from nbui.charts.plane import Side, plane
from nbui.charts.style import LOGISTIC, NAIVE
from nbui.draw import draw
from nbui.formats import number, percent
from nbui.lab import Lab
from nbui.text import aside, b, legend, say
from nbui.views.boundary import MOST_POINTS, model_options
from nbui.views.parts import MAIN, of_shown


def options(lab: Lab) -> None:
    with controls.row():
        controls.class_pair(lab, *lab.two_classes())
        model_options(lab)


def all_features(lab: Lab) -> None:
    (k, j), (rows, y) = lab.two_classes(), lab.data.sample
    ours = np.flatnonzero(np.isin(y.codes, (k, j)))
    ours = ours[sample_rows(len(ours), 2 * MOST_POINTS)]
    part = lab.cached("two classes", [k, j], lambda: rows.take(ours))
    odds = {
        name: difference(*model.joint(part)[[k, j]]) for name, model in ((NAIVE, lab.model), (LOGISTIC, lab.logistic))
    }
    naive, rival = odds.values()
    finite = np.isfinite(naive)
    edge = 1.15 * np.abs(naive[finite]).max(initial=1)
    model = lab.name
    say(
        f"With every feature, {model} and logistic regression pick the same side on "
        f"{b(percent(np.mean((naive > 0) == (rival > 0))))} of "
        f"{len(ours):,} rows of {b(lab.names[k])} and {b(lab.names[j])}. The typical size of their log-odds is "
        f"{b(number(np.median(np.abs(np.nan_to_num(naive, posinf=np.inf, neginf=-np.inf))), 3))} against "
        f"{b(number(np.median(np.abs(rival)), 3))}."
    )
    frame = pd.DataFrame({"k": y.codes[ours], "row": lab.data.picked[ours] + 1, model: naive, LOGISTIC: rival})
    frame = of_shown(lab, frame.assign(_x=np.nan_to_num(naive, posinf=edge, neginf=-edge), _y=rival, _size=40), [k, j])
    reach = {
        "_x": [0, frame["_x"].min()],
        "_x2": [0, frame["_x"].max()],
        "_y": [rival.min(), 0],
        "_y2": [rival.max(), 0],
    }
    title = f"log-odds of {lab.names[k]} under"
    infinite = "" if finite.all() else " (±∞ at the edges; undefined at 0)"
    chart = partial(
        plane, palette=lab.palette, x=Side(f"{title} {model}{infinite}"), y=Side(f"log-odds under {LOGISTIC}")
    )
    legend(lab.palette.only(lab.series[[k, j]]))
    draw(chart, "Log-odds under both models", frame, MAIN - 30, {"guides": pd.DataFrame(reach)})
    aside("The dashed lines are the two boundaries. The models disagree in the upper left and the lower right.")
