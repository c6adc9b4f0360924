"""One table's prior and posterior."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from nbcore.dirichlet import CountTable, posterior_mean
from nbcore.inspection import beliefs
from nbcore.inspection.beliefs import Belief
from nbcore.inspection.distributions import table_of
from nbui import controls
from nbui.charts import lines, pictures
from nbui.charts.style import ACCENT, GREY, Palette
from nbui.draw import draw
from nbui.formats import cut, number
from nbui.lab import Lab
from nbui.state import choose
from nbui.text import aside, b, fold, heading, note, plain, say, table
from nbui.views.dirichlet import counted_features, has_dirichlet, no_dirichlet
from nbui.views.parts import MAIN, feature_picker

MOST_SET = 8  # levels whose u can be set side by side
CURVES = Palette(("posterior", "prior", "likelihood"), (ACCENT, GREY, "#E0527A"))


@dataclass(frozen=True, eq=False)
class Focus:
    """The chosen feature, class, parent's value and value."""

    column: str
    word: str | None
    table: CountTable
    k: int
    given: int
    value: int
    fixed: bool  # the value is the word or the count column itself

    @classmethod
    def of(cls, lab: Lab) -> "Focus | None":
        column = lab.pick("feature", lab.features, next(iter(counted_features(lab)), None))
        if not has_dirichlet(lab, column) or not (found := table_of(lab.model, column, lab.word(column))):
            return None
        (counts, value), fixed = found, lab.model.factor_of(column).bag is not None
        values, given = [] if fixed else [str(v) for v in counts.values], [str(v) for v in counts.given]
        value = value if fixed else values.index(lab.pick("value", values, values[value]))
        parent = given.index(lab.pick("given", given)) if counts.parent is not None else 0
        return cls(column, lab.word(column), counts, lab.one_class(lab.shown[0]), parent, value, fixed)

    @property
    def belief(self) -> Belief:
        return Belief.of(self.table, self.k, self.given, self.value)

    def name(self, lab: Lab) -> str:
        event = f"“{self.word or self.column}”" if self.fixed else f"{self.column} = {self.table.values[self.value]}"
        given = f", {self.table.parent} = {self.table.given[self.given]}" if self.table.parent is not None else ""
        return f"p({event} | {lab.names[self.k]}{given})"


def pickers(lab: Lab) -> None:
    focus = Focus.of(lab)
    with controls.row():
        feature_picker(lab, column=focus.column if focus else None)
        if focus:
            controls.select("class", lab.names[focus.k], lab.names, width=170)
        if focus and not focus.fixed:
            controls.select(
                "value", str(focus.table.values[focus.value]), [str(v) for v in focus.table.values], width=170
            )
        if focus and focus.table.parent is not None:
            given = [str(v) for v in focus.table.given]
            controls.select("given", given[focus.given], given, label=plain(f"Given {focus.table.parent}"), width=170)


def densities(lab: Lab) -> None:
    if not (focus := Focus.of(lab)):
        no_dirichlet(lab, [lab.feature])
        return
    belief, (left, right) = focus.belief, st.columns([3, 2], gap="medium")
    (a, others), (ones, rest), (u, u_rest) = (belief.split(x) for x in (belief.u_hat, belief.counts, belief.u))
    with left:
        say(
            f"After {number(ones, 7)} of {number(ones + rest, 7)}, {b(focus.name(lab))} has a posterior mean of "
            f"{b(number(belief.mean))}. That is the smoothed estimate."
        )
        _beta_chart(lab, focus)
    with right:
        st.latex(
            rf"\mathrm{{Beta}}({u:g}, {u_rest:g}) \times \theta^{{{ones:.9g}}} (1 - \theta)^{{{rest:.9g}}} "
            rf"\propto \mathrm{{Beta}}({a:.9g}, {others:.9g})"
        )
        flat = "the density is flat" if (belief.u_hat == 1).all() else "the density is unbounded"
        summary = [
            ["unsmoothed: count / total", number(belief.unsmoothed)],
            ["mode: (û − 1) / (Σû − S)", f"none: {flat}" if belief.mode is None else number(belief.mode)],
            [b("mean: û / Σû"), b(number(belief.mean))],
            ["95% credible interval", " to ".join(map(number, belief.credible)) if belief.credible else "none"],
        ]
        table(["estimate", "value"], summary)
        if len(belief.u) == 3:
            _triangles(focus)
        _caveats(lab, focus)
        if not focus.fixed:
            fold("A lopsided prior", lambda: _prior_editor(lab, focus), focus.column in (lab["u"] or {}))


def _beta_chart(lab: Lab, focus: Focus) -> None:
    belief = focus.belief
    # Under a flat prior the likelihood has the posterior's shape, so its dots go on top.
    frame = belief.curves().sort_values("curve", ascending=False, kind="stable")
    frame = frame.assign(_series=frame["curve"], _x=frame["theta"], _y=frame["density"])
    marks: dict[float, list[str]] = {}
    for name, x in (("unsmoothed", belief.unsmoothed), ("mode", belief.mode), ("mean", belief.mean)):
        if x is not None:
            marks.setdefault(round(x, 12), []).append(name)
    rules = pd.DataFrame(
        {"_x": list(marks), "_text": [" = ".join(names) for names in marks.values()], "_level": range(len(marks))}
    )
    low, high = belief.credible or (belief.mean, belief.mean)
    span = pd.DataFrame({"95% credible interval": [f"{number(low)} to {number(high)}"], "_x": low, "_x2": high})
    chart = partial(lines.curves, palette=CURVES, x=f"θ = {focus.name(lab)}", y="density", headroom=True)
    draw(chart, "Prior and posterior", frame, MAIN - 40, {"rules": rules, "span": span})


def _caveats(lab: Lab, focus: Focus) -> None:
    belief = focus.belief
    size = len(belief.u)
    note(
        size > 1 and min(belief.split(belief.u)) == 0 and "With u = 0 the prior is improper, so it has no curve.",
        size > 1 and not belief.credible and "With a zero count the posterior has none either: it is a point.",
        size == 1 and "With a single value, its probability is 1 whatever is counted.",
        focus.table.borrowed[focus.k] and "This class never had the feature, so these are all classes' counts, pooled.",
    )
    if size > 2:
        aside(f"The table has {size:,} values. The curves are this value's marginal; the mode is the whole table's.")


def _prior_editor(lab: Lab, focus: Focus) -> None:
    column, values = focus.column, [str(v) for v in focus.table.values]
    everyone = lab["u"] or {}

    def store(level: str, u: float) -> None:
        choose(u=everyone | {column: everyone.get(column, {}) | {level: u}})

    shape: dict[str, Any] = {"min_value": 0.0, "max_value": 1e9, "step": 1.0, "format": "%g", "width": 150}
    shape |= {"key": column, "help": "Imaginary rows for this level, in every class. The whole model follows."}
    with controls.row():
        for s in range(len(values)) if len(values) <= MOST_SET else [focus.value]:
            label = plain(f"u for {values[s]}")
            controls.bound(st.number_input, label, float(focus.table.u[s]), partial(store, values[s]), **shape)
        if column in everyone:
            controls.button("Back to α", {"u": {name: u for name, u in everyone.items() if name != column}})


def _triangles(focus: Focus) -> None:
    belief = focus.belief
    x, y = beliefs.triangle_position(np.eye(3))
    names = [cut(str(value), 12) for value in focus.table.values]
    corners = pd.DataFrame(
        {"_x": x, "_y": y, "_text": names, "_align": ["left", "right", "center"], "_dy": [12, 12, -10]}
    )
    for place, name, u in zip(
        st.columns(2, vertical_alignment="bottom"), ("Prior", "Posterior"), (belief.u, belief.u_hat), strict=True
    ):
        density, mean = beliefs.triangle_density(u), posterior_mean(u, 0)
        shade = np.zeros((1, 1)) if density is None else 0.85 * density / np.quantile(density, 0.9999).clip(min=6)
        x, y = beliefs.triangle_position(mean[None])
        text = "mean" if density is not None else "mean (no density)"
        marks = pd.DataFrame(
            {"mean": ", ".join(map(number, mean)), "_x": x, "_y": y, "_text": text, "_align": "center", "_dy": -12}
        )
        more = {
            "corners": corners,
            "shade": pd.DataFrame({"_picture": [pictures.picture(pictures.rgb([ACCENT]), shade[::-1])]}),
        }
        with place:
            heading(f"{name}: Dir({', '.join(number(part, 7) for part in u)})")
            draw(partial(pictures.triangle), f"{name} on the triangle", marks, 175, more)
