"""The guesses that may be wrong, each as a question with the settings that would settle it."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from nbcore.advice.target import is_named_a_class, target_candidates
from nbcore.coded.kinds import ID_NAME, Kind, is_numeric, kind_of
from nbcore.coded.rows import LabelEncoded, Rows
from nbcore.factors import IGNORE
from nbcore.factors.plan import resolve, used_columns
from nbcore.messages import Message, listed, message, quoted
from nbcore.settings import Settings
from nbcore.utils.arrays import Floats, Ints, Name, sample_rows

GLANCE = 2000  # rows
MAX_ASKED_COLUMNS = 300
MAX_SEPARATE_QUESTIONS = 3  # more columns than this with one doubt share a question

QUESTIONS = {
    "word-counts": message("Are the numbers in {names} counts of words? Most are 0, which a multinomial fits better."),
    "identifier": message(
        "Do the numbers in {names} only identify the rows? Few if any repeat, and they count as evidence."
    ),
    "zero-missing": message(
        "Does 0 in {names} mean not measured? It lies far from the other values, and counts as a number."
    ),
    "nines-missing": message(
        "Does {mark} in {names} mean not measured? It lies far from the other values, and counts as a number."
    ),
    "spike": message(
        "Should {names} be cut into bins? One class has almost no spread there, so its Gaussian takes rows of others."
    ),
    "codes": message("Are the numbers in {names} codes for categories? They are modelled as measurements."),
    "tick-blank": message("Does a blank in {names} mean no? Read as missing, it leaves one value, which says nothing."),
    "working": message(
        "Is there working, rather than data, in {names}? An empty column stands between it and the table."
    ),
    "left-out-identifier": message("Is there text to learn from in {names}? As it stands, it is left out."),
}
# For each doubt, the answers and the family that each gives the columns; None keeps the guess.
ANSWERS: dict[str, list[tuple[Message, str | None]]] = {
    "word-counts": [(message("Yes, use a multinomial"), "multinomial"), (message("No, keep them"), None)],
    "identifier": [(message("Yes, leave out"), IGNORE), (message("No, keep"), None)],
    "zero-missing": [(message("Yes, 0 means missing"), "gaussian"), (message("No, 0 is a value"), None)],
    "nines-missing": [(message("Yes, it means missing"), "gaussian"), (message("No, it is a value"), None)],
    "spike": [(message("Use bins"), "binned"), (message("Keep the Gaussian"), None)],
    "codes": [(message("Yes, codes"), "categorical"), (message("No, measurements"), None)],
    "tick-blank": [(message("Yes, blank is no"), "categorical"), (message("No, blank is unknown"), None)],
    "working": [(message("Yes, leave out"), IGNORE), (message("No, keep"), None)],
    "left-out-identifier": [(message("Yes, use the words"), "multinomial"), (message("No, leave out"), None)],
}

CODE_NAME = re.compile(r"(?i)(.*[ _-])?(zip|zip ?code|post(al)? ?code|plz|code)|.*(邮编|代码|编码)")
NUMBER_NAME = re.compile(r"(?i)(.*[ _-])?(no|nr|number)\.?|.*(nummer|号码?)")
MAX_CODES = 9
NINES = re.compile(r"-9+|99+")


@dataclass(frozen=True)
class Remedy:
    """One answer, and the choices that it makes. Those left empty stay as they are."""

    label: str
    target: Name = None
    families: dict[Name, str] = field(default_factory=dict)
    text: list[Name] = field(default_factory=list)  # all the columns to split into words
    gap_levels: list[Name] = field(default_factory=list)
    missing: dict[Name, list[str]] = field(default_factory=dict)  # for `read_table`


@dataclass(frozen=True)
class Doubt:
    """A question about a column, or about several of which `column` is the first. One remedy keeps the guess."""

    id: str
    column: Name
    question: str
    remedies: tuple[Remedy, ...]


def doubts(
    frame: pd.DataFrame, target: Name, model: Any = None, table: Any = None, target_chosen: bool = False
) -> list[Doubt]:
    """What to ask about a table with its class column. Choices that the model was given are not questioned.

    >>> frame = pd.DataFrame({"cough": ["x", "x", None, None], "class": ["flu", "flu", "pox", "pox"]})
    >>> (doubt,) = doubts(frame, "class")
    >>> doubt.id, doubt.remedies[0].gap_levels
    ('tick-blank', ['cough'])
    """
    rows = Rows.of(frame.drop(columns=target))
    asked = model.settings() if model is not None else Settings()
    settled = model.settings_ if model is not None else resolve(asked, rows)[0]
    found = column_doubts(rows, LabelEncoded.of(frame[target]), asked, settled)
    chosen = settled.families if isinstance(asked.families, str) else asked.families or ()
    used = [name for name, family in settled.families.items() if family != IGNORE and name not in chosen]
    if apart := [name for name in getattr(table, "apart", ()) if name in used]:
        found.insert(0, _doubt("working", apart, settled))
    if target_chosen or is_named_a_class(target) or getattr(table, "target", None) == target:
        return found
    others = [name for name in target_candidates(frame) if name != target][:3]
    question = message("Is {name} the class to predict?", name=quoted(target))
    remedies = [Remedy(message("Predict {name}", name=quoted(name)), name) for name in [target, *others]]
    return [Doubt("class-column", target, question, tuple(remedies)), *found] if others else found


def column_doubts(rows: Rows, y: LabelEncoded, asked: Settings, settled: Settings) -> list[Doubt]:
    """The doubts about the columns whose family is not in `asked`, and was guessed as in `settled`."""
    if rows.is_sparse or isinstance(asked.families, str):
        return []
    chosen = {*(asked.families or ()), *settled.text, *(settled.gap_levels or ())}
    guessed = [name for name in rows.names if name in settled.families and name not in chosen]
    glance = sample_rows(len(rows), GLANCE)
    numbers = {
        name: rows.unchecked(name)[glance] for name in guessed[:MAX_ASKED_COLUMNS] if is_numeric(rows.series(name))
    }
    if are_word_counts([x[np.isfinite(x)] for x in numbers.values()]):
        return [_doubt("word-counts", [name for name in guessed if is_numeric(rows.series(name))], settled)]
    columns = defaultdict(list)  # by the doubt, and the number that may mark a missing value
    for name in guessed[:MAX_ASKED_COLUMNS]:
        if settled.families[name] == "gaussian" and name in numbers:
            columns[_about_numbers(name, numbers[name], y.codes[glance], len(rows))].append(name)
        elif settled.families[name] == IGNORE:
            columns[_about_left_out(rows, name), ""].append(name)
    found = []
    for id in QUESTIONS:
        for mark, alike in ((mark, names) for (about, mark), names in columns.items() if about == id):
            groups = [alike] if len(alike) > MAX_SEPARATE_QUESTIONS else [[name] for name in alike]
            found += [_doubt(id, names, settled, mark) for names in groups]
    return found


def left_out(model: Any) -> dict[Name, str]:
    """Each column that a fitted model does not use, with a sentence that says why."""
    told = {
        note.fields["name"]: note
        for note in model.notes_
        if getattr(note, "id", "") == "left-out" and "name" in note.fields
    }
    used = set(used_columns(model))

    def reason(name: Name) -> str:
        if model.settings_.families[name] == IGNORE:
            return message("{column} is left out, as you chose.", column=quoted(name))
        return message("{column} is left out: it has no values that differ.", column=quoted(name))

    return {name: told.get(name) or reason(name) for name in model.columns_ if name not in used}


def _about_numbers(name: Name, x: np.ndarray, y: np.ndarray, rows: int) -> tuple[str | None, str]:
    known = (np.abs(x) < 1e100) & (y >= 0)
    x, y = x[known].astype(float), y[known]
    if not len(x):
        return None, ""
    if mark := odd_nines(x):
        return "nines-missing", mark
    if is_identifier(name, x, rows):
        return "identifier", ""
    if has_odd_zeros(x):
        return "zero-missing", "0"
    if swallowing_class(x, y) is not None:
        return "spike", ""
    return "codes" if are_codes(name, x) else None, ""


def _about_left_out(rows: Rows, name: Name) -> str | None:
    column, kind = rows.series(name), kind_of(rows, name)
    if kind == Kind.CONSTANT and is_tick(column):
        return "tick-blank"
    if kind not in (Kind.IDENTIFIER, Kind.META) or is_numeric(column):
        return None
    # Cells of several words, or of Chinese characters, may be short texts.
    worded = column.dropna().iloc[:200].astype("str").str.contains("[a-zA-Z] +[a-zA-Z]|[\u3040-\u9fff]{2}")
    return "left-out-identifier" if worded.mean() > 0.5 else None


def _doubt(id: str, names: Sequence[Name], settled: Settings, mark: str = "") -> Doubt:
    def remedy(answer: str, family: str | None) -> Remedy:
        if family is None:
            return Remedy(answer, families={name: settled.families[name] for name in names})
        return Remedy(
            answer,
            families=dict.fromkeys(names, family),
            text=[*settled.text, *names] if id == "left-out-identifier" else [],
            gap_levels=list(names) if id == "tick-blank" else [],
            missing={name: [mark] for name in names} if mark else {},
        )

    question = Message(id, QUESTIONS[id].template, None, {"names": listed(map(quoted, names)), "mark": mark})
    return Doubt(id, names[0], question, tuple(remedy(*answer) for answer in ANSWERS[id]))


# The signs of a wrong guess, each in a sample of the rows


def are_codes(name: Name, x: Floats) -> bool:
    """A few whole numbers, such as 1, 2 and 9, that each come often; or any under a name such as zip."""
    distinct, sizes = np.unique(x, return_counts=True)
    if len(distinct) < 3 or (distinct % 1).any():
        return False
    few = len(distinct) <= min(MAX_CODES, len(x) / 3) and (np.median(sizes) >= 3 or distinct[-1] <= MAX_CODES)
    return bool(few or CODE_NAME.fullmatch(str(name)))


def is_identifier(name: Name, x: Floats, rows: int) -> bool:
    """Whole numbers that nearly all differ, and are named so, count the `rows`, rise, or are long and seldom round."""
    if len(x) < 3 or (x % 1).any() or len(np.unique(x)) < min(0.9 * len(x), len(x) - (len(x) >= 5)):
        return False
    if ID_NAME.match(str(name)) or NUMBER_NAME.fullmatch(str(name)):
        return True
    if len(x) < 10:
        return len(x) >= 5 and int(np.sum(np.diff(x) == 1)) >= len(x) - 2
    counts = 0.9 * rows <= np.ptp(x) + 1 <= 1.1 * rows or np.mean(np.diff(x) >= 0) > 0.95
    return bool(counts or (np.median(x) >= 1e5 and np.mean(x % 10 == 0) < 0.3))


def has_odd_zeros(x: Floats) -> bool:
    """Zeros that stand well below a crowd of measurements, as a blood pressure of 0 does."""
    others = x[x != 0]
    if not 2 <= len(x) - len(others) <= 0.6 * len(x) or len(np.unique(others)) < 10 or others.min() < 0:
        return False
    low, middle, high = np.quantile(others, [0.05, 0.5, 0.75])
    return bool(low > 1.5 * (high - middle) and others.min() > 0.1 * middle)


def odd_nines(x: Floats) -> str:
    """A least or greatest value such as -999 or 99, which repeats and stands well apart from a crowd of others."""
    for end in (x.min(), x.max()):
        if not NINES.fullmatch(mark := f"{end:.15g}"):
            continue
        others = x[x != end]
        if len(x) - len(others) < 2 or len(np.unique(others)) < 10:
            continue
        if end < 0 <= others.min() or np.abs(others - end).min() > np.ptp(others) / 8:
            return mark
    return ""


def swallowing_class(x: Floats, y: Ints) -> int | None:
    """A class that sits on one value, where its narrow density beats a class that has more rows there."""
    sizes = np.bincount(y)
    means = np.bincount(y, x) / np.maximum(sizes, 1)
    spreads = np.sqrt(np.bincount(y, (x - means[y]) ** 2) / np.maximum(sizes, 1))
    narrow = spreads < 0.03 * x.std()
    for k in np.flatnonzero(narrow & (sizes >= 2))[:20]:
        there = np.bincount(y[np.abs(x - means[k]) <= 0.03 * x.std()], minlength=len(sizes))
        if ((there > 2 * sizes[k]) & ~narrow).any():
            return int(k)
    return None


def are_word_counts(columns: list[Floats]) -> bool:
    """Many columns of small whole numbers that are mostly zeros, but not only 0 and 1."""
    if len(columns) < 20 or any((x % 1).any() or (x < 0).any() for x in columns):
        return False
    cells = np.concatenate(columns)
    return bool(np.mean(cells == 0) > 0.7 and cells.max() > 1 and np.median(cells[cells > 0]) <= 3)


def is_tick(column: pd.Series) -> bool:
    """One mark, and blanks in many rows."""
    return bool(0.1 <= column.isna().mean() < 1 and column.nunique() == 1)
