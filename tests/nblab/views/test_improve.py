import numpy as np
import pandas as pd
import pytest
from views import control, figure, show, words

from nbcore import LogisticRegression, NaiveBayes, TunedNaiveBayes, cross_validate, load_example
from nbcore.examples import EXAMPLES
from nblab.documents import Button
from nblab.links.choices import Choices

IRIS = {"data": "iris", "folds": 2}


def after(link, change):
    return dict(Choices(link).changed(change))


def test_one_button_climbs_and_leaves_the_model_alone():
    assert control(show("improve", **IRIS), "Climb to the tuned model").change == {"climb": True}


def test_each_step_scores_as_that_model_cross_validated():
    bars = figure(show("improve", **IRIS, climb=True), "Held-out score of each step").frame().set_index("model")
    X, y = load_example("iris")
    weighted = cross_validate(TunedNaiveBayes(until="weights"), X, y, 2)
    assert bars.loc["Weigh the columns", "log loss"] == pytest.approx(weighted.log_loss)
    assert bars.loc["majority class", "log loss"] == pytest.approx(np.log(3))


def test_adopting_a_step_keeps_the_model_before_it_as_a_try():
    step = next(block for block in show("improve", **IRIS, climb=True).find(Button) if block.key == "weights")
    assert after(IRIS, step.change) == IRIS | {"classifier": "tuned", "until": "weights", "tries": ["classifier=naive"]}


def test_going_back_to_a_try_drops_every_later_setting():
    link = IRIS | {"view": "tries", "classifier": "tan", "bins": 3, "tries": ["classifier=naive&alpha=2"]}
    page = show("improve", **link)
    assert "flattered" in words(page)
    back = after(link, control(page, "Go back to it").change)
    assert back.keys() == {"data", "folds", "view", "alpha", "tries"}
    assert back["tries"][-1] == "classifier=tan&bins=3"


def test_a_try_that_cannot_be_read_is_the_plain_model():
    page = show("improve", **IRIS, view="tries", tries=["classifier=forest&alpha=-1"])
    assert figure(page, "Held-out score of each try").frame()["model"].tolist() == ["Try 1", "majority class"]


def test_a_tick_box_leaves_a_column_out_and_brings_it_back():
    link = IRIS | {"view": "columns"}
    without = after(link, control(show("improve", **link), "sepal width").change(False))
    assert without["families"] == {"sepal width": "ignore"}
    box = control(show("improve", **without), "sepal width")
    assert not box.value
    assert "families" not in after(without, box.change(True))


def test_a_column_that_the_guess_left_out_can_be_ticked():
    frame = pd.DataFrame({"id": [f"P{i}" for i in range(60)], "x": [0, 1] * 30, "class": ["a", "b"] * 30})
    ticked = after({}, control(show("improve", frame, view="columns"), "id").change(True))
    assert control(show("improve", frame, view="columns", **ticked), "id").value


def test_the_column_that_tells_the_class_is_worth_most():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"noise": rng.choice(list("uv"), 80), "sign": list("+-") * 40, "class": list("ab") * 40})
    assert "sign adds most" in words(show("improve", frame, view="columns"))


def test_the_test_split_is_scored_only_when_asked():
    link = IRIS | {"view": "tries", "test": True}
    page = show("improve", **link)
    assert "Tested" not in words(page)
    asked = after(link, control(page, "Score the test split").change)
    assert "whose size is 30" in words(show("improve", **asked))
    assert "has changed since" in words(show("improve", **asked, shared=True))


def test_costs_give_the_threshold_and_the_saving():
    X, y = load_example("tennis")
    p_no = cross_validate(NaiveBayes(), X, y).proba[:, 0]
    cost = np.where(p_no > 1 / 4, y == "Yes", 3 * (y == "No")).mean()
    page = show("improve", "tennis", view="costs", costs={"No": {"Yes": 3}})
    assert "p(No) is above 0.25" in words(page)
    # Always saying No is wrong on nine days at 1 each; always saying Yes, on five at 3 each.
    found = figure(page, "Cost of each way to decide").frame().set_index("decision")["mean cost"]
    assert found[["Least expected cost", "Always No"]].tolist() == pytest.approx([cost, 9 / 14])


def test_a_cost_replaces_the_threshold_and_decides_the_errors():
    link = {"data": "tennis", "threshold": 0.9}
    costly = after(link, control(show("improve", **link, view="costs"), "Truly No, called Yes").change(1e6))
    assert costly == {"data": "tennis", "costs": {"No": {"Yes": 1e6}}}
    assert "gets 9 of 14 rows wrong" in words(show("compare", **costly, view="errors"))


@pytest.mark.slow
@pytest.mark.parametrize("view", ["steps", "columns", "tries", "costs"])
@pytest.mark.parametrize("example", EXAMPLES)
def test_every_view_draws_on_every_example(example, view):
    assert show("improve", example, view=view, alpha=0, climb=True, folds=2).charts


def test_a_costly_table_is_tuned_once_and_every_bar_is_of_the_same_fold(monkeypatch):
    monkeypatch.setattr("nblab.study.held_out.MOST_CLIMB", 0)
    page = show("improve", "iris", climb=True)
    bars = figure(page, "Held-out score of each step").frame().set_index("model")["log loss"]
    for name, model in {
        "Join pairs of columns": TunedNaiveBayes(),
        "logistic regression": LogisticRegression(),
    }.items():
        whole = cross_validate(model, *load_example("iris"), 3)
        assert bars[name] == pytest.approx(whole[whole.fold == 0].log_loss, rel=1e-3)
    assert "learnt from 100 rows and is scored on 50 others" in words(page)
    assert "every fold" not in words(page)


def test_folds_that_were_chosen_are_all_tuned_whatever_the_cost(monkeypatch):
    monkeypatch.setattr("nblab.study.held_out.MOST_CLIMB", 0)
    assert "every fold is tuned afresh" in words(show("improve", **IRIS, climb=True))
