"""A table at a glance, and the warnings about it, each with its way out."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import gammaln

from nbcore.coded.kinds import Kind, is_numeric, kind_of
from nbcore.coded.rows import LabelEncoded, Rows
from nbcore.factors import FAMILIES, IGNORE
from nbcore.messages import Message, listed, message, quoted
from nbcore.settings import Settings
from nbcore.utils.arrays import Floats, Ints, Name, sample_rows

MIN_CLASS_ROWS = 5

# Each sentence is true of one name or of several.
LEFT_OUT = {
    Kind.IDENTIFIER: message(
        "{names}: left out as an identifier, with a different value in nearly every row. Choose a family to use it.",
        id="left-out",
    ),
    Kind.CONSTANT: message("{names}: left out for having only one value. Add rows that differ.", id="left-out"),
    Kind.EMPTY: message("{names}: left out for having no values. Fill some in.", id="left-out"),
    Kind.DATE: message(
        "{names}: left out as dates. To use a date, add its month or weekday as a column.", id="left-out"
    ),
}
IN_USE = {
    Kind.IDENTIFIER: message(
        "{names}: in use, though an identifier says nothing about new rows. Set the family to ignore."
    ),
    Kind.CONSTANT: message("{names}: in use with only one value, which is no evidence. Set the family to ignore."),
    Kind.DATE: message("{names}: in use, though new rows will seldom repeat a date. Set the family to ignore."),
}
GIVEAWAY = message(
    "{names}: one such column alone gives the class away in every row that has a value. "
    "If it would not be known before the class is, set its family to ignore."
)
SORTED = message(
    "The rows are numbered in order of class, so {names} would give the class away here and say nothing about new "
    "rows. Leave such numbers out of any model."
)

ENOUGH_ROWS = 20
LOG_LUCK = np.log(1e-5)  # small, since a table may give thousands of columns a try
GLANCE = 2000  # one exception clears a column, and a sample nearly always holds one

MAX_BARS = 12
MAX_SHOWN_LEVELS = 5
MAX_LEVEL_CHARACTERS = 24


def warnings(rows: Rows, y: LabelEncoded, settings: Settings) -> list[str]:
    """A warning for each fault, which names all its columns. The settings must give every column's family."""
    if rows.is_sparse:
        return _about_classes(y, settings.em)
    kinds = {name: kind_of(rows, name) for name in rows.names}
    used = {name for name in rows.names if settings.families[name] != IGNORE}
    # Declared text is meant, and so is a column whose missing values are a level, or one among a block of counts.
    meant = {*settings.text, *(name for name in settings.gap_levels or () if kinds[name] == Kind.CONSTANT)}
    meant |= {n for n in used if kinds[n] == Kind.CONSTANT and FAMILIES[settings.families[n]].shares_total}
    told = _leaks(rows, y, kinds, used - meant)
    for kind, sentence in LEFT_OUT.items():
        names = [name for name in rows.names if kinds[name] == kind and name not in meant]
        told += _say(IN_USE.get(kind, sentence), [name for name in names if name in used])
        told += _say(sentence, [name for name in names if name not in used])
    return told + _about_classes(y, settings.em)


def _about_classes(y: LabelEncoded, uses_unlabelled: bool) -> list[str]:
    told: list[str] = []
    are_frequencies = y.weights is not None and not (y.weights % 1).any()
    sizes = y.totals() if are_frequencies else y.sizes()
    if tiny := [quoted(name) for name, size in zip(y.values, sizes, strict=True) if 0 < size < MIN_CLASS_ROWS]:
        told.append(
            message(
                "The class {names} has fewer than {least} rows, so its estimates and scores are unreliable. "
                "Add rows, or merge it with another class.",
                "The classes {names} have fewer than {least} rows each, so their estimates and scores are unreliable. "
                "Add rows, or merge them with another class.",
                n=len(tiny),
                names=listed(tiny),
                least=MIN_CLASS_ROWS,
                id="tiny-classes",
            )
        )
    if not uses_unlabelled and (unlabelled := int(np.count_nonzero(y.codes < 0))):
        told.append(
            message(
                "The model leaves out {n:,} row without a class. Fill in the class to use it.",
                "The model leaves out {n:,} rows without a class. Fill in the class to use them.",
                n=unlabelled,
            )
        )
    return told


def _leaks(rows: Rows, y: LabelEncoded, kinds: dict[Name, Kind], used: set[Name]) -> list[str]:
    numeric = [name for name in rows.names if is_numeric(rows.series(name))]
    levels = [name for name in rows.names if name in used and kinds[name] in (Kind.LEVELS, Kind.TWO_LEVELS)]
    numbers = [name for name in numeric if name in used and kinds[name] == Kind.NUMBER]
    counters = [name for name in numeric if kinds[name] == Kind.IDENTIFIER]
    return _say(GIVEAWAY, _giveaways(rows, y, levels, numbers)) + _say(SORTED, _giveaways(rows, y, [], counters))


def _say(sentence: Message, names: Sequence[Any]) -> list[str]:
    """The sentence about these names, or nothing if there are none."""
    return [sentence.filled(names=listed(map(quoted, names)))] if names else []


def _giveaways(rows: Rows, y: LabelEncoded, levels: list[Name], numbers: list[Name]) -> list[Name]:
    """Of these columns, those whose levels each have one class, or whose classes each have their own range."""
    labelled = np.flatnonzero(y.codes >= 0)
    glance, found = labelled[sample_rows(len(labelled), GLANCE)], []
    for name, ordered in [*((name, False) for name in levels), *((name, True) for name in numbers)]:
        x: np.ndarray = rows.numbers(name) if ordered else rows.coded(name).codes
        present = ~np.isnan(x) if ordered else x >= 0
        luck = _ranges_apart if ordered else _levels_pure
        few = glance[present[glance]]
        if len(few) < max(ENOUGH_ROWS, len(glance) / 2) or luck(x[few], y.codes[few]) is None:
            continue
        every = labelled[present[labelled]]
        if (chance := luck(x[every], y.codes[every])) is not None and chance < LOG_LUCK:
            found.append(name)
    return found


def _levels_pure(codes: Ints, y: Ints) -> float | None:
    """None if a level has two classes; otherwise a bound on the log chance that each repeat of a level agrees."""
    class_of = np.full(int(codes.max()) + 1, -1)
    class_of[codes] = y
    if (class_of[codes] != y).any():
        return None
    repeats = len(y) - np.count_nonzero(class_of >= 0)
    return float(repeats * np.log(np.bincount(y).max() / len(y))) if repeats >= len(y) / 2 else 0.0


def _ranges_apart(x: Floats, y: Ints) -> float | None:
    """None if two classes' ranges meet; otherwise the log chance of that order, K! Π n_k! / N!."""
    sizes = np.bincount(y)
    low, high = np.full(len(sizes), np.inf), np.full(len(sizes), -np.inf)
    np.minimum.at(low, y, x.astype(float))
    np.maximum.at(high, y, x.astype(float))
    order = np.argsort(low)[: np.count_nonzero(sizes)]
    if (high[order][:-1] >= low[order][1:]).any():
        return None
    return float(gammaln(len(order) + 1) + gammaln(sizes + 1).sum() - gammaln(len(y) + 1))


def column_summary(rows: Rows) -> pd.DataFrame:
    """A line for each column: column, kind, missing, distinct, levels (a short text) and picture (at most 12 counts).

    Of a sparse table only the first thousand columns are described.
    """
    fields = ["column", "kind", "missing", "distinct", "levels", "picture"]
    lines = [_summary_line(rows, name) for name in rows.names[: 1000 if rows.is_sparse else None]]
    # As objects, so that each kind stays a Kind and is not turned into a string.
    return pd.DataFrame(lines, columns=fields, dtype=object).astype({"missing": int, "distinct": int})


def _summary_line(rows: Rows, name: Name) -> tuple[Any, ...]:
    kind, cells = kind_of(rows, name), rows.series(name).dropna()
    if cells.empty:
        about: tuple[int, str, list[int]] = 0, "", []
    elif kind == Kind.DATE:
        dates = pd.to_datetime(cells)
        span = _span(dates.min().date(), dates.max().date())
        about = dates.nunique(), span, _histogram((dates - dates.min()).dt.total_seconds().to_numpy())
    elif kind in (Kind.NUMBER, Kind.IDENTIFIER) and is_numeric(cells):
        x = cells.to_numpy(dtype=float)
        about = cells.nunique(), _span(_short(x.min()), _short(x.max())), _histogram(x)
    elif kind in (Kind.TEXT, Kind.IDENTIFIER):
        lengths = cells.astype("str").str.len().to_numpy(dtype=float)
        span = message("{low:,.0f} to {high:,.0f} characters", low=lengths.min(), high=lengths.max())
        if not np.ptp(lengths):
            span = message("{n:,} character", "{n:,} characters", n=lengths[0])
        about = cells.nunique(), span, _histogram(lengths)
    else:
        coded = rows.coded(name).compact()
        about = len(coded.values), _levels(coded.values), coded.sizes()[:MAX_BARS].tolist()
    return name, kind, len(rows) - len(cells), *about


def _levels(values: list[Any]) -> str:
    texts = [_short(value) for value in values[:MAX_SHOWN_LEVELS]]
    if len(values) == 2 and texts != ["0", "1"]:
        return f"{texts[0]} → 0, {texts[1]} → 1"
    if len(values) > MAX_SHOWN_LEVELS:
        return message("{items} and {more:,} more", items=", ".join(texts), more=len(values) - MAX_SHOWN_LEVELS)
    return ", ".join(texts)


def _span(low: Any, high: Any) -> str:
    return message("{low} to {high}", low=low, high=high)


def _short(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.15g}" if value.is_integer() else f"{value:.6g}"
    text = " ".join(str(value).split())
    return text if len(text) <= MAX_LEVEL_CHARACTERS else text[: MAX_LEVEL_CHARACTERS - 1] + "…"


def _histogram(x: np.ndarray) -> list[int]:
    """Bars of equal width; a short run of whole numbers gets one bar each."""
    x = x / 4 if np.abs(x).max() > 1e300 else x  # or the range would overflow
    low, span = x.min(), np.ptp(x)
    if not span or (span < MAX_BARS and (x == x.round()).all()):
        return np.bincount((x - low).astype(int)).tolist()
    return np.bincount(((x - low) / span * MAX_BARS).astype(int).clip(max=MAX_BARS - 1)).tolist()
