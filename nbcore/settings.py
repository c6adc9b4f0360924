"""Every choice that shapes a model, and the check of each."""

from collections.abc import Collection, Mapping, Sequence, Sized
from dataclasses import dataclass, fields
from math import inf
from numbers import Integral, Real
from typing import Any, cast

from nbcore.errors import InputError
from nbcore.messages import message, quoted
from nbcore.utils.arrays import Name

MDL = "mdl"
DEFAULT_BINS = 4
SWITCHES = ("tfidf", "shared_variance", "tan", "lowercase", "word_pairs", "normalise_weights", "segment", "aode", "em")
# These say how the columns are read.
OF_COLUMNS = ("families", "text", "bins")
OF_WORDS = ("lowercase", "word_pairs", "min_count", "max_words", "stop_words", "segment")
# These do nothing unless `tan` or `pairs` is set.
OF_JOINS = ("tan_root", "tan_penalty", "pair_bins")


@dataclass(eq=False)
class Settings:
    """The arguments of `NaiveBayes`; `help(NaiveBayes)` describes each."""

    alpha: float = 1.0
    class_alpha: float = 0.0
    class_prior: Mapping[Any, float] | None = None
    families: Any = None
    text: Any = None
    tfidf: bool = False
    ddof: int = 0
    shared_variance: bool = False
    var_floor: float = 1e-3
    bins: Any = DEFAULT_BINS
    tan: bool = False
    tan_root: Name = None
    tan_penalty: str | None = None
    lowercase: bool = True
    word_pairs: bool = False
    min_count: int = 1
    max_words: int | None = None
    gap_levels: Sequence[Name] | None = None
    level_alpha: Mapping[Name, Mapping[Any, float]] | None = None
    normalise_weights: bool = False
    var_smoothing: float = 0.0
    zero_probability: float = 0.0
    stop_words: Sequence[str] | None = None
    segment: bool = False
    feature_weights: Mapping[Name, float] | str | None = None
    aode: bool = False
    em: bool = False
    pairs: Mapping[tuple[Name, Name], float] | None = None
    pair_bins: int = DEFAULT_BINS

    def bins_of(self, column: Name) -> Any:
        """A column's number of bins, or "mdl".

        >>> Settings(bins={"age": "mdl"}).bins_of("age"), Settings(bins=3).bins_of("age")
        ('mdl', 3)
        """
        return self.bins.get(column, DEFAULT_BINS) if isinstance(self.bins, Mapping) else self.bins

    def beyond(self, supported: Collection[str]) -> list[str]:
        """The settings in use that are not among these. An export lists those that it follows, so a new one is refused.

        >>> Settings(alpha=0, tan=True, gap_levels=[]).beyond({"alpha"})
        ['tan']
        """

        def is_in_use(value: Any, default: Any) -> bool:
            if default is None and isinstance(value, Sized):
                return len(value) > 0
            return value != default

        others = [field for field in fields(Settings) if field.name not in supported]
        return [field.name for field in others if is_in_use(getattr(self, field.name), field.default)]

    def check(self) -> None:
        """Refuse the first argument that has no meaning."""
        for name in ("alpha", "class_alpha", "var_floor", "var_smoothing"):
            require(name, getattr(self, name), 0, 1e100)
        require("zero_probability", self.zero_probability, 0, 1)
        require("ddof", self.ddof, 0, 1, whole=True)
        for bins in self.bins.values() if isinstance(self.bins, Mapping) else [self.bins]:
            if not isinstance(bins, str):
                require("bins", bins, 2, whole=True)
            elif bins != MDL:
                raise InputError(
                    message("bins is {value}; use a whole number of at least 2, or 'mdl'.", value=repr(bins)),
                    "bins",
                )
        require("pair_bins", self.pair_bins, 2, whole=True)
        require("min_count", self.min_count, 1, whole=True)
        if self.max_words is not None:
            require("max_words", self.max_words, 1, whole=True)
        for name in SWITCHES:
            if getattr(self, name) not in (False, True):
                raise InputError(
                    message(
                        "{name} is {value}; use True or False.",
                        name=name,
                        value=repr(getattr(self, name)),
                    ),
                    name,
                )
        if self.tan_penalty not in (None, "aic", "bic"):
            raise InputError(
                message("tan_penalty is {value}; use None, 'aic' or 'bic'.", value=repr(self.tan_penalty)),
                "tan_penalty",
            )
        if self.tan and self.aode:
            raise InputError(message("TAN and AODE are two ways to join features; turn one of them off."), "aode")
        self._check_level_alpha()
        self._check_weights()

    def _check_level_alpha(self) -> None:
        tables = {} if self.level_alpha is None else self.level_alpha
        if not isinstance(tables, Mapping) or not all(isinstance(levels, Mapping) for levels in tables.values()):
            raise InputError(
                message("level_alpha must map each column to its levels' pseudo-counts."),
                "level_alpha",
            )
        for column, levels in tables.items():
            for level, u in levels.items():
                require(
                    message("level_alpha for {column} = {level}", column=str(column), level=str(level)),
                    u,
                    0,
                    1e100,
                )

    def _check_weights(self) -> None:
        weights = self.feature_weights
        if isinstance(weights, Mapping):
            for column, weight in weights.items():
                name = message("The weight of {column}", column=quoted(column))
                require(name, weight, 0, 1e6, option="feature_weights")
        elif weights is not None and not (isinstance(weights, str) and weights == "fit"):
            raise InputError(
                message(
                    "feature_weights must be None, 'fit', or a mapping from columns to weights.",
                ),
                "feature_weights",
            )
        pairs = {} if self.pairs is None else self.pairs
        if not isinstance(pairs, Mapping) or not all(
            isinstance(p, tuple) and len(p) == len(set(p)) == 2 for p in pairs
        ):
            raise InputError(message("pairs must map tuples of two different columns to their weights."), "pairs")
        for (first, second), weight in pairs.items():
            name = message("The weight of {first} with {second}", first=quoted(first), second=quoted(second))
            require(name, weight, 0, 1e6, option="pairs")


def require(
    name: str, value: Any, low: float, high: float = inf, whole: bool = False, option: str | None = None
) -> None:
    """Refuse a value that is not a number from low to high. `option` is the argument to change, if it is not `name`.

    >>> require("folds", 1, 2, whole=True)
    Traceback (most recent call last):
    nbcore.errors.InputError: folds is 1; use a whole number of at least 2.
    """
    if isinstance(value, Integral if whole else Real) and low <= cast(float, value) <= min(high, 1e300):
        return
    said = {"name": name, "value": repr(value), "low": low, "high": high}
    if whole and high < 1e100:
        fault = message("{name} is {value}; use a whole number from {low:g} to {high:g}.", **said)
    elif whole:
        fault = message("{name} is {value}; use a whole number of at least {low:g}.", **said)
    elif high < 1e100:
        fault = message("{name} is {value}; use a finite number from {low:g} to {high:g}.", **said)
    else:
        fault = message("{name} is {value}; use a finite number of at least {low:g}.", **said)
    raise InputError(fault, option or name)
