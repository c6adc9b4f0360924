"""A browser tab that minds the console, and the things a person does in it."""

import re
from urllib.parse import urlencode

from playwright.sync_api import expect
from serving import EXCEPTION

from nblab.pages import GROUPS, PAGES
from nblab.state.links.parsers import encode

CHARTS = '[data-testid="stVegaLiteChart"]'
IDLE = '[data-testid="stApp"][data-test-script-state="notRunning"]'
DRAWN = """selector => [...document.querySelectorAll(selector)].every(
    chart => chart.querySelector('canvas, .role-mark :is(path, line, image)') &&
    !/\\bNaN\\b/.test(chart.innerHTML.replace(/data:[^"]+/g, '')))"""
LIVE_DRAWN = """() => [...document.querySelectorAll('nb-live')].every(
    live => live.querySelector('.figure:not(.waiting)') &&
    !/\\bNaN\\b/.test(live.querySelector('.figure').outerHTML))"""


class Screen:
    def __init__(self, browser, server, theme="light", width=1366, locale="en-GB"):
        viewport = {"width": width, "height": 768}
        self.context = browser.new_context(viewport=viewport, color_scheme=theme, locale=locale)
        self.page, self.server, self.faults = self.context.new_page(), server, []
        self.main = self.page.get_by_test_id("stMain")
        self.page.set_default_timeout(60_000)
        self.page.on("pageerror", lambda error: self.faults.append(str(error)))
        self.page.on("console", self._hear)
        self.page.on("request", lambda r: r.url.startswith((server, "data:", "blob:")) or self.faults.append(r.url))

    def _hear(self, message):
        # On a deep link, Streamlit first looks for its own endpoints under the page's path.
        if message.type in ("error", "warning") and "/_stcore/" not in message.location.get("url", ""):
            self.faults.append(message.text)

    def settle(self):
        """Wait for the run and its figures; then nothing may have gone wrong."""
        self.page.locator("h1.nb").wait_for()
        for _ in range(2):
            self.page.wait_for_timeout(200)
            self.page.locator(IDLE).wait_for()
        expect(self.page.get_by_test_id("stSkeleton")).to_have_count(0, timeout=60_000)  # elements still loading
        expect(self.page.locator(EXCEPTION)).to_have_count(0)
        expect(self.page.locator(".katex-error")).to_have_count(0)
        self.page.wait_for_function(DRAWN, arg=CHARTS)
        self.page.wait_for_function(LIVE_DRAWN)
        assert self.faults == []
        return self

    def open(self, path, **link):
        query = urlencode({name: encode(value) for name, value in link.items() if value is not None})
        self.page.goto(path if path.startswith("http") else f"{self.server}/{path}?{query}")
        return self.settle()

    def go(self, page):
        """Open a page through the bar."""
        group, names = next((group, names) for group, names in GROUPS.items() if page in names)
        bar = self.page.locator(".st-key-bar")
        if len(names) > 1:
            bar.get_by_role("button", name=re.compile("|".join([group, *(PAGES[n].name for n in names)]))).click()
            bar = self.page.get_by_test_id("stPopoverBody")
        bar.get_by_role("link", name=PAGES[page].name, exact=True).click()
        self.page.wait_for_function("path => location.pathname == path", arg=f"/{page}".removesuffix("overview"))
        return self.settle()

    def click(self, name):
        self.page.get_by_role("button", name=name, exact=True).filter(visible=True).first.click()
        return self.settle()

    def tabs(self):
        """Each of the page's views in turn."""
        tabs = self.main.get_by_role("radiogroup", name="View").get_by_role("radio")
        for i in range(max(tabs.count(), 1)):
            if i:
                tabs.nth(i).click()
            yield self.settle()

    def select(self, label, option):
        self.page.get_by_role("combobox", name=label).first.click()
        self.page.get_by_role("option", name=option, exact=True).click()
        return self.settle()

    def choose_data(self, name):
        self.page.get_by_test_id("stSidebar").get_by_role("combobox", name="Data").first.fill(f"{name}:")
        self.page.get_by_role("option", name=f"{name}:").first.click()
        return self.settle()

    def upload(self, content, name="mine.csv"):
        file = {"name": name, "mimeType": "text/csv", "buffer": content.encode()}
        self.page.get_by_test_id("stSidebar").locator("input[type=file]").set_input_files(file)
        self.page.wait_for_function(
            "name => document.body.innerHTML.includes(name) && location.search.includes('upload')", arg=name
        )
        return self.settle()

    def shows(self, text):
        expect(self.main).to_contain_text(text, timeout=60_000)
        return self

    @property
    def text(self):
        return self.main.inner_text().replace("\u2060", "")

    @property
    def charts(self):
        return self.page.locator(CHARTS)
