"""The rule by which one column is read."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from nbcore.tables.cells.numbers import narrowed
from nbcore.tables.cells.spellings import AMONG_NUMBERS, ANYWHERE

# In the attrs of a frame that the reader made: for each column that had percent signs, whether "all" or "some" cells.
# A model needs it to tell 12% from 12. Its presence also says that any decimal commas were read as such.
PERCENT_SIGNS = "nbcore.percent_signs"


@dataclass(frozen=True)
class Rule:
    """All that decides what a cell of one column means."""

    type: str = "words"  # or "number" or "date"
    gaps: tuple[str, ...] = ()  # spellings of a missing value; among numbers, -999 also stands for -999.0
    usual_gaps: bool = True  # whether ?, N/A and the like are missing values too
    decimal: str = "."
    both_marks: bool = False  # whether some cells have the other decimal mark
    unit: str = ""
    span: tuple[float, float] | None = None  # the least and the greatest number
    day_first: bool = False
    levels: tuple[str, ...] = ()  # the spellings into which others are merged

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> Self:
        """The inverse of `to_json`."""
        rule = cls(**saved)
        if rule.type not in ("words", "number", "date") or rule.decimal not in (".", ","):
            raise ValueError(saved)
        low, high = rule.span or (0, 0)
        span = (float(low), float(high)) if rule.span else None
        return replace(rule, gaps=tuple(map(str, rule.gaps)), levels=tuple(map(str, rule.levels)), span=span)

    def to_json(self) -> dict[str, Any]:
        """The fields that differ from their defaults."""
        own = {key: value for key, value in vars(self).items() if value != getattr(Rule, key)}
        return {key: list(value) if isinstance(value, tuple) else value for key, value in own.items()}

    def missing_spellings(self) -> set[str]:
        """Every spelling that is a missing value in this column."""
        usual = ANYWHERE if self.type == "words" else AMONG_NUMBERS
        return {"", *self.gaps, *(usual if self.usual_gaps else ())}

    def typed(self, cells: pd.Series) -> Any:
        """Values that have been read, in the column's type."""
        if self.type == "number":
            return narrowed(pd.to_numeric(cells).to_numpy(dtype=float, na_value=np.nan))
        return pd.to_datetime(cells) if self.type == "date" else cells.infer_objects()
