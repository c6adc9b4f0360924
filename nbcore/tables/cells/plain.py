"""The quick way with a column of numbers that need at most trimming, and their gaps taken out."""

import contextlib

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

SHORT = 2000  # cells of a column, up to which a trial on its first cells saves nothing
GLANCE = 5  # cells


def plain_numbers(chunks: pa.ChunkedArray, decimal: str, gaps: set[str]) -> tuple[np.ndarray, list[str]] | None:
    """The numbers and the spellings of gaps found; None if any cell needs more thought."""
    if any(_is_word(cell, gaps) for cell in chunks[:GLANCE].to_pylist()):  # a cast that fails is slow
        return None
    head = (chunks[:100] if len(chunks) > SHORT else chunks).combine_chunks()
    numbers = _cast(head) if decimal == "." else None
    bare = numbers is not None
    if numbers is not None and len(head) == len(chunks):
        return numbers, []
    if not bare and _cast(_tidied(head, decimal, gaps)[0]) is None:
        return None
    cells = chunks.combine_chunks()
    if bare and (numbers := _cast(cells)) is not None:
        return numbers, []
    tidy, found = _tidied(cells, decimal, gaps)
    return None if (numbers := _cast(tidy)) is None else (numbers, found)


def plain_block(columns: list[pa.ChunkedArray]) -> np.ndarray | None:
    """Columns of bare numbers and blanks as one array, (columns, rows); None if any cell needs more thought."""
    types = {column.type for column in columns}
    if types == {pa.float64()}:
        return np.array([column.to_numpy() for column in columns])
    if types != {pa.string()}:
        return None
    cells = pa.chunked_array([chunk for column in columns for chunk in column.chunks]).combine_chunks()
    trial = _cast(cells.take(np.arange(0, len(cells), len(cells) // 500 + 1)))
    numbers = None if trial is None else _cast(cells, has_point=trial.dtype.kind == "f")
    return None if numbers is None else numbers.reshape(len(columns), -1)


def _is_word(cell: str | None, gaps: set[str]) -> bool:
    return isinstance(cell, str) and cell.isalpha() and cell not in gaps


def _tidied(cells: pa.Array, decimal: str, gaps: set[str]) -> tuple[pa.Array, list[str]]:
    cells = pc.ascii_trim_whitespace(cells)
    absent = pc.is_in(cells, pa.array(list(gaps), cells.type))
    found, cells = pc.unique(cells.filter(absent)).to_pylist(), pc.if_else(absent, None, cells)
    if decimal == ",":  # a point now parts thousands, which the slow way must check
        cells = pc.replace_substring(pc.replace_substring(cells, ".", "_"), ",", ".")
    return cells, found


def _cast(cells: pa.Array, has_point: bool = False) -> np.ndarray | None:
    """The cells as numbers, if all are finite and none is a code."""
    has_point |= len(cells) > 0 and "." in (cells[0].as_py() or "")
    for kind in (pa.float64(),) if has_point else (pa.int64(), pa.float64()):
        with contextlib.suppress(pa.ArrowInvalid):
            if len(cells) > SHORT:
                cells[:100].cast(kind)  # failing is slow, so fail on a few
            numbers = cells.cast(kind).to_numpy(zero_copy_only=False, writable=True)
            if numbers.dtype.kind == "i" and _are_shortest(numbers, cells):
                return numbers
            finite = np.count_nonzero(np.isfinite(numbers)) + cells.null_count == len(cells)
            return numbers if finite and not _may_hold_codes(cells) else None
    return None


def _are_shortest(whole: np.ndarray, cells: pa.Array) -> bool:
    """Whether small whole numbers take no more digits than they need, which rules out codes at little cost."""
    if not len(whole) or whole.min() < 0 or (places := len(str(whole.max()))) > 7:
        return False
    needed = len(whole) + sum(np.count_nonzero(whole >= 10**power) for power in range(1, places))
    return bool(needed == pc.sum(pc.binary_length(cells)).as_py())


def _may_hold_codes(cells: pa.Array) -> bool:
    """Whether a number is like 007 or 0x1F, or has 16 digits or more. Looks at the bytes, for speed."""
    _, offsets, data = cells.buffers()
    text = np.frombuffer(data or b"", np.uint8)
    starts = np.frombuffer(offsets, np.int32, len(cells) + 1, 4 * cells.offset)
    lengths = np.diff(starts)
    longer = starts.take(np.flatnonzero(lengths > 1))
    if (text.take(longer[text.take(longer) == ord("0")] + 1) > ord(".")).any():
        return True
    return bool(lengths.max(initial=0) >= 16 and pc.any(pc.ascii_is_decimal(cells.filter(lengths >= 16))).as_py())
