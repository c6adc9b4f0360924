"""A student's own exercise: the table from paper, each column's kind, the query and the rule."""

from collections.abc import Mapping
from functools import partial
from typing import TypeAlias

from nbcore.messages import quoted
from nblab.documents import (
    Blocks,
    Button,
    Gallery,
    Group,
    Heading,
    Menu,
    Row,
    Select,
    TextBox,
    Tool,
    guarded,
    note,
    say,
)
from nblab.homework import KIND_NAMES, Exercise, solve
from nblab.homework.exercise import check_size
from nblab.homework.typed_table import likely_kind, named_columns, spelt_twice
from nblab.language import _
from nblab.study import Study
from nblab.views.homework.checking import check_my_working
from nblab.views.homework.entries import text_box, with_entry
from nblab.views.homework.settings import chosen_rule, rule_controls
from nblab.views.homework.solution import folded_solution
from nblab.views.shared import controls

Cells: TypeAlias = Mapping[str, list[str]]  # by column
OWN_EXERCISE = ("table", "class_column", "kinds", "ask", "add", "working")


def own_exercise(study: Study) -> Blocks:
    """Bad input is said under the grid, which stays as it was typed."""
    yield Tool("on_screen", {"blocks": list(_grid(study))})
    yield from guarded(_from_grid(study))


def _grid(study: Study) -> Blocks:
    yield say(_("Type or paste your table, with the names of the columns in its first row."))
    as_text = Menu(_("Type or paste as text"), lambda: [text_box(study, "table", lines=12, width=480)], icon="notes")
    clear = Button(
        _("Clear the table"), dict.fromkeys(OWN_EXERCISE), kind="tertiary", icon="delete", disabled=not study["table"]
    )
    yield Row([as_text, clear])
    yield Tool("grid", {"param": "table", "title": _("Your table")})


def _from_grid(study: Study) -> Blocks:
    columns = named_columns(study["table"] or "")
    if len(columns) < 2 or not any(columns.values()):
        yield note(_("The table needs a column for the class, at least one other, and some rows under their names."))
        return
    target = study.choices.pick("class_column", list(columns), list(columns)[-1])
    chosen = {name: kind for name, kind in (study["kinds"] or {}).items() if kind in KIND_NAMES}
    kinds = {name: chosen.get(name) or likely_kind(columns[name]) for name in columns if name != target}
    check_size(len(columns[target]), len(kinds))
    query = {name: (study["ask"] or {}).get(name, "") for name in kinds}
    yield Tool("on_screen", {"blocks": list(_settings(study, columns, target, kinds, query))})
    yield from _doubts(columns, kinds)
    rows = tuple(zip(*(columns[name] for name in (*kinds, target)), strict=True))
    rule = chosen_rule(study, study["add"])
    exercise = Exercise(tuple(kinds), tuple(kinds.values()), target, rows, tuple(query.values()), rule)
    if not any(exercise.query):
        yield note(_("Fill in the query: the row whose class is asked for."))
        return
    working = solve(exercise)
    heading = [Heading(_("Check my working")), note(*working.notes, role="warning")]
    yield Tool("on_screen", {"blocks": heading})
    yield check_my_working(study, exercise, working, "working")
    yield folded_solution(study, exercise, working)


def _settings(study: Study, columns: Cells, target: str, kinds: Mapping[str, str], query: Mapping[str, str]) -> Blocks:
    entries = [Group(_column(name, columns[name], kinds[name], query[name])) for name in kinds]
    yield Gallery(entries, "column-entries")
    rule = [controls.select("class_column", target, list(columns), width=170), *rule_controls(study, kinds.values())]
    if study["rule"] != "none":
        rule.append(controls.number(study, "add", width=130))
    yield Row(rule)


def _column(name: str, cells: list[str], kind: str, asked: str) -> Blocks:
    """One column's kind, above its value in the query."""
    about = _("A category is counted, a number gets a Gaussian, and a text is split into words.")
    yield Select(label=name, value=kind, options=KIND_NAMES, store=partial(with_entry, "kinds", name), help=about)
    label = _("{column} in the query", column=name)
    store = partial(with_entry, "ask", name)
    if kind == "category":
        levels = {level: level for level in cells if level} | {"": _("(left out)")}
        yield Select(label=label, value=asked, options=levels, store=store, typed=True)
    else:
        yield TextBox(label=label, value=asked, store=store, placeholder=_("(left out)"))


def _doubts(columns: Cells, kinds: Mapping[str, str]) -> Blocks:
    doubts = [
        _(
            "In {column}, {first} and {second} count as different values; spell them alike if they are one.",
            column=quoted(name),
            first=quoted(pair[0]),
            second=quoted(pair[1]),
        )
        for name, cells in columns.items()
        if kinds.get(name, "category") == "category" and (pair := spelt_twice(cells))
    ]
    yield note(*doubts, role="warning")
