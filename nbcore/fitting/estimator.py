"""What all classifiers share: fitting's first steps, and predictions from one method of joint scores."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd

from nbcore.advice.questions import column_doubts
from nbcore.coded.classes import coded_classes, labels
from nbcore.coded.kinds import is_numeric
from nbcore.coded.rows import LabelEncoded, Rows
from nbcore.encoders.meaning import read_rows
from nbcore.errors import InputError
from nbcore.factors.plan import resolve
from nbcore.fitting.scikit import ScikitConventions
from nbcore.linear import LinearForm
from nbcore.messages import listed, message
from nbcore.posterior import normalise, probabilities
from nbcore.settings import Settings
from nbcore.usage import Usage
from nbcore.utils.arrays import Floats, Ints, Name
from nbcore.utils.progress import Progress, check_cancelled, quiet
from nbcore.utils.threads import one_thread

MAX_KEPT_CELLS = 250_000


class Classifier(ScikitConventions, ABC):
    """Subclasses are dataclasses whose fields are their arguments.

    >>> from nbcore import NaiveBayes
    >>> X = pd.DataFrame({"sky": ["sun", "sun", "rain"]})
    >>> model = NaiveBayes(alpha=0).fit(X, ["dry", "wet", "wet"], sample_weight=[3, 1, 4])
    >>> model.predict_proba(X[:1]).round(2).tolist(), model.predict(X).tolist()
    ([[0.75, 0.25]], ['dry', 'dry', 'wet'])
    """

    settings_: Settings  # with every guess settled
    columns_: list[Name]
    classes_: np.ndarray
    notes_: list[str]
    usage_ = Usage()  # see `using`

    @abstractmethod
    def _learn(self, rows: Rows, y: LabelEncoded, progress: Progress) -> None: ...

    @abstractmethod
    def joint_log_likelihood(self, rows: Rows) -> Floats:
        """Each class's log score before normalising: (K, n)."""

    @abstractmethod
    def weights(self) -> LinearForm:
        """The model as w · φ(x) + b."""

    @abstractmethod
    def parameters(self) -> int:
        """How many free numbers it has learnt."""

    @property
    @abstractmethod
    def prior(self) -> Floats:
        """The answer for a row that rules out every class."""

    def settings(self) -> Settings:
        """Its arguments, before any guess."""
        return Settings(**{name: value for name, value in self.get_params().items() if hasattr(Settings, name)})

    def resolved(self, rows: Rows, y: LabelEncoded) -> tuple[Settings, list[str]]:
        """Its settings with each column's family guessed from the rows that count, and notes on the guesses."""
        if y.weights is not None and not y.weights.all():
            rows = rows.take(np.flatnonzero(y.weights))
        return resolve(self.settings(), rows)

    @one_thread()
    def fit(self, X: Any, y: Any, sample_weight: Any = None, progress: Progress = quiet) -> Self:
        """Learn from the rows X, whose classes are y. A row of weight w counts as w rows.

        `progress` is told the share of the work that is done, and may raise to cancel it.

        >>> from nbcore import NaiveBayes, load_example
        >>> X, y = load_example("tennis")
        >>> NaiveBayes().fit(X, y).classes_.tolist()
        ['No', 'Yes']
        """
        rows = Rows.of(X)
        coded = labels(y, len(rows), sample_weight)
        settings, notes = self.resolved(rows, coded)
        notes += [doubt.question for doubt in column_doubts(rows, coded, self.settings(), settings)]
        self.numbers_ = KeptNumbers.of(rows, coded)
        name = getattr(y, "name", None)
        self.target_ = "class" if name is None or name == "" else name
        return self.fit_resolved(settings, rows, coded, notes, progress)

    @one_thread()
    def fit_resolved(
        self,
        settings: Settings,
        rows: Rows,
        y: LabelEncoded,
        notes: list[str] | None = None,
        progress: Progress = quiet,
    ) -> Self:
        """Fit with the guesses already made, as on a fold."""
        check_cancelled()
        vars(self).pop("usage_", None)
        self.settings_ = settings
        self.columns_ = rows.names
        self.notes_ = list(notes or ())
        kept = np.ones(len(y), bool) if self.uses_unlabelled_rows else y.codes >= 0
        if not kept.all():
            left_out = message(
                "{n:,} of the {rows:,} rows has no class, and is left out.",
                "{n:,} of the {rows:,} rows have no class, and are left out.",
                n=int(np.count_nonzero(~kept)),
                rows=len(y),
            )
            self.notes_.append(left_out)
        if y.weights is not None:
            kept &= y.weights > 0
        if not kept.all():
            rows, y = rows.take(np.flatnonzero(kept)), y[kept]
        if y.weights is not None:
            y = y.compact()
        self.classes_ = pd.Index(y.values).to_numpy()
        try:
            self._learn(rows.labelled(y), y, progress)
        except BaseException:
            vars(self).pop("prior_", None)  # a fit that fails or is cancelled leaves the model unfitted
            raise
        return self

    @property
    def uses_unlabelled_rows(self) -> bool:
        """Whether it learns from rows that have no class."""
        return False

    def read(self, X: Any) -> Rows:
        """Rows to predict, matched to the training columns, with each cell as the model understands it."""
        self._require_fit()
        return X if isinstance(X, Rows) else read_rows(self, Rows.of(X, self.columns_))

    def read_row(self, row: Mapping[Name, Any] | Rows) -> Rows:
        """The same for one row, in which the columns not named are missing."""
        return row if isinstance(row, Rows) else read_rows(self, Rows.one(row, self.columns_))

    def _require_fit(self) -> None:
        if not hasattr(self, "prior_"):
            raise InputError(message("The model has not been fitted; call fit(X, y) first."))

    @one_thread()
    def predict_log_proba(self, X: Any) -> Floats:
        """log p(class | row), as rows × `classes_`. It stays exact where the probability rounds to 0 or 1.

        >>> from nbcore import NaiveBayes, load_example
        >>> X, y = load_example("tennis")
        >>> NaiveBayes(alpha=0).fit(X, y).predict_log_proba(X[2:3]).tolist()  # no overcast day was a No
        [[-inf, 0.0]]
        """
        return normalise(self.joint_log_likelihood(self.read(X)), self.prior)

    @one_thread()
    def predict_proba(self, X: Any) -> Floats:
        """p(class | row), as rows × `classes_`.

        >>> from nbcore import NaiveBayes, load_example
        >>> X, y = load_example("tennis")
        >>> NaiveBayes(alpha=0).fit(X[["Outlook"]], y).predict_proba(X[:1]).round(2).tolist()  # 3 and 2 sunny days
        [[0.6, 0.4]]
        """
        return probabilities(self.joint_log_likelihood(self.read(X)), self.prior)

    def predict(self, X: Any) -> np.ndarray:
        """Each row's most probable class, unless `using` gave a threshold or costs. A tie goes to the first.

        >>> from nbcore import NaiveBayes, load_example
        >>> X, y = load_example("tennis")
        >>> NaiveBayes().fit(X, y).predict(X[:3]).tolist()
        ['No', 'No', 'Yes']
        """
        decisions = self.usage_.decide(self.predict_log_proba(X), self.classes_.tolist())
        return self.classes_[decisions]

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The share of rows predicted right, among those that have a class.

        >>> from nbcore import NaiveBayes, load_example
        >>> X, y = load_example("tennis")
        >>> NaiveBayes(families="ignore").fit(X, y).score(X, y) == 9 / 14
        True
        """
        predicted = self.usage_.decide(self.predict_log_proba(X), self.classes_.tolist())
        truth = coded_classes(y, len(predicted), sample_weight)
        if not truth.totals().any():
            raise InputError(message("No row has a class, so there is nothing to score."))
        place = {name: k for k, name in enumerate(self.classes_.tolist())}
        _check_spelling(truth.values, list(place))
        known = truth.codes >= 0
        expected = np.array([place.get(name, -1) for name in truth.values])[truth.codes[known]]
        return float(np.average(predicted[known] == expected, weights=truth[known].weights))

    def using(
        self, like: Any = None, threshold: Any = None, costs: Any = None, class_edges: Any = None, merged: Any = None
    ) -> Self:
        """A copy that knows how to read new rows and how to decide, as its `usage_`, until it is fitted again.

        `like` is the training table, from `read_table`. With threshold=(class, p), that class is predicted from the
        probability p on; with costs={true class: {predicted class: cost}}, the class of least expected cost is.
        `class_edges` are the edges of the bins, if the class column was cut into some, and `merged` maps each value
        of that column that counts as another class to that class. These two serve to score a file that has it.

        >>> from nbcore import NaiveBayes
        >>> model = NaiveBayes().fit([["u"], ["u"], ["v"]], ["a", "a", "b"])
        >>> model.predict([["u"]]).tolist(), model.using(threshold=("b", 0.1)).predict([["u"]]).tolist()
        (['a'], ['b'])
        """
        self._require_fit()
        model = copy(self)
        model.usage_ = self.usage_.changed(self.classes_.tolist(), like, threshold, costs, class_edges, merged)
        return model

    def save(self, path: str | Path, **usage: Any) -> None:
        """Write it as a JSON file, which `load_model` reads. The keywords are those of `using`.

        >>> from nbcore import NaiveBayes, load_example, load_model
        >>> path = getfixture("tmp_path") / "tennis.json"
        >>> NaiveBayes().fit(*load_example("tennis")).save(path, threshold=("No", 0.3))
        >>> load_model(path).usage_.threshold
        ('No', 0.3)
        """
        from nbcore.export.saving import save_model  # which imports the models

        save_model(self.using(**usage), path)

    def to_sql(self, table: str | Sequence[str], dialect: str = "duckdb") -> str:
        """One SELECT of a table's columns, `prediction`, and "p(class)" for each class.

        `table` is a name, with dots after any schema, or a list of those parts. As in SQL, a plain name is
        folded to the database's own case unless it stands in double quotes; the parts of a list never are.

        >>> import duckdb
        >>> from nbcore import NaiveBayes, load_example
        >>> days, y = load_example("tennis")
        >>> sql = NaiveBayes(alpha=0).fit(days, y).to_sql("days", dialect="duckdb")
        >>> round(duckdb.connect().register("days", days).sql(sql).fetchall()[0][-2], 4)
        0.7954
        """
        from nbcore.export.sql.statement import model_sql  # which imports the models

        self._require_fit()
        return model_sql(self, table, dialect)

    @property
    def n_features_in_(self) -> int:
        """How many columns it was fitted on."""
        return len(self.columns_)

    @property
    def feature_names_in_(self) -> np.ndarray:
        """Their names, if all are strings."""
        if not all(isinstance(name, str) for name in self.columns_):
            raise AttributeError("feature_names_in_")
        return np.array(self.columns_, dtype=object)


def _check_spelling(given: list[Any], learnt: list[Any]) -> None:
    """A class that training never saw counts as an error, unless it is evidently a learnt one spelt otherwise."""
    unknown = [name for name in given if name not in learnt]
    absent = {_bare(name) for name in learnt if name not in given}
    suspects = unknown if len(unknown) == len(given) else [name for name in unknown if _bare(name) in absent]
    if suspects:
        misspelt = message(
            "y holds {given}, but the model's classes are {learnt}; spell them as in training.",
            given=listed(map(repr, suspects)),
            learnt=listed(map(repr, learnt)),
        )
        raise InputError(misspelt, "y")


def _bare(name: Any) -> str:
    return str(name).casefold().strip(" .'\"")


@dataclass(frozen=True, eq=False)
class KeptNumbers:
    """The numeric columns and the classes of the rows that have one. A pickle holds None in its place."""

    columns: dict[Name, Floats]
    y: Ints

    @classmethod
    def of(cls, rows: Rows, y: LabelEncoded, most: float = MAX_KEPT_CELLS) -> Self | None:
        """None for a table that is larger than `most` cells, sparse or weighted."""
        if rows.is_sparse or y.weights is not None or len(rows) * len(rows.names) > most:
            return None
        known = np.flatnonzero(y.codes >= 0)
        names = [name for name in rows.names if is_numeric(rows.series(name))]
        return cls({name: rows.unchecked(name)[known].astype(float) for name in names}, y.codes[known])

    def __reduce__(self) -> tuple[Any, ...]:
        return type(None), ()
