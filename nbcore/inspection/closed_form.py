"""One row's score as counts and formulas, from which a browser can work it out again for any α, prior and query.

The score of class k is log p(k) plus one term for each line. Every line is a dictionary with a `kind`:

| kind     | its term, times its `weight`                                                            |
|----------|-----------------------------------------------------------------------------------------|
| levels   | log (count + u) / (total + Σu) of the level that `cell` has, where u is α unless given  |
| count    | the same for one item of a bag, times `cell` and `sign`                                 |
| gaussian | log N(cell; mean, sd²)                                                                  |
| poisson  | log Poisson(cell; (sum + α) / total)                                                    |
| curve    | any other density, as its logarithms at `places`                                        |
| sum      | `fixed` + α `slope` + Σ power × log (count + α) / (total + size α), over its `terms`    |

A line of yes or no also says which level is `absent`, and a sum has the `absent_terms` of such lines: that is their
part of b.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from math import floor, lgamma, log10
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from nbcore.coded.rows import Rows
from nbcore.encoders.bins import Bins
from nbcore.encoders.levels import GAP, OTHER, Levels, Switch
from nbcore.factors.base import Contribution
from nbcore.factors.bernoulli import Presence
from nbcore.factors.categorical import Categorical
from nbcore.factors.complement import Complement
from nbcore.factors.gaussian import Gaussian
from nbcore.factors.multinomial import BagFactor
from nbcore.factors.poisson import Poisson
from nbcore.messages import message
from nbcore.model import NaiveBayes
from nbcore.utils.arrays import Floats, Ints, Name

Line: TypeAlias = dict[str, Any]

MAX_LEVELS = 100  # of one line; the rarer ones count only in its totals
MAX_WORDS = 9
MAX_JOINT_LINES = 3  # pairs and the like that get a line of their own
PLACES = 100  # at least so many values can be chosen along a column of numbers


def class_prior_form(model: NaiveBayes) -> dict[str, Any]:
    """The prior, and the settings that every line shares."""
    settings = model.settings_
    return {
        "counts": model.class_counts_,
        "prior": None if settings.class_prior is None else model.prior,
        "uses_prior": model.uses_prior,
        "alpha": settings.alpha,
        "class_alpha": settings.class_alpha,
        "zero": settings.zero_probability,
    }


def closed_form(model: NaiveBayes, query: Rows, columns: Sequence[Name], rows: Rows) -> dict[str, Any]:
    """A line for each of these columns, or for each word of a text, and then one for the rest.

    Each line has its cells of `rows`. `exact` says which changes the formulas can follow. After any other, the model
    must be asked again.

    >>> from nbcore import load_example
    >>> X, y = load_example("tennis")
    >>> form = closed_form(NaiveBayes().fit(X, y), Rows.of(X[:1]), ["Wind"], Rows.of(X[:3]))
    >>> wind, rest = form["lines"]
    >>> wind["counts"].tolist(), wind["rows"].tolist(), rest["name"]
    ([[3.0, 2.0], [3.0, 6.0]], [1, 0, 1], '3 more features')
    """
    settings = model.settings_
    own_u = [name for name in settings.level_alpha or () if name in model.owner_]
    evidence = [line for line in model.evidence(query)[1:] if not line.left_out]
    lines: list[Line] = []
    for column in dict.fromkeys([*columns, *own_u]):
        lines += column_lines(model, column, query, rows)
    others = _Others(model, query)
    others.gather(evidence, lines)
    joined = bool(settings.tan or settings.aode or settings.pairs)
    is_scaled = any(factor.bag is not None and factor.bag.idf is not None for factor in model.factors_)
    exact = {
        "alpha": model.is_counted and others.follows_alpha,
        "prior": model.is_counted,
        "query": not (joined or is_scaled or (settings.normalise_weights and _has_complement(model))),
    }
    return class_prior_form(model) | {
        "lines": [*lines, *others.lines()],
        "exact": exact,
        "needs_alpha": _has_complement(model),
        "linear": not joined and all(map(_is_plain_term, lines)) and others.is_linear,
    }


def column_lines(model: NaiveBayes, column: Name, query: Rows, rows: Rows, max_levels: int = MAX_LEVELS) -> list[Line]:
    """The line of one column, or a line for each word of the query if it is a text."""
    factor = model.factor_of(column)
    part = factor.part(column)
    weight = factor.weight_of(column)
    if isinstance(part, BagFactor):
        if column in model.settings_.text:
            return _word_lines(part, query, rows, weight)
        return [item_line(part, part.bag.items.get_loc(column), query, rows, weight) | {"column": column}]
    if isinstance(part, Categorical):
        line = _levels_line(part, query, rows, max_levels)
        is_true = line.pop("has_parent_cell") and model.aode_ is None
    else:
        line = _number_line(part, column, query, rows)
        is_true = True
    return [line | {"name": str(column), "column": column, "weight": weight, "scores": is_true}]


def _has_complement(model: NaiveBayes) -> bool:
    return any(isinstance(factor, Complement) for factor in model.factors_)


def _is_plain_term(line: Line) -> bool:
    """Whether its part of w · x is one weight times the cell, with a part of b that is the same for every row."""
    return line["kind"] == "count" or (line["kind"] == "levels" and line["plain"])


# Levels


def _levels_line(factor: Categorical, query: Rows, rows: Rows, max_levels: int) -> Line:
    encoder, table, parent = factor.encoder, factor.table, factor.parent
    level = int(encoder.codes(query)[0])
    given = int(parent.codes(query)[0]) if parent else 0
    commonest = np.argsort(-encoder.sizes, kind="stable")[:max_levels]
    kept = np.union1d(commonest, [level] if level >= 0 else commonest)
    place = np.full(len(encoder.values) + 1, -1)
    place[kept] = np.arange(len(kept))
    codes = place[encoder.codes(rows)]
    if parent and given >= 0:
        codes[parent.codes(rows) != given] = -1
    counts = table.used[:, given] if given >= 0 else table.used.sum(axis=1)
    own = (factor.settings.level_alpha or {}).get(encoder.column, {})
    own_u = [own[value] for value in encoder.values if value in own]
    is_yes_no = isinstance(encoder, Switch) and _is_yes_no(encoder.values)
    return {
        "kind": "levels",
        "cell": _cell_of(query, encoder.column) if level < 0 or isinstance(encoder, Bins) else _cell(encoder, level),
        "levels": [
            {"name": _level_name(encoder, s), "cell": _cell(encoder, s), "u": own.get(encoder.values[s])}
            for s in kept.tolist()
        ],
        "cuts": encoder.edges[1:-1] if isinstance(encoder, Bins) and len(kept) == len(encoder.values) else None,
        "counts": counts[:, kept],
        "totals": counts.sum(axis=1),
        "size": len(encoder.values),
        "own": {"levels": len(own_u), "u": sum(own_u)},
        "pooled": table.uses_pooled,
        "absent": 0 if is_yes_no else None,
        "plain": is_yes_no or not isinstance(encoder, Switch),
        "given": {"column": str(parent.column), "level": _level_name(parent, given)} if parent and given >= 0 else None,
        "has_only_cells": GAP not in encoder.values and OTHER not in encoder.values,
        "has_posterior": True,
        "has_parent_cell": given >= 0,
        "rows": codes,
    }


def _is_yes_no(values: Sequence[Any]) -> bool:
    return [str(value).lower() for value in values] in (["0", "1"], ["0.0", "1.0"], ["false", "true"], ["no", "yes"])


def _level_name(encoder: Levels, level: int) -> str:
    value = encoder.values[level]
    return f"{value:.12g}" if isinstance(value, float) else encoder.name(level)


def _cell(encoder: Levels, level: int) -> Any:
    """A cell that has this level."""
    value = encoder.values[level]
    if value == GAP:
        return None
    if isinstance(encoder, Bins):
        low, high = encoder.edges[level : level + 2]
        short = float(f"{(low + high) / 2:.4g}")
        return short if low < short <= high else float(high)
    return str(value) if value == OTHER else value


def _cell_of(query: Rows, column: Name) -> Any:
    cell = query.series(column).iloc[0]
    return None if pd.isna(cell) else cell


# Numbers


def _number_line(factor: Any, column: Name, query: Rows, rows: Rows) -> Line:
    i = factor.encoder.columns.index(column)
    cell = float(query.numbers(column)[0])
    x = rows.numbers(column).astype(float)
    places = _places(np.append(x, [cell, factor.encoder.mean[i]]), factor.whole)
    line = {"cell": cell, "places": places, "totals": factor.present[:, i], "rows": x}
    if type(factor) is Gaussian:
        return line | {"kind": "gaussian", "mean": factor.mean[:, i], "sd": factor.sd[:, i]}
    if type(factor) is Poisson:
        sums, totals = poisson_counts(factor, i)
        return line | {"kind": "poisson", "sums": sums, "totals": totals}
    places = places if np.isnan(cell) else np.union1d(places, [cell])
    return line | {"kind": "curve", "places": places, "logs": factor.log_density(i, places)}


def _places(x: Floats, whole: bool) -> Floats:
    """Round numbers, evenly spaced, that cover these values.

    >>> _places(np.array([0, 3.0]), whole=True).tolist()
    [0.0, 1.0, 2.0, 3.0, 4.0]
    """
    low, high = np.nanmin(x), np.nanmax(x)
    margin = (high - low or abs(high) or 1) / 12
    low, high = (np.float64(0), high + margin) if whole else (low - margin, high + margin)
    rough = (high - low) / PLACES
    power = 10.0 ** floor(log10(rough))
    step = max(factor * power for factor in (1, 2, 5) if factor == 1 or factor * power <= rough)
    step = max(step, 1) if whole else step
    first = floor(low / step)
    return np.array([float(f"{(first + i) * step:.14g}") for i in range(int((high - low) / step) + 2)])


def poisson_counts(factor: Poisson, i: int) -> tuple[Floats, Floats]:
    """A class that has no value uses those of all the classes."""
    sums, totals = factor.sums[:, i], factor.present[:, i]
    return np.where(totals > 0, sums, sums.sum()), np.where(totals > 0, totals, totals.sum())


# Words, and columns of counts


def _word_lines(factor: BagFactor, query: Rows, rows: Rows, weight: float) -> list[Line]:
    """Those of the query's words on which the classes differ most, in the order in which they stand."""
    x = factor.bag.values(query).sorted_indices()
    spread = np.ptp(np.maximum(factor.item_log()[:, x.indices], -1e3), axis=0) * x.data
    items = x.indices[np.sort(np.argsort(-spread, kind="stable")[:MAX_WORDS])]
    lines = [item_line(factor, item, query, rows, weight) | {"column": None} for item in items.tolist()]
    text = str(_cell_of(query, factor.bag.name)).lower()
    return sorted(lines, key=lambda line: text.find(line["name"].lower()))


def item_line(factor: BagFactor, item: int, query: Rows, rows: Rows, weight: float) -> Line:
    bag = factor.bag
    table = factor.scored_table
    line = {
        "name": str(bag.items[item]),
        "bag": bag.name,
        "item": item,
        "is_word": bag.noun == "word",
        "cell": float(bag.values(query)[0, item]),
        "rows": bag.values(rows)[:, [item]].toarray().ravel(),
        "weight": weight,
        "scores": not ("normalise_weights" in factor.options and factor.settings.normalise_weights),
        "own": {"levels": 0, "u": 0},
        "size": len(table.values),
        "has_posterior": factor.is_likelihood,
        "pooled": table.uses_pooled,
    }
    if isinstance(factor, Presence):
        counts = table.used[:, item]
        levels = [{"name": str(value), "cell": value, "u": None} for value in (0, 1)]
        presence = {"kind": "levels", "levels": levels, "absent": 0, "plain": True}
        return line | presence | {"counts": counts, "totals": counts.sum(axis=1)}
    counts = table.used[:, 0]
    return line | {
        "kind": "count",
        "levels": [{"name": line["name"], "u": None}],
        "counts": counts[:, [item]],
        "totals": counts.sum(axis=1),
        "sign": factor.sign,
    }


# All that has no line of its own


@dataclass
class _Others:
    """Gathers the evidence that the lines leave over."""

    model: NaiveBayes
    query: Rows
    joint: list[Contribution] = field(default_factory=list)  # lines about several columns at once
    fixed: Any = 0.0
    slope: Any = 0.0
    terms: list[Floats] = field(default_factory=list)  # each is (K, terms, 4): power, count, total and size
    absent_terms: list[Floats] = field(default_factory=list)
    features: int = 0
    words: int = 0
    follows_alpha: bool = True
    is_linear: bool = True

    def gather(self, evidence: Iterable[Contribution], lines: Sequence[Line]) -> None:
        scoring = [line for line in lines if line["scores"]]
        done = {line["column"] for line in scoring if "bag" not in line}
        done_items = {(line["bag"], line["name"]) for line in scoring if "bag" in line}
        bags = {factor.bag.name: factor for factor in self.model.factors_ if isinstance(factor, BagFactor)}
        for line in evidence:
            bag = bags.get(line.column) if line.word or line.column not in self.model.owner_ else None
            if line.partner is not None:
                self.joint.append(line)
            elif isinstance(bags.get(line.column), Presence):
                continue
            elif bag is not None:
                if (line.column, line.word) not in done_items:
                    self._add(line, len(bag.table.values), is_word=line.column in self.model.settings_.text)
            elif line.column not in done:
                self._add_column(line)
        for name, bag in bags.items():
            if isinstance(bag, Presence) and bag.bag.present(self.query)[0]:
                self._add_presence(bag, [line["item"] for line in scoring if line.get("bag") == name])

    def _add_column(self, line: Contribution) -> None:
        part = self.model.factor_of(line.column).part(line.column)
        if isinstance(part, Categorical) and line.cell is None:  # a sum over a parent, or over SPODEs
            self.follows_alpha = False
            self.joint.append(line)
        elif isinstance(part, Categorical):
            self._add(line, len(part.table.values))
            if isinstance(part.encoder, Switch):
                counts = part.table.used[:, 0]
                self.absent_terms.append(fraction_terms(line.weight, counts[:, :1], counts.sum(axis=1)[:, None], 2))
        elif type(part) is Poisson:
            self._add_poisson(part, line)
        else:
            self.is_linear = False
            self.follows_alpha &= "alpha" not in part.options
            self.fixed += line.log
            self.features += 1

    def _add(self, line: Contribution, size: int, is_word: bool = False) -> None:
        self.words += is_word
        self.features += not is_word
        if line.cell is None:
            self.follows_alpha = False
            self.fixed += line.log
        else:
            self.terms.append(fraction_terms(line.power, line.cell.count[:, None], line.cell.total[:, None], size))

    def _add_poisson(self, factor: Poisson, line: Contribution) -> None:
        """x log λ − λ − log x!, with λ = (sum + α) / total."""
        x = float(self.query.numbers(line.column)[0])
        sums, totals = poisson_counts(factor, factor.encoder.columns.index(line.column))
        self.terms.append(fraction_terms(line.weight * x, sums[:, None], totals[:, None], 0))
        self.fixed -= line.weight * (sums / totals + lgamma(x + 1))
        self.slope -= line.weight / totals
        self.features += 1
        self.is_linear = False

    def _add_presence(self, factor: Presence, shown: Sequence[int]) -> None:
        items: Ints = np.setdiff1d(np.arange(len(factor.bag.items)), shown)
        held = np.isin(items, factor.bag.values(self.query).indices).astype(int)
        counts = factor.table.used[:, items]
        totals = counts.sum(axis=2)
        weight = factor.weight_of(factor.columns[0])
        self.terms.append(fraction_terms(weight, counts[:, np.arange(len(items)), held], totals, 2))
        self.absent_terms.append(fraction_terms(weight, counts[:, :, 0], totals, 2))
        if factor.bag.noun == "word":
            self.words += len(items)
        else:
            self.features += len(items)

    def lines(self) -> list[Line]:
        by_size = sorted(self.joint, key=lambda line: -np.ptp(np.maximum(line.log, -1e3)))
        lines = [self._sum(line.label, line.log, [], []) for line in by_size[:MAX_JOINT_LINES]]
        fixed = self.fixed + sum(line.log for line in by_size[MAX_JOINT_LINES:])
        more = self.features + self.words + len(by_size[MAX_JOINT_LINES:])
        if more == 0:
            return lines
        if more == self.words:
            name = message("{n:,} more word", "{n:,} more words", n=more)
        elif more == self.features:
            name = message("{n:,} more feature", "{n:,} more features", n=more)
        else:
            name = message("{n:,} more factor", "{n:,} more factors", n=more)
        rest = self._sum(name, fixed, self.terms, self.absent_terms)
        return [*lines, rest | {"slope": rest["slope"] + self.slope, "is_rest": True}]

    def _sum(self, name: str, fixed: Any, terms: list[Floats], absent_terms: list[Floats]) -> Line:
        zeros = np.zeros(len(self.model.classes_))
        return {
            "kind": "sum",
            "name": name,
            "column": None,
            "weight": 1,
            "scores": True,
            "fixed": zeros + fixed,
            "slope": zeros,
            "terms": merged_terms(terms, len(zeros)),
            "absent_terms": merged_terms(absent_terms, len(zeros)),
        }


def fraction_terms(power: float, counts: Floats, totals: Floats, size: int) -> Floats:
    return np.stack(np.broadcast_arrays(float(power), counts, totals, float(size)), axis=-1)


def merged_terms(terms: list[Floats], classes: int) -> list[Floats]:
    """Each class's terms, with the powers of equal fractions added up: thousands of words share a few counts."""
    merged = []
    for own in np.concatenate([np.empty((classes, 0, 4)), *terms], axis=1):
        fractions, which = np.unique(own[:, 1:], axis=0, return_inverse=True)
        merged.append(np.column_stack([np.bincount(which, own[:, 0], len(fractions)), fractions]))
    return merged
