"""A file of new rows, read like the training table and scored by the study's model or by a saved one."""

from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from nbcore import InputError, load_model, read_table
from nbcore.estimator import Classifier
from nbcore.evaluation.scores import Predictions
from nbcore.messages import label, message
from nbcore.saving import is_model
from nbcore.scoring import Scored, score_table
from nbcore.scoring.matching import repeated_rows, rules_of
from nbcore.tables import Rules, Table
from nblab.keeping.items import Item
from nblab.links.choices import PAGE, Changes, Choices
from nblab.study.cache import Memo, cached_property, frozen
from nblab.study.handover import model_to_use
from nblab.study.progress import working
from nblab.study.row_weights import is_frequency
from nblab.study.sources import WORKING_COPIES, Tables, known_options
from nblab.study.study import Study

MODEL_COPIES = 10  # a loaded model takes at most about this many times its file
MODEL_GONE = message(
    "saved-model-gone", "This link was made with a saved model, which is not in the link. Upload the model file."
)


def receive_for_scoring(tables: Tables, item: Item, choices: Choices) -> Changes:
    """Keep a file of rows, or a model file. A model that cannot be loaded is refused, and changes nothing."""
    if is_model(item.content):
        return open_model(tables, item)
    return {"second": tables.locker.put(item), "second_read": None}


def open_model(tables: Tables, item: Item) -> Changes:
    """The changes that show a model file where it scores."""
    load_model(item.content)
    return {PAGE: "predict", "view": "file", "saved": tables.locker.put(item)}


@dataclass(frozen=True, eq=False)
class _Read:
    """A table, with a memo for its scores, so that they go when it does."""

    table: Table
    memo: Memo = field(default_factory=lambda: Memo(1))


@dataclass(frozen=True, eq=False)
class SecondFile:
    """What the choices `second` and `saved` name. Anything here may raise InputError."""

    study: Study

    @property
    def item(self) -> Item | None:
        """The file of rows."""
        return self.study.tables.item(self.study["second"])

    @property
    def model_item(self) -> Item | None:
        """The model file."""
        return self.study.tables.item(self.study["saved"])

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
        return self.study.tables.locker.open(item.digest, "model", partial(load_model, item.content), lambda _: size)

    @cached_property
    def _read(self) -> _Read:
        assert self.item is not None
        like = self.study["saved"] or self.study.source.identity
        read = partial(_read_like, self.item, rules_of(self.model), self.options)
        return self.study.tables.locker.open(self.item.digest, (like, frozen(self.options)), read, _size)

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
        """Against the file's own classes, with its rows counted as training's are."""
        result = self.scored.predictions
        weights = self.table.weights
        frequency = None if "saved" in self.study.choices else self.study.frequency
        if frequency in self.table.frame and is_frequency(self.table.frame[frequency]):
            counts = self.table.frame[frequency].to_numpy(dtype=float)
            weights = counts if weights is None else counts * weights
        if result is None or weights is None:
            return result
        weighted = replace(result, weights=weights)
        return weighted if weighted.scored.any() else None

    @property
    def training_rows(self) -> int:
        """How many of its rows the study's table has too."""
        if "saved" in self.study.choices or self.table.is_sparse or not self.scored.matched:
            return 0
        count = partial(repeated_rows, self.study.source.frame, self.table.frame, self.scored.matched)
        return self.once("repeats", count)


def _read_like(item: Item, rules: Rules, options: dict[str, Any]) -> _Read:
    with working(label("Reading the file")):
        return _Read(read_table(item.content, like=rules, **options))


def _size(read: _Read) -> int:
    return read.table.memory * WORKING_COPIES


def _score(model: Classifier, table: Table) -> Scored:
    with working(label("Scoring the file")):
        return score_table(model, table.frame)
