"""A table's choices and its file to score, through real uploads, the history and a server that is killed."""

import pytest
from browser.screen import Screen
from browser.test_address import link, steps
from browser.test_keeping import download
from browser.test_second_file import give
from serving import free_port, serve
from visitors import GOOD

pytestmark = pytest.mark.slow

ROWS = b"size,kind\n1.5,a\n"
SCORED = "1 row of good.csv was classified"


def upload_project(tab, content):
    file = {"name": "mine.nblab", "mimeType": "application/zip", "buffer": content}
    tab.page.get_by_test_id("stSidebar").locator("input[type=file]").set_input_files(file)
    return tab


def test_a_table_has_its_choices_and_its_file_to_score_after_the_server_was_killed(browser, tmp_path):
    same = {"home": tmp_path, "port": free_port(), "killed": True}
    with serve(**same) as url:
        tab = Screen(browser, url).open("predict", view="file").upload(GOOD).click("Keep the guesses")
        give(tab.select("Class column", "colour").select("Model", "TAN"), "good.csv", ROWS)
        before = link(tab)
        assert len(steps(tab)) == 6
        give(tab, "bad.csv", b"nothing,known\n1,2\n").shows("was not scored").shows(SCORED)
        assert link(tab.choose_data("iris")).keys() & {"classifier", "target", "second"} == set()
    with serve(**same):
        tab.page.goto("about:blank")
        tab.faults.clear()  # the connections that failed meanwhile
        tab.open("predict", view="file").select("Data", "mine.csv").shows(SCORED)
        assert link(tab) == before
    tab.context.close()


def test_a_project_opens_in_one_step_and_asks_before_it_replaces_work(screen):
    tab = give(screen().open("predict", view="file").upload(GOOD).click("Keep the guesses"), "good.csv", ROWS)
    saved = link(tab)
    project = download(tab.click("Save and export"), "Save project")
    other = screen().open("")
    start = other.page.url
    upload_project(other, project).page.wait_for_url("**/predict?*")
    assert steps(other.shows(SCORED).settle()) == [start, other.page.url]
    upload_project(other.select("Model", "TAN").go("data"), project).shows("The project is not open yet").settle()
    assert link(other)["classifier"] == "tan"
    assert link(other.click("Open the project").shows(SCORED)) == saved
    assert len(steps(other)) == 6
