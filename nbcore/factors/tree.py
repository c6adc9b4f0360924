"""Tree-augmented naive Bayes: each feature may depend on one other feature as well as on the class."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from nbcore.coded.rows import LabelEncoded, Rows
from nbcore.encoders.levels import Levels
from nbcore.errors import InputError
from nbcore.factors.base import Contribution
from nbcore.factors.categorical import Categorical, Joined
from nbcore.factors.dependence import Dependence, direct
from nbcore.messages import message, quoted
from nbcore.posterior import difference
from nbcore.settings import Settings
from nbcore.utils.arrays import FAR, Floats, Ints, Name, log, spans
from nbcore.utils.progress import Progress, quiet


@dataclass(frozen=True, eq=False)
class Tree(Joined):
    """All features of levels, each with a table given its parent. In `nodes`, parents come first.

    >>> from nbcore import NaiveBayes, load_example
    >>> NaiveBayes(tan=True).fit(*load_example("xor")).factor_of("x1").parents()
    {'x1': None, 'x2': 'x1'}
    """

    above: list[int | None]  # the position of each node's parent

    def _log_likelihood(self, rows: Rows) -> Floats:
        return self._of_codes(self._codes(rows))

    def _of_codes(self, codes: Ints) -> Floats:
        scores = np.zeros((len(self.nodes[0].counts), codes.shape[1]))
        for node, parent, code in zip(self.nodes, self.above, codes, strict=True):
            scores += node.log_table[:, 0 if parent is None else codes[parent], code]
        partial = np.flatnonzero((codes < 0).any(axis=0))
        for span in spans(len(partial), len(scores) * len(codes)):
            scores[:, partial[span]] = self._summed_out(codes[:, partial[span]])
        return np.where((codes < 0).all(axis=0), 0, scores)

    def _summed_out(self, codes: Ints) -> Floats:
        """One upward pass: a node tells its parent how likely all that was seen below is, for each parent value."""
        below: dict[int | None, Any] = {}
        for i in reversed(range(len(self.nodes))):
            table, code = np.exp(self.nodes[i].log_table), codes[i][:, None]
            belief = log((code < 0) | (code == np.arange(table.shape[2]))).astype(float) + below.pop(i, 0)
            top = belief.max(axis=-1, keepdims=True, initial=-FAR)  # finite even where all is ruled out
            told = log(np.exp(belief - top) @ table.transpose(0, 2, 1)) + top
            below[self.above[i]] = below.get(self.above[i], 0) + told
        return below[None][:, :, 0]

    def _codes(self, rows: Rows) -> Ints:
        return np.array([node.encoder.codes(rows).astype(np.int16) for node in self.nodes])

    @classmethod
    def grow(
        cls, encoders: Sequence[Levels], rows: Rows, y: LabelEncoded, settings: Settings, progress: Progress = quiet
    ) -> "Tree":
        """Find the maximum spanning tree, and count its tables."""
        dependence = Dependence.measure(encoders, rows, y, progress)
        return cls.of(
            encoders, dependence, settings, lambda own, parent: Categorical.count(own, rows, y, settings, parent)
        )

    @classmethod
    def of(
        cls,
        encoders: Sequence[Levels],
        dependence: Dependence,
        settings: Settings,
        node_of: Callable[[Levels, Levels | None], Categorical],
    ) -> "Tree":
        """The same from counts. `node_of` gives a feature's table under a parent."""
        names, root = [encoder.column for encoder in encoders], settings.tan_root
        if root is not None and (root not in list(settings.families) or root in settings.text):
            raise InputError(
                message(
                    "{root} cannot be the tree's root; choose a feature such as {other}.",
                    root=quoted(root),
                    other=quoted(names[0]),
                ),
                "tan_root",
            )
        edges = dependence.edges(settings.tan_penalty)
        parents = direct(edges, len(names), names.index(root) if root in names else 0)
        position = {node: i for i, node in enumerate(parents)}
        nodes = [
            node_of(encoders[node], None if parent is None else encoders[parent]) for node, parent in parents.items()
        ]
        return cls(None, settings, nodes, [None if parent is None else position[parent] for parent in parents.values()])

    def parents(self) -> dict[Name, Name]:
        return {table.feature: table.parent for table in self.tables()}

    def parameters(self) -> int:
        return sum(node.parameters() for node in self.nodes)

    def _evidence(self, row: Rows) -> list[Contribution]:
        codes, lines = self._codes(row), []
        for i, (node, parent) in enumerate(zip(self.nodes, self.above, strict=True)):
            given = 0 if parent is None else int(codes[parent, 0])
            if given >= 0 or codes[i, 0] < 0:
                lines += node.evidence(row, given)
                continue
            level = node.encoder.label(int(codes[i, 0]))
            name = message("{level} | {parent} summed out", level=level, parent=str(node.table.parent))
            lines.append(Contribution(node.encoder.column, name, self._line_scores(i, codes)[:, 0]))
        return lines

    def groups(self) -> list[Sequence[Name]]:
        return [[name] for name in self.columns]

    def group_scores(self, rows: Rows) -> Iterator[Floats]:
        codes = self._codes(rows)
        return (self._line_scores(i, codes) for i in range(len(codes)))

    def _line_scores(self, i: int, codes: Ints) -> Floats:
        """By the chain rule, parents first: log p(x_i | class, the nodes before it), as (K, n)."""
        parent = self.above[i]
        given = np.zeros_like(codes[i]) if parent is None else codes[parent]
        scores = np.where(codes[i] < 0, 0, self.nodes[i].log_table[:, given, codes[i]])
        orphans = np.flatnonzero((given < 0) & (codes[i] >= 0))
        if len(orphans):
            place = np.arange(len(codes))[:, None]
            before, after = (self._of_codes(np.where(place < end, codes[:, orphans], -1)) for end in (i, i + 1))
            scores[:, orphans] = np.where(before > -np.inf, difference(after, before), 0)
        return scores

    def sample(self, y: Ints, rng: np.random.Generator) -> dict[Name, Any]:
        codes: list[Ints] = []
        for node, parent in zip(self.nodes, self.above, strict=True):
            codes.append(node.draw_codes(y, 0 if parent is None else codes[parent], rng))
        return {n.encoder.column: n.encoder.decode(code, rng) for n, code in zip(self.nodes, codes, strict=True)}

    def drawn(self, draws: int, rng: np.random.Generator) -> Self:
        return replace(self, nodes=[node.drawn(draws, rng) or node for node in self.nodes])
