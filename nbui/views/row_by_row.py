"""The posterior of one table, as the rows arrive."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np

from nbcore.inspection import beliefs
from nbui import controls
from nbui.charts import lines
from nbui.draw import draw
from nbui.formats import count, number
from nbui.lab import Lab
from nbui.state import choose, state
from nbui.text import aside, b, say
from nbui.views.beliefs import Focus
from nbui.views.dirichlet import no_dirichlet
from nbui.views.parts import MAIN

STRENGTHS = (0.1, 0.25, 0.5, 1, 2, 3, 5, 10, 20, 50)
FILM = "The posterior, row by row"


def film(lab: Lab) -> None:
    if not (focus := Focus.of(lab)):
        no_dirichlet(lab, [lab.feature])
        return

    def arrivals() -> np.ndarray:
        rows = lab.data.rows.take(np.flatnonzero(lab.data.y.codes == focus.k))
        return beliefs.arrivals(lab.model, rows, focus.column, focus.word, focus.given, focus.value)

    added = lab.cached(
        "arrivals", [lab.counting, focus.column, focus.word, focus.k, focus.given, focus.value], arrivals
    )
    own = float(f"{focus.belief.u.mean():.6g}")
    strengths = sorted({*STRENGTHS, own, lab["strength"]} - {None})
    frames = beliefs.film(focus.belief, added, strengths)
    steps = int(frames["step"].max()) + 1
    step = min(lab["fed"], steps - 1)
    say(
        f"Drag through the {count(len(added), 'row')} of {b(lab.names[focus.k])}, and the posterior of "
        f"{b(focus.name(lab))} sharpens. A stronger prior holds it back."
    )
    frame = frames[["u", "rows", "count", "others", "mean"]].assign(_step=frames["step"], _strength=frames["strength"])
    for name, curve in (("_x", "theta"), ("_prior", "prior"), ("_posterior", "posterior")):
        frame[name] = [" ".join(["%.4g"] * len(values)) % tuple(values) for values in frames[curve]]
    frame["_text"] = [
        f"u = {row.u:g}; {count(row.rows, 'row')} seen, with {row.count:.7g} for and {row.others:.7g} against: "
        f"Beta({row.a:.7g}, {row.b:.7g})" + (f", mean {number(row.mean, 3)}" if row.a and row.b else " has no density")
        for row in frames.itertuples()
    ]
    # While the sliders lead, the chart must stay as it is; it starts afresh only when something else moves it.
    place, own_state = (step, strengths.index(own if lab["strength"] is None else lab["strength"])), state().own
    if own_state.get("film at") != (place, focus.name(lab), strengths) or FILM not in state().drawn_before:
        own_state["film start"] = place
    own_state["film at"] = (place, focus.name(lab), strengths)

    def dragged(frame: Mapping[str, Any]) -> None:
        to = int(frame.get("_step", place[0])), int(frame.get("_strength", place[1]))
        own_state["film at"] = (to, *own_state["film at"][1:])
        choose(fed=to[0], strength=None if strengths[to[1]] == own else strengths[to[1]])

    start = own_state["film start"]
    chart = partial(
        lines.film, x=f"θ = {focus.name(lab)}", steps=steps, step=start[0], strengths=len(strengths), strength=start[1]
    )
    draw(chart, FILM, frame, MAIN - 90, on_pick=dragged)
    with controls.row():
        controls.next_button("Feed the next row", "fed", steps - 1, disabled=step == steps - 1)
        controls.button("Start again", {"fed": 0, "strength": None}, disabled=step == 0, type="tertiary")
        aside("This strength is for the picture alone. To change the model, move α or set a lopsided prior.")
