"""The one table of the models that pages offer and compare."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from nbcore.messages import message
from nblab.charts.style import ACCENT, GREY, Palette
from nblab.language import translate


@dataclass(frozen=True, eq=False)
class ModelKind:
    """A model's id, its words and its colour."""

    id: str
    label: str
    colour: str
    arguments: Mapping[str, Any] = field(default_factory=dict)  # of NaiveBayes
    joins_features: bool = False  # whether a feature's table depends on another feature too
    averages: bool = False  # whether it is a mean of several models, and so has no one table for each feature
    weighs: bool = False  # whether a column's evidence can count more or less than once
    tunes: bool = False  # whether it chooses its own families, bins, α and pairs, from the visitor's as a start

    @property
    def name(self) -> str:
        """In the visitor's language."""
        return translate(self.label)


NAIVE = ModelKind("naive", message("naive Bayes"), ACCENT)
TAN = ModelKind("tan", message("TAN"), "#E0527A", {"tan": True}, joins_features=True)
AODE = ModelKind("aode", message("AODE"), "#1AA3A3", {"aode": True}, joins_features=True, averages=True)
WEIGHTED = ModelKind("weighted", message("weighted naive Bayes"), "#D98324", {"feature_weights": "fit"}, weighs=True)
TUNED = ModelKind("tuned", message("tuned naive Bayes"), "#2E9E5B", weighs=True, tunes=True)
LOGISTIC = ModelKind("logistic", message("logistic regression"), GREY)
MAJORITY = ModelKind("majority", message("majority class"), "#B8A58A")

# Those that the sidebar offers, and that every page explains.
CLASSIFIERS = {kind.id: kind for kind in (NAIVE, WEIGHTED, TUNED, TAN, AODE)}
MODEL_KINDS = CLASSIFIERS | {kind.id: kind for kind in (LOGISTIC, MAJORITY)}


def model_palette(kinds: Iterable[ModelKind]) -> Palette:
    """The palette of a chart whose `_series` holds each model's `name`."""
    kinds = tuple(kinds)
    return Palette(tuple(kind.name for kind in kinds), tuple(kind.colour for kind in kinds))
