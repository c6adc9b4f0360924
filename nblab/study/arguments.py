"""Turns choices, which name everything as text, into the arguments of NaiveBayes."""

from collections.abc import Mapping
from typing import Any

from nbcore.rows import Rows
from nbcore.settings import Settings
from nblab.links.choices import Choices
from nblab.links.params import PARAMS
from nblab.study.dataset import Dataset
from nblab.study.fitting import fitting_model_choices
from nblab.study.model_kinds import CLASSIFIERS
from nblab.study.sources import Source

OF_THE_TREE = ("root", "penalty")


def model_arguments(choices: Choices, source: Source, data: Dataset) -> dict[str, Any]:
    """The arguments that differ from the defaults. A choice that does not fit the data is left out."""
    kind = CLASSIFIERS[choices["classifier"]]
    chosen = {name: choices[name] for name in choices if PARAMS[name].argument} | fitting_model_choices(choices, data)
    preset = {column: family for column, family in source.families.items() if column in data.columns}
    chosen["families"] = preset | (chosen.get("families") or {}) or None
    if chosen.get("prior"):
        chosen["prior"] = {label: chosen["prior"][str(label)] for label in data.y.values}
    if chosen.get("u"):
        chosen["u"] = {column: _by_level(levels, data.rows, column) for column, levels in chosen["u"].items()}
    if "ddof" in chosen:
        chosen["ddof"] = int(chosen["ddof"])
    if kind.tunes or not data.unlabelled:
        chosen["em"] = None
    if not kind.arguments.get("tan"):
        chosen |= dict.fromkeys(OF_THE_TREE)
    named = {str(PARAMS[name].argument): value for name, value in chosen.items()} | dict(kind.arguments)
    return {name: value for name, value in named.items() if value is not None and value != getattr(Settings, name)}


def _by_level(by_name: Mapping[str, float], rows: Rows, column: str) -> dict[Any, float]:
    levels = {str(value): value for value in rows.coded(column).values}
    return {levels.get(name, name): u for name, u in by_name.items()}
