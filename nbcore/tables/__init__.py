"""Files as people keep them, read into tables."""

from nbcore.tables.arrays import MAX_BYTES, MAX_CELLS, MAX_COLUMNS
from nbcore.tables.export import to_csv
from nbcore.tables.options import OPTIONS
from nbcore.tables.read import read_batches, read_table, sheet_names
from nbcore.tables.rules import Rules
from nbcore.tables.table import Table

__all__ = [
    "MAX_BYTES",
    "MAX_CELLS",
    "MAX_COLUMNS",
    "OPTIONS",
    "Rules",
    "Table",
    "read_batches",
    "read_table",
    "sheet_names",
    "to_csv",
]
