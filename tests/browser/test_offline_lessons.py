"""The exported lessons, opened from disk on a phone that has no network."""

from itertools import product

import pytest
from playwright.sync_api import expect

from nblab.documents.blocks import unmarked
from nblab.state.links.choices import Choices
from nblab.state.storage.lessons import load_lessons
from nblab.state.study import Study
from nblab.teaching.lessons.wording import script_after
from nblab.web.launcher import main

pytestmark = pytest.mark.slow
PHONE = {"width": 390, "height": 844}


@pytest.fixture
def opened(browser, tmp_path):
    """Exports one lesson and opens its index. Afterwards nothing may have gone wrong, or have been fetched."""
    context = browser.new_context(viewport=PHONE, offline=True)
    page = context.new_page()
    faults = []
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("request", lambda request: request.url.startswith(("file:", "data:")) or faults.append(request.url))

    def open_lesson(name):
        main(["export", f"/lessons?lesson={name}", "-o", str(tmp_path)])
        assert (tmp_path / f"{name}.html").stat().st_size < 2_000_000
        page.goto((tmp_path / "index.html").as_uri())
        page.get_by_role("link").click()
        return page

    yield open_lesson
    context.close()
    assert faults == []


def settled(page):
    expect(page.locator("#view")).to_have_attribute("aria-busy", "false")
    return page.locator("#view")


@pytest.mark.parametrize("name", load_lessons()[0])
def test_every_step_is_drawn_and_fits_a_phone(name, opened):
    page = opened(name)
    steps = load_lessons()[0][name].steps
    for number, step in enumerate(steps, 1):
        expect(page.locator("#title")).to_contain_text(f"{number} of {len(steps)}")
        if step.ask:
            page.get_by_role("button", name="Reveal").click()
            expect(page.locator("#script")).to_contain_text("Answer:")
        view = settled(page)
        assert view.locator("figure svg .role-mark, table, nb-live .figure").count()
        assert view.locator("figure:not(:has(svg))").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
        page.locator("#forward").click()
    page.wait_for_url("**/index.html")


def test_a_guess_may_be_a_fraction_and_a_reload_keeps_the_place(opened):
    page = opened("melon-laplace")
    page.goto(page.url + "#2")
    page.get_by_placeholder("Your guess").fill("1/11")
    page.get_by_role("button", name="Reveal").click()
    expect(page.locator("#guess")).to_have_text("You guessed 0.09091, which is right.")
    page.reload()
    expect(page.locator("#script")).to_contain_text("Answer:")


def test_the_words_follow_alpha_and_the_query(opened):
    """Barber's answer is 0.8076; with Laplace's rule it is 573440/750587. No Scot dislikes shortbread."""
    page = opened("counts")
    page.goto(page.url + "#4")
    script, alpha = page.locator("#script"), page.get_by_role("slider", name="Smoothing α")
    expect(script).to_contain_text("0.8076")
    while alpha.get_attribute("aria-valuetext") != "α = 1":
        alpha.press("ArrowRight")
    expect(script).to_contain_text(f"{573440 / 750587:.4f}")
    alpha.press("Home")
    page.get_by_role("switch", name="shortbread").click()
    expect(script).to_contain_text("probability 0. Flip")
    page.get_by_role("button", name="Undo my changes").click()
    expect(script).to_contain_text("0.8076")


@pytest.mark.parametrize("name", ["counts", "zero", "smoothing", "linear", "absent-words", "melon-laplace"])
def test_the_words_are_those_of_the_app(name, opened):
    """At the slider's end, unless the page says that they are about the step as written."""
    page = opened(name)
    address, lesson, compared = page.url, load_lessons()[0][name], 0
    for (number, step), revealed in product(enumerate(lesson.steps, 1), (False, True)):
        if step.scene(revealed).show not in ("model", "weights", "dot-product", "dirichlet-density") or (
            revealed and not step.ask
        ):
            continue
        page.goto(f"{address}#{number}{'-answer' * revealed}")
        settled(page).get_by_role("slider", name="Smoothing α").press("End")
        study = Study(Choices({"lesson": name, "reveal": revealed}))
        words = script_after({"alpha": 100}, study, lesson, step)
        if page.locator("#strayed").is_hidden():
            assert page.locator("#script").text_content() == unmarked(words.text)
            compared += 1
    assert compared


def test_click_on_a_node_shows_its_table(opened):
    page = opened("xor")
    page.goto(page.url + "#4")
    expect(page.locator("#view")).to_contain_text("p(x1 | class)")
    page.locator("figure").first.get_by_text("x₂").click(force=True)
    expect(page.get_by_role("figure", name="Conditionals of x2")).to_be_visible()


def test_shading_is_drawn_in_every_round(opened):
    page = opened("melon-em")
    shading = page.locator("figure image").first
    for name in ("Next round", "Next round", "Next", "Run to the end", "Start again", "Next round"):
        page.get_by_role("button", name=name, exact=True).click()
        settled(page)
        page.wait_for_function("image => image.href.baseVal.startsWith('data:')", arg=shading.element_handle())
