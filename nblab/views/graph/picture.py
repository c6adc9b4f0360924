"""Nodes and arrows: the class on the left, and each feature below its parent."""

from collections.abc import Callable, Collection, Mapping
from functools import partial
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from nbcore.factors import IGNORE
from nbcore.inspection.structure import Node
from nblab.charts.network import CLASS_RADIUS, network
from nblab.documents import Blocks, Figure, aside
from nblab.formats import cut
from nblab.language import _, ngettext
from nblab.links.choices import Change
from nblab.study import Study
from nblab.views.shared.frames import MAIN, tall

MOST_ROOTS = 30
MOST_NODES = 60
CROWDED = 14  # with more nodes, they are small and have no symbol
CLASS_PLACE = (0.04, 0.5)
SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")

Nodes: TypeAlias = Mapping[str, Node]
Place: TypeAlias = tuple[float, float]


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
        return ngettext("{name} ({n:,} word)", "{name} ({n:,} words)", node.items, name=node.name)
    return ngettext("counts ({n:,} column)", "counts ({n:,} columns)", node.items)


def picture(
    study: Study,
    title: str,
    nodes: Nodes,
    reverse: bool = False,
    picked: Collection[str | None] = (),
    linked: Collection[str] | None = None,
    captions: Mapping[str | None, str] | None = None,
    on_pick: Callable[[Mapping[str, Any]], Change] | None = None,
) -> Blocks:
    """`linked` limits the tree's edges to those into these nodes; None stands for the class node."""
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
    height = tall(study, len(depths), 14 if crowded else 30, 10, least=min(MAIN - 40, 140 + 40 * len(depths)))
    chart = partial(network, pick=on_pick is not None, radius=radius)
    yield Figure(title, chart, frame, height, {"arrows": _arrow_frame(arrows)}, on_pick=on_pick)
    if len(depths) < len(nodes):
        yield aside(_("{shown} of the {features:,} features are drawn.", shown=len(depths), features=len(nodes)))


def _in_view(study: Study, nodes: Nodes) -> dict[str, int]:
    """Nodes with their depth, each after its parent. Of a large star, the most telling; of a large tree, its top."""
    children: dict[str | None, list[str]] = {}
    for node in nodes.values():
        children.setdefault(node.parent, []).append(node.name)
    roots = children.get(None, [])
    if len(roots) > MOST_ROOTS:
        off = switched_off(study)
        used = set(roots) - set(off)
        telling = [name for name in study.features.ranking.index if name in used] if used else []
        first = {*telling[:MOST_ROOTS], *off[:MOST_ROOTS]}
        roots = [name for name in roots if name in first]
    depths: dict[str, int] = {}
    waiting = [(name, 0) for name in reversed(roots)]
    while waiting and len(depths) < MOST_NODES:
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


def _class_arrow(place: Place, gap: float, reverse: bool) -> Arrow:
    return Arrow(place, CLASS_PLACE, 1, gap) if reverse else Arrow(CLASS_PLACE, place, gap, 1)


def _arrow_frame(arrows: list[Arrow]) -> dict[str, list[Any]]:
    flat = [(*arrow.start, *arrow.end, float(arrow.tail), float(arrow.head), arrow.strong) for arrow in arrows]
    fields = "_x", "_y", "_x2", "_y2", "_tail", "_head", "_strong"
    return {field: [arrow[i] for arrow in flat] for i, field in enumerate(fields)}
