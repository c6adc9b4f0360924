"""How a pasted question is understood: its form, its class, its columns' kinds, and what must be asked first.

`choices` are the page's link parameters. Each that is set overrides one guess.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from nbcore import InputError
from nbcore.advice.questions import NUMBER_NAME, are_codes, is_identifier
from nbcore.advice.target import is_named_a_class, target_candidates
from nbcore.coded.kinds import ID_NAME, TEXT_NAME, Kind, kind_of
from nbcore.coded.rows import Rows
from nbcore.messages import listed, message, quoted
from nbcore.tables.cells.numbers import is_number
from nblab.state.links.params import CLASS_PLACES, COLUMN_KINDS, ENTRY_NAMES, KIND_NAMES
from nblab.teaching.homework.exercise import MAX_EXERCISE_CLASSES, NO, TEXT_KINDS, YES, Exercise, Fact, Rule, check_size
from nblab.teaching.homework.factors import SPACE_IN_CHINESE
from nblab.teaching.homework.given import Given, from_lines, from_table, is_summary
from nblab.teaching.homework.pasted import (
    QUERY_MARKS,
    Pasted,
    in_one_unit,
    plain_number,
    read_pasted,
    sentences_of,
    split_off_task,
    turned_upright,
    with_names_joined,
)

EDITION = 2  # of the guesses
FEW_VALUES = 5  # so few whole numbers may be codes as well as measurements
COUNT_NAME = re.compile(
    r"(?i)(.*[ _])?(counts?|freq(uency)?)|n|#|(num(ber)?|no\.|#)( of .*)?|cases|instances|total"
    r"|.*(人数|计数|频数|频次|样本数|个数)|数量|次数"
)
LIST_MARK = re.compile("[,，、;；]")
ANSWERS = {YES: ("y", "true", "t", "1", "是", "有"), NO: ("n", "false", "f", "0", "否", "无")}


class Doubt(NamedTuple):
    """A question to settle before marking, and the link parameters that each answer sets."""

    question: str
    answers: Sequence[tuple[str, dict[str, Any]]]


@dataclass
class Understood:
    """A question as it was read."""

    form: str  # a key of FORM_NAMES
    target: str
    kinds: dict[str, str]  # of each column but the class: a key of COLUMN_KINDS
    query: dict[str, str]
    cells: dict[str, list[str]] = field(default_factory=dict)  # by column, the class included
    facts: tuple[Fact, ...] = ()
    classes_in: str = ""  # of a table of counts or probabilities
    entries: str = ""  # what its bare names are, if it has any
    is_tidied: bool = False  # whether the reader merges spellings here, or finds missing values
    notes: list[str] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)

    def exercise(self, rule: Rule, cut: str | None = None) -> Exercise:
        """The exercise under a rule. `cut` is a key of CUT_NAMES."""
        rows = tuple(zip(*(self.cells.get(name, ()) for name in (*self.kinds, self.target)), strict=True))
        query = tuple(self.query.get(name, "") if kind in KIND_NAMES else "" for name, kind in self.kinds.items())
        return Exercise(
            tuple(self.kinds),
            tuple(self.kinds.values()),
            self.target,
            rows,
            query,
            rule,
            facts=self.facts,
            counted=self.form != "probabilities",
            by_word=None if cut is None else cut == "words",
        )


def understand(choices: Mapping[str, Any]) -> Understood:
    r"""InputError says why the text is no question.

    >>> read = understand({"table": "No.,class,sky\n1,go,sun\n2,go,rain\n3,stay,rain"})
    >>> read.form, read.target, read.kinds
    ('rows', 'class', {'No.': 'ignore', 'sky': 'category'})
    """
    text, form = choices.get("table") or "", choices.get("form")
    if form in (None, "counts", "probabilities") and (given := from_lines(text)):
        return _from_facts(given, choices)
    text, task = split_off_task(text)
    read = _from_table_or_sentences({**choices, "table": text})
    if task:
        read.notes.append(message("Not read: {lines}.", lines=listed(map(quoted, task))))
    return read


def _from_table_or_sentences(choices: Mapping[str, Any]) -> Understood:
    text, form = choices["table"], choices.get("form")
    if form in (None, "sentences") and (sentences := sentences_of(text, insist=form == "sentences")):
        return _from_rows(sentences, {**choices, "class_column": "class"}, "sentences")
    if form == "sentences":
        raise InputError(message("No labelled sentences were found; write each like “spam: win money”."), "form")
    if form != "rows" and (form or not turned_upright(text)):
        table = read_pasted(text, keep_totals=True)
        if form or (choices.get("class_column") not in list(table.typed)[1:] and is_summary(table)):
            return _from_facts(from_table(table, choices.get("classes_in"), _asked(choices)), choices)
    return _from_rows(read_pasted(text), choices, "rows")


def _asked(choices: Mapping[str, Any]) -> dict[str, str]:
    return {name: cell.strip() for name, cell in (choices.get("ask") or {}).items() if cell.strip()}


def _as_level(cell: str, levels: list[str]) -> str:
    """The level that a query's cell means, whatever its case."""
    alike = [level for level in levels if level.casefold() == cell.casefold()]
    alike += [level for level in levels if set(levels) == {YES, NO} and cell.casefold() in ANSWERS[level]]
    return cell if cell in levels or not alike else alike[0]


# Counts and probabilities.


def _from_facts(given: Given, choices: Mapping[str, Any]) -> Understood:
    asked = _asked(choices)
    form = choices.get("form") or ("counts" if given.looks_counted else "probabilities")
    entries = choices.get("entries") or given.likely_entries(asked, form == "counts")
    kinds, facts = given.settle(entries or "values")
    target = given.target if given.target not in kinds else f"{given.target} (2)"
    read = Understood(form, target, kinds, {}, facts=facts, classes_in=given.classes_in, notes=list(given.notes))
    read.entries = (entries or "values") if given.bare else ""
    if not given.is_place_sure:
        answers = [(name, {"classes_in": place}) for place, name in CLASS_PLACES.items()]
        read.doubts.append(Doubt(message("Where does this table name its classes?"), answers))
    elif given.bare and not entries:
        names = listed(dict.fromkeys(quoted(fact.column) for fact in given.bare))
        answers = [(name, {"entries": entry}) for entry, name in ENTRY_NAMES.items()]
        read.doubts.append(Doubt(message("What are {names}?", names=names), answers))
    if given.unread and not choices.get("form"):
        question = message("Not read: {lines}.", lines=listed(map(quoted, given.unread)))
        read.doubts.append(Doubt(question, [(message("Go on without"), {"form": form})]))
    elif given.unread:
        read.notes.append(message("Not read: {lines}.", lines=listed(map(quoted, given.unread))))
    if read.doubts:
        return read
    exercise = read.exercise(Rule())
    for name, kind in kinds.items():
        cell = next((cell for column, cell in asked.items() if column.casefold() == name.casefold()), "")
        if kind == "number":
            cell = re.sub(r"(?<=\d) ?[KkM万亿]$", "", cell)
        read.query[name] = _as_level(cell, exercise.levels(name)) if kind == "category" else cell
    if form == "counts" and "category" in kinds.values() and not exercise.class_sizes:
        question = message("The question does not say how many are in each class. Add a total, or say what it counts.")
        others = [(ENTRY_NAMES[entry], {"entries": entry}) for entry in ("values", "words") if given.bare]
        read.doubts.append(Doubt(question, others))
    elif not (
        exercise.class_sizes or exercise.given_priors or set(choices.get("priors") or ()) & set(exercise.classes)
    ):
        equal = dict.fromkeys(exercise.classes, f"1/{len(exercise.classes)}")
        question = message("The question gives no priors. Fill them in, or take the classes as equally likely.")
        read.doubts.append(Doubt(question, [(message("Equally likely"), {"priors": equal})]))
    return read


# Rows.


def _from_rows(table: Pasted, choices: Mapping[str, Any], form: str) -> Understood:
    if len(table.typed) < 2:
        raise InputError(message("The table needs a column for the class, at least one other, and some rows."))
    check_size(len(table.frame), len(table.typed) - 1)
    asked = _asked(choices)
    chosen = {name: kind for name, kind in (choices.get("kinds") or {}).items() if kind in COLUMN_KINDS}
    table, printed, marked = _without_query(table)
    aside = {name: kind for name, kind in _set_aside(table).items() if name not in asked} | chosen
    target = choices.get("class_column") if choices.get("class_column") in table.typed else marked
    doubts: list[Doubt] = []
    if target is None:
        target, doubts = _guess_class(table, [name for name in table.typed if name not in asked], aside)
    as_typed = bool(choices.get("as_typed"))
    read = Understood(form, target, {}, {}, {target: table.typed[target] if as_typed else table.levels(target)})
    read.is_tidied = any(table.levels(name) != cells for name, cells in table.typed.items())
    read.notes = [note for note in table.notes if not (as_typed and "where" in getattr(note, "fields", ()))]
    for name in table.typed:
        if name != target:
            kind = aside.get(name) or ("counts" if form == "sentences" else _likely_kind(table, name))
            cell = asked.get(name, "") if asked.keys() & table.typed.keys() else printed.get(name, "")
            _add_column(read, table, name, kind, cell, as_typed)
    if not choices.get("form") and (doubt := _layout_doubt(table, choices["table"], form)):
        read.notes = [note for note in read.notes if note not in _about_lines(table)]
        doubts.insert(0, doubt)
    read.doubts = doubts or list(_column_doubts(read, chosen, table))
    return read


def _layout_doubt(table: Pasted, text: str, form: str) -> Doubt | None:
    """Whether the cells are under the right names. An answer may rewrite the text."""
    as_it_is = (message("It is right as it is"), {"form": form})
    if upright := turned_upright(text):
        turn = (message("Each column is an example"), {"table": upright})
        return Doubt(message("Do this table’s examples run across the page?"), [turn, as_it_is])
    if not (mended := _about_lines(table)):
        return None
    if form == "rows" and (texts := with_names_joined(text)):
        question = message("There are more names than cells in a row. Which words are one name?")
        return Doubt(question, [*((name, {"table": joined}) for name, joined in texts.items()), as_it_is])
    return Doubt(mended[0], [as_it_is])


def _about_lines(table: Pasted) -> list[str]:
    """The reader's notes on lines that it mended or set aside."""
    return [note for note in table.notes if "lines" in getattr(note, "fields", ())]


def _without_query(table: Pasted) -> tuple[Pasted, dict[str, str], str | None]:
    """A last row with one question mark is the query, and shows which column is the class."""
    last = {name: cells[-1] for name, cells in table.typed.items()}
    marked = [name for name, cell in last.items() if cell in QUERY_MARKS]
    if len(marked) != 1 or len(set(table.typed[marked[0]][:-1]) & set(QUERY_MARKS)) or len(table.frame) < 3:
        return table, {}, None
    if marked[0] != list(last)[-1] and not is_named_a_class(marked[0]):
        return table, {}, None
    return table.without_row(len(table.frame) - 1), last, marked[0]


def _whole_numbers(cells: list[str]) -> np.ndarray | None:
    numbers = [plain_number(cell) for cell in cells if cell]
    if not numbers or any(number is None or number.denominator > 1 for number in numbers):
        return None
    return np.array(numbers, float)


def _set_aside(table: Pasted) -> dict[str, str]:
    """A first column that names or numbers the rows, and a column at the end that counts them."""
    names = list(table.typed)
    if len(names) < 3:
        return {}
    aside = {}
    first, cells = names[0], table.typed[names[0]]
    x = _whole_numbers(cells)
    if x is not None:
        is_label = is_identifier(first, x, len(x)) or (len(x) > 2 and x.tolist() == list(range(1, len(x) + 1)))
    else:
        is_named = ID_NAME.match(first) or NUMBER_NAME.fullmatch(first)
        is_label = len(set(cells)) == len(cells) > (1 if is_named else 3) and _likely_kind(table, first) == "category"
    if is_label and not is_named_a_class(first):
        aside[first] = "ignore"
    for name in (names[-1], names[-2], names[0]):
        counts = _whole_numbers(table.typed[name])
        if name not in aside and COUNT_NAME.fullmatch(name) and counts is not None and counts.min() >= 0:
            is_measure = name != names[-1] and not re.fullmatch("(?i)count|freq(uency)?|人数|计数|频数", name)
            if not is_measure and counts.max() > 1:
                return aside | {name: "frequency"}
    return aside


def _guess_class(table: Pasted, unasked: list[str], aside: Mapping[str, str]) -> tuple[str, list[Doubt]]:
    """The reader's guess among the columns that the query leaves open."""
    usable = [name for name in table.typed if aside.get(name) not in ("ignore", "frequency")] or list(table.typed)
    names = [name for name in usable if name in unasked] or usable
    candidates = [str(name) for name in target_candidates(table.frame[names])] or names[-1:]
    best = candidates[0]
    if len(candidates) == 1 or best == usable[-1] or is_named_a_class(best):
        return best, []
    answers = [(name, {"class_column": name}) for name in candidates]
    return best, [Doubt(message("Which column is the class?"), answers)]


def _likely_kind(table: Pasted, name: str) -> str:
    """The reader's kind. It is shown each text once, with listed words apart, since a few rows are little to go by."""
    cells = [cell for cell in table.levels(name) if cell]
    if cells and all(is_number(cell) or plain_number(cell) is not None for cell in cells):
        x = _whole_numbers(cells)
        return "category" if x is not None and (len(set(x)) <= 2 or are_codes(name, x)) else "number"
    texts = [LIST_MARK.sub(" ", cell) for cell in cells]
    is_only_feature = len(table.typed) == 2
    if is_only_feature or TEXT_NAME.fullmatch(name) or any(len(text.split()) > 3 for text in texts):
        texts = list(dict.fromkeys(texts))
    kind = kind_of(Rows.of(pd.DataFrame({name: texts}, dtype="str")), name)
    has_words = any(len(text.split()) > 1 for text in texts)
    is_unlike_levels = TEXT_NAME.fullmatch(name) or (is_only_feature and kind == Kind.IDENTIFIER)
    return "counts" if kind == Kind.TEXT or (has_words and is_unlike_levels) else "category"


def _add_column(read: Understood, table: Pasted, name: str, kind: str, cell: str, as_typed: bool) -> None:
    cells = table.typed[name] if (as_typed and kind != "number") or kind in TEXT_KINDS else table.levels(name)
    if kind in ("number", "frequency"):
        cells, cell, scale = in_one_unit(cells, cell)
        if scale:
            note = message(
                "{column} is worked in units of 1{scale}, as it is printed.", column=quoted(name), scale=scale
            )
            read.notes.append(note)
    elif kind == "category" and not as_typed:
        cell = _as_level(cell, cells)
    read.kinds[name], read.cells[name], read.query[name] = kind, cells, cell


def _column_doubts(read: Understood, chosen: Mapping[str, str], table: Pasted) -> Iterator[Doubt]:
    """Whole numbers can be categories, measurements, or counts of rows."""
    few = []
    for name, kind in read.kinds.items():
        x = _whole_numbers(read.cells[name]) if name not in chosen and kind in ("category", "number") else None
        if x is None or len(set(x)) <= 2:
            continue
        others = list(zip(*(cells for other, cells in read.cells.items() if other != name), strict=True))
        is_last = name == list(table.typed)[-1] and len(read.kinds) > 1 and "frequency" not in read.kinds.values()
        if is_last and not read.query[name] and x.min() >= 0 and len(set(others)) == len(others):
            answers = [
                (COLUMN_KINDS[to], {"kinds": {**chosen, name: to}}) for to in ("frequency", "number", "category")
            ]
            yield Doubt(message("What are the numbers in {column}?", column=quoted(name)), answers)
        elif kind == "category" or len(set(x)) <= min(FEW_VALUES, len(x) - 1):
            few.append(name)
    if few:
        question = message("Are the numbers in {names} categories, or measurements?", names=listed(map(quoted, few)))
        names = {"category": message("Categories"), "number": message("Measurements")}
        yield Doubt(question, [(names[to], {"kinds": {**chosen, **dict.fromkeys(few, to)}}) for to in names])


# The migration of links.


def upgraded(link: dict[str, Any]) -> dict[str, Any]:
    """A link with a query and no edition of the guesses, with the choices spelt out that 0.1.0 would have made for it.

    That took the last column for the class, a few whole numbers for a category, and each cell as it was typed. Where
    it could not work a question, as with a count for the class or 125K for a level, today's guesses apply.
    """
    if "guesses" in link or not (link.get("table") and _asked(link)):
        return link
    link = link | {"guesses": EDITION}
    with suppress(InputError):
        form = understand(link).form
        if form == "sentences":
            return {"form": form} | link
        if form == "rows":
            table = read_pasted(link["table"])
            had_class = link.get("class_column") in table.typed or list(table.typed)[-1] not in _asked(link)
            return _first_edition(table, link) | link | (_first_kinds(link) if had_class else {})
    return link


def _first_edition(table: Pasted, link: Mapping[str, Any]) -> dict[str, Any]:
    last, cells = list(table.typed.items())[-1]
    choices: dict[str, Any] = {"as_typed": any(table.levels(name) != typed for name, typed in table.typed.items())}
    if _about_lines(table):
        choices["form"] = "rows"
    if last not in _asked(link) and last not in _set_aside(table) and len(set(cells)) <= MAX_EXERCISE_CLASSES:
        choices["class_column"] = last
    texts = [name for name, kind in (link.get("kinds") or {}).items() if kind in TEXT_KINDS and name in table.typed]
    if texts and not any(SPACE_IN_CHINESE.search(cell) for name in texts for cell in table.typed[name]):
        choices["cut"] = "characters"
    return choices


def _first_kinds(link: Mapping[str, Any]) -> dict[str, Any]:
    table = _without_query(read_pasted(link["table"]))[0]
    asked = _asked(link)
    aside = _set_aside(table)
    kinds = {}
    for name, cells in table.typed.items():
        values = set(filter(None, cells))
        numbers = [plain_number(value) for value in values]
        if name in aside and name not in asked:
            continue
        if None not in numbers:
            is_few = len(values) <= FEW_VALUES and _whole_numbers(cells) is not None
            kinds[name] = "category" if is_few else "number"
        elif all(map(is_number, values)) and len(values) > len(cells) / 2:
            kinds[name] = "number"
        elif len(values) == len(cells) and any(len(value.split()) > 1 for value in values):
            kinds[name] = "counts"
        elif asked.get(name) in values and not _are_plainly_texts(name, cells):
            kinds[name] = "category"
    return {"kinds": kinds | (link.get("kinds") or {})}


def _are_plainly_texts(name: str, cells: list[str]) -> bool:
    return len(set(cells)) == len(cells) or bool(TEXT_NAME.fullmatch(name) or any(map(LIST_MARK.search, cells)))
