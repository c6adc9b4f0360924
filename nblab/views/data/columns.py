"""Warnings about the table, and a row of controls for each column."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from nbcore import NaiveBayes
from nbcore.advice import column_summary, warnings
from nbcore.factors import FAMILIES, FAMILY_LABELS, IGNORE
from nbcore.kinds import KIND_LABELS, Kind
from nbcore.messages import label
from nbcore.plan import GUESS
from nblab.documents import Blocks, Button, Fold, Group, Heading, Row, Table, Toggle, Tool, aside, guarded, note
from nblab.language import _, local, ngettext
from nblab.links.choices import Changes, Choices
from nblab.links.params import PARAMS
from nblab.study import Study
from nblab.study.cache import cached
from nblab.study.dataset import Dataset
from nblab.views.shared import controls

IN_VIEW = 30  # columns
MOST_POOLED = 3  # notes
ALL_NUMBERS = (3, 1000)  # so many numeric columns get one control for all; more would not fit in a link


def advice(study: Study) -> Blocks:
    """A model that cannot be fitted must leave the controls that mend it."""
    yield from guarded(_advice(study))


def _advice(study: Study) -> Blocks:
    if study.data.columns.empty:
        return
    model = study.models.naive_counts
    told = _warnings(study.data, model)
    pooled = [text for text in model.notes_ if getattr(text, "id", "") == "pooled-column"]
    yield note(*told, *pooled[:MOST_POOLED], role="warning")
    if len(study.classes.names) > 2 and any(getattr(text, "id", "") == "tiny-classes" for text in told):
        yield Button(_("Merge classes"), {"view": "classes"})


@cached(label("Checking the columns"))
def _warnings(data: Dataset, model: NaiveBayes) -> list[str]:
    return warnings(data.rows, data.y, model.settings_)


@cached(label("Describing the columns"))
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


@cached(label("Describing the columns"))
def _suiting_all(data: Dataset, names: list[str]) -> list[str]:
    return [family for family in data.families_for(names[0]) if all(family in data.families_for(n) for n in names)]


def _line(study: Study, column: Any) -> Blocks:
    name = column.column
    family = _family(study, column)
    countable = family in FAMILIES and FAMILIES[family].has_levels and column.kind != Kind.TEXT
    kind: str = KIND_LABELS[column.kind]
    if column.gaps and family != IGNORE and not countable:
        kind = ngettext("{kind}, {n:,} gap left out", "{kind}, {n:,} gaps left out", column.gaps, kind=kind)
    elif column.gaps:
        kind = ngettext("{kind}, {n:,} gap", "{kind}, {n:,} gaps", column.gaps, kind=kind)
    glance = {"name": name, "kind": local(kind), "levels": local(column.levels)}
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
    if column.gaps and countable:
        gaps = PARAMS["gap_levels"]
        counted = name in (study["gap_levels"] or [])
        yield Toggle(
            label=gaps.label, help=gaps.help, value=counted, tick=True, store=lambda on: partial(_gap_level, name, on)
        )


def _gap_level(name: str, on: bool, choices: Choices) -> Changes:
    others = [other for other in choices["gap_levels"] or [] if other != name]
    return {"gap_levels": [*others, name] if on else others}
