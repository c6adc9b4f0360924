"""Naive Bayes that chooses its own settings. Each step of tuning starts from those that the one before chose."""

from collections.abc import Iterator
from dataclasses import dataclass, fields, replace
from itertools import islice
from typing import Any, NamedTuple, Self

import numpy as np

from nbcore.coded.rows import LabelEncoded, Rows
from nbcore.encoders.levels import Levels
from nbcore.errors import InputError
from nbcore.factors import FAMILIES, IGNORE
from nbcore.factors.pair import pair_encoder
from nbcore.fitting.estimator import Classifier
from nbcore.fitting.weighting import PULL, LogLoss, cases, spikes, spreads
from nbcore.messages import listed, message
from nbcore.model import NaiveBayes
from nbcore.prior import class_prior
from nbcore.settings import Settings
from nbcore.tuning import steps
from nbcore.tuning.families import MARGIN, FamilyChoice, groups, is_bag, line_of, many_gaussians
from nbcore.tuning.out_of_fold import Sample
from nbcore.tuning.pairs import PairSearch
from nbcore.tuning.steps import STEPS, Step
from nbcore.utils.arrays import Floats, Name, log
from nbcore.utils.progress import Progress, part_of

# Tuning starts from a model that has none of these.
NOT_PLAIN = ("tan", "aode", "em", "feature_weights", "pairs")

ALPHAS = (0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0)
LEAST_ALPHA = 1e-9  # from a smaller one, as from 0, the search starts at 1
PER_CELL = 10  # rows of a class in a cell of a pair of numbers
MAX_PAIR_LEVELS = 400  # of all columns among which pairs are sought
MAX_PAIR_CELLS = 1_500_000  # classes × those levels²
WIDEST = 40  # levels of a column that may be in a pair
DIGITS = 4  # of a weight, so that a worked solution can be checked by hand


@dataclass(eq=False, repr=False)
class TunedNaiveBayes(NaiveBayes):  # type: ignore[misc]
    """Chooses families and bins, α, feature weights and pairs from the training rows, and stops after the step `until`.

    The other arguments are those of `NaiveBayes`, and give the plain model that it starts from. Once fitted it is an
    ordinary model of factors, whose choices are in `settings_` and told in `steps_`.

    >>> from nbcore import load_example
    >>> X, y = load_example("xor")
    >>> model = TunedNaiveBayes().fit(X, y)
    >>> model.steps_[-1].note
    '“x1” and “x2” say more together than apart, so the pair gets a factor of its own.'
    """

    until: str = STEPS[-1]

    @classmethod
    def like(cls, model: Classifier, **options: Any) -> Self:
        """One that starts from another model's arguments, less those that join, weigh or share out."""
        known = {field.name for field in fields(Settings)} - set(NOT_PLAIN)
        return cls(**{name: value for name, value in model.get_params().items() if name in known} | options)

    @property
    def is_counted(self) -> bool:
        """Only before any tuning is it a matter of counts alone."""
        return self.until == STEPS[0]

    def _learn(self, rows: Rows, y: LabelEncoded, progress: Progress) -> None:
        if self.until not in STEPS:
            unknown = message(
                "until is {value}; choose from {steps}.",
                value=repr(self.until),
                steps=listed(STEPS, len(STEPS)),
            )
            raise InputError(unknown, "until")
        for name in NOT_PLAIN:
            if getattr(self.settings_, name):
                raise InputError(message("Tuning starts from the plain model; leave out {name}.", name=name), name)
        search = Search(self.settings_, rows, y).steps(part_of(progress, 0, 1.1))
        self.steps_: list[Step] = list(islice(search, STEPS.index(self.until) + 1))
        self.settings_ = self.steps_[-1].settings
        super()._learn(rows, y, part_of(progress, 10, 11))


class Weighed(NamedTuple):
    """All columns' lines at one α, with their best weights, each weight's price, and the loss that is left."""

    alpha: float
    lines: Floats
    weights: Floats
    price: Floats
    loss: float


class Search:
    """Tuning on one table. `steps` does each step's work only when it is asked for."""

    def __init__(self, settings: Settings, rows: Rows, y: LabelEncoded) -> None:
        self.start = settings
        self.log_prior = log(class_prior(y.totals(), y.values, settings))
        self.sample = Sample(*cases(rows, y, len(groups(settings, rows.is_sparse))))

    def loss_under(self, settings: Settings) -> LogLoss:
        """The loss on the sample, with the prior that a model of these settings uses."""
        families = list(groups(settings, self.sample.rows.is_sparse).values())
        uses_prior = len(families) != 1 or FAMILIES[families[0]].needs_prior
        return LogLoss.of(self.sample.y, self.log_prior if uses_prior else np.zeros_like(self.log_prior))

    def steps(self, progress: Progress) -> Iterator[steps.Step]:
        """One step for each of STEPS, in order."""
        yield steps.plain(self.start)
        read = FamilyChoice(self.sample, self.loss_under).best(self.start, part_of(progress, 0, 3))
        yield steps.families(self.start, read)

        found = groups(read, self.sample.rows.is_sparse)
        loss = self.loss_under(read)
        alpha, lines, weights, price, _ = self._smoothing(read, loss, part_of(progress, 1, 3))
        smoothed = replace(read, alpha=alpha)
        yield steps.smoothing(read, smoothed)

        weighted = replace(smoothed, feature_weights=_by_column(list(found), weights))
        yield steps.weights(weighted, dict(zip(found, weights.round(DIGITS).tolist(), strict=True)), lines)

        paired = replace(weighted, pair_bins=self._pair_bins())
        encoders = self._pair_encoders(paired, weights * spreads(lines))
        pairs: dict[tuple[Name, Name], float] = {}
        if len(encoders) > 1:
            weights, chosen = PairSearch(self.sample, encoders).best(
                loss, lines, weights, price, part_of(progress, 2, 3)
            )
            ranked = sorted(chosen.items(), key=lambda item: -item[1])
            pairs = {(encoders[i].column, encoders[j].column): round(v, DIGITS) for (i, j), v in ranked}
        paired = replace(paired, feature_weights=_by_column(list(found), weights), pairs=pairs)
        yield steps.pairs(paired if pairs else weighted)

    def _smoothing(self, settings: Settings, loss: LogLoss, progress: Progress) -> Weighed:
        """Walk down ALPHAS from the present α, or else up, while the loss falls. Each is judged with weights fitted."""
        makers = []
        together = self.sample.of_gaussians(many_gaussians(settings), settings)
        found = groups(settings, self.sample.rows.is_sparse)
        densities = [columns[0] for columns, family in found.items() if FAMILIES[family].density]
        dropped = spikes(self.sample.rows, self.sample.y, densities)
        is_spike = np.array([columns[0] in dropped for columns in found], bool)
        for columns, family in found.items():
            progress(0)
            makers.append(together.get(columns[0]) or line_of(self.sample, columns, family, settings))

        def weighed(alpha: float, start: Floats | None) -> Weighed:
            lines = np.array([make(alpha) for make in makers]).reshape(-1, *self.sample.membership.shape)
            lines[is_spike] = 0
            price = loss.chance_price(lines) + PULL * is_spike  # which keeps the weight of an empty line at 0
            weights = loss.best_weights(lines, start, price=price, progress=progress)
            return Weighed(alpha, lines, weights, price, loss.at(np.tensordot(weights, lines, 1))[0])

        if all(family == IGNORE or FAMILIES[family].density for family in settings.families.values()):
            return weighed(settings.alpha, None)
        first = best = weighed(settings.alpha if settings.alpha >= LEAST_ALPHA else 1.0, None)
        for way in ([a for a in ALPHAS[::-1] if a < first.alpha], [a for a in ALPHAS if a > first.alpha]):
            for alpha in way:
                tried = weighed(alpha, best.weights)
                if tried.loss > best.loss - MARGIN:
                    break
                best = tried
            if best is not first:
                break
        return best

    def _pair_bins(self) -> int:
        """A pair's table should have several rows of each class in each cell."""
        return int(np.clip(np.sqrt(len(self.sample.y) / len(self.sample.y.values) / PER_CELL), 3, 8))

    def _pair_encoders(self, settings: Settings, importance: Floats) -> list[Levels]:
        """The columns that may be in a pair, in the table's order: as many as fit, the most informative first."""
        rows = self.sample.rows
        found = list(groups(settings, rows.is_sparse).items())
        room = min(MAX_PAIR_LEVELS, np.sqrt(MAX_PAIR_CELLS / len(self.sample.y.values)))
        encoders = {}
        for place in np.argsort(-importance, kind="stable")[:MAX_PAIR_LEVELS]:
            columns, family = found[place]
            if is_bag(columns, family, settings, rows.is_sparse) or room < 2:
                continue
            encoder = pair_encoder(rows, columns[0], settings)
            if 2 <= len(encoder.values) <= min(room, WIDEST):
                encoders[place] = encoder
                room -= len(encoder.values)
        return [encoders[place] for place in sorted(encoders)]


def _by_column(found: list[tuple[Name, ...]], weights: Floats) -> dict[Name, float]:
    return {name: v for columns, v in zip(found, weights.round(DIGITS).tolist(), strict=True) for name in columns}
