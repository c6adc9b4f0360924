"""CONTRIBUTING.md is carried out: its examples here, and its recipes on a copy of the source."""

import doctest
import os
import re
import shlex
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tests.serving import NBLAB, chromium, free_port, healthy, serve, visit

ROOT = Path(__file__).parents[1]
GUIDE = (ROOT / "CONTRIBUTING.md").read_text("utf-8")
COPIED = ["app.py", "pyproject.toml", ".streamlit", "data", "pages", "nbcore", "nblab", "tests"]


def section(heading):
    return re.search(rf"^#+ {heading}\n(.*?)(?=^##)", GUIDE, re.MULTILINE | re.DOTALL)[1]


def edited_files(heading, root=ROOT):
    """The text of each file after a recipe. A block of Python is a new file, and a diff's old lines must occur once."""
    files = {}
    for code, name in re.findall(r"```python\n(# (\S+)\n.*?)```", section(heading), re.DOTALL):
        files[name] = code.split("\n", 1)[1]
    for diff in re.findall(r"```diff\n(.*?)```", section(heading), re.DOTALL):
        for hunk in re.split("^--- ", diff, flags=re.MULTILINE)[1:]:
            name, *lines = hunk.splitlines()
            old, new = ("".join(f"\n{line[1:]}" for line in lines if line[0] != sign) + "\n" for sign in "+-")
            text = files.get(name) or (root / name).read_text("utf-8")
            assert text.count(old) == 1, f"The recipe “{heading}” no longer fits {name}: {old}"
            files[name] = text.replace(old, new)
    return files


def carry_out(heading, root):
    for name, text in edited_files(heading, root).items():
        (root / name).write_text(text, "utf-8")


@pytest.fixture
def source(tmp_path):
    for name in COPIED:
        if (ROOT / name).is_dir():
            shutil.copytree(ROOT / name, tmp_path / name)
        else:
            shutil.copy(ROOT / name, tmp_path)
    return tmp_path


def inside(root):
    return {"cwd": root, "env": os.environ | {"PYTHONPATH": str(root)}}


def run(root, *arguments):
    done = subprocess.run([sys.executable, *arguments], capture_output=True, encoding="utf-8", **inside(root))
    assert done.returncode == 0, done.stdout + done.stderr


def test_the_examples_run_as_printed():
    result = doctest.testfile(str(ROOT / "CONTRIBUTING.md"), module_relative=False, encoding="utf-8")
    assert result.attempted
    assert not result.failed


def test_every_path_exists():
    paths = re.findall(r"[` (]((?:nbcore|nblab|pages|tests|docs)/[\w/.]*)[`)]", GUIDE)
    assert paths
    assert [path for path in paths if not (ROOT / path).exists()] == []


@pytest.mark.parametrize("heading", ["A chart", "A setting", "A family"])
def test_the_recipe_still_fits_the_source(heading):
    files = edited_files(heading)
    assert len(files) > 1
    for name, text in files.items():
        compile(text, name, "exec")


SETTING = """
import pytest
import nblab
from nbcore import InputError, NaiveBayes, load_example, load_model
from nbcore.conventions import under_each
from nbcore.export.scripts import Source
from nbcore.export.sklearn_script import sklearn_script
from nblab.documents import NumberBox
from nblab.showing import open_address
from nblab.views.sidebar import settings

X, y = load_example("iris")
model, row = NaiveBayes(min_sd=5).fit(X, y), X.iloc[0].to_dict()
assert model.factors_[0].sd == pytest.approx(5)
model.save("model.json")
assert load_model("model.json").factors_[0].sd == pytest.approx(5)
with pytest.raises(InputError, match="min_sd"):
    sklearn_script(Source("iris"), model, row)
assert not under_each(model, row).exact.any()

study = open_address("overview", {"min_sd": "5"}, "iris")[1]
assert study.model.factors_[0].sd == pytest.approx(5)
plain = open_address("overview", {}, "iris")[1]
assert "min_sd" in [block.param for block in settings(plain) if isinstance(block, NumberBox)]
"""

FAMILY = """
import numpy as np
import pytest
from scipy.stats import laplace
from nbcore import NaiveBayes, load_example
from nblab.documents import Live
from nblab.pages import PAGES
from nblab.showing import open_address
from tests.views import show, tabs_of

X, y = load_example("iris")
name, x = X.columns[0], np.array([5.0, 6.5])
density = NaiveBayes(families="laplace").fit(X, y).factor_of(name).density(name, x)
assert density == pytest.approx(np.array([laplace.pdf(x, *laplace.fit(values)) for _, values in X[name].groupby(y)]))
assert NaiveBayes(families="laplace", em=True).fit(X, y.where(y.index % 5 == 0)).score(X, y) > 0.85

assert "laplace" in open_address("data", {}, "iris")[1].data.families_for(name)
families = dict.fromkeys(X, "laplace")
for page in [page.id for page in PAGES.values() if page.uses_data]:
    for view in tabs_of(page, "iris"):
        assert show(page, "iris", families=families, view=view).blocks
lines = show("overview", "iris", families=families).find(Live)[0].model["lines"]
assert [line["kind"] for line in lines] == ["curve"] * 4
"""


@pytest.mark.slow
def test_a_setting_reaches_files_links_and_the_sidebar(source):
    carry_out("A setting", source)
    run(source, "-c", SETTING)


@pytest.mark.slow
def test_a_family_keeps_the_contract_and_shows_on_every_page(source):
    carry_out("A family", source)
    run(source, "-m", "pytest", "-q", "tests/nbcore/factors/test_contract.py", "-k", "laplace or every_family")
    run(source, "-c", FAMILY)


@pytest.mark.slow
def test_a_chart_appears_once_it_is_saved(source):
    port = free_port()
    line = re.search(r"```sh\n(.*)\n", section("Reload on save"))[1]
    program, *arguments = shlex.split(line.replace("8501", str(port)))
    options = inside(source)
    options["env"]["PATH"] = f"{NBLAB.parent}{os.pathsep}{os.environ['PATH']}"
    with (
        serve(NBLAB.with_name(program), *arguments, port=port, port_flag=None, **options) as url,
        ThreadPoolExecutor() as thread,
    ):
        carry_out("A chart", source)
        deadline = time.monotonic() + 120
        for is_up in (False, True):
            while healthy(port) != is_up:
                assert time.monotonic() < deadline, "The server did not start again"
                time.sleep(0.1)
        # A thread holds one Playwright at most, and the browser tests' may still be open in this one.
        no, yes = thread.submit(bar_widths, url).result()
        assert no / yes == pytest.approx(5 / 9, abs=0.01)


def bar_widths(url):
    with chromium() as browser:
        page = browser.new_page()
        visit(page, f"{url}/data?data=tennis")
        bars = page.get_by_test_id("stVegaLiteChart").first.locator(".mark-rect path")
        bars.nth(1).wait_for()
        return [bar.bounding_box()["width"] for bar in bars.all()]
