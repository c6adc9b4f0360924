import gc
import weakref
from contextlib import contextmanager

import pandas as pd

from nbcore.tables import Table
from nblab.state.links.choices import Choices
from nblab.state.study import Study
from nblab.state.study.cache import Memo, cached, progress, watched_by
from nblab.state.study.gestures import after_gestures
from nblab.state.study.handover import model_to_use
from nblab.state.study.sources import DataSources, Source
from nblab.state.study.study import check


def study_of(frame, **choices):
    return Study(Choices({"data": "upload", **choices}), DataSources({"upload": Source("mine", Table(frame))}))


def test_moving_alpha_does_not_count_again():
    study = Study(Choices({"data": "votes"}))
    assert study.having(alpha=3).models.counted is study.models.counted
    assert study.having(alpha=3).model is not study.model


def test_checking_returns_its_notes_and_reading_changes_nothing():
    study = Study(Choices({"data": "iris", "row": 999, "alpha": 2}))
    assert study.query.row is None
    assert study["row"] == 999
    choices, notes = check(study)
    assert dict(choices) == {"data": "iris", "alpha": 2}
    assert [note.id for note in notes] == ["link-misfit"]


def test_priors_can_be_set_when_the_classes_are_dates():
    days = pd.to_datetime(["2024-01-01", "2024-01-02"] * 3)
    study = study_of(pd.DataFrame({"x": list("ababab"), "day": days}), target="day")
    changes = after_gestures([{"prior": [0.25, 0.75]}], study.sources, study.choices)
    assert study.having(**changes).model.prior.tolist() == [0.25, 0.75]


def test_a_table_is_freed_without_the_cycle_collector():
    study = study_of(pd.DataFrame({"x": list("ababab"), "k": list("uuuvvv")}), target="k")
    assert study.query.solution.ranking and study.models.logistic and study.held_out.predictions(study.models.kind)
    gc.disable()
    try:
        held = [weakref.ref(study.source), weakref.ref(study.data), weakref.ref(study.data.X)]
        del study
        assert [reference() for reference in held] == [None] * 3
    finally:
        gc.enable()


def test_logistic_regression_for_export_reports_every_step():
    told = []

    @contextmanager
    def watcher(what):
        yield lambda done: told.append((str(what), done))

    frame = pd.DataFrame({"x": [1.5, 2.5, 4.5, 3.5, 5.5, 6.5], "class": list("aaabbb")})
    with watched_by(watcher):
        model = model_to_use(study_of(frame, use="logistic"))
    assert len({done for what, done in told if what == "Fitting logistic regression" and done}) == model.n_iter_ > 1


def test_cached_work_is_keyed_by_its_arguments_and_reports_progress():
    class Owner:
        memo = Memo(2)

    told = []

    @contextmanager
    def watcher(what):
        yield lambda done: told.append((what, done))

    @cached("Adding")
    def total(owner, amounts):
        progress(0.5)
        return sum(amounts["of"])

    with watched_by(watcher):
        totals = [total(Owner, {"of": amounts}) for amounts in ([1, 2], [1, 2], [1, 3])]
    assert totals == [3, 3, 4]
    assert told == [("Adding", 0.5)] * 2
