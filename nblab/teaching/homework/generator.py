"""Where exercises come from: a seed, or a textbook.

A seed must give the same exercise in every release, so neither the draws nor their order may change. A new sort of
exercise needs a new name in KIND_NAMES, which is part of what is hashed.
"""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from nbcore import InputError, load_example
from nbcore.messages import message, quoted
from nblab.state.links.params import BOOK_NAMES, KIND_NAMES
from nblab.teaching.homework.exercise import RULES, STORIES, TEXT_COLUMN, TEXT_KINDS, Exercise, Rule, Story
from nblab.teaching.homework.working import solve

T = TypeVar("T")
ATTEMPTS = 2000
# Clear of a tie and of certainty. The odd digits keep a posterior that is a float from landing on a limit.
LEAST_WINNER = 0.5503
MAX_WINNING_POSTERIOR = 0.9703

NOTES = {
    "zhou-7.3": (
        message(
            "The book prints 0.038 as the product for a good melon, which is a slip: its own table gives 0.052.",
        ),
    ),
}
UNBIASED = replace(RULES["none"], ddof=1)
TOKYO = ("Chinese Chinese Chinese Tokyo Japan",)
MELON = ("青绿", "蜷缩", "浊响", "清晰", "凹陷", "硬滑", "0.697", "0.460")
# The example dataset, the rule, the query, and the columns that are not categories.
SETTINGS: dict[str, tuple[str, Rule, tuple[str, ...], dict[str, str]]] = {
    "barber": ("scottish", RULES["none"], ("1", "0", "1", "1", "0"), {}),
    "mitchell": ("tennis", RULES["none"], ("Sunny", "Cool", "High", "Strong"), {}),
    "witten": ("weather", UNBIASED, ("sunny", "66", "90", "true"), {"temperature": "number", "humidity": "number"}),
    "manning": ("china", RULES["laplace"], TOKYO, {"text": "counts"}),
    "manning-bernoulli": ("china", RULES["laplace"], TOKYO, {"text": "presence"}),
    "jurafsky": ("sentiment", RULES["laplace"], ("predictable with no fun",), {"text": "counts"}),
    "lihang-4.1": ("lihang", RULES["none"], ("2", "S"), {}),
    "lihang-4.2": ("lihang", RULES["laplace-classes"], ("2", "S"), {}),
    "zhou-7.3": ("watermelon", UNBIASED, MELON, {"密度": "number", "含糖率": "number"}),
}


class Dice:
    """Draws from SHA-256 of a key and a counter, which no version of Python or NumPy can change."""

    def __init__(self, *key: str | int) -> None:
        self.key = json.dumps(key).encode("ascii")
        self.count = 0

    def below(self, n: int) -> int:
        """A whole number from 0 to n − 1."""
        self.count += 1
        return int.from_bytes(hashlib.sha256(self.key + b"%d" % self.count).digest(), "big") % n

    def pick(self, items: Sequence[T]) -> T:
        """One of the items."""
        return items[self.below(len(items))]

    def shuffled(self, items: Sequence[T]) -> list[T]:
        """The items in a random order."""
        left = list(items)
        return [left.pop(self.below(len(left))) for _ in items]


def practice(seed: int | str, kind: str = "category", zero: bool = False, rule: Rule = RULES["laplace"]) -> Exercise:
    """A small exercise with no tie. `kind` is a key of KIND_NAMES; with `zero`, exactly one factor has a count of 0.

    >>> practice(7) == practice("7") != practice(8)
    True
    """
    return draw(Dice("practice", str(seed).strip(), kind), kind, zero, rule)


def draw(dice: Dice, kind: str, zero: bool, rule: Rule) -> Exercise:
    """The next exercise from these dice that is fit to be set."""
    if kind not in KIND_NAMES:
        raise InputError(
            message(
                "There is no kind of exercise called {kind}; choose from {kinds}.",
                kind=quoted(kind),
                kinds=", ".join(KIND_NAMES),
            ),
            "kind",
        )
    story = dice.pick(STORIES)
    for _ in range(ATTEMPTS):
        exercise = _candidate(dice, story, kind, rule)
        if _uses_every_level(exercise, story) and _is_fit(exercise, zero):
            return exercise
    raise InputError(message("No exercise without a tie was found for this rule; lower α."), "rule")


def _candidate(dice: Dice, story: Story, kind: str, rule: Rule) -> Exercise:
    # The classes differ in size, so that the prior matters.
    sizes = dice.shuffled(dice.pick([(4, 6), (4, 5), (3, 6), (3, 7)] if kind == "category" else [(3, 4), (3, 5)]))
    columns: dict[str, list[str]] = {}  # each has the first class's cells, the second's, and last the query's
    kinds = []
    if kind in TEXT_KINDS:
        columns[TEXT_COLUMN] = [_text(dice, story) for _ in range(sum(sizes) + 1)]
        kinds.append(kind)
    else:
        for name in list(story.levels)[: 3 if kind == "category" else 1]:
            columns[name] = [dice.pick(story.levels[name]) for _ in range(sum(sizes) + 1)]
            kinds.append("category")
    if kind == "number":
        for name, typical in story.numbers.items():
            numbers = [*_sample(dice, typical, sizes[0]), *_sample(dice, typical, sizes[1])]
            columns[name] = [str(number) for number in (*numbers, typical - 2 + dice.below(5))]
            kinds.append("number")
    labels = [label for label, size in zip(story.classes, sizes, strict=True) for _ in range(size)]
    *features, query = zip(*columns.values(), strict=True)
    rows = dice.shuffled([(*row, label) for row, label in zip(features, labels, strict=True)])
    return Exercise(tuple(columns), tuple(kinds), story.target, tuple(rows), query, rule, story=True)


def _text(dice: Dice, story: Story) -> str:
    return " ".join(dice.pick(story.words) for _ in range(3 + dice.below(2)))


def _sample(dice: Dice, typical: int, n: int) -> list[int]:
    """Whole numbers with a whole mean, and a variance well above 1, at which it would equal the deviation."""
    mean = typical - 3 + dice.below(7)
    while True:
        shifts = [dice.below(9) - 4 for _ in range(n)]
        if sum(shifts) == 0 and sum(shift * shift for shift in shifts) >= 2 * n:
            return [mean + shift for shift in shifts]


def _uses_every_level(exercise: Exercise, story: Story) -> bool:
    """So that a student cannot doubt how many values a column has, and nothing in the query is unseen."""
    if exercise.kinds[0] in TEXT_KINDS:
        return {word for row in exercise.rows for word in row[0].split()} == set(story.words)
    return all(
        {row[j] for row in exercise.rows} == set(story.levels[name])
        for j, name in enumerate(exercise.columns)
        if name in story.levels
    )


def _is_fit(exercise: Exercise, zero: bool) -> bool:
    working = solve(exercise)
    zeros = sum(line.step == "factor" and not line.top_rows for line in working.lines)
    if zeros != (1 if zero else 0):
        return False
    if zero and not exercise.rule.alpha:
        return True  # one class is ruled out, which is the point
    return LEAST_WINNER < max(working.posterior.values()) < MAX_WINNING_POSTERIOR


@dataclass(frozen=True)
class Book:
    """A book's exercise. `example` names its table for `load_example`, whose catalogue has the credit."""

    title: str
    example: str
    exercise: Exercise
    notes: tuple[str, ...]  # where the printed answer differs from the table's


def book(name: str) -> Book:
    """A worked example, by a key of BOOK_NAMES.

    >>> book("lihang-4.2").exercise.rule.class_alpha
    Fraction(1, 1)
    """
    if name not in SETTINGS:
        raise InputError(
            message(
                "There is no book called {name}; choose from {names}.",
                name=quoted(name),
                names=", ".join(SETTINGS),
            ),
            "name",
        )
    example, rule, query, other_kinds = SETTINGS[name]
    X, y = load_example(example)
    kinds = tuple(other_kinds.get(column, "category") for column in X)
    rows = tuple((*row, str(value)) for row, value in zip(X.itertuples(index=False), y, strict=True))
    exercise = Exercise(tuple(X), kinds, str(y.name), rows, query, rule)
    return Book(BOOK_NAMES[name], example, exercise, NOTES.get(name, ()))
