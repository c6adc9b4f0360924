"""The rows that a model reads, whatever form they came in."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any, NamedTuple

import narwhals as nw
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from scipy import sparse

from nbcore.coded.tokens import Documents, Splitter, count_words
from nbcore.errors import InputError
from nbcore.messages import message, quoted
from nbcore.utils.arrays import FAR, Floats, Ints, Name, blocks, spans
from nbcore.utils.progress import check_cancelled

LARGEST = 1e300  # beyond it, a column's sum or range can overflow
HEAD = 4000  # rows
WIDE = 100  # columns, from which numbers are kept as one array: a call to NumPy for each would cost more than its work
MAX_STACKED_CELLS = 8_000_000  # cells of that array, which is a copy
SPARSE = "nbcore.sparse"  # in a frame's attrs: its sparse columns are to be taken as one sparse matrix


@dataclass(frozen=True, eq=False)
class LabelEncoded:
    """A column as positions in its sorted distinct values; −1 is missing. The class column carries the row weights too.

    >>> coded = LabelEncoded.of(pd.Series(["b", None, "a"]))
    >>> coded.codes.tolist(), coded.values
    ([1, -1, 0], ['a', 'b'])
    """

    codes: Ints
    values: list[Any]
    weights: Floats | None = None  # how many times each row counts; None is once
    groups: Ints | None = None  # rows with the same number are held out together in tuning, but for −1

    @classmethod
    def of(cls, column: pd.Series) -> "LabelEncoded":
        """A column's distinct values in order, and each row's place among them."""
        try:
            codes, distinct = _factorised(column)
        except (TypeError, pa.ArrowNotImplementedError):
            nested = message(
                "Column {column} holds lists or tables; keep one value in each cell.",
                column=quoted(column.name),
            )
            raise InputError(nested) from None
        values = [_plain(value) for value in distinct]
        order = sorted(range(len(values)), key=lambda i: _sort_key(values[i]))
        rank = np.append(np.argsort(order), -1).astype(np.min_scalar_type(-len(values) - 1))
        return cls(rank.take(codes), [values[i] for i in order])

    def __getitem__(self, rows: Any) -> "LabelEncoded":
        weights, groups = (None if by_row is None else by_row[rows] for by_row in (self.weights, self.groups))
        return LabelEncoded(self.codes[rows], self.values, weights, groups)

    def __len__(self) -> int:
        return len(self.codes)

    def sizes(self) -> Ints:
        """How often each value occurs."""
        size = len(self.values) + 1
        if len(self) <= HEAD:
            return np.bincount(self.codes + np.intp(1), minlength=size)[1:]
        parts = (np.bincount(self.codes[span] + np.intp(1), minlength=size) for span in spans(len(self), 1))
        return sum(parts, np.zeros(size, int))[1:]

    def totals(self) -> Floats:
        """The weight of each value's rows."""
        if self.weights is None:
            return self.sizes().astype(float)
        return np.bincount(self.codes + np.intp(1), self.weights, len(self.values) + 1)[1:].astype(float)

    def compact(self) -> "LabelEncoded":
        """The same column without the values that none of these rows has."""
        seen = self.sizes() > 0
        if seen.all():
            return self
        codes = np.append(seen.cumsum() - 1, -1)[self.codes]
        return replace(self, codes=codes, values=[self.values[i] for i in np.flatnonzero(seen)])


def _factorised(column: pd.Series) -> tuple[Ints, list[Any]]:
    """Codes, and the values in order of appearance."""
    if not isinstance(column.array, pd.arrays.ArrowStringArray):
        codes, distinct = pd.factorize(column.array)
        return codes, distinct.tolist()
    strings = pa.array(column.array)
    if len(strings) > 10 * HEAD:
        # Looking strings up is quicker than collecting them, and the first rows usually show every level.
        seen = pc.unique(strings[:HEAD]).drop_null()
        if len(seen) < HEAD // 10 and (codes := pc.index_in(strings, seen)).null_count == strings.null_count:
            return _with_missing(codes), seen.to_pylist()
    coded = strings.dictionary_encode()
    coded = coded.combine_chunks() if isinstance(coded, pa.ChunkedArray) else coded
    return _with_missing(coded.indices), coded.dictionary.to_pylist()


def _with_missing(codes: pa.Array) -> Ints:
    return (codes.fill_null(-1) if codes.null_count else codes).to_numpy()


def _plain(value: Any) -> Any:
    """A missing value turns whole numbers into floats; as levels, 1.0 is 1."""
    value = value.item() if isinstance(value, np.generic) else value
    return int(value) if isinstance(value, float) and value.is_integer() and abs(value) < 2**53 else value


def _sort_key(value: Any) -> tuple[bool, Any]:
    return (False, value) if isinstance(value, Real) else (True, str(value))


class _Stack(NamedTuple):
    """A wide table's numeric columns as one array, (columns, rows), and each one's place in it."""

    numbers: Floats
    place: dict[Name, int]

    @classmethod
    def of(cls, frame: pd.DataFrame) -> "_Stack":
        if len(frame) == 1:  # as from `Rows.one`, whose cells have no types
            cells = frame.to_numpy(dtype=object)[0]
            at = np.flatnonzero([cell is None or type(cell) in (int, float) for cell in cells])
            at = at[[not abs(cell or 0) > LARGEST for cell in cells[at]]]
            numbers = cells[at].astype(float)[:, None]
        else:
            at = np.flatnonzero([isinstance(dtype, np.dtype) and dtype.kind in "iuf" for dtype in frame.dtypes])
            numeric = frame if len(at) == frame.shape[1] else frame.iloc[:, at]
            numbers = np.ascontiguousarray(numeric.to_numpy(dtype=float).T)
        return cls(numbers, {name: i for i, name in enumerate(frame.columns[at].tolist())})


class Rows:
    """A table whose columns are each converted once, on demand. `take` shares that work between folds.

    >>> Rows.of(pd.DataFrame({"x": [1.5, 2.5, 4]})).take(np.array([2, 0])).numbers("x").tolist()
    [4.0, 1.5]
    """

    classes: LabelEncoded | None = None  # see `labelled`

    def __init__(self, source: Any, names: Sequence[Name], origin: "tuple[Rows, Ints] | None" = None) -> None:
        self._source = source
        self._origin = origin
        self.names = names.tolist() if isinstance(names, pd.Index) else list(names)
        self._views: dict[Hashable, Any] = {}
        self.is_sparse = sparse.issparse(source)

    @classmethod
    def of(cls, X: Any, names: Sequence[Name] | None = None) -> "Rows":
        """Wrap a DataFrame, array or sparse matrix. Columns without names of their own take `names`, in order."""
        if isinstance(X, Rows):
            return X
        X = _native(X)
        if X.ndim != 2:
            shape = message(
                "Reshape your data: X must be a table of rows and columns, such as a DataFrame or a 2-D array.",
            )
            raise InputError(shape)
        kinds = {dtype.kind for dtype in X.dtypes} if isinstance(X, pd.DataFrame) else {X.dtype.kind}
        if "c" in kinds:
            raise InputError(message("Complex data not supported; give the real and imaginary parts a column each."))
        source = sparse.csr_array(X) if sparse.issparse(X) else pd.DataFrame(X, copy=False)
        by_position = names is not None and list(names) == list(range(len(names)))
        if isinstance(X, pd.DataFrame) and not (by_position and not X.columns.isin(names).any()):
            if X.columns.has_duplicates:
                name = quoted(X.columns[X.columns.duplicated()][0])
                raise InputError(message("Two columns are named {column}; rename one.", column=name))
            if X.attrs.get(SPARSE) and _are_sparse(X) and (names is None or pd.Index(names).isin(X.columns).all()):
                return cls(sparse.csr_array(X.sparse.to_coo()), X.columns)
            return cls(X, X.columns)
        if names is not None and len(names) != source.shape[1]:
            width = message(
                "X has {given} features, but nbcore is expecting {fitted} features as input, as in fitting.",
                given=source.shape[1],
                fitted=len(names),
            )
            raise InputError(width)
        names = range(source.shape[1]) if names is None else names
        return cls(source if sparse.issparse(source) else source.set_axis(names, axis=1), names)

    @classmethod
    def one(cls, row: "Mapping[Name, Any] | Rows", names: Sequence[Name]) -> "Rows":
        """A single row; the columns that it does not name are missing values."""
        if isinstance(row, Rows):
            return row
        if not isinstance(row, Mapping | pd.Series):
            raise InputError(
                message(
                    "The row must map column names to values, as in {example}.",
                    example="{'outlook': 'sunny'}",
                )
            )
        cells = np.fromiter((row.get(name) for name in names), object, len(names))
        return cls(pd.DataFrame(cells[None], columns=names, dtype=object), names)

    def __len__(self) -> int:
        return len(self._origin[1]) if self._origin else self._source.shape[0]

    def take(self, rows: Ints) -> "Rows":
        """The rows at these positions."""
        return Rows(self._source, self.names, (self, rows))

    def labelled(self, y: LabelEncoded) -> "Rows":
        """The same rows, knowing their classes and weights, for the encoders that learn from those."""
        rows = copy(self)  # which shares the views
        rows.classes = y
        return rows

    @property
    def weights(self) -> Floats | None:
        """How many times each row counts while an encoder learns; None is once."""
        return None if self.classes is None else self.classes.weights

    def _view(self, key: Hashable, convert: Callable[["Rows"], Any]) -> Any:
        if key not in self._views:
            check_cancelled()
            origin = self._origin
            self._views[key] = origin[0]._view(key, convert)[origin[1]] if origin else convert(self)
        return self._views[key]

    def remembered(self, key: Hashable, work: Callable[[], Any]) -> Any:
        """Something that is found from these very rows, worked out once."""
        if key not in self._views:
            self._views[key] = work()
        return self._views[key]

    @property
    def _stack(self) -> _Stack | None:
        return self.remembered("stack", self._stack_up)

    def _stack_up(self) -> _Stack | None:
        if self.is_sparse or len(self.names) < WIDE or len(self) * len(self.names) > MAX_STACKED_CELLS:
            return None
        if not self._origin:
            return _Stack.of(self._source)
        origin, positions = self._origin
        if whole := origin._stack:
            return _Stack(whole.numbers.take(positions, axis=1), whole.place)
        while origin._origin:
            origin, outer = origin._origin
            positions = outer[positions]
        return _Stack.of(self._source.take(positions))

    def stacked(self, names: Sequence[Name]) -> Floats | None:
        """These `unchecked` columns as one array, (columns, rows), if the table is wide and all are numeric."""
        stack = self._stack
        if stack is None:
            return None
        at = [stack.place.get(name, -1) for name in names]
        if -1 in at:
            return None
        return stack.numbers if at == list(range(len(stack.numbers))) else stack.numbers[at]

    def has_numbers(self, name: Name) -> bool:
        """Whether the column is known to be numeric without a look at it."""
        stack = self._stack
        return self.is_sparse or (stack is not None and len(self) > 1 and name in stack.place)

    @property
    def attrs(self) -> Mapping[Hashable, Any]:
        """Those of the frame that the rows came from."""
        return {} if self.is_sparse else self._source.attrs

    def series(self, name: Name) -> pd.Series:
        """A column as it was given."""
        check_cancelled()
        if self._origin:
            return self._origin[0].series(name).iloc[self._origin[1]]
        if self.is_sparse:
            columns = self._view("by column", lambda rows: rows._source.tocsc())
            at = self.remembered("index", lambda: pd.Index(self.names, tupleize_cols=False)).get_loc(name)
            return pd.Series(columns[:, at : at + 1].toarray().ravel(), name=name)
        return self.remembered(("series", name), lambda: self._column(name))

    def _column(self, name: Name) -> pd.Series:
        if name not in self._source.columns:
            raise InputError(
                message(
                    "Column {column} is missing; add it, with empty cells if its values are not known.",
                    column=quoted(name),
                )
            )
        return self._source[name]

    def numbers(self, name: Name) -> NDArray[Any]:
        """The column as numbers, with NaN for missing values."""
        if (stack := self._stack) and name in stack.place:
            return _finite(stack.numbers[stack.place[name]], name)
        return self._view(("numbers", name), lambda rows: _finite(rows.unchecked(name), name))

    def unchecked(self, name: Name) -> NDArray[Any]:
        """The same, perhaps with infinities: for callers that would notice one in a pass that they make anyway."""
        if (stack := self._stack) and name in stack.place:
            return stack.numbers[stack.place[name]]
        return self._view(("unchecked", name), lambda rows: _numbers(rows.series(name)))

    def coded(self, name: Name) -> LabelEncoded:
        """A column as levels."""
        return self._view(("coded", name), lambda rows: rows._code(name))

    def _code(self, name: Name) -> LabelEncoded:
        if len(self) == 1 and len(self.names) >= WIDE and not self.is_sparse:  # a query, which needs no Series
            cells = self.remembered(
                "cells", lambda: dict(zip(self.names, self._source.to_numpy(object)[0], strict=True))
            )
            if type(cell := cells.get(name)) is str:
                return LabelEncoded(np.zeros(1, np.int8), [cell])
        return LabelEncoded.of(self.series(name))

    def documents(self, name: Name, splitter: Splitter) -> Documents:
        """A column as counts of words."""
        return self._view(("words", name, splitter), lambda rows: rows._count_words(name, splitter))

    def _count_words(self, name: Name, splitter: Splitter) -> Documents:
        return count_words(self.series(name), splitter)

    def counts(self, names: Sequence[Name]) -> sparse.csr_array:
        """These columns as one sparse block, with 0 for missing values."""
        return self._view(("counts", self._key(names)), lambda rows: rows._block(names, 0))

    def signed(self, names: Sequence[Name]) -> sparse.csr_array:
        """The same, where negative numbers are welcome."""
        return self._view(("signed", self._key(names)), lambda rows: rows._block(names, -FAR))

    def _key(self, names: Sequence[Name]) -> Hashable:
        """None stands for all the columns, whose names can be too many to hash on every call."""
        return None if list(names) == self.names else tuple(names)

    def _block(self, names: Sequence[Name], least: float) -> sparse.csr_array:
        if self.is_sparse:
            whole = list(names) == self.names
            block = (self._source if whole else self._source[:, pd.Index(self.names).get_indexer(names)]).astype(float)
        elif (stack := self.stacked(names)) is not None and not np.isinf(stack).any():
            block = sparse.csr_array(stack.T)
        else:
            parts = [sparse.csr_array(part.T) for _, part in blocks([self.numbers(name) for name in names])]
            block = sparse.vstack(parts or [sparse.csr_array((0, len(names)))], format="csr")
        block.sum_duplicates()
        block.data[np.isnan(block.data)] = 0
        block.eliminate_zeros()
        if (bad := np.flatnonzero((block.data < least) | (block.data > FAR))).size:
            name, value = names[block.indices[bad[0]]], block.data[bad[0]]
            no_count = message(
                "Column {column} holds {value:g}, which is no count; model it as gaussian or binned.",
                column=quoted(name),
                value=float(value),
            )
            raise InputError(no_count)
        return block


def _native(X: Any) -> Any:
    """Any library's frame as pandas', with its column names; anything else as an array."""
    if isinstance(X, pd.DataFrame | np.ndarray) or sparse.issparse(X):
        return X
    frame = nw.from_native(X, pass_through=True)
    if isinstance(frame, nw.LazyFrame):
        frame = frame.collect()
    if isinstance(frame, nw.DataFrame):
        return frame.to_pandas()
    return np.asarray(X) if hasattr(X, "__array__") else np.array(X, dtype=object)


def _are_sparse(frame: pd.DataFrame) -> bool:
    return frame.shape[1] > 0 and all(isinstance(dtype, pd.SparseDtype) for dtype in frame.dtypes)


def _numbers(column: pd.Series) -> NDArray[Any]:
    if isinstance(column.dtype, np.dtype) and column.dtype.kind in "iu":
        return column.to_numpy()
    return column.to_numpy(dtype=float, na_value=np.nan) if column.dtype.kind in "biuf" else _parsed(column)


def _finite(x: NDArray[Any], name: Name) -> NDArray[Any]:
    # A finite sum of squares clears a column in one quick pass.
    if x.dtype.kind == "f" and not np.vdot(x, x) < np.inf and (huge := x[np.abs(x) > LARGEST]).size:
        if np.isinf(huge[0]):
            fault = message(
                "Column {column} holds an infinite number; replace it, or leave it empty.",
                column=quoted(name),
            )
        else:
            fault = message(
                "Column {column} holds {value:g}, which is too large to compute with; replace it, or leave it empty.",
                column=quoted(name),
                value=float(huge[0]),
            )
        raise InputError(fault)
    return x


def _parsed(column: pd.Series) -> Floats:
    cells = column.astype(object).where(column.notna(), np.nan).to_numpy()
    values = np.empty(len(cells))
    for i, cell in enumerate(cells):
        try:
            values[i] = float(cell)
        except (ValueError, TypeError, OverflowError):
            fault = message(
                "Column {column} holds {cell}, which is not a number; correct it, or model the column as categorical.",
                column=quoted(column.name),
                cell=quoted(cell),
            )
            raise InputError(fault) from None
    return values
