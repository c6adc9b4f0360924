"""Folds that are counted once and scored under any smoothing, and the search for the α with the best score."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from typing import Any, Literal, NamedTuple, Self

import numpy as np
import pandas as pd
from scipy import sparse

from nbcore.coded.rows import WIDE, LabelEncoded, Rows
from nbcore.encoders.levels import DENSE_LEVELS
from nbcore.evaluation.scores import Predictions
from nbcore.evaluation.splits import Folds
from nbcore.evaluation.validation import Trial
from nbcore.factors.base import logged
from nbcore.model import NaiveBayes
from nbcore.posterior import normalise
from nbcore.settings import Settings
from nbcore.utils.arrays import Flags, Floats, Ints, Name, ratio
from nbcore.utils.progress import Progress, part_of, quiet
from nbcore.utils.threads import one_thread

NEGLIGIBLE = 0.01  # of the lowest log loss
OF_LEVELS = {"bernoulli": 2, "categorical": DENSE_LEVELS}  # the families of `ManyLevels`, and their most levels


@dataclass(frozen=True, eq=False)
class CountedFold:
    """Naive Bayes counted without one fold. `many` has the columns of levels that `model` does without."""

    trial: Trial
    held: int
    test: Ints
    rows: Rows  # those at `test`
    model: NaiveBayes
    many: "ManyLevels | None"

    @one_thread()
    def log_proba(self, smoothing: Mapping[str, Any]) -> Floats:
        """The posteriors of the fold's rows, under these changes to the smoothing."""
        changes = {name: value for name, value in smoothing.items() if value != getattr(self.trial.settings, name)}
        model = self.model.smoothed(**changes) if changes else self.model
        joint = model.joint_log_likelihood(self.rows)
        if self.many:
            joint += self.many.log_likelihood(self.held, model.settings_)
        return self.trial.with_all_classes(model, normalise(joint, model.prior))


def count_folds(trial: Trial, folds: Folds, progress: Progress = quiet) -> Iterator[CountedFold]:
    """Each fold in turn, for a model that counting alone fits."""
    many = ManyLevels.of(trial, folds)
    rest = trial
    if many:
        families = {name: family for name, family in trial.settings.families.items() if name not in many.levels}
        rest = replace(trial, settings=replace(trial.settings, families=families))
    for done, held in enumerate(folds.held):
        progress(done / len(folds.held))
        model = rest.fit(folds.train(held), part_of(progress, done, len(folds.held)))
        assert isinstance(model, NaiveBayes) and model.is_counted
        test = folds.test(held)
        yield CountedFold(trial, held, test, trial.rows.take(test), model, many)


@dataclass(frozen=True, eq=False)
class CountedFolds:
    """All the folds, kept so that other smoothing needs no counting."""

    trial: Trial
    folds: Folds
    counted: list[CountedFold]

    @classmethod
    def of(cls, trial: Trial, folds: Folds, progress: Progress = quiet) -> Self:
        """Count them."""
        return cls(trial, folds, list(count_folds(trial, folds, progress)))

    def predictions(self, **smoothing: Any) -> Predictions:
        """What `cross_validate` gives under these changes to the smoothing."""
        log_proba = self.trial.blank()
        for fold in self.counted:
            log_proba[fold.test] = fold.log_proba(smoothing)
        return self.trial.predictions(log_proba, self.folds)


def alpha_scores(trial: Trial, folds: Folds, alphas: Sequence[float], progress: Progress = quiet) -> pd.DataFrame:
    """alpha, accuracy, log_loss. The log loss leaves out any row whose class its fold lacks.

    Each fold is tried at every α before the next is counted, since all folds' tables can take gigabytes.
    """
    right, rows, loss, finite_rows = np.zeros((4, len(alphas)))
    for fold in count_folds(trial, folds, progress):
        y = trial.y[fold.test]
        for i, alpha in enumerate(alphas):
            result = Predictions(y.values, fold.log_proba({"alpha": alpha}), y.codes, fold.test, weights=y.weights)
            weights, is_finite = result.scored_weights, np.isfinite(result.losses)
            right[i] += weights @ result.right
            rows[i] += weights.sum()
            loss[i] += weights[is_finite] @ result.losses[is_finite]
            finite_rows[i] += weights[is_finite].sum()
    scores = {"alpha": alphas, "accuracy": right / rows, "log_loss": ratio(loss, finite_rows)}
    return pd.DataFrame(scores, dtype=float)


class BestAlpha(NamedTuple):
    """Where the log loss is lowest. Only an "inside" minimum is worth using.

    "unused": α changes nothing. "flat": it changes the log loss by under 1%. "edge": the lowest is at an end of the
    range, so the search has found no minimum.
    """

    alpha: float
    outcome: Literal["unused", "flat", "edge", "inside"]


def best_alpha(scores: pd.DataFrame) -> BestAlpha:
    """By log loss: accuracy can rise merely because a huge α turns the model into the majority class.

    >>> best_alpha(pd.DataFrame({"alpha": [0.1, 1, 10], "log_loss": [0.5, 0.3, 0.4]}))
    BestAlpha(alpha=1.0, outcome='inside')
    """
    losses = scores["log_loss"].to_numpy()
    lowest = int(losses.argmin())
    alpha = float(scores["alpha"].iloc[lowest])
    if np.ptp(losses) < 1e-12:
        return BestAlpha(alpha, "unused")
    if np.ptp(losses) < NEGLIGIBLE * losses[lowest]:
        return BestAlpha(alpha, "flat")
    return BestAlpha(alpha, "inside" if 0 < lowest < len(losses) - 1 else "edge")


# Fast path: thousands of columns of levels are counted as one sparse matrix, and not by a factor each in each fold


@dataclass(frozen=True, eq=False)
class ManyLevels:
    """Columns of a few levels side by side, of which every fold's training rows show each level and each class."""

    levels: dict[Name, list[Any]]  # of each column
    marks: sparse.csr_array  # rows × all those levels, with a 1 at each of a row's
    by_fold: sparse.csr_array  # their counts, in a row for each fold and class
    folds: Folds
    y: LabelEncoded

    @classmethod
    def of(cls, trial: Trial, folds: Folds) -> Self | None:
        """None unless the model is naive, and has many such columns."""
        settings, rows = trial.settings, trial.rows
        if rows.is_sparse or settings.tan or settings.aode or settings.pairs:
            return None
        special = {*settings.text, *(settings.gap_levels or ())}
        names = [name for name, family in settings.families.items() if family in OF_LEVELS and name not in special]
        if len(names) < WIDE:
            return None
        levels = {name: rows.coded(name).values for name in names}
        levels = {name: own for name, own in levels.items() if 2 <= len(own) <= OF_LEVELS[settings.families[name]]}
        if len(levels) < WIDE:
            return None
        many = cls._count(levels, trial, folds)
        is_kept = np.logical_and.reduce([many._is_complete(held) for held in folds.held])
        is_kept[0] = False  # the rest then needs the prior, as the whole model does
        terms = np.flatnonzero(is_kept.repeat(many.sizes))
        kept = dict(compress(levels.items(), is_kept))
        return cls(kept, many.marks[:, terms], many.by_fold[:, terms], folds, trial.y) if kept else None

    @classmethod
    def _count(cls, levels: dict[Name, list[Any]], trial: Trial, folds: Folds) -> Self:
        y = trial.y
        edges = np.cumsum([0, *map(len, levels.values())], dtype=np.int32)
        codes = np.array([trial.rows.coded(name).codes for name in levels]).T
        is_present = codes >= 0
        terms = (codes + edges[:-1])[is_present]
        row_ends = np.cumsum(np.append(0, is_present.sum(axis=1)), dtype=np.int32)
        marks = sparse.csr_array((np.ones(len(terms)), terms, row_ends), shape=(len(y), edges[-1]))
        known = np.flatnonzero(y.codes >= 0)
        weights = np.ones(len(known)) if y.weights is None else y.weights[known]
        groups = folds.fold[known].astype(np.intp) * len(y.values) + y.codes[known]
        members = sparse.csr_array((weights, (groups, known)), shape=(folds.held.stop * len(y.values), len(y)))
        return cls(levels, marks, members @ marks, folds, y)

    @cached_property
    def sizes(self) -> Ints:
        """How many levels each column has."""
        return np.array([len(own) for own in self.levels.values()])

    def _by_column(self, table: Floats) -> Floats:
        return np.add.reduceat(table, self.sizes.cumsum() - self.sizes, axis=-1)

    def _counts(self, held: int) -> Floats:
        """Of the rows that predict a fold: (their classes, levels)."""
        train = self.folds.train(held)
        is_trained_on = np.isin(np.arange(self.folds.held.stop), self.folds.fold[train])
        counts = sparse.kron(is_trained_on[None], sparse.eye_array(len(self.y.values)), "csr") @ self.by_fold
        return counts.toarray()[self.y[train].totals() > 0]

    def _is_complete(self, held: int) -> Flags:
        counts = self._counts(held)
        has_every_level = self._by_column(np.sign(counts.sum(axis=0))) == self.sizes
        return has_every_level & self._by_column(counts).all(axis=0)

    def log_likelihood(self, held: int, settings: Settings) -> Floats:
        """Σ_i log p(x_i | k) of a fold's rows, (K, n)."""
        u: Any = settings.alpha
        if own := settings.level_alpha:
            u = [own.get(name, {}).get(level, u) for name, levels in self.levels.items() for level in levels]
        u_hat = self._counts(held) + u
        p = u_hat / self._by_column(u_hat).repeat(self.sizes, axis=1)
        return (self.marks[self.folds.test(held)] @ logged(p, settings).T).T
