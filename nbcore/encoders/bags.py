"""A bag of counts: the words of a text column, or a block of count columns. Always sparse."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse

from nbcore.coded.rows import Rows
from nbcore.coded.tokens import Documents, Splitter, stop_list
from nbcore.encoders.base import describe_terms
from nbcore.settings import Settings
from nbcore.utils.arrays import Flags, Floats, Ints, Matrix, Name, ratio


@dataclass(frozen=True, eq=False, kw_only=True)
class Bag:
    """A block of count columns."""

    name: Name
    columns: list[Name]
    items: pd.Index
    binary: bool = False
    idf: Floats | None = None
    noun = "count column"

    def raw(self, rows: Rows) -> sparse.csr_array:
        """The counts as the rows hold them."""
        return rows.counts(self.columns)

    def present(self, rows: Rows) -> Flags:
        """Which rows have a value."""
        return np.ones(len(rows), bool)

    def unknown(self, row: Rows) -> list[str]:
        """What one row holds that training never saw."""
        return []

    def dropped_without(self, rows: Rows) -> Flags | None:
        """For each stored count, whether its item goes when its row does; None if that is not simple to tell."""
        return None if self.idf is not None else np.zeros(self.raw(rows).nnz, bool)

    def decode(self, counts: sparse.csr_array, rng: np.random.Generator) -> dict[Name, Any]:
        """Columns again, from counts that were drawn."""
        return dict(zip(self.columns, counts.toarray().T, strict=True))

    def owners(self) -> Sequence[Name]:
        """The column that each item comes from."""
        return self.columns

    def weighted(self, rows: Rows) -> Self:
        """With TF-IDF learnt from these rows: idf = log((1 + n) / (1 + documents with the item)) + 1."""
        x = self.raw(rows)
        weights = np.ones(len(rows)) if rows.weights is None else rows.weights
        holders = np.bincount(x.indices, weights.repeat(np.diff(x.indptr)), len(self.items))
        return replace(self, idf=np.log((1 + weights @ self.present(rows)) / (1 + holders)) + 1)

    def values(self, rows: Rows) -> sparse.csr_array:
        """What the model counts: presences, counts, or TF-IDF values of unit length."""
        x = self.raw(rows)
        if self.binary:
            return sparse.csr_array((np.ones_like(x.data), x.indices, x.indptr), shape=x.shape)
        if self.idf is None:
            return x
        x = sparse.csr_array((x.data * self.idf[x.indices], x.indices, x.indptr), shape=x.shape)
        x.data *= np.repeat(ratio(1, np.sqrt(x.power(2).sum(axis=1))), np.diff(x.indptr))
        return x

    def terms(self) -> pd.DataFrame:
        """One term of w · x for each item."""
        return describe_terms(self.owners(), self.items, self.items.astype(str), "switch" if self.binary else "count")

    def design(self, rows: Rows) -> Matrix:
        """A missing value is an empty bag here, which keeps the matrix sparse."""
        return self.values(rows).astype(float)


@dataclass(frozen=True, eq=False, kw_only=True)
class Words(Bag):
    """The vocabulary of a text column."""

    lowercase: bool
    pairs: bool
    pruned: bool  # a limit on the vocabulary was asked for
    capped: bool  # only the most frequent words fitted into max_words
    min_count: int
    # These defaults are what a pickle without the fields was fitted with.
    segment: bool = False
    emoji: bool = False
    stop_words: tuple[str, ...] = ()
    noun = "word"

    @classmethod
    def learn(cls, rows: Rows, column: Name, settings: Settings) -> "Words":
        """The words of these rows, less those that the settings prune."""
        splitter = Splitter(
            settings.lowercase, settings.word_pairs, settings.segment, stop_words=stop_list(settings.stop_words)
        )
        documents = rows.documents(column, splitter)
        totals = documents.counts.sum(axis=0) if rows.weights is None else rows.weights @ documents.counts
        kept, capped = _kept_words(totals, settings)
        return cls(
            name=column,
            columns=[column],
            items=documents.vocabulary(kept),
            lowercase=settings.lowercase,
            pairs=settings.word_pairs,
            pruned=settings.min_count > 1 or settings.max_words is not None,
            capped=capped,
            min_count=settings.min_count,
            segment=splitter.segment,
            emoji=splitter.emoji,
            stop_words=splitter.stop_words,
        )

    def pruned_to(self, words: pd.Index, totals: Floats, settings: Settings) -> Self:
        """With the vocabulary that `learn` gives where these words occur so often."""
        kept, capped = _kept_words(totals, settings)
        pruned = settings.min_count > 1 or settings.max_words is not None
        return replace(self, items=words[kept], pruned=pruned, capped=capped, min_count=settings.min_count)

    @property
    def splitter(self) -> Splitter:
        """How training split its texts."""
        return Splitter(self.lowercase, self.pairs, self.segment, self.emoji, tuple(self.stop_words))

    def segments(self, text: str) -> list[tuple[str, bool]]:
        """The whole text in pieces, each with whether it is a word that counts."""
        return self.splitter.segments(text)

    def documents(self, rows: Rows) -> Documents:
        """Counts of every word in these rows, whether training saw it or not."""
        return rows.documents(self.name, self.splitter)

    def raw(self, rows: Rows) -> sparse.csr_array:
        """The counts of the vocabulary's words."""
        documents = self.documents(rows)
        if documents.words.equals(self.items):
            return documents.counts
        # Evaluation asks again and again for the same rows, so they keep the counts in the latest vocabulary.
        latest = rows.remembered(("vocabulary", self.name, self.splitter), dict)
        items, counts = latest.get("counts", (None, None))
        if items is not self.items:
            counts = documents.counts_of(self.items)
            latest["counts"] = self.items, counts
        return counts

    def present(self, rows: Rows) -> Flags:
        """Which rows have a text."""
        return self.documents(rows).present

    def unknown(self, row: Rows) -> list[str]:
        """The rows' words that are not in the vocabulary."""
        documents = self.documents(row)
        return [word for word in documents.words[np.unique(documents.counts.indices)] if word not in self.items]

    def dropped_without(self, rows: Rows) -> Flags | None:
        """For each count, whether its word would fall below the minimum without that row."""
        if self.capped or self.idf is not None:
            return None
        x = self.raw(rows)
        return x.sum(axis=0)[x.indices] - x.data < self.min_count

    def decode(self, counts: sparse.csr_array, rng: np.random.Generator) -> dict[Name, Any]:
        """Messages with these words in a random order: the model knows none."""
        words = np.repeat(self.items.to_numpy()[counts.indices], counts.data)
        messages = np.split(words, counts.sum(axis=1).cumsum())[:-1]
        return {self.name: [" ".join(rng.permutation(message)) for message in messages]}

    def owners(self) -> Sequence[Name]:
        """The column of each item."""
        return [self.name] * len(self.items)


def _kept_words(totals: Floats, settings: Settings) -> tuple[Ints, bool]:
    """The places of the words that the settings keep, and whether `max_words` cut any off."""
    kept = np.flatnonzero(totals >= settings.min_count if settings.min_count > 1 else totals > 0)
    if capped := settings.max_words is not None and len(kept) > settings.max_words:
        kept = np.sort(kept[np.argsort(-totals[kept], kind="stable")[: settings.max_words]])
    return kept, capped


def learn_bags(rows: Rows, columns: Sequence[Name], settings: Settings, binary: bool = False) -> list[Bag]:
    """One bag for each text column, and one for all the other columns together."""
    bags: list[Bag] = [Words.learn(rows, name, settings) for name in columns if name in settings.text]
    if counted := [name for name in columns if name not in settings.text]:
        bags.append(Bag(name="counts", columns=counted, items=pd.Index(counted, tupleize_cols=False)))
    bags = [replace(bag, binary=binary) for bag in bags if len(bag.items)]
    return [bag.weighted(rows) for bag in bags] if settings.tfidf and not binary else bags
