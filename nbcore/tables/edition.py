"""The editions of the reader's guesses. A stored project keeps its edition, so that its file gives the same table."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, Self


@dataclass(frozen=True)
class Edition:
    """The guesses that 0.1.0 did not make. A new guess that could change a stored table needs a switch here.

    >>> Edition.of({}).reads_bounds, Edition.of({"edition": 1}).reads_bounds
    (True, False)
    """

    finds_working: bool = True  # notes and sums beside or under a table are no data
    reads_bounds: bool = True  # 40+ among measurements is 40
    reads_currency_letters: bool = True  # Rs 5 is 5
    passes_over_last_number: bool = True  # the last attribute of an ARFF file is its class only if it has levels
    takes_lone_class: bool = True  # a column named like a class is the class, even with one value

    @classmethod
    def of(cls, options: Mapping[str, Any]) -> Self:
        """The edition that the options of `read_table` ask for."""
        return cls(**{field.name: False for field in fields(cls)}) if options.get("edition") == 1 else cls()
