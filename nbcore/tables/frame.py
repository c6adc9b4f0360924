"""From a grid of cells to the finished table, with notes on what was done to its columns."""

import os
from collections import defaultdict
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from nbcore.errors import InputError
from nbcore.kinds import Kind, pin_kinds
from nbcore.messages import Message, listed, message, quoted
from nbcore.progress import pulse
from nbcore.rows import MOST_STACKED, SPARSE, WIDE
from nbcore.tables.arrays import SPACES, Row, to_rows
from nbcore.tables.cells.columns import Column, Rule, Style, read_column, read_together
from nbcore.tables.cells.few_words import FewWords
from nbcore.tables.cells.gaps import spellings
from nbcore.tables.cells.numbers import guess_decimal
from nbcore.tables.cells.plain import SHORT
from nbcore.tables.layout.header import distinct_names
from nbcore.tables.layout.like import known_names
from nbcore.tables.layout.non_data import without_non_data
from nbcore.tables.options import OPTIONS, Grid, Reading
from nbcore.tables.rules import Rules
from nbcore.tables.table import Table

PREVIEW = 8  # rows
BATCH_CELLS = 2**20
BATCH_COLUMNS = 100  # among more, one is likelier to need thought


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
        raise InputError(message("no-rows", "The file has no rows of data."), option)
    top = [[row[i] for i in kept] for row in top]
    names = known_names(distinct_names([grid.names[i] for i in kept], reading), top, reading)
    name_of = dict(zip(kept, names, strict=True))
    columns = _columns(grid, name_of, reading)
    pa.default_memory_pool().release_unused()  # the text's memory, which NumPy could not use
    values = {name: column.values for name, column in columns.items()}
    # A copy joins the columns of each type, which spares pandas a step for each column ever after.
    frame = pd.DataFrame(values, copy=len(values) >= WIDE and len(values) * len(values[names[0]]) <= MOST_STACKED)
    rules = {name: column.rule for name, column in columns.items()}
    if grid.sparse is not None:
        labels, frame = frame, grid.sparse
        for name in labels:  # joining the two frames would copy each sparse column
            frame[name] = labels[name]
        frame.attrs[SPARSE] = True
        rules = dict.fromkeys(frame.columns.tolist(), Rule("number")) | rules
    declared = {name_of[i]: kind for i, kind in grid.declared.items() if i in name_of}
    meta = [name_of[i] for i in grid.meta if i in name_of]
    if grid.weights is not None:
        weighted = message(
            "weights", "The file gives its rows weights. In Python they are unused unless passed as sample_weight."
        )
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
    )


def _is_blank(cells: pa.ChunkedArray) -> bool:
    return not any(pc.any(pc.not_equal(pc.utf8_trim(part, SPACES), "")).as_py() for part in (cells[:20], cells))


def _columns(grid: Grid, name_of: dict[int, str], reading: Reading) -> dict[str, Column]:
    known = reading.like.columns if reading.like else {}
    missing = reading.asked.get("missing")
    own = missing if isinstance(missing, Mapping) else {}
    if unknown := [quoted(name) for name in own if name not in name_of.values() and name not in known]:
        fault = message("gaps-column", "Gaps are given for {names}, which the file lacks.", names=listed(unknown))
        raise InputError(fault, "missing")
    guessed = (grid.columns[i] for i, name in name_of.items() if i not in grid.declared and name not in known)
    decimal = reading.choose("decimal", lambda: guess_decimal(guessed, reading.used.get("separator"), not known))
    if decimal == "," and "decimal" not in reading.asked:
        reading.notes.append(message("decimal-comma", "Numbers are written with a decimal comma."))
    merge_case = reading.choose("merge_case", lambda: True)
    style = Style(decimal, "decimal" in reading.asked, merge_case, reading.guarded, grid.gaps)
    everywhere = None if missing is None or isinstance(missing, Mapping) else spellings(missing)
    few_words = FewWords(style)

    def read(i: int, name: str) -> Column:
        cells, grid.columns[i] = grid.columns[i], None  # let the text go as soon as it is read
        rule = known.get(name, Rule())
        if everywhere is not None:
            rule = replace(rule, gaps=everywhere, usual_gaps=False)
        if name in own:
            rule = replace(rule, gaps=rule.gaps + spellings(own[name]))
        return read_column(cells, name, rule, "known" if name in known else grid.declared.get(i), style)

    def read_batch(batch: list[int]) -> list[Column]:
        names = [name_of[i] for i in batch]
        is_free = missing is None and not known and grid.declared.keys().isdisjoint(batch)
        if not is_free or len(batch) == 1:
            return list(map(read, batch, names))
        found = read_together([grid.columns[i] for i in batch], names, style)
        found = found or [few_words.read(grid.columns[i]) or read(i, name_of[i]) for i in batch]
        for i in batch:
            grid.columns[i] = None
        return found

    found_columns: list[Column] = []
    # On short columns the work is mostly Python's, and threads would only wait for each other.
    is_long = len(grid.columns[0]) > SHORT
    with ThreadPoolExecutor(min(os.cpu_count() or 1, 4)) as pool:
        for batch in (pool.map if is_long else map)(read_batch, _batches(list(name_of), len(grid.columns[0]))):
            pulse()
            found_columns += batch
    columns = dict(zip(name_of.values(), found_columns, strict=True))
    found = everywhere or {gap for column in columns.values() for gap in column.gaps if gap}
    reading.used["missing"] = {name: sorted(gaps) for name, gaps in own.items()} or sorted(found)
    return columns


def _batches(positions: list[int], rows: int) -> list[list[int]]:
    """A wide table's columns are tried several at a time, since a call for each costs more than its work."""
    size = min(BATCH_CELLS // rows + 1, BATCH_COLUMNS) if len(positions) >= WIDE else 1
    return [positions[start : start + size] for start in range(0, len(positions), size)]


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
    notes: Row = [Message(m.id, m.template, m.plural, {**m.fields, "where": listed(at)}) for m, at in places.items()]
    if len(notes) > 40:
        return [*notes[:30], message("more-notes", "There are {n:,} more notes like these.", n=len(notes) - 30)]
    return notes
