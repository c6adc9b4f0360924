"""Colours, sizes and the encodings that all charts share."""

import json
import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import altair as alt

from nbcore.messages import message
from nblab.language import translate

# Okabe and Ito's colours, with a darker yellow, then three of Paul Tol's that also show on a dark page.
COLOURS = ("#1F7FC0", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#B5A800", "#AA4499", "#44AA99", "#A6761D")
SHAPES = (
    *("circle", "square", "triangle-up", "diamond", "cross", "triangle-down", "triangle-right", "triangle-left"),
    "M0,-1.1L.3,-.35L1.05,-.35L.45,.15L.65,.9L0,.45L-.65,.9L-.45,.15L-1.05,-.35L-.3,-.35Z",
    "M-1,-.4H1V.4H-1Z",
    "circle",
)
GLYPHS = "●■▲◆✚▼▶◀★▬●"
DASHES = ((1, 0), (7, 4), (2, 3), (9, 3, 2, 3))
MAX_COLOURS = len(COLOURS)
OTHERS = message("(other classes)")
GREY, ACCENT, INK = "#8B8F9A", "#7565D6", "currentColor"  # ink is the page's text colour, in either theme
# Pixels that a legend's line takes, and a byte of a name; a Chinese character has three.
LEGEND_SYMBOL = 38
LEGEND_BYTE = 5.6
# Vega's parser takes these for code even in quotes: its one keyword, and the members of every JavaScript object.
VEGA_KEYWORDS = {
    *("if", "constructor", "hasOwnProperty", "isPrototypeOf", "propertyIsEnumerable", "toLocaleString", "toString"),
    *("valueOf", "__proto__", "__defineGetter__", "__defineSetter__", "__lookupGetter__", "__lookupSetter__"),
}


@dataclass(frozen=True)
class Palette:
    """The colour, shape and glyph of each series, by its name."""

    names: tuple[str, ...]
    colours: tuple[str, ...]
    shapes: tuple[str, ...] = SHAPES
    glyphs: str = GLYPHS

    @classmethod
    def of_classes(cls, names: Sequence[str], others: bool = False) -> "Palette":
        """The classes' colours, and with `others` grey for the rest."""
        size = len(names)
        shapes, glyphs = (*SHAPES[:size], "circle"), GLYPHS[:size] + "●"
        if others:
            return cls((*names, translate(OTHERS)), (*COLOURS[:size], GREY), shapes, glyphs)
        return cls(tuple(names), COLOURS[:size], shapes, glyphs)

    def only(self, names: Iterable[str]) -> "Palette":
        """These series alone, each as it looked before."""
        kept = [self.names.index(name) for name in dict.fromkeys(names)]
        names, colours, shapes = (tuple(part[i] for i in kept) for part in (self.names, self.colours, self.shapes))
        return Palette(names, colours, shapes, "".join(self.glyphs[i] for i in kept))

    @property
    def domain(self) -> list[str]:
        """The names as a chart's frames have them."""
        return list(map(as_text, self.names))

    def colour_of(self, name: str) -> str:
        """The colour of one series."""
        return self.colours[self.names.index(name)]

    def _channel(self, channel: Any, outputs: Sequence[Any], legend: bool, field: str = "_series") -> Any:
        scale = alt.Scale(domain=self.domain, range=[outputs[i % len(outputs)] for i in range(len(self.names))])
        columns = 0 if sum(len(name) + 4 for name in self.names) < 64 else 3
        strokes: dict[str, Any] = (
            {"symbolType": "stroke", "symbolSize": 500, "symbolStrokeWidth": 2.5} if field != "_series" else {}
        )
        return channel(
            f"{field}:N", scale=scale, legend=alt.Legend(title=None, columns=columns, **strokes) if legend else None
        )

    def colour(self, legend: bool = False) -> Any:
        """The encoding of `_series` by colour."""
        return self._channel(alt.Color, self.colours, legend)

    def stroke(self, field: str, legend: bool = False) -> Any:
        """Channels on one field share a legend, so one that must stay out of it reads a field of its own."""
        return self._channel(alt.Stroke, self.colours, legend, field)

    def shape(self, legend: bool = False) -> Any:
        """The encoding of `_series` by shape."""
        return self._channel(alt.Shape, self.shapes, legend)

    def dash(self, field: str, legend: bool = False) -> Any:
        """The encoding of a field by dashes."""
        return self._channel(alt.StrokeDash, [list(dash) for dash in DASHES], legend, field)


@dataclass(frozen=True)
class Look:
    """All that a chart's spec depends on, beside its own arguments."""

    tips: tuple[tuple[str, tuple[str, ...]], ...]  # each frame's tooltip fields
    projector: bool
    height: int
    caption: str
    language: str

    def size(self, normal: float) -> float:
        """A size, which is larger on the projector."""
        return normal * (1.35 if self.projector else 1)

    def on(self, frame: str = "rows") -> alt.Chart:
        """A chart over one of the frames, with its tooltip."""
        chart, fields = alt.Chart(alt.NamedData(frame)), dict(self.tips)[frame]
        # The cells are text already. Vega-Lite's own formatting would be interpreted for each of them, on every redraw.
        pairs = ", ".join(f"{name}: datum[{name}]" for name in map(json.dumps, fields))
        return chart.encode(tooltip=alt.TooltipValue(alt.expr(f"{{{pairs}}}"))) if fields else chart


def as_text(text: Any) -> Any:
    """A name for a chart. A space, which Vega trims before it draws, keeps it from being taken for code.

    >>> as_text("if"), as_text("petal")
    ('if ', 'petal')
    """
    return f"{text} " if text in VEGA_KEYWORDS else text


def stacked_if_narrow(look: Look, palette: Palette) -> Any:
    """A legend's columns: one, where the names would not fit on a line."""
    needed = sum(LEGEND_SYMBOL + look.size(LEGEND_BYTE) * len(name.encode()) for name in palette.names)
    return alt.expr(f"width < {needed:.0f} ? 1 : {len(palette.names)}")


def finish(chart: Any, look: Look) -> Any:
    """Give a chart its height and type sizes, in place: `properties` would copy and validate every layer."""
    small, large = look.size(12), look.size(13)
    axis = {"labelFontSize": small, "titleFontSize": large, "titlePadding": 6, "labelPadding": 4, "labelLimit": 400}
    inked = {"labelColor": INK, "titleColor": INK}
    legend = {"labelFontSize": large, "orient": "top", "labelLimit": 300, "offset": 6, "padding": 0, "symbolOpacity": 1}
    config = {
        "axis": axis | inked | {"titleFontWeight": "normal", "titleLimit": 600},
        "legend": legend | inked | {"symbolSize": look.size(110), "symbolStrokeWidth": 0},
        "title": {"anchor": "start", "fontSize": look.size(15), "color": INK, "offset": 6},
        "mark": {"aria": False},  # it would read out the drawn fields; the chart has a name, and its table a download
        "view": {"stroke": None},
        "bar": {"discreteBandSize": {"band": 1}},
        "text": {"fontSize": small, "color": INK},
        "line": {"strokeWidth": look.size(look.size(2.2))},
    }
    if chart.config is not alt.Undefined:
        config |= chart.config.to_dict(validate=False)
    chart.config = config
    chart.height = look.height
    chart.padding = {"top": 4, "right": 8, "bottom": 2, "left": 2}
    if look.caption:
        chart.title = as_text(look.caption)
    return chart


def show_legend(chart: Any) -> None:
    """Turn on the legend of the series, for a chart that leaves the page whose legend it shared."""
    layers = getattr(chart, "layer", None) or [chart]
    encodings = [layer.encoding for layer in layers if getattr(layer, "encoding", alt.Undefined) is not alt.Undefined]
    channels = [encoding[name] for encoding in encodings for name in ("color", "shape", "stroke", "strokeDash")]
    series = [channel for channel in channels if getattr(channel, "shorthand", None) in ("_series:N", "_line:N")]
    if any(channel["legend"] is not None for channel in series if channel["scale"] is not alt.Undefined):
        return
    for channel in series:
        if channel.shorthand == "_series:N" and len(channel["scale"]["domain"]) > 1:
            channel["legend"] = alt.Legend(title=None, columns=5)


def keyed(labels: Iterable[Any], width: int = 26) -> list[str]:
    """Labels for `band`: wrapped onto two lines, behind a key that keeps them distinct and in this order."""
    texts = [str(translate(text)) for text in labels]
    order = {text: i for i, text in enumerate(dict.fromkeys(texts))}
    return [f"{order[text]:04d}{_wrapped(text, width)}" for text in texts]


def keyed_apart(labels: Iterable[Any], width: int = 26) -> list[str]:
    """As `keyed`, but two labels that read alike get a band each."""
    return [f"{i:04d}{key[4:]}" for i, key in enumerate(keyed(labels, width))]


def _wrapped(text: str, width: int) -> str:
    if len(text) <= width:
        return text
    lines = textwrap.wrap(text, max(width, min(len(text) // 2 + 6, width + 12)))
    kept = "\n".join(lines[:2])
    return f"{kept}…" if len(lines) > 2 else kept


def band(channel: Any, field: str = "_label", title: str | None = None, padding: float = 0.2, **axis: Any) -> Any:
    """An axis of `keyed` labels."""
    labels: dict[str, Any] = {
        "labelExpr": r"split(slice(datum.label, 4), '\n')",
        "labelOverlap": False,
        "grid": False,
        "labelPadding": 8,
        "labelFlush": False,
    }
    if channel is alt.Y:  # centre a label of two lines on its band
        labels["labelOffset"] = alt.expr(r"indexof(datum.value, '\n') < 0 ? 0 : -6")
    scale = alt.Scale(paddingInner=padding, paddingOuter=padding / 2)
    return channel(f"{field}:O", scale=scale, axis=alt.Axis(title=as_text(title), ticks=False, **labels | axis))


def measure(channel: Any, field: str, title: str | None, axis: dict[str, Any] | None = None, **scale: Any) -> Any:
    """A numeric axis. The title goes on the axis, where it is not taken for a field."""
    axis = {"tickCount": 5, **(axis or {})}
    return channel(f"{field}:Q", scale=alt.Scale(**scale), axis=alt.Axis(title=as_text(title), **axis))


def picking() -> Any:
    """A click on a mark reports its `_key`."""
    return alt.selection_point(name="pick", fields=["_key"], toggle=False)


def two_ways(left: str, middle: str, right: str) -> str:
    """The title of an axis whose two sides favour two classes."""
    return f"← {left}\u2003{middle}\u2003{right} →"


def once() -> alt.Chart:
    """A chart that draws its mark a single time, for a line that depends on no data."""
    return alt.Chart(alt.sequence(0, 1))


def either(channel: Any, field: str, yes: Any, no: Any) -> Any:
    """One of two values, by a flag of the row. Given a channel's own class, Altair need not search its schema."""
    return channel(no, condition={"test": f"datum.{field}", "value": yes})
