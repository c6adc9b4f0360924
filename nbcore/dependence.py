"""How far features depend on each other within a class, and the tree that repairs most of it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.cluster.hierarchy import DisjointSet
from scipy.special import xlogy

from nbcore.arrays import Floats, ratio
from nbcore.encoders.levels import Levels
from nbcore.errors import InputError
from nbcore.rows import Coded, Rows

MOST_LEVELS = 6000  # all pairs of levels are counted in one square table
SPARSE_LEVELS = 12  # with more levels to a feature, a sparse product is the quicker
CHUNK = 4096


@dataclass(frozen=True, eq=False)
class Dependence:
    """For every pair of features, from the unsmoothed counts of the rows that have both: (d, d) each."""

    information: Floats  # I(X_i; X_j | Y), in nats
    rows: Floats
    cost: Floats  # the parameters that an edge adds

    @property
    def bits(self) -> Floats:
        return self.information / np.log(2)

    @classmethod
    def measure(cls, encoders: Sequence[Levels], rows: Rows, y: Coded) -> "Dependence":
        sizes = np.array([len(encoder.values) for encoder in encoders])
        if sizes.sum() > MOST_LEVELS:
            widest = encoders[int(sizes.argmax())].column
            raise InputError(
                f"Comparing all pairs of features works up to {MOST_LEVELS:,} levels in all, and these have "
                f"{sizes.sum():,}; “{widest}” has most. Ignore some columns, or turn TAN off.",
                "tan",
            )
        starts = sizes.cumsum() - sizes
        codes = np.array([encoder.codes(rows).astype(np.int16) for encoder in encoders])
        slots = np.where(codes < 0, np.int16(sizes.sum()), codes + starts[:, None].astype(np.int16)).T
        gain, both = np.zeros((2, len(sizes), len(sizes)))
        for k in range(len(y.values)):
            joint = _co_occurrences(slots[y.codes == k], sizes.sum())
            margin = np.add.reduceat(joint, starts, axis=1)  # a level, among the rows that have another feature
            n = np.add.reduceat(margin, starts)
            cells = np.add.reduceat(np.add.reduceat(xlogy(joint, joint), starts), starts, axis=1)
            sides = np.add.reduceat(xlogy(margin, margin), starts)
            gain += cells - sides - sides.T + xlogy(n, n)
            both += n
        information = np.maximum(ratio(gain + gain.T, 2 * both), 0)
        np.fill_diagonal(information, 0)
        return cls(information, both, len(y.values) * np.outer(sizes - 1.0, sizes - 1.0))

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


def _co_occurrences(slots: np.ndarray, size: int) -> Floats:
    """How many rows have each pair of levels. Slot `size` takes the gaps."""
    n, features = slots.shape
    if size > SPARSE_LEVELS * features:
        marks = sparse.csr_array((np.ones(slots.size), slots.ravel(), np.arange(n + 1) * features), shape=(n, size + 1))
        return (marks.T @ marks)[:size, :size].toarray()
    joint = np.zeros((size, size))
    for start in range(0, len(slots), CHUNK):
        part = slots[start : start + CHUNK]
        ones = np.zeros((len(part), size + 1), np.float32)
        np.put_along_axis(ones, part, 1, axis=1)
        joint += (ones.T @ ones)[:size, :size]
    return joint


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
