"""From log scores to probabilities and a prediction, in one statement."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from sqlglot import ErrorLevel, exp

from nbcore.errors import InputError
from nbcore.export.sql import find_dialect
from nbcore.export.sql.cells import Cells
from nbcore.export.sql.expressions import (
    LOWEST,
    Sql,
    cases,
    exp_below,
    highest,
    number,
    numbers,
    over,
    product,
    total,
    whole,
)
from nbcore.export.sql.scores import EXPRESSIBLE, class_scores
from nbcore.export.sql.working import LAYOUTS, Working, by_code, carried
from nbcore.messages import message, quoted
from nbcore.posterior import TIE

MAX_SQL_PARAMETERS = 50_000  # each is written out; these come to a few megabytes


def model_sql(model: Any, table: str | Sequence[str], dialect: str = "duckdb") -> str:
    """See `Classifier.to_sql`."""
    working = Cells(find_dialect(dialect), model)
    source = _table(table, working)
    _check_parameters(model)
    classes = model.classes_.tolist()
    odds = _odds(class_scores(model, working), model.prior, working)
    all_odds = working.let("total", total(odds))
    proba = [working.let("p", over(own, all_odds)) for own in odds]
    answers = [_decision(model, odds, proba, working), *proba]
    _check_size(working, answers)
    names = working.new_names(["prediction", *(f"p({name})" for name in classes)])

    def results(found: list[Sql]) -> list[Sql]:
        labels = _labels(classes, working)
        values = [by_code(found[0], labels[:-1], labels[-1]), *found[1:]]
        named = zip(values, names, strict=True)
        return [exp.Alias(this=value, alias=working.identifier(name)) for value, name in named]

    select = LAYOUTS[working.dialect.layout](source, working, answers, results)
    return select.sql(working.dialect.id, pretty=True, max_text_width=120, unsupported_level=ErrorLevel.RAISE)


def _table(name: str | Sequence[str], working: Working) -> Sql:
    parts = [_table_part(part, working) for part in name.split(".")] if isinstance(name, str) else name
    if not isinstance(parts, list | tuple) or not 1 <= len(parts) <= 3 or not all(parts):
        fault = message("{name} is not a table's name; write it as in people or sales.people.", name=quoted(name))
        raise InputError(fault, "table")
    return exp.table_(*map(working.identifier, reversed(parts)))


def _table_part(part: str, working: Working) -> str:
    is_quoted = len(part) > 1 and part[0] == part[-1] == '"'
    return part[1:-1] if is_quoted else working.dialect.folded(part)


def _labels(classes: list[Any], working: Working) -> list[Sql]:
    """A column has one type, so classes of several become text."""
    is_mixed = len({isinstance(name, str) for name in classes}) > 1
    return [working.literal(str(name) if is_mixed else name) for name in classes]


def _odds(scores: list[Sql], prior: np.ndarray, working: Working) -> list[Sql]:
    """Each class's probability over the best one's. A row that rules out every class gets the prior's."""
    top = working.let("top", highest(scores))
    is_ruled_out = exp.LTE(this=top, expression=number(LOWEST))
    return [
        working.let("odds", cases([(is_ruled_out, number(share))], exp_below(score, top)))
        for score, share in zip(scores, prior / prior.max(), strict=True)
    ]


def _decision(model: Any, odds: list[Sql], proba: list[Sql], working: Working) -> Sql:
    """The position of the predicted class, as `Usage.decide` finds it."""
    usage = model.usage_
    if usage.costs:
        regrets = usage.costs.loss - usage.costs.loss.min(axis=1, keepdims=True)
        gains = [working.let("gain", total(map(product, zip(numbers(-r), odds, strict=True)))) for r in regrets.T]
        best = working.let("top", highest(gains))
        return _first_at_least(gains, product([best, number(1 + TIE)]))
    if usage.threshold:
        k = model.classes_.tolist().index(usage.threshold[0])
        is_reached = exp.GTE(this=proba[k], expression=number(usage.threshold[1] * (1 - TIE)))
        return cases([(is_reached, whole(k))], whole(1 - k))
    return _first_at_least(odds, number(1 - TIE))


def _first_at_least(values: list[Sql], bar: Sql) -> Sql:
    reached = [(exp.GTE(this=value, expression=bar), whole(k)) for k, value in enumerate(values[:-1])]
    return cases(reached, whole(len(values) - 1))


def _check_parameters(model: Any) -> None:
    factors = getattr(model, "factors_", ())
    is_refused_by_name = model.settings_.text or any(type(factor) not in EXPRESSIBLE for factor in factors)
    if not is_refused_by_name and model.parameters() > MAX_SQL_PARAMETERS:
        too_large = message(
            "This model has {parameters:,} parameters, and SQL is written for up to {limit:,}. "
            "Ignore some columns, or score with the model file.",
            parameters=model.parameters(),
            limit=MAX_SQL_PARAMETERS,
        )
        raise InputError(too_large)


def _check_size(working: Working, answers: list[Sql]) -> None:
    dialect = working.dialect
    held = zip(working.stages, carried(working, answers), strict=True)
    widest = max(len(stage) + (len(earlier) if dialect.layout == "json" else 0) for stage, earlier in held)
    if widest > dialect.max_values or len(answers) - 1 > dialect.max_classes:
        too_wide = message(
            "This model has too many columns or classes for one query in {database}. "
            "Ignore some columns, choose another database, or score with the model file.",
            database=dialect.name,
        )
        raise InputError(too_wide, "dialect")
