"""An exercise with rows as a table of the visitor's own, so that the live model shows it with its query and rule."""

from collections import Counter
from fractions import Fraction
from functools import partial
from typing import Any

import pandas as pd

from nbcore.coded.kinds import Kind, kind_of
from nbcore.coded.rows import Rows
from nbcore.coded.tokens import split
from nblab.documents import Blocks, Button, aside
from nblab.language import _, translate
from nblab.state.links.choices import PAGE, Changes, Choices, afresh
from nblab.state.links.params import OF_VISITOR, UPLOAD
from nblab.state.storage.items import Item
from nblab.state.study import Study
from nblab.state.study.sources import DataSources
from nblab.teaching.homework.exercise import TEXT_KINDS, Exercise, shown
from nblab.teaching.homework.factors import Factors, factors_of
from nblab.teaching.homework.pasted import joined_table

FAMILIES = {"category": "categorical", "number": "gaussian", "counts": "multinomial", "presence": "bernoulli"}
AS_WRITTEN = {"separator": ",", "header": True, "skip": 0, "keep_rows": True, "merge_case": False, "missing": []}


def live_button(study: Study, exercise: Exercise) -> Blocks:
    """Nothing for a question without rows."""
    if not exercise.rows:
        return
    about = _("Opens this table, query and rule on the first page, where you can move them. It shows the answer.")
    yield Button(
        _("Open in the live model"), partial(in_live_model, study.sources, exercise), icon="play_arrow", help=about
    )
    if not _is_followed(exercise):
        yield aside(_("The live model cannot follow all of this rule, so its answer may differ."))


def _is_followed(exercise: Exercise) -> bool:
    """It has no slot for a level, and one α for all words."""
    rule = exercise.rule
    columns = [factors_of(exercise, 0, j) for j, cell in enumerate(exercise.query) if cell]
    if rule.slot and any(column.kind != "counts" and column.unseen() for column in columns):
        return False
    texts = [column for column in columns if column.kind in TEXT_KINDS]
    if len(texts) > 1 and (rule.m_estimate or not all(map(_is_read_alike, texts))):
        return False
    return not (
        rule.m_estimate and rule.p and any(column.kind in TEXT_KINDS or column.values < 2 for column in columns)
    )


def in_live_model(sources: DataSources, exercise: Exercise, choices: Choices) -> Changes:
    """Keeps the table among the visitor's own, and opens the first page on it."""
    rule = exercise.rule
    name = partial(_shown, exercise)
    cells: dict[str, list[Any]] = {}  # each column with the query's cell last
    link: dict[str, Any] = {"alpha": float(rule.alpha), "families": {}, "u": {}}
    for j, kind in enumerate(exercise.kinds):
        column = name(exercise.columns[j])
        factors = factors_of(exercise, 0, j)
        if kind == "frequency":
            cells[column], link["frequency"] = [*exercise.frequencies, ""], column
        elif kind in FAMILIES:
            found = _columns(factors)
            cells |= found
            link["families"] |= dict.fromkeys(found, FAMILIES[kind])
        if rule.m_estimate and kind == "category":
            link["u"][column] = _m_estimate(factors)
        elif rule.m_estimate and kind in TEXT_KINDS and factors.asked:
            link["alpha"] = float(rule.alpha / (factors.values if kind == "counts" else 2))
    labels = [name(row[-1]) for row in exercise.rows]
    rows = zip(*(column[:-1] for column in cells.values()), labels, strict=True)
    content = joined_table([(*cells, name(exercise.target)), *rows]).encode()
    link |= {
        "data": UPLOAD,
        "source": sources.user_store.put(Item("file", content, _("Homework") + ".csv")),
        "read": AS_WRITTEN,
        "target": name(exercise.target),
        "class_bins": 0,
        "keep_guesses": True,
        "known": list(link["families"]),  # an exercise's columns are given, so none is suspected of leaking the class
        "query": {column: values[-1] for column, values in cells.items() if values[-1] != ""},
        "class_alpha": float(rule.class_alpha),
        "prior": _prior(exercise),
        "ddof": bool(rule.ddof),
        "var_floor": 0 if "number" in exercise.kinds else None,
    }
    return afresh({param: choices[param] for param in OF_VISITOR} | link) | {PAGE: "overview"}


def _shown(exercise: Exercise, text: str) -> str:
    return str(translate(shown(exercise, text)))


def _prior(exercise: Exercise) -> dict[str, float] | None:
    total = sum(exercise.given_priors.values())
    return {label: float(p / total) for label, p in exercise.given_priors.items()} or None


def _m_estimate(factors: Factors) -> dict[str, float]:
    """It is a Dirichlet prior with u = m p. A given p is the query's value's, and the other values share the rest."""
    rule, levels = factors.exercise.rule, sorted(factors.known)
    p = rule.p if rule.p and factors.asked in levels else Fraction(1, max(len(levels), 1))
    rest = (1 - p) / (len(levels) - 1) if factors.asked in levels and len(levels) > 1 else p
    return {level: float(rule.alpha * (p if level == factors.asked else rest)) for level in levels}


def _is_read_alike(factors: Factors) -> bool:
    """Whether the live model would find the same words in a column's texts."""
    exercise = factors.exercise
    texts = [*factors.cells.values(), factors.asked]
    if exercise.rule.slot or any(split(_shown(exercise, text)) != _words(factors, text) for text in texts):
        return False
    return factors.kind == "counts" or kind_of(Rows.of(pd.DataFrame({"text": texts[:-1]})), "text") == Kind.TEXT


def _words(factors: Factors, text: str) -> list[str]:
    return [_shown(factors.exercise, word) for word in factors.words(text)]


def _columns(factors: Factors) -> dict[str, list[Any]]:
    """One column as it is; or, for words that the live model would count otherwise, a column for each word."""
    exercise = factors.exercise
    column = _shown(exercise, factors.column)
    cells = [*(row[factors.j] for row in exercise.rows), factors.asked]
    if factors.kind == "number":
        records = [*exercise.records(), exercise.query_record()]
        return {column: ["" if record[factors.column] is None else record[factors.column] for record in records]}
    if factors.kind == "category" or _is_read_alike(factors):
        return {column: [_shown(exercise, cell) for cell in cells]}
    known = {_shown(exercise, word) for word in factors.known}
    slot = [_("(unseen)")] if exercise.rule.slot and factors.kind == "counts" else []
    bags = [Counter(word if word in known else "".join(slot) for word in _words(factors, cell)) for cell in cells]
    most = 1 if factors.kind == "presence" else 10**9
    return {
        f"{column}: {word}": [min(bag[word], most) if cell else "" for bag, cell in zip(bags, cells, strict=True)]
        for word in [*sorted(known), *slot]
    }
