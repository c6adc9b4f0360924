"""The formats of machine-learning toolkits: Weka's ARFF, Orange's tables and LIBSVM."""

import re
from collections.abc import Iterator

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from nbcore.coded.rows import WIDE
from nbcore.errors import InputError
from nbcore.messages import listed, message, quoted
from nbcore.tables.arrays import MAX_CELLS, MAX_COLUMNS, MAX_SPARSE_COLUMNS, Row, check_shape, matches, to_columns
from nbcore.tables.cells.columns import Declared
from nbcore.tables.cells.numbers import parse_numbers
from nbcore.tables.formats.delimited import parse
from nbcore.tables.layout.non_data import Shape, even_rows
from nbcore.tables.layout.records import Record, RowSplitter, extent
from nbcore.tables.options import Grid, Reading
from nbcore.utils.arrays import Floats, Ints
from nbcore.utils.progress import check_cancelled

_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_ATTRIBUTE = re.compile(rf"(?i)@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.+)")
_TOKEN = re.compile(rf"{_QUOTED}|%.*|[^\s,%{{}}]+")  # Weka parts tokens at spaces and commas alike
_CELL = re.compile(rf"(?:^|,)\s*+((?:{_QUOTED})(?=\s*(?:,|$))|[^,]*)")
_WEIGHT = re.compile(r"(.+?)[,\s]*\{\s*([+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?)\s*\}")
_ARFF_TYPES: dict[str, Declared] = {"{": "levels", "s": "levels", "d": "date"}  # by first letter; the rest are numbers
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}
_JAVA_DATES = {"yyyy": "%Y", "yy": "%y", "MMMM": "%B", "MMM": "%b", "MM": "%m", "M": "%m", "dd": "%d", "d": "%d"}

_ORANGE_TYPES: dict[str, Declared] = {"c": "number", "continuous": "number", "n": "number", "numeric": "number"}

BATCH_PAIRS = 200_000
_NUMBER = r"[+-]?(?:(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?|(?i:nan|inf))"
_LINE = rf"[^\s:,;]+(?:[ \t]+\d+:{_NUMBER})*"
_START = re.compile(rf"(?:\s++|#.*+|{_NUMBER}[ \t]*\n)*+[^\s:,;]++[ \t]++(?:qid:\d+ +)?\d++:{_NUMBER}(?:\s|$)")


_JAVA_DATES |= {"HH": "%H", "H": "%H", "hh": "%I", "mm": "%M", "ss": "%S", "SSS": "%f", "a": "%p", "EEE": "%a"}


def is_arff(data: bytes) -> bool:
    return (
        bool(re.match(rb"(?i)(?:\s++|%.*+)*+@(relation|attribute)\s", data)) and b"@attribute" in data[: 2**22].lower()
    )


def read_arff(data: bytes, reading: Reading) -> Grid:
    lines = ((n, _without_comment(line)) for n, line in enumerate(data.decode().split("\n"), 1))
    lines = ((n, line) for n, line in lines if line)
    names, types = _attributes(lines, reading)
    # A sparse row leaves out zeros, and a nominal attribute's zero is its first level.
    zeros = [_value([*_TOKEN.findall(kind), ""][0]) if kind[0] == "{" else "0" for kind in types]
    width = len(names)
    check_shape(data.count(b"\n{"), width)
    weights: dict[int, float] = {}
    kept: list[int] = []
    rows = even_rows(_records(lines, zeros, weights, reading), Shape(width, width, width), reading, kept)
    columns = [_dated(*pair) for pair in zip(to_columns(rows, width, len(data)), types, strict=True)]
    declared = {i: _ARFF_TYPES.get(kind[0].lower(), "number") for i, kind in enumerate(types)}
    # The format names no class. Weka takes the last attribute, but a name is better evidence, and a number is poor.
    last = width - 1 if declared[width - 1] == "levels" or not reading.edition.passes_over_last_number else None
    target = next((i for i, name in enumerate(names) if name.lower() == "class"), last)
    given = np.array([weights.get(line, 1.0) for line in kept]) if weights else None
    marks = () if re.search(rb"'\?'|\"\?\"", data) else ("?",)
    return Grid(names, columns, declared, target, gaps=marks, weights=given)


def _without_comment(line: str) -> str:
    tokens = _TOKEN.finditer(line) if "%" in line else ()
    return line[: next((token.start() for token in tokens if token[0].startswith("%")), None)].strip()


def _attributes(lines: Iterator[tuple[int, str]], reading: Reading) -> tuple[Row, Row]:
    names: Row = []
    types: Row = []
    for number, line in lines:
        match = _ATTRIBUTE.match(line)
        if line.lower().startswith("@data") and names:
            reading.first_line = number + 1
            return names, types
        if match and not match[2].lower().startswith("relational"):
            names.append(_value(match[1]))
            types.append(match[2])
            check_shape(0, len(names))
        elif types and not line.startswith("@"):
            types[-1] += line[: max(1000 - len(types[-1]), 0)]  # a list of levels goes on; only its start matters
        elif line.lower().startswith("@attribute"):
            raise InputError(message("Line {line} needs a name and a type that is not relational.", line=number))
    raise InputError(message("The ARFF file needs @attribute lines and then a @data line."))


def _records(
    lines: Iterator[tuple[int, str]], zeros: Row, weights: dict[int, float], reading: Reading
) -> Iterator[Record]:
    for number, line in lines:
        if line.endswith("}") and (weighted := _WEIGHT.fullmatch(line)):
            line, weights[number] = weighted[1], float(weighted[2])
        if line.startswith("{"):
            yield number, _sparse(number + reading.lines_before, _TOKEN.findall(line), zeros)
        else:  # commas alone come first, which forgives a level with an unquoted space
            cells = _CELL.findall(" " + line) if "'" in line or '"' in line else line.split(",")
            yield number, list(map(_value, cells if len(cells) == len(zeros) else _TOKEN.findall(line)))


def _sparse(number: int, tokens: Row, zeros: Row) -> Row:
    row = zeros.copy()
    for index, value in zip(tokens[::2], [*tokens[1::2], None], strict=False):
        if value is None or not re.fullmatch(r"[0-9]{1,9}", index) or int(index) >= len(row):
            fields = {"line": number, "text": quoted(index)}
            raise InputError(message("Line {line} has {text} for an attribute's number and value.", **fields))
        row[int(index)] = _value(value)
    return row


def _value(cell: str) -> str:
    """Only a bare ? is a missing value."""
    cell = cell.strip()
    if len(cell) < 2 or cell[0] not in "'\"" or cell[-1] != cell[0]:
        return "" if cell == "?" else cell
    return re.sub(r"\\(.)", lambda match: _ESCAPES.get(match[1], match[1]), cell[1:-1]) if "\\" in cell else cell[1:-1]


def _dated(cells: pa.ChunkedArray, kind: str) -> pa.ChunkedArray:
    """As times, if the attribute declares a format of dates that they all follow."""
    if not (declared := re.fullmatch(r"(?i)date\s+(.+)", kind)):
        return cells
    spelling = re.sub(r"'(.*?)'|([a-zA-Z])\2*", lambda m: m[1] or _JAVA_DATES.get(m[0], m[0]), _value(declared[1]))
    try:
        return pa.chunked_array([pd.to_datetime(cells.to_pandas(), format=spelling).to_numpy("datetime64[us]")])
    except (ValueError, re.error):
        return cells


_ORANGE_TYPES |= {"d": "levels", "discrete": "levels", "categorical": "levels", "t": "date", "time": "date"}
_ORANGE_TYPES |= {"s": "words", "string": "words", "text": "words"}
_FLAG = re.compile(r"[cimw]|class|ignore|meta|weight|\S+=.*")
_PREFIX = re.compile(r"([cimw]?)([CDNST]?)([cimw]?)#(.+)")
_GAPS = ("?", ".", "~", "NA", "nan")


def read_orange(data: bytes, reading: Reading) -> Grid | None:
    """None if the file is not Orange's, or if the user has said how its first lines are to be read."""
    lines = [line.decode(errors="ignore") for line in data[: 2**22].split(b"\n", 3)[:3]]
    separator = reading.asked.get("separator", max("\t,;", key=lines[0].count))
    splitter = RowSplitter(separator, reading.asked.get("quote", '"'))
    head = [[cell.strip() for cell in next(splitter.records(line or " "))[1]] for line in lines]
    prefixes = [_PREFIX.match(name) for name in head[0]]
    if {"header", "skip"} & set(reading.asked) or len(head[0]) < 2:
        return None
    if len(head) == 3 and _are_declarations(*head):
        first = 4
    elif any(match and (match[1] or match[2]) for match in prefixes):
        parts = [
            (m[4], m[2].lower(), m[1] or m[3]) if m else (n, "", "") for m, n in zip(prefixes, head[0], strict=True)
        ]
        head, first = [list(line) for line in zip(*parts, strict=True)], 2
    else:
        return None
    width = len(head[0])
    names, types, flags = ((row + [""] * width)[:width] for row in head)
    reading.notes.append(message("The file is in Orange's format, which declares each column's type."))
    columns = parse(data, first, splitter, Shape(width, extent(names), width), reading)
    roles = [{flag[0] for flag in _words(cell) if "=" not in flag} for cell in flags]
    kept = [i for i in range(width) if not roles[i] & {"i", "w"}]
    if left := [quoted(names[i]) for i in range(width) if "i" in roles[i]]:
        reading.notes.append(message("Left out {names}, which the file marks as ignored.", names=listed(left)))
    grid = Grid([names[i] for i in kept], [columns[i] for i in kept], gaps=_GAPS)
    grid.declared = {at: _ORANGE_TYPES.get(types[i], "levels") for at, i in enumerate(kept) if types[i]}
    grid.target = next((at for at, i in enumerate(kept) if "c" in roles[i]), None)
    grid.meta = [at for at, i in enumerate(kept) if "m" in roles[i]]
    weights = (parse_numbers(columns[i].combine_chunks(), ".")[0] for i in range(width) if "w" in roles[i])
    grid.weights = next(weights, None)
    return grid


def _are_declarations(names: Row, types: Row, flags: Row) -> bool:
    words = [word for cell in flags for word in _words(cell)]
    if len(names) < max(extent(types), extent(flags)) or not all(map(_FLAG.fullmatch, words)):
        return False
    if not all(not kind or kind in _ORANGE_TYPES or " " in kind for kind in types):
        return False
    return "class" in words or (
        any(kind in _ORANGE_TYPES for kind in types) and sum(len(w) == 1 for w in words) < len(names)
    )


def _words(cell: str) -> Row:
    return re.findall(r"(?:\\ |\S)+", cell)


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
        raise InputError(message("Line {line} is not a label and index:value pairs: {text}.", **fields))
    labels, index, values, starts = _parse(lines.filter(used))
    like = reading.like.columns if reading.like else {}
    known = [int(name[8:]) for name in like if re.fullmatch(r"feature \d{1,9}", str(name))]
    first = int(index.min(initial=min([1, *known])))
    width = int(index.max(initial=max([1, *known]))) - first + 1
    check_shape(0, width, widest=MAX_SPARSE_COLUMNS)
    index -= first
    matrix = sparse.csr_array((values, index, starts), shape=(len(labels), width))
    matrix.sum_duplicates()
    reading.notes.append(message("The file is in LIBSVM's format, so what a row leaves out is 0."))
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
        check_cancelled()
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
    lines = pc.split_pattern(pa.array([data], pa.large_string()), "\n").flatten()
    return pc.ascii_trim_whitespace(lines)
