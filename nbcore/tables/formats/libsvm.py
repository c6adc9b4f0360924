"""LIBSVM: a label, then index:value for each feature that is not zero."""

import re

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from nbcore.arrays import Floats, Ints
from nbcore.errors import InputError
from nbcore.messages import message, quoted
from nbcore.progress import pulse
from nbcore.rows import WIDE
from nbcore.tables.arrays import as_one_value, matches
from nbcore.tables.limits import MAX_CELLS, MAX_COLUMNS, MAX_SPARSE_COLUMNS, check_shape
from nbcore.tables.options import Grid, Reading

BATCH_PAIRS = 200_000
_NUMBER = r"[+-]?(?:(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?|(?i:nan|inf))"
_LINE = rf"[^\s:,;]+(?:[ \t]+\d+:{_NUMBER})*"
_START = re.compile(rf"(?:\s++|#.*+|{_NUMBER}[ \t]*\n)*+[^\s:,;]++[ \t]++(?:qid:\d+ +)?\d++:{_NUMBER}(?:\s|$)")


def is_libsvm(data: bytes, reading: Reading) -> bool:
    head = data[: 2**16].decode(errors="ignore")
    if {"separator", "header"} & set(reading.asked) or not _START.match(head):
        return False
    lines = _lines(head.encode())
    lines = lines.filter(~matches(lines, ""))[:50]
    clock = matches(lines, r"\S+\s+\d\d?:[0-5]\d").all()  # a column of times
    return bool(not clock and matches(lines, _LINE).sum() >= (len(lines) - 1) / 2)


def read_libsvm(data: bytes, reading: Reading) -> Grid:
    lines = _lines(data)
    used = ~matches(lines, "")
    if len(bad := np.flatnonzero(used & ~matches(lines, _LINE))):
        fields = {"line": bad[0] + 1 + reading.lines_before, "text": quoted(lines[bad[0]].as_py())}
        raise InputError(message("libsvm-line", "Line {line} is not a label and index:value pairs: {text}.", **fields))
    labels, index, values, starts = _parse(lines.filter(used))
    like = reading.like.columns if reading.like else {}
    known = [int(name[8:]) for name in like if re.fullmatch(r"feature \d{1,9}", str(name))]
    first = int(index.min(initial=min([1, *known])))
    width = int(index.max(initial=max([1, *known]))) - first + 1
    check_shape(0, width, widest=MAX_SPARSE_COLUMNS)
    index -= first
    matrix = sparse.csr_array((values, index, starts), shape=(len(labels), width))
    matrix.sum_duplicates()
    reading.notes.append(message("libsvm", "The file is in LIBSVM's format, so what a row leaves out is 0."))
    names = [f"feature {first + i}" for i in range(width)]
    if _stays_sparse(matrix, reading):
        frame = pd.DataFrame.sparse.from_spmatrix(matrix, columns=names)
        return Grid(["label"], [labels], target=0, sparse=frame, matrix=matrix)
    by_column = matrix.tocsc()
    # In several blocks, so that each is freed once its columns are read.
    blocks = (by_column[:, start : start + WIDE].toarray().T for start in range(0, width, WIDE))
    columns = [pa.chunked_array([x]) for block in blocks for x in block]
    return Grid([*names, "label"], [*columns, labels], target=width)


def _parse(lines: pa.Array) -> tuple[pa.ChunkedArray, Ints, Floats, Ints]:
    """The labels, every index and value, and where each line's start. Tokens are bulky, so few are held at a time."""
    sizes = pc.count_substring(lines, ":").to_numpy()
    starts = np.append(0, sizes.cumsum()).astype(np.int32)
    index = np.empty(starts[-1], np.int32)
    values = np.empty(starts[-1])
    labels = []
    step = max(BATCH_PAIRS * len(lines) // max(len(values), 1), 1)
    for start in range(0, len(lines), step):
        pulse()
        tokens = pc.ascii_split_whitespace(pc.replace_substring(lines[start : start + step], ":", " "))
        numbers = pc.list_slice(tokens, 1).flatten().cast(pa.float64()).to_numpy()
        span = slice(starts[start], starts[start + len(tokens)])
        index[span] = numbers[::2].clip(max=2**30)  # far past the limit on columns
        values[span] = numbers[1::2]
        labels.append(pc.list_element(tokens, 0).cast(pa.string()))
    return pa.chunked_array(labels, pa.string()), index, values, starts


def _stays_sparse(matrix: sparse.csr_array, reading: Reading) -> bool:
    """If it is too large to fill in, or goes with a first file that was."""
    rows, width = matrix.shape
    is_too_large = width >= MAX_COLUMNS or rows * (width + 1) > MAX_CELLS
    return is_too_large or bool(reading.like and reading.like.sparse)


def _lines(data: bytes) -> pa.Array:
    if b"#" in data or b"qid:" in data:
        data = re.sub(rb"#.*|qid:\d+", b"", data)
    lines = pc.split_pattern(as_one_value(pa.py_buffer(data), pa.large_string()), "\n").flatten()
    return pc.ascii_trim_whitespace(lines)
