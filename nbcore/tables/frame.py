"""From a grid of cells to the finished table, with notes on what was done to its columns."""

import os
from collections import defaultdict
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from nbcore.coded.kinds import Kind, pin_kinds
from nbcore.coded.rows import MAX_STACKED_CELLS, SPARSE, WIDE
from nbcore.errors import InputError
from nbcore.messages import Message, listed, message, quoted
from nbcore.tables.arrays import SPACES, Row, to_rows
from nbcore.tables.cells.columns import Column, Rule, Style, read_column, read_few_words
from nbcore.tables.cells.numbers import SHORT, guess_decimal, narrowed
from nbcore.tables.cells.rule import PERCENT_SIGNS
from nbcore.tables.cells.spellings import spellings
from nbcore.tables.export import Written
from nbcore.tables.layout.header import distinct_names, known_names
from nbcore.tables.layout.non_data import without_non_data
from nbcore.tables.options import OPTIONS, Grid, Reading
from nbcore.tables.rules import Rules
from nbcore.tables.table import Table
from nbcore.utils.progress import check_cancelled

PREVIEW = 8  # rows


def finish(grid: Grid, reading: Reading, typed_by_hand: bool = False) -> Table:
    """`typed_by_hand` says that the format lets people put totals, units and blank rows among the data."""
    top = to_rows(grid.columns, 0, PREVIEW)
    grid = without_non_data(grid, reading) if typed_by_hand else grid
    by_position = reading.like and not any(grid.names) and len(grid.names) <= len(reading.like.columns)
    kept = [
        i for i, name in enumerate(grid.names) if by_position or name.strip(SPACES) or not _is_blank(grid.columns[i])
    ]
    if not kept or not len(grid.columns[0]):
        option = "header" if reading.used.get("header") else None
        raise InputError(message("The file has no rows of data."), option)
    top = [[row[i] for i in kept] for row in top]
    names = known_names(distinct_names([grid.names[i] for i in kept], reading), top, reading)
    name_of = dict(zip(kept, names, strict=True))
    unread = replace(grid, columns=list(grid.columns)) if reading.like and reading.keeps_cells else None
    if reading.with_returns and typed_by_hand:
        grid.columns = [pc.replace_substring_regex(column, r"\r\n?", "\n") for column in grid.columns]
    columns = _columns(grid, name_of, reading)
    pa.default_memory_pool().release_unused()  # the text's memory, which NumPy could not use
    values = {name: column.values for name, column in columns.items()}
    # A copy joins the columns of each type, which spares pandas a step for each column ever after.
    frame = pd.DataFrame(values, copy=len(values) >= WIDE and len(values) * len(values[names[0]]) <= MAX_STACKED_CELLS)
    rules = {name: column.rule for name, column in columns.items()}
    signs = {name: column.percent_signs for name, column in columns.items() if column.percent_signs}
    if signs or any(rule.decimal == "," for rule in rules.values()):
        frame.attrs[PERCENT_SIGNS] = signs
    if grid.sparse is not None:
        labels, frame = frame, grid.sparse
        for name in labels:  # joining the two frames would copy each sparse column
            frame[name] = labels[name]
        frame.attrs[SPARSE] = True
        rules = dict.fromkeys(frame.columns.tolist(), Rule("number")) | rules
    declared = {name_of[i]: kind for i, kind in grid.declared.items() if i in name_of}
    meta = [name_of[i] for i in grid.meta if i in name_of]
    if grid.weights is not None:
        weighted = message("The file gives its rows weights. In Python they are unused unless passed as sample_weight.")
        reading.notes.append(weighted)
    return Table(
        pin_kinds(frame, _kinds(frame, declared) | dict.fromkeys(meta, Kind.META)),
        reading.notes + _notes(columns),
        {key: reading.used[key] for key in OPTIONS if key in reading.used},
        grid.sheets,
        None if grid.target is None else name_of.get(grid.target),
        Rules(rules, reading.used.get("header", True), grid.sparse is not None),
        dict(declared),
        meta,
        grid.weights,
        pd.DataFrame(top, columns=names, dtype=object),
        grid.matrix,
        _written(unread, name_of, rules, reading) if unread else None,
        [name_of[i] for i in grid.apart],
    )


def _written(grid: Grid, name_of: dict[int, str], rules: dict[str, Rule], reading: Reading) -> Written:
    cells, marks = {}, set()
    for i, column in enumerate(grid.columns):
        name: Any = name_of.get(i, i)
        rule = rules.get(name, Rule())
        if pa.types.is_floating(column.type):
            column = pa.chunked_array([pa.array(_whole_if_all_are(column.to_numpy()))])
        if not pa.types.is_timestamp(column.type):
            column = column.cast(pa.string())
        if rule.type == "number" and "sheet" in reading.used:  # without the zero that tells 1.234 from thousands
            column = pc.replace_substring_regex(column, r"^(-?[1-9]\d?\d?[.,]\d{3})0$", r"\1")
        is_known = reading.like and name in reading.like.columns
        if is_known and rule.type == "number" and pc.any(pc.match_substring(column, rule.decimal)).as_py():
            marks.add(rule.decimal)
        cells[name] = column.to_pandas()
    names = grid.names if any(grid.names) else [name_of.get(i, "") for i in range(len(cells))]
    return Written(pd.DataFrame(cells), list(names), reading.used.get("separator"), marks, reading.used["decimal"])


def _whole_if_all_are(numbers: np.ndarray) -> np.ma.MaskedArray:
    missing = np.isnan(numbers)
    return np.ma.masked_array(narrowed(np.where(missing, 0, numbers)), missing)


def _is_blank(cells: pa.ChunkedArray) -> bool:
    return not any(pc.any(pc.not_equal(pc.utf8_trim(part, SPACES), "")).as_py() for part in (cells[:20], cells))


def _columns(grid: Grid, name_of: dict[int, str], reading: Reading) -> dict[str, Column]:
    known = reading.like.columns if reading.like else {}
    missing = reading.asked.get("missing")
    own = missing if isinstance(missing, Mapping) else {}
    if unknown := [quoted(name) for name in own if name not in name_of.values() and name not in known]:
        fault = message("Missing values are given for {names}, which the file lacks.", names=listed(unknown))
        raise InputError(fault, "missing")
    guessed = (grid.columns[i] for i, name in name_of.items() if i not in grid.declared and name not in known)
    decimal = reading.choose("decimal", lambda: guess_decimal(guessed, reading.used.get("separator"), not known))
    if decimal == "," and "decimal" not in reading.asked:
        reading.notes.append(message("Numbers are written with a decimal comma."))
    merge_case = reading.choose("merge_case", lambda: True)
    style = Style(decimal, "decimal" in reading.asked, merge_case, reading.guarded, grid.gaps, reading.edition)
    everywhere = None if missing is None or isinstance(missing, Mapping) else spellings(missing)
    seen: dict[tuple[str, ...], Column] = {}
    may_share = len(name_of) >= WIDE and missing is None and not known and not grid.declared

    def read(i: int, name: str) -> Column:
        cells, grid.columns[i] = grid.columns[i], None  # let the text go as soon as it is read
        if may_share and (column := read_few_words(cells, style, seen)):
            return column
        rule = known.get(name, Rule())
        if everywhere is not None:
            rule = replace(rule, gaps=everywhere, usual_gaps=False)
        if name in own:
            rule = replace(rule, gaps=rule.gaps + spellings(own[name]))
        return read_column(cells, name, rule, "known" if name in known else grid.declared.get(i), style)

    columns = {}
    # On short columns the work is mostly Python's, and threads would only wait for each other.
    is_long = len(grid.columns[0]) > SHORT
    with ThreadPoolExecutor(min(os.cpu_count() or 1, 4)) as pool:
        for name, column in zip(
            name_of.values(), (pool.map if is_long else map)(read, name_of, name_of.values()), strict=True
        ):
            check_cancelled()
            columns[name] = column
    found = everywhere or {gap for column in columns.values() for gap in column.gaps if gap}
    reading.used["missing"] = {name: sorted(gaps) for name, gaps in own.items()} or sorted(found)
    return columns


def _kinds(frame: pd.DataFrame, declared: Mapping[str, str]) -> dict[str, Kind]:
    """Declared texts are text, and declared levels are levels unless each row has its own."""
    levels = [
        name for name, kind in declared.items() if kind == "levels" and 2 < frame[name].nunique() <= len(frame) / 2
    ]
    return dict.fromkeys(levels, Kind.LEVELS) | {name: Kind.TEXT for name, kind in declared.items() if kind == "text"}


def _notes(columns: dict[str, Column]) -> list[str]:
    """One sentence for each remark, naming all the columns that share it."""
    places: dict[Message, Row] = defaultdict(list)
    for name, column in columns.items():
        for remark in column.all_remarks():
            places[remark].append(quoted(name))
    notes: Row = [m.filled(where=listed(at)) for m, at in places.items()]
    if len(notes) > 40:
        return [*notes[:30], message("There are {n:,} more notes like these.", n=len(notes) - 30)]
    return notes
