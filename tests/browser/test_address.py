"""The screen is a function of the address: whatever was done before, a fresh visit shows the same."""

import random
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.slow

WALKED = ["overview", "probabilities", "weights", "dirichlet", "boundary", "predict", "compare", "graph"]
DATASETS = ["scottish", "tennis", "iris", "china", "xor"]
# The words, the charts' labels, and the value of every control.
# Vega keeps a tick where it was first drawn, and a live figure explains what was last pointed at.
SEEN = """() => [...document.querySelectorAll('[data-testid=stMain], [data-testid=stSidebarUserContent]')].map(part => [
    part.innerText.replace(part.querySelector('.explanation')?.innerText, '').split('\\n').filter(Boolean).sort(),
    [...part.querySelectorAll('svg.marks text')].map(label => label.textContent).sort(),
    [...part.querySelectorAll('input:not([type=file])')].map(box => box.type == 'checkbox' ? box.checked : box.value),
])"""


def link(tab):
    return {name: values[0] for name, values in parse_qs(urlsplit(tab.page.url).query).items()}


def move_alpha(tab, key):
    slider = tab.page.get_by_role("slider", name="Smoothing α")
    if slider.count():  # α does nothing to a plane of numbers
        slider.press(key)
    tab.page.wait_for_timeout(300)  # a key's move is sent after a pause


def act(tab, rng):
    action = rng.choice(["page", "page", "tab", "tab", "alpha", "data", "model", "switch", "select", "back", "jump"])
    tabs = tab.main.get_by_role("radiogroup", name="View").get_by_role("radio")
    switches = tab.main.get_by_test_id("stCheckbox").locator("label")
    selects = tab.main.get_by_test_id("stSelectbox").get_by_role("combobox")
    if action == "page":
        tab.go(rng.choice(WALKED))
    elif action == "tab" and tabs.count():
        tabs.nth(rng.randrange(min(tabs.count(), 3))).click()
    elif action == "alpha":
        move_alpha(tab, rng.choice(["ArrowLeft", "ArrowRight"]))
    elif action == "data":
        tab.choose_data(rng.choice(DATASETS))
    elif action == "model":
        tab.select("Model", rng.choice(["Naive Bayes", "TAN"]))
    elif action == "switch" and switches.count():
        switches.first.click()
    elif action == "select" and selects.count():
        selects.nth(rng.randrange(selects.count())).click()
        tab.page.get_by_role("option").last.click()
    elif action in ("back", "jump"):
        steps = 1 if action == "back" else 4
        tab.page.evaluate("steps => navigation.currentEntry.index >= steps && history.go(-steps)", steps)
    tab.page.mouse.move(0, 0)
    tab.settle()
    return action


@pytest.mark.parametrize("seed", range(2))
def test_after_a_walk_a_fresh_visit_shows_the_same_screen(screen, seed):
    rng = random.Random(seed)
    tab, fresh, done = screen().open("predict"), screen(), []
    for _ in range(6):
        done += [act(tab, rng) for _ in range(4)]
        tab.page.evaluate("document.activeElement.blur()")
        assert tab.settle().page.evaluate(SEEN) == fresh.open(tab.page.url).page.evaluate(SEEN), (done, tab.page.url)


def test_a_query_typed_just_before_a_change_of_page_is_kept_and_back_returns_to_it(screen):
    tab = screen().open("predict", data="china")
    tab.main.get_by_role("textbox", name="text").fill("Tokyo Macao")
    tab.go("overview")
    assert link(tab)["query"] == '{"text":"Tokyo Macao"}'
    for _ in range(2):
        if "/predict" not in tab.page.url:
            tab.page.go_back()
            tab.settle()
    assert "/predict" in tab.page.url
    typed = "Tokyo Macao" if "query" in link(tab) else "Chinese Chinese Chinese Tokyo Japan"
    expect(tab.main.get_by_role("textbox", name="text")).to_have_value(typed)


def steps(tab):
    return tab.page.evaluate("navigation.entries().map(entry => entry.url)")


def test_why_is_one_step_and_back_returns_to_the_errors(screen):
    tab = screen().open("compare", data="cancer", view="errors")
    before = tab.page.url
    tab.main.get_by_test_id("stDataFrame").click(position={"x": 90, "y": 52})  # the first row's button
    tab.page.wait_for_url("**/predict?**")
    assert steps(tab.settle()) == [before, tab.page.url]
    tab.page.go_back()
    tab.shows("The surest come first.").settle()
    assert (tab.page.url, tab.page.title()) == (before, "Compare · Naive Bayes Lab")
    tab.page.go_forward()
    tab.page.wait_for_url("**/predict?**")
    assert link(tab.settle())["held"] == "1"


def test_a_change_that_leaves_another_choice_without_meaning_is_one_step(screen):
    tab = screen().open("weights", data="tennis", view="counts", term="Outlook = Sunny")
    before = tab.page.url
    tab.select("Class column", "Outlook").page.wait_for_url(lambda url: "term=" not in url)
    assert steps(tab.settle()) == [before, tab.page.url]


def test_moving_alpha_during_a_change_of_page_loses_nothing(screen):
    prior = {"No": 0.9, "Yes": 0.1}
    tab = screen().open("predict", data="tennis", prior=prior)
    slider = tab.page.get_by_test_id("stSidebar").get_by_role("slider", name="Smoothing α")
    for i in range(8):
        slider.press("ArrowRight" if i % 2 else "ArrowLeft")
        tab.page.wait_for_timeout(35 * i)
        tab.page.locator(".st-key-bar").get_by_role("link", name="Predict" if i % 2 else "Data").click()
        slider.press("ArrowLeft" if i % 2 else "ArrowRight")
        tab.page.wait_for_timeout(300)
        tab.settle()
        assert (link(tab)["data"], link(tab)["prior"]) == ("tennis", '{"No":0.9,"Yes":0.1}')
        expect(slider).to_have_attribute("aria-valuetext", link(tab).get("alpha", "1"))


def test_the_menu_saves_a_figure_and_the_write_up(screen):
    tab = screen().open("predict", alpha=0).click("Save and export")
    for what, name, start in (("A figure of this page", "PNG", b"\x89PNG"), ("Worked solution", "LaTeX", b"% !TeX")):
        tab.page.get_by_test_id("stPopoverBody").get_by_text(what, exact=True).click()
        tab.settle()
        with tab.page.expect_download() as download:
            tab.page.get_by_test_id("stPopoverBody").get_by_role("button", name=name).first.click()
        assert download.value.path().read_bytes().startswith(start)
