"""A study's model at work on other rows: what it takes with it, and a file that is scored by it."""

from contextlib import suppress
from copy import copy
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import pandas as pd

from nbcore import InputError, LogisticRegression, load_model, read_table
from nbcore.encoders.bins import Bins
from nbcore.evaluation.scores import Predictions
from nbcore.export.drift import histograms, numeric_columns
from nbcore.export.matching import repeated_rows, rules_of
from nbcore.export.refitting import named_for, rows_for, validation_of
from nbcore.export.saving import is_model
from nbcore.export.scoring import Scored, score_table
from nbcore.factors.plan import used_columns
from nbcore.fitting.estimator import Classifier
from nbcore.messages import message
from nbcore.tables import Rules, Table
from nbcore.usage import Training, Validation
from nblab.state.links.choices import PAGE, Changes, Choices
from nblab.state.storage.items import Item
from nblab.state.study.cache import Memo, cached, cached_property, frozen, progress, working
from nblab.state.study.dataset import Dataset
from nblab.state.study.model_kinds import LOGISTIC, ModelKind
from nblab.state.study.sources import WORKING_COPIES, DataSources, known_options
from nblab.state.study.study import Study

MODEL_COPIES = 10  # a loaded model takes at most about this many times its file
MAX_ADDED_CELLS = 1_000_000  # since they are kept as an edit
NOT_OFFERED = {"new_second": None, "new_second_read": None}
MODEL_GONE = message("This link was made with a saved model, which is not in the link. Upload the model file.")


def kind_to_use(study: Study) -> ModelKind:
    """The chosen model, or logistic regression if the visitor asks for it."""
    return LOGISTIC if study["use"] == LOGISTIC.id else study.models.kind


def model_to_use(study: Study) -> Classifier:
    """The model that scores files and is exported.

    It stays the same object while nothing that it depends on changes, so it makes a good cache key.

    >>> from nblab.state.links.choices import Choices
    >>> model_to_use(Study(Choices({"data": "tennis", "threshold": 0.2}))).usage_.threshold
    ('No', 0.2)
    """
    study.features.require_some()
    if study["test"]:  # the test split has done its work, and its rows are too good to waste
        return model_to_use(study.having(test=None))
    model = _on_all_rows(study.data, study.models.unfitted_logistic) if kind_to_use(study) is LOGISTIC else study.model
    key = frozen((model, study.classes.threshold_of(kind_to_use(study)), study["costs"]))
    return study.data.memo.get(model_to_use, key, lambda: with_usage(study, model))


@cached(message("Fitting logistic regression"))
def _on_all_rows(data: Dataset, like: LogisticRegression) -> Classifier:
    """Fit on all the rows, without the sample and the bound on the work that the pages use."""
    return LogisticRegression(**like.get_params()).fit(data.rows, data.y, progress=progress)


def with_usage(study: Study, model: Classifier) -> Classifier:
    """A copy that reads rows as the study's table was read, and decides as the study does."""
    ready: Any = model.using(
        like=study.source.table,
        threshold=study.classes.threshold_of(kind_to_use(study)),
        costs=study.classes.costs,
        class_edges=study.data.edges,
        merged=merged_labels(study),
    )
    ready.target_ = study.target
    time, group = (name if name in study.data.columns else None for name in (study["time"], study["group"]))
    shapes = _histograms(study.data, numeric_columns(model))
    rows = float(study.data.sample[1].totals().sum()) if shapes else 0
    top = study["top"] if ready.usage_.threshold and study.classes.is_limited_to_top else None
    training = Training(shapes, rows, study.frequency, time, group, study["random_folds"], top)
    ready.usage_ = replace(ready.usage_, training=training)
    return ready


@cached()
def _histograms(data: Dataset, columns: list[str]) -> list[Bins]:
    return histograms(columns, *data.sample)


def validation(study: Study) -> Validation:
    """The cross-validated scores of `model_to_use`, by the split that the pages use."""
    study = study.having(test=None) if study["test"] else study
    classes = study.classes
    sought = classes.sought if len(classes.names) == 2 or classes.has_limit else None
    result = study.held_out.predictions(kind_to_use(study))
    return validation_of(result, model_to_use(study).usage_, study.data.split, sought)


def model_to_save(study: Study) -> Classifier:
    """`model_to_use` with its validated scores, unless no rows can be held out."""
    model = copy(model_to_use(study))
    with suppress(InputError):
        model.usage_ = replace(model.usage_, validation=validation(study))
    return model


def merged_labels(study: Study) -> dict[Any, Any]:
    """The merged classes as the table has them, where the link has their names."""
    if not study.data.merged:
        return {}
    labels = {str(label): label for label in study.having(merge=None, frequency=None).data.y.values}
    return {labels[part]: labels[whole] for part, whole in study.data.merged.items() if {part, whole} <= labels.keys()}


def receive_for_scoring(sources: DataSources, item: Item, choices: Choices) -> Changes:
    """Keep a file of rows, or a model file. Neither takes the place of a good one until it has proved usable."""
    if is_model(item.content):
        return {"saved": open_model(sources, item)["saved"]}
    is_awaited = "second" in choices and sources.item(choices["second"]) is None
    options = choices["second_read"] if is_awaited or item.digest == choices["second"] else None
    return {"new_second": sources.user_store.put(item), "new_second_read": options}


def offered_for_scoring(study: Study) -> "SecondFile":
    """The file that has arrived, as if it were in use."""
    return SecondFile(study.having(**_in_use(study)))


def scoring_acceptance(study: Study) -> Changes:
    """The changes that put the offered file in use, if there is one and it can be scored."""
    if study.sources.item(study["new_second"]):
        with suppress(InputError):  # the page will meet it too, and say so
            offered_for_scoring(study).scored  # noqa: B018
            return _in_use(study)
    return {}


def _in_use(study: Study) -> dict[str, Any]:
    return {"second": study["new_second"], "second_read": study["new_second_read"], "before": None} | NOT_OFFERED


def open_model(sources: DataSources, item: Item) -> Changes:
    """The changes that show a model file where it scores."""
    load_model(item.content)
    return {PAGE: "predict", "view": "file", "saved": sources.user_store.put(item)}


@dataclass(frozen=True, eq=False)
class _Read:
    """A table, with a memo for its scores, so that they go when it does."""

    table: Table
    memo: Memo = field(default_factory=lambda: Memo(1))


@dataclass(frozen=True, eq=False)
class SecondFile:
    """The file to score (`second`) and the model that scores it (`saved`). Any part may raise InputError."""

    study: Study

    @property
    def item(self) -> Item | None:
        """The file of rows."""
        return self.study.sources.item(self.study["second"])

    @property
    def model_item(self) -> Item | None:
        """The model file."""
        return self.study.sources.item(self.study["saved"])

    @property
    def options(self) -> dict[str, Any]:
        """The visitor's overrides of the reader's guesses."""
        return known_options(self.study["second_read"])

    @cached_property
    def model(self) -> Classifier:
        """The saved model if one is named, and otherwise the study's."""
        if "saved" not in self.study.choices:
            return model_to_use(self.study)
        item = self.model_item
        if item is None:
            raise InputError(MODEL_GONE)
        size = MODEL_COPIES * len(item.content)
        return self.study.sources.user_store.open(
            item.digest, "model", partial(load_model, item.content), lambda _: size
        )

    @cached_property
    def _read(self) -> _Read:
        assert self.item is not None
        like = self.study["saved"] or self.study.source.identity
        read = partial(_read_like, self.item, rules_of(self.model), self.options)
        return self.study.sources.user_store.open(self.item.digest, (like, frozen(self.options)), read, _size)

    @property
    def table(self) -> Table:
        """The rows as read."""
        return self._read.table

    def once(self, name: str, work: Any) -> Any:
        """The result of some work on these rows, which is kept while the model stays the same."""
        return self._read.memo.get(name, self.model, work)

    @property
    def scored(self) -> Scored:
        """The rows with their predictions."""
        return self.once("scored", partial(_score, self.model, self.table))

    @property
    def predictions(self) -> Predictions | None:
        """The predictions against the file's own classes, with its rows counted as training's are."""
        result = self.scored.predictions
        return result if result is not None and result.scored.any() else None

    @property
    def validation(self) -> Validation | None:
        """The scores to expect, if they are known."""
        return (self.model if "saved" in self.study.choices else model_to_save(self.study)).usage_.validation

    def as_cells(self) -> list[dict[str, Any]]:
        """The rows as an edit holds them: under the table's names, and with its spellings of levels and classes."""
        assert self.item is not None
        table, target = named_for(self.model, self.table, self.item.name), self.study.target
        X, y = rows_for(self.model, table)
        frame = table.frame.assign(**X[used_columns(self.model)])
        if self.study.data.edges is None and not self.study.data.merged:
            frame[target] = pd.Series([*y.values, None], dtype=object).take(y.codes).to_numpy()
        dates = dict.fromkeys(frame.select_dtypes(["datetime", "datetimetz"]), "str")
        cells = frame.astype(dates).astype(object)
        return cells.where(cells.notna(), None).to_dict("records")

    @property
    def can_be_added(self) -> bool:
        """Whether the rows can join the study's table. An edit holds no row weights and no sparse columns."""
        if "saved" in self.study.choices or self.table.is_sparse or self.table.weights is not None:
            return False
        needed = {*used_columns(self.model), self.study.target}
        is_whole = needed <= self.scored.matched.keys() and self.study.frequency in (None, *self.table.frame)
        return is_whole and self.table.frame.size <= MAX_ADDED_CELLS and self.study_before is None

    @property
    def study_before(self) -> Study | None:
        """The study as it was, if these rows were the last to be added to its table."""
        if "saved" in self.study.choices or "before" not in self.study.choices:
            return None
        before = self.study.having(edited=self.study["before"], before=None)
        return before if len(before.source.frame) + len(self.table.frame) == len(self.study.source.frame) else None

    @property
    def training_rows(self) -> int:
        """How many of its rows the study's table has too."""
        if "saved" in self.study.choices or self.table.is_sparse or not self.scored.matched:
            return 0
        count = partial(repeated_rows, self.study.source.frame, self.table.frame, self.scored.matched)
        return self.once("repeats", count)


def _read_like(item: Item, rules: Rules, options: dict[str, Any]) -> _Read:
    with working(message("Reading the file")):
        return _Read(read_table(item.content, like=rules, **options))


def _size(read: _Read) -> int:
    return read.table.memory * WORKING_COPIES


def _score(model: Classifier, table: Table) -> Scored:
    with working(message("Scoring the file")):
        return score_table(model, table.frame, weights=table.weights)
