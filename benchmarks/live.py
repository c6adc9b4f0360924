"""From a move of α to the drawn answer, with the server frozen: python benchmarks/live.py

The time runs from the slider's input event until the frame that shows its result has been painted. It is given in
frames of the screen, beside a bare slider that only writes its value.
"""

import statistics
import sys
import tempfile
from contextlib import closing, redirect_stdout
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests"))

from serving import chromium, frozen, serve, visit

TARGET = 3  # frames
FRAME = 1000 / 60
BARE = '<input type="range" max="58" aria-label="α" oninput="nextSibling.value = value"><output></output>'
WATCH = """() => {
  window.times = [];
  addEventListener("input", () => {
    const start = performance.now();
    requestAnimationFrame(() => setTimeout(() => times.push(performance.now() - start)));
  }, true);
}"""
CASES = [f"/?data={name}" for name in ("scottish", "tennis", "penguins", "spam", "digits")]
CASES += ["/probabilities", "/weights", "/dirichlet", "/boundary"]


def frames(page: Any) -> float:
    """The median over one drag along the whole slider."""
    page.evaluate(WATCH)
    box = page.get_by_role("slider", name="α").bounding_box()
    page.mouse.move(box["x"] + 8, box["y"] + box["height"] / 2)
    page.mouse.down()
    for share in np.linspace(0.05, 0.95, 40):
        page.mouse.move(box["x"] + box["width"] * share, box["y"] + box["height"] / 2)
        page.wait_for_timeout(30)
    return statistics.median(page.evaluate("times")) / FRAME


def million_rows(folder: str) -> Path:
    rng = np.random.default_rng(0)
    y = rng.integers(2, size=1_000_000)
    levels = {f"level {i}": np.array(list("abcd"))[rng.binomial(3, 0.4 + 0.03 * i * y)] for i in range(6)}
    path = Path(folder) / "million.csv"
    pd.DataFrame(levels | {"class": np.array(["no", "yes"])[y]}).to_csv(path, index=False)
    return path


def main() -> None:
    found = {}
    with redirect_stdout(None), chromium() as browser, serve() as url, tempfile.TemporaryDirectory() as folder:
        for case in [*CASES, "a million rows"]:
            with closing(browser.new_page(viewport={"width": 1366, "height": 768})) as page:
                visit(page, url + case if case in CASES else url, "nb-live .figure")
                if case not in CASES:
                    page.locator("input[type=file]").first.set_input_files(million_rows(folder))
                    page.locator("nb-live", has_text="level 5").wait_for(timeout=120_000)
                with frozen(url):
                    found[case] = frames(page)
        with closing(browser.new_page()) as page:
            page.set_content(BARE)
            bare = frames(page)
    print(f"A bare slider takes {bare:.2f} frames.\n\n| Case | Frames | Ratio |\n|---|--:|--:|")
    for case, time in found.items():
        print(f"| {case} | {time:.2f} | {time / bare:.1f} × |")
    sys.exit(max(found.values()) > TARGET)


if __name__ == "__main__":
    main()
