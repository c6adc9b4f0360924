"""The live picture of one table: its rows drop onto the imaginary ones, while the posterior sharpens."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from nbcore import NaiveBayes
from nbcore.inspection.dirichlet_posterior import Belief, arrivals, running_counts
from nbcore.inspection.distributions import counts_presence
from nbcore.inspection.plane import PRESENCE
from nbcore.utils.arrays import Floats, ratio
from nblab.documents import Blocks, Button, Row, aside, note
from nblab.language import _, translate
from nblab.locale.names import names_of
from nblab.state.study import Study
from nblab.state.study.cache import cached
from nblab.state.study.dataset import Dataset
from nblab.views.dirichlet.alpha_curve import about_the_curve, alpha_curve, answers_along_alpha
from nblab.views.dirichlet.density import still_posterior
from nblab.views.dirichlet.table import Focus, level_names, no_dirichlet
from nblab.views.shared.live import live_figure

TRIANGLE = 3  # values; a larger table is shown as one value against all the others


def learning(study: Study, opens_empty: bool = False) -> Blocks:
    """It opens with every row counted, unless the link says how many or `opens_empty` is set."""
    if not (focus := Focus.of(study)):
        yield from no_dirichlet(study, [study.features.chosen])
        yield from alpha_curve(study)
        return
    piles = Piles.of(study, focus)
    last = len(piles.rows) - 1
    is_partly_fed = opens_empty or study["view"] == "rows" or "fed" in study.choices
    step = min(study["fed"], last) if is_partly_fed else last
    belief = {
        "name": names_of(study["data"])(focus.name(study)),
        "k": focus.k,
        "size": len(focus.table.values),
        "value": piles.value,
        "piles": _described(study, focus, piles),
        "rows": piles.rows,
        "counts": piles.counts,
        "fed": step,
        "opens_empty": opens_empty,
    }
    still = partial(
        _still, study, focus, Belief(piles.totals(_u_in_view(study, focus)), piles.counts[step], piles.value)
    )
    figure = live_figure(study, "dirichlet", _("Learning row by row"), still, [], _words(), belief=belief)
    if not figure.model["exact"]["alpha"]:
        figure = replace(figure, model={**figure.model, "along_alpha": list(answers_along_alpha(study)[0].items())})
    yield figure
    if study["strength"] is not None:
        alone = note(_("In this picture alone, u is {u:g} on average, in place of α.", u=study["strength"]))
        yield Row([alone, Button(_("Back to α"), {"strength": None})])


def about_learning(study: Study) -> Blocks:
    """What the picture does not say."""
    if not (focus := Focus.of(study)):
        return
    yield aside(
        focus.table.uses_pooled[focus.k]
        and _("This class never had the feature, so these are all classes' counts, pooled."),
        study.model.uses_unlabelled_rows and _("The last step adds EM's shares of the rows without a class."),
    )
    yield about_the_curve(study)


@dataclass(frozen=True, eq=False)
class Piles:
    """The table's values in groups, and what each group has counted after each step of rows."""

    groups: list[list[int]]
    value: int  # the group of the value in view
    rows: list[int]
    counts: Floats  # (steps, groups)

    @classmethod
    def of(cls, study: Study, focus: Focus) -> "Piles":
        """The last step always has the model's own counts."""
        size = len(focus.table.values)
        is_whole = size == 1 or (size == TRIANGLE and not focus.in_bag)
        others = [s for s in range(size) if s != focus.value]
        groups = [[s] for s in range(size)] if is_whole else [[focus.value], others]
        k = None if focus.table.uses_pooled[focus.k] else focus.k
        values = list(range(size)) if is_whole else None
        place = focus.column, focus.word, k, focus.given
        rows, counts = _running_counts(study.data, study.models.counted, *place, focus.value, values)
        piles = cls(groups, focus.value if is_whole else 0, rows, counts)
        whole = piles.totals(focus.belief.counts)
        if np.allclose(counts[-1], whole):
            return piles
        return cls(groups, piles.value, [*rows, rows[-1]], np.vstack([counts, whole]))

    def totals(self, numbers: Floats) -> Floats:
        """One number for each value, added up by group."""
        return np.array([numbers[group].sum() for group in self.groups])


@cached()
def _running_counts(
    data: Dataset,
    model: NaiveBayes,
    column: str,
    word: str | None,
    k: int | None,
    given: int,
    value: int,
    values: list[int] | None,
) -> tuple[list[int], Floats]:
    """Of each of `values`, or else of one value and all the others. Without `k`, the rows of every class count."""
    own = np.flatnonzero(data.y.codes >= 0 if k is None else data.y.codes == k)
    added = partial(arrivals, model, data.rows.take(own), column, word, given, weights=data.y[own].weights)
    return running_counts(np.column_stack([added(s)[:, 0] for s in values]) if values else added(value))


def _u_in_view(study: Study, focus: Focus) -> Floats:
    """A link's `strength` is the mean of u, which keeps its shape."""
    u = focus.table.u
    return u if study["strength"] is None else study["strength"] * ratio(u, u.mean(), 1.0)


def _described(study: Study, focus: Focus, piles: Piles) -> list[dict[str, Any]]:
    """A pile's u is `own_u`, and α for each of its `levels`."""
    names = names_of(study["data"])
    values = focus.table.values
    follows_alpha = np.full(len(values), study["strength"] is None and not study.models.chooses_alpha)
    if own := (study.model.settings_.level_alpha or {}).get(focus.column):
        follows_alpha &= [value not in own for value in values]
    own_u = piles.totals(np.where(follows_alpha, 0, _u_in_view(study, focus)))
    levels = piles.totals(follows_alpha)

    def name(group: list[int]) -> str:
        if len(group) > 1:
            return _("{n:,} other value", "{n:,} other values", n=len(group))
        if focus.in_bag and counts_presence(study.model, focus.column):
            return translate(PRESENCE[group[0]])
        value = str(values[group[0]])
        level = value if focus.in_bag else translate(level_names(study, focus.column)[value])
        return names(f"{focus.word or focus.column} = {level}" if level in ("0", "1") else level)

    return [{"name": name(group), "own_u": own_u[i], "levels": levels[i]} for i, group in enumerate(piles.groups)]


def _still(study: Study, focus: Focus, belief: Belief) -> Blocks:
    yield from still_posterior(study, focus, belief)
    yield from alpha_curve(study, with_remark=False)


def _words() -> dict[str, str]:
    return {
        "head_piles": _("Add: imaginary + counted = û"),
        "head_belief": _("How sure: {name}"),
        "head_alpha": _("The query's answer against α"),
        "imaginary": _("imaginary"),
        "probability": _("probability"),
        "play": _("▶ Play"),
        "pause": _("Pause"),
        "next_row": _("Step"),
        "start_again": _("Start again"),
        "rows_fed": _("Rows counted"),
        "rows_seen": _("rows: {seen} of {all}"),
        "no_rows": _("No row counts here, so there is only the prior."),
        "is_a_prior": _("Smoothing is a Dirichlet prior, which acts as imaginary counts."),
        "counting_says": _("Counting alone gives {count} of {total}, which is {raw}."),
        "smoothing_says": _("With the imaginary ones, {probability} = {ratio} = {p}."),
        "nothing_added": _("Nothing imaginary is added, so the model takes that as it is."),
        "only_imaginary": _(
            "Before any row is counted there are only the imaginary ones: {probability} = {ratio} = {p}."
        ),
        "nothing_counted": _("Nothing was counted and u is 0, so the model takes {probability} to be {p}."),
        "key_mean": _("smoothed: {p}"),
        "key_raw": _("counted: {p}"),
        "key_prior": _("before any row"),
        "about_curve": _(
            "The curve is high where the probability is likely to lie. Its mean is the smoothed estimate."
        ),
        "about_beta": _("A Beta is a Dirichlet with two values."),
        "about_triangle": _(
            "A point stands for three probabilities: the nearer a corner, the likelier that value. "
            "The colour is strong where they are likely to lie."
        ),
        "no_curve": _("There is no density while a û is 0. Only smoothing, or a row with that value, gives it room."),
        "single_value": _("With a single value, its probability is 1 whatever is counted."),
        "never_defined": _("Every class is ruled out, and no α changes that."),
        "undefined_at_zero": _("At α = 0 it is undefined: every class is ruled out."),
    }
