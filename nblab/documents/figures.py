"""A chart with its frames, and what stands for it in a file: an image, or a table that fits the paper."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache, lru_cache, partial
from pathlib import Path
from typing import Any, TypeAlias

import altair as alt
import numpy as np
import pandas as pd
import regex

from nbcore import InputError
from nbcore.messages import message
from nblab import formats
from nblab.charts.style import Look, as_text, finish, show_legend
from nblab.documents.blocks import Block, Blocks, DataTable, Table, aside, b, say
from nblab.documents.drawing import Converter
from nblab.language import _, language, use_language
from nblab.state.links.choices import Change

# A DataFrame, or just its columns by name: on a small chart, pandas would be most of the work.
Frame: TypeAlias = Any
PAGE_WIDTH = 640  # of a chart that has no screen to fill

IMAGE_SUFFIXES = ("svg", "png", "pdf")
SHARPNESS = 3  # pixels of a PNG to each pixel of the screen
MARGIN = 12
HAN = regex.compile(r"\p{Han}")
CHINESE_FONTS = "PingFang SC, Microsoft YaHei, Noto Sans CJK SC, sans-serif"  # or any font with the glyphs is taken
NO_FONT = message(
    "This computer has no Chinese font, so a PNG or PDF would show boxes. Save the figure as SVG, or install one, such "
    "as Noto Sans CJK, where the app runs and start it again.",
)
NOT_DRAWN = message(
    "The figure could not be drawn: the program that draws it ran out of memory or time. Save its numbers as CSV, or "
    "lift any limit on address space (ulimit -v) where the app runs.",
)
CONVERTER = Converter()
VEGA_LICENCES = Path(__file__).parent / "vega-licences.txt"

MAX_PRINTED_ROWS = 40
MAX_PRINTED_COLUMNS = 12
LONGEST_CELL = 120  # characters


@dataclass(frozen=True, eq=False)
class Figure(Block):
    """Columns of a frame that start with _ are drawn; the others are its tooltip, and by default its table.

    `chart` is a function of `nblab.charts` with its keywords. `title` names the figure in files and to screen readers.
    `more` holds the chart's other frames, and `on_pick` is given the fields of the mark that was clicked.
    """

    title: str
    chart: "partial[Any]"
    rows: Frame
    height: int
    more: Mapping[str, Frame] = field(default_factory=dict)
    caption: str = ""
    on_pick: Callable[[Mapping[str, Any]], Change] | None = None
    table: Callable[[], pd.DataFrame] | None = None
    language: str = field(default_factory=language)

    def frame(self) -> pd.DataFrame:
        """The numbers behind the picture."""
        with use_language(self.language):
            if self.table:
                return self.table()
            return pd.DataFrame({name: self.rows[name] for name in _tooltip(self.rows)})

    def columns(self) -> dict[str, dict[str, list[Any]]]:
        """Each frame's columns, with tooltips as text, since JavaScript would write NaN."""
        with use_language(self.language):
            return {name: _as_lists(frame) for name, frame in self._frames().items()}

    def spec(self, projector: bool = False) -> dict[str, Any]:
        """The Vega-Lite spec without its data. It is shared, so it must not be changed."""
        return _spec(self.chart.func, tuple(self.chart.keywords.items()), self._look(projector))

    def altair(self, width: int = PAGE_WIDTH) -> Any:
        """The whole chart, with its data, its title and its legend."""
        chart = _built(self.chart.func, self.chart.keywords, self._look(projector=False))
        chart.datasets = {name: _records(columns) for name, columns in self.columns().items()}
        chart.title = as_text(self.title)
        chart.width = width
        show_legend(chart)
        return chart

    def _frames(self) -> dict[str, Frame]:
        return {"rows": self.rows, **self.more}

    def _look(self, projector: bool) -> Look:
        tips = tuple((name, _tooltip(frame)) for name, frame in self._frames().items())
        return Look(tips, projector, self.height, self.caption, self.language)


@dataclass(frozen=True, eq=False)
class AltairFigure(Figure):
    """Any Altair chart, with its data in it. Its table is its first DataFrame.

    >>> chart = alt.Chart(pd.DataFrame({"n": [5, 9]})).mark_bar().encode(x="n")
    >>> AltairFigure("Rows", chart).columns()
    {'rows': {'n': [5, 9]}}
    """

    chart: Any
    rows: Frame = None
    height: int = 240  # unless the chart has its own, or is made of several

    def frame(self) -> pd.DataFrame:
        """The numbers behind the picture."""
        return pd.DataFrame(self.columns().get("rows"))

    def columns(self) -> dict[str, dict[str, list[Any]]]:
        """Each frame's columns."""
        return {
            name: {column: [record.get(column) for record in records] for column in (records[0] if records else ())}
            for name, records in self._whole(projector=False).get("datasets", {}).items()
        }

    def spec(self, projector: bool = False) -> dict[str, Any]:
        """The Vega-Lite spec without its data."""
        return {key: value for key, value in self._whole(projector).items() if key != "datasets"}

    def altair(self, width: int = PAGE_WIDTH) -> Any:
        """The whole chart, with its title."""
        chart = self._finished(projector=False)
        chart.title = as_text(self.title)
        if self._is_one_view and chart.width is alt.Undefined:
            chart.width = width
        return chart

    @property
    def _is_one_view(self) -> bool:
        return isinstance(self.chart, alt.Chart | alt.LayerChart)

    def _finished(self, projector: bool) -> Any:
        chart = finish(self.chart.copy(), Look((), projector, self.height, self.caption, self.language))
        if not self._is_one_view:
            chart.height = alt.Undefined
        elif self.chart.height is not alt.Undefined:
            chart.height = self.chart.height
        return chart

    def _whole(self, projector: bool) -> dict[str, Any]:
        """Altair names a frame by its content. Under fixed names the spec stays, and the browser swaps only data."""
        spec = self._finished(projector).to_dict(validate=False)
        text = json.dumps(spec)
        for place, name in enumerate(spec.get("datasets", ())):
            text = text.replace(json.dumps(name), f'"rows{place or ""}"')
        return json.loads(text)


def _tooltip(frame: Frame) -> tuple[str, ...]:
    return tuple(name for name in frame if not name.startswith("_"))


def _as_lists(frame: Frame) -> dict[str, list[Any]]:
    if isinstance(frame, pd.DataFrame):
        frame = dict(zip(frame.columns, frame.to_numpy(dtype=object).T, strict=True))
    columns = {}
    for name, cells in frame.items():
        cells = cells.tolist() if hasattr(cells, "tolist") else list(cells)
        columns[name] = cells if name.startswith("_") else [formats.cell(cell) for cell in cells]
    if "_series" in columns:
        columns["_series"] = list(map(as_text, columns["_series"]))
    return columns


def _records(columns: Mapping[str, list[Any]]) -> list[dict[str, Any]]:
    def plain(cell: Any) -> Any:
        return cell.item() if isinstance(cell, np.generic) else cell

    return [dict(zip(columns, map(plain, cells), strict=True)) for cells in zip(*columns.values(), strict=True)]


def _built(chart: Callable[..., Any], options: Mapping[str, Any], look: Look) -> Any:
    with use_language(look.language):
        return finish(chart(look, **options), look)


@lru_cache(maxsize=512)
def _spec(chart: Callable[..., Any], options: tuple[tuple[str, Any], ...], look: Look) -> dict[str, Any]:
    """Building an Altair chart costs far more than drawing it, and with the same spec the browser swaps only data."""
    return _built(chart, dict(options), look).to_dict(validate=False)


def _convert(function: str, *arguments: Any, **options: Any) -> Any:
    """Call a function of vl-convert."""
    try:
        return CONVERTER(function, *arguments, **options)
    except ChildProcessError as error:
        raise InputError(NOT_DRAWN) from error


def to_svg(figure: Figure, width: int = PAGE_WIDTH) -> str:
    """Its text stays text, which the viewer's own fonts draw."""
    spec = figure.altair(width).to_dict(validate=False) | {"padding": MARGIN, "background": "white"}
    if HAN.search(str(spec)):
        spec["config"]["font"] = CHINESE_FONTS
    return _convert("vegalite_to_svg", spec)


def to_image(figure: Figure, suffix: str) -> bytes:
    svg = to_svg(figure)
    if suffix == "svg":
        return svg.encode()
    if lacks_font(svg):
        raise InputError(NO_FONT)
    return _convert("svg_to_png", svg, scale=SHARPNESS) if suffix == "png" else _convert("svg_to_pdf", svg)


@cache
def vega_script() -> str:
    """JavaScript that defines `vegaEmbed`, for a file that draws its charts itself, under its authors' notices."""
    major, minor, _patch = alt.SCHEMA_VERSION.removeprefix("v").split(".")
    bundle = _convert("javascript_bundle", vl_version=f"{major}.{minor}")
    return f"/*!\n{VEGA_LICENCES.read_text('utf-8')}*/\n{bundle}"


def lacks_font(content: Any) -> bool:
    """Whether there is Chinese in a text or in JSON, and no font to draw it with."""
    text = content if isinstance(content, str) else json.dumps(content, ensure_ascii=False, default=str)
    return bool(HAN.search(text)) and not _has_chinese_font()


@cache
def _has_chinese_font() -> bool:
    """Without one, two characters come out as the same box."""
    picture = '<svg xmlns="http://www.w3.org/2000/svg" width="20" height="20"><text y="16" font-family="sans-serif">{}</text></svg>'  # noqa: E501
    return _convert("svg_to_png", picture.format("朴")) != _convert("svg_to_png", picture.format("素"))


def as_table(block: DataTable | Figure) -> Blocks:
    """Its title and the start of its numbers."""
    frame = block.frame()
    start = frame.iloc[:MAX_PRINTED_ROWS, :MAX_PRINTED_COLUMNS].astype(object)
    if isinstance(block, DataTable):  # there NaN is a missing value; in a figure it is an undefined result
        start = start.where(start.notna(), None)
    yield say(b(block.title))
    if start.size:
        rows = [[formats.cut(formats.cell(cell), LONGEST_CELL) for cell in row] for row in start.to_numpy()]
        yield Table(list(start.columns), rows)
    rows_left, columns_left = frame.shape[0] - start.shape[0], frame.shape[1] - start.shape[1]
    if rows_left or columns_left:
        yield aside(
            rows_left and _("{n:,} more row is not shown.", "{n:,} more rows are not shown.", n=rows_left),
            columns_left and _("{n:,} more column is not shown.", "{n:,} more columns are not shown.", n=columns_left),
        )
