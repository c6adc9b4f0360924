"""The example datasets: their catalogue, loading one by name, and those that are drawn from a seed."""

import tomllib
from collections.abc import Callable
from dataclasses import dataclass, field
from numbers import Real
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from nbcore.errors import InputError
from nbcore.messages import message

# An installed package carries the checkout's data/ inside it.
_PACKAGED = Path(__file__).parents[1] / "_data"
DATA = _PACKAGED if _PACKAGED.is_dir() else Path(__file__).parents[2] / "data"

Points = NDArray[np.float64]
Shape = Callable[[NDArray[np.bool_], Points, np.random.Generator], Points]

RANGES: dict[str, tuple[float, float]] = {
    "rows": (4, 1_000_000),
    "noise": (0, 1),
    "correlation": (-0.95, 0.95),
    "balance": (0, 1),
    "seed": (0, 2**32 - 1),
}


@dataclass(frozen=True)
class Example:
    """What to say about a dataset, and a row worth asking about."""

    title: str
    question: str
    teaches: str
    query: dict[str, Any]
    credit: str
    text: tuple[str, ...] = ()
    """The columns to split into words."""
    image: tuple[int, int] | None = None
    """Height and width, where the columns are the pixels of a picture, row by row."""
    options: dict[str, float] = field(default_factory=dict)
    """The options that a generated set takes, with their defaults."""

    @property
    def generated(self) -> bool:
        """Whether the rows are drawn from a seed rather than read from a file."""
        return bool(self.options)


def _read_catalogue() -> dict[str, Example]:
    catalogue = tomllib.loads((DATA / "examples.toml").read_text(encoding="utf-8"))
    for entry in catalogue.values():
        if "image" in entry:
            entry["query"] = {f"pixel_{r}_{c}": v for r, line in enumerate(entry["query"]) for c, v in enumerate(line)}
        entry.update({key: tuple(entry[key]) for key in ("text", "image") if key in entry})
    return {name: Example(**entry) for name, entry in catalogue.items()}


EXAMPLES = _read_catalogue()


def load_example(name: str, **options: float) -> tuple[pd.DataFrame, pd.Series]:
    """The features and the class of an example. Generated sets take rows, noise, correlation, balance and seed.

    >>> X, y = load_example("tennis")
    >>> X.shape, y.name
    ((14, 4), 'PlayTennis')
    """
    if name not in EXAMPLES:
        raise InputError(
            message(
                "There is no example called {name}. Choose one of: {names}.",
                name=repr(name),
                names=", ".join(EXAMPLES),
            )
        )
    example = EXAMPLES[name]
    if unknown := options.keys() - example.options.keys():
        known = ", ".join(example.options) or message("none")
        raise InputError(
            message(
                "The example {name} has no option {option}. Its options are: {names}.",
                name=repr(name),
                option=repr(min(unknown)),
                names=known,
            )
        )
    if example.generated:
        frame = generate(name, **(example.options | options))
    else:
        # Witten's "true" and "false" and Li Hang's 1, 2 and 3 are levels like any other; only an empty cell is missing.
        levels = {"windy": "str", "X1": "str"}
        frame = pd.read_csv(DATA / f"{name}.csv", dtype=levels, keep_default_na=False, na_values=[""])
    return frame.iloc[:, :-1], frame.iloc[:, -1]


# Seeded two-class sets in two dimensions, each made to keep or to break one assumption of naive Bayes.
#
# A shape takes each row's class (False for A, True for B), standard normal errors (n, 2) and a generator, and returns
# the points (n, 2).


def blobs(is_b: NDArray[np.bool_], errors: Points, rng: np.random.Generator) -> Points:
    """A tight cloud beside a wide one, so that the best boundary curves round the tight one."""
    return np.where(is_b[:, None], [1.2, 0.8] + 3.2 * errors, [-0.8, -0.5] + 1.2 * errors)


def correlated(is_b: NDArray[np.bool_], errors: Points, rng: np.random.Generator) -> Points:
    """Two equal clouds apart in x1 only: x2 says nothing alone, but cancels the error that it shares with x1."""
    return np.where(is_b[:, None], [0.75, 0], [-0.75, 0]) + 2.5 * errors


def xor(is_b: NDArray[np.bool_], errors: Points, rng: np.random.Generator) -> Points:
    """Four clouds at (±1, ±1); in class B the signs differ."""
    # Each class alternates between its two corners: chance imbalance would give one feature something to say.
    turn = np.where(is_b, is_b.cumsum(), (~is_b).cumsum())
    sign = (-1.0) ** turn
    return np.column_stack([sign, np.where(is_b, -sign, sign)]) + errors


def rings(is_b: NDArray[np.bool_], errors: Points, rng: np.random.Generator) -> Points:
    """Class A on a circle of radius 1, inside class B on one of radius 2.4."""
    angle = rng.uniform(0, 2 * np.pi, len(is_b))
    return np.where(is_b, 2.4, 1.0)[:, None] * np.column_stack([np.cos(angle), np.sin(angle)]) + 0.8 * errors


SHAPES: dict[str, Shape] = {"blobs": blobs, "correlated": correlated, "xor": xor, "rings": rings}


def generate(name: str, rows: float, noise: float, correlation: float, balance: float, seed: float) -> pd.DataFrame:
    """Columns x1, x2 and class. `correlation` is that of the errors, and `balance` is class B's share of the rows."""
    options = {"rows": rows, "noise": noise, "correlation": correlation, "balance": balance, "seed": seed}
    for option, (low, high) in RANGES.items():
        if not (isinstance(options[option], Real) and low <= options[option] <= high):
            raise InputError(f"{option} must be a number from {low:,} to {high:,}, not {options[option]!r}.", option)
    n = int(rows)
    rng = np.random.default_rng(int(seed))
    # A variance needs two rows of each class.
    is_b = rng.permutation(n) < np.clip(round(balance * n), 2, n - 2)
    errors = rng.standard_normal((n, 2)) @ np.linalg.cholesky([[1, correlation], [correlation, 1]]).T
    # Even at noise 0 a cloud keeps some spread, or its points would coincide.
    x1, x2 = SHAPES[name](is_b, (0.1 + noise) * errors, rng).round(3).T
    return pd.DataFrame({"x1": x1, "x2": x2, "class": np.where(is_b, "B", "A")})
