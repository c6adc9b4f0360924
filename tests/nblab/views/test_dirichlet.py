"""Smoothing as a Dirichlet prior."""

import re

import pandas as pd
import pytest
from pytest import approx
from views import CONTRASTING, control, figure, show, words

from nbcore import NaiveBayes, load_example
from nblab.documents import Figure, Fold, Live
from nblab.state.links.choices import Choices
from nblab.state.study.gestures import after_gestures
from nblab.state.study.sources import DataSources

CURVE = "The query against α"
SCOTS = {"view": "rows", "feature": "shortbread", "class": "scottish"}


def test_barbers_table_has_twenty_entries():
    document = show("dirichlet", view="table")
    table = pd.DataFrame(figure(document, "u + count = û").rows).set_index(["class", "entry"])
    assert len(table) == 20
    assert table.loc[("english", "shortbread = 0"), "_text"] == "1 + 3 = 4"
    assert "all 20 entries" in words(document)


def test_alpha_is_said_to_be_added_only_where_it_is():
    assert "adds α imaginary rows to each count" in words(show("dirichlet", view="table"))
    text = words(show("dirichlet", view="table", u={"shortbread": {"0": 9}}))
    assert "adds α" not in text
    assert "û = 9 + 3 = 12" in text


def test_a_density_among_counts_offers_bins():
    link = {"feature": "body_mass_g"}
    document = show("dirichlet", "penguins", **link)
    assert "There is no û" in words(document)
    changes = control(document, "Cut into bins").change(Choices())
    assert figure(show("dirichlet", "penguins", **link, **changes), "Prior and posterior")


@pytest.mark.parametrize("view", ["density", "table"])
def test_a_table_of_numbers_is_shown_in_bins_and_says_so(view):
    document = show("dirichlet", "iris", view=view)
    assert "this page cuts the numbers into bins" in words(document)
    adopted = show("dirichlet", "iris", view=view, **control(document, "Use bins on every page").change(Choices()))
    assert "this page cuts" not in words(adopted)
    assert document.find(Live)[0].model["alpha_is"] == "free"
    assert document.find(Live)[0].to_json() == adopted.find(Live)[0].to_json()


@pytest.mark.parametrize("page", ["dirichlet", "graph", "probabilities", "predict"])
def test_bins_are_named_by_rounded_edges(page):
    document = show(page, "xor", classifier="tan", bins=3)
    cells = [pd.DataFrame(block.rows).select_dtypes(exclude="number").to_csv() for block in document.find(Figure)]
    assert not re.search(r"= [≤>]|\.\d{9}", " ".join([words(document), *cells]))


def test_a_lopsided_prior_keeps_the_other_levels():
    link = {"view": "density", "u": {"Outlook": {"Sunny": 3}}}
    fold = show("dirichlet", "tennis", **link).find(Fold)[-1]
    box = next(box for box in fold.opened()[0].children() if box.label == "u for Rain")
    assert box.change(5)(Choices(link)) == {"u": {"Outlook": {"Sunny": 3, "Rain": 5}}}


def belief(data="scottish", **link):
    return show("dirichlet", data, **link).find(Live)[0].model["belief"]


def test_it_opens_on_the_count_that_smoothing_moves_most():
    assert "After 7 of 7, p(shortbread = 1 | scottish)" in words(show("dirichlet", alpha=20))
    assert "After 0 of 5, p(Outlook = Overcast | No)" in words(show("dirichlet", "tennis"))


def test_a_link_says_how_many_rows_are_fed_and_into_which_prior():
    assert "After 3 of 3" in (text := words(show("dirichlet", fed=3, strength=5, **SCOTS)))
    assert "0.6154" in text  # 8/13
    assert [belief(**link)["fed"] for link in ({}, {"view": "rows"}, {"fed": 99})] == [7, 0, 7]


@pytest.mark.parametrize(("steps", "shown"), [(0, 0), (3, 3), (None, 7)])
def test_the_address_keeps_the_step(steps, shown):
    before = Choices({"view": "rows", "fed": 5})
    assert belief(**before.changed(after_gestures([{"fed": steps}], DataSources(), before)))["fed"] == shown


def test_three_values_are_fed_each_to_its_own_pile():
    X, y = load_example("tennis")
    expected = pd.get_dummies(X["Outlook"])[y == "Yes"].cumsum()
    assert (
        belief("tennis", feature="Outlook", **{"class": "Yes"})["counts"][1:].tolist() == expected.to_numpy().tolist()
    )


def test_the_last_step_has_ems_shares():
    table = pd.DataFrame({"a": list("uuvvu"), "class": ["P", "P", "Q", "Q", None]})
    model = NaiveBayes(em=True).fit(table[["a"]], table["class"])
    counted = model.dirichlet().query("`class` == 'P'")["count"].tolist()
    assert belief(table, em=True, **{"class": "P"})["counts"][-1].tolist() == approx(counted[::-1])


@pytest.mark.slow
def test_the_sentence_has_the_alpha_that_tuning_chose():
    document = show("dirichlet", "spam", view="alpha", classifier="tuned")
    alpha, p = re.search(r"At α = (\S+) the query is ham with probability (\S+)\.", words(document)).groups()
    curve = figure(document, CURVE).frame().set_index(["class", "α"])["probability"]
    assert alpha != "1"
    assert curve["ham", float(alpha)] == approx(float(p), abs=5e-5)


def test_the_curve_passes_through_barbers_numbers():
    curve = figure(show("dirichlet", view="alpha"), CURVE).frame().set_index(["class", "α"])["probability"]
    assert [curve["scottish", 0], curve["scottish", 1]] == approx([0.8076, 0.7640], abs=5e-5)


@pytest.mark.parametrize("alpha", [0, 1])
def test_an_undefined_posterior_is_called_so_and_not_drawn(alpha):
    document = show("dirichlet", "china", view="alpha", alpha=alpha, query={"text": "Tokyo Beijing"})
    assert "undefined" in words(document)
    assert "0.75" not in words(document)
    assert figure(document, CURVE).frame()["α"].min() > 0


def test_a_posterior_that_no_alpha_defines_has_no_curve():
    link = {"prior": {"english": 0, "scottish": 1}, "u": {"shortbread": {"0": 0}}, "query": {"shortbread": 0}}
    document = show("dirichlet", view="alpha", **link)
    assert "No α changes that" in words(document)
    assert CURVE not in [block.title for block in document.find(Figure)]


def test_the_curve_uses_the_model_of_the_rows_fold():
    X, y = load_example("scottish")
    without = NaiveBayes(alpha=2).fit(X[1:], y[1:]).predict_proba(X[:1])[0]
    curve = figure(show("dirichlet", view="alpha", row=1, held=True, folds=0), CURVE).frame()
    assert curve[curve["α"] == 2]["probability"].tolist() == approx(without)


def test_a_tie_has_no_winner():
    link = {"query": {}, "prior": {"english": 0.5, "scottish": 0.5}}
    assert "tie between english and scottish" in words(show("dirichlet", view="alpha", **link))


@pytest.mark.slow
@pytest.mark.parametrize("name", CONTRASTING)
@pytest.mark.parametrize("link", [{"alpha": 0}, {"classifier": "tan"}, {"classifier": "aode"}])
def test_every_view_of_each_kind_of_table_draws_or_says_why_not(name, link):
    for view in ("table", "density", "rows", "alpha"):
        document = show("dirichlet", name, view=view, **link)
        assert document.find(Figure) or "There is no û" in words(document)
