"""A factor, which is one term of the product p(k) Π_i p(x_i | k), and a family, which makes factors."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np
from scipy.special import xlogy

from nbcore.coded.rows import LabelEncoded, Rows
from nbcore.dirichlet import CountTable, gamma_draws, posterior_mean
from nbcore.encoders.base import Encoder
from nbcore.errors import InputError
from nbcore.messages import Message, message, quoted
from nbcore.settings import Settings
from nbcore.utils.arrays import Flags, Floats, Ints, Name, times

BLANK = message("blank")
UNSEEN = message("never seen in training")
WEIGHTLESS = message("its weight is 0")


@dataclass(frozen=True, eq=False)
class Contribution:
    """One line of a worked solution: something in the row, and its log factor in each class."""

    column: Name
    label: str
    log: Floats
    cell: "SmoothedCount | None" = None  # the counts behind it, where it is a smoothed ratio
    power: float = 1  # the factor is the ratio to this power
    source: Sequence[str] = ()  # otherwise, how each class's factor was found
    left_out: str = ""  # why it counts for nothing
    word: str | None = None
    weight: float = 1  # its feature weight, which `log` and `power` include and `source` does not
    partner: Name = None  # the other column, in a pair's line

    def weighted(self, weight: float) -> "Contribution":
        """The line raised to a feature weight."""
        left_out = self.left_out or ("" if weight else WEIGHTLESS)
        return replace(self, log=times(weight, self.log), power=self.power * weight, left_out=left_out, weight=weight)


@dataclass(frozen=True, eq=False)
class SmoothedCount:
    """(count + u) / (total + u_total), in each class."""

    count: Floats
    total: Floats
    u: float
    u_total: float

    @classmethod
    def of(cls, table: CountTable, given: int, value: int) -> "SmoothedCount":
        """One entry of a table, for every class."""
        return cls(table.used[:, given, value], table.totals[:, given], table.u[value], table.u.sum())


@dataclass(frozen=True, eq=False)
class Linear:
    """A factor's log-likelihood as w · φ(x) + Σ offset, up to a part that all classes share."""

    w: Floats  # (K, terms)
    offset: Floats  # (K, terms)
    features: Encoder  # its `design` is φ, and its `terms` names the columns of φ
    formula: str = ""  # LaTeX for a weight and its part of b
    working: Callable[[int, int], str] = lambda term, k: ""  # LaTeX for one weight, with class k's numbers put in

    def weighted(self, powers: Floats) -> "Linear":
        """The form under feature weights, which the terms run through in turn."""
        by_term = np.resize(powers, self.w.shape[1])

        def working(term: int, k: int) -> str:
            plain = self.working(term, k)
            return plain and rf"\text{{{by_term[term]:.4g}}} \times \left({plain}\right)"

        return replace(self, w=times(by_term, self.w), offset=times(by_term, self.offset), working=working)


@dataclass(frozen=True, eq=False)
class Factor(ABC):
    """One term of the product: it owns the statistics of a block of columns, and smooths them by its settings.

    A family writes `_log_likelihood`, `_evidence` and `parameters`, and as many of the optional abilities as it has.
    Feature weights are put in here, so no family need know of them.

    >>> import pandas as pd
    >>> from nbcore import NaiveBayes
    >>> X = pd.DataFrame({"sky": ["sun", "sun", "rain"]})
    >>> factor = NaiveBayes().fit(X, ["dry", "dry", "wet"]).factor_of("sky")
    >>> np.exp(factor.log_likelihood(Rows.of(X[:1]))).round(2).tolist()
    [[0.75], [0.33]]
    """

    encoder: Any
    settings: Settings
    powers: Floats | None = field(default=None, kw_only=True)  # the feature weight of each of its `groups`

    bag = None  # its encoder, if that is a bag of words or counts
    is_likelihood = True  # False for a score that is no probability of the row
    options: ClassVar[tuple[str, ...]] = ()  # the settings that change its numbers; the sidebar offers these

    # What every family writes

    @abstractmethod
    def _log_likelihood(self, rows: Rows) -> Floats:
        """log p(these columns | class), (K, n): 0 for a missing value, and −∞ where the class is ruled out."""

    @abstractmethod
    def _evidence(self, row: Rows) -> list[Contribution]:
        """The lines of a worked solution, which add up to one row's log-likelihood."""

    @abstractmethod
    def parameters(self) -> int:
        """How many free numbers it has learnt."""

    # Its columns and its settings

    @property
    def columns(self) -> Sequence[Name]:
        """The columns that it reads."""
        return self.encoder.columns

    def part(self, column: Name) -> "Factor":
        """The factor of one column, where this one is made of smaller ones."""
        return self

    def parents(self) -> dict[Name, Name]:
        """Each feature's parent feature, or None."""
        return dict.fromkeys(self.columns)

    def smoothed(self, settings: Settings) -> Self:
        """The same statistics under other settings; no row is read again."""
        return replace(self, settings=settings)

    def check(self, classes: Sequence[Any]) -> None:
        """Refuse settings under which the factor has no meaning."""
        return

    def uses_pooled(self) -> dict[Name, Flags]:
        """By feature, the classes that never had it and use the pooled distribution. Others may be left out."""
        return {}

    # Optional abilities

    def _linear(self) -> Linear | None:
        """Its log-likelihood as w · φ(x) + b, if it has that form."""
        return None

    def tables(self) -> Sequence[CountTable]:
        """Its conditional probability tables."""
        return ()

    def smoothing_log_likelihood(self) -> float:
        """Σ u log θ: the log-likelihood of the pseudo-counts, had they been observed."""
        return sum(float(xlogy(table.u, table.probability).sum()) for table in self.tables())

    def sample(self, y: Ints, rng: np.random.Generator) -> dict[Name, Any]:
        """Cells for rows of these classes."""
        raise InputError(
            message(
                "The model of {column} cannot draw values; choose another family for it.",
                column=quoted(self.columns[0]),
            )
        )

    def drawn(self, draws: int, rng: np.random.Generator) -> Self | None:
        """A factor of draws × K classes, whose tables are draws from the Dirichlet posterior."""
        return None

    def leave_one_out(self, rows: Rows, y: LabelEncoded) -> Floats | None:
        """Each training row's score had it been left out, (K, n); NaN where only refitting can tell."""
        return None

    # Feature weights: each group of columns is raised to a power

    def log_likelihood(self, rows: Rows) -> Floats:
        """`_log_likelihood`, times the feature weights."""
        if self.powers is None:
            return self._log_likelihood(rows)
        parts = self.weighted_scores(rows)
        return sum(parts, next(parts))

    def evidence(self, row: Rows) -> list[Contribution]:
        """`_evidence`, with the feature weights."""
        if self.powers is None:
            return self._evidence(row)
        weights, shared = self.column_weights(), float(self.powers[0])
        return [line.weighted(weights.get(line.column, shared)) for line in self._evidence(row)]

    def linear(self) -> Linear | None:
        """`_linear`, times the feature weights."""
        form = self._linear()
        return form if form is None or self.powers is None else form.weighted(self.powers)

    def groups(self) -> list[Sequence[Name]]:
        """Its columns, in the sets that share one feature weight."""
        return [self.columns]

    def group_scores(self, rows: Rows) -> Iterator[Floats]:
        """Each group's part of the score, (K, n), before its weight."""
        yield self._log_likelihood(rows)

    def weighted_scores(self, rows: Rows) -> Iterator[Floats]:
        """Each group's part of the score, with its weight."""
        parts = self.group_scores(rows)
        return parts if self.powers is None else map(times, self.powers, parts)

    def weight_of(self, column: Name) -> float:
        """One column's feature weight."""
        return 1.0 if self.powers is None else self.column_weights()[column]

    def column_weights(self) -> dict[Name, float]:
        """Each column's feature weight."""
        groups = self.groups()
        powers = [1.0] * len(groups) if self.powers is None else self.powers.tolist()
        return {column: power for columns, power in zip(groups, powers, strict=True) for column in columns}


def logged(p: Floats, settings: Settings) -> Floats:
    """log p, with `zero_probability` in place of each 0. It overwrites p."""
    p[~(p > 0)] = settings.zero_probability
    with np.errstate(divide="ignore"):
        return np.log(p, out=p)


@dataclass(frozen=True, eq=False)
class Counted(Factor):
    """A factor whose statistics are one table of counts."""

    counts: Floats
    options: ClassVar[tuple[str, ...]] = ("alpha",)

    @property
    @abstractmethod
    def table(self) -> CountTable:
        """Its counts and their prior."""

    @cached_property
    def log_table(self) -> Floats:
        """The logarithms of its probabilities, which it does not keep as well."""
        return logged(posterior_mean(self.table.used, self.table.u), self.settings)

    def smoothing_log_likelihood(self) -> float:
        return float(xlogy(self.table.u, self.table.probability).sum())

    def left_out(self, column: Name, name: str, why: str, word: str | None = None) -> Contribution:
        """A line that counts for nothing."""
        return Contribution(column, name, np.zeros(len(self.counts)), left_out=why, word=word)

    def parameters(self) -> int:
        return self.counts.size - self.counts[..., 0].size

    def uses_pooled(self) -> dict[Name, Flags]:
        return {self.table.feature: self.table.uses_pooled}

    def tables(self) -> Sequence[CountTable]:
        return [self.table]

    def drawn(self, draws: int, rng: np.random.Generator) -> Self | None:
        bare = replace(self.settings, alpha=0, level_alpha=None)
        return replace(self, counts=gamma_draws(self.table.used + self.table.u, draws, rng), settings=bare)


@dataclass(frozen=True)
class Family:
    """A way to model columns: how they are encoded, and how the encoded rows become a factor."""

    name: Message  # its English is what `families=`, links and model files say
    about: str
    encoders: Callable[[Rows, Sequence[Name], Settings], Sequence[Encoder]]
    factor: Callable[[Any, Rows, LabelEncoded, Settings], Factor]
    reads: frozenset[str]  # what it can model: "two levels", "levels", "numbers", "counts" or "words"
    has_levels: bool = False  # whether it counts levels, so that a missing value can be one
    needs_prior: bool = True  # False if a model of only one such factor is scored without the prior
    density: type[Factor] | None = None  # the class of its factors, if it puts a density on numbers

    @property
    def reads_only_numbers(self) -> bool:
        """Whether it takes each cell as a quantity, and never as a level or a text."""
        return self.reads <= {"numbers", "counts"}

    @property
    def shares_total(self) -> bool:
        """Whether it counts a column against the others of its bag."""
        return self.reads == {"counts", "words"}
