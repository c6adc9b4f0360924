"""A line of working, the arithmetic that gives it from the lines above, and the usual mistakes."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from fractions import Fraction
from math import exp, pi, prod, sqrt

from nbcore.messages import message

Number = Fraction | float


@dataclass(frozen=True)
class Ratio:
    """(top + top_added) / (bottom + bottom_added), where what is added is the smoothing."""

    top: Fraction
    bottom: Fraction
    top_added: Fraction = Fraction(0)
    bottom_added: Fraction = Fraction(0)

    @property
    def value(self) -> Fraction:
        """The quotient. It raises ZeroDivisionError if there is nothing to count."""
        return (self.top + self.top_added) / (self.bottom + self.bottom_added)


@dataclass(frozen=True)
class Line:
    """One number of the working. The package's docstring lists the steps and their ids."""

    id: str
    step: str  # prior, mean, variance, deviation, factor, product or posterior
    label: str  # the class
    title: str  # a message, such as "p(sky = sunny | bike)"
    value: Number  # a Fraction wherever the value is exact
    column: str | None = None
    ratio: Ratio | None = None  # of a prior, a counted factor, a mean or a variance; None if the question gives it
    top_rows: tuple[int, ...] = ()  # positions in the exercise's table, from 0
    bottom_rows: tuple[int, ...] = ()
    inputs: tuple[str, ...] = ()  # the ids of the lines that it is worked from; a repeated word repeats
    formula: str = "count"  # how: a key of FORMULAS, or "count" if it is read from the question alone
    constants: tuple[float, ...] = field(default=(), repr=False)  # the formula's first arguments
    is_complement: bool = False  # whether it is 1 less what the question gives


def density(x: float, in_exponent: float, in_front: float, mean: float, deviation: float) -> float:
    """exp(−(x − μ)² / 2σ²) / (σ √(2π)), if σ has the power 2 `in_exponent` and the power 1 `in_front`."""
    if deviation <= 0:
        return 0.0
    return exp(-(x - mean) * (x - mean) / (2 * deviation**in_exponent)) / (deviation**in_front * sqrt(2 * pi))


def variance_about(variance: float, weight: float, true_mean: float, mean: float) -> float:
    """The variance when it is taken about another mean: it grows by n / (n − ddof) times the shift squared."""
    shift = mean - true_mean
    return variance + weight * shift * shift


def share(own: float, *others: float) -> float:
    """One product over the sum of them all."""
    total = own + sum(others)
    return own / total if total else 0.0


FORMULAS = {
    "variance": variance_about,
    "root": lambda variance: sqrt(max(variance, 0)),
    "density": density,
    "product": lambda *factors: prod(factors),
    "share": share,
    "quotient": lambda top, *bottom: top / prod(bottom),
}


def worked(formula: str, arguments: Sequence[Number]) -> Number:
    """A formula's value. A product or a share of fractions is a fraction."""
    return FORMULAS[formula](*arguments)  # type: ignore[operator, no-any-return]


# The usual mistakes. Each has one or more slips: the particular ways in which `working` can be told to make it.


class Slip(Enum):
    """One way to go wrong. Where two explain the same numbers, the earlier is named first."""

    UNSMOOTHED = auto()
    UNSMOOTHED_FACTORS = auto()
    UNSMOOTHED_PRIOR = auto()
    NO_PRIOR = auto()
    COUNTED_PRIOR = auto()
    NOT_NORMALISED = auto()
    COUNTED_MARGINALS = auto()
    MIXED_MARGINALS = auto()
    UNSEEN_SMOOTHED = auto()
    UNSEEN_GIVEN_SLOT = auto()
    UNSEEN_DROPPED = auto()
    SLOT_NOT_COUNTED = auto()
    ALL_ROWS = auto()
    REVERSED = auto()
    BOTTOM_GAINS_NOTHING = auto()
    BOTTOM_GAINS_ONE = auto()
    BOTTOM_GAINS_CLASSES = auto()
    BOTTOM_GAINS_SEEN = auto()
    PRIOR_BOTTOM_GAINS_NOTHING = auto()
    LAPLACE_FOR_M = auto()
    M_FOR_ALPHA = auto()
    OTHER_DIVISOR = auto()
    VARIANCE_AS_DEVIATION = auto()
    VARIANCE_IN_DENSITY = auto()
    DEVIATION_AS_VARIANCE = auto()
    DEVIATION_IN_DENSITY = auto()
    DEVIATION_IN_EXPONENT = auto()
    DEVIATION_UNDER_ROOT = auto()
    VARIANCE_IN_FRONT = auto()
    ABSENT_IGNORED = auto()
    NO_COMPLEMENT = auto()
    REPEATS_IGNORED = auto()
    REPEATS_COUNTED = auto()
    SMOOTHED_PRIOR = auto()
    LAPLACE_UNASKED = auto()
    ALL_ROWS_UNSMOOTHED = auto()
    REVERSED_UNSMOOTHED = auto()


# The powers of σ that a slip puts in the density's exponent, and in front of it.
POWERS: dict[Slip | None, tuple[float, float]] = {
    Slip.VARIANCE_IN_DENSITY: (4, 2),
    Slip.DEVIATION_IN_DENSITY: (1, 0.5),
    Slip.DEVIATION_IN_EXPONENT: (1, 1),
    Slip.DEVIATION_UNDER_ROOT: (2, 0.5),
    Slip.VARIANCE_IN_FRONT: (2, 2),
}

_MISTAKES = {
    message(
        "It looks as if you divided by the whole table’s count; divide by the count of the class alone.", id="all-rows"
    ): (Slip.ALL_ROWS, Slip.ALL_ROWS_UNSMOOTHED),
    message(
        "It looks as if you took p(class | value) for p(value | class); count within the class's rows.", id="reversed"
    ): (Slip.REVERSED, Slip.REVERSED_UNSMOOTHED),
    message("It looks as if you forgot to smooth; this rule adds to each count.", id="no-smoothing"): (
        Slip.UNSMOOTHED,
        Slip.UNSMOOTHED_FACTORS,
        Slip.UNSMOOTHED_PRIOR,
    ),
    message(
        "It looks as if you smoothed with the wrong denominator; it gains α once for each possible value.",
        id="wrong-denominator",
    ): (
        Slip.BOTTOM_GAINS_NOTHING,
        Slip.BOTTOM_GAINS_ONE,
        Slip.BOTTOM_GAINS_CLASSES,
        Slip.BOTTOM_GAINS_SEEN,
        Slip.PRIOR_BOTTOM_GAINS_NOTHING,
    ),
    message("It looks as if you left out the prior; each class's product starts with it.", id="no-prior"): (
        Slip.NO_PRIOR,
    ),
    message("It looks as if you counted the prior from the table; the question gives it.", id="counted-prior"): (
        Slip.COUNTED_PRIOR,
    ),
    message("It looks as if you did not normalise; divide each product by the sum of them all.", id="not-normalised"): (
        Slip.NOT_NORMALISED,
    ),
    message(
        "It looks as if you divided by p(x₁) × p(x₂) × …; the features are independent only within a class, "
        "so divide by the sum of the products.",
        id="product-of-marginals",
    ): (Slip.COUNTED_MARGINALS, Slip.MIXED_MARGINALS),
    message(
        "It looks as if you smoothed a word or value that the table lacks; this rule leaves it out.",
        id="unseen-smoothed",
    ): (Slip.UNSEEN_SMOOTHED, Slip.UNSEEN_GIVEN_SLOT),
    message(
        "It looks as if you forgot the slot for what the table lacks; it counts as one more value, and has a factor.",
        id="no-slot",
    ): (Slip.UNSEEN_DROPPED, Slip.SLOT_NOT_COUNTED),
    message(
        "It looks as if you used Laplace’s rule; the m-estimate adds m × p to the count, and m to the total.",
        id="laplace-for-m",
    ): (Slip.LAPLACE_FOR_M, Slip.M_FOR_ALPHA),
    message(
        "It looks as if you mixed up n and n − 1 in the variance; see which of them the rule asks for.",
        id="wrong-divisor",
    ): (Slip.OTHER_DIVISOR,),
    message(
        "It looks as if you mixed up the variance σ² and the standard deviation σ, which is its square root.",
        id="variance-for-deviation",
    ): (Slip.VARIANCE_AS_DEVIATION, Slip.DEVIATION_AS_VARIANCE, *filter(None, POWERS)),
    message(
        "It looks as if you ignored the words that the query lacks; each gives a factor 1 − p.", id="absent-ignored"
    ): (Slip.ABSENT_IGNORED,),
    message("It looks as if you used the given p itself; this value has the probability 1 − p.", id="no-complement"): (
        Slip.NO_COMPLEMENT,
    ),
    message(
        "It looks as if you used a repeated word once; it gives a factor each time that it occurs.",
        id="repeats-ignored",
    ): (Slip.REPEATS_IGNORED,),
    message(
        "It looks as if you counted a word each time that it occurs; this rule counts it once in each text.",
        id="repeats-counted",
    ): (Slip.REPEATS_COUNTED,),
    message(
        "It looks as if you smoothed the class prior; this rule leaves it as it is counted.", id="smoothed-prior"
    ): (Slip.SMOOTHED_PRIOR,),
    message(
        "It looks as if you added 1 to each count; this rule does not smooth the factors.", id="smoothing-unasked"
    ): (Slip.LAPLACE_UNASKED,),
}
CAUSES = {slip: cause for cause, slips in _MISTAKES.items() for slip in slips}
