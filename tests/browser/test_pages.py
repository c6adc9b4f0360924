"""Pages and lessons in Chromium. `Screen.settle` insists on drawn charts and a quiet console after every action."""

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.slow

NAMES = ["len.cm", "w [kg]", "it's", "a:b", "$x_1$", "**b**", ":red[x]", "<b>", "色泽", '"q\\', ":smile:", "a -> b"]


def awkward_names():
    """Every name as a column, and as levels and classes."""
    rng = np.random.default_rng(0)
    y = np.arange(90) % 3
    columns = {
        name: (rng.normal(size=90) + y).round(2) if i % 2 else rng.choice(NAMES[i : i + 3] + NAMES[:1], 90)
        for i, name in enumerate(NAMES)
    }
    return pd.DataFrame(columns | {"label": np.array(["**b**", ":red[x]", "$x_1$ <b>"])[y]}).to_csv(index=False)


def test_an_upload_with_awkward_names_stays_text_on_every_page(screen):
    tab = screen().open("").upload(awkward_names())
    expect(tab.page.locator("nb-live .lines")).to_contain_text("**b**")
    assert [name for name in NAMES if name not in tab.go("data").text] == []
    for page in ("probabilities", "weights", "dirichlet", "boundary", "graph", "predict", "compare"):
        assert "**b**" in tab.go(page).text, page


def test_a_clicker_turns_the_step_after_a_control_was_touched(screen):
    tab = screen().open("lessons", lesson="counts", step=4)
    tab.page.get_by_role("switch", name="shortbread").click()
    tab.shows("the probability 0. Flip").settle().page.keyboard.press("PageUp")
    tab.shows("3 of 4").settle().page.get_by_role("slider", name="Smoothing α").press("ArrowRight")
    tab.shows("Undo my changes").settle().page.keyboard.press("PageDown")
    tab.shows("Answer:")


def test_a_clicker_keeps_a_guess_that_was_just_typed(screen):
    tab = screen().open("lessons", lesson="zero", step=2)
    tab.page.get_by_placeholder("Your guess").press_sequentially("0.3")
    tab.page.keyboard.press("PageDown")
    tab.shows("You guessed 0.3")


def test_a_phone_needs_no_sideways_scrolling(screen):
    tab = screen(width=390)
    for page in ("", "data", "predict", "boundary"):
        assert tab.open(page).main.evaluate("main => main.scrollWidth <= main.clientWidth"), page


def test_switching_the_data_cancels_a_long_run(screen):
    tab = screen().open("compare")
    tab.page.goto(f"{tab.server}/compare?data=digits&folds=0")
    tab.page.get_by_role("progressbar").first.wait_for()
    tab.choose_data("tennis").shows("14 rows")


def test_a_phone_has_two_rows_of_pages_and_the_whole_formula(screen):
    main = screen(width=390).open("weights", data="penguins").main
    assert main.locator(".st-key-bar").bounding_box()["height"] < 100
    assert main.locator(".katex-display").first.evaluate("box => box.scrollWidth <= box.clientWidth + 2")
