"""The factors of naive Bayes as entries of a model file, and back."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from nbcore.errors import InputError
from nbcore.export.saving import format as saved
from nbcore.export.saving.features import (
    describe_bag,
    describe_levels,
    describe_numbers,
    restore_bag,
    restore_levels,
    restore_numbers,
)
from nbcore.export.saving.settings import counted, expect, plain, shaped
from nbcore.factors import FAMILIES, FAMILY_LABELS
from nbcore.factors.aode import Aode
from nbcore.factors.base import Factor
from nbcore.factors.bernoulli import Presence
from nbcore.factors.categorical import Categorical
from nbcore.factors.complement import Complement
from nbcore.factors.gaussian import Gaussian
from nbcore.factors.kernel import Bumps, Kernel
from nbcore.factors.multinomial import Multinomial
from nbcore.factors.numeric import Numeric
from nbcore.factors.pair import Pair
from nbcore.factors.poisson import Poisson
from nbcore.factors.tree import Tree
from nbcore.messages import message, quoted
from nbcore.settings import Settings
from nbcore.utils.arrays import Floats, ratio

MAX_SAVED_LENGTHS = 100  # so that the file does not grow with the training rows


def describe_factor(factor: Factor) -> Iterator[saved.Factor]:
    """A factor's entries: one, or one for each column of a block of numbers."""
    if type(factor) in DESCRIBERS:  # not a subclass, which is another family and would load as this one
        return DESCRIBERS[type(factor)](factor)
    family = factor.settings.families[factor.columns[0]]
    if isinstance(factor, Numeric) and _has_plain_statistics(factor):
        return _describe_statistics(factor, family)
    unknown = message(
        "A model file cannot hold the {family} family of {column}; choose another family for it.",
        family=FAMILY_LABELS[family],
        column=quoted(factor.columns[0]),
    )
    raise InputError(unknown, "families")


def _weight(factor: Factor, group: int = 0) -> float:
    return 1 if factor.powers is None or factor.powers[group] == 1 else float(factor.powers[group])


def _describe_categorical(factor: Categorical) -> Iterator[saved.Factor]:
    yield saved.Categorical(describe_levels(factor.encoder), counted(factor.counts[:, 0]), _weight(factor))


def _describe_gaussian(factor: Gaussian) -> Iterator[saved.Factor]:
    deviations = np.sqrt(ratio(factor.scatter, factor.present)) * factor.unit
    # Far from 0, as timestamps are, a float keeps too few digits of a class's distance from the column's mean.
    remainders = factor.centre * factor.unit - (factor.mean - factor.encoder.mean)
    matters = (np.abs(remainders) > 1e-13 * factor.sd).any(axis=0)
    for i, feature in enumerate(describe_numbers(factor.encoder)):
        yield saved.Gaussian(
            feature,
            rows=counted(factor.present[:, i]),
            means=factor.mean[:, i].tolist(),
            deviations=deviations[:, i].tolist(),
            mean_remainders=remainders[:, i].tolist() if np.asarray(matters)[i] else None,
            weight=_weight(factor, i),
        )


def _describe_poisson(factor: Poisson) -> Iterator[saved.Factor]:
    for i, feature in enumerate(describe_numbers(factor.encoder)):
        yield saved.Poisson(feature, counted(factor.present[:, i]), counted(factor.sums[:, i]), _weight(factor, i))


def _describe_kernel(factor: Kernel) -> Iterator[saved.Factor]:
    for i, feature in enumerate(describe_numbers(factor.encoder)):
        densities = [_density(bumps) for bumps in factor.bumps[i]]
        yield saved.Kernel(feature, counted(factor.present[:, i]), densities, _weight(factor, i))


def _density(bumps: Bumps) -> saved.Density:
    centres, shares = bumps.centres.tolist(), bumps.weights.tolist()
    return saved.Density(float(bumps.origin), float(bumps.bandwidth), centres, shares, bool(bumps.on_lattice))


def _has_plain_statistics(factor: Numeric) -> bool:
    return all(np.shape(getattr(factor, name)) == factor.present.shape for name in factor.statistics())


def _describe_statistics(factor: Numeric, family: str) -> Iterator[saved.Factor]:
    for i, feature in enumerate(describe_numbers(factor.encoder)):
        statistics = {name: getattr(factor, name)[:, i].tolist() for name in factor.statistics()}
        yield saved.Statistics(feature, str(family), counted(factor.present[:, i]), statistics, _weight(factor, i))


def _describe_multinomial(factor: Multinomial) -> Iterator[saved.Factor]:
    lengths = np.sort(factor.lengths)
    if len(lengths) > MAX_SAVED_LENGTHS:
        lengths = lengths[(2 * np.arange(MAX_SAVED_LENGTHS) + 1) * len(lengths) // (2 * MAX_SAVED_LENGTHS)]
    entry = saved.Complement if isinstance(factor, Complement) else saved.Multinomial
    yield entry(describe_bag(factor.bag), counted(factor.counts[:, 0]), counted(lengths), _weight(factor))


def _describe_presence(factor: Presence) -> Iterator[saved.Factor]:
    # Under row weights the totals differ by rounding. An item that every row has must keep exactly 0 without it.
    without, having = factor.counts[..., 0], factor.counts[..., 1]
    rows = (without + having).max(axis=1)
    having = np.where(without == 0, rows[:, None], having)
    yield saved.Presence(describe_bag(factor.bag), counted(rows), counted(having), _weight(factor))


def _describe_tree(factor: Tree) -> Iterator[saved.Factor]:
    nodes = []
    for i, node in enumerate(factor.nodes):
        parent = plain(node.parent.column) if node.parent else None
        nodes.append(saved.Node(describe_levels(node.encoder), parent, counted(node.counts), _weight(factor, i)))
    yield saved.Tree(nodes)


def _describe_aode(factor: Aode) -> Iterator[saved.Factor]:
    features = [describe_levels(node.encoder) for node in factor.nodes]
    yield saved.Aode(features, counted(factor.counts), _weight(factor))


def _describe_pair(factor: Pair) -> Iterator[saved.Factor]:
    first, second = map(describe_levels, factor.encoder)
    yield saved.Pair(first, second, counted(factor.counts), _weight(factor))


DESCRIBERS: dict[type, Callable[[Any], Iterator[saved.Factor]]] = {
    Categorical: _describe_categorical,
    Gaussian: _describe_gaussian,
    Poisson: _describe_poisson,
    Kernel: _describe_kernel,
    Multinomial: _describe_multinomial,
    Complement: _describe_multinomial,
    Presence: _describe_presence,
    Tree: _describe_tree,
    Aode: _describe_aode,
    Pair: _describe_pair,
}


@dataclass(frozen=True)
class Context:
    """What a factor needs from the rest of the file."""

    settings: Settings
    class_counts: Floats

    @property
    def classes(self) -> int:
        """How many there are."""
        return len(self.class_counts)

    def by_class(self, columns: Sequence[Any]) -> Floats:
        """A list by class for each column, as (K, columns)."""
        return shaped(columns, len(columns), self.classes).T


def restore_factors(entries: Sequence[saved.Factor], context: Context) -> list[Factor]:
    """The columns of numbers of one family become one block again, where the first of them stands."""
    groups: dict[Any, list[Any]] = {}
    for place, entry in enumerate(entries):
        block = (type(entry), getattr(entry, "family", None))
        groups.setdefault(block if type(entry) in BLOCKS else place, []).append(entry)
    factors = []
    for group in groups.values():
        kind = type(group[0])
        factor = BLOCKS[kind](group, context) if kind in BLOCKS else SINGLES[kind](group[0], context)
        weighted = group[0].nodes if isinstance(factor, Tree) else group
        powers = np.array([entry.weight for entry in weighted], dtype=float)
        factors.append(replace(factor, powers=powers) if isinstance(factor, Pair) or (powers != 1).any() else factor)
    return factors


def _restore_categorical(entry: saved.Categorical, context: Context) -> Factor:
    levels = restore_levels(entry.feature)
    return Categorical(levels, context.settings, shaped(entry.counts, context.classes, len(levels.values))[:, None])


def _restore_gaussian(entries: list[saved.Gaussian], context: Context) -> Factor:
    numbers = restore_numbers([entry.feature for entry in entries])
    rows = context.by_class([entry.rows for entry in entries])
    means = context.by_class([entry.means for entry in entries])
    remainders = context.by_class([entry.mean_remainders or [0] * context.classes for entry in entries])
    deviations = context.by_class([entry.deviations for entry in entries])
    centre = (means - numbers.mean + remainders) / numbers.unit
    return Gaussian(numbers, context.settings, rows, centre, rows * (deviations / numbers.unit) ** 2)


def _restore_poisson(entries: list[saved.Poisson], context: Context) -> Factor:
    numbers = restore_numbers([entry.feature for entry in entries])
    rows = context.by_class([entry.rows for entry in entries])
    return Poisson(numbers, context.settings, rows, context.by_class([entry.sums for entry in entries]))


def _restore_kernel(entries: list[saved.Kernel], context: Context) -> Factor:
    numbers = restore_numbers([entry.feature for entry in entries])
    expect(all(len(entry.densities) == context.classes for entry in entries), "not one density for each class")
    bumps = [[_bumps(density) for density in entry.densities] for entry in entries]
    return Kernel(numbers, context.settings, context.by_class([entry.rows for entry in entries]), bumps)


def _bumps(density: saved.Density) -> Bumps:
    expect(density.centres, "a density without centres")
    shares = shaped(density.shares, len(density.centres))
    return Bumps(density.origin, density.bandwidth, np.array(density.centres), shares, density.interpolated)


def _restore_statistics(entries: list[saved.Statistics], context: Context) -> Factor:
    family = FAMILIES.get(entries[0].family)
    density = family.density if family else None
    if density is None or density in DESCRIBERS or not issubclass(density, Numeric):
        raise ValueError("statistics of a family that has none")
    names = density.statistics()
    expect(all(set(entry.statistics) == set(names) for entry in entries), "statistics that are not the family's")
    statistics = {name: context.by_class([entry.statistics[name] for entry in entries]) for name in names}
    numbers = restore_numbers([entry.feature for entry in entries])
    return density(numbers, context.settings, context.by_class([entry.rows for entry in entries]), **statistics)


def _restore_multinomial(entry: saved.Multinomial, context: Context) -> Factor:
    bag = restore_bag(entry.feature, context.settings)
    counts = shaped(entry.counts, context.classes, len(bag.items))
    family = Complement if isinstance(entry, saved.Complement) else Multinomial
    return family(bag, context.settings, counts[:, None], np.array(entry.lengths or [0.0]))


def _restore_presence(entry: saved.Presence, context: Context) -> Factor:
    bag = restore_bag(entry.feature, context.settings)
    having = shaped(entry.counts, context.classes, len(bag.items))
    without = context.by_class([entry.rows]) - having
    expect(bag.binary and (without >= 0).all(), "counts that are not those of presences")
    return Presence(bag, context.settings, np.stack([without, having], axis=2))


def _restore_tree(entry: saved.Tree, context: Context) -> Factor:
    expect(entry.nodes, "a tree without nodes")
    nodes: list[Categorical] = []
    above: list[int | None] = []
    position: dict[Any, int] = {}
    for node in entry.nodes:
        expect(node.parent is None or node.parent in position, "a node before its parent")
        place = position.get(node.parent)
        parent = None if place is None else nodes[place].encoder
        levels = restore_levels(node.feature)
        counts = shaped(node.counts, context.classes, len(parent.values) if parent else 1, len(levels.values))
        position[levels.column] = len(nodes)
        nodes.append(Categorical(levels, context.settings, counts, parent))
        above.append(place)
    return Tree(None, context.settings, nodes, above)


def _restore_aode(entry: saved.Aode, context: Context) -> Factor:
    expect(entry.features, "AODE without features")
    encoders = [restore_levels(feature) for feature in entry.features]
    ends = np.cumsum([len(levels.values) for levels in encoders]).tolist()
    counts = shaped(entry.counts, context.classes, ends[-1], ends[-1])
    alone = np.split(counts.diagonal(axis1=1, axis2=2), ends[:-1], axis=1)
    nodes = [Categorical(levels, context.settings, own[:, None]) for levels, own in zip(encoders, alone, strict=True)]
    return Aode(None, context.settings, nodes, counts, context.class_counts)


def _restore_pair(entry: saved.Pair, context: Context) -> Factor:
    first, second = restore_levels(entry.first), restore_levels(entry.second)
    counts = shaped(entry.counts, context.classes, len(first.values), len(second.values))
    return Pair((first, second), context.settings, counts)


BLOCKS: dict[Any, Callable[[Any, Context], Factor]] = {
    saved.Gaussian: _restore_gaussian,
    saved.Poisson: _restore_poisson,
    saved.Kernel: _restore_kernel,
    saved.Statistics: _restore_statistics,
}
SINGLES: dict[type, Callable[[Any, Context], Factor]] = {
    saved.Categorical: _restore_categorical,
    saved.Multinomial: _restore_multinomial,
    saved.Complement: _restore_multinomial,
    saved.Presence: _restore_presence,
    saved.Tree: _restore_tree,
    saved.Aode: _restore_aode,
    saved.Pair: _restore_pair,
}
