"""One table over a whole bag: p_ki = (count_ki + α) / (Σ_i count_ki + Vα), and the score is Σ_i x_i log p_ki."""

from abc import abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np
from scipy import sparse

from nbcore.coded.rows import LabelEncoded, Rows
from nbcore.dirichlet import CountTable
from nbcore.encoders.bags import Bag, learn_bags
from nbcore.errors import InputError
from nbcore.factors.base import BLANK, UNSEEN, Contribution, Counted, Family, Linear, SmoothedCount, logged
from nbcore.factors.categorical import log_linear
from nbcore.messages import message
from nbcore.settings import Settings
from nbcore.utils.arrays import Flags, Floats, Ints, Name, ratio


@dataclass(frozen=True, eq=False)
class BagFactor(Counted):
    """A factor over the words of a text, or over a block of count columns."""

    sign = 1  # an occurrence scores sign × log p, with p from `scored_table`

    @property
    def scored_table(self) -> CountTable:
        """The counts that its scores come from."""
        return self.table

    @property
    def bag(self) -> Bag:  # type: ignore[override]
        """Its encoder."""
        return self.encoder

    @abstractmethod
    def item_table(self, item: int) -> tuple[CountTable, int]:
        """The table that holds one item's probability, and the item's place in it."""

    @abstractmethod
    def item_log(self) -> Floats:
        """What one occurrence of each item scores: (K, items)."""

    def unknown(self, row: Rows) -> list[Contribution]:
        """A line for each word of the row that training never saw."""
        return [self.left_out(self.bag.name, word, UNSEEN, word) for word in self.bag.unknown(row)]


@dataclass(frozen=True, eq=False)
class Multinomial(BagFactor):
    """The multinomial coefficient is the same in every class, so it is left out.

    >>> from nbcore import NaiveBayes, load_example
    >>> NaiveBayes().fit(*load_example("china")).factor_of("text").counts.sum(axis=(1, 2)).tolist()
    [3.0, 8.0]
    """

    lengths: Floats  # of the training rows, for sampling
    options: ClassVar[tuple[str, ...]] = ("alpha", "tfidf")

    def _log_likelihood(self, rows: Rows) -> Floats:
        # A sparse product skips x = 0, so 0 × log 0 never arises.
        return (self.bag.values(rows) @ self.item_log().T).T

    def item_log(self) -> Floats:
        """log p(item | class)."""
        return self.log_table[:, 0]

    @cached_property
    def table(self) -> CountTable:
        """The counts of each item, and their prior."""
        u = np.full(len(self.bag.items), float(self.settings.alpha))
        return CountTable(self.bag.name, self.bag.items, self.counts, u)

    @classmethod
    def count(cls, bag: Bag, rows: Rows, y: LabelEncoded, settings: Settings) -> Self:
        """Add up each item's counts in each class."""
        x = bag.values(rows)
        return cls(bag, settings, class_totals(x, y)[:, None], x.sum(axis=1)[bag.present(rows)])

    def item_table(self, item: int) -> tuple[CountTable, int]:
        """The table that holds an item, and its place there."""
        return self.table, item

    @property
    def is_likelihood(self) -> bool:  # type: ignore[override]
        """TF-IDF values are no counts, so with them it is only a score."""
        return self.bag.idf is None

    def _evidence(self, row: Rows) -> list[Contribution]:
        bag, x, weights = self.bag, self.bag.values(row).sorted_indices(), self.item_log()
        lines = [] if bag.present(row)[0] else [self.left_out(bag.name, str(bag.name), BLANK)]
        for item, times in zip(x.indices, x.data.tolist(), strict=True):
            word = str(bag.items[item])
            name = word if times == 1 else f"{word} × {times:.4g}"
            lines.append(Contribution(bag.name, name, times * weights[:, item], *self._cell(item, times), word=word))
        return lines + self.unknown(row)

    def _cell(self, item: int, times: float) -> tuple[SmoothedCount | None, float]:
        return SmoothedCount.of(self.table, 0, item), times

    def _linear(self) -> Linear:
        return log_linear(self)

    def sample(self, y: Ints, rng: np.random.Generator) -> dict[Name, Any]:
        if not self.is_likelihood:
            raise InputError(
                message(
                    "TF-IDF values are not counts, so this model cannot draw them; turn TF-IDF off.",
                ),
                "tfidf",
            )
        lengths = rng.choice(self.lengths, len(y)).round().clip(max=2**53).astype(np.int64)
        if lengths.mean() > len(self.bag.items):  # a draw for each item is then less work than one for each occurrence
            return self.bag.decode(sparse.csr_array(rng.multinomial(lengths, self.table.probability[y, 0])), rng)
        row = np.repeat(np.arange(len(y)), lengths)
        item = np.zeros_like(row)
        for k, p in enumerate(self.table.probability[:, 0]):
            item[y[row] == k] = rng.choice(len(p), np.count_nonzero(y[row] == k), p=p)
        counts = sparse.csr_array((np.ones_like(row), (row, item)), shape=(len(y), len(self.bag.items)))
        return self.bag.decode(counts, rng)

    def drawn(self, draws: int, rng: np.random.Generator) -> Self | None:
        return super().drawn(draws, rng) if self.is_likelihood else None

    # Fast path: subtracting a row from the counts equals fitting without it

    def leave_one_out(self, rows: Rows, y: LabelEncoded) -> Floats | None:
        """Subtract the row from its class, and take the words that it alone has out of the vocabulary."""
        if (dropped := self._dropped(rows)) is None:
            return None
        x, counts = self.bag.values(rows).tocoo(), self.counts[:, 0]
        scores = np.array([self._subtracted(x, dropped, own, y.codes == k) for k, own in enumerate(counts)])
        pooled = self._subtracted(x, dropped, counts.sum(axis=0), np.ones(len(y), bool))
        return np.where(np.isnan(scores), pooled, scores)

    def _dropped(self, rows: Rows) -> Flags | None:
        """The entries whose word goes with its row. None if subtracting would not do, as past exact whole numbers."""
        return self.bag.dropped_without(rows) if self.counts.sum() < 2**53 else None

    def _subtracted(self, x: sparse.coo_array, dropped: Flags, counts: Floats, own: Flags) -> Floats:
        """Σ x log p for each row, by counts that lose the row if it is their own. NaN if none are left."""
        alpha, n = self.settings.alpha, len(own)
        left = np.where(dropped, 0, counts[x.col] - own[x.row] * x.data)
        total = counts.sum() - np.bincount(x.row, counts[x.col] - left, n)
        size = len(counts) - np.bincount(x.row, dropped, n)
        logs = np.where(dropped, 0, logged(ratio(left + alpha, (total + size * alpha)[x.row]), self.settings))
        return np.where(total > 1e-9 * counts.sum(), np.bincount(x.row, x.data * logs, n), np.nan)


def class_totals(x: sparse.csr_array, y: LabelEncoded) -> Floats:
    """The sum of each class's rows: (K, items)."""
    weights = np.ones(len(y), x.dtype) if y.weights is None else y.weights
    members = sparse.csr_array((weights, (y.codes, np.arange(len(y)))), shape=(len(y.values), len(y)))
    return (members @ x).toarray().astype(float, copy=False)


MULTINOMIAL = Family(
    message("multinomial"),
    message("Counts that share one total, such as the words of a text."),
    learn_bags,
    Multinomial.count,
    frozenset({"counts", "words"}),
)
