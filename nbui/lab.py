"""A set of choices, and everything that follows from them: the data, the fitted models and the query."""

import json
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from nbcore import InputError, LogisticRegression, NaiveBayes
from nbcore.evaluation.folds import Progress, quiet
from nbcore.examples import EXAMPLES
from nbcore.inspection.ranking import rank_features, rank_items
from nbcore.inspection.solution import Solution
from nbcore.inspection.uncertainty import Draws
from nbcore.model import SMOOTHING
from nbcore.rows import Rows
from nbui.arguments import model_arguments, tidy_query
from nbui.charts.style import MOST_COLOURS, NAIVE, OTHERS, TAN, Palette
from nbui.datasets import Dataset, Source, example_source
from nbui.params import BRUSHES, PAINTED, PARAMS

T = TypeVar("T")
GENERATOR = ("rows", "noise", "correlation", "balance", "seed")


@dataclass(eq=False)
class Lab:
    """Nothing is computed until it is asked for, and anything may raise InputError."""

    choices: Mapping[str, Any]
    own: Mapping[str, Any] = field(default_factory=dict)  # the visitor's tables
    busy: Callable[[str], AbstractContextManager[Progress]] = lambda what: nullcontext(quiet)
    rejected: dict[str, Any] = field(default_factory=dict)  # choices that do not fit the data, and what is left of each

    def __getitem__(self, name: str) -> Any:
        return self.choices.get(name, PARAMS[name].default)

    def having(self, **changes: Any) -> "Lab":
        return replace(self, choices={**self.choices, **changes}, rejected={})

    def pick(self, name: str, options: Sequence[str], default: str | None = None) -> str:
        """A choice, if it is one of the options; otherwise the default, or the first."""
        if self[name] is not None and self[name] not in options:
            self.rejected[name] = None
        return self[name] if self[name] in options else options[0] if default is None else default

    def pick_many(self, name: str, options: Any) -> list[str]:
        kept = [item for item in dict.fromkeys(self[name] or ()) if item in options]
        if kept != (self[name] or []):
            self.rejected[name] = kept
        return kept

    def cached(self, kind: str, key: Any, work: Callable[[], T], what: str = "") -> T:
        """Work on this dataset, done once for each key. With `what`, the visitor is told while it lasts."""
        return self.tracked(kind, key, lambda _: work(), what)

    def tracked(self, kind: str, key: Any, work: Callable[[Progress], T], what: str) -> T:
        def run() -> T:
            with self.busy(what) if what else nullcontext(quiet) as progress:
                return work(progress)

        return self.data.memo.get(kind, json.dumps(key, default=str), run)

    # The data

    @cached_property
    def source(self) -> Source:
        name = self["data"]
        if name not in EXAMPLES:
            if name not in self.own:
                raise InputError(MISSING_POINTS if name == PAINTED else MISSING_FILE, "data")
            source = self.own[name]
        else:
            wanted = {key: self.choices.get(key) for key in GENERATOR if key in EXAMPLES[name].options}
            source = example_source(name, **{key: value for key, value in wanted.items() if value is not None})
        edited = self.own.get(f"edited {name}")
        if self["edited"] and edited and edited.original.options == source.options:
            return edited
        self.rejected["edited"] = None
        return source

    @cached_property
    def target(self) -> str:
        return self.pick("target", list(self.source.frame.columns), "") or self.source.target

    @cached_property
    def data(self) -> Dataset:
        if self["data"] == PAINTED and self.source.frame[self.source.target].nunique() < 2:
            raise InputError(
                "Paint points of at least two classes on the Boundary page, and the models appear.", "data"
            )
        return self.source.dataset(self.target, self["class_bins"])

    @cached_property
    def names(self) -> list[str]:
        """The classes, as text."""
        return [str(label) for label in self.data.y.values]

    @cached_property
    def largest(self) -> list[int]:
        return np.argsort(-self.data.y.sizes(), kind="stable").tolist()

    @cached_property
    def shown(self) -> list[int]:
        """The classes that get a colour: all, or else ten."""
        chosen = [self.names.index(name) for name in self.pick_many("classes", self.names)]
        return sorted((chosen if chosen and len(self.names) > MOST_COLOURS else self.largest)[:MOST_COLOURS])

    @cached_property
    def palette(self) -> Palette:
        if self["data"] == PAINTED and self.target == self.source.target:  # a brush keeps its colour
            return Palette.of_classes(BRUSHES).only(self.names)
        return Palette.of_classes([self.names[k] for k in self.shown], len(self.shown) < len(self.names))

    @cached_property
    def series(self) -> np.ndarray:
        """Each class's name in the palette."""
        return np.array([name if k in self.shown else OTHERS for k, name in enumerate(self.names)], dtype=object)

    def one_class(self, default: int) -> int:
        return self.names.index(self.pick("class", self.names, self.names[default]))

    @property
    def sought(self) -> int:
        """The class that the threshold is for."""
        return self.names.index(self.pick("find", self.names, self.names[self.largest[1]]))

    @property
    def threshold(self) -> tuple[Any, float] | None:
        """A class and the probability at which it is called, where that is not simply the most probable class."""
        if len(self.names) > 2 or self["threshold"] == PARAMS["threshold"].default:
            return None
        return self.data.y.values[self.sought], self["threshold"]

    def two_classes(self, order: Sequence[int] | None = None) -> tuple[int, int]:
        """The classes for and against; by default the first two of `order`, or of the largest."""
        order = order or self.largest
        # The later class is always on the right, so that a chart does not flip when the winner changes.
        ranked = [self.names[k] for k in (*sorted(order[:2], reverse=True), *order[2:])]
        first = self.pick("for", ranked)
        return self.names.index(first), self.names.index(self.pick("against", [n for n in ranked if n != first]))

    # The models

    @property
    def name(self) -> str:
        """Of the model that the choices describe."""
        return TAN if self["tan"] else NAIVE

    @cached_property
    def arguments(self) -> dict[str, Any]:
        """What was chosen for NaiveBayes: the cache key, and the source of the exported Python."""
        return model_arguments(self.choices, self.source, self.data, self.rejected)

    @cached_property
    def counting(self) -> dict[str, Any]:
        return {name: value for name, value in self.arguments.items() if name not in SMOOTHING}

    @cached_property
    def smoothing(self) -> dict[str, Any]:
        return {name: value for name, value in self.arguments.items() if name in SMOOTHING}

    @cached_property
    def counted(self) -> NaiveBayes:
        """The model under default smoothing. Moving α starts from here, and reads no rows."""

        def fit() -> NaiveBayes:
            model = NaiveBayes(**self.counting).fit(self.data.rows, self.data.y)
            model.target_ = self.data.target
            return model

        return self.cached("counted", self.counting, fit, "Counting")

    @cached_property
    def model(self) -> NaiveBayes:
        return self.cached("model", self.arguments, lambda: self.counted.smoothed(**self.smoothing))

    @cached_property
    def star(self) -> "Lab":
        """The same choices without the tree."""
        return self.having(tan=False) if self["tan"] else self

    @cached_property
    def rival(self) -> LogisticRegression:
        """Logistic regression on the same columns, not yet fitted."""
        return LogisticRegression.like(NaiveBayes(**self.counting), C=self["C"], tol=1e-6, max_iter=500)

    @cached_property
    def logistic(self) -> LogisticRegression:
        def fit() -> LogisticRegression:
            guessed = self.star.counted.settings_  # a sample must not guess again
            return self.rival.fit_resolved(guessed, *self.data.sample)

        return self.cached("logistic", repr(self.rival), fit, "Fitting logistic regression")

    @cached_property
    def draws(self) -> Draws | None:
        return Draws.of(self.model, self["seed"]) if self["intervals"] else None

    # The features

    def require_features(self) -> None:
        if not self.star.counted.owner_:
            raise InputError("No column is in the model. Give one a family on the Data page.")

    @cached_property
    def ranking(self) -> pd.Series:
        self.require_features()
        star = self.star
        return self.cached("ranking", star.counting, lambda: rank_features(star.counted, *self.data.sample), "Ranking")

    @cached_property
    def features(self) -> list[str]:
        """The model's columns, most telling first."""
        return self.ranking.index.tolist()

    @property
    def feature(self) -> str:
        return self.pick("feature", self.features)

    def is_text(self, column: str) -> bool:
        return column in self.counted.settings_.text

    def words(self, column: str) -> pd.Series:
        """A text's words with their bits, most telling first."""
        model, sample = self.counted, self.data.sample
        return self.cached(
            "words", [self.counting, column], lambda: rank_items(model, model.factor_of(column).encoder, *sample)
        )

    def word(self, column: str) -> str | None:
        if not self.is_text(column):
            return None
        words = self.words(column).index
        return self.pick("word", [self["word"]] if self["word"] in words else [words[0]])

    # The query

    @cached_property
    def row(self) -> int | None:
        """The row that the query starts from. Without one or a query, a table that is no example uses its first."""
        if self["row"] is not None and self["row"] <= len(self.data.rows):
            return self["row"]
        if self["row"] is not None:
            self.rejected["row"] = None
        return 1 if self["query"] is None and not self.source.example else None

    @cached_property
    def query(self) -> dict[str, Any]:
        start = self.data.row(self.row) if self.row else {}
        if self["query"] is None and not self.row and self.source.example:
            start = self.source.example.query
        typed = tidy_query(self["query"] or {}, self.counted)
        if typed.keys() != (self["query"] or {}).keys():
            self.rejected["query"] = {name: self["query"][name] for name in typed}
        return {name: cell for name, cell in (tidy_query(start, self.counted) | typed).items() if cell is not None}

    @cached_property
    def query_row(self) -> Rows:
        """Kept, because converting its cells takes longer than classifying them."""
        return self.cached("query", self.query, lambda: Rows.one(self.query, self.data.rows.names))

    @cached_property
    def solution(self) -> Solution:
        return Solution.of(self.model, self.query_row)


MISSING_FILE = (
    "This link was made on an uploaded file, and the data is not in the link. Upload that file in the sidebar, "
    "and the link's settings will apply to it; or choose an example."
)
MISSING_POINTS = (
    "This link was made on painted points, and the data is not in the link. Upload the downloaded points in the "
    "sidebar, and the link's settings will apply to them; or paint new ones under Boundary → Paint points."
)
