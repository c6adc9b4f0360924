"""The row to classify, and its worked solution."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import isfinite
from typing import Any

from nbcore import NaiveBayes
from nbcore.coded.rows import Rows
from nbcore.factors.plan import used_columns
from nbcore.inspection.features import Feature, count_columns
from nbcore.inspection.solution import Solution
from nblab.state.links.choices import Changes, Choices
from nblab.state.study.cache import cached_property, frozen
from nblab.state.study.held_out import HeldOut
from nblab.state.study.model_kinds import ModelKind
from nblab.state.study.models import Models

MAX_CELLS_IN_LINK = 64


@dataclass(frozen=True, eq=False)
class Query:
    """A row of the table or the example's own query, with the cells that the visitor changed."""

    choices: Choices
    models: Models

    @cached_property
    def row(self) -> int | None:
        """The row that it starts from, counted from 1. Without one or a query, a visitor's table uses its first."""
        if self.models.data.has_row(self.choices["row"]):
            return self.choices["row"]
        first = int(self.models.data.visible[0]) + 1
        return first if self.choices["query"] is None and not self.models.source.example else None

    @cached_property
    def typed(self) -> dict[str, Any]:
        """The cells of the `query` parameter that can be used. None is a blank."""
        return _tidy(self.choices["query"] or {}, self.models.naive_counts)

    @cached_property
    def cells(self) -> dict[str, Any]:
        """The whole query, without its blanks."""
        start: Mapping[str, Any] = {}
        if self.row:
            start = self.models.data.row(self.row)
        elif self.choices["query"] is None and self.models.source.example:
            start = self.models.source.example.query
        cells = _tidy(start, self.models.naive_counts) | self.typed
        return {name: cell for name, cell in cells.items() if cell is not None}

    @cached_property
    def as_rows(self) -> Rows:
        """As a table of one row. It is kept, because converting its cells takes longer than classifying them."""
        data = self.models.data
        key = self.models.naive_counts, self.row, frozen(self.choices["query"])  # far shorter than a wide row's cells
        return data.memo.get(Rows.one, key, lambda: Rows.one(self.cells, data.rows.names))

    @property
    def can_be_held(self) -> bool:
        """Whether it starts from a row that the cross-validated scores include."""
        data = self.models.data
        if self.row is None or self.row - 1 not in data.picked:
            return False
        return data.split.time is None or bool(data.folds(2, 0).fold[data.picked.searchsorted(self.row - 1)])

    @cached_property
    def is_held(self) -> bool:
        """Whether its fold's model answers it. That is not so if the fold holds a whole class."""
        if not (self.choices["held"] and self.can_be_held):
            return False
        return len(self.of_its_fold(self.models.kind).classes_) == len(self.models.data.y.values)

    def of_its_fold(self, kind: ModelKind) -> Any:
        """The model that was fitted without its row's fold."""
        assert self.row is not None
        return HeldOut(self.choices, self.models).without_row(kind, self.row)

    @cached_property
    def model(self) -> NaiveBayes:
        """The model that answers it: that of its fold, if it is held out."""
        return self.of_its_fold(self.models.kind) if self.is_held else self.models.fitted

    @cached_property
    def solution(self) -> Solution:
        """Its worked solution."""
        return Solution.of(self.model, self.as_rows)


def with_cells(query: Query, cells: Mapping[str, Any]) -> Changes:
    """The choices for a query with these cells changed. None is a blank.

    A short query stands alone; a long one is kept as a row and its changes, so that the address stays short.
    """
    used = set(used_columns(query.models.naive_counts))
    whole = {name: cell for name, cell in query.cells.items() if name in used}
    if query.row and (query.choices["row"] or len(whole) > MAX_CELLS_IN_LINK):
        return {"row": query.row, "query": (query.choices["query"] or {}) | dict(cells)}
    return {"query": {name: cell for name, cell in (whole | dict(cells)).items() if cell is not None}}


def _tidy(cells: Mapping[str, Any], model: NaiveBayes) -> dict[str, Any]:
    """The cells that the model can read, each as its column's type."""
    if not cells:
        return {}
    known = set(model.columns_)
    used = set(used_columns(model))
    counts = set(count_columns(model))  # of which a sparse table has too many to describe each
    tidy = {}
    for column, cell in cells.items():
        if column in used and cell is not None:
            value = _as_number(cell) if column in counts else _as_cell_of(Feature.of(model, column), cell)
            if value is not None:
                tidy[column] = value
        elif column in known:
            tidy[column] = cell
    return tidy


def _as_cell_of(feature: Feature, cell: Any) -> Any:
    if feature.is_text:
        return str(cell)
    if feature.levels is not None:
        return next((level for level in feature.levels if level == cell or str(level) == str(cell)), cell)
    return _as_number(cell)


def _as_number(cell: Any) -> float | None:
    try:
        number = float(cell)
    except (ValueError, TypeError):
        return None
    return number if isfinite(number) else None
