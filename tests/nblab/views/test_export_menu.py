"""The menu's worked solution is of what the page shows."""

import pytest
from sklearn.linear_model import LogisticRegression
from visitors import Visitor

from nbcore.tables.examples import load_example
from nblab.documents import Download
from nblab.documents.blocks import on_paper
from nblab.export_menu import export_menu
from nblab.pages import PAGES, blocks_of


def worked_solutions(page, **choices):
    """The Markdown of each file that the menu offers under that name."""
    study = Visitor(page, **choices).study
    menu = export_menu(PAGES[page], study, list(blocks_of(PAGES[page], study)))
    files = on_paper(fold for fold in menu.opened() if getattr(fold, "label", "") == "Worked solution")
    return [file.content() for file in files if isinstance(file, Download) and file.label == "Markdown"]


def test_homework_offers_its_own_exercise():
    (solution,) = worked_solutions("homework", view="book", book="mitchell")
    assert "0.795" in solution  # Mitchell's p(no)
    assert "Scottish" not in solution


@pytest.mark.parametrize("view", ["own", "sheets"])
def test_homework_without_an_exercise_offers_none(view):
    assert worked_solutions("homework", view=view) == []


@pytest.mark.parametrize("view", [None, "writeup"])
def test_logistic_regressions_answer_is_worked_by_logistic_regression(view):
    X, y = load_example("iris")
    Z = (X - X.mean()) / X.std(ddof=0)
    expected = LogisticRegression(tol=1e-10, max_iter=1000).fit(Z, y).predict_proba(Z)[70].max()
    (solution,) = worked_solutions("predict", data="iris", row=71, model="logistic", view=view)
    assert "Logistic regression says" in solution
    assert f"{expected:.4f}" in solution
    assert "Bayes" not in solution


def test_another_classifiers_answer_is_worked_by_it():
    (solution,) = worked_solutions("predict", data="tennis", row=1, model="tan")
    assert "at most one parent" in solution
