"""The same answer elsewhere: why another library gives another number, and the Python that gives this one."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from math import isnan, nan
from typing import Any

import numpy as np
import pandas as pd

from nbcore import NaiveBayes
from nbcore.conventions import under_each
from nbcore.export.scripts import Decision, Source, nbcore_script
from nbcore.export.sklearn_script import sklearn_script
from nbcore.messages import message
from nblab.charts import bars
from nblab.charts.style import ACCENT, Palette, keyed
from nblab.documents import (
    Blocks,
    Code,
    Columns,
    Download,
    Figure,
    Group,
    Heading,
    Sentence,
    Table,
    aside,
    b,
    guarded,
    note,
    say,
)
from nblab.formats import listing
from nblab.language import _, translate
from nblab.state.links.params import PAINTED
from nblab.state.study import Study
from nblab.state.study.cache import cached
from nblab.state.study.dataset import Dataset
from nblab.state.study.handover import merged_labels
from nblab.state.study.model_kinds import NAIVE
from nblab.views.predict.answer import undefined
from nblab.views.shared.controls import conventions_picker
from nblab.views.shared.frames import tall

WRITERS: dict[str, Callable[..., str]] = {"nbcore": nbcore_script, "scikit-learn": sklearn_script}


def other_libraries(study: Study) -> Blocks:
    query = study.query
    plain = study.having(classifier=None, em=None).query
    found = _under_each(study.data, plain.model, plain.cells, plain.is_held)
    yield note(
        study.models.kind is not NAIVE
        and _("Each library is asked for its plain naive Bayes, and not for {model}.", model=study.models.kind.name),
        study.models.arguments.get("em") and _("The libraries do not learn from rows without a class."),
        (study.models.kind is not NAIVE or study.models.arguments.get("em"))
        and _("The differences are explained against plain naive Bayes with your other settings."),
    )
    best = query.solution.ranking[0]
    name = study.classes.names[best]
    theirs = {row.library: nan if row.proba is None else float(row.proba[best]) for row in found.itertuples()}
    ours = nan if query.solution.undefined else float(np.exp(query.solution.log_proba[best]))
    if query.solution.undefined:
        yield from undefined(study, query.solution)
    if given := [p for p in theirs.values() if not isnan(p)]:
        yield _range(name, _written(min(given)), _written(max(given)))
    rows = [[row.library, _written(theirs[row.library], row.exact), row.cause] for row in found.itertuples()]
    left = Group([_figure(study, name, {_("your settings"): ours} | theirs), conventions_picker(study)])
    yield Columns([left, Table([_("library"), _("gives"), _("why")], rows)], widths=(2, 3))
    if not study["projector"]:
        yield Table([_("library"), _("how closely we match it")], found[["library", "caveat"]].to_numpy().tolist())


@cached(message("Asking as each library would"))
def _under_each(data: Dataset, model: NaiveBayes, cells: Mapping[str, Any], held: bool) -> pd.DataFrame:
    return under_each(model, cells) if held else under_each(model, cells, data.rows, data.y)


def _written(probability: float, exact: bool = True) -> str:
    if isnan(probability):
        return _("undefined")
    return f"{probability:.4f}" if exact else _("about {probability:.4f}", probability=probability)


def _range(name: str, low: str, high: str) -> Sentence:
    if low == high:
        return say(
            _(
                "With each library's defaults, the probability of {name} is {probability}.",
                name=b(name),
                probability=b(low),
            )
        )
    wording = _(
        "With each library's defaults, the probability of {name} runs from {low} to {high}.",
        name=b(name),
        low=b(low),
        high=b(high),
    )
    return say(wording)


def _figure(study: Study, name: str, answers: Mapping[str, float]) -> Figure:
    values = list(answers.values())
    frame = {_("settings"): [translate(title) for title in answers], _("probability"): values, "_label": keyed(answers)}
    frame |= {
        "_series": ["p"] * len(values),
        "_value": np.nan_to_num(values).tolist(),
        "_text": list(map(_written, values)),
    }
    axis = _("probability of {name}", name=name)
    chart = partial(bars.amounts, palette=Palette(("p",), (ACCENT,)), axis=axis, grouped=False, top=1)
    return Figure(_("The query under each library"), chart, frame, tall(study, len(values), 32))


def origin(study: Study) -> Source:
    """Where a script finds the rows, and how often each counts."""
    weighted = study.source.table.weights is not None
    counting = {"frequency": study.frequency, "row_weights": weighted, "test_split": study["test"]}
    return replace(_place(study), **counting, merged=merged_labels(study))


def decision(study: Study) -> Decision:
    """How a script turns probabilities into a class."""
    return study.classes.costs or study.classes.threshold


def _place(study: Study) -> Source:
    """An example, the uploaded file, or the Data page's download."""
    source = study.source
    target, bins = study.target, study.data.bins
    if source.example and not source.original:
        return Source(study["data"], dict(source.options), target=target, class_bins=bins)
    if source.original or study["data"] == PAINTED or "." not in source.title:
        return Source(file="table.csv", target=target, class_bins=bins)
    return Source(None, dict(source.options), source.title, target, bins)


def how_to_run(study: Study, *others: str) -> Blocks:
    file = origin(study).file
    files = listing(filter(None, (file, *others)))
    yield aside(
        _("Run a script with the Python that has Naive Bayes Lab; in a clone, that is the one in .venv."),
        files and _("It reads {files} from the folder that you run it in.", files=files),
        file not in (None, study.source.title) and _("The Data page's “Download the table” gives {file}.", file=file),
    )


def script_download(script: str, stem: str) -> Download:
    return Download(_("Download the script"), f"{stem}.py", lambda: script)


def both_scripts(study: Study) -> Blocks:
    yield say(
        _("Each script fits the current model on all the rows, and prints the probabilities of the current query."),
        _("“Score a file” has a script for many rows."),
    )
    if study.query.is_held:
        yield note(_("The scripts do not hold out this row's fold, so their answer can differ from the other tabs'."))
    found = study.having(held=None).query.solution
    if found.undefined:
        yield from undefined(study, found)
    yield from how_to_run(study)
    yield Columns(Group(guarded(_script(study, name))) for name in WRITERS)


def _script(study: Study, library: str) -> Blocks:
    yield Heading(_("With {library}", library=library))
    script = WRITERS[library](origin(study), study.model, study.query.cells, decision(study))
    yield script_download(script, f"naive_bayes_{library.replace('-', '_')}")
    yield Code(script)
    if library != "nbcore":
        yield aside(_("It needs {library} too: pip install {library}.", library=library))
