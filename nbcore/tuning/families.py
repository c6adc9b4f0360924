"""Chooses how each column is read: the reading whose held-out line, alone and at its best weight, loses least."""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, replace
from statistics import mode
from typing import Any, NamedTuple

import numpy as np

from nbcore.encoders.levels import Levels
from nbcore.factors import FAMILIES, IGNORE
from nbcore.fitting.weighting import LogLoss
from nbcore.inspection.features import number_bits
from nbcore.settings import MDL, Settings
from nbcore.tuning.out_of_fold import Line, Sample
from nbcore.utils.arrays import Name
from nbcore.utils.progress import Progress

MARGIN = 1.0  # nats of summed log loss by which a reading must beat the one before it
TRIAL_ALPHA = 0.5
MANY_GAUSSIANS = 200  # beyond which they are not tuned one by one
MAX_SEARCHED_COLUMNS = 100  # of so many
MAX_REREAD_COLUMNS = 1000  # of more, those that are not searched stay Gaussian, since each binned one is counted alone
TEXT_ALPHAS = (0.1, 1.0)
MAX_WORDS_FOR_PAIRS = 2_000_000  # counted words × classes, beyond which pairs of words are not tried


class Reading(NamedTuple):
    """One way to model a column."""

    family: str
    bins: Any
    gap_level: bool


def groups(settings: Settings, is_sparse: bool) -> dict[tuple[Name, ...], str]:
    """The family of each set of columns that is scored as one: a column, or a block of counts."""
    found: dict[tuple[Name, ...], str] = {}
    blocks: dict[str, list[Name]] = {}
    for name, family in settings.families.items():
        if family == IGNORE:
            continue
        if name not in settings.text and is_bag((name,), family, settings, is_sparse):
            blocks.setdefault(family, []).append(name)
        else:
            found[name,] = family
    return found | {tuple(names): family for family, names in blocks.items()}


def many_gaussians(settings: Settings) -> list[Name]:
    """The Gaussian columns, if they are too many to be tuned one by one."""
    columns = [name for name, family in settings.families.items() if family == "gaussian"]
    return columns if len(columns) > MANY_GAUSSIANS else []


def is_bag(columns: tuple[Name, ...], family: str, settings: Settings, is_sparse: bool) -> bool:
    """Whether these columns are a text or a block of counts."""
    can_be_bag = is_sparse or columns[0] in settings.text
    return FAMILIES[family].shares_total or ("words" in FAMILIES[family].reads and can_be_bag)


def line_of(sample: Sample, columns: tuple[Name, ...], family: str, settings: Settings) -> Line:
    """The held-out line of one of the `groups`."""
    if is_bag(columns, family, settings, sample.rows.is_sparse):
        return sample.of_bag(family, columns, settings)
    if FAMILIES[family].density:
        return sample.of_density(family, columns[0], settings)
    if family == "binned":
        return sample.of_bins(columns[0], settings)
    return sample.of_levels(Levels.learn(sample.rows, columns[0], settings))


@dataclass(frozen=True, eq=False)
class FamilyChoice:
    """The search for each column's reading, from resolved settings."""

    sample: Sample
    loss_under: Callable[[Settings], LogLoss]

    def best(self, settings: Settings, progress: Progress) -> Settings:
        """The settings with the best reading of every column."""
        is_sparse = self.sample.rows.is_sparse
        found = groups(settings, is_sparse)
        bags = [columns for columns, family in found.items() if is_bag(columns, family, settings, is_sparse)]
        singles = [columns[0] for columns in found if columns not in bags]
        numbers = many_gaussians(settings)
        may_follow = len(numbers) <= MAX_REREAD_COLUMNS
        if may_follow:  # only a search can tell whether missing values say something
            numbers = [name for name in numbers if not np.isnan(self.sample.rows.numbers(name)).any()]
        passed_over = self._least_informative(numbers)
        searched = [name for name in singles if name not in passed_over]
        followers = [name for name in singles if may_follow and name in passed_over]
        settings = self._best_readings(searched, followers, settings, progress)
        return self._best_bags(bags, settings, progress) if bags else settings

    def _least_informative(self, numbers: list[Name]) -> set[Name]:
        bits = number_bits(self.sample.rows, numbers, self.sample.y)
        return {numbers[i] for i in np.argsort(-bits, kind="stable")[MAX_SEARCHED_COLUMNS:]}

    def _best_readings(
        self, columns: list[Name], followers: list[Name], settings: Settings, progress: Progress
    ) -> Settings:
        """Gaussian columns share a variance or do not, all together, so each is tried both ways.

        The `followers` are not searched, and take the reading that most Gaussian columns chose.
        """
        loss = self.loss_under(settings)
        ways = [
            replace(settings, shared_variance=shared)
            for shared in (settings.shared_variance, not settings.shared_variance)
        ]
        chosen: list[dict[Name, Reading]] = [{}, {}]
        totals = np.array([0, MARGIN])
        for done, name in enumerate(columns):
            progress(done / len(columns))
            readings = list(dict.fromkeys(self._readings(name, settings)))
            if len(readings) == 1:
                continue
            losses = np.empty((2, len(readings)))
            for r, reading in enumerate(readings):
                for w, way in enumerate(ways if reading.family == "gaussian" else ways[:1]):
                    read = replace(way, bins=reading.bins, gap_levels=[name] if reading.gap_level else [])
                    losses[w:, r] = loss.alone(line_of(self.sample, (name,), reading.family, read)(TRIAL_ALPHA))
            losses[:, 1:] += MARGIN
            totals += losses.min(axis=1)
            for w, r in enumerate(losses.argmin(axis=1)):
                chosen[w][name] = readings[r]
        readings_of = chosen[totals.argmin()]
        if followers:
            votes = (reading for name, reading in readings_of.items() if settings.families[name] == "gaussian")
            readings_of |= dict.fromkeys(followers, mode(votes)._replace(gap_level=False))
        return _with_readings(ways[totals.argmin()], readings_of)

    def _readings(self, name: Name, settings: Settings) -> Iterator[Reading]:
        """The column's present reading, then the others that suit it."""
        family, rows = settings.families[name], self.sample.rows
        is_number = FAMILIES[family].reads_only_numbers
        gap_level = name in (settings.gap_levels or ())
        yield Reading(family, settings.bins_of(name) if family == "binned" else None, gap_level)
        has_missing = np.isnan(rows.numbers(name)).any() if is_number else (rows.coded(name).codes < 0).any()
        for as_level in (False, True) if has_missing and not gap_level else (gap_level,):
            if is_number:
                yield from (Reading("binned", bins, as_level) for bins in (MDL, *self._bin_counts()))
            else:
                yield Reading(family, None, as_level)
        if is_number and not gap_level:
            yield Reading("gaussian", None, False)

    def _bin_counts(self) -> tuple[int, ...]:
        rows_a_class = len(self.sample.y) / len(self.sample.y.values)
        return (4, 8) if rows_a_class < 500 else (8, 16) if rows_a_class < 2500 else (12, 32)

    def _best_bags(self, bags: list[tuple[Name, ...]], settings: Settings, progress: Progress) -> Settings:
        """Each bag's family in turn, then the options that all bags share."""

        judged: dict[Hashable, float] = {}  # each round's winner enters the next

        def loss_of(tried: Settings, among: list[tuple[Name, ...]]) -> float:
            progress(1)
            key = (*(tried.families[bag[0]] for bag in bags), tried.tfidf, tried.word_pairs, *among)
            if key not in judged:
                loss = self.loss_under(tried)
                lines = [self.sample.of_bag(tried.families[bag[0]], bag, tried) for bag in among]
                judged[key] = min(sum(loss.alone(line(alpha)) for line in lines) for alpha in TEXT_ALPHAS)
            return judged[key]

        def better(options: list[Settings], among: list[tuple[Name, ...]]) -> Settings:
            losses = [loss_of(option, among) + (MARGIN if i else 0) for i, option in enumerate(options)]
            return options[int(np.argmin(losses))]

        of_counts = [name for name, family in FAMILIES.items() if family.shares_total]
        of_words = [name for name, family in FAMILIES.items() if "words" in family.reads]
        blocks = [bag for bag in bags if bag[0] not in settings.text]
        for bag in bags:
            if bag in blocks and len(blocks) > 1:  # two blocks of one family would become one
                continue
            may_be_binary = bag not in blocks or self.sample.rows.is_sparse
            families = dict.fromkeys([settings.families[bag[0]], *of_counts, *(of_words if may_be_binary else ())])
            options = [replace(settings, families=settings.families | dict.fromkeys(bag, f)) for f in families]
            settings = better(options, [bag])
        if any(settings.families[bag[0]] in of_counts for bag in bags):
            settings = better([settings, replace(settings, tfidf=not settings.tfidf)], bags)
        if 0 < self.sample.words(settings) * len(self.sample.y.values) <= MAX_WORDS_FOR_PAIRS:
            settings = better([settings, replace(settings, word_pairs=not settings.word_pairs)], bags)
        return settings


def _with_readings(settings: Settings, readings: dict[Name, Reading]) -> Settings:
    families = settings.families | {name: reading.family for name, reading in readings.items()}
    bins = {name: reading.bins for name, reading in readings.items() if reading.family == "binned"}
    gap_levels = [*(settings.gap_levels or ()), *(name for name, reading in readings.items() if reading.gap_level)]
    return replace(settings, families=families, bins=bins or settings.bins, gap_levels=list(dict.fromkeys(gap_levels)))
