"""The live plane: naive Bayes as the browser refits it, against nbcore, and strokes against the table."""

import json

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

import nblab
from nbcore import NaiveBayes, load_example
from nblab.documents import Live
from nblab.live import live_script

pytestmark = pytest.mark.slow

COLUMNS = ["bill_length_mm", "body_mass_g"]
FITTED = """points => {
  const figure = document.querySelector("nb-live");
  figure.change({ points });
  const { plane } = figure.model;
  return [plane.axes.map(({ line }) => [line.mean, line.sd]), [...figure.memory.boundary.winner]];
}"""
PRIOR = {"Adelie": 0, "Chinstrap": 0.9, "Gentoo": 0.1}
CASES = [
    ({}, {}),
    ({"shared": True, "ddof": True}, {"shared_variance": True, "ddof": 1}),
    ({"ddof": True, "var_floor": 0.4, "class_alpha": 50}, {"ddof": 1, "var_floor": 0.4, "class_alpha": 50}),
    ({"var_smoothing": 1e-5}, {"var_smoothing": 1e-5}),
    ({"prior": PRIOR}, {"class_prior": PRIOR}),
]


@pytest.mark.parametrize(("link", "arguments"), CASES)
def test_the_browser_refits_as_nbcore_does(browser, link, arguments):
    X, y = load_example("penguins")
    table = X[COLUMNS].assign(k=y)
    (figure,) = nblab.show("boundary", "penguins", x=COLUMNS[0], y=COLUMNS[1], **link).find(Live)
    page = browser.new_page()
    page.set_content(f"<nb-live></nb-live><script>{live_script()}</script>")
    page.evaluate("model => document.querySelector('nb-live').show(JSON.parse(model))", figure.to_json())
    limits = np.array([axis["limits"] for axis in json.loads(figure.to_json())["plane"]["axes"]])
    rng = np.random.default_rng(0)
    for kind in ("moved", "added", "erased", "moved", "all but one"):
        place, row = rng.uniform(*limits.T).tolist(), int(rng.integers(len(table)))
        if kind == "moved":
            stroke = {"moved": [row, *place]}
            table.loc[row, COLUMNS] = place
        elif kind == "added":
            stroke = {"added": [[*place, "Chinstrap"]]}
            table.loc[len(table)] = [*place, "Chinstrap"]
        else:
            stroke = {"erased": [row, 0] if kind == "erased" else table.index[table["k"] == "Gentoo"][1:].tolist()}
            table = table.drop(stroke["erased"]).reset_index(drop=True)
        lines, winner = page.evaluate(FITTED, stroke)
        model = NaiveBayes(**arguments).fit(table[COLUMNS], table["k"])
        factor = model.factor_of(COLUMNS[0])
        np.testing.assert_allclose(lines, np.stack([factor.mean.T, factor.sd.T], axis=1), rtol=1e-9)
        size = round(len(winner) ** 0.5)
        nodes = np.meshgrid(*(low + (high - low) * (np.arange(size) + 0.5) / size for low, high in limits))
        grid = pd.DataFrame(np.reshape(nodes, (2, -1)).T, columns=COLUMNS)
        assert model.classes_[winner].tolist() == model.predict(grid).tolist()
        expect(page.locator(".key b").first).to_have_text(f"{model.score(table[COLUMNS], table['k']):.1%}")
    page.close()


def test_a_drag_moves_naive_bayes_at_once_and_edits_the_table_on_release(screen):
    tab = screen().open("boundary", data="blobs", rows=30)
    own, other = (
        tab.page.locator(f".field > svg:not(.earlier) .boundary{which}") for which in (":not(.given)", ".given")
    )
    before = own.get_attribute("d"), other.get_attribute("d")
    mark, field = tab.page.locator(".mark path").first.bounding_box(), tab.page.locator(".field").bounding_box()
    tab.page.mouse.move(mark["x"] + mark["width"] / 2, mark["y"] + mark["height"] / 2)
    tab.page.mouse.down()
    tab.page.mouse.move(field["x"] + field["width"] - 5, field["y"] + field["height"] - 5, steps=3)
    assert own.get_attribute("d") != before[0]
    assert other.get_attribute("d") == before[1]
    assert "edited" not in tab.page.url
    tab.page.mouse.up()
    tab.page.wait_for_url("**edited=*")
    expect(other).not_to_have_attribute("d", before[1])
    expect(tab.settle().page.locator(".minds").last).to_contain_text("%")
    tab.click("Undo")
    expect(other).to_have_attribute("d", before[1])
    assert "edited" not in tab.page.url


def test_the_keyboard_paints_and_moves_a_point(screen):
    tab = screen().open("boundary", view="paint").click("Paint points of your own").click("Clear")
    plane = tab.page.get_by_role("application")
    plane.press("Enter")
    tab.settle().click("Move")
    for key in ("Enter", "ArrowRight", "ArrowRight", "Enter"):
        plane.press(key)
    tab.settle().page.reload()
    expect(tab.settle().page.locator(".mark")).to_have_attribute("x", "55.00%")
