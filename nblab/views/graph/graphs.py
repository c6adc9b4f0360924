"""The model as a graph beside logistic regression's: its nodes and arrows, and each node's table."""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from nbcore import NaiveBayes
from nbcore.factors import IGNORE
from nbcore.factors.plan import used_columns
from nbcore.inspection.distributions import changed_columns, estimates, table_of
from nbcore.inspection.structure import (
    Node,
    is_weighted,
    logistic_parameters,
    nodes_of,
    scored_columns,
    spode_as_tree,
    superparents_of,
)
from nblab.charts.diagrams import CLASS_RADIUS, network
from nblab.documents import (
    Blocks,
    Button,
    Columns,
    Figure,
    Formula,
    Group,
    Heading,
    Legend,
    Row,
    Sentence,
    Table,
    Toggle,
    aside,
    b,
    note,
    say,
)
from nblab.formats import capital, cut, listing, number
from nblab.language import _
from nblab.state.links.choices import Change, Changes
from nblab.state.study import Study
from nblab.state.study.model_kinds import LOGISTIC
from nblab.views.shared import controls
from nblab.views.shared.conditionals import feature_figure, prior_figure
from nblab.views.shared.frames import MAIN, tall

MAX_GRAPH_ROOTS = 30
MAX_GRAPH_NODES = 60
CROWDED = 14  # with more nodes, they are small and have no symbol
CLASS_PLACE = (0.04, 0.5)
SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")

Nodes: TypeAlias = Mapping[str, Node]
Place: TypeAlias = tuple[float, float]

MAX_FORMULA_FACTORS = 3  # a longer product is written with Π


class Arrow(NamedTuple):
    """A straight piece of an edge, with the gap that it leaves at each end, in radii."""

    start: Place
    end: Place
    tail: float
    head: float
    strong: bool = False


def switched_off(study: Study) -> list[str]:
    chosen = study["families"] or {}
    return [name for name, family in chosen.items() if family == IGNORE and name in study.data.columns]


def node_title(study: Study, node: Node) -> str:
    if not node.items:
        return node.name
    if study.features[node.name].is_text:
        return _("{name} ({n:,} word)", "{name} ({n:,} words)", n=node.items, name=node.name)
    return _("counts ({n:,} column)", "counts ({n:,} columns)", n=node.items)


def picture(
    study: Study,
    title: str,
    nodes: Nodes,
    reverse: bool = False,
    picked: Collection[str | None] = (),
    linked: Collection[str] | None = None,
    captions: Mapping[str | None, str] | None = None,
    on_pick: Callable[[Mapping[str, Any]], Change] | None = None,
    pairs: Collection[tuple[str, str]] = (),
) -> Blocks:
    """`linked` limits the tree's edges to those into these nodes; None stands for the class node.

    Each of `pairs` is joined by a line.
    """
    captions = captions or {}
    depths = _in_view(study, nodes)
    off = switched_off(study)
    crowded = len(depths) > CROWDED
    symbols = {name: "" if crowded else f"x{i}".translate(SUBSCRIPTS) for i, name in enumerate(nodes, 1)}
    titles = [captions.get(name) or node_title(study, nodes[name]) for name in depths]
    places = _places(depths, max(map(len, titles), default=0))
    x, y = zip(CLASS_PLACE, *places.values(), strict=True)
    frame = {
        _("node"): [study.target, *titles],
        _("parent feature"): ["", *(nodes[name].parent or "" for name in depths)],
        "_x": x,
        "_y": y,
        "_symbol": ["y", *(symbols[name] for name in depths)],
        "_text": [cut(captions.get(None, study.target), 16), *(cut(text, 26 if reverse else 44) for text in titles)],
        "_key": ["", *depths],
        "_class": [name is None for name in (None, *depths)],
        "_off": [name in off for name in (None, *depths)],
        "_picked": [name in picked for name in (None, *depths)],
    }
    radius = 6 if crowded else CLASS_RADIUS
    arrows = [_class_arrow(place, CLASS_RADIUS / radius, reverse) for name, place in places.items() if name not in off]
    for name, place in places.items():
        parent = nodes[name].parent
        if parent is not None and (linked is None or name in linked):
            corner = places[parent][0], place[1]
            arrows += [Arrow(places[parent], corner, 1, 0, strong=True), Arrow(corner, place, 0, 1, strong=True)]
    arrows += _pair_links([(places[a], places[b]) for a, b in pairs if a in places and b in places])
    height = tall(study, len(depths), 14 if crowded else 30, 10, least=min(MAIN - 40, 140 + 40 * len(depths)))
    chart = partial(network, pick=on_pick is not None, radius=radius)
    yield Figure(title, chart, frame, height, {"arrows": _arrow_frame(arrows)}, on_pick=on_pick)
    if len(depths) < len(nodes):
        yield aside(_("{shown} of the {features:,} features are drawn.", shown=len(depths), features=len(nodes)))


def _in_view(study: Study, nodes: Nodes) -> dict[str, int]:
    """Nodes with their depth, each after its parent: a large star's most informative, or a large tree's top."""
    children: dict[str | None, list[str]] = {}
    for node in nodes.values():
        children.setdefault(node.parent, []).append(node.name)
    roots = children.get(None, [])
    if len(roots) > MAX_GRAPH_ROOTS:
        off = switched_off(study)
        used = set(roots) - set(off)
        telling = [name for name in study.features.ranking.index if name in used] if used else []
        first = {*telling[:MAX_GRAPH_ROOTS], *off[:MAX_GRAPH_ROOTS]}
        roots = [name for name in roots if name in first]
    depths: dict[str, int] = {}
    waiting = [(name, 0) for name in reversed(roots)]
    while waiting and len(depths) < MAX_GRAPH_NODES:
        name, depths[name] = waiting.pop()
        waiting += [(child, depths[name] + 1) for child in reversed(children.get(name, []))]
    return depths


def _places(depths: Mapping[str, int], longest_name: int) -> dict[str, Place]:
    depth = np.array(list(depths.values()), dtype=int)
    first = 0.3 if depth.any() else 0.5
    if longest_name > 24:
        first = 0.2
    x = first + depth * min(0.12, (0.75 - first) / depth.max(initial=1))
    y = (np.arange(len(depths)) + 0.5) / max(len(depths), 1)
    return dict(zip(depths, zip(x.tolist(), y.tolist(), strict=True), strict=True))


def _pair_links(pairs: Sequence[tuple[Place, Place]]) -> list[Arrow]:
    """Each is a bracket of its own, to the left of its two nodes. A pair has no direction, so it has no head."""
    links = []
    for i, (first, second) in enumerate(pairs):
        x = first[0] - 0.07 - 0.1 * i / len(pairs)
        corners = (x, first[1]), (x, second[1])
        links += [Arrow(first, corners[0], 1, 0, strong=True), Arrow(second, corners[1], 1, 0, strong=True)]
        links.append(Arrow(*corners, 0, 0, strong=True))
    return links


def _class_arrow(place: Place, gap: float, reverse: bool) -> Arrow:
    return Arrow(place, CLASS_PLACE, 1, gap) if reverse else Arrow(CLASS_PLACE, place, gap, 1)


def _arrow_frame(arrows: list[Arrow]) -> dict[str, list[Any]]:
    flat = [(*arrow.start, *arrow.end, float(arrow.tail), float(arrow.head), arrow.strong) for arrow in arrows]
    fields = "_x", "_y", "_x2", "_y2", "_tail", "_head", "_strong"
    return {field: [arrow[i] for arrow in flat] for i, field in enumerate(fields)}


def graph_nodes(study: Study) -> dict[str, Node]:
    """The nodes in view, in the table's order. A feature that is switched off keeps its place."""
    off = switched_off(study)
    if not off:
        study.features.in_table_order  # noqa: B018  (it refuses a model without features)
    nodes = {name: Node(name) for name in off} | nodes_of(model_in_view(study))
    return {name: nodes[name] for name in study.data.rows.names if name in nodes}


def both_graphs(study: Study, beside_logistic: bool = True) -> Blocks:
    nodes = graph_nodes(study)
    picked = _picked(study, nodes)
    yield _headline(study)
    yield Row(spode_picker(study))
    ours = Group(_our_graph(study, nodes, picked))
    theirs = Group(_logistic_graph(study, nodes))
    table = Group(node_panel(study, picked, [*nodes, study.target]))
    if not beside_logistic:
        yield Columns([ours, table], widths=(1, 1))
    elif any(node.parent is not None for node in nodes.values()):  # a tree and its tables both need the width
        yield Columns([ours, table], widths=(1, 1))
        yield Columns([theirs, Group([_about_logistic()])], widths=(1, 1))
    else:
        yield Columns([ours, theirs, table], widths=(4, 3.4, 3.8))


def _picked(study: Study, nodes: Nodes) -> str:
    """The node whose table is shown: by default the most informative, or else the class."""
    used = study.features.names if set(nodes) - set(switched_off(study)) else []
    telling = [name for name in used if name in nodes and name != superparent(study)]
    return study.choices.pick("feature", [*telling, study.target, *nodes, *used])


def _headline(study: Study) -> Sentence:
    model = study.model
    fields = {"model": capital(study.models.kind.name), "parameters": b(f"{model.parameters():,}")}
    if is_weighted(model) or scored_columns(model):
        ours = _("With these settings the model is a score for each class, with {parameters} parameters.", **fields)
    elif superparents(study):
        ours = _(
            "AODE is {n:,} SPODE here, with {parameters} parameters.",
            "AODE averages {n:,} SPODEs, each with another superparent, and has {parameters} parameters.",
            n=len(superparents(study)),
            **fields,
        )
    else:
        ours = _("{model} models the class and its features together, with {parameters} parameters.", **fields)
    theirs = b(f"{logistic_parameters(study.models.naive_counts):,}")
    return say(
        ours,
        _("Logistic regression models only the class, with {parameters}.", parameters=theirs),
        _("Click a node to see its table."),
    )


def _our_graph(study: Study, nodes: Nodes, picked: str) -> Blocks:
    def pick(mark: Mapping[str, Any]) -> Changes:
        return {"feature": mark["_key"] or study.target}

    root = superparent(study)
    yield Heading(capital(study.models.kind.name) if root is None else _("The SPODE of {feature}", feature=root))
    yield Formula(joint_formula(study, nodes))
    marked = [None if picked == study.target else picked]
    pairs = study.model.settings_.pairs or {}
    yield from picture(study, _("The model's graph"), nodes, picked=marked, on_pick=pick, pairs=pairs)
    if is_weighted(study.model):
        named = [
            _("{first} with {second} (v = {weight:.2g})", first=a, second=b, weight=v) for (a, b), v in pairs.items()
        ]
        yield say(
            _("Each v is a fitted weight."),
            named
            and _(
                "A red line joins a pair, and r is what the two say together but not apart: {pairs}.",
                pairs=listing(named, 8),
            ),
        )


def _logistic_graph(study: Study, nodes: Nodes) -> Blocks:
    yield Heading(capital(LOGISTIC.name))
    yield Formula(r"p(y \mid x) = \mathrm{softmax}(w \cdot x + b)")
    star = {name: Node(name, None, node.items) for name, node in nodes.items()}
    yield from picture(study, _("Logistic regression's graph"), star, reverse=True)


def _about_logistic() -> Sentence:
    return say(_("Its arrows point the other way: it takes the features as given, and needs no edges between them."))


def joint_formula(study: Study, nodes: Nodes) -> str:
    """The product that the graph stands for."""
    model = study.model
    number = {name: i for i, name in enumerate(nodes, 1)}
    off = set(switched_off(study))
    used = [node for node in nodes.values() if node.name not in off]
    given = ", x_{parent(i)}" if any(node.parent is not None for node in used) else ""
    if is_weighted(model):
        pairs = r" \prod_{(i, j)} r_{ij}^{v_{ij}}" if model.settings_.pairs else ""
        return rf"p(y \mid x) \propto p(y) \textstyle\prod_i p(x_i \mid y{given})^{{v_i}}{pairs}"
    if scored_columns(model):
        return r"p(y \mid x) \propto \textstyle\prod_i \mathrm{score}(x_i, y)"
    root = superparent(study)
    if root is not None:
        x = f"x_{{{number[root]}}}"
        return rf"p_{{{number[root]}}}(y, x) = p(y, {x}) \textstyle\prod_{{j \ne {number[root]}}} p(x_j \mid y, {x})"
    if len(used) > MAX_FORMULA_FACTORS:
        return rf"p(y, x) = p(y) \textstyle\prod_{{i=1}}^{{{len(used)}}} p(x_i \mid y{given})"
    factors = ["p(y)"]
    for node in used:
        parent = "" if node.parent is None else f", x_{{{number[node.parent]}}}"
        factors.append(f"p(x_{{{number[node.name]}}} | y{parent})")
    return "p(y, x) = " + r" \, ".join(factors)


def node_panel(study: Study, name: str, offered: Sequence[str]) -> Blocks:
    picker = controls.select("feature", name, list(dict.fromkeys([*offered, name])), label=_("Node"), width=220)
    if name == study.target:
        yield picker
        yield prior_figure(study, 150)
        return
    is_on = name not in switched_off(study)
    others = {column: family for column, family in (study["families"] or {}).items() if column != name}
    switch = Toggle(
        label=_("In the model"),
        value=is_on,
        store=lambda on: {"families": others if on else others | {name: IGNORE}, "feature": name},
        help=_("Switch this feature off, and see what else changes."),
    )
    yield Row([picker, switch])
    if is_on:
        yield from _table(study, name)
    else:
        yield note(_what_changed(study, study.having(families=others), name))


def _table(study: Study, name: str) -> Blocks:
    classes = study.classes
    found = None if study.features[name].in_bag else table_of(model_in_view(study), name)
    yield Legend(classes.palette, study.target)
    yield feature_figure(study, name, 200, table=found[0] if found else None)
    if numbers := estimates(study.model, name):
        rows = [[classes.names[k], *(number(values[k], 5) for values in numbers.values())] for k in classes.shown]
        yield Table([_("class"), *numbers], rows)


def _what_changed(without: Study, having: Study, name: str) -> str:
    others = len(used_columns(without.model))
    if not others:
        return _("Without {feature}, only the class prior is left.", feature=name)
    if changed := changed_columns(without.model, having.model):
        return _(
            "Without {feature}, the tables of {others} change: they were learnt together with it.",
            feature=name,
            others=listing(changed),
        )
    if name in superparents_of(having.model):
        return _("Without {feature}, its SPODE goes, and every other SPODE loses one table.", feature=name)
    return _(
        "Without {feature}, not one number changes in the other table.",
        "Without {feature}, not one number changes in the other {n:,} tables.",
        n=others,
        feature=name,
    )


# AODE is a mean of graphs, so they are shown one at a time.


def superparents(study: Study) -> list[str]:
    """One for each SPODE; none unless the model is AODE."""
    return superparents_of(study.model)


def superparent(study: Study) -> str | None:
    names = superparents(study)
    return study.choices.pick("superparent", names) if names else None


def model_in_view(study: Study) -> NaiveBayes:
    """The model, or the chosen SPODE of it."""
    name = superparent(study)
    return study.model if name is None else spode_as_tree(study.model, name)


def spode_picker(study: Study) -> Blocks:
    names = superparents(study)
    shown = superparent(study)
    if shown is not None and len(names) > 1:
        yield controls.select("superparent", shown, names, width=220)
        yield Button(_("Next SPODE"), {"superparent": names[(names.index(shown) + 1) % len(names)]})
