"""The app in Chromium. `Screen.settle` insists on drawn charts and a quiet console after every action."""

import io
import random

import pandas as pd
import pytest
from app_runs import EVERY_VIEW
from browser.screen import PAGES, Screen
from playwright.sync_api import expect
from serving import serve
from walks import FAST_EXAMPLES, NAMES, awkward_names, awkward_tables, random_choices

from nbcore import load_example
from nbui.lesson_files import load_lessons


def test_a_deep_link_works_as_a_fresh_servers_first_visit(browser, tmp_path):
    with serve(cwd=tmp_path) as url:
        tab = Screen(browser, url).open("predict", data="scottish", alpha=0).shows("1440/1783 = 0.8076")
        tab.open("predict", data="scottish", alpha=1).shows("0.7640")
        tab.context.close()


def test_an_upload_with_awkward_names_draws_on_every_page(screen):
    tab = screen().open("").upload(awkward_names())
    assert tab.charts.count() == 5
    for title in PAGES:
        seen = " ".join(view.text for view in tab.go(title).tabs())
        if title == "Probabilities":
            tab.main.get_by_text("How much each feature says").click()
            seen += tab.shows("Mutual information").settle().text
        assert title == "Data" or "**b**" in seen
        if title in ("Data", "Probabilities", "Graph"):
            assert [name for name in NAMES if name not in seen] == []
    tab.go("Predict").page.get_by_role("radio", name="Worked solution").click()
    tab.settle().main.get_by_text("The other 8 features").click()
    labels = tab.settle().main.get_by_test_id("stWidgetLabel").all_inner_texts()
    assert set(NAMES) <= {label.replace("\u2060", "").strip() for label in labels}


@pytest.mark.parametrize("name", ["one level feature", "one row in a class", "a column of gaps", "40 classes"])
def test_awkward_tables_draw_without_smoothing(screen, name):
    tab = screen(theme="dark").open("", alpha=0).upload(awkward_tables()[name])
    drawn = [view.charts.count() for title in PAGES[1:] for view in tab.go(title).tabs()]
    assert sum(drawn) > 25


def test_random_links_open_quietly(screen):
    rng, tab = random.Random(0), screen()
    for _ in range(25):
        name, (page, view) = rng.choice(FAST_EXAMPLES), rng.choice(EVERY_VIEW)
        choices = random_choices(rng, pd.concat(load_example(name), axis=1))
        print(name, page, view, choices)
        assert "NaN" not in tab.open(page.replace("overview", ""), data=name, view=view, **choices).text


def test_the_address_gives_the_same_screen_in_a_fresh_browser(screen):
    tab = screen().open("weights").select("Dataset", "tennis: Play tennis")
    tab.page.get_by_role("slider", name="Smoothing α").press("ArrowRight")
    tab.settle().go("Predict").select("Outlook", "Rain").select("Wind", "(blank)")
    tab.shows("Outlook = Rain").shows("Left out (blank): Wind")
    assert "alpha=2" in tab.page.url
    assert screen().open(tab.page.url).text == tab.text
    tab.page.go_back()
    tab.settle().shows("Wind = Strong")


def test_a_fold_opened_just_after_a_move_keeps_the_move(screen):
    tab = screen().open("weights", alpha=2)
    slider = tab.page.get_by_role("slider", name="Smoothing α")
    slider.press("ArrowRight")
    tab.settle().charts.first.evaluate("""chart => new MutationObserver((_, watch) => {
        watch.disconnect();
        document.querySelector('[data-testid="stMain"] summary').click();
    }).observe(chart, { subtree: true, childList: true })""")
    slider.press("ArrowRight")
    tab.page.wait_for_url("**alpha=5*")
    expect(tab.settle().main.locator("details[open]")).to_have_count(1)
    expect(slider).to_have_attribute("aria-valuetext", "5")


def test_a_quick_return_to_an_earlier_alpha_finds_its_charts(screen):
    tab = screen().open("", alpha=100)
    slider = tab.page.get_by_role("slider", name="Smoothing α")
    at_100 = sorted(tab.text.split())  # a redrawn axis keeps its labels in another order
    slider.press("ArrowLeft")
    tab.settle()
    # On the next change of a chart, just before the browser forgets those of two runs ago.
    slider.evaluate("""slider => new MutationObserver((_, watch) => {
        watch.disconnect();
        slider.dispatchEvent(new KeyboardEvent("keydown", { key: "End", bubbles: true }));
        slider.dispatchEvent(new KeyboardEvent("keyup", { key: "End", bubbles: true }));
    }).observe(document.querySelector(".st-key-gallery"), { subtree: true, childList: true })""")
    slider.press("ArrowLeft")
    tab.page.wait_for_url("**alpha=100*")
    assert sorted(tab.settle().text.split()) == at_100


def test_the_bar_of_pages_works_by_keyboard_and_with_the_back_button(screen):
    tab = screen().open("dirichlet", data="tennis", alpha=2, view="density")
    link = tab.page.get_by_role("link", name="Predict", exact=True)
    link.focus()
    assert link.evaluate("link => link.href") == f"{tab.server}/predict?data=tennis&alpha=2"  # for another tab
    tab.page.keyboard.press("Enter")
    tab.shows("Why did this row get this answer?").settle()
    assert (tab.page.url, tab.page.title()) == (
        f"{tab.server}/predict?data=tennis&alpha=2",
        "Predict · Naive Bayes Lab",
    )
    tab.page.go_back()
    tab.shows("has a posterior mean").settle().page.get_by_role("link", name="Overview").click()
    tab.shows("Play tennis has 14 rows").settle().page.get_by_role("link", name="Boundaries").click()
    tab.shows("Refitted on").settle().page.go_back()
    tab.shows("Play tennis has 14 rows")


@pytest.mark.parametrize(("theme", "projector"), [("light", False), ("dark", True)])
def test_every_lesson_plays(screen, theme, projector):
    tab = screen(theme=theme).open("lessons", lesson="counts", projector=projector)
    for lesson in load_lessons()[0].values():
        for step in lesson.steps:
            for _ in range(1 + bool(step.ask)):
                tab.shows(step.title)
                assert tab.charts.count() or step.after.show == "dot-product"
                tab.page.keyboard.press("PageDown")
                tab.settle()
    tab.shows("Each lesson takes a few minutes")


def test_a_clicker_turns_the_step_after_a_control_was_touched(screen):
    tab = screen().open("lessons", lesson="counts", step=4).select("shortbread", "0")
    tab.page.keyboard.press("PageUp")
    tab.shows("3 of 4").settle().page.get_by_role("slider", name="Smoothing α").press("ArrowRight")
    tab.shows("your change").settle().page.keyboard.press("PageDown")
    tab.shows("Answer:")


def test_painted_points_become_a_dataset(screen):
    tab = screen().open("boundary", view="paint")
    pad = tab.page.get_by_role("application")

    def dab(*places):
        for x, y in places:
            pad.click(position={"x": x, "y": y})
        return tab.settle()

    dab((50, 50), (90, 70), (60, 110)).shows("at least two classes")
    tab.click("■B")
    dab((250, 250), (200, 270), (260, 200), (150, 150))
    expect(tab.charts).to_have_count(2)
    tab.click("Erase")
    dab((150, 150), (50, 50))
    tab.go("Data").shows("Painted points has 5 rows").go("Boundary").click("Undo")
    tab.go("Data").shows("Painted points has 6 rows")
    with tab.page.expect_download() as download:
        tab.main.get_by_test_id("stDownloadButton").get_by_role("button").first.click()
    points = pd.read_csv(io.BytesIO(download.value.path().read_bytes()))
    assert points["class"].tolist() == list("AAABBB")
    assert (points["x1"] > 0).tolist() == [False] * 3 + [True] * 3
    tab.select("Dataset", "tennis: Play tennis").go("Boundary").click("Use these points")
    expect(tab.charts).to_have_count(2)


def test_the_posterior_redraws_while_the_mouse_is_down(screen):
    tab = screen().open("dirichlet", view="rows", **{"class": "scottish"}).shows("0 rows seen")
    box = tab.page.locator('input[name="fed__step"]').bounding_box()
    tab.page.mouse.move(box["x"] + 5, box["y"] + box["height"] / 2)
    tab.page.mouse.down()
    tab.page.mouse.move(box["x"] + box["width"], box["y"] + box["height"] / 2, steps=4)
    tab.shows("7 rows seen").shows("Beta(8, 1)")
    tab.page.mouse.move(box["x"] + box["width"] * 3 / 7, box["y"] + box["height"] / 2)
    tab.page.mouse.up()
    tab.page.wait_for_url("**fed=3*")
    tab.settle().click("Feed the next row").shows("4 rows seen")


def test_pasted_cells_give_the_homework_answer(screen):
    tab = screen().open("predict", alpha=0)
    tab.page.get_by_role("button", name="Paste cells").click()
    tab.page.get_by_role("textbox").last.fill(pd.concat(load_example("tennis"), axis=1).to_csv(sep="\t", index=False))
    tab.click("Use these cells").shows("true class of row 1 is No")
    tab.select("Temperature", "Cool").select("Wind", "Strong").shows("486/611")


def test_a_confusion_cell_lists_rows_that_open_in_predict(screen):
    tab = screen().open("compare", data="iris", view="errors")
    tab.charts.first.locator(".mark-rect.role-mark path").nth(0).click(position={"x": 5, "y": 5})
    tab.settle().shows("50 rows of setosa that naive Bayes calls setosa")
    grid = tab.page.get_by_test_id("stDataFrame")
    grid.hover(position={"x": 87, "y": 52})
    tab.settle()
    grid.click(position={"x": 87, "y": 52}, delay=50)
    tab.page.wait_for_url("**/predict?*held=1*")
    tab.settle().shows("That is right: the true class of row")
    tab.page.go_back()
    tab.shows("50 rows of setosa that naive Bayes calls setosa")


def test_a_node_shows_its_table(screen):
    tab = screen().open("graph", data="tennis")
    tab.charts.first.get_by_text("Wind", exact=True).click()
    tab.settle().shows("Strong")
    assert "feature=Wind" in tab.page.url


def test_an_edited_cell_reaches_the_model_and_can_be_restored(screen):
    tab = screen().open("data", alpha=0)
    tab.page.get_by_test_id("stDataFrame").dblclick(position={"x": 200, "y": 52}, delay=50)
    tab.page.locator("#portal input").fill("1")
    tab.page.keyboard.press("Enter")
    tab.page.wait_for_url("**edited=1*")
    assert "shortbread = 1\t4/6" in tab.settle().go("Predict").text
    tab.go("Data").click("Restore the original").go("Predict").shows("1440/1783")


def test_a_charts_table_can_be_downloaded(screen):
    tab = screen().open("dirichlet")
    tab.page.locator(".st-key-tables button").first.click()
    with tab.settle().page.expect_download() as download:
        tab.page.get_by_test_id("stPopoverBody").get_by_role("button", name="u + count = û").click()
    table = pd.read_csv(io.BytesIO(download.value.path().read_bytes()))
    assert (len(table), table["count"].sum()) == (20, 13 * 5)


@pytest.mark.parametrize("page", ["", "predict", "boundary"])
def test_a_phone_needs_no_sideways_scrolling(screen, page):
    tab = screen(width=390).open(page)
    assert tab.charts.count()
    assert tab.main.evaluate("main => main.scrollWidth <= main.clientWidth")
    expect(tab.page.get_by_test_id("stSidebar")).to_have_attribute("data-collapsed", "true")


def test_switching_dataset_cancels_a_long_run(screen):
    tab = screen().open("compare", data="scottish")
    tab.page.goto(f"{tab.server}/compare?data=spam&folds=0")
    tab.page.get_by_role("progressbar").first.wait_for()
    tab.select("Dataset", "tennis: Play tennis").shows("With 14 rows")
