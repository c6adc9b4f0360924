"""The climb from the plain model to the tuned one."""

from nbcore.evaluation.scores import Predictions
from nbcore.tuning import STEPS, TITLES, Step
from nblab.documents import Blocks, Button, Columns, Figure, Group, Heading, Link, Row, Sentence, aside, b, say
from nblab.formats import capital, percent
from nblab.language import _, local
from nblab.links.choices import Changes
from nblab.study import Study
from nblab.study.climb import Climb
from nblab.study.model_kinds import LOGISTIC, MAJORITY, NAIVE, TUNED, ModelKind
from nblab.views.improve.measures import gain, gain_text, measure_name, measure_picker, score_figure, score_text
from nblab.views.improve.tries import trying
from nblab.views.shared.scores import fewer_folds

PLAIN, LAST = STEPS[0], STEPS[-1]


def steps(study: Study) -> Blocks:
    """One button scores each step of tuning, and any step can then be adopted."""
    if study["climb"] or study.models.kind.tunes:
        yield from _climbed(study)
        return
    kind = study.models.kind
    result = study.held_out.predictions(kind)
    majority = study.held_out.predictions(MAJORITY)
    yield say(_standing(kind, result, majority))
    about = _("Chooses bins, α, weights and pairs of columns, and scores each step. Your model stays as it is.")
    climb = Button(_("Climb to the tuned model"), {"climb": True}, "primary", about, icon="trending_up")
    yield Row([climb, measure_picker(study)])
    yield _figure(study, [(kind.name, kind, result)], majority, study.held_out.predictions(LOGISTIC))


def _climbed(study: Study) -> Blocks:
    climb = Climb.of(study)
    results = climb.results
    helps = gain(study, results[PLAIN], results[LAST]) > 0
    yield _outcome(study, climb)
    if _adopted(study) == LAST:
        action = Link(_("It is in use on every page: see a prediction"), "predict", icon="check")
        yield Row([action, measure_picker(study)])
    else:
        use = Button(_("Use the tuned model"), trying(_adopting(LAST)), "primary" if helps else "secondary")
        yield Row([use, measure_picker(study)])
    ours = [(local(TITLES[step]), NAIVE if step == PLAIN else TUNED, results[step]) for step in STEPS]
    yield _figure(study, ours, climb.majority, climb.logistic)
    for before, step in zip([None, *STEPS], climb.steps, strict=False):
        yield _step(study, step, results.get(before or ""), results[step.id])
    yield aside(
        *_method(study, climb),
        _("Picking the best of these steps flatters its score a little; a test split does not."),
    )


def _method(study: Study, climb: Climb) -> list[str]:
    if climb.learnt_from:
        return [_("A step that you adopt is tuned again for the whole table, and may then choose otherwise.")]
    return [
        _("The scores are held out: every fold is tuned afresh, without the rows that it is scored on."),
        fewer_folds(study, TUNED),
        _("The sentences tell what each step did on the whole table, and a fold may have chosen otherwise."),
    ]


def _standing(kind: ModelKind, result: Predictions, majority: Predictions) -> str:
    return _(
        "{model} is right on {right} of held-out rows, against {floor} for the majority class, "
        "and is {sure} sure on average.",
        model=capital(kind.name),
        right=b(percent(result.accuracy)),
        floor=percent(majority.accuracy),
        sure=b(percent(result.mean_confidence)),
    )


def _outcome(study: Study, climb: Climb) -> Sentence:
    plain, tuned = climb.results[PLAIN], climb.results[LAST]
    fields = {
        "measure": measure_name(study),
        "plain": b(score_text(study, plain)),
        "tuned": b(score_text(study, tuned)),
    }
    if gain(study, plain, tuned) > 0:
        verdict = _("Tuning improves the held-out {measure} from {plain} to {tuned}.", **fields)
    else:
        verdict = _("Tuning does not improve the held-out {measure} here: {plain} before, and {tuned} after.", **fields)
    once = climb.learnt_from is not None and _(
        "To save time, every model here learnt from {learnt:,} rows and is scored on {held:,} others.",
        learnt=climb.learnt_from,
        held=len(tuned.truth),
    )
    return say(verdict, _standing(TUNED, tuned, climb.majority), once)


def _figure(
    study: Study, ours: list[tuple[str, ModelKind, Predictions]], majority: Predictions, logistic: Predictions
) -> Figure:
    entries = [(MAJORITY.name, MAJORITY, majority), *ours, (LOGISTIC.name, LOGISTIC, logistic)]
    return score_figure(study, _("Held-out score of each step"), entries)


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
