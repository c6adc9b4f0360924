"""The errors: confusion matrices, and the rows in each cell."""

import json
from functools import partial

import numpy as np
import pandas as pd

from nbcore.evaluation.scores import Predictions
from nblab.charts import diagrams
from nblab.charts.style import keyed
from nblab.documents import Blocks, Columns, DataTable, Figure, Row, aside, b, say
from nblab.formats import capital, chance, number, percent
from nblab.language import _
from nblab.state.links.choices import PAGE, Changes
from nblab.state.study import Study
from nblab.state.study.model_kinds import ModelKind
from nblab.views.compare.scores import model_in_view, model_picker
from nblab.views.shared import controls
from nblab.views.shared.scores import results_of

MAX_ERROR_ROWS = 1000
MAX_ERROR_COLUMNS = 100
Cell = tuple[int, int]  # a true class and a predicted one


def errors(study: Study) -> Blocks:
    """Each model's confusion matrix; a click on a cell lists its rows."""
    kind = model_in_view(study)
    ours = study.classes.decided(kind, study.held_out.predictions(kind))
    confusion = ours.confusion()
    wrong = confusion * (1 - np.eye(len(confusion), dtype=int))
    cell = _cell_in_view(study, wrong)
    yield say(
        _(
            "In cross-validation, {model} gets {wrong} of {rows} rows wrong.",
            model=kind.name,
            wrong=b(number(wrong.sum(), 6)),
            rows=number(confusion.sum(), 6),
        ),
        _rule(study, ours),
        _("Click a cell to list its rows."),
    )
    results = results_of(study)
    matrices = [
        _matrix(study, each, study.classes.decided(each, result), cell if each is kind else None)
        for each, result in results.items()
    ]
    across = 3 if len(study.classes.shown) <= 5 and len(matrices) != 4 else 2
    for start in range(0, len(matrices), across):
        yield Columns(matrices[start : start + across])
    yield Row([model_picker(kind, list(results)), *_cell_pickers(study, cell)])
    yield from _rows(study, kind, ours, cell)


def _rule(study: Study, result: Predictions) -> str:
    if result.costs:
        return _("Each row is called the class of least expected cost, by your costs.")
    if not result.threshold:
        return ""
    k, threshold = result.threshold
    return _("That is at your threshold of {threshold:g} for {name}.", threshold=threshold, name=study.classes.names[k])


def _cell_in_view(study: Study, wrong: np.ndarray) -> Cell:
    """The chosen cell, or else the commonest error."""
    names = study.classes.names
    chosen = [names.index(name) for name in study["cell"] or () if name in names]
    truth, guess = chosen if len(chosen) == 2 else divmod(int(wrong.argmax()), len(wrong))
    return truth, guess


def _matrix(study: Study, kind: ModelKind, result: Predictions, picked: Cell | None) -> Figure:
    shown = study.classes.shown
    names = np.array(study.classes.names, dtype=object)
    table = result.confusion()
    truth, guess = (index.ravel() for index in np.meshgrid(shown, shown, indexing="ij"))
    rows = table[truth, guess]
    frame = {_("true class"): names[truth], _("predicted"): names[guess], _("rows"): rows}
    frame |= {
        "_row": keyed(names[truth], 14),
        "_label": keyed(names[guess], 14),
        "_shade": rows / table.sum(axis=1)[truth].clip(1e-300),
        "_text": [number(n) if n or len(shown) < 5 else "" for n in rows],
        "_key": [json.dumps(pair) for pair in zip(names[truth], names[guess], strict=True)],
        "_picked": [pair == picked for pair in zip(truth.tolist(), guess.tolist(), strict=True)],
    }
    tilted = sum(len(names[k]) + 2 for k in shown) > 32
    return Figure(
        _("Confusion of {model}", model=kind.name),
        partial(diagrams.heat, x=_("predicted"), y=_("true class"), pick=True, tilted=tilted),
        frame,
        (165 if tilted else 115) + max(90, 24 * len(shown)),
        caption=_("{model}: {accuracy}", model=capital(kind.name), accuracy=percent(result.accuracy)),
        on_pick=lambda mark: {"model": kind.id, "cell": json.loads(mark["_key"])},
    )


def _cell_pickers(study: Study, cell: Cell) -> Blocks:
    names = study.classes.names
    true, called = (names[k] for k in cell)
    pick = partial(controls.select, "cell", options=names, width=190)
    yield pick(true, label=_("True class"), store=lambda new: {"cell": [new, called]})
    yield pick(called, label=_("Predicted"), store=lambda new: {"cell": [true, new]})


def _rows(study: Study, kind: ModelKind, result: Predictions, cell: Cell) -> Blocks:
    truth, guess = cell
    places = np.flatnonzero((result.truth == truth) & (result.predicted == guess))
    yield say(
        _(
            "There is {n:,} row of {true} that {model} calls {called}.",
            "There are {n:,} rows of {true} that {model} calls {called}.",
            n=len(places),
            true=b(study.classes.names[truth]),
            called=b(study.classes.names[guess]),
            model=kind.name,
        ),
        len(places) > 1 and _("The surest come first."),
        len(places) > MAX_ERROR_ROWS and _("The first {most:,} are listed.", most=MAX_ERROR_ROWS),
    )
    if not len(places):
        return
    places = places[np.argsort(-result[places].log_odds(guess), kind="stable")][:MAX_ERROR_ROWS]
    numbers = study.data.picked[places] + 1
    cells = study.data.X.iloc[numbers - 1, :MAX_ERROR_COLUMNS].to_numpy(dtype=object)
    listed = pd.DataFrame(cells, numbers, study.data.columns[:MAX_ERROR_COLUMNS]).infer_objects()
    # A leading space keeps it apart from the user's columns, whose names are trimmed.
    listed.insert(0, " " + _("probability"), [chance(row, guess) for row in result.log_proba[places]])

    def explain(position: int) -> Changes:
        query = {"row": int(numbers[position]), "query": None, "held": True, "for": None, "against": None}
        return {PAGE: "predict", "model": kind.id, **query}

    height = min(260, 38 + 35 * len(listed))
    yield DataTable(_("Rows in the cell"), listed, height, action=_("Why?"), on_pick=explain)
    yield aside(_("“Why?” opens the row on the Predict page, under {model} fitted without its fold.", model=kind.name))
