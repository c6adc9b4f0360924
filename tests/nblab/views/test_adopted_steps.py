"""A step that is adopted is the model of every page. The expected answers come from `nbcore`, without the app."""

import numpy as np
import pytest
from views import CONTRASTING, figure, show, tabs_of, words

from nbcore import NaiveBayes, TunedNaiveBayes, cross_validate, load_example
from nblab.documents import Sentence
from nblab.formats import percent

PAGES = ["overview", "probabilities", "weights", "dirichlet", "boundary", "graph", "compare"]
MAX_ROWS = 120
MAX_COLUMNS = 8


def adopted(step, example):
    """The table, the link, the same model from Python, and the rows that it learns from."""
    X, y = load_example(example)
    kept = np.sort(np.random.default_rng(0).permutation(len(y))[:MAX_ROWS])
    X = X.iloc[kept, :: X.shape[1] // MAX_COLUMNS + 1].reset_index(drop=True)
    y = y.iloc[kept].reset_index(drop=True)
    link = {"target": y.name, "row": 1, "folds": 2, "class_bins": 0}
    if step == "frequency":
        times = np.arange(len(y)) % 3 + 1
        table = X.assign(times=times).join(y)
        return table, link | {"frequency": "times"}, NaiveBayes().fit(X, y, times)
    if step == "em":
        y = y.mask(y.duplicated() & (y.index % 3 == 1))
    binned = dict.fromkeys(X.select_dtypes(float), "binned")
    choices, model = {
        "weighted": ({"classifier": "weighted"}, NaiveBayes(feature_weights="fit")),
        "tuned": ({"classifier": "tuned"}, TunedNaiveBayes()),
        "aode": ({"classifier": "aode"}, NaiveBayes(aode=True)),
        "mdl": ({"bins": "mdl", "families": binned or None}, NaiveBayes(bins="mdl", families=binned)),
        "em": ({"em": True}, NaiveBayes(em=True)),
    }[step]
    return X.join(y), link | choices, model.fit(X, y)


@pytest.mark.slow
@pytest.mark.parametrize("step", ["weighted", "tuned", "aode", "mdl", "em", "frequency"])
@pytest.mark.parametrize("example", CONTRASTING)
def test_every_tab_shows_the_adopted_model(example, step):
    table, link, model = adopted(step, example)
    said = {}
    for page in PAGES:
        for view in set(tabs_of(page, example)) - {"paint", "learning", "copies"}:
            document = show(page, table, view=view, **link)
            assert not [block.text for block in document.find(Sentence) if block.role == "problem"], (page, view)
            said[page, view] = words(document)
    p = model.predict_proba(table[model.columns_][:1]).max()
    if 0.51 < p < 0.999:
        assert f"{p:.4f}" in said["overview", None]
        assert f"{p:.4f}" in said["dirichlet", "density"] or not any(
            "alpha" in factor.options for factor in model.factors_
        )
        assert f"{p:.4f}" in said["weights", "pair"] or model.aode_
    if step not in ("em", "frequency"):  # whose folds are dealt otherwise
        accuracy = percent(cross_validate(model, table[model.columns_], table[link["target"]], 2).accuracy)
        assert f"{accuracy} right on unseen rows" in said["overview", None]
        assert f"is right on {accuracy}" in said["compare", "scores"]


@pytest.mark.slow
@pytest.mark.parametrize("view", ["learning", "copies"])
@pytest.mark.parametrize("step", ["weighted", "tuned", "aode"])
def test_the_experiments_say_that_they_are_on_the_plain_model(step, view):
    assert "on plain naive Bayes" in words(show("compare", "tennis", view=view, classifier=step))


def test_the_weights_of_a_model_with_pairs_add_up_to_its_answer():
    X, y = load_example("xor")
    model = TunedNaiveBayes().fit(X, y)
    assert model.settings_.pairs
    row = int(np.abs(model.predict_proba(X)[:, 0] - 0.8).argmin())
    said = words(show("weights", "xor", view="row", classifier="tuned", row=row + 1))
    assert f"{model.predict_proba(X)[row].max():.4f}, exactly as multiplying" in said


def test_logistic_regression_is_drawn_on_the_tuned_model_s_bins():
    X, y = load_example("iris")
    X = np.exp(3 * X[["petal length"]])  # which no Gaussian fits
    assert TunedNaiveBayes().fit(X, y).settings_.families == {"petal length": "binned"}
    bars = figure(show("weights", X.join(y), classifier="tuned"), "Weights of each model").frame()
    assert bars["logistic regression"].all()
