"""Each model's held-out predictions, on the same folds."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from nbcore import NaiveBayes, cross_validate
from nbcore.estimator import Classifier
from nbcore.evaluation.contest import Fitted
from nbcore.evaluation.folds import Trial, assign
from nbcore.evaluation.scores import Predictions
from nbcore.factors import IGNORE
from nbcore.inspection.features import linkable
from nbcore.kinds import Kind
from nbcore.logistic_bounded import BoundedLogistic
from nbcore.messages import label
from nbcore.rows import Coded, Rows
from nbcore.tuning import STEPS, climb
from nblab.links.choices import Choices
from nblab.study.cache import cached, cached_property
from nblab.study.dataset import Dataset
from nblab.study.model_kinds import CLASSIFIERS, LOGISTIC, MAJORITY, NAIVE, TAN, TUNED, ModelKind
from nblab.study.models import Models
from nblab.study.progress import progress
from nblab.study.sizes import MOST_CLIMB, MOST_COUNTED_CELLS, TUNING_FOLDS, climb_cost, fit_cost

# Beyond these, TAN is scored only when it is the chosen model.
MOST_TAN_FEATURES = 100
MOST_TAN_LEVELS = 1000
USUAL_FOLDS = 10
MOST_KEPT_COUNTS = 2_000_000
# Leave-one-out gives way to the usual folds for a model that would have to be fitted more often than this.
MOST_REFITS = 1000
MOST_WEIGHINGS = 50


@dataclass(frozen=True, eq=False)
class HeldOut:
    """Everything here is of the dataset's sample: its position i is the table's row `data.picked[i]`."""

    choices: Choices
    models: Models

    def folds(self, kind: ModelKind) -> int | str:
        """A number, or "loo"."""
        if kind.weighs and "folds" not in self.choices:
            most = next((folds for cost, folds in TUNING_FOLDS.items() if self.fit_cost > cost), USUAL_FOLDS)
            fewer = [folds for folds in (USUAL_FOLDS, *TUNING_FOLDS.values()) if folds <= most]
            return max(filter(self.affords_climb, fewer), default=min(fewer)) if kind.tunes else most
        if self.choices["folds"]:
            return max(self.choices["folds"], 2)
        y = self.models.data.sample[1]
        subtracts = kind in (NAIVE, MAJORITY) and y.weights is None and not self.choices["em"]
        return "loo" if subtracts or len(y) <= (MOST_WEIGHINGS if kind.weighs else MOST_REFITS) else USUAL_FOLDS

    @cached_property
    def fit_cost(self) -> float:
        """Of one fit on the sample; see `sizes`."""
        data = self.models.data
        parameters = self.models.naive_counts.parameters()
        return fit_cost(len(data.picked), data.row_cost, len(data.y.values), len(data.rows.names), parameters)

    def affords_climb(self, folds: int) -> bool:
        """Whether tuning in so many folds is quick enough for a page."""
        data = self.models.data
        numbers = 0 if data.rows.is_sparse else list(data.kinds.values()).count(Kind.NUMBER)
        return climb_cost(self.fit_cost, numbers, folds) <= MOST_CLIMB

    @property
    def compared(self) -> list[ModelKind]:
        """Naive Bayes, logistic regression, TAN where there are features to link, and the chosen model."""
        features, levels = linkable(self.models.naive_counts)
        kinds = [NAIVE, LOGISTIC]
        if 1 < features <= MOST_TAN_FEATURES and levels <= MOST_TAN_LEVELS:
            kinds.append(TAN)
        return list(dict.fromkeys([*kinds, self.models.kind]))

    def unfitted(self, kind: ModelKind, **changes: Any) -> Classifier:
        """A model to fit on a part of the table."""
        if kind is MAJORITY:
            return NaiveBayes(families=IGNORE)
        if kind is LOGISTIC:
            return BoundedLogistic(**self.models.unfitted_logistic.get_params() | self.models.guesses | changes)
        models = self.models.of_kind(kind)
        return models.new(**models.arguments | self.models.guesses | changes)

    def predictions(self, kind: ModelKind) -> Predictions:
        """Each row's posterior, from a model that did not see it."""
        if kind is MAJORITY:
            return always_the_same(self.models.data, self.folds(kind), self.choices["seed"])
        if kind.tunes:
            return self.steps()[self.choices["until"]]
        if kind.id in CLASSIFIERS and self.choices["folds"] and self.models.of_kind(kind).is_counted and self._is_small:
            return self.resmoothed(kind)
        return _cross_validate(self.models.data, self.unfitted(kind), self.folds(kind), self.choices["seed"])

    @property
    def _is_small(self) -> bool:
        """Whether every fold's counts are worth their memory, which spares counting again when α moves."""
        return self.models.naive_counts.parameters() * self.choices["folds"] <= MOST_KEPT_COUNTS

    def steps(self) -> dict[str, Predictions]:
        """The predictions after each step of tuning, which is done afresh in every fold."""
        model = self.unfitted(TUNED).set_params(until=STEPS[-1])
        return _climb(self.models.data, model, self.folds(TUNED), self.choices["seed"])

    def beyond_sample(self) -> tuple[Predictions, int] | None:
        """Where the folds are of a sample, plain naive Bayes is also scored after learning from far more rows.

        The predictions for one held-out part, and how many rows it learnt from; None if that would add nothing.
        """
        data = self.models.data
        is_plain = self.models.kind is NAIVE and self.models.is_counted
        if not is_plain or data.repeats or data.labelled < 2 * len(data.picked):
            return None
        return _beyond_sample(data, self.unfitted(NAIVE), self.choices["seed"])

    def on_test_split(self, kind: ModelKind) -> Predictions:
        """For the reserved rows, from the model of all the others."""
        if kind is MAJORITY:
            return _test(self.models.data, NaiveBayes(families=IGNORE).fit(self.models.data.rows, self.models.data.y))
        return _test(self.models.data, self.models.logistic if kind is LOGISTIC else self.models.of_kind(kind).fitted)

    def resmoothed(self, kind: ModelKind, **changes: Any) -> Predictions:
        """Under other smoothing, from folds that are counted once. Leave-one-out gives way to ten folds here."""
        smoothing = {name: value for name, value in self.models.smoothing.items() if name != "class_prior"}
        return _resmooth(self.models.data, self.counted_folds(kind), smoothing | changes)

    def counted_folds(self, kind: ModelKind) -> Fitted:
        """Each fold's counts, ready for any smoothing."""
        # The visitor's prior goes in here, since a fold may lack one of its classes.
        prior: dict[str, Any] = {"class_prior": self.models.arguments.get("class_prior")}
        model = NaiveBayes(**self.models.of_kind(kind).counting | self.models.guesses | prior)
        folds = max(self.choices["folds"] or USUAL_FOLDS, 2)
        return _count_folds(self.models.data, model, folds, self.choices["seed"])

    def without_row(self, kind: ModelKind, row: int) -> Any:
        """The model of the fold that held out this row, which is counted from 1 and must be in the sample."""
        return _fit_without(self.models.data, self.unfitted(kind), self.folds(kind), self.choices["seed"], row)


@cached(label("Scoring held-out rows"))
def _cross_validate(data: Dataset, model: Classifier, folds: int | str, seed: int) -> Predictions:
    result = cross_validate(model, *_dealt(data, model, folds, seed), seed, progress)
    return _of_sample(data, result)


@cached(label("Scoring held-out rows"))
def _beyond_sample(data: Dataset, model: Classifier, seed: int) -> tuple[Predictions, int]:
    counts = data.y.codes >= 0 if data.y.weights is None else (data.y.codes >= 0) & (data.y.weights > 0)
    order = np.random.default_rng(seed).permutation(np.flatnonzero(counts))
    held = min(len(order) // USUAL_FOLDS, len(data.picked))
    test = np.sort(order[:held])
    train = np.sort(order[held:][: int(MOST_COUNTED_CELLS / max(data.row_cost, 1))])
    trial = Trial.of(model, data.rows, data.y)
    log_proba = trial.log_proba(trial.fit(train, progress), data.rows.take(test))
    y = data.y[test]
    return Predictions(y.values, log_proba, y.codes, np.zeros_like(test), weights=y.weights), len(train)


@cached()
def always_the_same(data: Dataset, folds: int | str, seed: int) -> Predictions:
    """The classes' shares of all the rows. Counted in each fold they would lean away from the rows held out, and
    "always guessing the commonest class" would score below that class's share."""
    y = data.sample[1]
    no_columns = np.empty((len(y), 0))
    log_shares = NaiveBayes().fit(no_columns, y).predict_log_proba(no_columns)
    trial = Trial.of(NaiveBayes(), no_columns, y)
    return trial.predictions(log_shares, assign(folds, trial.y, seed))


@cached(label("Tuning in each fold"))
def _climb(data: Dataset, model: Classifier, folds: int | str, seed: int) -> dict[str, Predictions]:
    return climb(model, *data.sample, folds, seed, progress)


@cached()
def _test(data: Dataset, model: Classifier) -> Predictions:
    assert data.reserved is not None
    rows = np.flatnonzero(data.reserved)
    log_proba = model.predict_log_proba(data.rows.take(rows))
    return Predictions(data.y.values, log_proba, data.y.codes[rows], np.zeros_like(rows), weights=data.reserved[rows])


@cached(label("Counting each fold"))
def _count_folds(data: Dataset, model: NaiveBayes, folds: int, seed: int) -> Fitted:
    return Fitted.of(model, *_dealt(data, model, folds, seed), seed, progress)


@cached()
def _resmooth(data: Dataset, folds: Fitted, smoothing: Mapping[str, Any]) -> Predictions:
    return _of_sample(data, folds.predictions(**smoothing))


@cached(label("Fitting without this row's fold"))
def _fit_without(data: Dataset, model: Classifier, folds: int | str, seed: int, row: int) -> Classifier:
    rows, y, dealt = _dealt(data, model, folds, seed)
    fold = assign(dealt, y, seed)
    held = fold[np.flatnonzero(data.picked == row - 1)[0]]
    return Trial.of(model, rows, y).fit(np.flatnonzero(fold != held), progress)


def _dealt(data: Dataset, model: Classifier, folds: int | str, seed: int) -> tuple[Rows, Coded, Any]:
    """The rows, their classes and their folds. Under EM the rows without a class are one more fold, which is not
    scored: so each of the usual folds is held out from a fit that has them all."""
    if not model.uses_unlabelled_rows:
        return *data.sample, folds
    rows, y = data.sample_with_unlabelled
    fold = assign(folds, data.sample[1], seed)
    return rows, y, np.pad(fold, (0, len(y) - len(fold)), constant_values=fold.max() + 1)


def _of_sample(data: Dataset, result: Predictions) -> Predictions:
    return result if len(result.truth) == len(data.picked) else result[: len(data.picked)]
