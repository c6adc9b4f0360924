"""Scores the rows of a second file."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from nbcore.arrays import Flags, Floats, Ints, Name
from nbcore.errors import InputError
from nbcore.evaluation.scores import Predictions
from nbcore.model import NaiveBayes
from nbcore.posterior import decide, decide_at, leaders, normalise, ruled_out
from nbcore.rows import Coded, Rows
from nbcore.scoring.features import read_features
from nbcore.scoring.matching import as_numbers, match_columns, match_levels
from nbcore.settings import require
from nbcore.tables.reading import counted, listed, quoted
from nbcore.target import in_bins

REMARKS = ["", "a tie, given to the first class", "every class is ruled out, so this is the prior"]


@dataclass(frozen=True, eq=False)
class Scored:
    frame: pd.DataFrame  # the file's rows, then the prediction, each class's probability, and any remarks
    notes: list[str]
    predictions: Predictions | None  # if some row has a class that the model knows
    given: pd.DataFrame  # the file's rows alone
    matched: dict[Name, Name]  # each training column that the file has, and its name there
    log_proba: Floats


def score_table(
    model: NaiveBayes,
    frame: pd.DataFrame,
    target: Name,
    class_edges: Floats | None = None,
    threshold: tuple[Any, float] | None = None,
) -> Scored:
    """Predict each row. With threshold=(class, p), that class is predicted where its probability is at least p."""
    found = match_columns(model.columns_, target, Rows.of(frame).names)
    notes = _column_notes(model, frame, target, found)
    rows, counts = read_features(model, frame, found)
    notes += counts
    joint, classes = model.joint(rows), model.classes_.tolist()
    log_proba = normalise(joint, model.prior)
    cut = _checked(classes, *threshold) if threshold else None
    decisions = decide_at(log_proba, *cut) if cut else decide(log_proba)
    added = {"prediction": pd.Series(model.classes_).array.take(decisions)}
    added |= {f"p({label})": np.exp(log_proba[:, k]) for k, label in enumerate(classes)}
    tied: Flags = (leaders(log_proba).sum(axis=1) > 1) & (threshold is None)
    if (remarks := np.where(ruled_out(joint), 2, tied)).any():
        added["remark"] = pd.array(REMARKS, "str").take(remarks)
        notes += [f"In {counted(n, 'row')}: {REMARKS[i]}." for i, n in enumerate(np.bincount(remarks)) if i and n]
    predictions = None
    if target in found:
        truth, told = _truth(frame[found[target]], classes, class_edges, decisions)
        notes += told
        if (truth >= 0).any():
            predictions = Predictions(classes, log_proba, truth, np.zeros_like(truth), told, cut)
    return Scored(_beside(frame, added), notes, predictions, frame, found, log_proba)


def _names(names: Any) -> str:
    return listed(quoted(str(name)) for name in names)


def _column_notes(model: NaiveBayes, frame: pd.DataFrame, target: Name, found: Mapping[Name, Name]) -> list[str]:
    needed = [name for name in model.columns_ if name in model.owner_]
    if not found.keys() & set(needed or model.columns_):
        raise InputError(
            f"The file has none of the model's columns, which are {_names(needed or model.columns_)}. "
            "Put those names in its first row."
        )
    notes, used = [], {found.get(name) for name in [*needed, target]}
    if renamed := [f"{_names([given])} as {_names([name])}" for name, given in found.items() if name != given]:
        notes.append(f"Read {listed(renamed)}.")
    if missing := [name for name in needed if name not in found]:
        notes.append(f"The file lacks {counted(len(missing), 'column')}, taken as blank: {_names(missing)}.")
    if unused := [name for name in frame.columns if name not in used]:
        notes.append(f"The model does not use {counted(len(unused), 'column')}: {_names(unused)}.")
    return notes


def _checked(classes: list[Any], label: Any, p: float) -> tuple[int, float]:
    if len(classes) != 2 or label not in classes:
        raise InputError("A threshold needs a model of two classes, and the name of one of them.", "threshold")
    require("threshold", p, 0, 1)
    return classes.index(label), p


def _truth(column: pd.Series, classes: list[Any], edges: Floats | None, decisions: Ints) -> tuple[Ints, list[str]]:
    """Each row's class, −1 if it has none that the model knows, and what that does to the score."""
    if edges is not None:
        column = in_bins(pd.Series(as_numbers(column), column.index), edges).fillna(column.astype("str"))
    coded, notes = Coded.of(column), []
    matched = match_levels(coded, classes)
    truth, labelled = np.append(matched, -1)[coded.codes], int(np.count_nonzero(coded.codes >= 0))
    if labelled < len(column):
        notes.append(f"The score leaves out {counted(len(column) - labelled, 'row')} without a class.")
    if unknown := int(coded.sizes()[matched < 0].sum()):
        notes.append(
            f"The score leaves out {counted(unknown, 'row')} of a class that training never saw "
            f"({_names(coded.values[i] for i in np.flatnonzero(matched < 0))}). "
            f"Counting those as wrong, the accuracy is {np.count_nonzero(truth == decisions) / labelled:.1%}."
        )
    return truth, notes


def _beside(frame: pd.DataFrame, added: dict[str, Any]) -> pd.DataFrame:
    """The new columns after the file's own. If a name is taken they all get the same number, to be read as a set."""
    suffix, n = "", 1
    while any(name + suffix in frame for name in added):
        suffix = f" {(n := n + 1)}"
    return pd.concat([frame, pd.DataFrame(added, index=frame.index).add_suffix(suffix)], axis=1)
