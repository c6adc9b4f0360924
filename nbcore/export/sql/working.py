"""The working of a query: the values that it names on the way to its answer, and how its stages are put together.

The result has the table's columns and none of the working. SQL has no common way to name a value without returning it,
short of knowing every column of the table, so each dialect takes one of the `LAYOUTS`.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import count
from typing import Any, TypeAlias

from sqlglot import exp

from nbcore.errors import InputError
from nbcore.export.saving.settings import plain
from nbcore.export.sql import Dialect
from nbcore.export.sql.expressions import Sql, call, cases, number, whole
from nbcore.messages import message, quoted
from nbcore.utils.arrays import Name

ROW = "t"  # the table's alias. SQLite would take a missing column's bare name for a string.
UNKNOWN = -1  # the code of a missing value or an unseen level
NOT_DOUBLES = ("row", "cell", "spaces", "text", "is_text", "digits", "dress", "level")  # kinds of named value

Results: TypeAlias = Callable[[list[Sql]], list[Sql]]  # from references to the answers, to the columns to return


class Working:
    """Named values, in stages: each stage refers to the table and to earlier stages only.

    >>> from nbcore.export.sql import DIALECTS
    >>> working = Working(DIALECTS["sqlite"], [])
    >>> working.let("x", -working.let("x", number(2))).sql(), [list(stage) for stage in working.stages]
    ('nb_x2', [['nb_x1'], ['nb_x2']])
    """

    def __init__(self, dialect: Dialect, taken: Sequence[Name]) -> None:
        self.dialect = dialect
        self.taken = set(map(str, taken))  # the names that the table is known to have
        self.stages: list[dict[str, Sql]] = []
        self._keys = Counter(map(dialect.key, self.taken))
        self._stage_of: dict[str, int] = {}
        self._last: dict[str, int] = {}
        self._prefix = "nb_"
        while any(name.lower().startswith(self._prefix) for name in self.taken):
            self._prefix += "_"

    @property
    def names(self) -> list[str]:
        """Of all the values."""
        return list(self._stage_of)

    def let(self, kind: str, value: Sql) -> Sql:
        """Name a value, in the first stage where it can stand. Returns the reference to it."""
        self._last[kind] = self._last.get(kind, 0) + 1
        name = f"{self._prefix}{kind}{self._last[kind]}"
        stage = self._stage_of[name] = max(map(self._stage_of.__getitem__, used_in(value)), default=-1) + 1
        if stage == len(self.stages):
            self.stages.append({})
        needs_cast = self.dialect.has_decimal_literals and kind not in NOT_DOUBLES
        self.stages[stage][name] = exp.cast(value, "double") if needs_cast else value
        return exp.column(name)

    def stop(self, fault: str, cell: Sql) -> Sql:
        """An error that says this and shows the cell. Some databases have no way to raise one but to misuse a value."""
        text = exp.DPipe(this=self.literal(f"{fault} "), expression=exp.cast(cell, "text"))
        match self.dialect.id:
            case "duckdb":
                return call("ERROR", text)
            case "spark" | "databricks":
                return call("RAISE_ERROR", text)
            case "sqlite":
                return call("JSON_EXTRACT", self.literal("{}"), text)
        return exp.cast(text, "int")

    def identifier(self, name: Name) -> Sql:
        """A user's name, in quotes."""
        text = str(name)
        if "\0" in text or not text or (self.dialect.substitutes and "${" in text):
            fault = message(
                "{database} cannot take {name} as a name; rename it.",
                database=self.dialect.name,
                name=quoted(text),
            )
            raise InputError(fault)
        return exp.to_identifier(self.dialect.shortened(text), quoted=True)

    def column_name(self, column: Name) -> str:
        """The name of one of the model's columns, if the database can tell it from the others."""
        name, key = str(column), self.dialect.key
        self.identifier(name)
        if self._keys[key(name)] > 1:
            fault = message(
                "{database} cannot tell the columns {name} and {other} apart; rename one, and fit the model again.",
                database=self.dialect.name,
                name=quoted(name),
                other=quoted(min(other for other in self.taken - {name} if key(other) == key(name))),
            )
            raise InputError(fault)
        return name

    def new_names(self, names: Sequence[str]) -> list[str]:
        """For the columns of the result. If the table has one, all get a number; one that repeats another, its own."""
        dialect = self.dialect

        def free(group: Sequence[str], used: set[str]) -> list[str]:
            trials = ([dialect.shortened(name, f" {n}" if n > 1 else "") for name in group] for n in count(1))
            return next(trial for trial in trials if used.isdisjoint(map(dialect.key, trial)))

        found, used = [], set(self._keys)
        for name in free(names, used):
            found += free([name], used)
            used.add(dialect.key(found[-1]))
        return found

    def literal(self, value: Any) -> Sql:
        """A user's level or class."""
        value = plain(value)
        if isinstance(value, bool):
            return exp.Boolean(this=value)
        if not isinstance(value, str):
            return whole(value) if isinstance(value, int) else number(value)
        if "\0" in value:
            fault = message("SQL cannot hold the NUL character in {level}; remove it.", level=quoted(value))
            raise InputError(fault)
        if self.dialect.substitutes and "${" in value:
            pieces = value.replace("${", "$\0{").split("\0")
            return exp.Concat(expressions=[exp.Literal.string(piece) for piece in pieces])
        return exp.Literal.string(value)


def used_in(value: Sql) -> set[str]:
    """The named values that an expression refers to."""
    return {column.name for column in value.find_all(exp.Column) if not column.table}


def by_code(code: Sql, results: Sequence[Sql], otherwise: Sql) -> Sql:
    """The result at the position that `Cells.codes` gave."""
    return cases(((whole(position), result) for position, result in enumerate(results)), otherwise, of=code)


def _named(stage: dict[str, Sql]) -> list[Sql]:
    return [exp.Alias(this=value, alias=exp.to_identifier(name)) for name, value in stage.items()]


def _select(columns: Sequence[Sql], source: Sql = None) -> Sql:
    select = exp.Select(expressions=list(columns))
    return select if source is None else select.from_(source, copy=False)


def _as_row(table: Sql) -> Sql:
    return exp.alias_(table, ROW, table=True)


def whole_row() -> Sql:
    """All the table's columns."""
    return exp.Column(this=exp.Star(), table=exp.to_identifier(ROW))


def _fenced(select: Sql) -> Sql:
    """OFFSET 0 keeps the planner from pasting each value into every place that uses it."""
    return select.offset(whole(0), copy=False)


def _with(select: Sql, steps: Sequence[tuple[str, Sql]]) -> Sql:
    for name, step in steps:
        select = select.with_(name, as_=step, copy=False)
    return select


def carried(working: Working, answers: list[Sql]) -> list[list[str]]:
    """For each stage, the earlier values that are still needed after it."""
    needed = set().union(*map(used_in, answers))
    found = []
    for stage in reversed(working.stages):
        needed -= stage.keys()
        found.append(sorted(needed))
        needed = needed.union(*map(used_in, stage.values()))
    return found[::-1]


def with_except(table: Sql, working: Working, answers: list[Sql], results: Results) -> Sql:
    """Each stage adds columns to the table, and SELECT * EXCEPT drops them."""
    steps = []
    for n, stage in enumerate(working.stages, 1):
        steps.append((f"nb_step{n}", _select([exp.Star(), *_named(stage)], _as_row(table))))
        table = exp.table_(steps[-1][0])
    rest = exp.Star(except_=[exp.column(name) for name in working.names])
    return _with(_select([rest, *results(answers)], table), steps)


def with_lateral(table: Sql, working: Working, answers: list[Sql], results: Results) -> Sql:
    """Each stage is a lateral subquery of one row."""
    select = _select([whole_row(), *results(answers)], _as_row(table))
    for n, stage in enumerate(working.stages, 1):
        alias = exp.TableAlias(this=exp.to_identifier(f"nb_step{n}"))
        step = exp.Lateral(this=exp.Subquery(this=_fenced(_select(_named(stage)))), alias=alias)
        select.append("joins", exp.Join(this=step, kind="CROSS"))
    return select


def with_json(table: Sql, working: Working, answers: list[Sql], results: Results) -> Sql:
    """SQLite has no lateral subquery, but json_each can take a row's working, and hand back its answers as one row."""
    steps: list[tuple[str, Sql]] = []
    for n, (stage, earlier) in enumerate(zip(working.stages, carried(working, answers), strict=True), 1):
        step = _select([*map(exp.column, earlier), *_named(stage)], exp.table_(steps[-1][0]) if steps else None)
        steps.append((f"nb_step{n}", _fenced(step)))
    packed = exp.func("JSON_ARRAY", exp.func("JSON_ARRAY", *answers, copy=False), copy=False)
    worked = exp.Subquery(this=_with(_select([packed], exp.table_(steps[-1][0])), steps))
    unpacked = [
        call("JSON_EXTRACT", exp.column("value", "answer"), exp.Literal.string(f"$[{i}]")) for i in range(len(answers))
    ]
    each = exp.Table(
        this=call("JSON_EACH", worked),
        alias=exp.TableAlias(this=exp.to_identifier("answer")),
    )
    select = _select([whole_row(), *results(unpacked)], _as_row(table))
    select.append("joins", exp.Join(this=each, kind="CROSS"))
    return select


LAYOUTS = {"except": with_except, "lateral": with_lateral, "json": with_json}
