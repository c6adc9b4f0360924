"""Learning in parts: all that is kept of the rows so far, and the factors that one fit on them would give.

A tally keeps more than its factors do: rare words, columns that are still constant, and under TAN every pair of levels.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Any, Self

import numpy as np
import pandas as pd

from nbcore.coded.kinds import Kind, is_numeric, kind_of
from nbcore.coded.rows import LabelEncoded, Rows
from nbcore.encoders.bags import Bag, Words, learn_bags
from nbcore.encoders.bins import Bins
from nbcore.encoders.levels import GAP, OTHER, Levels, Switch
from nbcore.encoders.numbers import NARROWEST, Numbers
from nbcore.errors import InputError
from nbcore.factors import BERNOULLI, BINNED, COMPLEMENT, FAMILIES, IGNORE
from nbcore.factors.aode import Aode
from nbcore.factors.base import Factor
from nbcore.factors.bernoulli import Presence
from nbcore.factors.categorical import Categorical
from nbcore.factors.complement import Complement
from nbcore.factors.dependence import Dependence, co_occurrences
from nbcore.factors.gaussian import Gaussian
from nbcore.factors.kernel import Kernel
from nbcore.factors.multinomial import BagFactor, Multinomial, class_totals
from nbcore.factors.pair import Pair, pair_encoder
from nbcore.factors.plan import GUESS
from nbcore.factors.poisson import Poisson
from nbcore.factors.tree import Tree
from nbcore.fitting.statistics import Counts, Moments, Sums
from nbcore.fitting.weighting import weighted
from nbcore.messages import message, quoted
from nbcore.settings import Settings
from nbcore.utils.arrays import Floats, Name, ratio
from nbcore.utils.limits import MAX_JOINT_CELLS

FEW = (Kind.EMPTY, Kind.CONSTANT, Kind.TWO_LEVELS)  # guesses that a later part can overturn
MAX_KEPT_LENGTHS = 100_000  # of texts, which serve only to draw rows
OWN, PAIRED = "own", "paired"  # a column may have other bins in a pair than in its own factor


@dataclass(eq=False)
class Tally:
    """The statistics of all the rows that were added, under settings that name every family.

    >>> tally = Tally(Settings(families={"sky": "categorical"}, text=[], gap_levels=[]))
    >>> for sky, play in [("sun", "yes"), ("rain", "no"), ("sun", "yes")]:
    ...     tally.add(Rows.of(pd.DataFrame({"sky": [sky]})), LabelEncoded.of(pd.Series([play])))
    >>> tally.classes, tally.factors()[0].counts[:, 0].tolist()
    (['no', 'yes'], [[1.0, 0.0], [0.0, 2.0]])
    """

    settings: Settings
    unsettled: list[Name] = field(default_factory=list)  # guessed from two values at most, and kept as levels
    lost: dict[Name, Any] = field(default_factory=dict)  # left out by an earlier `fit`, with their one value
    bins: dict[tuple[str, Name], Bins] = field(default_factory=dict)
    bags: dict[tuple[str, Name], Bag] = field(default_factory=dict)  # by family and first column
    totals: dict[Any, Any] = field(default_factory=dict)  # each is replaced by its sum with the next, never changed

    def copy(self) -> Self:
        """One that can be added to while this one stays as it is."""
        return replace(self, bins=dict(self.bins), bags=dict(self.bags), totals=dict(self.totals))

    @property
    def classes(self) -> list[Any]:
        """In sorted order."""
        return LabelEncoded.of(pd.Series(self.totals["classes"].axes[0], dtype=object)).values

    @property
    def class_counts(self) -> Floats:
        """The weight of each class's rows."""
        return self.totals["classes"].at(self.classes)

    @property
    def _joins(self) -> bool:
        return self.settings.tan or self.settings.aode

    def _keep(self, key: Any, more: Any) -> None:
        self.totals[key] = self.totals[key] + more if key in self.totals else more

    # Adding rows

    def add(self, rows: Rows, y: LabelEncoded) -> None:
        """Count the rows that have a class and a weight."""
        counted = (y.codes >= 0) & (True if y.weights is None else y.weights > 0)
        if not counted.any():
            return
        if not counted.all():
            rows, y = rows.take(np.flatnonzero(counted)), y[counted]
        y = y.compact()
        rows = rows.labelled(y)
        for name, value in self.lost.items():
            if not rows.series(name).dropna().isin([value]).all():
                raise _outgrown(name)
        for name in self.unsettled:
            self._guess_again(name, rows)
        self._keep("classes", Counts([y.values], y.totals()))
        families = self.settings.families
        self._add_columns([name for name in families if families[name] != IGNORE or name in self.unsettled], rows, y)
        self._add_pairs(rows, y)

    def _guess_again(self, name: Name, rows: Rows) -> None:
        """Its rows so far are known exactly, so they can be counted again under a wider family."""
        earlier = self.totals.get((OWN, name))
        values = {*(earlier.axes[1] if earlier else ()), *Levels.learn(rows, name, self.settings).values} - {GAP}
        if len(values) <= 2:
            is_used = len(values) == 2 or (values and name in (self.settings.gap_levels or ()))
            family = GUESS[Kind.TWO_LEVELS if len(values) == 2 else Kind.LEVELS] if is_used else IGNORE
            self.settings = replace(self.settings, families=self.settings.families | {name: family})
            return
        kind = kind_of(rows, name)
        if kind in (*FEW, Kind.NUMBER):
            kind = Kind.NUMBER if is_numeric(pd.Series(list(values), dtype=object)) else Kind.LEVELS
        is_joined = self._joins or name in chain.from_iterable(self.settings.pairs or ())
        if kind != Kind.LEVELS and is_joined and earlier:
            raise _outgrown(name)
        families = self.settings.families | {name: GUESS.get(kind, IGNORE)}
        text = [*self.settings.text, name] if kind == Kind.TEXT else self.settings.text
        self.settings = replace(self.settings, families=families, text=text)
        self.unsettled = [other for other in self.unsettled if other != name]
        if earlier and kind in (Kind.NUMBER, Kind.TEXT):
            k, level = np.nonzero(self.totals.pop((OWN, name)).values)
            y = LabelEncoded(k, earlier.axes[0], earlier.values[k, level])
            self._add_columns([name], _rows_of(name, [earlier.axes[1][i] for i in level]).labelled(y), y)

    def _add_columns(self, names: Sequence[Name], rows: Rows, y: LabelEncoded) -> None:
        by_family: dict[str, list[Name]] = {}
        discrete = []
        for name in names:
            title = self.settings.families[name]
            family = FAMILIES.get(title)
            is_presence = family is BERNOULLI and (rows.is_sparse or name in self.settings.text)
            if family and (family is BINNED or (family.density and self._joins)):
                discrete.append(self._bins_of(OWN, name, rows))
            elif family is None or (family.has_levels and not is_presence):
                discrete.append(Levels.learn(rows, name, self.settings))
            else:
                by_family.setdefault(title, []).append(name)
        discrete = [levels for levels in discrete if levels.values]
        for levels in discrete:
            self._add_levels(OWN, levels, rows, y)
        if self._joins and discrete:
            self._add_joint(discrete, rows, y)
        for title, columns in by_family.items():
            (self._add_numbers if FAMILIES[title].density else self._add_bags)(title, columns, rows, y)

    def _bins_of(self, role: str, name: Name, rows: Rows) -> Levels:
        """The cuts are those of the first part that has a value, and the outer edges follow the values."""
        if (role, name) not in self.bins:
            settings = replace(self.settings, bins=self.settings.pair_bins) if role == PAIRED else self.settings
            if not (first := Bins.learn(rows, name, settings)).values:
                return Levels.learn(rows, name, self.settings)  # which has only the level of missing values, if any
            self.bins[role, name] = first
        bins, x = self.bins[role, name], rows.numbers(name).astype(float)
        low, high = np.fmin.reduce(x, initial=bins.edges[0]), np.fmax.reduce(x, initial=bins.edges[-1])
        has_gaps = (OWN, name) in self.totals and GAP in self.totals[OWN, name].axes[1]
        needs_gap = name in (self.settings.gap_levels or ()) and (has_gaps or np.isnan(x).any())
        values = [*bins.values, GAP] if needs_gap and GAP not in bins.values else bins.values
        self.bins[role, name] = replace(bins, values=values, edges=np.array([low, *bins.edges[1:-1], high]))
        return self.bins[role, name]

    def _add_levels(self, role: str, levels: Levels, rows: Rows, y: LabelEncoded) -> None:
        counts = Categorical.count(levels, rows, y, self.settings).counts[:, 0]
        self._keep((role, levels.column), Counts([y.values, levels.values], counts))

    def _add_joint(self, discrete: list[Levels], rows: Rows, y: LabelEncoded) -> None:
        sizes = {name: len(self.totals[OWN, name].axes[1]) for name in (levels.column for levels in discrete)}
        if len(self.classes) * sum(sizes.values()) ** 2 > MAX_JOINT_CELLS:
            too_large = message(
                "To learn in parts, TAN and AODE keep a count for every two levels, and these are too many; "
                "{column} has most. Ignore some columns.",
                column=quoted(max(sizes, key=sizes.__getitem__)),
            )
            raise InputError(too_large, "families")
        slots = _slots(discrete)
        self._keep("joint", Counts([y.values, slots, slots], np.array(list(co_occurrences(discrete, rows, y)))))

    def _add_pairs(self, rows: Rows, y: LabelEncoded) -> None:
        pairs, encoders = self.settings.pairs or {}, {}
        for name in dict.fromkeys(chain.from_iterable(pairs)):
            family = FAMILIES.get(self.settings.families.get(name))
            if family and family.reads_only_numbers:
                encoders[name] = self._bins_of(PAIRED, name, rows)
            elif name in self.unsettled:
                encoders[name] = Levels.learn(rows, name, self.settings)
            else:
                encoders[name] = pair_encoder(rows, name, self.settings)
            if encoders[name].values:
                self._add_levels(PAIRED, encoders[name], rows, y)
        for first, second in ((encoders[a], encoders[b]) for a, b in pairs):
            if first.values and second.values:
                self._keep_factor(Pair.count(first, second, rows, y, self.settings), y.values)

    def _add_numbers(self, title: str, names: list[Name], rows: Rows, y: LabelEncoded) -> None:
        density = FAMILIES[title].density
        if density is Kernel:
            for name in names:
                weights = 1.0 if y.weights is None else y.weights
                values = pd.DataFrame({"k": y.codes, "x": rows.numbers(name).astype(float), "w": weights}).dropna()
                if y.weights is None:
                    values = values.groupby(["k", "x"], as_index=False).sum()
                self._keep_values(name, values.assign(k=np.array(y.values, object)[values["k"]]), y.weights is None)
        elif density is Gaussian or density is Poisson:
            for numbers in Numbers.learn(rows, names, constants=True):
                self._keep_factor(FAMILIES[title].factor(numbers, rows, y, self.settings), y.values)
        else:
            fault = message(
                "The {family} family of {column} cannot learn in parts, since its statistics do not add up. "
                "Model the column as gaussian or binned.",
                family=FAMILIES[title].name,
                column=quoted(names[0]),
            )
            raise InputError(fault, "families")

    def _keep_values(self, name: Name, values: pd.DataFrame, are_counts: bool) -> None:
        """A kernel's statistics are the values themselves."""
        values = pd.concat([self.totals.get(("values", name)), values])
        if are_counts:
            values = values.groupby(["k", "x"], as_index=False, sort=False).sum()
        self.totals["values", name] = values

    def _add_bags(self, title: str, names: list[Name], rows: Rows, y: LabelEncoded) -> None:
        every_word = replace(self.settings, min_count=1, max_words=None, tfidf=False)
        binary = FAMILIES[title] is BERNOULLI
        # A part's texts may hold no word at all, and still count as rows.
        bags: list[Bag] = [Words.learn(rows, name, every_word) for name in names if name in self.settings.text]
        bags += learn_bags(rows, [name for name in names if name not in self.settings.text], every_word)
        for bag in (replace(bag, binary=binary) for bag in bags):
            key = title, bag.columns[0]
            if self.bags.setdefault(key, bag).idf is not None:
                bag = self.bags[key]
            elif self.settings.tfidf and not binary:
                raise not_in_parts("tfidf")
            x, axes = bag.values(rows), [y.values, bag.items.tolist()]
            self._keep(("items", key), Counts(axes, class_totals(x, y)))
            if binary:
                self._keep(("occurrences", key), Counts(axes, class_totals(bag.raw(rows), y)))
                self._keep(("rows", key), Counts([y.values], y[bag.present(rows)].totals()))
            lengths = np.append(self.totals.get(("lengths", key), []), x.sum(axis=1)[bag.present(rows)])
            self.totals["lengths", key] = lengths[:MAX_KEPT_LENGTHS].copy()

    # Going on from a fitted model

    def adopt(self, factors: Sequence[Factor], classes: list[Any], class_counts: Floats) -> None:
        """Start from the rows that these factors counted."""
        self._keep("classes", Counts([classes], class_counts))
        self.cut_like(factors)
        for factor in factors:
            self._keep_factor(factor, classes)
            for levels in factor.encoder if isinstance(factor, Pair) else ():
                # Only the sum over the classes is read.
                self.totals[PAIRED, levels.column] = Counts([classes[:1], levels.values], levels.sizes[None])

    def cut_like(self, factors: Sequence[Factor]) -> None:
        """Take from these factors what cannot be learnt in parts: their bins, and the vocabulary of TF-IDF."""
        for factor in chain.from_iterable(getattr(factor, "nodes", [factor]) for factor in factors):
            role, encoders = (PAIRED, factor.encoder) if isinstance(factor, Pair) else (OWN, [factor.encoder])
            self.bins |= {(role, bins.column): bins for bins in encoders if isinstance(bins, Bins)}
            if factor.bag:
                self.bags[self.settings.families[factor.columns[0]], factor.columns[0]] = factor.bag

    def _keep_factor(self, factor: Factor, classes: list[Any]) -> None:
        if isinstance(factor, Pair):
            axes = [classes, *(levels.values for levels in factor.encoder)]
            self._keep(("pair", *factor.columns), Counts(axes, factor.counts))
        elif type(factor) is Categorical:
            seen = [value for value in factor.encoder.values if value != OTHER]
            counts = Counts([classes, factor.encoder.values], factor.counts[:, 0]).at(classes, seen)
            self._keep((OWN, factor.encoder.column), Counts([classes, seen], counts))
        elif isinstance(factor, Aode):
            slots = _slots([node.encoder for node in factor.nodes])
            self._keep("joint", Counts([classes, slots, slots], factor.counts))
            for node in factor.nodes:
                self._keep_factor(node, classes)
        elif type(factor) is Gaussian or type(factor) is Poisson:
            numbers, kind = factor.encoder, Moments if type(factor) is Gaussian else Sums
            table = np.stack([factor.present, *(getattr(factor, name) for name in factor.statistics())], axis=2)
            for i, name in enumerate(numbers.columns):
                extent = Numbers([name], numbers.low[[i]], numbers.high[[i]], numbers.mean[[i]])
                self._keep(("numbers", name), kind(extent, classes, table[:, i]))
        elif isinstance(factor, BagFactor) and not getattr(factor.bag, "pruned", False):
            key = self.settings.families[factor.columns[0]], factor.columns[0]
            is_presence = isinstance(factor, Presence)
            counts = factor.counts[..., 1] if is_presence else factor.counts[:, 0]
            self._keep(("items", key), Counts([classes, factor.bag.items.tolist()], counts))
            self._keep(("occurrences", key), self.totals["items", key])
            self._keep(("rows", key), Counts([classes], factor.counts[:, 0].sum(axis=1)))
            self.totals["lengths", key] = getattr(factor, "lengths", [])
        else:
            fault = message(
                "fit kept too little of {column} to go on from. Give partial_fit every part, the first one too.",
                column=quoted(factor.columns[0]),
            )
            raise InputError(fault)

    # From the statistics to factors

    def factors(self) -> list[Factor]:
        """As `fit` orders them: TAN's or AODE's, those of the other columns, and the pairs."""
        settings, classes = self.settings, self.classes
        used = [name for name, family in settings.families.items() if family != IGNORE]
        discrete = [self.levels(name) for name in used if (OWN, name) in self.totals]
        joined = [self._joined(discrete, classes)] if self._joins and discrete else []
        apart = [] if self._joins else [self._categorical(levels, None, classes) for levels in discrete]
        position = {name: i for i, name in enumerate(used)}
        others = [*apart, *self._densities(used, classes), *self._bag_factors(classes)]
        factors = joined + sorted(others, key=lambda factor: position[factor.columns[0]])
        if settings.feature_weights is not None:
            factors = weighted(factors, dict(settings.feature_weights))  # type: ignore[arg-type]
        for (a, b), weight in (settings.pairs or {}).items():
            if ("pair", a, b) in self.totals and a in position and b in position:
                first, second = self.levels(a, PAIRED), self.levels(b, PAIRED)
                counts = self.totals["pair", a, b].at(classes, first.values, second.values)
                factors.append(Pair((first, second), settings, counts, powers=np.array([float(weight)])))
        return factors

    def levels(self, name: Name, role: str = OWN) -> Levels:
        """The encoder of a column of levels or bins."""
        counts = self.totals[role, name]
        if bins := self.bins.get((role, name)):
            return replace(bins, sizes=counts.at(counts.axes[0], bins.values).sum(axis=0))
        kind = Switch if role == OWN and FAMILIES[self.settings.families[name]] is BERNOULLI else Levels
        y = LabelEncoded(np.zeros(len(counts.axes[1]), int), [0], counts.values.sum(axis=0))
        return kind.learn(_rows_of(name, counts.axes[1]).labelled(y), name, self.settings)

    def _categorical(self, levels: Levels, parent: Levels | None, classes: list[Any]) -> Categorical:
        if parent:
            counts = self.totals["joint"].at(classes, _slots([parent]), _slots([levels]))
        else:
            counts = self.totals[OWN, levels.column].at(classes, levels.values)[:, None]
        return Categorical(levels, self.settings, counts, parent)

    def _joined(self, discrete: list[Levels], classes: list[Any]) -> Factor:
        joint = self.totals["joint"].at(classes, _slots(discrete), _slots(discrete))
        if self.settings.aode:
            nodes = [self._categorical(levels, None, classes) for levels in discrete]
            return Aode(None, self.settings, nodes, joint, self.class_counts)
        dependence = Dependence.of_counts(discrete, joint, len(classes))
        return Tree.of(discrete, dependence, self.settings, lambda own, parent: self._categorical(own, parent, classes))

    def _densities(self, used: list[Name], classes: list[Any]) -> Iterator[Factor]:
        """A block for each family, without the columns that are still constant, unless they are counts."""
        columns = [self.totals["numbers", name] for name in used if ("numbers", name) in self.totals]
        if block := [own for own in columns if type(own) is Sums]:
            yield Poisson(_side_by_side([own.extent for own in block]), self.settings, *_stacked(block, classes))
        if block := [own for own in columns if type(own) is Moments and own.extent.high - own.extent.low > NARROWEST]:
            present, centre, scatter = _stacked(block, classes)
            centre = np.where(present > 0, centre, ratio((present * centre).sum(axis=0), present.sum(axis=0)))
            yield Gaussian(_side_by_side([own.extent for own in block]), self.settings, present, centre, scatter)
        kernels = []
        for name in (name for name in used if ("values", name) in self.totals):
            values = self.totals["values", name]
            y = LabelEncoded(pd.Index(classes, dtype=object).get_indexer(values["k"]), classes, values["w"].to_numpy())
            rows = Rows.of(pd.DataFrame({name: values["x"].to_numpy()})).labelled(y)
            kernels += [Kernel.count(numbers, rows, y, self.settings) for numbers in Numbers.learn(rows, [name])]
        if kernels:
            present, bumps = np.hstack([own.present for own in kernels]), [own.bumps[0] for own in kernels]
            yield Kernel(_side_by_side([own.encoder for own in kernels]), self.settings, present, bumps)

    def _bag_factors(self, classes: list[Any]) -> Iterator[Factor]:
        for key, bag in self.bags.items():
            if isinstance(bag, Words) and bag.idf is None:
                occurrences = self.totals["occurrences" if bag.binary else "items", key]
                words = sorted(occurrences.axes[1])
                bag = bag.pruned_to(pd.Index(words), occurrences.at(classes, words).sum(axis=0), self.settings)
            counts = self.totals["items", key].at(classes, bag.items.tolist())
            if bag.binary and len(bag.items):
                without = np.maximum(self.totals["rows", key].at(classes)[:, None] - counts, 0)
                yield Presence(bag, self.settings, np.stack([without, counts], axis=2))
            elif len(bag.items):
                kind = Complement if FAMILIES[key[0]] is COMPLEMENT else Multinomial
                yield kind(bag, self.settings, counts[:, None], self.totals["lengths", key])


def not_in_parts(option: str) -> InputError:
    """The refusal of a setting that needs all the rows at once."""
    return InputError(message("{name} needs all the rows at once, so call fit.", name=option), option)


def _outgrown(name: Name) -> InputError:
    fault = message(
        "{column} has more values than its family was guessed from. Name its family, and start again.",
        column=quoted(name),
    )
    return InputError(fault, "families")


def _rows_of(name: Name, levels: Sequence[Any]) -> Rows:
    return Rows.of(pd.DataFrame({name: pd.Series([None if level == GAP else level for level in levels], dtype=object)}))


def _slots(encoders: Sequence[Levels]) -> list[tuple[Name, Any]]:
    return [(levels.column, value) for levels in encoders for value in levels.values]


def _stacked(block: Sequence[Sums], classes: list[Any]) -> Floats:
    return np.stack([column.of(classes) for column in block], axis=2)


def _side_by_side(columns: list[Numbers]) -> Numbers:
    low, high, mean = np.hstack([[column.low, column.high, column.mean] for column in columns])
    return Numbers([column.columns[0] for column in columns], low, high, mean)
