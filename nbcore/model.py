"""Naive Bayes: a class prior times a list of factors."""

from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Self

import numpy as np
import pandas as pd
from pandas.api.types import is_scalar

from nbcore.arrays import Floats, Ints, Name, log
from nbcore.counting import Encoders, count_factors, count_pairs, learn_encoders
from nbcore.dirichlet import tidy_tables
from nbcore.em import Iteration, expectation_maximisation
from nbcore.errors import InputError
from nbcore.estimator import Classifier
from nbcore.factors import IGNORE
from nbcore.factors.aode import Aode
from nbcore.factors.base import Cell, Evidence, Factor
from nbcore.factors.complement import Complement
from nbcore.factors.pair import Pair
from nbcore.factors.tree import Tree
from nbcore.linear import LinearForm, join_terms
from nbcore.messages import label, listed, message, quoted
from nbcore.prior import class_prior
from nbcore.progress import Progress, part_of, quiet
from nbcore.rows import Coded, Rows
from nbcore.settings import Settings, require
from nbcore.weighting import fitted_weights, weighted

# The settings that act after counting, so that `smoothed` can change them without the rows.
SMOOTHING = frozenset(
    {"alpha", "class_alpha", "class_prior", "level_alpha", "zero_probability", "normalise_weights"}
    | {"ddof", "shared_variance", "var_floor", "var_smoothing"}
)


@dataclass(eq=False, repr=False)
class NaiveBayes(Settings, Classifier):  # type: ignore[misc]
    """p(k | x) ∝ p(k) Π_i p(x_i | k), over columns of any mix of families. docs/python.md describes each argument.

    >>> from nbcore import load_example
    >>> model = NaiveBayes(alpha=0).fit(*load_example("scottish"))
    >>> model.predict_proba([[1, 0, 1, 1, 0]]).round(4)
    array([[0.1924, 0.8076]])
    """

    __repr__ = Classifier.__repr__

    @property
    def uses_unlabelled_rows(self) -> bool:
        return self.em

    @property
    def is_counted(self) -> bool:
        """Whether counting alone fits it, so that `smoothed` and subtracting a row equal refitting."""
        return not self.em and self.feature_weights is None

    def _learn(self, rows: Rows, y: Coded, progress: Progress) -> None:
        settings = self.settings_
        _check_columns("bins", settings.bins, rows)
        _check_columns("feature_weights", settings.feature_weights, rows)
        self._terms: dict[bool, pd.DataFrame] = {}  # smoothed copies share these, since they take longer than w itself
        self.iterations_: list[Iteration] = []
        learnt = learn_encoders(settings, rows)
        used = {name for _, encoder in learnt for name in encoder.columns}
        self.constants_ = {} if rows.is_sparse else _constants(rows, [n for n in rows.names if n not in used])
        stages = 2 if settings.feature_weights == "fit" else 1
        if settings.em:
            self._share_out(learnt, rows, y, part_of(progress, 0, stages))
        else:
            self._count(learnt, rows, y, part_of(progress, 0, stages))
        if settings.feature_weights is not None:
            weights = self._feature_weights(rows, y, part_of(progress, 1, stages))
            self.factors_: list[Factor] = weighted(self.factors_, weights)
        if settings.pairs:
            self.factors_ = [*self.factors_, *count_pairs(settings, rows, y)]
        self.notes_ = [*self.notes_, *self._gap_notes()]

    def _count(self, learnt: Encoders, rows: Rows, y: Coded, progress: Progress = quiet) -> None:
        self._hold(count_factors(learnt, rows, y, self.settings_, progress), y.totals())

    def _hold(self, factors: list[Factor], class_counts: Floats) -> None:
        self.factors_ = factors
        self.class_counts_ = class_counts
        self.owner_ = {name: i for i, f in enumerate(factors) if not isinstance(f, Pair) for name in f.columns}
        self._check()

    def _assemble(self, factors: list[Factor], class_counts: Floats) -> None:
        """In place of `_learn`, for factors that come from a model file."""
        self._terms = {}
        self.iterations_ = []
        self.constants_ = {}
        self._hold(factors, class_counts)

    def _share_out(self, learnt: Encoders, rows: Rows, y: Coded, progress: Progress) -> None:
        steps, settled = expectation_maximisation(self, partial(self._count, learnt), rows, y, progress)
        self.iterations_ = steps
        if not settled:
            self.notes_.append(
                message(
                    "em-unsettled", "EM had not settled after {steps:,} steps, and stopped there.", steps=len(steps) - 1
                )
            )

    def _feature_weights(self, rows: Rows, y: Coded, progress: Progress) -> Mapping[Name, float]:
        settings = self.settings_
        if isinstance(settings.feature_weights, Mapping):
            return settings.feature_weights

        def count(rows: Rows, y: Coded) -> list[Factor]:
            return count_factors(learn_encoders(settings, rows), rows, y, settings)

        known = np.flatnonzero(y.codes >= 0)
        return fitted_weights(count, self.factors_, rows.take(known), y[known], self.log_prior, progress)

    def _check(self) -> None:
        classes = self.classes_.tolist()
        for factor in self.factors_:
            factor.check(classes)
        self.prior_ = class_prior(self.class_counts_, classes, self.settings_)

    def _gap_notes(self) -> list[str]:
        dropped = [n for n, family in self.settings_.families.items() if family != IGNORE and n not in self.owner_]
        notes: list[str] = [
            message(
                "unusable-column",
                "{column} is left out: it has only one value, or none that the model can use.",
                column=quoted(name),
            )
            for name in dropped
        ]
        for factor in self.factors_:
            for name, borrowed in factor.borrowed().items():
                if borrowed.any():
                    pooled = message(
                        "pooled-column",
                        "{column} was never seen in {classes}, so all classes' values are pooled there.",
                        column=quoted(name),
                        classes=listed(map(quoted, self.classes_[borrowed])),
                    )
                    notes.append(pooled)
        return notes

    def smoothed(self, **changes: Any) -> Self:
        """A copy with other smoothing (see SMOOTHING), made from the same counts and feature weights.

        >>> model = NaiveBayes().fit([["u"], ["u"], ["v"]], ["a", "a", "b"])
        >>> model.smoothed(class_alpha=1).priors().tolist()
        [0.6, 0.4]
        """
        self._require_fit()
        others = sorted(changes.keys() - SMOOTHING)
        if others:
            raise InputError(
                message("needs-rows", "Changing {name} needs the rows; fit the model again.", name=others[0]), others[0]
            )
        model = copy(self).set_params(**changes)
        model.settings_ = replace(self.settings_, **changes)
        model.settings_.check()
        model.factors_ = [factor.smoothed(model.settings_) for factor in self.factors_]
        model._check()
        return model

    @property
    def prior(self) -> Floats:
        return self.prior_

    @property
    def uses_prior(self) -> bool:
        """A lone complement block is scored without the prior, as Rennie et al. do."""
        return not (len(self.factors_) == 1 and isinstance(self.factors_[0], Complement))

    @property
    def log_prior(self) -> Floats:
        """log p(class), or zeros for a model that uses no prior."""
        return log(self.prior) if self.uses_prior else np.zeros(len(self.prior))

    def joint(self, rows: Rows) -> Floats:
        joint = np.repeat(self.log_prior[:, None], len(rows), axis=1)
        for factor in self.factors_:
            joint += factor.scores(rows)
        return joint

    def parameters(self) -> int:
        """How many free numbers it has learnt.

        >>> from nbcore import NaiveBayes, load_example
        >>> X, y = load_example("tennis")
        >>> NaiveBayes().fit(X[["Wind"]], y).parameters()  # the prior, and p(Strong) in each class
        3
        """
        fitted_powers = self.settings_.feature_weights == "fit"
        weights = sum(len(f.powers) for f in self.factors_ if fitted_powers and f.powers is not None)
        return len(self.prior) - 1 + sum(factor.parameters() for factor in self.factors_) + weights

    @property
    def feature_weights_(self) -> dict[Name, float]:
        """The weight of each column that the model uses; 1 unless `feature_weights` says otherwise."""
        found = {n: v for f in self.factors_ if not isinstance(f, Pair) for n, v in f.column_weights().items()}
        return {name: found[name] for name in self.columns_ if name in found}

    @property
    def aode_(self) -> Aode | None:
        """Under `aode`, the factor that averages the SPODEs."""
        return next((factor for factor in self.factors_ if isinstance(factor, Aode)), None)

    def factor_of(self, column: Name) -> Factor:
        """The factor that owns a column."""
        return self.factors_[self.owner_[column]]

    def evidence(self, row: Mapping[Name, Any] | Rows) -> list[Evidence]:
        """The prior, then each factor's lines for one row."""
        self._require_fit()
        settings, counts, rows = self.settings_, self.class_counts_, Rows.one(row, self.columns_)
        cell = Cell(
            counts, np.full(len(counts), counts.sum()), settings.class_alpha, settings.class_alpha * len(counts)
        )
        prior = Evidence(None, label("prior"), self.log_prior, cell if settings.class_prior is None else None)
        if not self.uses_prior:
            prior = replace(prior, cell=None, left_out=label("the complement model uses none"))
        lines = [line for factor in self.factors_ for line in factor.evidence(rows)]
        position = {} if settings.tan else {name: i for i, name in enumerate(self.columns_)}
        lines.sort(key=lambda line: position.get(line.column, len(position)) if line.partner is None else len(position))
        return [prior, *lines]

    # The public views

    def priors(self) -> pd.Series:
        """p(class), by class.

        >>> from nbcore import NaiveBayes, load_example
        >>> X, y = load_example("tennis")
        >>> NaiveBayes().fit(X, y).priors().round(2).to_dict()
        {'No': 0.36, 'Yes': 0.64}
        """
        self._require_fit()
        return pd.Series(self.prior, index=self.classes_, name="prior")

    def conditionals(self) -> pd.DataFrame:
        """class, feature, value, probability; under TAN also parent and parent_value.

        >>> from nbcore import NaiveBayes, load_example
        >>> X, y = load_example("tennis")
        >>> NaiveBayes(alpha=0).fit(X[["Wind"]], y).conditionals()["probability"].round(2).tolist()
        [0.6, 0.4, 0.33, 0.67]
        """
        return self._tidy(["probability"], lambda factor: True)

    def dirichlet(self, most: float = np.inf) -> pd.DataFrame:
        """class, feature, value, u, count, u_hat; under TAN also parent and parent_value. `most` limits the rows.

        >>> from nbcore import NaiveBayes, load_example
        >>> X, y = load_example("tennis")
        >>> NaiveBayes().fit(X[["Wind"]], y).dirichlet()["u_hat"].tolist()
        [4.0, 3.0, 4.0, 7.0]
        """
        return self._tidy(["u", "count", "u_hat"], lambda factor: factor.is_likelihood, most)

    def _tidy(self, fields: list[str], wanted: Any, most: float = np.inf) -> pd.DataFrame:
        self._require_fit()
        tables = [table for factor in self.factors_ if wanted(factor) for table in factor.tables()]
        parents = ["parent", "parent_value"] if self.settings_.tan else []
        frame = tidy_tables(tables, self.classes_.tolist(), most)
        return frame[["class", "feature", "value", *fields, *parents]].infer_objects()

    def weights(self) -> LinearForm:
        """The model as w · φ(x) + b, with any feature weights multiplied in.

        >>> model = NaiveBayes().fit(pd.DataFrame({"x": [0, 0, 1, 1]}), list("aabb"))
        >>> np.exp(model.weights().w["x"]).round(2).to_dict()
        {'a': 0.33, 'b': 3.0}
        """
        self._require_fit()
        parts = []
        for factor in self.factors_:
            if (part := factor.linear()) is None:
                raise _not_linear(factor)
            parts.append(part)
        w = np.hstack([np.empty((len(self.prior), 0)), *(part.w for part in parts)])
        b = self.log_prior + sum(part.offset.sum(axis=1) for part in parts)
        if (shared := self.settings_.shared_variance) not in self._terms:
            self._terms[shared] = join_terms([factor.terms() for factor in self.factors_])
        terms = self._terms[shared]
        bases = [factor.basis for factor in self.factors_]
        encoders = [factor.encoder for factor in self.factors_]
        return LinearForm(self.classes_.tolist(), terms, w, b, bases, encoders, self.read)

    def explain(self, row: Mapping[Name, Any]) -> pd.DataFrame:
        """Log terms, (prior, then evidence) × classes. Each column sums to that class's joint log score.

        >>> model = NaiveBayes().fit(pd.DataFrame({"x": [0, 0, 1, 1]}), list("aabb"))
        >>> np.exp(model.explain({"x": 1}))
                  a     b
        prior  0.50  0.50
        x = 1  0.25  0.75
        """
        lines = self.evidence(row)
        labels = [_explained(line) for line in lines]
        return pd.DataFrame([line.log for line in lines], index=labels, columns=self.classes_)

    def sample(self, n: int, seed: int = 0) -> pd.DataFrame:
        """Rows drawn from the model: the features, then the class. An ignored column is constant or blank.

        >>> from nbcore import NaiveBayes, load_example
        >>> X, y = load_example("tennis")
        >>> NaiveBayes().fit(X, y).sample(100).shape
        (100, 5)
        """
        y, cells = self._draw(n, seed)
        frame = pd.DataFrame({name: cells.get(name, self.constants_.get(name)) for name in self.columns_}, range(n))
        target = getattr(self, "target_", "class")
        return pd.concat([frame, pd.Series(self.classes_[y], name=f"{target}_" if target in frame else target)], axis=1)

    def _draw(self, n: int, seed: int) -> tuple[Ints, dict[Name, Any]]:
        """The classes of n rows, and the cells of each column that the model uses."""
        self._require_fit()
        require("n", n, 1, whole=True)
        require("seed", seed, 0, whole=True)
        if self.settings_.pairs or any(weight != 1 for weight in self.feature_weights_.values()):
            score = message(
                "weighted-cannot-draw",
                "With feature weights or pairs the model is a score, not a likelihood, so it cannot draw rows; "
                "turn them off.",
            )
            raise InputError(score, "feature_weights")
        rng = np.random.default_rng(seed)
        y = rng.choice(len(self.prior), n, p=self.prior)
        return y, {name: values for factor in self.factors_ for name, values in factor.sample(y, rng).items()}

    def parents(self) -> dict[Name, Name]:
        """Each feature's parent feature, or None.

        >>> from nbcore import NaiveBayes, load_example
        >>> X, y = load_example("tennis")
        >>> NaiveBayes(tan=True, tan_root="Wind").fit(X[["Wind", "Outlook"]], y).parents()
        {'Wind': None, 'Outlook': 'Wind'}
        """
        self._require_fit()
        found = {name: parent for factor in self.factors_ for name, parent in factor.parents().items()}
        return {name: found[name] for name in self.columns_ if name in found}


def _check_columns(option: str, by_column: Any, rows: Rows) -> None:
    if not isinstance(by_column, Mapping):
        return
    known = set(rows.names)
    unknown = [name for name in by_column if name not in known]
    if unknown:
        raise InputError(
            message(
                "option-unknown-column",
                "{option} names the column {column}, which the table does not have.",
                option=option,
                column=quoted(unknown[0]),
            ),
            option,
        )


def _not_linear(factor: Factor) -> InputError:
    if isinstance(factor, Tree):
        return InputError(
            message(
                "tan-not-linear",
                "A tree-augmented model has no linear form, since its factors join two features; turn TAN off.",
            ),
            "tan",
        )
    if isinstance(factor, Aode):
        return InputError(
            message("aode-not-linear", "AODE has no linear form, since it is a sum of products; turn AODE off."), "aode"
        )
    if isinstance(factor, Pair):
        return InputError(
            message(
                "pairs-not-linear",
                "A model with pairs has no linear form, since each joins two features; leave the pairs out.",
            ),
            "pairs",
        )
    return InputError(
        message(
            "density-not-linear",
            "The density of {column} has no linear form; model it as gaussian or binned.",
            column=quoted(factor.columns[0]),
        ),
        "families",
    )


def _explained(line: Evidence) -> str:
    if line.left_out:
        return f"{line.label} (left out: {line.left_out})"
    return str(line.label) if line.weight == 1 else f"{line.label} (weight {line.weight:.3g})"


def _constants(rows: Rows, names: Sequence[Name]) -> dict[Name, Any]:
    """The value of each column that has only one."""
    present = {name: rows.series(name).dropna() for name in names}
    first = {name: cells.iloc[0] for name, cells in present.items() if len(cells)}
    return {name: cell for name, cell in first.items() if is_scalar(cell) and present[name].isin([cell]).all()}
