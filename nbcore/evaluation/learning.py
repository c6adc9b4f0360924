"""Ng and Jordan's experiment: cross-validated error against the number of training rows."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from nbcore.coded.rows import LabelEncoded, Rows
from nbcore.errors import InputError
from nbcore.evaluation.validation import Trial
from nbcore.fitting.estimator import Classifier
from nbcore.messages import message
from nbcore.posterior import decide
from nbcore.settings import require
from nbcore.utils.arrays import Ints
from nbcore.utils.progress import Progress, part_of, quiet
from nbcore.utils.threads import one_thread

MAX_TEST_ROWS = 5000
NORMAL_95 = 1.96

LEAST_LEAD = 0.005  # of error


def learning_curve(
    models: Mapping[str, Classifier],
    X: Any,
    y: Any,
    sizes: Sequence[int] | None = None,
    repeats: int = 100,
    seed: int = 0,
    progress: Progress = quiet,
    sample_weight: Any = None,
) -> pd.DataFrame:
    """model, size, error, low, high: the mean error over stratified random splits, with its 95% interval.

    All models get the same splits, and are tested on the rows they did not train on, up to MAX_TEST_ROWS. A model
    that learns by EM also gets every row that has no class.

    >>> from nbcore import NaiveBayes, load_example
    >>> learning_curve({"bayes": NaiveBayes()}, *load_example("iris"), sizes=[6, 60], repeats=5)["size"].tolist()
    [6, 60]
    """
    splits = split_errors(models, X, y, sizes, repeats, seed, progress, sample_weight)
    return mean_errors(splits, NORMAL_95 * splits.sem(axis=1).fillna(0))


@one_thread()
def split_errors(
    models: Mapping[str, Classifier],
    X: Any,
    y: Any,
    sizes: Sequence[int] | None = None,
    repeats: int = 100,
    seed: int = 0,
    progress: Progress = quiet,
    sample_weight: Any = None,
) -> pd.DataFrame:
    """The errors behind `learning_curve`: a row for each model and size, and a column for each split."""
    if not models or not isinstance(models, Mapping):
        raise InputError(
            message("Name at least one model, as in {example}.", example="{'naive Bayes': NaiveBayes()}"),
            "models",
        )
    rows = Rows.of(X)
    trials = [Trial.of(model, rows, y, sample_weight) for model in models.values()]
    truth = trials[0].y
    unlabelled = np.flatnonzero(truth.codes < 0)
    if truth.weights is not None:
        truth = LabelEncoded(np.where(truth.weights > 0, truth.codes, -1), truth.values, truth.weights)
    known = int(truth.sizes().sum())
    sizes = default_sizes(known, len(truth.values)) if sizes is None else np.ravel(sizes).tolist()
    require("repeats", repeats, 1, whole=True)
    require("seed", seed, 0, whole=True)
    for size in sizes:
        require(message("A training size"), size, 2, known - 1, whole=True)
    rng, errors = np.random.default_rng(seed), np.empty((len(trials), len(sizes), repeats))
    for repeat in range(repeats):
        order = _stratified_order(truth, rng)
        for s, size in enumerate(sizes):
            this_size = part_of(progress, repeat * len(sizes) + s, repeats * len(sizes))
            this_size(0)
            test = order[size:][-MAX_TEST_ROWS:]
            held = rows.take(test)
            for m, trial in enumerate(trials):
                model = trial.fit(np.append(order[:size], unlabelled), part_of(this_size, m, len(trials)))
                wrong = decide(trial.log_proba(model, held)) != truth.codes[test]
                errors[m, s, repeat] = np.average(wrong, weights=truth[test].weights)
    index = pd.MultiIndex.from_product([list(models), sizes], names=["model", "size"])
    return pd.DataFrame(errors.reshape(-1, repeats), index)


def mean_errors(splits: pd.DataFrame, margin: pd.Series | None = None) -> pd.DataFrame:
    """The learning curve of these `split_errors`."""
    mean = splits.mean(axis=1)
    margin = margin_of(splits) if margin is None else margin
    curve = pd.DataFrame({"error": mean, "low": (mean - margin).clip(lower=0), "high": (mean + margin).clip(upper=1)})
    return curve.reset_index()


def margin_of(splits: pd.DataFrame) -> pd.Series:
    """Half the 95% interval of each row's mean, by Student's t. A blank is a split that was not made."""
    return (stdtrit(splits.count(axis=1) - 1, 0.975) * splits.sem(axis=1)).fillna(0)


def _stratified_order(y: LabelEncoded, rng: np.random.Generator) -> Ints:
    """The rows that have a class, shuffled so that every first part has each class, in about its share."""
    order = rng.permutation(np.flatnonzero(y.codes >= 0))
    order, sizes = order[np.argsort(y.codes[order], kind="stable")], y.sizes()
    rank = np.arange(len(order)) - np.repeat(sizes.cumsum() - sizes, sizes)
    return order[np.lexsort((rng.random(len(order)), rank / np.repeat(sizes, sizes)))]


def default_sizes(n: int, classes: int, steps: int = 8, most: int = 4000) -> list[int]:
    """From 6 rows to 80% of the table, evenly spaced on a log axis."""
    largest = max(min(int(0.8 * n), most), 2)
    smallest = min(max(6, classes), max(largest // 2, 2))
    return sorted({round(size) for size in np.geomspace(smallest, largest, steps)})


def crossing(curve: pd.DataFrame, first: str, second: str) -> tuple[str | None, float | None]:
    """Which model leads at the start, and the size from which the other leads for good, if it ever does."""
    table = curve.pivot_table(index="size", columns="model", values="error")
    gap = (table[second] - table[first]).round(12)
    gap = gap[gap != 0]
    if gap.empty:
        return None, None
    leader, ahead = (first if gap.iloc[0] > 0 else second), gap * np.sign(gap.iloc[0]) > 0
    if ahead.iloc[-1]:
        return leader, None
    last = np.flatnonzero(ahead)[-1]
    before, after = gap.iloc[last : last + 2]
    low, high = np.log(gap.index[last : last + 2].to_numpy(dtype=float))
    return leader, float(np.exp(low + (high - low) * before / (before - after)))


class Leads(NamedTuple):
    """The course of a race between two models."""

    sizes: dict[int, str]  # the leader at each training size that has one
    crossing: float | None  # the size from which the last leader stays ahead, if another led first
    learnt: bool  # whether either model beats the majority class with the most rows


def chance_error(y: LabelEncoded) -> tuple[float, float]:
    """The error of always saying the majority class, and how far luck moves it on a table of this size.

    >>> chance_error(LabelEncoded(np.arange(100) % 2, ["a", "b"]))
    (0.5, 0.098)
    """
    error = 1 - y.totals().max() / y.totals().sum()
    return float(error), float(NORMAL_95 * np.sqrt(error * (1 - error) / y.sizes().sum()))


def leads(splits: pd.DataFrame, first: str, second: str, y: LabelEncoded) -> Leads:
    """From `split_errors`. A model leads where it beats the majority class, and the other by more than the noise."""
    chance, luck = chance_error(y)
    learnt = splits.mean(axis=1).groupby("size").min() < chance - luck
    if not learnt.iloc[-1]:
        return Leads({}, None, False)
    gaps = splits.xs(second) - splits.xs(first)  # both models got the same splits
    gap = gaps.mean(axis=1)
    clear = learnt & (gap.abs() > margin_of(gaps).clip(lower=LEAST_LEAD))
    sizes = {int(size): first if ahead > 0 else second for size, ahead in gap[clear].items()}
    if len(set(sizes.values())) < 2:
        return Leads(sizes, None, True)
    curve = mean_errors(splits)
    return Leads(sizes, crossing(curve[curve["size"].between(min(sizes), max(sizes))], first, second)[1], True)
