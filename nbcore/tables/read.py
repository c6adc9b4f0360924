"""Bytes to a table, in whichever format the content shows: whole, or a batch at a time."""

import codecs
import io
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import accumulate, islice, product
from pathlib import Path
from typing import IO, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from nbcore.messages import message, quoted
from nbcore.tables.arrays import MAX_BYTES, MAX_CELLS, SPACES
from nbcore.tables.cells.numbers import marks_shown
from nbcore.tables.cells.rule import Rule
from nbcore.tables.formats.delimited import read_delimited
from nbcore.tables.formats.parquet import is_parquet, read_parquet
from nbcore.tables.formats.text import decoding, detect_encoding, load, opened, to_utf8, unpack
from nbcore.tables.formats.toolkits import is_arff, is_libsvm, read_arff, read_libsvm, read_orange
from nbcore.tables.formats.workbook import is_workbook, list_sheets, read_workbook
from nbcore.tables.frame import finish
from nbcore.tables.layout.records import RowSplitter, survey
from nbcore.tables.options import OPTIONS, Grid, Reading
from nbcore.tables.rules import Rules
from nbcore.tables.table import Table

MAX_CELL_LINES = 10_000  # of a quoted cell that lies across the end of a batch
TOP_LINES = 200  # which a sample keeps whole, since the layout is read from them
LAYOUT_NOTES = ("separator", "one-column", "no-header")

Batches = Callable[[Rules], Iterator[Table]]  # goes through the file once, under these rules


def read_table(
    source: str | Path | bytes,
    *,
    encoding: str | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    header: bool | None = None,
    sheet: str | int | None = None,
    missing: Sequence[str] | Mapping[str, Sequence[str]] | None = None,
    quote: str | None = None,
    skip: int | None = None,
    ragged: str | None = None,
    keep_rows: bool | None = None,
    merge_case: bool | None = None,
    edition: int | None = None,
    like: Table | Rules | Mapping[str, Any] | None = None,
) -> Table:
    """Read a path or bytes as CSV, a workbook, ARFF, Orange's .tab, LIBSVM, Parquet or a zip of folders of texts.

    Each keyword overrides one guess, and None leaves it to the reader; `OPTIONS` describes them. With `like`, each
    column of that table is read as it was there, and no row is set aside. A file that cannot be read raises
    InputError, whose `option` is the keyword that would settle it, if one would.

    >>> first = read_table(b"drink;price\\ntea;1,5\\nmilk;?\\n")
    >>> first.frame["price"].tolist(), read_table(b"price\\n2.000\\n", like=first).frame["price"].tolist()
    ([1.5, nan], [2000])
    """
    asked = {keyword: value for keyword, value in locals().items() if keyword in OPTIONS}
    return read_content(load(source), Reading(asked, None if like is None else Rules.given(like)))


def sheet_names(source: str | Path | bytes) -> list[str]:
    """A workbook's sheets, whether or not they hold a table; none for any other file."""
    content = unpack(load(source), Reading({}))
    return list_sheets(content) if isinstance(content, bytes) and is_workbook(content) else []


def read_content(data: bytes, reading: Reading) -> Table:
    content = unpack(data, reading)
    if isinstance(content, Grid):
        return finish(content, reading)
    if is_parquet(content):
        return finish(read_parquet(content, reading), reading)
    if is_workbook(content):
        return finish(read_workbook(content, reading), reading, typed_by_hand=True)
    text = to_utf8(content, reading)
    if is_arff(text):
        return finish(read_arff(text, reading), reading)
    if is_libsvm(text, reading):
        return finish(read_libsvm(text, reading), reading)
    if grid := read_orange(text, reading):
        return finish(grid, reading)
    return finish(read_delimited(text, reading), reading, typed_by_hand=True)


# A file of any size, read like an earlier table a batch at a time.
#
# What depends on the whole file is settled before the first batch is given: the encoding, whether quotes can be
# trusted, and each column's decimal mark. So the batches add up to what `read_table` gives.


def read_batches(
    path: str | Path, like: Any, size: int = 2**24, sampled: bool = False, **options: Any
) -> Iterator[Table]:
    """Tables of about `size` bytes each, as `read_table(path, like=like)` reads them. Zips and workbooks come whole.

    `sampled` says that `like` is a sample of this very file, of which only the values are wanted. That spares the pass
    that looks for decimal marks, and the cells as they were written.
    """
    read = (lambda batches, rules, _options: batches(rules)) if sampled else _with_same_marks
    options = {key: value for key, value in options.items() if value is not None}
    with opened(path) as stream:
        head = stream.read(size + 4)
        if len(head) <= size or is_workbook(head):
            yield read_table(path, like=like, **options)
        elif is_parquet(head):
            yield from read(partial(_parquet_batches, stream, options), Rules.given(like), options)
        else:
            yield from read(*_text_batches(stream, head, size, Rules.given(like), options, not sampled), options)


def content_size(path: str | Path) -> int:
    """A file's bytes once it is unpacked; for Parquet, about what it would take as text."""
    with opened(path) as stream:
        head, size = stream.read(8), stream.seek(0, io.SEEK_END)
        if not is_parquet(head):
            return size
        about = pq.ParquetFile(stream).metadata
        return max(size, about.num_rows * about.num_columns * MAX_BYTES // MAX_CELLS)


def sample_content(path: str | Path, share: float, size: int = 2**24, **options: Any) -> bytes:
    """A smaller file of the same kind: a seeded share of the rows from all through it, in their order."""
    rng = np.random.default_rng(0)
    with opened(path) as stream:
        head = stream.read(size + 4)
        if head.startswith(b"PK\x03\x04") or is_workbook(head):
            return load(path)
        if is_parquet(head):
            parts = [batch.filter(rng.random(len(batch)) < share) for batch in pq.ParquetFile(stream).iter_batches()]
            pq.write_table(pa.Table.from_batches(parts), buffer := io.BytesIO())
            return buffer.getvalue()
        encoding = options.get("encoding") or _encoding(stream, head, size)
        quote, kept = options.get("quote") or '"', []
        with _as_text(stream, encoding) as text:
            top = "".join(islice(text, TOP_LINES + (options.get("skip") or 0)))
            kept.append(top + _rest_of_row(top, text, quote))
            while block := text.read(size) + text.readline():
                kept.append(_some_rows((block + _rest_of_row(block, text, quote)).encode(), quote, share, rng).decode())
        return "".join(kept).encode(encoding)


def _rest_of_row(block: str, text: IO[str], quote: str) -> str:
    """The further lines of a quoted cell in which a block ends."""
    quotes, lines = block.count(quote) if quote in block else 0, list[str]()
    while quotes % 2 and len(lines) < MAX_CELL_LINES and (line := text.readline()):
        lines.append(line)
        quotes += line.count(quote)
    return "".join(lines)


def _some_rows(block: bytes, quote: str, share: float, rng: np.random.Generator) -> bytes:
    codes = np.frombuffer(block, np.uint8)
    ends = np.flatnonzero(codes == ord("\n")) + 1
    if quote.encode() in block:
        outside = np.searchsorted(np.flatnonzero(codes == ord(quote)), ends) % 2 == 0
        # A stray quote looks like a cell of very many lines.
        if np.diff(np.flatnonzero(outside), prepend=-1, append=len(ends)).max() <= MAX_CELL_LINES:
            ends = ends[outside]
    edges = np.r_[0, ends, len(block)]
    return b"".join(block[edges[i] : edges[i + 1]] for i in np.flatnonzero(rng.random(len(edges) - 1) < share))


def _with_same_marks(batches: Batches, rules: Rules, options: dict[str, Any]) -> Iterator[Table]:
    """1,250 is a thousand and more, unless a 1,5 stands anywhere in its column. So the file is read twice."""
    shown: dict[str, set[str]] = defaultdict(set)
    occurring: dict[str, set[str]] = defaultdict(set)
    numbers = [name for name, rule in rules.columns.items() if rule.type == "number"]
    for table in batches(rules):
        assert table.written is not None
        for name, mark in product(table.written.cells.columns.intersection(numbers), ".,"):
            cells = pa.array(table.written.cells[name].astype("str"), pa.string())
            if mark not in shown[name] and len(marked := pc.unique(cells.filter(pc.match_substring(cells, mark)))):
                occurring[name].add(mark)
                if "decimal" not in options:
                    shown[name] |= marks_shown(pc.utf8_trim(marked, SPACES))
    columns, notes = dict(rules.columns), []
    for name, marks in shown.items():
        rule = columns[name]
        if len(marks) == 2:
            columns[name] = replace(rule, both_marks=True)
        elif marks - {rule.decimal} and not rule.both_marks:
            columns[name] = replace(rule, decimal=min(marks))
            fields = {"where": quoted(name), "mark": quoted(min(marks))}
            notes.append(message("In {where}, {mark} was read as the decimal mark.", **fields))
    used = {
        mark for name, marks in occurring.items() if (mark := options.get("decimal", columns[name].decimal)) in marks
    }
    for table in batches(replace(rules, columns=columns)):
        assert table.written is not None
        yield replace(table, notes=table.notes + notes, written=replace(table.written, marks=used))


def _parquet_batches(stream: IO[bytes], options: dict[str, Any], rules: Rules) -> Iterator[Table]:
    for batch in pq.ParquetFile(stream).iter_batches():
        pq.write_table(pa.Table.from_batches([batch]), buffer := io.BytesIO())
        yield read_table(buffer.getvalue(), like=rules, **options)


def _text_batches(
    stream: IO[bytes], head: bytes, size: int, like: Rules, options: dict[str, Any], keeps_cells: bool
) -> tuple[Batches, Rules]:
    """The first block settles the layout, and lends the lines above its rows to every other."""
    encoding = options.get("encoding") or _encoding(stream, head, size)
    mark = codecs.BOM_UTF8 if head.startswith(codecs.BOM_UTF8) else b""
    asked = options | {"encoding": "utf-8"}
    with _as_text(stream, encoding) as text:
        first = mark + (text.read(size) + text.readline()).encode().removeprefix(mark)
    trial = Reading(asked | {"ragged": "mend"}, like)  # since the block may end within a cell
    found = read_content(first, trial)
    assert found.written is not None
    guessed_mark = found.written.guessed_mark
    layout = {key: value for key, value in trial.used.items() if key not in ("missing", "decimal", "ragged")} | asked
    top = b"".join(line + b"\n" for line in first.split(b"\n", trial.first_line - 1)[:-1]) or mark
    splitter = RowSplitter(layout.get("separator", "\t"), layout.get("quote", '"'))
    with _as_text(stream, encoding) as text:
        for _line in range(trial.first_line - 1):
            text.readline()
        lengths, stray = _block_lengths(text, size, splitter, len(found.written.names))
    notes = [note for note in trial.notes if getattr(note, "id", "") in LAYOUT_NOTES]
    if encoding != "utf-8" and "encoding" not in options:
        notes.append(message("The text was read in the encoding {name}.", name=encoding))

    def batches(rules: Rules) -> Iterator[Table]:
        lines = 0
        with _as_text(stream, encoding, newline="") as text:
            for _line in range(trial.first_line - 1):
                text.readline()
            for length, characters in lengths:
                block = _next_lines(text, length, characters)
                if block.strip(b" \t\r\n,;"):
                    table = read_content(
                        top + block.removeprefix(mark), Reading(layout, rules, lines, stray, keeps_cells)
                    )
                    written = table.written and replace(table.written, guessed_mark=guessed_mark)
                    yield replace(table, notes=notes + table.notes, written=written)
                lines += length

    # Other columns stay as typed, since a guess from one batch might not hold for the next.
    columns = {name: like.columns.get(name, Rule(usual_gaps=False)) for name in found.rules.columns}
    return batches, replace(found.rules, columns=columns)


def _encoding(stream: IO[bytes], head: bytes, size: int) -> str:
    """The first letter beyond ASCII may come late."""
    sample = head
    while sample.isascii() and b"\0" not in head and (block := stream.read(size) + stream.readline()):
        sample = block
    return detect_encoding(sample, size if sample is head else len(sample))


@contextmanager
def _as_text(stream: IO[bytes], encoding: str, newline: str | None = None) -> Iterator[IO[str]]:
    """From the start, and leaving the stream open."""
    stream.seek(0)
    with decoding(encoding):
        text = io.TextIOWrapper(stream, encoding, newline=newline)
        try:
            yield text
        finally:
            text.detach()


def _block_lengths(text: IO[str], size: int, splitter: RowSplitter, width: int) -> tuple[list[tuple[int, int]], bool]:
    """The lines and the characters in each block of whole rows, and whether the file has a stray quote."""
    lengths, stray, ahead = [], False, ""
    while ahead := ahead + text.read(max(size - len(ahead), 0)) + text.readline():
        end = ahead.find("\n", size) + 1 or len(ahead)
        block, ahead = ahead[:end], ahead[end:]
        if _has_stray(block, splitter):  # or it ends within a cell
            lines = io.StringIO(ahead).readlines()
            lines += islice(text, max(MAX_CELL_LINES - len(lines), 0))
            block, ahead = _to_end_of_row(block, lines, splitter, width)
            stray = stray or _has_stray(block, splitter)
        lengths.append((block.count("\n") + (not block.endswith("\n")), len(block)))
    return lengths, stray


def _next_lines(text: IO[str], lines: int, characters: int) -> bytes:
    """So many lines, with their ends as written. They have at least so many characters, which are quicker to read."""
    block = (text.read(characters - 1) + text.readline()).encode()
    if b"\r" not in block:
        return block
    ends = block.count(b"\n") + block.count(b"\r") - block.count(b"\r\n")
    return block + "".join(islice(text, lines - ends)).encode()


def _has_stray(text: str, splitter: RowSplitter) -> bool:
    return survey(text.encode(), 0, splitter.separator, splitter.quote).stray


def _to_end_of_row(block: str, lines: list[str], splitter: RowSplitter, width: int) -> tuple[str, str]:
    """The block with the following lines that its last row needs, and the other lines."""
    counts = accumulate((line.count(splitter.quote) for line in lines), initial=block.count(splitter.quote))
    needed = next((i for i, quotes in enumerate(counts) if quotes % 2 == 0), 0)
    if _has_stray(block + "".join(lines[:needed]), splitter):  # then counting quotes says nothing
        starts = (line for line, _row in splitter.records(block + "".join(lines), -block.count("\n"), width, True))
        needed = next((line for line in starts if line >= 0), len(lines))
    return block + "".join(lines[:needed]), "".join(lines[needed:])
