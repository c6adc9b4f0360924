"""The exercise in view: a textbook's, or a fresh one from a seed."""

from typing import Any

from nblab.documents import (
    Blocks,
    Button,
    Columns,
    Fold,
    Group,
    Row,
    Tool,
    note,
)
from nblab.language import _
from nblab.state.links.choices import Changes, Choices
from nblab.state.links.params import LAST_EXERCISE
from nblab.state.study import Study
from nblab.teaching.homework import BOOK_NAMES, book, practice, solve
from nblab.teaching.homework.views.checking import (
    check_my_working,
    chosen_rule,
    folded_solution,
    generator_controls,
    posterior_figure,
    practice_setting,
    write_ups,
)
from nblab.teaching.homework.views.live import live_button
from nblab.teaching.homework.views.own import as_own
from nblab.teaching.homework.write_up import answer, class_workings, rows_table, rule_sentence
from nblab.views.shared import controls


def from_a_book(study: Study) -> Blocks:
    """The answer first, then the table, then every line."""
    chosen = book(study["book"])
    exercise = chosen.exercise
    working = solve(exercise)
    picker = controls.select("book", study["book"], BOOK_NAMES, store=_another_book, width=380)
    about = _("Puts this table in place of the one under “My exercise”, where you can change it.")
    yield Row(
        [picker, Button(_("Edit a copy"), as_own(exercise), help=about, icon="edit"), *live_button(study, exercise)]
    )
    yield answer(exercise, working)
    yield note(*chosen.notes, role="warning")
    beside = Group([rule_sentence(exercise), *posterior_figure(study, exercise, working)])
    yield Columns([rows_table(exercise), beside], widths=(3, 2))
    yield from class_workings(exercise, working)
    yield write_ups(exercise, working)
    checking = check_my_working(study, exercise, working, "book_working", live=False)
    fold = Fold(_("Check my working"), lambda: [checking], expanded="book_working" in study.choices)
    yield Tool("on_screen", {"blocks": [fold]})


def _another_book(name: str) -> dict[str, Any]:
    return {"book": name, "book_working": None}


def practice_exercise(study: Study) -> Blocks:
    """Whatever makes it another exercise also clears its working."""
    seed = controls.number(study, "exercise", store=practice_setting("exercise"), width=110)
    another = Button(_("Another"), _next, kind="primary", icon="refresh", help=_("The next exercise of this sort."))
    yield Row([*generator_controls(study), seed, another])
    exercise = practice(study["exercise"], study["kind"], study["zero_count"], chosen_rule(study))
    working = solve(exercise)
    yield check_my_working(study, exercise, working, "practice_working")
    yield folded_solution(study, exercise, working)


def _next(choices: Choices) -> Changes:
    return practice_setting("exercise")(choices["exercise"] % LAST_EXERCISE + 1)
