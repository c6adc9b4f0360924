"""A student's own exercise: the question as they paste it, how it was understood, and their working."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from nbcore import InputError
from nbcore.coded.tokens import HAN
from nblab.documents import Blocks, Button, Gallery, Group, Menu, Row, Select, TextBox, Tool, note, say
from nblab.language import _
from nblab.state.links.choices import Change, Changes, Choices
from nblab.state.links.params import CLASS_PLACES, COLUMN_KINDS, CUT_NAMES, ENTRY_NAMES, FORM_NAMES, KIND_NAMES, PARAMS
from nblab.state.study import Study
from nblab.teaching.homework import RULE_NAMES, RULES, Exercise, Rule, solve
from nblab.teaching.homework.exercise import TEXT_KINDS, shown_value
from nblab.teaching.homework.factors import factors_of
from nblab.teaching.homework.pasted import joined_table
from nblab.teaching.homework.printed import EDITION, Understood, understand
from nblab.teaching.homework.typed import parse_number
from nblab.teaching.homework.views.checking import (
    DIVISORS,
    check_my_working,
    chosen_rule,
    folded_solution,
    practice_setting,
    text_box,
    with_entry,
)
from nblab.teaching.homework.write_up import rows_table
from nblab.views.shared import controls

OF_THE_FORM = ("form", "classes_in", "entries")
OWN_EXERCISE = (
    *("table", "class_column", "kinds", "ask", "working", "cut", "as_typed", "guesses"),
    *("add", "p", "priors", "once", "slot"),
    *OF_THE_FORM,
)


def own_exercise(study: Study) -> Blocks:
    """The text is in view until it can be read; from then on, the table that it was read as."""
    if not study["table"]:
        yield _on_screen(_question_box(study))
        return
    try:
        read = understand(study.choices)
    except InputError as error:
        yield note(error.message, role="warning")
        yield _on_screen([*_question_box(study), Row([_form(study["form"]), _clear()])])
        return
    exercise, working, fault = None, None, None
    try:
        exercise = read.exercise(Rule(), study["cut"])  # a rule that is refused must not hide its own controls
        exercise = chosen_exercise(study, read)
        if any(exercise.query) and not read.doubts:
            working = solve(exercise)
    except InputError as error:
        fault = error.message
    yield _on_screen(_settings(study, read, exercise))
    yield note(*read.notes)
    if read.is_tidied and study["as_typed"]:
        yield note(
            _("Cells count exactly as typed: “Yes” and “yes” are two values, and “?” is one too."), role="warning"
        )
        yield Button(_("Merge spellings, and find missing values"), {"as_typed": None})
    yield from _doubts(read)
    if exercise and working:
        yield _on_screen([note(*working.notes, role="warning")])
        yield check_my_working(study, exercise, working, "working")
        yield folded_solution(study, exercise, working)
        return
    if not read.doubts:
        yield note(fault, role="warning") if fault else note(_("Fill in the query: the row whose class is asked for."))
    yield rows_table(exercise) if exercise else _on_screen(_question_box(study))


def _on_screen(blocks: Any) -> Tool:
    return Tool("on_screen", {"blocks": list(filter(None, blocks))})


def _question_box(study: Study) -> Blocks:
    yield say(_("Paste the question as it is printed: rows, counts, probabilities or labelled sentences."))
    example = _(
        "sky, wind, swim\nsun, calm, yes\ncloud, gale, no\n\nP(spam) = 0.3\nP(free | spam) = 0.6\n\n- a dull plot"
    )
    yield text_box(study, "table", lines=10, placeholder=example, store=_new_text, width="stretch")
    yield Button(_("Read it"), {}, kind="primary")  # the click takes the focus, which sends what was typed


def _new_text(text: str) -> Changes:
    """Another text may have another form, so that is guessed again."""
    return {"table": text, "guesses": EDITION, "form": None}


def _clear() -> Button:
    return Button(_("New question"), dict.fromkeys(OWN_EXERCISE), kind="tertiary", icon="delete")


def _form(form: str | None) -> Select:
    def store(new: str) -> Changes:
        return dict.fromkeys(OF_THE_FORM) | {"form": new}

    return controls.select("form", form, FORM_NAMES, store=store, width=175, placeholder=_("guessed"))


def chosen_exercise(study: Study, read: Understood) -> Exercise:
    """The question under the rule in the address."""
    priors = tuple((label, parse_number(text).value) for label, text in (study["priors"] or {}).items())
    rule = replace(chosen_rule(study, study["add"]), priors=priors, once=study["once"], slot=study["slot"])
    if study["rule"] == "m-estimate":
        rule = replace(rule, m_estimate=True, p=parse_number(study["p"]).value if study["p"] else None)
    return read.exercise(rule, study["cut"])


def _settings(study: Study, read: Understood, exercise: Exercise | None) -> Blocks:
    """Each guess as a control that corrects it, then the query."""
    row: list[Any] = [_form(read.form)]
    if read.form == "rows":
        row.append(controls.select("class_column", read.target, list(read.cells), width=150))
    if read.classes_in:
        row.append(controls.select("classes_in", read.classes_in, CLASS_PLACES, width=185))
    if read.entries:
        row.append(controls.select("entries", read.entries, ENTRY_NAMES, width=205))
    if read.form != "probabilities":
        row += _smoothing(study, read)
    if exercise:
        row.append(Menu(_("Priors and more"), lambda: list(_more(study, read, exercise)), icon="tune"))
        box = text_box(study, "table", lines=12, store=_new_text, width=480)
        row.append(Menu(_("Edit the question"), lambda: [box, _clear()], icon="edit"))
    yield Row(row if exercise else [*row, _clear()])
    yield Gallery([Group(_column(read, exercise, name)) for name in read.kinds], "column-entries")


def _smoothing(study: Study, read: Understood) -> Blocks:
    yield controls.select("rule", study["rule"], RULE_NAMES, store=practice_setting("rule"), width=215)
    if study["rule"] == "m-estimate":
        yield controls.number(study, "add", label="m", help=_("The equivalent sample size."), width=110)
        yield text_box(study, "p", width=80)
    elif study["rule"] != "none":
        yield controls.number(study, "add", width=125)
    if "number" in read.kinds.values() and not read.facts:
        yield controls.select("divisor", study["divisor"], DIVISORS, store=practice_setting("divisor"), width=125)


def _more(study: Study, read: Understood, exercise: Exercise) -> Blocks:
    yield say(PARAMS["priors"].help)
    priors = study["priors"] or {}
    yield Row(
        TextBox(label=f"p({name})", value=priors.get(name, ""), store=partial(with_entry, "priors", name), width=110)
        for name in exercise.classes
    )
    if "counts" in exercise.kinds:
        yield controls.toggle(study, "once")
    if exercise.counted:
        yield controls.toggle(study, "slot")
    if read.is_tidied:
        yield controls.toggle(study, "as_typed")
    for j, kind in enumerate(exercise.kinds):
        if kind in TEXT_KINDS and any(HAN.search(row[j]) for row in exercise.rows):
            yield controls.select("cut", "words" if factors_of(exercise, 0, j).by_word else "characters", CUT_NAMES)
            return


def _column(read: Understood, exercise: Exercise | None, name: str) -> Blocks:
    """One column's kind, above its value in the query."""
    kind = read.kinds[name]
    if not read.facts:
        about = _("A category is counted, a number gets a Gaussian, and a text is split into words.")
        yield Select(label=name, value=kind, options=COLUMN_KINDS, store=partial(with_entry, "kinds", name), help=about)
    if kind not in KIND_NAMES:
        return
    label = _("{column} in the query", column=name)
    asked = read.query.get(name, "")
    store = partial(_with_query, read.query, name)
    if kind == "category":
        known = exercise.levels(name) if exercise and read.facts else read.cells.get(name, [])
        levels = {level: shown_value(exercise, level) if exercise else level for level in known if level}
        levels[""] = _("(left out)")
        yield Select(label=label, value=asked, options=levels, store=store, typed=True)
    else:
        yield TextBox(label=label, value=asked, store=store, placeholder=_("(left out)"))


def _with_query(shown: Mapping[str, str], name: str, cell: str | None) -> Change:
    """A query that the question itself printed is kept, but for this cell."""

    def change(choices: Choices) -> Changes:
        asked = {column: value for column, value in (choices["ask"] or {}).items() if column in shown} or shown
        cells = {**asked, name: cell}
        return {"ask": {column: value for column, value in cells.items() if value}, "guesses": EDITION}

    return change


def _doubts(read: Understood) -> Blocks:
    if read.doubts:
        question, answers = read.doubts[0]
        yield note(_("Before anything is marked:"), question, role="warning")
        yield Row([Button(name, changes) for name, changes in answers])


def as_own(exercise: Exercise) -> dict[str, Any]:
    """The choices under which the student's own exercise is this one."""
    return dict.fromkeys(OWN_EXERCISE) | {
        "view": "own",
        "guesses": EDITION,
        "table": joined_table([(*exercise.columns, exercise.target), *exercise.rows]),
        "class_column": exercise.target,
        "kinds": dict(zip(exercise.columns, exercise.kinds, strict=True)),
        "ask": dict(zip(exercise.columns, exercise.query, strict=True)),
        "rule": next(name for name, rule in RULES.items() if rule == replace(exercise.rule, ddof=0)),
        "divisor": "n-1" if exercise.rule.ddof else "n",
        "practice_working": None,
    }
