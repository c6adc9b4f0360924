import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest

from nbcore import LogisticRegression, NaiveBayes
from nbcore.export.drift import Share
from nbcore.export.refitting import refitted
from nbcore.export.scoring import score_table
from nbcore.tables import Table

WORDS = np.array([f"w{i}" for i in range(1000)])
ZIPF = 1 / np.arange(1, 1001) / (1 / np.arange(1, 1001)).sum()


def month(seed, rows=600):
    rng = np.random.default_rng(seed)
    notes = [" ".join(words) for words in rng.choice(WORDS, (rows, 8), p=ZIPF)]
    columns = {"pay": rng.lognormal(size=rows), "age": rng.normal(40, 9, rows), "town": rng.choice(list("uvw"), rows)}
    return pd.DataFrame(columns | {"note": notes, "y": rng.choice(["no", "yes"], rows)})


def fitted(model, histograms=True):
    frame = month(0)
    model = model.fit(frame.drop(columns="y"), frame["y"])
    return refitted(model, Table(frame)) if histograms else model


def moved(model, frame):
    return [move.column for move in score_table(model, frame.drop(columns="y")).census.moves(model)]


def test_the_interval_is_wilsons():
    assert Share.of(7, 40)[1:] == pytest.approx(binomtest(7, 40).proportion_ci(method="wilson"), abs=1e-6)


@pytest.mark.parametrize("histograms", [True, False])
def test_new_draws_of_the_same_kind_are_quiet(histograms):
    model = fitted(NaiveBayes(), histograms)
    assert [moved(model, month(seed, rows)) for seed, rows in enumerate([1, 3, 20, 100, 600, 5000], 1)] == [[]] * 6


def test_each_kind_of_move_is_named_alone():
    model, frame = fitted(NaiveBayes()), month(1)
    assert moved(model, frame.assign(age=40 + (frame["age"] - 40) * 3)) == ["age"]
    assert moved(model, frame.assign(pay=frame["pay"].mask(frame.index < 200))) == ["pay"]
    assert moved(model, frame.assign(town=frame["town"].replace("u", "z"))) == ["town"]
    assert moved(model, frame.assign(note=frame["note"] + " w1 w1 w1")) == ["note"]
    assert moved(model, frame.drop(columns="town")) == []


@pytest.mark.parametrize(("model", "histograms"), [(NaiveBayes(), False), (LogisticRegression(), True)])
def test_other_models_notice_a_shift(model, histograms):
    frame = month(1)
    assert moved(fitted(model, histograms), frame.assign(age=frame["age"] + 9)) == ["age"]


def test_another_threshold_ends_the_validated_scores():
    model = fitted(NaiveBayes())
    assert model.usage_.validation.confusion.sum() == 600
    assert model.using(threshold=("yes", 0.1)).usage_.validation is None
