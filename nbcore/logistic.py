"""Softmax regression with an L2 penalty on standardised inputs, on the same terms as naive Bayes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import count
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.optimize import minimize

from nbcore.coded.rows import LabelEncoded, Rows
from nbcore.encoders.base import Encoder
from nbcore.encoders.levels import MissingPart, design_apart
from nbcore.encoders.numbers import Numbers
from nbcore.encoders.signed import SignedBag
from nbcore.factors.plan import encoders
from nbcore.fitting.estimator import Classifier
from nbcore.linear import LinearForm, join_terms
from nbcore.messages import message
from nbcore.settings import require
from nbcore.utils.arrays import Floats, Ints, Matrix, Name, indicators, ratio, side_by_side, standardised
from nbcore.utils.progress import Progress

USUAL_STEPS = 50  # progress stands at a half after this many
MANY_WEIGHTS = 20_000  # beyond which remembering many steps costs L-BFGS more than it saves


@dataclass(eq=False, repr=False)
class LogisticRegression(Classifier):
    """Minimises C × Σ log loss + ½‖w‖², as scikit-learn does.

    C: the larger it is, the weaker the penalty on the weights.
    tol, max_iter: fitting stops when the largest gradient of the mean loss is below tol, or after max_iter steps.
    The other arguments say how the columns are read, and are those of `NaiveBayes`.

    >>> LogisticRegression().fit([[1], [2], [8], [9]], list("aabb")).predict([[3], [7]]).tolist()
    ['a', 'b']
    """

    C: float = 1.0
    families: Any = None
    text: Any = None
    tfidf: bool = False
    bins: Any = 4
    lowercase: bool = True
    word_pairs: bool = False
    min_count: int = 1
    max_words: int | None = None
    gap_levels: Sequence[Name] | None = None
    tol: float = 1e-7  # on the largest gradient of the mean loss
    max_iter: int = 1000
    stop_words: Sequence[str] | None = None
    segment: bool = False

    @classmethod
    def like(cls, model: Classifier, **options: Any) -> "LogisticRegression":
        """One that reads the columns as another model does."""
        return cls(**{k: v for k, v in model.get_params().items() if k in LogisticRegression.__annotations__} | options)

    def _learn(self, rows: Rows, y: LabelEncoded, progress: Progress) -> None:
        require("C", self.C, 1e-100, 1e100)
        require("tol", self.tol, 0)
        require("max_iter", self.max_iter, 1, whole=True)
        self.encoders_ = self._encoders(rows)
        parts, missing = design_apart(self.encoders_, rows)
        # Dense terms are centred and scaled outright, so that neither timestamps nor extreme units cost precision.
        self.origins_ = [np.zeros(part.shape[1]) if sparse.issparse(part) else part.mean(axis=0) for part in parts]
        self.units_ = [
            encoder.unit if isinstance(encoder, Numbers) else np.ones(part.shape[1])
            for encoder, part in zip(self.encoders_, parts, strict=True)
        ]
        x = self._centred(parts, len(rows))
        kept, most_steps = self._effort(x, y)
        loss = _Loss(x if len(kept) == x.shape[1] else x[:, kept], missing and missing.of_terms(kept), y, self.C)
        memory = 20 if loss.start().size <= MANY_WEIGHTS else 5
        options = {"gtol": self.tol, "ftol": 1e-15, "maxiter": most_steps, "maxcor": memory}
        steps = count(1)

        def report(theta: Floats) -> None:
            step = next(steps)
            progress(max(step / most_steps, step / (step + USUAL_STEPS)))

        result = minimize(loss, loss.start(), jac=True, method="L-BFGS-B", options=options, callback=report)
        w, self.b_ = loss.unpack(result.x)
        self.w_ = np.zeros((len(w), x.shape[1]), order="F")  # or each product with sparse rows would copy it
        self.w_[:, kept] = w
        if len(y.values) == 2:
            self.w_, self.b_ = np.vstack([0 * self.w_, self.w_]), np.append(0, self.b_)
        self.prior_ = y.totals() / y.totals().sum()
        self.n_iter_ = int(result.nit)
        self.converged_ = bool(np.abs(result.jac).max() <= max(self.tol, 1e-5))
        if not self.converged_:
            self.notes_.append(
                message(
                    "Logistic regression did not converge in {steps:,} steps; lower C.",
                    steps=int(result.nit),
                    id="logistic-unconverged",
                )
            )

    def _effort(self, x: Matrix, y: LabelEncoded) -> tuple[Ints, int]:
        """The terms that get a weight, and the most steps to take."""
        return np.arange(x.shape[1]), self.max_iter

    def _encoders(self, rows: Rows) -> list[Encoder]:
        """Those of naive Bayes, but that a sparse matrix's numbers need not be counts."""
        settings = self.settings_
        counted = [name for name, family in settings.families.items() if family == "multinomial"]
        if not rows.is_sparse or settings.tfidf or not counted:
            return [encoder for _, encoder in encoders(settings, rows)]
        others = {name: family for name, family in settings.families.items() if family != "multinomial"}
        block = SignedBag(name="counts", columns=counted, items=pd.Index(counted, tupleize_cols=False))
        return [block, *(encoder for _, encoder in encoders(replace(settings, families=others), rows))]

    def _centred(self, parts: list[Matrix], n: int) -> Matrix:
        for part, origin, unit in zip(parts, self.origins_, self.units_, strict=True):
            if not sparse.issparse(part):
                standardised(part, origin, unit, out=part)
        return side_by_side(parts, n)

    @property
    def prior(self) -> Floats:
        return self.prior_

    def joint_log_likelihood(self, rows: Rows) -> Floats:
        parts, missing = design_apart(self.encoders_, rows)
        scores = self.w_ @ self._centred(parts, len(rows)).T + self.b_[:, None]
        return scores + missing.scores(self.w_) if missing else scores

    def weights(self) -> LinearForm:
        """In the columns' own units. With two classes, the first class's are zeros.

        >>> from nbcore import LogisticRegression, load_example
        >>> X, y = load_example("tennis")
        >>> LogisticRegression().fit(X, y).weights().b.index.tolist()
        ['No', 'Yes']
        """
        self._require_fit()
        w = self.w_ / np.concatenate([[], *self.units_])
        b = self.b_ - w @ np.concatenate([[], *self.origins_])
        terms = join_terms([encoder.terms() for encoder in self.encoders_])
        parts: list[Callable[[Rows], Matrix]] = [encoder.design for encoder in self.encoders_]
        return LinearForm(self.classes_.tolist(), terms, w, b, parts, self.encoders_, self.read)

    def _centred_weights(self) -> tuple[Floats, list[tuple[Encoder, Floats]]]:
        """The intercepts, and each encoder's weights in its own units, for numbers measured from their mean."""
        intercepts = self.b_.copy()
        parts = []
        start = 0
        for encoder, origin, unit in zip(self.encoders_, self.origins_, self.units_, strict=True):
            w = self.w_[:, start : start + len(unit)] / unit
            intercepts -= w @ (origin - encoder.mean if isinstance(encoder, Numbers) else origin)
            parts.append((encoder, w))
            start += len(unit)
        return intercepts, parts

    def parameters(self) -> int:
        """Free numbers: one class's weights follow from the others'.

        >>> from nbcore import LogisticRegression, load_example
        >>> X, y = load_example("tennis")
        >>> LogisticRegression().fit(X[["Wind"]], y).parameters()  # one weight, and b
        2
        """
        return (len(self.w_) - 1) * (self.w_.shape[1] + 1)


class _Loss:
    """The mean penalised log loss and its gradient. Standardising is folded into the weights, so x stays sparse."""

    def __init__(self, x: Matrix, missing: MissingPart | None, y: LabelEncoded, C: float) -> None:
        self.x = x
        self.missing = missing
        self.transposed = x.T.tocsr() if sparse.issparse(x) else x.T
        self.binary = len(y.values) == 2
        self.weights = np.ones(len(y)) if y.weights is None else y.weights
        self.n = self.weights.sum()
        self.truth = indicators(y.codes, len(y.values), y.weights)[int(self.binary) :]
        self.penalty = 1 / (C * self.n)
        self.mean = self.transposed @ self.weights / self.n
        if sparse.issparse(x):
            square = self.transposed.power(2) @ self.weights / self.n
        else:
            square = np.einsum("ij,ij,i->j", x, x, self.weights) / self.n
        if missing:
            self.mean += missing.totals(self.weights) / self.n
            square += missing.totals(self.weights, power=2) / self.n
        variance = square - self.mean**2
        self.scale = ratio(1, np.sqrt(np.where(variance > 1e-13 * square, variance, 0)))

    def start(self) -> Floats:
        return np.zeros(len(self.truth) * (len(self.mean) + 1))

    def unpack(self, theta: Floats) -> tuple[Floats, Floats]:
        table = theta.reshape(len(self.truth), -1)
        w = table[:, 1:] * self.scale
        return w, table[:, 0] - w @ self.mean

    def __call__(self, theta: Floats) -> tuple[float, Floats]:
        w, b = self.unpack(theta)
        scores = np.ascontiguousarray(w @ self.transposed if isinstance(self.x, np.ndarray) else (self.x @ w.T).T)
        scores += b[:, None]
        if self.missing:
            scores += self.missing.scores(w)
        loss = -np.vdot(scores, self.truth)
        top = np.maximum(scores[0], 0) if self.binary else scores.max(axis=0)
        scores -= top
        p = np.exp(scores, out=scores)
        total = p[0] + np.exp(-top) if self.binary else p.sum(axis=0)
        loss += self.weights @ (top + np.log(total))
        p *= self.weights / total
        p -= self.truth
        table = theta.reshape(len(p), -1)
        gradient = np.empty_like(table)
        gradient[:, 0] = p.sum(axis=1) / self.n
        slope = (p @ self.x if isinstance(self.x, np.ndarray) else (self.transposed @ p.T).T) / self.n
        if self.missing:
            slope += self.missing.totals(p) / self.n
        gradient[:, 1:] = (slope - gradient[:, :1] * self.mean) * self.scale + self.penalty * table[:, 1:]
        return loss / self.n + self.penalty / 2 * np.vdot(table[:, 1:], table[:, 1:]), gradient.ravel()
