"""A model's settings, and single values and arrays, on their way into a model file and out of it."""

from collections.abc import Sequence
from math import isfinite
from typing import Any

import msgspec
import numpy as np

from nbcore.coded.tokens import stop_list
from nbcore.errors import InputError
from nbcore.export.saving import format as saved
from nbcore.factors import FAMILIES, IGNORE
from nbcore.messages import message, quoted
from nbcore.settings import DEFAULT_BINS, OF_COLUMNS, Settings
from nbcore.utils.arrays import Floats

# The settings that a file holds: with its columns, with its factors, and under their own names.
SUPPORTED = {
    *OF_COLUMNS, "gap_levels",
    "feature_weights", "pairs",
    *saved.Smoothing.__struct_fields__, *saved.Training.__struct_fields__,
}  # fmt: skip


def describe_columns(model: Any) -> list[saved.Column]:
    """Each training column, with the settings that concern it."""
    settings: Settings = model.settings_
    text, gap_levels = set(settings.text), set(settings.gap_levels or ())
    return [
        saved.Column(
            plain(name), str(settings.families[name]), name in text, name in gap_levels, plain(settings.bins_of(name))
        )
        for name in model.columns_
    ]


def describe_training(model: Any) -> saved.Training:
    """The settings that no prediction depends on."""
    arguments = model.get_params() | vars(model.settings_)
    arguments["fitted_weights"] = isinstance(model.settings_.feature_weights, str)
    if not isinstance(model.settings_.stop_words, str):
        arguments["stop_words"] = list(stop_list(model.settings_.stop_words)) or None
    return saved.Training(**_fields(saved.Training, arguments))


def describe_smoothing(settings: Settings, classes: list[Any]) -> saved.Smoothing:
    """The settings that turn counts into probabilities."""
    for name in settings.beyond(SUPPORTED):
        raise InputError(message("A model file cannot hold the setting {name}; leave it out.", name=name), name)
    prior = settings.class_prior
    pseudo_counts = [
        saved.PseudoCount(plain(column), plain(level), plain(alpha))
        for column, by_level in (settings.level_alpha or {}).items()
        for level, alpha in by_level.items()
    ]
    listed = {
        "class_prior": None if prior is None else [float(prior[name]) for name in classes],
        "level_alpha": pseudo_counts,
        "ddof": int(settings.ddof),
    }
    return saved.Smoothing(**_fields(saved.Smoothing, vars(settings) | listed))


def _fields(part: type[saved.Part], arguments: dict[str, Any]) -> dict[str, Any]:
    """The arguments that a part of the file has, as Python's own types."""
    found = {}
    for field in msgspec.structs.fields(part):
        value = arguments.get(field.name, field.default)
        value = value.item() if isinstance(value, np.generic) else value
        if field.type is bool:
            value = bool(value)
        found[field.name] = field.default if value == field.default else value
    return found


def restore_arguments(file: saved.ModelFile) -> dict[str, Any]:
    """The arguments of either model, by name, with every guess settled."""
    columns = file.columns
    distinct([column.name for column in columns], "columns", least=0)
    expect({column.family for column in columns} <= {*FAMILIES, IGNORE}, "an unknown family")
    arguments = msgspec.structs.asdict(file.training)
    arguments["families"] = {column.name: column.family for column in columns}
    arguments["text"] = [column.name for column in columns if column.text]
    arguments["gap_levels"] = [column.name for column in columns if column.gap_level]
    bins = {column.bins for column in columns} or {DEFAULT_BINS}
    arguments["bins"] = bins.pop() if len(bins) == 1 else {column.name: column.bins for column in columns}
    if isinstance(file.model, saved.NaiveBayes):
        arguments |= _smoothing_arguments(file.model.smoothing, file.classes)
        arguments["feature_weights"] = "fit" if file.training.fitted_weights else None
        pairs = [entry for entry in file.model.factors if isinstance(entry, saved.Pair)]
        arguments["pairs"] = {(pair.first.column, pair.second.column): pair.weight for pair in pairs} or None
    return arguments


def _smoothing_arguments(smoothing: saved.Smoothing, classes: list[Any]) -> dict[str, Any]:
    arguments = msgspec.structs.asdict(smoothing)
    if smoothing.class_prior is not None:
        prior = shaped(smoothing.class_prior, len(classes)).tolist()
        arguments["class_prior"] = dict(zip(classes, prior, strict=True))
    by_column: dict[Any, dict[Any, float]] = {}
    for pseudo_count in smoothing.level_alpha:
        by_column.setdefault(pseudo_count.column, {})[pseudo_count.level] = pseudo_count.alpha
    return arguments | {"level_alpha": by_column or None}


def plain(value: Any) -> Any:
    """A name, class or level as JSON has it. One that JSON would turn into something else is refused.

    >>> plain(np.int64(3))
    3
    """
    value = value.item() if isinstance(value, np.generic) else value
    if isinstance(value, str):
        return str(value)
    if isinstance(value, int) or (isinstance(value, float) and isfinite(value)):
        return value
    unfit = message(
        "The name or level {value} is neither text nor a finite number; turn it into text, and fit the model again.",
        value=quoted(value),
    )
    raise InputError(unfit)


def counted(counts: Any) -> Any:
    """Counts as nested lists, without a decimal point if all are whole.

    >>> counted(np.array([2.0, 3.0])), counted(np.array([2.0, 0.5]))
    ([2, 3], [2.0, 0.5])
    """
    counts = np.asarray(counts, dtype=float)
    is_whole = not (counts % 1).any() and counts.max(initial=0) < 2**53
    return (counts.astype(np.int64) if is_whole else counts).tolist()


def shaped(numbers: Any, *shape: int) -> Floats:
    """Nested lists as an array, which must have this shape."""
    array = np.array(numbers, dtype=float)
    expect(array.shape == shape, f"a list of shape {array.shape} where {shape} is expected")
    return array


def distinct(values: Sequence[Any], what: str, least: int = 1) -> list[Any]:
    """The values, which must all differ."""
    expect(len(set(values)) == len(values) >= least, f"repeated or too few {what}")
    return list(values)


def expect(holds: Any, fault: str) -> None:
    """Raise the ValueError that `load_model` reports as damage."""
    if not holds:
        raise ValueError(fault)
