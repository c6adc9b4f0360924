"""Two models' weights on the same terms, so that they can share an axis."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from nbcore.arrays import Flags, Floats, Ints, Name, sample_rows
from nbcore.factors.base import BLANK, UNSEEN, Factor
from nbcore.linear import LinearForm
from nbcore.model import NaiveBayes
from nbcore.rows import Rows

BIAS = "b (the bias)"


@dataclass(frozen=True, eq=False)
class Terms:
    """A change of terms that alters no prediction: each feature's levels centred, and numbers perhaps standardised."""

    frame: pd.DataFrame
    levels: list[Ints]  # the indicators of each feature
    numbers: list[tuple[int, int | None, float, float]]  # the terms x and x², and the column's mean and deviation

    @classmethod
    def of(cls, form: LinearForm, rows: Rows | None = None) -> "Terms":
        """With rows, numbers are measured in those rows' standard deviations from their mean."""
        role, column = form.terms["role"].to_numpy(), form.terms["column"].to_numpy()
        levels: list[Ints] = [
            np.flatnonzero((role == "level") & (column == name)) for name in pd.unique(column[role == "level"])
        ]
        squares, numbers = {column[t]: int(t) for t in np.flatnonzero(role == "square")}, []
        if rows is None:
            return cls(form.terms, levels, [])
        for t in np.flatnonzero(role == "number"):
            x = pd.Series(rows.numbers(column[t]))
            if x.std(ddof=0) > 0:
                numbers.append((int(t), squares.get(column[t]), x.mean(), x.std(ddof=0)))
        return cls(form.terms, levels, numbers)

    @cached_property
    def role(self) -> np.ndarray:
        return self.frame["role"].to_numpy()

    @cached_property
    def labels(self) -> pd.Index:
        """Of the terms that `restate` gives."""
        return pd.Index([*self.frame["label"].tolist(), BIAS])

    def align(self, other: LinearForm) -> tuple[Floats, Flags]:
        """Another model's weights on these terms, with 0 for those it lacks, and which it has."""
        position = pd.Index(other.terms["label"]).get_indexer(self.frame["label"])
        return np.pad(other.weights, ((0, 0), (0, 1)))[:, position], position >= 0

    def spread(self, form: LinearForm, rows: Rows, most: int = 2000) -> Floats:
        """Each term's standard deviation over some of the rows; 1 for those of a standardised number."""
        basis = form.basis(rows.take(sample_rows(len(rows), most)))
        basis = basis if sparse.issparse(basis) else basis.to_numpy()
        spread = np.sqrt(np.maximum((basis * basis).mean(axis=0) - basis.mean(axis=0) ** 2, 0))
        spread[[t for term in self.numbers for t in term[:2] if t is not None]] = 1
        return spread

    def restate(self, w: Floats, b: Floats, finite: Any) -> Floats:
        """Weights (…, terms) and biases (…) in the new terms, with b appended as a last term.

        Levels are centred over those that `finite` marks, so that an infinite weight does not swallow the others.
        """
        w, b = w.copy(), b.copy()
        with np.errstate(invalid="ignore"):
            for group in self.levels:
                counted = finite[..., group]
                offset = np.where(counted, w[..., group], 0).sum(axis=-1) / np.maximum(counted.sum(axis=-1), 1)
                w[..., group] -= offset[..., None]
                b += offset
            for t, square, mean, sd in self.numbers:
                curve = 0 if square is None else w[..., square].copy()
                b += w[..., t] * mean + curve * mean**2
                w[..., t] = (w[..., t] + 2 * curve * mean) * sd
                if square is not None:
                    w[..., square] = curve * sd**2
        return np.concatenate([w, b[..., None]], axis=-1)


def locate(model: NaiveBayes, term: int) -> tuple[Factor, int]:
    """The factor that a term of `weights()` comes from, and its place there."""
    for factor in model.factors_:
        if term < (size := len(factor.terms())):
            return factor, term
        term -= size
    raise IndexError(term)


def offsets(model: NaiveBayes) -> Floats:
    """Each term's part of b: (K, terms). With the log prior they add up to b."""
    parts = [linear.offset for factor in model.factors_ if (linear := factor.linear())]
    return np.hstack([np.empty((len(model.classes_), 0)), *parts])


def dot_product(model: NaiveBayes, form: LinearForm, row: Mapping[Name, Any]) -> tuple[Floats, Floats, Floats]:
    """φ(x), each w × φ(x) as (K, terms), and b. A blank or unseen feature gives up its terms and its part of b."""
    lines = model.evidence(row)
    gone = {line.column for line in lines if line.left_out in (BLANK, UNSEEN) and line.word is None}
    kept = ~form.terms["column"].isin(gone).to_numpy()
    basis = form.basis(Rows.one(row, model.columns_))
    x = (basis.toarray() if sparse.issparse(basis) else basis.to_numpy())[0] * kept
    return x, np.where(x != 0, form.weights, 0) * x, model.log_prior + offsets(model)[:, kept].sum(axis=1)
