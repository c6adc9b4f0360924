"""Any view, from Python."""

from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from nbcore import InputError
from nbcore.messages import listed, message, quoted
from nbcore.tables import Table
from nbcore.tables.examples import EXAMPLES
from nblab.documents import note
from nblab.documents.document import Document
from nblab.language import ENGLISH, use_language
from nblab.pages import PAGES, blocks_of, check_controls, read_link
from nblab.state.links.choices import PAGE, from_link
from nblab.state.links.params import PAINTED, UPLOAD
from nblab.state.links.parsers import encode
from nblab.state.storage.project import PACKED, unpacked
from nblab.state.study import Study
from nblab.state.study.arriving import open_project, project_at
from nblab.state.study.sources import DataSources, Source
from nblab.state.study.study import check
from nblab.views.shared.page import Page


def show(page: str = "overview", data: Any = None, **link: Any) -> Document:
    """A page of the app as a document, under the link parameters that are given.

    `data` is an example's name, a DataFrame, or the path of a table or of a project file, whose choices then apply.
    A parameter that cannot be used is noted in the document, as it is on the screen.

    >>> len(show("overview", data="tennis", alpha=0).charts) > 0
    True
    """
    parameters = {name: encode(value) for name, value in link.items() if value is not None}
    found, study, notes = open_address(page, parameters, data)
    with use_language(study["lang"] or ENGLISH):
        blocks = list(blocks_of(found, study))
        _choices, overruled = check_controls(study.choices, blocks)
        warning = note(*notes, *overruled, role="warning")
        return Document(found.title(study), [warning, *blocks] if warning else blocks)


def open_address(name: str, link: Mapping[str, str], data: Any = None) -> tuple[Page, Study, list[str]]:
    """The page of that name, the study that a link describes, and a note on each parameter that cannot be used."""
    page = PAGES.get(name.strip("/") or "overview")
    if page is None:
        wording = message("There is no page {page}; choose from {pages}.", page=quoted(name), pages=listed(PAGES, 20))
        raise InputError(wording, "page")
    sources = DataSources()
    if isinstance(data, str) and data in (*EXAMPLES, UPLOAD, PAINTED):
        link = {**link, "data": data}
    elif isinstance(data, str | PathLike):
        link = _link_to_file(Path(data), page, link, sources)
    elif data is not None:
        link = {**link, "data": UPLOAD}
        sources = DataSources({UPLOAD: Source("DataFrame", Table(data.rename(columns=str).reset_index(drop=True)))})
    link, unpacking = unpacked(link, sources.user_store)
    page = PAGES[page.home_of(link.get("view"))]
    choices, unread = read_link(page, link)
    choices, misfits = check(Study(choices, sources))
    return page, Study(choices, sources), [*unpacking, *unread, *misfits]


def _link_to_file(path: Path, page: Page, link: Mapping[str, str], sources: DataSources) -> dict[str, str]:
    """A project's own link, under the given one. A file that cannot be read is refused."""
    project = project_at(path)
    saved = open_project(project, sources.user_store)
    if page.id != project.page:
        saved = from_link(saved)[0].changed({PAGE: page.id}).link()
    merged = saved | {name: text for name, text in link.items() if name not in ("data", "source", PACKED)}
    if "edited" in saved:
        merged["edited"] = saved["edited"]
    sources.source(from_link(merged)[0])
    return merged
