"""The steps of tuning with their scores: in every fold, or on a costly table in the first fold alone."""

from dataclasses import dataclass

from nbcore import TunedNaiveBayes
from nbcore.coded.kinds import Kind
from nbcore.coded.rows import Rows
from nbcore.evaluation.scores import Predictions
from nbcore.evaluation.validation import Trial
from nbcore.fitting.estimator import Classifier
from nbcore.messages import message
from nbcore.tuning import STEPS, Step
from nbcore.tuning.gains import score_steps
from nbcore.utils.arrays import Floats
from nbcore.utils.progress import part_of
from nblab.state.study.cache import cached, progress
from nblab.state.study.dataset import Dataset
from nblab.state.study.held_out import always_the_same
from nblab.state.study.model_kinds import LOGISTIC, MAJORITY, TUNED
from nblab.state.study.study import Study


@dataclass(frozen=True, eq=False)
class TuningSteps:
    """The predictions after each step of tuning and of two baselines, all for the same held-out rows.

    >>> import nblab.showing
    >>> TuningSteps.of(nblab.showing.open_address("improve", {}, "xor")[1]).steps[-1].id
    'pairs'
    """

    steps: list[Step]
    results: dict[str, Predictions]  # by a step's id
    majority: Predictions
    logistic: Predictions
    learnt_from: int | None = None  # how many rows, if it was tuned only once

    @classmethod
    def of(cls, study: Study) -> "TuningSteps":
        """Tune in every fold, or in the first if that is too slow and the visitor has not chosen the folds."""
        held_out = study.held_out
        folds = held_out.folds(TUNED)
        if "folds" not in study.choices and not held_out.affords_tuning(int(folds)):
            tuned = held_out.unfitted(TUNED).set_params(until=STEPS[-1])
            return _in_first_fold(study.data, tuned, held_out.unfitted(LOGISTIC), int(folds), study["seed"])
        results = held_out.steps()
        model = study.having(classifier=TUNED.id, until=None).model
        assert isinstance(model, TunedNaiveBayes)
        return cls(model.steps_, results, held_out.predictions(MAJORITY), held_out.predictions(LOGISTIC))


@cached(message("Tuning on a part of the rows"))
def _in_first_fold(data: Dataset, tuned: Classifier, logistic: Classifier, folds: int, seed: int) -> TuningSteps:
    rows, classes = data.sample
    if Kind.TEXT in data.kinds.values():  # on its own, or pairs of words would be collected from the whole table
        rows = Rows.of(data.X.iloc[data.picked])
    trial = Trial.of(tuned, rows, classes)
    dealt = data.folds(folds, seed)
    held = dealt.held[-1 if dealt.forward else 0]
    train, test = dealt.train(held), dealt.test(held)
    y = trial.y[test]

    def scored(log_proba: Floats) -> Predictions:
        return Predictions(y.values, log_proba, y.codes, dealt.fold[test], weights=y.weights)

    after_step = dict(score_steps(trial, train, test, part_of(progress, 0, 1.1)))
    rival = Trial.of(logistic, rows, classes).fit(train, part_of(progress, 10, 11))
    return TuningSteps(
        list(after_step),
        {step.id: scored(log_proba) for step, log_proba in after_step.items()},
        always_the_same(data, folds, seed)[test],
        scored(trial.log_proba(rival, rows.take(test))),
        len(train),
    )
