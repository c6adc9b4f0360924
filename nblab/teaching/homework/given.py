"""Questions that give counts or probabilities in place of rows: as lines like P(a | b) = 0.6, or as a table."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

from nbcore import InputError
from nbcore.advice.target import is_named_a_class
from nbcore.messages import message, quoted
from nbcore.tables.cells.spellings import is_gap
from nbcore.tables.layout.non_data import TOTALS
from nblab.teaching.homework.exercise import DEVIATION, MEAN, NO, PRIOR, TEXTS, TOTAL, VARIANCE, YES, Fact
from nblab.teaching.homework.pasted import SCALE, WORDS, Pasted, lines_of, plain_number
from nblab.teaching.homework.typed import SUPERSCRIPT, parse_line

MOMENTS = {
    VARIANCE: r"variance|var|[σs]\^2|方差",
    DEVIATION: r"standard deviation|std\.? ?dev\.?|stdev|std|s\.?d\.?|deviation|sigma|σ|标准差",
    MEAN: r"mean|average|mu|μ|平均值|均值|平均",
}
MOMENT = rf"(?<![a-z])(?:{'|'.join(MOMENTS.values())})(?![a-z])"
CLASS_FACTS = {
    PRIOR: r"(class )?priors?( probability)?|pr?\((c|y|k|class|类别?)\)|先验(概率)?",
    TEXTS: r"documents|docs|texts|e-?mails|messages|文档数|邮件数",
    TOTAL: r"all|n|count|size|总数|总和|样本数|人数|total .*",
}
DECIMAL = r"(?:\d+(?:[.,]\d+)?|\.\d+)"
AMOUNT = rf"[+−-]?{DECIMAL}(?:e-?\d+|\s*[×x*]\s*10\^-?\d+)?%?[KkM万亿]?(?:\s*/\s*{DECIMAL}|\^2)?"
EQUALS = rf"\s*[=:≈]\s*(?P<amount>{AMOUNT}(?:\s*[=≈]\s*{AMOUNT})*)"
CALL = rf"(?P<name>(?<![a-z])pr?|{MOMENT})\s*[(\[](?P<event>[^()|\]]+)(?:\|(?P<label>[^()\]]+))?[)\]]"
STATEMENT = re.compile(CALL + EQUALS, re.IGNORECASE)
CHAINED = re.compile(rf"{CALL}\s*=\s*(?=(?:pr?|{MOMENT})\s*[(\[])", re.IGNORECASE)  # P(a) in P(a) = P(b) = 0.5
IN_WORDS = re.compile(
    rf"(?P<name>{MOMENT}) of (?P<event>.+?) (?:in|for|given) (?P<label>.+?){EQUALS}",
    re.IGNORECASE,
)
NORMAL = re.compile(r"[~=:]\s*N\(([^,;()]+)[,;]([^,;()]+)\)")
SUBJECT = re.compile(r"(?:p?\()?(?P<event>[^|:(]+?)\s*(?:\||\bgiven\b|\bin\b)\s*(?P<label>[^:~,)]+)", re.IGNORECASE)
NAMED_MOMENT = re.compile(rf"(?P<name>{MOMENT})\s*[=:]?\s*(?P<amount>{AMOUNT})", re.IGNORECASE)
LEFT_OVER = re.compile(r"[=:≈]\s*\.?\d|\d[./]\d|\d%|\0\s*[-+×*^/]\s*[\d(]")  # \0 marks what was read
CONDITIONAL = re.compile(r"(?i)pr?\((?P<event>[^|]*)\|(?P<label>.*)\)")
NEGATION = re.compile(r"(?i)(?:not?[ _-]|non-|[¬~!不非无])\s*(.+)")
CLASS = "class"
NOT_LEVELS = (*MOMENTS, *CLASS_FACTS)


@dataclass
class Given:
    """Facts as they were found. A bare name such as `free` is a fact with no value, until `settle` says what it is."""

    facts: list[Fact] = field(default_factory=list)
    target: str = CLASS
    heading: str = ""  # above the bare names
    classes_in: str = ""  # of a table
    is_place_sure: bool = True
    unread: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def bare(self) -> list[Fact]:
        """The facts whose name comes without a value."""
        return [fact for fact in self.facts if not fact.value]

    @property
    def looks_counted(self) -> bool:
        """Whether the amounts, apart from priors and moments, are counts."""
        amounts = [fact.amount for fact in self.facts if fact.value not in (PRIOR, *MOMENTS)]
        return any(amount > 1 for amount in amounts) and all(amount.denominator == 1 for amount in amounts)

    def likely_entries(self, asked: Mapping[str, str], counted: bool) -> str | None:
        """What the bare names are, as a key of ENTRY_NAMES; or None if the question leaves that open."""
        sums: Counter[str] = Counter()
        for fact in self.bare:
            sums[fact.label] += fact.amount  # type: ignore[assignment]
        totals = {fact.label: fact.amount for fact in self.facts if fact[:2] == ("", TOTAL)}
        is_whole = sums == totals if counted else set(sums.values()) == {1}
        is_wordy = bool(WORDS.fullmatch(self.heading))
        if any(fact.column in asked for fact in self.bare):
            return "events"
        if (self.heading or "value") in asked and not is_wordy:
            return "values"
        if "text" in asked or (is_wordy and counted and (is_whole or not totals)):
            return "words"
        if is_whole:
            return "values"
        return "events" if totals or not counted else None

    def settle(self, entries: str) -> tuple[dict[str, str], tuple[Fact, ...]]:
        """Each column's kind, and the facts with a column and a value each."""
        names = {fact.column.casefold(): fact.column for fact in self.bare}
        facts: dict[tuple[str, str, str], Fact] = {}
        kinds = {}
        for fact in self.facts:
            kind = "number" if fact.value in MOMENTS else "category"
            if not fact.value and entries == "words":
                fact, kind = fact._replace(column="text", value=fact.column.lower()), "counts"
            elif not fact.value and entries == "values":
                fact = fact._replace(column=self.heading or "value", value=fact.column)
            elif not fact.value:
                fact = _as_event(fact, names)
            if facts.setdefault(fact[:3], fact) != fact:
                fields = {"name": quoted(f"{fact.column} {fact.value}"), "label": quoted(fact.label)}
                raise InputError(message("The question gives two numbers for {name} in {label}; keep one.", **fields))
            if fact.column:
                kinds[fact.column] = kind
        return kinds, tuple(facts.values())


def _as_event(fact: Fact, names: Mapping[str, str]) -> Fact:
    negated = NEGATION.fullmatch(fact.column)
    if negated and negated[1].casefold() in names:
        return fact._replace(column=names[negated[1].casefold()], value=NO)
    return fact._replace(value=YES)


def _tidy(text: str) -> str:
    return (
        unicodedata.normalize("NFKC", SUPERSCRIPT.sub(r"^\g<0>", text))
        .replace("−", "-")
        .replace("∣", "|")
        .replace("∼", "~")
    )


def _name(text: str) -> str:
    return text.strip(" \"'“”‘’")


def _amount(text: str) -> Fraction:
    return parse_line(SCALE.sub("", text)).value


def _moment(name: str) -> str | None:
    return next((moment for moment, words in MOMENTS.items() if re.fullmatch(words, name, re.IGNORECASE)), None)


def _entry(name: str, value: str = "") -> tuple[str, str]:
    """The column and value that a name stands for.

    >>> _entry("sky = rain"), _entry("Mean (height)"), _entry("Total"), _entry("P(free | c)")
    (('sky', 'rain'), ('height', 'mean'), ('', 'total'), ('free', ''))
    """
    name = _tidy(name).strip()
    for text in (name, value):
        if text in TOTALS:
            return "", TOTAL
        for fact, words in CLASS_FACTS.items():
            if re.fullmatch(words, text, re.IGNORECASE) and not (value and fact == TOTAL):
                return "", fact
    if value:
        return name, _moment(_tidy(value)) or value
    if found := CONDITIONAL.fullmatch(name):
        name = found["event"]
    if "=" in name:
        column, _, level = name.partition("=")
        return _name(column), _name(level)
    if found := re.search(MOMENT, name, re.IGNORECASE):
        column = re.sub(r"^of ", "", name.replace(found[0], "", 1).strip(" _():,的"))
        return column or "x", str(_moment(found[0]))
    return _name(name), ""


# Lines.


class Statement(NamedTuple):
    """Such as p(event | label) = amount. Without a label, it may be a prior."""

    name: str  # p, or a key of MOMENTS
    event: str
    label: str
    amount: Fraction


def from_lines(text: str) -> Given | None:
    """None if no line is of this form. Lines with numbers that are not understood are kept in `unread`."""
    given = Given()
    statements: list[Statement] = []
    for line in lines_of(text):
        found, rest = _statements(_tidy(line))
        statements += found
        if LEFT_OVER.search(rest):
            given.unread.append(line)
    conditionals = [statement for statement in statements if statement.label]
    if not conditionals:
        return None
    if NORMAL.search(_tidy(text)):
        given.notes.append(message("In N(μ, σ²), the second number is read as the variance."))
    target = next((_name(said.label.partition("=")[0]) for said in conditionals if "=" in said.label), "")
    columns: dict[str, str] = {}  # the first spelling of each
    classes: dict[str, str] = {}
    for name, event, label, amount in conditionals:
        column, _, value = map(_name, event.partition("="))
        label = _name(label.rpartition("=")[2])
        column, label = columns.setdefault(column.casefold(), column), classes.setdefault(label.casefold(), label)
        given.facts.append(Fact(column, name if name in MOMENTS else value, label, amount))
    for said in statements:
        of, _, label = map(_name, said.event.rpartition("="))
        is_prior = label.casefold() in classes and of.casefold() not in columns
        if not said.label and is_prior:
            given.facts.insert(0, Fact("", PRIOR, classes[label.casefold()], said.amount))
            target = target or of
        elif not said.label:
            given.notes.append(message("p({event}) is not used: it is no class’s prior.", event=said.event))
    given.target = target or CLASS
    return given


def _statements(line: str) -> tuple[list[Statement], str]:
    """Those of a line, and what is left of it."""
    for chained in reversed(list(CHAINED.finditer(line))):
        if following := STATEMENT.match(line, chained.end()):
            line = f"{line[: chained.end()]}{following['amount']}; {line[chained.end() :]}"
    for pattern in (STATEMENT, IN_WORDS):
        if said := [
            Statement(_moment(found["name"]) or "p", found["event"], found["label"] or "", _amount(found["amount"]))
            for found in pattern.finditer(line)
        ]:
            return said, pattern.sub("\0", line)
    if not (subject := SUBJECT.match(line.strip())) or not re.search("[:=~]", line):
        return [], line
    event, label = subject["event"], re.split(MOMENT, subject["label"])[0]
    if normal := NORMAL.search(line):
        mean, variance = map(_amount, normal.groups())
        return [Statement(MEAN, event, label, mean), Statement(VARIANCE, event, label, variance)], ""
    moments = [(str(_moment(found["name"])), _amount(found["amount"])) for found in NAMED_MOMENT.finditer(line)]
    return [Statement(name, event, label, amount) for name, amount in moments], NAMED_MOMENT.sub("", line)


# Tables.


def _is_amount(cell: str) -> bool:
    return is_gap(cell) or plain_number(_plain(cell)) is not None


def _plain(cell: str) -> str:
    """In a table of counts, the comma of 1,000 marks thousands."""
    return SCALE.sub("", re.sub(r"^([1-9]\d{0,2}),(\d{3})$", r"\1\2", cell))


def _split(table: Pasted) -> tuple[list[str], list[str]]:
    """The names of the leading columns of words, and of the columns of amounts after them."""
    names = list(table.typed)
    start = len(names)
    while start > 1 and all(map(_is_amount, table.typed[names[start - 1]])):
        start -= 1
    return names[:start], names[start:]


def _row_names(table: Pasted, leading: Sequence[str]) -> list[tuple[str, str]]:
    """A feature's name may stand only beside its first value."""
    firsts = list(table.typed[leading[0]])
    for i in range(1, len(firsts)):
        firsts[i] = firsts[i] or firsts[i - 1]
    return list(zip(firsts, table.typed[leading[1]] if len(leading) > 1 else [""] * len(firsts), strict=True))


def is_summary(table: Pasted) -> bool:
    """Whether each line has a name of its own and then amounts, of which none is a column of classes."""
    leading, amounts = _split(table)
    if len(leading) > 2 or len(amounts) < 2:
        return False
    names = _row_names(table, leading)
    entries = [_entry(*name) for name in names] + [_entry(name) for name in amounts]
    if len(set(names)) < len(names):
        return False
    if any(map(is_named_a_class, [*amounts, *leading[1:]])) and not any(value for _column, value in entries):
        return False
    cells = [table.typed[name] for name in amounts]
    has_classes = set(cells[-1]) <= {"0", "1", "-1", "+1", "2"} and len(set(cells[-1])) < len(names)
    has_facts = any(value for _column, value in entries[: len(names)] if len(leading) == 1 or value in NOT_LEVELS)
    named = {value for _column, value in entries[len(names) :] if value} - ({TOTAL} if has_classes else set())
    has_facts = has_facts or (bool(named) and len(leading) == 1)
    if len(leading) == 2:
        is_grouped = len({first for first, _second in names}) < len(names)
        adds_up = _sums_agree(names, cells) or (_is_fractional(cells) and not has_classes)
        return is_grouped and (has_facts or adds_up)
    is_numbered = all(re.fullmatch(r"[A-Za-z#]?\d+", first) for first, _second in names)
    return has_facts or not (has_classes or (is_numbered and (len(names) > 2 or not _is_fractional(cells))))


def _is_fractional(cells: Sequence[Sequence[str]]) -> bool:
    return all(0 <= (plain_number(cell) or 0) <= 1 for column in cells for cell in column)


def _sums_agree(names: Sequence[tuple[str, str]], cells: Sequence[Sequence[str]]) -> bool:
    """Whether each feature's values come to the same in a class, as counts and probabilities do."""
    sums: dict[tuple[int, str], Fraction] = {}
    for k, column in enumerate(cells):
        for (feature, _value), cell in zip(names, column, strict=True):
            sums[k, feature] = sums.get((k, feature), Fraction(0)) + (plain_number(_plain(cell)) or 0)
    return len({(k, total) for (k, _feature), total in sums.items()}) == len(cells)


def from_table(table: Pasted, classes_in: str | None, asked: Mapping[str, str]) -> Given:
    """The classes are named in the first "row" or in the first "column"."""
    leading, amounts = _split(table)
    if len(leading) > 2 or not amounts:
        raise InputError(message("A table of counts or probabilities has names on the left, and then only numbers."))
    names = _row_names(table, leading)
    cells = {
        (i, name): plain_number(_plain(cell))
        for name in amounts
        for i, cell in enumerate(table.typed[name])
        if not is_gap(cell)
    }
    corner = "" if re.fullmatch(r"column \d+", leading[0]) else leading[0]
    guess = "row" if len(leading) == 2 else _place_of_classes(corner, names, amounts, cells, asked)
    place = classes_in or guess or ("row" if len(amounts) < len(names) else "column")
    given = Given(classes_in=place, is_place_sure=bool(classes_in or guess))
    given.notes = [note for note in table.notes if "lines" in getattr(note, "fields", ())]
    if place == "row":
        given.heading = corner
    else:
        given.target = corner or CLASS
    for (i, name), amount in cells.items():
        entry, label = (_entry(*names[i]), name) if place == "row" else (_entry(name), names[i][0])
        if amount is not None and _entry(label) != ("", TOTAL):
            given.facts.append(Fact(*entry, _class_name(label), amount))
    return given


def _class_name(heading: str) -> str:
    """As in P(word | spam), or Play = yes."""
    found = CONDITIONAL.fullmatch(_tidy(heading))
    return _name((found["label"] if found else heading).rpartition("=")[2])


def _place_of_classes(
    corner: str,
    names: Sequence[tuple[str, str]],
    amounts: Sequence[str],
    cells: Mapping[tuple[int, str], Fraction | None],
    asked: Mapping[str, str],
) -> str | None:
    """By the first sign that points one way only."""
    down, across = [_entry(*name) for name in names], [_entry(name) for name in amounts]
    given = {found["label"] for name in amounts if (found := CONDITIONAL.fullmatch(_tidy(name)))}

    def is_part_of_each_total(totals_across: bool) -> bool:
        """Counts of events overlap, so they do not add up to their class's total."""
        totals: Counter[object] = Counter()
        for (i, name), amount in cells.items():
            entry = across[amounts.index(name)] if totals_across else down[i]
            totals[i if totals_across else name] += (amount or 0) * (-1 if entry == ("", TOTAL) else 1)  # type: ignore[assignment]
        return ("", TOTAL) in (across if totals_across else down) and any(totals.values())

    def signs(entries: Sequence[tuple[str, str]], is_across: bool) -> Iterator[bool]:
        """That these are the features, and so the classes lie the other way."""
        yield len(given) == 1 if is_across else len(given) > 1
        yield any(column in asked or (not value and column in asked.values()) for column, value in entries)
        yield is_named_a_class(corner) if is_across else corner in asked or bool(WORDS.fullmatch(corner))
        yield any(value not in ("", TOTAL) for _column, value in entries)
        yield is_part_of_each_total(is_across)
        yield ("", TOTAL) in entries

    for in_column, in_row in zip(signs(across, True), signs(down, False), strict=True):
        if in_column != in_row:
            return "column" if in_column else "row"
    return None
