"""What naive Bayes and logistic regression both need of an encoder."""

from collections.abc import Sequence
from typing import Any, Protocol

import numpy as np
import pandas as pd

from nbcore.coded.rows import Rows
from nbcore.utils.arrays import Matrix, Name, as_objects

TERM_FIELDS = pd.Index(["column", "term", "label", "role"])


class Encoder(Protocol):
    """What is learnt about a block of columns before any counting."""

    @property
    def columns(self) -> Sequence[Name]: ...

    def terms(self) -> pd.DataFrame:
        """One row for each column of `design`; see `describe_terms`."""

    def design(self, rows: Rows) -> Matrix:
        """φ(x), rows × terms. A missing value takes the training mean."""


def describe_terms(column: Any, term: Sequence[Any], label: Sequence[str], role: str) -> pd.DataFrame:
    """Terms of a linear form: the column each comes from, its name in `weights()`, its name in words, and its role.

    Roles: "switch" (0 or 1), "level" (one of a set of indicators), "count", "number" and "square".
    """
    # Left as objects: inferring types takes ten times as long, and each of 10,000 columns may make a call.
    cells = np.empty((len(term), len(TERM_FIELDS)), object)
    for i, values in enumerate((column, term, label)):
        cells[:, i] = as_objects(values)
    cells[:, -1] = role
    return pd.DataFrame(cells, columns=TERM_FIELDS, dtype=object, copy=False)
