"""Which rows are held out together: at random, by group, or forwards in time; and the split that suits a table."""

import re
from dataclasses import dataclass, replace
from numbers import Integral
from typing import Any, Literal

import numpy as np
import pandas as pd

from nbcore.coded.copies import ALONE, copy_groups, dealt, numbered, repeated_id
from nbcore.coded.kinds import Kind, is_numeric, kind_of
from nbcore.coded.rows import LabelEncoded, Rows
from nbcore.errors import InputError
from nbcore.messages import Message, message, quoted
from nbcore.settings import require
from nbcore.tables.cells.spellings import timestamps
from nbcore.utils.arrays import Floats, Ints, Name

TIME_BLOCKS = 6  # of which five are scored
HOLDOUT_PARTS = 5  # one of which is reserved
TWO_NUMBERS = r"\d\D+\d"  # which every date has
IN_ORDER = 0.9  # the share of a date's changes that go one way; sorting by shop and then date leaves a few others
LEAST_DATED_ROWS = 30  # with fewer, the first block is too small to learn from


@dataclass(frozen=True, eq=False)
class Folds:
    """Each row's fold, numbered from 0. Going `forward`, a fold is predicted from the earlier ones alone."""

    fold: Ints
    forward: bool = False
    groups: Ints | None = None  # of the rows that were kept together, and ALONE for the others

    @property
    def held(self) -> range:
        """The folds that are predicted."""
        return range(int(self.forward), self.fold.max() + 1)

    def train(self, held: int) -> Ints:
        """The rows that predict a fold."""
        return np.flatnonzero(self.fold < held if self.forward else self.fold != held)

    def test(self, held: int) -> Ints:
        """A fold's own rows."""
        return np.flatnonzero(self.fold == held)

    def truth(self, y: LabelEncoded) -> Ints:
        """Each row's class, or −1 if it is not scored."""
        return np.where(self.fold >= self.held.start, y.codes, -1).astype(y.codes.dtype)


def assign(folds: Any, y: LabelEncoded, seed: int, groups: Any = None) -> Folds:
    """The folds that the arguments of `cross_validate` ask for.

    >>> assign(["may", "june", "may"], LabelEncoded.of(pd.Series(list("aab"))), seed=0).fold.tolist()
    [1, 0, 1]
    """
    require("seed", seed, 0, whole=True)
    if isinstance(folds, Folds):
        return folds
    split = Split() if groups is None else Split("groups", _group_codes(groups, len(y)))
    if isinstance(folds, str) and folds == "forward":
        return replace(split, time=np.arange(len(y))).folds(TIME_BLOCKS, y, seed)
    if isinstance(folds, Integral) or (isinstance(folds, str) and folds == "loo"):
        return split.folds(folds, y, seed)
    folds = np.asarray(folds, dtype=object)
    if folds.shape != (len(y),) or pd.isna(folds).any() or len(set(folds)) < 2:
        raise InputError(
            message("folds must be a number, 'loo', 'forward', or one fold for each row, of at least two kinds."),
            "folds",
        )
    if groups is not None:
        raise InputError(message("Give either each row's fold or its group, not both."), "groups")
    return Folds(pd.factorize(folds, sort=True)[0])


def _group_codes(groups: Any, n: int) -> Ints:
    groups = np.asarray(groups, dtype=object)
    if groups.shape != (n,):
        raise InputError(message("groups must name one group for each of the {rows:,} rows.", rows=n), "groups")
    return pd.factorize(groups)[0]


@dataclass(frozen=True, eq=False)
class Split:
    """What ties a table's rows together, and so decides its folds and its test split."""

    kind: Literal["random", "copies", "groups", "time"] = "random"
    groups: Ints | None = None  # of each row, or ALONE
    time: Ints | None = None  # each row's place among the distinct times
    column: Name = None  # that holds the groups or the time

    def __getitem__(self, rows: Any) -> "Split":
        groups, time = (None if keys is None else keys[rows] for keys in (self.groups, self.time))
        return replace(self, groups=groups, time=time)

    @property
    def note(self) -> Message:
        """One sentence on how the rows are held out."""
        if self.kind == "time":
            return message(
                "Rows are scored forwards by {column}: each period is predicted from the earlier ones.",
                column=quoted(self.column),
            )
        if self.kind == "groups":
            return message("Rows with the same {column} are held out together.", column=quoted(self.column))
        if self.kind == "copies":
            return message("More rows are equal than chance explains, so copies are held out together.")
        return message("Rows are held out at random.")

    def folds(self, folds: Any, y: LabelEncoded, seed: int = 0) -> Folds:
        """So many folds, or "loo", for `cross_validate`. Time is always cut into the same blocks."""
        if self.time is not None:
            found = Folds(self._blocks(TIME_BLOCKS), forward=True)
        elif folds == "loo":
            found = Folds(np.arange(len(y)) if self.groups is None else numbered(self.groups))
        else:
            require("folds", folds, 2, whole=True)
            found = Folds(dealt(y, self.groups, int(folds), seed))
        if not found.fold.any():
            raise InputError(message("All the rows are of one group or one time, so none can be held out."), "groups")
        return replace(found, groups=self.groups)

    def _blocks(self, blocks: int) -> Ints:
        """Periods of about equal numbers of rows. No time is cut in two, and a group goes with its earliest row."""
        assert self.time is not None
        time = self.time
        if self.groups is not None:
            time = pd.Series(time).groupby(numbered(self.groups)).transform("min").to_numpy()
        _, place, sizes = np.unique(time, return_inverse=True, return_counts=True)
        middles = sizes.cumsum() - sizes / 2
        return np.unique(middles * blocks // len(time), return_inverse=True)[1][place]

    def reserved(self, y: LabelEncoded, frequencies: bool = False) -> Floats:
        """How much of each row's weight is in the test split: a fifth, or the latest fifth, never a whole class.

        The split is the same every time, since a second split would test on rows that steered the choices. If the
        weights are `frequencies`, a row stands for so many cases, each of which is reserved or not.

        >>> y = LabelEncoded(np.array([0] * 10 + [1] * 5), ["a", "b"])
        >>> np.bincount(y.codes, Split().reserved(y)).tolist()
        [2.0, 1.0]
        """
        weights = np.ones(len(y)) if y.weights is None else y.weights
        if self.time is not None:
            blocks = self._blocks(HOLDOUT_PARTS)
            reserved = weights * (blocks == blocks.max())
        else:
            reserved = weights * (dealt(y, self.groups, HOLDOUT_PARTS, 0) == HOLDOUT_PARTS - 1)
        if frequencies and self.time is None:
            singly = np.random.default_rng(0).binomial(weights.astype(np.int64), 1 / HOLDOUT_PARTS)
            reserved = np.where(True if self.groups is None else self.groups == ALONE, singly, reserved)
        left = LabelEncoded(y.codes, y.values, weights - reserved).totals()
        return reserved * ((y.codes >= 0) & (left[y.codes] > 0))


def honest_split(
    rows: Rows, y: LabelEncoded, time: Name = None, group: Name = None, frequencies: bool = False
) -> Split:
    """The split whose scores new rows will bear out, unless a `time` or a `group` column says otherwise.

    Rows that are sorted by a date are scored forwards. Otherwise the rows of an id that share their class stay in one
    fold, and so do copies that chance cannot explain.

    >>> from nbcore import load_example
    >>> X, y = load_example("iris")
    >>> honest_split(Rows.of(X), LabelEncoded.of(y)).kind
    'random'
    """
    if group is None and time is None:
        time = _sorting_date(rows)
        group = repeated_id(rows, y) if time is None else None
    if group is not None:
        return Split("groups", rows.coded(group).codes.astype(np.intp), column=group)
    copies = copy_groups(rows, y, y.weights if frequencies else None)
    if time is not None:
        # A row without a time is taken to be as old as the one above it.
        places = _times(rows, time).rank(method="dense").ffill().fillna(0)
        return Split("time", copies, places.to_numpy(dtype=np.intp), time)
    return Split() if copies is None else Split("copies", copies)


def _times(rows: Rows, name: Name) -> pd.Series:
    column = rows.series(name).reset_index(drop=True)
    return column if is_numeric(column) or column.dtype.kind in "mM" else pd.Series(timestamps(column))


def holds_dates(rows: Rows, name: Name) -> bool:
    """Whether a column is of dates, which a DataFrame may have as text."""
    kind = kind_of(rows, name)
    if kind not in (Kind.IDENTIFIER, Kind.LEVELS):
        return kind is Kind.DATE
    if kind is Kind.LEVELS and not any(re.search(TWO_NUMBERS, str(level)) for level in rows.coded(name).values):
        return False
    head = rows.series(name).head(LEAST_DATED_ROWS).dropna()
    if head.empty or is_numeric(head) or not head.astype("str").str.contains(TWO_NUMBERS).all():
        return False
    return not np.isnat(timestamps(head)).any()


def _sorting_date(rows: Rows) -> Name:
    """The first column of dates by which the rows are sorted, either way; None if there is none."""
    if rows.is_sparse or len(rows) < LEAST_DATED_ROWS:
        return None
    for name in rows.names:
        if holds_dates(rows, name):
            steps = np.diff(_times(rows, name).dropna().rank(method="dense"))
            rises = steps[steps != 0] > 0
            if len(rises) >= 2 and max(rises.mean(), 1 - rises.mean()) >= IN_ORDER:
                return name
    return None
