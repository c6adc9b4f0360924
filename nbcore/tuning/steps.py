"""The steps of tuning, and the sentence that says what each did to a table."""

from dataclasses import dataclass

import numpy as np

from nbcore.factors import FAMILY_LABELS
from nbcore.messages import Message, listed, message, quoted
from nbcore.settings import Settings
from nbcore.utils.arrays import Floats, Name

TITLES = {
    "plain": message("The plain model"),
    "families": message("Choose how to read each column"),
    "smoothing": message("Tune the smoothing"),
    "weights": message("Weigh the columns"),
    "pairs": message("Join pairs of columns"),
}
STEPS = tuple(TITLES)
ALIKE = 0.9  # the correlation of two columns' evidence from which they say nearly the same
MAX_COMPARED_COLUMNS = 60  # columns


@dataclass(frozen=True, eq=False)
class Step:
    """One step of a fitted `TunedNaiveBayes`.

    >>> step = plain(Settings())
    >>> step.id, step.title, step.changed
    ('plain', 'The plain model', False)
    """

    id: str
    note: Message  # what it did to this table
    changed: bool
    settings: Settings  # of an ordinary NaiveBayes that is the model after this step

    @property
    def title(self) -> Message:
        """Its name, which is the same for every table."""
        return TITLES[self.id]


def plain(settings: Settings) -> Step:
    """Where tuning starts."""
    note = message("Each column is counted alone, and all count in full.")
    return Step("plain", note, False, settings)


def families(before: Settings, after: Settings) -> Step:
    """What changed in how the columns are read."""
    moved = [name for name, family in after.families.items() if family != before.families[name]]
    binned = [name for name, family in after.families.items() if family == "binned"]
    cut = [name for name in binned if name in moved or after.bins_of(name) != before.bins_of(name)]
    with_missing_level = [name for name in after.gap_levels or () if name not in (before.gap_levels or ())]
    notes = []
    if cut:
        notes.append(
            message(
                "{columns} is now cut into bins of its own.",
                "{columns} are now cut into bins of their own.",
                n=len(cut),
                columns=_named(cut),
            )
        )
    for family in dict.fromkeys(after.families[name] for name in moved if name not in cut):
        names = [name for name in moved if after.families[name] == family]
        notes.append(
            message(
                "{columns} is now read as {family}.",
                "{columns} are now read as {family}.",
                n=len(names),
                columns=_named(names),
                family=FAMILY_LABELS[family],
            )
        )
    if with_missing_level:
        notes.append(message("A missing value in {columns} now counts as a value.", columns=_named(with_missing_level)))
    notes += [
        said for (name, value), said in _SWITCHED.items() if getattr(before, name) != getattr(after, name) == value
    ]
    if not notes:
        return Step(
            "families",
            message("No column predicts clearly better when it is read another way."),
            False,
            before,
        )
    return Step("families", _joined(notes), True, after)


_SWITCHED = {
    ("shared_variance", True): message("The classes now share one variance in each Gaussian column."),
    ("shared_variance", False): message("Each class now has its own variance in each Gaussian column."),
    ("tfidf", True): message("Counts are now scaled by TF-IDF."),
    ("tfidf", False): message("Counts are no longer scaled by TF-IDF."),
    ("word_pairs", True): message("Pairs of neighbouring words now count too."),
    ("word_pairs", False): message("Pairs of neighbouring words no longer count."),
}


def smoothing(before: Settings, after: Settings) -> Step:
    """What changed in α."""
    if after.alpha == before.alpha:
        note = message("α stays at {alpha:g}: no other value predicts clearly better.", alpha=after.alpha)
    elif after.alpha < before.alpha:
        note = message(
            "α falls from {before:g} to {after:g}, so small counts are trusted more.",
            before=before.alpha,
            after=after.alpha,
        )
    else:
        note = message(
            "α rises from {before:g} to {after:g}, so small counts are trusted less.",
            before=before.alpha,
            after=after.alpha,
        )
    return Step("smoothing", note, after.alpha != before.alpha, after)


def weights(settings: Settings, found: dict[tuple[Name, ...], float], lines: Floats) -> Step:
    """What the weights say: `found` has each line's columns and weight."""
    if not found:
        return Step("weights", message("The model has no column to weigh."), False, settings)
    values = np.array(list(found.values()))
    if not values.any():
        note = message("No column predicts held-out rows clearly better than the prior, so every weight is 0.")
        return Step("weights", note, True, settings)
    groups = list(found)
    notes = []
    twins = _most_alike(lines, values)
    if twins is not None and all(len(groups[i]) == 1 for i in twins):
        first, second = twins
        alike = message(
            "{first} and {second} say nearly the same thing, "
            "and now count {first_weight:.2f} and {second_weight:.2f} times.",
            first=quoted(groups[first][0]),
            second=quoted(groups[second][0]),
            first_weight=float(values[first]),
            second_weight=float(values[second]),
        )
        notes.append(alike)
    dropped = [name for columns, weight in found.items() if not weight for name in columns]
    if dropped:
        notes.append(
            message(
                "{columns} adds too little to the others, and is dropped.",
                "{columns} add too little to the others, and are dropped.",
                n=len(dropped),
                columns=_named(dropped),
            )
        )
    kept = values[values > 0]
    if len(kept) == 1:
        notes.append(
            message(
                "The evidence of {columns} now counts {weight:.2g} times.",
                columns=_named(list(groups[values.argmax()])),
                weight=float(kept[0]),
            )
        )
    else:
        notes.append(
            message(
                "The columns that stay count from {low:.2g} to {high:.2g} times.",
                low=float(kept.min()),
                high=float(kept.max()),
            )
        )
    return Step("weights", _joined(notes), True, settings)


def _most_alike(lines: Floats, values: Floats) -> tuple[int, int] | None:
    """The two lines that agree most, if they nearly agree and their weights make up for it."""
    strongest = np.sort(np.argsort([-line.var(axis=0).sum() for line in lines])[:MAX_COMPARED_COLUMNS])
    evidence = lines[strongest, :, :2000]
    evidence = evidence - evidence.mean(axis=1, keepdims=True)
    flat = (evidence - evidence.mean(axis=2, keepdims=True)).reshape(len(strongest), -1)
    flat /= np.maximum(np.linalg.norm(flat, axis=1, keepdims=True), 1e-12)
    together = np.add.outer(values[strongest], values[strongest])
    alike = np.triu(flat @ flat.T, 1) * ((together > 0) & (together < 1.5))
    i, j = np.unravel_index(alike.argmax(), alike.shape)
    return (int(strongest[i]), int(strongest[j])) if alike[i, j] >= ALIKE else None


def pairs(settings: Settings) -> Step:
    """Which pairs were joined."""
    if not settings.pairs:
        return Step(
            "pairs",
            message("No two columns were found to say clearly more together than apart."),
            False,
            settings,
        )
    first, second = next(iter(settings.pairs))
    note = message(
        "{first} and {second} say more together than apart, so the pair gets a factor of its own.",
        "{n:,} pairs of columns, such as {first} and {second}, say more together than apart, so each gets a factor.",
        n=len(settings.pairs),
        first=quoted(first),
        second=quoted(second),
    )
    return Step("pairs", note, True, settings)


def _named(columns: list[Name]) -> str:
    return listed(map(quoted, columns), 3)


def _joined(sentences: list[Message]) -> Message:
    """Whole sentences, one after another."""
    joined = sentences[0]
    for sentence in sentences[1:]:
        joined = message("{first} {second}", first=joined, second=sentence)
    return joined
