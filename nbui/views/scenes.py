"""The views that a lesson can show, by the names that its file uses. The names are a promise."""

from collections.abc import Callable

from nbui.lab import Lab
from nbui.text import heading, legend
from nbui.views import (
    beliefs,
    boundary,
    calibration,
    copies,
    dependence,
    dirichlet,
    graph,
    learning,
    linear_working,
    one_draw,
    priors,
    probabilities,
    row_by_row,
    sampling,
    scores,
    smoothing,
    solution,
    tree,
    weights,
)


def _feature(lab: Lab) -> None:
    heading(lab.feature)
    legend(lab.palette, lab.target)
    probabilities.feature(lab, lab.feature, 280)


def _gallery(lab: Lab) -> None:
    legend(lab.palette, lab.target)
    probabilities.gallery(lab)


VIEWS: dict[str, Callable[[Lab], None]] = {
    "priors": lambda lab: priors.chart(lab, 220),
    "feature": _feature,
    "features": _gallery,
    "solution": solution.explanation,
    "weights": weights.two_classes,
    "dot-product": linear_working.one_row,
    "dirichlet-table": dirichlet.whole_table,
    "dirichlet-density": beliefs.densities,
    "row-by-row": row_by_row.film,
    "alpha-curve": smoothing.alpha_curve,
    "points": boundary.bare_points,
    "boundary": lambda lab: boundary.side_by_side(lab, 300),
    "scores": scores.contest,
    "calibration": calibration.confidence,
    "learning-curves": learning.learning_curves,
    "copies": copies.experiment,
    "graph": graph.both_graphs,
    "one-draw": one_draw.steps,
    "samples": sampling.many,
    "dependence": dependence.heat_map,
    "tree": tree.growing,
}
