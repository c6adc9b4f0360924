"""The models that the choices ask for, fitted on the whole table, and their features, most informative first."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from nbcore import InputError, LogisticRegression, NaiveBayes, TunedNaiveBayes
from nbcore.coded.rows import Rows
from nbcore.evaluation.bounded_logistic import BoundedLogistic
from nbcore.factors.plan import table_sizes, used_columns
from nbcore.inspection.features import Feature, rank_features, rank_words, text_columns
from nbcore.messages import message
from nbcore.model import SMOOTHING
from nbcore.settings import Settings
from nbcore.tuning import STEPS
from nbcore.utils.limits import check_counts
from nblab.state.links.choices import Choices
from nblab.state.links.params import PARAMS
from nblab.state.study.cache import cached, cached_property, progress
from nblab.state.study.dataset import Dataset
from nblab.state.study.model_kinds import CLASSIFIERS, NAIVE, ModelKind
from nblab.state.study.sources import Source
from nblab.state.study.validation import fitting_model_choices

OF_THE_TREE = ("root", "penalty")

NO_FEATURES = message("No column is in the model. Give one a family on the Data page.")


@dataclass(frozen=True, eq=False)
class Models:
    """The models of a study. Counting is kept apart from smoothing, so that moving α reads no rows."""

    choices: Choices
    source: Source
    data: Dataset

    @property
    def kind(self) -> ModelKind:
        """The model that the visitor chose."""
        return CLASSIFIERS[self.choices["classifier"]]

    @property
    def chooses_alpha(self) -> bool:
        """Whether tuning goes as far as α, so that the visitor's own is only where it starts."""
        return self.kind.tunes and STEPS.index(self.choices["until"]) >= STEPS.index("smoothing")

    def of_kind(self, kind: ModelKind) -> "Models":
        """The same settings under another model."""
        return self if kind is self.kind else Models(self.choices.having(classifier=kind.id), self.source, self.data)

    @cached_property
    def arguments(self) -> dict[str, Any]:
        """What was chosen for NaiveBayes. A tuned model only starts from these; see its `settings_`."""
        return model_arguments(self.choices, self.source, self.data)

    def new(self, **arguments: Any) -> NaiveBayes:
        """An unfitted model of the chosen class."""
        if self.kind.tunes:
            return TunedNaiveBayes(**arguments, until=self.choices["until"])
        return NaiveBayes(**arguments)

    @cached_property
    def is_counted(self) -> bool:
        """Whether it can be smoothed after counting. Otherwise the smoothing steers the fit."""
        return self.new(**self.counting).is_counted

    @cached_property
    def counting(self) -> dict[str, Any]:
        """The arguments whose change means reading the rows again."""
        return {name: value for name, value in self.arguments.items() if name not in SMOOTHING}

    @cached_property
    def smoothing(self) -> dict[str, Any]:
        """The arguments that can change without reading the rows again."""
        return {name: value for name, value in self.arguments.items() if name in SMOOTHING}

    @cached_property
    def counted(self) -> NaiveBayes:
        """The model under default smoothing. It stays the same object while α moves, so it makes a good cache key.

        For a model that weighs its columns it is the fitted one, since their weights and families depend on α.
        """
        return self.fitted if self.kind.weighs else _count(self.data, self.new(**self.counting))

    @cached_property
    def fitted(self) -> NaiveBayes:
        """The chosen model."""
        if not self.is_counted:
            return _fit(self.data, self.new(**self.arguments))
        return _smooth(self.data, self.counted, self.smoothing)

    @cached_property
    def naive_counts(self) -> NaiveBayes:
        """`counted` for plain naive Bayes, whichever model is chosen. It knows each column's own family."""
        return self.of_kind(NAIVE).counted

    @property
    def guesses(self) -> dict[str, Any]:
        """The guesses made on the whole table, as arguments, so that a sample or a fold does not guess again."""
        settings = self.naive_counts.settings_
        return {"families": settings.families, "text": settings.text}

    @cached_property
    def unfitted_logistic(self) -> LogisticRegression:
        """Logistic regression on the same columns, not yet fitted."""
        naive = NaiveBayes(**self.of_kind(NAIVE).counting)
        return BoundedLogistic.like(naive, C=self.choices["C"], tol=1e-6, max_iter=500)

    @cached_property
    def logistic(self) -> BoundedLogistic:
        """Logistic regression on the same columns."""
        return _fit_logistic(self.data, self.unfitted_logistic, self.naive_counts)

    @cached_property
    def logistic_on_same_terms(self) -> BoundedLogistic:
        """`logistic`, but with a tuned model's families and bins, so that their weights can be compared."""
        return _fit_logistic(self.data, self.unfitted_logistic, self.fitted) if self.kind.tunes else self.logistic


@cached(message("Counting"))
def _count(data: Dataset, model: NaiveBayes) -> NaiveBayes:
    return _on_all_rows(data, model)


@cached(message("Fitting the model"))
def _fit(data: Dataset, model: NaiveBayes) -> NaiveBayes:
    return _on_all_rows(data, model)


def _on_all_rows(data: Dataset, model: NaiveBayes) -> NaiveBayes:
    check_counts(len(data.y.values), table_sizes(model.resolved(data.rows, data.y)[0], data.rows))
    model.fit(data.rows, data.y, progress=progress)
    model.target_ = data.target
    return model


@cached()
def _smooth(data: Dataset, counted: NaiveBayes, smoothing: Mapping[str, Any]) -> NaiveBayes:
    return counted.smoothed(**smoothing)


@cached(message("Fitting logistic regression"))
def _fit_logistic(data: Dataset, model: LogisticRegression, naive: NaiveBayes) -> BoundedLogistic:
    return BoundedLogistic(**model.get_params()).fit_beside(naive, *data.sample, progress)


def model_arguments(choices: Choices, source: Source, data: Dataset) -> dict[str, Any]:
    """The arguments that differ from the defaults. A choice that does not fit the data is left out."""
    kind = CLASSIFIERS[choices["classifier"]]
    chosen = {name: choices[name] for name in choices if PARAMS[name].argument} | fitting_model_choices(choices, data)
    preset = {column: family for column, family in source.families.items() if column in data.columns}
    chosen["families"] = preset | (chosen.get("families") or {}) or None
    if chosen.get("prior"):
        chosen["prior"] = {label: chosen["prior"][str(label)] for label in data.y.values}
    if chosen.get("u"):
        chosen["u"] = {column: _by_level(levels, data.rows, column) for column, levels in chosen["u"].items()}
    if "ddof" in chosen:
        chosen["ddof"] = int(chosen["ddof"])
    if kind.tunes or not data.unlabelled:
        chosen["em"] = None
    if not kind.arguments.get("tan"):
        chosen |= dict.fromkeys(OF_THE_TREE)
    named = {str(PARAMS[name].argument): value for name, value in chosen.items()} | dict(kind.arguments)
    return {name: value for name, value in named.items() if value is not None and value != getattr(Settings, name)}


def _by_level(by_name: Mapping[str, float], rows: Rows, column: str) -> dict[Any, float]:
    levels = {str(value): value for value in rows.coded(column).values}
    return {levels.get(name, name): u for name, u in by_name.items()}


@dataclass(frozen=True, eq=False)
class Features:
    """The model's columns and their ranking. `features[column]` says how the chosen model treats one."""

    choices: Choices
    models: Models

    def __getitem__(self, column: str) -> Feature:
        return Feature.of(self.models.counted, column)

    def require_some(self) -> None:
        """Refuse a model that has no column."""
        if not used_columns(self.models.counted):
            raise InputError(NO_FEATURES)

    @cached_property
    def in_table_order(self) -> list[str]:
        """The columns that the model uses."""
        self.require_some()
        return used_columns(self.models.counted)

    @cached_property
    def ranking(self) -> pd.Series:
        """The bits that each column says about the class."""
        return _rank(self.models.data, self.models.naive_counts)

    @cached_property
    def names(self) -> list[str]:
        """The columns that the model uses, most informative first."""
        used = set(self.in_table_order)
        return [name for name in self.ranking.index if name in used]

    @property
    def chosen(self) -> str:
        """The feature to look at."""
        return self.choices.pick("feature", self.names)

    @property
    def texts(self) -> list[str]:
        """The columns that are split into words."""
        return text_columns(self.models.counted)

    def words(self, column: str) -> pd.Series:
        """A text's words with their bits, most informative first."""
        return _rank_words(self.models.data, self.models.counted, column)

    def word(self, column: str) -> str | None:
        """The word to look at, if the column is a text."""
        if column not in self.texts:
            return None
        words = self.words(column).index
        return self.choices["word"] if self.choices["word"] in words else words[0]


@cached(message("Ranking the features"))
def _rank(data: Dataset, model: NaiveBayes) -> pd.Series:
    return rank_features(model, *data.sample)


@cached()
def _rank_words(data: Dataset, model: NaiveBayes, column: str) -> pd.Series:
    return rank_words(model, column, *data.sample)
