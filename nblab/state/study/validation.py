"""Validate the link parameters that name columns, classes or rows against the dataset."""

from collections.abc import Collection, Mapping
from typing import Any

from nbcore import InputError
from nbcore.coded.kinds import Kind
from nbcore.prior import class_prior
from nbcore.settings import Settings
from nblab.state.links.choices import Choices
from nblab.state.study.dataset import Dataset

MAX_U = 1e9
MAX_COST = 1e12


def fitting_model_choices(choices: Choices, data: Dataset) -> dict[str, Any]:
    """The valid part of each model setting that was chosen, or None if no part is valid."""
    columns = data.columns
    kept: dict[str, Any] = {}
    if "families" in choices:
        families = choices["families"].items()
        kept["families"] = {c: family for c, family in families if c in columns and family in data.families_for(c)}
    if "gap_levels" in choices:
        kept["gap_levels"] = choices.pick_many("gap_levels", columns)
    if "u" in choices:
        kept["u"] = {c: u for c, u in choices["u"].items() if c in columns and _are_amounts(u)}
    if "root" in choices:
        kept["root"] = choices["root"] if data.kinds.get(choices["root"], Kind.TEXT) != Kind.TEXT else None
    if "prior" in choices:
        kept["prior"] = choices["prior"] if _is_prior(choices["prior"], data) else None
    return {name: value or None for name, value in kept.items()}


def fitting_names(choices: Choices, data: Dataset) -> dict[str, Any]:
    """The valid part of each choice that only says what is in view."""
    classes = [str(label) for label in data.y.values]
    columns = data.columns
    kept: dict[str, Any] = {}
    for name in ("class", "for", "against", "find"):
        kept[name] = choices[name] if choices[name] in classes else None
    kept["feature"] = choices["feature"] if choices["feature"] in data.frame.columns else None
    kept["classes"] = choices.pick_many("classes", classes) or None
    kept["features"] = choices.pick_many("features", columns) or None
    kept["pair"] = choices["pair"] if len(choices.pick_many("pair", columns)) == 2 else None
    cell = choices["cell"] or []
    kept["cell"] = cell if len(cell) == 2 and set(cell) <= set(classes) else None
    kept["costs"] = fitting_costs(choices["costs"] or {}, classes) or None
    kept |= {name: choices[name] if choices[name] in columns else None for name in ("time", "group")}
    kept["row"] = choices["row"] if data.has_row(choices["row"]) else None
    return {name: value for name, value in kept.items() if name in choices}


def fitting_costs(costs: Mapping[str, Mapping[str, float]], classes: Collection[str]) -> dict[str, dict[str, float]]:
    """The costs that are between two of these classes, and of a size that can be added up."""
    kept = {
        truth: {said: cost for said, cost in row.items() if said in classes and abs(cost) <= MAX_COST}
        for truth, row in costs.items()
        if truth in classes
    }
    return {truth: row for truth, row in kept.items() if row}


def _are_amounts(by_level: Mapping[str, float]) -> bool:
    return all(0 <= u <= MAX_U for u in by_level.values())


def _is_prior(prior: Mapping[str, float], data: Dataset) -> bool:
    try:
        class_prior(data.y.sizes().astype(float), [str(label) for label in data.y.values], Settings(class_prior=prior))
    except InputError:
        return False
    return True
