"""What the disk keeps of visitors' work, and one memory budget for them all."""

import gc
import os
import sqlite3
import subprocess
import sys
import weakref
from contextlib import closing
from pathlib import Path

import pandas as pd
import pytest
from views import tabs_of, words
from visitors import GOOD, Visitor

from nbcore import InputError, load_example
from nblab.documents import Button, Control, Download, Menu, Row
from nblab.documents.blocks import on_screen
from nblab.documents.document import Document
from nblab.language import translate
from nblab.pages import PAGES, blocks_of
from nblab.state.rooms import Rooms
from nblab.state.storage.database import VERSION
from nblab.state.storage.items import Item
from nblab.state.storage.lessons import keep_file, own_lessons
from nblab.state.storage.store import DEFAULTS, HOUR, IDLE_SECONDS, LEFT_SECONDS, MB, Store
from nblab.state.study.arriving import DISMISSED, edit, painted
from nblab.state.study.sources import DataSources
from nblab.teaching.homework.views.lecturer import stored
from nblab.teaching.lessons.classroom import phone_state

DAY = 24 * HOUR
LESSON = b'title = "Mine"\n[[steps]]\ntitle = "One"\ntext = ""\nshow = "priors"'


class Clock:
    now = 0

    def __call__(self):
        return self.now


class Frame:
    """Stands for a table that was read."""


def file_of(megabytes, name=""):
    return Item("file", bytes(megabytes * MB), name)


def opened(user_store, megabytes):
    return user_store.open("digest", None, Frame, lambda table: megabytes * MB)


@pytest.fixture
def clock():
    return Clock()


def visitor_of(store, name="me", **choices):
    return Visitor(sources=DataSources(user_store=store.of(name)), **choices)


def on_disk(database):
    return b"".join(path.read_bytes() for path in database.path.parent.iterdir())


def test_a_table_outlives_its_process_and_another_browser_with_the_address_gets_nothing(database):
    choices = visitor_of(Store(MB, database())).upload(GOOD).choices
    restarted = Store(MB, database())
    assert len(visitor_of(restarted, **choices).study.source.frame) == 30
    assert "Upload that file" in visitor_of(restarted, "you", **choices).text


def test_two_processes_see_each_others_changes(database):
    first, second = Store(MB, database()), Store(MB, database())
    assert second.of("me").records("roster") == {}
    first.of("me").keep("roster", "a", [1])
    second.of("me").keep("roster", "b", [2])
    assert list(first.of("me").records("roster").items()) == [("b", [2]), ("a", [1])]
    first.of("me").forget("roster", "b")
    assert second.of("me").records("roster") == {"a": [1]}


@pytest.mark.slow
def test_processes_that_start_together_and_are_killed_lose_no_write(database):
    program = """if True:
        import os, sys
        from nblab.state.storage.store import Store
        store = Store.of_server()
        print(flush=True), input()
        for n in range(200):
            store.of("me").keep("note", f"{sys.argv[1]} {n}", n)
        os._exit(len(store.of("me").why_unsaved))
    """
    options = {"env": os.environ | {"NBLAB_HOME": str(database().path.parent)}, "stdin": -1, "stdout": -1}
    writers = [subprocess.Popen([sys.executable, "-c", program, name], **options) for name in "abc"]
    for writer in writers:
        writer.stdout.readline()
    for writer in writers:
        os.write(writer.stdin.fileno(), b"\n")
    for writer in writers:
        writer.communicate()
    assert len(Store(MB, database()).of("me").records("note")) == 600


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such permissions")
def test_only_its_owner_can_read_the_store_and_it_holds_no_cookie(database):
    store = Store(MB, database())
    store.of("my-own-cookie").put(Item("file", b"a,b"))
    Rooms(store.database).open("my-own-cookie").join("my-own-cookie")
    folder = store.database.path.parent
    assert {path.stat().st_mode & 0o077 for path in [folder, *folder.iterdir()]} == {0}
    assert b"my-own-cookie" not in on_disk(store.database)


def test_a_table_stays_90_days_after_its_last_use_and_the_small_things_for_good(database, clock):
    store = Store(MB, database(), clock=clock)
    choices = visitor_of(store).upload(GOOD).choices
    keep_file(store.of("me"), LESSON)
    store.of("me").keep("roster", "", ["Ann"])
    for days, is_kept in [(89, True), (89, True), (91, False)]:
        clock.now += days * DAY
        store = Store(MB, database(), clock=clock)
        store.sweep()
        assert ("mine.csv" in visitor_of(store, **choices).text) == is_kept
    assert b"colour" not in on_disk(store.database)
    assert (len(own_lessons(store.of("me"))), store.of("me").fetch("roster", "")) == (1, ["Ann"])


def test_removing_tables_asks_first_names_them_and_leaves_no_trace_but_spares_a_lesson(database):
    store = Store(50 * MB, database())
    visitor = visitor_of(store).upload(GOOD).upload("private\n" * 100_000, "refused.csv")
    keep_file(store.of("me"), LESSON)
    yours = store.of("you").put(Item("file", b"yours" * 9999))
    question, button = visitor.find("Remove my tables", Menu).opened()
    assert "mine.csv and refused.csv" in words(Document("", [question]))
    assert visitor.change(button.change).choices.link() == {"data": "scottish"}
    assert not any(word in on_disk(store.database) for word in (b"colour", b"private", b"mine.csv"))
    restarted = Store(MB, database())
    assert [lesson.title for lesson in own_lessons(restarted.of("me")).values()] == ["Mine"]
    assert restarted.of("you").get(yours).content == b"yours" * 9999


def remove_one(visitor, title):
    rows = [row for row in visitor.document.find(Row) if row.style == "offer"]
    menu = next(row.blocks[1] for row in rows if translate(row.blocks[0].text) == title)
    question, button = menu.opened()
    assert f"This deletes {title} from the server" in words(Document("", [question]))
    return visitor.change(button.change)


def test_one_table_is_removed_with_every_version_of_its_edits_and_the_others_stay(database):
    store = Store(50 * MB, database())
    visitor = visitor_of(store)
    for name, colours in [("kept.csv", ["teal"]), ("gone.csv", ["teal", "mauve", "ochre"])]:
        visitor.choose("Data", "iris").upload(GOOD, name)
        for colour in colours:
            visitor.change(edit(visitor.study, {0: {"colour": colour}}))
    assert remove_one(visitor, "gone.csv, edited").choices["data"] == "scottish"
    assert not any(word in on_disk(store.database) for word in (b"gone.csv", b"mauve", b"ochre"))
    visitor = visitor_of(Store(50 * MB, database())).upload(GOOD, "kept.csv")
    assert visitor.study.source.frame["colour"][0] == "teal"


def test_a_painting_an_edited_example_and_a_file_to_score_are_each_removed_alone(database):
    visitor = visitor_of(Store(50 * MB, database()), data="tennis")
    visitor.change(edit(visitor.study, {}, deleted=[0]))
    for points in ([[0, 0, 0], [1, 1, 1]], [[0, 0, 0], [1, 1, 1], [2, 2, 1]]):
        visitor.change(painted(visitor.sources, points))
    visitor.choose("Data", "iris").upload(GOOD).score("size,colour\n1.5,red\n")
    for title in ("tennis, edited", "Painted points", "new.csv"):
        remove_one(visitor, title)
    assert visitor.sources.user_store.arrivals() == [visitor.choices["source"]]
    assert "second" not in visitor.choices


@pytest.mark.parametrize("arrive", [Visitor.upload, Visitor.score])
@pytest.mark.parametrize(
    "leave",
    [
        lambda visitor: visitor.change(DISMISSED),
        lambda visitor: visitor.open(visitor.choices.on_another_page().link()),
        lambda visitor: visitor.upload(GOOD, "next.csv"),
    ],
)
def test_a_refused_file_is_deleted_once_it_is_left(database, arrive, leave):
    store = Store(50 * MB, database())
    visitor = arrive(visitor_of(store).upload(GOOD), "private\n" * 9, "refused.csv")
    assert b"private" in on_disk(store.database)
    leave(visitor)
    assert b"private" not in on_disk(store.database)
    assert b"colour" in on_disk(store.database)


def test_a_table_that_is_refused_as_a_file_to_score_stays(database):
    visitor = visitor_of(Store(50 * MB, database())).upload("a,b\n1,x\n2,y\n", "other.csv")
    visitor.choose("Data", "iris").score("a,b\n1,x\n2,y\n", "other.csv").change(DISMISSED)
    assert "other.csv" in visitor.sources.titles().values()


def test_no_file_evicts_another_and_listing_them_reads_none(database):
    visitor = visitor_of(Store(50 * MB, database()))
    for n in range(12):
        visitor.change({"data": "iris"}).upload(GOOD + GOOD.partition("\n")[2] * 20, f"{n}.csv")
    visitor.upload("one column\n1\n", "refused.csv")
    store = Store(50 * MB, database())
    assert set(visitor_of(store).sources.titles().values()) >= {f"{n}.csv" for n in range(12)}
    assert store.size < len(GOOD) * 20


def test_past_the_disk_budget_a_table_waits_in_memory_and_nothing_is_dropped(database, clock):
    store = Store(50 * MB, database(budget=5 * MB), clock=clock)
    first, second = store.of("first").put(file_of(3)), store.of("second").put(file_of(3))
    assert (store.of("first").why_unsaved, "5 MB for tables" in store.of("second").why_unsaved) == ("", True)
    clock.now += DAY
    store.sweep()
    gc.collect()
    assert store.of("first").get(first) == store.of("second").get(second) == file_of(3)
    store.of("first").remove_tables()
    store.sweep()
    assert store.of("second").why_unsaved == ""
    assert Store(MB, database()).of("second").get(second).content == bytes(3 * MB)


@pytest.mark.parametrize(
    ("fault", "cure", "cause"),
    [
        ("max_page_count = 1", "max_page_count = 99999", "disk is full"),
        ("query_only = 1", "query_only = 0", "readonly"),
    ],
)
def test_a_full_or_read_only_disk_is_named_and_loses_nothing(database, fault, cure, cause):
    store = Store(50 * MB, database())
    own = store.of("me")
    own.put(file_of(1, "old"))
    store.database._connection.execute(f"PRAGMA {fault}")
    own.put(file_of(1, "new"))
    assert cause in own.why_unsaved
    own.close_all()
    assert [own.get(digest).content for digest in own.arrivals()] == [bytes(MB)] * 2
    store.database._connection.execute(f"PRAGMA {cure}")
    store.sweep()
    assert len(Store(MB, database()).of("me").arrivals()) == 2


@pytest.mark.parametrize("fault", ["newer version", "not a database"])
def test_a_store_that_cannot_be_read_is_left_as_it_is_and_the_lab_works_from_memory(database, fault):
    path = database().path
    path.parent.mkdir()
    if fault == "newer version":
        with closing(sqlite3.connect(path)) as connection:
            connection.execute(f"PRAGMA user_version = {VERSION + 1}")
    else:
        path.write_text("something else" * 99)
    before = path.read_bytes()
    store = Store(MB, database())
    assert len(visitor_of(store).upload(GOOD).study.source.frame) == 30
    store.sweep()
    assert fault in store.of("me").why_unsaved
    assert path.read_bytes() == before


def test_a_store_of_version_1_opens_whole(database, clock):
    path = database().path
    path.parent.mkdir()
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(Path(__file__).with_name("store_version_1.sql").read_text("utf-8"))
    store = Store(MB, database(), clock=clock)
    visitor = visitor_of(store)
    ((name, title),) = visitor.sources.titles().items()
    assert title == "mine.csv, edited"
    study = visitor.choose("Data", name).study
    assert study.source.frame["size"].tolist() == [9, 2, 3, 4]
    assert study["families"] == {"size": "categorical"}
    assert [lesson.title for lesson in own_lessons(store.of("me")).values()] == ["Mine"]
    assert [(homework.lines, homework.seed) for homework in stored(visitor.sources)] == [(["s1", "s2"], "7")]
    state = phone_state(Rooms(store.database, clock).of("me"), "phone")
    assert (state["title"], state["answer"]) == ("1 of 1: One", 0.25)


@pytest.mark.parametrize(("tabs", "seconds"), [(1, IDLE_SECONDS), (0, LEFT_SECONDS)])
def test_a_visitor_who_is_idle_or_has_left_takes_no_memory(database, clock, tabs, seconds):
    store = Store(50 * MB, database(), clock=clock)
    digest = store.of("me").put(file_of(5))
    opened(store.of("me"), 30)
    store.count_tab("me", tabs)
    for clock.now, size in [(seconds - 1, 35 * MB), (seconds, 0)]:
        store.sweep()
        assert store.size == size
    assert store.of("me").get(digest).content == bytes(5 * MB)


def test_a_full_memory_frees_the_longest_idle_and_deletes_nothing(database):
    store = Store(10 * MB, database())
    digests = {name: store.of(name).put(file_of(4)) for name in ("first", "second")}
    store.of("first")
    store.of("third").put(file_of(4))
    assert [store.of(name).size for name in digests] == [4 * MB, 0]
    assert store.of("second").get(digests["second"]).content == bytes(4 * MB)


def test_a_full_memory_refuses_rather_than_drop_what_no_disk_has():
    store = Store(10 * MB)
    digest = store.of("first").put(file_of(6))
    with pytest.raises(InputError, match="too little is free of the 10 MB"):
        store.of("second").put(file_of(6))
    assert store.of("first").get(digest).content == bytes(6 * MB)


def test_a_table_that_something_still_holds_counts_until_it_is_gone():
    store = Store(50 * MB)
    held = opened(store.of("first"), 30)
    with pytest.raises(InputError):
        opened(store.of("second"), 30)
    held.cycle = held
    del held
    opened(store.of("second"), 30)
    assert store.size == 30 * MB


def test_a_table_past_the_budget_is_not_read_again_to_be_refused_again():
    user_store = Store(10 * MB).of("me")
    with pytest.raises(InputError, match="needs about 30 MB"):
        opened(user_store, 30)
    with pytest.raises(InputError, match="needs about 30 MB"):
        user_store.open("digest", None, lambda: pytest.fail("read again"), len)


@pytest.mark.parametrize("name", DEFAULTS)
@pytest.mark.parametrize("text", ["0", "2GB", "-1"])
def test_a_bad_setting_is_named(monkeypatch, name, text):
    monkeypatch.setenv(name, text)
    with pytest.raises(InputError, match=name):
        Store.of_server()


@pytest.mark.parametrize("page", ["overview", "data", "probabilities", "weights", "predict", "compare"])
def test_the_controls_on_a_screen_keep_no_table_and_none_waits_for_the_cycle_collector(page):
    penguins = pd.concat(load_example("penguins"), axis=1).to_csv(index=False)
    for view in tabs_of(page, "penguins")[:3]:
        visitor = Visitor(page).upload(penguins).change({"view": view})
        study = visitor.study
        gc.disable()
        try:
            blocks = on_screen(blocks_of(PAGES[page], study))
            controls = [block for block in blocks if isinstance(block, Control | Button | Download)]
            table = weakref.ref(study.source)
            visitor.sources.user_store.close_all()
            assert table() is not None
            study.release()
            assert table() is None, controls
        finally:
            gc.enable()
