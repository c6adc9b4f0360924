"""A model as one SELECT. It is built as a syntax tree, so names and levels stay text, and sqlglot writes it out.

`statement.py` is the way in. It is not imported here, so that naming the dialects does not wait for sqlglot.
"""

import re
from dataclasses import dataclass
from math import inf
from typing import Literal

from nbcore.errors import InputError
from nbcore.messages import listed, message, quoted


@dataclass(frozen=True)
class Dialect:
    """One database."""

    id: str  # sqlglot's name for it
    name: str
    layout: str  # how the working stays out of the result; see `working.py`
    folds: Literal["lower", "upper"] | None = None  # the case of a name without quotes; None if case never matters
    max_name_bytes: int = 2**16
    is_untyped: bool = False  # whether each cell has its own type, and no regular expression can test it
    substitutes: bool = False  # whether it replaces ${name} even inside quotes
    has_decimal_literals: bool = False  # whether 1e0 is an exact decimal, with which it calculates slowly
    max_values: float = inf  # named values in one stage of a query
    max_classes: float = inf
    is_tried: bool = True  # whether its SQL has been run

    def folded(self, name: str) -> str:
        """A name as the database stores it when it is written without quotes, if it can be."""
        if not self.folds or not re.fullmatch(r"[^\W\d][\w$]*", name):
            return name
        return getattr(name.encode(), self.folds)().decode()

    def shortened(self, name: str, suffix: str = "") -> str:
        """With as much of the name as there is room for."""
        return name.encode(errors="replace")[: self.max_name_bytes - len(suffix)].decode(errors="ignore") + suffix

    def key(self, name: str) -> str:
        """Two names with the same key are one name to the database."""
        return self.shortened(name if self.folds else name.lower())


DIALECTS = {
    dialect.id: dialect
    for dialect in (
        Dialect("duckdb", "DuckDB", "except"),
        Dialect("postgres", "PostgreSQL", "lateral", "lower", 63, has_decimal_literals=True, max_values=1600),
        Dialect("sqlite", "SQLite", "json", is_untyped=True, max_values=2000, max_classes=120),
        Dialect("spark", "Spark SQL", "except", substitutes=True),
        Dialect("databricks", "Databricks", "except", max_name_bytes=255, substitutes=True, is_tried=False),
        Dialect("snowflake", "Snowflake", "except", "upper", 255, is_tried=False),
    )
}


def find_dialect(name: str) -> Dialect:
    """By its id or its name, in any case.

    >>> find_dialect("PostgreSQL").id
    'postgres'
    """
    for dialect in DIALECTS.values():
        if str(name).lower() in (dialect.id, dialect.name.lower()):
            return dialect
    fields = {"name": quoted(name), "names": listed(DIALECTS, len(DIALECTS))}
    raise InputError(message("There is no SQL dialect {name}; choose from {names}.", **fields), "dialect")
