"""The measure that the visitor judges by, the scores of earlier tries, and a test split that none has seen."""

from collections.abc import Sequence
from functools import partial
from urllib.parse import parse_qsl, urlencode

import numpy as np

from nbcore import InputError
from nbcore.evaluation.goals import Goal
from nbcore.evaluation.scores import Predictions, at_threshold
from nbcore.messages import message
from nbcore.tuning import TITLES
from nblab.charts import bars
from nblab.charts.style import keyed
from nblab.documents import Blocks, Button, Columns, Figure, Heading, Row, Select, Table, Toggle, aside, b, note, say
from nblab.formats import capital, listing, number, percent
from nblab.language import _, translate
from nblab.state.links.choices import Change, Changes, Choices, describe, from_link
from nblab.state.links.params import PARAMS
from nblab.state.study import Study
from nblab.state.study.model_kinds import CLASSIFIERS, LOGISTIC, MAJORITY, ModelKind, model_palette
from nblab.views.shared import controls
from nblab.views.shared.frames import tall
from nblab.views.shared.goal import floor_name, goal_measure, goal_score, rule_in_force, standing
from nblab.views.shared.scores import MEASURES, is_share, summary_of, written

OF_A_TRY = [name for name, param in PARAMS.items() if param.argument or name in ("classifier", "until")]
MAX_TRIES = 5

GOAL = "goal"
NAMES = MEASURES | {"log_loss": message("log loss")}
LONGEST = 4  # times the median bar; a longer one would flatten the others


def earlier_tries(study: Study) -> Blocks:
    """Each kept try and the present model, on the same folds."""
    now = try_of(study.choices)
    kept = kept_tries(study.choices)
    tries = list(dict.fromkeys([*kept, now]))
    yield say(_("A change of model on this page keeps the one before it, up to the last {n}.", n=MAX_TRIES))
    about = _("Keep the model as it is now, before you change it in the sidebar.")
    keep = Button(_("Keep this try"), trying({}), help=about, disabled=now in kept)
    yield Row([measure_picker(study), keep, Button(_("Forget the tries"), {"tries": None}, disabled=not kept)])
    entries = []
    for place, each in enumerate(tries, 1):
        name = _("Try {n}", n=place)
        then = study.having(**changes_to(each))
        try:
            result = then.held_out.predictions(then.models.kind)
        except InputError as error:
            yield note(_("{name} cannot be scored. {cause}", name=name, cause=error.message))
            continue
        entries.append((name, then.models.kind, result))
        line = _("{name}, {score}. {model}.", name=b(name), score=b(score_text(study, result)), model=in_words(each))
        words = _("In use") if each == now else _("Go back to it")
        back = Button(words, trying(changes_to(each)), disabled=each == now, key=f"try-{place}")
        yield Columns([say(line), back], widths=(5, 1))
    floor = (floor_name(judging_goal(study)), MAJORITY, study.held_out.predictions(MAJORITY))
    yield score_figure(study, _("Cross-validated score of each try"), [*entries, floor])
    yield note(
        _(
            "The best of many tries is flattered: part of its lead is luck on these very rows. "
            "Rows that steered no choice give the honest figure."
        ),
        role="warning" if len(tries) > 1 else "info",
    )


def split_toggle(study: Study) -> Toggle:
    return controls.toggle(study, "test", store=lambda on: {"test": on, "tested": None})


def untouched_split(study: Study) -> Blocks:
    """The switch for the test split, and its score once that is asked for."""
    yield Heading(_("The final test"))
    yield split_toggle(study)
    reserved = study.data.reserved
    if reserved is None:
        yield say(_("Turn it on before you start trying: a model that you chose earlier has seen its rows."))
        return
    if not reserved.any():
        yield note(_("The table has too few rows to spare any for a test."))
        return
    now = try_of(study.choices)
    if study["tested"]:
        yield from _tested(study.having(**changes_to(study["tested"])))
    if study["tested"] == now:
        return
    if study["tested"]:
        again = _("The model has changed since. If that score steered the change, a second test is flattered too.")
        yield note(again, role="warning")
    else:
        yield say(_("Score the split once, when you have settled on a model."))
    yield Button(_("Score the test split"), {"tested": now}, "primary")


def final_score(study: Study) -> list[str]:
    """The model on the test split, by the goal if there is one."""
    ours = study.held_out.on_test_split(study.models.kind)
    rows = number(ours.scored_weights.sum())
    tested = _("Tested: {model}.", model=in_words(try_of(study.choices)))
    if goal := study.classes.goal:
        size = _("These are the scores on the test split, whose size is {rows}.", rows=rows)
        return [*standing(study, goal, study.held_out.on_test_split), size, *_flagged(study, ours), tested]
    accuracy = b(written("accuracy", ours.accuracy))
    return [
        tested,
        _("It is right on {accuracy} of the test split, whose size is {rows}.", accuracy=accuracy, rows=rows),
    ]


def _flagged(study: Study, result: Predictions) -> list[str]:
    """A threshold that flags so many rows in cross-validation can flag quite another share with the final model."""
    if not (threshold := study.classes.threshold):
        return []
    share = percent(at_threshold(result, study.classes.sought, threshold[1])["flagged"])
    return [_("The threshold of {threshold:g} flags {share} of its rows.", threshold=threshold[1], share=share)]


def _tested(study: Study) -> Blocks:
    yield say(*final_score(study), _("A model that is saved, or scores a file, learns from the test rows too."))
    kinds = (study.models.kind, LOGISTIC, MAJORITY)
    results = {kind: study.classes.decided(kind, study.held_out.on_test_split(kind), is_final=True) for kind in kinds}
    rows = [[capital(kind.name), *_scores(result)] for kind, result in results.items()]
    yield Table([_("test split"), *MEASURES.values()], rows, title=_("Scores on the test split"))
    yield aside(rule_in_force(study))


def _scores(result: Predictions) -> list[str]:
    return [written(measure, getattr(result, measure)) for measure in MEASURES]


# A try is a model's link parameters. The earlier ones are kept in the address, and scored afresh when shown.


def try_of(choices: Choices) -> str:
    """
    >>> try_of(Choices({"data": "iris", "alpha": 2, "until": "weights"}))
    'classifier=naive&alpha=2'
    """
    if not CLASSIFIERS[choices["classifier"]].tunes:
        choices = choices.having(until=None)
    settings = {name: text for name, text in choices.link().items() if name in OF_A_TRY}
    return urlencode({"classifier": choices["classifier"]} | settings)


def changes_to(kept: str) -> Changes:
    """What brings a try back."""
    choices, _notes = from_link(dict(parse_qsl(kept)))
    return {name: choices[name] for name in OF_A_TRY}


def kept_tries(choices: Choices) -> list[str]:
    """Oldest first."""
    tries = [try_of(Choices(changes_to(kept))) for kept in (choices["tries"] or [])[-MAX_TRIES:]]
    return list(dict.fromkeys(tries))


def trying(change: Change) -> Change:
    """A change to the model that first keeps the present one as a try."""

    def keeping(choices: Choices) -> Changes:
        tries = list(dict.fromkeys([*kept_tries(choices), try_of(choices)]))
        return {**(change(choices) if callable(change) else change), "tries": tries[-MAX_TRIES:]}

    return keeping


def in_words(kept: str) -> str:
    """
    >>> in_words("classifier=tan&alpha=2")
    'TAN: Smoothing α = 2'
    """
    choices = Choices(changes_to(kept))
    name = capital(CLASSIFIERS[choices["classifier"]].name)
    settings = [describe(key, choices[key]) for key in choices if PARAMS[key].argument]
    if "until" in choices:
        settings.insert(0, _("as far as “{step}”", step=TITLES[choices["until"]]))
    return _("{model}: {settings}", model=name, settings=listing(settings)) if settings else name


def measure_of(study: Study) -> str:
    """One of MEASURES, or GOAL."""
    offered = [GOAL, *MEASURES] if study.classes.goal else ["log_loss", *MEASURES]
    return study.choices.pick("measure", offered)


def judging_goal(study: Study) -> Goal | None:
    """The goal, unless another measure is in view."""
    return study.classes.goal if measure_of(study) == GOAL else None


def measure_picker(study: Study) -> Select:
    names = {key: capital(name) for key, name in NAMES.items()}
    if goal := study.having(measure=None).classes.goal:
        names = {GOAL: capital(goal_measure(study, goal))} | names
    return controls.select("measure", measure_of(study), names, width=290 if goal else 200)


def measure_name(study: Study) -> str:
    goal = judging_goal(study)
    return goal_measure(study, goal) if goal else translate(NAMES[measure_of(study)])


def score(study: Study, result: Predictions) -> float:
    goal = judging_goal(study)
    return goal.score(result) if goal else summary_of(study.data, result)[measure_of(study)][0]


def score_text(study: Study, result: Predictions) -> str:
    goal = judging_goal(study)
    return goal_score(goal, result) if goal else written(measure_of(study), score(study, result))


def _is_share(study: Study) -> bool:
    goal = judging_goal(study)
    return not goal.costs if goal else is_share(measure_of(study))


def gain(study: Study, before: Predictions, after: Predictions) -> float:
    """Above 0 if the second is better, and 0 if the two scores are written alike."""
    if score_text(study, before) == score_text(study, after):
        return 0.0
    change = score(study, after) - score(study, before)
    return change if _is_share(study) or measure_of(study) == "auc" else -change


def gain_text(study: Study, before: Predictions, after: Predictions) -> str:
    change = gain(study, before, after)
    if np.isnan(change):
        return number(change)
    if not change:
        return _("same score")
    if _is_share(study):
        size = _("{points:.1f} points", points=100 * abs(change))
    else:
        size = written(measure_of(study), abs(change))
    return _("better by {size}", size=size) if change > 0 else _("worse by {size}", size=size)


def score_figure(study: Study, title: str, entries: Sequence[tuple[str, ModelKind, Predictions]]) -> Figure:
    """A bar for each name, in the colour of its kind of model."""
    names, kinds, results = zip(*entries, strict=True)
    scores = np.array([score(study, result) for result in results])
    finite = scores[np.isfinite(scores)]
    edge = (
        min(1.2 * finite.max(), np.inf if judging_goal(study) else LONGEST * np.median(finite)) if finite.any() else 1.0
    )
    texts = [score_text(study, result) for result in results]
    frame = {_("model"): names, measure_name(study): scores}
    frame |= {
        "_label": keyed(map(capital, names), 34),
        "_series": [kind.name for kind in kinds],
        "_value": np.nan_to_num(scores).clip(max=edge) * (100 if _is_share(study) else 1),
        "_text": [_("{score} (off the scale)", score=t) if x > edge else t for x, t in zip(scores, texts, strict=True)],
    }
    axis = _("cross-validated {measure}", measure=MEASURES.get(measure_of(study)) or measure_name(study))
    chart = partial(bars.amounts, palette=model_palette(dict.fromkeys(kinds)), axis=axis, grouped=False)
    return Figure(title, chart, frame, tall(study, len(names), 28))
