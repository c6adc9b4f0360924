"""Small things that many views need."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from nbcore import NaiveBayes
from nbcore.arrays import Floats
from nbcore.inspection.distributions import Entry, entries
from nbui import controls
from nbui.charts import pictures
from nbui.charts.style import keyed
from nbui.draw import draw
from nbui.lab import Lab

MAIN = 400  # the height of a main picture that still fits a 768-pixel screen


def tall(lab: Lab, bars: int, each: int = 19, extra: int = 50, least: int = 0) -> int:
    """The height that so many horizontal bars need."""
    return max(least, round((bars * each + extra) * (1.12 if lab["projector"] else 1)))


def of_shown(lab: Lab, frame: pd.DataFrame, classes: Sequence[int] | None = None) -> pd.DataFrame:
    """The rows of the classes in view, given a column `k` or `class`, with `class` as text and `_series`."""
    names = np.array(lab.names, dtype=object)[frame["k"]] if "k" in frame else frame["class"].map(str).to_numpy()
    kept = np.isin(names, [lab.names[k] for k in classes or lab.shown])
    columns = {name: column.to_numpy()[kept] for name, column in frame.items() if name not in ("k", "class")}
    series = [name if name in lab.palette.names else lab.palette.names[-1] for name in names[kept]]
    return pd.DataFrame({"class": names[kept], **columns, "_series": series})


def labelled_entries(lab: Lab, column: str, most: int) -> list[tuple[str, Entry]]:
    """A feature's commonest levels or most telling words, in the classes in view, each with its full name."""
    words = lab.words(column).index[:most].tolist() if lab.is_text(column) else []
    prefix = "" if lab.model.factor_of(column).bag else f"{column} = "
    found = entries(lab.model, column, lab.shown, words, most)
    return [(prefix + " | ".join(filter(None, [entry.name, entry.given])), entry) for entry in found]


def entry_columns(lab: Lab, found: Sequence[Entry]) -> dict[str, Any]:
    """What every chart of table entries has."""
    names = [lab.names[entry.k] for entry in found]
    numbers = {field: [getattr(entry, field) for entry in found] for field in ("count", "total", "u", "probability")}
    return {"class": names, **numbers, "_series": names}


def feature_picker(lab: Lab, options: Sequence[str] | None = None, column: str | None = None) -> None:
    """A feature and, if it is a text, one of its words."""
    column = column or lab.feature
    controls.select("feature", column, list(options or lab.features), width=240)
    if lab.is_text(column):
        controls.select("word", lab.word(column), lab.words(column).index.tolist(), width=170)


def image_shape(lab: Lab) -> tuple[int, int] | None:
    """Height and width, if the columns are the pixels of a picture."""
    shape = lab.source.example.image if lab.source.example else None
    return shape if shape and lab.target == lab.source.target else None


def picture_rows(title: str, rows: dict[str, list[tuple[str, str, Floats]]], each: int = 78) -> None:
    """Rows of small pictures, each given as its label, its data URL and its pixels."""
    flat = [(row, *entry) for row, across in rows.items() for entry in across]
    row, label, url, pixels = zip(*flat, strict=True)
    frame = pd.DataFrame(
        {"picture": row, "class": label, "_row": keyed(row, 16), "_label": keyed(label), "_picture": url}
    )

    def table() -> Any:
        return pd.concat(
            [frame[["picture", "class"]], pd.DataFrame([p.ravel() for p in pixels]).add_prefix("pixel ")], axis=1
        )

    draw(partial(pictures.strip), title, frame, each * len(rows) + 30, download=table)


def offer_counts(lab: Lab, columns: Sequence[str]) -> None:
    """A button that gives these columns the nearest families that count."""
    factors = {column: lab.model.factor_of(column) for column in columns}
    label = "Use plain counts" if any(factor.bag for factor in factors.values()) else "Cut into bins"
    controls.family_button(lab, label, {column: f.nearest_counted for column, f in factors.items()}, tfidf=False)


def pooled(model: NaiveBayes) -> list[str]:
    """The first few notes on features that a class never had."""
    return [text for text in model.notes_ if "pooled" in text][:3]


def has_variances(lab: Lab) -> bool:
    return any(factor.has_variance for factor in lab.star.counted.factors_)
