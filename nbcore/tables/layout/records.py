"""Text split into rows of cells, line by line, with patience for quotes that break the rules.

It is slower than the path for regular files. It is our own because, with CleverCSV's parser, a quote that never closes
swallows the rows after it, as in the SMS Spam Collection.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from nbcore.tables.arrays import MAX_COLUMNS, Row

Record = tuple[int, Row]  # the line on which a row starts, from 1, and its cells

# What may stand between a cell's quotes (Q).
_DOUBLED = r"(?:[^Q]++|QQ)*+"
_ESCAPED = r"(?:[^Q\\]++|\\.)*+"
_UNESCAPED = [r".*?", r".*"]
_TEXT = re.compile(r"[^\n]")
_TEXT_FORMULA = re.compile(r'="([^"]*)"')  # how exports keep a spreadsheet from making 007 a number
FIRST_SPACE = "first space"  # the separator of lines that hold a class and then a text
_CLASS_AND_TEXT = re.compile(r"\s*((?:__label__\S+\s+)*__label__\S+|\S+)\s+(.*)")  # fastText allows several labels

BLOCK = 2**19  # bytes that stay in the processor's cache


class RowSplitter:
    """Splits at `separator`: "" never does, " " at any run of spaces, and "  " at runs of two or more."""

    def __init__(self, separator: str, quote: str) -> None:
        self.separator, self.quote = separator, "" if separator == FIRST_SPACE else quote
        self.between = {"": r"(?!)", " ": r"[ \t]++", "  ": r"[ \t]{2,}+|\t"}.get(separator, re.escape(separator))

    def records(self, text: str, first: int = 1, width: int = 0, stray: bool = False) -> Iterator[Record]:
        """Every row, and one for each run of empty lines. The `width`, and any `stray` quotes, settle doubts."""
        start, number = 0, first
        while start < len(text):
            end = text.find("\n", start)
            end = len(text) if end < 0 else end
            line = text[start:end]
            if not line:
                yield number, [""]
                last = _TEXT.search(text, end)
                end = last.start() - 1 if last else len(text)
                number += end - start
            elif not self.quote or self.quote not in line:
                yield number, self.plain(line)
            else:
                cells, far = self._scan(text, start, _DOUBLED)
                if far > end and (not width or self._is_one_row(cells, text[start:far], width, stray)):
                    yield number, cells
                    number, end = number + text.count("\n", start, far), far
                elif not width or (far == end and len(cells) == width and not stray):
                    yield number, cells
                else:
                    yield number, self._best(line, width)
            start, number = end + 1, number + 1

    def plain(self, line: str) -> Row:
        """The cells of a line, whatever its quotes."""
        if self.separator == FIRST_SPACE:
            return list(found.groups()) if (found := _CLASS_AND_TEXT.match(line)) else [line]
        if self.separator in (" ", "  "):
            return re.split(self.between, line.strip(" \t"), maxsplit=MAX_COLUMNS)
        return line.split(self.separator, MAX_COLUMNS) if self.separator else [line]

    def _is_one_row(self, cells: Row, lines: str, width: int, stray: bool) -> bool:
        """Whether a quote that runs over several lines is meant, or has swallowed rows that stand well alone."""
        if len(cells) == width and not stray:
            return True
        return not all(len(self._best(line, width)) == width for line in lines.split("\n") if line.strip())

    def _best(self, line: str, width: int) -> Row:
        """The first way of reading the line's quotes that gives `width` cells."""
        usual = self._scan(line, 0, _ESCAPED if re.search(rf"\\{self.quote}[^,;\t|]", line) else _DOUBLED)[0]
        if len(usual) == width:
            return usual
        others = [self.plain(line)]
        if len(usual) == 1:  # a spreadsheet that took the whole line for one cell has put it in quotes
            others.insert(0, self._scan(usual[0], 0, _DOUBLED)[0])
        elif self.quote in "".join(usual) and line.count(self.quote) < 100:
            others = [self._scan(line, 0, inside)[0] for inside in [_ESCAPED, *_UNESCAPED]] + others
        else:
            return usual
        return next((cells for cells in others if len(cells) == width), usual)

    def _scan(self, text: str, at: int, inside: str) -> tuple[Row, int]:
        """The cells of the row that starts at `at`, and where it ends."""
        pattern = _cell_pattern(self.between, self.quote, inside)
        escape = "\\" if inside == _ESCAPED else self.quote
        cells: Row = []
        while match := pattern.match(text, at):
            wrapped, bare, separator = match.groups()
            if formula := bare and _TEXT_FORMULA.fullmatch(bare):
                bare = formula[1]
            cells.append(bare if wrapped is None else wrapped.replace(escape + self.quote, self.quote))
            at = match.end()
            if separator is None or len(cells) > MAX_COLUMNS:
                break
        if self.separator in (" ", "  ") and len(cells) > 1 and bare == "":
            cells.pop()
        return cells, at


@lru_cache(maxsize=64)
def _cell_pattern(between: str, quote: str, inside: str) -> re.Pattern[str]:
    end = rf"(?={between}|\n|\Z)"
    wrapped = rf"{quote}({inside.replace('Q', quote)}){quote} *?{end}"
    bare = rf"[^\n{between}]*+" if len(between.removeprefix("\\")) == 1 else rf"[^\n]*?{end}"
    return re.compile(rf" *+(?:{wrapped}|({bare}))({between})?")


def extent(row: Row) -> int:
    """The number of cells up to the last that is not blank."""
    n = len(row)
    while n and not row[n - 1].strip():
        n -= 1
    return n


def filled(row: Row) -> int:
    return len(row) - list(map(str.strip, row)).count("")


# Whether a file's quotes follow the rules of CSV, so that a fast and trusting parser may read it.


@dataclass(frozen=True)
class Quoting:
    """How a file uses its quotes."""

    stray: bool = False  # some quote neither opens a cell, closes it nor is doubled within it
    padded: bool = False  # spaces stand between a quote and its separator
    multiline: bool = False  # a line ends within quotes


def survey(data: bytes, start: int, separator: str, quote: str) -> Quoting:
    """If all is well, every other quote opens a cell or follows a quote, and the rest close one or precede one."""
    if not quote or data.find(quote.encode(), start) < 0:
        return Quoting()
    text = np.frombuffer(data, np.uint8)[start:]
    edge = np.zeros(256, bool)
    edge[list(f"\n{quote}{separator}".encode())] = True
    count = 0
    padded = multiline = False
    for at in range(0, len(text), BLOCK):
        block = text[at : at + BLOCK]
        quotes = np.flatnonzero(block == ord(quote))
        if not len(quotes) and count % 2 == 0:
            continue
        before, after = quotes[count % 2 :: 2] + (at - 1), quotes[1 - count % 2 :: 2] + (at + 1)
        beside = np.concatenate([text[before[before >= 0]], text[after[after < len(text)]]])
        odd = beside[~edge[beside]]
        if (odd != ord(" ")).any():
            return Quoting(stray=True)
        padded |= len(odd) > 0
        multiline |= bool(((np.searchsorted(quotes, np.flatnonzero(block == ord("\n"))) + count) % 2).any())
        count += len(quotes)
    return Quoting(count % 2 == 1, padded, multiline)
