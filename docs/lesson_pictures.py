"""Draw the pictures in the list of lessons: `python docs/lesson_pictures.py [LESSON…]`. It needs Playwright's Chromium.

Each is the figure of the step that the lesson's `picture` names, without its words and its background, so that one
file serves every language and theme. Drawing them on a visit would fit every lesson's models first.
"""

import sys
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image

from nblab.state.storage.lessons import FOLDER, load_lessons
from nblab.teaching.offline import lesson_files

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from serving import chromium

SIZE = (480, 270)  # at most
WORDLESS = """
:root, body { background: none !important; color: #888 !important; }
#view * { -webkit-text-fill-color: transparent; }
#view :is(text, select, input, button:not(.dot, .switch)), #view :is(.top, .explanation, .heads) { visibility: hidden; }
nav, #view :is(.sheet, p.nb, h3, math, .vega-bindings) { display: none; }
"""


def main(names: list[str]) -> None:
    lessons = {name: lesson for name, lesson in load_lessons()[0].items() if name in names or not names}
    files, _faults = lesson_files(lessons, [])
    with TemporaryDirectory() as folder, chromium() as browser:
        page = browser.new_page(viewport={"width": 780, "height": 900})
        for name, lesson in lessons.items():
            file = Path(folder, f"{name}.html")
            file.write_text(files[file.name], "utf-8")
            has_answer = bool(lesson.steps[lesson.picture - 1].ask)
            page.goto(f"{file.as_uri()}#{lesson.picture}{'-answer' * has_answer}")
            page.add_style_tag(content=WORDLESS)
            view = page.locator('#view[aria-busy="false"]')
            picture = Image.open(BytesIO(view.screenshot(omit_background=True)))
            drawn = picture.crop(picture.getchannel("A").getbbox())
            drawn.thumbnail(SIZE, Image.Resampling.LANCZOS)
            drawn.save(FOLDER / "pictures" / f"{name}.webp", quality=70, alpha_quality=70)


if __name__ == "__main__":
    main(sys.argv[1:])
