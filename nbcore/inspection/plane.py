"""Two features as a plane: models refitted on those two alone, their boundaries, and EM round by round."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import contourpy
import numpy as np
import pandas as pd

from nbcore.coded.rows import LabelEncoded, Rows
from nbcore.encoders.bins import Bins
from nbcore.encoders.levels import Levels
from nbcore.factors import FAMILIES, IGNORE
from nbcore.fitting.estimator import Classifier
from nbcore.inspection.features import reads_counts
from nbcore.inspection.structure import Model, narrowed
from nbcore.messages import message
from nbcore.model import NaiveBayes
from nbcore.posterior import decide, normalise, ruled_out
from nbcore.utils.arrays import Flags, Floats, Ints, Name, ratio, sample_rows
from nbcore.utils.progress import Progress, quiet

RESOLUTION = 80
MAX_AXIS_CELLS = 20
STEEP = 1e3  # stands for ∞ in the margins that contours are traced on
STRAIGHT = 1e-6  # a smaller turn of a line, in radians, is rounding
PRESENCE = (message("absent"), message("present"))

MAX_EM_SHARES = 60_000  # rows without a class × classes, since each round counts them all


@dataclass(frozen=True, eq=False)
class Axis:
    """One feature: where each row stands along it, and the places at which a model is asked.

    >>> from nbcore import load_example
    >>> X, y = load_example("tennis")
    >>> Axis.of(NaiveBayes().fit(X, y), Rows.of(X), "Wind").labels
    ('Strong', 'Weak')
    """

    name: Name
    family: str
    cells: Any  # each row's value
    position: Floats  # and its place on the axis; NaN for none
    centres: Floats  # evenly spaced places at which the models are asked
    asked: Any  # the values there
    labels: tuple[str, ...] = ()  # the names of the cells, on a discrete axis
    ordered: bool = False  # whether the score is linear from cell to cell

    @classmethod
    def of(
        cls, model: NaiveBayes, rows: Rows, column: Name, word: str | None = None, span: float | None = None
    ) -> "Axis":
        """For a column of a star-shaped model, or a word of a text. `span` fixes a numeric axis at ± that much."""
        factor = model.factor_of(column)
        family = model.settings_.families[column]
        encoder = factor.encoder
        if isinstance(encoder, Levels) and not isinstance(encoder, Bins):
            shown = np.sort(np.argsort(-encoder.sizes, kind="stable")[:MAX_AXIS_CELLS])
            place = np.full(len(encoder.values) + 1, np.nan)
            place[shown] = centres = np.arange(float(len(shown)))
            labels = tuple(str(encoder.values[s]) for s in shown)
            asked = encoder.decode(shown, np.random.default_rng())
            cells = rows.series(column).array
            return cls(column, family, cells, place[encoder.codes(rows)], centres, asked, labels, len(shown) == 2)
        if word is not None:
            x = encoder.raw(rows)[:, [encoder.items.get_loc(word)]].toarray().ravel()
            x = np.where(encoder.present(rows), np.sign(x) if encoder.binary else x, np.nan)
            return cls.counting(f"{column}: {word}", family, x, encoder.binary)
        x = rows.numbers(column).astype(float)
        if reads_counts(factor):
            return cls.counting(column, family, x)
        low, high = _range(x)
        low, high = (-span, span) if span else (low - (high - low) * 0.08, high + (high - low) * 0.08)
        centres = low + (high - low) * (np.arange(RESOLUTION) + 0.5) / RESOLUTION
        return cls(column, family, x, x, centres, centres)

    @classmethod
    def counting(cls, name: Name, family: str, x: Floats, binary: bool = False) -> "Axis":
        """For whole numbers from 0 up."""
        top = max(np.ceil(_range(x)[1]), 1)
        step = np.ceil(top / RESOLUTION)
        centres = np.arange(0, top + step, step)
        labels = tuple(f"{c:g}" for c in centres) if top < MAX_AXIS_CELLS and not (x % 1 > 0).any() else ()
        return cls(name, family, x, x, centres, centres, PRESENCE if binary else labels, True)

    @classmethod
    def blank(cls, n: int) -> "Axis":
        """The second axis of a table with a single feature."""
        return cls("", IGNORE, np.zeros(n), np.zeros(n), np.zeros(1), np.zeros(1), ("",))

    @property
    def shares_total(self) -> bool:
        """Whether its family counts it against the other columns of a bag."""
        return self.family in FAMILIES and FAMILIES[self.family].shares_total

    @property
    def limits(self) -> tuple[float, float]:
        """The outer edges of the first and the last cell."""
        half = (self.centres[1] - self.centres[0]) / 2 if len(self.centres) > 1 else 0.5
        return float(self.centres[0] - half), float(self.centres[-1] + half)

    def refine(self, scores: Floats, axis: int, linear: bool) -> tuple[Floats, Floats]:
        """Places that cover the axis, and scores there: along the line through the cells, or else in steps."""
        size = len(self.centres)
        if not self.labels and not self.ordered:
            return self.centres, scores
        if linear and self.ordered:
            at = np.linspace(-0.5, size - 0.5, RESOLUTION)
            below = np.clip(np.floor(at), 0, size - 2).astype(int)
            before, after = scores.take(below, axis), scores.take(below + 1, axis)
            scores = before + (after - before) * (at - below).reshape([-1 if a == axis else 1 for a in range(3)])
        else:
            at = (np.arange(size)[:, None] + [-0.499, 0.499]).ravel()
            scores = scores.repeat(2, axis)
        low, high = self.limits
        return low + (at + 0.5) / size * (high - low), scores


def _range(x: Floats) -> tuple[float, float]:
    x = x[~np.isnan(x)]
    low, high = (float(x.min()), float(x.max())) if len(x) else (0.0, 0.0)
    return (low, high) if high > low else (low - 1, high + 1)


@dataclass(frozen=True, eq=False)
class Plane:
    """The rows on two axes. A row may lack its class.

    >>> from nbcore import load_example
    >>> X, y = load_example("xor")
    >>> model = NaiveBayes().fit(X, y)
    >>> plane = Plane(*(Axis.of(model, Rows.of(X), name) for name in X), LabelEncoded.of(y))
    >>> plane.surface(plane.fit(NaiveBayes(tan=True))).accuracy > 0.9
    True
    """

    x: Axis
    y: Axis
    classes: LabelEncoded

    @cached_property
    def rows(self) -> Rows:
        """The table of these two features."""
        return Rows.of(pd.DataFrame({axis.name: axis.cells for axis in (self.x, self.y)}))

    @cached_property
    def grid(self) -> Rows:
        """Every place at which a model is asked, row by row from the bottom."""
        row, column = np.indices((len(self.y.centres), len(self.x.centres))).reshape(2, -1)
        return Rows.of(pd.DataFrame({self.x.name: self.x.asked[column], self.y.name: self.y.asked[row]}))

    @property
    def discrete(self) -> bool:
        """Whether it is a grid of named cells."""
        return bool(self.x.labels and self.y.labels)

    def fit(self, model: Model, progress: Progress = quiet) -> Model:
        """A model with the same settings, on these two features alone."""
        params = model.get_params()
        families = self._families(joined=bool(params.get("tan") or params.get("aode")))
        alone = narrowed(model, families)
        if params.get("tan"):
            alone.set_params(tan_root=None, tan_penalty=None)
        return alone.fit(self.rows, self.classes, progress=progress)

    def _families(self, joined: bool) -> dict[Name, str]:
        """A count alone in its bag says nothing, and a bag cannot be joined; it is then modelled as levels or bins."""
        families = {self.x.name: self.x.family, self.y.name: self.y.family}
        for axis in (self.x, self.y):
            if axis.shares_total and (joined or self.x.family != self.y.family):
                families[axis.name] = "categorical" if axis.labels else "binned"
        return families

    def surface(self, model: Classifier) -> "Surface":
        """What a model that was fitted on this plane says at each place."""
        shape = len(self.y.centres), len(self.x.centres)
        joint = model.joint_log_likelihood(model.read(self.grid))
        log_proba = normalise(joint, model.prior).reshape(*shape, -1)
        right = decide(model.predict_log_proba(self.rows)) == self.classes.codes
        settings = model.settings_
        additive = not (settings.tan or settings.aode or settings.pairs)
        accuracy = float(right[self.classes.codes >= 0].mean())
        return Surface(self, log_proba, accuracy, additive, ruled_out(joint).reshape(shape))

    def points(self, most: int) -> pd.DataFrame:
        """x, y, k and rows, of the rows that have a class.

        A grid has one point for each cell and class; otherwise a row is a point, up to `most`.
        """
        known = np.flatnonzero(~np.isnan(self.x.position + self.y.position) & (self.classes.codes >= 0))
        kept = known if self.discrete else known[sample_rows(len(known), most)]
        place = {"x": self.x.position[kept], "y": self.y.position[kept], "k": self.classes.codes[kept]}
        frame = pd.DataFrame(place | {"rows": 1})
        return frame.groupby(list(place), as_index=False).sum() if self.discrete else frame


@dataclass(frozen=True, eq=False)
class Surface:
    """A model's posterior over a plane; `Plane.surface` makes one."""

    plane: Plane
    log_proba: Floats  # (places along y, places along x, K)
    accuracy: float  # on the rows that it was fitted to
    additive: bool  # whether the score is a sum of one term for each axis
    undefined: Flags  # where every class is ruled out, so that the prior decides

    @cached_property
    def lead(self) -> Floats:
        """How far the most probable class is ahead of the next, from 0 to 1; 0 where the posterior is undefined."""
        second, first = np.moveaxis(np.exp(np.partition(self.log_proba, -2, axis=2)[..., -2:]), 2, 0)
        return np.where(self.undefined, 0, first - second)

    @cached_property
    def winner(self) -> Ints:
        """The most probable class at each place."""
        return decide(self.log_proba)

    @cached_property
    def lines(self) -> Floats:
        """Where the most probable class changes: for each point in turn, its line's number, x and y."""
        # A line through levels means something only on a grid of yes/no or counts; elsewhere it follows their edges.
        axes = self.plane.x, self.plane.y
        mixed = any(axis.labels for axis in axes) and not all(axis.labels and axis.ordered for axis in axes)
        linear = self.additive and not mixed and bool(np.isfinite(self.log_proba).all())
        scores = self.log_proba if linear else np.maximum(self.log_proba, -STEEP)
        y, scores = self.plane.y.refine(scores, 0, linear)
        x, scores = self.plane.x.refine(scores, 1, linear)
        winner = decide(scores)
        paths: list[Floats] = []
        present = np.unique(winner)
        scores = scores - 1e-9 * np.arange(scores.shape[2])  # a tie goes to the first class
        for i, k in enumerate(present[:-1]):  # each class against the later ones, so that no line is traced twice
            margin = scores[..., k] - scores[..., present[i + 1 :]].max(axis=2)
            margin = margin if linear or not self.plane.discrete else np.sign(margin)
            tracer = contourpy.contour_generator(x, y, np.ma.array(margin, mask=winner < k), line_type="Separate")
            paths += [_corners(np.asarray(path)) for path in tracer.lines(0)]
        points = np.concatenate([np.empty((0, 2)), *paths])
        line = np.repeat(np.arange(len(paths)), [len(path) for path in paths])
        return np.column_stack([line, points])


def _corners(path: Floats) -> Floats:
    """A path without the points in the middle of its straight stretches, which would only slow a chart.

    >>> _corners(np.array([[0.0, 0], [1, 0], [2, 0], [2, 0], [2, 1], [2, 5]])).tolist()
    [[0.0, 0.0], [2.0, 0.0], [2.0, 5.0]]
    """
    moves = np.diff(path, axis=0).any(axis=1)
    path = path[np.append(True, moves)]
    steps = ratio(np.diff(path, axis=0), np.ptp(path, axis=0))  # the axes may differ in scale by any factor
    headings = np.arctan2(steps[:, 1], steps[:, 0])
    kept = np.ones(len(path), dtype=bool)
    kept[1:-1] = np.abs(np.diff(headings)) > STRAIGHT
    return path[kept]


def hide_classes(y: LabelEncoded, keep: int, seed: int) -> LabelEncoded:
    """The classes of only `keep` random rows of each class.

    >>> hide_classes(LabelEncoded.of(pd.Series(list("aaaabbb"))), keep=2, seed=0).sizes().tolist()
    [2, 2]
    """
    order = np.random.default_rng(seed).permutation(len(y))
    rank = pd.Series(order).groupby(y.codes).rank().to_numpy()
    return replace(y, codes=np.where(rank <= keep, y.codes, -1))


@dataclass(frozen=True, eq=False)
class Rounds:
    """Round 0 has counted only the rows with a class; each later one also counts the others, by their posteriors.

    >>> from nbcore import load_example
    >>> X, y = load_example("xor")
    >>> plane = Plane(*(Axis.of(NaiveBayes().fit(X, y), Rows.of(X), name) for name in X), LabelEncoded.of(y))
    >>> len(Rounds.of(NaiveBayes(), plane, keep=5).unlabelled)
    190
    """

    plane: Plane  # with the classes that EM is given
    truth: Ints  # each row's class before any was hidden
    fitted: NaiveBayes
    is_sampled: bool

    @classmethod
    def of(
        cls, model: NaiveBayes, plane: Plane, keep: int | None = None, seed: int = 0, progress: Progress = quiet
    ) -> "Rounds":
        """Run EM with a model's settings; with `keep`, after hiding all but so many rows' classes in each class."""
        y = plane.classes if keep is None else hide_classes(plane.classes, keep, seed)
        unknown = np.flatnonzero(y.codes < 0)
        shared = unknown[sample_rows(len(unknown), max(MAX_EM_SHARES // len(y.values), 1))]
        rows = np.union1d(np.flatnonzero(y.codes >= 0), shared)
        across, up = (replace(a, cells=a.cells[rows], position=a.position[rows]) for a in (plane.x, plane.y))
        given = Plane(across, up, y[rows])
        fitted = given.fit(NaiveBayes(**model.get_params()).set_params(em=True), progress)
        return cls(given, plane.classes.codes[rows], fitted, len(shared) < len(unknown))

    @cached_property
    def unlabelled(self) -> Ints:
        """The positions of the rows that EM shares out."""
        return np.flatnonzero(self.plane.classes.codes < 0)

    @property
    def hidden(self) -> Ints:
        """Those among them whose class is known to us."""
        return self.unlabelled[self.truth[self.unlabelled] >= 0]

    @property
    def log_likelihoods(self) -> Floats:
        """What EM raises, in each round."""
        return np.array([step.log_likelihood for step in self.fitted.iterations_])

    @property
    def kept(self) -> list[int]:
        """The rounds whose model can be shown: all, unless it is very large."""
        return [i for i, step in enumerate(self.fitted.iterations_) if step.model is not None]

    def model(self, number: int) -> NaiveBayes:
        """The model of one of the `kept` rounds."""
        model = self.fitted.iterations_[number].model
        assert model is not None
        return model

    def accuracy(self, number: int) -> float:
        """The share of the hidden classes that a round's model gets right."""
        predicted = decide(self.model(number).predict_log_proba(self.plane.rows))
        return float((predicted == self.truth)[self.hidden].mean())

    def shares(self, number: int, most: int) -> tuple[pd.DataFrame, Floats]:
        """The points without a class (x, y, rows), as `Plane.points` gives them, and their posteriors (points, K)."""
        plane = self.plane
        placed = self.unlabelled[~np.isnan(plane.x.position + plane.y.position)[self.unlabelled]]
        points = pd.DataFrame({"x": plane.x.position[placed], "y": plane.y.position[placed], "rows": 1}, placed)
        if plane.discrete:
            points["rows"] = points.groupby(["x", "y"])["rows"].transform("sum")
            points = points.drop_duplicates(["x", "y"])
        else:
            points = points.iloc[sample_rows(len(points), most)]
        return points, self.model(number).predict_proba(plane.rows)[points.index]
