"""What every verdict rests on: the visitor's goal, how rows are held out, and whether a column is known in time."""

from collections.abc import Callable, Iterable
from typing import Any

import pandas as pd

from nbcore.coded.kinds import Kind
from nbcore.evaluation.goals import Goal
from nbcore.evaluation.scores import Predictions
from nbcore.evaluation.splits import holds_dates
from nbcore.factors import IGNORE
from nbcore.messages import message, quoted
from nbcore.tuning import column_worth
from nblab.documents import Blocks, Button, Link, Row, Select, b, note
from nblab.formats import capital, number, percent
from nblab.language import _
from nblab.state.links.choices import Changes
from nblab.state.study import Study
from nblab.state.study.cache import cached, progress
from nblab.state.study.dataset import Dataset
from nblab.state.study.model_kinds import LOGISTIC, MAJORITY, NAIVE, ModelKind
from nblab.views.shared import controls

WORTH_FOLDS = 5
DEVIATIONS = 1.96  # of a 95% interval
LEAST_RIVALS = 2  # columns that a dominant one must outweigh
MAX_SPLIT_COLUMNS = 100


def goal_score(goal: Goal, result: Predictions) -> str:
    score = goal.score(result)
    return number(score, 3) if goal.costs else percent(score)


def goal_measure(study: Study, goal: Goal) -> str:
    """The name of its score."""
    if goal.costs:
        return _("cost of a row")
    name = quoted(study.classes.names[goal.k])
    return _("share of all {name} found in the top {share}", name=name, share=percent(goal.share))


def standing(study: Study, goal: Goal, predictions: Callable[[ModelKind], Predictions]) -> list[str]:
    """The chosen model by the goal, beside logistic regression and chance."""
    kind = study.models.kind
    ours, logistic = predictions(kind), predictions(LOGISTIC)
    fields = {"model": kind.name, "score": b(goal_score(goal, ours))}
    if goal.costs:
        saving = goal.costs.saving(ours.log_proba, ours.truth, ours.weights)
        return [
            _("On rows that it had not seen, the decisions of {model} cost {score} a row.", **fields),
            _(
                "Always saying {name}, the cheapest single answer, costs {cost}.",
                name=quoted(saving.single_class),
                cost=number(saving.single, 3),
            ),
            _("Logistic regression, the usual alternative, costs {cost}.", cost=goal_score(goal, logistic)),
        ]
    return [
        _(
            "Flag the top {share} of unseen rows, and {model} finds {score} of {name}.",
            share=b(percent(goal.share)),
            name=b(study.classes.names[goal.k]),
            **fields,
        ),
        _(
            "Logistic regression finds {logistic}, and chance {chance}.",
            logistic=goal_score(goal, logistic),
            chance=percent(goal.share),
        ),
    ]


def floor_name(goal: Goal | None) -> str:
    """What a model without columns comes to. With costs, it need not answer with the majority class."""
    if not goal:
        return MAJORITY.name
    return _("the cheapest single answer") if goal.costs else _("chance")


def verdicts(
    goal: Goal, predictions: Callable[[ModelKind], Predictions], pairs: Iterable[tuple[ModelKind, ModelKind]]
) -> list[str]:
    """Whether the first of each pair is ahead of the second by more than the noise."""

    def verdict(kind: ModelKind, rival: ModelKind) -> str:
        names = {"model": kind.name, "rival": floor_name(goal) if rival is MAJORITY else rival.name}
        lead = goal.lead(predictions(kind), predictions(rival))
        if lead > 0:
            return _("{model} is clearly better than {rival}.", **names)
        if lead < 0:
            return _("{model} is clearly worse than {rival}.", **names)
        return _("these rows do not tell {model} from {rival}.", **names)

    first, *others = (verdict(*pair) for pair in pairs)
    return [_("By that measure, {verdict}", verdict=first), *map(capital, others)]


def rule_in_force(study: Study) -> str:
    """What to say under a table of scores, if rows are not simply given their most probable class."""
    if study.classes.costs:
        return _("The fitted models call each row by your costs, which can lower their accuracy.")
    if study.classes.threshold:
        return _("The fitted models flag rows by your limit, which can lower their accuracy.")
    return ""


def questions(study: Study) -> Blocks:
    """Each is asked of a visitor's own table, until it is answered."""
    if study.source.example:
        return
    if column := dominant_column(study):
        leave_out = controls.family_button(_("No, leave it out"), {column: IGNORE})
        keep = Button(_("Yes, it is known"), {"known": [*(study["known"] or ()), column]})
        yield Row([note(known_in_time(column), role="warning"), leave_out, keep], "question")
    classes = study.classes
    if classes.goal and not classes.has_limit and "measure" not in study.choices:
        name = classes.names[classes.goal.k]
        rare = _("{name} is rare. If you want to find it, what limits you?", name=b(name))
        answers = [
            Link(_("A number of cases"), "improve", {"view": "decision", "top": round(classes.goal.share, 4)}),
            Link(_("The costs of errors"), "improve", {"view": "costs"}),
            Button(_("Both classes matter alike"), {"measure": "log_loss"}),
        ]
        yield Row([note(rare), *answers], "question")


def known_in_time(column: str) -> str:
    return _(
        "{column} adds more than all the other columns together. Is it known before the outcome?", column=b(column)
    )


def dominant_column(study: Study) -> str | None:
    """A column that carries most of the answer, as one does that is filled in after the outcome."""
    if not study.is_quick or len(study.features.in_table_order) <= LEAST_RIVALS:
        return None
    worth = worth_of(study, NAIVE)
    best, others = worth.iloc[0], worth["worth"].iloc[1:]
    is_dominant = best["worth"] > max(others.clip(lower=0).sum(), DEVIATIONS * best["error"])
    is_settled = best.name in (study["known"] or ()) or study.data.kinds[best.name] is Kind.TEXT
    return best.name if is_dominant and not is_settled else None


def worth_of(study: Study, kind: ModelKind) -> pd.DataFrame:
    """What each column adds in cross-validation, the most useful first."""
    return _worth(study.data, study.held_out.unfitted(kind), study["seed"])


@cached(message("Blanking each column"))
def _worth(data: Dataset, model: Any, seed: int) -> pd.DataFrame:
    return column_worth(model, *data.sample, data.folds(WORTH_FOLDS, seed), seed, progress)


def split_picker(study: Study) -> Select:
    """Random folds, a time column or a group column, in place of the split that the rows call for."""
    data = study.data
    columns = [] if data.rows.is_sparse else data.rows.names[:MAX_SPLIT_COLUMNS]
    dates = [name for name in columns if holds_dates(data.rows, name)]
    numbers = [name for name in columns if data.frame[name].dtype.kind in "iuf"]
    options = {"": _("as the rows call for"), "random": _("at random")}
    for name in filter(None, [study["time"], *dates, *numbers]):
        options[f"time:{name}"] = _("forwards by {column}", column=name)
    for name in filter(None, [study["group"], *columns]):
        options[f"group:{name}"] = _("in groups by {column}", column=name)

    def store(option: str) -> Changes:
        param, _colon, name = option.partition(":")
        chosen = {param: name} if name else {"random_folds": param == "random"}
        return dict.fromkeys(("random_folds", "time", "group", "tested")) | chosen

    named = next((f"{param}:{study[param]}" for param in ("group", "time") if study[param]), "")
    value = "random" if study["random_folds"] else named
    return Select(label=_("Hold rows out"), value=value, options=options, store=store, width=240)
