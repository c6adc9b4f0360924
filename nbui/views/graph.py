"""The model as a graph, beside logistic regression's."""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from nbcore.factors import IGNORE
from nbcore.inspection.distributions import changed_columns, table_of
from nbui import controls, formats
from nbui.charts.network import CLASS_RADIUS, network
from nbui.draw import draw
from nbui.lab import Lab
from nbui.state import choose
from nbui.text import aside, b, heading, legend, note, say
from nbui.views import priors, probabilities
from nbui.views.columns import set_families
from nbui.views.parts import MAIN, tall

MOST_NODES = 30
MOST_FACTORS = 3  # a longer product is written with Π
SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def node_parents(lab: Lab) -> dict[str, str | None]:
    """Each node's parent, in the table's order. A bag is one node, and a feature switched off keeps its place."""
    model, off = lab.model, switched_off(lab)
    parents = model.parents()
    heads = {name for name in parents if not (factor := model.factor_of(name)).bag or name == factor.columns[0]}
    return {name: parents.get(name) for name in lab.data.rows.names if name in heads or name in off}


def switched_off(lab: Lab) -> list[str]:
    return [name for name, family in (lab.arguments.get("families") or {}).items() if family == IGNORE]


def node_title(lab: Lab, name: str) -> str:
    bag = lab.model.factor_of(name).bag if name in lab.model.owner_ else None
    return f"{bag.name} ({formats.count(len(bag.items), bag.noun)})" if bag else name


def _in_view(lab: Lab, parents: Mapping[str, str | None]) -> list[tuple[str, int]]:
    """Nodes with their depth, each below its parent. Of a large star, the most telling; of a large tree, its top."""
    children: dict[str | None, list[str]] = {}
    for name, parent in parents.items():
        children.setdefault(parent, []).append(name)
    if len(children.get(None, ())) > MOST_NODES:
        first = {*[name for name in lab.features if parents.get(name, "") is None][:MOST_NODES], *switched_off(lab)}
        children[None] = [name for name in children[None] if name in first]
    order: list[tuple[str, int]] = []
    waiting = [(name, 0) for name in reversed(children.get(None, []))]
    while waiting and len(order) < 2 * MOST_NODES:
        order.append(node := waiting.pop())
        waiting += [(child, node[1] + 1) for child in reversed(children.get(node[0], []))]
    return order


def picture(
    lab: Lab,
    title: str,
    parents: Mapping[str, str | None],
    reverse: bool = False,
    picked: Collection[str | None] = (),
    linked: Collection[str] | None = None,
    captions: Mapping[str | None, str] | None = None,
    on_pick: Callable[[Any], None] | None = None,
) -> None:
    """`linked` limits the tree's edges to those into these nodes; None stands for the class node."""
    order, off = _in_view(lab, parents), switched_off(lab)
    names, depth = [name for name, _ in order], np.array([depth for _, depth in order])
    crowded, number = len(names) > 14, {name: str(i).translate(SUBSCRIPTS) for i, name in enumerate(parents, 1)}
    titles = [(captions or {}).get(name) or node_title(lab, name) for name in names]
    first = 0.2 if max(map(len, titles), default=0) > 24 else 0.3 if depth.any() else 0.5  # long names need room
    x = first + depth * min(0.12, 0.68 / depth.max(initial=1))
    y = (np.arange(len(names)) + 0.5) / max(len(names), 1)
    place = dict(zip(names, zip(x, y, strict=True), strict=True))
    nodes = {
        "node": [lab.target, *titles],
        "parent feature": ["", *(parents[name] or "" for name in names)],
        "_x": [0.04, *x],
        "_y": [0.5, *y],
        "_symbol": ["y", *("" if crowded else f"x{number[name]}" for name in names)],
        "_text": [
            formats.cut((captions or {}).get(None, lab.target), 16),
            *(formats.cut(t, 26 if reverse else 44) for t in titles),
        ],
        "_key": ["", *names],
        "_class": [True, *[False] * len(names)],
        "_off": [False, *(name in off for name in names)],
        "_picked": [name in picked for name in (None, *names)],
    }
    radius = 6 if crowded else CLASS_RADIUS
    gap = CLASS_RADIUS / radius
    arrows = [
        (*place[n], 0.04, 0.5, False, 1, gap) if reverse else (0.04, 0.5, *place[n], False, gap, 1)
        for n in names
        if n not in off
    ]
    for name in names:
        if (parent := parents[name]) and (linked is None or name in linked):
            corner = place[parent][0], place[name][1]
            arrows += [(*place[parent], *corner, True, 1, 0), (*corner, *place[name], True, 0, 1)]
    fields = "_x", "_y", "_x2", "_y2", "_strong", "_tail", "_head"
    edges = {field: [arrow[i] for arrow in arrows] for i, field in enumerate(fields)}
    height = tall(lab, len(names), 14 if crowded else 30, 10, least=min(MAIN - 40, 140 + 40 * len(names)))
    draw(partial(network, pick=on_pick is not None, radius=radius), title, nodes, height, {"arrows": edges}, on_pick)
    if len(names) < len(parents):
        aside(f"{len(names)} of the {len(parents):,} features are drawn.")


def joint_formula(parents: Mapping[str, str | None], off: Sequence[str]) -> str:
    number = {name: i for i, name in enumerate(parents, 1)}
    factors = [
        rf"p(x_{{{number[name]}}} | y{f', x_{{{number[parent]}}}' if parent else ''})"
        for name, parent in parents.items()
        if name not in off
    ]
    if len(factors) <= MOST_FACTORS:
        return r"p(y, x) = p(y) \, " + r" \, ".join(factors)
    return (
        rf"p(y, x) = p(y) \textstyle\prod_{{i=1}}^{{{len(factors)}}} p(x_i \mid "
        rf"y{', x_{parent(i)}' * any(parents.values())})"
    )


def both_graphs(lab: Lab) -> None:
    parents, off = node_parents(lab), switched_off(lab)
    if not off:
        lab.require_features()
    nodes = [*parents, lab.target]
    telling = next((name for name in lab.features if name in parents), None) if lab.model.owner_ else None
    picked, ours = lab.pick("feature", [*nodes, *lab.model.owner_], telling), formats.capital(lab.name)
    say(
        f"{ours} models the class and its features together, with {b(f'{lab.counted.parameters():,}')} parameters.",
        f"Logistic regression models only the class, with {b(f'{lab.logistic.parameters():,}')}.",
        "Click a node to see its table.",
    )

    def pick(mark: Mapping[str, str]) -> None:
        choose(feature=mark["_key"] or lab.target)

    first, second, third = st.columns([5, 3, 3.4] if lab["tan"] else [4, 3.4, 3.4])
    marked = [None if picked == lab.target else picked]
    with first:
        heading(ours)
        st.latex(joint_formula(parents, off))
        picture(lab, "The model's graph", parents, picked=marked, on_pick=pick)
    with second:
        heading("Logistic regression")
        st.latex(r"p(y \mid x) = \mathrm{softmax}(w \cdot x + b)")
        picture(lab, "Logistic regression's graph", dict.fromkeys(parents), reverse=True)
    with third:
        controls.select("feature", picked, list(dict.fromkeys([*nodes, picked])), label="Node")
        _node(lab, picked, picked in off)


def _node(lab: Lab, name: str, off: bool) -> None:
    if name == lab.target:
        priors.chart(lab, 150)
        return
    kept = {column: family for column, family in (lab["families"] or {}).items() if column != name}
    controls.bound(
        st.toggle,
        "In the model",
        not off,
        lambda on: choose(families=kept) if on else set_families(lab, {name: IGNORE}),
        help="Switch this feature off, and see what else changes.",
    )
    if off:
        changed = changed_columns(lab.model, lab.having(families=kept).model)
        others = formats.count(len(lab.model.owner_), "other table")
        note(
            f"Without {name}, the tables of {formats.listing(changed)} change: they depended on it or shared its total."
            if changed
            else f"Without {name}, not one number changes in the {others}: each is learnt alone."
        )
        return
    legend(lab.palette, lab.target)
    probabilities.feature(lab, name, 200)
    if not lab.is_text(name) and not table_of(lab.model, name):
        probabilities.estimates(lab, name)
