"""Several models' weights on the same terms, so that they can share an axis."""

from collections.abc import Mapping
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from nbcore.arrays import Flags, Floats, Ints, Name, sample_rows
from nbcore.factors.pair import Pair
from nbcore.linear import LinearForm, term_spreads
from nbcore.messages import label
from nbcore.model import NaiveBayes
from nbcore.posterior import difference
from nbcore.rows import Rows
from nbcore.weighting import weighted

BIAS = label("b (the bias)")
HUGE = 1e6  # stands in for ∞ where terms are only ranked


@dataclass(frozen=True, eq=False)
class Terms:
    """A change of terms that alters no prediction: each feature's levels centred, and numbers perhaps standardised.

    >>> from nbcore import load_example
    >>> form = NaiveBayes().fit(*load_example("scottish")).weights()
    >>> terms = Terms.of(form)
    >>> terms.labels[0], float(np.exp(terms.between(form, form.weights, form.bias, k=1, j=0)[0]).round(2))
    ('shortbread', 8.0)
    """

    frame: pd.DataFrame
    levels: list[Ints]  # the indicators of each feature
    numbers: Ints  # the terms that are standardised
    squares: Ints  # the x² term of each, or −1
    means: Floats
    deviations: Floats

    @classmethod
    def of(cls, form: LinearForm, rows: Rows | None = None) -> "Terms":
        """With rows, numbers are measured in those rows' standard deviations from their mean."""
        role = form.terms["role"].to_numpy()
        column = form.terms["column"].to_numpy()
        levels: dict[Name, list[int]] = {}
        for term in np.flatnonzero(role == "level"):
            levels.setdefault(column[term], []).append(int(term))
        square_of = {column[term]: term for term in np.flatnonzero(role == "square")}
        numbers = np.flatnonzero(role == "number") if rows is not None else np.zeros(0, int)
        moments = [_moments(rows.numbers(name)) for name in column[numbers]] if rows is not None else []
        means, deviations = np.reshape(moments, (-1, 2)).T
        varies = np.isfinite(deviations) & (deviations > 0)
        numbers = numbers[varies]
        squares = np.array([square_of.get(name, -1) for name in column[numbers]], dtype=int)
        groups = [np.array(group) for group in levels.values()]
        return cls(form.terms, groups, numbers, squares, means[varies], deviations[varies])

    @cached_property
    def role(self) -> np.ndarray:
        """Each term's role; see `describe_terms`."""
        return self.frame["role"].to_numpy()

    @cached_property
    def labels(self) -> pd.Index:
        """Of the terms that `restate` gives."""
        return pd.Index([*self.frame["label"].tolist(), BIAS], dtype=object)

    def align(self, other: LinearForm) -> tuple[Floats, Flags]:
        """Another model's weights on these terms, with 0 for those it lacks, and which it has."""
        position = pd.Index(other.terms["label"]).get_indexer(self.frame["label"])
        return np.pad(other.weights, ((0, 0), (0, 1)))[:, position], position >= 0

    @np.errstate(over="ignore", invalid="ignore")
    def spread(self, form: LinearForm, rows: Rows, most: int = 2000) -> Floats:
        """Each term's standard deviation over some of the rows; 1 for those of a standardised number."""
        spread = term_spreads(form, rows.take(sample_rows(len(rows), most)))
        spread[self.numbers] = 1
        spread[self.squares[self.squares >= 0]] = 1
        return spread

    @np.errstate(over="ignore", invalid="ignore")
    def restate(self, w: Floats, b: Floats, finite: Any) -> Floats:
        """Weights (…, terms) and biases (…) in the new terms, with b appended as a last term.

        Levels are centred over those that `finite` marks, so that an infinite weight does not swallow the others.
        """
        w = w.copy()
        for group in self.levels:
            counted = finite[..., group]
            offset = np.where(counted, w[..., group], 0).sum(axis=-1) / np.maximum(counted.sum(axis=-1), 1)
            w[..., group] -= offset[..., None]
            b = b + offset
        squared = self.squares >= 0
        slope = w[..., self.numbers]
        curve = np.where(squared, w[..., self.squares], 0)
        b = b + ((slope + curve * self.means) * self.means).sum(axis=-1)
        w[..., self.numbers] = (slope + 2 * curve * self.means) * self.deviations
        w[..., self.squares[squared]] = (curve * self.deviations * self.deviations)[..., squared]
        return np.concatenate([w, np.asarray(b)[..., None]], axis=-1)

    def between(self, form: LinearForm, w: Floats, b: Floats, k: int, j: int | None = None) -> Floats:
        """Class k's weights, or their difference from class j's, restated. w is (…, K, terms), and b is (…, K).

        `form` is the naive Bayes model that all are compared with: its finite weights decide the centring.
        """
        if j is None:
            return self.restate(w[..., k, :], b[..., k], np.isfinite(form.weights[k]))
        finite = np.isfinite(form.weights[[k, j]]).all(axis=0)
        return self.restate(difference(w[..., k, :], w[..., j, :]), difference(b[..., k], b[..., j]), finite)


@np.errstate(over="ignore", invalid="ignore")
def _moments(x: Floats) -> tuple[float, float]:
    x = x[~np.isnan(x)].astype(float)
    return (x.mean(), x.std()) if len(x) else (0, 0)


def most_moving(weights: Floats, spread: Floats, most: int) -> Ints:
    """The terms with the largest |weight| × spread, largest first: a large weight on a very rare word matters little.

    >>> most_moving(np.array([9.0, -2, np.inf]), np.array([0.01, 1, 1]), 2).tolist()
    [2, 1]
    """
    size = np.abs(np.nan_to_num(weights, nan=0, posinf=HUGE, neginf=HUGE))
    return np.argsort(-size * np.nan_to_num(spread, nan=0, posinf=HUGE), kind="stable")[:most]


def class_range(weights: Floats) -> Floats:
    """How far each term's weight differs between classes, from (K, terms)."""
    return np.ptp(np.nan_to_num(weights, posinf=HUGE, neginf=-HUGE), axis=0)


def against_median(weights: Floats) -> Floats:
    """Each class's weights, (K, terms), less those of the median class, made finite."""
    finite = np.nan_to_num(weights, posinf=HUGE, neginf=-HUGE)
    return finite - np.median(finite, axis=0)


def reweighted(model: NaiveBayes, weights: Mapping[Name, float]) -> NaiveBayes:
    """A copy of a model without pairs, with these feature weights in place of its own. Other columns have 1.

    >>> model = NaiveBayes().fit(pd.DataFrame({"x": [0, 0, 1, 1]}), list("aabb"))
    >>> np.exp(reweighted(model, {"x": 2}).weights().w["x"]).round(2).to_dict()
    {'a': 0.11, 'b': 9.0}
    """
    other = copy(model).set_params(feature_weights=dict(weights))
    other.settings_ = replace(model.settings_, feature_weights=dict(weights))
    other.factors_ = weighted(model.factors_, weights)
    return other


def without_pairs(model: NaiveBayes) -> NaiveBayes:
    """The part of a model that has one factor for each column. A pair's line is added to it, and changes none of it."""
    if not model.settings_.pairs:
        return model
    single = copy(model)
    single.settings_ = replace(model.settings_, pairs=None)
    single.factors_ = [factor for factor in model.factors_ if not isinstance(factor, Pair)]
    return single


def pair_scores(model: NaiveBayes, row: Rows) -> Floats:
    """What the pairs add to each class's score for one row."""
    pairs = (factor.scores(row)[:, 0] for factor in model.factors_ if isinstance(factor, Pair))
    return sum(pairs, np.zeros(len(model.classes_)))
