"""What α does to a prediction."""

from collections.abc import Mapping
from functools import partial

import numpy as np

from nbcore import NaiveBayes
from nbcore.coded.rows import Rows
from nbcore.inspection.dirichlet_posterior import along_alpha
from nbcore.messages import message
from nbcore.utils.arrays import Floats
from nblab.charts import lines
from nblab.documents import Blocks, Figure, Link, Row, aside, b, say
from nblab.formats import chance, listing, number
from nblab.language import _
from nblab.state.links.params import ALPHAS
from nblab.state.study import Study
from nblab.state.study.cache import cached, progress
from nblab.state.study.dataset import Dataset
from nblab.views.shared.controls import query_in_words
from nblab.views.shared.frames import MAIN

TRIED = sorted({*ALPHAS, 0.025, 0.15, 0.75, 1.5, 7, 14, 30, 70})
SCALE = (
    ("type", "symlog"),
    ("constant", 0.1),
    ("padding", 14),
    ("nice", False),
    ("ticks", (0, 0.1, 0.25, 0.5, 1, 2, 5, 10, 20, 50, 100)),
    ("format", ".3~f"),
)
Curve = Mapping[float, Floats]


def alpha_curve(study: Study, with_remark: bool = True) -> Blocks:
    defined, undefined = answers_along_alpha(study)
    yield say(*_now(study), *_course(study, defined, undefined))
    if defined:
        yield _figure(study, defined, undefined)
    if with_remark:
        yield about_the_curve(study)


def answers_along_alpha(study: Study) -> tuple[Curve, list[float]]:
    """The query's posterior at each α that defines one, and the α that do not."""
    query = study.query
    # Where α only smooths counts, the curve is the same wherever α stands.
    model = study.having(alpha=None).query.model if query.model.is_counted else query.model
    tried = _along_alpha(study.data, model, query.as_rows) | along_alpha(model, query.as_rows, [_fitted_alpha(study)])
    defined = {alpha: tried[alpha] for alpha in sorted(tried) if not np.isnan(tried[alpha]).any()}
    return defined, sorted(tried.keys() - defined.keys())


def _fitted_alpha(study: Study) -> float:
    """Tuning may choose another than the link's."""
    return study.query.model.settings_.alpha


def about_the_curve(study: Study) -> Row:
    query = study.query
    remark = aside(
        _("The query is {cells}.", cells=query_in_words(study)),
        query.is_held and _("Its fold is held out."),
        query.model.settings_.level_alpha and _("α does not reach the levels whose u you have set."),
        query.model.settings_.feature_weights and _("Along the curve, the feature weights stay as they were fitted."),
        query.model.uses_unlabelled_rows and _("EM's shares stay as they were found at your α."),
    )
    return Row([remark, Link(_("Change the query"), "predict")], "centred-row")


@cached(message("Trying each α"))
def _along_alpha(data: Dataset, model: NaiveBayes, row: Rows) -> dict[float, Floats]:
    return along_alpha(model, row, TRIED, progress)


def _now(study: Study) -> list[str]:
    solution = study.query.solution
    names = study.classes.names
    alpha = _fitted_alpha(study)
    if solution.undefined:
        cause = _(
            "At α = {alpha:g} every class is ruled out, so the posterior is 0/0: {undefined}.",
            alpha=alpha,
            undefined=b(_("undefined")),
        )
        return [cause]
    best = solution.ranking[0]
    fields = {"alpha": alpha, "probability": b(chance(solution.log_proba, best))}
    if len(solution.tied) > 1:
        tied = listing(b(names[k]) for k in solution.tied)
        return [_("At α = {alpha:g} it is a tie between {classes}, at {probability} each.", classes=tied, **fields)]
    return [_("At α = {alpha:g} the query is {name} with probability {probability}.", name=b(names[best]), **fields)]


def _course(study: Study, defined: Curve, undefined: list[float]) -> list[str]:
    if not defined:
        return [_("No α changes that, since the zeros come from a prior or a u that you have set.")]
    solution = study.query.solution
    first, last = min(defined), max(defined)
    k = int(defined[first].argmax()) if solution.undefined else solution.ranking[0]
    if np.ptp(list(defined.values()), axis=0).max() <= 1e-12:
        course = _("The curves are flat: α makes no difference along them.")
    else:
        course = _(
            "p({name}) goes from {start} at α = {first:g} to {end} at α = {last:g}.",
            name=study.classes.names[k],
            start=number(defined[first][k]),
            first=first,
            end=number(defined[last][k]),
            last=last,
        )
    if undefined and not solution.undefined:
        return [course, _("At α = {alpha:g} it is undefined, since every class is ruled out.", alpha=undefined[0])]
    return [course]


def _figure(study: Study, defined: Curve, undefined: list[float]) -> Figure:
    shown = study.classes.shown
    alphas = np.repeat(list(defined), len(shown)).astype(float)
    proba = np.concatenate([p[shown] for p in defined.values()])
    series = np.tile(study.classes.series[shown], len(defined))
    frame = {_("class"): series, "α": alphas, _("probability"): proba, "_series": series, "_x": alphas, "_y": proba}
    more = {}
    if _fitted_alpha(study) in defined:
        more["marks"] = {name: cells[alphas == _fitted_alpha(study)] for name, cells in frame.items()}
    if undefined:
        more["rules"] = {"_x": undefined[:1], "_text": [_("undefined")], "_level": [0]}
    chart = partial(
        lines.curves,
        x=_("α (the scale is logarithmic beyond 0.1)"),
        y=_("probability of the class"),
        x_scale=SCALE,
        y_scale=lines.UNIT,
        palette=study.classes.palette,
        dots=True,
    )
    return Figure(_("The query against α"), chart, frame, MAIN - 100, more)
