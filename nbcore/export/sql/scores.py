"""Each class's log score as SQL, but for parts that all classes share."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from sqlglot import exp

from nbcore.coded.rows import LARGEST
from nbcore.dirichlet import posterior_mean
from nbcore.encoders.bags import Bag, Words
from nbcore.encoders.levels import Levels, Switch
from nbcore.encoders.numbers import Numbers
from nbcore.encoders.signed import SignedBag
from nbcore.errors import InputError
from nbcore.export.sql.cells import Cells
from nbcore.export.sql.expressions import (
    UNDERFLOW,
    Sql,
    any_of,
    cases,
    exp_below,
    highest,
    ln,
    minus,
    number,
    numbers,
    or_else,
    over,
    product,
    total,
    whole,
)
from nbcore.export.sql.working import UNKNOWN, by_code
from nbcore.factors import FAMILY_LABELS
from nbcore.factors.aode import Aode, Spode
from nbcore.factors.base import Factor
from nbcore.factors.bernoulli import Presence
from nbcore.factors.categorical import Categorical
from nbcore.factors.complement import Complement
from nbcore.factors.gaussian import Gaussian
from nbcore.factors.multinomial import Multinomial
from nbcore.factors.pair import Pair
from nbcore.factors.poisson import Poisson
from nbcore.factors.tree import Tree
from nbcore.logistic import LogisticRegression
from nbcore.messages import message, quoted
from nbcore.utils.arrays import FAR, Floats, log, times

Lines = Iterator[list[Sql]]  # each is one term of every class's score
# A subclass of one of these is another family, with a formula of its own.
EXPRESSIBLE = (Categorical, Gaussian, Poisson, Multinomial, Complement, Presence, Pair, Tree, Aode)


def class_scores(model: Any, working: Cells) -> list[Sql]:
    """For a fitted NaiveBayes or LogisticRegression."""
    if isinstance(model, LogisticRegression):
        lines = list(_logistic_lines(model, working))
    else:
        lines = [numbers(model.log_prior), *(line for f in model.factors_ for line in _factor_lines(f, working))]
    return [working.let("score", total(terms)) for terms in zip(*lines, strict=True)]


def _factor_lines(factor: Factor, working: Cells) -> Lines:
    """One factor's terms. A column of weight 0 is not read at all."""
    powers = np.ones(len(factor.groups())) if factor.powers is None else factor.powers
    if not powers.any():
        return
    if type(factor) not in EXPRESSIBLE:
        column = factor.columns[int(powers.argmax())]
        unknown = message(
            "SQL cannot express the {family} family of {column}; model it as gaussian or binned.",
            family=FAMILY_LABELS[factor.settings.families[column]],
            column=quoted(column),
        )
        raise InputError(unknown, "families")
    match factor:
        case Categorical():
            tables = times(powers[0], factor.log_table[:, 0])
            yield [working.by_level(factor.encoder, numbers(table), number(0)) for table in tables]
        case Gaussian():
            yield from (_gaussian_line(factor, i, powers[i], working) for i in np.flatnonzero(powers).tolist())
        case Poisson():
            yield from (_poisson_line(factor, i, powers[i], working) for i in np.flatnonzero(powers).tolist())
        case Multinomial():
            yield from _count_lines(factor.bag, times(powers[0], factor.item_log()), working)
        case Presence():
            yield from _presence_lines(factor.bag, times(powers[0], factor.log_table), working)
        case Pair():
            yield _pair_line(factor, powers[0], working)
        case Tree():
            yield _tree_line(factor, powers, working)
        case Aode():
            yield _aode_line(factor, powers[0], working)


def _centred(encoder: Numbers, i: int, working: Cells) -> Sql:
    """Measured from its mean, so that a far origin costs no precision."""
    x = working.numbers(encoder.columns[i])
    is_far = exp.Abs(this=minus(x, number(encoder.mean[i]))) > number(min(FAR * float(encoder.unit[i]), LARGEST))
    return minus(working.refusing(encoder.columns[i], x, is_far), number(encoder.mean[i]))


def _gaussian_line(factor: Gaussian, i: int, power: float, working: Cells) -> list[Sql]:
    """−log σ − ½ ((x − μ) / σ)²"""
    x = working.let("centred", _centred(factor.encoder, i, working))
    line = []
    for mean, sd in zip(factor.centre[:, i] * factor.unit[i], factor.sd[:, i], strict=True):
        square = exp.Pow(this=over(minus(x, number(mean)), number(sd)), expression=number(2))
        line.append(or_else(minus(number(-power * np.log(sd)), product([number(power / 2), square])), 0))
    return line


def _poisson_line(factor: Poisson, i: int, power: float, working: Cells) -> list[Sql]:
    """x log λ − λ"""
    x = working.numbers(factor.columns[i])
    x = working.refusing(factor.columns[i], x, any_of(x < number(0), x > number(2**53), exp.Floor(this=x) < x))
    line = []
    for rate in factor.rate[:, i]:
        if rate:
            line.append(or_else(minus(product([x, number(power * np.log(rate))]), number(power * rate)), 0))
        else:
            line.append(_each_scores(x, float(log(rate))))
    return line


def _each_scores(count: Sql, weight: float) -> Sql:
    """count × weight, where 0 × −∞ = 0."""
    return _if_any(count, weight, 0) if weight == -np.inf else product([count, number(weight)])


def _if_any(count: Sql, then: float, otherwise: float) -> Sql:
    return cases([(exp.GT(this=count, expression=number(0)), number(then))], number(otherwise))


def _counts(bag: Bag, working: Cells) -> list[Sql]:
    """As `Bag.values`."""
    if isinstance(bag, Words):
        text = message(
            "SQL cannot split the text of {column} into words as the model does; ignore that column, "
            "or score with the model file.",
            column=quoted(bag.name),
        )
        raise InputError(text, "text")
    least = -FAR if isinstance(bag, SignedBag) else 0
    counts = []
    for name in bag.columns:
        x = working.numbers(name)
        counts.append(or_else(working.refusing(name, x, any_of(x < number(least), x > number(FAR))), 0))
    if bag.binary:
        return [_if_any(count, 1, 0) for count in counts]
    if bag.idf is None:
        return counts
    scaled = [product([count, number(idf)]) for count, idf in zip(counts, bag.idf, strict=True)]
    length = exp.Sqrt(this=total(exp.Pow(this=value, expression=number(2)) for value in scaled))
    divisor = working.let("length", or_else(exp.Nullif(this=length, expression=number(0)), 1))
    return [over(value, divisor) for value in scaled]


def _count_lines(bag: Bag, weights: Floats, working: Cells) -> Lines:
    for count, by_class in zip(_counts(bag, working), weights.T, strict=True):
        yield [_each_scores(count, weight) for weight in by_class]


def _presence_lines(bag: Bag, log_table: Floats, working: Cells) -> Lines:
    for i, count in enumerate(_counts(bag, working)):
        yield [_if_any(count, present, absent) for absent, present in log_table[:, i]]


def _logistic_lines(model: LogisticRegression, working: Cells) -> Lines:
    intercepts, parts = model._centred_weights()
    yield numbers(intercepts)
    for encoder, weights in parts:
        if isinstance(encoder, Numbers):
            for i, by_class in enumerate(weights.T):
                x = working.let("centred", or_else(_centred(encoder, i, working), 0))
                yield [product([x, number(weight)]) for weight in by_class]
        elif isinstance(encoder, Levels):
            tables = np.insert(weights, 0, 0, axis=1) if isinstance(encoder, Switch) else weights
            yield [working.by_level(encoder, numbers(table), number(table @ encoder.shares())) for table in tables]
        elif isinstance(encoder, Bag):
            yield from _count_lines(encoder, weights, working)


def _pair_line(pair: Pair, power: float, working: Cells) -> list[Sql]:
    """A lookup by both levels."""
    first, second = map(working.codes, pair.encoder)
    return [
        by_code(first, [by_code(second, numbers(row), number(0)) for row in table], number(0))
        for table in power * pair.log_table
    ]


def _tree_line(tree: Tree, powers: Floats, working: Cells) -> list[Sql]:
    """One upward pass, which sums out a missing feature exactly as `Tree` does."""
    _check_tree(tree, powers)
    codes = [working.codes(node.encoder) for node in tree.nodes]
    known = _known(codes, working)
    line = []
    for k in range(len(tree.nodes[0].counts)):
        # For each node and each of its levels, what its children tell it: how likely all that was seen below is.
        told: dict[int | None, list[list[Sql]]] = {}
        for i, node in reversed(list(enumerate(tree.nodes))):
            table = np.exp(node.log_table[k])
            below = told.pop(i, [])
            beliefs = [_belief(codes[i], s, [child[s] for child in below], working) for s in range(table.shape[1])]
            by_parent = [total(map(product, zip(numbers(row), beliefs, strict=True))) for row in table]
            told.setdefault(tree.above[i], []).append(by_parent)
        score = product([number(powers[0]), total(ln(root[0]) for root in told[None])])
        line.append(_unless_none(known, score))
    return line


def _belief(code: Sql, level: int, below: list[Sql], working: Cells) -> Sql:
    is_possible = exp.In(this=code, expressions=[whole(level), whole(UNKNOWN)])
    belief = cases([(is_possible, product(below))], number(0))
    return working.let("belief", belief) if below else belief


def _check_tree(tree: Tree, powers: Floats) -> None:
    if len(set(powers)) > 1:
        weighted = message("SQL cannot express TAN together with feature weights; turn one of them off.")
        raise InputError(weighted, "feature_weights")
    least = sum(node.log_table[np.isfinite(node.log_table)].min() for node in tree.nodes)
    if least < UNDERFLOW:
        tiny = message(
            "This TAN model's probabilities can be too small for SQL's numbers; ignore some columns, raise α, "
            "or turn TAN off.",
        )
        raise InputError(tiny, "tan")


def _aode_line(aode: Aode, power: float, working: Cells) -> list[Sql]:
    """The log of the mean of the SPODEs whose superparent the row has, over the counted prior."""
    codes = {node.encoder.column: working.codes(node.encoder) for node in aode.nodes}
    known = _known(list(codes.values()), working)
    spodes = [aode.spode(column) for column in codes]
    prior = posterior_mean(aode.class_counts, aode.settings.class_alpha)
    line = []
    for k, log_prior in enumerate(log(np.where(prior > 0, prior, 1))):
        scores = [working.let("spode", _spode_score(spode, k, codes)) for spode in spodes]
        top = working.let("top", highest(scores))
        mean = over(total(exp_below(score, top) for score in scores), known)
        line.append(_unless_none(known, product([number(power), total([top, ln(mean), number(-log_prior)])])))
    return line


def _spode_score(spode: Spode, k: int, codes: dict[object, Sql]) -> Sql:
    by_parent = []
    for given, log_joint in enumerate(spode.log_joint[k]):
        children = [
            by_code(codes[child.encoder.column], numbers(child.log_table[k, given]), number(0))
            for child in spode.children
        ]
        by_parent.append(total([number(log_joint), *children]))
    return by_code(codes[spode.column], by_parent, exp.Null())


def _known(codes: list[Sql], working: Cells) -> Sql:
    """How many of the features the row has."""
    return working.let("known", total(cases([(whole(UNKNOWN), number(0))], number(1), of=code) for code in codes))


def _unless_none(known: Sql, score: Sql) -> Sql:
    return cases([(exp.GT(this=known, expression=number(0)), score)], number(0))
