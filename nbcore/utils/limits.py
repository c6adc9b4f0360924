"""The limits on a model's size. Each is checked before anything of that size is allocated."""

from collections.abc import Mapping, Sequence

from nbcore.errors import InputError
from nbcore.messages import message, quoted
from nbcore.utils.arrays import Name

MAX_JOINT_LEVELS = 6000  # of all features together, where all pairs of levels are counted in one square table
MAX_JOINT_CELLS = 25_000_000  # of a table that joins features: 200 MB, and as much again for each table made from it
MAX_SHOWN_COUNTS = 12_000_000  # classes × levels and words, of a model that pages keep several copies of
MAX_EM_CELLS = 20_000_000  # rows without a class × classes, under EM


def check_counts(classes: int, sizes: Mapping[Name, int]) -> None:
    """Refuse to show a model with too many counts; `sizes` has each column's number of levels or words.

    >>> check_counts(300, {"area": 20_000})
    """
    if classes * sum(sizes.values()) > MAX_SHOWN_COUNTS:
        too_large = message(
            "The model needs {cells:,} counts for {classes:,} classes, and the limit is {limit:,}; {column} has most. "
            "Ignore that column, limit the vocabulary, or merge classes.",
            cells=classes * sum(sizes.values()),
            classes=classes,
            limit=MAX_SHOWN_COUNTS,
            column=quoted(max(sizes, key=sizes.__getitem__)),
        )
        raise InputError(too_large, "families")


def check_pair(classes: int, columns: Sequence[Name], sizes: Sequence[int], option: str) -> None:
    """Refuse a table of two columns' levels in each class that would be too large.

    >>> check_pair(2, ["from", "to"], [30, 30], "tan")
    """
    cells = classes * int(sizes[0]) * int(sizes[1])
    if cells > MAX_JOINT_CELLS:
        too_large = message(
            "Joining {first} and {second} needs a table of {cells:,} counts, and the limit is {limit:,}. "
            "Ignore one of them, or merge its levels.",
            first=quoted(columns[0]),
            second=quoted(columns[1]),
            cells=cells,
            limit=MAX_JOINT_CELLS,
        )
        raise InputError(too_large, option)


def check_all_pairs(classes: int, columns: Sequence[Name], sizes: Sequence[int], option: str) -> None:
    """Refuse to compare all pairs of columns if they have too many levels, in all or in the widest two."""
    widest = sorted(range(len(sizes)), key=lambda i: -sizes[i])[:2]
    if sum(sizes) > MAX_JOINT_LEVELS:
        too_many = message(
            "Comparing all pairs of features works up to {limit:,} levels in all, and these have {levels:,}; "
            "{column} has most. Ignore some columns.",
            limit=MAX_JOINT_LEVELS,
            levels=int(sum(sizes)),
            column=quoted(columns[widest[0]]),
        )
        raise InputError(too_many, option)
    if len(widest) == 2:
        check_pair(classes, [columns[i] for i in widest], [sizes[i] for i in widest], option)


def check_aode(classes: int, levels: int) -> None:
    """AODE keeps a count for every pair of levels in every class."""
    if classes * levels**2 > MAX_JOINT_CELLS:
        too_large = message(
            "AODE needs {cells:,} counts for {levels:,} levels in {classes:,} classes, and the limit is {limit:,}. "
            "Ignore some columns, or turn AODE off.",
            cells=classes * levels**2,
            levels=levels,
            classes=classes,
            limit=MAX_JOINT_CELLS,
        )
        raise InputError(too_large, "aode")


def check_em(classes: int, unlabelled: int) -> None:
    """EM counts each row without a class once in every class."""
    if classes * unlabelled > MAX_EM_CELLS:
        too_large = message(
            "With {classes:,} classes, EM can share out {limit:,} rows without a class, and there are {rows:,}. "
            "Use fewer of them, or turn EM off.",
            classes=classes,
            limit=MAX_EM_CELLS // classes,
            rows=unlabelled,
        )
        raise InputError(too_large, "em")
