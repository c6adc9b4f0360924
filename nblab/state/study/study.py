"""A set of choices, all that follows from them, and the one step that checks them against the data."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from nbcore import InputError, NaiveBayes
from nbcore.advice.target import guess_target
from nbcore.coded.rows import LabelEncoded
from nbcore.costs import Costs
from nbcore.evaluation.goals import Goal
from nbcore.evaluation.scores import Predictions, at_threshold, top_threshold
from nbcore.messages import message
from nblab.charts.style import MAX_COLOURS, Palette
from nblab.state.links.choices import Choices, refusal
from nblab.state.links.params import BRUSHES, PAINTED
from nblab.state.study.cache import cached_property
from nblab.state.study.dataset import Dataset, Holding, dataset_of, frequency_columns, weighed
from nblab.state.study.held_out import HeldOut
from nblab.state.study.model_kinds import MAJORITY, ModelKind
from nblab.state.study.models import Features, Models
from nblab.state.study.query import Query
from nblab.state.study.sources import DataSources, Source
from nblab.state.study.validation import fitting_costs, fitting_model_choices, fitting_names

MAX_QUICK_COLUMNS = 200
RARE = 0.2  # the share of the rows below which accuracy says little about finding a class
LEAST_TO_FIND = 20  # cases
FEW_BRUSHES = message("Paint points of at least two classes on the Boundary page, and the models appear.")

EDITS_MISSING = message(
    "This link was made on an edited table. The edits are not in it, so this is the original.", id="edits-missing"
)


@dataclass(frozen=True, eq=False)
class Classes:
    """The classes, their colours, and which of them are in view. A class is known by its position k in `names`."""

    choices: Choices
    y: LabelEncoded
    held_out: HeldOut

    @cached_property
    def names(self) -> list[str]:
        """The classes as text, which is how links name them."""
        return [str(label) for label in self.y.values]

    @cached_property
    def largest(self) -> list[int]:
        """All the classes, those with the most rows first."""
        return np.argsort(-self.y.totals(), kind="stable").tolist()

    @cached_property
    def shown(self) -> list[int]:
        """The classes that get a colour: all, or else ten."""
        chosen = [self.names.index(name) for name in self.choices.pick_many("classes", self.names)]
        if not chosen or len(self.names) <= MAX_COLOURS:
            chosen = self.largest
        return sorted(chosen[:MAX_COLOURS])

    @cached_property
    def palette(self) -> Palette:
        """The colours of the classes that are shown."""
        if self.choices["data"] == PAINTED and set(self.names) <= set(BRUSHES):  # a brush keeps its colour
            return Palette.of_classes(BRUSHES).only(self.names)
        return Palette.of_classes([self.names[k] for k in self.shown], others=len(self.shown) < len(self.names))

    @cached_property
    def series(self) -> np.ndarray:
        """Each class's name in the palette."""
        others = self.palette.names[-1]
        return np.array([name if k in self.shown else others for k, name in enumerate(self.names)], dtype=object)

    def one(self, default: int) -> int:
        """The class to look at."""
        return self.names.index(self.choices.pick("class", self.names, self.names[default]))

    def pair(self, order: Sequence[int] | None = None) -> tuple[int, int]:
        """The classes for and against; by default the first two of `order`, or of the largest."""
        order = order or self.largest
        # The later class is always on the right, so that a chart does not flip when the winner changes.
        ranked = [self.names[k] for k in (*sorted(order[:2], reverse=True), *order[2:])]
        first = self.choices.pick("for", ranked)
        second = self.choices.pick("against", [name for name in ranked if name != first])
        return self.names.index(first), self.names.index(second)

    @property
    def sought(self) -> int:
        """The class that the threshold is for."""
        return self.names.index(self.choices.pick("find", self.names, self.names[self.largest[1]]))

    @cached_property
    def costs(self) -> Costs | None:
        """What each error costs, if the visitor said. They then decide, in place of any threshold."""
        given = fitting_costs(self.choices["costs"] or {}, self.names)
        return replace(Costs.of(given, self.names), classes=self.y.values) if given else None

    @property
    def has_limit(self) -> bool:
        """Whether the visitor said how to decide. Costs come before a threshold, and that before a number of cases."""
        return bool(self.costs) or "threshold" in self.choices or "top" in self.choices

    @property
    def is_limited_to_top(self) -> bool:
        """Whether the threshold follows from a number of cases, since the visitor gave none."""
        return "top" in self.choices and "threshold" not in self.choices

    def cut(self, kind: ModelKind, is_final: bool = False) -> float:
        """The probability from which a model flags the class that is sought: in cross-validation, or as it ends up."""
        if not self.is_limited_to_top:
            return self.choices["threshold"]
        result = self.held_out.at_full_size(kind) if is_final else self.held_out.predictions(kind)
        return top_threshold(result, self.sought, self.choices["top"])

    def threshold_of(self, kind: ModelKind) -> tuple[Any, float] | None:
        """A class's label and the probability at which the final model calls it, unless it calls the most probable."""
        if not self._has_threshold:
            return None
        return self.y.values[self.sought], self.cut(kind, is_final=True)

    @property
    def _has_threshold(self) -> bool:
        return len(self.names) == 2 and self.has_limit and not self.costs

    @cached_property
    def threshold(self) -> tuple[Any, float] | None:
        """That of the chosen model."""
        return self.threshold_of(self.held_out.models.kind)

    def decided(self, kind: ModelKind, result: Predictions, is_final: bool = False) -> Predictions:
        """A model's predictions, in which each row is called by the visitor's costs or threshold.

        They are cross-validated, unless they are the final model's.
        """
        if kind is MAJORITY:
            return result
        if not self._has_threshold:
            return replace(result, costs=self.costs)
        return replace(result, threshold=(self.sought, self.cut(kind, is_final)))

    @cached_property
    def flagged(self) -> float:
        """The share of the rows that can be acted on: as was said, or as the chosen model flags at the threshold.

        Until the visitor says, it is the share of the class that is sought.
        """
        if self.costs or "threshold" in self.choices:
            kind = self.held_out.models.kind
            result = self.held_out.predictions(kind)
            if self.costs:
                called = self.decided(kind, result).confusion().sum(axis=0)
                return float(called[self.sought] / called.sum())
            return float(at_threshold(result, self.sought, self.choices["threshold"])["flagged"])
        if "top" in self.choices:
            return self.choices["top"]
        return float(self.y.totals()[self.sought] / self.y.totals().sum())

    @cached_property
    def goal(self) -> Goal | None:
        """What models are judged by. Where one of two classes is rare, it is to find it, unless a measure is chosen."""
        if self.costs:
            return Goal(self.sought, costs=self.costs)
        totals = self.y.totals()
        is_rare = len(totals) == 2 and LEAST_TO_FIND <= totals[self.sought] < RARE * totals.sum()
        if self.has_limit or (is_rare and self.choices["measure"] in (None, "goal")):
            return Goal(self.sought, self.flagged)
        return None


@dataclass(frozen=True, eq=False)
class Study:
    """A visitor's choices, with the table, models and scores that follow from them.

    Each part is computed when it is first asked for, and may raise InputError.
    No part refers back to the study, so a table is freed as soon as its last study is.

    >>> study = Study(Choices({"data": "tennis"}))
    >>> study["alpha"], study.classes.names, study.features.chosen
    (1, ['No', 'Yes'], 'Outlook')
    """

    choices: Choices = field(default_factory=Choices)
    sources: DataSources = field(default_factory=DataSources)

    def __getitem__(self, name: str) -> Any:
        """A choice, or its default."""
        return self.choices[name]

    def having(self, **changes: Any) -> "Study":
        """The study of the same tables under other choices."""
        return Study(self.choices.having(**changes), self.sources)

    def release(self) -> None:
        """Let go of all that was computed, so that a control which outlasts its run keeps no table in memory."""
        for name in vars(self).keys() - {"choices", "sources"}:
            del vars(self)[name]

    @cached_property
    def source(self) -> Source:
        """The table, with its edits."""
        return self.sources.source(self.choices)

    @cached_property
    def target(self) -> str:
        """The class column."""
        if self["target"] in self.source.frame.columns:
            return self["target"]
        if self.source.target == self.frequency:
            return guess_target(self.source.frame.drop(columns=self.frequency))
        return self.source.target

    @cached_property
    def frequency(self) -> str | None:
        """The column that says how often each row occurs."""
        name = self["frequency"]
        return name if name and name != self["target"] and name in frequency_columns(self.source) else None

    @cached_property
    def data(self) -> Dataset:
        """The table with its class column chosen."""
        if self["data"] == PAINTED and self.source.frame[self.source.target].nunique() < 2:
            raise InputError(FEW_BRUSHES, "data")
        data = dataset_of(self.source, self.target, self["class_bins"], self["merge"])
        holding = Holding(self["test"], self["random_folds"], self["time"], self["group"])
        return weighed(self.source, data, self.frequency, holding)

    @cached_property
    def is_quick(self) -> bool:
        """Whether the table is small enough to be scored at once."""
        return len(self.data.picked) == self.data.labelled and len(self.data.columns) <= MAX_QUICK_COLUMNS

    @cached_property
    def classes(self) -> Classes:
        """The classes, and which are in view."""
        return Classes(self.choices, self.data.y, self.held_out)

    @cached_property
    def models(self) -> Models:
        """The models, fitted on demand."""
        return Models(self.choices, self.source, self.data)

    @property
    def model(self) -> NaiveBayes:
        """The chosen model, fitted on the whole table."""
        return self.models.fitted

    @cached_property
    def features(self) -> Features:
        """The model's columns, and their ranking."""
        return Features(self.choices, self.models)

    @cached_property
    def held_out(self) -> HeldOut:
        """Each model's cross-validated predictions."""
        return HeldOut(self.choices, self.models)

    @cached_property
    def query(self) -> Query:
        """The row to classify."""
        return Query(self.choices, self.models)


def check(study: Study) -> tuple[Choices, list[str]]:
    """Validate the choices against the dataset, with a note on each that is dropped. Without the data, all stay."""
    choices = study.choices
    kept: dict[str, Any] = {}
    # A link that names no version gets the latest, and from then on keeps to it.
    if item := study.sources.table_item(choices):
        choices = choices.having(source=item.digest)
    with suppress(InputError):  # the page will meet it too, and say so
        if "target" in choices and choices["target"] != study.target:
            kept["target"] = None
        kept["frequency"] = study.frequency
        if "edited" in choices and not study.source.original:
            kept["edited"] = None
        if "merge" in choices:
            kept["merge"] = dict(study.data.merged) or None
        kept |= fitting_model_choices(choices, study.data)
        kept |= fitting_names(choices, study.data)
        if "query" in choices:
            kept["query"] = {name: choices["query"][name] for name in study.query.typed}
    return dropping(choices, kept)


def dropping(choices: Choices, kept: Mapping[str, Any]) -> tuple[Choices, list[str]]:
    """Replace choices by their valid parts in `kept`, with a note on each that changes."""
    misfits = {name: value for name, value in kept.items() if value != choices[name]}
    notes = [EDITS_MISSING if name == "edited" else refusal(name, choices[name]) for name in misfits]
    return choices.having(**misfits), notes
