"""Rows that do not fit a table: blank ones, units, totals, footnotes, and those with too many cells or too few."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from statistics import median_low

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from nbcore.errors import InputError
from nbcore.messages import listed, message, quoted
from nbcore.tables.arrays import SPACES, Row, among, mask, to_rows
from nbcore.tables.cells.numbers import is_number, is_unit, parse_numbers
from nbcore.tables.cells.spellings import is_gap
from nbcore.tables.layout.records import Record, extent
from nbcore.tables.options import Grid, Reading

_SUMS = "total|totals|grand total|subtotal|sum|summe|gesamt|totale|totaal|suma|итого|合计|总计|小计|合計|總計|합계"
_SUMMARY = re.compile(rf"(?i)({_SUMS}|all|overall|mean|average|avg|median|min|max|count|std|sd|平均值?)(\W.{{0,20}})?")
TOTALS = {
    spell(word) + end
    for word in _SUMS.split("|")
    for spell in (str.lower, str.capitalize, str.title, str.upper)
    for end in ("", ":")
}
FOOTNOTE = r"(?i)(#|\*+|©|//) |(sources?|notes?|quelle|注|备注|(数据)?来源) ?[:：]|\(?\d+ rows?\b"
RULE = r"(?=.*?(---|===|:-|-:))[-=:+| ]++"
_WORKED = re.compile(r"\d ?[/×*=] ?\(?\d|\b[Pp] ?[(（]")  # such as 2/9 or P(yes)
_LOOK = 60  # rows at either end from which a column's kind is judged
_WIDE = 40  # columns likewise


def without_non_data(grid: Grid, reading: Reading) -> Grid:
    keep = reading.choose("keep_rows", lambda: reading.like is not None)
    if not keep and "".join(grid.names).strip(SPACES) and reading.edition.finds_working:
        _without_working(grid, reading)
    _drop(grid, _rows_equal_to(grid.columns, [""] * len(grid.columns)))
    for find in () if keep else (_repeats, _units, _footer, _subtotals):
        _set_aside(grid, find(grid), reading)
    return grid


def _set_aside(grid: Grid, rows: list[int], reading: Reading) -> None:
    if 0 < len(rows) < len(grid.columns[0]):
        shown = listed(quoted(" ".join(to_rows(grid.columns[:_WIDE], row, 1)[0]).strip()) for row in rows[:2])
        fields = {"n": len(rows), "rows": shown}
        note = message(
            "Rows set aside as names, units, totals, notes or working ({n:,}): {rows}.", **fields, id="not-data"
        )
        reading.notes.append(note)
        _drop(grid, rows)


def _without_working(grid: Grid, reading: Reading) -> None:
    """Past an empty column, what is named and fills the table's rows may be data; the rest is working."""
    named = [bool(name.strip(SPACES)) for name in grid.names]
    main = max(_runs(named), key=lambda run: sum(len(grid.columns[i]) - grid.columns[i].null_count for i in run))
    _set_aside(grid, _working_below([grid.columns[i] for i in main]), reading)
    if all(named):
        return
    filled = [mask(pc.not_equal(pc.utf8_trim(column, SPACES), "")) for column in grid.columns]
    rows = np.any([filled[i] for i in main], axis=0)
    working = set(range(len(named)))
    for run in _runs([is_named or (cells & rows).any() for is_named, cells in zip(named, filled, strict=True)]):
        fits = np.sum(np.any([filled[i] for i in run], axis=0) != rows) <= rows.sum() / 20
        if main[0] in run or (fits and all(named[i] for i in run)):
            working -= set(run)
            grid.apart += [] if main[0] in run else run
    if any(filled[i].any() for i in working):
        reading.notes.append(message("Cells past an empty column were set aside as working.", id="beside"))
    if grid.apart:
        names = listed(quoted(grid.names[i]) for i in grid.apart)
        reading.notes.append(message("Kept as data, though past an empty column: {names}.", names=names))
    for i in working:
        grid.names[i], grid.columns[i] = "", pa.chunked_array([pa.nulls(len(rows), pa.string())])


def _runs(flags: list[bool]) -> list[list[int]]:
    return [list(run) for is_set, run in groupby(range(len(flags)), flags.__getitem__) if is_set]


def _working_below(columns: list[pa.ChunkedArray]) -> list[int]:
    """Late rows, past a blank one, whose cells are mostly absent, or of another kind than the table's."""
    start = max(len(columns[0]) - 5 * _LOOK, 0)
    rows, found = to_rows(columns[:_WIDE], start, 5 * _LOOK), []
    runs = _runs(list(map(any, rows)))
    if len(runs) < 2 or len(table := max(runs, key=lambda run: np.count_nonzero([rows[i] for i in run]))) < 3:
        return []
    numeric, wordy = _kinds([rows[i] for i in table])
    plain = [j for j in wordy if not any(_WORKED.search(rows[i][j]) for i in table)]

    def is_usual(cell: str, column: int) -> bool:
        return is_number(cell) == (column in numeric) and not (column in plain and _WORKED.search(cell))

    def is_caption(row: Row) -> bool:
        is_alone = len(row) > 2 and not any(row[1:])
        return is_alone and not is_number(row[0]) and all(rows[i][0] != row[0] and any(rows[i][1:]) for i in table)

    for run in runs[runs.index(table) + 1 :]:
        suits = [is_usual(rows[i][j], j) for i in run for j in numeric + wordy if not is_gap(rows[i][j])]
        usual = len(run) * np.mean([sum(not is_gap(cell) for cell in rows[i]) for i in table])
        if len(suits) < usual / 2 or (sum(suits) < 0.7 * usual and suits.count(False) >= len(run) / 2):
            found += [start + i for i in run]
        elif is_caption(rows[run[0]]):
            found.append(start + run[0])
    return found


def _drop(grid: Grid, rows: np.ndarray | list[int]) -> None:
    if len(rows):
        keep = pa.array(np.isin(np.arange(len(grid.columns[0])), rows, invert=True))
        for i, column in enumerate(grid.columns):
            grid.columns[i] = column.filter(keep)


def _rows_equal_to(columns: list[pa.ChunkedArray], cells: Row) -> np.ndarray:
    """Each column narrows the search, so that an ordinary table costs one pass over one column."""
    rows = np.arange(len(columns[0]))
    for column, cell in sorted(zip(columns, cells, strict=True), key=lambda pair: pair[0].null_count):
        values = column if len(rows) == len(column) else column.take(rows)
        rows = rows[mask(pc.equal(pc.utf8_trim(values, SPACES).fill_null(""), cell.strip(SPACES)))]
        if not len(rows):
            break
    return rows


def _repeats(grid: Grid) -> list[int]:
    named = [i for i, name in enumerate(grid.names) if name.strip()]
    if len(named) < 2:
        return []
    return _rows_equal_to([grid.columns[i] for i in named], [grid.names[i] for i in named]).tolist()


def _ends(grid: Grid) -> list[pa.ChunkedArray]:
    return grid.columns if len(grid.columns) <= _WIDE else grid.columns[: _WIDE // 2] + grid.columns[-_WIDE // 2 :]


def _kinds(rows: list[Row]) -> tuple[list[int], list[int]]:
    """The columns that hold mostly numbers, and those that hold words."""
    columns = [[cell for cell in column if not is_gap(cell)] for column in zip(*rows, strict=True)]
    numeric = [i for i, cells in enumerate(columns) if sum(map(is_number, cells)) > 0.6 * len(cells)]
    return numeric, [i for i, cells in enumerate(columns) if cells and i not in numeric]


def _units(grid: Grid) -> list[int]:
    """Up to three rows just below the names with words, or dashes, where the numbers should be."""
    rows, found = to_rows(_ends(grid), 0, _LOOK), []
    for at, row in enumerate(rows[: min(3, len(rows) - 1)] if any(grid.names) else []):
        below = rows[at + 1 :]
        numeric, wordy = _kinds(below)
        labels = [i for i in wordy if not is_gap(row[i])]
        units = [row[i] for i in numeric if not is_gap(row[i]) and not is_number(row[i])]
        is_units = (
            (len(units) > 1 or (units and (is_unit(units[0]) or not labels)) or (not labels and "-" in row))
            and not any(is_number(row[i]) and row[i] != "1" for i in numeric)
            and not any(row[i] == other[i] for i in labels for other in below)
        )
        if not (is_units or all(re.fullmatch(RULE, cell) for cell in row if cell)):
            break
        found.append(at)
    return found


def _footer(grid: Grid) -> list[int]:
    """The last rows, for as long as they are totals or footnotes."""
    columns, end = _ends(grid), len(grid.columns[0])
    rows = to_rows(columns, max(end - _LOOK, 0), _LOOK)
    found: list[int] = []
    while len(rows) > 2 and len(found) < 20:
        row, end = rows.pop(), end - 1
        if not _closes(row, rows, [column.slice(0, end) for column in columns]):
            break
        found.append(end)
    return found[::-1]


def _closes(row: Row, above: list[Row], columns: list[pa.ChunkedArray]) -> bool:
    numeric, wordy = _kinds(above)
    words = [i for i, cell in enumerate(row) if not is_gap(cell) and not is_number(cell)]
    numbers = [i for i in numeric if is_number(row[i])]
    if not words:
        sparse = any(not row[i] for i in wordy) or any(not row[i] for i in numeric)
        enough = len(above) >= (3 if sparse else 5) and len(numbers) >= (1 if sparse else 2)
        return enough and all(_sums_up(row[i], columns[i], mean=False) for i in numbers)
    at, label = words[0], row[words[0]]
    if any(label == other[at] for other in above):
        return False
    if len(words) == 1 and not numbers and len(numeric) + len(wordy) > 1 and not any(row[:at]):
        return bool(re.match(FOOTNOTE, label)) or label in TOTALS or at in numeric
    if not numbers or not _SUMMARY.fullmatch(label):
        return False
    alone = len(words) == 1 and (at in numeric or len(wordy) > 1 or label in TOTALS)
    return alone or any(_sums_up(row[i], columns[i], mean=len(words) == 1 and len(numbers) > 1) for i in numbers)


def _sums_up(cell: str, column: pa.ChunkedArray, mean: bool) -> bool:
    """Whether the cell is the column's sum (or mean, if that is allowed), as far as rounding shows."""

    def holds(mark: str, values: pa.Array) -> bool:
        numbers = parse_numbers(values, mark)[0]
        total, parts = numbers[0], numbers[1:][np.isfinite(numbers[1:])]
        with np.errstate(all="ignore"):
            expected = [parts.sum(), parts.mean()][: 1 + mean] if np.count_nonzero(parts) > 1 else []
            return any(abs(total - value) <= 1e-3 * abs(value) for value in expected)

    def with_cell(cells: pa.ChunkedArray) -> pa.Array:
        return pc.utf8_trim(pa.concat_arrays([pa.array([cell], cells.type), *cells.chunks]), SPACES)

    if len(column) > 1000:  # a total stands out among so many, which spares ordinary rows the sum
        total, *parts = np.abs(parse_numbers(with_cell(column.slice(len(column) - 1000)), ".")[0])
        if not mean and not total > max((part for part in parts if part >= 0), default=np.inf):
            return False
    return any(holds(mark, with_cell(column)) for mark in (".," if "," in cell or "." in cell else "."))


def _subtotals(grid: Grid) -> list[int]:
    """Rows anywhere that say Total and hold nothing else but numbers, where the other rows hold more."""
    columns = _ends(grid)
    found = np.flatnonzero(among(columns[0], TOTALS))
    if not 0 < len(found) <= len(columns[0]) / 3:
        return []
    numeric, wordy = _kinds(to_rows(columns, 0, _LOOK))
    others = [columns[i].take(found) for i in wordy if i]
    if not others:
        return found.tolist() if 0 in numeric else []
    return found[_rows_equal_to(others, [""] * len(others))].tolist()


@dataclass(frozen=True)
class Shape:
    """How many cells a file's rows have, and where spare ones belong."""

    width: int  # the table's columns
    least: int  # the cells a row must have; any columns beyond come from trailing separators
    usual: int  # the cells most lines have
    wordiest: int = -1  # the column that is likeliest to hold an unquoted separator
    joint: str = ","


def shape_of(rows: list[Row], header: bool) -> tuple[Row, Shape]:
    """The column names and the shape, from the table's first rows."""
    body = rows[1:] if header and len(rows) > 1 else rows
    usual = Counter(map(len, body)).most_common(1)[0][0]
    reach = median_low(map(extent, body))
    names = rows[0] if header else [""] * usual
    if len(names) + 1 == usual == reach and _has_row_names(body):
        names = ["", *names]
    width = len(names)
    even = [row for row in body[:50] if len(row) == width]
    wordiest = max(range(width), key=lambda i: (sum(len(row[i]) for row in even), i))
    return names, Shape(width, min(max(extent(names), reach), width), usual, wordiest)


def even_rows(
    records: Iterable[Record], shape: Shape, reading: Reading, kept: list[int] | None = None
) -> Iterator[Row]:
    """Rows of exactly `shape.width` cells. Their lines are added to `kept`."""
    policy, width = reading.choose("ragged", lambda: "refuse"), shape.width
    set_aside: list[int] = []
    uneven: list[int] = []
    last = 0  # the latest line that was not blank
    for line, row in records:
        if len(row) != width and not extent(row):
            continue
        after_blank, last = line > last + 1 > 1, line
        if len(row) < shape.least or (len(row) > width and extent(row) > width):
            if _is_remark(row, after_blank) and not reading.asked.get("keep_rows"):
                set_aside.append(line + reading.lines_before)
                continue
            uneven.append(line + reading.lines_before)
            if policy == "refuse":
                raise InputError(_refusal(uneven[0], row, shape), "ragged")
            if policy == "drop":
                continue
            row = _mended(row, shape)
        if kept is not None:
            kept.append(line)
        yield row if len(row) == width else (row + [""] * width)[:width]
    if set_aside:
        reading.notes.append(message("Lines set aside as remarks: {lines}.", lines=listed(set_aside)))
    if uneven and policy == "mend":
        reading.notes.append(message("Lines of the wrong length, mended: {lines}.", lines=listed(uneven)))
    elif uneven:
        reading.notes.append(message("Lines of the wrong length, dropped: {lines}.", lines=listed(uneven)))


def _refusal(line: int, row: Row, shape: Shape) -> str:
    fields = {"line": line, "n": len(row), "width": shape.width, "text": quoted(shape.joint.join(row))}
    return message(
        "Line {line} has a cell count of {n}, not {width}: {text}. Correct it, or drop or mend such rows.",
        **fields,
    )


def _has_row_names(body: list[Row]) -> bool:
    """R writes no name above its row names, which are words that all differ, or rising numbers."""
    names = [row[0] for row in body]
    rising = all(name.isdigit() for name in names) and names == sorted(names, key=lambda name: (len(name), name))
    distinct = len(set(names)) == len(names) > 1
    return len({len(row) for row in body}) == 1 and distinct and (rising or not any(map(is_number, names)))


def _is_remark(row: Row, after_blank: bool) -> bool:
    first = row[0].strip()
    prose = after_blank and len(row) == 1 and first.count(" ") >= 2
    return prose or first in TOTALS or bool(re.match(FOOTNOTE, first) or re.fullmatch(RULE, first))


def _mended(row: Row, shape: Shape) -> Row:
    if len(row) < shape.width:
        return row
    start = shape.wordiest % shape.width
    end = start + len(row) - shape.width + 1
    return [*row[:start], shape.joint.join(row[start:end]), *row[end:]]
