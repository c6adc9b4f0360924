"""Which column holds the class, and how a column of numbers becomes classes."""

import re
from collections.abc import Iterator
from itertools import pairwise

import numpy as np
import pandas as pd

from nbcore.coded.kinds import GLANCE, Kind, is_numeric, kind_of
from nbcore.coded.rows import Rows
from nbcore.encoders.bins import Bins
from nbcore.errors import InputError
from nbcore.messages import message, quoted
from nbcore.settings import Settings
from nbcore.utils.arrays import Floats, Name

MAX_CLASSES = 500
FEW_NUMBERS = 30  # more different numbers than this are a measurement rather than codes for classes

# Names that mean nothing but "predict this", even over a measurement or a single value; then likely ones, best first.
SURE_NAME = re.compile(r"(class )?(target|label)s?|标签")
LIKELY_NAMES = [
    re.compile(r"y|survived|outcome|churn|diagnosis"),
    re.compile(r"class(es| name)?|species|类别|分类|klasse|classe|clase"),
    re.compile(r"category|sentiment|spam|polarity|情感|(target|label|class) .*|.* (target|label|class)|是否.*"),
]


def _words(name: Name) -> str:
    return " ".join(re.findall(r"[^\W_]+", str(name).lower()))


def is_named_a_class(name: Name) -> bool:
    """Whether a column's name leaves little doubt that it is the one to predict."""
    return any(pattern.fullmatch(_words(name)) for pattern in (SURE_NAME, *LIKELY_NAMES[:2]))


def target_candidates(frame: pd.DataFrame, most: int = 5) -> list[Name]:
    """The columns that could be the class, best first: those named like one, then the ends, then the rest.

    >>> target_candidates(pd.DataFrame({"kind": list("abab"), "mass": [1.5, 2, 3, 4], "note": list("wxyz")}))[0]
    'kind'
    """
    frame = frame.loc[:, [not isinstance(dtype, pd.SparseDtype) for dtype in frame.dtypes]]
    found: dict[Name, None] = {}
    for name in _candidates(frame):
        found[name] = None
        if len(found) == most:
            break
    return list(found)


def _candidates(frame: pd.DataFrame) -> Iterator[Name]:
    rows = Rows.of(frame)
    names = rows.names[::-1]
    words = {name: _words(name) for name in names}
    sure = [name for name in names if SURE_NAME.fullmatch(words[name])]
    named = [name for pattern in LIKELY_NAMES for name in names if pattern.fullmatch(words[name])]

    def is_lone(name: Name) -> bool:
        """A table of one class, or of none, is better refused than modelled with another column as its class."""
        is_axis = words[name] == "y" and "x" in words.values() and name != names[0]
        is_likely = (is_named_a_class(name) and not is_axis) or name == names[0]
        return is_likely and kind_of(rows, name) in (Kind.CONSTANT, Kind.EMPTY)

    yield from (name for name in sure if is_lone(name) or _may_be_class(rows, name))
    yield from (name for name in named if is_lone(name) or _looks_like_class(rows, name))
    ends = names[:1] + names[-1:]
    if len(names) > 2 and _stands_apart(frame.iloc[:GLANCE]):
        ends.reverse()
    # Features have missing values far more often than the class.
    ends.sort(key=lambda name: frame[name].isna().mean() > 0.1)
    for test in (_looks_like_class, _may_be_class):
        yield from (name for name in [*named, *ends, *names] if test(rows, name))


def _stands_apart(frame: pd.DataFrame) -> bool:
    """Whether the first column is unlike the others, which are all alike: words before numbers, or before votes."""
    first, rest = frame.iloc[:, 0], frame.iloc[:, 1:]
    if all(dtype.kind in "iuf" for dtype in rest.dtypes):
        sizes = rest.iloc[:, -4:].nunique()
        return not is_numeric(first) and len(sizes) == 4 and sizes.iloc[-1] >= sizes.iloc[:-1].min()
    last = set(rest.iloc[:, -1].dropna())
    alike = sum(set(rest.iloc[:, i].dropna()) == last for i in range(min(rest.shape[1], 10)))
    return rest.shape[1] >= 4 and alike >= 0.8 * min(rest.shape[1], 10) and last.isdisjoint(first)


def guess_target(frame: pd.DataFrame) -> Name:
    """The best of `target_candidates`."""
    if found := target_candidates(frame, 1):
        return found[0]
    raise InputError(
        message(
            "No column can be the class: each is an identifier, a text, a date or a single value. "
            "Add a column that gives each row's class.",
        ),
        "target",
    )


def _may_be_class(rows: Rows, name: Name) -> bool:
    kind = kind_of(rows, name)
    return kind in (Kind.NUMBER, Kind.TWO_LEVELS) or (
        kind == Kind.LEVELS and rows.series(name).nunique() <= MAX_CLASSES
    )


def _looks_like_class(rows: Rows, name: Name) -> bool:
    column = rows.series(name)
    return _may_be_class(rows, name) and not wants_bins(column) and column.nunique() < column.count() > len(rows) / 2


def wants_bins(column: pd.Series) -> bool:
    """Whether a column holds numbers that are too many, or repeat too seldom, to be a class each."""
    if not is_numeric(column):
        return False
    return column.iloc[:1000].nunique() > FEW_NUMBERS or column.nunique() > min(FEW_NUMBERS, max(column.count() / 2, 4))


def class_column(column: pd.Series, bins: int | None = None) -> tuple[pd.Series, Floats | None]:
    """The classes, and the edges if numbers were cut into bins: the least value, the cuts, the greatest value."""
    name, distinct = quoted(column.name), column.nunique()
    if not distinct:
        raise InputError(message("{name} has no values; choose another class column.", name=name), "target")
    if distinct == 1:
        fault = message(
            "{name} has only the one class {value}; add rows of another class, or choose another class column.",
            name=name,
            value=quoted(column.dropna().iloc[0]),
        )
        raise InputError(fault, "target")
    if bins is not None and is_numeric(column):
        if not isinstance(bins, int | np.integer) or not 2 <= bins <= MAX_CLASSES:
            raise InputError(
                message("The number of bins is {bins}; use 2 to {most}.", bins=repr(bins), most=MAX_CLASSES),
                "class_bins",
            )
        edges = Bins.learn(Rows.of(column.to_frame("class")), "class", Settings(bins=bins)).edges
        return in_bins(column, edges), edges
    if distinct > MAX_CLASSES:
        fault = message(
            "{name} has {n:,} different values, and the limit is {most} classes; "
            "choose another class column, or cut numbers into bins.",
            name=name,
            n=distinct,
            most=MAX_CLASSES,
        )
        raise InputError(fault, "class_bins" if is_numeric(column) else "target")
    return column, None


def in_bins(column: pd.Series, edges: Floats) -> pd.Series:
    """Each number's bin, by name. A bin includes its upper edge, and the outer bins have no end."""
    x, cuts = column.to_numpy(dtype=float, na_value=np.nan), np.asarray(edges)[1:-1]
    codes = np.where(np.isnan(x), -1, np.searchsorted(cuts, x))
    return pd.Series(pd.array(_bin_names(cuts), "str").take(codes, allow_fill=True), column.index, name=column.name)


def is_binned(classes: np.ndarray) -> bool:
    """Whether sorted classes are the names of bins."""
    return bool(re.match(r"0*1: ≤ ", str(classes[0])))


def _bin_names(cuts: Floats) -> list[str]:
    """Numbered, so that they sort as the numbers do."""
    for digits in range(6, 18):
        texts = [repr(float(f"{cut:.{digits}g}")).removesuffix(".0") for cut in cuts]
        if len(set(texts)) == len(texts):
            break
    spans = [f"≤ {texts[0]}", *(f"({low}, {high}]" for low, high in pairwise(texts)), f"> {texts[-1]}"]
    return [f"{i:0{len(str(len(spans)))}}: {span}" for i, span in enumerate(spans, 1)]
