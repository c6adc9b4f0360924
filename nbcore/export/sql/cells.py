"""`Meaning` in SQL: a table's cells, typed or text, as the numbers and levels that the model learnt from.

The query does not know its columns' types, so it looks at each cell's type and text. Where it cannot read a cell as
the app would, it stops with an error that names the column.
"""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, cached_property
from typing import Any, NamedTuple

import pyarrow as pa
from sqlglot import exp

from nbcore.coded.rows import LARGEST
from nbcore.encoders.bins import Bins
from nbcore.encoders.levels import GAP, Levels
from nbcore.encoders.meaning import MAX_SHARE, Meaning, folded, meanings, spelling
from nbcore.export.sql import Dialect
from nbcore.export.sql.expressions import (
    Sql,
    all_of,
    any_of,
    call,
    cases,
    is_null,
    number,
    numbers,
    over,
    product,
    total,
    whole,
)
from nbcore.export.sql.working import ROW, UNKNOWN, Working, by_code, whole_row
from nbcore.messages import message, quoted
from nbcore.tables.arrays import SPACES
from nbcore.tables.cells.numbers import BOUND, parse_numbers
from nbcore.tables.cells.spellings import BOOLEANS
from nbcore.utils.arrays import Name

CURRENCIES = "$€£¥"
GROUPS = " '’\xa0\u202f"  # besides the point or the comma
# What may stand around a number's digits, for which 1 stands here. The reader says what each is worth.
DRESSES = [sign.format(f"1{end}") for sign in ("{}", "+{}", "-{}", "−{}", "({})", "{}-") for end in ("", "%")]
DRESSES += [f"{sign}1{scale}" for sign in ("", "-") for scale in "KkM万亿"]
DRESSES += ["1+", "<1", ">1", "≤1", "≥1", "<=1", ">=1", "1以上", "1以下", "1及以上", "1及以下", "1万以上", "1万以下"]
DRESSES += ["1％", "-1％", "1＋", "＜1", "＞1"]
WIDE_UNITS = "￥＄￡￦℃℉㎏㎝㎜㎞"  # as a Chinese or Japanese keyboard writes them
UNFOLDABLE = "*[\u0300-\u036f\u1100-\u11ff０-９Ａ-Ｚａ-ｚ]*"  # loose accents, parts of Hangul, full-width letters
MAX_REPLACEMENTS = 12  # in one expression, since SQLite's parser goes no deeper


class Cell(NamedTuple):
    """One column of the table."""

    value: Sql
    text: Sql  # trimmed
    is_text: Sql


class Cells(Working):
    """The working of a query, which starts from the table's cells."""

    def __init__(self, dialect: Dialect, model: Any) -> None:
        super().__init__(dialect, [*model.columns_, getattr(model, "target_", "class")])
        self.meanings = meanings(model)
        self._numbers: dict[Name, Sql] = {}
        self._codes: dict[Levels, Sql] = {}

    def numbers(self, column: Name) -> Sql:
        """A column as doubles, with NULL for its missing values."""
        if column not in self._numbers:
            self._numbers[column] = self._read_numbers(self.meanings[column])
        return self._numbers[column]

    def refusing(self, column: Name, x: Sql, is_unfit: Sql) -> Sql:
        """A number, unless the model cannot take it."""
        fault = message("The model cannot take this number in {column}:", column=quoted(column))
        return self.let("x", cases([(is_unfit, self.stop(fault, x))], x))

    def codes(self, encoder: Levels) -> Sql:
        """The position of the row's level or bin; UNKNOWN for an unseen level, and a missing value that is no level."""
        if encoder not in self._codes:
            self._codes[encoder] = self.let("level", self._code(encoder))
        return self._codes[encoder]

    def by_level(self, encoder: Levels, results: Sequence[Sql], otherwise: Sql) -> Sql:
        """The result at the row's code."""
        return by_code(self.codes(encoder), results, otherwise)

    def _code(self, encoder: Levels) -> Sql:
        meaning = self.meanings[encoder.column]
        place = {level: i for i, level in enumerate(encoder.values)}
        if_missing = whole(place.get(meaning.blank, place.get(GAP, UNKNOWN)))
        if meaning.rule.type != "number":
            return self._read_levels(meaning, [whole(place[level]) for level in meaning.levels or ()], if_missing)
        x = self.numbers(encoder.column)
        if not isinstance(encoder, Bins):
            levels = {level: level for level in meaning.levels or ()} | meaning.twins
            known = [(number(value), whole(place[level])) for value, level in levels.items()]
            return cases([(is_null(x), if_missing)], cases(known, whole(UNKNOWN), of=x))
        branches = [(is_null(x), if_missing)]
        for i, (cut, twin) in enumerate(zip(encoder.edges[1:-1], encoder.twins, strict=True)):
            is_below = x <= number(cut)
            branches.append((any_of(is_below, x.eq(number(twin))) if twin > cut else is_below, whole(i)))
        return cases(branches, whole(len(encoder.edges) - 2 if encoder.values else UNKNOWN))

    # Finding a column

    def _cell(self, column: Name) -> Cell:
        name = self.column_name(column)
        if (plain := self.dialect.folded(name)) != name and plain not in self.taken:
            value, kind = self._either_case(name, plain)
        else:
            value = exp.column(self.identifier(name), table=ROW)
            kind = self._type_of(value)
        text = self.let("text", self._trimmed(exp.cast(value, "text"), self._spaces))
        texts = ("%char%", "text", "string", "enum%")
        return Cell(value, text, self.let("is_text", any_of(*(kind.like(self.literal(like)) for like in texts))))

    def _type_of(self, value: Sql) -> Sql:
        if self.dialect.id == "postgres":
            return exp.cast(call("PG_TYPEOF", value), "text")
        return call("LOWER", call("TYPEOF", call("TO_VARIANT", value) if self.dialect.id == "snowflake" else value))

    def _either_case(self, *names: str) -> tuple[Sql, Sql]:
        """The value and the type of a column that may have been made with quotes or without. SQL can name only one."""
        is_postgres = self.dialect.id == "postgres"
        keys = [self.literal(self.dialect.shortened(name)) for name in names]
        absent = message("The table has no column {column}", column=quoted(names[0]))
        found = [call("JSONB_EXTRACT_PATH" if is_postgres else "GET", self._row, key) for key in keys]
        stop = self.stop(absent, call("LEFT", exp.cast(self._row, "text"), whole(0)))
        cell = self.let("cell", call("COALESCE", *found, call("TO_JSONB" if is_postgres else "TO_VARIANT", stop)))
        if is_postgres:
            text = call("JSONB_EXTRACT_PATH_TEXT", call("JSONB_BUILD_ARRAY", cell), self.literal("0"))
            return text, call("JSONB_TYPEOF", cell)
        return cell, self._type_of(cell)

    @cached_property
    def _row(self) -> Sql:
        function = "TO_JSONB" if self.dialect.id == "postgres" else "OBJECT_CONSTRUCT_KEEP_NULL"
        return self.let("row", call(function, whole_row()))

    # Text

    @cached_property
    def _spaces(self) -> Sql:
        return self.let("spaces", self.literal(SPACES))

    def _trimmed(self, text: Sql, characters: Sql) -> Sql:
        return call("BTRIM" if self.dialect.substitutes else "TRIM", text, characters)

    def _replaced(self, text: Sql, changes: Iterable[tuple[str, str]]) -> Sql:
        for i, (old, new) in enumerate(changes, 1):
            text = call("REPLACE", text, self.literal(old), self.literal(new))
            text = text if i % MAX_REPLACEMENTS else self.let("text", text)
        return text

    def _among(self, text: Sql, choices: Iterable[str]) -> Sql:
        return exp.In(this=text, expressions=[self.literal(choice) for choice in sorted(choices)])

    def _matches(self, text: Sql, *patterns: str) -> Sql:
        """Whether it fits any of these patterns, which have only *, ? and [sets]."""
        if self.dialect.is_untyped:
            return any_of(*(exp.Glob(this=text, expression=self.literal(pattern)) for pattern in patterns))
        either = "|".join(pattern.replace("*", ".*").replace("?", ".") for pattern in patterns)
        return exp.RegexpLike(this=text, expression=self.literal(f"^({either})$"))

    def _unreadable(self, meaning: Meaning, cell: Cell) -> Sql:
        fault = message(
            "SQL cannot read {column} as the model does. Load that column as text, written as in training, "
            "or score with the model file. The cell is:",
            column=quoted(meaning.column),
        )
        return self.stop(fault, cell.text)

    # Levels

    def _read_levels(self, meaning: Meaning, codes: list[Sql], if_missing: Sql) -> Sql:
        """As `Meaning.position`."""
        cell = self._cell(meaning.column)
        key = self.let("text", self._spelling(cell.text, meaning))
        is_typed, unreadable = exp.not_(cell.is_text), self._unreadable(meaning, cell)

        def lookup(value: Sql, places: Mapping[Any, int], otherwise: Sql) -> Sql:
            return cases([(self.literal(written), codes[i]) for written, i in places.items()], otherwise, of=value)

        # Unseen, unless it may be a known level that the loader changed, or that SQL cannot fold.
        is_doubtful = any_of(is_typed, self._matches(key, UNFOLDABLE))
        code = cases([(is_doubtful, unreadable)], whole(UNKNOWN))
        if meaning.valued or meaning.marks:
            is_number = all_of(is_typed, exp.not_(self._matches(key, "*[^0-9.e+-]*", "*[0-9]-*")))
            by_value = lookup(exp.cast(cell.text, "double"), meaning.valued, whole(UNKNOWN))
            marks = [(number(mark), if_missing) for mark in meaning.marks]
            shared = [(number(value), unreadable) for value in meaning.shared_values]
            code = cases([(is_number, cases([*marks, *shared], by_value, of=exp.cast(cell.text, "double")))], code)
        code = lookup(key, meaning.spellings, code)
        code = lookup(cell.text, _not_among(meaning.exact, meaning.spellings), code)
        trimmed = set(meaning.exact.values())
        untrimmed = {str(level): i for i, level in enumerate(meaning.levels or ()) if i not in trimmed}
        code = lookup(exp.cast(cell.value, "text"), untrimmed, code)
        branches = [(any_of(is_null(cell.text), self._among(cell.text, meaning.missing)), if_missing)]
        if shared_words := [name for name, places in meaning.booleans.items() if len(places) > 1]:
            branches.append((all_of(is_typed, self._among(key, shared_words)), unreadable))
        return cases(branches, code)

    def _spelling(self, text: Sql, meaning: Meaning) -> Sql:
        """As `spelling`, for the letters that the levels have. Some databases can lower only A to Z."""
        written = "".join(map(str, meaning.levels or ()))
        letters = sorted(set(written + written.upper() + written.lower() + folded(written).upper()) - set(SPACES))
        changes = [(letter, folded(letter)) for letter in letters if not letter.isascii() and folded(letter) != letter]
        if any(" " in spelling(str(level)) for level in meaning.levels or ()):
            spaces = sorted({*"\t\r\n\xa0\u3000", *written} & set(SPACES) - {" "})
            changes += [(space, " ") for space in spaces] + [("  ", " ")] * 4
        lower = call("LOWER", self._replaced(text, changes))
        if self.dialect.substitutes:
            return exp.Trim(this=lower, expression=self.literal(".。"), position="TRAILING")
        return call("RTRIM", lower, self.literal(".。"))

    # Numbers

    def _read_numbers(self, meaning: Meaning) -> Sql:
        """As `Meaning.read`. A cell without a digit is missing, as NaN and infinity are."""
        cell, rule = self._cell(meaning.column), meaning.rule
        unit = "" if re.search(r"[\d.,%]", rule.unit) else rule.unit
        around = self.literal("".join(sorted(set("".join(DRESSES) + CURRENCIES + unit + " \xa0\u202f") - {"1"})))
        respellings = [(sign, unit) for sign in WIDE_UNITS if unicodedata.normalize("NFKC", sign) == unit]
        respellings += [(f"{unit}.", unit)] if unit.isalpha() else []  # as in Rs.500
        text = self._replaced(cell.text, respellings)
        digits = self.let("digits", self._trimmed(text, around))
        dress = call("REPLACE", text, digits, self.literal("1"))
        left_out = dict.fromkeys(filter(None, [unit, *CURRENCIES, *" \xa0\u202f"]), "")
        dress = self.let("dress", self._replaced(dress, left_out.items()))
        unreadable = self._unreadable(meaning, cell)
        marks = [rule.decimal, "." if rule.decimal == "," else ","][: 1 + rule.both_marks]
        amount = cases([self._amount(digits, mark) for mark in marks], unreadable)
        worth = [(self._among(dress, dresses), number(value)) for value, dresses in _worth().items()]
        # SQLite writes a number with too few digits.
        typed = exp.cast(cell.value if self.dialect.is_untyped else cell.text, "double")
        missing = {mark for mark in meaning.missing if re.search(r"\d", mark)}
        booleans = zip(BOOLEANS.values(), (1, 0), strict=True) if rule.span == (0, 1) else ()
        branches = [
            (all_of(exp.not_(cell.is_text), self._among(cell.text, ["true", "false"])), _is_true(cell.text)),
            *(
                (self._among(call("LOWER", cell.text), set(words) - meaning.missing), number(value))
                for words, value in booleans
            ),
            (any_of(is_null(cell.text), exp.not_(self._matches(cell.text, "*[0-9０-９]*"))), exp.Null()),
            *([(self._among(cell.text, missing), exp.Null())] if missing else []),
            (exp.not_(cell.is_text), typed),
        ]
        x = self.let("x", cases(branches, product([amount, cases(worth, unreadable)])))
        return self.let("x", self._on_scale(meaning, cell, x))

    def _amount(self, digits: Sql, mark: str) -> tuple[Sql, Sql]:
        """Whether these are the digits of a number with this decimal mark, and that number."""
        groups = GROUPS + ("," if mark == "." else ".")
        point, group, digit = f"[{mark}]", f"[{groups}]", "[0-9]"
        strays = [f"*[^0-9{mark}{groups}eE+-]*", f"[^0-9{mark}]*"]
        bad_points = [point, f"{point}[^0-9]*", f"*{point}*[{mark}{groups}]*"]
        bad_exponents = ["*[eE]*[^0-9+-]*", "*[^eE][+-]*", "*[eE+-]"]
        short_ends = [f"*{group}", f"*{group}?", f"*{group}??"]
        long_groups = [f"0*{group}*", f"*{digit * 4}{group}*", f"*{group}{digit * 4}*"]
        short_groups = [f"*{group}[^0-9]*", f"*{group}?[^0-9]*", f"*{group}??[^0-9{',' if mark == '.' else ''}]*"]
        faults = [*strays, *bad_points, *bad_exponents, *short_ends, *long_groups, *short_groups]
        changes = [(character, "") for character in groups] + [(",", ".")] * (mark == ",")
        return exp.not_(self._matches(digits, *faults)), exp.cast(self._replaced(digits, changes), "double")

    def _on_scale(self, meaning: Meaning, cell: Cell, x: Sql) -> Sql:
        """A number as it was written, on the scale that the model learnt."""
        size, (least, greatest) = exp.Abs(this=x), numbers(meaning.extent)
        has_sign = self._matches(cell.text, "*[%％]*")
        branches = [(size > number(LARGEST), self._unreadable(meaning, cell))]
        if meaning.marks:
            branches.append((exp.In(this=x, expressions=numbers(meaning.marks)), exp.Null()))
        if meaning.may_lose_thousands:
            fits = all_of(product([size, number(1000)]).between(least, greatest), size >= number(1))
            is_odd = any_of(self._matches(cell.text, "*[.]??[1-9]"), size < number(meaning.extent[0] / 100))
            lost = self.stop(meaning.unclear_thousands(), cell.text)
            branches.append((all_of(exp.not_(cell.is_text), fits, is_odd), lost))
        unclear = self.stop(meaning.unclear_scale(), cell.text)
        if meaning.rule.unit == "%":
            is_clear = any_of(has_sign, x.eq(number(0)), size > number(max(meaning.largest_share, MAX_SHARE)))
            is_share = all_of(size < least, size <= number(meaning.largest_share))
            branches += [(is_clear, x), (is_share, self._rounded(x, 1e12, 1e10)), (size > number(0), unclear)]
        elif meaning.percent == 1:
            fits_only_as_written = all_of(over(size, number(100)) < least, size.between(least, greatest))
            branches += [(all_of(has_sign, fits_only_as_written), unclear), (has_sign, self._rounded(x, 1e10, 1e12))]
        elif meaning.percent is None:
            branches.append((has_sign, unclear))
        return cases(branches, x)

    def _rounded(self, x: Sql, times: float, divisor: float) -> Sql:
        """As `as_share` and `as_points`."""
        return over(exp.Floor(this=total([product([x, number(times)]), number(0.5)])), number(divisor))


def _is_true(text: Sql) -> Sql:
    return cases([(exp.Literal.string("true"), number(1))], number(0), of=text)


def _not_among(exact: Mapping[str, int], spellings: Mapping[str, int]) -> dict[str, int]:
    """The levels that only their exact text tells apart, and those that SQL may be unable to fold."""
    return {text: i for text, i in exact.items() if not text.isascii() or spellings.get(spelling(text)) != i}


@cache
def _worth() -> dict[float, list[str]]:
    """The DRESSES, by what each multiplies the digits by."""
    found: dict[float, list[str]] = {}
    values, _units = parse_numbers(pa.array([re.sub(BOUND, "", dress) for dress in DRESSES]), ".")
    for dress, value in zip(DRESSES, values.tolist(), strict=True):
        found.setdefault(value, []).append(dress)
    return found
