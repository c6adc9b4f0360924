"""Every model's weights on the same terms, which terms to show, and the frame of their chart."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from nbcore import LogisticRegression, NaiveBayes
from nbcore.inspection.closed_tables import rest_of_bias
from nbcore.inspection.dirichlet_posterior import Draws, interval
from nbcore.inspection.weights import Terms, most_moving, reweighted, without_pairs
from nbcore.linear import LinearForm
from nbcore.messages import message
from nbcore.utils.arrays import Floats, Ints
from nblab.charts import bars
from nblab.charts.style import keyed
from nblab.documents import Block, Live
from nblab.formats import number
from nblab.language import _, translate
from nblab.state.study import Study
from nblab.state.study.cache import cached, progress
from nblab.state.study.dataset import Dataset
from nblab.state.study.model_kinds import NAIVE, WEIGHTED, ModelKind
from nblab.views.shared.live import live_figure, query_title
from nblab.views.weights.words import weight_words

MAX_SHOWN_TERMS = 30

LONGEST_WHISKER = 4  # times the longest bar; a zero count under a small α would otherwise flatten every bar


@dataclass(frozen=True, eq=False)
class Weights:
    """Each method gives class k's weights, or their difference from class j's. In every array, b is the last term."""

    study: Study
    model: NaiveBayes  # the chosen one, less any pairs
    form: LinearForm
    terms: Terms

    @classmethod
    def of(cls, study: Study) -> "Weights":
        """Raises InputError if the chosen model has no features or no linear form."""
        study.features.require_some()
        model = linear_part(study.data, study.model)
        return cls(
            study, model, linear_form(study.data, model), _terms(study.data, _layout(study), study["standardise"])
        )

    @property
    def labels(self) -> pd.Index:
        """What each term is called."""
        return self.terms.labels

    @property
    def by_spread(self) -> list[str]:
        """The labels without b, those that vary most first."""
        return self.labels[np.argsort(-self._spread, kind="stable")].tolist()

    def has(self, role: str) -> bool:
        """Whether any term has this role, such as "square"."""
        return role in self.terms.role

    @cached_property
    def kind(self) -> ModelKind:
        """Which of the two sorts of naive Bayes the chosen model is."""
        return WEIGHTED if set(self.model.feature_weights_.values()) != {1} else NAIVE

    @cached_property
    def feature_weights(self) -> dict[str, float]:
        """The chosen model's own, or else those that would be fitted."""
        if self.kind is WEIGHTED:
            return self.model.feature_weights_
        return _fit_feature_weights(self.study.data, self.study.held_out.unfitted(NAIVE, feature_weights="fit"))

    def naive(self, k: int, j: int | None = None) -> Floats:
        """Those of the chosen model."""
        return self.terms.between(self.form, self.form.weights, self.form.bias, k, j)

    def of_kind(self, kind: ModelKind, k: int, j: int | None = None) -> Floats:
        """Those of plain naive Bayes, of weighted naive Bayes or of logistic regression."""
        if kind is self.kind:
            return self.naive(k, j)
        if kind in (NAIVE, WEIGHTED):
            other = reweighted(self.model, self.feature_weights if kind is WEIGHTED else {}).weights()
            # A weight of 0 can make an infinite term finite, so each is centred by its own.
            return self.terms.between(other, other.weights, other.bias, k, j)
        w, bias = _aligned(self.study.data, self.terms, self.study.models.logistic_on_same_terms)
        return self.terms.between(self.form, w, bias, k, j)

    def intervals(self, k: int, j: int) -> Floats:
        """The chosen model's 95% credible intervals: (2, terms), NaN where there are none."""
        study = self.study
        found = _intervals(study.data, self.model, self.terms, k, j, study["seed"]) if study["intervals"] else None
        return np.full((2, len(self.labels)), np.nan) if found is None else found

    @cached_property
    def picked(self) -> list[str]:
        """The terms that the visitor searched for."""
        return self.study.choices.pick_many("terms", self.labels[:-1])[:MAX_SHOWN_TERMS]

    def chosen(self, size: Floats, most: int) -> Ints:
        """The terms that were picked; or else those that matter most, in the table's order if all fit."""
        if self.picked:
            return self.labels[:-1].get_indexer(self.picked)
        if len(size) - 1 <= most:
            return np.arange(len(size) - 1)
        return most_moving(size[:-1], self._spread, most)

    def leading(self, size: Floats, among: Ints) -> int:
        """The term that matters most, and not an x² unless all are."""
        straight = among[self.terms.role[among] != "square"]
        among = straight if len(straight) else among
        return int(among[most_moving(size[among], self._spread[among], 1)[0]])

    def strongest(self, k: int, j: int) -> int:
        """The term that matters most of all."""
        return self.leading(self.naive(k, j), np.arange(len(self.labels) - 1))

    @cached_property
    def _spread(self) -> Floats:
        return _spread(self.study.data, _layout(self.study), self.terms)


def _layout(study: Study) -> NaiveBayes:
    """A model with the same terms, which stays the same object while α moves."""
    if study.models.kind.weighs:
        return linear_part(study.data, study.model)
    return _with_variances(study.data, study.models.counted, study["shared"])


@cached()
def _with_variances(data: Dataset, counted: NaiveBayes, shared: bool) -> NaiveBayes:
    return counted.smoothed(shared_variance=shared)


@cached()
def linear_part(data: Dataset, model: NaiveBayes) -> NaiveBayes:
    return without_pairs(model)


@cached()
def linear_form(data: Dataset, model: NaiveBayes) -> LinearForm:
    return model.weights()


@cached()
def _terms(data: Dataset, model: NaiveBayes, standardise: bool) -> Terms:
    return Terms.of(model.weights(), data.sample[0] if standardise else None)


@cached()
def _spread(data: Dataset, model: NaiveBayes, terms: Terms) -> Floats:
    return terms.spread(model.weights(), data.sample[0])


@cached()
def _aligned(data: Dataset, terms: Terms, logistic: LogisticRegression) -> tuple[Floats, Floats]:
    form = logistic.weights()
    return terms.align(form)[0], form.bias


@cached(message("Fitting a weight for each feature"))
def _fit_feature_weights(data: Dataset, model: Any) -> dict[str, float]:
    return model.fit(*data.sample, progress=progress).feature_weights_


@cached(message("Drawing from the posterior"))
def _intervals(data: Dataset, model: NaiveBayes, terms: Terms, k: int, j: int, seed: int) -> Floats | None:
    if not (draws := Draws.of(model, seed)):
        return None
    form = linear_form(data, model)
    w, bias = draws.weights()
    return interval(terms.between(form, w, bias, k, j))


def weight_rows(
    weights: Weights, terms: Ints, values: Floats, series: Any, spans: Floats | None = None
) -> dict[str, Any]:
    """A frame for `bars.ledger`, with a row for each of `terms`. `spans` is (2, rows)."""
    labels = [translate(name) for name in weights.labels[terms]]
    frame = {_("term"): labels, _("weight"): values, "_series": series, "_label": keyed(labels, 18)}
    if spans is None or np.isnan(spans).all():
        return frame | bars.ledger_rows(values)
    sizes = np.abs(values)
    limit = LONGEST_WHISKER * sizes[np.isfinite(sizes)].max(initial=1)
    low, high = spans.clip(-limit, limit)
    return frame | {_("95% credible"): in_words(spans)} | bars.ledger_rows(values, low, high)


def interval_columns(spans: Floats, title: str) -> dict[str, Any]:
    """For a download: each interval in words, and its ends as numbers."""
    return {title: in_words(spans), _("lower end"): spans[0], _("upper end"): spans[1]}


def in_words(spans: Floats) -> list[str]:
    """Each interval, or nothing where there is none."""
    return [_("{low} to {high}", low=number(low), high=number(high)) if high > low else "" for low, high in spans.T]


def why_infinite(weights: Weights) -> list[str]:
    """The causes of an infinite weight or b, if there is one, each with the remedy that applies."""
    model = weights.model
    sentences = []
    if model.uses_prior and not model.prior.all():
        sentences.append(weight_words()["prior_of_zero"])
    if np.isfinite(weights.form.weights).all():
        return sentences
    if any(0 in levels.values() for levels in (model.settings_.level_alpha or {}).values()):
        sentences.append(_("A probability of exactly 0 or 1 makes a weight infinite. Give every level a u above 0."))
    elif not model.settings_.alpha:
        sentences.append(_("A probability of exactly 0 or 1 makes a weight infinite. Raise α to lift it."))
    return sentences


def linear_figure(
    study: Study,
    figure: str,
    title: str,
    still: Callable[[], Iterable[Block]],
    columns: Sequence[str] | None = None,
    **more: Any,
) -> Live:
    """A live figure that knows all of b, also the part that has no line."""
    live = live_figure(study, figure, title, still, columns, weight_words(), query_title=query_title(study), **more)
    bias = rest_of_bias(study.query.model, study.query.as_rows, live.model["lines"])
    return replace(live, model={**live.model, "bias": bias})
