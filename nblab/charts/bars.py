"""Bars: horizontal ones with a group for each label, and a class's answers."""

from typing import Any

import altair as alt
import numpy as np

from nblab import formats
from nblab.charts.style import ACCENT, COLOURS, GREY, INK, Look, Palette, band, either, measure, once, stacked_if_narrow

TRUE = COLOURS[2]
# Vega still puts a tick at a half where the axis ends at 1, and would label it 1.
WHOLE = {"tickMinStep": 1, "format": "d", "tickCount": 3, "labelExpr": "datum.value % 1 ? '' : datum.label"}


def _grouped(look: Look, palette: Palette, grouped: bool) -> tuple[alt.Chart, alt.Chart]:
    """The base of the bars and their numbers, and that of the trimmings, which are quicker without tooltips."""
    place: dict[str, Any] = {"y": band(alt.Y)}
    if grouped:
        place["yOffset"] = alt.YOffset("_series:N", scale=alt.Scale(domain=palette.domain, paddingInner=0.1))
    return look.on().encode(**place), alt.Chart(alt.NamedData("rows")).encode(**place)


def _beside(chart: alt.Chart, field: str, align: Any = "left", dx: Any = 9, dy: Any = 0) -> alt.Chart:
    return chart.mark_text(align=align, dx=dx, dy=dy).encode(x=alt.X(f"{field}:Q"), text=alt.Text("_text:N"))


def _shapes(chart: alt.Chart, x: Any, palette: Palette, legend: bool = False, **mark: Any) -> alt.Chart:
    points = chart.mark_point(filled=True, opacity=1, **mark)
    return points.encode(x=x, color=palette.colour(legend), shape=palette.shape(legend))


def amounts(
    look: Look,
    palette: Palette,
    axis: str | None,
    grouped: bool = True,
    top: float | None = None,
    legend: bool = False,
    whole: bool = False,
) -> Any:
    """rows: _label, _series, _value, _text. The class's shape stands at each bar's foot, so a zero shows too."""
    base, trim = _grouped(look, palette, grouped)
    x = measure(alt.X, "_value", axis, WHOLE if whole else None, domain=[0, top] if top else alt.Undefined)
    return alt.layer(
        base.mark_bar(opacity=0.75).encode(x=x, color=palette.colour(legend)),
        _shapes(trim, alt.XDatum(0), palette, legend, size=look.size(60)),
        _beside(base, "_value"),
    )


def sums(look: Look, palette: Palette, axis: str | None, grouped: bool = True) -> Any:
    """rows: _label, _series, _u, _value, _text: a grey bar for u, and the count stacked on it up to û."""
    base, trim = _grouped(look, palette, grouped)
    return alt.layer(
        base.mark_bar(color=GREY, opacity=0.55).encode(x=measure(alt.X, "_u", axis)),
        base.mark_bar().encode(x=alt.X("_u:Q"), x2=alt.X2("_value:Q"), color=palette.colour()),
        _shapes(trim, alt.X("_value:Q"), palette, size=look.size(40), xOffset=8),
        _beside(base, "_value", dx=16),
    )


def signed_rows(
    value: Any, start: Any = 0.0, low: Any = np.nan, high: Any = np.nan, reach: Any = (0,)
) -> dict[str, Any]:
    """The drawn columns of `signed`, for bars from `start` of length `value`.

    An infinite bar runs past all finite ones and ends in an arrow; an undefined one has only its label.
    """
    value, start, low, high = np.broadcast_arrays(
        *(np.asarray(part, dtype=float) for part in (value, start, low, high))
    )
    value = formats.tidy_zero(value)
    ends = np.concatenate([start, start + value, low, high, [0, *reach]])
    edge = 1.25 * np.abs(ends[np.isfinite(ends)]).max() or 1.0
    end = np.where(np.isnan(value), start, np.clip(start + value, -edge, edge))
    drawn = np.isfinite(value) & (high > low)
    low, high = (np.where(drawn, np.clip(side, -edge, edge), end) for side in (low, high))
    left = value < 0
    least, most = min(low.min(), end.min(), start.min(), *reach, 0), max(high.max(), end.max(), start.max(), *reach, 0)
    room = (most - least) or 1
    return {
        "_start": start,
        "_end": end,
        "_low": low,
        "_high": high,
        "_lifted": drawn,
        # Room for the number beyond the bar's end, so that it never runs into the axis labels.
        "_least": np.full(len(end), min(least, min(end[left].min(initial=np.inf), min(reach) or np.inf) - 0.3 * room)),
        "_most": np.full(len(end), most),
        "_left": left,
        "_infinite": np.isinf(value),
        "_text": [formats.number(x, 3, sign=True) for x in value],
    }


def signed(look: Look, palette: Palette, axis: str | None, grouped: bool = True, legend: bool = True) -> Any:
    """rows: _label, _series and `signed_rows`. Weights with their intervals, or the steps of a waterfall."""
    (base, trim), colour = _grouped(look, palette, grouped), palette.colour(legend)
    # A domain of its own, since Vega warns when it has to measure a layer that a filter has emptied.
    x = measure(
        alt.X, "_start", axis, nice=False, domain=[alt.expr(f"data('rows')[0].{end}") for end in ("_least", "_most")]
    )
    faint = either(alt.OpacityValue, "_infinite", 0.55, 1)
    arrows = base.transform_filter("datum._infinite").encode(angle=either(alt.AngleValue, "_left", 180, 0))
    whiskers = base.transform_filter("datum._lifted").encode(x=alt.X("_low:Q"), x2=alt.X2("_high:Q"))
    lift = f"datum._lifted ? {-look.size(6)} : 0"  # clear of the interval's line
    gap = "(datum._left ? -1 : 1) * (datum._infinite ? 16 : 4)"
    return alt.layer(
        base.mark_bar().encode(x=x, x2=alt.X2("_end:Q"), color=colour, opacity=faint),
        arrows.mark_point(filled=True, opacity=1, size=look.size(520), shape="triangle-right").encode(
            x=alt.X("_end:Q"), color=colour
        ),
        whiskers.mark_rule(color=INK, opacity=0.6, strokeWidth=look.size(1.2)),
        *[_shapes(trim, alt.X("_start:Q"), palette, legend, size=look.size(50))] * grouped,
        _beside(base, "_end", alt.expr("datum._left ? 'right' : 'left'"), alt.expr(gap), alt.expr(lift)),
        once().mark_rule(color=INK, opacity=0.5).encode(x=alt.XDatum(0)),
    )


def ledger(look: Look, palette: Palette, axis: str, legend: bool = True, grouped: bool = True) -> Any:
    """rows: _label, _series and `ledger_rows`. Signed bars with whiskers; the numbers stand in a column beside them."""
    base, trim = _grouped(look, palette, grouped)
    colour = palette.colour(legend)
    domain = [alt.expr(f"data('rows')[0].{end}") for end in ("_least", "_most")]
    x = measure(alt.X, "_start", axis, nice=False, domain=domain)
    arrows = base.transform_filter("datum._infinite").encode(angle=either(alt.AngleValue, "_left", 180, 0))
    arrows = arrows.mark_point(filled=True, opacity=1, size=look.size(300), shape="triangle-right")
    whiskers = base.transform_filter("datum._high > datum._low").encode(x=alt.X("_low:Q"), x2=alt.X2("_high:Q"))
    faint = either(alt.OpacityValue, "_infinite", 0.55, 0.9)
    numbers = base.mark_text(x=alt.expr("width"), dx=look.size(26), align="left")
    shapes = _shapes(trim, alt.XValue("width"), palette, legend, size=look.size(50), xOffset=look.size(17))
    if legend:
        for channel in (colour, shapes.encoding.color, shapes.encoding.shape):
            channel["legend"]["columns"] = stacked_if_narrow(look, palette)
    layers = [
        base.mark_bar().encode(x=x, x2=alt.X2("_end:Q"), color=colour, opacity=faint),
        arrows.encode(x=alt.X("_end:Q"), color=colour),
        whiskers.mark_rule(color=INK, opacity=0.7, strokeWidth=look.size(1.2)),
        once().mark_rule(color=INK, opacity=0.5).encode(x=alt.XDatum(0)),
        numbers.encode(text=alt.Text("_text:N")),
        shapes,
    ]
    return alt.layer(*layers)


def ledger_rows(value: Any, low: Any = np.nan, high: Any = np.nan, reach: Any = (0,)) -> dict[str, Any]:
    """The drawn columns of `ledger`. Its numbers are outside the plot, so they need no room within it."""
    rows = signed_rows(value, 0, low, high, reach)
    least = min(rows["_low"].min(), rows["_end"].min(), *reach, 0)
    most = rows["_most"][0] if rows["_most"][0] > least else least + 1
    margin = 0.03 * (most - least)
    return rows | {"_least": np.full(len(value), least - margin), "_most": np.full(len(value), most + margin)}


def guesses(look: Look, axis: str, counted: str, revealed: bool) -> Any:
    """rows: _from, _to, _count. Once it is revealed, truth: _value, _text."""
    x = measure(alt.X, "_from", axis, {"tickCount": 10, "grid": False}, zero=False, nice=False)
    bars = look.on().mark_rect(color=ACCENT, stroke="white", strokeWidth=0.5)
    bars = bars.encode(x=x, x2=alt.X2("_to:Q"), y=measure(alt.Y, "_count", counted, WHOLE), y2=alt.Y2Datum(0))
    if not revealed:
        return bars
    truth = look.on("truth").encode(x=alt.X("_value:Q"))
    label = truth.mark_text(baseline="bottom", dy=-4, fontWeight="bold", fontSize=look.size(14))
    return alt.layer(
        bars,
        truth.mark_rule(color=TRUE, strokeWidth=look.size(4)),
        label.encode(y=alt.YValue(0), text=alt.Text("_text:N")),
    )


def votes(look: Look, counted: str) -> Any:
    """rows: _label, _count, _text, _true."""
    base = look.on().encode(y=band(alt.Y), x=measure(alt.X, "_count", counted, WHOLE))
    return alt.layer(
        base.mark_bar().encode(color=either(alt.ColorValue, "_true", TRUE, ACCENT)),
        base.mark_text(align="left", dx=8).encode(text=alt.Text("_text:N")),
    )
