"""The cells of a pasted question, through the reader, and labelled sentences as a table of two columns."""

import csv
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from io import StringIO

import pandas as pd
import pyarrow as pa

from nbcore import InputError
from nbcore.advice.target import is_named_a_class
from nbcore.coded.kinds import TEXT_NAME
from nbcore.messages import listed, message, quoted
from nbcore.tables import read_table
from nbcore.tables.cells.numbers import is_number, parse_numbers
from nbcore.tables.layout.dialect import SEPARATORS, guess_separator
from nbcore.tables.layout.records import FIRST_SPACE, extent
from nblab.teaching.homework.exercise import MAX_EXERCISE_ROWS, check_size
from nblab.teaching.homework.typed import parse_number

MAX_QUESTION_LENGTH = 100_000  # characters
MAX_TASK_LINES = 6
MARKDOWN_RULE = re.compile(r"[\s|:+]*---[\s|:+-]*")
WORDS = re.compile(r"(?i)(key)?words?|terms?|tokens?|documents?|单?词语?|词汇|关键词|句子")
ANY_SEPARATOR = re.compile(r"[\s,，;|]+")
SPACED_CELL = re.compile(r'"[^"]*"|\S+')
QUERY_MARKS = ("?", "？")
SCALE = re.compile(r"(?<=\d) ?([KkM万亿])(?![a-zA-Z])")
# Four words or five Chinese characters, and a full stop; or a question mark that is not a cell of its own.
PROSE = re.compile(r"(?=(.*\s){3}|([^一-鿿]*[一-鿿]){5}).*[\w)）”>][.。．?？]")

NUMBERING = r"(?:(?:[Dd](?:oc)? ?\d+[.:：)]?|\d+[.:：)、])\s*)?"
LABEL = r"(?P<label>[^\s:：,，;|()（）]{1,20}(?: [^\s:：,，;|()（）]{1,12})?)"
SENTENCES = [
    re.compile(rf"{NUMBERING}(?P<label>[+−–?＋－-])(?:\s+|\s*[:：]\s*|(?=[^\x00-\x7f]))(?P<text>.*[^\W\d].*)"),
    re.compile(rf"{NUMBERING}(?P<text>.+?)\s*(?:→|->|=>|⇒)\s*{LABEL}"),
    re.compile(rf"{NUMBERING}{LABEL}\s*[:：]\s*(?P<text>[^\W\d].*|[\"“'].*)"),
    re.compile(rf"{NUMBERING}(?P<text>.+?)\s*[(（\[]{LABEL}[)）\]]"),
]
FIRST_WORD = re.compile(r"(?P<label>\S+)\s+(?P<text>.+)")
PLAIN_SIGNS = str.maketrans("−–－＋", "---+")


@dataclass(frozen=True, eq=False)
class Pasted:
    """A table twice: each cell as it was typed, and as the reader understands it."""

    typed: dict[str, list[str]]
    frame: pd.DataFrame
    notes: tuple[str, ...] = ()

    def levels(self, name: str) -> list[str]:
        """A column's cells with one spelling for each value, and "" where the reader finds a missing value."""
        first: dict[object, str] = {}
        pairs = zip(self.frame[name], self.typed[name], strict=True)
        return [
            "" if pd.isna(value) and not _has_digit(cell) else _spelling(first, value, cell) for value, cell in pairs
        ]

    def without_row(self, i: int) -> "Pasted":
        """The same table less one row."""
        typed = {name: cells[:i] + cells[i + 1 :] for name, cells in self.typed.items()}
        return Pasted(typed, self.frame.drop(index=i).reset_index(drop=True), self.notes)


def _has_digit(cell: str) -> bool:
    return any(map(str.isdigit, cell))


def _spelling(first: dict[object, str], value: object, cell: str) -> str:
    """Levels such as <30 and 30+ stay apart, though the reader may take both for the number 30."""
    return first.setdefault(value, cell) if isinstance(value, str) or is_number(cell) else cell


def lines_of(text: str) -> list[str]:
    """The lines that hold anything."""
    if len(text) > MAX_QUESTION_LENGTH:
        raise InputError(message("A question may have at most {most:,} characters.", most=MAX_QUESTION_LENGTH))
    lines = [line for line in text.splitlines() if line.strip() and not MARKDOWN_RULE.fullmatch(line)]
    if len(lines) > 2 * MAX_EXERCISE_ROWS:
        check_size(len(lines), 1)
    return lines


def split_off_task(text: str) -> tuple[str, list[str]]:
    r"""The text without the sentences under its rows that say what to do, and those sentences.

    >>> split_off_task("sky,play\nsun,yes\nrain,no\nWill they play in the rain?")
    ('sky,play\nsun,yes\nrain,no', ['Will they play in the rain?'])
    """
    lines = [line.strip() for line in lines_of(text)]
    for end in range(max(3, len(lines) - MAX_TASK_LINES), len(lines)):
        if all(PROSE.fullmatch(line) and not _may_be_row(line, lines[:end]) for line in lines[end:]):
            return "\n".join(lines_of(text)[:end]), lines[end:]
    return text, []


def _may_be_row(line: str, rows: Sequence[str]) -> bool:
    """Whether it has the form of the last row, or one of its first two cells is also in that column further up."""
    if sentences := sentences_of("\n".join(rows)):
        has_form = any(pattern.fullmatch(line) and pattern.fullmatch(rows[-1]) for pattern in SENTENCES)
        return has_form or line.split()[0] in sentences.typed["class"]
    separator = _separator(rows[-2:]).strip(" ") or None
    cells, *above = ([cell.strip() for cell in each.split(separator)] for each in (line, *rows))
    return len(cells) == len(above[-1]) or any(a == b for row in above for a, b in zip(cells[:2], row, strict=False))


@lru_cache(maxsize=32)
def read_pasted(text: str, keep_totals: bool = False) -> Pasted:
    """The table, whose first row holds the names. Spare cells join a text, as words listed with commas do."""
    lines = lines_of(text)
    if len(lines) < 2:
        raise InputError(message("The table needs a column for the class, at least one other, and some rows."))
    separator = _separator(lines)
    width = len(lines[0].split())
    if separator == " " and all(
        len(row) == width + 1 and all(map(_has_digit, row[1:])) for row in map(str.split, lines[1:])
    ):
        lines[0] = f'"" {lines[0].strip()}'  # the corner above the names of the rows is blank
    elif '"' not in text:
        lines = _with_texts_quoted(lines, separator)
    content = "\n".join(lines).encode(errors="replace")
    table = read_table(
        content, encoding="utf-8", separator=separator, header=True, ragged="mend", keep_rows=keep_totals
    )
    again = read_table(content, like=table, **table.options | {"missing": None})
    assert again.written is not None
    typed = {name: [cell.strip() for cell in again.written.cells[name].fillna("")] for name in table.frame}
    return Pasted(typed, table.frame.reset_index(drop=True), tuple(table.notes))


def _with_texts_quoted(lines: list[str], separator: str) -> list[str]:
    """Where rows have more cells than names, the spare ones belong to the text, if it is plain which column that is."""
    names, *rows = [line.split() if separator == " " else line.strip().split(separator) for line in lines]
    if separator not in ",，; " or min(map(len, rows)) < len(names) or all(extent(row) <= len(names) for row in rows):
        return lines
    texts = [j for j, name in enumerate(names) if TEXT_NAME.fullmatch(name.strip()) or WORDS.fullmatch(name.strip())]
    if not texts and len(names) == 2:  # the class is at the end that is named so, or has fewer values
        ends = [(is_named_a_class(names[j]), -len({row[j] for row in rows})) for j in (0, -1)]
        texts = [int(ends[0] > ends[1])]
    if not texts:
        return lines
    start = texts[-1]
    quoted_rows = []
    for row in rows:
        end = start + len(row) - len(names) + 1
        quoted_rows.append(separator.join([*row[:start], f'"{separator.join(row[start:end])}"', *row[end:]]))
    return [lines[0], *quoted_rows]


def _separator(lines: Sequence[str]) -> str:
    """The reader's guess. In a few short lines it may find none, or one that only the sentences hold."""
    guess = guess_separator("\n".join(lines), '"')
    in_names = [mark for mark in SEPARATORS if mark in lines[0] and mark in lines[1]] or [" "]
    is_sure = guess.strip(" ") not in ("", FIRST_SPACE) and (guess in lines[0] or in_names == [" "])
    return guess if is_sure or (guess == "  " and in_names[0] == " ") else in_names[0]


def with_names_joined(text: str) -> dict[str, str]:
    r"""Where spaces part the cells and the names outnumber them: each name of two words, and the text that has it.

    >>> with_names_joined("Sky Play Tennis\nsun yes\nrain no")["Play Tennis"]
    'Sky "Play Tennis"\nsun yes\nrain no'
    """
    heading, *rows = lines_of(text)
    names = SPACED_CELL.findall(heading)
    widths = {len(SPACED_CELL.findall(row)) for row in rows}
    if len(widths) != 1 or min(widths) >= len(names) or _separator([heading, *rows]) != " ":
        return {}
    texts = {}
    for j in range(len(names) - 1):
        name = " ".join(names[j : j + 2]).replace('"', "")
        texts[name] = "\n".join([" ".join([*names[:j], f'"{name}"', *names[j + 2 :]]), *rows])
    return texts


def turned_upright(text: str) -> str | None:
    """A table whose examples are numbered across the page, with a row for each instead. One of counts has no words."""
    heading, *rows = [[cell for cell in ANY_SEPARATOR.split(line) if cell] for line in lines_of(text)] or [[]]
    numbers = [str(n) for n in range(1, max(map(len, rows), default=0))]
    if not 1 < len(rows) < len(numbers) or numbers not in (heading, heading[1:]):
        return None
    if len(set(map(len, rows))) > 1 or all(_has_digit(cell) for row in rows for cell in row[1:]):
        return None
    return joined_table(zip(*rows, strict=True))


def sentences_of(text: str, insist: bool = False) -> Pasted | None:
    """Lines such as `- a dull plot`, `spam: win money` or `a fine cast (good)`, as the columns text and class."""
    lines = [line.strip() for line in lines_of(text)]
    first_words = [line.split()[0] for line in lines]
    is_ragged = len({len(line.split()) for line in lines}) > 1
    has_names = bool(lines) and any(mark in lines[0] for mark in "\t;|,，")
    is_labelled = insist or (is_ragged and not has_names and first_words[0] in first_words[1:])
    for pattern in [*SENTENCES, FIRST_WORD] if is_labelled else SENTENCES:
        found = [pattern.fullmatch(line) for line in lines]
        rows = [(row["text"].strip('"“” '), row["label"].translate(PLAIN_SIGNS)) for row in found if row]
        has_heading = all(found[1:]) and is_ragged and not has_names
        if len(rows) > 1 and (all(found) or has_heading or insist):
            skipped = [quoted(line) for line, row in zip(lines, found, strict=True) if not row]
            notes = (message("Not read: {lines}.", lines=listed(skipped)),) if skipped else ()
            typed = {"text": [row[0] for row in rows], "class": [row[1] for row in rows]}
            return Pasted(typed, pd.DataFrame(typed), notes)
    return None


def plain_number(cell: str) -> Fraction | None:
    """A cell's value, if it is a number without a unit."""
    try:
        return parse_number(cell).value
    except InputError:
        return None


def in_one_unit(cells: Sequence[str], asked: str) -> tuple[list[str], str, str]:
    """A column and its query as plain numbers, and the scale that they share: 125K is 125, in K, as books work it.

    >>> in_one_unit(["125K", "$1,000K"], "90000"), in_one_unit(["1,200", "3 kg"], "2.5")
    ((['125', '1000'], '90', 'K'), (['1200', '3'], '2.5', ''))
    """
    present = [cell for cell in cells if cell]
    scales = {found[1].upper() if (found := SCALE.search(cell)) else "" for cell in present}
    scale = scales.pop() if len(scales) == 1 else ""
    size = _read_numbers([f"1{scale}"])[0]
    values = [value / size for value in _read_numbers([*cells, asked])]
    known = [abs(value) for value in values[:-1] if not pd.isna(value)]
    if scale and known and not SCALE.search(asked) and abs(values[-1]) * size < max(known) * size**0.5:
        values[-1] *= size  # the query is in the column's unit already
    plain = [
        cell if pd.isna(value) or (not scale and plain_number(cell) is not None) else f"{value:.15g}"
        for cell, value in zip([*cells, asked], values, strict=True)
    ]
    return plain[:-1], plain[-1], scale


def _read_numbers(cells: Sequence[str]) -> list[float]:
    return list(parse_numbers(pa.array(cells, pa.string()), ".")[0])


def joined_table(rows: Iterable[Sequence[object]]) -> str:
    r"""The text that is read as these cells.

    >>> joined_table([["sky", "play"], ["light rain", "no"]])
    'sky,play\nlight rain,no'
    """
    file = StringIO()
    csv.writer(file, lineterminator="\n").writerows(rows)
    return file.getvalue().removesuffix("\n")
