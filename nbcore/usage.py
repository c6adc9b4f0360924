"""What it takes, besides probabilities, to use a model on new rows: how to read them, and how to decide."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np

from nbcore.costs import Costs
from nbcore.encoders.bins import Bins
from nbcore.errors import InputError
from nbcore.messages import listed, message, quoted
from nbcore.posterior import decide, decide_at
from nbcore.settings import require
from nbcore.tables import Rules
from nbcore.utils.arrays import Floats, Ints, Name


@dataclass(frozen=True, eq=False)
class Validation:
    """How a model did on rows that it had not seen, deciding as it does now."""

    confusion: Floats  # true classes down, predicted classes across
    rows: int  # that are separate evidence: copies and groups count once
    split: str  # a `Split.kind`
    sought: int | None = None  # the position of the class that is to be found


@dataclass(frozen=True, eq=False)
class Training:
    """What a model's factors do not say of its training table."""

    histograms: Sequence[Bins] = ()  # of the columns that it reads as numbers
    rows: float = 0  # behind those histograms, with the missing values
    frequency: Name = None  # the column that said how often each row occurs
    time: Name = None  # the column by which the user had the rows held out
    group: Name = None
    at_random: bool = False
    top: float | None = None  # the share of the rows that the threshold was chosen to flag


@dataclass(frozen=True, eq=False)
class Usage:
    """The training file's reading rules, how its class column became classes, and the threshold or the costs.

    >>> Usage(threshold=("ill", 0.1)).decide(np.log([[0.2, 0.8]]), ["ill", "well"]).tolist()
    [0]
    """

    rules: Rules | None = None
    class_edges: Floats | None = None  # the least value, the cuts, the greatest value
    threshold: tuple[Any, float] | None = None  # a class, and the probability from which it is predicted
    costs: Costs | None = None  # these win over a threshold
    merged: Mapping[Any, Any] = field(default_factory=dict)  # a value of the class column, and the class it counts as
    validation: Validation | None = None
    training: Training = Training()

    def changed(
        self, classes: list[Any], like: Any, threshold: Any, costs: Any, class_edges: Any, merged: Any = None
    ) -> Self:
        """With each part that is not None replaced. A new threshold ends the old costs, and the other way round."""
        usage = self
        if like is not None:
            usage = replace(usage, rules=Rules.given(like))
        if class_edges is not None:
            usage = replace(usage, class_edges=_checked_edges(class_edges, len(classes)))
        if merged is not None:
            usage = replace(usage, merged=_checked_merges(merged, classes))
        if threshold is not None or costs is not None:
            usage = replace(usage, threshold=None, costs=None, validation=None)
            usage = replace(usage, training=replace(usage.training, top=None))
        if threshold is not None:
            k, p = checked_threshold(classes, threshold)
            usage = replace(usage, threshold=(classes[k], p))
        if costs is not None:
            given: Mapping[Any, Any] = costs.as_mapping() if isinstance(costs, Costs) else costs
            usage = replace(usage, costs=Costs.of(given, classes))
        return usage

    def for_more_rows(self, classes: list[Any]) -> Self:
        """Without what was measured on the earlier rows. A new class must not end a threshold or costs unnoticed."""
        if (self.threshold and len(classes) != 2) or (self.costs and list(self.costs.classes) != classes):
            fault = message(
                "The new rows bring a class that the threshold or the costs do not cover; the classes are now {names}. "
                "Correct those rows, or fit a new model.",
                names=listed(map(quoted, classes)),
            )
            raise InputError(fault)
        return replace(self, validation=None, training=replace(self.training, histograms=(), rows=0))

    def decide(self, log_proba: Floats, classes: list[Any]) -> Ints:
        """The position of each row's predicted class."""
        if self.costs:
            return self.costs.decide(log_proba)
        if self.threshold:
            return decide_at(log_proba, *checked_threshold(classes, self.threshold))
        return decide(log_proba)


def checked_threshold(classes: list[Any], threshold: Any) -> tuple[int, float]:
    """(class, p) as (the class's position, p).

    >>> checked_threshold(["ham", "spam"], ("spam", 0.9))
    (1, 0.9)
    """
    is_pair = isinstance(threshold, tuple | list) and len(threshold) == 2
    if len(classes) != 2 or not is_pair or threshold[0] not in classes:
        fault = message("A threshold needs a model of two classes, and the name of one of them.")
        raise InputError(fault, "threshold")
    require("threshold", threshold[1], 0, 1)
    return classes.index(threshold[0]), float(threshold[1])


def _checked_merges(merged: Any, classes: list[Any]) -> dict[Any, Any]:
    if not isinstance(merged, Mapping) or any(part in classes or merged[part] not in classes for part in merged):
        fault = message("merged must map values that are no class to the classes that they count as.")
        raise InputError(fault, "merged")
    return dict(merged)


def _checked_edges(given: Any, classes: int) -> Floats:
    edges = np.asarray(given, dtype=float)
    if edges.ndim != 1 or len(edges) <= classes or not np.isfinite(edges).all() or (np.diff(edges) < 0).any():
        fault = message("class_edges must be rising numbers: the least value, the cuts and the greatest value.")
        raise InputError(fault, "class_edges")
    return edges
