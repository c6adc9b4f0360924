"""Rows as points on two axes, with the shading and lines of a classifier; and arrays as pictures."""

import json
from base64 import b64encode
from collections.abc import Sequence
from io import BytesIO
from typing import Any, NamedTuple

import altair as alt
import numpy as np
from PIL import Image, ImageColor

from nblab.charts.style import ACCENT, GREY, INK, Look, Palette, as_text, band, measure, stacked_if_narrow


class Side(NamedTuple):
    """One axis of a plane."""

    title: str
    limits: tuple[float, float] | None = None
    labels: tuple[str, ...] = ()  # of the cells at 0, 1, 2, …

    def encode(self, channel: Any) -> Any:
        """As Altair's X or Y."""
        axis: dict[str, Any] = {"grid": False}
        if self.labels:
            tilted = channel is alt.X and sum(len(label) + 2 for label in self.labels) > 44
            labels = json.dumps(list(map(as_text, self.labels)))
            axis |= {"values": list(range(len(self.labels))), "labelExpr": f"{labels}[datum.value]"}
            axis |= {"labelOverlap": False, "labelFlush": False, "labelAngle": -40 * tilted, "labelLimit": 160}
            axis |= {"tickCount": len(self.labels)}
        scale = {"domain": list(self.limits), "nice": False} if self.limits else {}
        return measure(channel, "_x" if channel is alt.X else "_y", self.title, axis, zero=False, **scale)


def plane(look: Look, palette: Palette, x: Side, y: Side, models: Palette | None = None) -> Any:
    """rows: _x, _y, _series, _size, and _text on a grid. Optional frames:

    shade (_picture); cells (_x, _x2, _y, _y2, _text); lines (_x, _y, _line, _order, _model); guides (_x, _x2, _y, _y2);
    soft (_x, _y, _colour, _size): rows without a class, beside which the others are outlined.
    """
    frames, layers = dict(look.tips), []
    place = {"x": x.encode(alt.X), "y": y.encode(alt.Y)}
    ends = {"x2": alt.X2("_x2:Q"), "y2": alt.Y2("_y2:Q")}
    if "shade" in frames:
        box = {"x": alt.XValue(0), "y": alt.YValue(0), "x2": alt.X2Value("width"), "y2": alt.Y2Value("height")}
        image = look.on("shade").mark_image(aspect=False, smooth=not (x.labels or y.labels))
        layers.append(image.encode(url=alt.Url("_picture:N"), **box))
    if "cells" in frames:
        cells = look.on("cells").encode(**place)
        layers.append(cells.mark_rect(fill="transparent", stroke=GREY, strokeWidth=0.5).encode(**ends))
        layers.append(cells.mark_text(align="left", baseline="bottom", dx=4, dy=-3).encode(text=alt.Text("_text:N")))
    if "guides" in frames:
        layers.append(look.on("guides").mark_rule(color=GREY, strokeDash=[4, 3]).encode(**place, **ends))
    size = alt.Size("_size:Q", scale=alt.Scale(domain=[0, 1], range=[0, look.size(look.size(1))]), legend=None)
    outline: dict[str, Any] = {}
    if "soft" in frames:
        soft = look.on("soft").mark_point(filled=True, opacity=1, fillOpacity=0.8, clip=True)
        layers.append(soft.encode(fill=alt.Fill("_colour:N", scale=None), size=size, **place))
        outline = {"stroke": INK, "strokeWidth": look.size(1.5)}
    # The browser gives each mark whose whole opacity is below 1 a layer of its own.
    marks = look.on().mark_point(filled=True, opacity=1, fillOpacity=0.9, clip=bool(x.limits), **outline)
    layers.append(marks.encode(color=palette.colour(), shape=palette.shape(), size=size, **place))
    if "cells" in frames:
        around = 16 if "soft" in frames else 0
        lift = alt.expr(f"-sqrt(datum._size) * {look.size(0.55)} - {7 + around}")
        layers.append(look.on().mark_text(dy=lift).encode(text=alt.Text("_text:N"), **place))
    if "lines" in frames:
        lines = look.on("lines").encode(detail=alt.Detail("_line:N"), order=alt.Order("_order:Q"), **place)
        if models:
            strokes = {"stroke": models.stroke("_model", True), "strokeDash": models.dash("_model", True)}
            for channel in strokes.values():
                channel["legend"]["columns"] = stacked_if_narrow(look, models)
            layers.append(lines.mark_line(clip=True, strokeWidth=look.size(3)).encode(**strokes))
        else:
            layers.append(lines.mark_line(color=INK, clip=True))
    return alt.layer(*layers)


def picture(colours: Any, opacity: Any) -> str:
    """A data URL from (height, width, 3) colours and (height, width) opacities in [0, 1], top row first."""
    alpha = np.clip(opacity, 0, 1)[..., None] * 255
    pixels = np.concatenate([np.broadcast_to(colours, (*alpha.shape[:2], 3)), alpha], axis=2)
    file = BytesIO()
    Image.fromarray(pixels.round().astype(np.uint8)).save(file, "PNG", compress_level=1)
    return f"data:image/png;base64,{b64encode(file.getvalue()).decode()}"


def rgb(colours: Sequence[str]) -> Any:
    return np.array([ImageColor.getrgb(colour) for colour in colours])


def tinted(values: Any, positive: str = ACCENT, negative: str = ACCENT, top: float | None = None) -> str:
    """The larger a value, the stronger its colour. Infinite values get the full colour, and undefined ones none."""
    top = top or np.abs(values[np.isfinite(values)]).max(initial=0) or 1
    return picture(rgb([positive, negative])[(values < 0).astype(int)], np.nan_to_num(np.abs(values) / top, posinf=1))


def strip(look: Look) -> Any:
    """rows: _label, _row, _picture: a row of pictures for each _row."""
    side = alt.expr("min(bandwidth('x'), bandwidth('y'))")
    marks = look.on().mark_image(width=side, height=side, smooth=False)
    return marks.encode(
        x=band(alt.X, padding=0.08, labelAngle=0), y=band(alt.Y, "_row", padding=0.08), url=alt.Url("_picture:N")
    )


def triangle(look: Look) -> Any:
    """rows: _x, _y, _text, _align, _dy: the marked points. corners: the same, for the levels. shade: _picture."""
    x, y = alt.X("_x:Q").scale(domain=[0, 1]), alt.Y("_y:Q").scale(domain=[0, 1])
    box = {"x": alt.XDatum(0), "x2": alt.X2Datum(1), "y": alt.YDatum(1), "y2": alt.Y2Datum(0)}
    corners, marks = look.on("corners").encode(x=x, y=y), look.on().encode(x=x, y=y)
    text: dict[str, Any] = {"align": alt.expr("datum._align"), "dy": alt.expr("datum._dy")}
    return alt.layer(
        look.on("shade").mark_image(aspect=False).encode(url=alt.Url("_picture:N"), **box),
        corners.mark_line(color=INK, opacity=0.5, strokeWidth=1, interpolate="linear-closed"),
        corners.mark_text(fontWeight="bold", **text).encode(text=alt.Text("_text:N")),
        marks.mark_point(color=INK, filled=True, opacity=1, size=look.size(40)),
        marks.mark_text(**text).encode(text=alt.Text("_text:N")),
    ).configure_axis(disable=True)
