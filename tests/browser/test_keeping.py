"""Nothing that a visitor made is lost by a reload, Back or a dropped connection."""

import io
import os
import re
import sqlite3
import tomllib
from contextlib import closing

import pandas as pd
import pytest
from browser.screen import Screen
from playwright.sync_api import expect
from serving import NBLAB, free_port, serve
from visitors import GOOD

from nbcore import load_example

pytestmark = pytest.mark.slow


def edit_first_cell(tab, text):
    tab.page.get_by_test_id("stDataFrame").dblclick(position={"x": 200, "y": 52}, delay=50)
    tab.page.locator("#portal textarea").fill(text)
    tab.page.keyboard.press("Enter")
    tab.page.wait_for_url("**edited=*")
    return tab.settle()


def download(tab, name):
    with tab.page.expect_download() as started:
        tab.page.get_by_role("button", name=name).filter(visible=True).first.click()
    return started.value.path().read_bytes()


def test_an_upload_outlasts_a_reload_and_no_other_browser_gets_it(screen):
    tab = screen().open("predict", alpha=2).upload(GOOD).click("Keep the guesses")
    before = tab.text
    tab.page.reload()
    assert tab.settle().text == before
    screen().open(tab.page.url).shows("Upload that file")
    tab.click("Save and export").click("Remove my tables").click("Delete them now").page.go_back()
    tab.settle().shows("Upload that file")


def test_a_killed_server_loses_no_table_and_its_class_goes_on(browser, tmp_path):
    same = {"home": tmp_path, "port": free_port(), "killed": True}
    with serve(**same) as url:
        tab, phone = Screen(browser, url), Screen(browser, url, width=390)
        table = tab.open("predict").upload(GOOD).click("Keep the guesses").page.url
        before = tab.text
        tab.open("lessons", lesson="counts", step=3).page.get_by_role("button", name="Start a class").click()
        phone.page.goto(tab.main.get_by_role("img", name="/join?code=").get_attribute("alt"))
        tab.page.get_by_role("button", name="Begin").click()
        phone.page.get_by_role("textbox").fill("0.6")
        phone.page.get_by_role("button", name="Send").click()
        tab.shows("1 of 1 has answered")
    expect(phone.page.locator("#offline")).to_be_visible(timeout=30_000)
    with serve(**same):
        expect(phone.page.locator("#offline")).to_be_hidden(timeout=30_000)
        late = Screen(browser, url, width=390)
        late.page.goto(phone.page.url)
        tab.shows("1 of 2 has answered").page.get_by_role("button", name="Show answers").click()
        tab.shows("The median guess is 0.6.").page.get_by_role("button", name="Reveal").click()
        expect(phone.page.locator("body")).to_contain_text("You guessed 0.6; the answer is 0.8076.", timeout=30_000)
        tab.faults.clear()  # the connections that failed meanwhile
        assert tab.open(table).text == before
    for opened in (tab, phone, late):
        opened.context.close()


def reconnected(tab):
    tab.page.locator('[data-test-connection-state="CONNECTED"]').wait_for()
    tab.faults.clear()  # the connections that failed meanwhile
    return tab.settle()


def test_a_roster_outlives_a_killed_server_and_the_first_gesture_after_it_counts(browser, tmp_path):
    same = {"home": tmp_path, "port": free_port(), "killed": True}
    with serve(**same) as url:
        tab = Screen(browser, url).open("homework", view="sheets")
        roster, seed = tab.main.locator("textarea"), tab.main.get_by_role("textbox", name="seed")
        roster.fill("Ana\n李雷")
        roster.blur()
        tab.shows("2 students each").settle()
        drawn = seed.input_value()
    with serve(**same):
        reconnected(tab)
        roster.fill("Ana\n李雷\nBo")
        roster.blur()
        tab.shows("3 students each")
        assert seed.input_value() == drawn != ""
        tab.click("Remove this roster and seed").click("Remove it now").page.reload()
        tab.shows("Give a roster")
        assert not any(drawn.encode() in file.read_bytes() for file in tmp_path.iterdir())
    tab.context.close()


def test_a_gesture_that_the_next_one_interrupts_is_not_lost(browser, tmp_path):
    with serve(home=tmp_path) as url:
        tab = Screen(browser, url).open("predict").click("Save and export").click("Add this screen as a step")
        tab.shows("Step 1").settle().page.keyboard.press("Escape")
        with closing(sqlite3.connect(tmp_path / "store.sqlite")) as other_process:
            other_process.execute("BEGIN IMMEDIATE")  # which holds up the first change
            for name in ("Sentence", "Question", "Title"):
                box = tab.page.get_by_role("textbox", name=name).last
                box.fill(f"My {name}")
                box.press("Enter")
                tab.page.wait_for_timeout(300)
        (step,) = tomllib.loads(download(tab.settle(), "Download the lesson").decode())["steps"]
        assert (step["text"], step["ask"], step["title"]) == ("My Sentence", "My Question", "My Title")
        tab.context.close()


def test_a_connection_that_drops_for_longer_than_its_session_loses_nothing(browser):
    forgetful = os.environ | {"STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL": "1"}
    with serve(env=forgetful) as url:
        tab = Screen(browser, url)
        sockets, online = [], [True]

        def connect(socket):
            sockets.append((socket, socket.connect_to_server())) if online[0] else socket.close()

        tab.page.route_web_socket("**/_stcore/stream", connect)
        edit_first_cell(tab.open("data", alpha=2).upload(GOOD), "4").go("predict")
        before = tab.shows("has been edited").text
        online[0] = False
        for end in sockets.pop():
            end.close()
        tab.page.wait_for_timeout(4000)
        online[0] = True
        expect(tab.page.get_by_test_id("stApp")).to_have_attribute(
            "data-test-connection-state", "CONNECTED", timeout=60_000
        )
        tab.faults.clear()  # the console has noted the drop
        assert sockets
        assert tab.settle().text == before
        tab.select("Model", "TAN").shows("has been edited").shows("Left out of the model: “id”")
        assert "alpha=2" in tab.page.url
        assert "classifier=tan" in tab.page.url
        tab.context.close()


def test_an_edit_reaches_the_model_and_back_undoes_it(screen):
    tab = edit_first_cell(screen().open("data", alpha=0), "1")
    tab.page.reload()
    assert "shortbread = 1\t4/6" in tab.settle().go("predict").text
    tab.page.go_back()
    tab.settle().page.go_back()
    tab.settle().go("predict").shows("1440/1783")


def test_a_typed_number_is_read_as_its_column_was(screen):
    tab = screen().open("data").upload("pay;class\n36.000,50;a\n41.000,00;b\n12,5;a\n7,25;b\n")
    edit_first_cell(tab, "45.000")
    assert pd.read_csv(io.BytesIO(download(tab, "Download the table")))["pay"][0] == 45_000


def test_typed_cells_give_the_books_answer_and_travel_in_a_link(screen):
    tab = screen().open("predict", alpha=0)
    tab.page.get_by_role("button", name="Type or paste").click()
    tab.page.get_by_role("textbox").last.fill(pd.concat(load_example("tennis"), axis=1).to_csv(sep="\t", index=False))
    tab.click("Use these cells").shows("Typed cells has 14 rows")
    tab.select("Temperature", "Cool").select("Wind", "Strong").shows("486/611").click("Save and export")
    link = tab.page.get_by_test_id("stPopoverBody").locator("code").first.inner_text()
    other = screen().open(link).shows("486/611")
    other.go("data").shows("Typed cells has 14 rows")


def test_a_project_opens_by_upload_and_from_the_command_line(screen, browser, tmp_path):
    tab = edit_first_cell(screen().open("data", alpha=2).upload(GOOD), "4").go("predict")
    before = tab.text
    project = tmp_path / "mine.nblab"
    project.write_bytes(download(tab.click("Save and export"), "Save project"))
    other = screen().open("")
    other.page.locator("input[type=file]").first.set_input_files(project)
    other.page.wait_for_url("**/predict?*")
    assert other.settle().text == before
    with serve(NBLAB, project, "--no-browser") as url:
        launched = Screen(browser, url).open("").shows("has been edited")
        assert launched.settle().text == before
        launched.context.close()


def test_painted_points_become_a_table_and_outlast_a_reload(screen):
    tab = screen().open("boundary", view="paint").click("Paint points of your own").click("Clear")

    def dab(*places):
        for x, y in places:
            tab.page.get_by_role("application").click(position={"x": x, "y": y})
        return tab.settle()

    dab((50, 50), (90, 70), (60, 110)).shows("at least two classes").click("B")
    dab((450, 250), (400, 270), (460, 200), (150, 150)).shows("logistic regression")
    tab.click("Erase")
    dab((150, 150), (50, 50))
    tab.click("Undo").page.reload()
    expect(tab.settle().page.locator(".mark")).to_have_count(6)
    tab.go("data").shows("Painted points has 6 rows")
    points = pd.read_csv(io.BytesIO(download(tab, "Download the table")))
    assert points["class"].tolist() == list("AAABBB")
    assert (points["x1"] > 0).tolist() == [False] * 3 + [True] * 3


def test_streamlit_keeps_no_copy_of_an_upload(screen):
    """Its copy would stay in memory after the visitor has left."""
    with serve() as url:
        rows = GOOD.partition("\n")[2]
        tab = screen(server=url).open("data").upload(GOOD + rows * 500, "表 1.csv")
        tab.shows(f"{501 * len(rows.splitlines()):,} rows")
        metrics = tab.page.request.get(f"{url}/_stcore/metrics").text()
    assert int(re.search(r"UploadedFileManager.*} (\d+)", metrics)[1]) < 100
