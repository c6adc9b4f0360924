"""The priors, and each feature in each class."""

from io import BytesIO

import pandas as pd
import pytest
from pytest import approx
from views import CONTRASTING, control, figure, show, words

from nbcore import TunedNaiveBayes, load_example
from nblab.documents import Download, Figure, Live, Table


def titles(document):
    return [block.title for block in document.find(Figure)]


def lines_of(document, column):
    (live,) = document.find(Live)
    (group,) = [group for group in live.model["groups"] if group["column"] == column]
    return [line for name in group["lines"] for line in live.model["lines"] if line["id"] == name]


def test_barbers_conditionals_on_paper():
    rows = pd.DataFrame(figure(show("probabilities", alpha=0), "Conditionals of lager").rows)
    assert rows.set_index(["class", "value"]).loc[("scottish", "1"), "_text"] == "4/7 = 0.571"


def test_a_child_in_a_tree_has_a_table_for_each_level_of_its_parent():
    X, y = load_example("tennis")
    lines = lines_of(show("probabilities", "tennis", classifier="tan"), "Temperature")
    assert [line["given"]["level"] for line in lines] == ["Overcast", "Rain", "Sunny"]
    for line in lines:
        temperatures = X["Temperature"].astype("category")[X["Outlook"] == line["given"]["level"]]
        assert line["counts"].tolist() == [
            temperatures[y == k].value_counts(sort=False).tolist() for k in ("No", "Yes")
        ]


def test_a_word_that_was_searched_for_has_its_counts():
    (line,) = lines_of(show("probabilities", "china", words=["macao"]), "text")
    assert (line["name"], line["counts"].tolist(), line["totals"].tolist()) == ("macao", [[0], [1]], [3, 8])


def test_the_tuned_model_shows_its_pairs():
    X, y = load_example("xor")
    document = show("probabilities", "xor", classifier="tuned", row=1)
    (pair,) = document.find(Live)[0].model["pairs"]
    (line,) = [line for line in TunedNaiveBayes().fit(X, y).evidence(X.iloc[0].to_dict()) if line.partner]
    first, second = pair["query"]
    assert pair["weight"] * pair["logs"][:, first, second] == approx(line.log)
    assert "x1 × x2" in [table.title for table in document.find(Table)]


def test_a_lopsided_prior_is_not_called_alpha():
    assert "adds α to the count" in words(show("probabilities", "tennis"))
    assert "adds α to the count" not in words(show("probabilities", "tennis", u={"Outlook": {"Overcast": 5}}))


def test_every_feature_that_fits_is_drawn():
    assert len([title for title in titles(show("probabilities", "votes")) if title.startswith("Conditionals")]) == 16


def test_the_features_that_do_not_fit_are_one_click_away():
    document = show("probabilities", "cancer")
    assert "17 most informative of 30 features" in words(document)
    every = show("probabilities", "cancer", **control(document, "Show them all").change)
    assert len([title for title in titles(every) if title.startswith("Densities")]) == 30


def test_the_download_has_every_feature_of_every_kind():
    X, y = load_example("penguins")
    (download,) = show("probabilities", "penguins", features=["island"]).find(Download)
    table = pd.read_csv(BytesIO(download.content()))
    assert set(table["feature"]) == set(X.columns)
    column = X.select_dtypes("float").columns[0]
    means = table[table["feature"] == column].set_index("class")["mean"]
    assert means.to_dict() == approx(X[column].groupby(y).mean().to_dict())


def test_features_that_tie_have_no_winner():
    table = pd.DataFrame({"a": list("uuvv"), "b": list("sstt"), "class": list("xxyy")})
    assert "no feature says more about the class than a." in words(show("probabilities", table))


@pytest.mark.slow
@pytest.mark.parametrize("name", CONTRASTING)
@pytest.mark.parametrize("link", [{}, {"alpha": 0}, {"classifier": "tan"}])
def test_each_kind_of_table_has_its_priors_and_a_feature(name, link):
    priors, *features = show("probabilities", name, **link).find(Figure)
    shares = load_example(name)[1].value_counts(normalize=True).sort_index().tolist()
    assert pytest.approx(shares, abs=1e-3) in [column.tolist() for _name, column in priors.frame().items()]
    assert features
