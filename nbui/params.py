"""Every choice that a visitor can make: its name in a link, its default, and how it is read. The names are a promise."""
# ruff: noqa: E501  (one parameter a line)

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from math import isfinite
from typing import Any

from nbcore.examples import EXAMPLES
from nbui.formats import cell, listing

UPLOAD, PAINTED = "upload", "painted"
BRUSHES = "ABCDEF"  # the classes that can be painted
ALPHAS = (0, 0.001, 0.01, 0.05, 0.1, 0.25, 0.5, 1, 2, 3, 5, 10, 20, 50, 100)


@dataclass(frozen=True)
class Number:
    low: float
    high: float
    step: float = 1  # a step of 1 means whole numbers
    stops: tuple[float, ...] = ()  # where a slider rests, if not evenly

    def __call__(self, text: str) -> float:
        value = float(text)
        if not self.low <= value <= self.high or (self.step == 1 and value % 1):
            raise ValueError
        return int(value) if value.is_integer() else value


def flag(text: str) -> bool:
    return {"1": True, "true": True, "0": False, "false": False}[text.lower()]


def one_of(*options: str) -> Callable[[str], str]:
    return lambda text: options[options.index(text)]


def _fits(value: Any, shape: Any) -> bool:
    """Whether JSON has a shape such as [str] or {str: float}."""
    if isinstance(shape, list):
        return isinstance(value, list) and all(_fits(item, shape[0]) for item in value)
    if isinstance(shape, dict):
        return isinstance(value, dict) and all(_fits(item, shape[str]) for item in value.values())
    if isinstance(shape, tuple):
        return any(_fits(value, option) for option in shape)
    return type(value) in (int, float) and isfinite(value) if shape is float else isinstance(value, shape)


def json_of(shape: Any) -> Callable[[str], Any]:
    def parse(text: str) -> Any:
        value = json.loads(text)
        json.dumps(value, ensure_ascii=False).encode()  # half a surrogate pair is valid JSON, but no text
        if not _fits(value, shape):
            raise ValueError
        return value

    return parse


@dataclass(frozen=True)
class Param:
    default: Any
    parse: Callable[[str], Any]
    label: str
    help: str
    argument: str | None = None  # the argument of NaiveBayes that it sets


NAMES, CELL = json_of([str]), (str, float, bool, type(None))
AMOUNT, COUNT = Number(0, 1e9, 0.1, ALPHAS), Number(0, 10**9)
PENALTY = Number(1e-6, 1e9, 0.1, (0.001, 0.01, 0.1, 1, 10, 100, 1000))

# fmt: off
# These hold for every dataset.
GENERAL = {
    "data": Param("scottish", one_of(*EXAMPLES, UPLOAD, PAINTED), "Dataset", "An example, or your own file."),
    "alpha": Param(1, AMOUNT, "Smoothing α", "Imaginary rows added to every count: the u of the Dirichlet prior. At 0, one zero count rules a class out.", "alpha"),
    "class_alpha": Param(0, AMOUNT, "Class prior's α", "Imaginary rows added to each class's count.", "class_alpha"),
    "shared": Param(False, flag, "Shared variances", "One variance for each number, for all classes. The boundary becomes a line.", "shared_variance"),
    "ddof": Param(False, flag, "Variance over n − 1", "Divide by n − 1, as R and many books do, rather than by n.", "ddof"),
    "var_floor": Param(0.001, Number(0, 1, 0.001), "Variance floor", "No class's variance falls below this share of the column's.", "var_floor"),
    "var_smoothing": Param(0, Number(0, 1, 1e-9), "Added variance", "This share of the widest column's variance is added to all, as in scikit-learn.", "var_smoothing"),
    "zero": Param(0, Number(0, 1, 0.001), "Replace zeros by", "What a probability of 0 becomes when predicting. R's e1071 uses 0.001.", "zero_probability"),
    "bins": Param(4, Number(2, 20), "Bins", "How many bins of equal counts a binned number is cut into.", "bins"),
    "tan": Param(False, flag, "Tree-augmented (TAN)", "Let each feature depend on one other feature too. Numbers are binned.", "tan"),
    "penalty": Param(None, one_of("aic", "bic"), "Penalty on edges", "Keep only the edges that earn their parameters.", "tan_penalty"),
    "lowercase": Param(True, flag, "Lower case", "Count Free and free as one word.", "lowercase"),
    "word_pairs": Param(False, flag, "Pairs of words", "Also count neighbouring words together.", "word_pairs"),
    "min_count": Param(1, Number(1, 10**6), "Minimum count", "Leave out words that occur less often.", "min_count"),
    "max_words": Param(None, Number(1, 10**7), "Vocabulary size", "Keep only this many of the commonest words. Blank keeps all.", "max_words"),
    "tfidf": Param(False, flag, "TF-IDF", "Weigh counts by rarity, and scale each row to length 1.", "tfidf"),
    "normalise": Param(False, flag, "Normalise complement weights", "Divide each class's complement weights by their sum.", "normalise_weights"),
    "C": Param(1, PENALTY, "Logistic regression's C", "The larger C is, the weaker the penalty on large weights."),
    "seed": Param(0, Number(0, 2**32 - 1), "Seed", "Decides generated points, folds, splits and draws."),
    "folds": Param(10, Number(0, 20), "Folds", "How the rows are held out; in a link, 0 is leave-one-out."),
    "standardise": Param(True, flag, "Per standard deviation", "Measure each number in standard deviations from its mean, so that weights compare."),
    "intervals": Param(True, flag, "Credible intervals", "95% of seeded draws from the Dirichlet posterior fall in the interval."),
    "projector": Param(False, flag, "Projector", "Large type and thick marks, without the prose."),
    "view": Param(None, str, "View", "The part of the page in view."),
    "lesson": Param(None, str, "Lesson", "The name of a lesson's file."),
    "step": Param(1, Number(1, 100), "Step", "The step of the lesson."),
    "reveal": Param(False, flag, "Reveal", "Whether the step's answer is shown."),
}

# These name a dataset's columns, classes or rows, so each dataset keeps its own.
OF_DATASET = {
    "target": Param(None, str, "Class column", "The column to predict."),
    "class_bins": Param(None, Number(0, 20), "Class bins", "Cut a numeric class column into this many bins of equal counts; 0 keeps every value."),
    "read": Param(None, json_of({str: (str, float, bool, [str])}), "Reading", "Overrides of the guesses made in reading a file."),
    "edited": Param(False, flag, "Edited", "Whether cells were edited; the edits are not in the link."),
    "rows": Param(None, Number(10, 2000), "Rows", "How many points to generate."),
    "noise": Param(None, Number(0, 1, 0.05), "Noise", "How far the points scatter."),
    "correlation": Param(None, Number(-0.95, 0.95, 0.05), "Correlation", "How the two features move together within a class."),
    "balance": Param(None, Number(0.05, 0.95, 0.05), "Class balance", "Class B's share of the rows."),
    "families": Param(None, json_of({str: str}), "Column families", "How a column is modelled.", "families"),
    "gap_levels": Param(None, NAMES, "A gap is a level", "Count a gap as one more level, rather than leave it out.", "gap_levels"),
    "prior": Param(None, json_of({str: float}), "Class prior", "Your own probability for each class.", "class_prior"),
    "u": Param(None, json_of({str: {str: float}}), "Prior u", "Imaginary rows for each level of a feature, in place of α.", "level_alpha"),
    "root": Param(None, str, "Root", "The feature that the tree's arrows point away from.", "tan_root"),
    "row": Param(None, Number(1, 10**9), "Row", "Take the query from this row of the table."),
    "held": Param(False, flag, "Hold out its fold", "Use the model that saw neither this row nor the rest of its fold, as the scores do."),
    "query": Param(None, json_of({str: CELL}), "Query", "The row to classify; with a row number, the cells that differ from it."),
    "classes": Param(None, NAMES, "Classes shown", "Up to ten classes get a colour and a place in the charts."),
    "class": Param(None, str, "Class", "The class to look at."),
    "for": Param(None, str, "For", "Positive values favour this class."),
    "against": Param(None, str, "Against", "Negative values favour this class."),
    "feature": Param(None, str, "Feature", "The feature to look at; the most telling come first."),
    "features": Param(None, NAMES, "Features", "Search for features to show in place of the most telling."),
    "word": Param(None, str, "Word", "The word to look at; type to search."),
    "words": Param(None, NAMES, "Words", "Search for words to show in place of the most telling."),
    "value": Param(None, str, "Value", "The value whose probability is drawn."),
    "given": Param(None, str, "Parent's value", "Under TAN there is one table for each value of the parent."),
    "fed": Param(0, COUNT, "Rows fed in", "How many steps of rows the posterior has seen."),
    "strength": Param(None, Number(0, 1e9, 0.1), "Prior's strength", "The mean u that the rows are fed into."),
    "term": Param(None, str, "Term", "The weight to work out."),
    "terms": Param(None, NAMES, "Terms", "Search for terms to show in place of those that matter most."),
    "x": Param(None, str, "Across", "The feature on the horizontal axis."),
    "y": Param(None, str, "Up", "The feature on the vertical axis."),
    "model": Param(None, str, "Model", "The model whose errors are listed."),
    "cell": Param(None, NAMES, "Cell", "A true class and a predicted class."),
    "find": Param(None, str, "Class to find", "The class that the threshold is for."),
    "threshold": Param(0.5, Number(0, 1, 0.01), "Threshold", "Call the class when its probability is at least this."),
    "curve_shared": Param(True, flag, "Shared variances", "With shared variances both models are linear, as in Ng and Jordan's experiment."),
    "curve_C": Param(0.1, PENALTY, "Logistic regression's C", "The penalty in this experiment alone. It moves the crossing, and can remove it."),
    "copy": Param(None, str, "Column to copy", "The evidence that will be counted again."),
    "copies": Param(2, Number(1, 10), "Times present", "How often the column is in the table; 1 is the original."),
    "pair": Param(None, NAMES, "Pair", "Two features to see together."),
    "edges": Param(None, COUNT, "Edges", "Edges are added strongest first, skipping any that would close a loop."),
    "draws": Param(200, Number(1, 100_000), "Rows to draw", "How many rows the model invents."),
    "drawn": Param(1, COUNT, "Steps drawn", "How much of one draw is shown."),
}
# fmt: on
PARAMS = GENERAL | OF_DATASET


def encode(value: Any) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, bool | float) and float(value).is_integer():
        value = int(value)
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def to_link(choices: Mapping[str, Any]) -> dict[str, str]:
    """The dataset and whatever differs from its default, in the order of the table."""
    return {name: encode(choices[name]) for name in PARAMS if name in choices}


def from_link(link: Mapping[str, str]) -> tuple[dict[str, Any], list[str]]:
    """The choices that a link holds, and a note on each parameter that could not be used."""
    choices, notes = {}, []
    for name, text in link.items():
        if name not in PARAMS:
            notes.append(f"The link's parameter “{name[:40]}” is not known, and was ignored.")
            continue
        try:
            choices[name] = PARAMS[name].parse(text)
        except (ValueError, KeyError, OverflowError, RecursionError):
            notes.append(refusal(name, text))
    return choices, notes


def refusal(name: str, value: Any) -> str:
    if name == "edited":
        return "This link was made on an edited table. The edits are not in it, so this is the original."
    text, parse = encode(value), PARAMS[name].parse
    span = f" (it takes a number from {parse.low:g} to {parse.high:g})" if isinstance(parse, Number) else ""
    return f"The link's {name}={text[:60]}{'…' * (len(text) > 60)} cannot be used here{span}, so the default is shown."


def describe(name: str, value: Any) -> str:
    """A choice in a few words."""
    param = PARAMS[name]
    if isinstance(value, bool):
        return param.label if value else f"{param.label} off"
    if isinstance(value, int | float):
        return f"{param.label} = {value:g}"
    if name in ("families", "prior"):
        return (
            f"{param.label} ({listing((f'{key}: {cell(item)}' for key, item in (value or {}).items()), 3) or 'none'})"
        )
    return f"{param.label} ({listing(value, 3)})" if value and name in ("gap_levels", "u") else param.label
