"""The Python that gives the app's answers."""

from typing import Any

import streamlit as st

from nbcore import InputError, scripts
from nbui.lab import Lab
from nbui.params import PAINTED
from nbui.text import aside, heading, note, say
from nbui.uploads import PASTED
from nbui.views.table import file_stem

WRITERS = {"nbcore": scripts.nbcore_script, "scikit-learn": scripts.sklearn_script}


def origin(lab: Lab) -> scripts.Source:
    """Where a script finds the rows: an example, the uploaded file, or the Data page's download."""
    source, target, bins = lab.source, lab.target, lab.data.bins
    if source.original or lab["data"] == PAINTED or source.title == PASTED:
        return scripts.Source(file=f"{file_stem(lab)}.csv", target=target, class_bins=bins)
    if source.example:
        return scripts.Source(lab["data"], dict(source.options), target=target, class_bins=bins)
    return scripts.Source(None, dict(source.options), source.title, target, bins)


def how_to_run(lab: Lab, *others: str) -> None:
    file = origin(lab).file
    files = " and ".join(filter(None, (file, *others)))
    aside(
        "Run a script with the Python that has Naive Bayes Lab; in a clone, that is the one in .venv.",
        files and f"It reads {files} from the folder that you run it in.",
        file not in (None, lab.source.title) and f"The Data page's “Download the table” gives {file}.",
    )


def offer(script: str, stem: str) -> None:
    shape: dict[str, Any] = {"key": stem, "on_click": "ignore", "icon": ":material/download:"}
    st.download_button("Download the script", script, f"{stem}.py", "text/x-python", **shape)


def both_scripts(lab: Lab) -> None:
    say(
        "Each script fits the current model on all the rows, and prints the probabilities of the current query.",
        "“Score a file” has a script for many rows.",
    )
    how_to_run(lab)
    for place, (name, write) in zip(st.columns(2), WRITERS.items(), strict=True):
        with place:
            heading(f"With {name}")
            try:
                script = write(origin(lab), lab.model, lab.query, lab.threshold)
            except InputError as error:
                note(str(error))
            else:
                offer(script, f"naive_bayes_{name.replace('-', '_')}")
                st.code(script, wrap_lines=True)
                aside(name != "nbcore" and f"It needs {name} too: pip install {name}.")
