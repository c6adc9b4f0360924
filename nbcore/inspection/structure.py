"""A model as a graph: its nodes, a SPODE on its own, and one draw from it, node by node."""

from collections.abc import Mapping
from copy import copy
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

from nbcore.factors.tree import Tree
from nbcore.fitting.estimator import Classifier
from nbcore.model import NaiveBayes
from nbcore.utils.arrays import Name

Model = TypeVar("Model", bound=Classifier)


@dataclass(frozen=True)
class Node:
    """A feature and its parent feature. A bag is one node, which has the name of its first column.

    >>> from nbcore import load_example
    >>> nodes_of(NaiveBayes(tan=True).fit(*load_example("xor")))["x2"]
    Node(name='x2', parent='x1', items=0)
    """

    name: Name
    parent: Name | None = None
    items: int = 0  # a bag's words or columns


def nodes_of(model: NaiveBayes) -> dict[Name, Node]:
    """The model's nodes, in the table's order."""
    nodes = {}
    for name, parent in model.parents().items():
        bag = model.factor_of(name).bag
        if bag is None:
            nodes[name] = Node(name, parent)
        elif name == bag.columns[0]:
            nodes[name] = Node(name, None, len(bag.items))
    return nodes


def scored_columns(model: NaiveBayes) -> list[Name]:
    """The columns whose factor is a score, and no distribution that rows could be drawn from."""
    return [name for factor in model.column_factors() if not factor.is_likelihood for name in factor.columns]


def is_weighted(model: NaiveBayes) -> bool:
    """Whether feature weights or pairs make the whole a score."""
    return bool(model.settings_.pairs) or any(weight != 1 for weight in model.feature_weights_.values())


def logistic_parameters(model: NaiveBayes) -> int:
    """How many free numbers logistic regression has on the columns of a star-shaped model, without fitting it."""
    terms = sum(len(factor.encoder.terms()) for factor in model.column_factors())
    return (len(model.classes_) - 1) * (terms + 1)


def superparents_of(model: NaiveBayes) -> list[Any]:
    """One column for each of AODE's SPODEs; none for any other model."""
    return list(model.aode_.columns) if model.aode_ else []


def spode_as_tree(model: NaiveBayes, superparent: Name) -> NaiveBayes:
    """One SPODE of an AODE model, to show and to draw from: a tree whose root is the parent of all the rest."""
    aode = model.aode_
    assert aode is not None
    spode = aode.spode(superparent)
    tree = Tree(None, aode.settings, [spode.root, *spode.children], [None, *[0] * len(spode.children)])
    alone = copy(model)
    alone.factors_ = [tree if factor is aode else factor for factor in model.factors_]
    return alone


def narrowed(model: Model, families: Mapping[Name, str]) -> Model:
    """An unfitted model with the same settings, for a table of only these columns, none of which is a text."""
    params = model.get_params()
    gaps = [name for name in params["gap_levels"] or () if name in families]
    params |= {"families": dict(families), "text": [], "tfidf": False, "gap_levels": gaps}
    for option in ("bins", "feature_weights"):
        if isinstance(params.get(option), Mapping):
            params[option] = {name: value for name, value in params[option].items() if name in families}
    if params.get("pairs"):
        params["pairs"] = {pair: weight for pair, weight in params["pairs"].items() if set(pair) <= set(families)}
    if "tan_root" in params and params["tan_root"] not in families:
        params["tan_root"] = None
    return type(model)(**params)


@dataclass(frozen=True)
class Draw:
    """One row drawn from a model, with the probability or density that each node's value had.

    >>> model = NaiveBayes(alpha=0).fit([["u"], ["v"]], ["a", "b"])
    >>> Draw.of(model, seed=0).log_p
    {0: 0.0}
    """

    k: int
    row: dict[Name, Any]
    log_p: dict[Name, float]  # by node, parents first

    @classmethod
    def of(cls, model: NaiveBayes, seed: int) -> "Draw":
        """Draw the class, then each node."""
        y, cells = model._draw(1, seed)  # a frame of thousands of columns would take seconds
        k = int(y[0])
        row = {name: np.asarray(values).tolist()[0] for name, values in cells.items()}
        by_column: dict[Name, float] = {}
        for line in model.evidence(row)[1:]:
            by_column[line.column] = by_column.get(line.column, 0.0) + float(line.log[k])
        nodes = nodes_of(model)
        order = [name for factor in model.factors_ if isinstance(factor, Tree) for name in factor.columns]
        log_p = {}
        for name in dict.fromkeys([*order, *nodes]):
            bag = model.factor_of(name).bag
            log_p[name] = by_column.get(bag.name if bag else name, 0.0)
        return cls(k, row, log_p)
