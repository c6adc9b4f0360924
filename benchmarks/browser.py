"""From releasing a control to the page's last change, as a ratio to a bare Streamlit page: python benchmarks/browser.py

Both servers run with the app's settings, in which runner.postScriptGC is false. Each move sets an α that the server
has not seen on that page, so no cached answer helps. A time ends at the frame after the last change to anything
on the page or to its address. A first visit is timed too, and its bytes are counted.
"""

import argparse
import os
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing, redirect_stdout
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import nblab.pages
from nblab.web.launcher import UNEMBEDDED

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT / "tests"))

from serving import NBLAB, chromium, serve, visit  # noqa: E402

PAGES = ["" if name == "overview" else name for name, page in nblab.pages.PAGES.items() if page.uses_data]
FIRST_VISITS = {"": "nb-live .figure", "lessons": 'img[src^="data:image/webp"]'}  # and what each must show
STOPS = (1, 13, 2, 12, 3, 11, 4, 10, 5, 9, 6, 14, 8)
WATCH = """() => {
  const app = document.querySelector('[data-testid="stApp"]');
  let start, end, ran;
  const changed = () => requestAnimationFrame(() => setTimeout(() => (end = performance.now())));
  const everything = { subtree: true, childList: true, characterData: true, attributes: true };
  new MutationObserver(changed).observe(app, everything);
  new MutationObserver(() => (ran = true)).observe(app, { attributeFilter: ["data-test-script-state"] });
  navigation.addEventListener("currententrychange", changed);
  addEventListener(window.startsAt, () => { start = performance.now(); end = ran = 0; }, true);
  window.settled = () => end && (ran || performance.now() - end > 1000)
    && app.dataset.testScriptState == "notRunning" && performance.now() - end > 300 && end - start;
}"""


def timed(page: Any, start: str, moves: Iterator[Callable[[], None]]) -> float:
    """The median, in milliseconds, of all moves but the first."""
    page.evaluate(f"window.startsAt = '{start}'")
    page.evaluate(WATCH)
    times = []
    for move in moves:
        move()
        time.sleep(0.3)  # the stopwatch is in the page, and asking it now would take the processor from what it times
        times.append(page.wait_for_function("settled()", polling=100).json_value())
    return float(statistics.median(times[1:]))


def pause(move: int) -> None:
    """About 60 ms. Were it exact, every move would meet the screen's next frame after the same wait, of 0 to 17 ms."""
    time.sleep(0.06 + (move * 0.618 % 1) / 60)


def slides(page: Any) -> Iterator[Callable[[], None]]:
    """Drag the α slider's thumb to each of thirteen stops, and let go."""
    if (live := page.locator("nb-live .alpha input")).count():
        box = live.bounding_box()
        for stop in STOPS:
            page.mouse.move(box["x"] + box["width"] * stop / 15, box["y"] + box["height"] / 2)
            page.mouse.down()
            pause(stop)
            yield page.mouse.up
        return
    slider = page.locator('[data-testid="stSlider"]', has_text="Smoothing α").first
    box = slider.bounding_box()
    for stop in STOPS:
        thumb = slider.locator('[data-testid="stSliderThumbValue"]').bounding_box()
        y = thumb["y"] + thumb["height"] + 6
        page.mouse.move(thumb["x"] + thumb["width"] / 2, y)
        page.mouse.down()
        page.mouse.move(box["x"] + 6 + (box["width"] - 12) * stop / 14, y, steps=2)
        pause(stop)
        yield page.mouse.up


def dabs(page: Any) -> Iterator[Callable[[], None]]:
    page.locator(".tools .class-label").first.click()
    box = page.get_by_role("application").bounding_box()
    for i in range(13):
        page.mouse.move(box["x"] + box["width"] * (0.15 + 0.06 * i), box["y"] + box["height"] * 0.2)
        page.mouse.down()
        pause(i)
        yield page.mouse.up


def big_file(folder: str) -> Path:
    """100,000 rows of ten numbers and ten columns of levels."""
    rng = np.random.default_rng(0)
    y = rng.integers(3, size=100_000)
    x = rng.normal(size=(len(y), 20)) + rng.normal(0, 0.4, (3, 20))[y]
    numbers = {f"number {i}": x[:, i].round(3) for i in range(10)}
    levels = {f"level {i}": pd.qcut(x[:, i], 4, labels=list("abcd")) for i in range(10, 20)}
    pd.DataFrame(numbers | levels | {"class": np.array(list("ABC"))[y]}).to_csv(
        path := Path(folder) / "big.csv", index=False
    )
    return path


def cases(file: Path) -> Iterator[tuple[str, str, Path | None, int]]:
    """A name, an address, a file to upload and the target."""
    for name in PAGES:
        for data in ("scottish", "penguins"):
            lesson = "&lesson=counts&step=4" * (name == "lessons")
            yield f"/{name} on {data}", f"/{name}?data={data}{lesson}", None, 5 if name else 6
    for name in ("", "probabilities", "weights", "dirichlet", "predict", "compare"):
        yield f"/{name} on 100,000 rows", f"/{name}", file, 8


def first_visit(browser: Any, name: str, shows: str) -> tuple[float, float]:
    """The seconds that a page takes on a fresh server with an empty cache, and the megabytes that it loads."""
    with serve() as url, closing(browser.new_page()) as page:
        start = time.perf_counter()
        visit(page, f"{url}/{name}", shows)
        seconds = time.perf_counter() - start
        return seconds, sum(page.evaluate("performance.getEntries().map(e => e.transferSize ?? 0)")) / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="?", default="", help="run the cases whose name holds this")
    only = parser.parse_args().only
    bare = [NBLAB.with_name("streamlit"), "run", ROOT / "benchmarks/bare_page.py"]
    with (
        redirect_stdout(None),  # the servers' logs
        chromium() as browser,
        serve(*bare, port_flag="--server.port", cwd=ROOT, env=os.environ | UNEMBEDDED) as peer,
        tempfile.TemporaryDirectory() as folder,
    ):

        def measure(url: str, file: Path | None = None) -> float:
            with closing(browser.new_page(viewport={"width": 1366, "height": 768})) as page:
                visit(page, url, '[data-testid="stSlider"], nb-live .figure')
                if file:
                    page.locator("input[type=file]").first.set_input_files(file)
                    page.wait_for_url("**data=upload**")
                    page.locator('[data-test-script-state="notRunning"]').wait_for(timeout=120_000)
                page.wait_for_timeout(1500)
                is_painted = page.locator("nb-live .tools").count()  # α does nothing to a plane of numbers
                return timed(page, "pointerup", dabs(page) if is_painted else slides(page))

        ours, theirs = {}, []
        for i, (name, address, file, target) in enumerate(case for case in cases(big_file(folder)) if only in case[0]):
            with serve() as url:
                ours[name] = measure(url + address, file), target
            print(f"{name}: {ours[name][0]:.0f} ms", file=sys.stderr)
            theirs += [measure(peer)] if i % 4 == 0 else []
        firsts = [[first_visit(browser, *page) for page in FIRST_VISITS.items()] for _ in range(5)]
    print(f"The load average is {os.getloadavg()[0]:.1f}.")
    for name, (seconds, megabytes) in zip(FIRST_VISITS, np.median(firsts, axis=0), strict=True):
        print(f"A first visit to /{name} takes {seconds:.1f} s, and loads {megabytes:.1f} MB.")
    floor = statistics.median(theirs)
    print(f"The bare page takes {floor:.0f} ms.\n\n| Case | ms | Ratio | Target |\n|---|--:|--:|--:|")
    for name, (ms, target) in ours.items():
        print(f"| {name} | {ms:.0f} | {ms / floor:.1f} × | {target} × |")
    missed = any(ms > target * floor for ms, target in ours.values())
    sys.exit(missed)


if __name__ == "__main__":
    main()
