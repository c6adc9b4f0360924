"""A table from paper, a query and a rule; and the little stories of generated exercises."""

from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, reduce
from typing import Any, NamedTuple

from nbcore import InputError
from nbcore.messages import message, quoted
from nblab.state.links.params import COLUMN_KINDS, KIND_NAMES
from nblab.teaching.homework.typed import parse_number

MAX_EXERCISE_ROWS = 200
MAX_EXERCISE_COLUMNS = 20
MAX_EXERCISE_CLASSES = 10
LONGEST_CELL = 300  # characters
LARGEST_CELL = 10**12
ROUNDING = Fraction(11, 1000)  # by which printed probabilities, such as three of 0.33, may miss a sum of 1
TEXT_KINDS = ("counts", "presence")

# The values that a `Fact` can have besides a level or a word: of a class, of a number, and of a bare event.
PRIOR, TOTAL, TEXTS = "prior", "total", "texts"
MEAN, VARIANCE, DEVIATION = "mean", "variance", "deviation"
YES, NO = "yes", "no"


@dataclass(frozen=True)
class Rule:
    """α for the factors, α for the class prior, and `ddof`: the variance is over n − ddof.

    >>> Rule(alpha="0.5").alpha
    Fraction(1, 2)
    """

    alpha: Fraction = Fraction(1)
    class_alpha: Fraction = Fraction(0)
    ddof: int = 0
    m_estimate: bool = False  # then `alpha` is m
    p: Fraction | None = None  # of the m-estimate; by default 1 / the number of values
    priors: tuple[tuple[str, Fraction], ...] = ()  # given, by class; one class may be left to take the rest
    once: bool = False  # whether a word counts once in each text
    slot: bool = False  # whether a word or level that the table lacks is smoothed, rather than left out

    def __post_init__(self) -> None:
        for name in ("alpha", "class_alpha"):
            value = parse_number(str(getattr(self, name))).value
            if not 0 <= value <= 1000 or value.denominator > 10**18:
                raise InputError(message("α must be from 0 to 1000, with at most 18 decimals."), name)
            object.__setattr__(self, name, value)
        if type(self.ddof) is not int or self.ddof not in (0, 1):
            raise InputError(message("The variance must be over n (ddof 0) or n − 1 (ddof 1)."), "ddof")
        if self.p is not None and not 0 < self.p < 1:
            raise InputError(message("The m-estimate’s p must lie between 0 and 1."), "p")


RULES = {"none": Rule(Fraction(0)), "laplace": Rule(), "laplace-classes": Rule(class_alpha=Fraction(1))}


class Fact(NamedTuple):
    """A number that a question gives in place of rows. Without a column, it is about the class itself."""

    column: str
    value: str
    label: str  # the class
    amount: Fraction


@dataclass(frozen=True)
class Exercise:
    """Everything that a sheet shows. Lists are taken for tuples; cells are kept as text, and "" is a missing value.

    >>> rows = [["sun", "yes"], ["rain", "no"]]
    >>> exercise = Exercise(["sky"], ["category"], "play", rows, ["sun"])
    >>> exercise.classes, exercise.query_record()
    (('no', 'yes'), {'sky': 'sun'})
    """

    columns: tuple[str, ...]  # all but the class
    kinds: tuple[str, ...]  # a key of COLUMN_KINDS for each
    target: str
    rows: tuple[tuple[str, ...], ...]  # a cell for each column, then the class
    query: tuple[str, ...]  # a cell for each column
    rule: Rule = RULES["laplace"]
    story: bool = False  # whether its words are ours, and so are translated when shown
    facts: tuple[Fact, ...] = ()  # in place of rows
    counted: bool = True  # whether the facts are counts, rather than probabilities
    by_word: bool | None = None  # whether a run of Chinese characters is one word; None goes by the table

    def __post_init__(self) -> None:
        check_size(len(self.rows or self.entries), len(self.columns))
        for name in ("columns", "kinds", "query"):
            object.__setattr__(self, name, tuple(map(_text, getattr(self, name))))
        object.__setattr__(self, "target", _text(self.target))
        object.__setattr__(self, "rows", tuple(tuple(map(_text, row)) for row in self.rows))
        _check_shape(self)
        _check_classes(self)
        _check_numbers(self)
        _check_facts(self)

    @cached_property
    def classes(self) -> tuple[str, ...]:
        """The classes in sorted order; a line's id holds a position in this."""
        return tuple(sorted({row[-1] for row in self.rows} | {fact.label for fact in self.facts}))

    @cached_property
    def frequencies(self) -> tuple[int, ...]:
        """How many times each row counts."""
        if "frequency" not in self.kinds:
            return (1,) * len(self.rows)
        return tuple(int(parse_number(row[self.kinds.index("frequency")]).value) for row in self.rows)

    @cached_property
    def class_sizes(self) -> dict[str, int | Fraction]:
        """How many cases each class has. It is empty if the question does not say."""
        sizes: Counter[str] = Counter()
        for row, times in zip(self.rows, self.frequencies, strict=True):
            sizes[row[-1]] += times
        if self.rows or not self.counted:
            return dict(sizes)
        candidates = [self.given(TEXTS), {} if "counts" in self.kinds else self.given(TOTAL)]
        for column, kind in zip(self.columns, self.kinds, strict=True):
            counts = [fact for fact in self.facts if fact.column == column]
            if kind == "category" and len(counts) == len(self.levels(column)) * len(self.classes):
                candidates.append(
                    {k: sum((fact.amount for fact in counts if fact.label == k), Fraction(0)) for k in self.classes}
                )
        return next(
            (dict(found) for found in candidates if len(found) == len(self.classes) and any(found.values())), {}
        )

    @cached_property
    def given_priors(self) -> dict[str, Fraction]:
        """By class, if the rule or the question gives them."""
        given = {label: p for label, p in self.rule.priors if label in self.classes} or self.given(PRIOR)
        if not given:
            return {}
        rest = 1 - sum(given.values(), Fraction(0))
        priors = {label: given.get(label, rest) for label in self.classes}
        if (
            len(given) < len(priors) - 1
            or abs(sum(priors.values(), Fraction(-1))) > ROUNDING
            or min(priors.values()) < 0
        ):
            raise InputError(message("Give a prior for each class, or for all but one; they must sum to 1."), "priors")
        return priors

    def given(self, value: str) -> dict[str, Fraction]:
        """A fact about the classes themselves, such as PRIOR, for each that has it."""
        return {fact.label: fact.amount for fact in self.facts if fact[:2] == ("", value)}

    @cached_property
    def entries(self) -> list[tuple[str, str]]:
        """The column and value of each line in the table of facts."""
        return list(dict.fromkeys(fact[:2] for fact in self.facts))

    def place_of(self, column: str, *values: str) -> tuple[int, ...]:
        """Where some values of a column are among the entries."""
        return tuple(i for i, entry in enumerate(self.entries) if entry[0] == column and entry[1] in values)

    def levels(self, column: str) -> list[str]:
        """The values of a column of facts. One that stands alone implies its opposite."""
        levels = [value for name, value in self.entries if name == column]
        if len(levels) > 1 or self.kinds[self.columns.index(column)] != "category":
            return levels
        pairs = [(YES, NO), ("Yes", "No"), ("true", "false"), ("True", "False"), ("T", "F"), ("1", "0"), ("是", "否")]
        return next((list(pair) for pair in pairs if levels[0] in pair), [levels[0], f"not {levels[0]}"])

    def records(self) -> list[dict[str, Any]]:
        """The rows as mappings, with floats in the columns of numbers and None for a missing value."""
        return [self._record(row[:-1]) | {self.target: row[-1]} for row in self.rows]

    def query_record(self) -> dict[str, Any]:
        """The query, as in `records`."""
        return self._record(self.query)

    def _record(self, cells: tuple[str, ...]) -> dict[str, Any]:
        return {name: _value(cell, kind) for name, kind, cell in zip(self.columns, self.kinds, cells, strict=True)}


def check_size(rows: int, columns: int) -> None:
    """Refuse a table that nobody works by hand."""
    if rows > MAX_EXERCISE_ROWS or not 1 <= columns <= MAX_EXERCISE_COLUMNS:
        raise InputError(
            message(
                "An exercise has at most {rows} rows, and from 1 to {columns} columns besides the class.",
                rows=MAX_EXERCISE_ROWS,
                columns=MAX_EXERCISE_COLUMNS,
            )
        )


def _text(cell: Any) -> str:
    text = str(cell).strip()
    if len(text) > LONGEST_CELL:
        raise InputError(
            message("{text} is too long; keep to {most} characters.", text=quoted(text), most=LONGEST_CELL)
        )
    return text


def _value(cell: str, kind: str) -> str | float | None:
    if not cell:
        return None
    return float(parse_number(cell).value) if kind == "number" else cell


def _check_shape(exercise: Exercise) -> None:
    names = [*exercise.columns, exercise.target]
    width = len(exercise.columns)
    if "" in names or len(set(names)) < len(names):
        raise InputError(message("Give each column a name of its own."), "columns")
    kinds = set(exercise.kinds)
    if len(exercise.kinds) != width or not kinds <= COLUMN_KINDS.keys() or not kinds & KIND_NAMES.keys():
        raise InputError(message("Say of each column whether it is a category, a number or text."))
    if exercise.kinds.count("frequency") > 1:
        raise InputError(message("Only one column can say how many times a row counts."), "kinds")
    if len(exercise.query) != width or any(len(row) != width + 1 for row in exercise.rows):
        raise InputError(message("The query and every row need one cell for each column."), "rows")


def _check_classes(exercise: Exercise) -> None:
    labels = [row[-1] for row in exercise.rows]
    if "" in labels:
        raise InputError(message("Row {row} has no class; fill it in or delete it.", row=labels.index("") + 1))
    if not 2 <= len(exercise.classes) <= MAX_EXERCISE_CLASSES:
        raise InputError(message("The table needs from 2 to {most} classes.", most=MAX_EXERCISE_CLASSES))


def _check_numbers(exercise: Exercise) -> None:
    for j, (name, kind) in enumerate(zip(exercise.columns, exercise.kinds, strict=True)):
        if kind == "number":
            for cell in filter(None, (row[j] for row in (*exercise.rows, exercise.query))):
                _check_number(name, cell)
        if kind == "frequency":
            counts = [_check_number(name, row[j]) for row in exercise.rows]
            if not any(counts) or any(count < 0 or count.denominator > 1 for count in counts):
                raise InputError(
                    message("{column} must hold whole numbers to count rows.", column=quoted(name)), "kinds"
                )


def _check_number(column: str, cell: str) -> Fraction:
    try:
        value = parse_number(cell).value
    except InputError as error:
        sentence = message("In {column}: {cause}", column=quoted(column), cause=error.message)
        raise InputError(sentence, "kinds") from error
    if abs(value) > LARGEST_CELL or value.denominator > 10**24:
        raise InputError(
            message(
                "{text} in {column} is too large or too fine to work by hand; round it or change its unit.",
                text=quoted(cell),
                column=quoted(column),
            )
        )
    return value


def _check_facts(exercise: Exercise) -> None:
    """No column's amounts may be negative, or come to more than their class's whole."""
    numbers = {name for name, kind in zip(exercise.columns, exercise.kinds, strict=True) if kind == "number"}
    totals = exercise.given(TOTAL)
    sums: dict[tuple[str, str], Fraction] = {}
    for column, value, label, amount in exercise.facts:
        _check_number(column or value, str(amount))
        if column in numbers:
            continue
        sums[column, label] = so_far = amount + (sums.get((column, label), 0) if column else 0)
        whole = totals.get(label, so_far) if exercise.counted else 1 + ROUNDING
        if amount < 0 or (column and so_far > whole):
            fields = {"column": quoted(column or value), "label": quoted(label)}
            raise InputError(
                message("The numbers for {column} in {label} are negative, or exceed the whole; check them.", **fields)
            )


# The little stories of generated exercises.
#
# Their English words are identifiers, and their order feeds the generator: a change would alter sheets already given
# out.


@dataclass(frozen=True)
class Story:
    """Columns of each kind, from which an exercise takes those that it needs."""

    target: str
    classes: tuple[str, str]
    levels: dict[str, tuple[str, ...]]
    numbers: dict[str, int]  # each column's typical value
    words: tuple[str, ...]


TEXT_COLUMN = message("text")
STORIES = (
    Story(
        message("travel"),
        (message("bike"), message("bus")),
        {
            message("sky"): (message("sunny"), message("cloudy"), message("rainy")),
            message("wind"): (message("calm"), message("windy")),
            message("bag"): (message("small"), message("large")),
        },
        {message("temperature"): 16, message("distance"): 12},
        (message("sun"), message("rain"), message("ticket"), message("park"), message("late")),
    ),
    Story(
        message("fruit"),
        (message("ripe"), message("unripe")),
        {
            message("skin"): (message("green"), message("yellow"), message("red")),
            message("feel"): (message("soft"), message("firm")),
            message("smell"): (message("sweet"), message("faint")),
        },
        {message("grams"): 60, message("sugar"): 14},
        (message("sweet"), message("sour"), message("soft"), message("green"), message("juicy")),
    ),
    Story(
        message("mail"),
        (message("spam"), message("wanted")),
        {
            message("sent"): (message("morning"), message("evening"), message("night")),
            message("sender"): (message("friend"), message("stranger")),
            message("length"): (message("short"), message("long")),
        },
        {message("lines"): 20, message("capitals"): 12},
        (message("win"), message("money"), message("lunch"), message("today"), message("offer")),
    ),
)


def _words(story: Story) -> list[str]:
    levels = [level for column in story.levels.values() for level in column]
    return [story.target, *story.classes, *story.levels, *levels, *story.numbers, *story.words, TEXT_COLUMN]


LABELS = {str(word): word for story in STORIES for word in _words(story)}


def shown(exercise: Exercise, text: str) -> str:
    """A name or a cell as it is shown: a message if it is a story's, and otherwise the user's own text.

    >>> from nblab.teaching.homework import practice
    >>> shown(practice(1), "sunny").template
    'sunny'
    """
    words = text.split()
    if not exercise.story or not words or not all(word in LABELS for word in words):
        return text
    return reduce(_joined, [LABELS[word] for word in words])


def shown_value(exercise: Exercise, value: str) -> str:
    """The same for a feature's value. The yes and no of a given event are our words too."""
    ours = {YES: message("yes"), NO: message("no")}
    return ours[value] if exercise.facts and value in ours else shown(exercise, value)


def _joined(words: str, word: str) -> str:
    return message("{words} {word}", words=words, word=word)
