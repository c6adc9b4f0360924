"""Which model answers the query, its answer in sentences, and its factors as a textbook prints them."""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from nbcore import NaiveBayes
from nbcore.coded.rows import Rows
from nbcore.costs import Costs
from nbcore.factors.base import Contribution
from nbcore.inspection.dirichlet_posterior import Draws, interval
from nbcore.inspection.solution import Solution, as_ratio, logistic_solution
from nbcore.posterior import decide_at
from nblab.documents import Blocks, b, note, say
from nblab.formats import capital, chance, from_log, listing, number
from nblab.language import _, translate
from nblab.state.study import Study
from nblab.state.study.cache import cached
from nblab.state.study.dataset import Dataset
from nblab.state.study.model_kinds import LOGISTIC, ModelKind

POWERS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
# A fraction with a larger denominator teaches nothing.
SHORT = 10**6
SHORT_ON_PROJECTOR = 10**4
MAX_PRODUCT_FACTORS = 10  # a longer solution is written in logarithms
MAX_SOLUTION_LINES = 9  # and then condensed to this many lines
SMALLEST_LOG = 300

NARROWEST = 5e-4  # an interval narrower than this would print as a point


@dataclass(frozen=True)
class Answer:
    """A study's query under one model."""

    study: Study
    kind: ModelKind
    solution: Solution

    @classmethod
    def of(cls, study: Study) -> "Answer":
        """The chosen model's answer to the query."""
        return cls(study, study.models.kind, study.query.solution)

    @classmethod
    def of_logistic(cls, study: Study) -> "Answer":
        """Logistic regression's answer to it."""
        query = study.query
        model = query.of_its_fold(LOGISTIC) if query.is_held else study.models.logistic
        return cls(study, LOGISTIC, logistic_solution(model, query.as_rows))

    @property
    def pair(self) -> tuple[int, int]:
        """The classes for and against."""
        return self.study.classes.pair(self.solution.ranking)

    @property
    def called(self) -> int:
        """The class that the row is given, after any costs or threshold."""
        classes = self.study.classes
        if classes.costs:
            return int(classes.costs.decide(self.solution.log_proba[None])[0])
        if classes.threshold:
            return int(decide_at(self.solution.log_proba, classes.sought, classes.threshold[1]))
        return self.solution.ranking[0]


def verdict(study: Study, brief: bool = False) -> Blocks:
    """What the chosen model says of the query."""
    yield from verdict_of(Answer.of(study), brief)


def verdict_of(answer: Answer, brief: bool = False) -> Blocks:
    study, found = answer.study, answer.solution
    if found.undefined:
        yield from undefined(study, found)
        return
    names = study.classes.names
    best = found.ranking[0]
    winner = names[best] if isinstance(study.data.y.values[best], str) else f"{study.target} = {names[best]}"
    probability = with_fraction(study, None if brief else found.exact_proba, best, b(chance(found.log_proba, best)))
    sentences = [
        _(
            "{model} says {winner}, with probability {probability}.",
            model=capital(answer.kind.name),
            winner=b(winner),
            probability=probability,
        )
    ]
    if len(found.tied) > 1:
        tied = listing(names[k] for k in found.tied)
        sentences.append(_("It is a tie between {classes}, which goes to the first.", classes=tied))
    sentences.append(decision(answer))
    if not brief:
        sentences += [_truth(answer), _strongest(answer)]
    yield say(*sentences, role="answer" if brief else "lead")


def undefined(study: Study, found: Solution) -> Blocks:
    """Why there is no posterior, and what would give one."""
    causes = [
        _("{name} by {factors}", name=study.classes.names[k], factors=listing(found.vetoes(k), 2))
        for k in study.classes.shown
    ]
    cause = _("Every class is ruled out ({causes}), so the posterior is 0/0: undefined.", causes=listing(causes, 4))
    yield note(cause, _way_out(study, found), role="warning")


def _way_out(study: Study, found: Solution) -> str:
    """α lifts a zero only where it is what the count was smoothed with."""
    for k in range(len(found.joint)):
        zeros = [line for line in found.lines if np.isneginf(line.log[k])]
        if not study.model.settings_.alpha and all(
            line.column is not None and line.column not in (study["u"] or {}) for line in zeros
        ):
            return _("Raise α to lift the zeros.")
    if np.isneginf(found.lines[0].log).any() and study["prior"]:
        return _("A class whose prior you set to 0 stays ruled out, whatever α is.")
    return _("Give the values that were never counted a u above 0.") if study["u"] else ""


def decision(answer: Answer) -> str:
    study = answer.study
    classes = study.classes
    if classes.costs:
        return _cheapest(answer, classes.costs)
    if not classes.threshold:
        return ""
    return _(
        "As p({sought}) is {probability}, your threshold of {threshold:g} for {sought} calls it {called}.",
        sought=classes.names[classes.sought],
        probability=chance(answer.solution.log_proba, classes.sought),
        threshold=classes.threshold[1],
        called=b(classes.names[answer.called]),
    )


def _cheapest(answer: Answer, costs: Costs) -> str:
    """Against the most probable class, or else against the next cheapest."""
    names = answer.study.classes.names
    expected = costs.expected(answer.solution.log_proba)
    k = answer.called
    other = next(j for j in [answer.solution.ranking[0], *np.argsort(expected, kind="stable")] if j != k)
    return _(
        "Your costs call it {called}: saying so has an expected cost of {cost}, and saying {other} of {other_cost}.",
        called=b(names[k]),
        cost=number(expected[k], 4),
        other=names[other],
        other_cost=number(expected[other], 4),
    )


def _truth(answer: Answer) -> str:
    study = answer.study
    row = study.query.row
    if not row:
        return ""
    if study["query"]:
        return _("This query started from row {row:,}.", row=row)
    k = study.data.y.codes[row - 1]
    if k < 0:
        return _("Row {row:,} has no class.", row=row)
    name = b(study.classes.names[k])
    if answer.called == k:
        return _("That is right: the true class of row {row:,} is {name}.", row=row, name=name)
    return _("That is wrong: the true class of row {row:,} is {name}.", row=row, name=name)


def _strongest(answer: Answer) -> str:
    """In a long solution, the factor that does most for the class that the row is called."""
    found, k = answer.solution, answer.called
    j = next(other for other in found.ranking if other != k)
    if len(found.lines) <= MAX_PRODUCT_FACTORS or not np.isfinite(found.joint[[k, j]]).all():
        return ""
    line, log_ratio = found.strongest(k, j)
    if log_ratio <= 0:
        return ""
    return _(
        "What speaks most for {first}, over {second}, is {evidence}: it multiplies the odds by {times}.",
        first=answer.study.classes.names[k],
        second=answer.study.classes.names[j],
        evidence=b(_("the prior") if line.column is None and answer.kind is not LOGISTIC else line.label),
        times=from_log(log_ratio, 3),
    )


def needs_logs(found: Solution, most: int = MAX_PRODUCT_FACTORS) -> bool:
    finite = found.joint[np.isfinite(found.joint)]
    return len(found.lines) > most or bool((np.abs(finite) > SMALLEST_LOG).any())


def most_lines(found: Solution) -> int:
    """A product is printed whole; a long sum is condensed."""
    return MAX_SOLUTION_LINES if len(found.lines) > MAX_PRODUCT_FACTORS else MAX_PRODUCT_FACTORS


def ratio_parts(line: Contribution, k: int) -> tuple[str, str] | None:
    """A counted factor's numerator and denominator, before any cancelling."""
    if (pair := as_ratio(line, k)) is None:
        return None
    top, bottom = (str(part) if part.denominator == 1 else f"{float(part):.10g}" for part in pair)
    return top, bottom


def factor(line: Contribution, k: int) -> str:
    if (parts := ratio_parts(line, k)) is None:
        return from_log(line.log[k])
    ratio = "/".join(parts)
    return ratio if line.power == 1 else f"({ratio}){f'{line.power:g}'.translate(POWERS)}"


def log_factor(line: Contribution, k: int) -> str:
    if (parts := ratio_parts(line, k)) is None:
        return number(line.log[k])
    times = "" if line.power == 1 else f"{line.power:g} "
    return f"{times}log {'/'.join(parts)} = {number(line.log[k])}"


def origin(line: Contribution, k: int) -> str:
    """The counts or the density that a factor came from, and its value."""
    if cell := line.cell:
        source = _smoothed(cell.count[k], cell.u) + " / " + _smoothed(cell.total[k], cell.u_total)
        power = line.power
    else:
        source = translate(line.source[k]) if line.source else ""
        power = line.weight
    if source and power != 1:
        source = f"[{source}]^{power:.4g}"
    return " → ".join(filter(None, [source, from_log(line.log[k])]))


def _smoothed(count: float, u: float) -> str:
    return f"({number(count, 7)} + {u:g})" if u else number(count, 7)


def with_fraction(study: Study, exact: list[Fraction] | None, k: int, decimal: str) -> str:
    short = SHORT_ON_PROJECTOR if study["projector"] else SHORT
    return f"{exact[k]} = {decimal}" if exact and 1 < exact[k].denominator < short else decimal


def smoothing(study: Study, found: Solution, advise: bool = True) -> str:
    """What was added to the features' counts."""
    cells = [(line.column, line.cell) for line in found.lines if line.cell and line.column is not None]
    own = list(dict.fromkeys(column for column, _cell in cells if column in (study["u"] or {})))
    if own:
        return _("The counts of {columns} have your own u added, in place of α.", columns=listing(own))
    added = {float(cell.u) for _column, cell in cells}
    if len(added) != 1 or added == {0}:
        return ""
    (u,) = added
    if u != study["alpha"] or not advise or study.models.kind.weighs:
        return _("Each feature's counts have α = {alpha:g} added.", alpha=u)
    return _(
        "Each feature's counts have α = {alpha:g} added. For plain counts, as in most homework, move α to 0.", alpha=u
    )


def left_out(found: Solution) -> list[str]:
    """A sentence for each reason."""
    labels: dict[str, list[str]] = {}
    for line in found.left_out:
        labels.setdefault(line.left_out, []).append(line.label)
    return [
        _("Left out ({reason}): {evidence}.", reason=reason, evidence=listing(names))
        for reason, names in labels.items()
    ]


def credible_interval(study: Study) -> str:
    query = study.query
    if study["projector"] or study["intervals"] is False or query.solution.undefined:
        return ""
    k = query.solution.ranking[0]
    if not (found := _interval(study.data, query.model, query.as_rows, k, study["seed"])):
        return ""
    low, high, partial = found
    fields = {"name": study.classes.names[k], "low": low, "high": high}
    if study.models.kind.weighs:
        return _(
            "The 95% credible interval of p({name}) is {low:.3f} to {high:.3f}, "
            "with the weights and any means and variances held fixed.",
            **fields,
        )
    if partial:
        return _(
            "The 95% credible interval of p({name}) is {low:.3f} to {high:.3f}, with means and variances held fixed.",
            **fields,
        )
    return _("The 95% credible interval of p({name}) is {low:.3f} to {high:.3f}.", **fields)


@cached()
def _interval(data: Dataset, model: NaiveBayes, row: Rows, k: int, seed: int) -> tuple[float, float, bool] | None:
    if not (draws := Draws.of(model, seed)):
        return None
    low, high = interval(draws.proba(row)[:, k])
    return (float(low), float(high), draws.partial) if high - low > NARROWEST else None
