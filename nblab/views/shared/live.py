"""What every live figure is given: the model's counts, some rows, and the words that explain them."""
# ruff: noqa: E501  (one sentence a line)

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from nbcore import NaiveBayes
from nbcore.coded.rows import Rows
from nbcore.inspection.closed_form import Line, closed_form
from nbcore.inspection.features import has_counts
from nbcore.utils.arrays import Ints, sample_rows
from nblab.charts.style import GREY
from nblab.documents import Block, Live
from nblab.language import _, language, translate
from nblab.locale.names import Names, names_of
from nblab.state.study import Study
from nblab.state.study.cache import cached
from nblab.state.study.dataset import Dataset
from nblab.views.shared.frames import image_shape

MAX_ALL_LINES = 10  # a model with more features has a line for the most informative ones, and one for the rest
MAX_LINES = 8
MAX_DOTS = 40  # rows; more are shown as shares
MAX_IMAGINARY_DOTS = 4  # as in nblab/live/parts.js
MAX_ROWS = 400  # that travel to the browser, to be drawn under curves and on the plane


def live_figure(
    study: Study,
    figure: str,
    title: str,
    still: Callable[[], Iterable[Block]],
    columns: Sequence[str] | None = None,
    words: dict[str, str] | None = None,
    **more: Any,
) -> Live:
    """One of the FIGURES of `nblab/live`, with a line for each of `columns`. `more` is added to its model."""
    model = study.query.model
    columns = columns_in_view(study) if columns is None else columns
    form = _form(study.data, model, study.query.as_rows, tuple(columns))
    names = names_of(study["data"])
    rows = _rows_in_view(study)
    lines = [shown_line(line, names) | _abilities(study, line, rows["are_all"]) for line in form["lines"]]
    texts = [column for column in columns if column in study.features.texts]
    words = shared_words() | (words or {})
    if columns and not any(_shows_imaginary(line, rows["are_all"]) for line in lines):
        words["alpha_meaning"] = _("α = {alpha} is added to every count")
    is_chosen = "for" in study.choices or "against" in study.choices
    given = {
        "figure": figure,
        "table": repr(
            [study["data"], study["source"], study.target, study.classes.names, study["lesson"], study["step"]]
        ),
        "classes": shown_classes(study),
        "lines": lines,
        "rows": rows,
        "texts": [{"column": name, "name": name, "text": _one_line(study.query.cells.get(name))} for name in texts],
        "picture": _picture(study),
        "pair": study.classes.pair(study.query.solution.ranking)[::-1] if is_chosen else None,
        "alpha_is": _alpha_is(study, model),
        "words": words,
    }
    return Live(title, still, form | given | more)


def columns_in_view(study: Study) -> list[str]:
    """All the features, or those that matter most, in the table's order."""
    features = study.features
    if len(features.in_table_order) <= MAX_ALL_LINES:
        return features.in_table_order
    ranked = features.names
    if study.data.rows.is_sparse:  # nearly all its cells are 0, and have no part in w · x
        cells, typed = study.query.cells, study.query.typed
        ranked = [name for name in ranked if cells.get(name) or name in typed] or ranked
    kept = {*ranked[:MAX_LINES], *features.texts}
    return [name for name in features.in_table_order if name in kept]


def drawn_rows(data: Dataset) -> Ints:
    """The places in `data.sample` of the rows that travel."""
    return sample_rows(len(data.picked), MAX_ROWS)


@cached()
def _drawn(data: Dataset) -> Rows:
    return data.sample[0].take(drawn_rows(data))


@cached()
def _form(data: Dataset, model: NaiveBayes, query: Rows, columns: Sequence[str]) -> dict[str, Any]:
    return closed_form(model, query, columns, _drawn(data))


def _rows_in_view(study: Study) -> dict[str, Any]:
    """A row has a dot only if the counts are exactly those of the rows."""
    data = study.data
    drawn = drawn_rows(data)
    y = data.sample[1]
    counted = np.bincount(y.codes, minlength=len(y.values))
    are_all = len(y) <= MAX_DOTS and data.y.weights is None and np.array_equal(counted, study.query.model.class_counts_)
    return {"numbers": data.picked[drawn] + 1, "classes": y.codes[drawn], "are_all": are_all}


def shown_classes(study: Study) -> list[dict[str, str]]:
    """`id` is a class's name in a link."""
    names = names_of(study["data"])
    classes = study.classes
    palette = classes.palette
    looks = dict(zip(palette.names, zip(palette.colours, palette.shapes, strict=False), strict=False))
    shown = []
    for name, label in zip(classes.names, study.data.y.values, strict=True):
        colour, shape = looks.get(name, (GREY, "circle"))
        answer = name if isinstance(label, str) else f"{study.target} = {name}"
        shown.append(
            {
                "id": name,
                "name": names(name),
                "answer": names(answer),
                "colour": colour,
                "shape": shape,
                "is_grey": colour == GREY,
            }
        )
    return shown


def shown_line(line: Line, names: Names) -> Line:
    """A line in the visitor's language, with an id that outlasts a change of the query."""
    shown = {"id": f"{line.get('bag', '')}:{line['column'] or line['name']}", "name": names(translate(line["name"]))}
    if "levels" in line:
        shown["levels"] = [level | {"name": names(translate(level["name"]))} for level in line["levels"]]
    if line.get("given"):
        shown["given"] = {part: names(name) for part, name in line["given"].items()}
    return line | shown


def _abilities(study: Study, line: Line, has_dots: bool) -> dict[str, bool]:
    """A cell can be edited where that moves one count to another level, and changes nothing else."""
    model = study.query.model
    is_plain = model.is_counted and not study.models.kind.joins_features and "bag" not in line
    has_levels = line["kind"] == "levels" and line.get("cuts") is None and not any(line["pooled"])
    is_whole = has_levels and line["size"] == len(line["levels"]) > 1
    return {"editable": has_dots and is_plain and is_whole and line["has_only_cells"]}


def _shows_imaginary(line: Line, has_dots: bool) -> bool:
    """Whether a line has a grey part. Beside dots there is room for that of a few levels only."""
    if has_dots:
        return bool(line["kind"] == "levels" and line["size"] <= MAX_IMAGINARY_DOTS)
    return "levels" in line


def _alpha_is(study: Study, model: NaiveBayes) -> str:
    if study.models.chooses_alpha and has_counts(model):
        return "tuned"
    return "free" if has_counts(model) else "idle"


def _picture(study: Study) -> dict[str, Any] | None:
    """The query's pixels, if the columns are those of a picture."""
    if not (shape := image_shape(study)):
        return None
    columns = list(study.data.rows.names)
    if len(columns) != shape[0] * shape[1]:
        return None
    cells = pd.to_numeric(pd.Series([study.query.cells.get(name) for name in columns]), errors="coerce").fillna(0)
    return {"width": shape[1], "columns": columns, "cells": cells.tolist(), "darkest": max(cells.max(), 1)}


def _one_line(text: str | None) -> str:
    return " ".join((text or "").splitlines())


def query_title(study: Study) -> str:
    row = study.query.row
    if not row:
        return _("The query")
    return _("Row {row:,}, changed", row=row) if study["query"] else _("Row {row:,}", row=row)


def shared_words() -> dict[str, str]:
    """The words of every live figure. The browser fills in their fields."""
    return _labels() | _counting() | _adding_up()


def _labels() -> dict[str, str]:
    return {
        "sentences": _("{first} {second}"),
        "undefined": _("undefined"),
        "missing": _("missing"),
        "not_counted": _("not counted"),
        "left_out": _("left out"),
        "undo": _("Undo"),
        "reset": _("reset"),
        "for": _("For"),
        "against": _("Against"),
        "query": _("the query"),
        "type_text": _("Type a message and press Enter"),
        "alpha_label": _("Smoothing α"),
        "alpha_value": _("α = {alpha}"),
        "alpha_meaning": _("α = {alpha} is added to every count: the grey part"),
        "alpha_idle": _("α = {alpha}, but this model has no counts to smooth"),
        "alpha_tuned": _("Tuning chose α = {alpha}, which is added to each count."),
        "tie": _("a tie: {answer}"),
        "no_answer": _("undefined: 0/0"),
        "prior": _("the prior"),
        "prior_of": _("Prior of {name}"),
        "no_prior": _("The complement model uses none."),
        "count_of": _("{count} of {total}"),
        "row_cell": _("Row {row}, {feature}: {cell}"),
        "posterior_of": _("How sure the model is about {feature}"),
        "infinite": _("not b + w · x, since a weight is ∞"),
        "language": language(),
        "sum": _("sum {sum}"),
        "sigmoid": _("The sigmoid turns the sum into p({name})."),
        "sigmoid_of_two": _("The sigmoid turns the sum into p({name}), if it is one of these two."),
        "no_line": _("no line: it says the same everywhere"),
        "query_ring": _("The query. Drag it, or use the arrow keys."),
        "hint": _("Point at any number to see where it came from."),
        "waiting": _("This change needs the model itself, so the numbers follow in a moment."),
    }


def _counting() -> dict[str, str]:
    return {
        "prior_counted": _(
            "{count} of the {total} rows are {name}, so its prior is {ratio} = {p}. Drag the handle to set your own."
        ),
        "prior_set": _("You set the prior of {name} to {p}."),
        "rows_have": _("{count} of the {total} rows of {name} have {level}."),
        "rows_with_value": _("Of the {total} rows of {name} where it is not missing, {count} have {level}."),
        "rows_given": _("Of the {total} rows of {name} with {given}, {count} have {level}."),
        "rows_pooled": _(
            "No row of {name} has a value here, so it uses the counts of all the classes: {count} of {total}."
        ),
        "rows_with_word": _("“{feature}” is in {count} of the {total} texts of {name}."),
        "rows_without_word": _("“{feature}” is absent from {count} of the {total} texts of {name}."),
        "counts_are": _("“{feature}” makes up {count} of the {total} that were counted in {name}."),
        "words_are": _("“{feature}” makes up {count} of the {total} words that were counted in {name}."),
        "counts_elsewhere": _("“{feature}” makes up {count} of the {total} that were counted outside {name}."),
        "smoothed": _("With the imaginary ones, p = {ratio} = {p}."),
        "smoothed_each": _("Adding {u} for each of the {size} possible values, p = {ratio} = {p}."),
        "unsmoothed": _("With no smoothing, p = {ratio} = {p}."),
        "uniform": _("With nothing counted and no smoothing, each of the {size} values gets {p}."),
        "zero_replaced": _("That zero is replaced by {zero}."),
        "posterior_counts": _(
            "û is the real count plus the imaginary one, for this value and for all others: {first} in {j}, and {second} in {k}."
        ),
        "posterior_width": _("A curve shows where the probability could lie. The narrower, the surer."),
        "no_density": _("Where û has a 0 there is no curve: the model is certain, and only smoothing gives it doubt."),
        "gaussian": _(
            "The {total} values of {name} have mean {mean} and standard deviation {sd}: at {x} their bell curve has height {p}."
        ),
        "poisson": _("In {name} the rate is {rate}, which gives {x} the probability {p}."),
        "curve": _("At {x}, the curve over the {total} values of {name} has height {p}."),
        "is_missing": _("{feature} is missing from the query, so it is left out."),
        "is_unseen": _("No row has {feature} = {cell}, so it is left out."),
        "row_is": _("Row {row} is {name}."),
        "row_counts": _("Row {row} is {name}, and has {feature}: {cell}. It counts wherever it lights up."),
        "click_to_change": _("Click to change this cell."),
    }


def _adding_up() -> dict[str, str]:
    return {
        "b_parts": _(
            "b is more than the prior. It is {prior} from the prior, and {absent} from what the features say when all are absent: {b}."
        ),
        "b_prior": _("Here b is the log-odds of the prior alone: {prior}."),
        "start_prior": _("The sum starts from the log-odds of the prior: {prior}."),
        "infinite_weight": _(
            "A count of 0 makes a weight infinite, and b + w · x would be ∞ − ∞. So each arrow is a whole factor."
        ),
        "weight_step": _(
            "The weight of {feature} compares its odds in the two classes: w = {working} = {w}. The query has x = {x}, so it adds {step}."
        ),
        "factor_step": _("{feature} adds {working} = {step}."),
        "rest_step": _("{feature}: {step} in all, so that the sum is exact."),
        "joint_step": _("{feature}: {step}."),
        "no_step": _("In this model {feature} has no step of its own. It counts in a line below."),
        "speaks_for": _("That multiplies the odds of {name} by {times}."),
        "rules_out": _("A probability of 0 rules out {name}, whatever else is known."),
        "rules_out_both": _("Both classes have a probability of 0, so their odds are undefined."),
        "sum_is": _("The arrows add up to {sum}, the log-odds of {k} against {j}. As a probability that is {working}."),
        "sum_of_two": _(
            "The arrows add up to {sum}, the log-odds of {k} against {j}. Between these two alone that is {working}."
        ),
        "answer_is": _(
            "The prior and all the factors of {name} multiply to {product}. Divided by {total}, the sum over the classes, that is {p}."
        ),
        "all_ruled_out": _("Every class has a factor of 0, so the posterior is 0/0: undefined."),
    }
