"""An exercise's working, line by line: the right one, or the one that a slip leads to."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache

from nbcore import InputError
from nbcore.messages import listed, message, quoted
from nblab.state.links.params import KIND_NAMES
from nblab.teaching.homework.exercise import Exercise, shown
from nblab.teaching.homework.factors import Factors, factors_of, prior
from nblab.teaching.homework.lines import CAUSES, Line, Number, Slip, worked

MAX_WORKING_LINES = 400
SMALLEST_PRODUCT = 1e-290  # below this, floats lose their digits
TIE = 1e-12
OUTSIDE_FACTORS = {
    Slip.NO_PRIOR,
    Slip.COUNTED_PRIOR,
    Slip.SMOOTHED_PRIOR,
    Slip.UNSMOOTHED_PRIOR,
    Slip.PRIOR_BOTTOM_GAINS_NOTHING,
    Slip.NOT_NORMALISED,
    Slip.COUNTED_MARGINALS,
    Slip.MIXED_MARGINALS,
}


@dataclass(frozen=True)
class Working:
    """Priors, then each class's factors, then products, then posteriors.

    >>> from nblab.teaching.homework import book
    >>> working = solve(book("mitchell").exercise)
    >>> working["factor/0/0"].title, working["factor/0/0"].value, working.posterior["No"], working.winners
    ('p(Outlook = Sunny | No)', Fraction(3, 5), Fraction(486, 611), ('No',))
    """

    lines: tuple[Line, ...]
    notes: tuple[str, ...]  # what was left out, and why there is no posterior if there is none

    def __getitem__(self, id: str) -> Line:
        return {line.id: line for line in self.lines}[id]

    @property
    def posterior(self) -> dict[str, Number]:
        """By class. It is empty if every class is ruled out."""
        return {line.label: line.value for line in self.lines if line.step == "posterior"}

    @property
    def winners(self) -> tuple[str, ...]:
        """The likeliest class, or all that tie for it."""
        best = max(self.posterior.values(), default=0)
        return tuple(label for label, value in self.posterior.items() if best - value < TIE)


def solve(exercise: Exercise) -> Working:
    """The right working. InputError says why a table cannot be worked, such as a number with no spread."""
    lines = lines_with(exercise, None)
    has_slot = exercise.rule.slot and exercise.counted
    notes = [
        message(
            "{value} is left out: {column} never has it.", value=quoted(value), column=quoted(column), id="query-unseen"
        )
        for j, column in enumerate(exercise.columns)
        for value in ([] if has_slot else factors_of(exercise, 0, j).unseen())
    ]
    cells = zip(exercise.columns, exercise.kinds, exercise.query, strict=True)
    if blank := [quoted(column) for column, kind, cell in cells if kind in KIND_NAMES and not cell]:
        notes.append(message("Left out, since the query has no value: {columns}.", columns=listed(blank)))
    if lines[-1].step != "posterior":
        notes.append(
            message("Every product is 0, so there is no posterior; smoothing would give one.", id="all-ruled-out")
        )
    return Working(tuple(lines), tuple(notes))


def mistaken(exercise: Exercise) -> dict[Slip, dict[str, Line]]:
    """The lines, by id, of each slip that changes anything here."""
    right = lines_with(exercise, None)
    workings = {}
    for slip in _possible_slips(exercise):
        with suppress(ArithmeticError, InputError):  # such as dividing by 0: there is no number to recognise
            lines = lines_with(exercise, slip)
            if lines != right:
                workings[slip] = {line.id: line for line in lines}
    return workings


def _possible_slips(exercise: Exercise) -> list[Slip]:
    """Without those that the kinds of column or the rule leave no room for, which only saves time."""
    rule, kinds = exercise.rule, set(exercise.kinds)
    has_unseen = any(factors_of(exercise, 0, j).unseen() for j in range(len(exercise.columns)))
    needs = {
        "wrong-divisor": "number" in kinds,
        "variance-for-deviation": "number" in kinds,
        "absent-ignored": "presence" in kinds or exercise.facts,
        "no-complement": exercise.facts,
        "repeats-ignored": "counts" in kinds,
        "repeats-counted": rule.once,
        "counted-prior": exercise.given_priors,
        "unseen-smoothed": has_unseen,
        "no-slot": rule.slot,
        "laplace-for-m": rule.m_estimate,
        "no-smoothing": rule.alpha or rule.class_alpha,
        "wrong-denominator": rule.alpha or rule.class_alpha,
        "smoothed-prior": rule.alpha,
        "smoothing-unasked": not rule.alpha,
    }
    return [slip for slip in Slip if needs.get(CAUSES[slip].id, True)]


def lines_with(exercise: Exercise, slip: Slip | None) -> list[Line]:
    """The lines of someone who makes this slip wherever it can be made, and no other."""
    lines = [prior(exercise, k, slip) for k in range(len(exercise.classes))]
    terms_by_class = []
    counted: dict[str, Number] = {}
    for k in range(len(exercise.classes)):
        terms = [] if slip is Slip.NO_PRIOR else [lines[k]]
        for j in range(len(exercise.columns)):
            factors, its_lines = _factor_lines(exercise, k, j, None if slip in OUTSIDE_FACTORS else slip)
            for line in its_lines:
                lines.append(line)
                terms += [line] * _times(line, factors)
            counted |= factors.marginals
            if len(lines) > MAX_WORKING_LINES:
                raise InputError(message("The working has over {most} lines; use fewer words.", most=MAX_WORKING_LINES))
        terms_by_class.append(terms)
    products = [_product(exercise, k, terms) for k, terms in enumerate(terms_by_class)]
    if slip is None:
        _check_range(lines, products)
    if not any(product.value for product in products):
        return lines + products
    marginals = []
    if slip in (Slip.COUNTED_MARGINALS, Slip.MIXED_MARGINALS):
        marginals = _marginals(terms_by_class, counted if slip is Slip.COUNTED_MARGINALS else {})
    posteriors = [_posterior(exercise, k, products, marginals, slip) for k in range(len(products))]
    return lines + products + marginals + posteriors


@lru_cache(maxsize=256)
def _factor_lines(exercise: Exercise, k: int, j: int, slip: Slip | None) -> tuple[Factors, tuple[Line, ...]]:
    """Counting is most of the work of marking, and half the slips leave the factors as they are."""
    factors = factors_of(exercise, k, j, slip)
    return factors, tuple(factors.lines())


def _times(line: Line, factors: Factors) -> int:
    """How often a line enters the product."""
    if line.step != "factor" or (factors.slip is Slip.ABSENT_IGNORED and line.id in factors.absent):
        return 0
    return 1 if factors.slip is Slip.REPEATS_IGNORED else factors.repeats.get(line.id, 1)


def _product(exercise: Exercise, k: int, terms: list[Line]) -> Line:
    label = exercise.classes[k]
    title = message("prior × factors for {label}", label=shown(exercise, label))
    value = worked("product", [term.value for term in terms])
    inputs = tuple(term.id for term in terms)
    return Line(f"product/{k}", "product", label, title, value, inputs=inputs, formula="product")


def _marginals(terms_by_class: list[list[Line]], counted: dict[str, Number]) -> list[Line]:
    """Each p(x_i): as it is counted in the whole table, or else Σ_k p(k) p(x_i | k)."""
    priors, *features = zip(*terms_by_class, strict=True)
    marginals = []
    for factors in features:
        first = factors[0]
        mixed = sum(prior.value * factor.value for prior, factor in zip(priors, factors, strict=True))
        value = counted.get(first.id, mixed)
        marginals.append(replace(first, id=f"marginal/{first.id}", value=value, inputs=(), formula="count"))
    return marginals


def _posterior(exercise: Exercise, k: int, products: list[Line], marginals: list[Line], slip: Slip | None) -> Line:
    label = exercise.classes[k]
    title = message("p({label} | query)", label=shown(exercise, label))
    formula, others = "share", [*products[:k], *products[k + 1 :]]
    if marginals or slip is Slip.NOT_NORMALISED:
        formula, others = "quotient", marginals
    terms = [products[k], *others]
    value = worked(formula, [term.value for term in terms])
    inputs = tuple(term.id for term in terms)
    return Line(f"posterior/{k}", "posterior", label, title, value, inputs=inputs, formula=formula)


def _check_range(lines: list[Line], products: list[Line]) -> None:
    """Refuse products that floats cannot hold, lest they pass for zeros that were counted."""
    ruled_out = {line.label for line in lines if line.step == "factor" and not line.inputs and not line.value}
    possible = [product.value for product in products if product.label not in ruled_out]
    if possible and not SMALLEST_PRODUCT < max(possible) < 1 / SMALLEST_PRODUCT:
        raise InputError(message("The products are too extreme to work by hand; check the query, or shorten it."))
