"""Rows that are not separate cases: copies that chance cannot explain, and the rows of one customer."""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from nbcore.coded.classes import stratified
from nbcore.coded.kinds import ID_NAME, Kind, kind_of
from nbcore.coded.rows import LabelEncoded, Rows
from nbcore.utils.arrays import Flags, Floats, Ints, Name, ratio

ALONE = -1  # the group of a row that is no copy
LEAST_SURPLUS = 0.02  # of the cases; fewer copies than this cannot move a score by more
LEAST_TERMS = 4  # of a sparse row, from which an equal row is no accident
NEGLIGIBLE = 1e-6  # expected equal rows

PERSON_NAME = re.compile(
    r"(?i)(customer|client|patient|user|account|member|subject|person|employee|student)[ _.-]?(id|no|number|name)?$"
    r"|(客户|用户|患者|会员)(编号|号|名|id)?$"
)
SERIAL_NUMBERS = re.compile(r"(\D+)\d+(\n\1\d+)+")  # one a line, all with the same prefix
GLANCE = 20  # cells
LEAST_REPEATED_IDS = 20
MAX_ROWS_OF_AN_ID = 30  # on average; a value with more rows is a category, which new rows will have too
MAX_ROWS_OF_A_SERIAL_NUMBER = 10  # without a name to go by, since areas and branches are numbered too
LEAST_AGREEMENT = 0.3  # of the classes within an id, from 0 for chance to 1 for always


def copy_groups(rows: Rows, y: LabelEncoded, frequencies: Floats | None = None) -> Ints | None:
    """A number for each set of copies, and ALONE for other rows; None if chance explains the equal rows.

    With independent columns, a row of class k expects λ = (n_k − 1) Π_i p(x_i | k) equal rows, and has one with
    probability 1 − e^−λ. Rows with λ ≥ 1 must repeat. The others are copies if far more of them repeat than that.
    `frequencies` says how many cases each row stands for.

    >>> twice = np.tile(np.random.default_rng(0).normal(size=(20, 3)), (2, 1))
    >>> groups = copy_groups(Rows.of(twice), LabelEncoded(np.arange(40) % 2, ["a", "b"]))
    >>> bool((groups[:20] == groups[20:]).all()), len(set(groups))
    (True, 20)
    """
    cases: Floats = np.where(y.codes >= 0, 1.0 if frequencies is None else frequencies, 0.0)
    pattern = _patterns(rows, y, cases)
    repeats = (pattern != ALONE) & (cases > 0)
    if cases[repeats].sum() <= LEAST_SURPLUS * cases.sum():
        return None
    expected = _expected_equals(rows, y, cases)
    is_rare = expected < 1
    # Columns that depend on each other make typical rows repeat. Only copying makes the unlikely half repeat too.
    unlikely = cases * (is_rare & (expected <= np.median(expected[cases > 0])))
    by_chance = unlikely @ -np.expm1(-expected)
    surplus = unlikely @ repeats - by_chance
    deviation = np.sqrt(2 * by_chance + 1)  # equal rows come in pairs, which doubles the variance
    margin = max(3 * deviation, by_chance / 2, LEAST_SURPLUS * unlikely.sum())
    return np.where(is_rare & repeats, pattern, ALONE) if surplus > margin else None


def repeated_id(rows: Rows, y: LabelEncoded) -> Name:
    """The first column of ids whose rows share their class, so that a model can learn them by heart; or None.

    >>> visits = pd.DataFrame({"patient": np.arange(90) // 3})
    >>> repeated_id(Rows.of(visits), LabelEncoded(np.arange(90) // 3 % 2, ["a", "b"]))
    'patient'
    """
    for name in () if rows.is_sparse else rows.names:
        is_named = bool(ID_NAME.match(str(name)) or PERSON_NAME.match(str(name)))
        if is_named or _has_serial_numbers(rows, name):
            ids = pd.factorize(rows.series(name).array)[0]
            if _share_classes(ids, y, MAX_ROWS_OF_AN_ID if is_named else MAX_ROWS_OF_A_SERIAL_NUMBER):
                return name
    return None


def _has_serial_numbers(rows: Rows, name: Name) -> bool:
    if rows.has_numbers(name) or kind_of(rows, name) not in (Kind.LEVELS, Kind.IDENTIFIER):
        return False
    if kind_of(rows, name) is Kind.LEVELS and len(rows.coded(name).values) < LEAST_REPEATED_IDS:
        return False
    cells = rows.series(name).head(GLANCE).dropna()
    return bool(SERIAL_NUMBERS.fullmatch("\n".join(map(str, cells))))


def _share_classes(ids: Ints, y: LabelEncoded, max_rows: int) -> bool:
    known = (ids >= 0) & (y.codes >= 0)
    ids, classes = ids[known], y.codes[known]
    sizes = np.bincount(ids)
    if np.count_nonzero(sizes > 1) < LEAST_REPEATED_IDS or len(ids) > max_rows * np.count_nonzero(sizes):
        return False
    cell = _split_by(ids, classes)
    others, alike = sizes[ids] - 1, np.bincount(cell)[cell] - 1
    agreement = np.mean(alike[others > 0] / others[others > 0])
    by_chance = np.sum((np.bincount(classes[others > 0]) / np.count_nonzero(others)) ** 2)
    return bool(agreement - by_chance > LEAST_AGREEMENT * (1 - by_chance))


def _columns(rows: Rows) -> Iterator[tuple[Any, Flags | bool]]:
    """Each column that a model learns from, and where its values are too varied to be equal by chance."""
    if rows.is_sparse:
        matrix = rows.signed(rows.names)
        yield matrix @ np.random.default_rng(0).random(len(rows.names)), np.diff(matrix.indptr) >= LEAST_TERMS
        return
    for name in rows.names:
        kind = kind_of(rows, name)
        if kind is Kind.NUMBER:
            yield rows.unchecked(name), False
        elif kind is Kind.TEXT:
            yield rows.series(name).array, rows.series(name).notna().to_numpy()
        elif kind in (Kind.LEVELS, Kind.TWO_LEVELS):
            yield rows.coded(name).codes, False


def _split_by(groups: Ints, values: Any) -> Ints:
    """The groups, parted further by these values. Missing values are equal."""
    codes, distinct = pd.factorize(values, use_na_sentinel=False)
    return pd.factorize(groups.astype(np.int64) * len(distinct) + codes)[0]


def _patterns(rows: Rows, y: LabelEncoded, cases: Floats) -> Ints:
    """One number for all the rows that are equal, class included, and ALONE for a case that has no equal."""
    alike = np.flatnonzero(cases)
    groups: Ints = y.codes[alike].astype(np.intp)
    for values, _is_varied in _columns(rows):
        groups = _split_by(groups, values[alike])
        has_equal = np.bincount(groups, cases[alike])[groups] > 1
        alike, groups = alike[has_equal], groups[has_equal]
        if not len(alike):
            break
    pattern = np.full(len(rows), ALONE)
    pattern[alike] = groups
    return pattern


def _expected_equals(rows: Rows, y: LabelEncoded, cases: Floats) -> Floats:
    """λ of each row."""
    classes = y.codes.astype(np.intp) + 1
    class_size = np.bincount(classes, cases)[classes]
    expected = np.maximum(class_size - 1, 0)
    for values, is_varied in _columns(rows):
        cell = _split_by(classes, values)
        expected *= np.where(is_varied, 0, ratio(np.bincount(cell, cases)[cell], class_size))
        if expected.max() < NEGLIGIBLE:
            break
    return expected


def numbered(groups: Ints) -> Ints:
    """The groups from 0 on, in which each row that is ALONE has one of its own.

    >>> numbered(np.array([7, ALONE, 7, ALONE])).tolist()
    [0, 1, 0, 2]
    """
    return pd.factorize(np.where(groups == ALONE, -1 - np.arange(len(groups)), groups))[0]


def dealt(y: LabelEncoded, groups: Ints | None, folds: int, seed: int) -> Ints:
    """Each row's fold. Groups are dealt out in turn, by class and then by size, so that the folds are alike in both."""
    if groups is None:
        return stratified(y, folds, seed)
    groups = numbered(groups)
    _, first, sizes = np.unique(groups, return_index=True, return_counts=True)
    order = np.lexsort((np.random.default_rng(seed).random(len(first)), -sizes, y.codes[first]))
    return (np.argsort(order) % folds)[groups]


def merge_copies(rows: Rows, y: LabelEncoded, least_share: float = 0) -> tuple[Rows, LabelEncoded]:
    """One row for each set of copies, with the weight of them all, so that they can only be held out together.

    The rows stay as they are if less than `least_share` of them are copies.
    """
    groups = copy_groups(rows, y)
    if groups is None or np.mean(groups != ALONE) < least_share:
        return rows, y
    groups = numbered(groups)
    first = np.unique(groups, return_index=True)[1]
    return rows.take(first), LabelEncoded(y.codes[first], y.values, np.bincount(groups, y.weights).astype(float))
