"""A second file's columns in the training file's terms, with a count of all that the model cannot use."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from nbcore.advice.target import in_bins
from nbcore.coded.rows import LabelEncoded, Rows
from nbcore.encoders.bags import Words
from nbcore.encoders.meaning import Meaning, encoders_of, meanings, written_numbers
from nbcore.fitting.estimator import Classifier
from nbcore.tables import Rules
from nbcore.tables.cells.rule import Rule
from nbcore.tables.layout.header import match_names
from nbcore.usage import Usage
from nbcore.utils.arrays import Floats, Ints, Name

Ranges = Mapping[Name, tuple[float, float]]


def rules_of(model: Any) -> Rules:
    """How to read a file for a model: as its training file was read, if it had one, and as what it learnt requires."""
    rules = model.usage_.rules or Rules(dict.fromkeys(map(str, model.columns_), Rule()))
    if rules.sparse:
        return rules
    used = {name if name in rules.columns else str(name): meaning.rule for name, meaning in meanings(model).items()}
    return replace(rules, columns=rules.columns | used)


def match_columns(features: Sequence[Name], target: Name, given: Sequence[Name]) -> dict[Name, Name]:
    """For each training column that the file has, its name there."""
    wanted = [*features, target]
    if len(given) == len(features) and _are_numbered(given) and _are_numbered(wanted):
        return dict(zip(features, given, strict=True))  # without the class, the columns after it have moved up
    found = match_names(wanted, given)
    return {name: found[name] for name in wanted if name in found}


def repeated_rows(training: pd.DataFrame, frame: pd.DataFrame, found: Mapping[Name, Name]) -> int:
    """How many of a file's rows are training rows, in all the columns that it has of theirs."""

    def hashed(cells: pd.DataFrame) -> pd.Series:
        numbers = dict.fromkeys(cells.select_dtypes("number").columns, float)
        return pd.util.hash_pandas_object(cells.astype(numbers), index=False)

    return int(hashed(frame[list(found.values())]).isin(hashed(training[list(found)])).sum())


def _are_numbered(names: Sequence[Name]) -> bool:
    return set(names) == {f"column {i + 1}" for i in range(len(names))}


def match_levels(coded: LabelEncoded, levels: Sequence[Any]) -> Ints:
    """The position among the levels of each of a column's distinct values, or −1."""
    return np.array(list(map(Meaning(None, Rule(), levels).position, coded.values)), dtype=int)


def as_numbers(column: pd.Series) -> Floats:
    """NaN wherever a cell is not a finite number."""
    if column.dtype.kind in "iufb":
        numbers = column.to_numpy(dtype=float, na_value=np.nan)
    else:
        codes, values = pd.factorize(column.array)
        numbers = np.append(written_numbers(values.tolist()), np.nan)[codes]
    return np.where(np.isinf(numbers), np.nan, numbers)


def as_classes(column: pd.Series, usage: Usage) -> pd.Series:
    """A class column, in its bins if training's was cut into some."""
    if usage.class_edges is None:
        return column
    return in_bins(pd.Series(as_numbers(column), column.index), usage.class_edges).fillna(column.astype("str"))


def weights_of(frame: pd.DataFrame, usage: Usage, given: Floats | None) -> Floats | None:
    """The file's own row weights, times its frequencies if it has training's column of them."""
    if usage.training.frequency is None or usage.training.frequency not in frame:
        return given
    counts = as_numbers(frame[usage.training.frequency])
    return counts if given is None else counts * given


def read_features(
    model: Classifier, frame: pd.DataFrame, found: Mapping[Name, Name], ranges: Ranges
) -> tuple[Rows, Counter[tuple[str, Name]]]:
    """`found` names the file's column for each of the model's; the others are blank.

    The cells that need a word are counted by their kind and their column.
    """
    if isinstance(frame.dtypes.iloc[0], pd.SparseDtype) and found.keys() >= set(model.columns_):
        return Rows.of(frame[[found[name] for name in model.columns_]].set_axis(model.columns_, axis=1)), Counter()
    cells = {}
    tally: Counter[tuple[str, Name]] = Counter()
    by_column = meanings(model)
    for name in filter(by_column.__contains__, model.columns_):
        if name not in found:
            cells[name] = np.full(len(frame), np.nan)
            continue
        column, meaning = frame[found[name]], by_column[name]
        cells[name] = read = meaning.read(column)
        missing = int(pd.isna(read).sum())
        tally["gaps", name] = min(missing, int(column.isna().sum())) if meaning.rule.type == "number" else missing
        tally["words", name] = missing - tally["gaps", name]
        if meaning.levels is not None:
            tally["unseen", name] = len(frame) - missing - int(pd.Series(read).isin(meaning.levels).sum())
        elif meaning.rule.type == "number" and name in ranges:
            tally["far", name] = _far_outside(read, *ranges[name])
    rows = Rows.of(pd.DataFrame(cells, index=range(len(frame)), copy=False))
    for encoder in encoders_of(model):
        if isinstance(encoder, Words):
            tally["unknown", encoder.name] = _unknown_words(rows, encoder)
    return rows, +tally


def _far_outside(numbers: np.ndarray, low: float, high: float) -> int:
    """How many lie beyond training's range by more than its width."""
    return int(np.count_nonzero((numbers < low - (high - low)) | (numbers > high + (high - low))))


def _unknown_words(rows: Rows, vocabulary: Words) -> int:
    documents = vocabulary.documents(rows)
    single = np.array([" " not in word for word in documents.words.tolist()], dtype=bool)
    return int(documents.counts.sum(axis=0)[single & (vocabulary.items.get_indexer(documents.words) < 0)].sum())
