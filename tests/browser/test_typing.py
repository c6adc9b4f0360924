"""What was typed is in the next download, and is still there after a visit to another page."""

import json
from pathlib import Path
from zipfile import ZipFile

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.slow


def downloaded(tab, button, box=None, typed=""):
    """The file of a click that follows typing, with no Enter in between."""
    if box:
        tab.page.get_by_label(box, exact=True).filter(visible=True).first.fill(typed)
    with tab.page.expect_download() as download:
        tab.page.get_by_test_id("stDownloadButton").get_by_role("button", name=button).filter(visible=True).first.click(
            delay=120
        )
    tab.settle()
    return Path(download.value.path())


def test_a_lesson_is_downloaded_with_the_words_that_were_typed_last(screen):
    tab = screen().open("predict", data="tennis")
    tab.page.get_by_role("button", name="Save and export").click()
    tab.page.get_by_role("button", name="Add this screen as a step").click()
    tab.shows("Step 1: Predict").settle()
    assert 'text = "Typed last"' in downloaded(tab, "Download the lesson", "Sentence", "Typed last").read_text("utf-8")


@pytest.mark.parametrize(("view", "button"), [("writeup", "Markdown"), ("python", "Download the script")])
def test_a_download_has_the_query_that_was_typed_last(screen, view, button):
    tab = screen().open("predict", data="iris", view=view)
    for typed in ("4.321", "6.789"):
        assert typed in downloaded(tab, button, "petal length", typed).read_text("utf-8")


def test_a_sample_has_the_number_of_rows_that_was_typed_last(screen):
    tab = screen().open("graph", data="tennis", view="sample")
    assert len(downloaded(tab, "Download", "Rows to draw", "37").read_text("utf-8").splitlines()) == 1 + 37


def test_a_table_has_the_cell_that_is_still_being_edited(screen):
    tab = screen().open("data", data="iris")
    tab.page.get_by_test_id("stDataFrame").first.click(position={"x": 150, "y": 52})
    tab.settle().page.keyboard.press("Enter")
    tab.page.locator("#portal :is(input, textarea)").fill("9.87")
    assert downloaded(tab, "Download the table").read_text("utf-8").splitlines()[1] == "9.87,3.5,1.4,0.2,setosa"


def test_sql_in_the_menu_names_the_table_that_was_typed_last(screen):
    tab = screen().open("data", data="tennis")
    tab.page.get_by_role("button", name="Save and export").click()
    tab.page.get_by_text("The model, as a file or SQL").click()
    tab.page.get_by_text("As SQL, to score inside a database").click()
    assert "my_players" in downloaded(tab, "Download the SQL", "Table to score", "my_players").read_text("utf-8")


def key_of(tab, *typing):
    entries = json.loads(ZipFile(downloaded(tab, "Download the key", *typing)).read("key.json"))
    return entries[0]["seed"], [entry["student"] for entry in entries]


def test_a_roster_and_its_seed_are_kept_but_are_in_no_link(screen):
    tab = screen().open("homework", view="sheets")
    roster = {"name": "class.csv", "mimeType": "text/csv", "buffer": b"id,name\n1,Ada\n2,Bo"}
    tab.main.locator("input[type=file]").set_input_files(roster)
    seed, _names = key_of(tab.shows("The names were read from").settle())
    assert key_of(tab, "Roster", "Ada\nBo\nCy") == (seed, ["Ada", "Bo", "Cy"])
    assert key_of(tab, "Seed", "hush-hush") == ("hush-hush", ["Ada", "Bo", "Cy"])
    tab.page.reload()
    tab.shows("3 students each").page.get_by_role("radio", name="Practice").click()
    assert tab.settle().page.url == f"{tab.server}/homework?data=scottish&view=practice"
    screen().open(tab.page.url.replace("practice", "sheets")).shows("Give a roster")


def test_an_old_links_roster_has_the_seed_0_and_leaves_the_address(screen):
    tab = screen().open("homework", view="sheets", roster="甲\n乙")
    expect(tab.page).to_have_url(f"{tab.server}/homework?data=scottish&view=sheets")
    tab.go("predict").go("homework").shows("2 students each get a different exercise")
    assert key_of(tab) == ("0", ["甲", "乙"])


def test_bold_chinese_beside_a_formula_shows_no_markup(screen):
    tab = screen().open("lessons", lesson="melon-naive", step=3, lang="zh")
    assert "猜一猜：第一个西瓜" in tab.text
    assert "答案：0.9987" in tab.click("揭晓").text
    assert "**" not in tab.text
