import numpy as np
import pandas as pd
import pytest
from views import CONTRASTING, control, figure, show, words

from nbcore import NaiveBayes, TunedNaiveBayes, cross_validate, load_example
from nblab.documents import Button, DataTable, Link, Table
from nblab.formats import percent
from nblab.state.links.choices import Choices

VIEWS = ["scores", "errors", "calibration", "learning", "copies"]


def table(document, title):
    frame = next(block for block in document.find(Table) if block.title == title).frame()
    return frame.set_index(frame.columns[0])


@pytest.mark.slow
def test_scores_by_class_equal_scikit_learns():
    from sklearn.metrics import precision_recall_fscore_support
    from sklearn.model_selection import LeaveOneOut, cross_val_predict
    from sklearn.naive_bayes import GaussianNB

    X, y = load_example("iris")
    expected = precision_recall_fscore_support(y, cross_val_predict(GaussianNB(), X, y, cv=LeaveOneOut()))
    found = table(show("compare", "iris", folds=0), "Scores of naive Bayes by class")
    for column, values in zip(["precision", "recall", "F1"], expected, strict=False):
        assert found[column].tolist() == [f"{value:.1%}" for value in values]


def test_a_true_class_with_probability_zero_makes_the_log_loss_infinite():
    # Only one cool day is a No, so holding it out gives its true class probability 0.
    scores = table(show("compare", "tennis", alpha=0), "Scores")
    assert scores.loc["Naive Bayes", "log loss (lower is better)"] == "∞"


def test_losing_to_the_majority_class_comes_with_a_link_to_the_remedy():
    page = show("compare", "tennis", alpha=0)
    assert "majority class" in words(page)
    assert [link.page for link in page.find(Link)] == ["improve"]


def test_errors_are_counted_at_the_threshold():
    page = show("compare", "tennis", view="errors", find="No", threshold=0)
    assert "gets 9 of 14 rows wrong" in words(page)  # every day is called No, and nine are Yes


def test_a_click_on_a_cell_chooses_its_model_and_classes():
    matrix = figure(show("compare", "tennis", view="errors"), "Confusion of TAN")
    assert matrix.on_pick({"_key": matrix.rows["_key"][1]}) == {"model": "tan", "cell": ["No", "Yes"]}


@pytest.mark.parametrize(("link", "model"), [("logistic regression", "logistic"), ("TAN", "tan"), ("naive", "naive")])
def test_why_names_the_model_that_erred_and_leaves_the_chosen_one(link, model):
    rows = show("compare", "tennis", view="errors", model=link).find(DataTable)[0]
    there = Choices({"data": "tennis"}).changed(rows.on_pick(0))
    assert dict(there) == {"data": "tennis", "model": model, "row": rows.cells.index[0], "held": True}


def test_a_threshold_that_flags_nothing_says_so():
    assert "flags no row" in words(show("compare", "tennis", view="threshold", threshold=1))


def test_an_alpha_at_the_edge_of_the_range_is_not_recommended():
    rng = np.random.default_rng(0)
    noise = pd.DataFrame(rng.choice(list("abcdef"), (60, 8))).assign(label=rng.choice(["x", "y"], 60))
    page = show("improve", noise, view="alpha")
    assert "edge of the range" in words(page)
    assert not [button for button in page.find(Button) if button.key == "use-alpha"]


def test_the_recommended_alpha_has_the_lowest_log_loss():
    page = show("compare", "tennis", view="alpha")
    losses = figure(page, "Log loss against α").frame().set_index("α")["log loss"]
    assert control(page, f"Use α = {losses.idxmin():g}").change == {"alpha": losses.idxmin()}


def test_the_search_for_alpha_marks_the_alpha_that_tuning_chose():
    chosen = TunedNaiveBayes(alpha=100).fit(*load_example("votes")).settings_.alpha
    page = show("improve", "votes", view="alpha", classifier="tuned", alpha=100)
    assert figure(page, "Log loss against α").columns()["rules"]["_x"] == [chosen] != [100]


@pytest.mark.parametrize(
    ("option", "said"),
    [("", "copies are held"), ("random", "at random"), ("time:x0", "forwards"), ("group:x0", "same “x0”")],
)
def test_the_split_is_named_and_can_be_chosen(option, said):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(30, 3))).add_prefix("x").assign(label=list("ab") * 15)
    frame = pd.concat([frame] * 2)
    link = control(show("compare", frame, folds=2), "Hold rows out").change(option)
    assert said in words(show("compare", frame, folds=2, **link))


def test_a_text_model_that_cannot_be_fitted_is_named():
    page = show("compare", "china", view="text", alpha=0)
    assert "Complement is left out" in words(page)
    assert set(table(page, "Scores").index) == {"Bernoulli", "Multinomial", "TF-IDF"}


@pytest.mark.slow
def test_every_column_twice_squares_the_evidence():
    # Barber's likelihoods at α = 1: the odds 3.24 = 7/6 × 2.78 become 7/6 × 2.78² = 9.0.
    assert "from 0.764 to 0.900" in words(show("compare", view="copies"))


@pytest.mark.slow
def test_learning_curves_cross_on_cancer_and_not_at_chance():
    assert "naive Bayes makes fewer errors. The curves cross" in words(show("compare", "cancer", view="learning"))
    assert "neither model clearly beats" in words(show("compare", "xor", view="learning"))


@pytest.mark.slow
@pytest.mark.parametrize("view", VIEWS)
@pytest.mark.parametrize("example", CONTRASTING)
def test_every_view_draws_on_each_kind_of_table(example, view):
    document = show("compare", example, view=view, alpha=0)
    assert document.charts
    if view == "scores":
        assert percent(cross_validate(NaiveBayes(alpha=0), *load_example(example)).accuracy) in words(document)


@pytest.mark.parametrize("rule", [{"threshold": 0.1}, {"costs": {"ill": {"well": 9}}}])
def test_scores_follow_the_visitors_rule(rule):
    """A fifth of the rows have the sign, and a quarter of those are ill: never the likelier class."""
    frame = pd.DataFrame({"sign": list("yyyy" + "n" * 16) * 50, "state": (["ill"] + ["well"] * 19) * 50})
    page = show("compare", frame, target="state", **rule)
    assert table(page, "Scores")["accuracy"].iloc[0].startswith("85.0%")
    by_class = table(page, "Scores of naive Bayes by class")
    assert by_class.loc["ill", ["precision", "recall"]].tolist() == ["25.0%", "100.0%"]
    assert words(page).count("By that measure") == 1


def test_with_costs_the_chart_is_of_costs_beside_the_cheapest_single_answer():
    bars = figure(show("compare", "tennis", costs={"No": {"Yes": 3}}), "Cross-validated cost of a row").frame()
    assert bars.set_index("model").loc["the cheapest single answer", "cost of a row"] == pytest.approx(9 / 14)
