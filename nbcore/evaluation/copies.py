"""Breaking the assumption on purpose: the same evidence, present several times."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from nbcore.arrays import Floats, Name
from nbcore.estimator import Classifier
from nbcore.linear import weighted_sums
from nbcore.rows import Rows
from nbcore.settings import Settings
from nbcore.tokens import Documents, Splitter


class _CopiedRows(Rows):
    """A copy of a text shares its original's words, which are slow to count."""

    def __init__(self, original: Rows, origin: Mapping[Name, Name]) -> None:
        super().__init__(pd.DataFrame({new: original.series(old).array for new, old in origin.items()}), list(origin))
        self._original = original
        self._original_names = origin

    def _count_words(self, name: Name, splitter: Splitter) -> Documents:
        return self._original.documents(self._original_names[name], splitter)


@dataclass(frozen=True, eq=False)
class Copied:
    """A table in which some columns are present several times."""

    rows: Rows
    origin: dict[Name, Name]  # each column's original

    @classmethod
    def of(cls, rows: Rows, columns: Sequence[Name], times: int) -> "Copied":
        """The rows with some columns repeated."""
        origin = {name: name for name in rows.names}
        origin |= {f"{name} (copy {copy})": name for copy in range(2, times + 1) for name in columns}
        return cls(_CopiedRows(rows, origin), origin)

    def spread(self, by_column: Mapping[Name, Any]) -> dict[Name, Any]:
        """Give each copy what its original has."""
        return {new: by_column[old] for new, old in self.origin.items() if old in by_column}

    def model(self, model: Classifier, settings: Settings) -> Classifier:
        """An unfitted model that treats the copies as the resolved `settings` treat the originals."""
        params = model.get_params() | {"families": self.spread(settings.families)}
        params |= {key: list(self.spread(dict.fromkeys(getattr(settings, key)))) for key in ("text", "gap_levels")}
        for option in ("level_alpha", "bins", "feature_weights"):
            if isinstance(params.get(option), Mapping):
                params[option] = self.spread(params[option])
        return type(model)(**params)

    def push(self, model: Classifier, columns: Sequence[Name], k: int, j: int) -> float:
        """The weight that a fitted model gives all copies of these columns together; infinite if a weight is.

        For one yes/no column it is the sum of the copies' weights. Otherwise it is the standard deviation over the
        rows of their part w · x of the log-odds, which has one meaning for levels, numbers and text.
        """
        form = model.weights()
        ours = form.terms["column"].map(self.origin).isin(columns).to_numpy()
        w: Floats = form.weights[[k, j]][:, ours]
        if not np.isfinite(w).all():
            return np.inf
        if form.terms["column"][ours].is_unique and len(columns) == 1 and set(form.terms["role"][ours]) == {"switch"}:
            return float((w[0] - w[1]).sum())
        difference = np.zeros(len(ours))
        difference[ours] = w[0] - w[1]
        return float(np.std(weighted_sums(form, self.rows, difference)))
