import numpy as np
import pandas as pd
import pytest
from views import show, words

from nbcore import NaiveBayes, load_example
from nbcore.tables import Table
from nblab.documents import Code
from nblab.state.links.choices import Choices
from nblab.state.study import Study
from nblab.state.study.model_kinds import LOGISTIC, NAIVE
from nblab.state.study.sources import DataSources, Source

COUNTS = pd.DataFrame({"smokes": list("yynn"), "class": ["ill", "well"] * 2, "count": [30, 10, 5, 20]})


def study_of(frame, weights=None, **choices):
    source = Source("table", Table(frame, weights=weights))
    return Study(Choices({"data": "upload", **choices}), DataSources({"upload": source}))


@pytest.mark.parametrize("kind", [NAIVE, LOGISTIC])
def test_a_column_of_frequencies_scores_as_the_rows_written_out(kind):
    written_out = COUNTS.loc[COUNTS.index.repeat(COUNTS["count"]), ["smokes", "class"]].reset_index(drop=True)
    short = study_of(COUNTS, frequency="count").held_out.predictions(kind)
    assert short.log_proba == pytest.approx(study_of(written_out).held_out.predictions(kind).log_proba)


def test_frequencies_give_the_fraction_of_the_table():
    # 30 of the 40 smokers are ill.
    assert "3/4" in words(show("predict", COUNTS, frequency="count", alpha=0, query={"smokes": "y"}))


def test_the_data_page_asks_nothing_about_the_frequencies():
    assert "“count”" not in words(show("data", COUNTS, frequency="count"))


def test_a_files_own_weights_are_counted():
    study = study_of(COUNTS[["smokes", "class"]], weights=np.array([1.5, 0.5, 0, 2]))
    assert study.model.priors().tolist() == [1.5 / 4, 2.5 / 4]
    assert study.held_out.predictions(NAIVE).confusion().sum() == 4


def test_a_billion_cases_are_sampled_and_not_written_out():
    data = study_of(COUNTS.assign(count=COUNTS["count"] * 10**8), frequency="count").data
    assert np.bincount(data.picked) / len(data.picked) == pytest.approx(COUNTS["count"] / 65, abs=0.02)


@pytest.mark.parametrize("column", ["smokes", "absent"])
def test_a_column_that_holds_no_frequencies_is_refused(column):
    assert f"frequency={column} cannot be used" in words(show("predict", COUNTS, frequency=column))


def test_the_script_counts_with_the_frequencies(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    COUNTS.to_csv("counts.csv", index=False)
    page = show("predict", "counts.csv", view="python", frequency="count", alpha=0, query={"smokes": "y"})
    names = {}
    exec(page.find(Code)[0].source, names)
    assert names["proba"] == pytest.approx([3 / 4, 1 / 4])


def test_the_test_split_is_in_no_fit_and_no_fold():
    study = Study(Choices({"data": "iris", "test": True}))
    reserved = study.data.reserved > 0
    X, y = load_example("iris")
    assert y[reserved].value_counts().tolist() == [10, 10, 10]
    assert not reserved[study.data.picked].any()
    expected = NaiveBayes().fit(X[~reserved], y[~reserved]).predict_proba(X[reserved])
    assert study.held_out.on_test_split(NAIVE).proba == pytest.approx(expected)


def test_the_test_split_leaves_a_class_its_only_row():
    frame = pd.DataFrame({"x": list("uvuvu"), "class": list("aaaab")})
    assert study_of(frame, test=True).model.classes_.tolist() == ["a", "b"]
