import numpy as np
import pandas as pd
import pytest
from views import CONTRASTING, control, figure, show, words

from nbcore import LogisticRegression, load_example
from nbcore.tables.examples import EXAMPLES
from nblab.documents import Button, DataTable, Figure, Formula, Table
from nblab.state.links.choices import Choices
from nblab.state.study.model_kinds import CLASSIFIERS

VIEWS = ("graph", "draw", "sample", "pairs", "tree")


def after(change, **link):
    """The page after a control has acted."""
    return show("graph", **Choices(link).changed(change))


def tree_edges(block):
    arrows = pd.DataFrame(block.more["arrows"])
    return int((arrows["_strong"] & (arrows["_head"] > 0)).sum())


@pytest.mark.parametrize("data", ["tennis", "iris", "china", "votes"])
def test_logistic_regression_s_parameters_are_those_of_a_fit(data):
    size = LogisticRegression(text=EXAMPLES[data].text, max_iter=1).fit(*load_example(data)).parameters()
    assert f"models only the class, with {size}." in words(show("graph", data))


def test_a_click_on_any_node_shows_its_table():
    graph = figure(show("graph", "tennis"), "The model's graph")
    assert figure(after(graph.on_pick({"_key": "Wind"}), data="tennis"), "Conditionals of Wind")
    page = after(graph.on_pick({"_key": ""}), data="tennis")
    assert figure(page, "Class priors")
    assert "cannot be used" not in words(page)


def test_switching_a_feature_off_changes_only_what_was_learnt_with_it():
    link = {"data": "xor", "feature": "x1", "families": {"x1": "ignore"}}
    assert "not one number changes" in words(show("graph", **link))
    assert "the tables of x2 change" in words(show("graph", classifier="tan", **link))
    assert "its SPODE goes" in words(show("graph", classifier="aode", **link))
    page = show("graph", **link | {"families": {"x1": "ignore", "x2": "ignore"}})
    assert "only the class prior is left" in words(page)
    assert control(page, "In the model").change(True)["families"] == {"x2": "ignore"}


def test_aode_is_shown_a_spode_at_a_time():
    link = {"data": "tennis", "classifier": "aode", "superparent": "Wind", "feature": "Humidity"}
    page = show("graph", **link)
    assert "averages 4 SPODEs" in words(page)
    parents = figure(page, "The model's graph").frame().set_index("node")["parent feature"]
    assert parents.to_dict() == {"PlayTennis": "", "Wind": ""} | dict.fromkeys(
        ["Outlook", "Temperature", "Humidity"], "Wind"
    )
    assert r"p(y, x_{4})" in page.find(Formula)[0].latex
    # Of Mitchell's three days with a strong wind and no play, two are humid.
    table = figure(page, "Conditionals of Humidity").frame().set_index(["class", "value"])
    assert table.loc[("No", "High | Strong"), "probability"] == pytest.approx((2 + 1) / (3 + 2))
    assert control(page, "Next SPODE").change == {"superparent": "Outlook"}


@pytest.mark.parametrize("classifier", ["weighted", "tuned"])
def test_a_weighted_model_offers_the_nearest_one_that_can_draw(classifier):
    link = {"view": "draw", "classifier": classifier}
    change = control(show("graph", "votes", **link), "Use the model without weights").change
    assert "First the class is drawn" in words(show("graph", "votes", **link | change))


@pytest.mark.parametrize("classifier", ["naive", "tan", "aode"])
def test_each_step_of_a_draw_has_the_counted_probability(classifier):
    X, y = load_example("tennis")
    link = {"view": "draw", "drawn": 9, "alpha": 0, "superparent": "Humidity" if classifier == "aode" else None}
    page = show("graph", "tennis", classifier=classifier, **link)
    assert "The row is complete." in words(page)
    for step, value, given, p in page.find(Table)[0].rows[1:]:
        name, *parent = given.split(", ")
        rows = X[y == name]
        for column, level in (part.split(" = ") for part in parent):
            rows = rows[rows[column] == level]
        assert float(p) == pytest.approx((rows[step.split()[1]] == value).mean(), abs=1e-3)


def test_opposite_correlations_are_not_pooled():
    X, y = load_example("xor")
    expected = X.groupby(y).corr().xs("x1", level=1)["x2"]
    assert expected.max() > 0.8 and expected.min() < -0.8
    page = show("graph", "xor", view="sample")
    found = page.find(Table)[0].frame().set_index("correlation within").map(lambda r: float(r.replace("−", "-")))
    np.testing.assert_allclose(found.loc["real rows", expected.index], expected, atol=0.005)
    assert found.loc["drawn rows"].abs().max() < 0.3
    assert f"is {expected.max():+.2f} in the real rows" in words(page)


def test_drawing_again_keeps_the_real_rows():
    link = {"data": "xor", "view": "sample"}
    first = show("graph", **link)
    second = after(control(first, "Draw again").change, **link)
    assert figure(first, "The real rows").frame().equals(figure(second, "The real rows").frame())
    assert not figure(first, "Drawn from the model").frame().equals(figure(second, "Drawn from the model").frame())


def test_a_score_cannot_draw_and_offers_counts():
    link = {"data": "china", "view": "sample", "families": {"text": "complement"}}
    page = show("graph", **link)
    assert "complement model is a score" in words(page)
    assert "Written by the model" in words(after(control(page, "Use plain counts").change, **link))


def test_a_copy_shares_all_its_bits():
    table = pd.DataFrame({"a": list("uv") * 8, "b": list("sstt") * 4, "class": list("P" * 8 + "Q" * 8)})
    page = show("graph", table.assign(copy=table["a"]), view="pairs", target="class")
    assert "a and copy share 1 bits" in words(page)
    heat = figure(page, "Dependence of each pair")
    assert heat.on_pick(heat.rows.iloc[0]) == {"pair": ["a", "b"]}


def test_the_tree_grows_edge_by_edge():
    link = {"data": "tennis", "view": "tree"}
    page = show("graph", **link)
    assert tree_edges(figure(page, "The growing tree")) == 3
    page = after(control(page, "Grow it from the start").change, **link)
    assert tree_edges(figure(page, "The growing tree")) == 0
    page = after(control(page, "Add the next edge").change, edges=0, **link)
    assert tree_edges(figure(page, "The growing tree")) == 1


def test_columns_with_too_many_levels_are_left_out_or_refused():
    rng = np.random.default_rng(0)
    levels = {name: np.char.add(name, (rng.permutation(9000) % 3000).astype(str)) for name in ("from", "to")}
    table = pd.DataFrame(levels | {"class": rng.choice(list("PQR"), 9000)})
    link = {"families": dict.fromkeys(levels, "categorical"), "target": "class"}
    assert "too many levels" in words(show("graph", table, view="tree", **link))
    assert show("graph", table, view="sample", **link).find(DataTable)
    table = table.assign(a=rng.choice(list("uv"), 9000), b=rng.choice(list("st"), 9000))
    page = show("graph", table, view="tree", **link)
    assert "the 2 most informative that fit" in words(page)
    assert tree_edges(figure(page, "The growing tree")) == 1


@pytest.mark.slow
def test_a_wide_table_grows_a_tree_of_its_most_telling_features():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(100, 1600))).assign(label=rng.choice(list("PQ"), 100))
    page = show("graph", table, view="tree")
    assert "the 100 most informative" in words(page)
    assert "TAN off" not in words(page)


@pytest.mark.slow
@pytest.mark.parametrize("data", CONTRASTING)
@pytest.mark.parametrize("classifier", CLASSIFIERS)
def test_each_kind_of_table_is_drawn_or_says_why_not(data, classifier):
    for view in VIEWS:
        page = show("graph", data, view=view, classifier=classifier, alpha=0, drawn=3)
        if CLASSIFIERS[classifier].weighs and "cannot draw rows" in words(page):
            assert "Use the model without weights" in [button.label for button in page.find(Button)]
            continue
        assert page.find(Figure | Table) or ("a bag of words is a single node" in words(page) and not page.find(Button))


def test_the_tuned_models_pair_is_on_its_graph():
    document = show("graph", "xor", classifier="tuned")
    arrows = figure(document, "The model's graph").more["arrows"]
    assert sum(arrows["_strong"]) == 3  # the three sides of one bracket
    assert "x1 with x2" in words(document)
