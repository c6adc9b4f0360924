"""Guesses at a text table's separator and quotes."""

import re
from collections import Counter

from nbcore.tables.arrays import Row
from nbcore.tables.cells.numbers import is_number
from nbcore.tables.layout.header import find_names, place_columns
from nbcore.tables.layout.records import FIRST_SPACE, RowSplitter, extent
from nbcore.tables.rules import Rules

# In order of preference: a tab is less often part of a cell than a comma is.
SEPARATORS = ["\t", ";", "|", ",", "，", " ", "  "]
_PROSE = re.compile(r"[^\W\d]{2} +[^\W\d]+ +\w|[\u3040-\u9fff]{4}")
_SIGN_OF_ANOTHER = re.compile(r"[\t;|,]|^\d+ +-?\d+$")


def guess_quote(sample: str) -> str:
    """The standard quote, unless many cells outside such quotes have apostrophes around them."""
    sample, standard = re.subn(r'(?m)(?:^|(?<=[,;\t|])) ?"(?:[^"]|"")*+"', "", sample)
    single = len(re.findall(r"(?m)(?:^|[,;\t|]) ?'[^'\n]*+' ?(?=$|[,;\t|])", sample))
    return "'" if single > max(standard, sample.count("'") / 4, sample.count("\n") / 4) else '"'


def guess_separator(sample: str, quote: str) -> str:
    """The separator that gives the most even rows of the cleanest cells; "" if there is only one column."""
    sample = re.sub(r"(?m)\A(#.*\n)+(?=.)", "", sample)
    sample = "\n".join(sample.split("\n")[: 80 if len(sample) > 20_000 else None])
    if re.fullmatch(r"\s*[^\d\s,][^,;\t|\n]*(\n+-?\d+(,\d+)?)+\s*", sample):
        return ""  # one name above numbers with decimal commas
    scores = {s: _score(_rows(sample, s, quote), s) for s in SEPARATORS if s in sample}
    best = max(scores, key=lambda s: scores[s], default="")
    best = best if best and scores[best] > 0 else ""
    return FIRST_SPACE if best != "\t" and _are_labelled_texts(sample, _rows(sample, best, quote)) else best


def _are_labelled_texts(sample: str, rows: list[Row]) -> bool:
    """Whether each line starts with one of a few words and goes on as prose, and makes no even `rows` otherwise."""
    lines = _rows(sample, FIRST_SPACE, "")
    if not all(len(line) == 2 and re.fullmatch(r"__label__.+|[\w.+-]+", line[0]) for line in lines):
        return False
    even = sum(len(row) == usual_width(rows) > 1 for row in rows) > 0.8 * len(rows)
    prose = sum(bool(_PROSE.search(text)) for _, text in lines) > len(lines) / 2
    few = 2 <= len({label for label, _ in lines}) <= len(lines) / 3
    return sample.startswith("__label__") or (few and prose and not even)


def separator_like(sample: str, quote: str, rules: Rules) -> str:
    """The separator that brings out the first file's names, or else cells that suit its columns."""
    guess = guess_separator(sample, quote)
    rows = {s: _rows(sample, s, quote) for s in dict.fromkeys(["", guess, *SEPARATORS]) if s in sample or s == guess}
    names = {s: find_names(found, rules)[0] for s, found in rows.items()}
    if any(names.values()):
        return max(names, key=lambda s: names[s])
    shares = {s: place_columns(found, rules)[0] for s, found in rows.items()}
    best = max(shares, key=lambda s: shares[s])
    return guess if shares[guess] > 0.6 or shares[best] <= 0.6 else best


def usual_width(rows: list[Row]) -> int:
    """The commonest number of cells, leaving aside titles and blank lines."""
    widths = Counter(len(row) for row in rows if len(row) > 1 and extent(row))
    return max(widths, key=lambda width: widths[width], default=1)


def is_wrapped(sample: str) -> bool:
    """Whether each whole line is in quotes, with a table inside."""
    lines = [line for line in sample.split("\n") if line.strip()]
    if len(lines) < 2 or not all(re.fullmatch(r'"(?:[^"]++|"")*+"', line) for line in lines):
        return False
    inside = "\n".join(line[1:-1].replace('""', '"') for line in lines)
    widths = [{len(row) for row in _rows(inside, separator, '"')} for separator in ",;\t|"]
    return any(len(found) == 1 and found != {1} for found in widths)


def _rows(sample: str, separator: str, quote: str) -> list[Row]:
    return [row for _, row in RowSplitter(separator, quote).records(sample) if extent(row)]


def _score(rows: list[Row], separator: str) -> float:
    """Above 0 if it could be the separator at all."""
    width = usual_width(rows)
    fits = [len(row) == width or extent(row) == width for row in rows]
    cells = [cell.strip() for row in [row for row in rows if len(row) == width][:30] for cell in row[:50]]
    if width == 1:
        return 0
    body, spaces = rows[fits.index(True) :], separator.isspace() and separator != "\t"
    if spaces:  # sentences have spaces too, but seldom the same number of them, or a number in each
        numbers = sum(map(is_number, cells)) >= len(cells) / min(width, 50) / 2
        needed = 0.6 if numbers else 0.8 if len(rows[0]) == width and len(body) >= 5 else None
        if not all(fits) and (needed is None or sum(fits) < max(needed * len(body), 2)):
            return 0
    elif _is_punctuation(rows[0], body, sum(fits)):
        return 0
    even = (sum(fits) + sum(len(row) > 1 for row in rows)) / (2 * len(rows))
    dirty = sum(
        bool(_SIGN_OF_ANOTHER.search(cell.replace(separator, "x"))) and not is_number(cell) for cell in cells
    ) / len(cells)
    return 1 + even - 0.4 * dirty - (0.4 * dirty + (0.1 if numbers else 0.3) if spaces else 0)


def _is_punctuation(first: Row, body: list[Row], fitting: int) -> bool:
    """Whether so many lines lack the separator, the first among them, that this is one column of text."""
    lone = sum(len(row) == 1 for row in body)
    if len(first) > 1:
        return lone > len(body) / 2
    return len(body) < 2 or lone > len(body) / 4 or fitting < len(body) / 2
