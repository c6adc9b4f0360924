"""Whether the probabilities can be believed, and what counting the same evidence several times does to them."""

from collections.abc import Sequence
from functools import partial
from math import isfinite

import numpy as np
import pandas as pd

from nbcore.coded.kinds import Kind
from nbcore.coded.rows import Rows
from nbcore.evaluation import scores
from nbcore.evaluation.copying import CopyTrial, copy_trials
from nbcore.evaluation.scores import Predictions
from nbcore.fitting.estimator import Classifier
from nbcore.inspection.features import text_columns
from nbcore.messages import message
from nbcore.utils.arrays import sample_every_class
from nblab.charts import bars, lines
from nblab.charts.style import keyed
from nblab.documents import Blocks, Columns, Figure, Row, aside, b, note, say
from nblab.formats import capital, listing, number, percent
from nblab.language import _
from nblab.state.study import Study
from nblab.state.study.cache import cached, progress
from nblab.state.study.dataset import Dataset
from nblab.state.study.model_kinds import LOGISTIC, NAIVE, ModelKind, model_palette
from nblab.views.shared import controls
from nblab.views.shared.frames import MAIN, tall
from nblab.views.shared.scores import Results, improve_link, is_overconfident, results_of

EVERY = "(every column)"  # in a link
TIMES = tuple(range(1, 11))
FEW_FEATURES = 8  # up to so many, every column is copied at first
MAX_COPIED_FEATURES = 40
MAX_COPIED_WORDS = 300
MAX_COPIED_CELLS = 20_000  # rows × features, and fewer with many classes
LEAST_ROWS = 600


def calibration(study: Study) -> Blocks:
    """How sure each model is, against how often it is right."""
    kind = study.models.kind
    ours = study.held_out.predictions(kind)
    yield say(_sure_and_right(kind, ours))
    results = results_of(study)
    yield say(_sure_and_right(LOGISTIC, results[LOGISTIC]), _("A curve below the diagonal is overconfident."))
    if is_overconfident(ours):
        yield improve_link()
    yield Columns([reliability_figure(results, MAIN - 30), _histogram(study, results)])
    gaps = [
        _("{gap} for {model}", gap=percent(scores.calibration_error(result)), model=each.name)
        for each, result in results.items()
    ]
    yield aside(
        _("The mean gap between confidence and accuracy is {gaps}.", gaps=listing(gaps)),
        _("A larger mark stands for more rows; small ones are unsteady."),
    )


def _sure_and_right(kind: ModelKind, result: Predictions) -> str:
    return _(
        "{model} is {sure} sure on average, and right {right} of the time.",
        model=capital(kind.name),
        sure=b(percent(result.mean_confidence)),
        right=b(percent(result.accuracy)),
    )


def _reliability(results: Results) -> pd.DataFrame:
    return pd.concat([scores.reliability(result).assign(model=kind.name) for kind, result in results.items()])


def reliability_figure(results: Results, height: int, caption: str = "") -> Figure:
    """The share of right answers at each confidence."""
    frame = _reliability(results)
    rows = {_("model"): frame["model"], _("rows"): frame["rows"]}
    rows |= {_("confidence"): frame["confidence"], _("accuracy"): frame["accuracy"]}
    rows |= {"_x": frame["confidence"], "_y": frame["accuracy"], "_series": frame["model"], "_size": frame["rows"]}
    two_classes = len(next(iter(results.values())).classes) == 2
    chart = partial(
        lines.curves,
        palette=model_palette(results),
        x=_("confidence in the predicted class"),
        y=_("share that is right"),
        x_scale=(("domain", (0.5 if two_classes else 0, 1)),),
        y_scale=lines.UNIT,
        sized=True,
        dots=True,
        diagonal=True,
    )
    return Figure(_("Reliability diagram"), chart, rows, height, caption=caption)


def _histogram(study: Study, results: Results) -> Figure:
    frame = _reliability(results).sort_values("low", ascending=False, kind="stable")
    spans = [f"{low:.1f}–{high:.1f}" for low, high in zip(frame["low"], frame["high"], strict=True)]
    rows = {_("model"): frame["model"], _("confidence"): spans, _("rows"): frame["rows"]}
    rows |= {"_label": keyed(spans), "_series": frame["model"], "_value": frame["rows"]}
    rows["_text"] = [number(n) for n in frame["rows"]]
    chart = partial(bars.amounts, palette=model_palette(results), axis=_("rows with this confidence"), legend=True)
    height = tall(study, len(set(spans)) * len(results), 16, 80, least=MAIN - 30)
    return Figure(_("Histogram of confidence"), chart, rows, height)


def copies(study: Study) -> Blocks:
    """What copies of a column do to plain naive Bayes, and to logistic regression."""
    choice = _choice(study)
    times = study["copies"]
    options = {EVERY: _("(every column)")} | {name: name for name in _features(study)}
    yield Row([controls.select("copy", choice, options, width=240), controls.slider(study, "copies", width=380)])
    trials = {kind: trials_of(study, kind) for kind in (NAIVE, LOGISTIC)}
    best = int(trials[NAIVE][0].proba(study.query.cells).argmax())
    name = study.classes.names[best]
    proba = {kind: [trial.proba(study.query.cells)[best] for trial in trials[kind]] for kind in trials}
    weights = {kind: _weights(study.data, trials[kind], *study.classes.pair()) for kind in trials}
    yield say(
        _present(choice, times), *(_move(kind, name, found[0], found[times - 1]) for kind, found in proba.items())
    )
    is_switch = study.data.kinds.get(choice) == Kind.TWO_LEVELS
    weight_axis = _("sum of their weights") if is_switch else _("spread of their part of the log-odds")
    held_out = {kind: _held_out(study.data, found[times - 1]) for kind, found in trials.items()}
    yield Columns(
        [
            _figure(_("Confidence"), _("the query's p({name})", name=name), proba, times, zero=False),
            reliability_figure(held_out, MAIN - 50, _("Calibration")),
            _figure(_("Weight of all the copies"), weight_axis, weights, times, zero=True),
        ]
    )
    if not isfinite(weight := weights[NAIVE][0]):
        yield note(_("Naive Bayes's weight is {weight} here, so it has no curve.", weight=number(weight)))
    yield aside(
        _(
            "Cross-validated accuracy is now {naive} for naive Bayes and {logistic} for logistic regression.",
            naive=percent(held_out[NAIVE].accuracy),
            logistic=percent(held_out[LOGISTIC].accuracy),
        ),
        _("Naive Bayes counts each copy afresh; logistic regression shares one weight among them."),
    )
    yield note(*_cuts(study, len(held_out[NAIVE].truth)))


def trials_of(study: Study, kind: ModelKind) -> list[CopyTrial]:
    """The trials of NAIVE or LOGISTIC, with the chosen columns present from one to ten times."""
    naive = study.models.naive_counts
    choice = _choice(study)
    kept = _kept(study)
    model = study.held_out.unfitted(kind, **_narrowed(study, kept))
    width = len(kept)
    if text_columns(naive):
        model.set_params(max_words=min(study["max_words"] or MAX_COPIED_WORDS, MAX_COPIED_WORDS))
        width = MAX_COPIED_WORDS
    rows = max(LEAST_ROWS, MAX_COPIED_CELLS // width // max(len(study.classes.names) // 4, 1))
    return _trials(study.data, model, kept, kept if choice == EVERY else [choice], rows, study["seed"])


def _features(study: Study) -> list[str]:
    return study.having(classifier=NAIVE.id).features.names


def _choice(study: Study) -> str:
    features = _features(study)
    return study.choices.pick("copy", [EVERY, *features], EVERY if len(features) <= FEW_FEATURES else features[0])


def _kept(study: Study) -> list[str]:
    """The most informative features and the copied one, in the table's order."""
    wanted = {*_features(study)[:MAX_COPIED_FEATURES], _choice(study)}
    return [name for name in study.data.rows.names if name in wanted]


def _narrowed(study: Study, kept: Sequence[str]) -> dict[str, object]:
    """The settings that name columns, for a table of only these."""
    settings = study.models.naive_counts.settings_
    return {
        "families": {name: settings.families[name] for name in kept},
        "text": [name for name in settings.text if name in kept],
        "gap_levels": [name for name in settings.gap_levels or () if name in kept],
    }


@cached(message("Copying"))
def _trials(
    data: Dataset, model: Classifier, kept: list[str], copied: list[str], most: int, seed: int
) -> list[CopyTrial]:
    rows, y = data.sample
    places = sample_every_class(y.codes, most)
    rows = rows.take(places)
    narrow = Rows.of(pd.DataFrame({name: rows.series(name).array for name in kept}))
    return copy_trials(model, narrow, y[places], copied, TIMES, seed, progress)


@cached(message("Scoring held-out rows"))
def _held_out(data: Dataset, trial: CopyTrial) -> Predictions:
    return trial.held_out


@cached()
def _weights(data: Dataset, trials: list[CopyTrial], k: int, j: int) -> list[float]:
    return [trial.weight(k, j) for trial in trials]


def _cuts(study: Study, rows: int) -> list[str]:
    cuts = []
    if study.models.kind is not NAIVE:
        cuts.append(_("This experiment is on plain naive Bayes, and not on {model}.", model=study.models.kind.name))
    if study.models.arguments.get("em"):
        cuts.append(_("Rows without a class take no part in it."))
    if len(_features(study)) > MAX_COPIED_FEATURES:
        cuts.append(_("This experiment keeps the {n} most informative features.", n=MAX_COPIED_FEATURES))
    if set(text_columns(study.models.naive_counts)) & set(_kept(study)):
        cuts.append(_("A text keeps at most its {n} commonest words here.", n=MAX_COPIED_WORDS))
    if rows < study.data.labelled:
        cuts.append(_("Both models learn from a sample of {n:,} rows here.", n=rows))
    return cuts


def _present(choice: str, times: int) -> str:
    if choice == EVERY:
        return _("Every column is present once.", "Every column is present {n} times.", n=times)
    return _("{name} is present once.", "{name} is present {n} times.", n=times, name=b(choice))


def _move(kind: ModelKind, name: str, once: float, now: float) -> str:
    return _(
        "Under {model}, the query's p({name}) goes from {once} to {now}.",
        model=kind.name,
        name=name,
        once=b(f"{once:.3f}"),
        now=b(f"{now:.3f}"),
    )


def _figure(title: str, axis: str, values: dict[ModelKind, list[float]], times: int, zero: bool) -> Figure:
    names = [kind.name for kind in values for _times in TIMES]
    present = np.tile(TIMES, len(values))
    y = np.concatenate(list(values.values()))
    rows = pd.DataFrame({_("model"): names, _("times present"): present, axis: y})
    rows = rows.assign(_x=present, _y=y, _series=names)[np.isfinite(y)]
    chart = partial(
        lines.curves,
        palette=model_palette(values),
        x=_("times present"),
        y=axis,
        x_scale=(("domain", (TIMES[0], TIMES[-1])), ("ticks", TIMES)),
        y_scale=(("zero", zero),),
        dots=True,
    )
    return Figure(title, chart, rows, MAIN - 50, {"marks": rows[rows["_x"] == times]}, caption=title)
