"""Downloads that a spreadsheet opens as they were meant."""

import csv
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import pandas as pd

# A spreadsheet runs a cell that starts with one of these, unless an apostrophe comes first. Text that already has
# such apostrophes gets one more, so that the reader can always take exactly one off.
_FORMULA = r"['\s]*[=+\-@＝＋－＠]"
_HARMLESS = r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?|[+-]"
_AMOUNT = r" *[+-][$€£¥]?[\d.,' \xa0\u202f]*([eE][+-]?\d+)?[%$€£¥]? *"  # no name, and no operator after the sign


@dataclass(frozen=True, eq=False)
class Written:
    """A file's cells before they were given a meaning, so that answers can be added and nothing else changed.

    >>> from nbcore import read_table
    >>> new = read_table(b"id;x\\n007;-1,50\\n", like=read_table(b"x\\n2.5\\n"))
    >>> new.written.to_csv(pd.DataFrame({"p": [0.25]})).decode("utf-8-sig").split()
    ['id;x;p', '007;-1,50;0,25']
    """

    cells: pd.DataFrame  # under the table's names; a column with neither name nor values has its position
    names: list[str]  # as the file has them
    separator: str | None
    marks: set[str]  # the decimal marks that occur in the first file's columns of numbers
    guessed_mark: str  # that of the other columns

    @property
    def decimal(self) -> str:
        """The file's decimal mark. Where it has both, the one that goes with its separator."""
        if len(self.marks) == 2:
            return "," if self.separator == ";" else "."
        return min(self.marks, default=self.guessed_mark)

    def to_csv(self, added: pd.DataFrame, header: bool = True) -> bytes:
        """With more columns after the file's own, in its separator and decimal mark, and with formulas defused."""
        separator = self.separator or (";" if self.decimal == "," else ",")
        columns = [_guarded(column, _defused) for column in _columns(self.cells) + _columns(added)]
        return _encoded(
            columns,
            [_defused(str(name)) for name in [*self.names, *added.columns]] if header else None,
            sep=separator if len(separator) == 1 else "\t",  # for the likes of a run of spaces
            decimal=self.decimal,
            quoting=csv.QUOTE_NONNUMERIC if separator == " " else csv.QUOTE_MINIMAL,  # or a blank would vanish
        )


def to_csv(frame: pd.DataFrame) -> bytes:
    """The frame as CSV, with the mark by which Excel knows UTF-8, and with no cell that it would run as a formula."""
    columns = [_guarded(column, _as_text) for column in _columns(frame)]
    return _encoded(columns, [_as_text(str(name)) for name in frame.columns])


def unguarded(cell: str) -> str:
    """The cell as it was before `to_csv` protected it."""
    return cell[1:] if cell.startswith("'") and _as_text(cell[1:]) == cell else cell


def _columns(frame: pd.DataFrame) -> list[pd.Series]:
    return [column.reset_index(drop=True) for _name, column in frame.items()]


def _encoded(columns: list[pd.Series], names: list[str] | None, **dialect: Any) -> bytes:
    """Without names, it is rows to add to such a file."""
    text = pd.DataFrame(dict(enumerate(columns))).to_csv(
        index=False, header=names or False, lineterminator="\r\n", **dialect
    )
    return text.encode("utf-8-sig" if names else "utf-8", "replace")


def _guarded(column: pd.Series, guard: Callable[[str], str]) -> pd.Series:
    if column.dtype.kind in "biumM" or (column.dtype.kind == "f" and not column.eq(float("-inf")).any()):
        return column
    text = column.astype("str")
    suspect = text.str.contains("[=+@＝＋－＠-]", na=False)  # which spares most cells a call of Python
    suspect &= ~text.str.fullmatch(r"-[0-9]+\.?[0-9]*", na=False)
    return text.mask(suspect, text[suspect].astype("category").map(guard).astype("str"))


def _as_text(cell: str) -> str:
    return f"'{cell}" if re.match(_FORMULA, cell) and not re.fullmatch(_HARMLESS, cell) else cell


def _defused(cell: str) -> str:
    """A file's own cell changes only if it must: an amount such as -1,5 cannot run, nor can what has an apostrophe."""
    return cell if cell.startswith("'") or re.fullmatch(_AMOUNT, cell) else _as_text(cell)
