"""The scores that compare models."""

from functools import partial
from typing import Any

import numpy as np

from nbcore import InputError
from nbcore.evaluation.contest import SIGNIFICANT, sign_test, summary
from nbcore.evaluation.scores import Predictions
from nbcore.factors import FAMILIES
from nbcore.kinds import Kind
from nbcore.plan import GUESS
from nbui import controls, formats
from nbui.charts import bars
from nbui.charts.style import BASELINE, LOGISTIC, NAIVE, TAN, Palette, keyed
from nbui.draw import draw
from nbui.formats import count, number, percent
from nbui.lab import Lab
from nbui.text import aside, b, note, say
from nbui.views.held_out import of_each, predictions
from nbui.views.parts import tall

TITLES = {"accuracy": "accuracy", "balanced_accuracy": "balanced accuracy", "log_loss": "log loss", "auc": "AUC"}
LONGEST = 1.5  # a larger log loss would flatten the other bars


def split_options(lab: Lab) -> None:
    offered = {n: f"{max(n, 2)} stratified folds" if n else "leave-one-out" for n in (5, 10, 20, lab["folds"], 0)}
    controls.select("folds", lab["folds"], offered, width=200)
    controls.slider(lab, "C", width=220)


def _verdict(results: dict[str, Predictions]) -> str:
    first, second = sorted([NAIVE, LOGISTIC], key=lambda model: -results[model].accuracy)
    p = sign_test(results[first], results[second])[2]
    scores = f"{b(percent(results[first].accuracy))} against {b(percent(results[second].accuracy))}"
    test = "p < 0.001" if p < 0.001 else f"p = {p:.2g}"
    if p < SIGNIFICANT:
        text = f"{b(formats.capital(first) + ' wins')} on held-out accuracy, {scores} ({test})."
    else:
        text = f"The difference between {first} and {second} is {b('within the noise')}: {scores} ({test})."
    if TAN in results:
        gain = results[TAN].accuracy - results[NAIVE].accuracy
        sure = sign_test(results[TAN], results[NAIVE])[2] < SIGNIFICANT
        against = ("better" if gain > 0 else "worse") + " than" if sure else "within the noise of"
        text += f" TAN gets {b(percent(results[TAN].accuracy))}, {against} naive Bayes."
    if results[NAIVE].accuracy <= (floor := results[BASELINE].accuracy):
        how = "no better than" if results[NAIVE].accuracy == floor else "worse than"
        text += f" Naive Bayes does {b(f'{how} always guessing the majority class')} ({percent(floor)})"
        text += "; see balanced accuracy and AUC."
    return text


def _bars(lab: Lab, results: dict[str, Predictions], palette: Palette, verdict: str) -> None:
    """The verdict, over the four measures with their spread."""
    records, texts = [], []
    for model, result in results.items():
        for name, (score, spread) in lab.data.memo.get(f"summary of {model}", result, partial(summary, result)).items():
            records.append((model, TITLES[name], score, spread))
            text = " ± ".join(_written(name, x) for x in ((score, spread) if np.isfinite(spread) else (score,)))
            texts.append(f"{text} (off the scale)" if score > LONGEST else text)
    frame: dict[str, Any] = dict(zip(("model", "measure", "score", "spread"), zip(*records, strict=True), strict=True))
    frame |= {
        "_series": frame["model"],
        "_label": keyed(measure.replace("log loss", "log loss (lower is better)") for measure in frame["measure"]),
        "_value": np.nan_to_num(frame["score"]).clip(max=LONGEST),
        "_text": texts,
    }
    say(verdict)
    chart = partial(bars.amounts, palette=palette, axis="held-out score", legend=True)
    draw(chart, "Scores", frame, tall(lab, len(texts), 16 if lab["projector"] else 19, 75))


def _written(measure: str, x: float) -> str:
    return percent(x) if "accuracy" in measure else f"{x:.3f}" if x < 10 else number(x)


def contest(lab: Lab) -> None:
    results = of_each(lab) | {BASELINE: predictions(lab, BASELINE)}
    _bars(lab, results, Palette.of_models(results), _verdict(results))
    with controls.row():
        split_options(lab)
    cautions(lab, results)
    groups = "ten groups of rows" if not lab["folds"] and len(lab.data.picked) > 20 else "the folds"
    aside(
        f"± is the standard deviation over {groups}. Levels, bins, words and trees are learnt inside each fold. "
        "p is from McNemar's test."
    )


def cautions(lab: Lab, results: dict[str, Predictions]) -> None:
    sizes, n = lab.data.sample[1].sizes(), len(lab.data.picked)
    tiny = [name for name, size in zip(lab.names, sizes, strict=True) if size < min(lab["folds"] or 2, 5)]
    infinite = [model for model, result in results.items() if np.isinf(result.log_loss)]
    small, ruled_out = formats.listing(tiny), formats.listing(infinite)
    note(
        n < 50 and f"With {count(n, 'row')}, one row is {percent(1 / n)} of the accuracy, so these scores are rough.",
        tiny and f"Tiny classes ({small}) are missing from some folds; a class of one row is never predicted right.",
        infinite and f"The log loss of {ruled_out} is infinite: a held-out row's true class got probability 0.",
        (not lab["folds"] or results[BASELINE].accuracy < sizes.max() / n - 0.01)
        and "Holding a row out tilts the prior against its class, which hurts the majority class's scores most.",
        *(text for result in results.values() for text in result.notes),
    )


def text_models(lab: Lab) -> None:
    """Every family that can model words, and the usual one with TF-IDF."""
    variants = {name: (name, False) for name, family in FAMILIES.items() if "words" in family.reads}
    variants["TF-IDF"] = GUESS[Kind.TEXT], True
    changes, results, refusals = {}, {}, []
    for title, (family, tfidf) in variants.items():
        families = (lab["families"] or {}) | dict.fromkeys(lab.star.counted.settings_.text, family)
        changes[title] = {"families": families, "tfidf": tfidf}
        try:
            results[title] = predictions(lab.having(**changes[title]), NAIVE)
        except InputError as error:
            refusals.append(f"{title} is left out. {error}")
    results = dict(sorted(results.items(), key=lambda pair: -pair[1].accuracy))
    if len(results) < 2:
        raise InputError(refusals[0])
    (first, best), (second, next_best) = list(results.items())[:2]
    margin = "clearly ahead of" if sign_test(best, next_best)[2] < SIGNIFICANT else "within the noise of"
    verdict = f"{b(first)} has the best held-out accuracy, {b(percent(best.accuracy))}, {margin} {second}."
    _bars(lab, results, Palette.of_classes(list(variants)).only(results), verdict)
    controls.button(f"Use {first}", changes[first])
    note(*refusals)
