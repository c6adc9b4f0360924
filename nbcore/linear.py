"""Naive Bayes as a linear classifier: log p(k, x) = w_k · φ(x) + b_k, up to a part that all classes share."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from nbcore.coded.rows import Rows
from nbcore.encoders.base import Encoder, describe_terms
from nbcore.encoders.levels import MissingPart, design_apart
from nbcore.utils.arrays import Floats, Matrix, side_by_side


@dataclass(frozen=True, eq=False)
class LinearForm:
    """For complete rows and finite weights, softmax(basis(X) @ w.T + b) is the model's posterior."""

    classes: Sequence[Any]
    terms: pd.DataFrame  # see `describe_terms`
    weights: Floats  # (K, terms)
    bias: Floats
    parts: Sequence[Callable[[Rows], Matrix]]
    encoders: Sequence[Encoder]  # of each part
    read: Callable[[Any], Rows]

    @cached_property
    def w(self) -> pd.DataFrame:
        """The weights, as classes × terms."""
        return pd.DataFrame(self.weights, index=self.classes, columns=self.terms["term"].rename(None))

    @cached_property
    def b(self) -> pd.Series:
        """The bias of each class."""
        return pd.Series(self.bias, index=self.classes, name="b")

    def basis(self, X: Any) -> Matrix:
        """φ(x), rows × terms: a DataFrame, or a sparse array if the model has a bag or a column of many levels."""
        rows = self.read(X)
        matrix = side_by_side([part(rows) for part in self.parts], len(rows))
        if sparse.issparse(matrix):
            return matrix
        return pd.DataFrame(matrix, columns=self.w.columns, index=X.index if isinstance(X, pd.DataFrame) else None)


def weighted_sums(form: LinearForm, X: Any, w: Floats) -> Floats:
    """`form.basis(X) @ w`, in memory that grows only with the table."""
    x, missing = _basis_apart(form, X)
    used = np.flatnonzero(w)  # the square of a huge number is infinite, and 0 × ∞ would spoil the sum
    sums = x[:, used] @ w[used]
    return sums + missing.scores(w) if missing else sums


def term_spreads(form: LinearForm, X: Any) -> Floats:
    """The standard deviation of each column of `form.basis(X)`, in memory that grows only with the table."""
    x, missing = _basis_apart(form, X)
    mean = x.mean(axis=0)
    square = (x * x).mean(axis=0)
    if missing:
        evenly = np.full(x.shape[0], 1 / x.shape[0])
        mean += missing.totals(evenly)
        square += missing.totals(evenly, power=2)
    return np.sqrt(np.maximum(square - mean**2, 0))


def _basis_apart(form: LinearForm, X: Any) -> tuple[Matrix, MissingPart | None]:
    rows = form.read(X)
    parts, missing = design_apart(form.encoders, rows, form.parts)
    return side_by_side(parts, len(rows)), missing


def join_terms(parts: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """All blocks' terms. A word that two columns share, or that is also a column's name, gains its column's name."""
    terms = pd.concat(parts or [describe_terms([], [], [], "")], ignore_index=True).infer_objects()
    for field in ("term", "label"):
        if not terms[field].is_unique:
            clash = terms[field].duplicated(keep=False) & (terms["term"] != terms["column"])
            longer = terms[field].astype(str) + " (" + terms["column"].astype(str) + ")"
            terms[field] = np.where(clash, longer, terms[field])
    return terms
