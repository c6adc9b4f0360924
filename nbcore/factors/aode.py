"""Webb et al.'s averaged one-dependence estimators: p(k, x) ∝ Σ_i p(k, x_i) Π_{j≠i} p(x_j | k, x_i)."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from scipy.special import logsumexp

from nbcore.coded.rows import LabelEncoded, Rows
from nbcore.dirichlet import CountTable, posterior_mean
from nbcore.encoders.levels import Levels
from nbcore.factors.base import Contribution, SmoothedCount, logged
from nbcore.factors.categorical import Categorical, Joined
from nbcore.factors.dependence import co_occurrences, level_slots
from nbcore.messages import message
from nbcore.settings import Settings
from nbcore.utils.arrays import Floats, Ints, Name, choose, log, ratio, spans
from nbcore.utils.limits import check_aode
from nbcore.utils.progress import Progress


@dataclass(frozen=True, eq=False)
class Spode:
    """One term of the sum: a single feature, the superparent, is a parent of all the others.

    >>> from nbcore import NaiveBayes, load_example
    >>> model = NaiveBayes(aode=True).fit(*load_example("tennis"))
    >>> model.aode_.spode("Wind").parents()
    {'Wind': None, 'Outlook': 'Wind', 'Temperature': 'Wind', 'Humidity': 'Wind'}
    """

    root: Categorical
    children: list[Categorical]

    @property
    def column(self) -> Name:
        """The superparent."""
        return self.root.encoder.column

    @property
    def log_joint(self) -> Floats:
        """log p(k, x_i), as (K, levels of the superparent)."""
        return _log_joint(self.root)

    def parents(self) -> dict[Name, Name]:
        """Each feature's parent feature, or None."""
        return {table.feature: table.parent for table in self.tables()}

    def tables(self) -> list[CountTable]:
        """The superparent's counts in each class, then each other feature's, given the superparent."""
        return [node.table for node in (self.root, *self.children)]

    def evidence(self, row: Rows) -> list[Contribution]:
        """p(k, x_i), then each p(x_j | k, x_i), with their counts. None if the row lacks the superparent."""
        code = int(self.root.encoder.codes(row)[0])
        if code < 0:
            return []
        counts, u = self.root.counts[:, 0], self.root.table.u
        cell = SmoothedCount(counts[:, code], np.full(len(counts), counts.sum()), u[code], len(counts) * u.sum())
        name = message("class and {level}", level=self.root.encoder.label(code))
        first = Contribution(self.column, name, _log_joint(self.root)[:, code], cell)
        return [first, *(line for child in self.children for line in child.evidence(row, code))]


def _log_joint(node: Categorical) -> Floats:
    """log p(k, x_i) = log (count + α) / (N + K S α), as (K, S)."""
    u_hat = node.counts[:, 0] + node.table.u
    return logged(ratio(u_hat, u_hat.sum(), 1 / u_hat.size), node.settings)


@dataclass(frozen=True, eq=False)
class Aode(Joined):
    """The mean of the SPODEs whose superparent the row has, over the counted prior, which each SPODE holds already.

    `nodes` has each feature's table as a superparent, and `spode` gives the other tables.
    """

    counts: Floats  # (K, levels, levels): the rows that have both, with all features' levels side by side
    class_counts: Floats

    def _log_likelihood(self, rows: Rows) -> Floats:
        slots = self._slots(rows)
        scores = np.empty((len(self.counts), len(rows)))
        for span in spans(len(rows), len(slots) * len(scores)):
            scores[:, span] = logsumexp(self._terms(slots[:, span]), axis=0)
        voters = (slots < self.counts.shape[1]).sum(axis=0)
        prior = posterior_mean(self.class_counts, self.settings.class_alpha)
        scores -= log(np.where(prior > 0, prior, 1))[:, None] + np.log(np.maximum(voters, 1))
        return np.where(voters > 0, scores, 0)

    @classmethod
    def count(
        cls, encoders: Sequence[Levels], rows: Rows, y: LabelEncoded, settings: Settings, progress: Progress
    ) -> Self:
        """Count every pair of levels in every class."""
        levels = sum(len(encoder.values) for encoder in encoders)
        check_aode(len(y.values), levels)
        counts = np.array(list(co_occurrences(encoders, rows, y, progress)))
        nodes = [Categorical.count(encoder, rows, y, settings) for encoder in encoders]
        return cls(None, settings, nodes, counts, y.totals())

    def spode(self, column: Name) -> Spode:
        """The SPODE whose superparent is this column."""
        i = self.columns.index(column)
        root, given = self.nodes[i], self.counts[:, self._places[i]]
        children = [
            replace(node, counts=given[:, :, place], parent=root.encoder)
            for node, place in zip(self.nodes, self._places, strict=True)
            if node is not root
        ]
        return Spode(root, children)

    def spode_scores(self, rows: Rows) -> Floats:
        """Each SPODE's log p(k, x), as (SPODEs, K, n); −∞ where the row lacks its superparent."""
        return self._terms(self._slots(rows))

    def shares(self, row: Rows) -> dict[Name, float]:
        """Each SPODE's weight in one row's posterior, which is its share of p(x): the weights add up to 1."""
        mass = logsumexp(self.spode_scores(row)[:, :, 0], axis=1)
        shares = np.exp(mass - logsumexp(mass)) if np.isfinite(mass).any() else np.zeros(len(mass))
        return dict(zip(self.columns, shares.tolist(), strict=True))

    def _evidence(self, row: Rows) -> list[Contribution]:
        """A sum has no line for each feature; `Spode.evidence` has the lines of each of its terms."""
        lines = [line for node in self.nodes for line in node.evidence(row)]
        used = [line for line in lines if not line.left_out]
        left_out = [line for line in lines if line.left_out]
        if not used:
            return left_out
        name = message(
            "AODE’s {n:,} model, over the prior", "the mean of AODE’s {n:,} models, over the prior", n=len(used)
        )
        return [Contribution(used[0].column, name, self._log_likelihood(row)[:, 0]), *left_out]

    def parameters(self) -> int:
        sizes = np.array([len(node.encoder.values) for node in self.nodes])
        return len(self.counts) * int(((sizes - 1) * (1 + sizes.sum() - sizes)).sum())

    def sample(self, y: Ints, rng: np.random.Generator) -> dict[Name, Any]:
        """Each row comes from one SPODE, picked evenly."""
        codes = np.zeros((len(self.nodes), len(y)), int)
        picked = rng.integers(len(self.nodes), size=len(y))
        for i in np.unique(picked):
            ours = picked == i
            spode = self.spode(self.columns[i])
            given = choose(spode.root.table.probability[y[ours], 0], rng)
            drawn = [child.draw_codes(y[ours], given, rng) for child in spode.children]
            codes[:, ours] = [*drawn[:i], given, *drawn[i:]]
        return {n.encoder.column: n.encoder.decode(code, rng) for n, code in zip(self.nodes, codes, strict=True)}

    # Fast path: every SPODE's tables in one array, so that scoring is a lookup

    def _terms(self, slots: Ints) -> Floats:
        flat = self._log_table.reshape(len(self.counts), -1)
        width = np.intp(self._log_table.shape[2])
        return np.array([flat.take(parent * width + slots, axis=1).sum(axis=1) for parent in slots])

    @cached_property
    def _log_table(self) -> Floats:
        """log p(child's level | k, parent's level), with log p(k, level) on the diagonal and a last slot if missing."""
        classes, levels, _ = self.counts.shape
        table = np.zeros((classes, levels + 1, levels + 1))
        table[:, levels] = -np.inf
        starts = [place.start for place in self._places]
        sizes = np.diff([*starts, levels])
        for node, place in zip(self.nodes, self._places, strict=True):
            counts = self.counts[:, :, place]
            never = np.add.reduceat(counts.sum(axis=2), starts, axis=1) == 0
            if never.any():  # as in `CountTable.uses_pooled`
                counts = np.where(never.repeat(sizes, axis=1)[:, :, None], counts.sum(axis=0), counts)
            table[:, :levels, place] = logged(posterior_mean(counts, node.table.u), node.settings)
            own = np.arange(place.start, place.stop)
            table[:, own, own] = _log_joint(node)
        return table

    @cached_property
    def _places(self) -> list[slice]:
        """Where each feature's levels lie among all."""
        ends = np.cumsum([len(node.encoder.values) for node in self.nodes]).tolist()
        return [slice(start, end) for start, end in zip([0, *ends], ends, strict=False)]

    def _slots(self, rows: Rows) -> Ints:
        return level_slots([node.encoder for node in self.nodes], rows).T
