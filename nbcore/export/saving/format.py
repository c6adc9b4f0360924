"""The model file. Every name and meaning here is a promise: a change needs a new version.

A field that has its default is left out of the file. Lists by class follow the order of `ModelFile.classes`.
"""

from typing import Annotated, Any, Literal, TypeAlias

from msgspec import Meta, Struct

FORMAT = "naive-bayes-lab model"
VERSION = 2  # which added `validation` and `table`; a file without them still says 1

Real: TypeAlias = Annotated[float, Meta(ge=-1e308, le=1e308)]
Amount: TypeAlias = Annotated[float, Meta(ge=0, le=1e308)]
Positive: TypeAlias = Annotated[float, Meta(gt=0, le=1e308)]
Weight: TypeAlias = Annotated[float, Meta(ge=0, le=1e6)]
Value: TypeAlias = str | bool | int | Real  # a level, a class, or the name of a column
Table: TypeAlias = list[list[Amount]]


class Part(Struct, omit_defaults=True, forbid_unknown_fields=True, tag_field=None):
    """A JSON object. A misspelt field is refused, since ignoring it would change the answers."""


class Typed(Part, tag_field="type"):
    """One of several kinds of object, told apart by the field "type"."""


# Features: how cells are read


class Levels(Typed, tag="levels"):
    """A column of levels. A null level stands for the missing values."""

    column: Value
    levels: list[Value | None]
    rows: list[Amount]  # of training, at each level


class YesNo(Levels, tag="yes/no"):
    """Two levels, which count as 0 and 1."""


class Bins(Typed, tag="bins"):
    """A column of numbers, cut into ranges that include their upper edge."""

    column: Value
    min: Real
    cuts: list[Real]
    max: Real
    rows: list[Amount]  # of training, in each bin
    gap_bin: bool = False  # whether the missing values are one more bin, the last


class Number(Typed, tag="number"):
    """A column of numbers, and its extent in training."""

    column: Value
    min: Real
    mean: Real
    max: Real


class Words(Typed, tag="words"):
    """A column of text, as counts of these words."""

    column: Value
    words: list[str]
    lowercase: bool
    word_pairs: bool = False
    segment: bool = False
    emoji: bool = True
    stop_words: list[str] = []
    presence: bool = False  # whether a count above 0 becomes 1
    idf: list[Amount] | None = None


class Counts(Typed, tag="counts"):
    """A block of count columns."""

    columns: list[Value]
    presence: bool = False
    idf: list[Amount] | None = None
    signed: bool = False  # whether negative numbers are allowed


Discrete: TypeAlias = Levels | YesNo | Bins
Feature: TypeAlias = Levels | YesNo | Bins | Number | Words | Counts


# The factors of naive Bayes. Each `weight` is a feature weight: the factor is raised to that power.


class Categorical(Typed, tag="categorical"):
    """The rows at each level."""

    feature: Discrete
    counts: Table  # class × level
    weight: Weight = 1


class Gaussian(Typed, tag="gaussian"):
    """Each class's rows, mean, and standard deviation over n, before any floor."""

    feature: Number
    rows: list[Amount]
    means: list[Real]
    deviations: list[Amount]
    mean_remainders: list[Real] | None = None  # what rounding took from the means, where that matters
    weight: Weight = 1


class Poisson(Typed, tag="poisson"):
    """Each class's rows, and the sum of their counts."""

    feature: Number
    rows: list[Amount]
    sums: list[Amount]
    weight: Weight = 1


class Density(Part):
    """Normal bumps at origin + bandwidth × centres, each with its share of the class."""

    origin: Real
    bandwidth: Positive
    centres: list[Real]
    shares: list[Positive]
    interpolated: bool = False  # whether the log density is linear between tenths of a bandwidth


class Kernel(Typed, tag="kernel"):
    """Each class's rows and kernel density."""

    feature: Number
    rows: list[Amount]
    densities: list[Density]
    weight: Weight = 1


class Statistics(Typed, tag="statistics"):
    """A density that has no entry of its own: each class's rows, and the statistics that its family names."""

    feature: Number
    family: str
    rows: list[Amount]
    statistics: dict[str, list[Real]]  # each by class
    weight: Weight = 1


class Multinomial(Typed, tag="multinomial"):
    """The total of each word or count column."""

    feature: Words | Counts
    counts: Table  # class × item
    lengths: list[Amount]  # evenly spaced quantiles of the rows' totals, only for drawing rows
    weight: Weight = 1


class Complement(Multinomial, tag="complement"):
    """The same totals, scored by the other classes'."""


class Presence(Typed, tag="presence"):
    """Each class's rows, and how many of them have each item."""

    feature: Words | Counts
    rows: list[Amount]
    counts: Table  # class × item
    weight: Weight = 1


class Node(Part):
    """A feature in a tree."""

    feature: Discrete
    parent: Value | None  # the column of an earlier node
    counts: list[Table]  # class × parent's level (one, without a parent) × level
    weight: Weight = 1


class Tree(Typed, tag="tree"):
    """TAN's features, parents first."""

    nodes: list[Node]


class Aode(Typed, tag="aode"):
    """The rows that have each two levels, with all features' levels side by side."""

    features: list[Discrete]
    counts: list[Table]  # class × level × level; the diagonal has each level's own count
    weight: Weight = 1


class Pair(Typed, tag="pair"):
    """A correction for two columns that also have factors of their own."""

    first: Discrete
    second: Discrete
    counts: list[Table]  # class × first's level × second's level
    weight: Weight = 1


Factor: TypeAlias = (
    Categorical | Gaussian | Poisson | Kernel | Statistics | Multinomial | Complement | Presence | Tree | Aode | Pair
)


# Models


class PseudoCount(Part):
    """One level's pseudo-count, in place of α."""

    column: Value
    level: Value
    alpha: Amount


class Smoothing(Part):
    """How counts and moments become probabilities. The names are those of the arguments of `NaiveBayes`."""

    alpha: Amount
    class_alpha: Amount
    ddof: Literal[0, 1]
    var_floor: Amount
    class_prior: list[Amount] | None = None
    level_alpha: list[PseudoCount] = []
    shared_variance: bool = False
    var_smoothing: Amount = 0
    zero_probability: Amount = 0
    normalise_weights: bool = False


class NaiveBayes(Typed, tag="naive Bayes"):
    """A prior from the class counts, times the factors."""

    class_counts: list[Amount]
    smoothing: Smoothing
    factors: list[Factor]


class Term(Part):
    """A feature's weights. A number is measured from its mean; a missing level takes the levels' training shares."""

    feature: Feature
    weights: list[list[Real]]  # class × term; a number and a yes/no column have one term


class LogisticRegression(Typed, tag="logistic regression"):
    """Each class's score is its intercept plus the weighted terms."""

    class_shares: list[Amount]
    intercepts: list[Real]
    terms: list[Term]
    converged: bool = True


class Training(Part):
    """The arguments that steered learning and that the rest does not show. No prediction depends on them."""

    tfidf: bool = False
    lowercase: bool = True
    word_pairs: bool = False
    min_count: int = 1
    max_words: int | None = None
    stop_words: list[str] | str | None = None
    segment: bool = False
    tan: bool = False
    tan_root: Value | None = None
    tan_penalty: Literal["aic", "bic"] | None = None
    aode: bool = False
    em: bool = False
    pair_bins: int = 4
    fitted_weights: bool = False
    C: Positive = 1
    tol: Amount = 1e-7
    max_iter: int = 1000


class Column(Part):
    """A column of the training table, and how it was to be modelled."""

    name: Value
    family: str
    text: bool = False
    gap_level: bool = False
    bins: int | Literal["mdl"] = 4


class Threshold(Part):
    """Of two classes, predict this one from this probability on."""

    predict: Value
    at: Annotated[float, Meta(ge=0, le=1)]


class Validation(Part):
    """How the model did on rows that it had not seen, deciding as the file says."""

    confusion: Table  # true class × predicted class
    rows: Annotated[int, Meta(ge=1)]  # that are separate evidence
    split: Literal["random", "copies", "groups", "time"]
    find: Value | None = None  # the class that is to be found


class TrainingTable(Part):
    """What the factors do not say of the training rows. No prediction depends on it."""

    histograms: list[Bins] = []  # of the columns that are read as numbers
    rows: Amount = 0  # behind those, with the missing values
    frequency: Value | None = None  # the column that said how often each row occurs
    time: Value | None = None  # the column by which the user had the rows held out
    group: Value | None = None
    at_random: bool = False
    top: Annotated[float, Meta(ge=0, le=1)] | None = None  # the share of the rows that the threshold was to flag


class ModelFile(Part, kw_only=True):
    """The whole file."""

    format: str
    version: int
    class_column: Value
    classes: list[Value]
    class_edges: list[Real] | None = None  # if numbers were cut into classes: the least, the cuts, the greatest
    merged: list[tuple[Value, Value]] = []  # a value of the class column, and the class that it counts as
    threshold: Threshold | None = None
    costs: list[list[Real]] | None = None  # true class × predicted class
    columns: list[Column]
    model: NaiveBayes | LogisticRegression
    training: Training
    validation: Validation | None = None
    table: TrainingTable | None = None
    reading: dict[str, Any] | None = None  # as `Rules.to_json` writes them
    notes: list[str] = []
