"""Where a table starts, whether its first row holds names, and what the columns are then called."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from statistics import median_high
from typing import Any

from nbcore.messages import listed, message, quoted
from nbcore.tables.arrays import SPACES, Row
from nbcore.tables.cells.numbers import is_number
from nbcore.tables.cells.rule import Rule
from nbcore.tables.cells.spellings import by_unique_key, is_date, is_gap, spelling_key
from nbcore.tables.export import unguarded
from nbcore.tables.layout.records import extent, filled
from nbcore.tables.options import Reading
from nbcore.tables.rules import Rules

_USUAL_NAME = re.compile(r"(?i)text|message|review|sentence|comment|content|label|class|category|target|name|id")


def find_table(rows: list[Row], reading: Reading) -> tuple[int, bool]:
    """The position of the table's first row, and whether it holds names."""
    used = [i for i, row in enumerate(rows) if extent(row)]
    known, at = find_names([rows[i] for i in used], reading.like) if reading.like else (0, 0)
    if "skip" in reading.asked:
        start = used[0]
    else:
        start = used[at] if reading.like and (known or not reading.like.header) else _guess_start(rows)
    # One or two rows say little, so after a file without names it takes good evidence to find some.
    needed = 1.5 if reading.like and not reading.like.header else 0
    table = _without_side_notes(rows[start:]) if reading.edition.finds_working else rows[start:]
    header = reading.choose("header", lambda: known > 0 or sum(_votes(table)) >= needed)
    if lines := [quoted(" ".join(row)) for row in rows[:start] if extent(row)]:
        reading.notes.append(message("Skipped what stands above the table: {lines}.", lines=listed(lines, 2)))
    if not header and "header" not in reading.asked:
        reading.notes.append(message("The first row looks like data, so columns go by their position.", id="no-header"))
    return start, header


def _without_side_notes(rows: list[Row]) -> list[Row]:
    """Less what stands past an empty column, if that fills other rows: a number there says nothing of the names."""
    used = [row for row in rows if extent(row)]
    blank = (j for j in range(2, len(used[0])) if not any(filled(row[j : j + 1]) for row in used))
    end = next(blank, len(used[0]))
    inside = sum(filled(row[:end]) > 0 for row in used)
    beside = sum(filled(row[end:]) > 0 for row in used)
    is_apart = beside and abs(beside - inside) > 0.2 * inside and filled(used[0][:end])
    return [row[:end] for row in rows] if is_apart else rows


def _guess_start(rows: list[Row]) -> int:
    """The position of the table's first row, below any titles, notes and names of groups of columns."""
    counts = [filled(row) for row in rows]
    used = [i for i, count in enumerate(counts) if count]
    plain = [i for i in used if not _is_remark(rows[i], rows[used[-1]])] or used
    usual = median_high([counts[i] for i in plain if counts[i] > 1] or [1])
    if sum(counts[i] == 1 and len(rows[i]) > 1 for i in plain) > 0.8 * len(plain):
        usual = 1
    start = next(i for i in plain if counts[i] > usual / 2)
    for i in [i for i in plain if i > start and counts[i] >= usual and not rows[i][0].endswith(":")][:20]:
        above = [rows[j] for j in plain if j < i and counts[j] >= counts[i] and not rows[j][0].endswith(":")]
        set_apart = not counts[i - 1] and len(above) <= 3 and rows[i] not in above
        if (not above or set_apart) and min(votes := _votes(rows[i:]), default=0) >= 0 and sum(votes) >= 1:
            return i
    while start and _belongs(rows[start - 1], rows[start:]):
        start -= 1
    return start


def distinct_names(names: Row, reading: Reading) -> Row:
    names = [" ".join(unicodedata.normalize("NFC", name).strip(SPACES).split()) for name in names]
    names = list(map(unguarded, names)) if reading.guarded else names
    taken, uses, result = set(names), Counter[str](), []
    for i, name in enumerate(names, 1):
        stem = new = name or f"column {i}"
        uses[stem] += 1
        if not name or uses[stem] > 1:
            while new in taken:
                uses[stem] = max(uses[stem], 2) + (new != stem)
                new = f"{stem} ({uses[stem]})"
            taken.add(new)
        result.append(new)
    if any(names) and (changed := [new for new, name in zip(result, names, strict=True) if new != name]):
        called = listed(map(quoted, changed))
        reading.notes.append(message("Columns with a blank or repeated name are called {names}.", names=called))
    return result


def _is_remark(row: Row, last: Row) -> bool:
    """A comment, or a sentence whose commas have a space after them, unlike those of the table's `last` row."""
    if re.match(r"\s*(#[#\s]|//|%\s)", row[0]) or (row[0].startswith("#") and len(row) != len(last)):
        return True
    spaced = [len(cells) > 1 and all(cell.startswith(" ") for cell in cells[1:]) for cells in (row, last)]
    return spaced == [True, False] and any(len(cell.split()) >= 3 for cell in row)


def _belongs(row: Row, table: list[Row]) -> bool:
    """Whether a sparse row or a comment, just above a table without names, is its header or its first row."""
    if len(row) != len(table[0]) or not filled(row) or sum(_votes(table)) >= 0:
        return False
    if len(row) == 1 or (filled(row) == 1 and row[0].strip()):
        return min(_votes([row, *table]), default=0) <= -1
    return True


def _votes(rows: list[Row]) -> list[float]:
    """For each column at either end, how far its first cell looks like a name (above 0) or a value (below)."""
    first, *rest = [row for row in rows if extent(row)]
    if rest and rest[0] == first:
        return [-1]
    rest = [row for row in rest if row != first]
    places = [i for i in range(len(first)) if i < 20 or i >= len(first) - 20]
    series = _is_series(first, rest[0] if rest else [])
    columns = ([row[i].strip(SPACES) for row in rest if i < len(row)] for i in places)
    return [_vote(first[i].strip(SPACES), column, series) for i, column in zip(places, columns, strict=True)]


def _vote(cell: str, column: Row, series: bool) -> float:
    values = [value for value in column if not is_gap(value)]
    if not cell:
        return 0
    if is_gap(cell):
        return -0.5
    measured = sum(map(_is_measure, values[-40:])) > 0.6 * len(values[-40:])
    if _is_measure(cell):
        if is_date(cell) and measured and not any(map(is_date, values)):
            return 1
        return 0.5 if series and cell not in values else -0.3 if series else -1
    if measured:
        return 2 if cell not in values else -1
    if cell in values:
        return -1
    if _USUAL_NAME.fullmatch(cell):
        return 1.5
    if len(values) >= 2 * len(set(values)) > 0:
        return 1 if len(values) >= 10 * len(set(values)) else 0.5
    if values and _form(cell) != "a" and all(_form(value) == _form(cell) for value in values):
        return -0.5  # a code like those below it
    if values and _words(cell) >= 4 and median_high(map(_words, values)) >= 3:
        return -0.5  # a sentence like those below it
    return 0.25 if values and 2 * len(cell) < median_high(map(len, values)) else 0


def _is_measure(cell: str) -> bool:
    return is_number(cell) or is_date(cell)


def _words(cell: str) -> int:
    return len(cell.split()) + len(re.findall(r"[\u3040-\u9fff]", cell)) // 3


def _form(cell: str) -> str:
    return re.sub(r"\d+", "9", re.sub(r"[^\W\d]+( [^\W\d]+)*", "a", cell))


def _is_series(row: Row, below: Row) -> bool:
    """Whether the numbers in a row could be names: 0, 1, 2, or years, or wavelengths."""

    def numbers(cells: Row) -> list[float]:
        return [float(cell) for cell in cells if re.fullmatch(r" *\d{1,9}(\.\d+)? *", cell)]

    def rises(values: list[float]) -> bool:
        return len(values) > 1 and all(a < b for a, b in pairwise(values))

    names = numbers(row)
    if not rises(names):
        return False
    years = all(1900 <= name <= 2100 and name.is_integer() for name in names)
    if years and not all(1900 <= value <= 2100 for value in numbers(below)):
        return True
    return names == list(range(len(names))) or (len(names) >= 6 and not rises(numbers(below)))


def match_names(known: Sequence[Any], given: Sequence[Any]) -> dict[Any, Any]:
    """For each known name, the given one that differs at most in case, spaces and underscores."""
    exact = set(known) & set(given)
    ours, theirs = (by_unique_key([name for name in names if name not in exact], _name_key) for names in (known, given))
    return {name: name for name in exact} | {ours[key]: theirs[key] for key in ours.keys() & theirs.keys()}


def find_names(rows: list[Row], rules: Rules) -> tuple[int, int]:
    """How many of the known names the best of the first rows has, and its position. Further down, one is too few."""
    keys = set(map(_name_key, rules.columns))
    counts = [len(keys.intersection(map(_name_key, row))) for row in rows[:20]]
    best = max(counts, default=0)
    return (best, counts.index(best)) if best > 1 or counts[:1] == [1] else (0, 0)


def place_columns(rows: list[Row], rules: Rules) -> tuple[float, list[Any]]:
    """For rows without names: the share of cells that suit the known columns, and those columns. One may be absent."""
    names, width = list(rules.columns), len(rows[0]) if rows else 0
    if not width or len(names) - width not in (0, 1):
        return 0, []
    even = [row for row in rows[:10] if len(row) == width]

    def suited(i: int, name: Any) -> int:
        return sum(_suits(row[i].strip(), rules.columns[name]) for row in even)

    before = [suited(i, name) for i, name in enumerate(names[:width])]
    after = [suited(i, name) for i, name in enumerate(names[-width:])]
    absent = max([width, *range(width)], key=lambda at: sum(before[:at]) + sum(after[at:]))
    share = (sum(before[:absent]) + sum(after[absent:])) / (width * len(rows[:10]))
    return share, names[:absent] + names[absent + 1 :]


def known_names(names: Row, rows: list[Row], reading: Reading) -> Row:
    """The columns under the first file's names, where they have one there."""
    if reading.like is None:
        return names
    if reading.used.get("header", True):
        known = {given: name for name, given in match_names(list(reading.like.columns), names).items()}
        found = [known.get(name, name) for name in names]
    else:
        found = place_columns(rows, reading.like)[1] or names
    pairs = zip(names, found, strict=True)
    if changes := [message("{old} as {new}", old=quoted(a), new=quoted(b)) for a, b in pairs if a != b]:
        reading.notes.append(message("Read {changes}.", changes=listed(changes)))
    return found


def _name_key(name: Any) -> str:
    return re.sub(r"[\s_]", "", spelling_key(str(name)).casefold())


def _suits(cell: str, rule: Rule) -> bool:
    if rule.type == "number":
        return is_number(cell) or cell in rule.missing_spellings()
    return not rule.levels or cell in rule.levels or (" " in cell and any(" " in level for level in rule.levels[:5]))
