"""A set of choices, and everything that follows from them."""

from dataclasses import dataclass, field
from typing import Any

from nbcore import InputError, NaiveBayes
from nbcore.messages import message
from nbcore.target import guess_target
from nblab.links.choices import Choices
from nblab.links.params import PAINTED
from nblab.study.cache import cached_property
from nblab.study.classes import Classes
from nblab.study.dataset import Dataset, dataset_of
from nblab.study.features import Features
from nblab.study.held_out import HeldOut
from nblab.study.models import Models
from nblab.study.query import Query
from nblab.study.row_weights import frequency_columns, weighed
from nblab.study.sources import Source, Tables

MOST_QUICK_COLUMNS = 200
FEW_BRUSHES = message(
    "few-brushes", "Paint points of at least two classes on the Boundary page, and the models appear."
)


@dataclass(frozen=True, eq=False)
class Study:
    """Nothing is computed until it is asked for, reading changes nothing, and anything may raise InputError.

    No part refers back to the study, so a table is freed as soon as its last study is.

    >>> study = Study(Choices({"data": "tennis"}))
    >>> study["alpha"], study.classes.names, study.features.chosen
    (1, ['No', 'Yes'], 'Outlook')
    """

    choices: Choices = field(default_factory=Choices)
    tables: Tables = field(default_factory=Tables)

    def __getitem__(self, name: str) -> Any:
        """A choice, or its default."""
        return self.choices[name]

    def having(self, **changes: Any) -> "Study":
        """The study of the same tables under other choices."""
        return Study(self.choices.having(**changes), self.tables)

    def release(self) -> None:
        """Let go of all that was computed, so that a control which outlasts its run keeps no table in memory."""
        for name in vars(self).keys() - {"choices", "tables"}:
            del vars(self)[name]

    @cached_property
    def source(self) -> Source:
        """The table, with its edits."""
        return self.tables.source(self.choices)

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
        return weighed(self.source, data, self.frequency, self["test"])

    @cached_property
    def is_quick(self) -> bool:
        """Whether the table is small enough to be scored at once."""
        return len(self.data.picked) == self.data.labelled and len(self.data.columns) <= MOST_QUICK_COLUMNS

    @cached_property
    def classes(self) -> Classes:
        """The classes, and which are in view."""
        return Classes(self.choices, self.data.y)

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
        """Each model's held-out predictions."""
        return HeldOut(self.choices, self.models)

    @cached_property
    def query(self) -> Query:
        """The row to classify."""
        return Query(self.choices, self.models)
