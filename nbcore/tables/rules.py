"""How each column of a table was read, so that other rows can be read in the same way."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
import pandas as pd
import pyarrow as pa

from nbcore.coded.kinds import is_numeric
from nbcore.errors import InputError
from nbcore.messages import message, quoted
from nbcore.tables.cells.columns import Style, read_column, span_of
from nbcore.tables.cells.rule import Rule


@dataclass(frozen=True)
class Rules:
    """The rule of each column, in the file's order.

    >>> rules = Rules.from_json({"columns": {"pay": {"type": "number", "decimal": ",", "gaps": ["-999"]}}})
    >>> rules.row({"pay": "36.000"}), rules.row({"pay": "-999"})
    ({'pay': 36000}, {'pay': None})
    """

    columns: dict[Any, Rule] = field(default_factory=dict)
    header: bool = True  # whether the file named its columns
    sparse: bool = False

    @classmethod
    def of(cls, frame: pd.DataFrame) -> Self:
        """For a frame that came from no file: numbers as Python writes them, and words as they are."""

        def rule(column: pd.Series) -> Rule:
            if is_numeric(column):
                return Rule("number", span=span_of(column.to_numpy(dtype=float, na_value=np.nan)))
            return Rule("date" if column.dtype.kind == "M" else "words")

        return cls({name: rule(column) for name, column in frame.items()})

    @classmethod
    def given(cls, like: Any) -> Self:
        """From a table, a frame, rules, or their JSON."""
        rules: Any = cls.of(like) if isinstance(like, pd.DataFrame) else getattr(like, "rules", like)
        return rules if isinstance(rules, cls) else cls.from_json(rules)

    @classmethod
    def from_json(cls, saved: Mapping[str, Any]) -> Self:
        """The inverse of `to_json`."""
        try:
            columns = {name: Rule.from_json(rule) for name, rule in saved["columns"].items()}
            return cls(columns, bool(saved.get("header", True)), bool(saved.get("sparse", False)))
        except (KeyError, TypeError, ValueError, AttributeError) as error:
            fault = message("The reading rules are damaged. Give a table from read_table, or its rules.")
            raise InputError(fault, "like") from error

    def to_json(self) -> dict[str, Any]:
        """As plain lists and dicts."""
        return {**vars(self), "columns": {str(name): rule.to_json() for name, rule in self.columns.items()}}

    def only(self, names: Iterable[Any]) -> Self:
        """Without the levels and ranges of the other columns, which a saved model should not give away."""
        kept = set(names)
        bare = {name: replace(rule, levels=(), span=None) for name, rule in self.columns.items() if name not in kept}
        return replace(self, columns=self.columns | bare)

    @property
    def ranges(self) -> dict[Any, tuple[float, float]]:
        """The least and greatest value of each column of numbers."""
        return {name: rule.span for name, rule in self.columns.items() if rule.span}

    def row(self, typed: Mapping[Any, Any]) -> dict[Any, Any]:
        """Each text as a cell of its column would be read, with None if missing. Other values stay as they are."""
        return {name: self._cell(name, cell) if isinstance(cell, str) else cell for name, cell in typed.items()}

    def _cell(self, name: Any, text: str) -> Any:
        rule = self.columns.get(name, Rule())
        column = read_column(pa.chunked_array([[text]], pa.string()), str(name), rule, "known", Style())
        if column.unread:
            fields = {"text": quoted(text), "column": quoted(name)}
            raise InputError(message("{text} is not written like the values of {column}.", **fields))
        value = pd.Series(column.values).tolist()[0]
        return None if pd.isna(value) else value
