"""Cross-validated scores, as the pages that compare models write them."""

from collections.abc import Mapping
from functools import partial
from math import isfinite

import numpy as np

from nbcore.evaluation.comparison import summary
from nbcore.evaluation.goals import Goal
from nbcore.evaluation.scores import Predictions
from nbcore.messages import message
from nblab.charts import bars
from nblab.charts.style import Palette, keyed
from nblab.documents import Figure, Link, Table, b
from nblab.formats import capital, number, percent
from nblab.language import _
from nblab.state.study import Study
from nblab.state.study.cache import cached
from nblab.state.study.dataset import Dataset
from nblab.state.study.model_kinds import MAJORITY, ModelKind, model_palette
from nblab.views.shared.frames import tall
from nblab.views.shared.goal import floor_name, goal_measure, goal_score

Results = dict[ModelKind, Predictions]

OVERCONFIDENT = 0.03  # how far the mean confidence may pass the accuracy without a remark
MEASURES = {
    "accuracy": message("accuracy"),
    "balanced_accuracy": message("balanced accuracy"),
    "log_loss": message("log loss (lower is better)"),
    "auc": message("AUC"),
}


def results_of(study: Study) -> Results:
    """The held-out predictions of each model that is compared."""
    return {kind: study.held_out.predictions(kind) for kind in study.held_out.compared}


def is_share(measure: str) -> bool:
    return measure in ("accuracy", "balanced_accuracy")


def written(measure: str, score: float) -> str:
    """
    >>> written("accuracy", 0.93), written("log_loss", 0.25), written("log_loss", float("inf"))
    ('93.0%', '0.250', '∞')
    """
    if is_share(measure):
        return percent(score)
    return f"{score:.3f}" if score < 10 else number(score)


def improve_link() -> Link:
    """What follows a diagnosis."""
    return Link(_("Make it better"), "improve", icon="trending_up")


def is_overconfident(result: Predictions) -> bool:
    return result.mean_confidence > result.accuracy + OVERCONFIDENT


def fewer_folds(study: Study, kind: ModelKind) -> str:
    """What to say if a model is scored on fewer folds than the others."""
    folds = study.held_out.folds(kind)
    if not study["folds"] or study.data.split.kind == "time" or folds == max(study["folds"], 2):
        return ""
    return _("To save time, {model} is scored on {n} folds of the same rows.", model=kind.name, n=folds)


def rare_terms(left_out: int) -> str:
    return _(
        "To save time, logistic regression leaves the rarest term at 0.",
        "To save time, logistic regression leaves the {n:,} rarest terms at 0.",
        n=left_out,
    )


def p_value(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.2g}"


@cached()
def summary_of(data: Dataset, result: Predictions) -> dict[str, tuple[float, float]]:
    """Each measure, and its spread over the folds."""
    return summary(result)


def score_table(study: Study, results: Mapping[str, Predictions]) -> Table:
    """A line for each named model, with the best of each measure in bold."""
    summaries = [summary_of(study.data, result) for result in results.values()]
    columns = [_column(measure, [found[measure] for found in summaries]) for measure in MEASURES]
    rows = list(zip(map(capital, results), *columns, strict=True))
    return Table([_("cross-validated"), *MEASURES.values()], rows, title=_("Scores"))


def _column(measure: str, scores: list[tuple[float, float]]) -> list[str]:
    pick = min if measure == "log_loss" else max
    best = pick((score for score, _spread in scores if isfinite(score)), default=None)
    cells = []
    for score, spread in scores:
        text = written(measure, score)
        if best is not None and text == written(measure, best):
            text = b(text)
        cells.append(f"{text} ± {written(measure, spread)}" if isfinite(spread) else text)
    return cells


def accuracy_figure(study: Study, results: Mapping[str, Predictions], palette: Palette) -> Figure:
    """A bar for each named model."""
    names = list(results)
    accuracy = [result.accuracy for result in results.values()]
    frame = {_("model"): names, _("accuracy"): accuracy}
    frame |= {"_series": names, "_label": keyed(names), "_value": [100 * share for share in accuracy]}
    frame["_text"] = [percent(share) for share in accuracy]
    chart = partial(bars.amounts, palette=palette, axis=_("cross-validated accuracy (%)"), grouped=False, top=100)
    return Figure(_("Cross-validated accuracy"), chart, frame, tall(study, len(names), 30))


def goal_figure(study: Study, goal: Goal, results: Results) -> Figure:
    """A bar for each model, by what it is for."""
    names = [floor_name(goal) if kind is MAJORITY else kind.name for kind in results]
    scores = [goal.score(result) for result in results.values()]
    measure = goal_measure(study, goal)
    frame = {_("model"): names, measure: scores, "_series": [kind.name for kind in results], "_label": keyed(names, 30)}
    frame["_value"] = np.nan_to_num(scores) * (1 if goal.costs else 100)
    frame["_text"] = [goal_score(goal, result) for result in results.values()]
    chart = partial(bars.amounts, palette=model_palette(results), axis=measure, grouped=False)
    return Figure(capital(_("cross-validated {measure}", measure=measure)), chart, frame, tall(study, len(names), 30))
