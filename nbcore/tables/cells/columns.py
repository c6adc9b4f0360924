"""One column's text turned into numbers, dates or words by a rule, which is guessed unless it is known."""

from dataclasses import dataclass, field, replace
from typing import Any, Literal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from nbcore.messages import Message, listed, message, quoted
from nbcore.tables.arrays import SPACES, among, mask, matches, normalized
from nbcore.tables.cells.numbers import BOUND, LETTERS, is_number, marks_shown, narrowed, parse_numbers, plain_numbers
from nbcore.tables.cells.rule import Rule
from nbcore.tables.cells.spellings import (
    BOOLEANS,
    LONGEST_WORD,
    NAMED_A_DATE,
    are_codes,
    commonest_spellings,
    guess_day_first,
    is_date,
    numbered_dates,
    parse_dates,
    respelt,
)
from nbcore.tables.edition import Edition
from nbcore.tables.export import unguarded

# What a file states about a column. "words" are never numbers; "levels" and "text" also keep their spellings.
Declared = Literal["number", "date", "words", "levels", "text", "known"]
MAX_SHARED_WORDS = 20
_CODE = r"0\d+|\d{16,}"  # a leading zero, or more digits than a float keeps


@dataclass(frozen=True)
class Style:
    """What holds for a whole file."""

    decimal: str = "."
    decimal_is_sure: bool = False
    merge_case: bool = True
    guarded: bool = False
    level_gaps: tuple[str, ...] = ("?",)
    edition: Edition = field(default_factory=Edition)


@dataclass
class Column:
    """The result of reading one column. Each remark has a field `where`, for the columns that share it."""

    rule: Rule
    values: Any = None
    gaps: list[str] = field(default_factory=list)  # the spellings that were read as missing
    unread: list[str] = field(default_factory=list)  # those among them that are no mark of a missing value
    remarks: list[Message] = field(default_factory=list)
    percent_signs: str | None = None  # whether "all" of its numbers had one, or "some"

    def remark(self, sentence: Message, **fields: Any) -> None:
        """Add a remark, made from a label with fields."""
        self.remarks.append(sentence.filled(where="", **fields))

    def all_remarks(self) -> list[Message]:
        """The remarks, after one on the missing values."""
        gaps = [quoted(gap) for gap in sorted(set(filter(None, self.gaps)))]
        if not gaps:
            return self.remarks
        fields = {"where": "", "gaps": listed(gaps)}
        note = message(
            "In {where}, {gaps} was read as missing.",
            "In {where}, {gaps} were read as missing.",
            n=len(gaps),
            **fields,
        )
        return [note, *self.remarks]


def read_column(chunks: pa.ChunkedArray, name: str, rule: Rule, declared: Declared | None, style: Style) -> Column:
    """If the column is "known", `rule` is followed; otherwise it holds only the missing values that were asked for."""
    if declared is None or (declared == "known" and style.decimal_is_sure):
        rule = replace(rule, decimal=style.decimal)
    if declared != "known":
        rule = replace(rule, type={None: "number", "number": "number", "date": "date"}.get(declared, "words"))
    column = Column(rule)
    if chunks.type != pa.string() and rule.type != "words":
        column.values = np.require(chunks.to_numpy(), requirements="W")
    elif rule.type == "number" and (plain := plain_numbers(chunks, rule.decimal, rule.missing_spellings())):
        column.values, column.gaps = plain
    else:
        _read_text(column, chunks.cast(pa.string()), declared, style)
    if not isinstance(column.values, np.ndarray):
        column.values = pd.array(column.values.cast(pa.large_string()), dtype="str")
    elif column.values.dtype.kind in "if":
        _settle_numbers(column, column.rule.type == "date" or (declared is None and bool(NAMED_A_DATE.search(name))))
    if column.values.dtype.kind == "M":
        column.rule = replace(column.rule, type="date")
        column.remark(message("In {where}, the values were read as dates."))
    return column


def read_few_words(cells: pa.ChunkedArray, style: Style, seen: dict[tuple[str, ...], Column]) -> Column | None:
    """The quick way with columns that share a few words, such as genotypes: each list is read once, into `seen`."""
    if cells.type != pa.string() or is_number(cells[0].as_py() or ""):
        return None
    coded = cells.combine_chunks().dictionary_encode(null_encoding="encode")
    if len(coded.dictionary) > MAX_SHARED_WORDS:
        return None
    commonest_first = np.argsort(-np.bincount(codes := coded.indices.to_numpy()), kind="stable")
    distinct = coded.dictionary.to_pylist()
    words = tuple(distinct[i] or "" for i in commonest_first)
    if words not in seen:
        bare = [word.strip(SPACES + "'") for word in words]
        if any(is_number(w) or is_date(w) or len(w.encode()) > LONGEST_WORD for w in bare):
            return None  # what becomes of these depends on how many rows have them
        seen[words] = read_column(pa.chunked_array([words]), "", Rule(), None, style)
    column = seen[words]
    return None if column.remarks else replace(column, values=column.values.take(np.argsort(commonest_first)[codes]))


def span_of(numbers: np.ndarray) -> tuple[float, float] | None:
    low, high = (np.fmin.reduce(numbers), np.fmax.reduce(numbers)) if len(numbers) else (np.nan, np.nan)
    return (float(low), float(high)) if np.isfinite([low, high]).all() else None


def _settle_numbers(column: Column, may_be_dates: bool) -> None:
    numbers = column.values
    if numbers.dtype.kind == "f" and np.isinf(numbers).any():
        numbers = np.where(np.isinf(numbers), np.nan, numbers)
        column.remark(message("In {where}, infinite values were read as missing."))
    if column.rule.gaps:
        marks = parse_numbers(pa.array(column.rule.gaps, pa.string()), column.rule.decimal)[0]
        numbers = np.where(np.isin(numbers, marks), np.nan, numbers)
    dates = numbered_dates(numbers) if may_be_dates else None
    column.values = narrowed(numbers) if dates is None else dates
    if dates is None and column.rule.span is None:
        column.rule = replace(column.rule, span=span_of(numbers))


def _read_text(column: Column, chunks: pa.ChunkedArray, declared: Declared | None, style: Style) -> None:
    """Only the distinct values are looked at, except in prose, where they all differ."""
    if _is_prose(chunks) and (declared is None or column.rule.type == "words"):
        values, codes = pa.chunked_array([_cleaned(chunk, style) for chunk in chunks.chunks]), None
        counts, declared = np.ones(len(values), int), declared or "words"
        column.rule = replace(column.rule, type="words")
    else:
        coded = pc.dictionary_encode(chunks.combine_chunks(), null_encoding="encode")
        values, codes = _cleaned(coded.dictionary, style), coded.indices.to_numpy()
        counts = np.bincount(codes, minlength=len(values))
    if declared is None or column.rule.type != "words":
        present = pc.if_else(among(values, column.rule.missing_spellings()), None, values)
        read = _measured(column, present, counts, declared, style)
        if read is not None:
            column.values, column.gaps = read.take(codes), values.filter(pd.isna(read)).to_pylist()
            column.unread = present.filter(pd.isna(read)).drop_null().to_pylist()
            return
    if declared != "known":
        _guess_words(column, values, counts, declared, style)
    gaps = among(values, column.rule.missing_spellings())
    column.gaps = values.filter(gaps).to_pylist()
    values, changes = respelt(pc.if_else(gaps, None, values) if column.gaps else values, column.rule.levels)
    if changes:
        column.remark(message("In {where}, spellings were merged, reading {changes}."), changes=changes)
    column.values = values if codes is None else values.take(codes)


def _is_prose(cells: pa.ChunkedArray) -> bool:
    if len(cells) < 1000 or cells.nbytes < 40 * len(cells):
        return False
    first = pc.unique(cells[:1000])
    return len(first) > 500 and not any(is_date(cell or "") for cell in first[:5].to_pylist())


def _cleaned(values: pa.Array, style: Style) -> pa.Array:
    """Trimmed, with accents composed, and without the apostrophes that guard a download."""
    values = normalized(pc.utf8_trim(values, SPACES), "NFC")
    if style.guarded and (marked := mask(pc.starts_with(values, "'"))).any():
        bare = [unguarded(value) for value in values.filter(marked).to_pylist()]
        return pc.replace_with_mask(values, pa.array(marked), pa.array(bare, values.type))
    return values


def _measured(column: Column, values: pa.Array, counts: np.ndarray, declared: Declared | None, style: Style) -> Any:
    """The values as dates or numbers; or None if the column is open to a guess, and they are words."""
    counts = counts * mask(values.is_valid())
    picks = np.unique(np.searchsorted(np.cumsum(counts), np.linspace(1, counts.sum(), 20)))
    sample = values.take(picks).to_pylist() if counts.any() else []
    numeric = sum(map(is_number, sample)) >= 0.3 * len(sample)
    if not numeric and (column.rule.type == "date" if declared else sum(map(is_date, sample)) >= 0.3 * len(sample)):
        day_first, sure = (column.rule.day_first, True) if declared == "known" else guess_day_first(values)
        dates = parse_dates(values, day_first)
        if not declared and counts[np.isnat(dates)].sum() > max(0.1 * counts.sum(), counts.sum() >= 4):
            return None
        column.rule = replace(column.rule, type="date", day_first=day_first)
        if not sure and day_first:
            column.remark(message("In {where}, the dates do not show their order, and were read day first."))
        elif not sure:
            column.remark(message("In {where}, the dates do not show their order, and were read month first."))
        return dates
    if not numeric and not declared:
        return None
    if declared == "known" and column.rule.span == (0, 1):  # a loader's true is 1, and so is the word
        for words, digit in zip(BOOLEANS.values(), "10", strict=True):
            values = pc.if_else(among(pc.utf8_lower(values), words), digit, values)
    trial = Column(column.rule)
    numbers, units = _numbers(trial, values, declared, style)
    if not style.edition.reads_currency_letters:
        numbers[matches(values, rf"\W*({LETTERS}).*|.*[\d ]({LETTERS})\W*") & ~matches(values, ".+(kr|zł)")] = np.nan
    # Among 0, 1 and 2, 3+ is a level.
    if style.edition.reads_bounds and (declared or _are_measurements(numbers)) and np.isnan(numbers).any():
        bare = _numbers(Column(trial.rule), pc.replace_substring_regex(values, BOUND, ""), declared, style)[0]
        if (bounds := np.isnan(numbers) & ~np.isnan(bare)).any():
            numbers[bounds], example = bare[bounds], quoted(values.filter(bounds)[0].as_py())
            trial.remark(message("In {where}, a bound such as {example} was read as its number."), example=example)
    if not declared and _are_words(column, normalized(values, "NFKC"), numbers, counts, units):
        return None
    column.rule = trial.rule
    if "%" in units:
        is_bare = (np.abs(numbers) > 0) & ~matches(values, ".*[%％].*")
        column.percent_signs = "some" if is_bare.any() else "all"
    column.remarks += trial.remarks
    return numbers


def _numbers(column: Column, values: pa.Array, declared: Declared | None, style: Style) -> tuple[np.ndarray, set[str]]:
    """Numbers and units. A column may show its own decimal mark, or both if several people typed it."""
    rule = column.rule
    shown = set() if style.decimal_is_sure else marks_shown(values)
    both = rule.both_marks or len(shown) == 2
    mark = min(shown) if shown and not both else rule.decimal
    other = "," if mark == "." else "."
    numbers, units = parse_numbers(values, mark)
    if pc.any(pc.match_substring(values.filter(~np.isnan(numbers)), other)).as_py():
        column.remark(message("In {where}, {mark} was read as a separator of thousands."), mark=quoted(other))
    if both:
        numbers = np.where(np.isnan(numbers), parse_numbers(values, other)[0], numbers)
        column.remark(message("In {where}, both points and commas were read as decimal marks."))
    elif mark != rule.decimal:
        column.remark(message("In {where}, {mark} was read as the decimal mark."), mark=quoted(mark))
    if declared == "known" and rule.unit and (others := sorted(units - {rule.unit})):
        sentence = message("In {where}, numbers in {units} were not converted to the first file's {unit}.")
        column.remark(sentence, units=listed(others), unit=rule.unit)
    elif units:
        column.remark(message("In {where}, the unit {unit} was taken off the numbers."), unit=listed(sorted(units)))
    column.rule = replace(rule, decimal=mark, both_marks=both, unit=rule.unit or min(units, default=""))
    return numbers, units


def _are_measurements(numbers: np.ndarray) -> bool:
    distinct = np.unique(numbers[np.isfinite(numbers)])
    return bool(len(distinct) >= 12 or (len(distinct) >= 3 and (distinct % 1).any()))


def _are_words(column: Column, values: pa.Array, numbers: np.ndarray, counts: np.ndarray, units: set[str]) -> bool:
    """Whether the numbers are codes, or levels such as 2, 4 and more, rather than measurements with slips."""
    read = ~np.isnan(numbers)
    words = ~read & (counts > 0)
    if matches(values, _CODE).any() and matches(values.filter(read), r"\d+").all():
        column.remark(message("In {where}, digits were kept as codes, since some have leading zeros or are very long."))
        return True
    if len(units) > 1:
        column.remark(
            message("In {where}, numbers were kept as words, as their units differ: {units}."),
            units=listed(sorted(units)),
        )
        return True
    few = words.sum() <= 50 and counts[words].sum() <= max(1, counts[read].sum() / 10)
    if not words.any() or (column.rule.usual_gaps and _are_measurements(numbers) and few):
        return False
    if counts[read].sum() > counts[words].sum():
        odd = listed(map(quoted, values.filter(words)[:3].to_pylist()))
        column.remark(message("In {where}, numbers were kept as words, being mixed with the likes of {odd}."), odd=odd)
    return True


def _guess_words(column: Column, values: pa.Array, counts: np.ndarray, declared: Declared | None, style: Style) -> None:
    rule = replace(column.rule, type="words", decimal=".")
    if declared in ("levels", "text"):
        column.rule = replace(rule, usual_gaps=False, gaps=rule.gaps + (style.level_gaps if rule.usual_gaps else ()))
        return
    if rule.usual_gaps and not are_codes(values):
        rule = replace(rule, gaps=(*rule.gaps, "NA"))
    kept = set(values.filter(among(values, ["NA", "None", "none", "NONE"])).to_pylist()) - rule.missing_spellings()
    levels = commonest_spellings(values, counts, rule.missing_spellings()) if style.merge_case else ()
    if rule.usual_gaps and kept:
        word = min(kept.intersection(levels) or kept)
        column.remark(message("In {where}, {word} was kept as a level, like the values beside it."), word=quoted(word))
    column.rule = replace(rule, levels=levels)
