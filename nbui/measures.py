"""The numbers that a lesson's text can ask for. Each takes a Lab and the keys that the lesson gives."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from nbcore import InputError
from nbcore.evaluation.learning import crossing
from nbcore.inspection.distributions import Entry, entries
from nbui.charts.style import LOGISTIC, NAIVE
from nbui.formats import chance, number, percent
from nbui.lab import Lab
from nbui.lesson_files import choices_of
from nbui.views import copies, dependence, held_out, learning, sampling
from nbui.views.terms import Weights

Keys = Mapping[str, Any]
Measured = tuple[float, str]  # the value, and how it is written


def _plain(x: float, digits: int = 3) -> Measured:
    return float(x), number(float(x), digits)


def _share(x: float) -> Measured:
    return float(x), percent(x)


def _class(lab: Lab, keys: Keys) -> int:
    return lab.names.index(str(keys["class"]))


def _probability(lab: Lab, keys: Keys) -> Measured:
    log_proba, k = lab.solution.log_proba, _class(lab, keys)
    return float(np.exp(log_proba[k])), chance(log_proba, k)


def _cell(lab: Lab, keys: Keys) -> Entry:
    found = entries(lab.model, keys["feature"], [_class(lab, keys)], [keys["word"]] if "word" in keys else [], 10**6)
    return {entry.name: entry for entry in found}[str(keys.get("word", keys.get("value")))]


def _weight(lab: Lab, term: str | None) -> Measured:
    weights = Weights.of(lab)
    return _plain(weights.naive(*lab.two_classes())[-1 if term is None else weights.labels.get_loc(term)])


def _error(lab: Lab, keys: Keys) -> Measured:
    curve = learning.curve_of(lab)
    return _share(curve["error"][curve["model"] == keys["model"]].iloc[{"fewest": 0, "most": -1}[keys["rows"]]])


def _copied(lab: Lab, keys: Keys) -> dict[str, Any]:
    return copies.copy_trials(lab, keys.get("model", NAIVE))[lab["copies"] - 1]


def _correlation(lab: Lab, keys: Keys) -> Measured:
    real, drawn = sampling.correlations(lab, sampling.sample(lab, lab["draws"]))
    return _plain(round({"real": real, "drawn": drawn}[keys["rows"]], 2), 2)


MEASURES: dict[str, Callable[[Lab, Keys], Measured]] = {
    "setting": lambda lab, keys: _plain(lab[keys["name"]], 6),
    "rows": lambda lab, keys: _plain(
        lab.data.y.sizes()[_class(lab, keys)] if "class" in keys else lab.data.labelled, 9
    ),
    "features": lambda lab, keys: _plain(len(lab.features), 9),
    "prior": lambda lab, keys: _plain(lab.model.prior[_class(lab, keys)]),
    "probability": _probability,
    "factors": lambda lab, keys: _plain(len(lab.solution.lines) - 1, 9),
    "conditional": lambda lab, keys: _plain(_cell(lab, keys).probability),
    "count": lambda lab, keys: _plain(_cell(lab, keys).count, 9),
    "u_hat": lambda lab, keys: _plain(_cell(lab, keys).count + _cell(lab, keys).u, 9),
    "weight": lambda lab, keys: _weight(lab, keys["term"]),
    "bias": lambda lab, keys: _weight(lab, None),
    "squares": lambda lab, keys: _plain((lab.model.weights().terms["role"] == "square").sum(), 9),
    "deviation": lambda lab, keys: _plain(
        lab.model.factor_of(keys["feature"]).estimates(keys["feature"])["standard deviation"][_class(lab, keys)]
    ),
    "parameters": lambda lab, keys: _plain(lab.counted.parameters(), 9),
    "accuracy": lambda lab, keys: _share(held_out.predictions(lab, keys.get("model", NAIVE)).accuracy),
    "confidence": lambda lab, keys: _share(held_out.predictions(lab, keys.get("model", NAIVE)).confidence.mean()),
    "curve_error": _error,
    "crossing": lambda lab, keys: _plain(round(crossing(learning.curve_of(lab), NAIVE, LOGISTIC)[1] or 0) or np.inf, 9),
    "copied_probability": lambda lab, keys: (p := float(_copied(lab, keys)["proba"][_class(lab, keys)]), f"{p:.3f}"),
    "copied_weight": lambda lab, keys: _plain(_copied(lab, keys)["weight"]),
    "correlation": _correlation,
    "information": lambda lab, keys: _plain(round(lab.ranking[keys["feature"]], 2)),
    "dependence": lambda lab, keys: _plain(dependence.measured(lab)[1].bits[dependence.chosen_pair(lab)], 2),
}


def measure(lab: Lab, name: str, keys: Keys) -> Measured:
    """One entry of a lesson's [numbers], with the step's choices and any that the entry sets itself."""
    try:
        return MEASURES[keys["of"]](lab.having(**choices_of(keys["set"])) if "set" in keys else lab, keys)
    except (KeyError, ValueError, IndexError, TypeError) as error:
        raise InputError(
            f"The lesson's number “{name}” cannot be worked out ({error}); check its entry.", "data"
        ) from None
