from functools import partial

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.preprocessing import StandardScaler
from views import CONTRASTING, control, figure, show, words
from visitors import Visitor

from nbcore import load_example
from nblab.documents import Figure, Live
from nblab.state.study.gestures import after_gestures
from nblab.state.study.model_kinds import CLASSIFIERS

PLANE = "Boundary of each model"
SEPALS = {"x": "sepal length", "y": "sepal width"}


def test_each_model_is_refitted_on_the_two_features_as_scikit_learn_does():
    X, y = load_example("iris")
    X = X[list(SEPALS.values())]
    scaled = StandardScaler().fit_transform(X)
    page = show("boundary", "iris", **SEPALS)
    assert f"{GaussianNB().fit(X, y).score(X, y):.1%} for naive Bayes" in words(page)
    assert f"{LogisticRegression().fit(scaled, y).score(scaled, y):.1%} for logistic regression" in words(page)
    grid = figure(page, PLANE).frame().query("model == 'naive Bayes'")
    expected = GaussianNB().fit(X, y).predict_proba(grid[X.columns])
    np.testing.assert_allclose(grid.iloc[:, -3:], expected, atol=1e-6)


def test_the_chosen_model_gets_a_third_line():
    lines = figure(show("boundary", "xor", classifier="tan"), PLANE).more["lines"]
    assert list(dict.fromkeys(lines["_model"])) == ["naive Bayes", "logistic regression", "TAN"]


@pytest.mark.parametrize(
    ("data", "x", "y"), [("scottish", "shortbread", "porridge"), ("penguins", "island", "body_mass_g")]
)
def test_each_mark_stands_where_its_rows_are(data, x, y):
    X, classes = load_example(data)
    places = X[[x, y]].assign(k=classes).dropna()
    places[x] = pd.factorize(places[x], sort=True)[0]
    marks = pd.DataFrame(figure(show("boundary", data, x=x, y=y), PLANE).rows)
    assert set(marks[["_x", "_y", "class"]].itertuples(index=False)) == set(places.itertuples(index=False))


def stroke(visitor, **stroke):
    painting = visitor.document.find(Live)[0].model["painting"]
    gestures = [{"points": {"columns": painting["columns"], **stroke}}]
    return visitor.change(partial(after_gestures, gestures, visitor.sources))


def test_strokes_edit_the_table_and_an_undo_brings_back_whole_rows():
    X, y = load_example("penguins")
    visitor = Visitor("boundary", data="penguins", x="bill_length_mm", y="body_mass_g")
    before = visitor.document.find(Live)[0].model
    moved = {"moved": [1, 58.5, 6000], "columns": before["painting"]["columns"]}
    stroke(stroke(stroke(visitor, **moved), erased=[0, 2]), added=[[40.25, 3000, "Gentoo"]])
    frame = visitor.study.source.frame[["bill_length_mm", "body_mass_g", y.name]]
    assert len(frame) == len(X) - 1
    assert frame.iloc[[0, -1]].to_numpy().tolist() == [[58.5, 6000, y[1]], [40.25, 3000, "Gentoo"]]
    stroke(visitor, version=before["painting"]["version"], strokes=[moved])
    expected = X.copy()
    expected.loc[1, moved["columns"]] = [58.5, 6000]
    pd.testing.assert_frame_equal(visitor.study.data.X, expected, check_dtype=False)


def test_the_axes_stand_still_when_the_farthest_point_is_erased():
    visitor = Visitor("boundary", data="iris", **SEPALS)

    def limits():
        return [axis["limits"] for axis in visitor.document.find(Live)[0].model["plane"]["axes"]]

    before = limits()
    stroke(visitor, erased=[int(load_example("iris")[0]["sepal width"].argmax())])
    assert limits() == before


def test_a_stroke_finds_its_row_among_rows_without_a_class():
    visitor = Visitor("boundary").upload("u,v,class\n0.5,1.5,\n1.5,2.5,1\n2.5,1.25,1\n7.5,8.5,2\n8.5,6.5,2\n")
    stroke(stroke(visitor, moved=[0, 3.5, 3.5]), added=[[6.5, 6.5, visitor.study.classes.names[1]]])
    assert visitor.study.source.frame["u"].tolist() == [0.5, 3.5, 2.5, 7.5, 8.5, 6.5]
    assert visitor.study.data.y.sizes().tolist() == [2, 3]


def test_a_table_of_levels_leads_to_points_that_wait_while_another_table_is_in_use():
    visitor = Visitor("boundary", view="paint")
    paint = partial(after_gestures, [{"paint": True}], visitor.sources)
    assert visitor.document.find(Live)[0].model["painting"] is None
    stroke(visitor.change(paint), erased=list(range(40)))
    assert "at least two classes" in stroke(visitor, added=[[-1, 0, "A"], [-2, 1, "A"]]).text
    stroke(visitor, added=[[1, 1, "C"], [2, 0, "C"]]).choose("Data", "tennis").change(paint)
    assert visitor.study.source.frame["class"].tolist() == list("AACC")
    assert visitor.document.find(Live)[0].model["rows"]["classes"].tolist() == [0, 0, 2, 2]


def test_choosing_the_other_axis_swaps_them():
    across = control(show("boundary", "iris", **SEPALS), "Across")
    assert across.change("sepal width") == {"x": "sepal width", "y": "sepal length"}


def test_an_axis_that_does_not_exist_is_reported():
    assert "x=nothing cannot be used here" in words(show("boundary", "iris", x="nothing"))


def test_a_link_that_names_only_the_upright_axis_gets_it():
    best = control(show("boundary", "iris"), "Across").value
    page = show("boundary", "iris", y=best)
    assert control(page, "Up").value == best
    assert "cannot be used" not in words(page)


def test_a_cell_that_rules_out_every_class_is_undefined():
    table = pd.DataFrame({"a": list("uuvv"), "b": list("sstt"), "class": list("PPQQ")})
    page = show("boundary", table, alpha=0)
    assert figure(page, PLANE).more["cells"]["_text"] == ["● 1.00", "0/0", "0/0", "■ 1.00"]
    assert "rules out every class" in words(page)
    assert "rules out every class" not in words(show("boundary", table))


def test_a_single_feature_has_a_boundary_too():
    table = pd.DataFrame({"x": [0.5, 1.5, 2.5, 7.5, 8.5, 9.5], "class": list("PPPQQQ")})
    lines = figure(show("boundary", table), PLANE).more["lines"]
    np.testing.assert_allclose(lines["_x"], 5, atol=0.01)


def test_log_odds_on_all_features_equal_scikit_learn_s():
    X, y = load_example("iris")
    page = show("boundary", "iris", view="odds", **{"for": "virginica", "against": "versicolor"})
    found = figure(page, "Log-odds under both models").frame()
    joint = GaussianNB().fit(X, y).predict_joint_log_proba(X.iloc[found["row"] - 1])
    np.testing.assert_allclose(found["naive Bayes"], joint[:, 2] - joint[:, 1], atol=1e-4)
    same = (np.sign(found["naive Bayes"]) == np.sign(found["logistic regression"])).mean()
    assert f"{same:.1%} of 100 rows" in words(page)


def test_infinite_log_odds_are_drawn_at_the_edge():
    assert "drawn at the edges" in words(show("boundary", "tennis", view="odds", alpha=0))


@pytest.mark.slow
@pytest.mark.parametrize("data", CONTRASTING)
@pytest.mark.parametrize("classifier", CLASSIFIERS)
def test_each_kind_of_table_is_drawn(data, classifier):
    for view in ("lines", "odds"):
        assert show("boundary", data, view=view, classifier=classifier, alpha=0).find(Figure)


@pytest.mark.parametrize("shared", [False, True])
def test_a_bent_line_is_explained(shared):
    assert ("can bend" in words(show("boundary", "iris", shared=shared))) != shared
