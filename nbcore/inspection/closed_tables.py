"""What one row's closed form leaves out: other words, a parent's other levels, the pairs' tables, and all of b.

The lines are those that `closed_form` describes. Those of words and levels are to look at, and add to no score.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from nbcore.coded.rows import Rows
from nbcore.encoders.levels import Levels, Switch
from nbcore.factors.base import Factor
from nbcore.factors.bernoulli import Presence
from nbcore.factors.categorical import Categorical
from nbcore.factors.multinomial import BagFactor
from nbcore.factors.numeric import Numeric
from nbcore.factors.pair import Pair
from nbcore.factors.poisson import Poisson
from nbcore.inspection.closed_form import Line, column_lines, fraction_terms, item_line, merged_terms, poisson_counts
from nbcore.model import NaiveBayes
from nbcore.utils.arrays import Floats, Ints, Name, ratio

MAX_SIDE = 12  # levels of a parent, or along one side of a pair's table


def word_lines(model: NaiveBayes, column: Name, words: Sequence[str], query: Rows, rows: Rows) -> list[Line]:
    """A line for each of these words of a text that the model knows."""
    factor = model.factor_of(column)
    assert isinstance(factor, BagFactor)
    weight = factor.column_weights()[column]
    items = [item for item in factor.bag.items.get_indexer(list(words)).tolist() if item >= 0]
    return [item_line(factor, item, query, rows, weight) | {"column": None, "scores": False} for item in items]


def nth_word(model: NaiveBayes, column: Name, place: int) -> str:
    """The word at this place in a text's vocabulary."""
    return model.factor_of(column).encoder.items[place]


def parent_of(model: NaiveBayes, column: Name) -> Levels | None:
    """The feature that a column's table depends on, in a tree."""
    part = model.factor_of(column).part(column)
    return part.parent if isinstance(part, Categorical) else None


def given_lines(model: NaiveBayes, column: Name, rows: Rows) -> list[Line]:
    """A column's table for each of the commonest levels of its parent.

    >>> from nbcore import load_example
    >>> X, y = load_example("tennis")
    >>> lines = given_lines(NaiveBayes(tan=True).fit(X, y), "Temperature", Rows.of(X))
    >>> [line["given"]["level"] for line in lines]
    ['Overcast', 'Rain', 'Sunny']
    """
    parent = parent_of(model, column)
    if parent is None:
        return []
    names = list(model.columns_)
    (above,) = column_lines(model, parent.column, Rows.one({}, names), rows)
    cells = [above["levels"][level]["cell"] for level in _commonest(above["counts"].sum(axis=0))]
    queries = [Rows.one({parent.column: cell}, names) for cell in cells]
    return [column_lines(model, column, query, rows)[0] | {"scores": False} for query in queries]


def _commonest(sizes: Floats) -> Ints:
    return np.sort(np.argsort(-sizes, kind="stable")[:MAX_SIDE])


def pair_tables(model: NaiveBayes, query: Rows) -> list[dict[str, Any]]:
    """Each pair's counts, those that independence expects, and the logarithms of their smoothed ratios.

    All three are (K, first's levels, second's levels). `query` is the place of its cell, with −1 for none.

    >>> from nbcore import load_example
    >>> X, y = load_example("tennis")
    >>> (pair,) = pair_tables(NaiveBayes(pairs={("Humidity", "Wind"): 1}).fit(X, y), Rows.of(X[:1]))
    >>> pair["counts"][1].tolist(), pair["expected"][1].tolist()
    ([[1.0, 2.0], [2.0, 4.0]], [[1.0, 2.0], [2.0, 4.0]])
    """
    return [_pair_table(factor, query) for factor in model.factors_ if isinstance(factor, Pair)]


def _pair_table(pair: Pair, query: Rows) -> dict[str, Any]:
    first = pair.counts.sum(axis=2, keepdims=True)
    second = pair.counts.sum(axis=1, keepdims=True)
    expected = ratio(first * second, first.sum(axis=1, keepdims=True))
    sides = [(encoder, _commonest(encoder.sizes).tolist()) for encoder in pair.encoder]
    kept = np.ix_(range(len(pair.counts)), *(levels for _, levels in sides))
    codes = [(int(encoder.codes(query)[0]), levels) for encoder, levels in sides]
    return {
        "columns": [str(column) for column in pair.columns],
        "levels": [[encoder.name(level) for level in levels] for encoder, levels in sides],
        "is_whole": all(len(levels) == len(encoder.values) for encoder, levels in sides),
        "query": [levels.index(code) if code in levels else -1 for code, levels in codes],
        "counts": pair.counts[kept],
        "expected": expected[kept],
        "logs": pair.log_table[kept],
        "weight": 1.0 if pair.powers is None else float(pair.powers[0]),
    }


def rest_of_bias(model: NaiveBayes, query: Rows, lines: Sequence[Line]) -> dict[str, Line]:
    """What the features without a line add to b, as two sums: of those that the query has, and of those it lacks.

    With the log prior and each line's score at x = 0, they are the `b` of `model.weights()`.
    """
    classes = len(model.classes_)
    left_out = {line.column for line in model.evidence(query) if line.left_out and not (line.word or line.partner)}
    shown = {line["column"] for line in lines}
    sums: dict[str, Line] = {
        side: {"fixed": np.zeros(classes), "slope": np.zeros(classes), "terms": []} for side in ("present", "missing")
    }
    for factor in model.factors_:
        if isinstance(factor, Presence):
            items = [line["item"] for line in lines if line.get("bag") == factor.bag.name]
            counts = np.delete(factor.table.used, items, axis=1)
            weight = factor.column_weights()[factor.columns[0]]
            side = "present" if factor.bag.present(query)[0] else "missing"
            sums[side]["terms"].append(fraction_terms(weight, counts[:, :, 0], counts.sum(axis=2), 2))
        for column, parts in _parts_of_bias(factor):
            if column not in shown:
                own = sums["missing" if column in left_out else "present"]
                for name, part in parts.items():
                    own[name] += part
    return {side: own | {"terms": merged_terms(own["terms"], classes)} for side, own in sums.items()}


def _parts_of_bias(factor: Factor) -> Iterator[tuple[Name, Line]]:
    """Each column's score at x = 0, as parts of a sum."""
    if isinstance(factor, Categorical) and isinstance(factor.encoder, Switch):
        column = factor.encoder.column
        counts = factor.table.used[:, 0]
        terms = fraction_terms(factor.column_weights()[column], counts[:, :1], counts.sum(axis=1)[:, None], 2)
        yield column, {"terms": [terms]}
    elif isinstance(factor, Poisson):
        for i, (column, weight) in enumerate(factor.column_weights().items()):
            sums, totals = poisson_counts(factor, i)
            yield column, {"fixed": -weight * sums / totals, "slope": -weight / totals}
    elif isinstance(factor, Numeric) and (linear := factor.linear()):
        for column, offset in zip(factor.columns, linear.offset.T, strict=False):  # the x² terms follow, with none
            yield column, {"fixed": offset}
