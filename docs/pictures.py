"""Make the READMEs' animations and the tutorial's pictures from the real app: python docs/pictures.py [NAME…]"""

import sys
from contextlib import closing
from io import BytesIO
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

DOCS = Path(__file__).resolve().parent
sys.path.insert(0, str(DOCS.parent / "tests"))

from serving import chromium, serve, visit  # noqa: E402

SCREEN = {"width": 1366, "height": 768}
FRAME = 70  # milliseconds
# The tutorial's pictures: an address, and the element below which its figure is cut off.
NO_SHORTBREAD = '{"shortbread":0,"lager":0,"whiskey":1,"porridge":1,"football":0}'
STILLS = {
    "counts": ("/?alpha=0", "nb-live .explanation p"),
    "zero": (f"/?alpha=0&query={NO_SHORTBREAD}", "nb-live .explanation p"),
    "weights": ("/weights?data=scottish", "nb-live"),
    "dirichlet": ("/dirichlet?data=scottish", "nb-live"),
}
# A screenshot has no pointer, so one is drawn.
POINTER = """() => {
  const dot = document.body.appendChild(document.createElement("div"));
  dot.style = "position:fixed; z-index:9999999; width:22px; height:22px; margin:-11px; border-radius:50%;"
    + "background:#24242e30; border:2px solid #24242e; pointer-events:none";
  addEventListener("pointermove", (e) => Object.assign(dot.style, { left: `${e.x}px`, top: `${e.y}px` }), true);
}"""


class Film:
    """Moves the pointer over the live model, and keeps a frame after each move."""

    def __init__(self, page: Any) -> None:
        self.page = page
        self.frames: list[Image.Image] = []
        self.durations: list[int] = []
        title = page.locator("h1.nb").bounding_box()
        figure = page.locator("nb-live").bounding_box()
        height = figure["y"] + figure["height"] - title["y"]
        self.clip = {"x": title["x"] - 12, "y": title["y"] - 8, "width": figure["width"] + 24, "height": height + 16}
        self.at = np.array([figure["x"] + figure["width"] / 2, title["y"] + 20])
        page.evaluate(POINTER)

    def frame(self, duration: int = FRAME) -> None:
        self.frames.append(Image.open(BytesIO(self.page.screenshot(clip=self.clip))).convert("RGB"))
        self.durations.append(duration)

    def move(self, selector: str, across: float = 0.5, steps: int = 5, pause: int = FRAME) -> None:
        """To a place within an element, as a share of its width."""
        box = self.page.locator(selector).bounding_box()
        goal = np.array([box["x"] + box["width"] * across, box["y"] + box["height"] / 2])
        for place in np.linspace(self.at, goal, steps + 1)[1:]:
            self.page.mouse.move(*place.tolist())
            self.frame()
        self.at = goal
        self.durations[-1] = pause

    def drag(self, selector: str, *stops: float) -> None:
        self.page.mouse.down()
        for across in stops:
            self.move(selector, across, steps=12, pause=600)
        self.page.mouse.up()

    def click(self, selector: str) -> None:
        self.move(selector, pause=500)
        self.page.mouse.click(*self.at.tolist())
        self.frame(1400)

    def save(self, path: Path) -> None:
        """With one palette, so that only what moves is stored again."""
        palette = self.frames[0].quantize(128)
        first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in self.frames)
        first.save(path, save_all=True, append_images=rest, duration=self.durations, loop=0)


def play(film: Film) -> None:
    film.frame(1500)
    film.move(".alpha input", 0.45)
    film.drag(".alpha input", 0.85, 0.14, 0.45)
    film.move(".prior .handle")
    film.drag(".prior", 0.8, 0.46)
    film.click(".switch >> nth=1")
    film.click(".counted >> nth=1 >> .dot >> nth=6")
    film.move(".line:not(.heads) .step >> nth=0", 0.3, pause=2500)


def save_still(page: Any, last: str, path: Path) -> None:
    """The page's figure, down to the end of the element `last`."""
    figure, end = (page.locator(selector).first.bounding_box() for selector in ("nb-live", last))
    height = end["y"] + end["height"] - figure["y"]
    clip = {"x": figure["x"] - 12, "y": figure["y"] - 8, "width": figure["width"] + 24, "height": height + 10}
    picture = Image.open(BytesIO(page.screenshot(clip=clip, animations="disabled"))).convert("RGB")
    picture.quantize(256, Image.Quantize.FASTOCTREE).save(path, optimize=True)


def main(names: list[str]) -> None:
    with chromium() as browser, serve() as url:
        for name, (language, suffix) in product(names or ["live", *STILLS], [("en", ""), ("zh", ".zh")]):
            with closing(browser.new_page(viewport=SCREEN)) as page:
                if name == "live":
                    visit(page, f"{url}/?lang={language}", "nb-live .figure")
                    film = Film(page)
                    play(film)
                    film.save(DOCS / f"live{suffix}.gif")
                else:
                    address, last = STILLS[name]
                    visit(page, f"{url}{address}&lang={language}", "nb-live .figure")
                    save_still(page, last, DOCS / "tutorial" / f"{name}{suffix}.png")


if __name__ == "__main__":
    main(sys.argv[1:])
