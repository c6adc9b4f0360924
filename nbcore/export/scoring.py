"""Scores the rows of a second file, and says what it met there."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from nbcore.coded.rows import LabelEncoded
from nbcore.costs import Costs
from nbcore.errors import InputError
from nbcore.evaluation.scores import Predictions
from nbcore.export.drift import Census
from nbcore.export.matching import (
    Ranges,
    as_classes,
    match_columns,
    match_levels,
    read_features,
    weights_of,
)
from nbcore.factors.plan import used_columns
from nbcore.fitting.estimator import Classifier
from nbcore.messages import listed, message, quoted
from nbcore.posterior import leaders, normalise, ruled_out
from nbcore.usage import Usage, checked_threshold
from nbcore.utils.arrays import Flags, Floats, Ints, Name

REMARKS = ["", message("a tie, given to the first class"), message("every class is ruled out, so this is the prior")]


@dataclass(frozen=True)
class Findings:
    """The counts behind a scored file's notes.

    >>> (Findings(rows=5, ties=1) + Findings(rows=5, ties=2)).notes()
    ['3 rows are ties, given to the first class.']
    """

    rows: int = 0
    cells: Counter[tuple[str, Name]] = field(
        default_factory=Counter
    )  # by kind, such as "missing values", and by column
    ties: int = 0
    ruled_out: int = 0
    unlabelled: int = 0  # in a file that has the class column
    labelled: int = 0
    right: int = 0
    unknown_classes: Counter[Any] = field(default_factory=Counter)

    def __add__(self, other: "Findings") -> "Findings":
        return Findings(**{name: count + getattr(other, name) for name, count in vars(self).items()})

    @property
    def scored(self) -> int:
        """How many rows have a class that the model knows."""
        return self.labelled - self.unknown_classes.total()

    def notes(self) -> list[str]:
        """On the cells, then on the predictions, then on the score."""
        by_kind: dict[str, Counter[Name]] = defaultdict(Counter)
        for (kind, column), count in self.cells.items():
            by_kind[kind][column] = count
        on_cells = [_cell_note(kind, counts) for kind, counts in by_kind.items()]
        return [*on_cells, *self._remark_notes(), *self.score_notes()]

    def _remark_notes(self) -> list[str]:
        notes = [
            message(
                "{n:,} row is a tie, given to the first class.",
                "{n:,} rows are ties, given to the first class.",
                n=self.ties,
            ),
            message(
                "{n:,} row rules out every class, and gets the prior.",
                "{n:,} rows rule out every class, and get the prior.",
                n=self.ruled_out,
            ),
        ]
        return [note for note in notes if note.fields["n"]]

    def score_notes(self) -> list[str]:
        """On the rows that the score leaves out."""
        notes = [
            message(
                "The score leaves out {n:,} row without a class.",
                "The score leaves out {n:,} rows without a class.",
                n=self.unlabelled,
            ),
            message(
                "The score leaves out {n:,} row of a class that training never saw ({names}). "
                "Counting it as wrong, the accuracy is {accuracy:.1%}.",
                "The score leaves out {n:,} rows of a class that training never saw ({names}). "
                "Counting those as wrong, the accuracy is {accuracy:.1%}.",
                n=self.unknown_classes.total(),
                names=listed(map(quoted, self.unknown_classes)),
                accuracy=self.right / max(self.labelled, 1),
            ),
        ]
        return [note for note in notes if note.fields["n"]]


def _cell_note(kind: str, counts: Counter[Name]) -> str:
    n = counts.total()
    columns = listed(quoted(name) for name, _ in counts.most_common())
    notes = {
        "gaps": message(
            "Found {n:,} missing value in {columns}.", "Found {n:,} missing values in {columns}.", n=n, columns=columns
        ),
        "words": message(
            "Found {n:,} cell with something other than a number, counted as missing, in {columns}.",
            "Found {n:,} cells with something other than a number, counted as missing, in {columns}.",
            n=n,
            columns=columns,
        ),
        "far": message(
            "Found {n:,} value far outside what training saw, in {columns}. Check its unit and decimal mark.",
            "Found {n:,} values far outside what training saw, in {columns}. Check their unit and decimal mark.",
            n=n,
            columns=columns,
        ),
        "unseen": message(
            "Left out {n:,} cell with a level that training never saw, in {columns}.",
            "Left out {n:,} cells with a level that training never saw, in {columns}.",
            n=n,
            columns=columns,
        ),
        "unknown": message(
            "Left out {n:,} word that the model does not know, in {columns}.",
            "Left out {n:,} words that the model does not know, in {columns}.",
            n=n,
            columns=columns,
        ),
    }
    return notes[kind]


@dataclass(frozen=True, eq=False)
class Scored:
    """A second file with the model's answers."""

    frame: pd.DataFrame  # the file's rows, then the prediction, each class's probability, and any remarks
    notes: list[str]
    predictions: Predictions | None  # if some row has a class that the model knows
    given: pd.DataFrame  # the file's rows alone
    matched: dict[Name, Name]  # each training column that the file has, and its name there
    log_proba: Floats
    column_notes: list[str]  # the first of `notes`: those that hold for any rows under these column names
    findings: Findings  # what the others count
    census: Census  # to compare with training

    @property
    def answers(self) -> pd.DataFrame:
        """The columns that were added."""
        return self.frame.iloc[:, _dense(self.given).shape[1] :]


def score_table(
    model: Classifier,
    frame: pd.DataFrame,
    target: Name = None,
    class_edges: Floats | None = None,
    threshold: tuple[Any, float] | None = None,
    costs: Costs | None = None,
    ranges: Ranges | None = None,
    always_remark: bool = False,
    weights: Floats | None = None,
) -> Scored:
    """Predict each row of a frame, which is best read with `read_table(..., like=)`.

    With `costs`, the prediction is the class of least expected cost. Otherwise, with threshold=(class, p), that class
    is predicted where its probability is at least p. `ranges`, from the training table's rules, brings a note on
    values far outside them. What is not given comes from the model's `usage_`. The column of remarks is added only if
    there is one, unless `always_remark` is set. The rows' `weights` count in the census and the predictions.

    >>> from nbcore import NaiveBayes, load_example
    >>> X, y = load_example("tennis")
    >>> score_table(NaiveBayes(alpha=0).fit(X, y), X[:1]).answers.round(4).to_dict("records")
    [{'prediction': 'No', 'p(No)': 0.7954, 'p(Yes)': 0.2046}]
    """
    classes = model.classes_.tolist()
    usage = model.usage_.changed(classes, None, None if costs else threshold, costs, class_edges)
    if target is None:
        target = getattr(model, "target_", "class")
    if ranges is None:
        ranges = usage.rules.ranges if usage.rules else {}
    found = match_columns(model.columns_, target, list(frame.columns))
    column_notes = _column_notes(model, frame, target, found)
    rows, cells = read_features(model, frame, found, ranges)
    joint = model.joint_log_likelihood(rows)
    log_proba = normalise(joint, model.prior)
    decisions = usage.decide(log_proba, classes)
    added = {"prediction": pd.Series(model.classes_).array.take(decisions)}
    added |= {f"p({name})": np.exp(log_proba[:, k]) for k, name in enumerate(classes)}
    if usage.costs:
        added["expected cost"] = usage.costs.expected(log_proba)[np.arange(len(frame)), decisions]
    tied: Flags = (leaders(log_proba).sum(axis=1) > 1) & (usage.threshold is None and usage.costs is None)
    remarks = np.where(ruled_out(joint), 2, tied)
    if always_remark or remarks.any():
        added["remark"] = pd.array(list(map(str, REMARKS)), "str").take(remarks)
    _plain, ties, impossible = np.bincount(remarks, minlength=3).tolist()
    findings = Findings(len(frame), cells, ties, impossible)
    predictions, truth = None, np.full(len(frame), -1)
    weights = weights_of(frame, usage, weights)
    if weights is not None and not ((weights >= 0).all() and weights.any()):  # no frequencies, so each row counts once
        weights = None
    if target in found:
        truth, on_classes = _truth(frame[found[target]], classes, usage, decisions)
        findings += on_classes
        if findings.scored:
            cut = checked_threshold(classes, usage.threshold) if usage.threshold else None
            told = findings.score_notes()
            predictions = Predictions(classes, log_proba, truth, np.zeros_like(truth), told, cut, weights, usage.costs)
    notes = [*column_notes, *findings.notes()]
    census = Census.of(model, rows, found, decisions, truth, np.ones(len(frame)) if weights is None else weights)
    return Scored(_beside(frame, added), notes, predictions, frame, found, log_proba, column_notes, findings, census)


def _names(names: Any) -> str:
    return listed(map(quoted, names))


def _column_notes(model: Classifier, frame: pd.DataFrame, target: Name, found: Mapping[Name, Name]) -> list[str]:
    needed = used_columns(model)
    if not found.keys() & set(needed or model.columns_):
        raise InputError(
            message(
                "The file has none of the model's columns, which are {names}. Put those names in its first row.",
                names=_names(needed or model.columns_),
            )
        )
    notes: list[str] = []
    renamed = [message("{old} as {new}", old=quoted(old), new=quoted(new)) for new, old in found.items() if old != new]
    if renamed:
        notes.append(message("Read {changes}.", changes=listed(renamed)))
    if missing := [name for name in needed if name not in found]:
        notes.append(
            message(
                "The file lacks {n:,} column, taken as blank: {names}.",
                "The file lacks {n:,} columns, taken as blank: {names}.",
                n=len(missing),
                names=_names(missing),
            )
        )
    used = {found.get(name) for name in [*needed, target]}
    if unused := [name for name in frame.columns if name not in used]:
        notes.append(
            message(
                "The model does not use {n:,} column: {names}.",
                "The model does not use {n:,} columns: {names}.",
                n=len(unused),
                names=_names(unused),
            )
        )
    return notes


def _truth(column: pd.Series, classes: list[Any], usage: Usage, decisions: Ints) -> tuple[Ints, Findings]:
    """Each row's class, −1 if it has none that the model knows, and the counts of both."""
    coded = LabelEncoded.of(as_classes(column, usage))
    counts_as = np.array([*range(len(classes)), *map(classes.index, usage.merged.values()), -1])
    matched = counts_as[match_levels(coded, [*classes, *usage.merged])]
    truth = np.append(matched, -1)[coded.codes]
    sizes = coded.sizes()
    return truth, Findings(
        unlabelled=len(column) - int(sizes.sum()),
        labelled=int(sizes.sum()),
        right=int(np.count_nonzero(truth == decisions)),
        unknown_classes=Counter({coded.values[i]: int(sizes[i]) for i in np.flatnonzero(matched < 0)}),
    )


def free_suffix(added: Collection[str], taken: Collection[Name]) -> str:
    """For the names of new columns. If one is taken they all get the same number, to be read as a set.

    >>> free_suffix(["prediction", "p(a)"], ["x"]), free_suffix(["prediction", "p(a)"], ["prediction"])
    ('', ' 2')
    """
    suffix, n = "", 1
    while any(name + suffix in taken for name in added):
        suffix = f" {(n := n + 1)}"
    return suffix


def _dense(frame: pd.DataFrame) -> pd.DataFrame:
    """Without sparse columns, whose zeros would fill a disk if they were written out."""
    return frame.loc[:, [not isinstance(dtype, pd.SparseDtype) for dtype in frame.dtypes]]


def _beside(frame: pd.DataFrame, added: dict[str, Any]) -> pd.DataFrame:
    """The new columns after the file's own."""
    suffix = free_suffix(added, frame.columns)
    return pd.concat([_dense(frame), pd.DataFrame(added, index=frame.index).add_suffix(suffix)], axis=1)
