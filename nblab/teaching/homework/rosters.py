"""A class list as a gradebook exports it, or as it is typed."""

import csv
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from io import StringIO
from pathlib import Path

import pandas as pd

from nbcore import InputError, read_table
from nbcore.messages import listed, message, quoted
from nbcore.tables import Table
from nbcore.tables.export import unguarded

MAX_ROSTER_STUDENTS = 2000
MAX_ROWS = 10 * MAX_ROSTER_STUDENTS  # with notes, blank lines and second attempts
MAX_LINE_LENGTH = 10_000
SEPARATORS = "\t;,，"
TITLE_ROWS = 10  # how far down the headings may be

NAME_HEADING = re.compile(
    r"(full|first|last|given|family|sur|fore|student'?s?)?names?|students?|pupils?|(学生|學生)?(姓名|名字)|学生|學生|姓|名"
)
# From the one that a student is likeliest to know and a gradebook to match.
ID_HEADINGS = [
    re.compile(
        r"(student|matric\w*|registration|candidate|roll|id|sisuser|orgdefined)(id|number|no)"
        r"|(学生|學生)?[学學][号號]|学工号|学籍号|考号"
    ),
    re.compile(r"[su]?id|userid"),
    re.compile(r"username|(sis)?login(id)?|netid|用户名|账号"),
    re.compile(r"(student)?e?mail(address)?|(电子)?(邮箱|邮件)(地址)?"),
]
MARK_HEADING = re.compile(
    r"midterm|final|quiz|exam|test|score|grade|mark|total|points|homework|^hw|成[绩績]|分$|期[中末]"
)
GROUP_HEADING = re.compile(r"group|section|class|班|组")
LIKE_AN_ID = re.compile(r"[A-Za-z]{0,3}\d{4,}[A-Za-z]?|\S+@\S+")
HAN = re.compile("[\u4e00-\u9fff]+")
CANVAS_POINTS = "Points Possible"
CANVAS_PREVIEW = ("Student, Test", "Test Student")

Rows = list[list[str]]


@dataclass(frozen=True)
class Student:
    """`name` is unique in a roster: a namesake's ends with their number."""

    name: str
    id: str = ""  # a student number or an e-mail address
    aliases: tuple[str, ...] = ()  # the roster's other identifiers, by which an answer may be signed
    drawn_as: str = ""  # what decides the exercise, where that is not `name`. It is never shown


@dataclass(frozen=True)
class Entry:
    """A row of a roster. `tag` is its first other cell, which decides the exercise of a namesake."""

    name: str
    ids: tuple[str, ...] = ()  # a cell for each column of identifiers, the best first
    tag: str = ""
    group: str = ""


@dataclass(frozen=True)
class Roster:
    """The students, notes on how they were read, and a text that reads as the same students."""

    students: tuple[Student, ...]
    notes: tuple[str, ...]
    text: str

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(student.name for student in self.students)


def read_roster(source: str | Path | bytes) -> Roster:
    """Read a path or bytes. Under a heading such as "name" or "姓名" that column is used; without one, each whole line.

    >>> read_roster("学号,姓名\\n01,甲\\n02,乙\\n".encode()).students[1]
    Student(name='乙', id='02', aliases=(), drawn_as='')
    """
    sheets = read_sheets(source)
    headed = {title: read for title, rows in sheets.items() if (read := _under_headings(rows))}
    used = headed or {title: _whole_lines(rows) for title, rows in list(sheets.items())[:1]}
    entries: list[Entry] = []
    notes: list[str] = []
    for found, said in used.values():
        entries += _not_among(entries, found)
        notes += said
    if len(sheets) > 1:
        notes.append(message("Worksheets that were read: {names}.", names=listed(map(quoted, used), 20)))
    if unused := [quoted(title) for title in sheets if title not in used]:
        notes.append(message("Left out, for want of a column headed “name”: {names}.", names=listed(unused, 20)))
    students = _students(entries, notes)
    return Roster(students, tuple(dict.fromkeys(notes)), _as_text(entries, students))


def read_sheets(source: str | Path | bytes) -> dict[str, Rows]:
    """Each worksheet that is not empty, with its cells as they are written. A line of a text file is one cell."""
    read = partial(
        read_table, source, separator="", quote="", header=False, skip=0, missing=[], keep_rows=True, merge_case=False
    )

    def cells(table: Table) -> Rows:
        # The second reading takes every column as words, so that a student's number stays as it is written.
        frame = read(sheet=table.options.get("sheet"), like=Table(table.frame.astype(str))).frame
        if len(frame) > MAX_ROWS:
            raise InputError(message("The file has over {most:,} rows; keep those of one class.", most=MAX_ROWS))
        rows = [["" if pd.isna(cell) else str(cell) for cell in row] for row in frame.itertuples(index=False)]
        if any(len(cell) > MAX_LINE_LENGTH for row in rows for cell in row):
            raise InputError(message("A line is too long to be a student's; put one name on each line."))
        return rows

    first = read()
    sheets = {first.options.get("sheet") or "": cells(first)}
    for title in first.sheets:
        try:
            if title not in sheets:
                sheets[title] = cells(read(sheet=title))
        except InputError as error:
            if error.option != "sheet":  # which means that it has no rows
                raise
    return sheets


def tables(rows: Rows) -> Iterator[tuple[list[str], Iterator[list[str]]]]:
    """Each of the first rows as the headings, under each separator, with the rows below it."""
    for i, row in enumerate(rows[:TITLE_ROWS]):
        for separator in SEPARATORS if len(row) == 1 else "\t":
            records = _records(rows[i:], separator)
            yield next(records), records


def _records(rows: Rows, separator: str) -> Iterator[list[str]]:
    """A workbook's rows are in cells already. In text, a cell in quotes may go on over several lines."""
    reader = partial(csv.reader, delimiter=separator, skipinitialspace=True)
    at = 0
    while at < len(rows):
        cells, length = rows[at], 1
        if len(cells) == 1:
            whole = reader((" ".join(rows[i][0].splitlines()) + "\n" for i in range(at, len(rows))), strict=True)
            try:
                cells, length = next(whole), whole.line_num
            except csv.Error:  # a stray quote, which must not swallow the students below
                cells = next(reader([" ".join(cells[0].splitlines())]))
        yield [unguarded(_joined([cell])) for cell in cells]
        at += length


def plain_heading(cell: str) -> str:
    """In lower case, without spaces or punctuation."""
    return re.sub(r"[\s_:：.-]", "", cell.lower())


def _is_headed(cell: str, heading: re.Pattern[str]) -> bool:
    """Also with a remark in brackets, or in two languages, as in 姓名 Name."""
    bare = re.sub(r"[/|*#]", "", plain_heading(re.sub(r"[(（].*?[)）]", "", cell)))
    return bool(heading.fullmatch("".join(HAN.findall(bare)) or bare))


def _under_headings(rows: Rows) -> tuple[list[Entry], list[str]] | None:
    for is_name in (
        lambda cell: NAME_HEADING.fullmatch(plain_heading(cell)),
        partial(_is_headed, heading=NAME_HEADING),
    ):
        for headings, records in tables(rows):
            columns = [j for j, cell in enumerate(headings) if is_name(cell) and not re.search("[,，;\t]", cell)]
            if not columns:
                continue
            body = [[_whole_line(row)] if len(headings) == 1 else row for row in records if row != headings]
            body = [row + [""] * (len(headings) - len(row)) for row in body]
            entries, notes = [], []
            for part in _side_by_side(headings, columns):
                names = [j - part.start for j in columns if part.start <= j < part.stop]
                found, said = _one_list(headings[part], names, [row[part] for row in body])
                entries += found
                notes += said
            return entries, notes
    return None


def _side_by_side(headings: list[str], columns: list[int]) -> list[slice]:
    """A heading of names that comes again starts another list, as far to its left as the first list does."""
    again = [j for j in columns[1:] if headings[j] == headings[columns[0]]]
    starts = [0]
    for j in again:
        before = 0
        while before < columns[0] and headings[j - before - 1] == headings[columns[0] - before - 1]:
            before += 1
        starts.append(j - before)
    return [slice(start, stop) for start, stop in zip(starts, [*starts[1:], len(headings)], strict=True)]


def _one_list(headings: list[str], columns: list[int], body: Rows) -> tuple[list[Entry], list[str]]:
    used = listed(quoted(headings[j]) for j in columns)
    notes: list[str] = [message("The names were read from {columns}.", columns=used)]
    named = [(name, row) for row in body if (name := _joined([row[j] for j in columns]))]
    if any(name == CANVAS_POINTS for name, _row in named):
        others = [name for name, _row in named if name in (CANVAS_POINTS, *CANVAS_PREVIEW)]
        named = [(name, row) for name, row in named if name not in others]
        notes.append(message("Left out, as no student: {names}.", names=listed(map(quoted, others))))
    rest = [j for j in range(len(headings)) if j not in columns]
    marks = [j for j in rest if MARK_HEADING.search(plain_heading(headings[j]))]
    ids = _id_columns(headings, [j for j in rest if j not in marks], [row for _name, row in named])
    groups = [j for j in rest if GROUP_HEADING.search(headings[j].lower()) and j not in marks]
    if ids:
        notes.append(message("The students’ numbers were read from {column}.", column=quoted(headings[ids[0]])))
    entries = []
    for name, row in named:
        tags = [j for j in rest if row[j]][:1]
        if set(tags) & set(marks):  # a mark changes from one export to the next
            tags = ids
        tag, group = (next((row[j] for j in among if row[j]), "") for among in (tags, groups))
        entries.append(Entry(name, tuple(row[j] for j in ids), tag, group))
    return entries, notes


def _id_columns(headings: list[str], among: list[int], body: Rows) -> list[int]:
    """By their headings, the fullest first; or else one whose cells all differ and look like identifiers."""
    found = [j for heading in ID_HEADINGS for j in among if _is_headed(headings[j], heading)]
    if found := [j for j in found if any(row[j] for row in body)]:
        return sorted(found, key=lambda j: 2 * sum(not row[j] for row in body) >= len(body))
    return [j for j in among if len({row[j] for row in body if LIKE_AN_ID.fullmatch(row[j])}) == len(body)][:1]


def _whole_line(cells: list[str]) -> str:
    return _joined(cells).strip(",; ")


def _whole_lines(rows: Rows) -> tuple[list[Entry], list[str]]:
    note = message("Each line was read as one student; to use one column only, head it “name”.")
    has_columns = any(len(row) > 1 or set(row[0]) & set(SEPARATORS) for row in rows)
    names = filter(None, map(_whole_line, _records(rows, "\t")))
    return [Entry(name) for name in names], [note] if has_columns else []


def _joined(cells: list[str]) -> str:
    return " ".join(" ".join(cells).split())


def _not_among(known: list[Entry], entries: list[Entry]) -> list[Entry]:
    """Another worksheet may list the same students again, as with their marks."""
    ids: dict[str, set[str]] = {}
    for entry in known:
        ids.setdefault(entry.name, set()).update(filter(None, entry.ids))
    return [e for e in entries if e.name not in ids or (ids[e.name] and any(e.ids) and ids[e.name].isdisjoint(e.ids))]


def _students(entries: list[Entry], notes: list[str]) -> tuple[Student, ...]:
    counts = Counter(entry.name for entry in entries)

    def told_apart(entry: Entry, by: str) -> str:
        return f"{entry.name} ({by})" if by and counts[entry.name] > 1 else entry.name

    ids = [[*filter(None, entry.ids)] or [""] for entry in entries]
    written = [told_apart(entry, its[0] or entry.group) for entry, its in zip(entries, ids, strict=True)]
    drawn = distinct([told_apart(entry, entry.tag) for entry in entries])
    students: dict[tuple[str, str], Student] = {}
    numbered, twice = [], []
    for plain, name, drawn_as, (id, *aliases) in zip(written, distinct(written), drawn, ids, strict=True):
        if id and (plain, id) in students:
            twice.append(quoted(plain))
            continue
        students[name, id] = Student(name, id, tuple(aliases), "" if drawn_as == name else drawn_as)
        if name != plain:
            numbered.append(quoted(name))
    if twice:
        notes.append(message("Listed twice, and given one sheet: {names}.", names=listed(twice)))
    if numbered:
        notes.append(message("Repeated names are numbered: {names}.", names=listed(numbered), id="roster-repeats"))
    return tuple(students.values())


def _as_text(entries: list[Entry], students: Sequence[Student]) -> str:
    """Only what the sheets and the marking need, so that a gradebook's marks are not kept."""
    counts = Counter(entry.name for entry in entries)
    width = max(len(entry.ids) for entry in entries)
    if not width and not any(student.drawn_as for student in students):
        return "\n".join(student.name for student in students)
    columns = [["name", *(entry.name for entry in entries)]]
    if any(student.drawn_as for student in students):
        columns.append(["draw", *(entry.tag if counts[entry.name] > 1 else "" for entry in entries)])
    ids = [[*filter(None, entry.ids), *[""] * width] for entry in entries]
    columns += [["username" if j else "id", *(its[j] for its in ids)] for j in range(width)]
    groups = [entry.group if counts[entry.name] > 1 and not any(entry.ids) else "" for entry in entries]
    if any(groups):
        columns.append(["group", *groups])
    text = StringIO()
    csv.writer(text, lineterminator="\n").writerows(zip(*columns, strict=True))
    return text.getvalue().strip()


def distinct(names: Sequence[str]) -> list[str]:
    """The names without blanks, and with a number after each that is repeated."""
    tidy = [" ".join(name.split()) for name in names if name.strip()]
    if not 1 <= len(tidy) <= MAX_ROSTER_STUDENTS:
        raise InputError(
            message("A roster needs from 1 to {most:,} names, one a line.", most=MAX_ROSTER_STUDENTS),
            "names",
        )
    used = set()
    repeats: Counter[str] = Counter()
    students = []
    for name in tidy:
        student = name
        while identity(student) in used:
            repeats[identity(name)] += 1
            student = f"{name} ({repeats[identity(name)] + 1})"
        used.add(identity(student))
        students.append(student)
    return students


def identity(name: str) -> str:
    """One spelling for a name however a file stores its accents and widths."""
    return unicodedata.normalize("NFKC", name)
