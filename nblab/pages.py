"""The list of pages, and the way from a link to a document."""

from collections.abc import Iterable, Mapping
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path

from nbcore import InputError
from nbcore.messages import message
from nblab.documents import Block, Blocks, Control
from nblab.documents.blocks import on_screen
from nblab.documents.renaming import renamed
from nblab.state.links.choices import Choices, parse_link
from nblab.state.links.params import OF_DATASET
from nblab.state.study import Study
from nblab.state.study.study import dropping
from nblab.teaching.lessons.scenes import WHOLE_PAGES
from nblab.views.shared.arrival import arrival
from nblab.views.shared.notices import notices, problem
from nblab.views.shared.page import Page

# An installed package carries the checkout's app.py, pages/ and .streamlit/ inside it.
_PACKAGED = Path(__file__).parent / "_app"
FOLDER = (_PACKAGED if _PACKAGED.is_dir() else Path(__file__).parent.parent) / "pages"

# The bar of pages. A group of one is a link, and a larger one a menu.
GROUPS = {
    message("Overview"): ["overview"],
    message("Probabilities"): ["probabilities"],
    message("Weights"): ["weights"],
    message("Dirichlet"): ["dirichlet"],
    message("Boundary"): ["boundary"],
    message("Data"): ["data"],
    message("Predict"): ["predict"],
    message("Evaluate"): ["compare", "improve", "report"],
    message("Learn"): ["lessons", "homework", "graph"],
}


def _load(name: str) -> Page:
    """The `PAGE` of a file in `pages/`. It is loaded by its path, so that no package called `pages` is installed."""
    spec = spec_from_file_location(f"pages.{name}", FOLDER / f"{name}.py")
    assert spec and spec.loader
    module = module_from_spec(spec)
    spec.loader.exec_module(module)
    return module.PAGE


PAGES = {name: _load(name) for names in GROUPS.values() for name in names}
WHOLE_PAGES.update(PAGES)


def read_link(page: Page, link: Mapping[str, str], first: Mapping[str, str] | None = None) -> tuple[Choices, list[str]]:
    """The choices of a link to a page, and a note on each parameter that cannot be read.

    A link that names no data takes the table of the link `first`, or else the default.
    """
    given, notes = parse_link(link)
    given = page.complete(given)
    if "data" not in given:
        table = {name: value for name, value in parse_link(first or {})[0].items() if name in ("data", *OF_DATASET)}
        given = {"data": Choices()["data"]} | table | given
    return Choices(given), notes


def blocks_of(page: Page, study: Study) -> Blocks:
    """The page from top to bottom, each block as soon as it is ready. Bad input ends it with the cause."""
    return renamed(_blocks(page, study), page.names(study))


def _blocks(page: Page, study: Study) -> Blocks:
    yield from filter(None, arrival(study, page.id))
    if page.meanwhile:
        yield from page.meanwhile(study)
    if page.shows_answers:
        yield from filter(None, notices(study))
    try:
        yield from filter(None, page.view(study))
    except InputError as error:
        yield from problem(study, error)


def printed_blocks_of(page: Page, study: Study) -> Blocks:
    """What a file of the page holds. Bad input is raised, since a file with only a message is of no use."""
    return renamed(_printed_blocks(page, study), page.names(study))


def _printed_blocks(page: Page, study: Study) -> Blocks:
    if page.shows_answers:
        yield from filter(None, notices(study))
    yield from filter(None, (page.printed or page.view)(study))


def check_controls(choices: Choices, blocks: Iterable[Block]) -> tuple[Choices, list[str]]:
    """Only a view knows which words, terms or tabs there are, so its controls say which of those choices it used."""
    controls = [block for block in on_screen(blocks) if isinstance(block, Control) and block.store is None]
    overruled = [
        control for control in controls if control.param in choices and control.value != choices[control.param]
    ]
    return dropping(choices, {c.param: c.value if isinstance(c.value, list) else None for c in overruled})
