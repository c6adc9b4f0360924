"""A model of more rows, with every choice of an earlier one: from tables at once, or from batches of any number."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from nbcore.coded.classes import coded_classes, labels
from nbcore.coded.rows import LabelEncoded, Rows
from nbcore.encoders.levels import Switch
from nbcore.encoders.meaning import Meaning, encoders_of, meanings
from nbcore.errors import InputError
from nbcore.evaluation.scores import Predictions, top_threshold
from nbcore.evaluation.splits import Split, honest_split
from nbcore.evaluation.validation import cross_validate
from nbcore.export.drift import histograms, numeric_columns
from nbcore.export.matching import as_classes, match_columns, weights_of
from nbcore.factors import IGNORE
from nbcore.factors.kernel import Kernel
from nbcore.factors.plan import used_columns
from nbcore.fitting.estimator import Classifier
from nbcore.fitting.tally import Tally
from nbcore.messages import listed, message, quoted
from nbcore.model import NaiveBayes
from nbcore.tables import Rules, Table
from nbcore.tables.cells.columns import span_of
from nbcore.tables.cells.rule import Rule
from nbcore.usage import Usage, Validation, checked_threshold
from nbcore.utils.arrays import Floats, Ints, Name, sample_every_class, sample_rows
from nbcore.utils.progress import Progress, part_of, quiet

FOLDS = 10
MAX_VALIDATED_ROWS = 20_000
KERNEL_STEPS = 100  # to a bandwidth, at least: a kernel keeps every value, so a stream's values are rounded


def validation_of(result: Predictions, usage: Usage, split: Split, sought: int | None) -> Validation:
    """Held-out predictions as a model file keeps them, with each row called as the model will call it."""
    threshold = checked_threshold(result.classes, usage.threshold) if usage.threshold else None
    if threshold and usage.training.top:  # the folds' models may need another threshold to flag as many
        threshold = threshold[0], top_threshold(result, threshold[0], usage.training.top)
    decided = replace(result, threshold=threshold, costs=usage.costs)
    rows = len(result.by_group(result.scored_weights, result.scored))
    return Validation(decided.confusion().astype(float), rows, split.kind, sought)


def joined(tables: Sequence[Table]) -> Table:
    """The rows of all, which were read like the first and have its columns."""
    first = tables[0]
    if len(tables) == 1:
        return first
    frame = pd.concat([table.frame.reindex(columns=first.frame.columns) for table in tables], ignore_index=True)
    frame.attrs = first.frame.attrs
    weights = None
    if any(table.weights is not None for table in tables):
        weights = np.concatenate([np.ones(len(t.frame)) if t.weights is None else t.weights for t in tables])
    notes = [note for table in tables for note in table.notes]
    rules = _widened(first.rules, frame)
    return replace(first, frame=frame, notes=notes, rules=rules, weights=weights, matrix=None, written=None)


def require_columns(table: Table, needed: Iterable[Name], file: str) -> None:
    """Refuse rows to learn from that lack a column, which would pass for missing values."""
    if missing := [name for name in needed if name not in table.frame]:
        fault = message(
            "{file} lacks {names}. Add that, with empty cells where the values are not known.",
            file=quoted(file),
            names=listed(map(quoted, missing)),
        )
        raise InputError(fault)


def named_for(model: Classifier, table: Table, file: str) -> Table:
    """A table to learn from, under the model's own names for its columns."""
    target, frequency = vars(model)["target_"], model.usage_.training.frequency
    found = match_columns(model.columns_, target, list(table.frame.columns))
    table = replace(table, frame=table.frame.rename(columns={given: own for own, given in found.items()}))
    require_columns(table, [*used_columns(model), target, *([] if frequency is None else [frequency])], file)
    return table


def rows_for(model: Classifier, table: Table) -> tuple[pd.DataFrame, LabelEncoded]:
    """The features and the classes of a table from `named_for`, spelt as the model knows them."""
    usage, classes = model.usage_, model.classes_.tolist()
    X = table.frame.reindex(columns=model.columns_)
    for name, meaning in ({} if table.is_sparse else meanings(model)).items():
        X[name] = meaning.read(X[name])
    given = LabelEncoded.of(as_classes(table.frame[vars(model)["target_"]], usage))
    known = [*classes, *usage.merged]
    places = map(Meaning(None, Rule(), known).position, given.values)
    names = [
        own if at < 0 else usage.merged.get(known[at], known[at]) for own, at in zip(given.values, places, strict=True)
    ]
    renamed = LabelEncoded.of(pd.Series([*names, None], dtype=object))
    return X, coded_classes(renamed[given.codes], len(X), weights_of(table.frame, usage, table.weights))


def refitted(old: Classifier, table: Table, progress: Progress = quiet) -> Classifier:
    """A model of this table, from `named_for`, with the old one's settings, reading rules and way to decide.

    What tuning chose is kept, and not chosen again. The scores are cross-validated anew, by the honest split.

    >>> from nbcore import load_example
    >>> X, y = load_example("tennis")
    >>> new = refitted(NaiveBayes(alpha=2).fit(X[:5], y[:5]), Table(X.join(y)))
    >>> new.alpha, new.class_counts_.tolist()
    (2, [5.0, 9.0])
    """
    X, y = rows_for(old, table)
    rows, y = Rows.of(X), labels(y, len(X))
    usage = old.usage_.for_more_rows(y.values)
    if usage.training.group is not None:
        y = replace(y, groups=rows.coded(usage.training.group).codes.astype(np.intp))
    settings = vars(old.settings_) | {"families": _widened_families(old, X)}
    kind: Any = NaiveBayes if isinstance(old, NaiveBayes) else type(old)
    arguments = {name: settings.get(name, getattr(old, name)) for name in kind().get_params()}
    model = kind(**arguments).fit(rows, y, progress=part_of(progress, 0, 2))
    model.target_ = vars(old)["target_"]

    how = usage.training
    repeats = how.frequency is not None and y.weights is not None and not (y.weights % 1).any()
    picked = _cases(y) if repeats else _rows_that_count(y)
    sample, truth = rows.take(picked), replace(y, weights=None)[picked] if repeats else y[picked]
    training = replace(
        how, histograms=histograms(numeric_columns(model), sample, truth), rows=float(truth.totals().sum())
    )
    rules = _widened(usage.rules or table.rules, table.frame)
    model.usage_ = usage = replace(usage, rules=rules, training=training)

    split = Split() if how.at_random else honest_split(rows, y, how.time, how.group, repeats)
    with suppress(InputError):  # where no rows can be held out, there are no scores to keep
        folds = split[picked].folds(FOLDS, truth)
        result = cross_validate(kind(**arguments), sample, truth, folds, progress=part_of(progress, 1, 2))
        if usage.threshold and how.top:
            # Early periods' models know little and stay near the prior, so the threshold's folds ignore time.
            mixed = replace(split, time=None)[picked].folds(FOLDS, truth)
            spread = cross_validate(kind(**arguments), sample, truth, mixed) if folds.forward else result
            sought = usage.threshold[0]
            usage = replace(usage, threshold=(sought, top_threshold(spread, y.values.index(sought), how.top)))
        model.usage_ = replace(usage, validation=validation_of(result, usage, split, _sought(old, y)))
    return model


def _rows_that_count(y: LabelEncoded) -> Ints:
    known = np.flatnonzero((y.codes >= 0) & (True if y.weights is None else y.weights > 0))
    return known[sample_every_class(y.codes[known], MAX_VALIDATED_ROWS)]


def _cases(y: LabelEncoded) -> Ints:
    """Each row as often as its frequency says, or a sample of those cases."""
    assert y.weights is not None
    ends = np.where(y.codes >= 0, y.weights, 0).cumsum()
    return ends.searchsorted(sample_rows(int(ends[-1]), MAX_VALIDATED_ROWS), "right")


def _widened_families(old: Classifier, X: pd.DataFrame) -> Mapping[Name, str]:
    """A yes/no column with a third value has levels, which is the same model for two."""
    switches = [encoder.column for encoder in encoders_of(old) if isinstance(encoder, Switch)]
    return old.settings_.families | {name: "categorical" for name in switches if X[name].nunique() > 2}


def _sought(old: Classifier, y: LabelEncoded) -> int | None:
    usage = old.usage_
    if usage.validation and usage.validation.sought is not None:
        name = old.classes_.tolist()[usage.validation.sought]
    elif usage.threshold:
        name = usage.threshold[0]
    else:
        return int(y.totals().argmin()) if len(y.values) == 2 else None
    return y.values.index(name) if name in y.values else None


def recounted(model: NaiveBayes, batches: Iterable[Table]) -> NaiveBayes:
    """The model of all these rows, from `named_for`, with the families, bins and weights of one of a sample.

    It keeps the sample's validated scores and histograms.
    """
    settings, usage, rules = model.settings_, model.usage_, model.usage_.rules
    weights = None if settings.feature_weights is None else model.feature_weights_
    left_out = {name: IGNORE for name in model.columns_ if name not in model.owner_}
    families = settings.families | left_out
    # A rare third value may have missed the sample, so yes/no columns are counted as levels until all are seen.
    switches = [encoder.column for encoder in encoders_of(model) if isinstance(encoder, Switch)]
    tally = Tally(
        replace(settings, feature_weights=weights, families=families | dict.fromkeys(switches, "categorical"))
    )
    tally.cut_like(model.factors_)
    steps = _kernel_steps(model)
    for table in _one_ahead(batches):
        X, y = rows_for(model, table)
        for name, step in steps.items():
            X[name] = (X[name] / step).round() * step
        tally.add(Rows.of(X), y)
        rules = rules and _widened(rules, table.frame)
    wider = {name: "categorical" for name in switches if len(tally.levels(name).values) > 2}
    tally.settings = replace(tally.settings, families=families | wider)
    whole = model.of_tally(tally)
    whole.settings_ = replace(whole.settings_, feature_weights=settings.feature_weights)
    validation = usage.validation if tally.classes == model.classes_.tolist() else None
    whole.usage_ = replace(usage, rules=rules, validation=validation)
    return whole


def _one_ahead(batches: Iterable[Table]) -> Iterator[Table]:
    """Another thread reads each batch while the one before it is counted."""
    waiting = iter(batches)
    with ThreadPoolExecutor(1) as reader:
        coming = reader.submit(next, waiting, None)
        while (table := coming.result()) is not None:
            coming = reader.submit(next, waiting, None)
            yield table


def _kernel_steps(model: NaiveBayes) -> dict[Name, float]:
    return {
        name: 2.0 ** np.floor(np.log2(min(own.bandwidth for own in bumps) / KERNEL_STEPS))
        for factor in model.factors_
        if isinstance(factor, Kernel)
        for name, bumps in zip(factor.columns, factor.bumps, strict=True)
    }


def _widened(rules: Rules, frame: pd.DataFrame) -> Rules:
    """With ranges that take in these rows too."""

    def widened(name: Name, span: tuple[float, float]) -> Rule:
        x: Floats = frame[name].to_numpy(dtype=float, na_value=np.nan)
        return replace(rules.columns[name], span=span_of(np.append(x, span)))

    ranges = {name: span for name, span in rules.ranges.items() if name in frame and frame[name].dtype.kind in "iuf"}
    return replace(rules, columns=rules.columns | {name: widened(name, span) for name, span in ranges.items()})
