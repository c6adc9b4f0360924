"""Names for the array types, and the few array operations that every family needs."""

from collections.abc import Iterator, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from nbcore.utils.progress import check_cancelled

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.integer[Any]]
Flags: TypeAlias = NDArray[np.bool_]
Matrix: TypeAlias = Any  # a dense array or a CSR array, rows × terms
Name: TypeAlias = Any  # a column's name: any label that pandas allows

BLOCK_CELLS = 1 << 17  # a megabyte of floats, which stays in the processor's cache
FAR = 1e100  # in units of a column's spread; further out, squares would overflow


def log(p: Any) -> Floats:
    """The logarithm, with log 0 = −∞ exactly and no warning."""
    with np.errstate(divide="ignore"):
        return np.log(p)


def as_objects(values: Sequence[Any]) -> NDArray[np.object_]:
    """One cell for each value, even if it is a tuple."""
    return np.fromiter(values, dtype=object, count=len(values))


def ratio(top: Any, bottom: Any, otherwise: Any = 0.0) -> Floats:
    """top / bottom where bottom is positive."""
    positive = np.greater(bottom, 0)
    if positive.all():
        return np.asarray(top / bottom)
    return np.where(positive, top / np.where(positive, bottom, 1), otherwise)


def standardised(x: Floats, origin: Any, unit: Any, out: Floats | None = None) -> Floats:
    """(x − origin) / unit, and no further out than FAR."""
    with np.errstate(over="ignore"):
        z = np.subtract(x, origin, out=out)
        z /= unit
    return np.clip(z, -FAR, FAR, out=z)


def n_log_n(n: Any) -> Floats:
    """n log n, with 0 log 0 = 0: several times quicker than scipy.special.xlogy, and safe a rounding below 0."""
    return n * np.log(np.maximum(n, 1e-300))


def times(weight: Any, logs: Floats) -> Floats:
    """weight × logs, where a weight of 0 lifts even a veto: 0 × ∞ = 0."""
    return np.where(np.equal(weight, 0), 0, logs) * weight


def quantiles(x: Floats, shares: Any, weights: Floats | None = None) -> Floats:
    """Quantiles of sorted numbers, as if each stood as often as its weight says.

    >>> quantiles(np.array([1.0, 2, 9]), [0.5], np.array([1.0, 1, 2]))
    array([5.5])
    """
    if weights is None:
        return np.quantile(x, shares)
    ends = weights.cumsum() / min(weights.mean(), 1)  # weights that are shares of 1 stand for as many rows as there are
    place = np.asarray(shares) * (ends[-1] - 1)
    below, above = (x[np.searchsorted(ends[:-1], np.floor(place) + step, side="right")] for step in (0, 1))
    return below + (place % 1) * (above - below)


def indicators(codes: Ints, size: int, weights: Floats | None = None) -> Floats:
    """One row of 0s and 1s for each code, (size, n); with weights, those in place of the 1s."""
    marks = codes == np.arange(size)[:, None]
    return marks.astype(float) if weights is None else marks * weights


def spans(n: int, width: int) -> Iterator[slice]:
    """Cut n rows of this width into pieces that fit the cache."""
    step = max(512, BLOCK_CELLS // max(width, 1))
    for start in range(0, n, step):
        check_cancelled()
        yield slice(start, min(start + step, n))


def blocks(
    columns: Sequence[NDArray[Any]] | Floats, depth: int = 1, origin: Floats | None = None
) -> Iterator[tuple[slice, Floats]]:
    """The columns side by side, each less its origin, a span of rows at a time, as fresh (columns, rows) blocks.

    `depth` is how many numbers the caller makes from each cell.
    """
    origins = np.zeros(len(columns)) if origin is None else origin
    for span in spans(len(columns[0]), len(columns) * depth):
        if isinstance(columns, np.ndarray):
            yield span, columns[:, span] - origins[:, None]
            continue
        block = np.array([column[span] for column in columns], dtype=float)
        block -= origins[:, None]
        yield span, block


def side_by_side(parts: Sequence[Matrix], n: int) -> Matrix:
    """Join matrices of n rows; the result is sparse if any part is."""
    if any(sparse.issparse(part) for part in parts):
        return sparse.hstack([sparse.csr_array(part) for part in parts], format="csr")
    return parts[0] if len(parts) == 1 else np.hstack([np.empty((n, 0)), *parts])


def choose(probabilities: Floats, rng: np.random.Generator) -> Ints:
    """One draw from each row of an (n, S) table."""
    edges = probabilities.cumsum(axis=1)
    return (rng.random(len(edges))[:, None] * edges[:, -1:] >= edges[:, :-1]).sum(axis=1)


def sample_every_class(codes: Ints, most: int) -> Ints:
    """As `sample_rows`, with the first row of each class as well."""
    return np.union1d(sample_rows(len(codes), most), np.unique(codes, return_index=True)[1])


def sample_rows(n: int, most: int, seed: int = 0) -> Ints:
    """All n positions, or a seeded sample of `most` of them, in order."""
    return np.arange(n) if n <= most else np.sort(np.random.default_rng(seed).choice(n, most, replace=False))
