"""What earlier releases stored still opens, and every import path that the docs show still exists.

Each folder of stored/ was written by the commit that it is named after, and `answers.json` holds what that commit
predicted for the first four rows of each example. Never write these files again with later code.
"""

import gzip
import json
import pickle
import pkgutil
import re
from pathlib import Path

import numpy as np
import pytest
from views import words

import nblab
from nbcore import load_example, load_model
from nblab.commands import run_command

ROOT = Path(__file__).parents[1]
STORED = ROOT / "tests" / "stored"
LATEST = STORED / "11b8040"
ANSWERS = {
    (path.parent.name, name): answers
    for path in sorted(STORED.glob("*/answers.json"))
    for name, answers in json.loads(path.read_text("utf-8")).items()
}
# With its edit, the stored table has 3 sunny days of 4 for yes and 0 of 3 for no. Its link sets α = 0.5.
YES, NO = 4 / 7 * 3.5 / 5, 3 / 7 * 0.5 / 4
POSTERIOR = f"{YES / (YES + NO):.4f}"


def assert_answers_as_before(model, answers):
    X, _y = load_example(answers["example"])
    np.testing.assert_allclose(model.predict_proba(X[:4]), answers["proba"], atol=1e-9)
    assert list(model.notes_) == answers["notes"]


@pytest.mark.parametrize(("release", "name"), ANSWERS)
def test_pickle_answers_as_before(release, name):
    pickles = pickle.loads(gzip.decompress((STORED / release / "pickles.gz").read_bytes()))
    assert_answers_as_before(pickle.loads(pickles[name]), ANSWERS[release, name])


@pytest.mark.parametrize("name", ["mixed", "logistic", "tuned"])
def test_model_file_answers_as_before(name):
    assert_answers_as_before(load_model(LATEST / f"{name}.json"), ANSWERS[LATEST.name, name])


def test_project_opens_with_its_table_edits_and_settings():
    assert POSTERIOR in words(nblab.show("predict", LATEST / "days.nblab"))


def test_link_opens_with_its_table_edits_and_settings(tmp_path):
    run_command("export", [(LATEST / "link.txt").read_text().strip(), "-o", str(tmp_path / "page.md")])
    assert POSTERIOR in (tmp_path / "page.md").read_text("utf-8")


def test_lesson_gives_witten_and_franks_answer(monkeypatch):
    monkeypatch.setenv("NBLAB_LESSONS", str(LATEST))
    assert "0.7954" in words(nblab.show("lessons", lesson="lesson", reveal=True))


def documented_paths():
    """Such as `nbcore.tables.to_csv`, whether a doc writes it with dots or imports it."""
    for doc in [ROOT / "README.md", *(ROOT / "docs").glob("*.md"), *(ROOT / "docs").glob("*.ipynb")]:
        text = doc.read_text("utf-8")
        yield from re.findall(r"(?<![\w./-])(?:nbcore|nblab)(?:\.\w+)+", text)
        for module, names in re.findall(r"from ((?:nbcore|nblab)[\w.]*) import (\w+(?:, \w+)*)", text):
            yield from (f"{module}.{name}" for name in names.split(", "))


def exists(path):
    try:
        pkgutil.resolve_name(path)
    except (ImportError, AttributeError):
        return False
    return True


def test_every_documented_import_path_exists():
    paths = set(documented_paths())
    assert {"nbcore.NaiveBayes", "nbcore.tables.to_csv", "nblab.show"} <= paths
    assert sorted(path for path in paths if not exists(path)) == []
