"""The worked solution in full, to print or to hand in."""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from nbcore.factors.base import Contribution
from nbcore.inspection.distributions import Moments, moments
from nbcore.inspection.solution import Solution, spode_solutions
from nblab.documents import Blocks, Formula, Heading, Row, Table, aside, b, say
from nblab.documents.document import document_downloads
from nblab.documents.latex import latex_text
from nblab.formats import cell, chance, cut, latex, number
from nblab.language import _
from nblab.state.study import Study
from nblab.state.study.model_kinds import LOGISTIC
from nblab.views.predict import answer
from nblab.views.predict.answer import Answer, verdict_of
from nblab.views.predict.solution import (
    answer_in_view,
    origins,
    scores_table,
    shown_classes,
    votes,
    whose_answer,
    working_table,
)

MAX_WRITE_UP_ROWS = 30  # a longer table is shown only by its start
FIRST_ROWS = 5
MAX_WRITE_UP_COLUMNS = 10
LONGEST_CELL = 70

MAX_SUBSTITUTED_FACTORS = 24  # a longer product is written as a sum of logarithms
TERMS_A_LINE = 7
LONGEST_FRACTION = 10**18
LONGEST_NAME = 20

MAX_ESTIMATED_COLUMNS = 12
MAX_SUMMED_VALUES = 12  # a longer sum is given only by its total
DIGITS = 5


def downloads(study: Study) -> Blocks:
    yield from whose_answer(study)
    yield Row(document_downloads(_("Worked solution"), lambda: write_up(study)))


def write_up(study: Study) -> Blocks:
    answer = answer_in_view(study)
    study, found = answer.study, answer.solution
    classes = shown_classes(found, *study.classes.pair(found.ranking))
    yield Heading(_("The table"))
    yield from _table(study)
    yield Heading(_("The question"))
    yield from _question(study)
    if answer.kind is LOGISTIC:
        yield from _added(answer, classes)
    elif spodes := spode_solutions(study.query.model, study.query.as_rows):
        yield from _averaged(study, {column: solution for column, (_share, solution) in spodes.items()})
    else:
        yield from _multiplied(study, found, classes)
    yield Heading(_("The conclusion"))
    yield from verdict_of(answer)


def _table(study: Study) -> Blocks:
    data = study.data
    used = study.features.in_table_order
    columns = used if len(used) <= MAX_WRITE_UP_COLUMNS else study.features.names[:MAX_WRITE_UP_COLUMNS]
    shown = len(data.rows) if len(data.rows) <= MAX_WRITE_UP_ROWS else FIRST_ROWS
    yield say(
        _("{table} has {n:,} row.", "{table} has {n:,} rows.", n=len(data.rows), table=b(study.source.title)),
        _("The class is {target}.", target=b(study.target)),
        shown < len(data.rows) and _("These are the first {rows}.", rows=shown),
        len(columns) < len(used)
        and _(
            "Only its {shown} most informative features of {features:,} are shown.",
            shown=len(columns),
            features=len(used),
        ),
        study.query.is_held
        and _("The model is counted without row {row:,} and the rest of its fold.", row=study.query.row),
    )
    rows = []
    for i in data.visible[:shown].tolist():
        cells = data.row(i + 1)
        k = data.y.codes[i]
        rows.append([i + 1, *_texts(cells, columns), study.classes.names[k] if k >= 0 else ""])
        if data.y.weights is not None:
            rows[-1].append(number(data.y.weights[i], 7))
    weights = [] if data.y.weights is None else [_("times counted")]
    yield Table([_("row"), *columns, study.target, *weights], rows)


def _texts(cells: dict[str, object], columns: Sequence[str]) -> list[str]:
    return [cut(cell(cells.get(column)), LONGEST_CELL) for column in columns]


def _question(study: Study) -> Blocks:
    cells = study.query.cells
    columns = [column for column in study.features.in_table_order if column in cells]
    if not columns:
        yield say(_("Which class is a row about which nothing is known?"))
        return
    yield say(_("Which class is this row?"))
    for start in range(0, min(len(columns), 3 * MAX_WRITE_UP_COLUMNS), MAX_WRITE_UP_COLUMNS):
        some = columns[start : start + MAX_WRITE_UP_COLUMNS]
        yield Table(some, [[cell(cells[column]) for column in some]])
    if (more := len(columns) - 3 * MAX_WRITE_UP_COLUMNS) > 0:
        yield aside(_("{n:,} more column is not shown.", "{n:,} more columns are not shown.", n=more))


def _multiplied(study: Study, found: Solution, classes: Sequence[int]) -> Blocks:
    yield Heading(_("The formula"))
    yield from _formula(study, found)
    yield from gaussian_estimates(study, found, classes)
    yield Heading(_("The counts"))
    yield say(answer.smoothing(study, found, advise=False), *answer.left_out(found))
    yield origins(study, found)
    yield Heading(_("The substitution"))
    if len(classes) < len(found.joint):
        yield say(
            _(
                "{shown} of the {classes} classes are shown; the sum is over all.",
                shown=len(classes),
                classes=len(found.joint),
            )
        )
    for k in classes:
        yield from substitution(study, found, k)
    yield from normalising(study, found, classes)


def _formula(study: Study, found: Solution) -> Blocks:
    model = study.query.model
    if not model.uses_prior:
        yield say(
            _("The complement model uses no prior. It divides by each word's probability θ in all the other classes.")
        )
        yield Formula(r"p(k \mid x) \propto \prod_i \theta_{\bar{k}i}^{-x_i}")
        return
    term = r"p(x_i \mid k)"
    if model.settings_.tan:
        yield say(_("By Bayes' rule, with each feature depending on the class and on at most one parent feature:"))
        term = r"p(x_i \mid k, x_{\mathrm{pa}(i)})"
    else:
        yield say(_("By Bayes' rule, with the features taken as independent within a class:"))
    if any(line.weight != 1 for line in found.lines):
        term += "^{v_i}"
    yield Formula(rf"p(k \mid x) \propto p(k) \prod_i {term}")
    yield say(
        any(line.weight != 1 for line in found.lines) and _("Each factor is raised to its feature's weight v."),
        any(line.partner is not None for line in found.lines)
        and _("A pair of features that act together has a factor of its own too."),
    )


def _added(answer: Answer, classes: Sequence[int]) -> Blocks:
    yield Heading(_("The formula"))
    yield say(_("Logistic regression adds up a score for each class: an intercept b, and a weight w times each value."))
    yield Formula(r"p(k \mid x) \propto \exp\left(b_k + \sum_i w_{ki} x_i\right)")
    yield Heading(_("The substitution"))
    yield scores_table(answer, classes)


def _averaged(study: Study, spodes: dict[str, Solution]) -> Blocks:
    yield Heading(_("The formula"))
    yield say(_("Each feature in turn is the superparent of all the others, and the products are added up:"))
    yield Formula(r"p(k \mid x) \propto \sum_i p(k, x_i) \prod_{j \ne i} p(x_j \mid k, x_i)")
    yield say(answer.smoothing(study, next(iter(spodes.values())), advise=False))
    yield Heading(_("The substitution"))
    for column, found in list(spodes.items())[: answer.MAX_PRODUCT_FACTORS]:
        yield say(_("With {column} as the superparent:", column=b(column)))
        yield working_table(study, found)
    yield from votes(study)


def substitution(study: Study, found: Solution, k: int) -> Blocks:
    """One class's score."""
    if answer.needs_logs(found, MAX_SUBSTITUTED_FACTORS):
        lines = found.condensed(*study.classes.pair(found.ranking), MAX_SUBSTITUTED_FACTORS)
        terms = [f"({latex(line.log[k])})" for line in lines]
        yield from _wrapped(rf"\log {_score(study, k)}", terms, "+", rf"\approx {latex(found.joint[k], 6)}")
        return
    exact = found.exact_joint[k] if found.exact_joint else None
    result = _value(exact, latex(np.exp(found.joint[k])))
    yield from _wrapped(_score(study, k), [_factor(line, k) for line in found.lines], r"\times", result)


def normalising(study: Study, found: Solution, classes: Sequence[int]) -> Blocks:
    if found.undefined:
        return
    yield say(_("Each score s is divided by the sum of all the classes' scores:"))
    for k in classes:
        if answer.needs_logs(found, MAX_SUBSTITUTED_FACTORS):
            ratio = rf"\exp\left({latex(found.joint[k], 6)} - ({latex(found.log_total, 6)})\right)"
        else:
            ratio = rf"\frac{{{latex(np.exp(found.joint[k]))}}}{{{latex(np.exp(found.log_total))}}}"
        exact = found.exact_proba[k] if found.exact_proba else None
        result = _value(exact, latex_text(chance(found.log_proba, k).removeprefix("> ")))
        yield Formula(rf"p({_name(study, k)} \mid x) = {ratio} {result}")


def _name(study: Study, k: int) -> str:
    return latex_text(cut(study.classes.names[k], LONGEST_NAME))


def _score(study: Study, k: int) -> str:
    return f"s({_name(study, k)})"


def _factor(line: Contribution, k: int) -> str:
    if (parts := answer.ratio_parts(line, k)) is None:
        return latex(np.exp(line.log[k]))
    ratio = r"\frac{{{}}}{{{}}}".format(*parts)
    return ratio if line.power == 1 else rf"\left({ratio}\right)^{{{line.power:g}}}"


def _value(exact: Fraction | None, decimal: str) -> str:
    if exact is None or exact.denominator > LONGEST_FRACTION:
        return rf"\approx {decimal}"
    if exact.denominator == 1:
        return f"= {exact}"
    return rf"= \frac{{{exact.numerator}}}{{{exact.denominator}}} \approx {decimal}"


def _wrapped(left: str, terms: Sequence[str], sign: str, result: str) -> Blocks:
    """An equation, on as many lines as the page needs."""
    chunks = [f" {sign} ".join(terms[i : i + TERMS_A_LINE]) for i in range(0, len(terms), TERMS_A_LINE)]
    lines = [f"{left} = {chunks[0]}", *(rf"{{}} {sign} {chunk}" for chunk in chunks[1:])]
    lines[-1] += f" {result}"
    yield from map(Formula, lines)


def gaussian_estimates(study: Study, found: Solution, classes: Sequence[int]) -> Blocks:
    model = study.query.model
    columns = dict.fromkeys(line.column for line in found.lines if line.column is not None and line.partner is None)
    numbers = [column for column in columns if model.settings_.families.get(column) == "gaussian"]
    gaussian = {column: by_class for column in numbers[:MAX_ESTIMATED_COLUMNS] if (by_class := moments(model, column))}
    if not gaussian:
        return
    yield Heading(_("Means and variances"))
    yield say(_("A number's factor is the normal density N(x; μ, σ²), with the mean and variance of the class:"))
    divisor = "n - 1" if model.settings_.ddof else "n"
    yield Formula(rf"\mu = \frac{{\sum x}}{{n}}, \quad \sigma^2 = \frac{{\sum (x - \mu)^2}}{{{divisor}}}")
    yield Formula(
        r"N(x; \mu, \sigma^2) = \frac{1}{\sqrt{2\pi}\,\sigma} \exp\left(-\frac{(x - \mu)^2}{2\sigma^2}\right)"
    )
    for column, by_class in gaussian.items():
        rows = [
            [
                study.classes.names[k],
                _mean(study, column, k, by_class[k]),
                _variance(by_class[k]),
                _deviation(by_class[k]),
            ]
            for k in classes
        ]
        yield Table([b(column), "μ", "σ²", "σ"], rows)
    if not all(by_class[k].is_plain for by_class in gaussian.values() for k in classes):
        yield say(_("An arrow leads to the variance in use, where it is shared, pooled, floored or added to."))
    if (more := len(numbers) - MAX_ESTIMATED_COLUMNS) > 0:
        yield aside(_("{n:,} more column is not shown.", "{n:,} more columns are not shown.", n=more))


def _mean(study: Study, column: str, k: int, found: Moments) -> str:
    mean = number(found.mean, DIGITS)
    if not found.rows:
        return _("{mean}, from all classes", mean=mean)
    values = study.data.X[column][study.data.y.codes == k].dropna()
    total = number(found.total, DIGITS + 1)
    if len(values) == found.rows <= MAX_SUMMED_VALUES and np.isclose(values.sum(), found.total):
        total = f"({' + '.join(number(value, 10) for value in values)})"
    return f"{total} / {number(found.rows, 7)} = {mean}"


def _variance(found: Moments) -> str:
    used = number(found.variance, DIGITS)
    if found.divisor <= 0:
        return f"→ {used}"
    quotient = number(found.squares / found.divisor, DIGITS)
    plain = f"{number(found.squares, DIGITS)} / {number(found.divisor, 7)} = {quotient}"
    return plain if found.is_plain else f"{plain} → {used}"


def _deviation(found: Moments) -> str:
    return number(found.variance**0.5)
