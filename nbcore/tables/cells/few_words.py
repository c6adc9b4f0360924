"""The quick way with thousands of columns that share a few words, such as genotypes or the answers to a survey."""

from dataclasses import replace

import numpy as np
import pyarrow as pa

from nbcore.tables.arrays import FEW, SPACES
from nbcore.tables.cells.columns import Column, Style, read_column
from nbcore.tables.cells.dates import is_date
from nbcore.tables.cells.levels import LONGEST_WORD
from nbcore.tables.cells.numbers import is_number
from nbcore.tables.cells.rule import Rule


class FewWords:
    """Reads each list of distinct words once, for all the columns that have it.

    >>> FewWords(Style()).read(pa.chunked_array([["AG", "GG ", "?", "AG"]])).values.tolist()
    ['AG', 'GG', nan, 'AG']
    """

    def __init__(self, style: Style) -> None:
        self.style = style
        self._known: dict[tuple[str | None, ...], Column | None] = {}

    def read(self, cells: pa.ChunkedArray) -> Column | None:
        """What `read_column` makes of it when nothing is declared or asked; None if it needs more thought."""
        if cells.type != pa.string() or _may_be_measured(cells[0].as_py()):
            return None
        coded = cells.combine_chunks().dictionary_encode(null_encoding="encode")
        if len(coded.dictionary) > FEW:
            return None
        codes = coded.indices.to_numpy()
        commonest_first = np.argsort(-np.bincount(codes), kind="stable")
        distinct = coded.dictionary.to_pylist()
        words = tuple(distinct[code] for code in commonest_first)
        if words not in self._known:
            self._known[words] = self._read_each_once(words)
        column = self._known[words]
        if column is None:
            return None
        places = np.argsort(commonest_first)
        return replace(column, values=column.values.take(places[codes]))

    def _read_each_once(self, words: tuple[str | None, ...]) -> Column | None:
        if any(_may_be_measured(word) or len(word.encode()) > LONGEST_WORD for word in words if word):
            return None
        column = read_column(pa.chunked_array([words], pa.string()), "", Rule(), None, self.style)
        return column if column.rule.type == "words" and not column.remarks else None


def _may_be_measured(cell: str | None) -> bool:
    """Whether a column with numbers or dates is one of words depends on how many rows have them."""
    bare = (cell or "").strip(SPACES + "'")
    return is_number(bare) or is_date(bare)
