"""What each column is, judged without looking at the class."""

from collections.abc import Mapping
from enum import StrEnum
from typing import Any, Self

import numpy as np
import pandas as pd
import regex

from nbcore.coded.rows import HEAD, Rows
from nbcore.coded.tokens import UNSPACED, split
from nbcore.messages import message
from nbcore.utils.arrays import Name

GLANCE = 200  # rows that are looked at before a whole column is read
LONG_ENOUGH = 10  # in a shorter table, values that all differ prove nothing
ID_NAME = regex.compile(r"(?i:^|.*[ _.-])(?i:id|index|key)$|.*\p{Ll}I[Dd]$|(?i:id)[ _.-].*|编号|序号")
TEXT_NAME = regex.compile(
    r"(?i)(.*[ _-])?(text|title|headline|review|comment|message|subject|sentence|tweet|feedback)s?"
    r"|.*(评论|评价|标题|内容|文本)"
)
JOINING_WORD = regex.compile(r"(?i)\b(the|and|for|with|after|before|over|from|into|to|in|on|at|as|is|are|how|why)\b")
PINNED = "nbcore.kinds"  # the key in a frame's attrs
UNSPACED_WORD = regex.compile(f"[{UNSPACED}]")


class Kind(StrEnum):
    """What a column holds. The values are ids; `KIND_LABELS` has the words to show."""

    NUMBER = "number"
    TWO_LEVELS = "two levels"
    LEVELS = "levels"
    TEXT = "text"
    IDENTIFIER = "identifier"
    CONSTANT = "constant"
    EMPTY = "empty"
    DATE = "date"
    META = "meta"  # its file says that it is not to be learnt from


KIND_LABELS = {
    Kind.NUMBER: message("number"),
    Kind.TWO_LEVELS: message("two levels"),
    Kind.LEVELS: message("levels"),
    Kind.TEXT: message("text"),
    Kind.IDENTIFIER: message("identifier"),
    Kind.CONSTANT: message("constant"),
    Kind.EMPTY: message("empty"),
    Kind.DATE: message("date"),
    Kind.META: message("meta"),
}


class _Pins(dict[Name, Kind]):
    """Never changed, so that pandas need not copy it each time that a column is taken."""

    def __deepcopy__(self, memo: Any) -> Self:
        return self


def pin_kinds(frame: pd.DataFrame, kinds: Mapping[Name, Kind]) -> pd.DataFrame:
    """The same frame, on which these kinds now win over any guess. They follow its rows and columns into `fit`."""
    if kinds:
        frame.attrs[PINNED] = _Pins(kinds)
    return frame


def settled_kinds(frame: pd.DataFrame) -> dict[Name, Kind]:
    """The kinds that are a judgement, which an edit should keep, rather than a count of the distinct values."""
    rows = Rows.of(frame)
    dense = [name for name, dtype in frame.dtypes.items() if not isinstance(dtype, pd.SparseDtype)]
    kinds = {name: kind_of(rows, name) for name in dense}
    return {name: kind for name, kind in kinds.items() if kind not in (Kind.EMPTY, Kind.CONSTANT, Kind.TWO_LEVELS)}


def is_numeric(column: pd.Series) -> bool:
    if column.dtype == object:
        return pd.api.types.infer_dtype(column) in ("integer", "floating", "mixed-integer-float", "decimal")
    return column.dtype.kind in "iuf"


def kind_of(rows: Rows, name: Name) -> Kind:
    """The kind that is pinned on the column, or else a guess."""
    return rows.remembered(("kind", name), lambda: _kind(rows, name))


def _kind(rows: Rows, name: Name) -> Kind:
    pinned = rows.attrs.get(PINNED, {}).get(name)
    if not pinned and rows.has_numbers(name):
        return _number_kind(rows, name)
    column = rows.series(name)
    if pinned:
        distinct = column.nunique() if pinned in (Kind.NUMBER, Kind.LEVELS) else 2
        return _few(distinct) if distinct < 2 else Kind(pinned)
    if column.dtype.kind in "mM" or (column.dtype == object and "date" in pd.api.types.infer_dtype(column)):
        return Kind.DATE
    return _number_kind(rows, name) if is_numeric(column) else _word_kind(rows, name, column)


def _few(distinct: int) -> Kind:
    return (Kind.EMPTY, Kind.CONSTANT, Kind.TWO_LEVELS)[distinct]


def _number_kind(rows: Rows, name: Name) -> Kind:
    values = rows.unchecked(name)
    if len({value for value in values[:LONG_ENOUGH].tolist() if value % 1 > 0}) > 2:  # plainly measurements
        return Kind.NUMBER
    head = values[:GLANCE][~np.isnan(values[:GLANCE])]
    distinct = len(set(head.tolist()))
    if distinct <= 2 and (overall := np.count_nonzero(~np.isnan(pd.unique(values)))) <= 2:
        return _few(int(overall))
    if len(head) < LONG_ENOUGH or distinct < 0.8 * len(head) or (np.floor(head) < head).any():
        return Kind.NUMBER
    values = rows.numbers(name)[~np.isnan(values)]
    distinct, span = len(pd.unique(values)), float(values.max()) - float(values.min()) + 1
    # A counter may be shuffled, or have lost a few rows, but not both.
    counter = distinct == len(values) and span <= len(values) * (1.1 if (values[1:] > values[:-1]).all() else 1)
    named = ID_NAME.match(str(name)) and distinct > 0.9 * len(values)
    return Kind.IDENTIFIER if counter or named else Kind.NUMBER


def _glance(rows: Rows, name: Name, column: pd.Series) -> list[str]:
    """Some of a column's strings, from top to bottom. A short column is quicker to code than to slice."""
    step = max(1, len(column) // GLANCE)
    if len(column) <= HEAD and isinstance(column.dtype, pd.StringDtype):
        coded = rows.coded(name)
        return [coded.values[code] for code in coded.codes[::step].tolist() if code >= 0]
    return [cell for cell in column.iloc[::step].tolist() if isinstance(cell, str)]


def _word_kind(rows: Rows, name: Name, column: pd.Series) -> Kind:
    texts = _glance(rows, name, column)
    varied = len(set(texts)) > max(2, len(texts) / 2)
    length = _length(texts) if varied else 0
    if length >= 6:  # plainly sentences: no need to compare them all
        return Kind.TEXT
    present, distinct = _census(rows, name, varied)
    if distinct <= 2:
        return Kind.TEXT if distinct == present == 2 and _length(texts) >= 3 else _few(distinct)
    if not varied:
        return Kind.TEXT if distinct > 30 and _length(texts) >= 6 else Kind.LEVELS
    if present < LONG_ENOUGH:
        return Kind.TEXT if length >= 2 and distinct > 0.7 * present else Kind.LEVELS
    if _are_short_texts(name, texts, length):
        return Kind.TEXT
    return Kind.IDENTIFIER if distinct > (0.6 if distinct > 50 else 0.9) * present else Kind.LEVELS


def _census(rows: Rows, name: Name, varied: bool) -> tuple[int, int]:
    """How many values there are, and how many different ones. Coding sorts them, which only levels repay."""
    if varied and isinstance((column := rows.series(name)).dtype, pd.StringDtype):
        return int(column.count()), column.nunique()
    sizes = rows.coded(name).sizes()
    return int(sizes.sum()), int(np.count_nonzero(sizes))


def _length(texts: list[str]) -> float:
    """The mean number of words between spaces; in scripts without spaces, a word is about two characters."""
    lengths = [len(text.split()) + max(len(UNSPACED_WORD.findall(text)) / 2 - 1, 0) for text in texts]
    return float(np.mean(lengths)) if lengths else 0.0


def _are_short_texts(name: Name, texts: list[str], length: float) -> bool:
    """Names and addresses capitalise nearly every word. So do headlines, but they have words that join the others."""
    if length >= 1.5 and TEXT_NAME.fullmatch(str(name)):
        return True
    if length < 2.5:
        return False
    words = [word for text in texts for word in split(text, lowercase=False)]
    capitals = sum(word.istitle() or word.isdigit() for word in words) > 0.9 * len(words)
    return not capitals or sum(bool(JOINING_WORD.search(text)) for text in texts) > len(texts) / 3
