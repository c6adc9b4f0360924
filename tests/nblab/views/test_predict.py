from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from views import CONTRASTING, control, figure, show, words

from nbcore import NaiveBayes, load_example
from nbcore.tables.examples import EXAMPLES
from nblab.documents import Code, Formula, MarkedText, Table
from nblab.state.links.choices import Choices

TABS = ["worked", "writeup", "libraries", "python"]
NOWHERE = {"data": "china", "alpha": 0, "query": {"text": "Tokyo Beijing"}}


def formulas(document):
    return " ".join(block.latex for block in document.find(Formula))


def test_barbers_answer_is_worked_in_fractions():
    scottish = Fraction(7, 13) * 1 * Fraction(3, 7) * Fraction(3, 7) * Fraction(5, 7) * Fraction(4, 7)
    english = Fraction(6, 13) * Fraction(1, 2) * Fraction(1, 2) * Fraction(1, 3) * Fraction(1, 2) * Fraction(1, 2)
    posterior = scottish / (scottish + english)
    assert f"{posterior} = 0.8076" in words(show("predict", "scottish", alpha=0))
    written = formulas(show("predict", "scottish", alpha=0, view="writeup"))
    assert rf"\frac{{{posterior.numerator}}}{{{posterior.denominator}}}" in written
    assert r"\frac{7}{13} \times \frac{7}{7} \times \frac{3}{7}" in written


def test_the_write_up_shows_how_zhous_mean_and_deviation_arose():
    text = words(show("predict", "watermelon", alpha=0, ddof=True, view="writeup"))
    assert "(0.697 + 0.774 + 0.634 + 0.608 + 0.556 + 0.403 + 0.481 + 0.437) / 8 = 0.57375" in text
    assert "N(0.697; 0.57375, 0.1292²) → 1.959" in text


def test_a_shared_variance_is_not_passed_off_as_the_classes_own():
    text = words(show("predict", "watermelon", shared=True, view="writeup"))
    X, y = load_example("watermelon")
    pooled = ((X["密度"] - X["密度"].groupby(y).transform("mean")) ** 2).mean()
    assert f"→ {pooled:.5g}" in text


@pytest.mark.parametrize("view", TABS)
def test_an_undefined_posterior_is_undefined_on_every_tab(view):
    text = words(show("predict", view=view, **NOWHERE))
    assert "undefined" in text
    assert "0.7500" not in text


def test_the_script_of_an_undefined_posterior_says_so(capsys):
    exec(show("predict", view="python", **NOWHERE).find(Code)[0].source, {})
    printed = capsys.readouterr().out
    assert "undefined" in printed
    assert "0.75" not in printed


@pytest.mark.parametrize("view", ["worked", "writeup", "libraries"])
def test_holding_out_applies_on_every_tab(view):
    link = {"data": "tennis", "row": 6, "view": view}
    held, whole = (show("predict", **link, held=held).to_markdown() for held in (True, False))
    assert "0.933" in held
    assert "0.933" not in whole


def test_alpha_is_claimed_only_where_it_was_added():
    assert "Each feature's counts have α = 1 added" in words(show("predict", "scottish"))
    assert "Each feature's counts have α" not in words(show("predict", "scottish", u={"lager": {"0": 5}}))
    assert "Each feature's counts have α" not in words(show("predict", "iris"))


def test_raising_alpha_is_not_advised_against_a_prior_of_zero():
    link = {"alpha": 0, "prior": {"no": 1, "yes": 0}, "query": {"text": "Beijing"}}
    assert "Raise α" in words(show("predict", "china", **link))  # which would lift the zero of "no"
    lopsided = link | {"alpha": 1, "u": {"Outlook": {"Overcast": 0}}, "prior": {"No": 1, "Yes": 0}}
    text = words(show("predict", "tennis", **lopsided | {"query": {"Outlook": "Overcast"}}))
    assert "undefined" in text
    assert "Raise α" not in text


def test_logistic_regression_is_explained_by_its_own_terms():
    X, y = load_example("iris")
    peer = make_pipeline(StandardScaler(), LogisticRegression(tol=1e-10, max_iter=1000)).fit(X, y)
    document = show("predict", "iris", model="logistic", row=71)
    assert f"{peer.predict_proba(X.iloc[[70]]).max():.4f}" in words(document)
    steps = figure(document, "Evidence waterfall").rows["log ratio"]
    assert len(steps) == 6
    assert np.isclose(steps[:-1].sum(), steps[-1])


def test_another_models_answer_leaves_the_chosen_model_alone():
    document = show("predict", "votes", model="tan", row=3)
    assert "TAN says" in words(document)
    assert control(document, "Explain naive Bayes").change == {"model": None}


def test_words_are_tinted_and_unknown_ones_marked():
    (text,) = show("predict", "china", query={"text": "Tokyo Paris"}).find(MarkedText)
    assert [(mark.text, bool(mark.colour), mark.faint) for mark in text.marks if mark.text.strip()] == [
        ("Tokyo", True, False),
        ("Paris", False, True),
    ]


def test_two_quick_edits_of_the_query_are_both_kept():
    document = show("predict", "tennis")
    choices = Choices({"data": "tennis"})
    for name, cell in (("Outlook", "Rain"), ("Wind", "")):
        choices = choices.changed(control(document, name).change(cell))
    assert choices["query"] == {"Outlook": "Rain", "Temperature": "Cool", "Humidity": "High"}


def test_a_fold_that_holds_a_whole_class_is_owned_up_to():
    frame = pd.DataFrame({"x": list("ababa"), "k": list("uuvvw")})
    assert "holds a whole class" in words(show("predict", frame, target="k", row=5, held=True))


@pytest.mark.slow
@pytest.mark.parametrize("example", CONTRASTING)
@pytest.mark.parametrize(
    "link", [{}, {"alpha": 0, "classifier": "tan"}, {"classifier": "aode"}, {"model": "logistic"}], ids=str
)
def test_each_kind_of_table_gets_an_answer(example, link):
    for view in ("worked", "writeup"):
        text = words(show("predict", example, view=view, **link))
        assert " says " in text or "undefined" in text
        if not link:
            model = NaiveBayes().fit(*load_example(example))
            assert f" says {model.predict(pd.DataFrame([EXAMPLES[example].query]))[0]}" in text


@pytest.mark.parametrize("classifier", ["weighted", "tuned", "tan", "aode"])
def test_libraries_give_their_plain_answer_whichever_model_is_chosen(classifier):
    """Witten and Frank's unsmoothed answer, which is e1071's: no, with 79.5%."""
    document = show("predict", "tennis", view="libraries", classifier=classifier)
    answers = {row[0]: row[1] for row in document.find(Table)[0].rows}
    assert answers["R's e1071"] in ("0.7954", "0.2046")
