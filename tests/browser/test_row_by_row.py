"""The live Dirichlet: its densities against SciPy, and its gestures against the address."""

import re

import pytest
from playwright.sync_api import expect
from scipy import stats

import nblab
from nblab.documents import Live
from nblab.live import live_script

pytestmark = pytest.mark.slow

EXPOSE = "window.parts = { dirichletDensity, betaPoints };"


def shown(browser, data, **link):
    page = browser.new_page()
    (figure,) = nblab.show("dirichlet", data, **link).find(Live)
    script = live_script().replace("customElements.define(", f"{EXPOSE}customElements.define(")
    page.set_content(f"<nb-live></nb-live><script>{script}</script>")
    page.evaluate("model => document.querySelector('nb-live').show(JSON.parse(model))", figure.to_json())
    return page


def test_the_densities_are_scipys(browser):
    page = shown(browser, "tennis")
    found = page.evaluate("parts.dirichletDensity([0.5, 3, 40])(0.1, 0.2, 0.7)")
    assert found == pytest.approx(stats.dirichlet([0.5, 3, 40]).pdf([0.1, 0.2, 0.7]))
    x, y = zip(*page.evaluate("parts.betaPoints({a: 8, b: 2.5, mean: 0.76, sd: 0.1}, 1)"), strict=True)
    assert y == pytest.approx(stats.beta(8, 2.5).pdf(x), abs=1e-9)
    page.close()


def test_rows_and_alpha_move_the_picture_without_a_server(browser):
    page = shown(browser, "tennis", u={"Outlook": {"Rain": 3}})
    expect(page.locator(".believing")).to_contain_text("Dir(1, 5, 4)")
    page.get_by_role("slider", name="Smoothing α").press("Home")
    expect(page.locator(".believing")).to_contain_text("Dir(0, 5, 3)")
    page.get_by_role("button", name="Play").click()
    expect(page.locator(".believing")).to_contain_text("Dir(0, 3, 1)")  # the first No is sunny
    expect(page.get_by_role("button", name="Start again")).to_be_visible(timeout=10_000)
    page.close()


def test_the_whole_table_follows_alpha_but_for_a_u_of_its_own(browser):
    page = shown(browser, "scottish", view="table", u={"shortbread": {"0": 9}})
    page.get_by_role("slider", name="Smoothing α").press("End")
    assert page.locator("td").all_inner_texts()[:4] == ["9 + 3 = 12", "9 + 0 = 9", "100 + 3 = 103", "100 + 7 = 107"]
    page.close()


def test_the_address_follows_the_steps_and_back(screen):
    tab = screen().open("dirichlet").shows("Beta(8, 1)")
    tab.click("Start again").shows("Beta(1, 1)")
    tab.page.wait_for_url("**view=rows*")
    tab.settle().click("Step").shows("Beta(2, 1)")
    tab.page.wait_for_url("**fed=1*")
    tab.settle().page.get_by_role("slider", name="Rows counted").press("End")
    expect(tab.page).not_to_have_url(re.compile("fed="))
    tab.settle().page.go_back()
    tab.settle().shows("Beta(2, 1)")
