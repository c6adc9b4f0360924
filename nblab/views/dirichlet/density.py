"""One table's prior and posterior as a still picture, the estimates that they give, and a prior of one's own."""

from functools import partial
from typing import Any

import numpy as np

from nbcore.inspection.dirichlet_posterior import (
    LIKELIHOOD,
    POSTERIOR,
    PRIOR,
    Belief,
    triangle_density,
    triangle_mean,
    triangle_position,
)
from nbcore.utils.arrays import Floats
from nblab.charts import lines, plane
from nblab.charts.style import ACCENT, GREY, Palette
from nblab.documents import Blocks, Button, Figure, Fold, Formula, NumberBox, Row, Table, aside, b, say
from nblab.formats import cut, number
from nblab.language import _, translate
from nblab.state.links.choices import Change
from nblab.state.study import Study
from nblab.state.study.validation import MAX_U
from nblab.views.dirichlet.table import Focus, level_names
from nblab.views.shared.frames import MAIN

MAX_PRIOR_CONTROLS = 8  # levels whose u can be set side by side
COLOURS = {POSTERIOR: ACCENT, PRIOR: GREY, LIKELIHOOD: "#E0527A"}
PALE_BELOW = 6  # a density that stays under this is never drawn in full colour, so that a flat one looks flat


def still_posterior(study: Study, focus: Focus, belief: Belief) -> Blocks:
    """`belief` has the rows that were counted so far."""
    count, others = belief.split(belief.counts)
    fields = {"probability": b(focus.name(study)), "mean": b(number(belief.mean))}
    if belief.u_hat.any():
        fields |= {"count": number(count, 7), "total": number(count + others, 7)}
        yield say(
            _("After {count} of {total}, {probability} has a posterior mean of {mean}.", **fields),
            _("That is the smoothed estimate."),
        )
    else:
        fields["mean"] = b(number(1 / len(focus.table.values)))
        yield say(_("Nothing was counted and u is 0, so the model takes {probability} to be {mean}.", **fields))
    if len(belief.u) == 3:
        yield _triangle(study, focus, _("Posterior: Dir({u})", u=_listed(belief.u_hat)), belief.u_hat)
    else:
        yield _curves(study, focus, belief)


def _curves(study: Study, focus: Focus, belief: Belief) -> Figure:
    # Under a flat prior the likelihood has the posterior's shape, so its dots go on top.
    curves = belief.curves().sort_values("curve", ascending=False, kind="stable")
    names = {curve: translate(curve) for curve in COLOURS}
    series = curves["curve"].map(names)
    frame = {_("curve"): series, "θ": curves["theta"], _("density"): curves["density"]}
    frame |= {"_series": series, "_x": curves["theta"], "_y": curves["density"]}
    low, high = belief.credible or (belief.mean, belief.mean)
    span = {_("95% credible interval"): [_credible(belief)], "_x": [low], "_x2": [high]}
    palette = Palette(tuple(names.values()), tuple(COLOURS.values()))
    chart = partial(lines.curves, palette=palette, x=f"θ = {focus.name(study)}", y=_("density"), headroom=True)
    return Figure(_("Prior and posterior"), chart, frame, MAIN - 100, {"rules": _estimates(belief), "span": span})


def _estimates(belief: Belief) -> dict[str, Any]:
    """A labelled line for each estimate; those that are equal share one."""
    marks: dict[float, list[str]] = {}
    for name, x in ((_("unsmoothed"), belief.unsmoothed), (_("mean"), belief.mean)):
        if x is not None:
            marks.setdefault(round(x, 12), []).append(name)
    return {"_x": list(marks), "_text": [" = ".join(names) for names in marks.values()], "_level": range(len(marks))}


def _credible(belief: Belief) -> str:
    if not belief.credible:
        return _("none")
    return _("{low} to {high}", low=number(belief.credible[0]), high=number(belief.credible[1]))


def _mode(belief: Belief) -> str:
    if belief.mode is not None:
        return number(belief.mode)
    if not belief.u_hat.all():
        return _("none: there is no density")
    return _("none: the density is flat") if (belief.u_hat == 1).all() else _("none: the density is unbounded")


def folds(study: Study, can_set_prior: bool = True) -> Blocks:
    if not (focus := Focus.of(study)):
        return
    yield Fold(_("The estimates, worked out"), partial(_numbers, study, focus), theory=True)
    if not focus.in_bag and can_set_prior:
        is_set = focus.column in (study["u"] or {})
        yield Fold(_("A lopsided prior"), partial(_prior_editor, study, focus), expanded=is_set)


def _numbers(study: Study, focus: Focus) -> Blocks:
    belief = focus.belief
    prior, posterior = ("{:.9g}, {:.9g}".format(*belief.split(u)) for u in (belief.u, belief.u_hat))
    count, others = belief.split(belief.counts)
    yield say(_("θ is {probability}. With all the rows, prior × likelihood gives:", probability=b(focus.name(study))))
    yield Formula(
        rf"\mathrm{{Beta}}({prior}) \times \theta^{{{count:.9g}}} (1 - \theta)^{{{others:.9g}}} "
        rf"\propto \mathrm{{Beta}}({posterior})"
    )
    u_hat, rest = belief.split(belief.u_hat)
    top, bottom = number(u_hat, 7), number(u_hat + rest, 7)
    size = f"{len(belief.u):,}"
    summary = [
        [_("Counting alone"), f"{number(count, 7)} / {number(count + others, 7)}", number(belief.unsmoothed)],
        [b(_("The posterior's mean, which the model uses")), f"{top} / {bottom}", b(number(belief.mean))],
        [_("Its peak, the mode: take 1 from each û first"), f"({top} − 1) / ({bottom} − {size})", _mode(belief)],
        [_("95% credible interval"), "", _credible(belief)],
    ]
    yield Table([_("estimate"), _("working"), _("value")], summary, title=_("Estimates"))
    yield aside(
        len(belief.u) > 2
        and _("The table has {size} values, each with its û. The mode is the peak for all at once.", size=size)
    )


def _prior_editor(study: Study, focus: Focus) -> Blocks:
    column = focus.column
    values = focus.table.values
    names = level_names(study, column)
    about = _("Imaginary rows for this level, in every class, in place of α. The whole model follows.")
    blocks: list[Any] = [
        NumberBox(
            label=_("u for {level}", level=names[str(values[s])]),
            value=float(focus.table.u[s]),
            store=partial(_with_u, column, str(values[s])),
            low=0,
            high=MAX_U,
            help=about,
            width=150,
        )
        for s in (range(len(values)) if len(values) <= MAX_PRIOR_CONTROLS else [focus.value])
    ]
    if column in (study["u"] or {}):
        blocks.append(Button(_("Back to α"), {"u": {name: u for name, u in study["u"].items() if name != column}}))
    yield Row(blocks)


def _with_u(column: str, level: str, u: float) -> Change:
    def change(choices: Any) -> dict[str, Any]:
        everyone = choices["u"] or {}
        return {"u": everyone | {column: everyone.get(column, {}) | {level: u}}}

    return change


def _listed(numbers: Floats, digits: int = 7) -> str:
    return ", ".join(number(x, digits) for x in numbers)


def _triangle(study: Study, focus: Focus, title: str, u: Floats) -> Figure:
    x, y = triangle_position(np.eye(3))
    names = [cut(translate(name), 12) for name in level_names(study, focus.column).values()]
    corners = {"_x": x, "_y": y, "_text": names, "_align": ["left", "right", "center"], "_dy": [12, 12, -10]}
    density = triangle_density(u)
    shade = np.zeros((1, 1))
    if density is not None:
        shade = 0.85 * density / np.quantile(density, 0.9999).clip(min=PALE_BELOW)
    mean = triangle_mean(u)
    x, y = triangle_position(mean[None])
    text = _("mean (no density)") if density is None else _("mean")
    marks = {_("mean"): [_listed(mean, 4)], "_x": x, "_y": y, "_text": [text], "_align": ["center"], "_dy": [-12]}
    more = {"corners": corners, "shade": {"_picture": [plane.picture(plane.rgb([ACCENT]), shade[::-1])]}}
    return Figure(title, partial(plane.triangle), marks, MAIN - 100, more, caption=title)
