"""A row of controls for each column."""

from typing import Any

import streamlit as st

from nbcore.advice import column_summary
from nbcore.factors import FAMILIES, IGNORE
from nbcore.kinds import Kind
from nbcore.plan import GUESS
from nbui import controls
from nbui.formats import count
from nbui.lab import Lab
from nbui.params import PARAMS
from nbui.state import choose
from nbui.text import aside, fold, heading, html, plain, table

IN_VIEW = 30


def family_of(lab: Lab, column: str) -> str:
    return (lab.arguments.get("families") or {}).get(column) or GUESS.get(lab.data.kinds[column], IGNORE)


def set_families(lab: Lab, changes: dict[str, Any]) -> None:
    chosen = (lab["families"] or {}) | changes
    guessed = {name: lab.source.families.get(name) or GUESS.get(kind, IGNORE) for name, kind in lab.data.kinds.items()}
    choose(families={name: family for name, family in chosen.items() if family != guessed.get(name)})


def column_controls(lab: Lab) -> None:
    def describe() -> dict[str, Any]:
        return {column.column: column for column in column_summary(lab.data.rows).itertuples()}

    summary = lab.cached("summary", None, describe, "Describing the columns")
    names = list(summary)
    heading("How each column is modelled")
    aside("Each menu sets a column's family. To leave a column out, choose “ignore”.")
    chosen = lab.pick_many("features", names)[:IN_VIEW] if len(names) > IN_VIEW else []
    with controls.row():
        if len(names) > IN_VIEW:
            search = f"Search all {len(names):,} columns"
            controls.select_many(
                "features", chosen, names, label="Columns", placeholder=search, max_selections=IN_VIEW, width=330
            )
        _all_numbers(lab)
        if lab["families"] or lab["gap_levels"]:
            controls.button("Back to the guesses", {"families": None, "gap_levels": None})
    with st.container(key="columns"):
        for name in sorted(chosen, key=names.index) or names[:IN_VIEW]:
            _row(lab, summary[name])
    meanings = [*([name, family.about] for name, family in FAMILIES.items()), [IGNORE, "Not at all."]]
    fold("What the families mean", lambda: table(["family", "models a column as"], meanings))


def _all_numbers(lab: Lab) -> None:
    """One control for the numbers that are in the model. An ignored column stays out."""
    numbers = [name for name, kind in lab.data.kinds.items() if kind == Kind.NUMBER and family_of(lab, name) != IGNORE]
    if len(numbers) < 3:
        return

    def suiting_all() -> list[str]:
        return [f for f in lab.data.families_for(numbers[0]) if all(f in lab.data.families_for(n) for n in numbers)]

    common, used = lab.cached("common families", numbers, suiting_all), {family_of(lab, name) for name in numbers}
    controls.select(
        "families",
        used.pop() if len(used) == 1 and used <= set(common) else None,
        common,
        store=lambda family: set_families(lab, dict.fromkeys(numbers, family)),
        label=f"All {len(numbers):,} numeric columns",
        help="Sets the family of every numeric column at once.",
        placeholder="mixed",
        width=200,
    )


def _row(lab: Lab, column: Any) -> None:
    name, family = column.column, family_of(lab, column.column)
    countable = family in FAMILIES and FAMILIES[family].has_levels and lab.data.kinds[name] != Kind.TEXT
    gaps = count(column.gaps, "gap") + " left out" * (family != IGNORE and not countable)
    kind = f"{column.kind}, {gaps}" if column.gaps else column.kind
    top = max(column.picture, default=0) or 1
    sticks = "".join(f'<i style="height:{100 * n / top:.0f}%" title="{n:,} rows"></i>' for n in column.picture)
    st.html(
        f'<div class="column"><div><p class="nb {"off" if family == IGNORE else ""}"><b>{html(name)}</b></p>'
        f'<p class="nb aside">{kind}</p></div>'
        f'<p class="nb aside">{html(column.levels)}</p><div class="spark">{sticks}</div></div>'
    )
    controls.select(
        "families",
        family,
        list(dict.fromkeys([IGNORE, *lab.data.families_for(name), family])),
        store=lambda new: set_families(lab, {name: new}),
        label=plain(f"Family of {name}"),
        label_visibility="collapsed",
    )
    if column.gaps and countable:
        _gaps(lab, name)


def _gaps(lab: Lab, name: str) -> None:
    chosen = lab["gap_levels"] or []

    def store(on: bool) -> None:
        choose(gap_levels=[*chosen, name] if on else [other for other in chosen if other != name])

    controls.bound(st.checkbox, "A gap is a level", name in chosen, store, key=name, help=PARAMS["gap_levels"].help)
