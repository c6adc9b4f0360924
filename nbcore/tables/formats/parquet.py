"""Parquet, whose columns come with types."""

import re

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from nbcore.errors import InputError
from nbcore.messages import listed, message, quoted
from nbcore.tables.arrays import check_bytes, check_shape
from nbcore.tables.cells.columns import Declared
from nbcore.tables.options import Grid, Reading


def is_parquet(data: bytes) -> bool:
    return data.startswith(b"PAR1") and (data.endswith(b"PAR1") or data[4:5] == b"\x15")


def read_parquet(data: bytes, reading: Reading) -> Grid:
    try:
        return _read(pa.py_buffer(data), reading)
    except InputError:
        raise
    except (pa.ArrowException, OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise InputError(message("The Parquet file is damaged or cut short. Save it again.")) from error


def _read(buffer: pa.Buffer, reading: Reading) -> Grid:
    file = pq.ParquetFile(buffer)
    meta = file.metadata
    groups = [meta.row_group(i) for i in range(meta.num_row_groups)]
    check_shape(max(meta.num_rows, sum(group.num_rows for group in groups)), meta.num_columns)
    check_bytes(sum(group.total_byte_size for group in groups))
    fields = [field for field in file.schema_arrow if not re.fullmatch(r"__index_level_\d+__", field.name)]
    if left := [quoted(field.name) for field in fields if not _is_plain(field.type)]:
        reading.notes.append(message("Left out {names}, with lists, records or raw bytes.", names=listed(left)))
    names = list(dict.fromkeys(field.name for field in fields if _is_plain(field.type)))
    try:
        batches = _batches(pq.ParquetFile(buffer, read_dictionary=names), names, 2**15)
    except OSError:  # some encodings cannot be read as a dictionary, so they are measured in small steps
        batches = _batches(file, names, 2**8)
    if not batches or not names:
        raise InputError(message("The file has no rows of data."))
    table = pa.Table.from_batches(batches)
    described = (file.schema_arrow.pandas_metadata or {}).get("columns", [])
    nominal = {field.name for field in fields if re.search("dictionary|string", str(field.type))}
    nominal |= {column["name"] for column in described if column["pandas_type"] == "categorical"}
    kinds: dict[int, Declared] = {i: "words" for i, name in enumerate(table.column_names) if name in nominal}
    columns = [column.cast(pa.string()) if i in kinds else _numbers(column) for i, column in enumerate(table.columns)]
    return Grid(table.column_names, columns, kinds)


def _is_plain(kind: pa.DataType) -> bool:
    return not (pa.types.is_nested(kind) or isinstance(kind, pa.BaseExtensionType) or "binary" in str(kind))


def _batches(file: pq.ParquetFile, names: list[str], rows: int) -> list[pa.RecordBatch]:
    """Text is measured before it is spelt out, since one long value repeated costs the file nothing."""
    batches, size = [], 0
    for batch in file.iter_batches(rows, columns=names):
        size += sum(map(_text_size, batch.columns))
        check_bytes(size)
        batches.append(pa.RecordBatch.from_arrays([_plain(column) for column in batch.columns], batch.schema.names))
    return batches


def _text_size(column: pa.Array) -> int:
    if not pa.types.is_dictionary(column.type):
        return column.nbytes if "string" in str(column.type) else 0
    return pc.sum(pc.binary_length(column.dictionary.cast(pa.string())).take(column.indices)).as_py() or 0


def _plain(column: pa.Array) -> pa.Array:
    """As text, numbers or times."""
    column.validate(full=True)
    kind = column.type
    if pa.types.is_boolean(kind):
        return pc.if_else(column, "TRUE", "FALSE")
    if pa.types.is_timestamp(kind) or pa.types.is_date(kind):
        local = pc.local_timestamp(column) if getattr(kind, "tz", None) else column
        return local.cast(pa.timestamp("us"), safe=False)
    if pa.types.is_duration(kind):
        return pc.divide(
            column.cast(pa.duration("us"), safe=False).cast(pa.int64()).cast(pa.float64(), safe=False), 1e6
        )
    if pa.types.is_integer(kind) or pa.types.is_float64(kind):
        return column
    if pa.types.is_decimal(kind) and kind.scale == 0:  # a database's whole numbers, which may be long identifiers
        return column.cast(pa.string())
    if pa.types.is_floating(kind) or pa.types.is_decimal(kind):
        return column.cast(pa.string()).cast(pa.float64())  # by way of text, 0.1 in 32 bits stays 0.1
    return column.cast(pa.string())


def _numbers(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """Whole numbers as floats, or as text if they are too long for that."""
    if not pa.types.is_integer(column.type):
        return column
    try:
        return column.cast(pa.float64())
    except pa.ArrowInvalid:
        return column.cast(pa.string())
