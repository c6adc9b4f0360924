"""The views of /data: the cells, each column's controls, how the file was read, and the classes."""

from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from typing import Any

import pandas as pd

from nbcore import InputError, NaiveBayes
from nbcore.advice import column_summary, warnings
from nbcore.coded.kinds import KIND_LABELS, Kind
from nbcore.factors import FAMILIES, FAMILY_LABELS, IGNORE
from nbcore.factors.plan import GUESS
from nbcore.messages import message
from nblab.documents import (
    Blocks,
    Button,
    DataTable,
    Fold,
    Group,
    Heading,
    Row,
    Select,
    SelectMany,
    Table,
    Toggle,
    Tool,
    aside,
    csv_download,
    guarded,
    note,
    say,
)
from nblab.formats import listing
from nblab.language import _, translate
from nblab.state.links.choices import Changes, Choices
from nblab.state.links.params import OF_THE_CLASS, PAINTED, PARAMS
from nblab.state.study import Study
from nblab.state.study.cache import cached
from nblab.state.study.dataset import Dataset
from nblab.state.study.sources import Source
from nblab.views.shared import controls
from nblab.views.shared.arrival import first_rows, questions, reading_controls, sheet_picker, way_back

MAX_EDITED_CELLS = 30_000  # cells
MAX_SENT_BYTES = 1_000_000  # bytes of cells that a browser is sent
MAX_PREVIEW_COLUMNS = 200
LONGEST_CELL = 200  # characters
HEIGHT = 265  # it cuts a row in half, to show that there are more

IN_VIEW = 30  # columns
MAX_POOLED_NOTES = 3  # notes
ALL_NUMBERS = (3, 1000)  # so many numeric columns get one control for all; more would not fit in a link

FIRST_ROWS = 6

MAX_CLASS_ROWS = 10  # rows


def cells(study: Study) -> Blocks:
    source = study.source
    yield Row([*sheet_picker(study), *(way_back(study) if study["review"] else ())])
    with suppress(InputError):  # the advice below says why there is no model
        yield from questions(study)
    shown = DataTable(_("The table"), _first_cells(source), HEIGHT)
    if study["test"] and study.data.reserved is not None:
        yield DataTable(_("The table"), shown.cells[shown.cells.index.isin(study.data.visible + 1)], HEIGHT)
        about = [_("The rows of the test split are hidden. To see or edit them, turn it off on the Improve page.")]
    elif study["data"] == PAINTED:
        yield shown
        about = [_("Points are changed on the Boundary page.")]
    elif _is_editable(source.original or source):
        yield Tool("editor", {"height": HEIGHT + 105 if len(source.frame) <= 20 else HEIGHT}, instead=[shown])
        about = [
            _("Double-click a cell to edit it, and use Tab to move along."),
            _("Click below the last row to add one, or tick rows to delete them. Every page follows."),
        ]
    else:
        yield shown
        about = _about_excerpt(source, shown.cells)
    credit = source.example and _("Source: {credit}", credit=message(source.example.credit))
    restore = [Button(_("Restore the original"), {"edited": None}, icon="undo")] if source.original else []
    download = csv_download(_("Download the table"), "table", lambda: _visible_rows(study), kind="tertiary")
    yield Row([aside(*about, credit), *restore, download])


def _visible_rows(study: Study) -> pd.DataFrame:
    frame = study.source.frame
    return frame.iloc[study.data.visible] if study["test"] else frame


def _about_excerpt(source: Source, shown: pd.DataFrame) -> list[str]:
    about = []
    if len(shown) < len(source.frame):
        about.append(_("These are the first {n:,} rows.", n=len(shown)))
    if shown.shape[1] < source.frame.shape[1]:
        about.append(_("These are the first {n:,} columns.", n=shown.shape[1]))
    limits = {"cells": MAX_EDITED_CELLS, "size": MAX_SENT_BYTES // 10**6}
    return [*about, _("Only tables of up to {cells:,} cells and {size} MB can be edited here.", **limits)]


@cached()
def _is_editable(source: Source) -> bool:
    frame = source.frame
    return (
        frame.size <= MAX_EDITED_CELLS
        and not source.table.is_sparse
        and frame.memory_usage(deep=True).sum() <= MAX_SENT_BYTES
    )


@cached()
def _first_cells(source: Source) -> pd.DataFrame:
    """Long texts are cut, and so are the rows where their bytes would pass the limit."""
    frame = source.frame.iloc[:, :MAX_PREVIEW_COLUMNS]
    frame = frame.head(MAX_SENT_BYTES // 10 // max(frame.shape[1], 1))
    shown = pd.DataFrame({name: _light(column) for name, column in frame.items()})
    share = MAX_SENT_BYTES / max(shown.memory_usage(deep=True).sum(), MAX_SENT_BYTES)
    shown = shown.head(max(int(len(shown) * share), 1))
    return shown.set_axis(range(1, len(shown) + 1))


def _light(column: pd.Series) -> pd.Series:
    if isinstance(column.dtype, pd.SparseDtype):
        return column.sparse.to_dense()
    if column.dtype.kind not in "OM":  # as text, dates show a time of day only if they have one
        return column
    text = column.astype("str")
    return text.mask(text.str.len() > LONGEST_CELL, text.str.slice(0, LONGEST_CELL) + "…")


def advice(study: Study) -> Blocks:
    """A model that cannot be fitted must leave the controls that mend it."""
    yield from guarded(_advice(study))


def _advice(study: Study) -> Blocks:
    if study.data.columns.empty:
        return
    model = study.models.naive_counts
    told = _warnings(study.data, model)
    pooled = [text for text in model.notes_ if getattr(text, "id", "") == "pooled-column"]
    yield note(*told, *pooled[:MAX_POOLED_NOTES], role="warning")
    if len(study.classes.names) > 2 and any(getattr(text, "id", "") == "tiny-classes" for text in told):
        yield Button(_("Merge classes"), {"view": "classes"})


@cached(message("Checking the columns"))
def _warnings(data: Dataset, model: NaiveBayes) -> list[str]:
    return warnings(data.rows, data.y, model.settings_)


@cached(message("Describing the columns"))
def _summary(data: Dataset) -> dict[str, Any]:
    return {column.column: column for column in column_summary(data.rows).itertuples()}


def columns(study: Study) -> Blocks:
    if study.data.columns.empty:
        return
    summary = _summary(study.data)
    names = list(summary)
    yield Heading(_("How each column is modelled"))
    yield aside(_("Each menu sets a column's family. To leave a column out, choose “ignore”."))
    if study.models.kind.tunes:
        yield note(_("The tuned model starts from these families, and may choose others or bins."))
    chosen = study.choices.pick_many("features", summary)[:IN_VIEW] if len(names) > IN_VIEW else []
    yield Row([*_search(names, chosen), *_all_numbers(study, summary), *_reset(study)])
    shown = sorted(chosen, key=names.index) or names[:IN_VIEW]
    lines = [block for name in shown for block in _line(study, summary[name])]
    yield Group(lines, style="column-list")
    if not chosen and len(shown) < len(names):
        yield aside(
            _(
                "These are the first {shown} of {total:,} columns. Search for the others.",
                shown=len(shown),
                total=len(names),
            )
        )
    meanings = [
        *([FAMILY_LABELS[name], family.about] for name, family in FAMILIES.items()),
        [FAMILY_LABELS[IGNORE], _("Not at all.")],
    ]
    yield Fold(_("What the families mean"), lambda: [Table([_("family"), _("models a column as")], meanings)])


def _search(names: list[str], chosen: list[str]) -> Blocks:
    if len(names) > IN_VIEW:
        hint = _("Search {n:,} columns", n=len(names))
        yield controls.select_many(
            "features", chosen, names, label=_("Columns"), placeholder=hint, most=IN_VIEW, width=330
        )


def _reset(study: Study) -> Blocks:
    if study["families"] or study["gap_levels"]:
        yield Button(_("Back to the guesses"), {"families": None, "gap_levels": None})


def _named(families: list[str]) -> dict[str, str]:
    return {family: FAMILY_LABELS[family] for family in families}


def _family(study: Study, column: Any) -> str:
    chosen = study.models.arguments.get("families") or {}
    return chosen.get(column.column) or GUESS.get(column.kind, IGNORE)


def _with_families(families: Mapping[str, str], choices: Choices) -> Changes:
    return {"families": (choices["families"] or {}) | dict(families)}


def _all_numbers(study: Study, summary: Mapping[str, Any]) -> Blocks:
    """One control for the numbers that are in the model. An ignored column stays out."""
    used = {name: _family(study, column) for name, column in summary.items() if column.kind == Kind.NUMBER}
    used = {name: family for name, family in used.items() if family != IGNORE}
    if not ALL_NUMBERS[0] <= len(used) <= ALL_NUMBERS[1] or study.data.rows.is_sparse:
        return
    common = _suiting_all(study.data, list(used))
    families = set(used.values())
    yield controls.select(
        "families",
        families.pop() if len(families) == 1 and families <= set(common) else None,
        _named(common),
        store=lambda family: partial(_with_families, dict.fromkeys(used, str(family))),
        label=_("All {n:,} numeric columns", n=len(used)),
        help=_("Sets the family of every numeric column at once."),
        placeholder=_("mixed"),
        width=200,
    )


@cached(message("Describing the columns"))
def _suiting_all(data: Dataset, names: list[str]) -> list[str]:
    return [family for family in data.families_for(names[0]) if all(family in data.families_for(n) for n in names)]


def _line(study: Study, column: Any) -> Blocks:
    name = column.column
    family = _family(study, column)
    countable = family in FAMILIES and FAMILIES[family].has_levels and column.kind != Kind.TEXT
    kind: str = KIND_LABELS[column.kind]
    if column.missing and family != IGNORE and not countable:
        kind = _(
            "{kind}, {n:,} missing value left out", "{kind}, {n:,} missing values left out", n=column.missing, kind=kind
        )
    elif column.missing:
        kind = _("{kind}, {n:,} missing value", "{kind}, {n:,} missing values", n=column.missing, kind=kind)
    glance = {"name": name, "kind": translate(kind), "levels": translate(column.levels)}
    written = aside(_("{name} ({kind}): {levels}. Family: {family}.", family=FAMILY_LABELS[family], **glance))
    yield Tool("glance", glance | {"bars": column.picture, "used": family != IGNORE}, instead=[written])
    yield controls.select(
        "families",
        family,
        _named([IGNORE, *study.data.families_for(name), family]),
        store=lambda new: partial(_with_families, {name: new}),
        label=_("Family of {name}", name=name),
        hide_label=True,
    )
    if column.missing and countable:
        gaps = PARAMS["gap_levels"]
        counted = name in (study["gap_levels"] or [])
        yield Toggle(
            label=gaps.label, help=gaps.help, value=counted, tick=True, store=lambda on: partial(_gap_level, name, on)
        )


def _gap_level(name: str, on: bool, choices: Choices) -> Changes:
    others = [other for other in choices["gap_levels"] or [] if other != name]
    return {"gap_levels": [*others, name] if on else others}


def reading(study: Study) -> Blocks:
    source = study.source
    table = source.table
    yield note(*table.notes)
    if source.original:
        yield aside(_("To change how the file is read, restore the original first: the edits may not fit it then."))
        yield Button(_("Restore the original"), {"edited": None}, icon="undo")
    else:
        sheet = {name: value for name, value in source.options.items() if name == "sheet"}
        again = [Button(_("Guess again"), {"read": sheet})] if source.options != sheet else []
        yield Row([*reading_controls(study, table.options), *again])
    if table.preview is not None:
        yield Heading(_("The first rows as read"))
        yield from first_rows(table, FIRST_ROWS)


def classes(study: Study) -> Blocks:
    data = study.data
    names = study.classes.names
    yield say(_("There is {n:,} class.", "There are {n:,} classes.", n=len(names)))
    unmerged = study.having(merge=None).classes.names
    if len(unmerged) > 2:
        yield Row(_merging(study, unmerged))
        yield aside(_("Choose the class to keep, and then the classes that should count as it. Every page follows."))
    sizes = {_("class"): names, _("rows"): data.y.sizes()}
    if data.merged:
        parts = [[part for part, whole in data.merged.items() if whole == name] for name in names]
        sizes[_("also holds")] = [listing(merged, 10) for merged in parts]
    yield DataTable(_("Classes"), pd.DataFrame(sizes), 385 if len(names) > MAX_CLASS_ROWS else None, index=False)


def _merging(study: Study, unmerged: list[str]) -> Blocks:
    merged = study.data.merged
    names = study.classes.names
    kept = names[study.classes.one(study.classes.largest[0])]
    inside = [name for name, whole in merged.items() if whole == kept]
    # A class that holds others, or is held by another, is not on offer; and two classes must be left.
    free = [name for name in names if name != kept and name not in merged.values()]
    yield Select(
        label=_("Class to keep"),
        value=kept,
        options=names,
        param="class",
        width=220,
        help=_("The merged class has this name."),
    )
    yield SelectMany(
        label=_("Classes that count as it"),
        value=inside,
        options=[name for name in unmerged if name in {*free, *inside}],
        most=max(len(inside) + len(names) - 2, 1),
        store=lambda parts: partial(_merged_into, kept, parts),
        placeholder=_("none"),
        help=_("Their rows get the class that is kept. The table itself does not change."),
        width=360,
    )
    if merged:
        yield Button(_("Separate all classes"), dict.fromkeys(OF_THE_CLASS) | {"class_bins": study["class_bins"]})


def _merged_into(kept: str, parts: list[str], choices: Choices) -> Changes:
    others = {name: whole for name, whole in (choices["merge"] or {}).items() if whole != kept}
    merge = others | dict.fromkeys(parts, kept)
    return dict.fromkeys(OF_THE_CLASS) | {"class_bins": choices["class_bins"], "class": kept, "merge": merge}
