"""Which rows to act on: the top so many, or those from a threshold on; and how much of a class that finds."""

from functools import partial

import numpy as np
import pandas as pd

from nbcore.evaluation import scores
from nbcore.evaluation.goals import Goal, gains_curve
from nbcore.messages import message
from nblab.charts import lines
from nblab.documents import Blocks, Button, Columns, Figure, NumberBox, Row, Table, aside, b, say
from nblab.formats import capital, number, percent
from nblab.language import _, translate
from nblab.state.links.choices import Changes
from nblab.state.links.params import PARAMS
from nblab.state.study import Study
from nblab.state.study.model_kinds import LOGISTIC, model_palette
from nblab.views.shared import controls
from nblab.views.shared.frames import MAIN
from nblab.views.shared.goal import standing
from nblab.views.shared.scores import Results, results_of

RATES = {"recall": message("recall"), "false_rate": message("false positive rate"), "precision": message("precision")}
POINTS = 150  # of a curve
SHARES: lines.Scale = (*lines.UNIT, ("format", ".0%"))


def limits(study: Study) -> Blocks:
    """What the decision achieves, and the controls that set it. Each takes the place of the others."""
    classes, kind = study.classes, study.models.kind
    goal = classes.goal or Goal(classes.sought, classes.flagged)
    yield say(*standing(study, goal, study.held_out.predictions))
    best = scores.balanced_threshold(study.held_out.predictions(kind), goal.k)
    balance = Button(
        _("Balance the classes: {threshold:g}", threshold=best),
        _deciding(threshold=best),
        disabled=not classes.costs and best == classes.cut(kind),
        help=_("The threshold that gives {model} its best balanced accuracy on these rows.", model=kind.name),
        key="balance",
    )
    find = controls.select("find", classes.names[goal.k], classes.names, width=150)
    threshold = controls.slider(
        study, "threshold", value=classes.cut(kind), store=lambda new: _deciding(threshold=new), width=240
    )
    yield Row([find, _cases_box(study), threshold, balance])


def _deciding(**limit: float | None) -> Changes:
    return dict.fromkeys(("top", "threshold", "costs", "measure")) | limit


def _cases_box(study: Study) -> NumberBox:
    total = study.data.labelled
    return NumberBox(
        label=_("Cases you can act on, of {n:,}", n=total),
        help=PARAMS["top"].help,
        value=round(study["top"] * total) if "top" in study.choices else None,
        store=lambda cases: _deciding(top=None if cases is None else round(cases / total, len(str(total)) + 1)),
        low=0,
        high=total,
        whole=True,
        placeholder=_("no limit"),
        width=230,
    )


def gains(study: Study) -> Blocks:
    """The gains chart, and what the rule in use does."""
    classes = study.classes
    kinds = (study.models.kind, LOGISTIC)
    across, up = _("share of the rows flagged"), _("share of {name} found", name=classes.names[classes.sought])

    def drawn(shares: np.ndarray) -> pd.DataFrame:
        names = np.repeat([kind.name for kind in kinds], len(shares))
        x = np.tile(shares, len(kinds))
        y = np.concatenate([gains_curve(study.held_out.predictions(kind), classes.sought, shares) for kind in kinds])
        return pd.DataFrame({_("model"): names, across: x, up: y, "_x": x, "_y": y, "_series": names})

    chart = partial(
        lines.curves, palette=model_palette(kinds), x=across, y=up, x_scale=SHARES, y_scale=SHARES, diagonal=True
    )
    rule = {"_x": [classes.flagged], "_text": [_("top {share}", share=percent(classes.flagged))], "_level": [-1]}
    more = {"marks": drawn(np.array([classes.flagged])), "rules": rule}
    yield Figure(_("Gains chart"), chart, drawn(np.linspace(0, 1, 101)), MAIN - 90, more)
    yield aside(_("The diagonal is chance."), *_rule_in_use(study))


def _rule_in_use(study: Study) -> list[str]:
    if study.classes.costs:
        return [_("You have set costs, and they decide in place of a threshold.")]
    if len(study.classes.names) > 2:
        return [_("With more than two classes, only costs change the class that a row is given.")]
    final = study.classes.threshold
    if not final or final[1] == study.classes.cut(study.models.kind):
        return [_outcome(study), _("This threshold decides on every page, in scored files and in saved models.")]
    own = _(
        "The final model has learnt from every period, and needs a threshold of {threshold:g} to flag as many.",
        threshold=final[1],
    )
    return [_outcome(study), own]


def _outcome(study: Study) -> str:
    classes, kind = study.classes, study.models.kind
    point = scores.at_threshold(study.held_out.predictions(kind), classes.sought, classes.cut(kind))
    fields = {"threshold": classes.cut(kind), "model": kind.name, "name": b(classes.names[classes.sought])}
    if not point["flagged"]:
        return _("In cross-validation, at {threshold:g} {model} flags no row as {name}.", **fields)
    return _(
        "In cross-validation, at {threshold:g} {model} flags {share} of the rows and finds {recall} of {name}; "
        "{precision} of its flags are right.",
        share=percent(point["flagged"]),
        recall=b(percent(point["recall"])),
        precision=b(percent(point["precision"])),
        **fields,
    )


def curves(study: Study) -> Blocks:
    """The ROC and precision-recall curves of one class, with a ring at each model's threshold."""
    k = study.classes.sought
    results = results_of(study)
    points = pd.DataFrame([scores.at_threshold(result, k, study.classes.cut(each)) for each, result in results.items()])
    points["model"] = [each.name for each in results]
    sweeps = pd.concat([scores.sweep(result, k, POINTS).assign(model=each.name) for each, result in results.items()])
    figure = partial(_figure, results, sweeps, points)
    yield Columns(
        [figure(_("ROC curve"), "false_rate", "recall"), figure(_("Precision-recall curve"), "recall", "precision")]
    )
    yield _table(points)
    yield aside(*_rule_in_use(study))


def _figure(results: Results, sweeps: pd.DataFrame, points: pd.DataFrame, title: str, x: str, y: str) -> Figure:
    across, up = translate(RATES[x]), translate(RATES[y])

    def drawn(frame: pd.DataFrame) -> pd.DataFrame:
        frame = frame.dropna(subset=[x, y])
        tips = {_("model"): frame["model"], across: frame[x], up: frame[y]}
        return pd.DataFrame(tips | {"_x": frame[x], "_y": frame[y], "_series": frame["model"]})

    chart = partial(
        lines.curves,
        palette=model_palette(results),
        x=across,
        y=up,
        x_scale=lines.UNIT,
        y_scale=lines.UNIT,
        diagonal=x == "false_rate",
    )
    rings = drawn(points)  # precision is undefined where nothing is flagged
    return Figure(title, chart, drawn(sweeps), MAIN - 90, {"marks": rings} if len(rings) else {})


def _table(points: pd.DataFrame) -> Table:
    head = [_("at the rings"), _("found"), _("missed"), _("false alarms"), _("recall"), _("precision"), _("accuracy")]
    rows = [
        [
            capital(point["model"]),
            *(number(point[count], 6) for count in ("hits", "misses", "false_alarms")),
            *(percent(point[rate]) for rate in ("recall", "precision", "accuracy")),
        ]
        for point in points.to_dict("records")
    ]
    return Table(head, rows, title=_("At the threshold"))
