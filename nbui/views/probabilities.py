"""What each feature looks like in each class."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from nbcore.inspection.distributions import Entry, class_means, densities, entries, table_of
from nbui import controls, formats
from nbui.charts import bars, lines, pictures
from nbui.charts.style import ACCENT, Palette, keyed
from nbui.draw import draw
from nbui.formats import number
from nbui.lab import Lab
from nbui.text import aside, b, legend, note, say, table
from nbui.views import priors
from nbui.views.parts import entry_columns, image_shape, labelled_entries, of_shown, picture_rows, pooled, tall

MOST_LEVELS = 12
MOST_FEATURES = 30
MOST_TOGETHER = 24  # bars


def feature(lab: Lab, column: str, height: int = 0, brief: bool = False, caption: str = "") -> None:
    """One feature's chart, of the kind that its factor has."""
    if not lab.is_text(column) and not table_of(lab.model, column):
        _density(lab, column, height or 190, caption)
        return
    most = max(2, 9 // len(lab.shown)) if brief else MOST_LEVELS
    words: list[str] = []
    if lab.is_text(column):
        known = lab.words(column).index
        words = lab.pick_many("words", known) or known[: most if brief else max(5, 20 // len(lab.shown))].tolist()
    found, bag = entries(lab.model, column, lab.shown, words, most), lab.model.factor_of(column).bag
    parent = lab.model.factor_of(column).parents().get(column)
    values = [f"{e.name} | {e.given.removeprefix(f'{parent} = ')}" if e.given else e.name for e in found]
    subject = column if len(column) + len(parent or "") < 26 else "value"
    subject = subject if not bag else f"{bag.noun} present" if bag.binary else bag.noun
    axis = f"p({subject} | class{f', {formats.cut(parent, 22)}' if parent else ''})"
    if not bag and (levels := len(lab.model.factor_of(column).part(column).encoder.values)) > most:
        axis = f"probability: {most} commonest of {levels:,} levels"
    chart = partial(bars.amounts, palette=lab.palette, axis=axis, top=None if bag else 1)
    height = tall(lab, len(found), 15 if brief or len(found) > 16 else 19, 75 if caption else 50, height)
    draw(chart, f"Conditionals of {column}", _bars(lab, found, values, brief), height, caption=caption)


def _bars(lab: Lab, found: Sequence[Entry], labels: list[str], brief: bool = False, width: int = 18) -> dict[str, Any]:
    brief = brief or max(e.total for e in found) >= 100
    drawn = {"_label": keyed(labels, width), "_value": [e.probability for e in found]}
    return entry_columns(lab, found) | {"value": labels, **drawn, "_text": [_working(e, brief) for e in found]}


def _working(e: Entry, brief: bool) -> str:
    """A bar's probability with the count behind it; as a sum where that is short."""
    if not e.u_total and e.total:
        return f"{number(e.count)}/{number(e.total)} = {number(e.probability, 3)}"
    if brief or not e.total:
        return f"{number(e.probability, 3)} (count {number(e.count)})"
    return f"({number(e.count)}+{e.u:g})/({number(e.total)}+{e.u_total:g}) = {number(e.probability, 3)}"


def _density(lab: Lab, column: str, height: int, caption: str) -> None:
    def frames() -> tuple[pd.DataFrame, ...]:
        fitted, data = (of_shown(lab, frame) for frame in densities(lab.model, *lab.data.sample, column))
        fitted = fitted.assign(_x=fitted["x"], _y=fitted["density"])
        data = data.assign(_x=data["low"], _x2=data["high"], _y=data["density"])
        peaks = fitted.loc[fitted.groupby("class")["density"].idxmax(), ["class", "_series", "_x", "_y"]]
        estimates = pd.DataFrame({"k": range(len(lab.names))} | factor.estimates(column))
        return fitted, data, peaks.merge(of_shown(lab, estimates).drop(columns="_series"))

    factor = lab.model.factor_of(column)
    key = [lab.counting, column, lab.shown, {name: list(values) for name, values in factor.estimates(column).items()}]
    fitted, data, peaks = lab.cached("densities", key, frames)
    chart = partial(lines.density, palette=lab.palette, x=column, y="probability" if factor.whole else "density")
    draw(chart, f"Densities of {column}", fitted, height, {"bars": data, "peaks": peaks}, caption=caption)


def estimates(lab: Lab, column: str) -> None:
    """The numbers behind a density."""
    found = lab.model.factor_of(column).estimates(column)
    table(["class", *found], ([lab.names[k], *(number(values[k], 5) for values in found.values())] for k in lab.shown))


def headline(lab: Lab) -> None:
    column, model = lab.features[0], lab.model
    text = f"{b(column)} says most about the class ({number(lab.ranking.iloc[0], 2)} bits)."
    word = lab.words(column).index[0] if lab.is_text(column) else None
    found = table_of(model, column, word)
    if not found:
        say(f"{text} Each curve is fitted to the bars of its class; the less they overlap, the more a value tells.")
        return
    counts, value = found
    k, given = np.unravel_index(counts.probability[..., value].argmax(), counts.counts.shape[:2])
    top, bag = Entry.of(counts, int(k), int(given), value, ""), model.factor_of(column).bag
    where = f"“{word}”" if word else column if bag else f"{column} = {counts.values[value]}"
    example = f"p({where} | {', '.join(filter(None, [lab.names[k], top.given]))})"
    numbers = f"({top.count:.7g} + {top.u:g}) / ({top.total:.7g} + {top.u_total:.7g})".replace(" ", "\xa0")
    say(
        f"{text} Each bar is a count, smoothed by u: for example,",
        f"{example} = {numbers} = {b(number(top.probability, 3))}.",
        formula=r"p = \frac{\text{count} + u}{\text{total} + \Sigma u}",
    )


def gallery(lab: Lab) -> None:
    """The priors and the chosen features, or the most telling, on one axis if they fit and else as small charts."""
    chosen = lab.pick_many("features", lab.features)[:MOST_FEATURES] or lab.features[:5]
    together = _short_tables(lab, chosen) if len(chosen) > 1 else []
    with st.container(key="gallery-of-one" if together or len(chosen) == 1 else "gallery"):
        priors.chart(lab, 200, "Class priors")
        if together:
            labels, found = zip(*together, strict=True)
            chart = partial(bars.amounts, palette=lab.palette, axis="p(value | class)", top=1)
            frame, height = _bars(lab, found, list(labels), width=34), tall(lab, len(found), 17, 75)
            draw(chart, "Conditionals", frame, height, caption="Conditionals, the most telling feature first")
            return
        for column in chosen:
            about = "most telling words" if lab.is_text(column) else f"{number(lab.ranking[column], 2)} bits"
            feature(lab, column, 200, caption=f"{column} ({about})")


def _short_tables(lab: Lab, columns: list[str]) -> list[tuple[str, Entry]]:
    """Every entry with its label, if these features are all tables of levels and fit on one axis."""
    if any(lab.model.factor_of(column).bag or not table_of(lab.model, column) for column in columns):
        return []
    found = [pair for column in columns for pair in labelled_entries(lab, column, MOST_TOGETHER)]
    return found if len(found) <= MOST_TOGETHER else []


def options(lab: Lab) -> None:
    texts = [column for column in lab.features if lab.is_text(column)]
    shape: dict[str, Any] = {"label_visibility": "collapsed", "max_selections": MOST_FEATURES, "width": 300}
    with st.container(horizontal=True, vertical_alignment="center"):
        legend(lab.palette, lab.target)
        priors.editor(lab)
        if len(lab.features) > 5:
            chosen = lab.pick_many("features", lab.features)[:MOST_FEATURES]
            search = f"Search all {len(lab.features):,} features"
            controls.select_many("features", chosen, lab.features, placeholder=search, **shape)
        if texts:
            words = lab.words(texts[0]).index
            chosen = lab.pick_many("words", words)[:MOST_FEATURES]
            controls.select_many("words", chosen, words.tolist(), placeholder=f"Search {len(words):,} words", **shape)


def ranking(lab: Lab) -> None:
    bits = lab.ranking
    everything = pd.DataFrame({"feature": bits.index, "bits": bits.to_numpy()})
    top = everything.head(MOST_FEATURES)
    top = top.assign(
        _label=keyed(top["feature"], 44), _series="bits", _value=top["bits"], _text=[number(x, 3) for x in top["bits"]]
    )
    aside(
        "Mutual information, from unsmoothed counts.",
        "Numbers are cut into bins for this, and a text counts as its best word.",
        len(bits) > MOST_FEATURES and f"These are the top {MOST_FEATURES} of {len(bits):,} features.",
    )
    chart = partial(bars.amounts, palette=Palette(("bits",), (ACCENT,)), axis="bits", grouped=False)
    draw(chart, "Feature ranking", top, tall(lab, len(top)), download=lambda: everything)


def mean_pictures(lab: Lab) -> None:
    if shape := image_shape(lab):
        means = class_means(*lab.data.sample, lab.data.rows.names).reshape(-1, *shape)
        row = [
            (lab.names[k], pictures.tinted(means[k], lab.palette.colour_of(lab.names[k]), top=means.max()), means[k])
            for k in lab.shown
        ]
        picture_rows("Class means as pictures", {"mean of each pixel": row})


def pooling_notes(lab: Lab) -> None:
    note(*pooled(lab.model))
