"""Project files, and tables inside links."""

import json
import random
import zlib
from base64 import urlsafe_b64encode
from io import BytesIO
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit
from zipfile import ZipFile

import pytest
from views import words
from visitors import GOOD, Visitor

import nblab
from nbcore import InputError
from nbcore.export.saving import model_text
from nblab.documents import Code, Download
from nblab.documents.document import Document
from nblab.pages import PAGES, blocks_of
from nblab.state.links.choices import Choices
from nblab.state.storage.lessons import draft_text, own_lessons, with_screen
from nblab.state.storage.project import MANIFEST, MAX_LINK_CHARACTERS, unpack, write_project
from nblab.state.study.arriving import edit, painted

VERSION_1 = Path(__file__).parent / "version-1.nblab"


def at_work(kind="file"):
    visitor = (
        Visitor("predict").upload(GOOD, kind=kind).change({"review": None, "alpha": 2, "read": {"missing": ["red"]}})
    )
    return visitor.change(edit(visitor.study, {0: {"size": 3.25}}, [{"kind": "a", "colour": "green"}], [4]))


def saved(visitor):
    return visitor.find("Save project", Download).content()


def link_of(visitor):
    return visitor.document.find(Code)[-1].source


def opened(link):
    parts = urlsplit(link)
    return words(nblab.show(parts.path.strip("/") or "overview", **dict(parse_qsl(parts.query))))


def zipped(manifest):
    file = BytesIO()
    with ZipFile(file, "w") as archive:
        archive.writestr(MANIFEST, json.dumps(manifest))
    return file.getvalue()


def test_a_project_gives_another_visitor_the_same_screen():
    first = at_work()
    second = Visitor(alpha=5, ddof=True).upload(saved(first), "renamed.zip")
    assert (second.page, second.choices, second.text) == (first.page, first.choices, first.text)
    assert second.study.source.content == GOOD.encode()


def test_a_project_holds_the_file_to_score_and_the_saved_model():
    first = at_work().change({"view": "file"}).score("size;colour\n1,5;blue\n")
    for _ in range(2):
        second = Visitor().upload(saved(first), "mine.nblab")
        assert "1 row of new.csv was classified" in second.text
        assert second.text == first.text
        first.score(model_text(first.study.model), "model.json")
    assert "The saved model model.json" in second.text


def test_a_project_of_an_own_lesson_holds_the_lesson():
    first = Visitor("lessons", view="mine")
    first.change(with_screen(first.sources.user_store, Choices({"data": "iris"}), "predict", "Petals first"))
    second = Visitor().upload(saved(first), "mine.nblab")
    assert "Petals first" in draft_text(second.sources.user_store, second.choices)
    assert list(own_lessons(second.sources.user_store)) == [second.choices["draft"]]
    assert Visitor().upload(saved(first.change({"page": "data"})), "mine.nblab").choices["draft"] is None


def test_version_1_still_opens():
    """Its rows are a: red, red, blue and b: blue, blue, once the edits apply. With α = 0.5, p(a | red) is
    3/5 × 2.5/4 over that plus 2/5 × 0.5/3, which is 45/53."""
    assert "0.8491" in words(nblab.show("predict", VERSION_1))


def test_no_cut_or_changed_byte_of_a_project_gives_a_traceback_or_another_table():
    whole = saved(at_work())
    rng = random.Random(0)
    damaged = [whole[:n] for n in range(0, len(whole), 37)]
    damaged += [whole[:n] + bytes([rng.randrange(256)]) + whole[n + 1 :] for n in range(0, len(whole), 5)]
    refused = 0
    for content in damaged:
        visitor = Visitor()
        try:
            assert visitor.upload(content, "mine.nblab").study.source.content == GOOD.encode()
        except InputError:
            refused += 1
            assert visitor.sources.user_store.size == 0
    assert refused > len(damaged) / 2


@pytest.mark.parametrize(
    ("manifest", "cause"),
    [
        ({"version": 3}, "newer"),
        ([], "damaged"),
        ({"version": 2, "attached": {"second": "new.csv"}}, "damaged"),
        ({"version": 1, "link": {"alpha": 1}}, "damaged"),
        ({"version": 1, "file": {"name": "a", "typed": False}}, "damaged"),
        ({"version": 1, "points": [[1, "x"]]}, "damaged"),
        ({"version": 1, "edits": {"shape": [2, 2], "cells": {"7": {}}, "added": [], "deleted": []}}, "damaged"),
    ],
)
def test_a_project_that_cannot_be_used_says_why(manifest, cause):
    with pytest.raises(InputError, match=cause):
        Visitor().upload(zipped(manifest), "mine.nblab")


def test_typed_cells_and_their_edits_travel_in_the_link():
    visitor = at_work("typed")
    shown = opened(link_of(visitor))
    assert "N(3.25;" in shown
    assert shown == words(Document("", list(blocks_of(PAGES["predict"], visitor.study))))


def test_painted_points_travel_in_the_link():
    visitor = Visitor("data")
    visitor.change(painted(visitor.sources, [[-1, 0, 0], [-2, 1, 0], [1, 1, 1]]))
    assert "Painted points has 3 rows" in opened(link_of(visitor))


def test_a_file_is_in_the_link_only_if_the_visitor_asks():
    visitor = at_work()
    assert "Upload that file" in opened(link_of(visitor))
    assert "This table has been edited." in opened(link_of(visitor.choose("Put my file in the link", True)))


def test_a_table_too_large_for_a_link_is_left_out_and_the_menu_says_so():
    rng = random.Random(0)
    visitor = Visitor().upload(
        "x,class\n" + "".join(f"{rng.random()},{'ab'[i % 2]}\n" for i in range(999)), kind="typed"
    )
    assert "needs a project file" in visitor.text
    assert "packed" not in link_of(visitor)


def test_a_link_that_unpacks_past_the_limit_is_refused():
    text = urlsafe_b64encode(zlib.compress(bytes(2_000_000), 9)).decode()
    assert len(text) < MAX_LINK_CHARACTERS
    with pytest.raises(InputError, match="needs a project file"):
        unpack(text)


def test_a_link_that_was_cut_short_says_so():
    assert "cut short" in opened(link_of(at_work("typed"))[:-9])


@pytest.mark.parametrize("kept_as", ["file", "link"])
def test_version_1_keeps_the_table_and_the_class_that_it_had(kept_as):
    content = b"fee,kind,y,,\nRs 5,a,no,,\nRs 7,b,no,,0.5\nRs 5,a,no,,\n"
    described = {"version": 1, "file": {"name": "old.csv", "typed": False}}
    link = {"data": "upload", "read": '{"header":true}'}
    if kept_as == "file":
        with ZipFile(file := BytesIO(zipped(described | {"link": link})), "a") as archive:
            archive.writestr("table", content)
        visitor = Visitor().upload(file.getvalue(), "old.nblab")
    else:
        packed = urlsafe_b64encode(zlib.compress(json.dumps(described).encode() + b"\n" + content)).decode()
        visitor = Visitor().upload(write_project(unpack(packed, link)), "old.nblab")
    assert visitor.choices["read"] == {"edition": 1, "header": True}
    assert list(visitor.study.source.frame) == ["fee", "kind", "y", "column 4"]
    assert visitor.study.source.frame["fee"].tolist() == ["Rs 5", "Rs 7", "Rs 5"]
    assert visitor.study.target == "fee"
