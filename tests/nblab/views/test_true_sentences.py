"""Kinds of sentence and of click that are easily right on one example and wrong on another."""

import re

import numpy as np
import pandas as pd
import pytest
from views import CONTRASTING, control, figure, show, tabs_of, words

from nbcore import NaiveBayes, cross_validate, load_example
from nblab.documents import Button, DataTable, Figure
from nblab.state.links.choices import Choices
from nblab.state.study import Study

pytestmark = [pytest.mark.slow, pytest.mark.parametrize("example", CONTRASTING)]


def classes_of(example):
    return [str(name) for name in sorted(load_example(example)[1].unique())]


def test_a_correlation_is_that_of_the_class_that_it_names(example):
    X, y = load_example(example)
    said = words(show("graph", example, view="sample"))
    found = re.search(r"Within (.+?), the correlation of (.+?) and (.+?) is (\S+) in the real rows", said)
    assert found or "correlation" not in said
    if found:
        name, first, second, value = found.groups()
        pair = X[[first, second]].apply(lambda x: x if x.dtype.kind in "if" else x.rank(method="dense"))
        expected = pair[y.astype(str) == name].corr().iloc[0, 1]
        assert float(value.replace("−", "-")) == pytest.approx(expected, abs=0.006)


def test_drawing_again_changes_only_the_drawn_rows(example):
    page = show("graph", example, view="sample")
    link = dict(Choices({"data": example, "view": "sample"}).changed(control(page, "Draw again").change))
    assert link.keys() == {"data", "view", "redraw"}
    before, after = (Study(Choices(each)).source.frame for each in ({"data": example}, link))
    assert before.equals(after)


def test_a_recommended_alpha_is_inside_the_range_and_has_the_lowest_log_loss(example):
    page = show("compare", example, view="alpha")
    offered = [button.change["alpha"] for button in page.find(Button) if button.label.startswith("Use α")]
    if offered:
        losses = figure(page, "Log loss against α").frame().set_index("α")["log loss"]
        assert offered == [losses.idxmin()]
        assert losses.index.min() < offered[0] < losses.index.max()
    else:
        assert re.search("edge of the range|hardly|does not depend on α|lowest at α = 1:", words(page))


def test_a_learning_curve_leads_only_where_it_beats_the_other_and_chance(example):
    page = show("compare", example, view="learning")
    errors = figure(page, "Learning curves").frame().pivot(index="training rows", columns="model", values="error")
    chance = 1 - load_example(example)[1].value_counts(normalize=True).max()
    said = words(page).lower().replace(",", "")
    models = "(naive bayes|logistic regression)"
    claims = [(name, size) for size, name in re.findall(rf"with (\d+) rows {models} makes fewer", said)]
    for name, sizes in re.findall(rf"{models} leads at ([\d and]+)", said):
        claims += [(name, size) for size in re.findall(r"\d+", sizes)]
    assert claims or "neither model" in said
    for name, size in claims:
        ours, other = errors.loc[int(size)].sort_index(key=lambda names: names.str.lower() != name)
        assert ours < min(other, chance)


def test_alpha_is_not_advised_against_a_prior_of_zero(example):
    first, *others = classes_of(example)
    prior = {first: 0} | dict.fromkeys(others, 1 / len(others))
    for page in ("predict", "weights"):
        assert "Raise α" not in words(show(page, example, prior=prior))


def test_alpha_is_not_said_to_be_added_under_a_lopsided_prior(example):
    X, y = load_example(example)
    model = NaiveBayes().fit(X, y)
    counted = model.dirichlet().query("feature not in @model.settings_.text")
    u = {name: dict.fromkeys(map(str, rows["value"]), 7) for name, rows in counted.groupby("feature")}
    for page in ("predict", "probabilities", "dirichlet") if u else ():
        assert not re.search("α = 1 added|adds α to the count|adds α imaginary", words(show(page, example, u=u)))


def test_a_held_out_row_has_one_answer_on_every_tab(example):
    p = cross_validate(NaiveBayes(alpha=2), *load_example(example)).proba.max(axis=1)
    row = int(np.abs(p - 0.8).argmin())
    tabs = [("predict", "worked"), ("predict", "writeup"), ("weights", "row"), ("overview", None)]
    for page, view in tabs:
        assert f"{p[row]:.4f}" in words(show(page, example, view=view, row=row + 1, held=True, alpha=2)), (page, view)


def test_a_row_that_rules_out_every_class_is_undefined_on_every_tab(example):
    X, y = load_example(example)
    rng = np.random.default_rng(0)
    mixed = X.apply(lambda column: rng.choice(column, 200))
    for name in NaiveBayes().fit(X, y).settings_.text:
        mixed[name] += " " + rng.choice(X[name], 200)
    model = NaiveBayes(alpha=0).fit(X, y)
    ruled_out = mixed[np.isneginf(model.joint_log_likelihood(model.read(mixed))).all(axis=0)]
    if ruled_out.empty:
        pytest.skip("no mixture of its rows rules out every class")
    query = ruled_out[:1].dropna(axis=1).to_dict("records")[0]
    tabs = [("predict", view) for view in tabs_of("predict", example) if view != "file"]
    for page, view in (*tabs, ("weights", "row"), ("dirichlet", "alpha"), ("overview", None)):
        assert "undefined" in words(show(page, example, view=view, alpha=0, query=query)), (page, view)


@pytest.mark.parametrize(("page", "view"), [("compare", "errors"), ("graph", "graph"), ("graph", "pairs")])
def test_a_click_shows_the_same_whatever_was_clicked_before(example, page, view):
    start = Choices({"data": example, "view": view})
    for chart in [block for block in show(page, example, view=view).find(Figure) if block.on_pick][:1]:
        marks = [mark for mark in pd.DataFrame(chart.columns()["rows"]).to_dict("records") if mark.get("_key")]
        first, last = (chart.on_pick(mark) for mark in (marks[0], marks[-1]))
        assert start.changed(first).changed(last).changed(first) == start.changed(first)


def test_why_explains_the_model_that_erred_and_leaves_the_chosen_one(example):
    for model in ("naive", "logistic"):
        listed = [t for t in show("compare", example, view="errors", model=model).find(DataTable) if t.on_pick]
        for rows in listed:
            there = Choices({"data": example}).changed(rows.on_pick(0))
            assert (there["model"] or "naive", there["classifier"]) == (model, "naive")
