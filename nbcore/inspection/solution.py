"""One row's worked solution: prior × each factor, normalised; and its like for the other models."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import prod
from typing import Any

import numpy as np
from scipy import sparse

from nbcore.coded.rows import Rows
from nbcore.factors.base import Contribution
from nbcore.logistic import LogisticRegression
from nbcore.messages import message
from nbcore.model import NaiveBayes
from nbcore.posterior import decide, difference, leaders, normalise
from nbcore.utils.arrays import Floats, Ints, Name

MAX_EXACT_FACTORS = 40  # longer products are never short fractions


def exactly(x: float) -> Fraction | None:
    """The simple fraction that a float stands for, if there is one."""
    guess = Fraction(x).limit_denominator(10**6)
    return guess if abs(guess - x) <= 1e-15 * abs(x) else None


def as_ratio(line: Contribution, k: int) -> tuple[Fraction, Fraction] | None:
    """A factor's numerator and denominator as they were counted, before any cancelling or power."""
    if line.cell is None or line.power % 1:
        return None
    top, bottom = exactly(line.cell.count[k] + line.cell.u), exactly(line.cell.total[k] + line.cell.u_total)
    replaced = top == 0 and np.isfinite(line.log[k])
    return None if top is None or not bottom or replaced else (top, bottom)


@dataclass(frozen=True, eq=False)
class Solution:
    """The lines of evidence for one row, and what they come to.

    >>> from nbcore import load_example
    >>> model = NaiveBayes(alpha=0).fit(*load_example("tennis"))
    >>> [str(p) for p in Solution.of(model, {"Outlook": "Sunny"}).exact_proba]
    ['3/5', '2/5']
    """

    lines: list[Contribution]  # the prior, then the evidence that counts
    left_out: list[Contribution]
    joint: Floats
    log_proba: Floats

    @classmethod
    def of(cls, model: NaiveBayes, row: Mapping[Name, Any] | Rows) -> "Solution":
        """The worked solution of one row."""
        return cls.of_lines(model.evidence(row), model.prior)

    @classmethod
    def of_lines(cls, lines: list[Contribution], prior: Floats) -> "Solution":
        """From the lines of evidence, of which the first is the prior."""
        joint = np.sum([line.log for line in lines], axis=0)
        used = [line for line in lines if not line.left_out]
        left_out = [line for line in lines if line.left_out]
        return cls(used, left_out, joint, normalise(joint[:, None], prior)[0])

    @property
    def undefined(self) -> bool:
        """Every class is ruled out, so `log_proba` holds the prior."""
        return bool(np.isneginf(self.joint).all())

    @property
    def log_total(self) -> float:
        """What the joint scores are divided by."""
        return float(np.logaddexp.reduce(self.joint))

    @property
    def tied(self) -> Ints:
        """The classes that share the greatest posterior."""
        return np.flatnonzero(leaders(self.log_proba))

    @cached_property
    def ranking(self) -> list[int]:
        """The classes, the predicted one first."""
        best = int(decide(self.log_proba))
        return [best, *(int(k) for k in np.argsort(-self.log_proba, kind="stable") if k != best)]

    def vetoes(self, k: int) -> list[str]:
        """What rules a class out."""
        return [line.label for line in self.lines if np.isneginf(line.log[k])]

    @cached_property
    def exact_joint(self) -> list[Fraction] | None:
        """Each class's product as a fraction, if every factor is one."""
        if sum(abs(line.power) for line in self.lines) > MAX_EXACT_FACTORS:
            return None
        products = []
        for k in range(len(self.joint)):
            factors = []
            for line in self.lines:
                if (pair := as_ratio(line, k)) is None:
                    return None
                factors.append((pair[0] / pair[1]) ** int(line.power))
            products.append(prod(factors, start=Fraction(1)))
        return products

    @cached_property
    def exact_proba(self) -> list[Fraction] | None:
        """The posterior as fractions, if it has them."""
        total = sum(self.exact_joint or ())
        return [joint / total for joint in self.exact_joint or ()] if total else None

    def condensed(self, k: int, j: int, most: int) -> list[Contribution]:
        """At most `most` lines: those that matter least between two classes are added into a last one."""
        if len(self.lines) <= most:
            return self.lines
        logs = np.array([line.log for line in self.lines])
        size = np.nan_to_num(np.abs(difference(logs[:, k], logs[:, j])), nan=np.inf, posinf=np.inf)
        size[[line.column is None for line in self.lines]] = np.inf
        order = np.argsort(-size, kind="stable")
        others = len(logs) - most + 1
        name = message("{n:,} smaller factor", "{n:,} smaller factors", n=others)
        rest = Contribution(None, name, logs[order[most - 1 :]].sum(axis=0))
        return [*(self.lines[i] for i in np.sort(order[: most - 1])), rest]

    def waterfall(self, k: int, j: int, most: int) -> tuple[list[str], Floats, Floats]:
        """Labels, steps and starts: each line's log ratio, then their sum. An infinite step moves nothing finite."""
        lines = self.condensed(k, j, most)
        logs = np.array([*(line.log for line in lines), self.joint])
        step = difference(logs[:, k], logs[:, j])
        end = np.where(np.isfinite(step), step, 0)[:-1].cumsum()
        labels = [*(line.label for line in lines), message("log-odds")]
        return labels, step, np.append(np.append(0, end)[:-1], 0)

    def strongest(self, k: int, j: int) -> tuple[Contribution, float]:
        """The line that does most for class k over class j, and its log ratio. Neither may be ruled out."""
        line = max(self.lines, key=lambda line: line.log[k] - line.log[j])
        return line, float(line.log[k] - line.log[j])

    def word_evidence(self, column: Name, k: int, j: int) -> dict[str, float]:
        """What one occurrence of each known word adds to the log-odds; NaN where both classes lack it."""
        lines = [line for line in self.lines if line.word and line.column == column]
        return {str(a.word): float(difference(a.log[k], a.log[j])) / max(abs(a.power / a.weight), 1) for a in lines}


def logistic_solution(model: LogisticRegression, row: Rows) -> Solution:
    """The bias, then w · (x − mean x) for each column, and w · x for each word. The lines add up to the score.

    >>> model = LogisticRegression().fit([[1], [2], [8], [9]], list("aabb"))
    >>> logistic_solution(model, model.read([[5]])).ranking[0] in (0, 1)
    True
    """
    lines = [Contribution(None, message("bias"), model.b_)]
    start = 0
    for encoder, origin, unit in zip(model.encoders_, model.origins_, model.units_, strict=True):
        design = encoder.design(row)
        x = ((design.toarray() if sparse.issparse(design) else design)[0] - origin) / unit
        parts = model.w_[:, start : start + len(x)] * x
        start += len(x)
        for column, terms in encoder.terms().groupby("column", sort=False):
            if column in model.settings_.text:
                words = terms["label"][x[terms.index] != 0].items()
                lines += [Contribution(column, word, parts[:, i], word=word) for i, word in words]
            elif x[terms.index].any():
                lines.append(Contribution(column, _cell(row, column), parts[:, terms.index].sum(axis=1)))
    return Solution.of_lines(lines, model.prior)


def _cell(row: Rows, column: Name) -> str:
    cells = row.series(column).dropna()
    if cells.empty:
        return str(column)
    cell = cells.iloc[0]
    return f"{column} = {cell:.12g}" if isinstance(cell, float | np.floating) else f"{column} = {cell}"


def spode_solutions(model: NaiveBayes, row: Rows) -> dict[Name, tuple[float, Solution]]:
    """Under AODE, each superparent that the row has, with its share of the vote and its own solution. Largest first."""
    aode = getattr(model, "aode_", None)
    if aode is None:
        return {}
    found = {}
    for column, share in sorted(aode.shares(row).items(), key=lambda pair: -pair[1]):
        if lines := aode.spode(column).evidence(row):
            found[column] = share, Solution.of_lines(lines, model.prior)
    return found
