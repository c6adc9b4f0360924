"""Breaking the assumption: the same evidence, several times."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from nbcore import InputError, cross_validate
from nbcore.arrays import sample_every_class
from nbcore.evaluation.copies import Copied
from nbcore.evaluation.folds import Progress
from nbcore.kinds import Kind
from nbcore.rows import Rows
from nbui import controls
from nbui.charts import lines
from nbui.charts.style import LOGISTIC, NAIVE, Palette
from nbui.draw import draw
from nbui.formats import number, percent
from nbui.lab import Lab
from nbui.text import aside, b, heading, note, say
from nbui.views import calibration, held_out
from nbui.views.parts import MAIN

EVERY = "(every column)"
TIMES = range(1, 11)
COPY_WORDS = 300
COPY_CELLS = 20_000  # rows × features in the copying experiment


def copied_columns(lab: Lab) -> tuple[str, list[str]]:
    choice = lab.pick("copy", [EVERY, *lab.features], EVERY if len(lab.features) <= 8 else lab.features[0])
    return choice, lab.features if choice == EVERY else [choice]


def copy_trials(lab: Lab, model: str) -> list[dict[str, Any]]:
    """For each number of copies: held-out predictions, the copies' joint weight, and the query's probabilities."""
    star, (rows, y), columns, (k, j) = lab.star, lab.data.sample, copied_columns(lab)[1], lab.two_classes()
    estimator = held_out.naive(star) if model == NAIVE else held_out.rival(lab)
    if star.counted.settings_.text:  # ten copies of a whole vocabulary would take minutes
        estimator.set_params(max_words=min(lab["max_words"] or COPY_WORDS, COPY_WORDS))
    width = COPY_WORDS if star.counted.settings_.text else len(lab.features)
    kept = sample_every_class(y.codes, max(600, COPY_CELLS // width))

    def work(progress: Progress) -> list[dict[str, Any]]:
        trials = []
        for times in TIMES:
            copied = Copied.of(rows.take(kept), columns, times)
            fresh = copied.model(estimator, star.counted.settings_)
            progress((times - 1) / len(TIMES))
            result = cross_validate(fresh, copied.rows, y[kept], 5, lab["seed"])
            whole = fresh.fit(copied.rows, y[kept])
            try:
                push = copied.push(whole, columns, k, j)
            except InputError:  # no linear form
                push = np.nan
            proba = whole.predict_proba(Rows.one(copied.spread(lab.query), copied.rows.names))[0]
            trials.append({"times": times, "result": result, "weight": push, "proba": proba})
        return trials

    return lab.tracked("copies", [repr(estimator), columns, k, j, lab["seed"], lab.query], work, f"Copying for {model}")


def experiment(lab: Lab) -> None:
    choice, times = copied_columns(lab)[0], lab["copies"]
    with controls.row():
        controls.select("copy", choice, [EVERY, *lab.features], width=240)
        controls.slider(lab, "copies", width=380)
    trials = {model: copy_trials(lab, model) for model in (NAIVE, LOGISTIC)}
    best = int(trials[NAIVE][0]["proba"].argmax())
    moves = [" to ".join(b(f"{found[i]['proba'][best]:.3f}") for i in (0, times - 1)) for found in trials.values()]
    say(
        f"With {b(choice.strip('()') if choice == EVERY else choice)} present "
        f"{b(['once', 'twice'][times - 1] if times < 3 else f'{times} times')}, "
        f"naive Bayes takes the query's p({lab.names[best]}) from {moves[0]}; logistic regression takes it "
        f"from {moves[1]}."
    )
    frame = pd.DataFrame(
        [
            (model, t["times"], t["proba"][best], t["result"].accuracy, t["weight"])
            for model, found in trials.items()
            for t in found
        ],
        columns=["model", "times present", "confidence", "accuracy", "weight"],
    )
    first, second, third = st.columns(3)
    for place, title, measure in ((first, "Confidence", "confidence"), (third, "Weight of all the copies", "weight")):
        rows = frame[np.isfinite(frame[measure])]
        rows = rows.assign(_x=rows["times present"], _y=rows[measure], _series=rows["model"])
        switch = lab.data.kinds.get(choice) == Kind.TWO_LEVELS
        weight_axis = "sum of their weights" if switch else "spread of their part of the log-odds"
        y = f"the query's p({lab.names[best]})" if measure == "confidence" else weight_axis
        chart = partial(
            lines.curves,
            x="times present",
            y=y,
            x_scale=(("domain", (1, 10)), ("ticks", tuple(TIMES))),
            y_scale=(("zero", measure == "weight"),),
            palette=Palette.of_models(trials),
            dots=True,
        )
        with place:
            heading(title)
            draw(chart, title, rows, MAIN - 80, {"marks": rows[rows["times present"] == times]})
    with second:
        heading("Calibration")
        calibration.reliability({model: found[times - 1]["result"] for model, found in trials.items()}, MAIN - 80)
    if not np.isfinite(weight := trials[NAIVE][0]["weight"]):
        note(f"Naive Bayes's weight is {number(weight)} under these settings, so it has no curve.")
    now = frame[frame["times present"] == times]
    aside(
        f"Held-out accuracy is now {' and '.join(map(percent, now['accuracy']))},",
        f"on five folds of {len(trials[NAIVE][0]['result'].truth):,} rows.",
        "Naive Bayes counts each copy afresh; logistic regression shares one weight among them.",
        lab.counted.settings_.text and f"A text keeps its {COPY_WORDS} commonest words here.",
    )
