"""A model as nodes and arrows or as a line for each factor, and a table of numbers as shaded cells."""

from typing import Any

import altair as alt

from nblab.charts.style import ACCENT, GREY, INK, Look, Palette, band, either, once, picking

CLASS_RADIUS = 13
# Where the parts of a factor's line stand, in hundredths of the width.
LINE_CELLS = ((0, 14), (28, 42))
LINE_STEPS = (60, 88)


def network(look: Look, pick: bool = False, radius: float = 11) -> Any:
    """rows, the nodes: _x, _y in [0, 1] with y downwards, _symbol, _text, _class, _off, _picked, _key.

    arrows: _x, _y, _x2, _y2, _strong, and _tail, _head: the gap left at each end, in radii.
    """
    x = alt.X("_x:Q", scale=alt.Scale(domain=[0, 1]))
    y = alt.Y("_y:Q", scale=alt.Scale(domain=[0, 1], reverse=True))
    r, big = look.size(radius), look.size(CLASS_RADIUS)
    turn = "atan2(scale('y', datum._y2) - scale('y', datum._y), scale('x', datum._x2) - scale('x', datum._x))"

    def back(distance: float, end: str, x: str = "xOffset", y: str = "yOffset") -> dict[str, Any]:
        return {
            x: alt.expr(f"{-distance} * datum.{end} * cos({turn})"),
            y: alt.expr(f"{-distance} * datum.{end} * sin({turn})"),
        }

    arrows = look.on("arrows").encode(color=either(alt.ColorValue, "_strong", "#E0527A", GREY))
    shafts = arrows.mark_rule(**back(-r, "_tail"), **back(r + 4, "_head", "x2Offset", "y2Offset")).encode(
        x=x,
        y=y,
        x2=alt.X2("_x2:Q"),
        y2=alt.Y2("_y2:Q"),
        strokeWidth=either(alt.StrokeWidthValue, "_strong", look.size(2.2), look.size(r / 11)),
    )
    heads = (
        arrows.mark_point(
            shape="triangle-right",
            filled=True,
            opacity=1,
            size=r * 6,
            angle=alt.expr(f"{turn} * 180 / PI"),
            **back(r + 4, "_head"),
        )
        .encode(x=alt.X("_x2:Q"), y=alt.Y("_y2:Q"))
        .transform_filter("datum._head")
    )
    nodes = look.on().encode(x=x, y=y, opacity=either(alt.OpacityValue, "_off", 0.35, 1))
    discs = nodes.mark_point(fill=ACCENT, stroke=ACCENT, cursor="pointer" if pick else "default")
    discs = discs.encode(
        size=either(alt.SizeValue, "_class", 4 * big**2, 4 * r**2),
        fillOpacity=either(alt.FillOpacityValue, "_picked", 0.6, 0.12),
        strokeWidth=either(alt.StrokeWidthValue, "_class", 3, 1.2),
    )
    offset: dict[str, Any] = {
        "align": alt.expr("datum._class ? 'right' : 'left'"),  # the class's name stays clear of its arrows
        "dx": alt.expr(f"datum._class ? 4 : {r + 5}"),
        "dy": alt.expr(f"datum._class ? {-big - 10} : 0"),
    }
    return alt.layer(
        shafts,
        heads,
        discs.add_params(picking()) if pick else discs,
        nodes.mark_text(color=INK, fontSize=big).encode(text=alt.Text("_symbol:N")),
        nodes.mark_text(fontSize=look.size(13), **offset).encode(text=alt.Text("_text:N")),
    ).configure_axis(disable=True)


def heat(
    look: Look, x: str | None, y: str | None, tilted: bool = False, pick: bool = False, small: bool = False
) -> Any:
    """rows: _label (across), _row (down), _shade in [0, 1], _text, and for picking _key and _picked."""
    type_size: dict[str, Any] = {"labelFontSize": 10} if small else {}
    across = band(alt.X, title=x, padding=0.04, labelAngle=-50 if tilted else 0, **type_size)
    base = look.on().encode(x=across, y=band(alt.Y, "_row", y, padding=0.04, **type_size))
    opacity = alt.FillOpacity("_shade:Q", scale=alt.Scale(domain=[0, 1], range=[0.06, 0.85]), legend=None)
    cells = base.mark_rect(fill=ACCENT, stroke=INK, strokeWidth=0, cursor="pointer" if pick else "default")
    cells = cells.encode(fillOpacity=opacity)
    if pick:
        outline = either(alt.StrokeWidthValue, "_picked", 2.5, 0)
        cells = cells.encode(strokeWidth=outline).add_params(picking())
    numbers = (
        base.mark_text(fontSize=look.size(13)).encode(text=alt.Text("_text:N")).transform_filter("datum._text != ''")
    )
    return alt.layer(cells, numbers)


def whole_model(look: Look, palette: Palette, zero: float) -> Any:
    """A line for each factor, with its two probabilities and its step in the sum.

    rows: _label, _class, _start, _end, _text. cells: the same, and _full. heads: _x, _text.
    """
    scale = alt.Scale(domain=[0, 100])

    def x(field: str) -> Any:
        return alt.X(f"{field}:Q", scale=scale, axis=None)

    steps = look.on().encode(y=band(alt.Y, padding=0.45))
    cells = look.on("cells").encode(y=band(alt.Y, padding=0.45))
    text = alt.Text("_text:N")
    # The heads name the classes, so it needs no legend.
    colour = alt.Color(
        "_class:N", scale=alt.Scale(domain=list(palette.names), range=list(palette.colours)), legend=None
    )
    return alt.layer(
        once().mark_rule(color=GREY).encode(x=alt.XDatum(zero, scale=scale, axis=None)),
        cells.mark_bar(color=GREY, opacity=0.15).encode(x=x("_start"), x2="_full:Q"),
        cells.mark_bar().encode(x=x("_start"), x2="_end:Q", color=colour),
        cells.mark_text(align="left", dx=5).encode(x=x("_full"), text=text),
        steps.mark_bar(height=4).encode(x=x("_start"), x2="_end:Q", color=colour),
        steps.mark_point(filled=True, opacity=1, size=70).encode(
            x=x("_end"), shape=alt.Shape("_head:N", scale=None), color=colour
        ),
        steps.mark_text(align="right").encode(x=alt.XDatum(100, scale=scale, axis=None), text=text),
        look.on("heads").mark_text(align="left", fontWeight="bold", dy=-8).encode(x=x("_x"), y=alt.value(0), text=text),
    )
