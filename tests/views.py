"""Reading and using the app's documents, without a screen."""

import re

import numpy as np
import pandas as pd

import nblab
from nblab.documents import Button, Control, Figure, Formula, Heading, Sentence, Table, Tabs
from nblab.documents.blocks import unmarked

# Levels with a zero count; three classes with missing values; text; many numbers; and what naive Bayes cannot learn.
CONTRASTING = ["tennis", "penguins", "china", "cancer", "xor"]


def words(document):
    """All that is written on a page, without markup."""
    parts = [block.text for block in document.find(Sentence | Heading)]
    parts += [cell for table in document.find(Table) for row in [table.head, *table.rows] for cell in row]
    return " ".join(unmarked(" ".join(parts)).split())


def show(page, data=None, **link):
    """A document with no NaN, no ∞ to draw and no empty chart."""
    document = nblab.show(page, data, **link)
    formulas = [block.latex for block in document.find(Formula)] + [block.formula for block in document.find(Sentence)]
    assert not re.search(r"\b(nan|inf)\b", " ".join([words(document), *formulas])), words(document)
    for figure in document.find(Figure):
        frames = {name: pd.DataFrame(columns) for name, columns in figure.columns().items()}
        assert len(frames["rows"]), f"{figure.title} is empty"
        for frame in frames.values():
            assert np.isfinite(frame.select_dtypes("number")).all().all(), f"{figure.title} would draw NaN or ∞"
    return document


def figure(document, title):
    return next(block for block in document.find(Figure) if block.title == title)


def control(document, label):
    """A control or a button, whose `change` says what using it does."""
    return next(block for block in document.find(Control | Button) if block.label == label)


def tabs_of(page, data=None):
    """The values of `view` that a page offers on some data; None stands for a page without tabs."""
    offered = [block for block in nblab.show(page, data).blocks if isinstance(block, Tabs) and block.param == "view"]
    return list(offered[0].options) if offered else [None]
