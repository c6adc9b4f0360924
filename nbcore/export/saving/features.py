"""Encoders, and the terms of logistic regression, as the features of a model file, and back."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

import numpy as np
import pandas as pd

from nbcore.encoders.bags import Bag, Words
from nbcore.encoders.bins import Bins, bin_names
from nbcore.encoders.levels import GAP, Levels, Switch
from nbcore.encoders.numbers import Numbers
from nbcore.encoders.signed import SignedBag
from nbcore.export.saving import format as saved
from nbcore.export.saving.settings import counted, distinct, expect, plain, shaped
from nbcore.logistic import LogisticRegression
from nbcore.settings import Settings
from nbcore.utils.arrays import Floats


def describe_levels(encoder: Levels) -> saved.Discrete:
    """A column of levels or bins."""
    column, rows = plain(encoder.column), counted(encoder.sizes)
    if isinstance(encoder, Bins):
        low, *cuts, high = encoder.edges.tolist()
        return saved.Bins(column, low, cuts, high, rows, GAP in encoder.values)
    levels = [None if value == GAP else plain(value) for value in encoder.values]
    return (saved.YesNo if isinstance(encoder, Switch) else saved.Levels)(column, levels, rows)


def restore_levels(feature: saved.Discrete) -> Levels:
    """The inverse of `describe_levels`."""
    if isinstance(feature, saved.Bins):
        cuts = np.array(feature.cuts, dtype=float)
        expect((np.diff(cuts) > 0).all(), "cuts that do not rise")
        names = [*bin_names(cuts), GAP] if feature.gap_bin else bin_names(cuts)
        edges = np.array([feature.min, *cuts, feature.max])
        return Bins(feature.column, names, shaped(feature.rows, len(names)), edges)
    levels = distinct([GAP if level is None else level for level in feature.levels], "levels")
    if isinstance(feature, saved.YesNo):
        expect(len(levels) == 2, "a yes/no column without two levels")
        return Switch(feature.column, levels, shaped(feature.rows, 2))
    return Levels(feature.column, levels, shaped(feature.rows, len(levels)))


def describe_numbers(encoder: Numbers) -> list[saved.Number]:
    """Each column of a block of numbers."""
    extents = zip(encoder.columns, encoder.low.tolist(), encoder.mean.tolist(), encoder.high.tolist(), strict=True)
    return [saved.Number(plain(column), low, mean, high) for column, low, mean, high in extents]


def restore_numbers(features: Sequence[saved.Number]) -> Numbers:
    """The inverse of `describe_numbers`."""
    low, high, mean = np.array([[feature.min, feature.max, feature.mean] for feature in features]).T
    expect((low <= high).all(), "a min above its max")
    return Numbers([feature.column for feature in features], low, high, mean)


def describe_bag(bag: Bag) -> saved.Words | saved.Counts:
    """A vocabulary, or a block of count columns."""
    idf = None if bag.idf is None else bag.idf.tolist()
    if not isinstance(bag, Words):
        return saved.Counts([plain(name) for name in bag.columns], bag.binary, idf, isinstance(bag, SignedBag))
    return saved.Words(
        column=plain(bag.name),
        words=bag.items.tolist(),
        lowercase=bool(bag.lowercase),
        word_pairs=bool(bag.pairs),
        segment=bool(bag.segment),
        emoji=bag.emoji,
        stop_words=list(bag.stop_words),
        presence=bag.binary,
        idf=idf,
    )


def restore_bag(feature: saved.Words | saved.Counts, settings: Settings) -> Bag:
    """The inverse of `describe_bag`."""
    items = distinct(feature.words if isinstance(feature, saved.Words) else feature.columns, "words or columns")
    shared: dict[str, Any] = {
        "items": pd.Index(items),
        "binary": feature.presence,
        "idf": None if feature.idf is None else shaped(feature.idf, len(items)),
    }
    if isinstance(feature, saved.Counts):
        return (SignedBag if feature.signed else Bag)(name="counts", columns=items, **shared)
    return Words(
        name=feature.column,
        columns=[feature.column],
        lowercase=feature.lowercase,
        pairs=feature.word_pairs,
        segment=feature.segment,
        emoji=feature.emoji,
        stop_words=tuple(feature.stop_words),
        pruned=settings.min_count > 1 or settings.max_words is not None,
        capped=len(items) == settings.max_words,
        min_count=settings.min_count,
        **shared,
    )


def describe_logistic(model: LogisticRegression) -> saved.LogisticRegression:
    """Its weights in the columns' own units."""
    intercepts, parts = model._centred_weights()
    terms = []
    for encoder, weights in parts:
        if isinstance(encoder, Numbers):
            features = describe_numbers(encoder)
            terms += [saved.Term(feature, weights[:, [i]].tolist()) for i, feature in enumerate(features)]
        else:
            assert isinstance(encoder, Levels | Bag)
            feature = describe_levels(encoder) if isinstance(encoder, Levels) else describe_bag(encoder)
            terms.append(saved.Term(feature, weights.tolist()))
    return saved.LogisticRegression(model.prior.tolist(), intercepts.tolist(), terms, model.converged_)


def restore_logistic(model: LogisticRegression, entry: saved.LogisticRegression) -> None:
    """Give a model that knows its settings and classes all that it had learnt."""
    classes = len(model.classes_)
    model.encoders_, model.origins_, model.units_ = [], [], []
    blocks = [np.empty((classes, 0))]
    for encoder, weights in _parts(entry.terms, model.settings_, classes):
        size = weights.shape[1]
        model.encoders_.append(encoder)
        model.origins_.append(encoder.mean if isinstance(encoder, Numbers) else np.zeros(size))
        model.units_.append(encoder.unit if isinstance(encoder, Numbers) else np.ones(size))
        blocks.append(weights * model.units_[-1])
    model.w_ = np.hstack(blocks)
    model.b_ = shaped(entry.intercepts, classes)
    model.prior_ = shaped(entry.class_shares, classes)
    model.converged_ = entry.converged


def _parts(terms: list[saved.Term], settings: Settings, classes: int) -> Iterator[tuple[Any, Floats]]:
    for are_numbers, run in groupby(terms, lambda term: isinstance(term.feature, saved.Number)):
        group: list[Any] = list(run)
        if are_numbers:
            weights = np.hstack([shaped(term.weights, classes, 1) for term in group])
            yield restore_numbers([term.feature for term in group]), weights
            continue
        for term in group:
            if isinstance(term.feature, saved.Words | saved.Counts):
                bag = restore_bag(term.feature, settings)
                yield bag, shaped(term.weights, classes, len(bag.items))
            else:
                levels = restore_levels(term.feature)
                yield levels, shaped(term.weights, classes, 1 if isinstance(levels, Switch) else len(levels.values))
