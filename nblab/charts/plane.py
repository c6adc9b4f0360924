"""Rows as points on two axes, with the shading and lines of a classifier."""

import json
from typing import Any, NamedTuple

import altair as alt

from nblab.charts.style import GREY, INK, Look, Palette, measure, stacked_if_narrow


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
            axis |= {"values": list(range(len(self.labels))), "labelExpr": f"{json.dumps(self.labels)}[datum.value]"}
            axis |= {"labelOverlap": False, "labelFlush": False, "labelAngle": -40 * tilted, "labelLimit": 160}
            axis |= {"tickCount": len(self.labels)}
        scale = {"domain": list(self.limits), "nice": False} if self.limits else {}
        return measure(channel, "_x" if channel is alt.X else "_y", self.title, axis, zero=False, **scale)


def plane(look: Look, palette: Palette, x: Side, y: Side, models: Palette | None = None) -> Any:
    """rows: _x, _y, _series, _size, and _text on a grid. Optional frames:

    shade (_picture); cells (_x, _x2, _y, _y2, _text); lines (_x, _y, _line, _order, _model); guides (_x, _x2, _y, _y2);
    earlier: more rows; soft (_x, _y, _colour, _size): rows without a class, beside which the others are outlined.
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
    for frame in ("earlier", "rows") if "earlier" in frames else ("rows",):
        # The browser gives each mark whose whole opacity is below 1 a layer of its own.
        marks = look.on(frame).mark_point(filled=True, opacity=1, fillOpacity=0.9, clip=bool(x.limits), **outline)
        layers.append(marks.encode(color=palette.colour(), shape=palette.shape(), size=size, **place))
    if "cells" in frames:
        lift = alt.expr(f"-sqrt(datum._size) * {look.size(0.55)} - 7")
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
