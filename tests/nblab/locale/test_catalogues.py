"""Each language's catalogue is whole and up to date, and what it shows changes no number and no address."""

import re
from collections import Counter
from io import BytesIO
from string import Formatter

import pandas as pd
import pytest
from babel import Locale
from babel.messages.mofile import read_mo
from views import control, show, words

from nbcore.tables.examples import EXAMPLES
from nblab.documents import Download, Figure, Select
from nblab.formats import FORMULA
from nblab.language import ENGLISH, LANGUAGES, LOCALES, own_names, use_language
from nblab.locale.names import names_of, plain_names
from nblab.locale.updating import compiled, read, template

OTHERS = [name for name in LANGUAGES if name != ENGLISH]


def fields(text):
    """The named fields with their formats, and the formulas."""
    named = {(name, form) for _words, name, form, _how in Formatter().parse(FORMULA.sub("", text)) if name}
    return named, FORMULA.findall(text)


@pytest.mark.parametrize("name", OTHERS)
def test_a_catalogue_has_every_sentence_and_no_other(name):
    """Mend a failure with `python -m nblab.locale NAME`."""
    wanted = {(entry.context, entry.id) for entry in template() if entry.id}
    assert {(entry.context, entry.id) for entry in read(name) if entry.id} ^ wanted == set()


@pytest.mark.parametrize("name", OTHERS)
def test_the_compiled_catalogue_is_of_the_written_one(name):
    """Mend a failure with `python -m nblab.locale NAME`."""

    def entries(content):
        return {(entry.context, str(entry.id)): entry.string for entry in read_mo(BytesIO(content)) if entry.id}

    assert entries((LOCALES / name / "messages.mo").read_bytes()) == entries(compiled(name))


def test_each_language_has_its_own_name():
    assert own_names() == {name: Locale.parse(name).get_language_name() for name in LANGUAGES}


@pytest.mark.parametrize("name", OTHERS)
def test_each_translation_has_the_fields_of_the_english(name):
    wrong = []
    for entry in filter(lambda entry: entry.id, read(name)):
        english = entry.id[1] if entry.pluralizable else entry.id
        forms = entry.string if entry.pluralizable else [entry.string]
        if entry.fuzzy or not all(form and fields(form) == fields(english) for form in forms):
            wrong.append(english)
    assert wrong == []


def test_chinese_has_full_width_punctuation():
    texts = [entry.string[0] if entry.pluralizable else entry.string for entry in read("zh") if entry.id]
    assert [text for text in texts if re.search(r"[一-鿿][.;:?!](\s|$)|[一-鿿], [一-鿿]", text)] == []


@pytest.mark.parametrize("name", OTHERS)
def test_no_two_names_of_an_example_become_one(name):
    with use_language(name):
        for example in EXAMPLES:
            counts = Counter(map(names_of(example), plain_names(example)))
            assert max(counts.values(), default=1) == 1, example


def test_an_example_shows_chinese_names_and_stores_the_released_ones():
    page = show("predict", "tennis", alpha=0, lang="zh")
    assert "朴素贝叶斯判为“不打”，概率为486/611 = 0.7954。" in words(page)  # Mitchell's number
    outlook = control(page, "天气")
    assert isinstance(outlook, Select)
    assert (outlook.value, outlook.name_of(outlook.value)) == ("Sunny", "晴")
    drawn = str([figure.columns() for figure in page.find(Figure)])
    assert "天气 = 晴" in drawn
    assert not re.search("Outlook|Sunny", drawn + page.to_markdown())


@pytest.mark.parametrize(("page", "view"), [("report", None), ("predict", "writeup")])
def test_a_pages_own_downloads_have_the_names_that_it_shows(page, view):
    downloads = show(page, "tennis", view=view, lang="zh").find(Download)
    assert len(downloads) >= 3
    for download in downloads:
        with use_language("zh"):
            written = download.content()
        assert "天气" in written
        assert "PlayTennis" not in download.file_name + written


def test_a_visitors_own_names_are_left_alone():
    table = pd.DataFrame({"Outlook": ["Sunny", "Rain"] * 3, "PlayTennis": ["No", "Yes"] * 3})
    assert "Outlook = Sunny" in words(show("predict", table, lang="zh"))
