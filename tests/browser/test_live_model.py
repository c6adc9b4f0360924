"""The live model in a real browser: its arithmetic against nbcore, and its gestures against the address."""

import json
from urllib.parse import parse_qs, urlparse

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect
from serving import frozen

import nblab
from nbcore import NaiveBayes, load_example
from nblab.documents import Live
from nblab.live import live_script

pytestmark = pytest.mark.slow

ALPHAS = [0, 0, 0.001, 0.3, 1, 7, 100]
WORDS = "Free free money for the Linux list, with no software at all and you can get it now or never"
SOLVE = """change => {
  const figure = document.querySelector("nb-live");
  if (!figure.canChange(change)) return null;
  figure.change(change);
  return figure.solution.logProba.map(Math.exp);
}"""


def families(example, family):
    return {"families": dict.fromkeys(load_example(example)[0], family)}


def shown(browser, document):
    page = browser.new_page()
    (figure,) = document.find(Live)
    page.set_content(f"<nb-live></nb-live><script>{live_script()}</script>")
    page.evaluate("model => document.querySelector('nb-live').show(JSON.parse(model))", figure.to_json())
    return page, json.loads(figure.to_json())


def random_gesture(rng, given):
    lines = [line for line in given["lines"] if line["column"] is not None]
    editable = [line for line in lines if line["editable"]]
    kind = rng.choice(["alpha", "prior", *["query"] * 2 * bool(lines), *["edit"] * bool(editable)])
    if kind == "alpha":
        return {"alpha": float(rng.choice(ALPHAS[2 * given["needs_alpha"] :]))}
    if kind == "prior":
        return {"prior": rng.dirichlet(np.ones(len(given["classes"]))).tolist()}
    line = rng.choice(editable if kind == "edit" else lines)
    cells = line.get("places") or [level.get("cell", 3) for level in line["levels"]]
    if kind == "query":
        return {"query": [[line["column"], [*cells, None][rng.integers(len(cells) + 1)]]]}
    row = int(rng.integers(len(line["rows"])))
    return {"edit": {"row": row, "column": line["column"], "cell": cells[rng.integers(len(cells))]}}


CASES = {
    "switches": ("scottish", {}, {}),
    "levels with a prior of their own": (
        "tennis",
        {"u": {"Outlook": {"Rain": 3}}},
        {"level_alpha": {"Outlook": {"Rain": 3}}},
    ),
    "zeros replaced": ("tennis", {"zero": 0.001, "class_alpha": 1}, {"zero_probability": 0.001, "class_alpha": 1}),
    "numbers and missing values": ("penguins", {"ddof": 1}, {"ddof": 1}),
    "a rest of switches": ("votes", {}, {}),
    "a rest of numbers": ("wine", {}, {}),
    "bins": ("wine", families("wine", "binned"), families("wine", "binned")),
    "kernels": ("iris", families("iris", "kernel"), families("iris", "kernel")),
    "counts in a bag": ("digits", families("digits", "multinomial"), families("digits", "multinomial")),
    "rates": ("digits", families("digits", "poisson"), families("digits", "poisson")),
    "words": ("spam", {}, {}),
    "words present": ("spam", families("spam", "bernoulli"), families("spam", "bernoulli")),
    "complement": ("spam", families("spam", "complement"), families("spam", "complement")),
    "a tree": ("votes", {"classifier": "tan"}, {"tan": True}),
    "an average of trees": ("tennis", {"classifier": "aode"}, {"aode": True}),
}


@pytest.mark.parametrize("case", CASES)
def test_the_browser_agrees_with_nbcore_over_random_gestures(browser, case):
    example, link, arguments = CASES[case]
    X, y = load_example(example)
    query = {"subject": WORDS} if example == "spam" else X.iloc[2].dropna().to_dict()
    page, given = shown(browser, nblab.show("overview", example, query=query, **link))
    arguments = arguments | ({"text": ["subject"]} if example == "spam" else {})
    rng = np.random.default_rng(0)
    followed = 0
    for _ in range(30):
        gesture = random_gesture(rng, given)
        edit = gesture.get("edit")
        if edit and (X[edit["column"]] == X[edit["column"]][edit["row"]]).sum() == 1:
            continue  # the level would vanish, which the server then says
        found = page.evaluate(SOLVE, gesture)
        if found is None:
            continue
        followed += 1
        if edit:
            X.loc[edit["row"], edit["column"]] = edit["cell"]
        if "prior" in gesture:
            arguments["class_prior"] = dict(zip(np.unique(y).tolist(), gesture["prior"], strict=True))
        arguments |= {"alpha": gesture["alpha"]} if "alpha" in gesture else {}
        query |= dict(gesture.get("query", ()))
        expected = NaiveBayes(**arguments).fit(X, y).predict_proba(pd.DataFrame([query], columns=X.columns))[0]
        np.testing.assert_allclose(found, expected, rtol=1e-7, atol=1e-12, err_msg=str(gesture))
        assert not page.evaluate(
            "/NaN|Infinity|undefined%|\\[object/.test(document.querySelector('.figure').outerHTML)"
        )
    assert followed >= 3
    page.close()


def link_of(page):
    return {name: values[0] for name, values in parse_qs(urlparse(page.url).query).items()}


def test_an_exported_page_is_live_and_explains_its_numbers(browser, tmp_path):
    (path := tmp_path / "model.html").write_text(nblab.show("overview").to_html(), "utf-8")
    page = browser.new_page()
    page.goto(path.as_uri())
    sentence = page.locator(".explanation")
    expect(page.locator("output")).to_have_text("scottish, 0.7640")
    page.get_by_text("8/9", exact=True).hover()
    expect(sentence).to_contain_text("(7 + 1) / (7 + 2) = 0.8889")
    expect(page.locator(".dot.lit")).to_have_count(7)
    page.get_by_text("b = −1.89").hover()
    expect(sentence).to_contain_text("log(0.5385 / 0.4615) = +0.15 from the prior, and −2.04")
    page.get_by_role("button", name="Row 2, lager: 0").hover()
    expect(page.locator(".dot.lit")).to_have_count(5)
    page.get_by_role("slider", name="α").press("Home")
    expect(page.locator("output")).to_have_text("scottish, 0.8076")
    page.get_by_role("switch", name="shortbread").click()
    expect(page.locator("output")).to_have_text("english, 1")
    expect(page.locator(".lines")).to_contain_text("−∞")
    page.close()


def test_a_gesture_is_one_step_of_the_history(screen):
    tab = screen().open("")
    page, answer = tab.page, tab.page.locator("nb-live output")
    slider = page.get_by_role("slider", name="α")
    expect(slider).to_have_count(1)
    steps = page.evaluate("history.length")
    box = slider.bounding_box()
    page.mouse.move(box["x"] + box["width"] * 0.45, box["y"] + box["height"] / 2)
    page.mouse.down()
    page.mouse.move(box["x"] - 5, box["y"], steps=8)
    expect(answer).to_have_text("scottish, 0.8076")
    assert "alpha" not in link_of(page)
    page.mouse.up()
    page.wait_for_url("**alpha=0*")
    tab.settle()
    assert page.evaluate("history.length") == steps + 1
    page.go_back()
    expect(answer).to_have_text("scottish, 0.7640", timeout=30_000)


def test_a_click_on_a_dot_edits_the_table_and_can_be_undone(screen):
    tab = screen().open("")
    page, answer = tab.page, tab.page.locator("nb-live output")
    X, y = load_example("scottish")
    X.loc[0, "shortbread"] = 1
    expected = NaiveBayes().fit(X, y).predict_proba([[1, 0, 1, 1, 0]])[0, 1]
    page.get_by_role("button", name="Row 1, shortbread: 0").click()
    page.wait_for_url("**edited=*")
    tab.settle()
    expect(answer).to_have_text(f"scottish, {expected:.4f}")
    page.get_by_role("button", name="Undo").click()
    page.wait_for_url(lambda url: "edited" not in url)
    expect(answer).to_have_text("scottish, 0.7640")


def test_gestures_made_while_the_server_is_frozen_show_at_once_and_none_is_lost(screen):
    tab = screen().open("")
    page, answer = tab.page, tab.page.locator("nb-live output")
    with frozen(tab.server):
        page.get_by_role("slider", name="α").press("Home")
        expect(answer).to_have_text("scottish, 0.8076")
        page.get_by_role("switch", name="lager").click()
        page.get_by_role("slider", name="Prior of english").press("ArrowRight")
        page.wait_for_timeout(500)
        shown = answer.inner_text()
    page.wait_for_url("**prior=*")
    link = link_of(tab.settle().page)
    assert (link["alpha"], json.loads(link["query"])["lager"], json.loads(link["prior"])["english"]) == ("0", 1, 0.47)
    expect(answer).to_have_text(shown)


def test_an_upload_does_not_keep_the_examples_question(screen):
    X, y = load_example("tennis")
    tab = screen().open("").upload(X.join(y).to_csv(index=False))
    expect(tab.page.locator("h1.nb")).to_have_text("What does naive Bayes predict, and why?")


def test_a_words_sentence_says_where_the_denominator_comes_from(browser):
    page, _ = shown(browser, nblab.show("overview", "china", query={"text": "Chinese"}))
    page.locator(".fraction").nth(0).hover()
    said = page.locator(".explanation").inner_text()
    page.locator(".fraction").nth(1).hover()
    said += page.locator(".explanation").inner_text()
    assert "5 of the 8 words" in said  # Manning, Raghavan and Schütze, example 13.1
    assert "Adding 1 for each of the 6 possible values, p = (5 + 1) / (8 + 6)" in said


def test_an_edit_that_is_gone_cannot_be_undone(browser):
    page, given = shown(browser, nblab.show("overview"))
    page.locator("button.dot").first.click()
    expect(page.get_by_role("button", name="Undo")).to_be_visible()
    page.evaluate("given => document.querySelector('nb-live').show(given, Infinity)", given)
    expect(page.get_by_role("button", name="Undo")).to_have_count(0)


def test_a_long_number_is_not_cut_off_in_its_box(browser):
    page, _ = shown(browser, nblab.show("overview", "iris", query={"sepal length": -1.117e-10}))
    assert page.locator(".typed input").first.evaluate("box => box.scrollWidth <= box.clientWidth")
