"""Work that is too large is refused before it is begun, and long work can be cancelled."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest

from nbcore import InputError, LogisticRegression, NaiveBayes, TunedNaiveBayes, cross_validate
from tests.nbcore.samples import draw


@pytest.mark.parametrize("arguments", [{"tan": True}, {"aode": True}, {"pairs": {("from", "to"): 1}}], ids=str)
def test_two_columns_of_many_levels_are_refused_before_their_table_is_made(arguments):
    X = pd.DataFrame({"from": np.arange(3000), "to": np.arange(3000)})
    tracemalloc.start()
    with pytest.raises(InputError, match="the limit is"):
        NaiveBayes(families="categorical", **arguments).fit(X, np.arange(3000) % 10)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20e6


def test_a_gap_does_not_cost_a_number_for_every_level():
    X = pd.DataFrame({"area": [*range(3000), *[None] * 3000]})
    tracemalloc.start()
    LogisticRegression(families="categorical").fit(X, np.arange(6000) % 2).predict_proba(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20e6  # 3,000 missing values × 3,000 levels would take 72 MB


@pytest.mark.parametrize(
    "model",
    [
        LogisticRegression(),
        TunedNaiveBayes(),
        *(NaiveBayes(**{name: True}) for name in ("tan", "aode", "em")),
        NaiveBayes(feature_weights="fit"),
    ],
    ids=repr,
)
def test_progress_rises_and_may_cancel(model):
    X, y = draw("numbers")
    seen = []
    cross_validate(model, X, y.where(y.index < 40), folds=2, progress=seen.append)
    assert len(seen) > 2
    assert (np.diff([0, *seen, 1]) > -1e-12).all()

    def cancel(done):
        raise TimeoutError

    with pytest.raises(TimeoutError):
        model.fit(X, y, progress=cancel)
    with pytest.raises(InputError, match="not been fitted"):
        model.predict(X)


@pytest.mark.parametrize("size", [1e308, 9e299])
@pytest.mark.parametrize(
    "model",
    [
        LogisticRegression(),
        TunedNaiveBayes(),
        NaiveBayes(tan=True),
        *(NaiveBayes(families=f, bins="mdl") for f in ("gaussian", "kernel", "binned")),
    ],
    ids=repr,
)
def test_the_largest_numbers_give_a_message_or_the_right_answer(model, size):
    X, y = pd.DataFrame({"x": size * np.r_[-np.linspace(0.5, 1, 15), np.linspace(0.5, 1, 15)]}), ["a"] * 15 + ["b"] * 15
    if size > 1e300:
        with pytest.raises(InputError, match="too large"):
            model.fit(X, y)
    else:
        assert model.fit(X, y).score(X, y) == 1
