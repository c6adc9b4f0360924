"""The weights of one class against another, in naive Bayes and in logistic regression."""

from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np
import pandas as pd

from nbcore.inspection.closed_form import Line, column_lines
from nbcore.inspection.closed_tables import nth_word, word_lines
from nbcore.utils.arrays import Floats, Ints
from nblab.charts import bars
from nblab.charts.style import two_ways
from nblab.documents import Block, Blocks, Figure, Menu, Row, Sentence, aside, b, note, say
from nblab.formats import cut, listing, number, tidy_zero
from nblab.language import _, translate
from nblab.locale.names import names_of
from nblab.state.study import Study
from nblab.state.study.model_kinds import LOGISTIC, NAIVE, WEIGHTED, ModelKind, model_palette
from nblab.views.shared import controls
from nblab.views.shared.frames import tall
from nblab.views.shared.scores import rare_terms
from nblab.views.weights.terms import (
    MAX_SHOWN_TERMS,
    Weights,
    interval_columns,
    linear_figure,
    weight_rows,
    why_infinite,
)

USUAL_TERMS = 6
TERMS_UNDER_LONG_SUM = 4
USUAL_TERMS_ALONE = 8  # where the comparison is the whole figure
PROJECTED_TERMS = 5  # with three bars each, under a lesson's words


@dataclass(frozen=True, eq=False)
class Comparison:
    """Each model's weights of class k against class j."""

    weights: Weights
    k: int
    j: int
    most: int

    @classmethod
    def for_query(cls, study: Study) -> "Comparison":
        """Between the two classes that the query's sum is between."""
        most = USUAL_TERMS if len(study.features.names) < USUAL_TERMS else TERMS_UNDER_LONG_SUM
        return cls(Weights.of(study), *study.classes.pair(study.query.solution.ranking), most)

    @cached_property
    def sets(self) -> dict[ModelKind, Floats]:
        """The chosen model's come first."""
        others = [NAIVE, WEIGHTED] if self.weights.study["show_weighted"] else []
        kinds = dict.fromkeys([self.weights.kind, *others, LOGISTIC])
        return {kind: self.weights.of_kind(kind, self.k, self.j) for kind in kinds}

    @cached_property
    def terms(self) -> Ints:
        """Those in view, without b."""
        return self.weights.chosen(self.sets[self.weights.kind], self.most)

    @property
    def is_restated(self) -> bool:
        """Whether levels were centred or numbers standardised. That moves b, which is then not drawn."""
        return bool(self.weights.terms.levels or len(self.weights.terms.numbers))

    @cached_property
    def shown(self) -> Ints:
        """The terms in view, and b if it is the model's own."""
        return self.terms if self.is_restated else np.append(self.terms, len(self.weights.labels) - 1)

    @cached_property
    def spans(self) -> Floats:
        """The chosen model's intervals, (2, terms)."""
        return self.weights.intervals(self.k, self.j)

    @cached_property
    def leading(self) -> int:
        """The term in view that matters most."""
        return self.weights.leading(self.sets[self.weights.kind], self.terms)

    @property
    def scales(self) -> Sentence:
        """Where a bar is not the w of the sum."""
        roles = self.weights.terms.role[self.terms]
        return aside(
            "level" in roles and _("The bars of a feature's levels are centred on 0."),
            ("number" in roles or "square" in roles)
            and len(self.weights.terms.numbers)
            and _("Here numbers are measured in standard deviations from their mean."),
        )

    def for_browser(self) -> dict[str, Any]:
        """The `terms` of the figures in `nblab/live/weights.js`."""
        return {
            "pair": [self.j, self.k],
            "models": [{"name": kind.name, "colour": kind.colour, "is_fixed": kind is LOGISTIC} for kind in self.sets],
            "rows": [self._row(term) for term in self.shown.tolist()],
            "scales": self.scales.text,
            "leading": self.shown.tolist().index(self.leading),
        }

    def _row(self, term: int) -> dict[str, Any]:
        weights = self.weights
        low, high = self.spans[:, term]
        is_bias = term == len(weights.labels) - 1
        line, level = (None, None) if is_bias else _line_of(weights, term)
        is_live = is_bias and not weights.study.query.is_held
        family = None if is_bias else weights.model.settings_.families[weights.form.terms["column"].iloc[term]]
        return {
            "label": names_of(weights.study["data"])(translate(weights.labels[term])),
            "values": [str(values[term]).replace("inf", "Infinity") for values in self.sets.values()],
            "interval": np.clip([low, high], -1e300, 1e300) if high > low else None,
            "line": line,
            "level": level,
            "is_bias": is_bias,
            "follows_later": not (line or is_live or family == "gaussian"),
        }

    def still(self) -> Blocks:
        """One weight in words, and the chart."""
        weights = self.weights
        names = weights.study.classes.names
        each = [
            _("{w} in {model}", w=b(number(tidy_zero(values[self.leading]), 3, sign=True)), model=kind.name)
            for kind, values in self.sets.items()
        ]
        yield say(_("The weight of {term} is {weights}.", term=b(weights.labels[self.leading]), weights=listing(each)))
        sides = [_("for {name}", name=cut(names[c], 18)) for c in (self.j, self.k)]
        chart = partial(bars.ledger, palette=model_palette(self.sets), axis=two_ways(sides[0], _("weight"), sides[1]))
        models = np.repeat([kind.name for kind in self.sets], len(self.shown))
        values = np.concatenate([found[self.shown] for found in self.sets.values()])
        spans = np.hstack([self.spans[:, self.shown] * (1 if kind is weights.kind else np.nan) for kind in self.sets])
        frame = {_("model"): models} | weight_rows(weights, np.tile(self.shown, len(self.sets)), values, models, spans)
        yield Figure(
            _("Weights of each model"), chart, frame, tall(weights.study, len(models), 18, 70), table=self.table
        )
        yield self.scales

    def table(self) -> pd.DataFrame:
        """Also the terms that are not in view."""
        labels = [translate(name) for name in self.weights.labels]
        if self.is_restated:
            labels[-1] = _("b, after centring")
        columns: dict[str, Any] = {_("term"): labels} | {kind.name: values for kind, values in self.sets.items()}
        if not np.isnan(self.spans).all():
            columns |= interval_columns(self.spans, _("95% credible, {model}", model=self.weights.kind.name))
        return pd.DataFrame(columns)


def _line_of(weights: Weights, term: int) -> tuple[Line | None, int | None]:
    """The counts from which the browser can work a weight out, if there are any, and the term's level."""
    study, model = weights.study, weights.model
    columns = weights.form.terms["column"].to_numpy()
    column = columns[term]
    place = int((columns[:term] == column).sum())
    query = study.query.as_rows
    if column in study.features.texts:
        (line,) = word_lines(model, column, [nth_word(model, column, place)], query, query)
    else:
        (line,) = column_lines(model, column, query, query)
    is_level = weights.terms.role[term] == "level"
    is_whole = "levels" in line and (not is_level or line["size"] == len(line["levels"]))
    if not is_whole or model.settings_.normalise_weights:
        return None, None
    return line, place if is_level else None


def two_classes(study: Study) -> Blocks:
    """The comparison on its own."""
    terms = PROJECTED_TERMS if study["projector"] else USUAL_TERMS_ALONE
    comparison = Comparison(Weights.of(study), *study.classes.pair(), terms)
    title = _("Weights of each model")
    yield linear_figure(study, "comparison", title, comparison.still, terms=comparison.for_browser())
    yield from _remarks(comparison)


def options(study: Study) -> Blocks:
    weights = Weights.of(study)
    blocks: list[Block] = []
    if len(weights.labels) - 1 > Comparison.for_query(study).most or weights.picked:
        search = {"placeholder": _("Search terms"), "most": MAX_SHOWN_TERMS, "width": 200, "hide_label": True}
        blocks.append(controls.select_many("terms", weights.picked, weights.by_spread, **search))
    if weights.has("number"):
        toggles = [controls.toggle(study, "shared"), controls.toggle(study, "standardise")]
        blocks.append(Menu(_("Numbers"), lambda: toggles, icon="tune"))
    yield Row([*blocks, controls.toggle(study, "intervals"), controls.toggle(study, "show_weighted")], "centred-row")


def how_to_read(study: Study) -> Blocks:
    yield from _remarks(Comparison.for_query(study))


def _remarks(comparison: Comparison) -> Blocks:
    weights = comparison.weights
    study = weights.study
    yield note(*why_infinite(weights))
    logistic = study.models.logistic_on_same_terms
    unsettled = [text for text in logistic.notes_ if getattr(text, "id", None) == "logistic-unconverged"]
    yield note(*unsettled, role="warning")
    shown, total = len(comparison.terms), len(weights.labels) - 1
    if shown < total and not weights.picked:
        tell = say if study["projector"] else aside  # the projector hides small print
        yield tell(
            _(
                "The models are compared on the {shown} of {total:,} terms that move the score most.",
                shown=shown,
                total=total,
            )
        )
    yield aside(
        study.query.is_held
        and _("The sum is that of the model that did not see this row's fold; the bars are of all the rows."),
        study.model.settings_.pairs and _("The pairs' lines are added to w · x + b, and have no bar."),
        logistic.left_out_ and rare_terms(logistic.left_out_),
        weights.has("square")
        and _("The x² terms bend the boundary. They vanish when variances are shared; logistic regression has none."),
        *_about_intervals(comparison),
        *(_about_weighted(weights) if WEIGHTED in comparison.sets else ()),
    )


def _about_intervals(comparison: Comparison) -> list[Any]:
    values = comparison.sets[comparison.weights.kind][comparison.shown]
    low, high = comparison.spans[:, comparison.shown]
    if not (high > low).any():
        return []
    is_outside = (high > low) & np.isfinite(values) & ((values < low) | (values > high))
    return [
        _("Thin lines are 95% credible intervals, from the tables of counts; a very long one is cut short."),
        is_outside.any()
        and _("A bar can end outside its line, since the logarithm of a mean is not the mean of the logarithms."),
        comparison.weights.has("number") and _("Means and variances are held fixed."),
    ]


def _about_weighted(weights: Weights) -> list[str]:
    columns = weights.study.features.names
    found = listing((f"{name} × {weights.feature_weights.get(name, 1):.2f}" for name in columns), 6)
    if weights.kind is WEIGHTED:
        own = _("Your model is the weighted one. It multiplies each feature's terms by a weight: {list}.", list=found)
        tuned = _("The other models are drawn here on the tuned families and bins too.")
        return [own, tuned] if weights.study.models.kind.tunes else [own]
    return [_("Weighted naive Bayes multiplies each feature's terms by one fitted number: {list}.", list=found)]
