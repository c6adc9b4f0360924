"""Each model's predictions for rows that it did not see: by cross-validation, or on the test split."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from nbcore import NaiveBayes, cross_validate
from nbcore.coded.copies import ALONE
from nbcore.coded.kinds import Kind
from nbcore.coded.rows import LabelEncoded, Rows
from nbcore.evaluation.bounded_logistic import BoundedLogistic
from nbcore.evaluation.scores import Predictions
from nbcore.evaluation.smoothing import CountedFolds, alpha_scores
from nbcore.evaluation.splits import Folds
from nbcore.evaluation.validation import Trial
from nbcore.factors import IGNORE
from nbcore.fitting.estimator import Classifier
from nbcore.inspection.features import level_counts, linkable
from nbcore.messages import message
from nbcore.tuning import STEPS, cross_validate_steps
from nblab.state.links.choices import Choices
from nblab.state.study.cache import cached, cached_property, progress
from nblab.state.study.dataset import MAX_COUNTED_CELLS, MAX_TUNING_WORK, TUNING_FOLDS, Dataset, fit_cost, tuning_cost
from nblab.state.study.model_kinds import CLASSIFIERS, LOGISTIC, MAJORITY, NAIVE, TAN, TUNED, ModelKind
from nblab.state.study.models import Models

# Beyond these, TAN is scored only when it is the chosen model.
MAX_TAN_FEATURES = 100
MAX_TAN_LEVELS = 1000
USUAL_FOLDS = 10
MAX_KEPT_COUNTS = 2_000_000
# Leave-one-out gives way to the usual folds for a model that would have to be fitted more often than this.
MAX_REFITS = 1000
MAX_WEIGHTED_REFITS = 50


@dataclass(frozen=True, eq=False)
class HeldOut:
    """Cross-validation on the dataset's sample, whose position i is the table's row `data.picked[i]`."""

    choices: Choices
    models: Models

    def folds(self, kind: ModelKind) -> int | str:
        """How many folds a model gets, or "loo" for leave-one-out."""
        if kind.weighs and "folds" not in self.choices:
            most = next((folds for cost, folds in TUNING_FOLDS.items() if self.fit_cost > cost), USUAL_FOLDS)
            fewer = [folds for folds in (USUAL_FOLDS, *TUNING_FOLDS.values()) if folds <= most]
            return max(filter(self.affords_tuning, fewer), default=min(fewer)) if kind.tunes else most
        if self.choices["folds"]:
            return max(self.choices["folds"], 2)
        if self.models.data.split.kind != "random":
            return USUAL_FOLDS
        y = self.models.data.sample[1]
        subtracts = kind in (NAIVE, MAJORITY) and y.weights is None and not self.choices["em"]
        return "loo" if subtracts or len(y) <= (MAX_WEIGHTED_REFITS if kind.weighs else MAX_REFITS) else USUAL_FOLDS

    @cached_property
    def fit_cost(self) -> float:
        """About how much work one fit on the sample is."""
        data = self.models.data
        parameters = self.models.naive_counts.parameters()
        return fit_cost(len(data.picked), data.row_cost, len(data.y.values), len(data.rows.names), parameters)

    def affords_tuning(self, folds: int) -> bool:
        """Whether tuning in so many folds is quick enough for a page."""
        data = self.models.data
        numbers = 0 if data.rows.is_sparse else list(data.kinds.values()).count(Kind.NUMBER)
        return tuning_cost(self.fit_cost, numbers, folds) <= MAX_TUNING_WORK

    @property
    def compared(self) -> list[ModelKind]:
        """Naive Bayes, logistic regression, TAN where there are features to link, and the chosen model."""
        features, levels = linkable(self.models.naive_counts)
        kinds = [NAIVE, LOGISTIC]
        if 1 < features <= MAX_TAN_FEATURES and levels <= MAX_TAN_LEVELS:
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
        is_counted = kind.id in CLASSIFIERS and self.models.of_kind(kind).is_counted
        if is_counted and self.choices["folds"] and self._is_small(kind):
            return self._resmoothed(kind)
        return _cross_validate(self.models.data, self.unfitted(kind), self.folds(kind), self.choices["seed"])

    def at_full_size(self, kind: ModelKind) -> Predictions:
        """Held-out probabilities that spread as the final model's will on new rows.

        Going forwards, the early periods' models know little and stay near the prior. So here the folds ignore time.
        """
        data = self.models.data
        if data.split.time is None:
            return self.predictions(kind)
        model = NaiveBayes(**vars(self.models.of_kind(kind).fitted.settings_)) if kind.tunes else self.unfitted(kind)
        return _ignoring_time(data, model, self.choices["seed"])

    def _is_small(self, kind: ModelKind) -> bool:
        """Whether every fold's counts are worth their memory, which spares counting again when α moves."""
        naive = self.models.naive_counts
        counts = naive.parameters()
        if kind.joins_features:  # a table for each level of one parent, or of every feature
            sizes = level_counts(naive)
            counts *= sum(sizes) if kind.averages else max(sizes, default=1)
        return counts * self.choices["folds"] <= MAX_KEPT_COUNTS

    def steps(self) -> dict[str, Predictions]:
        """The predictions after each step of tuning, which is done afresh in every fold."""
        model = self.unfitted(TUNED).set_params(until=STEPS[-1])
        return _tune_each_fold(self.models.data, model, self.folds(TUNED), self.choices["seed"])

    def beyond_sample(self) -> tuple[Predictions, int] | None:
        """Where the folds are of a sample, plain naive Bayes is also scored after learning from far more rows.

        The predictions for one held-out part, and how many rows it learnt from; None if that would add nothing.
        """
        data = self.models.data
        is_plain = self.models.kind is NAIVE and self.models.is_counted
        if not is_plain or data.repeats or data.labelled < 2 * len(data.picked) or data.split.kind != "random":
            return None
        return _beyond_sample(data, self.unfitted(NAIVE), self.choices["seed"])

    def on_test_split(self, kind: ModelKind) -> Predictions:
        """The predictions for the reserved rows, from the model of all the others."""
        if kind is MAJORITY:
            return _test(self.models.data, NaiveBayes(families=IGNORE).fit(self.models.data.rows, self.models.data.y))
        return _test(self.models.data, self.models.logistic if kind is LOGISTIC else self.models.of_kind(kind).fitted)

    def _resmoothed(self, kind: ModelKind) -> Predictions:
        """From folds that are counted once, for any smoothing."""
        smoothing = {name: value for name, value in self.models.smoothing.items() if name != "class_prior"}
        counted = _count_folds(self.models.data, self._counting(kind), self.folds(kind), self.choices["seed"])
        return _resmooth(self.models.data, counted, smoothing)

    def _counting(self, kind: ModelKind) -> NaiveBayes:
        # The visitor's prior goes in here, since a fold may lack one of its classes.
        prior: dict[str, Any] = {"class_prior": self.models.arguments.get("class_prior")}
        return NaiveBayes(**self.models.of_kind(kind).counting | self.models.guesses | prior)

    def at_each(self, alphas: Sequence[float], kind: ModelKind) -> pd.DataFrame:
        """The `alpha_scores` of a model that counting alone fits. Leave-one-out gives way to ten folds here."""
        model = self.unfitted(kind, alpha=alphas[0])
        folds = max(self.choices["folds"] or USUAL_FOLDS, 2)
        return _at_each(self.models.data, model, alphas, folds, self.choices["seed"])

    def without_row(self, kind: ModelKind, row: int) -> Any:
        """The model of the fold that held out this row, which is counted from 1 and must be in the sample."""
        return _fit_without(self.models.data, self.unfitted(kind), self.folds(kind), self.choices["seed"], row)


@cached(message("Scoring held-out rows"))
def _cross_validate(data: Dataset, model: Classifier, folds: int | str, seed: int) -> Predictions:
    result = cross_validate(model, *_split_into_folds(data, model, folds, seed), seed, progress)
    return _of_sample(data, result)


@cached(message("Scoring held-out rows"))
def _ignoring_time(data: Dataset, model: Classifier, seed: int) -> Predictions:
    folds = replace(data.split, time=None)[data.picked].folds(USUAL_FOLDS, data.sample[1], seed)
    return cross_validate(model, *data.sample, folds, seed, progress)


@cached(message("Scoring held-out rows"))
def _beyond_sample(data: Dataset, model: Classifier, seed: int) -> tuple[Predictions, int]:
    counts = data.y.codes >= 0 if data.y.weights is None else (data.y.codes >= 0) & (data.y.weights > 0)
    order = np.random.default_rng(seed).permutation(np.flatnonzero(counts))
    held = min(len(order) // USUAL_FOLDS, len(data.picked))
    test = np.sort(order[:held])
    train = np.sort(order[held:][: int(MAX_COUNTED_CELLS / max(data.row_cost, 1))])
    trial = Trial.of(model, data.rows, data.y)
    log_proba = trial.log_proba(trial.fit(train, progress), data.rows.take(test))
    y = data.y[test]
    return Predictions(y.values, log_proba, y.codes, np.zeros_like(test), weights=y.weights), len(train)


@cached()
def always_the_same(data: Dataset, folds: int | str, seed: int) -> Predictions:
    """The majority-class baseline, which predicts the classes' shares of all the rows.

    Shares counted in each fold would lean away from the held-out rows, and score below the commonest class's share.
    """
    y = data.sample[1]
    no_columns = np.empty((len(y), 0))
    log_shares = NaiveBayes().fit(no_columns, y).predict_log_proba(no_columns)
    trial = Trial.of(NaiveBayes(), no_columns, y)
    return trial.predictions(log_shares, data.folds(folds, seed))


@cached(message("Tuning in each fold"))
def _tune_each_fold(data: Dataset, model: Classifier, folds: int | str, seed: int) -> dict[str, Predictions]:
    return cross_validate_steps(model, *data.sample, data.folds(folds, seed), seed, progress)


@cached()
def _test(data: Dataset, model: Classifier) -> Predictions:
    assert data.reserved is not None
    rows = np.flatnonzero(data.reserved)
    log_proba = model.predict_log_proba(data.rows.take(rows))
    return Predictions(data.y.values, log_proba, data.y.codes[rows], np.zeros_like(rows), weights=data.reserved[rows])


@cached(message("Counting each fold"))
def _count_folds(data: Dataset, model: NaiveBayes, folds: int | str, seed: int) -> CountedFolds:
    return CountedFolds.of(Trial.of(model, *data.sample), data.folds(folds, seed), progress)


@cached()
def _resmooth(data: Dataset, counted: CountedFolds, smoothing: Mapping[str, Any]) -> Predictions:
    return counted.predictions(**smoothing)


@cached(message("Trying each α"))
def _at_each(data: Dataset, model: Classifier, alphas: Sequence[float], folds: int, seed: int) -> pd.DataFrame:
    return alpha_scores(Trial.of(model, *data.sample), data.folds(folds, seed), alphas, progress)


@cached(message("Fitting without this row's fold"))
def _fit_without(data: Dataset, model: Classifier, folds: int | str, seed: int, row: int) -> Classifier:
    rows, y, dealt = _split_into_folds(data, model, folds, seed)
    held = dealt.fold[np.flatnonzero(data.picked == row - 1)[0]]
    return Trial.of(model, rows, y).fit(dealt.train(held), progress)


def _split_into_folds(
    data: Dataset, model: Classifier, folds: int | str, seed: int
) -> tuple[Rows, LabelEncoded, Folds]:
    """The rows, their classes and their folds.

    Under EM the rows without a class are one more fold, which is not scored, so that every fit has them all.
    """
    dealt = data.folds(folds, seed)
    if not model.uses_unlabelled_rows:
        return *data.sample, dealt
    rows, y = data.sample_with_unlabelled
    never_scored = 0 if dealt.forward else dealt.fold.max() + 1
    more = 0, len(y) - len(dealt.fold)
    groups = None if dealt.groups is None else np.pad(dealt.groups, more, constant_values=ALONE)
    return rows, y, Folds(np.pad(dealt.fold, more, constant_values=never_scored), dealt.forward, groups)


def _of_sample(data: Dataset, result: Predictions) -> Predictions:
    return result if len(result.truth) == len(data.picked) else result[: len(data.picked)]
