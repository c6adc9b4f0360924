"""The copying experiment: what a model makes of the same evidence, present once, twice, and so on."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from nbcore.coded.rows import LabelEncoded, Rows
from nbcore.coded.tokens import Documents, Splitter
from nbcore.errors import InputError
from nbcore.evaluation.scores import Predictions
from nbcore.evaluation.validation import cross_validate
from nbcore.fitting.estimator import Classifier
from nbcore.linear import weighted_sums
from nbcore.settings import Settings
from nbcore.utils.arrays import Floats, Name
from nbcore.utils.progress import Progress, part_of, quiet

FOLDS = 5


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


@dataclass(frozen=True, eq=False)
class CopyTrial:
    """A model of a table in which some columns are present several times.

    >>> from nbcore import NaiveBayes
    >>> rows, y = Rows.of([[0], [0], [1], [1]]), LabelEncoded(np.array([0, 0, 1, 1]), ["a", "b"])
    >>> once, twice = copy_trials(NaiveBayes(), rows, y, rows.names, [1, 2])
    >>> once.proba({0: 1}).round(2).tolist(), twice.proba({0: 1}).round(2).tolist()
    ([0.25, 0.75], [0.1, 0.9])
    """

    times: int
    columns: Sequence[Name]
    copied: Copied
    model: Classifier  # fitted on all the rows
    y: LabelEncoded
    seed: int

    @property
    def held_out(self) -> Predictions:
        """Found only when asked for, since it takes several more fits."""
        return cross_validate(type(self.model)(**self.model.get_params()), self.copied.rows, self.y, FOLDS, self.seed)

    def proba(self, cells: Mapping[Name, Any]) -> Floats:
        """p(class | query), where each copy has its original's cell."""
        return self.model.predict_proba(Rows.one(self.copied.spread(cells), self.copied.rows.names))[0]

    def weight(self, k: int, j: int) -> float:
        """What all the copies together weigh for class k against j; NaN if the model has no linear form."""
        try:
            return self.copied.push(self.model, self.columns, k, j)
        except InputError:
            return np.nan


def copy_trials(
    model: Classifier,
    rows: Rows,
    y: LabelEncoded,
    columns: Sequence[Name],
    times: Sequence[int],
    seed: int = 0,
    progress: Progress = quiet,
) -> list[CopyTrial]:
    """One trial for each number of times that the columns are present."""
    settings = model.resolved(rows, y)[0]
    trials = []
    for done, present in enumerate(times):
        copied = Copied.of(rows, columns, present)
        fresh = copied.model(model, settings)
        fresh.fit(copied.rows, y, progress=part_of(progress, done, len(times)))
        trials.append(CopyTrial(present, columns, copied, fresh, y, seed))
    return trials
