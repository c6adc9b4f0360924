"""Naive Bayes: a class prior times a list of factors."""

from collections.abc import Callable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Self

import numpy as np
import pandas as pd
from pandas.api.types import is_scalar

from nbcore.coded.classes import coded_classes, labels
from nbcore.coded.kinds import Kind, kind_of
from nbcore.coded.rows import LabelEncoded, Rows
from nbcore.dirichlet import tidy_tables
from nbcore.em import Iteration, expectation_maximisation
from nbcore.encoders.levels import Switch
from nbcore.encoders.meaning import encoders_of
from nbcore.errors import InputError
from nbcore.factors import FAMILIES, IGNORE
from nbcore.factors.aode import Aode
from nbcore.factors.base import Contribution, Factor, SmoothedCount
from nbcore.factors.pair import Pair
from nbcore.factors.plan import WHY_LEFT_OUT, Encoders, checked_columns, count_factors, count_pairs, learn_encoders
from nbcore.factors.tree import Tree
from nbcore.fitting.estimator import Classifier
from nbcore.fitting.tally import FEW, Tally, not_in_parts
from nbcore.fitting.weighting import fitted_weights, weighted
from nbcore.linear import LinearForm, join_terms
from nbcore.messages import Message, listed, message, quoted
from nbcore.prior import class_prior
from nbcore.settings import Settings, require
from nbcore.utils.arrays import Floats, Ints, Name, log, ratio
from nbcore.utils.progress import Progress, part_of, quiet
from nbcore.utils.threads import one_thread

# The settings that act after counting, so that `smoothed` can change them without the rows.
SMOOTHING = frozenset(
    {"alpha", "class_alpha", "class_prior", "level_alpha", "zero_probability", "normalise_weights"}
    | {"ddof", "shared_variance", "var_floor", "var_smoothing"}
)
WHY_EMPTY = WHY_LEFT_OUT[Kind.EMPTY].template


@dataclass(eq=False, repr=False)
class NaiveBayes(Settings, Classifier):  # type: ignore[misc]
    """p(k | x) ∝ p(k) Π_i p(x_i | k), over columns of any mix of families.

    Columns
        families: one family's name for all columns, or {column: name} with the rest guessed. The names are bernoulli,
            categorical, multinomial, gaussian, complement, poisson, binned, kernel and ignore.
        gap_levels: the columns in which a missing value is a level of its own, and is not left out.
        bins: how a binned number is cut: a number of bins of equal counts, "mdl", or {column: either}.
    Smoothing
        alpha: the pseudo-count of every level and word. 1 is Laplace's rule, and 0 is maximum likelihood.
        level_alpha: {column: {level: pseudo-count}}, in place of alpha for those levels.
        class_alpha: the pseudo-count of every class.
        class_prior: {class: probability}, in place of the counted prior.
        zero_probability: stands in for a table's probability of 0 when scoring.
    Gaussians
        ddof: a variance divides by n − ddof; 0 or 1.
        shared_variance: one variance a column for all classes, which makes the boundary linear.
        var_floor: the least variance in a class, as a share of its column's.
        var_smoothing: adds this share of the widest column's variance to every variance.
    Words and counts
        text: the columns to split into words; guessed if None.
        lowercase: lower the case first.
        word_pairs: also count pairs of neighbouring words.
        min_count: keep the words that occur at least this often.
        max_words: keep only this many, the most frequent.
        stop_words: words not to count: a list, "english" or "chinese".
        segment: cut Chinese into words rather than characters.
        tfidf: replace multinomial and complement counts by TF-IDF values.
        normalise_weights: scale each class's complement weights to sum to 1.
    Beyond the naive assumption
        tan: let each feature depend on one other.
        tan_root: the feature without a parent; by default the first.
        tan_penalty: "aic" or "bic" drops the edges that do not pay for their parameters.
        aode: average the models in which one feature is a parent of all the others.
        pairs: {(column, column): weight}, a factor for what each two say together.
        pair_bins: bins of equal counts for a number in a pair.
        feature_weights: {column: weight}, with 1 for the rest, or "fit". Each factor is raised to its weight.
        em: also learn from the rows whose class is missing.

    >>> from nbcore import load_example
    >>> model = NaiveBayes(alpha=0).fit(*load_example("scottish"))
    >>> model.predict_proba([[1, 0, 1, 1, 0]]).round(4)
    array([[0.1924, 0.8076]])
    """

    __repr__ = Classifier.__repr__

    # Bayes' rule

    def joint_log_likelihood(self, rows: Rows) -> Floats:
        """log p(k) + Σ_i log p(x_i | k), as (K, n). Every prediction and explanation comes from this."""
        joint = np.repeat(self.log_prior[:, None], len(rows), axis=1)
        for factor in self.factors_:
            joint += factor.log_likelihood(rows)
        return joint

    @property
    def prior(self) -> Floats:
        return self.prior_

    @property
    def log_prior(self) -> Floats:
        """log p(class), or zeros for a model that uses no prior."""
        return log(self.prior) if self.uses_prior else np.zeros(len(self.prior))

    @property
    def uses_prior(self) -> bool:
        """Whether the prior is part of the score. Only a lone factor of a family that needs none does without."""
        if len(self.factors_) != 1:
            return True
        return FAMILIES[self.settings_.families[self.factors_[0].columns[0]]].needs_prior

    def evidence(self, row: Mapping[Name, Any] | Rows) -> list[Contribution]:
        """The prior, then each factor's lines for one row."""
        self._require_fit()
        settings, counts, rows = self.settings_, self.class_counts_, self.read_row(row)
        cell = SmoothedCount(
            counts, np.full(len(counts), counts.sum()), settings.class_alpha, settings.class_alpha * len(counts)
        )
        prior = Contribution(None, message("prior"), self.log_prior, cell if settings.class_prior is None else None)
        if not self.uses_prior:
            prior = replace(prior, cell=None, left_out=message("the complement model uses none"))
        lines = [line for factor in self.factors_ for line in factor.evidence(rows)]
        is_in_order = settings.tan or len({line.column for line in lines}) == 1
        position = {} if is_in_order else {name: i for i, name in enumerate(self.columns_)}
        lines.sort(key=lambda line: position.get(line.column, len(position)) if line.partner is None else len(position))
        return [prior, *lines]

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

    # What it has learnt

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

    def _tidy(self, fields: list[str], wanted: Callable[[Factor], bool], most: float = np.inf) -> pd.DataFrame:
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
            self._terms[shared] = join_terms([part.features.terms() for part in parts])
        terms = self._terms[shared]
        bases = [part.features.design for part in parts]
        encoders = [factor.encoder for factor in self.factors_]
        return LinearForm(self.classes_.tolist(), terms, w, b, bases, encoders, self.read)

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
        found = {name: v for factor in self.column_factors() for name, v in factor.column_weights().items()}
        return {name: found[name] for name in self.columns_ if name in found}

    def factor_of(self, column: Name) -> Factor:
        """The factor that owns a column."""
        return self.factors_[self.owner_[column]]

    def column_factors(self) -> list[Factor]:
        """The factors that own the columns, without the pairs' corrections."""
        return [factor for factor in self.factors_ if not isinstance(factor, Pair)]

    @property
    def aode_(self) -> Aode | None:
        """Under `aode`, the factor that averages the SPODEs."""
        factors = self.factors_ if self.settings_.aode else ()  # a naive model can have thousands
        return next((factor for factor in factors if isinstance(factor, Aode)), None)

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
                "With feature weights or pairs the model is a score, not a likelihood, so it cannot draw rows; "
                "turn them off.",
            )
            raise InputError(score, "feature_weights")
        rng = np.random.default_rng(seed)
        y = rng.choice(len(self.prior), n, p=self.prior)
        return y, {name: values for factor in self.factors_ for name, values in factor.sample(y, rng).items()}

    # Learning: count, then smooth

    def _learn(self, rows: Rows, y: LabelEncoded, progress: Progress) -> None:
        settings = self.settings_
        _check_named_columns(settings, rows)
        self.tally_: Tally | None = None
        self._terms: dict[bool, pd.DataFrame] = {}  # smoothed copies share these, since they take longer than w itself
        self.iterations_: list[Iteration] = []
        learnt = learn_encoders(settings, rows)
        used = {name for _, encoder in learnt for name in encoder.columns}
        self.constants_ = {} if rows.is_sparse else _constants(rows, [n for n in settings.families if n not in used])
        stages = 2 if settings.feature_weights == "fit" else 1
        if settings.em:
            self._fit_em(learnt, rows, y, part_of(progress, 0, stages))
        else:
            self._count(learnt, rows, y, part_of(progress, 0, stages))
        if settings.feature_weights is not None:
            weights = self._feature_weights(rows, y, part_of(progress, 1, stages))
            self.factors_: list[Factor] = weighted(self.factors_, weights)
        if settings.pairs:
            self.factors_ = [*self.factors_, *count_pairs(settings, rows, y)]
        self.notes_ = [*self.notes_, *self._gap_notes()]

    def _count(self, learnt: Encoders, rows: Rows, y: LabelEncoded, progress: Progress = quiet) -> None:
        self._hold(count_factors(learnt, rows, y, self.settings_, progress), y.totals())

    def _fit_em(self, learnt: Encoders, rows: Rows, y: LabelEncoded, progress: Progress) -> None:
        steps, settled = expectation_maximisation(self, partial(self._count, learnt), rows, y, progress)
        self.iterations_ = steps
        if not settled:
            self.notes_.append(
                message("EM had not settled after {steps:,} steps, and stopped there.", steps=len(steps) - 1)
            )

    def _feature_weights(self, rows: Rows, y: LabelEncoded, progress: Progress) -> Mapping[Name, float]:
        settings = self.settings_
        if isinstance(settings.feature_weights, Mapping):
            return settings.feature_weights

        def count(rows: Rows, y: LabelEncoded) -> list[Factor]:
            return count_factors(learn_encoders(settings, rows), rows, y, settings)

        known = np.flatnonzero(y.codes >= 0)
        return fitted_weights(count, self.factors_, rows.take(known), y[known], self.log_prior, progress)

    @one_thread()
    def partial_fit(self, X: Any, y: Any, sample_weight: Any = None, classes: Any = None) -> Self:
        """Learn from more rows, with the same result as one `fit` on all the rows so far.

        New classes, levels and words may arrive, so scikit-learn's `classes` is not needed. Bins are those of the
        first part. A part that is refused leaves the model as it was.

        >>> model = NaiveBayes().partial_fit([["u"], ["u"]], ["a", "a"]).partial_fit([["v"]], ["b"])
        >>> model.predict_proba([["v"]]).round(2).tolist()
        [[0.43, 0.57]]
        """
        for option in ("em", "tfidf"):
            if getattr(self, option):
                raise not_in_parts(option)
        if not self.is_counted and not isinstance(self.feature_weights, Mapping):
            raise not_in_parts("feature_weights" if self.feature_weights else type(self).__name__)
        is_first = not hasattr(self, "prior_")
        rows = Rows.of(X, None if is_first else self.columns_)
        coded = coded_classes(y, len(rows), sample_weight)
        if is_first and not coded.totals().any():
            labels(coded, len(rows))  # which refuses
        model = copy(self)
        tally = model._first_tally(rows, coded, getattr(y, "name", None)) if is_first else self._tally_so_far()
        tally.settings = replace(tally.settings, **{name: getattr(self, name) for name in SMOOTHING})
        tally.settings.check()
        tally.add(rows, coded)
        vars(self).update(vars(model.of_tally(tally)))
        return self

    def _first_tally(self, rows: Rows, y: LabelEncoded, target: Name) -> Tally:
        settings, self.notes_ = self.resolved(rows, y)
        self.columns_, self.target_ = rows.names, "class" if target in (None, "") else target
        _check_named_columns(settings, rows)
        guessed = [] if rows.is_sparse else [name for name in self._guessed() if name not in settings.text]
        return Tally(settings, unsettled=[name for name in guessed if kind_of(rows, name) in FEW])

    def _guessed(self) -> list[Name]:
        """The columns whose family was not given."""
        return [] if isinstance(self.families, str) else [n for n in self.columns_ if n not in (self.families or ())]

    def _tally_so_far(self) -> Tally:
        if tally := getattr(self, "tally_", None):
            return tally.copy()
        families, guessed = self.settings_.families, self._guessed()
        left_out = [note for note in self.notes_ if isinstance(note, Message)]
        empty = [note.fields["name"] for note in left_out if note.template == WHY_EMPTY]
        switches = [encoder.column for encoder in encoders_of(self) if isinstance(encoder, Switch)]
        dropped = [name for name in self.columns_ if name not in self.owner_ and families[name] != IGNORE]
        lost = {name: self.constants_.get(name) for name in [*dropped, *filter(self.constants_.__contains__, guessed)]}
        tally = Tally(self.settings_, [name for name in [*empty, *switches] if name in guessed], lost)
        tally.adopt(self.factors_, self.classes_.tolist(), self.class_counts_)
        return tally

    def of_tally(self, tally: Tally) -> Self:
        """A copy that has learnt from a tally's rows, in place of its own."""
        model, settings = copy(self), tally.settings
        if settings.class_prior and set(tally.classes) < set(settings.class_prior.keys()):  # the others are yet to come
            given = np.array([settings.class_prior[name] for name in tally.classes], float)
            shares = ratio(given, given.sum(), 1 / len(given))
            settings = replace(settings, class_prior=dict(zip(tally.classes, shares.tolist(), strict=True)))
        model.settings_, model.tally_, model.classes_ = settings, tally, pd.Index(tally.classes).to_numpy()
        model._assemble(tally.factors(), tally.class_counts)
        model.numbers_ = None
        left_out = [note for note in self.notes_ if isinstance(note, Message) and note.id == "left-out"]
        model.notes_ = [*(note for note in left_out if note.fields["name"] not in model.owner_), *model._gap_notes()]
        model.usage_ = self.usage_.for_more_rows(tally.classes)
        return model

    def smoothed(self, **changes: Any) -> Self:
        """A copy with other smoothing (see SMOOTHING), made from the same counts and feature weights.

        >>> model = NaiveBayes().fit([["u"], ["u"], ["v"]], ["a", "a", "b"])
        >>> model.smoothed(class_alpha=1).priors().tolist()
        [0.6, 0.4]
        """
        self._require_fit()
        others = sorted(changes.keys() - SMOOTHING)
        if others:
            raise InputError(message("Changing {name} needs the rows; fit the model again.", name=others[0]), others[0])
        model = copy(self).set_params(**changes)
        model.settings_ = replace(self.settings_, **changes)
        model.settings_.check()
        model.factors_ = [factor.smoothed(model.settings_) for factor in self.factors_]
        model._check()
        model.usage_ = replace(self.usage_, validation=None)
        return model

    @property
    def is_counted(self) -> bool:
        """Whether counting alone fits it, so that `smoothed` and subtracting a row equal refitting."""
        return not self.em and self.feature_weights is None

    @property
    def uses_unlabelled_rows(self) -> bool:
        return self.em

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

    def _check(self) -> None:
        classes = self.classes_.tolist()
        for factor in self.factors_:
            factor.check(classes)
        self.prior_ = class_prior(self.class_counts_, classes, self.settings_)

    def _gap_notes(self) -> list[str]:
        dropped = [n for n, family in self.settings_.families.items() if family != IGNORE and n not in self.owner_]
        notes: list[str] = [
            message(
                "{column} is left out: it has only one value, or none that the model can use.",
                column=quoted(name),
            )
            for name in dropped
        ]
        for factor in self.factors_:
            for name, borrowed in factor.uses_pooled().items():
                if borrowed.any():
                    pooled = message(
                        "{column} was never seen in {classes}, so all classes' values are pooled there.",
                        column=quoted(name),
                        classes=listed(map(quoted, self.classes_[borrowed])),
                        id="pooled-column",
                    )
                    notes.append(pooled)
        return notes


def _check_named_columns(settings: Settings, rows: Rows) -> None:
    for option in ("bins", "feature_weights"):
        if isinstance(by_column := getattr(settings, option), Mapping):
            checked_columns(option, by_column, rows)


def _not_linear(factor: Factor) -> InputError:
    if isinstance(factor, Tree):
        return InputError(
            message(
                "A tree-augmented model has no linear form, since its factors join two features; turn TAN off.",
            ),
            "tan",
        )
    if isinstance(factor, Aode):
        return InputError(message("AODE has no linear form, since it is a sum of products; turn AODE off."), "aode")
    if isinstance(factor, Pair):
        return InputError(
            message(
                "A model with pairs has no linear form, since each joins two features; leave the pairs out.",
            ),
            "pairs",
        )
    return InputError(
        message(
            "The density of {column} has no linear form; model it as gaussian or binned.",
            column=quoted(factor.columns[0]),
        ),
        "families",
    )


def _explained(line: Contribution) -> str:
    if line.left_out:
        return f"{line.label} (left out: {line.left_out})"
    return str(line.label) if line.weight == 1 else f"{line.label} (weight {line.weight:.3g})"


def _constants(rows: Rows, names: Sequence[Name]) -> dict[Name, Any]:
    """The value of each column that has only one."""
    present = {name: rows.series(name).dropna() for name in names}
    first = {name: cells.iloc[0] for name, cells in present.items() if len(cells)}
    return {name: cell for name, cell in first.items() if is_scalar(cell) and present[name].isin([cell]).all()}
