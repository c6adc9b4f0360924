"""A table with its class column chosen: its rows, how often each counts, and how many of them slow work may use."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from nbcore import InputError
from nbcore.advice.target import class_column, wants_bins
from nbcore.coded.classes import labels
from nbcore.coded.kinds import Kind, kind_of
from nbcore.coded.rows import LabelEncoded, Rows
from nbcore.coded.tokens import is_chinese
from nbcore.evaluation.bounded_logistic import MAX_LOGISTIC_WEIGHTS
from nbcore.evaluation.splits import Folds, Split, honest_split
from nbcore.factors import IGNORE
from nbcore.factors.plan import suitable
from nbcore.tuning.families import MAX_REREAD_COLUMNS
from nbcore.utils.arrays import Floats, Ints, sample_every_class, sample_rows
from nblab.state.study.cache import Memo, cached, cached_property
from nblab.state.study.sources import Source

DEFAULT_CLASS_BINS = 3
SMALL_TABLE = 100_000  # cells; more results are kept for such a table

MAX_ROW_FREQUENCY = 1e12

USUAL_ROWS = (2000, 20_000)
MAX_SAMPLE_WORK = 8_000_000  # rows × cost × classes
MAX_SAMPLE_CELLS = 4_000_000  # rows × cost, which lets a sample of very wide rows be smaller than usual
MIN_SAMPLE_ROWS = 300
MAX_COUNTED_CELLS = 20_000_000  # rows × cost, for the one fit that is scored beyond the sample
SCORE_COST = 8  # of a row's posterior
SPARSE_COST = 3  # of a word, or of a sparse matrix's cell
BYTES_A_WORD = 6
GLANCE = 200  # rows
PARAMETER_COST = 40
COLUMN_COST = 300  # of handling a column at all, however few its rows
COSTLY_FIT = 3_000_000  # from which an experiment is repeated less often
TUNING_FOLDS = {1_500_000: 3, 500_000: 5}  # from each cost of a fit
SEARCH_COST = 15_000  # of trying each way to read a column of numbers
MAX_TUNING_WORK = 20_000_000  # for tuning in every fold, and once on the whole table


@dataclass(frozen=True, eq=False)
class Dataset:
    """The features and the class, with a memo for all that is computed from them."""

    frame: pd.DataFrame  # the features, and the class column as it was read
    target: str
    rows: Rows
    y: LabelEncoded
    bins: int | None  # that a numeric class column was cut into
    edges: Any
    memo: Memo
    repeats: bool = False  # whether a row of weight w is w cases, which folds and samples may part
    reserved: Floats | None = None  # each row's weight in the test split, which `y` lacks
    merged: Mapping[str, str] = field(default_factory=dict)  # a class of the table, and the class that it counts as
    chosen_split: Split | None = None  # in place of the one that the rows call for

    @cached_property
    def columns(self) -> pd.Index:
        """The features' names."""
        return self.frame.columns.drop(self.target)

    @cached_property
    def X(self) -> pd.DataFrame:
        """The features. Few views need them as a frame, which costs a kilobyte for each column of a sparse table."""
        return self.frame.drop(columns=self.target)

    @cached_property
    def kinds(self) -> dict[str, Kind]:
        """What each column holds."""
        if self.rows.is_sparse:
            return dict.fromkeys(self.rows.names, Kind.NUMBER)
        return {name: kind_of(self.rows, name) for name in self.rows.names}

    @cached_property
    def row_cost(self) -> float:
        """How much work one of its rows is."""
        return row_cost(self.rows, self.kinds)

    @cached_property
    def _suitable(self) -> dict[str, list[str]]:
        return {}

    @cached_property
    def has_chinese_text(self) -> bool:
        """Whether a column holds texts in Chinese."""
        return any(kind is Kind.TEXT and is_chinese(self.X[name]) for name, kind in self.kinds.items())

    def families_for(self, column: str) -> list[str]:
        """The families that can model a column."""
        if column not in self._suitable:
            try:
                self._suitable[column] = suitable(self.rows, column, self.kinds[column])
            except InputError:  # a column with 1e308 can still be left out
                self._suitable[column] = [IGNORE]
        return self._suitable[column]

    @cached_property
    def labelled(self) -> int:
        """How many rows have a class and count; with frequencies, how many cases they stand for."""
        return int(self._cases.sum())

    @cached_property
    def _cases(self) -> Ints:
        known = (self.y.codes >= 0).astype(np.int64)
        if self.y.weights is None:
            return known
        return known * (self.y.weights.astype(np.int64) if self.repeats else self.y.weights > 0)

    @cached_property
    def unlabelled(self) -> int:
        """How many rows have no class."""
        return len(self._without_class)

    @cached_property
    def _without_class(self) -> Ints:
        unknown = self.y.codes < 0
        return np.flatnonzero(unknown if self.y.weights is None else unknown & (self.y.weights > 0))

    @cached_property
    def picked(self) -> Ints:
        """The rows for all that is slower than counting: those with a class, or a seeded sample with every class.

        With frequencies, a row is there once for each of its cases.
        """
        known = np.flatnonzero(self._cases)
        most = sample_size(self.row_cost, len(self.y.values))
        if not self.repeats:
            return known[sample_every_class(self.y.codes[known], most)]
        ends = self._cases[known].cumsum()
        firsts = ends[np.unique(self.y.codes[known], return_index=True)[1]] - 1
        return known[ends.searchsorted(np.union1d(sample_rows(int(ends[-1]), most), firsts), "right")]

    @cached_property
    def sample(self) -> tuple[Rows, LabelEncoded]:
        """The picked rows, and their classes."""
        y = self.y[self.picked]
        if self.repeats or (y.weights is not None and (y.weights == 1).all()):
            y = replace(y, weights=None)
        whole = np.array_equal(self.picked, np.arange(len(self.rows)))
        return (self.rows if whole else self.rows.take(self.picked)), y

    @cached_property
    def split(self) -> Split:
        """Which of the table's rows are held out together."""
        return self.chosen_split or honest_split(self.rows, self.y, frequencies=self.repeats)

    def folds(self, folds: int | str, seed: int) -> Folds:
        """Of the sample. Every score of the app is on these."""
        return self.split[self.picked].folds(folds, self.sample[1], seed)

    @cached_property
    def visible(self) -> Ints:
        """The rows that a page may show: all but those that are wholly in the test split."""
        if self.reserved is None or self.y.weights is None:
            return np.arange(len(self.rows))
        return np.flatnonzero((self.reserved == 0) | (self.y.weights > 0))

    def has_row(self, number: int | None) -> bool:
        """Whether a row, counted from 1, may be shown."""
        return number is not None and number - 1 in self.visible

    @cached_property
    def sample_with_unlabelled(self) -> tuple[Rows, LabelEncoded]:
        """The sample, and after it the rows without a class, or a seeded sample of them, for EM."""
        unknown = self._without_class
        most = max(len(self.picked), USUAL_ROWS[0])
        positions = np.concatenate([self.picked, unknown[sample_rows(len(unknown), most)]])
        y = self.y[positions]
        if self.repeats and y.weights is not None:
            y.weights[: len(self.picked)] = 1
        return self.rows.take(positions), y

    def row(self, number: int) -> dict[str, Any]:
        """The cells of a row, counted from 1, without its missing values."""
        if self.rows.is_sparse:
            values = self.rows.take(np.array([number - 1])).signed(self.rows.names).toarray()[0]
            return dict(zip(self.rows.names, values.tolist(), strict=True))
        values = self.frame.iloc[number - 1 : number].to_numpy(dtype=object)[0]
        values = np.delete(values, self.frame.columns.get_loc(self.target))
        cells = {
            name: cell.item() if isinstance(cell, np.generic) else cell
            for name, cell in zip(self.rows.names, values, strict=True)
        }
        return {name: cell for name, cell in cells.items() if not pd.isna(cell)}


@cached()
def has_many_values(source: Source, target: str) -> bool:
    """Whether a class column is a measurement, which is better cut into bins."""
    return wants_bins(source.frame[target])


@cached()
def dataset_of(source: Source, target: str, bins: int | None, merge: Mapping[str, str] | None = None) -> Dataset:
    """The table with this class column. `bins` cuts a numeric one: None if it has many values, 0 never."""
    frame = source.frame
    if bins is None and has_many_values(source, target):
        bins = DEFAULT_CLASS_BINS
    bins = max(bins, 2) if bins and frame[target].dtype.kind in "iuf" else None
    column, edges = class_column(frame[target], bins)
    memo = Memo(24 if frame.size < SMALL_TABLE else 6)
    y, merged = merge_classes(labels(column, len(frame)), merge or {})
    if source.table.matrix is not None and target == frame.columns[-1]:
        rows = Rows(source.table.matrix, frame.columns[:-1])
    else:
        rows = Rows.of(frame.drop(columns=target))
    return Dataset(frame, target, rows, y, bins, edges, memo, merged=merged)


def merge_classes(y: LabelEncoded, merge: Mapping[str, str]) -> tuple[LabelEncoded, dict[str, str]]:
    """The classes after merging, and the part of `merge` that fits: no chains, and two classes left.

    >>> merge_classes(labels(["a", "b", "c"], 3), {"c": "a", "z": "a"})[1]
    {'c': 'a'}
    """
    place = {str(value): k for k, value in enumerate(y.values)}
    merged = {part: whole for part, whole in merge.items() if part in place and whole in place and whole not in merge}
    if not merged or len(place) - len(merged) < 2:
        return y, {}
    codes = np.array([*(place[merged.get(name, name)] for name in place), -1], dtype=y.codes.dtype)
    return LabelEncoded(codes[y.codes], y.values, y.weights).compact(), merged


def is_frequency(column: pd.Series) -> bool:
    """Whether every cell could say how often its row occurs.

    >>> is_frequency(pd.Series([3, 0, 12])), is_frequency(pd.Series([3, -1])), is_frequency(pd.Series([3, None]))
    (True, False, False)
    """
    if column.dtype.kind not in "iuf":
        return False
    numbers = column.to_numpy(dtype=float, na_value=np.nan)
    return bool(((numbers >= 0) & (numbers <= MAX_ROW_FREQUENCY)).all() and numbers.any())


@cached()
def frequency_columns(source: Source) -> list[str]:
    """The columns that can be chosen as frequencies."""
    if source.table.is_sparse or source.frame.shape[1] < 2:
        return []
    return [name for name, column in source.frame.items() if is_frequency(column)]


class Holding(NamedTuple):
    """What the visitor said about how rows are held out."""

    test: bool = False
    at_random: bool = False
    time: str | None = None
    group: str | None = None


def weighed(source: Source, data: Dataset, frequency: str | None, holding: Holding) -> Dataset:
    """The dataset with its rows' weights and its split. Without any, it is the same dataset."""
    if frequency is None and not any(holding) and source.table.weights is None:
        return data
    return _weighed(source, data, frequency, holding)


@cached()
def _weighed(source: Source, data: Dataset, frequency: str | None, holding: Holding) -> Dataset:
    weights = source.table.weights
    repeats = False
    if frequency is not None:
        counts = data.X[frequency].to_numpy(dtype=float)
        weights = counts if weights is None else counts * weights
        repeats = not (weights % 1).any()
        rows = Rows.of(data.X.drop(columns=frequency))
        data = replace(data, frame=data.frame.drop(columns=frequency), rows=rows)
    y = _without_empty_classes(labels(data.y, len(data.y), weights))
    time, group = (name if name in data.columns else None for name in (holding.time, holding.group))
    split = Split() if holding.at_random else honest_split(data.rows, y, time, group, repeats)
    if split.kind == "groups":
        y = replace(y, groups=split.groups)
    reserved = None
    if holding.test:
        reserved = split.reserved(y, repeats)
        y = replace(y, weights=(1 if y.weights is None else y.weights) - reserved)
    return replace(data, y=y, memo=Memo(data.memo.size), repeats=repeats, reserved=reserved, chosen_split=split)


def _without_empty_classes(y: LabelEncoded) -> LabelEncoded:
    """A class whose rows all weigh 0 is in no model."""
    codes = np.where(y.totals()[y.codes] > 0, y.codes, -1)
    return replace(y, codes=codes).compact()


def row_cost(rows: Rows, kinds: Mapping[str, Kind]) -> float:
    """How much work a row is, in units of one number.

    >>> import pandas as pd
    >>> row_cost(Rows.of(pd.DataFrame({"age": [30], "note": ["about two dozen letters."]})), {"note": Kind.TEXT})
    13.0
    """
    glance = rows.take(sample_rows(len(rows), GLANCE))
    if rows.is_sparse:
        return SPARSE_COST * glance.signed(rows.names).nnz / len(glance)
    texts = [name for name, kind in kinds.items() if kind == Kind.TEXT]
    size = sum(len(str(cell).encode()) for name in texts for cell in glance.series(name))
    return len(rows.names) - len(texts) + SPARSE_COST * size / BYTES_A_WORD / len(glance)


def sample_size(cost: float, classes: int) -> int:
    """How many rows of this cost slow work may use.

    >>> sample_size(20, 3), sample_size(784, 10), sample_size(10_000, 3)
    (20000, 2000, 400)
    """
    rows = np.clip(MAX_SAMPLE_WORK / (cost + SCORE_COST) / max(classes, 4), *USUAL_ROWS)
    return int(max(min(rows, MAX_SAMPLE_CELLS / max(cost, 1)), MIN_SAMPLE_ROWS))


def fit_cost(rows: int, cost: float, classes: int, columns: int, parameters: int) -> float:
    """About how much work one fit of any model is, on rows of this cost.

    >>> fit_cost(150, 4, 3, 4, 26) < COSTLY_FIT < fit_cost(2000, 784, 10, 784, 15_689)
    True
    """
    scores = rows * (cost + SCORE_COST) * classes
    return scores + COLUMN_COST * columns + PARAMETER_COST * min(parameters, MAX_LOGISTIC_WEIGHTS)


def tuning_cost(fit: float, numbers: int, folds: int) -> float:
    """The work of tuning in each fold and on the whole table, given that of one fit and the columns of numbers.

    >>> tuning_cost(80_000, 30, 10) < MAX_TUNING_WORK < tuning_cost(1_000_000, 1000, 3)
    True
    """
    return (folds + 1) * (fit + SEARCH_COST * min(numbers, MAX_REREAD_COLUMNS))
