"""A lecturer and two phones."""

from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.slow


def shows(phone, text):
    expect(phone.page.locator("body")).to_contain_text(text, timeout=30_000)
    assert phone.faults == []


def guess(phone, number, read=None):
    phone.page.get_by_role("textbox").fill(number)
    phone.page.get_by_role("button", name="Send").click()
    shows(phone, f"You answered {read or number}.")


def test_two_phones_follow_the_lecturer_and_answer(screen):
    lecturer = screen().open("lessons", lesson="counts", step=2, projector=True)
    lecturer.page.get_by_role("button", name="Start a class").click()
    lecturer.shows("listens only on this computer").shows("0 students have joined")
    code = parse_qs(urlsplit(lecturer.page.url).query)["room"][0]
    scanned, typed = screen(width=390), screen(width=390)
    scanned.page.goto(lecturer.main.get_by_role("img", name="/join?code=").get_attribute("alt"))
    typed.page.goto(f"{typed.server}/join?code=1")
    shows(typed, "No class has this code")
    typed.page.get_by_role("textbox").fill(code)
    typed.page.get_by_role("button", name="Join").click()
    lecturer.shows("2 students have joined").page.keyboard.press("PageDown")
    lecturer.shows("Of the 7 Scots").page.keyboard.press("PageDown")

    guess(scanned, "0.6")
    lecturer.shows("1 of 2 has answered")
    guess(typed, "0.2")
    typed.page.reload()
    shows(typed, "You answered 0.2.")
    guess(typed, "0.9")
    lecturer.page.reload()
    lecturer.shows("2 of 2 have answered")

    screen().open(lecturer.page.url + "&reveal=1").shows("was started in another browser")
    guess(scanned, "1/2", "0.5")
    assert "0.8076" not in scanned.page.content()

    lecturer.page.get_by_role("button", name="Show answers").click()
    lecturer.shows("The median guess is 0.7.").page.get_by_role("button", name="Reveal").click()
    expect(lecturer.charts.first).to_contain_text("Answer: 0.8076", timeout=30_000)
    shows(typed, "You guessed 0.9; the answer is 0.8076.")
    expect(typed.page.get_by_role("textbox")).to_be_hidden()
    assert typed.page.evaluate("document.documentElement.scrollWidth <= innerWidth")

    lecturer.settle().click("End the class").click("End it now")
    shows(scanned, "It may have ended")


def test_a_phone_answers_a_choice(screen):
    lecturer = screen().open("lessons", lesson="gaussian-line", step=1)
    lecturer.page.get_by_role("button", name="Start a class").click()
    phone = screen(width=390)
    phone.page.goto(lecturer.main.get_by_role("img", name="/join?code=").get_attribute("alt"))
    phone.page.get_by_role("button", name="A closed curve").click()
    expect(phone.page.get_by_role("button", pressed=True)).to_have_text("A closed curve")
    for name in ("Begin", "Show answers", "Reveal"):
        lecturer.page.get_by_role("button", name=name).click()
    expect(lecturer.charts.first).to_contain_text("1 ✓ right", timeout=30_000)
    shows(phone, "which is right")
