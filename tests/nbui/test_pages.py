"""Every view on every example, and the numbers that the books print."""

import pytest
from app_runs import EVERY_VIEW, ROOT, VIEWS, charts, checked, choose, click, control, go, text, upload, visit
from pytest import approx

from nbcore.examples import EXAMPLES

WITHOUT_CHART = {"data", "counts", "row", "paint", "python", "file"}
MAY_NOT_APPLY = {"density", "rows", "sample", "pairs", "tree"}


@pytest.mark.parametrize("name", EXAMPLES)
def test_every_view_draws_on_every_example(name):
    app = visit("overview", data=name)
    for page, view in EVERY_VIEW:
        go(app, page, view=view)
        assert "Reset the model" not in str([button.label for button in app.button]), text(app)
        if not charts(app) and {page, view}.isdisjoint(WITHOUT_CHART):
            assert view in MAY_NOT_APPLY
            assert any(reason in text(app) for reason in ("There is no û", "needs two features", "Written by"))


@pytest.mark.parametrize("page", VIEWS)
def test_the_list_of_views_is_complete(page):
    tabs = visit(page).main.get("button_group")
    assert (len(tabs[0].options) if tabs else 1) == len(VIEWS[page])


@pytest.mark.parametrize(
    ("link", "printed"),
    [
        ({"alpha": 0}, ["1440/1783 = 0.8076", "prior 6/13 7/13", "shortbread = 1 3/6 7/7"]),
        ({"alpha": 1}, ["573440/750587 = 0.7640"]),
        ({"class_alpha": 1}, ["0.7603"]),
        ({"data": "tennis", "alpha": 0}, ["486/611 = 0.7954", "Outlook = Sunny 3/5 2/9"]),
        ({"data": "china"}, ["0.6898", "(6/14)³"]),
        ({"data": "china", "families": {"text": "bernoulli"}}, ["0.1911", "beijing (absent)"]),
        ({"data": "weather", "alpha": 0, "ddof": True}, ["0.2079"]),
        ({"alpha": 0, "query": {"shortbread": 0}}, ["scottish is ruled out by shortbread = 0", "Left out (blank)"]),
        ({"data": "tennis", "query": {"Outlook": "Foggy"}}, ["never seen in training): Outlook = Foggy", "9/14"]),
        ({"threshold": 0.1, "find": "english"}, ["threshold of 0.1 for english calls it english"]),
        ({"query": {}, "prior": {"english": 0.5, "scottish": 0.5}}, ["tie between english and scottish"]),
    ],
)
def test_worked_solution_prints_the_books_numbers(link, printed):
    page = text(visit("predict", **link))
    assert [phrase for phrase in printed if phrase not in page] == []


def test_a_row_that_rules_out_every_class_is_undefined():
    app = upload(visit("predict", alpha=0), "colour,size,class\nred,S,A\nred,S,A\nblue,L,B\nblue,L,B\n")
    page = text(choose(app, query={"colour": "red", "size": "L"}))
    assert "Every class is ruled out (A by size = L; B by colour = red)" in page


def test_waterfall_ends_at_the_log_odds():
    steps = charts(visit("predict", alpha=0))["Evidence waterfall"]["rows"]
    assert steps["_end"].iloc[-2:].tolist() == approx([1.434668] * 2)  # log(1440 / 343)


def test_barbers_table_has_twenty_entries():
    table = charts(visit("dirichlet"))["u + count = û"]["rows"].set_index(["class", "entry"])
    assert len(table) == 20
    assert table.loc[("english", "shortbread = 0"), "_text"] == "1 + 3 = 4"


def test_an_infinite_weight_is_drawn_as_one():
    bars = charts(visit("weights", alpha=0))["Weights of both models"]["rows"].set_index(["model", "term"])
    assert bars.loc[("naive Bayes", "shortbread"), ["_text", "_infinite"]].tolist() == ["+∞", True]
    assert "∞ − ∞" in text(visit("weights", alpha=0, view="row"))


@pytest.mark.parametrize("link", [{}, {"data": "penguins", "row": 4}, {"data": "china"}, {"data": "votes", "row": 1}])
def test_dot_product_agrees_with_the_factors_even_with_gaps(link):
    assert "exactly as multiplying the factors does" in text(visit("weights", view="row", **link))


def test_sharing_variances_removes_the_square_terms():
    def terms(shared):
        return set(charts(visit("weights", data="blobs", shared=shared))["Weights of both models"]["rows"]["term"])

    assert terms(False) - terms(True) == {"x1²", "x2²"}


def test_setting_one_prior_rescales_the_others():
    app = visit("probabilities", data="iris")
    app.session_state["prior editor"] = True
    control(checked(app), "slider", r"p\(setosa\)").set_value(0.8)
    app.session_state["prior editor"] = True
    assert charts(checked(app))["Class priors"]["rows"]["_value"].tolist() == approx([0.8, 0.1, 0.1])


def test_a_view_that_does_not_apply_offers_the_nearest_that_does():
    app = visit("dirichlet", data="iris", view="density")
    assert "There is no û" in text(app)
    assert "Prior and posterior" in charts(click(app, "Cut into bins"))
    assert "Weights of both models" in charts(click(visit("weights", tan=True), "Turn TAN off"))
    app = visit("weights", data="blobs", families={"x1": "kernel"})
    assert "Weights of both models" in charts(click(app, "Use the gaussian family"))
    app = visit("graph", data="china", view="sample", families={"text": "complement"})
    assert "complement model is a score" in text(app)
    assert "Written by the model" in text(click(app, "Use plain counts"))


def test_a_lopsided_prior_reaches_the_prediction():
    link = {"u": {"shortbread": {"0": 9}}, "query": {"shortbread": 0}}
    assert "shortbread = 0 12/16 9/17" in text(visit("predict", **link))


def test_every_column_twice_squares_the_evidence():
    assert "from 0.764 to 0.900" in text(visit("compare", view="copies"))


def test_learning_curves_cross_on_cancer():
    page = text(visit("compare", data="cancer", view="learning"))
    assert "With few rows naive Bayes makes fewer errors. The curves cross" in page


def test_text_models_are_ranked():
    table = charts(visit("compare", data="spam", view="text"))["Scores"]["rows"]
    accuracy = table[table["measure"] == "accuracy"]
    assert set(accuracy["model"]) == {"bernoulli", "multinomial", "TF-IDF", "complement"}
    assert accuracy["_value"].is_monotonic_decreasing


def test_a_text_model_that_cannot_be_fitted_is_named():
    app = visit("compare", data="china", view="text", alpha=0)
    assert "complement is left out" in text(app)
    assert set(charts(app)["Scores"]["rows"]["model"]) == {"bernoulli", "multinomial", "TF-IDF"}


def test_a_huge_log_loss_leaves_the_other_bars_their_room():
    bars = charts(visit("compare", data="tennis", alpha=0))["Scores"]["rows"].set_index(["model", "measure"])
    # Only one cool day is a No, so holding it out gives its true class probability 0.
    assert bars.loc[("naive Bayes", "log loss"), "_text"] == "∞ (off the scale)"
    assert bars["_value"].max() < 2


def test_a_held_out_row_gets_the_answer_that_the_confusion_matrix_counted():
    errors = visit("compare", data="penguins", view="errors", cell=["Chinstrap", "Adelie"]).dataframe[0].value
    page = text(visit("predict", data="penguins", row=int(errors.index[0]), held=True))
    assert f"says Adelie, with probability {errors[' probability'].iloc[0]}" in page
    assert f"wrong: the true class of row {errors.index[0]} is Chinstrap" in page


def test_switching_a_feature_off_changes_other_tables_only_under_tan():
    link = {"data": "xor", "feature": "x1", "families": {"x1": "ignore"}}
    assert "not one number changes" in text(visit("graph", **link))
    assert "the tables of x2 change" in text(visit("graph", tan=True, **link))


def test_the_tree_grows_edge_by_edge():
    def parts(app):
        frames = charts(app)["The growing tree"]
        return len(frames["rows"]), (frames["arrows"]["_strong"] & (frames["arrows"]["_head"] > 0)).sum()

    app = visit("graph", data="tennis", view="tree")
    assert parts(app) == (5, 3)  # the class and four features, which three edges span
    assert parts(click(app, "Grow it from the start")) == (5, 0)
    assert parts(click(app, "Add the next edge")) == (5, 1)


def test_one_family_for_all_numbers_leaves_an_ignored_column_out():
    app = visit("data", data="iris", families={"sepal width": "ignore"})
    control(app, "selectbox", "All 3 numeric columns").set_value("binned")
    assert "sepal width: ignore" in text(checked(app))
    assert "3 features" in text(go(app, "overview"))


def test_the_explanation_is_of_the_class_that_the_threshold_calls():
    link = {"data": "cancer", "row": 1, "find": "benign"}  # a plainly malignant tumour
    assert "speaks most for malignant" in text(visit("predict", **link))
    assert "speaks most for benign" in text(visit("predict", threshold=0, **link))


def test_errors_are_counted_at_the_threshold():
    page = text(visit("compare", data="tennis", view="errors", find="No", threshold=0))
    assert "gets 9 of 14 rows wrong" in page  # every day is called No, and nine are Yes


def test_scoring_the_training_rows_is_called_optimistic():
    app = visit("predict", data="tennis", view="file")
    app.main.file_uploader[0].set_value(("same.csv", (ROOT / "data/tennis.csv").read_bytes(), "text/csv"))
    assert "14 of these rows are also training rows" in text(checked(app))


def test_conventions_control_gives_rs_answer():
    app = visit("predict", data="tennis", view="libraries")
    control(app, "selectbox", "Conventions of").set_value("R's e1071")
    assert "486/611" in text(choose(checked(app), view="worked"))


def test_a_second_file_is_scored():
    app = visit("predict", data="tennis", view="file", alpha=0)
    rows = b"Wind,Outlook,Temperature,Humidity,PlayTennis\nStrong,Sunny,Cool,High,No\nWeak,Overcast,Hot,High,No\n"
    app.main.file_uploader[0].set_value(("new.csv", rows, "text/csv"))
    assert "accuracy is 50.0%" in text(checked(app))
    assert app.dataframe[0].value["p(No)"].tolist() == approx([486 / 611, 0])
