"""Confusion matrices, and the rows in each cell."""

import json
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

from nbcore.evaluation.scores import Predictions
from nbui import controls
from nbui.charts import grids
from nbui.charts.style import NAIVE, TAN, keyed
from nbui.draw import draw
from nbui.formats import capital, chance, count, percent
from nbui.lab import Lab
from nbui.navigation import go_to
from nbui.state import choose, state
from nbui.text import aside, b, heading, say
from nbui.views import held_out

MOST_ROWS = 1000
OPEN = "Why?"


def confusions(lab: Lab) -> None:
    results = held_out.of_each(lab)
    if lab.threshold:
        results = {name: replace(result, threshold=(lab.sought, lab["threshold"])) for name, result in results.items()}
    model = lab.pick("model", list(results), TAN if lab["tan"] and TAN in results else NAIVE)
    errors = results[model].confusion() * (1 - np.eye(len(lab.names), dtype=int))
    cell = [lab.names.index(name) for name in lab["cell"] or () if name in lab.names]
    if len(cell) != 2:
        lab.rejected["cell"] = None
        cell = [int(k) for k in np.unravel_index(errors.argmax(), errors.shape)]
    wrong = f"{b(f'{errors.sum():,}')} of {count(len(lab.data.picked), 'row')}"
    say(
        f"Held out, {model} gets {wrong} wrong.",
        lab.threshold and f"That is at your threshold of {lab['threshold']:g} for {lab.names[lab.sought]}.",
        "Click a cell to list its rows.",
    )
    across = min(len(results), 3 if len(lab.shown) <= 5 else 2)
    places = [place for _ in range(0, len(results), across) for place in st.columns(across)]
    for place, (name, result) in zip(places, results.items(), strict=False):
        with place:
            heading(f"{capital(name)}: {percent(result.accuracy)}")
            _matrix(lab, name, result, cell if name == model else None)
    _rows(lab, model, list(results), results[model], *cell)


def _matrix(lab: Lab, model: str, result: Predictions, picked: list[int] | None) -> None:
    table = result.confusion()
    truth, guess = (index.ravel() for index in np.meshgrid(lab.shown, lab.shown, indexing="ij"))
    names, rows = np.array(lab.names, dtype=object), table[truth, guess]
    frame = pd.DataFrame({"true class": names[truth], "predicted": names[guess], "rows": rows})
    frame = frame.assign(
        _row=keyed(names[truth], 14),
        _label=keyed(names[guess], 14),
        _shade=rows / table.sum(axis=1)[truth].clip(1),
        _text=[f"{n:,}" if n or len(lab.shown) < 5 else "" for n in rows],
        _key=[json.dumps([lab.names[t], lab.names[g]]) for t, g in zip(truth, guess, strict=True)],
        _picked=[[t, g] == picked for t, g in zip(truth, guess, strict=True)],
    )
    tilted = sum(len(lab.names[k]) + 2 for k in lab.shown) > 32
    chart = partial(grids.heat, x="predicted", y="true class", pick=True, tilted=tilted)
    height = 90 + 50 * tilted + max(90, 24 * len(lab.shown))
    draw(
        chart,
        f"Confusion of {model}",
        frame,
        height,
        on_pick=lambda mark: choose(model=model, cell=json.loads(mark["_key"])),
    )


def _rows(lab: Lab, model: str, models: list[str], result: Predictions, truth: int, guess: int) -> None:
    true, called = lab.names[truth], lab.names[guess]
    with controls.row():
        controls.select("model", model, models, width=190)
        pick = partial(controls.select, "cell", choices=lab.names, width=190)
        pick(true, label="True class", store=lambda new: choose(cell=[new, called]))
        pick(called, label="Predicted", store=lambda new: choose(cell=[true, new]))
    places = np.flatnonzero((result.truth == truth) & (result.predicted == guess))
    order = ", surest first" if len(places) > 1 else ""
    say(f"{b(count(len(places), 'row'))} of {b(true)} that {model} calls {b(called)}{order}.")
    if not len(places):
        return
    places = places[np.argsort(-result.log_odds(guess)[places], kind="stable")][:MOST_ROWS]
    numbers = lab.data.picked[places] + 1
    cells = lab.data.X.iloc[numbers - 1, :100].set_axis(numbers)
    # Leading spaces keep these two apart from the user's columns, whose names are trimmed.
    ours = {" ": OPEN, " probability": [chance(row, guess) for row in result.log_proba[places]]}
    shown = pd.concat([pd.DataFrame(ours, numbers), cells], axis=1)
    button = st.column_config.ButtonColumn(
        key="open row", width="small", pinned=True, help="Open this row's worked solution."
    )
    st.dataframe(shown, height=min(260, 38 + 35 * len(shown)), column_config={" ": button}, placeholder="")
    aside(f"“{OPEN}” opens the row on the Predict page, under the naive Bayes model that never saw it.")
    if clicked := st.session_state.get("open row"):
        choose(
            row=int(numbers[clicked["row"]]), query=None, held=True, tan=model == TAN, **{"for": None, "against": None}
        )
        state().views["predict"] = "worked"
        go_to("predict")
