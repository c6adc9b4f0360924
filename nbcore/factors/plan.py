"""From rows to factors: how each column is modelled, what is learnt before counting, and then the counts."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import chain
from typing import Any, TypeAlias

import numpy as np
from pandas.api.types import is_hashable, is_list_like

from nbcore.coded.kinds import Kind, is_numeric, kind_of
from nbcore.coded.rows import LabelEncoded, Rows
from nbcore.encoders.bags import Bag
from nbcore.encoders.base import Encoder
from nbcore.encoders.bins import Bins
from nbcore.encoders.levels import Levels
from nbcore.encoders.numbers import Numbers
from nbcore.errors import InputError
from nbcore.factors import BINNED, FAMILIES, IGNORE
from nbcore.factors.aode import Aode
from nbcore.factors.base import Factor, Family
from nbcore.factors.pair import Pair, pair_encoder
from nbcore.factors.tree import Tree
from nbcore.messages import Message, listed, message, quoted
from nbcore.settings import Settings
from nbcore.utils.arrays import Name
from nbcore.utils.progress import Progress, quiet

GUESS = {Kind.NUMBER: "gaussian", Kind.TWO_LEVELS: "bernoulli", Kind.LEVELS: "categorical", Kind.TEXT: "multinomial"}
WHY_LEFT_OUT = {
    Kind.IDENTIFIER: message(
        "{column} is left out: it looks like an identifier, with a different value in nearly every row."
    ),
    Kind.CONSTANT: message("{column} is left out: it has only one value."),
    Kind.EMPTY: message("{column} is left out: it has no values."),
    Kind.DATE: message("{column} is left out: it holds dates."),
    Kind.META: message("{column} is left out: the file marks it as meta."),
}

Encoders: TypeAlias = list[tuple[Family, Encoder]]


def resolve(settings: Settings, rows: Rows) -> tuple[Settings, list[str]]:
    """Settings that name every column's family and every text column, and notes on the columns left out."""
    settings.check()
    chosen = _chosen(settings.families, rows)
    declared = None if settings.text is None else checked_columns("text", settings.text, rows)
    gap_levels = [] if settings.gap_levels is None else checked_columns("gap_levels", settings.gap_levels, rows)
    if rows.is_sparse and not declared:  # nothing to guess, in what may be a million columns
        counts = dict.fromkeys(rows.names, GUESS[Kind.TEXT]) | dict(chosen)
        return replace(settings, families=counts, text=[], gap_levels=gap_levels), []
    families = {}
    text = []
    notes: list[str] = []
    for name in rows.names:
        family = chosen.get(name)
        if declared and name in declared:
            family = family or GUESS[Kind.TEXT]
            if family != IGNORE and "words" not in FAMILIES[family].reads:
                fields = {"column": quoted(name), "family": family}
                fault = message("Column {column} is text, which {family} cannot model; use multinomial.", **fields)
                raise InputError(fault, "families")
            text.append(name)
        elif rows.is_sparse:
            family = family or GUESS[Kind.TEXT]
        elif family is None:
            kind = kind_of(rows, name)
            kind = Kind.LEVELS if kind == Kind.TEXT and declared is not None else kind
            kind = Kind.LEVELS if kind == Kind.CONSTANT and name in gap_levels else kind
            family = GUESS.get(kind, IGNORE)
            if kind == Kind.TEXT:
                text.append(name)
            elif family == IGNORE:
                notes.append(
                    Message("left-out", WHY_LEFT_OUT[kind].template, None, {"column": quoted(name), "name": name})
                )
        elif declared is None and _as_words(rows, name, family):
            text.append(name)
        families[name] = family
    return replace(settings, families=families, text=text, gap_levels=gap_levels), notes


def _chosen(families: Any, rows: Rows) -> Mapping[Name, str]:
    if families is None:
        return {}
    chosen = dict.fromkeys(rows.names, families) if isinstance(families, str) else families
    if not isinstance(chosen, Mapping):
        fault = message("families must be one family's name, or a mapping from columns to names.")
        raise InputError(fault, "families")
    checked_columns("families", chosen, rows)
    if unknown := set(map(str, chosen.values())) - {*FAMILIES, IGNORE}:
        fields = {"family": quoted(min(unknown)), "names": listed([*FAMILIES, IGNORE], 20)}
        raise InputError(message("There is no family {family}; choose from {names}.", **fields), "families")
    return chosen


def checked_columns(option: str, names: Any, rows: Rows) -> list[Name]:
    """The columns that an argument names, which the table must have."""
    names, known = list(names) if is_list_like(names) else [names], set(rows.names)
    for name in names:
        if not is_hashable(name) or name not in known:
            fields = {"option": option, "column": quoted(name)}
            fault = message("{option} names the column {column}, which the table does not have.", **fields)
            raise InputError(fault, option)
    return names


def _as_words(rows: Rows, name: Name, family: str) -> bool:
    """Whether a family that the user chose for a column can only mean its words."""
    column = rows.series(name)
    if family == IGNORE or "words" not in FAMILIES[family].reads or is_numeric(column) or column.dtype.kind == "b":
        return False
    kind = kind_of(rows, name)
    return kind == Kind.TEXT or (kind != Kind.EMPTY and "two levels" not in FAMILIES[family].reads)


def used_columns(model: Any) -> list[Name]:
    """The columns that a fitted model reads, in the table's order."""
    read = model.owner_ if hasattr(model, "owner_") else {name for e in model.encoders_ for name in e.columns}
    return (
        list(model.columns_) if len(read) == len(model.columns_) else [name for name in model.columns_ if name in read]
    )


def suitable(rows: Rows, name: Name, kind: Kind) -> list[str]:
    """The families that can model a column, for offering a choice."""
    traits = {"levels"} | ({"two levels"} if kind == Kind.TWO_LEVELS else set())
    if is_numeric(rows.series(name)):
        x = rows.unchecked(name)
        traits |= {"numbers"} | (set() if np.any((x < 0) | (np.floor(x) < x)) else {"counts"})
    elif kind in (Kind.TEXT, Kind.IDENTIFIER, Kind.LEVELS, Kind.META):
        traits.add("words")
    offered = {title: family.reads for title, family in FAMILIES.items() if family.reads & traits}
    # As in `_as_words`, a family that also reads two levels reads words only in text.
    usable = [title for title, reads in offered.items() if "two levels" not in reads - traits or kind == Kind.TEXT]
    return [IGNORE] if kind in (Kind.EMPTY, Kind.DATE) else [*usable, IGNORE]


def encoders(settings: Settings, rows: Rows) -> Iterator[tuple[Family, Encoder]]:
    """Everything that is learnt before counting, for resolved settings. Under TAN, numbers are binned."""
    in_use = set(settings.families.values())
    for title, family in FAMILIES.items():
        columns = [name for name, chosen in settings.families.items() if chosen == title] if title in in_use else []
        for encoder in family.encoders(rows, columns, settings) if columns else ():
            if settings.tan and isinstance(encoder, Numbers):
                yield from ((BINNED, Bins.learn(rows, name, settings)) for name in encoder.columns)
            else:
                yield family, encoder


def discrete_encoders(settings: Settings, rows: Rows) -> list[Levels]:
    """The columns that can join a tree, in the table's order."""
    found = {e.column: e for _, e in encoders(replace(settings, tan=True), rows) if isinstance(e, Levels)}
    return [found[name] for name in rows.names if name in found]


def table_sizes(settings: Settings, rows: Rows) -> dict[Name, int]:
    """How many levels or words each column of them has, for resolved settings, without counting any by class."""
    counting = {title for title, family in FAMILIES.items() if family.reads & {"levels", "words"}}
    counted = {name: family for name, family in settings.families.items() if family in counting}
    sizes = {}
    for _, encoder in encoders(replace(settings, families=counted, tfidf=False), rows):
        if isinstance(encoder, Bag):
            sizes[encoder.name] = len(encoder.items)
        elif isinstance(encoder, Levels):
            sizes[encoder.column] = len(encoder.values)
    return sizes


def learn_encoders(settings: Settings, rows: Rows) -> Encoders:
    """All that is learnt before counting, in the table's order. AODE bins numbers as TAN does."""
    learnt = list(encoders(replace(settings, tan=True) if settings.aode else settings, rows))
    if len(learnt) == 1:
        return learnt
    position = {name: i for i, name in enumerate(rows.names)}
    return sorted(learnt, key=lambda pair: position[pair[1].columns[0]])


def count_factors(
    learnt: Encoders, rows: Rows, y: LabelEncoded, settings: Settings, progress: Progress = quiet
) -> list[Factor]:
    """A factor for each encoder; under TAN or AODE, all those of levels are joined in the first."""
    joins = settings.tan or settings.aode
    joined = [encoder for _, encoder in learnt if joins and isinstance(encoder, Levels)]
    apart = [(family, encoder) for family, encoder in learnt if not (joins and isinstance(encoder, Levels))]
    factors: list[Factor] = []
    if joined:
        join = Tree.grow if settings.tan else Aode.count
        factors.append(join(joined, rows, y, settings, progress))
    return factors + [family.factor(encoder, rows, y, settings) for family, encoder in apart]


def count_pairs(settings: Settings, rows: Rows, y: LabelEncoded) -> list[Pair]:
    """A factor for each of `settings.pairs`, from the rows that have a class."""
    pairs = settings.pairs or {}
    columns = {name: pair_encoder(rows, name, settings) for name in dict.fromkeys(chain.from_iterable(pairs))}
    known = np.flatnonzero(y.codes >= 0)
    if len(known) < len(y):
        rows, y = rows.take(known), y[known]
    return [
        replace(Pair.count(columns[first], columns[second], rows, y, settings), powers=np.array([float(weight)]))
        for (first, second), weight in pairs.items()
        if columns[first].values and columns[second].values
    ]
