"""Visitors on the same example share its blocks, and nothing else."""

from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest
from cachetools import LRUCache
from views import tabs_of, words
from visitors import GOOD, Visitor

from nblab import page_cache
from nblab.documents.document import Document
from nblab.language import use_language
from nblab.page_cache import is_shared, shared_blocks_of
from nblab.pages import PAGES, blocks_of
from nblab.state.links.choices import Choices
from nblab.state.storage.user_store import UserStore
from nblab.state.study import Study
from nblab.state.study.arriving import edit
from nblab.state.study.sources import DataSources


def blocks(visitor):
    return list(shared_blocks_of(PAGES[visitor.page], visitor.study))


def test_the_same_address_in_the_same_language_gives_the_same_blocks():
    first = blocks(Visitor("predict", alpha=0))
    assert blocks(Visitor("predict", alpha=0)) == first
    assert "1440/1783" in words(Document("", first))
    assert "1440/1783" not in words(Document("", blocks(Visitor("predict", alpha=2))))
    with use_language("zh"):
        assert not set(blocks(Visitor("predict", alpha=0))) & set(first)


def test_an_upload_or_an_edit_is_never_shown_to_another_visitor_at_its_address():
    uploader, editor = Visitor().upload(GOOD), Visitor()
    editor.change(edit(editor.study, {}, deleted=[0]))
    for owner, sign in [(uploader, "mine.csv"), (editor, "has been edited")]:
        assert sign in words(Document("", blocks(owner)))
        assert sign not in words(Document("", blocks(Visitor(**owner.choices))))


def test_a_page_that_was_cut_short_is_not_kept():
    visitor = Visitor("weights", alpha=7)
    next(shared_blocks_of(PAGES["weights"], visitor.study))
    assert len(blocks(visitor)) == len(list(blocks_of(PAGES["weights"], visitor.study)))


def test_only_the_latest_screens_are_kept(monkeypatch):
    monkeypatch.setattr(page_cache, "_screens", LRUCache(1))
    first = blocks(Visitor("predict"))
    blocks(Visitor("predict", alpha=3))
    assert blocks(Visitor("predict")) != first


class Forbidden(UserStore):
    def get(self, digest):
        assert digest is None

    def records(self, kind):
        pytest.fail("The view reads the visitor's tables.")


@pytest.mark.parametrize("page", PAGES)
def test_no_shared_view_looks_at_the_visitors_tables(page):
    for view in tabs_of(page, "tennis"):
        study = Study(Choices({"data": "tennis", "view": view}), DataSources(user_store=Forbidden()))
        if is_shared(PAGES[page], study):
            assert Document("", list(blocks_of(PAGES[page], study))).find(object)


def test_one_visitors_slow_table_holds_up_no_other():
    reading, done = Event(), Event()

    class Slow(DataSources):
        def source(self, choices):
            reading.set()
            return done.wait(30)

    with ThreadPoolExecutor() as pool:
        slow = pool.submit(lambda: Study(sources=Slow()).source)
        reading.wait()
        assert len(Study().source.frame) == 13
        done.set()
    assert slow.result()


def test_a_study_that_has_let_go_of_its_results_computes_them_again():
    study = Visitor(data="tennis").study
    before = study.classes
    study.release()
    assert study.classes is not before
    assert study.classes.names == ["No", "Yes"]
