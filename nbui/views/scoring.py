"""Predictions for the rows of a second file."""

from functools import partial
from typing import Any

import streamlit as st

from nbcore import InputError, read_table, scripts
from nbcore.scoring import Scored, score_table
from nbcore.scoring.matching import repeated_rows
from nbcore.tables import OPTIONS, Table
from nbui import controls, uploads
from nbui.draw import offer
from nbui.formats import count, number, percent
from nbui.lab import Lab
from nbui.memo import Memo
from nbui.state import state
from nbui.text import aside, b, fold, note, say
from nbui.views import python

PREVIEW = 1000


def second_file(lab: Lab) -> None:
    own = state().own

    def take() -> None:
        if file := st.session_state["second file"]:
            own["second"] = uploads.Arrival(file.name, file.getvalue())
            own["scored"] = Memo(1)
        else:
            own.pop("second", None)

    about = "Columns are matched by name. If the file has the class column, the predictions are scored too."
    given = st.file_uploader("New rows to classify", key="second file", on_change=take, help=about)
    if not (second := own.get("second")):
        say(f"Upload rows with the columns of {b(lab.source.title)}, and download them with a prediction for each.")
        return
    aside(not given and f"{second.name} is still in use. Upload another file to replace it.")
    try:
        with lab.busy("Reading the file"):
            second.table = second.table or read_table(second.content, **second.options)
        _results(lab, second, second.table)
        asked = None
    except InputError as error:
        note(f"“{second.name}” was not scored. {error}", kind="problem")
        asked = error.option if error.option in OPTIONS else None

    def reread(options: dict[str, Any]) -> None:
        own["second"] = uploads.Arrival(second.name, second.content, options)

    def guesses() -> None:
        shown = dict.fromkeys([asked] if asked else []) | (second.table.options if second.table else {})
        with controls.row():
            uploads.overrides(shown | second.options, second.options, second.table, reread, "second")

    if asked:
        guesses()
    else:
        fold("How the file was read", guesses)


def _results(lab: Lab, second: uploads.Arrival, table: Table) -> None:
    if len(lab.names) == 2:
        controls.slider(lab, "threshold", width=300)
        aside(
            f"A row is called {lab.names[lab.sought]} when its probability is at least {lab['threshold']:g}.",
            "The Compare page helps to choose.",
        )
    frame, model, memo = table.frame, lab.model, state().own["scored"]
    score = partial(score_table, model, frame, lab.target, lab.data.edges, lab.threshold)
    scored = memo.get("rows", (table, model, lab.threshold), score)
    result = scored.predictions
    say(
        f"{b(count(len(frame), 'row'))} of {second.name} were classified.",
        result
        and f"Against their own classes, accuracy is {b(percent(result.accuracy))}, "
        f"balanced accuracy {b(percent(result.balanced_accuracy))} and log loss {b(number(result.log_loss, 3))}.",
    )
    with controls.row():
        offer("Download the predictions", scored.frame, "predictions", type="primary")
        _script(lab, second, scored)
    repeats = partial(repeated_rows, lab.source.frame, frame, scored.matched)
    if result and (seen := memo.get("repeats", (table, lab.source), repeats)) > len(frame) / 2:
        note(f"{seen:,} of these rows are also training rows, so the score may be optimistic.", kind="warning")
    note(*table.notes, *scored.notes)
    preview = scored.frame.head(PREVIEW)[[*scored.frame.columns[frame.shape[1] :], *frame.columns[:100]]]
    st.dataframe(preview, hide_index=True, height=280, placeholder="")


def _script(lab: Lab, second: uploads.Arrival, scored: Scored) -> None:
    def write() -> str | InputError:
        new = scripts.Source(file=second.name, options=second.options)
        try:
            return scripts.scoring_script(python.origin(lab), lab.model, new, scored, lab.threshold)
        except InputError as error:  # kept too, since finding it out predicts the whole file
            return error.with_traceback(None)

    script = state().own["scored"].get("script", scored, write)
    if isinstance(script, InputError):
        aside(str(script))
    else:
        python.offer(script, "score_file")
        python.how_to_run(lab, second.name)
