"""The live figures of /weights and /probabilities in a real browser, against nbcore."""

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect
from pytest import approx

import nblab
from nbcore import NaiveBayes, load_example
from nblab.documents import Live
from nblab.live import live_script

pytestmark = pytest.mark.slow

POINT_AT_ALL = """() => {
  const parts = [...document.querySelectorAll("nb-live *")].filter((part) => part.onpointerenter);
  return parts.map((part) => {
    part.onpointerenter();
    return document.querySelector(".explanation").textContent;
  });
}"""
CASES = [
    ("tennis", None),
    ("votes", None),
    ("wine", None),
    ("digits", "poisson"),
    ("china", "bernoulli"),
    ("china", "complement"),
]


def opened(browser, page_id, example, **link):
    page = browser.new_page()
    (figure,) = nblab.show(page_id, example, **link).find(Live)
    page.set_content(f"<nb-live></nb-live><script>{live_script()}</script>")
    page.evaluate("model => document.querySelector('nb-live').show(JSON.parse(model))", figure.to_json())
    return page


def change(page, **gesture):
    page.evaluate("change => document.querySelector('nb-live').change(change)", gesture)


def numbers(page, selector):
    texts = page.locator(selector).all_text_contents()
    return [float(text.split("=")[-1].replace("−", "-").replace(",", "")) for text in texts]


def moved(browser, example, family, **link):
    """A page after α was dragged to 0.3, its two classes, and nbcore's weights at that α."""
    X, y = load_example(example)
    families = dict.fromkeys(X, family) if family else None
    page = opened(browser, "weights", example, families=families, **link)
    change(page, alpha=0.3)
    model = NaiveBayes(alpha=0.3, families=families, text=["text"] if example == "china" else None)
    return page, page.evaluate("document.querySelector('nb-live').pair"), model.fit(X, y).weights()


@pytest.mark.parametrize(("example", "family"), CASES)
def test_each_class_has_the_b_of_nbcore_even_if_the_query_is_blank(browser, example, family):
    page, pair, form = moved(browser, example, family, view="each", query={})
    assert numbers(page, ".whole") == approx(form.bias[pair], abs=1e-3, rel=1e-3)
    page.close()


@pytest.mark.parametrize(("example", "family"), CASES)
def test_the_sum_starts_from_the_b_of_nbcore(browser, example, family):
    complete = int(load_example(example)[0].notna().all(axis=1).argmax())
    page, (j, k), form = moved(browser, example, family, row=complete + 1)
    assert numbers(page, ".totals .part") == approx([form.bias[k] - form.bias[j]], abs=0.006)
    page.close()


@pytest.mark.parametrize(("example", "family"), [("tennis", None), ("china", "bernoulli"), ("china", "multinomial")])
def test_the_bars_follow_alpha(browser, example, family):
    page, (j, k), form = moved(browser, example, family)
    terms = form.terms.assign(w=form.weights[k] - form.weights[j]).set_index("label")
    expected = terms["w"] - terms.groupby("column")["w"].transform("mean") * (terms["role"] == "level")
    drawn = dict(zip(page.locator(".term-name").all_text_contents(), numbers(page, ".paired + .value"), strict=True))
    drawn.pop("b (the bias)", None)
    assert len(drawn) == 6
    assert drawn == approx(expected[list(drawn)].to_dict(), abs=0.006)
    page.close()


def test_an_infinite_weight_leaves_the_answer_to_the_logs(browser):
    page = opened(browser, "weights", "scottish")
    expect(page.locator(".explanation")).to_contain_text(f"the prior, {np.log(7 / 6):.3f}")
    page.get_by_role("slider", name="α").press("Home")
    expect(page.locator(".regrouped")).to_contain_text("+∞ × 1")
    expect(page.locator(".totals")).to_contain_text("∞ − ∞")
    expect(page.locator(".sigmoid")).to_contain_text("0.8076")
    page.close()


def test_a_rare_level_among_hundreds_can_be_found_and_asked_about(browser):
    towns = [f"town {i}" for i in range(300)]
    X = pd.DataFrame({"town": [*towns[:299] * 4, "rare"]})
    y = pd.Series(["a", "b"] * 598 + ["b"], name="y")
    page = opened(browser, "probabilities", X.join(y), target="y", families={"town": "categorical"})
    page.get_by_role("searchbox").fill("rar")
    expect(page.locator(".fraction")).to_have_text([f"1/{598 + 300}", f"2/{599 + 300}"])
    page.get_by_role("button", name="rare").click()
    a, b = 598 * 1 / 898, 599 * 2 / 899
    expect(page.locator("output")).to_have_text(f"b, {b / (a + b):.4f}")
    page.close()


def test_every_conditional_follows_the_gestures(browser):
    X, y = load_example("tennis")
    page = opened(browser, "probabilities", "tennis")
    page.get_by_role("slider", name="α").press("Home")
    shares = [X[name].groupby(y).value_counts(normalize=True).unstack(0, fill_value=0).sort_index() for name in X]
    assert numbers(page, ".p") == approx(np.vstack(shares).ravel(), abs=1e-3)
    page.get_by_role("button", name="Overcast", exact=True).click()
    expect(page.locator("output")).to_have_text("Yes, 1")
    page.close()


@pytest.mark.parametrize(("page_id", "view"), [("weights", "pair"), ("weights", "each"), ("probabilities", None)])
@pytest.mark.parametrize(
    ("example", "link"),
    [
        ("scottish", {"alpha": 0}),
        ("penguins", {"alpha": 0, "row": 4}),
        ("china", {"alpha": 0}),
        ("xor", {"classifier": "tuned"}),
        ("tennis", {"classifier": "tan"}),
    ],
)
def test_every_number_explains_itself_in_words(browser, page_id, view, example, link):
    page = opened(browser, page_id, example, view=view, **link)
    sentences = page.evaluate(POINT_AT_ALL)
    assert len(set(sentences)) > 5
    assert not [
        text
        for text in [*sentences, page.locator(".figure").inner_html()]
        if "NaN" in text or "Infinity" in text or "[object" in text
    ]
    page.close()
