"""The tree that repairs the assumption, edge by edge, and what it gains."""

import streamlit as st

from nbcore.dependence import direct
from nbcore.evaluation.contest import SIGNIFICANT, sign_test
from nbui import controls
from nbui.charts.style import NAIVE, TAN
from nbui.formats import count, number, percent
from nbui.lab import Lab
from nbui.state import choose
from nbui.text import aside, b, say, table
from nbui.views import dependence, graph, held_out

PENALTIES = {"": "none", "aic": "AIC", "bic": "BIC"}


def growing(lab: Lab) -> None:
    encoders, found = dependence.measured(lab)
    names = [encoder.column for encoder in encoders]
    edges, root = found.edges(lab["penalty"]), lab.pick("root", names)
    parents = direct(edges, len(names), names.index(root))
    grown = len(edges) if lab["edges"] is None else min(lab["edges"], len(edges))
    arrows = [(i, j) if parents[j] == i else (j, i) for i, j in edges[:grown]]

    def grow(n: int) -> None:
        choose(edges=None if n == len(edges) else n)

    with controls.row():
        if edges:
            label, to = ("Add the next edge", grown + 1) if grown < len(edges) else ("Grow it from the start", 0)
            st.button(label, key="grow", on_click=grow, args=(to,), type="primary", width=190)
            controls.slider(lab, "edges", grown, max_value=len(edges), width=260, store=grow)
        controls.select("root", root, names, width=200)
        controls.select("penalty", lab["penalty"] or "", PENALTIES, width=150)
    if arrows:
        i, j = arrows[-1]
        say(
            f"Edge {grown} of {len(edges)} links {b(names[i])} to {b(names[j])},",
            f"which share {b(number(found.bits[i, j], 3) + ' bits')} given the class.",
        )
    else:
        say("With no edges this is naive Bayes.", not edges and "No edge earns its parameters under this penalty.")
    tree = {name: None if (parent := parents[i]) is None else names[parent] for i, name in enumerate(names)}
    newest = [names[n] for arrow in arrows[-1:] for n in arrow]
    left, right = st.columns([3, 2], gap="medium")
    with left:
        graph.picture(lab.star, "The growing tree", tree, picked=newest, linked=[names[j] for _, j in arrows])
    with right:
        _gain(lab, len(edges))


def _gain(lab: Lab, edges: int) -> None:
    results = {model: held_out.predictions(lab, model) for model in (NAIVE, TAN)}
    sizes = {model: lab.having(tan=model == TAN).counted.parameters() for model in results}
    gain = results[TAN].accuracy - results[NAIVE].accuracy
    change = f"{'gains' if gain > 0 else 'loses'} {abs(100 * gain):.1f} points" if gain else "gains nothing"
    say(
        f"Held out, the whole tree of {count(edges, 'edge')} {b(change)} in accuracy,",
        sign_test(*results.values())[2] >= SIGNIFICANT and "which is within the noise,",
        f"at a cost of {number(sizes[TAN] - sizes[NAIVE], 9, True)} parameters.",
    )
    lines = ([m, percent(r.accuracy), number(r.log_loss, 3), f"{sizes[m]:,}"] for m, r in results.items())
    table(["", "accuracy", "log loss", "parameters"], lines)
    controls.toggle(lab, "tan", label="Use TAN on every page", key="tree")
    aside(
        f"Each fold learns its own tree. Numbers are cut into {lab['bins']} bins to join it.",
        "The root turns arrows round, but keeps the same edges.",
    )
