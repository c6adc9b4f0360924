"""The first screen after an upload: a file that waits or was refused, how one was read, and the doubts about it."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import partial
from typing import Any

from nbcore import InputError, NaiveBayes
from nbcore.advice import Doubt, Remedy, doubts
from nbcore.messages import message, quoted
from nbcore.tables import OPTIONS, sheet_names
from nbcore.tables import Table as FileTable
from nblab.documents import (
    Blocks,
    Button,
    Control,
    Fold,
    Group,
    NumberBox,
    Row,
    Select,
    SelectMany,
    Sentence,
    Table,
    aside,
    b,
    guarded,
    note,
    say,
)
from nblab.formats import cut
from nblab.language import _, translate
from nblab.state.links.choices import Changes, Choices
from nblab.state.links.params import UPLOAD
from nblab.state.study import Study
from nblab.state.study.arriving import DISMISSED, acceptance, candidate, fault_of, project_opening, switch_to
from nblab.state.study.cache import cached
from nblab.state.study.sources import Source, known_options, title_of
from nblab.views.shared import controls

FIRST_ROWS = 3

SPOKEN = {
    "\t": message("tab"),
    " ": message("spaces"),
    "first space": message("the first space"),
    "": message("none"),
    ",": message("comma"),
    ";": message("semicolon"),
    ".": message("point"),
    "|": message("bar"),
    "refuse": message("refuse the file"),
    "drop": message("drop them"),
    "mend": message("mend them"),
}
USUAL_MISSING = ("?", "NA", "None", "-")
FIRST_COLUMNS = 12
WIDTH = 220


def arrival(study: Study, page: str) -> Blocks:
    """The Data page shows all about the table in use by itself."""
    if study.sources.item(study["new"]):
        fault = fault_of(candidate(study))
        yield Group(_refused(study, fault) if fault else _offered(study), style="card")
    elif study["new_project"]:
        yield Group(_offered_project(study), style="card")
    elif study["review"] and study["data"] == UPLOAD and page != "data" and not study["projector"]:
        with suppress(InputError):  # the page will meet it too, and say so
            yield Group(_review(study), style="card")


def about_table(study: Study) -> Sentence:
    rows, columns = study.source.frame.shape
    size = {"rows": _("{n:,} row", "{n:,} rows", n=rows), "title": b(study.source.title)}
    size["columns"] = _("{n:,} column", "{n:,} columns", n=columns)
    target = _target(study)
    which = target is not None and _("The class column is {target}.", target=b(target))
    return say(_("{title} has {rows} and {columns}.", **size), which)


def _target(study: Study) -> str | None:
    try:
        return study.target
    except InputError:
        return None


def _offered(study: Study) -> Blocks:
    new = candidate(study)
    yield say(about_table(new).text, _("It is not in use yet."))
    yield from first_rows(new.source.table, FIRST_ROWS, new.target)
    yield Row(
        [
            *_class_column(new, new.target),
            *sheet_picker(new, "new_read"),
            Button(_("Use this table"), acceptance(study), kind="primary"),
            Button(_("Dismiss"), DISMISSED),
        ]
    )
    yield aside(_("The table that is in use now will stay in the Data menu, with its settings."))


def _offered_project(study: Study) -> Blocks:
    yield say(
        _("The project is not open yet: you already have its table, with other edits or settings."),
        _("Opening it replaces them. To keep both, first save yours as a project, under “Save and export”."),
    )
    opening = partial(project_opening, study["new_project"])
    yield Row([Button(_("Open the project"), opening, kind="primary"), Button(_("Dismiss"), DISMISSED)])


def _refused(study: Study, fault: InputError) -> Blocks:
    new = candidate(study)
    item = study.sources.item(study["new"])
    name = quoted(translate(title_of(item))) if item else ""
    yield note(_("{name} was not loaded.", name=name), fault.message, _("What you had is unchanged."), role="problem")
    mending = list(mending_controls(new, fault, "new_read"))
    with suppress(InputError):
        yield from first_rows(new.source.table, FIRST_ROWS)
        if fault.option in ("target", "class_bins"):
            mending += _class_column(new, None)
    yield Row([*mending, Button(_("Dismiss"), DISMISSED)])


def _class_column(new: Study, shown: str | None) -> Blocks:
    columns = list(new.source.frame.columns)
    yield controls.select("new_target", shown, columns, store=lambda column: {"new_target": column}, width=220)


def sheet_picker(study: Study, param: str = "read") -> Blocks:
    if len(sheets_of(study)) > 1:
        yield from reading_controls(study, ["sheet"], param)


def _review(study: Study) -> Blocks:
    table = study.source.table
    yield about_table(study)
    if not study["test"]:  # which may hide some of them
        yield from first_rows(table, FIRST_ROWS, _target(study))
    yield from guarded(questions(study))
    if table.notes:
        yield Fold(_("Notes on how it was read"), lambda: [note(*table.notes)])
    if _has_doubts(study):
        done = Button(_("Keep the guesses"), DISMISSED | {"keep_guesses": True}, kind="primary", key="done")
    else:
        done = Button(_("Looks right"), DISMISSED, kind="primary", key="done")
    mend = Button(_("Change how it is read"), {"page": "data", "view": "reading"})
    yield Row([*sheet_picker(study), done, mend, *way_back(study)])


def _has_doubts(study: Study) -> bool:
    with suppress(InputError):
        return not study["keep_guesses"] and bool(open_doubts(study))
    return False


def way_back(study: Study) -> Blocks:
    """To the visitor's own table that was in use before this one."""
    this = study.sources.name_of(study.choices)
    before = next((name for name in study.sources.recent() if name != this), None)
    if before:
        title = cut(translate(study.sources.titles()[before]), 30)
        yield Button(_("Back to {table}", table=title), switch_to(study.sources.recent()[before]), icon="undo")


def open_doubts(study: Study) -> list[Doubt]:
    """None about an example or painted points or a sparse table, where nothing was guessed."""
    if study["data"] != UPLOAD or study.source.table.is_sparse:
        return []
    return _doubts(study.source, study.target, study.models.naive_counts, "target" in study.choices)


@cached(message("Checking the guesses"))
def _doubts(source: Source, target: str, model: NaiveBayes, target_chosen: bool) -> list[Doubt]:
    return doubts(source.frame, target, model, source.table, target_chosen)


def questions(study: Study) -> Blocks:
    for doubt in [] if study["keep_guesses"] else open_doubts(study):
        columns = list(study.source.frame.columns)
        answers = [
            Button(remedy.label, partial(settled_by, remedy, columns), key=f"{doubt.id}-{doubt.column}-{place}")
            for place, remedy in enumerate(doubt.remedies)
        ]
        yield Row([say(doubt.question), *answers], style="question")


def settled_by(remedy: Remedy, columns: list[str], choices: Choices) -> Changes:
    """The changes that an answer makes, on top of the choices so far."""
    changes: dict[str, Any] = {}
    if remedy.target is not None:
        changes["target"] = remedy.target
    if remedy.families:
        changes["families"] = (choices["families"] or {}) | remedy.families
    if remedy.gap_levels:
        changes["gap_levels"] = [*(choices["gap_levels"] or []), *remedy.gap_levels]
    if remedy.missing:
        options = known_options(choices["read"])
        changes["read"] = options | {"missing": _with_missing(options.get("missing"), remedy.missing, columns)}
    return changes


def _with_missing(before: Any, more: Mapping[str, list[str]], columns: list[str]) -> dict[str, list[str]]:
    """Missing values that were given for every column stay missing values in each."""
    missing = dict(before) if isinstance(before, Mapping) else dict.fromkeys(columns, before) if before else {}
    return missing | {name: [*missing.get(name, []), *spellings] for name, spellings in more.items()}


def first_rows(table: FileTable, rows: int, target: str | None = None) -> Blocks:
    """As text, so that a title taken for names, or a shifted row, can be seen. A wide table still shows its class."""
    if table.preview is None:
        return
    shown = table.preview.iloc[:rows]
    places: list[int | None] = [*range(min(shown.shape[1], FIRST_COLUMNS))]
    if len(places) < shown.shape[1]:
        later = list(shown.columns[FIRST_COLUMNS:])
        places = [*places[:-2], None, FIRST_COLUMNS + later.index(target)] if target in later else [*places, None]

    def written(cells: Any) -> list[str]:
        return ["…" if place is None else _short(cells[place]) for place in places]

    cells = shown.astype(object).where(shown.notna(), "").to_numpy()
    yield Table(written(shown.columns), [written(row) for row in cells], title=_("The first rows as read"))


def _short(cell: Any) -> str:
    return cut(" ".join(str(cell)[:200].split()), 28)


def sheets_of(study: Study) -> list[str]:
    """A workbook's sheets, also when the one in view cannot be read."""
    with suppress(InputError):
        return study.source.table.sheets
    with suppress(InputError):
        if item := study.sources.table_item(study.choices):
            return sheet_names(item.content)
    return []


def reading_controls(study: Study, names: Iterable[str], param: str = "read") -> Blocks:
    """A control for each of these keywords of the reader. They change `param`."""
    used = known_options(study["read"])
    with suppress(InputError):
        used |= study.source.table.options
    for name in dict.fromkeys(names):
        offered = sheets_of(study) if name == "sheet" else OPTIONS[name][2] or []
        yield _control(name, used.get(name), offered, param)


def mending_controls(study: Study, fault: InputError, param: str = "read") -> Blocks:
    """The controls that may make a file readable: the sheet, what the fault names, and what was overridden."""
    names = ["sheet"] if len(sheets_of(study)) > 1 else []
    if fault.option in OPTIONS:
        names.append(fault.option)
    yield from reading_controls(study, [*names, *known_options(study["read"])], param)


def _control(name: str, value: Any, offered: list[Any], param: str) -> Control:
    title, about, _suggested = OPTIONS[name]
    shared: dict[str, Any] = {"label": title, "help": about, "width": WIDTH}
    shared["store"] = lambda new: partial(_overridden, param, name, new)
    if name == "skip":
        lines = value if type(value) is int and 0 <= value < 2**31 else None
        return NumberBox(value=lines, low=0, whole=True, placeholder=_("guessed"), **shared)
    if name == "missing":
        missing = [str(mark) for mark in value] if isinstance(value, list) else []
        hint = _("set by column") if isinstance(value, Mapping) else _("the usual ones")
        return SelectMany(value=missing, options=[*missing, *USUAL_MISSING], typed=True, placeholder=hint, **shared)
    if not isinstance(value, str | bool):
        value = None
    options = {option: _spoken(name, option) for option in [*offered, value] if option is not None}
    return Select(value=value, options=options, typed=name == "encoding", placeholder=_("guessed"), **shared)


def _overridden(param: str, name: str, value: Any, choices: Choices) -> Changes:
    """Another sheet is another table, with its own layout and columns."""
    if name == "sheet":
        return {param: {"sheet": value}} | ({"new_target": None} if param == "new_read" else {})
    options = known_options(choices[param]) | {name: value}
    return {param: {keyword: given for keyword, given in options.items() if given is not None}}


def _spoken(name: str, value: Any) -> str:
    if isinstance(value, bool):
        return _("yes") if value else _("no")
    return value if name == "sheet" else SPOKEN.get(value, value)
