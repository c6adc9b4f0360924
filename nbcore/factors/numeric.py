"""What the families that put a density on numbers have in common."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import isnan

import numpy as np

from nbcore.arrays import Flags, Floats, Name
from nbcore.encoders.numbers import Numbers
from nbcore.factors.base import BLANK, Evidence, Factor
from nbcore.rows import Rows


@dataclass(frozen=True, eq=False)
class Numeric(Factor):
    """A block of columns of numbers, each with a density of its own in each class."""

    encoder: Numbers
    present: Floats  # (K, columns): the rows that have a value
    uses_alpha = False
    nearest_counted = "binned"

    @abstractmethod
    def log_density(self, i: int, x: Floats) -> Floats:
        """log p(x | class) of column i, (K, len(x)), for values without gaps."""

    @abstractmethod
    def formula(self, i: int, k: int, x: float) -> str:
        """That density in words and numbers."""

    def groups(self) -> list[Sequence[Name]]:
        return [[name] for name in self.columns]

    def group_scores(self, rows: Rows) -> Iterator[Floats]:
        for i, name in enumerate(self.columns):
            x = rows.numbers(name).astype(float)
            gaps = np.isnan(x)
            if gaps.any():
                scores = np.zeros((len(self.present), len(rows)))
                scores[:, ~gaps] = self.log_density(i, x[~gaps])
                yield scores
            else:
                yield self.log_density(i, x)

    def _scores(self, rows: Rows) -> Floats:
        return sum(self.group_scores(rows), np.zeros((len(self.present), len(rows))))

    def _evidence(self, row: Rows) -> list[Evidence]:
        return [self._line(i, row, scores[:, 0]) for i, scores in enumerate(self.group_scores(row))]

    def _line(self, i: int, row: Rows, log: Floats) -> Evidence:
        name = self.columns[i]
        x = float(row.numbers(name)[0])
        if isnan(x):
            return Evidence(name, str(name), log, left_out=BLANK)
        source = [self.formula(i, k, x) for k in range(len(self.present))]
        return Evidence(name, f"{name} = {x:.12g}", log, source=source)

    def density(self, column: Name, x: Floats) -> Floats:
        return np.exp(self.log_density(self.encoder.columns.index(column), x))

    def borrowed(self) -> dict[Name, Flags]:
        unseen = self.present.T == 0
        return {self.columns[i]: unseen[i] for i in np.flatnonzero(unseen.any(axis=1)).tolist()}
