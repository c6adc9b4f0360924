"""The views of /probabilities: the priors, each feature in each class, and the features in order."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from nbcore.inspection.closed_form import Line, column_lines
from nbcore.inspection.closed_tables import given_lines, pair_tables, parent_of, word_lines
from nbcore.inspection.distributions import class_means, every_estimate, table_of, uses_complement
from nbcore.inspection.features import uses_tfidf
from nblab.charts import bars, plane
from nblab.charts.style import ACCENT, Palette, keyed
from nblab.documents import (
    Blocks,
    Button,
    Figure,
    Gallery,
    Legend,
    Live,
    Row,
    Sentence,
    Table,
    aside,
    b,
    csv_download,
    note,
    say,
)
from nblab.documents.latex import latex_text
from nblab.formats import listing, number
from nblab.language import _
from nblab.locale.names import names_of
from nblab.state.study import Study
from nblab.views.shared import controls
from nblab.views.shared.conditionals import feature_figure, prior_figure
from nblab.views.shared.frames import image_shape, picture_rows, tall
from nblab.views.shared.live import MAX_ALL_LINES, drawn_rows, live_figure, shown_line

MAX_HEADLINE_NOTES = 3
USUAL_FEATURES = 17
USUAL_WORDS = 10
MAX_SHOWN_FEATURES = 30
MAX_SEARCHED_LEVELS = 2000
MAX_LEVELS_TO_SCALE = 12  # the bars of more levels would be too short to compare
MAX_RANKED_FEATURES = 30


def headline(study: Study) -> Sentence:
    """The most informative feature, and how the model found what it shows of it."""
    model = study.query.model
    if not table_of(model, *_first_event(study)):
        curves = _("Each class has its own curve; the less they overlap, the more a value tells.")
        return say(_most_informative(study), curves)
    count, total = latex_text(_("count")), latex_text(_("total"))
    share = _("A probability is a count over its class's total.")
    if model.settings_.level_alpha:
        smoothing = _("Smoothing first adds an imaginary count u to each value: the one that you set, or else α.")
        return say(_most_informative(study), share, smoothing, formula=rf"p = \frac{{{count} + u}}{{{total} + \sum u}}")
    smoothing = _("Smoothing first adds α to the count of each of the S possible values.")
    formula = rf"p = \frac{{{count} + \alpha}}{{{total} + S \alpha}}"
    return say(_most_informative(study), share, smoothing, formula=formula)


def _first_event(study: Study) -> tuple[str, str | None]:
    column = study.features.names[0]
    return column, study.features.words(column).index[0] if study.features[column].is_text else None


def _most_informative(study: Study) -> str:
    names = study.features.names
    bits = study.features.ranking[names[:2]].tolist()
    if not bits[0]:
        return _("No feature says anything about the class on its own.")
    if len(bits) == 1:
        return ""
    if bits[0] == bits[1]:
        return _("On its own, no feature says more about the class than {feature}.", feature=b(names[0]))
    return _("On its own, {feature} says most about the class.", feature=b(names[0]))


def caveats(study: Study) -> Blocks:
    """Where the model does not use these numbers as they stand."""
    model = study.query.model
    pooled = [text for text in model.notes_ if getattr(text, "id", None) == "pooled-column"]
    weighted = [f"{name} ({number(weight, 2)})" for name, weight in model.feature_weights_.items() if weight != 1]
    yield note(
        *pooled[:MAX_HEADLINE_NOTES],
        any(uses_complement(model, column) for column in study.features.names)
        and _("The complement model scores a class by the counts of all the other classes together."),
        model.settings_.aode
        and _("These are each feature's own counts. AODE also has a table for each pair, shown on the Graph page."),
        uses_tfidf(model) and _("With TF-IDF, a word's count is the sum of its TF-IDF values."),
        weighted and _("The model raises these features' probabilities to a weight: {list}.", list=listing(weighted)),
        study.query.is_held and _("These are the counts of the model that did not see this row's fold."),
    )


def options(study: Study) -> Blocks:
    """The searches, where there is more than fits."""
    features = study.features
    search: dict[str, Any] = {"hide_label": True, "most": MAX_SHOWN_FEATURES, "width": 300}
    blocks = []
    if len(features.names) > MAX_ALL_LINES or _picked(study):
        hint = _("Search all {n:,} features", n=len(features.names))
        blocks.append(controls.select_many("features", _picked(study), features.names, placeholder=hint, **search))
    if features.texts:
        words = list(dict.fromkeys(word for column in features.texts for word in features.words(column).index))
        chosen = study.choices.pick_many("words", words)[:MAX_SHOWN_FEATURES]
        hint = _("Search {n:,} words", n=len(words))
        blocks.append(controls.select_many("words", chosen, words, placeholder=hint, **search))
    if blocks:
        yield Row(blocks)


def _picked(study: Study) -> list[str]:
    return study.choices.pick_many("features", study.features.names)[:MAX_SHOWN_FEATURES]


def _in_view(study: Study) -> list[str]:
    """The chosen features; or else a few in the table's order, and many with the most informative first."""
    features = study.features
    usual = features.in_table_order if len(features.names) <= MAX_ALL_LINES else features.names[:USUAL_FEATURES]
    return _picked(study) or usual


def conditionals(study: Study) -> Blocks:
    """The priors and the features in view, with the answer in sight, and the way to all the others."""
    names = study.features.names
    columns = _in_view(study)
    yield _figure(study, columns, has_prior=True, has_query=True)
    about = _("Every count, probability, mean and deviation that the model learnt, for every feature and class.")
    everything = partial(every_estimate, study.query.model)
    download = csv_download(
        _("Download these numbers, for all features"), _("All features"), everything, kind="tertiary", help=about
    )
    if len(columns) == len(names) or _picked(study):
        yield download
        return
    more = _("These are the {shown} most informative of {all:,} features.", shown=len(columns), all=len(names))
    show = _("Show the top {n}", n=MAX_SHOWN_FEATURES) if len(names) > MAX_SHOWN_FEATURES else _("Show them all")
    yield Row(
        [aside(more), Button(show, {"features": names[:MAX_SHOWN_FEATURES]}, "tertiary"), download], "centred-row"
    )


# A lesson may be about to ask for the answer, so its scenes leave out the query.


def priors_alone(study: Study) -> Blocks:
    yield _figure(study, [], has_prior=True)


def chosen_feature(study: Study) -> Blocks:
    yield _figure(study, [study.features.chosen])


def every_feature(study: Study) -> Blocks:
    yield _figure(study, _in_view(study), has_prior=True)


def _figure(study: Study, columns: Sequence[str], has_prior: bool = False, has_query: bool = False) -> Live:
    pairs = [_shown_pair(study, pair) for pair in pair_tables(study.query.model, study.query.as_rows)]
    if not has_query or _picked(study):
        pairs = [pair for pair in pairs if set(pair["of"]) & set(columns)]
    still = partial(_still, study, columns, pairs, has_prior)
    more = {"pairs": pairs, "shown": study.classes.shown, "has_prior": has_prior, "has_query": has_query}
    figure = live_figure(study, "conditionals", _("Probabilities"), still, columns, _words(), **more)
    lines = {line["id"]: line for line in figure.model["lines"]}
    groups = []
    for column in columns:
        own = _lines_of(study, column, figure.model["lines"], has_query)
        lines |= {line["id"]: line for line in own if line["column"] or line["id"] not in lines}
        groups.append(_group(study, column, own))
    return replace(figure, model={**figure.model, "lines": list(lines.values()), "groups": groups})


def _lines_of(study: Study, column: str, scoring: Sequence[Line], has_query: bool) -> list[Line]:
    """A text has the query's words and the most informative; a child in a tree, a line for each level of its parent."""
    model = study.query.model
    names = names_of(study["data"])
    rows = study.data.sample[0].take(drawn_rows(study.data))
    if column in study.features.texts:
        known = study.features.words(column).index
        asked = [line["name"] for line in scoring if has_query and line.get("bag") == column]
        words = study.choices.pick_many("words", known)[:MAX_SHOWN_FEATURES] or [*asked, *known[:USUAL_WORDS]]
        found = word_lines(model, column, list(dict.fromkeys(words)), study.query.as_rows, rows)
        return [shown_line(line, names) for line in found]
    given = [shown_line(line, names) for line in given_lines(model, column, rows)]
    given = [line | {"id": f"{line['id']}|{i}"} for i, line in enumerate(given)]
    if given:
        return given
    (line,) = [line for line in scoring if line["column"] == column]
    if _has_more_levels(line):
        line = line | shown_line(column_lines(model, column, study.query.as_rows, rows, MAX_SEARCHED_LEVELS)[0], names)
    return [line | {"is_magnified": line["kind"] == "levels" and line["size"] > MAX_LEVELS_TO_SCALE}]


def _group(study: Study, column: str, lines: Sequence[Line]) -> dict[str, Any]:
    names = names_of(study["data"])
    parent = parent_of(study.query.model, column)
    is_cut = (parent and len(parent.values) > len(lines)) or any(_has_more_levels(line) for line in lines)
    remark = aside(
        (column in study.features.texts or any(line.get("is_magnified") for line in lines))
        and _("The longest bar is the largest of these probabilities, not 1."),
        is_cut and _("The rarest levels are not listed here. The download has them all."),
    ).text
    ids = [line["id"] for line in lines]
    return {
        "column": column,
        "name": names(column),
        "parent": parent and names(parent.column),
        "lines": ids,
        "note": remark,
    }


def _has_more_levels(line: Line) -> bool:
    return line["kind"] == "levels" and line["size"] > len(line["levels"])


def _shown_pair(study: Study, pair: dict[str, Any]) -> dict[str, Any]:
    names = names_of(study["data"])
    return pair | {
        "of": pair["columns"],
        "columns": [names(column) for column in pair["columns"]],
        "levels": [[names(level) for level in side] for side in pair["levels"]],
        "note": "" if pair["is_whole"] else _("Only the commonest levels are shown."),
    }


def _words() -> dict[str, str]:
    return {
        "head_conditionals": _("p(value | class)"),
        "given_parent": _("a table for each value of {parent}"),
        "given": _("given {parent}: {level}"),
        "search_levels": _("Search the levels"),
        "show_all": _("Show all {n}"),
        "show_commonest": _("Show the {n} commonest"),
        "mean_and_sd": _("mean {mean}, deviation {sd}"),
        "rate": _("rate {rate}"),
        "values": _("{n} values"),
        "pair_about": _(
            "{first} together with {second}: how many times as often two values meet in a class as they would if "
            "they were independent. The model multiplies by this too."
        ),
        "pair_cell": _(
            "{count} rows of {name} have {first} and {second}, where independence expects {expected}. "
            "Smoothed towards 1, the ratio is {ratio}."
        ),
        "pair_weight": _("The model raises it to the power {weight}."),
    }


def _still(study: Study, columns: Sequence[str], pairs: Sequence[dict[str, Any]], has_prior: bool) -> Blocks:
    yield Legend(study.classes.palette, study.target)
    priors = [prior_figure(study, 200, _("Class priors"))] if has_prior else []
    figures = [*priors, *(feature_figure(study, column, 200, caption=column) for column in columns)]
    yield Gallery(figures) if len(figures) > 1 else figures[0]
    for pair in pairs:
        first, second = pair["columns"]
        yield say(_words()["pair_about"].format(first=b(first), second=b(second)), pair["note"])
        rows = [
            [study.classes.names[k], level, *(number(ratio, 2) for ratio in np.exp(logs))]
            for k in study.classes.shown
            for level, logs in zip(pair["levels"][0], pair["logs"][k], strict=True)
        ]
        yield Table([_("class"), f"{first} ↓ {second} →", *pair["levels"][1]], rows, title=f"{first} × {second}")


def mean_pictures(study: Study) -> Blocks:
    """Where the columns are pixels, each class's mean picture."""
    if not (shape := image_shape(study)):
        return
    classes = study.classes
    means = class_means(*study.data.sample, study.data.rows.names).reshape(-1, *shape)
    row = []
    for k in classes.shown:
        name = classes.names[k]
        row.append((name, plane.tinted(means[k], classes.palette.colour_of(name), top=means.max()), means[k]))
    yield picture_rows(_("Class means as pictures"), {_("mean of each pixel"): row})


def ranking(study: Study) -> Blocks:
    features = len(study.features.ranking)
    yield aside(
        _("Mutual information, from unsmoothed counts."),
        _("0 bits is no help, and 1 bit is enough to tell two equally common classes apart without error."),
        _("Numbers are cut into bins for this, and a text counts as its best word."),
        features > MAX_RANKED_FEATURES
        and _("These are the top {shown} of {all:,} features.", shown=MAX_RANKED_FEATURES, all=features),
    )
    yield ranking_figure(study, MAX_RANKED_FEATURES)


def ranking_figure(study: Study, most: int) -> Figure:
    bits = study.features.ranking
    everything = pd.DataFrame({_("feature"): bits.index, _("bits"): bits.to_numpy()})
    top = bits.head(most)
    frame = everything.head(most).assign(
        _label=keyed(top.index, 26), _series=_("bits"), _value=top.to_numpy(), _text=[number(x, 3) for x in top]
    )
    chart = partial(
        bars.amounts,
        palette=Palette((_("bits"),), (ACCENT,)),
        axis=_("information about the class, in bits"),
        grouped=False,
    )
    return Figure(_("Feature ranking"), chart, frame, tall(study, len(top)), table=lambda: everything)
