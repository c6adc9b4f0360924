"""The first screen after an upload: a file that waits or was refused, or the questions about one that is in use."""

from contextlib import suppress

from nbcore import InputError
from nbcore.messages import quoted
from nblab.documents import Blocks, Button, Fold, Group, Row, Sentence, aside, b, guarded, note, say
from nblab.formats import cut
from nblab.language import _, local, ngettext
from nblab.links.params import UPLOAD
from nblab.study import Study
from nblab.study.arriving import DISMISSED, acceptance, candidate, fault_of, switch_to
from nblab.study.sources import title_of
from nblab.views.shared import controls
from nblab.views.shared.doubts import open_doubts, questions
from nblab.views.shared.reading import first_rows, mending_controls, reading_controls, sheets_of

FIRST_ROWS = 3


def arrival(study: Study, page: str) -> Blocks:
    """The Data page shows all about the table in use by itself."""
    if study.tables.item(study["new"]):
        fault = fault_of(candidate(study))
        yield Group(_refused(study, fault) if fault else _offered(study), style="card")
    elif study["review"] and study["data"] == UPLOAD and page != "data" and not study["projector"]:
        with suppress(InputError):  # the page will meet it too, and say so
            yield Group(_review(study), style="card")


def about_table(study: Study) -> Sentence:
    rows, columns = study.source.frame.shape
    size = {"rows": ngettext("{n:,} row", "{n:,} rows", rows), "title": b(study.source.title)}
    size["columns"] = ngettext("{n:,} column", "{n:,} columns", columns)
    try:
        which = _("The class column is {target}.", target=b(study.target))
    except InputError:
        which = ""
    return say(_("{title} has {rows} and {columns}.", **size), which)


def _offered(study: Study) -> Blocks:
    new = candidate(study)
    yield say(about_table(new).text, _("It is not in use yet."))
    yield from first_rows(new.source.table, FIRST_ROWS)
    yield Row(
        [
            *_class_column(new, new.target),
            *sheet_picker(new, "new_read"),
            Button(_("Use this table"), acceptance(study), kind="primary"),
            Button(_("Dismiss"), DISMISSED),
        ]
    )
    yield aside(_("The table that is in use now will stay in the Data menu, with its settings."))


def _refused(study: Study, fault: InputError) -> Blocks:
    new = candidate(study)
    item = study.tables.item(study["new"])
    name = quoted(local(title_of(item))) if item else ""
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
    yield from first_rows(table, FIRST_ROWS)
    yield from guarded(questions(study))
    if table.notes:
        yield Fold(_("Notes on how it was read"), lambda: [note(*table.notes)])
    done = _("Keep the guesses") if _has_doubts(study) else _("Looks right")
    mend = Button(_("Change how it is read"), {"page": "data", "view": "reading"})
    yield Row([*sheet_picker(study), Button(done, DISMISSED, kind="primary", key="done"), mend, *way_back(study)])


def _has_doubts(study: Study) -> bool:
    with suppress(InputError):
        return bool(open_doubts(study))
    return False


def way_back(study: Study) -> Blocks:
    """To the visitor's own table that was in use before this one."""
    this = study.tables.name_of(study.choices)
    before = next((name for name in study.tables.recent() if name != this), None)
    if before:
        title = cut(local(study.tables.titles()[before]), 30)
        yield Button(_("Back to {table}", table=title), switch_to(study.tables.recent()[before]), icon="undo")
