"""A fitted model as a model file and back: strict and readable JSON, which is checked before it is believed."""

import codecs
import json
from dataclasses import fields, replace
from pathlib import Path
from typing import Any, cast

import msgspec
import numpy as np
import pandas as pd

from nbcore.coded.rows import Rows
from nbcore.costs import Costs
from nbcore.errors import InputError
from nbcore.export.saving import format as saved
from nbcore.export.saving.factors import Context, describe_factor, restore_factors
from nbcore.export.saving.features import describe_levels, describe_logistic, restore_levels, restore_logistic
from nbcore.export.saving.format import FORMAT, VERSION, ModelFile
from nbcore.export.saving.settings import (
    counted,
    describe_columns,
    describe_smoothing,
    describe_training,
    distinct,
    expect,
    plain,
    restore_arguments,
    shaped,
)
from nbcore.factors import IGNORE
from nbcore.factors.pair import Pair
from nbcore.factors.plan import used_columns
from nbcore.fitting.estimator import Classifier
from nbcore.logistic import LogisticRegression
from nbcore.messages import message, quoted
from nbcore.model import NaiveBayes
from nbcore.tables import Rules
from nbcore.usage import Training, Validation
from nbcore.utils.writing import user_path, whole_file

LINE = 110  # characters: an object or a list of lists that is no longer than this stays on one line


def model_text(model: Classifier) -> str:
    """The text of a fitted model's file.

    >>> from nbcore import NaiveBayes, load_example
    >>> json.loads(model_text(NaiveBayes().fit(*load_example("tennis"))))["model"]["class_counts"]
    [5, 9]
    """
    model._require_fit()
    return _laid_out(msgspec.to_builtins(describe_model(model))) + "\n"


def save_model(model: Classifier, path: str | Path) -> None:
    """Write a model's file. If that fails, any earlier file of the name is as it was."""
    content = model_text(model).encode(errors="backslashreplace")  # which is JSON's own way to write a lone surrogate
    with whole_file(path) as stream:
        stream.write(content)


def is_model(content: bytes) -> bool:
    """By its start, so that a damaged model file is not taken for a table.

    >>> is_model(b'{"format": "naive-bayes-lab model", "vers'), is_model(b"size,kind")
    (True, False)
    """
    start = content[:200].removeprefix(codecs.BOM_UTF8).lstrip()
    return start.startswith(b"{") and FORMAT.encode() in start


def load_model(source: str | Path | bytes) -> Classifier:
    """The model that `save` wrote, from a path or the file's bytes. Nothing in the file is run.

    It has the saved reading rules, threshold and costs as its `usage_`, and `predict` follows them.

    >>> from nbcore import NaiveBayes, load_example
    >>> text = model_text(NaiveBayes(alpha=0).fit(*load_example("scottish")))
    >>> load_model(text.encode()).predict_proba([[1, 0, 1, 1, 0]]).round(4)
    array([[0.1924, 0.8076]])
    """
    content = source if isinstance(source, bytes) else _content(source)
    try:
        parsed = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise (_damaged(error) if is_model(content) else _not_a_model()) from error
    if not isinstance(parsed, dict) or parsed.get("format") != FORMAT:
        raise _not_a_model()
    _check_version(parsed.get("version"))
    try:
        with np.errstate(over="raise", invalid="raise"):
            return restore_model(msgspec.convert(parsed, ModelFile))
    except (ValueError, ArithmeticError, msgspec.ValidationError) as error:
        raise _damaged(error) from error


def _content(path: str | Path) -> bytes:
    try:
        return user_path(path).read_bytes()
    except OSError as error:
        fields = {"path": quoted(path), "cause": error.strerror}
        fault = message("The model file {path} cannot be opened ({cause}). Check its name.", **fields)
        raise InputError(fault) from error


def _check_version(version: Any) -> None:
    if type(version) is not int or version < 1:
        raise _damaged(f"version: {version}")
    if version > VERSION:
        newer = message(
            "This model file has format version {version}, from a newer Naive Bayes Lab; this one reads up to "
            "version {known}. Upgrade it to use the model.",
            version=version,
            known=VERSION,
            id="model-newer",
        )
        raise InputError(newer)


def _not_a_model() -> InputError:
    return InputError(
        message("This is not a model file. Choose the JSON file that Naive Bayes Lab saved.", id="not-a-model")
    )


def _damaged(cause: Any) -> InputError:
    fault = message(
        "The model file is damaged ({cause}). Use another copy, or save the model again.",
        cause=str(cause)[:200],
        id="model-damaged",
    )
    return InputError(fault)


def _laid_out(value: Any, indent: str = "") -> str:
    """Indented, but with each list of numbers or words on one line, so that a table looks like one."""
    line = json.dumps(value, ensure_ascii=False, allow_nan=False)
    is_nested = isinstance(value, list) and any(isinstance(item, list | tuple | dict) for item in value[:1])
    if len(line) <= LINE or not (is_nested or isinstance(value, dict)):
        return line
    inner = indent + "  "
    if isinstance(value, dict):
        items = [f"{inner}{_laid_out(key)}: {_laid_out(item, inner)}" for key, item in value.items()]
    else:
        items = [inner + _laid_out(item, inner) for item in value]
    return "\n".join([line[0], ",\n".join(items), indent + line[-1]])


def describe_model(model: Any) -> saved.ModelFile:
    """All that a file holds of a fitted NaiveBayes or LogisticRegression."""
    usage = model.usage_
    target = getattr(model, "target_", "class")
    rules = usage.rules and usage.rules.only([*used_columns(model), target])
    validation = usage.validation and _describe_validation(usage.validation, model.classes_.tolist())
    table = _describe_table(usage.training)
    return saved.ModelFile(
        format=saved.FORMAT,
        version=saved.VERSION if validation or table else 1,
        class_column=plain(target),
        classes=[plain(name) for name in model.classes_.tolist()],
        class_edges=None if usage.class_edges is None else usage.class_edges.tolist(),
        merged=[(plain(part), plain(whole)) for part, whole in usage.merged.items()],
        threshold=usage.threshold and saved.Threshold(plain(usage.threshold[0]), usage.threshold[1]),
        costs=usage.costs and usage.costs.loss.tolist(),
        columns=describe_columns(model),
        model=describe_logistic(model) if isinstance(model, LogisticRegression) else _describe_naive_bayes(model),
        training=describe_training(model),
        validation=validation,
        table=table,
        reading=rules and rules.to_json(),
        notes=[str(note) for note in model.notes_],
    )


def _describe_validation(scores: Validation, classes: list[Any]) -> saved.Validation:
    find = None if scores.sought is None else plain(classes[scores.sought])
    return saved.Validation(counted(scores.confusion), scores.rows, cast(Any, scores.split), find)


def _describe_table(training: Training) -> saved.TrainingTable | None:
    histograms: Any = [describe_levels(bins) for bins in training.histograms]
    table = saved.TrainingTable(**vars(training) | {"histograms": histograms, "rows": counted(training.rows)})
    return None if table == saved.TrainingTable() else table


def _describe_naive_bayes(model: NaiveBayes) -> saved.NaiveBayes:
    smoothing = describe_smoothing(model.settings_, model.classes_.tolist())
    entries = [entry for factor in model.factors_ for entry in describe_factor(factor)]
    return saved.NaiveBayes(counted(model.class_counts_), smoothing, entries)


def restore_model(file: saved.ModelFile) -> Classifier:
    """The model that a file describes. Parts that contradict each other raise ValueError."""
    classes = distinct(file.classes, "classes", least=2)
    kind = NaiveBayes if isinstance(file.model, saved.NaiveBayes) else LogisticRegression
    arguments = restore_arguments(file)
    model: Any = kind(**{field.name: arguments[field.name] for field in fields(kind) if field.name in arguments})
    model.settings_ = model.settings()
    model.settings_.check()
    model.columns_ = [column.name for column in file.columns]
    model.classes_ = pd.Index(classes).to_numpy()
    model.target_ = file.class_column
    model.notes_ = list(file.notes)
    if isinstance(file.model, saved.NaiveBayes):
        _restore_naive_bayes(model, file.model)
    else:
        restore_logistic(model, file.model)
        _check_columns(model, [name for encoder in model.encoders_ for name in encoder.columns])
    blank = pd.DataFrame(np.full((1, len(model.columns_)), np.nan), columns=model.columns_)
    expect(not np.isnan(model.joint_log_likelihood(Rows.of(blank))).any(), "numbers that give no probability")
    return _with_usage(model, file)


def _restore_naive_bayes(model: NaiveBayes, entry: saved.NaiveBayes) -> None:
    class_counts = shaped(entry.class_counts, len(model.classes_))
    factors = restore_factors(entry.factors, Context(model.settings_, class_counts))
    _check_columns(model, [name for factor in factors if not isinstance(factor, Pair) for name in factor.columns])
    model._assemble(factors, class_counts)
    expect(all(name in model.owner_ for factor in factors for name in factor.columns), "a pair of unused columns")
    weights = {name: weight for name, weight in model.feature_weights_.items() if weight != 1}
    if weights and model.feature_weights is None:
        model.feature_weights = model.settings_.feature_weights = weights


def _check_columns(model: Classifier, read: list[Any]) -> None:
    families = model.settings_.families
    expect(all(families.get(name, IGNORE) != IGNORE for name in read), "a feature that is not among the columns")
    distinct(read, "features", least=0)


def _with_usage(model: Classifier, file: saved.ModelFile) -> Classifier:
    if file.reading is not None:
        msgspec.convert(file.reading, Rules)  # which checks the type of each field
    size = len(file.classes)
    model = model.using(
        like=file.reading,
        threshold=file.threshold and (file.threshold.predict, file.threshold.at),
        costs=None if file.costs is None else Costs(file.classes, shaped(file.costs, size, size)),
        class_edges=file.class_edges,
        merged=dict(file.merged),
    )
    if scores := file.validation:
        sought = None if scores.find is None else file.classes.index(scores.find)
        validation = Validation(shaped(scores.confusion, size, size), scores.rows, scores.split, sought)
        model.usage_ = replace(model.usage_, validation=validation)
    if table := file.table:
        named = {table.time, table.group, *(bins.column for bins in table.histograms)} - {None}
        expect(named <= set(model.columns_), "a table with other columns than the model's")
        histograms: Any = [restore_levels(bins) for bins in table.histograms]
        training = Training(**msgspec.structs.asdict(table) | {"histograms": histograms})
        model.usage_ = replace(model.usage_, training=training)
    return model
