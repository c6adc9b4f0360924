"""Bayes' rule, p(k | x) = p(k, x) / Σ_j p(j, x), from joint log-likelihoods (K, n); and the class that wins."""

from collections.abc import Iterator

import numpy as np

from nbcore.utils.arrays import Flags, Floats, Ints, log, spans

TIE = 1e-9  # log posteriors closer than this differ by rounding alone


def ruled_out(joint: Floats) -> Flags:
    """The rows in which every class has probability 0, so that the posterior is 0/0."""
    return np.isneginf(joint.max(axis=0))


def normalise(joint: Floats, prior: Floats) -> Floats:
    """log p(k | x) by log-sum-exp, as (n, K)."""
    log_proba = np.empty_like(joint)
    for span, scores in _shifted(joint, prior):
        np.subtract(scores, np.log(np.exp(scores).sum(axis=0)), out=log_proba[:, span])
    return log_proba.T


def probabilities(joint: Floats, prior: Floats) -> Floats:
    """p(k | x), as (n, K): the exponential of `normalise`, at half the cost. It overwrites `joint`."""
    for span, scores in _shifted(joint, prior):
        np.divide(np.exp(scores, out=scores), scores.sum(axis=0), out=joint[:, span])
    return joint.T


def _shifted(joint: Floats, prior: Floats) -> Iterator[tuple[slice, Floats]]:
    """Blocks of scores, with each row's best moved to 0. A row that rules out every class gets the prior."""
    for span in spans(joint.shape[1], len(joint)):
        scores = joint[:, span]
        top = scores.max(axis=0)
        if top.min() == -np.inf:
            scores = np.where(top == -np.inf, log(prior)[:, None], scores)
            top = scores.max(axis=0)
        yield span, scores - top


def leaders(log_proba: Floats) -> Flags:
    """Which classes share first place in each row: (n, K)."""
    return log_proba >= log_proba.max(axis=-1, keepdims=True) - TIE


def decide(log_proba: Floats) -> Ints:
    """The most probable class of each row; a tie goes to the first."""
    return leaders(log_proba).argmax(axis=-1)


def least_to_reach(threshold: float | Floats) -> Floats:
    """The log probability from which a threshold counts as reached, wherever one is used."""
    return log(threshold) - TIE


def decide_at(log_proba: Floats, k: int, threshold: float) -> Ints:
    """Of two classes, k wherever its probability is at least the threshold."""
    return np.where(log_proba[..., k] >= least_to_reach(threshold), k, 1 - k)


def difference(first: Floats, second: Floats) -> Floats:
    """first − second, where ∞ − ∞ is NaN and means "undefined"."""
    with np.errstate(invalid="ignore"):
        return first - second
