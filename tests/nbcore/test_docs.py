import doctest
import re
from pathlib import Path

import pytest

from nbcore import LogisticRegression, NaiveBayes

ROOT = Path(__file__).parents[2]
PAGE = ROOT / "docs" / "python.md"


@pytest.mark.parametrize("model", [NaiveBayes(), LogisticRegression()], ids=repr)
def test_help_gives_every_argument(model):
    described = f"{NaiveBayes.__doc__} {type(model).__doc__}"
    assert [name for name in model.get_params() if not re.search(rf"\b{name}(, \w+)?: ", described)] == []


def test_the_examples_run_as_printed():
    result = doctest.testfile(str(PAGE), module_relative=False, encoding="utf-8")
    assert result.attempted
    assert not result.failed


@pytest.mark.parametrize("model", [NaiveBayes(), LogisticRegression()], ids=repr)
def test_every_argument_is_described(model):
    page = PAGE.read_text(encoding="utf-8")
    assert [name for name in model.get_params() if f"`{name}`" not in page] == []


def anchors(path):
    """Of a page's headings, as GitHub makes them."""
    headings = re.findall(r"^#+ (.+)", path.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_every_link_in_the_docs_leads_somewhere():
    broken = []
    for doc in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]:
        for file, anchor in re.findall(r"\]\(([^):#]*)(?:#([^)]+))?\)", doc.read_text("utf-8")):
            target = doc.parent / file if file else doc
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append((doc.name, file, anchor))
    assert broken == []
