"""Rows that the model invents, beside the real ones."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from nbcore import InputError
from nbcore.inspection.pairs import within_class_correlation
from nbcore.inspection.plane import Axis, Plane
from nbcore.rows import Coded, Rows
from nbui import controls
from nbui.charts import pictures
from nbui.charts.plane import plane
from nbui.draw import draw, offer
from nbui.formats import count, number
from nbui.lab import Lab
from nbui.text import aside, b, heading, legend, note, say, table
from nbui.views import boundary, dependence
from nbui.views.parts import MAIN, image_shape, offer_counts, picture_rows

MOST_CELLS = 5_000_000


def sample(lab: Lab, n: int) -> pd.DataFrame:
    return lab.cached("sample", [lab.arguments, n, lab["seed"]], lambda: lab.model.sample(n, lab["seed"]), "Drawing")


def can_sample(lab: Lab) -> bool:
    """If not, say why, and offer the nearest model that can."""
    if not (scored := [name for factor in lab.model.factors_ if not factor.is_likelihood for name in factor.columns]):
        return True
    try:
        lab.model.sample(1)
    except InputError as error:
        note(str(error))
    offer_counts(lab, scored)
    return False


def next_seed(lab: Lab) -> int:
    return (lab["seed"] + 1) % 2**32


def many(lab: Lab) -> None:
    if not can_sample(lab):
        return
    drawn = sample(lab, min(lab["draws"], MOST_CELLS // max(len(lab.data.rows.names), 1)))
    has_pairs = not image_shape(lab) and sum(not f.bag and len(f.columns) for f in lab.star.counted.factors_) > 1
    with controls.row():
        if has_pairs:
            dependence.pair_picker(lab, *dependence.chosen_pair(lab))
        controls.number(lab, "draws", width=150, step=100)
        controls.button("Draw again", {"seed": next_seed(lab)})
        offer("Download", drawn, "sample")
    if image_shape(lab):
        _pictures(lab, drawn)
    elif has_pairs:
        _scatter(lab, drawn)
    if any(map(lab.is_text, lab.model.owner_)):
        _messages(lab, drawn)
    elif not has_pairs and not image_shape(lab):
        say(f"The model drew {b(count(len(drawn), 'row'))}.")
        st.dataframe(drawn.iloc[:200, -100:], hide_index=True, placeholder="")


def planes(lab: Lab, drawn: pd.DataFrame) -> dict[str, Plane]:
    """The real rows and the drawn ones, on the chosen pair of features and the same axes."""
    first, second = (dependence.measured(lab)[0][i].column for i in dependence.chosen_pair(lab))
    axis = partial(Axis.of, lab.star.counted)
    codes = pd.Index(lab.names).get_indexer(drawn.iloc[:, -1].map(str))
    sets = {"The real rows": lab.data.sample, "Drawn from the model": (Rows.of(drawn), Coded(codes, lab.data.y.values))}
    return {title: Plane(axis(rows, first), axis(rows, second), y) for title, (rows, y) in sets.items()}


def correlations(lab: Lab, drawn: pd.DataFrame) -> list[float]:
    frames = (
        pd.DataFrame({"x": p.x.position, "y": p.y.position, "k": p.classes.codes}).dropna()
        for p in planes(lab, drawn).values()
    )
    return [within_class_correlation(frame) for frame in frames]


def _scatter(lab: Lab, drawn: pd.DataFrame) -> None:
    both = planes(lab, drawn)
    real, invented = both.values()
    if all(len(axis.labels) <= 2 or axis.ordered for axis in (real.x, real.y)):
        ours, theirs = (b(number(round(r, 2), 2, True)) for r in correlations(lab, drawn))
        say(
            f"Within a class, {b(real.x.name)} and {b(real.y.name)} have a correlation of {ours} in the real "
            f"rows, and {theirs} in the drawn ones."
        )
    else:
        say(
            f"Compare which combinations of {b(real.x.name)} and {b(real.y.name)} occur within a class: what "
            "the graph lacks, the drawn rows lack."
        )
    sides: dict[str, Any] = {}
    for name, a, c in (("x", real.x, invented.x), ("y", real.y, invented.y)):
        limits = (min(a.limits[0], c.limits[0]), max(a.limits[1], c.limits[1]))
        sides[name] = boundary.side(a if len(a.labels) >= len(c.labels) else c)._replace(limits=limits)
    for place, (title, flat) in zip(st.columns(2), both.items(), strict=True):
        with place:
            heading(title)
            more = {"cells": boundary.cell_frame(flat)} if flat.discrete else {}
            draw(partial(plane, palette=lab.palette, **sides), title, boundary.points(lab, flat), MAIN - 70, more)
    legend(lab.palette, lab.target)
    if max(len(real.classes), len(drawn)) > boundary.MOST_POINTS and not real.discrete:
        aside(f"At most {boundary.MOST_POINTS} random rows of each are drawn.")


def _pictures(lab: Lab, drawn: pd.DataFrame) -> None:
    say(
        "Each pixel is drawn alone, given the class, so strokes dissolve into noise."
        if not lab["tan"]
        else "Each pixel is drawn given the class and one other pixel, so some strokes survive."
    )
    real = lab.data.X.assign(**{" class": np.array(lab.names)[lab.data.y.codes]})
    rows, top = {}, lab.data.X.max().max()
    for title, frame, nth in [
        (f"{name} {n + 1}", f, n) for name, f in (("real", real), ("drawn", drawn)) for n in range(2)
    ]:
        entries = []
        for name in (lab.names[k] for k in lab.shown):
            for cells in (
                frame[frame.iloc[:, -1].map(str) == name].iloc[nth : nth + 1, :-1].to_numpy(dtype=float, na_value=0)
            ):
                pixels = cells.clip(0, top).reshape(image_shape(lab))
                entries.append((name, pictures.tinted(pixels, lab.palette.colour_of(name), top=top), pixels))
        rows[title] = entries
    picture_rows("Real and drawn pictures", rows, 90)


def _messages(lab: Lab, drawn: pd.DataFrame) -> None:
    column = next(filter(lab.is_text, lab.features))
    say("The model writes with each class's words, in no order and with no grammar: that is all it knows.")
    rows, y = lab.data.sample
    real = pd.DataFrame({"text": rows.series(column).to_numpy(), "class": np.array(lab.names)[y.codes]}).dropna()
    real = real.sample(min(len(real), 500), random_state=lab["seed"])
    invented = pd.DataFrame({"text": drawn[column], "class": drawn.iloc[:, -1].map(str)})
    both = {"Real messages": real, "Written by the model": invented}
    for place, (title, frame) in zip(st.columns(2, gap="medium"), both.items(), strict=True):
        some = frame[frame["class"].isin(lab.palette.names)].groupby("class").head(max(1, 10 // len(lab.shown)))
        lines = some.sort_values("class", kind="stable").itertuples(index=False)
        with place:
            heading(title)
            table(["class", column], ([name, str(text)[:160] or "(no words)"] for text, name in lines))
