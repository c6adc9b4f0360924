"""What the reader returns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from nbcore.coded.kinds import pin_kinds, settled_kinds
from nbcore.tables.export import Written
from nbcore.tables.rules import Rules


@dataclass(frozen=True, eq=False)
class Table:
    """A file's rows, and an account of how they were read."""

    frame: pd.DataFrame
    notes: list[str] = field(default_factory=list)  # what was guessed or changed, in plain sentences
    options: dict[str, Any] = field(default_factory=dict)  # each keyword that applies to the format: the value used
    sheets: list[str] = field(default_factory=list)  # a workbook's sheets
    target: str | None = None  # the class column, if the file declares one
    rules: Rules = field(default_factory=Rules)  # how each column was read; by default, as the frame's types say
    declared: dict[str, str] = field(default_factory=dict)  # the types that the file states
    meta: list[str] = field(default_factory=list)  # the columns that the file keeps from the model
    weights: np.ndarray | None = None  # of the rows, if the file gives any
    preview: pd.DataFrame | None = None  # the first rows as text, before any was set aside or given a meaning
    matrix: Any = None  # the sparse columns again, as one matrix, since pandas takes seconds to join thousands
    written: Written | None = None  # the same rows as the file has them, if it was read like another
    apart: list[str] = field(default_factory=list)  # the columns past an empty one, which may be working

    def __post_init__(self) -> None:
        if not self.rules.columns:
            object.__setattr__(self, "rules", Rules.of(self.frame))

    @property
    def is_sparse(self) -> bool:
        """Whether the features are sparse columns, as those of a wide LIBSVM file are."""
        return self.rules.sparse

    @property
    def memory(self) -> int:
        """About how many bytes it holds."""
        if self.matrix is not None:
            return 24 * self.matrix.nnz + 1000 * self.matrix.shape[1]
        numeric = np.array([dtype.kind in "iuf" for dtype in self.frame.dtypes], bool)
        others = self.frame.iloc[:, np.flatnonzero(~numeric)].memory_usage(deep=True).sum()
        written = self.written.cells.memory_usage(deep=True).sum() if self.written else 0
        return int(8 * len(self.frame) * numeric.sum() + others + written)

    def edited(
        self, cells: Mapping[int, Any] | None = None, added: Sequence[Any] = (), deleted: Sequence[int] = ()
    ) -> Self:
        """With cells changed ({position: {column: value}}), and rows added and deleted. Nothing is guessed anew.

        >>> Table(pd.DataFrame({"x": [1, 2]})).edited({0: {"x": "7"}}, [{"x": 9}], [1]).frame["x"].tolist()
        [7, 9]
        """
        typed = {int(at): row for at, row in (cells or {}).items()} | dict(enumerate(added, len(self.frame)))
        changes = {at: self.rules.row(row) for at, row in typed.items()}
        frame = self.frame.reset_index(drop=True).reindex(range(len(self.frame) + len(added)))
        for name in {name for row in changes.values() for name in row} | set(frame.columns if added else ()):
            column = frame[name].astype(object)
            for at, row in changes.items():
                if name in row:
                    column.at[at] = row[name]
            frame[name] = self.rules.columns[name].typed(column)
        frame = pin_kinds(frame.drop(index=list(deleted)).reset_index(drop=True), settled_kinds(self.frame))
        weights = None if self.weights is None else np.delete(np.append(self.weights, [1] * len(added)), list(deleted))
        return replace(self, frame=frame, weights=weights, matrix=None, written=None)
