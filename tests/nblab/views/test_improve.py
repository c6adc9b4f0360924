import io

import numpy as np
import pandas as pd
import pytest
from views import CONTRASTING, control, figure, show, words

from nbcore import LogisticRegression, NaiveBayes, TunedNaiveBayes, cross_validate, load_example
from nblab.documents import Button, DataTable, Download, Table
from nblab.showing import open_address
from nblab.state.links.choices import Choices
from nblab.state.study.handover import model_to_use

IRIS = {"data": "iris", "folds": 2}


def after(link, change):
    return dict(Choices(link).changed(change))


def test_one_button_climbs_and_leaves_the_model_alone():
    assert control(show("improve", **IRIS), "Show the tuning steps").change == {"climb": True}


def test_each_step_scores_as_that_model_cross_validated():
    bars = figure(show("improve", **IRIS, climb=True), "Cross-validated score of each step").frame().set_index("model")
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
    assert figure(page, "Cross-validated score of each try").frame()["model"].tolist() == ["Try 1", "majority class"]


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


def test_the_test_split_is_called_by_the_visitors_threshold():
    """Every ill row has the sign, but even there it is not the likelier class."""
    frame = pd.DataFrame({"sign": list("yyyy" + "n" * 16) * 50, "state": (["ill"] + ["well"] * 19) * 50})
    link = {"target": "state", "view": "tries", "test": True, "tested": "classifier=naive", "threshold": 0.1}
    page = show("improve", frame, **link)
    (scores,) = page.find(Table)
    held = frame[open_address("data", {"target": "state", "test": "1"}, frame)[1].data.reserved > 0]
    assert scores.frame()["accuracy"][0] == f"{((held.sign == 'y') == (held.state == 'ill')).mean():.1%}"
    assert f"flags {(held.sign == 'y').mean():.1%} of its rows" in words(page)


def test_the_test_split_is_hidden_and_then_learnt_from():
    study = open_address("predict", {"test": "1"}, "iris")[1]
    hidden = np.flatnonzero(study.data.reserved) + 1
    assert f"row={hidden[0]} cannot be used" in words(show("predict", "iris", test=True, row=int(hidden[0])))
    assert not show("data", "iris", test=True).find(DataTable)[0].cells.index.isin(hidden).any()
    saved = next(d for d in show("data", "iris", test=True).find(Download) if d.label == "Download the table")
    assert len(pd.read_csv(io.BytesIO(saved.content()))) == 120
    assert model_to_use(study).class_counts_.sum() == 150


def customers(rows=400):
    """One in eight buys. The length of the call, known only afterwards, says most about that."""
    rng = np.random.default_rng(0)
    buys = np.arange(rows) % 8 == 0
    columns = {name: rng.normal(shift * buys) for name, shift in {"call": 2.5, "age": 0.7, "savings": 0.7}.items()}
    return pd.DataFrame(columns | {"class": np.where(buys, "yes", "no")})


def test_a_column_that_carries_the_answer_is_asked_about_once():
    page = show("improve", customers())
    assert "call adds more than all the other columns" in words(page)
    assert after({}, control(page, "No, leave it out").change) == {"families": {"call": "ignore"}}
    assert "adds more than" not in words(show("improve", customers(), **control(page, "Yes, it is known").change))


@pytest.mark.parametrize("page", ["improve", "compare", "report"])
def test_every_page_leads_with_the_goal(page):
    frame = customers()
    p_yes = cross_validate(NaiveBayes(), frame.drop(columns="class"), frame["class"]).proba[:, 1]
    found = (frame["class"][np.argsort(-p_yes)[:80]] == "yes").sum() / 50
    assert f"top 20.0% of unseen rows, and naive Bayes finds {found:.1%}" in words(show(page, frame, top=0.2))


def test_a_number_of_cases_becomes_the_threshold_of_the_saved_model():
    frame = customers()
    link = after({}, control(show("improve", frame, view="decision"), "Cases you can act on, of 400").change(80))
    assert link == {"top": 0.2}
    model = model_to_use(open_address("predict", {"top": "0.2"}, frame)[1])
    p_yes = cross_validate(NaiveBayes(), frame.drop(columns="class"), frame["class"]).proba[:, 1]
    assert (p_yes >= model.usage_.threshold[1]).sum() == 80


def test_the_report_leads_with_the_test_split():
    text = words(show("report", **IRIS, test=True, tested="classifier=naive"))
    assert text.index("of the test split") < text.index("On rows that it had not seen")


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
@pytest.mark.parametrize("view", ["steps", "alpha", "columns", "decision", "threshold", "costs", "tries"])
@pytest.mark.parametrize("example", CONTRASTING)
def test_every_view_draws_on_each_kind_of_table(example, view):
    document = show("improve", example, view=view, climb=True, folds=2)
    assert document.charts
    if view == "steps":
        losses = figure(document, "Cross-validated score of each step").frame()["log loss"].tolist()
        assert pytest.approx(cross_validate(NaiveBayes(), *load_example(example), 2).log_loss, rel=1e-3) in losses


def test_a_costly_table_is_tuned_once_and_every_bar_is_of_the_same_fold(monkeypatch):
    monkeypatch.setattr("nblab.state.study.held_out.MAX_TUNING_WORK", 0)
    page = show("improve", "iris", climb=True)
    bars = figure(page, "Cross-validated score of each step").frame().set_index("model")["log loss"]
    for name, model in {
        "Join pairs of columns": TunedNaiveBayes(),
        "logistic regression": LogisticRegression(),
    }.items():
        whole = cross_validate(model, *load_example("iris"), 3)
        assert bars[name] == pytest.approx(whole[whole.fold == 0].log_loss, rel=1e-3)
    assert "learnt from 100 rows and is scored on 50 others" in words(page)
    assert "every fold" not in words(page)


def test_folds_that_were_chosen_are_all_tuned_whatever_the_cost(monkeypatch):
    monkeypatch.setattr("nblab.state.study.held_out.MAX_TUNING_WORK", 0)
    assert "every fold is tuned afresh" in words(show("improve", **IRIS, climb=True))


def test_the_report_says_that_the_model_of_all_rows_has_another_threshold():
    link = {"data": "votes", "folds": 2, "top": 0.2}
    assert "a threshold of its own" in words(show("report", **link, test=True))
    assert "a threshold of its own" not in words(show("report", **link))
