"""The frame of a chart of weights, and the remarks under it."""

from typing import Any

import numpy as np

from nbcore.arrays import Floats, Ints
from nblab.charts import bars
from nblab.charts.style import keyed
from nblab.documents import Blocks, aside, note, say
from nblab.formats import number
from nblab.language import _, local
from nblab.views.shared.scores import rare_terms
from nblab.views.weights.terms import Weights

LONGEST_WHISKER = 4  # times the longest bar; a zero count under a small α would otherwise flatten every bar


def weight_rows(
    weights: Weights, terms: Ints, values: Floats, series: Any, spans: Floats | None = None, reach: Any = (0,)
) -> dict[str, Any]:
    """A frame for `bars.ledger`, with a row for each of `terms`. `spans` is (2, rows)."""
    labels = [local(name) for name in weights.labels[terms]]
    frame = {_("term"): labels, _("weight"): values, "_series": series, "_label": keyed(labels, 18)}
    if spans is None or np.isnan(spans).all():
        return frame | bars.ledger_rows(values, reach=reach)
    sizes = np.abs([*values, *reach])
    limit = LONGEST_WHISKER * sizes[np.isfinite(sizes)].max(initial=1)
    low, high = spans.clip(-limit, limit)
    return frame | {_("95% credible"): in_words(spans)} | bars.ledger_rows(values, low, high, reach)


def interval_columns(spans: Floats, title: str) -> dict[str, Any]:
    """For a download: each interval in words, and its ends as numbers."""
    return {title: in_words(spans), _("lower end"): spans[0], _("upper end"): spans[1]}


def in_words(spans: Floats) -> list[str]:
    """Each interval, or nothing where there is none."""
    return [_("{low} to {high}", low=number(low), high=number(high)) if high > low else "" for low, high in spans.T]


def remarks(weights: Weights, shown: int, values: Floats, spans: Floats) -> Blocks:
    """How to read a chart of so many terms, which holds these values and intervals of the chosen model."""
    study = weights.study
    total = len(weights.labels) - 1
    if not np.isfinite(values).all():
        yield note(*why_infinite(weights))
    logistic = study.models.logistic_on_same_terms
    unsettled = [text for text in logistic.notes_ if getattr(text, "id", None) == "logistic-unconverged"]
    yield note(*unsettled, role="warning")
    low, high = spans[..., 0, :], spans[..., 1, :]
    has_interval = high > low
    has_whiskers = has_interval.any()
    is_outside = np.isfinite(values) & ((values < low) | (values > high))
    if shown < total and not weights.picked:
        tell = say if study["projector"] else aside  # the projector hides small print
        yield tell(_("These {shown} of {total:,} terms move the score most.", shown=shown, total=total))
    yield aside(
        study.model.settings_.pairs and _("The pairs' lines are added to w · x + b, and are not drawn here."),
        logistic.left_out_ and rare_terms(study.models.logistic_on_same_terms.left_out_),
        weights.has("square")
        and _("The x² terms bend the boundary. They vanish when variances are shared; logistic regression has none."),
        weights.has("level")
        and _("Where each level has a term, a feature's terms are centred on 0, and the offset is moved into b."),
        weights.has("level")
        and weights.has("switch")
        and _("Where one term stands for two levels, its weight is the whole difference between them."),
        len(weights.terms.numbers)
        and _("Numbers are in standard deviations from their mean, and b is the score there."),
        has_whiskers
        and _("Thin lines are 95% credible intervals, from the tables of counts; a very long one is cut short."),
        (has_interval & is_outside).any()
        and _("A bar can end outside its line, since the logarithm of a mean is not the mean of the logarithms."),
        has_whiskers and weights.has("number") and _("Means and variances are held fixed."),
    )


def why_infinite(weights: Weights) -> list[str]:
    """The causes of an infinite weight or b, each with the remedy that applies."""
    study = weights.study
    sentences = [_("An arrow is an infinite value, and ∞ − ∞ is undefined.")]
    if study.model.uses_prior and not study.model.prior.all():
        sentences.append(_("A prior of 0 rules its class out, whatever the row. Set that prior above 0."))
    if np.isfinite(weights.form.weights).all():
        return sentences
    if any(0 in levels.values() for levels in (study["u"] or {}).values()):
        sentences.append(_("A probability of exactly 0 or 1 rules a class out. Give every level a u above 0."))
    elif not study["alpha"]:
        sentences.append(_("A probability of exactly 0 or 1 rules a class out. Raise α to lift it."))
    return sentences
