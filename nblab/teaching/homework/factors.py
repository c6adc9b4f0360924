"""The lines that are read from the question: priors, and each kind of column's factors."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, lru_cache
from math import sqrt

import regex

from nbcore import InputError
from nbcore.coded.tokens import split
from nbcore.messages import message, quoted
from nblab.teaching.homework.exercise import DEVIATION, MEAN, NO, PRIOR, TOTAL, VARIANCE, Exercise, shown, shown_value
from nblab.teaching.homework.lines import POWERS, Line, Ratio, Slip, density
from nblab.teaching.homework.typed import parse_number

MAX_EXERCISE_WORDS = 100
MAX_LISTED_WORD = 4  # Chinese characters; a longer run between commas is a clause
UNSMOOTHED = (Slip.UNSMOOTHED, Slip.UNSMOOTHED_FACTORS, Slip.ALL_ROWS_UNSMOOTHED, Slip.REVERSED_UNSMOOTHED)

SPACE_IN_CHINESE = regex.compile(r"\p{Han}\s+\p{Han}")
LIST_IN_CHINESE = regex.compile(r"\p{Han}\s*[、,，;；/]\s*\p{Han}")
CHINESE_RUN = regex.compile(r"(\p{Han}+)")


def prior(exercise: Exercise, k: int, slip: Slip | None) -> Line:
    """p(k) as it is given, or else (n_k + class α) / (N + K class α)."""
    label = exercise.classes[k]
    title = message("p({label})", label=shown(exercise, label))
    given = exercise.given_priors
    sizes = exercise.class_sizes
    if given and not (slip is Slip.COUNTED_PRIOR and sizes):
        return Line(f"prior/{k}", "prior", label, title, given[label], top_rows=exercise.place_of("", PRIOR))
    if not sizes:
        raise InputError(message("The question gives no priors; fill them in."), "priors")
    alpha = exercise.rule.class_alpha
    if slip in (Slip.UNSMOOTHED, Slip.UNSMOOTHED_PRIOR):
        alpha = Fraction(0)
    if slip is Slip.SMOOTHED_PRIOR and not (alpha or exercise.rule.m_estimate):
        alpha = exercise.rule.alpha
    added = Fraction(0) if slip is Slip.PRIOR_BOTTOM_GAINS_NOTHING else alpha * len(exercise.classes)
    top = tuple(i for i, row in enumerate(exercise.rows) if row[-1] == label) or exercise.place_of("", TOTAL)
    ratio = Ratio(Fraction(sizes[label]), Fraction(sum(sizes.values())), alpha, added)
    return Line(f"prior/{k}", "prior", label, title, ratio.value, None, ratio, top, tuple(range(len(exercise.rows))))


@dataclass(frozen=True)
class Tally:
    """What a factor counts, in its own class and in all of them."""

    hits: int | Fraction
    size: int | Fraction
    all_hits: int | Fraction
    all_size: int | Fraction
    values: int  # how many the column can take
    seen: int  # the likely wrong number of values
    top_rows: tuple[int, ...]
    bottom_rows: tuple[int, ...] = ()


@dataclass
class Factors:
    """Column j's lines for class k, from rows. Only the rows where the cell is present count."""

    exercise: Exercise
    k: int
    j: int
    slip: Slip | None

    def __post_init__(self) -> None:
        exercise = self.exercise
        self.label = exercise.classes[self.k]
        self.column = exercise.columns[self.j]
        self.kind = exercise.kinds[self.j]
        self.asked = exercise.query[self.j]
        self.cells = {i: row[self.j] for i, row in enumerate(exercise.rows) if row[self.j]}
        self.class_rows = tuple(i for i in self.cells if exercise.rows[i][-1] == self.label)
        self.names = {"label": shown(exercise, self.label), "column": shown(exercise, self.column)}
        self.absent: set[str] = set()  # the ids of the factors of words that the query lacks
        self.repeats: dict[str, int] = {}  # by id, how often the query has a word
        self.marginals: dict[str, Fraction] = {}  # by id, a counted factor's share of the whole table

    def lines(self) -> list[Line]:
        """There are no lines for a missing value in the query or, without a slot, for what the table lacks."""
        by_kind = {
            "category": self._level,
            "number": self._gaussian,
            "counts": self._counts,
            "presence": self._presence,
        }
        return by_kind[self.kind]() if self.asked and self.kind in by_kind else []

    def unseen(self) -> list[str]:
        """What the query holds and the table does not."""
        if not self.asked or self.kind not in ("category", "counts", "presence"):
            return []
        asked = [self.asked] if self.kind == "category" else self.words(self.asked)
        return [value for value in dict.fromkeys(asked) if value not in self.known]

    def words(self, text: str) -> list[str]:
        """The words of a cell that count."""
        words = words_of(text, self.by_word)
        once = self.exercise.rule.once and self.slip is not Slip.REPEATS_COUNTED
        return list(dict.fromkeys(words) if once else words)

    @cached_property
    def by_word(self) -> bool:
        """Whether a run of Chinese characters is one word."""
        chosen = self.exercise.by_word
        return is_cut(self.cells.values()) if chosen is None else chosen

    @cached_property
    def known(self) -> set[str]:
        """The column's levels, or its vocabulary."""
        if self.kind == "category":
            return set(self.cells.values())
        return {word for bag in self._bags.values() for word in bag}

    @cached_property
    def _bags(self) -> dict[int, Counter[str]]:
        if self.kind == "category":
            return {i: _bag(cell) for i, cell in self.cells.items()}
        return {i: _bag(*self.words(cell)) for i, cell in self.cells.items()}

    @property
    def _smooths_unseen(self) -> bool:
        if self.exercise.rule.slot:
            return self.slip is not Slip.UNSEEN_DROPPED
        return self.slip in (Slip.UNSEEN_SMOOTHED, Slip.UNSEEN_GIVEN_SLOT)

    @property
    def values(self) -> int:
        """How many levels or words smoothing spreads over. A vocabulary keeps its slot, whatever the query."""
        if self.exercise.rule.slot and self.slip not in (Slip.SLOT_NOT_COUNTED, Slip.UNSEEN_DROPPED):
            return len(self.known) + (self.kind == "counts" or bool(self.unseen()))
        return len(self.known) + (self.slip is Slip.UNSEEN_GIVEN_SLOT and bool(self.unseen()))

    def _id(self, step: str) -> str:
        return f"{step}/{self.k}/{self.j}"

    def _level(self) -> list[Line]:
        if self.unseen() and not self._smooths_unseen:
            return []
        return [self._share(self._id("factor"), self._level_title(), self.asked)]

    def _level_title(self) -> str:
        return message("p({column} = {value} | {label})", value=shown_value(self.exercise, self.asked), **self.names)

    def _counts(self) -> list[Line]:
        lines = []
        for word, repeats in Counter(self.words(self.asked)).items():
            if word in self.known or self._smooths_unseen:
                id = f"{self._id('factor')}/{word}"
                title = message("p({word} | {label})", word=shown(self.exercise, word), **self.names)
                self.repeats[id] = repeats
                lines.append(self._share(id, title, word))
        return lines

    def _share(self, id: str, title: str, value: str) -> Line:
        """A level's share of the class's rows, or a word's share of its words."""
        hits = {i: bag[value] for i, bag in self._bags.items()}
        sizes = {i: bag.total() for i, bag in self._bags.items()}
        seen = len({word for i in self.class_rows for word in self._bags[i]})
        return self._counted(id, title, self._tally(hits, sizes, self.values, seen))

    def _presence(self) -> list[Line]:
        if len(self.known) > MAX_EXERCISE_WORDS:
            raise InputError(
                message(
                    "{column} has over {most} different words, and each needs a line; shorten it, or count the words.",
                    column=quoted(self.column),
                    most=MAX_EXERCISE_WORDS,
                )
            )
        asked = set(self.words(self.asked))
        lines = []
        for word in sorted(self.known | asked if self._smooths_unseen else self.known):
            id = f"{self._id('factor')}/{word}"
            names = self.names | {"word": shown(self.exercise, word)}
            if word in asked:
                title = message("p({word} present | {label})", **names)
            else:
                title = message("p({word} absent | {label})", **names)
                self.absent.add(id)
            hits = {i: int((word in bag) == (word in asked)) for i, bag in self._bags.items()}
            # The likely wrong count of values here is the vocabulary, as in the multinomial model.
            line = self._counted(id, title, self._tally(hits, dict.fromkeys(self.cells, 1), 2, len(self.known)))
            if self.slip is Slip.ABSENT_IGNORED and id in self.absent:
                line = replace(line, value=Fraction(1))
            lines.append(line)
        return lines

    def _tally(self, hits: Mapping[int, int], sizes: Mapping[int, int], values: int, seen: int) -> Tally:
        times = self.exercise.frequencies
        sums = [sum(of[i] * times[i] for i in rows) for rows in (self.class_rows, self.cells) for of in (hits, sizes)]
        top_rows = tuple(i for i in self.class_rows if hits[i])
        return Tally(sums[0], sums[1], sums[2], sums[3], values, seen, top_rows, self.class_rows)

    def _counted(self, id: str, title: str, tally: Tally) -> Line:
        """(hits + α) / (size + values × α), or (hits + m p) / (size + m)."""
        if not tally.size:
            raise InputError(message("{column} is empty in the class {label}; fill it in.", **self._quoted()))
        bottom, values = tally.size, tally.values
        if self.slip in (Slip.ALL_ROWS, Slip.ALL_ROWS_UNSMOOTHED):
            bottom = tally.all_size
        if self.slip in (Slip.REVERSED, Slip.REVERSED_UNSMOOTHED):
            bottom, values = tally.all_hits, len(self.exercise.classes)
        ratio = Ratio(Fraction(tally.hits), Fraction(bottom), *self._added(values, tally.seen))
        self.marginals[id] = Fraction(tally.all_hits) / tally.all_size
        return Line(id, "factor", self.label, title, ratio.value, self.column, ratio, tally.top_rows, tally.bottom_rows)

    def _added(self, values: int, seen: int) -> tuple[Fraction, Fraction]:
        """What smoothing adds to the top and to the bottom."""
        rule, slip = self.exercise.rule, self.slip
        alpha = Fraction(0) if slip in UNSMOOTHED else rule.alpha
        if (slip is Slip.LAPLACE_UNASKED and not alpha) or (slip is Slip.LAPLACE_FOR_M and rule.m_estimate):
            return Fraction(1), Fraction(values)
        if rule.m_estimate and slip is not Slip.M_FOR_ALPHA:
            return alpha * (rule.p or Fraction(1, values)), alpha
        wrong_values: dict[Slip | None, int] = {
            Slip.BOTTOM_GAINS_NOTHING: 0,
            Slip.BOTTOM_GAINS_ONE: 1,
            Slip.BOTTOM_GAINS_CLASSES: len(self.exercise.classes),
            Slip.BOTTOM_GAINS_SEEN: seen,
        }
        return alpha, alpha * wrong_values.get(slip, values)

    def _quoted(self) -> dict[str, str]:
        return {"column": quoted(self.column), "label": quoted(self.label)}

    def _gaussian(self) -> list[Line]:
        mean, variance = self._moments()
        if self.slip is Slip.DEVIATION_AS_VARIANCE:
            variance = replace(variance, value=sqrt(variance.value), inputs=(), formula="count")
        deviation = self._deviation(variance)
        return [mean, variance, deviation, self._density(mean, deviation)]

    def _moments(self) -> tuple[Line, Line]:
        numbers: Counter[Fraction] = Counter()
        for i in self.class_rows:
            numbers[_number(self.cells[i])] += self.exercise.frequencies[i]
        different = len(+numbers)
        if different < 2:
            raise InputError(
                message(
                    "{column} has {n} value in the class {label}, so no spread; add rows or make it a category.",
                    "{column} has {n} values in the class {label}, so no spread; add rows or make it a category.",
                    n=different,
                    **self._quoted(),
                )
            )
        ddof = self.exercise.rule.ddof
        n = Fraction(numbers.total())
        divisor = n - (1 - ddof if self.slip is Slip.OTHER_DIVISOR else ddof)
        average = Ratio(sum((x * times for x, times in numbers.items()), Fraction(0)), n)
        centre = average.value
        scatter = Ratio(sum(((x - centre) ** 2 * times for x, times in numbers.items()), Fraction(0)), divisor)
        mean = self._moment(MEAN, centre, average, self.class_rows)
        variance = self._moment(VARIANCE, scatter.value, scatter, self.class_rows)
        constants = (float(scatter.value), float(n / divisor), float(centre))
        return mean, replace(variance, inputs=(mean.id,), formula="variance", constants=constants)

    def _moment(self, step: str, value: Fraction, ratio: Ratio | None, rows: tuple[int, ...]) -> Line:
        if step == MEAN:
            title = message("mean of {column} in {label}", **self.names)
        else:
            title = message("variance of {column} in {label}", **self.names)
        return Line(self._id(step), step, self.label, title, value, self.column, ratio, rows, rows)

    def _deviation(self, variance: Line) -> Line:
        title = message("standard deviation of {column} in {label}", **self.names)
        line = replace(variance, id=self._id("deviation"), step="deviation", title=title, ratio=None, constants=())
        if self.slip is Slip.VARIANCE_AS_DEVIATION:
            return replace(line, inputs=(variance.id,), formula="product")
        return replace(line, inputs=(variance.id,), formula="root", value=sqrt(variance.value))

    def _density(self, mean: Line, deviation: Line) -> Line:
        constants = (float(_number(self.asked)), *POWERS.get(self.slip, (2, 1)))
        title = message("density of {column} = {value} in {label}", value=self.asked, **self.names)
        line = replace(mean, id=self._id("factor"), step="factor", title=title, ratio=None, formula="density")
        value = density(*constants, float(mean.value), float(deviation.value))
        return replace(line, value=value, inputs=(mean.id, deviation.id), constants=constants)


class GivenFactors(Factors):
    """The same lines from counts or probabilities that the question gives in place of rows."""

    @cached_property
    def _facts(self) -> dict[tuple[str, str], Fraction]:
        return {(fact.value, fact.label): fact.amount for fact in self.exercise.facts if fact.column == self.column}

    @cached_property
    def known(self) -> set[str]:
        """The column's levels, or its vocabulary."""
        return set(self.exercise.levels(self.column))

    def words(self, text: str) -> list[str]:
        """Chinese is cut at the words that the question lists."""
        listed = "|".join(map(regex.escape, sorted(filter(CHINESE_RUN.match, self.known), key=len, reverse=True)))
        words = words_of(regex.sub(listed, r" \g<0> ", text) if listed else text, True)
        once = self.exercise.rule.once and self.slip is not Slip.REPEATS_COUNTED
        return list(dict.fromkeys(words) if once else words)

    @property
    def _smooths_unseen(self) -> bool:
        return self.exercise.counted and super()._smooths_unseen

    def _level(self) -> list[Line]:
        if self.unseen() and not self.exercise.counted:
            raise self._lacking(self.asked, self.label)
        if self.asked == NO and (NO, self.label) not in self._facts:
            self.absent.add(self._id("factor"))
        return super()._level()

    def _share(self, id: str, title: str, value: str) -> Line:
        is_rest = value in self.known and (value, self.label) not in self._facts
        rows = self.exercise.place_of(self.column, *(self.known if is_rest else [value]))
        amount = self._amount(value, self.label)
        if is_rest and self.slip is Slip.NO_COMPLEMENT:
            amount = self._size(self.label) - amount
        if not self.exercise.counted:
            return Line(id, "factor", self.label, title, amount, self.column, top_rows=rows, is_complement=is_rest)
        classes = self.exercise.classes
        all_hits = sum(self._amount(value, label) for label in classes)
        seen = sum(self._amount(level, self.label) > 0 for level in self.known)
        sizes = sum(map(self._size, classes))
        return self._counted(id, title, Tally(amount, self._size(self.label), all_hits, sizes, self.values, seen, rows))

    def _amount(self, value: str, label: str) -> Fraction:
        """As it is given, or else what the column's other values leave."""
        if (value, label) in self._facts or value not in self.known:
            return self._facts.get((value, label), Fraction(0))
        if self.kind != "category" or sum((level, label) not in self._facts for level in self.known) > 1:
            raise self._lacking(value, label)
        return self._size(label) - self._listed(label)

    def _listed(self, label: str) -> Fraction:
        return sum((amount for (_value, of), amount in self._facts.items() if of == label), Fraction(0))

    def _size(self, label: str) -> Fraction:
        """The whole that a class's amounts are parts of."""
        if not self.exercise.counted:
            return Fraction(1)
        totals = self.exercise.given(TOTAL)
        if self.kind == "counts":
            return totals.get(label, self._listed(label))
        if all((level, label) in self._facts for level in self.known):
            return self._listed(label)
        if label not in self.exercise.class_sizes:
            raise InputError(
                message("The question does not say how many are in {label}; add a total.", **self._quoted())
            )
        return Fraction(self.exercise.class_sizes[label])

    def _lacking(self, value: str, label: str) -> InputError:
        fields = {"column": quoted(self.column), "value": quoted(value), "label": quoted(label)}
        return InputError(message("The question gives nothing for {value} of {column} in {label}; add it.", **fields))

    def _moments(self) -> tuple[Line, Line]:
        given = {value: amount for (value, label), amount in self._facts.items() if label == self.label}
        variance = given.get(VARIANCE, given.get(DEVIATION, Fraction(0)) ** 2)
        if MEAN not in given or variance <= 0:
            raise InputError(
                message("{column} needs a mean, and a deviation or variance above 0, in {label}.", **self._quoted())
            )
        mean = self._moment(MEAN, given[MEAN], None, self.exercise.place_of(self.column, MEAN))
        return mean, self._moment(VARIANCE, variance, None, self.exercise.place_of(self.column, VARIANCE, DEVIATION))


def factors_of(exercise: Exercise, k: int, j: int, slip: Slip | None = None) -> Factors:
    return (GivenFactors if exercise.facts else Factors)(exercise, k, j, slip)


@lru_cache(maxsize=4096)
def _bag(*values: str) -> Counter[str]:
    """Kept, as `_number` is. Nothing may change it."""
    return Counter(values)


@lru_cache(maxsize=4096)
def _number(cell: str) -> Fraction:
    """Kept, since each usual mistake is worked through on the same cells."""
    return parse_number(cell).value


def is_cut(texts: Iterable[str]) -> bool:
    """Whether Chinese comes cut into words: with spaces, or as a list of short ones.

    >>> is_cut(["免费 领取"]), is_cut(["免费、领取"]), is_cut(["你好，点击领取优惠"])
    (True, True, False)
    """
    text = "|".join(texts)
    if SPACE_IN_CHINESE.search(text):
        return True
    return bool(LIST_IN_CHINESE.search(text)) and max(map(len, CHINESE_RUN.findall(text))) <= MAX_LISTED_WORD


@lru_cache(maxsize=4096)
def words_of(text: str, by_word: bool) -> tuple[str, ...]:
    """The words in lower case. Chinese is counted `by_word`, or else by the character.

    >>> words_of("免费 领取 VIP!", by_word=True), words_of("免费", by_word=False)
    (('免费', '领取', 'vip'), ('免', '费'))
    """
    if not by_word:
        return tuple(split(text))
    words: list[str] = []
    for piece in CHINESE_RUN.split(text):
        words += [piece] if CHINESE_RUN.fullmatch(piece) else split(piece)
    return tuple(words)
