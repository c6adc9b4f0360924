"""Each row's log-odds under one model against the other's, so that all features count."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from nbcore.coded.rows import Rows
from nbcore.inspection.weights import Agreement, log_odds
from nbcore.utils.arrays import Floats, Ints, sample_rows
from nblab.charts.plane import Side, plane
from nblab.documents import Blocks, Figure, Legend, Row, Sentence, aside, b, say
from nblab.formats import number, percent
from nblab.language import _
from nblab.state.study import Study
from nblab.state.study.cache import cached
from nblab.state.study.dataset import Dataset
from nblab.state.study.model_kinds import LOGISTIC
from nblab.views.boundary.refitted import model_options
from nblab.views.shared import controls
from nblab.views.shared.frames import MAIN, of_shown

MAX_SCATTER_ROWS = 1200


def options(study: Study) -> Blocks:
    yield Row([*controls.class_pair(study, *study.classes.pair()), *model_options(study)])


def all_features(study: Study) -> Blocks:
    k, j = study.classes.pair()
    positions, rows = _of_two_classes(study.data, k, j)
    ours = log_odds(study.model, rows, k, j)
    theirs = log_odds(study.models.logistic, rows, k, j)
    figure = _figure(study, positions, ours, theirs)
    undefined = int(np.isnan(ours).sum())
    yield _headline(study, Agreement.of(ours, theirs))
    yield Legend(study.classes.palette.only(study.classes.series[[k, j]]))
    yield figure
    yield aside(
        _("The dashed lines are the two boundaries. The models disagree in the upper left and the lower right."),
        np.isinf(ours).any() and _("Log-odds of −∞ and +∞ are drawn at the edges."),
        undefined
        and _(
            "{n:,} row rules out both classes: its log-odds are undefined, and it is drawn at 0.",
            "{n:,} rows rule out both classes: their log-odds are undefined, and they are drawn at 0.",
            n=undefined,
        ),
    )


@cached()
def _of_two_classes(data: Dataset, k: int, j: int) -> tuple[Ints, Rows]:
    """Rows of the sample, and their positions in it."""
    rows, y = data.sample
    positions = np.flatnonzero(np.isin(y.codes, (k, j)))
    positions = positions[sample_rows(len(positions), MAX_SCATTER_ROWS)]
    return positions, rows.take(positions)


def _headline(study: Study, found: Agreement) -> Sentence:
    first, second = (b(study.classes.names[k]) for k in study.classes.pair())
    if not found.rows:
        return say(_("Every row rules out both {first} and {second}.", first=first, second=second))
    return say(
        _(
            "With every feature, {model} and logistic regression pick the same side on {share} of {rows:,} rows "
            "of {first} and {second}.",
            model=study.models.kind.name,
            share=b(percent(found.same_side / found.rows)),
            rows=found.rows,
            first=first,
            second=second,
        ),
        _(
            "The median size of their log-odds is {ours} against {theirs}.",
            ours=b(number(found.first_size, 3)),
            theirs=b(number(found.second_size, 3)),
        ),
    )


def _figure(study: Study, positions: Ints, ours: Floats, theirs: Floats) -> Figure:
    k, j = study.classes.pair()
    model = study.models.kind.name
    edge = 1.15 * np.abs(ours[np.isfinite(ours)]).max(initial=1)
    x = np.nan_to_num(ours, posinf=edge, neginf=-edge)
    frame: dict[str, Any] = {"k": study.data.sample[1].codes[positions], _("row"): study.data.picked[positions] + 1}
    frame |= {model: ours, LOGISTIC.name: theirs, "_x": x, "_y": theirs, "_size": 40}
    guides = {"_x": [0, x.min()], "_x2": [0, x.max()], "_y": [theirs.min(), 0], "_y2": [theirs.max(), 0]}
    across = Side(_("log-odds of {name} under {model}", name=study.classes.names[k], model=model))
    up = Side(_("log-odds under {model}", model=LOGISTIC.name))
    chart = partial(plane, palette=study.classes.palette, x=across, y=up)
    rows = of_shown(study, pd.DataFrame(frame), [k, j])
    return Figure(_("Log-odds under both models"), chart, rows, MAIN - 30, {"guides": guides})
