"""How far features depend on each other within a class, and the tree that repairs most of it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.cluster.hierarchy import DisjointSet

from nbcore.coded.rows import LabelEncoded, Rows
from nbcore.encoders.levels import Levels
from nbcore.utils.arrays import Floats, Ints, Matrix, n_log_n, ratio
from nbcore.utils.limits import check_all_pairs
from nbcore.utils.progress import Progress, check_cancelled, quiet

SPARSE_LEVELS = 12  # with more levels to a feature, a sparse product is the quicker
CHUNK = 4096  # rows
BAND = 1000  # levels whose pairs with all the others are held at once


@dataclass(frozen=True, eq=False)
class Dependence:
    """For every pair of features, from the unsmoothed counts of the rows that have both: (d, d) each.

    >>> from nbcore import load_example
    >>> from nbcore.settings import Settings
    >>> X, y = load_example("tennis")
    >>> rows = Rows.of(X)
    >>> Dependence.measure([Levels.learn(rows, name, Settings()) for name in X], rows, LabelEncoded.of(y)).edges(None)
    [(0, 1), (1, 2), (0, 3)]
    """

    information: Floats  # I(X_i; X_j | Y), in nats
    rows: Floats
    cost: Floats  # the parameters that an edge adds

    @property
    def bits(self) -> Floats:
        """The same in bits."""
        return self.information / np.log(2)

    @classmethod
    def measure(
        cls, encoders: Sequence[Levels], rows: Rows, y: LabelEncoded, progress: Progress = quiet
    ) -> "Dependence":
        """Count all pairs of levels, a class and a band of levels at a time."""
        size = sum(len(encoder.values) for encoder in encoders)
        by_class = (
            (_joint(slots, weights, size, band) for band in _bands(size))
            for slots, weights in _by_class(encoders, rows, y, progress)
        )
        return cls._of_bands(encoders, by_class, len(y.values))

    @classmethod
    def of_counts(cls, encoders: Sequence[Levels], by_class: Iterable[Floats], classes: int) -> "Dependence":
        """From each class's `co_occurrences`."""
        bands = ([joint[:, band] for band in _bands(len(joint))] for joint in by_class)
        return cls._of_bands(encoders, bands, classes)

    @classmethod
    def _of_bands(cls, encoders: Sequence[Levels], by_class: Iterable[Iterable[Matrix]], classes: int) -> "Dependence":
        sizes = np.array([len(encoder.values) for encoder in encoders])
        check_all_pairs(classes, [encoder.column for encoder in encoders], sizes.tolist(), "tan")
        size = int(sizes.sum())
        starts = sizes.cumsum() - sizes
        gain, both = np.zeros((2, len(sizes), len(sizes)))
        # Sums over each feature's levels, as products: several times quicker than np.add.reduceat.
        owner = sparse.csr_array((np.ones(size), np.arange(size), [*starts, size]))
        for joints in by_class:
            n = np.zeros_like(both)
            for band, joint in zip(_bands(size), joints, strict=True):
                margin = _dense(owner @ joint)  # a level, among the rows that have another feature
                n += owner[:, band] @ margin.T
                # Twice one feature's margin here is once each feature's in gain + gain.T.
                gain += owner[:, band] @ (_dense(owner @ _n_log_n(joint)) - 2 * n_log_n(margin)).T
            gain += n_log_n(n)
            both += n
        information = np.maximum(ratio(gain + gain.T, 2 * both), 0)
        np.fill_diagonal(information, 0)
        return cls(information, both, classes * np.outer(sizes - 1.0, sizes - 1.0))

    def edges(self, penalty: str | None) -> list[tuple[int, int]]:
        """The maximum spanning tree in the order Kruskal's algorithm adds its edges; under a penalty, a forest."""
        weight = self.information
        if penalty:
            price = 1 if penalty == "aic" else np.log(np.maximum(self.rows, 1)) / 2
            weight = (self.rows * self.information - price * self.cost) / max(self.rows.max(), 1)
        first, second = np.triu_indices(len(weight), 1)
        weight = weight[first, second].round(11)  # so that ties go by column order, not by rounding
        joined, edges = DisjointSet(range(len(self.rows))), []
        for pair in np.argsort(-weight, kind="stable"):
            if joined.n_subsets == 1 or (penalty and weight[pair] <= 0):
                break
            if joined.merge(i := int(first[pair]), j := int(second[pair])):
                edges.append((i, j))
        return edges


def level_slots(encoders: Sequence[Levels], rows: Rows) -> Ints:
    """Each cell's place among all features' levels side by side, (n, features). Missing values take the last slot."""
    size = sum(len(encoder.values) for encoder in encoders)
    slots = np.empty((len(encoders), len(rows)), np.int16)
    start = 0
    for encoder, out in zip(encoders, slots, strict=True):
        codes = encoder.codes(rows)
        out[:] = np.where(codes < 0, size, codes + start)
        start += len(encoder.values)
    return slots.T


def co_occurrences(
    encoders: Sequence[Levels], rows: Rows, y: LabelEncoded, progress: Progress = quiet
) -> Iterator[Floats]:
    """For each class in turn, the weight of the rows that have each pair of levels: (levels, levels)."""
    size = sum(len(encoder.values) for encoder in encoders)
    for slots, weights in _by_class(encoders, rows, y, progress):
        yield _dense(_joint(slots, weights, size, slice(0, size)))


def _by_class(
    encoders: Sequence[Levels], rows: Rows, y: LabelEncoded, progress: Progress
) -> Iterator[tuple[Ints, Floats | None]]:
    """Each class's rows as `level_slots`, and their weights."""
    slots = level_slots(encoders, rows)
    done = 0
    for k in range(len(y.values)):
        progress(done / len(y))
        members = np.flatnonzero(y.codes == k)
        yield slots[members], y[members].weights
        done += len(members)


def _bands(size: int) -> list[slice]:
    return [slice(start, min(start + BAND, size)) for start in range(0, size, BAND)]


def _joint(slots: Ints, weights: Floats | None, size: int, band: slice) -> Matrix:
    """The weight of the rows that have each level together with each level of the band. It may be sparse."""
    is_sparse = size > SPARSE_LEVELS * slots.shape[1]
    step = 100 * CHUNK if is_sparse else CHUNK
    shape = size, band.stop - band.start
    joint = sparse.csr_array(shape) if is_sparse else np.zeros(shape)
    for start in range(0, len(slots), step):
        check_cancelled()
        marks = _marks(slots[start : start + step], size, is_sparse)
        weighted = marks[:, band] if weights is None else marks[:, band] * weights[start : start + step, None]
        joint += marks.T @ weighted
    return joint


def _marks(slots: Ints, size: int, is_sparse: bool) -> Matrix:
    """A 1 at each level that a row has: (n, levels)."""
    n, features = slots.shape
    if is_sparse:
        marks = sparse.csr_array((np.ones(slots.size), slots.ravel(), np.arange(n + 1) * features), shape=(n, size + 1))
    else:
        marks = np.zeros((n, size + 1), np.float32)
        np.put_along_axis(marks, slots, 1, axis=1)
    return marks[:, :size]


def _dense(counts: Matrix) -> Floats:
    return counts.toarray() if sparse.issparse(counts) else counts


def _n_log_n(counts: Matrix) -> Matrix:
    if sparse.issparse(counts):
        return sparse.csr_array((n_log_n(counts.data), counts.indices, counts.indptr), shape=counts.shape)
    return n_log_n(counts)


def direct(edges: Sequence[tuple[int, int]], size: int, root: int) -> dict[int, int | None]:
    """Each node's parent, parents first. Trees that lack the root start at their first column."""
    neighbours: list[list[int]] = [[] for _ in range(size)]
    for i, j in edges:
        neighbours[i].append(j)
        neighbours[j].append(i)
    parents: dict[int, int | None] = {}
    for start in (root, *range(size)):
        waiting: list[tuple[int, int | None]] = [(start, None)]
        while waiting:
            node, parent = waiting.pop()
            if node not in parents:
                parents[node] = parent
                waiting += [(other, node) for other in sorted(neighbours[node], reverse=True)]
    return parents
