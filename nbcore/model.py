"""Naive Bayes: a class prior times a list of factors."""

from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd
from pandas.api.types import is_scalar

from nbcore.arrays import Floats, Name, log
from nbcore.dirichlet import posterior_mean, tidy_tables
from nbcore.encoders.levels import Levels
from nbcore.errors import InputError
from nbcore.estimator import Classifier
from nbcore.factors import IGNORE
from nbcore.factors.base import Cell, Evidence, Factor
from nbcore.factors.complement import Complement
from nbcore.factors.tree import Tree
from nbcore.linear import LinearForm, join_terms
from nbcore.plan import encoders
from nbcore.rows import Coded, Rows
from nbcore.settings import Settings, require

# The settings that act after counting, so that `smoothed` can change them without the rows.
SMOOTHING = frozenset(
    {"alpha", "class_alpha", "class_prior", "level_alpha", "zero_probability", "normalise_weights"}
    | {"ddof", "shared_variance", "var_floor", "var_smoothing"}
)


@dataclass(eq=False, repr=False)
class NaiveBayes(Settings, Classifier):  # type: ignore[misc]
    """p(k | x) ∝ p(k) Π_i p(x_i | k), over columns of any mix of families."""

    __repr__ = Classifier.__repr__

    def _learn(self, rows: Rows, y: Coded) -> None:
        settings, position = self.settings_, {name: i for i, name in enumerate(rows.names)}
        learnt = sorted(encoders(settings, rows), key=lambda pair: position[pair[1].columns[0]])
        joined = [encoder for _, encoder in learnt if settings.tan and isinstance(encoder, Levels)]
        apart = [(family, e) for family, e in learnt if not (settings.tan and isinstance(e, Levels))]
        self.factors_: list[Factor] = [Tree.grow(joined, rows, y, settings)] if joined else []
        self.factors_ += [family.factor(encoder, rows, y, settings) for family, encoder in apart]
        self._terms: dict[bool, pd.DataFrame] = {}  # smoothed copies share these, since they take longer than w itself
        self.class_counts_ = y.sizes().astype(float)
        self.owner_ = {name: i for i, factor in enumerate(self.factors_) for name in factor.columns}
        self.constants_ = {} if rows.is_sparse else _constants(rows, [n for n in rows.names if n not in self.owner_])
        self._check()
        self.notes_ += self._gap_notes()

    def _check(self) -> None:
        classes = self.classes_.tolist()
        for factor in self.factors_:
            factor.check(classes)
        self.prior_ = class_prior(self.class_counts_, classes, self.settings_)

    def _gap_notes(self) -> list[str]:
        dropped = [n for n, family in self.settings_.families.items() if family != IGNORE and n not in self.owner_]
        notes = [f"“{name}” is left out: it has only one value, or none that the model can use." for name in dropped]
        for factor in self.factors_:
            for name, borrowed in factor.borrowed().items():
                if borrowed.any():
                    classes = ", ".join(f"“{label}”" for label in self.classes_[borrowed])
                    notes.append(f"“{name}” was never seen in {classes}, so all classes' values are pooled there.")
        return notes

    def smoothed(self, **changes: Any) -> Self:
        """A copy with other smoothing (see SMOOTHING), made from the same counts."""
        self._require_fit()
        for name in changes.keys() - SMOOTHING:
            raise InputError(f"Changing {name} needs the rows; fit the model again.", name)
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
        return log(self.prior) if self.uses_prior else np.zeros(len(self.prior))

    def joint(self, rows: Rows) -> Floats:
        joint = np.repeat(self.log_prior[:, None], len(rows), axis=1)
        for factor in self.factors_:
            joint += factor.scores(rows)
        return joint

    def parameters(self) -> int:
        """How many free numbers it has learnt."""
        return len(self.prior) - 1 + sum(factor.parameters() for factor in self.factors_)

    def factor_of(self, column: Name) -> Factor:
        return self.factors_[self.owner_[column]]

    def evidence(self, row: Mapping[Name, Any] | Rows) -> list[Evidence]:
        """The prior, then each factor's lines for one row."""
        self._require_fit()
        settings, counts, rows = self.settings_, self.class_counts_, Rows.one(row, self.columns_)
        cell = Cell(
            counts, np.full(len(counts), counts.sum()), settings.class_alpha, settings.class_alpha * len(counts)
        )
        prior = Evidence(None, "prior", self.log_prior, cell if settings.class_prior is None else None)
        if not self.uses_prior:
            prior = replace(prior, cell=None, left_out="the complement model uses none")
        lines = [line for factor in self.factors_ for line in factor.evidence(rows)]
        position = {} if settings.tan else {name: i for i, name in enumerate(self.columns_)}
        return [prior, *sorted(lines, key=lambda line: position.get(line.column, len(position)))]

    # The public views

    def priors(self) -> pd.Series:
        self._require_fit()
        return pd.Series(self.prior, index=self.classes_, name="prior")

    def conditionals(self) -> pd.DataFrame:
        """class, feature, value, probability; under TAN also parent and parent_value."""
        return self._tidy(["probability"], lambda factor: True)

    def dirichlet(self) -> pd.DataFrame:
        """class, feature, value, u, count, u_hat; under TAN also parent and parent_value."""
        return self._tidy(["u", "count", "u_hat"], lambda factor: factor.is_likelihood)

    def _tidy(self, fields: list[str], wanted: Any) -> pd.DataFrame:
        self._require_fit()
        tables = [table for factor in self.factors_ if wanted(factor) for table in factor.tables()]
        parents = ["parent", "parent_value"] if self.settings_.tan else []
        frame = tidy_tables(tables, self.classes_.tolist())
        return frame[["class", "feature", "value", *fields, *parents]].infer_objects()

    def weights(self) -> LinearForm:
        self._require_fit()
        parts = []
        for factor in self.factors_:
            if (part := factor.linear()) is None:
                raise InputError(
                    "A tree-augmented model has no linear form, since its factors join two features; turn TAN off."
                    if isinstance(factor, Tree)
                    else f"The density of “{factor.columns[0]}” has no linear form; model it as gaussian or binned.",
                    "tan" if isinstance(factor, Tree) else "families",
                )
            parts.append(part)
        w = np.hstack([np.empty((len(self.prior), 0)), *(part.w for part in parts)])
        b = self.log_prior + sum(part.offset.sum(axis=1) for part in parts)
        if (shared := self.settings_.shared_variance) not in self._terms:
            self._terms[shared] = join_terms([factor.terms() for factor in self.factors_])
        terms = self._terms[shared]
        return LinearForm(self.classes_.tolist(), terms, w, b, [f.basis for f in self.factors_], self.read)

    def explain(self, row: Mapping[Name, Any]) -> pd.DataFrame:
        """Log terms, (prior, then evidence) × classes. Each column sums to that class's joint log score."""
        lines = self.evidence(row)
        labels = [f"{line.label} (left out: {line.left_out})" if line.left_out else line.label for line in lines]
        return pd.DataFrame([line.log for line in lines], index=labels, columns=self.classes_)

    def sample(self, n: int, seed: int = 0) -> pd.DataFrame:
        """Rows drawn from the model: the features, then the class. An ignored column is constant or blank."""
        self._require_fit()
        require("n", n, 1, whole=True)
        require("seed", seed, 0, whole=True)
        rng = np.random.default_rng(seed)
        y = rng.choice(len(self.prior), n, p=self.prior)
        cells = {name: values for factor in self.factors_ for name, values in factor.sample(y, rng).items()}
        frame = pd.DataFrame({name: cells.get(name, self.constants_.get(name)) for name in self.columns_}, range(n))
        target = getattr(self, "target_", "class")
        return pd.concat([frame, pd.Series(self.classes_[y], name=f"{target}_" if target in frame else target)], axis=1)

    def parents(self) -> dict[Name, Name]:
        """Each feature's parent feature, or None."""
        self._require_fit()
        found = {name: parent for factor in self.factors_ for name, parent in factor.parents().items()}
        return {name: found[name] for name in self.columns_ if name in found}


def class_prior(counts: Floats, classes: Sequence[Any], settings: Settings) -> Floats:
    """(n_k + class_alpha) / (N + K class_alpha), or the user's own."""
    if settings.class_prior is None:
        return posterior_mean(counts, settings.class_alpha)
    given = dict(settings.class_prior) if hasattr(settings.class_prior, "keys") else {}
    for label in given.keys() ^ set(classes):
        fault = "names the unknown class" if label in given else "has no probability for the class"
        raise InputError(f"class_prior {fault} “{label}”; give one probability for each class.", "class_prior")
    for label, p in given.items():
        require(f"class_prior for “{label}”", p, 0, 1)
    prior = np.array([given[label] for label in classes], dtype=float)
    if abs(prior.sum() - 1) > 0.011:
        raise InputError(f"class_prior adds up to {prior.sum():g}; make it add up to 1.", "class_prior")
    return prior / prior.sum()


def _constants(rows: Rows, names: Sequence[Name]) -> dict[Name, Any]:
    """The value of each column that has only one."""
    present = {name: rows.series(name).dropna() for name in names}
    first = {name: cells.iloc[0] for name, cells in present.items() if len(cells)}
    return {name: cell for name, cell in first.items() if is_scalar(cell) and present[name].isin([cell]).all()}
