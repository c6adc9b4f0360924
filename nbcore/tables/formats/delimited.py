"""CSV and its relatives. Arrow parses a regular file; any other is read line by line."""

import re
from dataclasses import replace

import pyarrow as pa
from pyarrow import csv

from nbcore.errors import InputError
from nbcore.messages import message, quoted
from nbcore.tables.arrays import check_shape, to_columns
from nbcore.tables.formats.text import with_plain_line_ends
from nbcore.tables.layout.dialect import guess_quote, guess_separator, is_wrapped, separator_like, usual_width
from nbcore.tables.layout.header import find_table
from nbcore.tables.layout.non_data import Shape, even_rows, shape_of
from nbcore.tables.layout.records import FIRST_SPACE, Record, RowSplitter, extent, survey
from nbcore.tables.options import Grid, Reading

_SAMPLE_LINES, _SAMPLE_BYTES, _LONGEST_LINE = 200, 2**20, 2**22
_NAMES = {
    "\t": message("tabs"),
    " ": message("spaces"),
    "  ": message("runs of spaces"),
    FIRST_SPACE: message("the first space"),
}


def read_delimited(data: bytes, reading: Reading) -> Grid:
    data, declared = _without_wrapping(data, reading)
    skip = reading.asked.get("skip", 0)
    sample = head(data, skip)
    quote = reading.choose("quote", lambda: guess_quote(sample))
    like = reading.like
    guess = (lambda: separator_like(sample, quote, like)) if like else (lambda: guess_separator(sample, quote))
    separator = reading.choose("separator", lambda: declared or guess())
    if "separator" not in reading.asked and not separator:
        reading.notes.append(message("No separator was found, so each line is one cell.", id="one-column"))
    elif "separator" not in reading.asked and separator != ",":
        reading.notes.append(
            message("Cells are separated by {mark}.", mark=_NAMES.get(separator, quoted(separator)), id="separator")
        )
    splitter = RowSplitter(separator, quote)
    records = _sample_records(sample, splitter, skip)
    start, header = find_table([row for _, row in records], reading)
    reading.choose("skip", lambda: records[start][0] - 1)
    records = [record for record in records[start:] if extent(record[1])]
    names, shape = shape_of([row for _, row in records], header)
    if header and len(records) == 1:
        raise InputError(message("The file has column names but no rows below them."), "header")
    return Grid(names, parse(data, records[1 if header else 0][0], splitter, shape, reading))


def head(data: bytes, skip: int = 0) -> str:
    """The first lines after `skip`, besides the blank or comment lines that come first."""
    start = _offset(data, skip + 1)
    filler = re.compile(rb"(?:#.*\n|[ \t,;]*+\n++){0,10000}+").match(data, start)
    body = filler.end() if filler else start
    end = body + _offset(data[body : body + _SAMPLE_BYTES], _SAMPLE_LINES + 1)
    if end < len(data):
        end = data.find(b"\n", end - 1, end + _LONGEST_LINE) + 1 or end + _LONGEST_LINE
    return data[start:end].decode(errors="ignore")


def parse(data: bytes, line: int, splitter: RowSplitter, shape: Shape, reading: Reading) -> list[pa.ChunkedArray]:
    """The columns of the rows from `line` on."""
    check_shape(0, shape.width)
    reading.choose("ragged", lambda: "refuse")
    reading.first_line = line
    start = _offset(data, line)
    quoting = survey(data, start, splitter.separator, splitter.quote)
    if reading.stray_quotes and splitter.quote.encode() in data:
        quoting = replace(quoting, stray=True)
    body = memoryview(data)[start:]
    if not (quoting.stray or quoting.padded):
        written = _with_own_line_ends(data, line, reading) if quoting.multiline else None
        if columns := _parse_regular(written or body, splitter, shape, quoting.multiline):
            return columns
    if quoting.stray:
        reading.notes.append(message("Quotes that do not enclose a cell were kept as text."))
    records = splitter.records(str(body, "utf-8"), line, shape.width, quoting.stray)
    return to_columns(even_rows(records, replace(shape, joint=splitter.separator), reading), shape.width, len(data))


def _with_own_line_ends(data: bytes, line: int, reading: Reading) -> memoryview | None:
    """A second file from `line` on, so that a line break within a cell can be given back as it was written."""
    above = re.match(rb"(?:[^\r\n]*+(?:\r\n?|\n)){%d}+" % (line - 1), reading.with_returns)
    if above and with_plain_line_ends(reading.with_returns) == data:
        return memoryview(reading.with_returns)[above.end() :]
    return None


def _parse_regular(
    body: memoryview, splitter: RowSplitter, shape: Shape, multiline: bool
) -> list[pa.ChunkedArray] | None:
    separator, width = splitter.separator, max(shape.usual, shape.least)
    if len(separator.encode()) != 1 or (separator == " " and re.search(b"\t", body)):
        return None
    names = list(map(str, range(width)))
    try:
        columns = csv.read_csv(
            pa.py_buffer(body),
            csv.ReadOptions(column_names=names, block_size=2**20 * min(2 + width // 50, 16)),
            csv.ParseOptions(delimiter=separator, quote_char=splitter.quote or False, newlines_in_values=multiline),
            csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.string()),
                null_values=[""],
                strings_can_be_null=True,
                check_utf8=False,
            ),
        ).columns
    except pa.ArrowInvalid:
        return None
    if any(column.null_count < len(column) for column in columns[shape.width :]):
        return None
    if separator == " " and any(column.null_count for column in columns):
        return None
    blank = pa.chunked_array([pa.nulls(len(columns[0]), pa.string())]) if width < shape.width else None
    return columns[: shape.width] + [blank] * (shape.width - width)


def _sample_records(sample: str, splitter: RowSplitter, skip: int) -> list[Record]:
    width = usual_width([row for _, row in splitter.records(sample)])
    check_shape(0, width)
    stray = survey(sample.encode(), 0, splitter.separator, splitter.quote).stray
    records = list(splitter.records(sample, skip + 1, width, stray))
    if sample.strip(",;| \t\n") and any(extent(row) for _, row in records):
        return records
    if skip:
        raise InputError(message("Nothing is left after line {line}.", line=skip), "skip")
    raise InputError(message("The file is empty."))


def _without_wrapping(data: bytes, reading: Reading) -> tuple[bytes, str | None]:
    """Blank out a code fence and a sep= line, so that lines keep their numbers; and the separator declared."""
    if fence := re.match(rb"(\s*)```\w*(?=\n)", data):
        data = fence[1] + data[fence.end() :].rstrip().removesuffix(b"```")
    if declared := re.match(rb'(?i)"?sep=([\t !#-~])"?[,;\t ]*(?=\n)', data):
        data = data[declared.end() :]
    if reading.asked.get("quote", '"') == '"' and reading.asked.get("separator") != "" and is_wrapped(head(data)):
        data = re.sub(rb'(?m)^"(.*)"$', lambda line: line[1].replace(b'""', b'"'), data)
        reading.notes.append(message("Each whole line was in quotes, which were taken off."))
    return data, declared[1].decode() if declared else None


def _offset(data: bytes, line: int) -> int:
    """Where a line starts, counting from 1."""
    above = re.match(rb"(?:.*+\n){%d}+" % (line - 1), data)
    return above.end() if above else len(data)
