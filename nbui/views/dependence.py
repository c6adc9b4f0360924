"""Whether the features really are independent given the class."""

import json
from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

from nbcore import InputError
from nbcore.dependence import Dependence
from nbcore.encoders.levels import Levels
from nbcore.inspection.pairs import joint_and_product
from nbcore.plan import discrete_encoders
from nbui import controls
from nbui.charts import grids
from nbui.charts.style import keyed
from nbui.draw import draw
from nbui.formats import number
from nbui.lab import Lab
from nbui.state import choose
from nbui.text import aside, b, heading, say
from nbui.views.parts import MAIN

MOST_FEATURES = 40


def measured(lab: Lab) -> tuple[list[Levels], Dependence]:
    def work() -> tuple[list[Levels], Dependence]:
        rows, y = lab.data.sample
        encoders = discrete_encoders(lab.star.counted.settings_, rows)
        if len(encoders) < 2:
            raise InputError(
                "This needs two features with levels or numbers; a bag of words is a single node. Try the "
                "votes example.",
                "data",
            )
        return encoders, Dependence.measure(encoders, rows, y)

    return lab.cached("dependence", lab.star.counting, work, "Comparing every pair")


def chosen_pair(lab: Lab) -> tuple[int, int]:
    """The pair that was picked, or the most dependent."""
    encoders, found = measured(lab)
    names = [encoder.column for encoder in encoders]
    if len(pair := lab.pick_many("pair", names)) == 2:
        return names.index(pair[0]), names.index(pair[1])
    first, second = np.triu_indices(len(names), 1)
    best = found.information[first, second].argmax()
    return int(first[best]), int(second[best])


def pair_picker(lab: Lab, i: int, j: int) -> None:
    names = [encoder.column for encoder in measured(lab)[0]]
    first, second = names[i], names[j]
    pick = partial(controls.select, "pair", choices=names, width=190)
    pick(first, label="Feature", store=lambda new: choose(pair=[new, first if new == second else second]))
    pick(second, label="With", store=lambda new: choose(pair=[second if new == first else first, new]))


def heat_map(lab: Lab) -> None:
    (encoders, found), (i, j) = measured(lab), chosen_pair(lab)
    names, bits = np.array([encoder.column for encoder in encoders], dtype=object), found.bits
    say(
        f"Given the class, {b(names[i])} and {b(names[j])} share {b(number(bits[i, j], 3) + ' bits')},",
        "where naive Bayes assumes 0.",
        len(names) > 2 and "Click a cell to see its pair.",
    )
    if len(names) == 2:
        _pair(lab, encoders, i, j, wide=True)
        return
    shown = np.sort(np.argsort(-bits.max(axis=1), kind="stable")[:MOST_FEATURES])

    def pairs(among: np.ndarray) -> pd.DataFrame:
        down, across = (among[side] for side in np.tril_indices(len(among), -1))
        return pd.DataFrame({"feature": names[across], "with": names[down], "bits": bits[down, across]})

    frame, small = pairs(shown), len(shown) > 12
    frame = frame.assign(
        _label=keyed(frame["feature"], 60),
        _row=keyed(frame["with"], 60),
        _shade=frame["bits"] / (bits.max() or 1),
        _text=[f"{x:.2f}" * (len(shown) <= 8) for x in frame["bits"]],
        _key=[json.dumps(pair) for pair in zip(frame["feature"], frame["with"], strict=True)],
        _picked=frame["feature"].isin(names[[i, j]]) & frame["with"].isin(names[[i, j]]),
    )
    left, right = st.columns([6, 5], gap="medium")
    with left:
        heading("I(Xᵢ; Xⱼ | Y), in bits")
        height = max(MAIN - 20, 11 * len(shown) + 4 * max(map(len, names[shown])) + 30)
        chart = partial(grids.heat, x=None, y=None, tilted=True, pick=True, small=small)
        draw(
            chart,
            "Dependence of each pair",
            frame,
            height,
            on_pick=lambda mark: choose(pair=json.loads(mark["_key"])),
            download=lambda: pairs(np.arange(len(names))),
        )
        aside(
            len(names) > MOST_FEATURES and f"The {MOST_FEATURES} most dependent of {len(names):,} features are shown.",
            "Counts are unsmoothed and numbers are binned, so a small table shows some dependence by chance alone.",
        )
    with right:
        _pair(lab, encoders, i, j)


def _pair(lab: Lab, encoders: list[Levels], i: int, j: int, wide: bool = False) -> None:
    k = lab.one_class(lab.largest[0])
    with controls.row():
        pair_picker(lab, i, j)
        controls.select("class", lab.names[k], lab.names, width=150)
    found = joint_and_product(encoders[j], encoders[i], *lab.data.sample, k)
    rows, columns = found["first"].nunique(), found["second"].nunique()
    tilted = sum(len(name) + 2 for name in found["second"].unique()) > (60 if wide else 16 if columns <= 3 else 44)
    places = st.columns(2) if wide or columns <= 3 else (st.container(), st.container())
    for place, title, measure in zip(places, ("As it is", "As naive Bayes assumes"), ("joint", "product"), strict=True):
        frame = found.assign(
            _row=keyed(found["first"], 60),
            _label=keyed(found["second"], 60 if tilted else 11),
            _shade=found[measure] / (found[["joint", "product"]].max().max() or 1),
        )
        frame["_text"] = [f"{p:.2f}" * (columns <= 8) for p in found[measure]]
        with place:
            heading(title)
            chart = partial(grids.heat, x=encoders[i].column, y=encoders[j].column, tilted=tilted)
            draw(chart, title, frame, 65 + 60 * tilted + max(200 if wide else 130 if columns <= 3 else 0, 22 * rows))
