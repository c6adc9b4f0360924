"""Small pieces of SQL. A log score of −∞ is NULL: no database needs infinities then, and a sum with it is NULL too."""

from collections.abc import Iterable, Sequence
from functools import reduce
from math import inf
from typing import Any, TypeAlias

from sqlglot import exp

Sql: TypeAlias = Any  # a node of sqlglot's syntax tree

LOWEST = -1e300  # stands for −∞ in a maximum
UNDERFLOW = -700  # PostgreSQL refuses an exponential that rounds to 0
RUN = 40  # operands in a row; databases and sqlglot limit the depth of an expression


def number(value: float) -> Sql:
    """With an exponent, which makes it a double rather than a decimal.

    >>> [number(value).sql() for value in (0.25, 1e-9, -inf)]
    ['0.25e0', '1e-09', 'NULL']
    """
    if value == -inf:
        return exp.Null()
    digits = repr(abs(float(value))).removesuffix(".0")
    literal = exp.Literal(this=digits if "e" in digits else f"{digits}e0", is_string=False)
    return exp.Neg(this=literal) if value < 0 else literal


def numbers(values: Iterable[float]) -> list[Sql]:
    """Each as a `number`."""
    return [number(value) for value in values]


def whole(value: int) -> Sql:
    """An integer."""
    return exp.Literal.number(int(value))


def total(terms: Iterable[Sql]) -> Sql:
    """Their sum."""
    return _chain(exp.Add, list(terms) or [number(0)])


def product(factors: Iterable[Sql]) -> Sql:
    """Their product."""
    return _chain(exp.Mul, [_operand(factor) for factor in factors] or [number(1)])


def _chain(operator: type, operands: list[Sql]) -> Sql:
    if len(operands) > RUN:
        runs = [operands[start : start + RUN] for start in range(0, len(operands), RUN)]
        return _chain(operator, [exp.Paren(this=_chain(operator, run)) for run in runs])
    return reduce(lambda left, right: operator(this=left, expression=right), operands)


def minus(left: Sql, right: Sql) -> Sql:
    """left − right."""
    return exp.Sub(this=left, expression=_operand(right))


def over(top: Sql, bottom: Sql) -> Sql:
    """top / bottom, of doubles."""
    return exp.Div(this=_operand(top), expression=_operand(bottom), typed=True)


def _operand(node: Sql) -> Sql:
    return exp.Paren(this=node) if isinstance(node, exp.Binary) else node


def or_else(value: Sql, otherwise: float) -> Sql:
    """The value, unless it is NULL."""
    return exp.Coalesce(this=value, expressions=[number(otherwise)])


def is_null(value: Sql) -> Sql:
    """The condition that it is NULL."""
    return exp.Is(this=value, expression=exp.Null())


def call(function: str, *arguments: Sql) -> Sql:
    """A function under this very name, which sqlglot does not translate."""
    return exp.Anonymous(this=function, expressions=list(arguments))


def all_of(*conditions: Sql) -> Sql:
    """The condition that all hold."""
    return exp.Paren(this=_chain(exp.And, list(conditions)))


def any_of(*conditions: Sql) -> Sql:
    """The condition that one holds."""
    return exp.Paren(this=_chain(exp.Or, list(conditions)))


def cases(branches: Iterable[tuple[Sql, Sql]], otherwise: Sql, of: Sql = None) -> Sql:
    """The result of the first condition that holds; or with `of`, of the first value that equals it."""
    ifs = [exp.If(this=condition, true=result) for condition, result in branches]
    return exp.Case(this=of, ifs=ifs, default=otherwise) if ifs else otherwise


def highest(log_scores: Sequence[Sql]) -> Sql:
    """The greatest, or LOWEST if all are NULL. Databases disagree on a maximum with NULL in it."""
    return _greatest([or_else(score, LOWEST) for score in log_scores])


def _greatest(values: list[Sql]) -> Sql:
    if len(values) > RUN:
        return _greatest([_greatest(values[start : start + RUN]) for start in range(0, len(values), RUN)])
    return exp.Greatest(this=values[0], expressions=values[1:], ignore_nulls=False) if values[1:] else values[0]


def exp_below(log_score: Sql, top: Sql) -> Sql:
    """exp(log score − top), which is 0 for NULL."""
    is_near = exp.GT(this=minus(log_score, top), expression=number(UNDERFLOW))
    return cases([(is_near, exp.Exp(this=minus(log_score, top)))], number(0))


def ln(value: Sql) -> Sql:
    """The logarithm, which is NULL for 0."""
    return exp.Ln(this=exp.Nullif(this=value, expression=number(0)))
