"""Spellings of one level, such as Yes, yes and YES."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from nbcore.messages import listed, message, quoted

LONGEST_WORD = 25  # bytes; longer values may be texts, which depends on how often they occur
_GENOTYPE = re.compile(r"(?:([a-z])\1)+")  # AA, Aa and aa differ, as A and a do


def commonest_spellings(values: pa.Array, counts: np.ndarray, gaps: set[str]) -> tuple[str, ...]:
    """One spelling for each level among a column's distinct values; none if they are not levels."""
    if _are_texts(values, counts):
        return ()
    chosen: dict[str, str] = {}
    for value in values.take(np.argsort(-counts, kind="stable")).drop_null().to_pylist():
        if value not in gaps:
            chosen.setdefault(spelling_key(value), value)
    return tuple(chosen.values())


def respelt(values: pa.Array, levels: tuple[str, ...]) -> tuple[pa.Array, str]:
    """Each value in its level's spelling, and a list of what changed."""
    if not levels or pc.all(pc.is_in(values.drop_null(), pa.array(levels, values.type)), min_count=0).as_py():
        return values, ""
    chosen = {spelling_key(level): level for level in levels}
    before = values.to_pylist()
    after = [value and chosen.get(spelling_key(value), value) for value in before]
    changes = {old: new for old, new in zip(before, after, strict=True) if old != new}
    told = [message("read-as", "{old} as {new}", old=quoted(old), new=quoted(new)) for old, new in changes.items()]
    return pa.array(after, values.type), listed(told)


def by_unique_key(values: Iterable[Any], key: Callable[[Any], Any]) -> dict[Any, Any]:
    """The values by their keys, less those that share one: a match with them would be a guess."""
    groups = defaultdict(list)
    for value in values:
        groups[key(value)].append(value)
    return {found: group[0] for found, group in groups.items() if len(group) == 1}


def _are_texts(values: pa.Array, counts: np.ndarray) -> bool:
    """Messages and identifiers are left as typed."""
    mostly_distinct = 2 * len(values) > counts.sum()
    long = (pc.mean(pc.binary_length(values)).as_py() or 0) > LONGEST_WORD
    return len(values) > 50_000 or (mostly_distinct and (long or len(values) > 200)) or (long and len(values) > 2000)


def spelling_key(spelling: str) -> str:
    plain = " ".join(unicodedata.normalize("NFKC", spelling).split())
    plain = plain[:-1] if plain[-1:] in (".", "。") and plain[-2:-1].isalpha() else plain
    folded = plain.casefold()
    return plain if len(plain) == 1 or _GENOTYPE.fullmatch(folded) else folded
