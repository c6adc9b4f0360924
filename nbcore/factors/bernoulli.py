"""Yes or no: p_ki = (ones + α) / (present + 2α). For a bag, each word is present or absent, and absence counts."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from nbcore.coded.rows import LabelEncoded, Rows
from nbcore.dirichlet import CountTable
from nbcore.encoders.bags import Bag, Words, learn_bags
from nbcore.encoders.levels import Levels, Switch
from nbcore.factors.base import BLANK, Contribution, Factor, Family, Linear, SmoothedCount, logged
from nbcore.factors.categorical import Categorical, each, yes_no_linear
from nbcore.factors.multinomial import BagFactor, class_totals
from nbcore.messages import message
from nbcore.settings import Settings
from nbcore.utils.arrays import Flags, Floats, Ints, Name, ratio, spans

LISTED_ABSENT = 12  # more absent words than this become one line of a worked solution


@dataclass(frozen=True, eq=False)
class Presence(BagFactor):
    """Counts are (K, items, 2): the documents without each item, and with it."""

    def _log_likelihood(self, rows: Rows) -> Floats:
        """Start from every item absent, then swap in those present. Zeros are counted apart, to avoid ∞ − ∞."""
        x = self.bag.values(rows)

        def total(table: Floats) -> Floats:
            return table[..., 0].sum(axis=1)[:, None] + (x @ (table[..., 1] - table[..., 0]).T).T

        zero = np.isneginf(self.log_table)
        scores = total(np.where(zero, 0, self.log_table))
        if zero.any():
            scores[total(zero.astype(float)) > 0] = -np.inf
        return np.where(self.bag.present(rows), scores, 0)

    @cached_property
    def table(self) -> CountTable:
        """One table of absent and present for each item."""
        return CountTable(self.bag.name, [0, 1], self.counts, np.full(2, float(self.settings.alpha)))

    @classmethod
    def count(cls, bag: Bag, rows: Rows, y: LabelEncoded, settings: Settings) -> "Presence":
        """Count each class's rows with and without each item."""
        ones = class_totals(bag.values(rows), y)
        documents = y[bag.present(rows)].totals()[:, None]
        return cls(bag, settings, np.stack([np.maximum(documents - ones, 0), ones], axis=2))

    def item_table(self, item: int) -> tuple[CountTable, int]:
        """The table that holds an item, and its place there."""
        return CountTable(self.bag.items[item], [0, 1], self.counts[:, [item]], self.table.u), 1

    def item_log(self) -> Floats:
        """log p(item present | class)."""
        return self.log_table[:, :, 1]

    def tables(self) -> Sequence[CountTable]:
        return [self.item_table(item)[0] for item in range(len(self.bag.items))]

    def _evidence(self, row: Rows) -> list[Contribution]:
        bag = self.bag
        if not bag.present(row)[0]:
            return [self.left_out(bag.name, str(bag.name), BLANK)]
        held = np.sort(bag.values(row).indices)
        absent = np.setdiff1d(np.arange(len(bag.items)), held)
        lines = [self._line(item, 1) for item in held]
        if len(absent) <= LISTED_ABSENT:
            lines += [self._line(item, 0) for item in absent]
        else:
            if isinstance(bag, Words):
                name = message("the {n:,} absent words", n=len(absent))
            else:
                name = message("the {n:,} absent count columns", n=len(absent))
            lines.append(Contribution(bag.name, name, self.log_table[:, absent, 0].sum(axis=1)))
        return lines + self.unknown(row)

    def _line(self, item: int, value: int) -> Contribution:
        word = str(self.bag.items[item])
        name = message("{word} (present)", word=word) if value else message("{word} (absent)", word=word)
        return Contribution(
            self.bag.name,
            name,
            self.log_table[:, item, value],
            SmoothedCount.of(self.table, item, value),
            word=word if value else None,
        )

    def _linear(self) -> Linear:
        return yes_no_linear(self)

    def sample(self, y: Ints, rng: np.random.Generator) -> dict[Name, Any]:
        p = self.table.probability[..., 1]
        parts = [sparse.csr_array(rng.random(p[y[s]].shape) < p[y[s]]) for s in spans(len(y), p.shape[1])]
        return self.bag.decode(sparse.vstack(parts, format="csr").astype(int), rng)

    # Fast path: subtracting a row from the counts equals fitting without it

    def leave_one_out(self, rows: Rows, y: LabelEncoded) -> Floats | None:
        if (dropped := self.bag.dropped_without(rows)) is None:
            return None
        x = self.bag.values(rows).tocoo()
        scores = np.array([self._subtracted(x, dropped, counts, 0) for counts in self.counts])
        for k, counts in enumerate(self.counts):
            scores[k, y.codes == k] = self._subtracted(x, dropped, counts, 1)[y.codes == k]
        scores = np.where(np.isnan(scores), self._subtracted(x, dropped, self.counts.sum(axis=0), 1), scores)
        return np.where(self.bag.present(rows), scores, 0)

    def _subtracted(self, x: sparse.coo_array, dropped: Flags, counts: Floats, own: int) -> Floats:
        """Each row's score by (items, 2) counts that lose the row if `own` is 1. NaN if no document is left."""
        alpha, documents, n = self.settings.alpha, counts[0].sum() - own, x.shape[0]
        absent, held = logged(ratio(counts - own + alpha, documents + 2 * alpha), self.settings).T

        def total(absent: Floats, held: Floats) -> Floats:
            return absent.sum() + np.bincount(x.row, np.where(dropped, 0, held[x.col]) - absent[x.col], n)

        zeros = total(np.isneginf(absent) * 1.0, np.isneginf(held) * 1.0)
        scores = np.where(zeros > 0, -np.inf, total(np.nan_to_num(absent, neginf=0), np.nan_to_num(held, neginf=0)))
        return scores if documents > 0 else np.full(n, np.nan)


def _encoders(rows: Rows, columns: Sequence[Name], settings: Settings) -> list[Levels | Bag]:
    bagged = columns if rows.is_sparse else [name for name in columns if name in settings.text]
    switches = [] if rows.is_sparse else [name for name in columns if name not in settings.text]
    return [*each(Switch)(rows, switches, settings), *learn_bags(rows, bagged, settings, binary=True)]


def _factor(encoder: Any, rows: Rows, y: LabelEncoded, settings: Settings) -> Factor:
    return (Presence if isinstance(encoder, Bag) else Categorical).count(encoder, rows, y, settings)


BERNOULLI = Family(
    message("bernoulli"),
    message("Yes or no. For text: whether each word is present, so absent words count too."),
    _encoders,
    _factor,
    frozenset({"two levels", "words"}),
    has_levels=True,
)
