"""What other libraries answer with their defaults, and which of their conventions changes an answer."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import ndtr

from nbcore.coded.classes import labels
from nbcore.coded.rows import Rows
from nbcore.encoders.levels import Levels
from nbcore.errors import InputError
from nbcore.factors import IGNORE
from nbcore.factors.gaussian import Gaussian
from nbcore.fitting.estimator import KeptNumbers
from nbcore.messages import listed, message, quoted
from nbcore.model import NaiveBayes
from nbcore.posterior import probabilities
from nbcore.settings import OF_COLUMNS, OF_JOINS, OF_WORDS
from nbcore.utils.arrays import Floats, Ints, Name, ratio
from nbcore.utils.progress import check_cancelled

MAX_LIBRARY_COLUMNS = 1000  # beyond which it takes too long to estimate each as a library would
VISIBLE = 5e-5  # a smaller change in a probability is lost in four decimal places
CAUSES = {
    message("α"): ["alpha"],
    message("class prior's α"): ["class_alpha"],
    message("variance over n − 1"): ["ddof"],
    message("variance floor"): ["var_floor", "var_smoothing"],
    message("zeros replaced by 0.001"): ["zero_probability"],
}
# The settings under which a library's answer can still be exact. Any other makes it inexact.
SUPPORTED = {*OF_COLUMNS, *OF_WORDS, *OF_JOINS, "shared_variance", *chain.from_iterable(CAUSES.values())}
# With these too, its treatment of numbers can be followed, beside our own prior and tables.
BESIDE_NUMBERS = {*SUPPORTED, "class_prior", "level_alpha", "gap_levels", "tfidf", "normalise_weights"}

# Each class's log density at a value, from one column's values and classes, and the widest column's variance.
Density = Callable[[float, Floats, Ints, int, float], Floats]


def _moments(x: Floats, y: Ints, classes: int, ddof: int = 0) -> tuple[Floats, Floats]:
    sizes = np.bincount(y, minlength=classes)
    mean = ratio(np.bincount(y, x, classes), sizes)
    return mean, ratio(np.bincount(y, (x - mean[y]) ** 2, classes), sizes - ddof)


def _normal() -> Any:
    """scipy.stats takes as long to import as all of the pages, and only one tab needs it."""
    from scipy.stats import norm

    return norm


def _smoothed_normal(value: float, x: Floats, y: Ints, classes: int, widest: float) -> Floats:
    """scikit-learn and Spark add 1e-9 of the widest column's variance to every variance."""
    mean, variance = _moments(x, y, classes)
    return _normal().logpdf(value, mean, np.sqrt(variance + 1e-9 * widest))


def _normal_on_a_grid(value: float, x: Floats, y: Ints, classes: int, widest: float) -> Floats:
    """Weka rounds to multiples of h = range / (distinct values − 1), and takes the mass of the value's step."""
    h = np.ptp(x) / (len(np.unique(x)) - 1)
    mean, variance = _moments(np.rint(x / h) * h, y, classes)
    sd = np.maximum(np.sqrt(variance), h / 6)
    offset = np.rint(value / h) * h - mean
    return np.log(np.maximum(ndtr((offset + h / 2) / sd) - ndtr((offset - h / 2) / sd), 1e-75))


def _patched_normal(value: float, x: Floats, y: Ints, classes: int, widest: float) -> Floats:
    """e1071 puts 0.001 in place of a standard deviation of 0, and of a density that underflows to 0."""
    mean, variance = _moments(x, y, classes, ddof=1)
    density = _normal().pdf(value, mean, np.where(variance > 1e-24 * x.var(), np.sqrt(variance), 0.001))
    return np.log(np.where(density > 0, density, 0.001))


@dataclass(frozen=True)
class Convention:
    """One library's defaults as our settings, and what it does that no setting of ours can."""

    title: str
    caveat: str  # what is taken for granted where the answer is exact
    families: tuple[str, ...]  # those that its naive Bayes has
    density: Density = _smoothed_normal
    quirk: str = message("its treatment of numbers")
    takes_any_table: bool = False  # whether it takes missing values, and numbers beside levels
    alpha: float = 1.0
    class_alpha: float = 0.0
    ddof: int = 0
    var_floor: float = 0.0
    var_smoothing: float = 0.0
    zero_probability: float = 0.0
    raw_gaussian_prior: bool = False  # whether a purely Gaussian model does without class_alpha

    def changes(self, model: NaiveBayes, families: Mapping[Name, str] | None = None) -> dict[str, Any]:
        """The arguments that come nearest to this library's defaults for a fitted model. The keys never vary."""
        changes = {name: getattr(self, name) for names in CAUSES.values() for name in names}
        if self.raw_gaussian_prior and set((families or model.settings_.families).values()) - {IGNORE} == {"gaussian"}:
            changes["class_alpha"] = 0.0
        return changes


CONVENTIONS = {
    "scikit-learn": Convention(
        "scikit-learn",
        message("Exact for the same columns, with the estimator of their family and any levels coded as numbers."),
        ("gaussian", "bernoulli", "categorical", "multinomial", "complement"),
        var_smoothing=1e-9,
    ),
    "spark": Convention(
        "Spark MLlib",
        message("Exact for the same columns, with the model type of their family and any two levels coded as 0 and 1."),
        ("gaussian", "bernoulli", "multinomial"),
        class_alpha=1.0,
        var_smoothing=1e-9,
        raw_gaussian_prior=True,
    ),
    "weka": Convention(
        "Weka",
        message("Exact for the same columns, if levels are declared as nominal and each declared level occurs."),
        ("gaussian", "bernoulli", "categorical"),
        _normal_on_a_grid,
        message("rounding numbers to a grid"),
        takes_any_table=True,
        class_alpha=1.0,
        var_floor=1e-3,
    ),
    "e1071": Convention(
        "R's e1071",
        message("Exact for the same columns, if levels are factors. Its α is the argument laplace."),
        ("gaussian", "bernoulli", "categorical"),
        _patched_normal,
        message("0.001 in place of a spread or a density of 0"),
        takes_any_table=True,
        alpha=0.0,
        ddof=1,
        zero_probability=0.001,
    ),
}


def under_each(model: NaiveBayes, row: Mapping[Name, Any], X: Any = None, y: Any = None) -> pd.DataFrame:
    """key, library, proba, cause, caveat and exact for each library; proba is None where it cannot be applied.

    Some answers need the training numbers. A model keeps those of a small table; otherwise give X and y.

    >>> from nbcore import load_example
    >>> found = under_each(NaiveBayes().fit(*load_example("tennis")), {"Outlook": "Sunny"})
    >>> found.set_index("key").exact.to_dict()
    {'scikit-learn': False, 'spark': False, 'weka': True, 'e1071': True}
    """
    rows = Rows.one(row, model.columns_)
    if len(model.columns_) > MAX_LIBRARY_COLUMNS or model.settings_.beyond(BESIDE_NUMBERS):
        kept = None
    elif X is None:
        kept = getattr(model, "numbers_", None)
    else:
        kept = KeptNumbers.of(Rows.of(X), labels(y, len(y)), np.inf)
    lines = [(key, library.title, *_answer(library, model, rows, kept)) for key, library in CONVENTIONS.items()]
    return pd.DataFrame(lines, columns=["key", "library", "proba", "cause", "caveat", "exact"], dtype=object).astype(
        {"exact": bool}
    )


def _answer(
    library: Convention, model: NaiveBayes, rows: Rows, kept: KeptNumbers | None
) -> tuple[Floats | None, str, str, bool]:
    ours = model.predict_proba(rows)[0]
    guessed = {name: model.settings_.families[name] for name in model.owner_}
    families = dict(guessed)
    if kept and "gaussian" in families.values():  # beside other numbers, a column of two numbers is numbers too
        families |= {name: "gaussian" for name in kept.columns if families.get(name) == "bernoulli"}
    numeric = [name for name, family in families.items() if family == "gaussian"]
    kept = kept if kept and numeric and kept.columns.keys() >= set(numeric) else None
    changes = library.changes(model, families)
    fault = _why_inexact(library, model, rows, families, kept is not None)
    try:
        theirs = _with_numbers(library, model, rows, changes, kept, numeric) if kept else _proba(model, rows, changes)
    except InputError as error:
        return (
            None,
            message("It cannot be applied here. {reason}", reason=error.message),
            fault or "",
            False,
        )
    causes = _causes(model, rows, changes, ours)
    if kept and _shift(model, rows, changes, theirs, np.inf) >= VISIBLE:
        if converted := [quoted(name) for name in numeric if guessed[name] != "gaussian"]:
            causes.append(message("taking {names} as Gaussian", names=listed(converted)))
        if model.settings_.shared_variance:
            causes.append(message("a variance for each class"))
        if library.density is _normal_on_a_grid or not (converted or model.settings_.shared_variance):
            causes.append(library.quirk)
    if np.abs(ours - theirs).max() >= VISIBLE:
        cause = message("The difference comes from {causes}.", causes=listed(causes or [library.quirk], 8))
    elif fault:
        cause = message("Its smoothing alone makes no difference, but its own answer may differ.")
    else:
        cause = message("There is no difference, to four decimal places.")
    return theirs, cause, fault or library.caveat, fault is None


def _proba(model: NaiveBayes, rows: Rows, changes: dict[str, Any]) -> Floats:
    return model.smoothed(**changes).predict_proba(rows)[0]


def _with_numbers(
    library: Convention, model: NaiveBayes, rows: Rows, changes: dict[str, Any], kept: KeptNumbers, numeric: list[Name]
) -> Floats:
    """The prior and the levels by our own factors, and the numbers by the library's density."""
    rest = model.smoothed(**changes | {"var_floor": 1e-3})
    joint: Any = sum((line.log for line in rest.evidence(rows)[1:] if line.column not in numeric), rest.log_prior)
    widest = max(float(np.nanvar(kept.columns[name])) for name in numeric)
    for name in numeric:
        check_cancelled()
        value, present = rows.numbers(name)[0], ~np.isnan(kept.columns[name])
        x = kept.columns[name][present]
        if not np.isnan(value) and np.ptp(x) > 0:
            with np.errstate(over="ignore"):
                joint = joint + library.density(value, x, kept.y[present], len(joint), widest)
    return probabilities(joint[:, None], rest.prior)[0]


def _why_inexact(
    library: Convention, model: NaiveBayes, rows: Rows, families: Mapping[Name, str], has_numbers: bool
) -> str | None:
    settings, used = model.settings_, set(families.values())
    if extras := settings.beyond(SUPPORTED):
        return message("Not exact: its default model has no {names}.", names=listed(extras))
    if lacking := [quoted(name) for name, family in families.items() if family not in library.families]:
        return message("Not exact: its default model cannot treat {names} as we do.", names=listed(lacking))
    if set(settings.text) & set(families):
        return message("Not exact: it splits text into words by other rules.")
    if not library.takes_any_table:
        if len(used) > 1 and used != {"bernoulli", "categorical"}:
            return message("Not exact: it has no model that mixes these families, so only its smoothing is borrowed.")
        if _has_missing_values(model) or any(line.left_out for line in model.evidence(rows)[1:]):
            return message("Not exact: it refuses missing values and unseen levels, which are left out here.")
    if "gaussian" in used and not has_numbers and (library.takes_any_table or settings.shared_variance):
        if len(model.columns_) > MAX_LIBRARY_COLUMNS:
            return message("Not exact: in a table of so many columns, its treatment of numbers is not followed.")
        return message("Not exact: its treatment of numbers needs the training rows, which this model does not hold.")
    return None


def _has_missing_values(model: NaiveBayes) -> bool:
    counted = [f.present.sum(axis=0).min() for f in model.factors_ if isinstance(f, Gaussian)]
    counted += [e.sizes.sum() for f in model.factors_ if isinstance(e := f.encoder, Levels)]
    return any(n < model.class_counts_.sum() - 1e-6 for n in counted)


def _shift(model: NaiveBayes, rows: Rows, changes: dict[str, Any], start: Floats, on_failure: float = 0.0) -> float:
    try:
        return float(np.abs(_proba(model, rows, changes) - start).max())
    except InputError:
        return on_failure


def _causes(model: NaiveBayes, rows: Rows, changes: dict[str, Any], ours: Floats) -> list[str]:
    """Try each setting alone, and all but it: replacing zeros, for one, matters only once α is 0."""
    try:
        theirs = _proba(model, rows, changes)
    except InputError:
        theirs = None
    effects: dict[str, float] = {}
    for cause, names in CAUSES.items():
        if alone := {name: changes[name] for name in names if changes[name] != getattr(model.settings_, name)}:
            others = {name: value for name, value in changes.items() if name not in alone}
            held_back = 0.0 if theirs is None else _shift(model, rows, others, theirs)
            values = {"there": changes[names[0]], "here": getattr(model.settings_, names[0])}
            valued = message("{cause} ({there:g} there; {here:g} here)", cause=cause, **values)
            effects[valued if names[0].endswith("alpha") else cause] = max(_shift(model, rows, alone, ours), held_back)
    ranked = sorted(effects, key=lambda cause: -effects[cause])
    visible = theirs is not None and np.abs(theirs - ours).max() >= VISIBLE
    return [cause for cause in ranked if effects[cause] >= VISIBLE] or (ranked[:1] if visible else [])
