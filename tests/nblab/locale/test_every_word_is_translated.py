"""In a pseudo-language every translated letter is full-width, so an English word that is left was missed."""

import json
import re
from functools import cache
from gettext import NullTranslations

import pytest
from views import tabs_of

import nblab
from nbcore import load_example
from nbcore.tables.examples import EXAMPLES
from nblab import language
from nblab.documents import Code, DataTable, Figure, Formula, Legend, Select, Sentence, Table, Tool, figures
from nblab.documents.blocks import Deferred
from nblab.documents.latex import TEXT
from nblab.export_menu import export_menu
from nblab.locale.updating import template
from nblab.pages import PAGES
from nblab.showing import open_address
from nblab.views.sidebar import sidebar, sidebar_foot

WIDE = {code: code + 0xFEE0 for code in [*range(65, 91), *range(97, 123)]}
NAMES = {
    *("naive", "bayes", "lab", "scikit", "learn", "spark", "mllib", "weka", "nbcore", "html", "markdown", "latex"),
    *("svg", "png", "pdf", "csv", "sql", "json", "log", "exp", "beta", "dirichlet", "english", "table", "dataframe"),
    *(
        "duckdb",
        "sqlite",
        "postgresql",
        "mysql",
        "bigquery",
        "snowflake",
        "databricks",
        "aode",
        "aic",
        "bic",
        "auc",
        "softmax",
    ),
}
FIELDS = ("text", "label", "help", "placeholder", "title", "caption", "action")


@cache
def extracted():
    return {entry.id[0] if entry.pluralizable else entry.id for entry in template()}


class Pseudo(NullTranslations):
    def __init__(self):
        super().__init__()
        self.asked = set()

    def gettext(self, message):
        self.asked.add(message)
        return "".join(part if part[:1] == "{" else part.translate(WIDE) for part in re.split(r"(\{[^{}]*\})", message))

    def ngettext(self, singular, plural, n):
        return self.gettext(singular)


@pytest.fixture
def pseudo(monkeypatch):
    translations = Pseudo()
    figures._spec.cache_clear()
    monkeypatch.setattr(language, "catalogue", lambda name: translations)
    yield translations
    figures._spec.cache_clear()


def chart_words(spec):
    """The titles and names in a Vega-Lite spec."""
    if isinstance(spec, list):
        for item in spec:
            yield from chart_words(item)
    elif isinstance(spec, dict):
        for key, value in spec.items():
            if key == "title" and isinstance(value, str):
                yield value
            elif key == "bind":
                yield value.get("name", "")
            elif key == "domain" and isinstance(value, list) and len(value) > 1:  # one series has no legend
                yield from (name for name in value if isinstance(name, str))
            else:
                yield from chart_words(value)


def readable(block):
    """All that a visitor can read of a block, with its folds and menus open."""
    yield from (getattr(block, name) for name in FIELDS if isinstance(getattr(block, name, None), str))
    match block:
        case Deferred():
            for child in block.opened():
                yield from readable(child)
        case Table():
            yield from (cell for row in [block.head, *block.rows] for cell in row)
        case DataTable():
            yield from map(str, block.cells.columns)
        case Legend():
            yield from block.palette.names
        case Select():
            yield from map(block.name_of, list(block.options)[:50] if block.param != "data" else [])
        case Formula() | Sentence():
            yield from TEXT.findall(getattr(block, "latex", None) or block.formula)
        case Figure():
            yield from chart_words(block.spec())
            for columns in block.columns().values():
                for name, cells in columns.items():
                    if not name.startswith("_"):
                        yield name
                    if not name.startswith("_") or name in ("_text", "_label", "_row", "_series"):
                        yield from map(str, cells[:50])
        case Code() | Tool():
            pass
    for child in block.children():
        yield from readable(child)


def words_in(text):
    return set(re.findall("[a-z]{3,}", text.lower()))


@cache
def words_of(example):
    X, y = load_example(example)
    return words_in(X.join(y).to_csv() + json.dumps(EXAMPLES[example].query))


def missed(blocks, example):
    known = NAMES | words_of(example)
    texts = {text for block in blocks for text in readable(block)}
    return sorted(text for text in texts if words_in(re.sub(r"[a-z]+…|\n|\bclass_prior\b", " ", text)) - known)


SETTINGS = [
    pytest.param("watermelon", {}, id="watermelon"),
    pytest.param("china", {"alpha": 0}, marks=pytest.mark.slow, id="text"),
    pytest.param("penguins", {"classifier": "tan", "row": 4, "held": 1}, marks=pytest.mark.slow, id="tan"),
    pytest.param("votes", {"classifier": "aode", "threshold": 0.3}, marks=pytest.mark.slow, id="aode"),
    pytest.param("blobs", {"prior": {"A": 1, "B": 0}, "shared": 1}, marks=pytest.mark.slow, id="blobs"),
]


@pytest.mark.parametrize(("example", "link"), SETTINGS)
@pytest.mark.parametrize("page", [name for name in PAGES if name not in ("lessons", "homework")])
def test_no_english_is_left_on_a_page(page, example, link, pseudo):
    blocks = [block for view in tabs_of(page, example) for block in nblab.show(page, example, view=view, **link).blocks]
    assert missed(blocks, example) == []
    assert pseudo.asked - extracted() == set()


@pytest.mark.parametrize("example", ["watermelon", "china"])
def test_no_english_is_left_around_the_page(example, pseudo):
    page, study, _notes = open_address("predict", {"shared": "1"}, example)
    assert (
        missed([*sidebar(study), *sidebar_foot(study), export_menu(page, study, list(page.view(study)))], example) == []
    )
    assert pseudo.asked - extracted() == set()
