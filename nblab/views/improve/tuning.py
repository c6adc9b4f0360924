"""The tuning steps from the plain model to the tuned one, and what each column is worth."""

from functools import partial

import numpy as np
import pandas as pd

from nbcore.evaluation.scores import Predictions, at_threshold
from nbcore.factors import IGNORE
from nbcore.factors.plan import GUESS
from nbcore.tuning import STEPS, TITLES, Step
from nblab.charts import bars
from nblab.charts.style import ACCENT, Palette, keyed
from nblab.documents import Blocks, Button, Columns, Figure, Group, Heading, Link, Row, Sentence, Toggle, aside, b, say
from nblab.formats import capital, cut, number, percent, tidy_zero
from nblab.language import _, translate
from nblab.state.links.choices import Change, Changes, Choices
from nblab.state.study import Study
from nblab.state.study.model_kinds import LOGISTIC, MAJORITY, NAIVE, TUNED, ModelKind
from nblab.state.study.tuning_steps import TuningSteps
from nblab.views.improve.history import (
    changes_to,
    gain,
    gain_text,
    judging_goal,
    kept_tries,
    measure_name,
    measure_of,
    measure_picker,
    score_figure,
    score_text,
    split_toggle,
    trying,
)
from nblab.views.shared import controls
from nblab.views.shared.frames import tall
from nblab.views.shared.goal import DEVIATIONS, floor_name, questions, standing, worth_of
from nblab.views.shared.scores import fewer_folds

PLAIN, LAST = STEPS[0], STEPS[-1]

MAX_TICK_BOXES = 40
MAX_COLUMN_BARS = 24


def steps(study: Study) -> Blocks:
    """One button scores each step of tuning, and any step can then be adopted."""
    if study["climb"] or study.models.kind.tunes:
        yield from _climbed(study)
        return
    kind = study.models.kind
    result = study.held_out.predictions(kind)
    majority = study.held_out.predictions(MAJORITY)
    goal = judging_goal(study)
    yield say(*standing(study, goal, study.held_out.predictions) if goal else [_steps_standing(kind, result, majority)])
    yield from questions(study)
    about = _("Chooses bins, α, weights and pairs of columns, and scores each step. Your model stays as it is.")
    climb = Button(_("Show the tuning steps"), {"climb": True}, "primary", about, icon="trending_up")
    yield Row([climb, split_toggle(study), measure_picker(study)])
    yield _steps_figure(study, [(kind.name, kind, result)], majority, study.held_out.predictions(LOGISTIC))
    yield aside(study.data.split.note)


def _climbed(study: Study) -> Blocks:
    climb = TuningSteps.of(study)
    results = climb.results
    helps = gain(study, results[PLAIN], results[LAST]) > 0
    yield _outcome(study, climb)
    if _adopted(study) == LAST:
        action = Link(_("It is in use on every page: see a prediction"), "predict", icon="check")
        yield Row([action, measure_picker(study)])
    else:
        use = Button(_("Use the tuned model"), trying(_adopting(LAST)), "primary" if helps else "secondary")
        yield Row([use, measure_picker(study)])
    ours = [(translate(TITLES[step]), NAIVE if step == PLAIN else TUNED, results[step]) for step in STEPS]
    yield _steps_figure(study, ours, climb.majority, climb.logistic)
    for before, step in zip([None, *STEPS], climb.steps, strict=False):
        yield _step(study, step, results.get(before or ""), results[step.id])
    yield aside(
        study.data.split.note,
        *_method(study, climb),
        _("Picking the best of these steps flatters its score a little; a test split does not."),
    )


def _method(study: Study, climb: TuningSteps) -> list[str]:
    if climb.learnt_from:
        return [_("A step that you adopt is tuned again for the whole table, and may then choose otherwise.")]
    return [
        _("The scores are held out: every fold is tuned afresh, without the rows that it is scored on."),
        fewer_folds(study, TUNED),
        _("The sentences tell what each step did on the whole table, and a fold may have chosen otherwise."),
    ]


def _steps_standing(kind: ModelKind, result: Predictions, majority: Predictions) -> str:
    return _(
        "{model} is right on {right} of held-out rows, against {floor} for the majority class, "
        "and is {sure} sure on average.",
        model=capital(kind.name),
        right=b(percent(result.accuracy)),
        floor=percent(majority.accuracy),
        sure=b(percent(result.mean_confidence)),
    )


def _outcome(study: Study, climb: TuningSteps) -> Sentence:
    plain, tuned = climb.results[PLAIN], climb.results[LAST]
    fields = {
        "measure": measure_name(study),
        "plain": b(score_text(study, plain)),
        "tuned": b(score_text(study, tuned)),
    }
    if gain(study, plain, tuned) > 0:
        verdict = _("Tuning improves the cross-validated {measure} from {plain} to {tuned}.", **fields)
    else:
        verdict = _(
            "Tuning does not improve the cross-validated {measure} here: {plain} before, and {tuned} after.", **fields
        )
    once = climb.learnt_from is not None and _(
        "To save time, every model here learnt from {learnt:,} rows and is scored on {held:,} others.",
        learnt=climb.learnt_from,
        held=len(tuned.truth),
    )
    if not judging_goal(study):
        return say(verdict, _steps_standing(TUNED, tuned, climb.majority), _fewer_found(study, plain, tuned), once)
    rivals = _(
        "Logistic regression scores {logistic}, and a guess without any column {chance}.",
        logistic=score_text(study, climb.logistic),
        chance=score_text(study, climb.majority),
    )
    return say(verdict, rivals, _fewer_found(study, plain, tuned), once)


def _fewer_found(study: Study, plain: Predictions, tuned: Predictions) -> str:
    """Honest probabilities of a rare class seldom pass a threshold that overconfident ones did."""
    classes = study.classes
    goal = study.having(measure=None).classes.goal
    if not goal or goal.costs or study.classes.is_limited_to_top:
        return ""
    before, after = (at_threshold(result, goal.k, study["threshold"])["hits"] for result in (plain, tuned))
    if after >= before:
        return ""
    return _(
        "At a threshold of {threshold:g} the tuned model finds {after} of {name}, down from {before}: "
        "set a number of cases under Decide.",
        threshold=study["threshold"],
        after=b(number(after, 6)),
        before=number(before, 6),
        name=b(classes.names[goal.k]),
    )


def _steps_figure(
    study: Study, ours: list[tuple[str, ModelKind, Predictions]], majority: Predictions, logistic: Predictions
) -> Figure:
    entries = [(floor_name(judging_goal(study)), MAJORITY, majority), *ours, (LOGISTIC.name, LOGISTIC, logistic)]
    return score_figure(study, _("Cross-validated score of each step"), entries)


def _adopted(study: Study) -> str | None:
    if study.models.kind.tunes:
        return study["until"]
    return PLAIN if study.models.kind is NAIVE else None


def _adopting(step: str) -> Changes:
    return {"classifier": NAIVE.id, "until": None} if step == PLAIN else {"classifier": TUNED.id, "until": step}


def _step(study: Study, step: Step, before: Predictions | None, after: Predictions) -> Columns:
    title = _("{step}: {gain}", step=step.title, gain=gain_text(study, before, after)) if before else step.title
    in_use = _adopted(study) == step.id
    adopt = Button(
        _("In use") if in_use else _("Use this step"),
        trying(_adopting(step.id)),
        help=_("Every page, link and export then uses the model as it is after this step."),
        disabled=in_use,
        key=step.id,
    )
    moved = before is not None and gain(study, before, after) != 0
    in_folds = moved and not step.changed and _("Some folds chose otherwise, which moved the score.")
    return Columns([Group([Heading(title), say(step.note, in_folds)]), adopt], widths=(5, 1))


def columns(study: Study) -> Blocks:
    """The columns in the table's order, so that a tick box stays where it is; then their worth."""
    yield _columns_standing(study)
    names = study.data.rows.names
    searched = study.choices.pick_many("features", names)
    options = [measure_picker(study)]
    if len(names) > MAX_TICK_BOXES:
        options.append(controls.select_many("features", searched, names, placeholder=_("Search"), width=300))
    yield Row(options)
    yield Row(_tick_box(study, name) for name in _in_view(study, searched))
    worth = worth_of(study, study.models.kind)
    if worth.empty:
        return
    yield _summary(worth)
    yield from questions(study)
    yield _columns_figure(study, worth, searched)
    yield aside(
        _("A column's worth is what is lost on held-out rows when it is left blank, without fitting again."),
        _("So each of two columns that say the same can seem worthless: untick one at a time."),
        _("Counts that share a total are blanked together."),
        len(worth) > MAX_COLUMN_BARS and not searched and _("The chart shows the best and the worst columns."),
    )


def _columns_standing(study: Study) -> Sentence:
    now = study.held_out.predictions(study.models.kind)
    standing = _(
        "{model} has a cross-validated {measure} of {score} with the ticked columns.",
        model=capital(study.models.kind.name),
        measure=measure_name(study),
        score=b(score_text(study, now)),
    )
    if not (tries := kept_tries(study.choices)):
        return say(standing)
    first = study.having(**changes_to(tries[0]))
    before = first.held_out.predictions(first.models.kind)
    return say(standing, _("Against the oldest try that is kept: {gain}.", gain=b(gain_text(study, before, now))))


def _in_view(study: Study, searched: list[str]) -> list[str]:
    names = study.data.rows.names
    if len(names) <= MAX_TICK_BOXES:
        return list(names)
    unticked = [name for name, family in (study["families"] or {}).items() if family == IGNORE]
    wanted = set(searched or [*unticked, *study.features.ranking.index][:MAX_TICK_BOXES])
    return [name for name in names if name in wanted]


def _tick_box(study: Study, name: str) -> Toggle:
    used = study.models.naive_counts.settings_.families[name] != IGNORE
    usable = [family for family in study.data.families_for(name) if family != IGNORE]
    guessed_in = study.data.kinds[name] in GUESS

    def store(ticked: bool) -> Change:
        def change(choices: Choices) -> Changes:
            families = dict(choices["families"] or {})
            unticked = dict(choices["unticked"] or {})
            family = families.pop(name, None)
            earlier = unticked.pop(name, None)
            if not ticked and family in usable:
                unticked[name] = family
            if ticked and earlier in usable:
                families[name] = earlier
            elif ticked != guessed_in:
                families[name] = usable[0] if ticked and usable else IGNORE
            return {"families": families, "unticked": unticked}

        return trying(change)

    return Toggle(label=cut(name, 60), value=used, store=store, tick=True)


def _summary(worth: pd.DataFrame) -> Sentence:
    margin = (DEVIATIONS * worth["error"]).clip(lower=1e-9)
    helping = worth.index[worth["worth"] > margin]
    harming = worth.index[worth["worth"] < -margin]
    return say(
        _("By log loss, {column} adds most among the columns that clearly help.", column=b(helping[0]))
        if len(helping)
        else _("By log loss, no one column clearly adds to the others."),
        len(harming) > 0 and _("The model does clearly better with {column} blank.", column=b(harming[-1])),
    )


def _columns_figure(study: Study, worth: pd.DataFrame, searched: list[str]) -> Figure:
    by_accuracy = measure_of(study) == "accuracy"
    worth = worth.sort_values("accuracy_worth" if by_accuracy else "worth", ascending=False, kind="stable")
    shown = worth[worth.index.isin(searched)] if worth.index.isin(searched).any() else worth
    if len(shown) > MAX_COLUMN_BARS:
        shown = pd.concat([shown.head(MAX_COLUMN_BARS // 2), shown.tail(MAX_COLUMN_BARS // 2)])
    value = tidy_zero((100 * shown["accuracy_worth"] if by_accuracy else shown["worth"]).to_numpy())
    margin = np.nan if by_accuracy else DEVIATIONS * shown["error"].to_numpy()
    drawn = bars.signed_rows(value, low=value - margin, high=value + margin)
    drawn |= {"_label": keyed(shown.index), "_series": [""] * len(shown), "_text": [number(x, 2, True) for x in value]}
    axis = _("accuracy lost without it (points)") if by_accuracy else _("rise in log loss without it")
    chart = partial(bars.signed, palette=Palette(("",), (ACCENT,)), axis=axis, grouped=False, legend=False)
    height = tall(study, len(shown), 24)
    return Figure(
        _("Worth of each column"), chart, _tips(shown) | drawn, height, table=lambda: pd.DataFrame(_tips(worth))
    )


def _tips(worth: pd.DataFrame) -> dict[str, np.ndarray]:
    return {
        _("column"): worth.index.to_numpy(),
        _("rise in log loss without it"): worth["worth"].to_numpy(),
        _("its standard error"): worth["error"].to_numpy(),
        _("accuracy lost without it"): worth["accuracy_worth"].to_numpy(),
        _("fall in log loss with it alone"): worth["alone"].to_numpy(),
    }
