"""Feature weights: score_k = log p(k) + Σ_i v_i log p(x_i | k), with each v_i ≥ 0 fitted to held-out factors."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from typing import Self

import numpy as np
from scipy.optimize import minimize
from scipy.special import ndtri

from nbcore.coded.copies import dealt, merge_copies, numbered, repeated_id
from nbcore.coded.rows import LabelEncoded, Rows
from nbcore.encoders.numbers import Numbers
from nbcore.errors import InputError
from nbcore.factors.base import Factor
from nbcore.messages import message, quoted
from nbcore.utils.arrays import BLOCK_CELLS, Floats, Ints, Name, indicators, ratio, sample_every_class
from nbcore.utils.progress import Progress, check_cancelled, part_of, quiet

FOLDS = 5
MAX_WEIGHTING_ROWS = 20_000  # that weights are fitted on
MAX_WEIGHTING_SCORES = 8_000_000  # rows × classes × lines
MANY_COPIES = 0.25  # of the rows; on real tables with fewer, merging them chose slightly worse models
VETO = -30.0  # stands in for log 0 while fitting
FURTHEST = -1e4  # a log score further behind the best class's would only upset the line search
PULL = 3.0  # the precision of each weight's normal prior, against the summed log loss
CENTRE = 0.5  # and its mean
NEWTON_STEPS = 6
FALSE_DISCOVERIES = 0.02
SPIKE_ROWS = 10  # fewer than this differ from a spike's one value
SPIKE_SHARE = 0.1  # and less than this share of any class


def weighted(factors: Sequence[Factor], weights: Mapping[Name, float]) -> list[Factor]:
    """The factors with these weights on their columns. A column that is not named has the weight 1."""
    result = []
    for factor in factors:
        powers = []
        for columns in factor.groups():
            given = {float(weights.get(column, 1)) for column in columns}
            if len(given) > 1:
                unequal = message(
                    "{first} and {last} are in one factor, such as a block of counts or AODE's average; "
                    "give all its columns the same weight.",
                    first=quoted(columns[0]),
                    last=quoted(columns[-1]),
                )
                raise InputError(unequal, "feature_weights")
            powers.append(given.pop())
        result.append(replace(factor, powers=np.array(powers)))
    return result


def cases(rows: Rows, y: LabelEncoded, lines: int) -> tuple[Rows, LabelEncoded]:
    """The rows to fit weights on: all, or a seeded sample. Whole row weights become that many rows.

    These are held out singly, unless they are in groups, or many are copies that chance cannot explain.
    """
    most = int(np.clip(MAX_WEIGHTING_SCORES // (len(y.values) * max(lines, 1)), 200, MAX_WEIGHTING_ROWS))
    if y.weights is None or (y.weights % 1).any() or y.weights.sum() > 2**53:
        kept = sample_every_class(y.codes, most)
        chosen = y[kept]
    else:
        total = int(y.weights.sum())
        units = np.sort(np.random.default_rng(0).choice(total, min(total, most), replace=False))
        kept = np.searchsorted(y.weights.cumsum(), units, side="right")
        chosen = replace(y[kept], weights=None)
    groups = y.groups
    if groups is None and (column := repeated_id(rows, y)) is not None:
        groups = rows.coded(column).codes.astype(np.intp)
    if groups is not None and (groups := numbered(groups[kept])).max() + 1 >= FOLDS:
        rows, chosen = rows.take(kept), replace(chosen, groups=groups)
    else:
        rows, chosen = merge_copies(rows.take(kept), replace(chosen, groups=None), MANY_COPIES)
    return rows.labelled(chosen), chosen


def held_out_lines(
    count: Callable[[Rows, LabelEncoded], Sequence[Factor]],
    groups: Sequence[Sequence[Name]],
    rows: Rows,
    y: LabelEncoded,
    progress: Progress = quiet,
) -> Floats:
    """Each group of columns' log scores, (groups, K, n), from factors that were counted without the row's fold."""
    lines = np.zeros((len(groups), len(y.values), len(y)))
    place = {column: i for i, columns in enumerate(groups) for column in columns}
    fold = dealt(y, y.groups, FOLDS, 0)
    for held in np.unique(fold):
        progress(held / FOLDS)
        train, test = np.flatnonzero(fold != held), np.flatnonzero(fold == held)
        held_rows = rows.take(test)
        for factor in count(rows.take(train).labelled(y[train]), y[train]):
            for columns, scores in zip(factor.groups(), factor.group_scores(held_rows), strict=True):
                if columns[0] in place:
                    lines[place[columns[0]]][:, test] = scores
    return lines


def centred(lines: Floats) -> Floats:
    """Lines, (…, K, n), made finite, with each row's best class at 0. No posterior changes, but for a veto's."""
    top = lines.max(axis=-2, keepdims=True)
    lines = lines - np.where(np.isfinite(top), top, 0)
    lines[~np.isfinite(lines)] = VETO
    return np.maximum(lines, FURTHEST, out=lines)


def spikes(rows: Rows, y: LabelEncoded, numbers: Sequence[Name]) -> set[Name]:
    """The columns of numbers that have one value in nearly all of each class's rows.

    Held-out rows cannot judge the density of one. It is so narrow that another value, in a new row, would outvote all
    the other columns at any weight above 0.

    >>> ink = np.zeros((100, 1))
    >>> ink[7] = 255
    >>> spikes(Rows.of(ink), LabelEncoded(np.arange(100) % 2, ["a", "b"]), [0])
    {0}
    """
    if not numbers:
        return set()
    x = np.array([rows.numbers(name) for name in numbers], dtype=float)
    is_present = ~np.isnan(x)
    median = np.take_along_axis(np.sort(x), is_present.sum(axis=1, keepdims=True) // 2, axis=1)
    differs = is_present & (x != median)
    is_rare = differs.sum(axis=1) < SPIKE_ROWS
    membership = indicators(y.codes, len(y.values)).T
    shares = ratio(differs[is_rare] @ membership, is_present[is_rare] @ membership)
    return set(compress(compress(numbers, is_rare), shares.max(axis=1) < SPIKE_SHARE))


def spreads(lines: Floats, p: Floats | None = None) -> Floats:
    """The standard error of the loss's slope in each line's weight, at the posteriors p, or at even ones."""
    shares = 1 / lines.shape[1] if p is None else p
    variances = np.empty(len(lines))
    step = max(BLOCK_CELLS // max(lines[:1].size, 1), 1)
    for start in range(0, len(lines), step):
        check_cancelled()
        some = lines[start : start + step]
        deviations = some - (shares * some).sum(axis=1, keepdims=True)
        variances[start : start + step] = (shares * deviations**2).sum(axis=(1, 2))
    return np.sqrt(variances)


def chance_bar(z: Floats) -> float:
    """The z-score that a line must reach, by Benjamini and Hochberg's rule: lower where many reach it.

    >>> chance_bar(np.zeros(100)) > chance_bar(np.full(100, 5.0))
    True
    """
    bars = -ndtri(FALSE_DISCOVERIES * np.arange(1, len(z) + 1) / max(len(z), 1))
    passed = np.flatnonzero(np.sort(z)[::-1] >= bars)
    return float(bars[passed.max(initial=0)]) if len(z) else np.inf


@dataclass(frozen=True, eq=False)
class LogLoss:
    """The summed log loss of rows, as a function of the weights of their lines. It is convex.

    >>> loss = LogLoss.of(LabelEncoded(np.array([0, 1]), ["a", "b"]), np.log([0.5, 0.5]))
    >>> misleading = np.array([[[-9.0, 0], [0, -9]]])
    >>> loss.best_weights(misleading)
    array([0.])
    """

    truth: Ints
    row_weights: Floats
    log_prior: Floats  # (K, 1)

    @classmethod
    def of(cls, y: LabelEncoded, log_prior: Floats) -> Self:
        """For rows that all have a class."""
        weights = np.ones(len(y)) if y.weights is None else y.weights / y.weights.mean()
        return cls(y.codes.astype(np.intp), weights, np.maximum(log_prior, VETO)[:, None])

    def at(self, evidence: Floats) -> tuple[float, Floats]:
        """The loss and the posteriors, (K, n), when the lines add up to `evidence`."""
        scores = evidence + self.log_prior
        scores -= scores.max(axis=0)
        own = scores[self.truth, np.arange(len(self.truth))]
        p = np.exp(scores, out=scores)
        total = p.sum(axis=0)
        p /= total
        return float(self.row_weights @ (np.log(total) - own)), p

    @cached_property
    def _without_evidence(self) -> tuple[float, Floats]:
        return self.at(np.zeros((len(self.log_prior), len(self.truth))))

    def residuals(self, p: Floats) -> Floats:
        """The loss's slope in each score. It overwrites the posteriors."""
        p[self.truth, np.arange(len(self.truth))] -= 1
        p *= self.row_weights
        return p

    def alone(self, line: Floats) -> float:
        """The loss of one line at about its best weight, by a few of Newton's steps, halved where they overshoot."""
        weight = 0.0
        least, p = self._without_evidence
        p = p.copy()
        for _ in range(NEWTON_STEPS):
            mean = np.einsum("kn,kn->n", p, line)
            curvature = self.row_weights @ (np.einsum("kn,kn,kn->n", p, line, line) - mean**2)
            step = max(-np.vdot(self.residuals(p), line) / (curvature + PULL), -weight)
            if step**2 * curvature < 0.2:
                break
            loss, p = self.at((weight + step) * line)
            while loss > least and abs(step) > 1e-6:
                step /= 2
                loss, p = self.at((weight + step) * line)
            weight, least = weight + step, loss
        return least

    def chance_price(self, lines: Floats) -> Floats:
        """A price on each weight that keeps out the lines which, among so many, only chance makes look useful.

        It is high where few lines stand out, and fades where most do, since the weak ones are then probably real too.
        """
        p = self._without_evidence[1].copy()
        errors = spreads(lines, p)
        z = -ratio(lines.reshape(len(lines), p.size) @ self.residuals(p).ravel(), errors)
        bar = chance_bar(z)
        return np.where(z >= bar, 0, errors * bar * np.mean(z < bar) ** 2) if len(z) else z

    def best_weights(
        self,
        lines: Floats,
        start: Floats | None = None,
        price: Floats | float = 0.0,
        tolerance: float = 1e-6,
        progress: Progress = quiet,
    ) -> Floats:
        """The v ≥ 0 with the least loss + ½ PULL ‖v − CENTRE‖² + price · v, for lines of shape (lines, K, n)."""
        if not len(lines):
            return np.zeros(0)
        flat = lines.reshape(len(lines), -1)
        # In units of each line's spread the problem is well conditioned, whatever the families.
        scale = np.sqrt(spreads(lines) ** 2 / 4 + PULL)

        def objective(scaled: Floats) -> tuple[float, Floats]:
            progress(0)
            v = scaled / scale
            loss, p = self.at((v @ flat).reshape(lines.shape[1:]))
            loss += PULL / 2 * np.sum((v - CENTRE) ** 2) + np.sum(price * v)
            return loss, (flat @ self.residuals(p).ravel() + PULL * (v - CENTRE) + price) / scale

        first = np.zeros(len(lines)) if start is None else start * scale
        options = {"ftol": tolerance, "maxiter": 200}
        bounds = [(0, None)] * len(lines)
        return minimize(objective, first, jac=True, method="L-BFGS-B", bounds=bounds, options=options).x / scale


def fitted_weights(
    count: Callable[[Rows, LabelEncoded], Sequence[Factor]],
    factors: Sequence[Factor],
    rows: Rows,
    y: LabelEncoded,
    log_prior: Floats,
    progress: Progress,
) -> dict[Name, float]:
    """A weight for each column of the factors, which `count` makes again from any part of the rows."""
    groups = [columns for factor in factors for columns in factor.groups()]
    rows, y = cases(rows, y, len(groups))
    dropped = spikes(rows, y, [name for f in factors if isinstance(f.encoder, Numbers) for name in f.columns])
    groups = [columns for columns in groups if columns[0] not in dropped]
    lines = centred(held_out_lines(count, groups, rows, y, part_of(progress, 0, 2)))
    weights = LogLoss.of(y, log_prior).best_weights(lines, tolerance=1e-10, progress=part_of(progress, 1, 2))
    fitted = {column: float(v) for columns, v in zip(groups, weights, strict=True) for column in columns}
    return fitted | dict.fromkeys(dropped, 0.0)
