"""Models as w · x + b: their weights on the same terms, the sums behind them, and each row's log-odds."""

from collections.abc import Mapping
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from nbcore.coded.rows import Rows
from nbcore.factors.base import BLANK, UNSEEN
from nbcore.factors.pair import Pair
from nbcore.fitting.estimator import Classifier
from nbcore.fitting.weighting import weighted
from nbcore.linear import LinearForm, term_spreads
from nbcore.messages import message
from nbcore.model import NaiveBayes
from nbcore.posterior import TIE, difference, normalise
from nbcore.utils.arrays import Flags, Floats, Ints, Name, sample_rows

BIAS = message("b (the bias)")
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
    single.factors_ = model.column_factors()
    return single


def pair_scores(model: NaiveBayes, row: Rows) -> Floats:
    """What the pairs add to each class's score for one row."""
    pairs = (factor.log_likelihood(row)[:, 0] for factor in model.factors_ if isinstance(factor, Pair))
    return sum(pairs, np.zeros(len(model.classes_)))


def weight_latex(model: NaiveBayes, term: int, k: int) -> tuple[str, str]:
    """The formula of a term of `weights()`, and the same with class k's numbers put in."""
    for form in filter(None, (factor.linear() for factor in model.factors_)):
        if term < form.w.shape[1]:
            return form.formula, form.working(term, k)
        term -= form.w.shape[1]
    raise IndexError(term)


def nearest_linear(model: NaiveBayes) -> dict[Name, str]:
    """For each column whose family has no linear form, the nearest that has."""
    return {name: "gaussian" for factor in model.factors_ if not factor.linear() for name in factor.columns}


def offsets(model: NaiveBayes) -> Floats:
    """Each term's part of b: (K, terms). With the log prior they add up to b."""
    parts = [linear.offset for factor in model.factors_ if (linear := factor.linear())]
    return np.hstack([np.empty((len(model.classes_), 0)), *parts])


@dataclass(frozen=True, eq=False)
class DotProduct:
    """w · φ(x) + b for one row. A blank or unseen feature gives up its terms and its part of b.

    >>> model = NaiveBayes().fit(pd.DataFrame({"x": [0, 0, 1, 1]}), list("aabb"))
    >>> np.exp(DotProduct.of(model, model.weights(), {"x": 1}).log_proba).round(2).tolist()
    [0.25, 0.75]
    """

    x: Floats
    weights: Floats  # (K, terms)
    bias: Floats
    prior: Floats
    pairs: Floats  # what any pairs of columns add to each class's score

    @classmethod
    def of(cls, model: NaiveBayes, form: LinearForm, row: Mapping[Name, Any] | Rows) -> "DotProduct":
        """`form` is that of the model without its pairs."""
        row = model.read_row(row)
        pairs = pair_scores(model, row)
        model = without_pairs(model)
        gone = {line.column for line in model.evidence(row) if line.left_out in (BLANK, UNSEEN) and line.word is None}
        kept = ~form.terms["column"].isin(gone).to_numpy()
        basis = form.basis(row)
        x = np.where(kept, (basis.toarray() if sparse.issparse(basis) else basis.to_numpy())[0], 0)
        return cls(x, form.weights, model.log_prior + offsets(model)[:, kept].sum(axis=1), model.prior, pairs)

    @property
    def products(self) -> Floats:
        """Each w × φ(x), as (K, terms)."""
        with np.errstate(over="ignore", invalid="ignore"):
            return np.where(self.x != 0, self.weights, 0) * self.x

    @property
    def scores(self) -> Floats:
        """w · φ(x) + b in each class, with what the pairs add."""
        with np.errstate(over="ignore", invalid="ignore"):
            return self.products.sum(axis=1) + self.bias + self.pairs

    @property
    def log_proba(self) -> Floats:
        """The logarithm of the scores' softmax."""
        return normalise(self.scores[:, None], self.prior)[0]

    def agrees_with(self, log_proba: Floats) -> bool:
        """Whether it gives this posterior, to six places."""
        return bool(np.allclose(np.exp(self.log_proba), np.exp(log_proba), atol=1e-6))

    def largest(self, most: int) -> tuple[Ints, Ints]:
        """The terms to list: all if they fit, or else those that differ most by class. Then the others in use."""
        if len(self.x) <= most:
            return np.arange(len(self.x)), np.zeros(0, int)
        used = np.flatnonzero(self.x)
        order = used[np.argsort(-np.ptp(self.products[:, used], axis=0), kind="stable")]
        return np.sort(order[:most]), order[most:]

    def columns(self, classes: list[int], k: int, j: int) -> "DotProduct":
        """The same sums for some classes, and then for the log-odds of k against j."""

        def stacked(part: Floats) -> Floats:
            return np.array([*part[classes], part[k] - part[j]])

        return DotProduct(self.x, stacked(self.weights), stacked(self.bias), self.prior, stacked(self.pairs))


def log_odds(model: Classifier, rows: Rows, k: int, j: int) -> Floats:
    """log p(k | x) − log p(j | x) of each row: ±∞ where one class is ruled out, and NaN where both are."""
    joint = model.joint_log_likelihood(rows)
    return difference(joint[k], joint[j])


@dataclass(frozen=True)
class Agreement:
    """How two models' log-odds compare, on the rows where both are defined.

    >>> Agreement.of(np.array([4, -np.inf, 2, np.nan]), np.array([1, -2, -3, 9]))
    Agreement(rows=3, same_side=2, first_size=4.0, second_size=2.0)
    """

    rows: int
    same_side: int  # a tie is a side of its own
    first_size: float  # the median of |log-odds|
    second_size: float

    @classmethod
    def of(cls, first: Floats, second: Floats) -> "Agreement":
        """Compare the two, row by row."""
        both = np.array([first, second])
        both = both[:, ~np.isnan(both).any(axis=0)]
        if not both.size:
            return cls(0, 0, np.nan, np.nan)
        sides = np.sign(both) * (np.abs(both) > TIE)
        sizes = np.median(np.abs(both), axis=1).tolist()
        return cls(both.shape[1], int((sides[0] == sides[1]).sum()), *sizes)
