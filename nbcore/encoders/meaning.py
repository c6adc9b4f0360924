"""What a cell means to a fitted model. Predicting, scoring a file and SQL all read their cells by this."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from nbcore.coded.rows import LabelEncoded, Rows
from nbcore.encoders.bags import Words
from nbcore.encoders.bins import Bins, twin_of
from nbcore.encoders.levels import GAP, OTHER, Levels
from nbcore.errors import InputError
from nbcore.messages import Message, message, quoted
from nbcore.tables.arrays import SPACES
from nbcore.tables.cells.columns import Style, read_column
from nbcore.tables.cells.numbers import marks_shown, parse_numbers
from nbcore.tables.cells.rule import PERCENT_SIGNS, Rule
from nbcore.tables.cells.spellings import BOOLEANS, by_unique_key
from nbcore.tables.layout.header import match_names
from nbcore.utils.arrays import Floats, Name

LOST_BY_PANDAS = ("None", "NA")  # levels that the reader keeps
MIN_EXPECTED = 5  # rows of a level, from which it is no chance that there are none
MAX_SHARE = 1  # numbers up to this size are taken for shares, where 12% is 0.12
MIN_POINTS = 10  # numbers that reach this size are taken for percentage points, where 12% is 12


@dataclass(frozen=True, eq=False)
class Meaning:
    """How the cells of one column become the numbers or the levels that a model learnt from.

    >>> Meaning("member", Rule(), ["no", "yes"]).read(pd.Series([True, " NO", "N/A", "perhaps"])).tolist()
    ['yes', 'no', None, 'perhaps']
    >>> Meaning("discount", Rule("number", span=(0.05, 0.3))).read(pd.Series(["12%", "?"])).tolist()
    [0.12, nan]
    """

    column: Name
    rule: Rule
    levels: Sequence[Any] | None = None  # None where the model takes numbers as numbers, and for a text

    def read(self, cells: pd.Series) -> Any:
        """Numbers, or levels as training spelt them. A level that it never saw stays as it is."""
        if self.rule.type == "number":
            return self._numbers(cells)
        if self.levels is None:
            return cells.array
        coded = LabelEncoded.of(cells)
        values = [*map(self._level, coded.values), self.blank]
        is_same = self.blank is None and values[:-1] == coded.values
        return cells.array if is_same else np.array(values, dtype=object)[coded.codes]

    # Levels

    def position(self, cell: Any) -> int:
        """The place of a cell's level among the levels, or −1."""
        if cell in self._as_learnt:
            return self._as_learnt[cell]
        text = str(cell).strip(SPACES)
        found = self.exact.get(text, self.spellings.get(spelling(text), -1))
        if found >= 0 or not self.valued:
            return found
        if isinstance(cell, Real):
            return self.valued.get(float(cell), -1)
        if all(isinstance(level, str) for level in self._as_learnt):
            return -1  # 7 may have been 007, but the codes 07 and 007 differ
        return self.valued.get(written_numbers([cell])[0], -1)

    def _level(self, cell: Any) -> Any:
        is_number = isinstance(cell, Real) and not isinstance(cell, bool)
        if cell not in self._as_learnt and (
            cell in self.marks if is_number else str(cell).strip(SPACES) in self.missing
        ):
            return self.blank
        at = self.position(cell)
        return cell if at < 0 else (self.levels or ())[at]

    @cached_property
    def _as_learnt(self) -> dict[Any, int]:
        return {level: i for i, level in enumerate(self.levels or ())}

    @cached_property
    def missing(self) -> set[str]:
        """The spellings of a missing value."""
        return self.rule.missing_spellings()

    @property
    def blank(self) -> str | None:
        """What a missing value is read as. A file cannot tell it from the empty text, which may be a level."""
        return "" if "" in self._as_learnt else None

    @cached_property
    def exact(self) -> dict[str, int]:
        """Each level's place by its text, without the spaces around it."""
        return by_unique_key(range(len(self._texts)), lambda i: self._texts[i].strip(SPACES))

    @cached_property
    def spellings(self) -> dict[str, int]:
        """Each level's place by its `spelling`, and by what a loader makes of it. No spelling stands for two levels."""
        keys = list(map(spelling, self._texts))
        found = by_unique_key(range(len(keys)), keys.__getitem__)
        typed = {f"{key:0>5}:00": i for key, i in found.items() if re.fullmatch(r"\d\d?:\d\d", key)}
        for (name, places), digit, word in zip(self.booleans.items(), "10", ("yes", "no"), strict=True):
            if len(places) == 1:
                typed[name] = places[0]
                if keys[places[0]] in (name, word):
                    typed[digit] = places[0]
        return {key: i for key, i in typed.items() if key not in keys} | found

    @cached_property
    def booleans(self) -> dict[str, list[int]]:
        """The places of the levels that true may stand for, and those that false may."""
        keys = list(map(spelling, self._texts))
        return {name: [i for i, key in enumerate(keys) if key in words] for name, words in BOOLEANS.items()}

    @cached_property
    def valued(self) -> dict[float, int]:
        """The places of the levels that are written as numbers, by those numbers."""
        return by_unique_key(self._values, self._values.__getitem__)

    @property
    def shared_values(self) -> list[float]:
        """The numbers that several levels are written as, such as 07 and 007."""
        return sorted(set(self._values.values()) - self.valued.keys())

    @cached_property
    def _values(self) -> dict[int, float]:
        return {i: value for i, value in enumerate(written_numbers(self._texts).tolist()) if np.isfinite(value)}

    @cached_property
    def _texts(self) -> list[str]:
        return [str(level) for level in self.levels or ()]

    # Numbers

    @cached_property
    def marks(self) -> list[float]:
        """The numbers that mean a missing value."""
        if not self.rule.gaps:
            return []
        numbers = parse_numbers(pa.array(self.rule.gaps, pa.string()), self.rule.decimal)[0]
        return numbers[np.isfinite(numbers)].tolist()

    @cached_property
    def twins(self) -> dict[float, float]:
        """The numbers that stand for a level after passing into or out of single precision."""
        return {twin: level for level in self.levels or () if (twin := twin_of(level)) not in self._as_learnt}

    @property
    def extent(self) -> tuple[float, float]:
        """The least and the greatest size, without the sign, that a number in training's range has."""
        low, high = self.rule.span or (0, 0)
        return max(low, -high, 0), max(high, -low)

    @property
    def percent(self) -> float | None:
        """What 100% is on the scale that the model learnt; None if that cannot be told."""
        if self.rule.unit == "%" or self.rule.span is None or self.extent[1] >= MIN_POINTS:
            return 100
        return 1 if self.extent[1] <= MAX_SHARE else None

    @property
    def largest_share(self) -> float:
        """After training on percent signs: the largest bare number that may be a share, as in a workbook."""
        return 2 * self.extent[1] / 100

    @property
    def may_lose_thousands(self) -> bool:
        """Whether the training file may have had 36.125 for 36125, which most loaders read with decimals."""
        return self.rule.decimal == "," and self.extent[1] >= 1000

    def _numbers(self, cells: pd.Series) -> Floats:
        signs = cells.attrs.get(PERCENT_SIGNS, {}).get(cells.name)
        if cells.dtype.kind in "iufb":
            x = _doubles(cells)
            if self.may_lose_thousands and PERCENT_SIGNS not in cells.attrs:
                self._check_thousands(x)
        else:
            x, signs = self._parsed(cells)
        x = np.where(np.isinf(x) | np.isin(x, self.marks), np.nan, x)
        if self.twins:
            x = pd.Series(x).map(self.twins).fillna(pd.Series(x)).to_numpy()
        if signs:
            return self._from_percentages(x, signs)
        return self._from_bare(x) if self.rule.unit == "%" else x

    def _parsed(self, cells: pd.Series) -> tuple[Floats, str | None]:
        """The texts are read as they are in a file."""
        codes, values = pd.factorize(cells.array)
        distinct = values.tolist()
        texts = pa.chunked_array([[None if isinstance(v, Real) else str(v) for v in distinct]], pa.string())
        column = read_column(texts, "", self.rule, "known", Style())
        numbers = [v if isinstance(v, Real) else x for v, x in zip(distinct, column.values, strict=True)]
        return np.array([*numbers, np.nan], dtype=float)[codes], column.percent_signs

    def _from_percentages(self, x: Floats, signs: str) -> Floats:
        if self.percent == 100:
            return x
        size, (least, greatest) = np.abs(x), self.extent
        fits_only_as_written = (size / 100 < least) & (least <= size) & (size <= greatest)
        if self.percent is None or signs != "all" or fits_only_as_written.any():
            raise InputError(self.unclear_scale())
        return as_share(x)

    def _from_bare(self, x: Floats) -> Floats:
        size = np.abs(x[np.abs(x) > 0])
        if not size.size or size.max() > max(self.largest_share, MAX_SHARE):
            return x
        is_below = (size < self.extent[0]) & (size <= self.largest_share)
        if not is_below.all():
            raise InputError(self.unclear_scale())
        return as_points(x)

    def _check_thousands(self, x: Floats) -> None:
        size, (least, greatest) = np.abs(x), self.extent
        size = size[(least <= 1000 * size) & (1000 * size <= greatest) & (size >= 1)]
        has_three_decimals = (np.round(size, 3) == size) & (np.round(size, 2) != size)
        if (has_three_decimals | (size < least / 100)).any():
            raise InputError(self.unclear_thousands())

    def unclear_scale(self) -> Message:
        """The refusal of percentages whose scale cannot be told."""
        return message(
            "In {column}, it is not clear whether 12% is 12 or 0.12. Write that column as the training file has it.",
            column=quoted(self.column),
        )

    def unclear_thousands(self) -> Message:
        """The refusal of numbers that a loader seems to have misread."""
        return message(
            "In {column}, a point that separates thousands seems to have been read as a decimal point. "
            "Load that column as text.",
            column=quoted(self.column),
        )


def spelling(text: str) -> str:
    """A level without what does not tell it from another: case, spaces, the width of letters, a full stop.

    >>> spelling(" Ｎｅｗ  York.")
    'new york'
    """
    return " ".join(folded(text).split()).rstrip(".。")


def folded(text: str) -> str:
    """In lower case and ordinary letters."""
    return unicodedata.normalize("NFKC", text).casefold()


def as_share(points: Floats) -> Floats:
    """Rounded, so that 7% is the very number that 0.07 is, and falls in its bin."""
    return np.floor(points * 1e10 + 0.5) / 1e12


def as_points(shares: Floats) -> Floats:
    """The inverse of `as_share`."""
    return np.floor(shares * 1e12 + 0.5) / 1e10


def written_numbers(values: Sequence[Any]) -> Floats:
    """The number that each value is written as, or NaN."""
    texts = pa.array([str(value).strip() for value in values], pa.string())
    return parse_numbers(texts, "," if marks_shown(texts) == {","} else ".")[0]


def _doubles(cells: pd.Series) -> Floats:
    """By way of text, 0.1 in single precision stays 0.1."""
    if _is_single(cells):
        single = pa.array(cells.to_numpy(dtype=np.float32, na_value=np.nan))
        return single.cast(pa.string()).cast(pa.float64()).to_numpy()
    return cells.to_numpy(dtype=float, na_value=np.nan)


def _is_single(cells: pd.Series) -> bool:
    return cells.dtype.kind == "f" and getattr(cells.dtype, "itemsize", 8) == 4


def encoders_of(model: Any) -> Iterator[Any]:
    """Naive Bayes keeps its encoders in factors, and other models in a list. A pair's come after the others."""
    yield from getattr(model, "encoders_", ())
    for factor in getattr(model, "factors_", ()):
        for part in getattr(factor, "nodes", [factor]):
            yield from part.encoder if isinstance(part.encoder, tuple) else [part.encoder]


def meanings(model: Any) -> dict[Name, Meaning]:
    """For each column that a model reads, from the rules in its `usage_` and from what it learnt."""
    rules = model.usage_.rules.columns if model.usage_.rules else {}
    found: dict[Name, Meaning] = {}
    for encoder in encoders_of(model):
        for i, name in enumerate(encoder.columns):
            if name not in found:
                found[name] = _meaning(name, encoder, i, rules.get(name, rules.get(str(name))))
    return found


def _meaning(name: Name, encoder: Any, i: int, rule: Rule | None) -> Meaning:
    if isinstance(encoder, Words):
        return Meaning(name, rule if rule and rule.type == "words" else Rule())
    if isinstance(encoder, Bins):
        return Meaning(name, _for_numbers(rule, (encoder.edges[0], encoder.edges[-1])))
    if not isinstance(encoder, Levels):
        span = (encoder.low[i], encoder.high[i]) if hasattr(encoder, "low") else None
        return Meaning(name, _for_numbers(rule, span))
    levels = [level for level in encoder.values if level not in (GAP, OTHER)]
    if levels and all(type(level) in (int, float) and abs(level) < 2**53 for level in levels):
        return Meaning(name, _for_numbers(rule, (min(levels), max(levels))), levels)
    if rule and rule.type == "date":
        return Meaning(name, rule, levels)
    rule = replace(rule, type="words") if rule else Rule(gaps=("NA",))
    learnt = {str(level).strip(SPACES) for level in levels}
    if learnt & rule.missing_spellings():
        rule = replace(rule, gaps=tuple(sorted(rule.missing_spellings() - learnt)), usual_gaps=False)
    return Meaning(name, rule, levels)


def _for_numbers(rule: Rule | None, span: tuple[float, float] | None) -> Rule:
    if rule and rule.type == "number" and rule.span:
        return rule
    return replace(rule or Rule(), type="number", span=span)


def read_rows(model: Any, rows: Rows) -> Rows:
    """Rows as the model understands them. Without a training file's rules, numbers must already be numbers."""
    if rows.is_sparse:
        return rows
    has_rules = model.usage_.rules is not None
    given = match_names(model.columns_, rows.names) if has_rules else {name: name for name in rows.names}
    changed = {}
    for name, meaning in _meanings_to_apply(model, rows, given).items():
        cells = rows.series(given[name])
        changed[name] = read = meaning.read(cells)
        if has_rules:
            _check_some_read(meaning, cells, read)
    for encoder in encoders_of(model) if has_rules else ():
        if isinstance(encoder, Levels) and encoder.column in changed:
            _check_levels_kept(encoder, rows.series(given[encoder.column]))
    if not changed:
        return rows
    others = {name: rows.series(given[name]).array for name in model.columns_ if name in given and name not in changed}
    return Rows.of(pd.DataFrame(others | changed, index=range(len(rows)), copy=False))


def _meanings_to_apply(model: Any, rows: Rows, given: dict[Name, Name]) -> dict[Name, Meaning]:
    """Without rules, a column needs reading only if it has an unknown level, or single precision beside cuts."""
    if model.usage_.rules:
        return {name: meaning for name, meaning in meanings(model).items() if name in given}

    def needs_reading(encoder: Levels) -> bool:
        if isinstance(encoder, Bins):
            return _is_single(rows.series(encoder.column))
        return "" in encoder.values or not set(rows.coded(encoder.column).values) <= set(encoder.values)

    discrete = (encoder for encoder in encoders_of(model) if isinstance(encoder, Levels) and encoder.column in given)
    return {encoder.column: _meaning(encoder.column, encoder, 0, None) for encoder in filter(needs_reading, discrete)}


def _check_some_read(meaning: Meaning, cells: pd.Series, read: Any) -> None:
    """A column of another type than training's would drop out without a word."""
    if meaning.rule.type == "number":
        is_lost = cells.dtype.kind not in "iuf" and pd.isna(read).all()
    else:
        is_typed = cells.dtype.kind in "iufbM" and meaning.levels and not meaning.valued
        is_lost = bool(is_typed) and not pd.Series(read).isin(meaning.levels).any()
    if is_lost and (odd := [cell for cell in cells.dropna().unique() if str(cell).strip() not in meaning.missing]):
        fields = {"text": quoted(odd[0]), "column": quoted(meaning.column)}
        raise InputError(message("{text} is not written like the values of {column}.", **fields))


def _check_levels_kept(encoder: Levels, cells: pd.Series) -> None:
    """pandas reads None and NA as missing. The sign is missing values, and no row of a level that should have some."""
    for level, share in zip(encoder.values, encoder.shares(), strict=True):
        if (
            level in LOST_BY_PANDAS
            and share * len(cells) >= MIN_EXPECTED
            and cells.hasnans
            and not (cells == level).any()
        ):
            fault = message(
                "In {column}, the level {level} seems to have been read as missing. Read the file with read_table, "
                "or give pandas keep_default_na=False.",
                column=quoted(encoder.column),
                level=quoted(level),
            )
            raise InputError(fault)
