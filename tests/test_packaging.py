"""The project as others get it. The slow tests download the dependencies."""

import os
import re
import shutil
import subprocess
import sys
import tomllib
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from serving import EXCEPTION, chromium, serve, visit

from nblab.pages import PAGES

ROOT = Path(__file__).resolve().parent.parent
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
CONFIG = tomllib.loads((ROOT / ".streamlit/config.toml").read_text(encoding="utf-8"))
# A deep link comes first, since a fresh server's first visit takes a path of its own through Streamlit.
ADDRESSES = ["weights", *(name.removeprefix("overview") for name in PAGES), "predict?lang=zh"]
LESSONS = [f"lessons?lesson={path.stem}" for path in sorted(ROOT.glob("nblab/teaching/lessons/*.toml"))]
TEST_TOOLS = ["duckdb", "hypothesis", "openpyxl", "playwright", "polars", "psycopg[binary]", "pytest", "scikit-learn"]
TELLING = [
    *(f"tests/nbcore/{part}" for part in ("coded", "export/saving", "export/sql", "test_books.py")),
    *(f"tests/nbcore/tables/test_{part}.py" for part in ("encoding", "like", "working")),
    *(f"tests/nblab/{part}" for part in ("documents", "state/storage", "web")),
]
OUTSIDE = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}


def run(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, env=OUTSIDE, **options).stdout


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    """Built by way of the sdist, so that a file missing from either is missed."""
    folder = tmp_path_factory.mktemp("dist")
    run(sys.executable, "-m", "build", "--outdir", folder, ROOT)
    return next(folder.glob("*.whl"))


@pytest.fixture
def git_url():
    return f"git+{ROOT.as_uri()}"


def check_pages(url):
    with chromium() as browser:
        page = browser.new_page(color_scheme="dark")
        requests = []
        page.on("request", lambda request: requests.append(request.url))
        for address in ADDRESSES + LESSONS:
            visit(page, f"{url}/{address}", shows="p.nb:not(.brand)")
            assert page.locator(EXCEPTION).all_inner_texts() == [], address
            assert page.get_by_text("Page not found").count() == 0, address
        background = page.get_by_test_id("stApp").evaluate("app => getComputedStyle(app).backgroundColor")
        assert background == f"rgb{tuple(bytes.fromhex(CONFIG['theme']['dark']['backgroundColor'][1:]))}"
        assert [request for request in requests if request.startswith("http") and not request.startswith(url)] == []


def pins(*names):
    lines = [line for name in names for line in (ROOT / name).read_text(encoding="utf-8").splitlines()]
    found = [Requirement(line) for line in lines if not line.startswith("#")]
    assert all(re.fullmatch(r"==[\w.]+", str(pin.specifier)) for pin in found)
    return {pin.name: str(pin.specifier).removeprefix("==") for pin in found}


@pytest.mark.parametrize(
    ("wanted", "files"),
    [
        (PROJECT["dependencies"], ["requirements.txt"]),
        *((extra, ["requirements.txt", "requirements-dev.txt"]) for extra in PROJECT["optional-dependencies"].values()),
    ],
)
def test_every_dependency_is_pinned_within_its_bounds(wanted, files):
    pinned = pins(*files)
    for requirement in map(Requirement, wanted):
        assert pinned[requirement.name] in requirement.specifier, requirement


def test_every_dependency_has_a_lower_bound_and_none_is_scikit_learn():
    assert all(">=" in line and "scikit-learn" not in line for line in PROJECT["dependencies"])


def test_streamlit_run_stays_on_this_computer_and_asks_nothing():
    assert CONFIG["server"]["address"] == "127.0.0.1"
    assert CONFIG["server"]["showEmailPrompt"] is False
    assert CONFIG["browser"]["gatherUsageStats"] is False


@pytest.mark.slow
@pytest.mark.skipif(sys.version_info >= (3, 12), reason="the oldest releases have no wheels for a later Python")
def test_the_lowest_versions_pass_the_tests_that_lean_on_libraries(tmp_path):
    lowest = [line.replace(">=", "==") for line in PROJECT["dependencies"]]
    python = tmp_path / "venv" / ("Scripts" if os.name == "nt" else "bin") / "python"
    run(sys.executable, "-m", "venv", tmp_path / "venv")
    run(python, "-m", "pip", "install", "--quiet", "--no-compile", *lowest, *TEST_TOOLS, "--editable", ROOT)
    subprocess.run(
        [python, "-m", "pytest", "-q", "-p", "no:cacheprovider", *TELLING], cwd=ROOT, env=OUTSIDE, check=True
    )
    shutil.rmtree(tmp_path / "venv")


@pytest.mark.slow
def test_wheel_holds_every_file_of_the_packages_but_no_build_script(wheel):
    with zipfile.ZipFile(wheel) as archive:
        names = set(archive.namelist())
    assert set(run("git", "ls-files", "nbcore", "nblab", cwd=ROOT).splitlines()) <= names
    assert {f"nbcore/_data/{path.name}" for path in ROOT.glob("data/*.csv")} <= names
    assert {f"nblab/_app/pages/{name}.py" for name in PAGES} <= names
    assert "nbcore/_data/build.py" not in names


@pytest.mark.slow
@pytest.mark.parametrize("source", ["wheel", "git_url"])
def test_installed_copy_serves_every_page_from_another_folder(source, request, tmp_path):
    venv = tmp_path / "venv"
    scripts = venv / ("Scripts" if os.name == "nt" else "bin")
    run(sys.executable, "-m", "venv", venv)
    run(scripts / "pip", "install", "--quiet", "--no-compile", request.getfixturevalue(source), cwd=tmp_path)

    listing = f"from importlib.metadata import files; print(*(f.parts[0] for f in files({PROJECT['name']!r})))"
    top = set(run(scripts / "python", "-c", listing, cwd=tmp_path).split())
    assert {name for name in top if name != ".." and not name.endswith(".dist-info")} == {"nbcore", "nblab"}

    run(scripts / "nblab", "export", "/lessons?lesson=zero", "-o", "lessons", cwd=tmp_path)
    assert (tmp_path / "lessons" / "zero.html").is_file()

    # A thread holds one Playwright at most, and the browser tests' may still be open in this one.
    with serve(scripts / "nblab", "--no-browser", cwd=tmp_path, env=OUTSIDE) as url, ThreadPoolExecutor() as thread:
        thread.submit(check_pages, url).result()
    shutil.rmtree(venv)
