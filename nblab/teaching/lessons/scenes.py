"""The views and the numbers that a lesson can ask for, by the names that its file uses. The names are a promise."""

from collections.abc import Callable, Mapping
from functools import partial
from math import exp, inf
from typing import Any, NamedTuple

from nbcore import InputError
from nbcore.costs import Costs
from nbcore.evaluation.copying import CopyTrial
from nbcore.evaluation.scores import Predictions
from nbcore.inspection.distributions import Entry, entries, estimates
from nbcore.messages import listed, message, quoted
from nblab.documents import Blocks
from nblab.formats import chance, number, percent
from nblab.state.links.parsers import model_id
from nblab.state.storage.lessons import choices_of
from nblab.state.study import Study
from nblab.state.study.model_kinds import MODEL_KINDS, NAIVE, ModelKind
from nblab.views.boundary import em
from nblab.views.boundary.em import step_by_step
from nblab.views.boundary.studio import plane_figure
from nblab.views.compare.calibration import calibration, copies, trials_of
from nblab.views.compare.curves import curve_of, leads_of, learning_curves
from nblab.views.compare.scores import scores
from nblab.views.dirichlet.learning import learning
from nblab.views.dirichlet.table import whole_table
from nblab.views.graph import dependence, sampling
from nblab.views.graph.dependence import growing, heat_map
from nblab.views.graph.graphs import both_graphs
from nblab.views.graph.sampling import many, steps
from nblab.views.improve.costs import costs
from nblab.views.predict.solution import explanation, votes
from nblab.views.probabilities import chosen_feature, every_feature, priors_alone
from nblab.views.shared.page import Page, View
from nblab.views.weights.comparison import two_classes
from nblab.views.weights.sums import one_row
from nblab.views.weights.terms import Weights

BLANK = "blank"
MODEL = "model"  # the live model, which `parts.py` draws
VIEWS: dict[str, View] = {
    BLANK: lambda study: [],
    "priors": priors_alone,
    "feature": chosen_feature,
    "features": every_feature,
    "solution": explanation,
    "weights": two_classes,
    "dot-product": one_row,
    "dirichlet-table": whole_table,
    "dirichlet-density": learning,
    "row-by-row": partial(learning, opens_empty=True),
    "alpha-curve": learning,
    "points": lambda study: [plane_figure(study, is_bare=True)],
    "boundary": lambda study: [plane_figure(study)],
    "scores": scores,
    "calibration": calibration,
    "learning-curves": learning_curves,
    "copies": copies,
    "graph": both_graphs,
    "own-graph": partial(both_graphs, beside_logistic=False),
    "superparents": votes,
    "one-draw": steps,
    "samples": many,
    "dependence": heat_map,
    "tree": growing,
    "em": step_by_step,
    "costs": costs,
}
# A lesson can also show a whole page. `nblab.pages` enters each here as it loads them.
WHOLE_PAGES: dict[str, Page] = {}

Keys = Mapping[str, Any]
WHOLE = 9  # digits


def _whole_page(page: Page, study: Study) -> Blocks:
    yield from WHOLE_PAGES[page.home_of(study["view"])].view(study)


def view_of(show: str) -> View:
    """One of VIEWS, or a whole page such as "/weights"."""
    views = VIEWS | {f"/{name}": partial(_whole_page, page) for name, page in WHOLE_PAGES.items() if name != "lessons"}
    if show not in views:
        unknown = message(
            "The lesson asks for the view {view}; choose from {views}.",
            view=quoted(show),
            views=listed([MODEL, *views], len(views) + 1),
        )
        raise InputError(unknown, "data")
    return views[show]


# The numbers that a lesson's text can ask for. Each takes a study and the keys that the lesson gives.


class Measured(NamedTuple):
    """A number, and how a lesson writes it."""

    value: float
    written: str


def _plain(x: float, digits: int = 3) -> Measured:
    return Measured(float(x), number(float(x), digits))


def _share(x: float) -> Measured:
    return Measured(float(x), percent(x))


def _class(study: Study, keys: Keys) -> int:
    return study.classes.names.index(str(keys["class"]))


def _kind(keys: Keys) -> ModelKind:
    return MODEL_KINDS[model_id(keys.get("model", NAIVE.id))]


def _rows(study: Study, keys: Keys) -> Measured:
    return _plain(study.data.y.sizes()[_class(study, keys)] if "class" in keys else study.data.labelled, WHOLE)


def _probability(study: Study, keys: Keys) -> Measured:
    found, k = study.query.solution, _class(study, keys)
    return _plain(float("nan")) if found.undefined else Measured(exp(found.log_proba[k]), chance(found.log_proba, k))


def _entry(study: Study, keys: Keys) -> Entry:
    words = [keys["word"]] if "word" in keys else []
    found = entries(study.model, keys["feature"], [_class(study, keys)], words, 10**6)
    return {entry.name: entry for entry in found}[str(keys.get("word", keys.get("value")))]


def _weight(study: Study, term: str | None) -> Measured:
    weights = Weights.of(study)
    return _plain(weights.naive(*study.classes.pair())[-1 if term is None else weights.labels.get_loc(term)])


def _estimate(study: Study, keys: Keys, name: str) -> Measured:
    return _plain(estimates(study.model, keys["feature"])[name][_class(study, keys)])


def _held_out(study: Study, keys: Keys) -> Predictions:
    return study.held_out.predictions(_kind(keys))


def _curve_error(study: Study, keys: Keys) -> Measured:
    curve = curve_of(study)
    errors = curve["error"][curve["model"] == _kind(keys).id]
    return _share(errors.iloc[{"fewest": 0, "most": -1}[keys["rows"]]])


def _copied(study: Study, keys: Keys) -> CopyTrial:
    return trials_of(study, _kind(keys))[study["copies"] - 1]


def _copied_probability(study: Study, keys: Keys) -> Measured:
    p = float(_copied(study, keys).proba(study.query.cells)[_class(study, keys)])
    return Measured(p, f"{p:.3f}")


def _correlation(study: Study, keys: Keys) -> Measured:
    """Within the class named, or else the one where the real rows have the strongest."""
    by_class = sampling.correlations(study)[keys["rows"]]
    return _plain(round(by_class[str(keys["class"])] if "class" in keys else by_class.iloc[0], 2), 2)


def _dependence(study: Study, keys: Keys) -> Measured:
    return _plain(dependence.measured(study).dependence.bits[dependence.chosen_pair(study)], 2)


def _em_accuracy(study: Study, keys: Keys) -> Measured:
    return _share(em.experiment(study).accuracy(em.round_in_view(study)))


def _costs(study: Study) -> Costs:
    return study.classes.costs or Costs.of({}, study.data.y.values)


def _threshold(study: Study, keys: Keys) -> Measured:
    threshold = _costs(study).threshold(_class(study, keys))
    return _plain(float("nan") if threshold is None else threshold)


def _mean_cost(study: Study, keys: Keys) -> Measured:
    result = _held_out(study, keys)
    saving = _costs(study).saving(result.log_proba, result.truth, result.weights)
    return _plain({"cost": saving.least_cost, "probability": saving.most_probable}[keys.get("by", "cost")])


MEASURES: dict[str, Callable[[Study, Keys], Measured]] = {
    "setting": lambda study, keys: _plain(study[keys["name"]], 6),
    "rows": _rows,
    "features": lambda study, keys: _plain(len(study.features.in_table_order), WHOLE),
    "prior": lambda study, keys: _plain(study.model.prior[_class(study, keys)]),
    "probability": _probability,
    "factors": lambda study, keys: _plain(len(study.query.solution.lines) - 1, WHOLE),
    "conditional": lambda study, keys: _plain(_entry(study, keys).probability),
    "count": lambda study, keys: _plain(_entry(study, keys).count, WHOLE),
    "u_hat": lambda study, keys: _plain(_entry(study, keys).count + _entry(study, keys).u, WHOLE),
    "weight": lambda study, keys: _weight(study, keys["term"]),
    "bias": lambda study, keys: _weight(study, None),
    "feature_weight": lambda study, keys: _plain(round(study.model.feature_weights_[keys["feature"]], 2)),
    "squares": lambda study, keys: _plain((study.model.weights().terms["role"] == "square").sum(), WHOLE),
    "mean": lambda study, keys: _estimate(study, keys, "mean"),
    "deviation": lambda study, keys: _estimate(study, keys, "standard deviation"),
    "parameters": lambda study, keys: _plain(study.models.counted.parameters(), WHOLE),
    "accuracy": lambda study, keys: _share(_held_out(study, keys).accuracy),
    "confidence": lambda study, keys: _share(_held_out(study, keys).mean_confidence),
    "log_loss": lambda study, keys: _plain(_held_out(study, keys).log_loss),
    "curve_error": _curve_error,
    "crossing": lambda study, keys: _plain(round(leads_of(study).crossing or 0) or inf, WHOLE),
    "copied_probability": _copied_probability,
    "copied_weight": lambda study, keys: _plain(_copied(study, keys).weight(*study.classes.pair())),
    "correlation": _correlation,
    "information": lambda study, keys: _plain(round(study.features.ranking[keys["feature"]], 2)),
    "dependence": _dependence,
    "unlabelled": lambda study, keys: _plain(len(em.experiment(study).unlabelled), WHOLE),
    "em_accuracy": _em_accuracy,
    "cost": lambda study, keys: _plain(_costs(study).as_mapping()[keys["class"]][keys["called"]], 6),
    "threshold": _threshold,
    "mean_cost": _mean_cost,
}


def measure(study: Study, name: str, keys: Keys) -> Measured:
    """One entry of a lesson's [numbers], with the step's choices and any that the entry sets itself."""
    try:
        return MEASURES[keys["of"]](study.having(**choices_of(keys.get("set", {}))), keys)
    except InputError:
        raise
    except (KeyError, ValueError, IndexError, TypeError, AttributeError) as error:
        unknown = message(
            "The lesson's number {name} cannot be worked out ({cause}); check its entry.",
            name=quoted(name),
            cause=str(error),
        )
        raise InputError(unknown, "data") from None
