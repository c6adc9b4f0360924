"""How a file, typed cells, edits, a project or painted points become the table in use.

The table that was in use before stays in the visitor's store.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from math import isfinite
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl

import pandas as pd

from nbcore import InputError
from nbcore.export.saving import is_model
from nbcore.messages import message
from nbcore.tables.arrays import check_bytes
from nbcore.tables.examples import EXAMPLES
from nblab.state.links.choices import PAGE, Changes, Choices, afresh, from_link
from nblab.state.links.params import OF_ARRIVAL, PAINTED, UPLOAD
from nblab.state.storage.items import Cells, Edits, Item, points_item
from nblab.state.storage.project import Project, is_project, read_project
from nblab.state.storage.user_store import UserStore
from nblab.state.study.handover import SecondFile, offered_for_scoring, open_model, scoring_acceptance
from nblab.state.study.sources import DataSources, known_options
from nblab.state.study.study import Study, check
from nblab.state.study.table_choices import OF_THE_TABLE, apply, is_used, last_used, overwrites_work, preview, remember

ONE_COLUMN = message("It has a single column, and a model needs a class column and a feature.")
DISMISSED = dict.fromkeys(OF_ARRIVAL)


def switch_to(table: Changes) -> dict[str, Any]:
    """The changes that put a table in use. It brings its own choices."""
    names = ("data", "edited") if table["data"] in EXAMPLES else ("data", "source")
    return DISMISSED | {name: table.get(name) for name in names}


def settled(study: Study, by_control: bool, before: Choices | None = None) -> tuple[Choices, list[str]]:
    """What a run starts with: take in what has arrived, check the choices, and remember them. Gives the notes to show.

    A control's change may leave some choices without a meaning, which go without a note. Those of a link get one.
    `before` has the choices of the last screen.
    """
    is_from_link = not by_control
    if by_control and needs_no_asking(study):
        is_from_link = _lends_its_choices(study)
        study = Study(apply(study, acceptance(study)), study.sources)
    if by_control and (changes := scoring_acceptance(study)):
        study = study.having(**changes)
    choices, misfits = check(study)
    remember(Study(choices, study.sources), by_control)
    if before:
        _delete_refused(Study(before, study.sources), choices)
    study.sources.close_unused(choices)
    return choices, misfits if is_from_link else []


def _delete_refused(before: Study, choices: Choices) -> None:
    """A refused file is kept only while the screen offers to mend it."""
    sources = before.sources
    for offer in ("new", "new_second"):
        digest = before[offer]
        is_left = sources.user_store.get(digest) and digest not in choices.link().values()
        if is_left and not is_used(sources, digest) and _is_refused(before, offer):
            sources.user_store.remove(digest)


def _is_refused(study: Study, offer: str) -> bool:
    if offer == "new":
        return fault_of(candidate(study)) is not None
    try:
        offered_for_scoring(study).scored  # noqa: B018
    except InputError:
        return True
    return False


def is_waiting(study: Study) -> bool:
    """Whether the address names a table that this visitor does not have."""
    elsewhere = study["data"] in EXAMPLES or study["data"] in study.sources.own
    return not elsewhere and study.sources.table_item(study.choices) is None


def receive(sources: DataSources, item: Item, choices: Choices) -> Changes:
    """Keep what has arrived. A project or a model opens, a known table returns, and a new one is offered.

    A link that waits for the table lends it its settings.
    """
    study = Study(choices, sources)
    if item.kind == "file" and is_project(item.name, item.content):
        return _receive_project(study, item)
    if item.kind == "file" and is_model(item.content):
        return open_model(sources, item)
    was_waiting = is_waiting(study)
    table = {"data": UPLOAD, "source": sources.user_store.put(item)}
    if was_waiting:
        return DISMISSED | {"new": item.digest, "new_read": choices["read"], "new_target": choices["target"]}
    if last_used(Study(Choices(table), sources)):
        return switch_to(table) | {"review": True}
    return DISMISSED | {"new": item.digest}


def _receive_project(study: Study, item: Item) -> Changes:
    project = read_project(item.content)
    return _open_or_offer(study, project.page, from_link(project.open_in(study.sources.user_store))[0])


def _open_or_offer(study: Study, page: str, opened: Choices) -> Changes:
    """A project that would overwrite the visitor's work on its table is only offered."""
    address = f"{page}?{opened.query_string()}"
    if overwrites_work(study, opened):
        return DISMISSED | {"new_project": address}
    return project_opening(address, study.choices)


def first_screen(sources: DataSources, page: str, link: dict[str, str]) -> Changes:
    """The file that the server was started with: a project where it was saved, and a table with its questions.

    A visitor who has worked on that table before finds it as they left it.
    """
    opened, _notes = from_link(link)
    mine = last_used(Study(opened, sources)) or opened
    if link.keys() == {"data", "source"} and page == "overview":
        return dict(mine) | {"review": True}
    return dict(mine) | dict(_open_or_offer(Study(mine, sources), page, opened))


def project_opening(address: str, choices: Choices) -> Changes:
    """The changes that show a project's screen. A class that this tab steers goes on."""
    page, _mark, query = address.partition("?")
    opened, _notes = from_link(dict(parse_qsl(query)))
    return afresh({name: choices[name] for name in ("room", "network", "draft")} | dict(opened)) | {PAGE: page}


def _lends_its_choices(study: Study) -> bool:
    """The very file that a link names ends its waiting by arriving."""
    return is_waiting(study) or study["source"] == study["new"]


def acceptance(study: Study) -> dict[str, Any]:
    """The changes that put the offered table in use."""
    table = {
        "data": UPLOAD,
        "source": study["new"],
        "read": known_options(study["new_read"]),
        "target": study["new_target"],
        "review": True,
    }
    if _lends_its_choices(study):
        return {name: study[name] for name in OF_THE_TABLE} | DISMISSED | table
    if last_used(Study(Choices(table), study.sources)):  # Back has led to an offer that was accepted before
        return switch_to(table)
    return DISMISSED | table


def candidate(study: Study) -> Study:
    """The study that accepting the offered table would give."""
    return Study(preview(study, acceptance(study)), study.sources)


def fault_of(study: Study) -> InputError | None:
    """Why no model can be made of a study's table, if none can."""
    try:
        if study.source.frame.shape[1] < 2:
            return InputError(ONE_COLUMN, "separator")
        study.data  # noqa: B018
    except InputError as error:
        return InputError(error.message, error.option)  # without the traceback, which would keep the table
    return None


def needs_no_asking(study: Study) -> bool:
    """Whether a table is offered that can be used, and would push aside nothing that the visitor made."""
    item = study.sources.item(study["new"])
    if item is None:
        return False
    pushed_aside = study.sources.name_of(study.choices) not in (None, item.digest)
    # Cells are typed in order to be used, and their button says so.
    return (item.kind == "typed" or not pushed_aside) and fault_of(candidate(study)) is None


def painted(sources: DataSources, points: Any) -> dict[str, Any]:
    """Keep these points, and make them the table."""
    return {
        "data": PAINTED,
        "source": sources.user_store.put(points_item(points)),
        "target": None,
        "x": None,
        "y": None,
    }


def edit(study: Study, cells: Mapping[int, Cells], added: Sequence[Cells] = (), deleted: Sequence[int] = ()) -> Changes:
    """Keep the edits, and name them. Rows count from 0 in the study's table; a cell that does not suit is refused.

    >>> from nblab.state.links.choices import Choices
    >>> study = Study(Choices({"data": "tennis"}))
    >>> len(study.having(**edit(study, {}, deleted=[0, 1])).source.frame)
    12
    """
    source = study.source
    original = (source.original or source).table
    item = study.sources.item(study["edited"]) if source.original else None
    before = Edits.of(item) if item else Edits(list(original.frame.shape))

    def known(row: Cells) -> Cells:
        return {name: _plain(value) for name, value in row.items() if name in original.frame.columns}

    edits = before.then({int(at): known(row) for at, row in cells.items()}, [known(row) for row in added], deleted)
    edits = _without_unchanged(edits, original.frame)
    edits.applied(original)
    return {"edited": study.sources.user_store.put(edits.item()) if edits else None}


def add_scored_rows(sources: DataSources, choices: Choices) -> Changes:
    """Put the scored file's rows below the table's. That is an edit, which keeps every choice."""
    second = SecondFile(Study(choices, sources))
    # A digest that is not of edits names the original table.
    before = choices["edited"] or choices["second"]
    # The longer table has another test split, which is not scored until that is asked for.
    return {**edit(second.study, {}, second.as_cells()), "before": before, "tested": None}


def _without_unchanged(edits: Edits, original: pd.DataFrame) -> Edits:
    """A cell that is given its own value back is no longer edited."""

    def is_unchanged(at: int, name: str, cell: Any) -> bool:
        was = original[name].iloc[at]
        return cell is None if pd.isna(was) else cell == was

    changed = {
        at: {name: cell for name, cell in row.items() if not is_unchanged(at, name, cell)}
        for at, row in edits.cells.items()
    }
    return replace(edits, cells={at: row for at, row in changed.items() if row})


def _plain(value: Any) -> Any:
    return None if isinstance(value, float) and not isfinite(value) else value


def project_at(path: str | Path) -> Project:
    """The project in a file. Any other file is taken for a table, in a project that has no choices yet."""
    path = Path(path)
    check_bytes(path.stat().st_size)
    content = path.read_bytes()
    if is_project(path.name, content):
        return read_project(content)
    return Project(link={"data": UPLOAD}, table=Item("file", content, path.name))


def open_project(project: Project, user_store: UserStore) -> dict[str, str]:
    """Put a project's table among a user store's own, and give the project's link."""
    link = project.open_in(user_store)
    choices, _notes = from_link(link)
    remember(Study(choices, DataSources(user_store=user_store)))
    return link
