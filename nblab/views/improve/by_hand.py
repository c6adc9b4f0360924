"""Settings to try by hand: each α, and each family that can model words."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from nbcore import InputError
from nbcore.coded.kinds import Kind
from nbcore.evaluation.comparison import SIGNIFICANT, mcnemar_test
from nbcore.evaluation.smoothing import BestAlpha, best_alpha
from nbcore.factors import FAMILIES, FAMILY_LABELS
from nbcore.factors.plan import GUESS
from nbcore.inspection.features import text_columns
from nblab.charts import lines
from nblab.charts.style import Palette
from nblab.documents import Blocks, Button, Columns, Figure, Row, aside, b, note, say
from nblab.formats import capital, percent
from nblab.language import _, translate
from nblab.state.links.params import ALPHAS
from nblab.state.study import Study
from nblab.state.study.model_kinds import NAIVE, ModelKind, model_palette
from nblab.views.shared.frames import MAIN
from nblab.views.shared.scores import accuracy_figure, score_table, written

TRIED = ALPHAS[1:]  # a log axis has no 0


def alpha_search(study: Study) -> Blocks:
    """Log loss and accuracy at each α, and the best α if there is one."""
    kind = study.models.kind
    now, is_tuned = study.model.settings_.alpha, study.models.chooses_alpha
    if not study.models.is_counted:
        yield note(
            _("Each α would mean running EM afresh, so plain naive Bayes is shown without it.")
            if study.models.arguments.get("em")
            else _("Each α would mean fitting {model} afresh, so plain naive Bayes is shown.", model=kind.name)
        )
        study = study.having(classifier=NAIVE.id, em=None)
        kind = NAIVE
    scores = study.held_out.at_each(TRIED, kind)
    best = best_alpha(scores)
    yield from _verdict(scores, best, now, is_tuned)
    figure = partial(_alpha_figure, now, kind, scores, best)
    yield Columns(
        [
            figure("log_loss", _("Log loss against α"), _("cross-validated log loss")),
            figure("accuracy", _("Accuracy against α"), _("cross-validated accuracy")),
        ]
    )
    if best.outcome == "inside":
        yield note(_("The best score is optimistic, since these same folds chose it."))
    yield aside(
        _("Log loss decides, since a huge α can raise accuracy merely by falling back on the majority class."),
        _("It leaves out any row whose class its fold lacks."),
        not study["folds"] and study.data.split.kind != "time" and _("Ten folds are used here."),
    )


def _verdict(scores: pd.DataFrame, best: BestAlpha, now: float, is_tuned: bool) -> Blocks:
    alpha = b(f"α = {best.alpha:g}")
    at_best = scores.set_index("alpha").loc[best.alpha]
    loss = written("log_loss", at_best["log_loss"])
    if best.outcome == "inside":
        sentence = _(
            "The cross-validated log loss is lowest at {alpha}: {loss}, with an accuracy of {accuracy}.",
            alpha=alpha,
            loss=b(loss),
            accuracy=percent(at_best["accuracy"]),
        )
        if is_tuned:
            yield say(sentence, _("The tuned model chooses its own α, with its weights."))
            return
        in_use = now == best.alpha
        use = _("Use α = {alpha:g}", alpha=best.alpha)
        yield Row([say(sentence), Button(use, {"alpha": best.alpha}, "primary", disabled=in_use, key="use-alpha")])
        return
    if best.outcome == "unused":
        yield say(_("The cross-validated log loss of this model does not depend on α."))
    elif best.outcome == "flat":
        yield say(_("α hardly matters here: over its whole range, the cross-validated log loss moves by less than 1%."))
    else:
        yield say(
            _(
                "The cross-validated log loss is lowest, {loss}, at the edge of the range ({alpha}), "
                "so no α is clearly best.",
                loss=loss,
                alpha=alpha,
            )
        )


def _alpha_figure(
    now: float, kind: ModelKind, scores: pd.DataFrame, best: BestAlpha, measure: str, title: str, axis: str
) -> Figure:
    rows = pd.DataFrame({"α": scores["alpha"], _("accuracy"): scores["accuracy"], _("log loss"): scores["log_loss"]})
    rows = rows.assign(_x=scores["alpha"], _y=scores[measure], _series=kind.name)
    place = float(np.clip(now, TRIED[0], TRIED[-1]))
    more = {"rules": {"_x": [place], "_text": [_("now {alpha:g}", alpha=now)], "_level": [-1]}}
    if best.outcome == "inside":
        more["marks"] = rows[rows["α"] == best.alpha]
    chart = partial(
        lines.curves,
        palette=model_palette([kind]),
        x=_("α (log scale)"),
        y=axis,
        x_scale=(("type", "log"), ("ticks", (0.001, 0.01, 0.1, 1, 10, 100)), ("format", ".3~f")),
        y_scale=(("zero", False),),
        legend=False,
        dots=True,
    )
    return Figure(title, chart, rows, MAIN - 50, more)


def text_models(study: Study) -> Blocks:
    """The models of text, best first."""
    variants = _variants(study)
    results = {}
    refusals = []
    for name, changes in variants.items():
        try:
            results[name] = study.having(**changes).held_out.predictions(NAIVE)
        except InputError as error:
            refusals.append(_("{model} is left out. {cause}", model=capital(name), cause=error.message))
    results = dict(sorted(results.items(), key=lambda pair: -pair[1].accuracy))
    if len(results) > 1:
        first, second, *_rest = results
        fields = {"first": b(capital(first)), "second": second, "accuracy": b(percent(results[first].accuracy))}
        if results[first].accuracy == results[second].accuracy:
            yield say(_("{first} and {second} share the best cross-validated accuracy, {accuracy}.", **fields))
        elif mcnemar_test(results[first], results[second])[2] < SIGNIFICANT:
            yield say(
                _("{first} has the best cross-validated accuracy, {accuracy}, clearly ahead of {second}.", **fields)
            )
        else:
            yield say(
                _("{first} has the best cross-validated accuracy, {accuracy}, within the noise of {second}.", **fields)
            )
        yield score_table(study, results)
        yield accuracy_figure(study, results, Palette.of_classes(list(variants)).only(results))
        yield Button(_("Use {model}", model=first), variants[first] | {"classifier": NAIVE.id})
    yield note(*refusals)


def _variants(study: Study) -> dict[str, dict[str, Any]]:
    """The changes that choose each, by its name."""
    texts = text_columns(study.models.naive_counts)

    def choosing(family: str, tfidf: bool = False) -> dict[str, Any]:
        return {"families": (study["families"] or {}) | dict.fromkeys(texts, family), "tfidf": tfidf}

    plain = {
        translate(FAMILY_LABELS[name]): choosing(name) for name, family in FAMILIES.items() if "words" in family.reads
    }
    return plain | {_("TF-IDF"): choosing(GUESS[Kind.TEXT], tfidf=True)}
