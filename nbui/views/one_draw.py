"""One draw from the model, step by step: the class, then each feature, parents first."""

import pandas as pd
import streamlit as st

from nbui import controls
from nbui.formats import from_log, number
from nbui.lab import Lab
from nbui.text import b, say, table
from nbui.views import graph, sampling

MOST_LISTED = 12


def _short(cell: object) -> str:
    return "(gap)" if pd.isna(cell) else number(cell) if isinstance(cell, float) else str(cell)


def steps(lab: Lab) -> None:
    if not sampling.can_sample(lab):
        return
    model, parents = lab.model, graph.node_parents(lab)
    row = sampling.sample(lab, 1).to_dict("records")[0]
    k = lab.names.index(str(list(row.values())[-1]))
    order = [name for factor in model.factors_ for name in factor.columns if name in parents]
    order = order if lab["tan"] else [name for name in parents if name in order]
    done, prior = order[: max(lab["drawn"], 1) - 1], number(model.prior[k], 3)
    lines, evidence = [[f"1. {lab.target}", lab.names[k], "the prior", prior]], model.evidence(row)
    for step, name in enumerate(done, 2):
        bag, parent = model.factor_of(name).bag, parents[name]
        log_p = sum(line.log[k] for line in evidence if line.column == (bag.name if bag else name))
        given = f"given {lab.names[k]}" + (f", {parent} = {_short(row[parent])}" if parent else "")
        cell = "a row of counts" if bag and not lab.is_text(name) else _short(row[name])
        lines.append([f"{step}. {graph.node_title(lab, name)}", cell, given, from_log(log_p, 3)])
    if done:
        say(f"Then {b(done[-1])} is drawn, {given}: {b(cell)}.", done == order and "The row is complete.")
    else:
        say(f"First the class is drawn from the prior: {b(lab.names[k])}, which had probability {prior}.")
    with controls.row():
        controls.next_button("Draw the next feature", "drawn", len(order) + 1, type="primary", disabled=done == order)
        controls.button("Draw the rest", {"drawn": len(order) + 1}, disabled=done == order)
        controls.button("Start another row", {"drawn": None, "seed": sampling.next_seed(lab)})
    captions = {name: f"{name} = {_short(row[name])}" for name in done if not model.factor_of(name).bag}
    left, right = st.columns(2, gap="medium")
    with left:
        graph.picture(lab, "One draw", parents, picked=[None, *done], captions={None: lab.names[k]} | captions)
    with right:
        table(["step", "drawn", "from", "probability or density"], lines[-MOST_LISTED:])
