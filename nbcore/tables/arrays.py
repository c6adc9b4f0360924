"""How much the reader takes, and small steps on Arrow arrays of text.

Each limit is checked before the memory is spent.
"""

import unicodedata
from collections.abc import Iterable
from itertools import chain, islice
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from nbcore.errors import InputError
from nbcore.messages import message

MAX_BYTES = 256 * 2**20  # of a file, and of what it unpacks to
MAX_COLUMNS = 10_000
MAX_SPARSE_COLUMNS = 250_000
MAX_CELLS = 60_000_000  # where cells cost the file next to nothing, as in compressed formats

Row = list[str]
SPACES = " \t\n\r\v\f\xa0\u2002\u2003\u2007\u2009\u200b\u202f\u3000\ufeff"


def check_bytes(size: int) -> None:
    if size > MAX_BYTES:
        fault = message("The file's content passes the limit of {n} MB. Use fewer rows.", n=MAX_BYTES >> 20)
        raise InputError(fault)


def check_shape(rows: int, columns: int, size: int = 0, widest: int = MAX_COLUMNS) -> None:
    """A text file of `size` bytes may hold as many cells as it spells out."""
    if columns > widest:
        raise InputError(message("The table passes the limit of {n:,} columns. Use fewer.", n=widest))
    if rows * columns > max(MAX_CELLS, size):
        raise InputError(message("The table passes the limit of {n:,} cells. Use fewer.", n=MAX_CELLS))


def mask(flags: pa.Array) -> np.ndarray:
    return pc.fill_null(flags, False).to_numpy(zero_copy_only=False)


def matches(values: pa.Array, pattern: str) -> np.ndarray:
    """Which values match as a whole."""
    return mask(pc.match_substring_regex(values, f"^(?:{pattern})$"))


def among(values: pa.Array, choices: Iterable[str]) -> np.ndarray:
    wanted = pa.array(list(choices), values.type)
    found = mask(pc.less_equal(pc.binary_length(values), pc.max(pc.binary_length(wanted))))  # spares hashing long texts
    found[found] = mask(pc.is_in(values.filter(found), wanted))
    return found


def normalized(values: pa.Array, form: Literal["NFC", "NFKC"]) -> pa.Array:
    if np.frombuffer(values.buffers()[2] or b"", np.uint8).max(initial=0) < 0x80:
        return values
    changing = mask(pc.invert(pc.string_is_ascii(values)))
    if form == "NFC":  # only accents and Hangul's parts compose
        changing = mask(pc.match_substring_regex(values, "[\\pM\u1100-\u11ff]"))
    before = values.filter(changing).to_pylist()
    after = [unicodedata.normalize(form, value) for value in before]
    return values if after == before else pc.replace_with_mask(values, pa.array(changing), pa.array(after, values.type))


def to_columns(rows: Iterable[Row], width: int, size: int = 0) -> list[pa.ChunkedArray]:
    """Rows of `width` cells from a file of `size` bytes, turned a batch at a time so that few are held as objects."""
    chunks: list[list[pa.Array]] = [[] for _ in range(width)]
    rows, count = iter(rows), 0
    while batch := list(islice(rows, min(2_000_000 // width, 100_000))):
        count += len(batch)
        check_shape(count, width, size)
        cells = pa.array(list(chain.from_iterable(batch)), pa.string())
        cells = pc.if_else(pc.equal(cells, ""), None, cells)
        for i, column in enumerate(chunks):
            column.append(cells.take(np.arange(i, len(cells), width)))
    return [pa.chunked_array(column, pa.string()) for column in chunks]


def to_rows(columns: list[pa.ChunkedArray], start: int, count: int) -> list[Row]:
    cells = [column.slice(start, count).to_pylist() for column in columns]
    return [["" if cell is None else str(cell).strip(SPACES) for cell in row] for row in zip(*cells, strict=True)]
