"""The choices that steer the reader, and the state of one reading."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import pyarrow as pa

from nbcore.errors import InputError
from nbcore.messages import message
from nbcore.tables.arrays import Row
from nbcore.tables.cells.columns import Declared
from nbcore.tables.edition import Edition
from nbcore.tables.rules import Rules

# keyword: (label, help, suggested choices)
OPTIONS: dict[str, tuple[str, str, list[Any] | None]] = {
    "sheet": (message("Sheet"), message("The sheet of the workbook that holds the table."), None),
    "encoding": (
        message("Encoding"),
        message("How the file stores its letters. Change it if accents or Chinese look garbled."),
        ["utf-8", "utf-16", "cp1252", "gb18030", "big5", "cp932", "cp949", "cp1250", "cp1251", "cp1254", "cp874"],
    ),
    "separator": (
        message("Separator"),
        message("What stands between cells. A space means any run of spaces; with none, each line is one cell."),
        [",", ";", "\t", "|", " ", "first space", ""],
    ),
    "quote": (message("Quote"), message("The mark around cells that hold a separator."), ['"', "'", ""]),
    "decimal": (message("Decimal mark"), message("Whether one and a half is written 1.5 or 1,5."), [".", ","]),
    "skip": (
        message("Lines above the table"),
        message("How many lines of titles or notes come before the table."),
        None,
    ),
    "header": (message("First row holds names"), message("Whether the first row names the columns."), [True, False]),
    "ragged": (
        message("Rows of the wrong length"),
        message(
            "Refuse the file, drop such rows, or mend them: short rows get empty cells, and spare cells join a text."
        ),
        ["refuse", "drop", "mend"],
    ),
    "keep_rows": (
        message("Keep rows that do not look like data"),
        message("Keep units, totals, repeated headers, footnotes, and working beside or below the table."),
        [False, True],
    ),
    "missing": (
        message("Missing values"),
        message("Every spelling of a missing value. An empty cell is always missing."),
        None,
    ),
    "merge_case": (message("Merge spellings"), message("Treat Yes, yes and YES as one level."), [True, False]),
    "edition": (
        message("Edition of the guesses"),
        message("A project keeps the edition that it was saved with."),
        [2, 1],
    ),
}


def _are_words(value: Any) -> bool:
    return isinstance(value, list | tuple | set) and all(isinstance(word, str) for word in value)


_VALID: dict[str, Callable[[Any], bool]] = {
    "sheet": lambda v: type(v) in (str, int),
    "encoding": lambda v: isinstance(v, str),
    "separator": lambda v: isinstance(v, str) and v.replace("\t", "").isprintable() and '"' not in v,
    "skip": lambda v: type(v) is int and 0 <= v < 2**31,
    "missing": lambda v: all(map(_are_words, v.values() if isinstance(v, Mapping) else [v])),
}
_EXAMPLES = {"sheet": 0, "skip": 2, "missing": ["NA", "-999"]}


@dataclass
class Grid:
    """A file's cells, before they are given a meaning: text, or values where the format has types."""

    names: Row  # blank where the file gives none
    columns: list[pa.ChunkedArray]
    declared: dict[int, Declared] = field(default_factory=dict)
    target: int | None = None
    sheets: list[str] = field(default_factory=list)
    meta: list[int] = field(default_factory=list)  # columns that are not to be learnt from
    apart: list[int] = field(default_factory=list)  # columns past an empty one
    gaps: tuple[str, ...] = ("?",)  # the format's marks for a missing value among declared levels
    weights: Any = None
    sparse: Any = None  # a DataFrame of sparse columns, which go before the others
    matrix: Any = None  # the same, as one matrix


@dataclass
class Reading:
    """One reading of one file: what was asked for, what was chosen, and what there is to tell."""

    asked: dict[str, Any]
    like: Rules | None = None
    lines_before: int = 0  # of earlier batches, so that a message names the file's own line
    stray_quotes: bool = False  # whether another batch has any, so that no quote is trusted
    keeps_cells: bool = True  # whether a second file's cells are also kept as they were written
    used: dict[str, Any] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    guarded: bool = False  # whether the file may be one of our downloads, with apostrophes before formulas
    first_line: int = 1  # of the rows of data
    with_returns: bytes = b""  # a second file's text before its line ends were made plain, if that changed it

    def __post_init__(self) -> None:
        self.asked = {key: value for key, value in self.asked.items() if value is not None}
        self.edition = Edition.of(self.asked)
        for key, value in self.asked.items():
            choices = OPTIONS[key][2] or [_EXAMPLES[key]]
            if not _VALID.get(key, choices.__contains__)(value):
                fields = {"option": key, "value": repr(value), "example": " / ".join(map(repr, choices[:3]))}
                raise InputError(message("{option} cannot be {value}. Try {example}.", **fields), key)

    def choose(self, option: str, guess: Callable[[], Any]) -> Any:
        """The value that was asked for, or else the guess."""
        self.used[option] = self.asked[option] if option in self.asked else guess()
        return self.used[option]
