"""Horizontal bars, one group for each label."""

from typing import Any

import altair as alt
import numpy as np

from nbui import formats
from nbui.charts.style import GREY, INK, Look, Palette, band, either, measure, once


def _grouped(look: Look, palette: Palette, grouped: bool) -> alt.Chart:
    chart = look.on().encode(y=band(alt.Y))
    if not grouped:
        return chart
    return chart.encode(yOffset=alt.YOffset("_series:N", scale=alt.Scale(domain=list(palette.names), paddingInner=0.1)))


def _beside(chart: alt.Chart, field: str, align: Any = "left", dx: Any = 9, dy: Any = 0) -> alt.Chart:
    return chart.mark_text(align=align, dx=dx, dy=dy).encode(x=alt.X(f"{field}:Q"), text=alt.Text("_text:N"))


def amounts(
    look: Look, palette: Palette, axis: str | None, grouped: bool = True, top: float | None = None, legend: bool = False
) -> Any:
    """rows: _label, _series, _value, _text. The class's shape stands at each bar's foot, so a zero shows too."""
    base = _grouped(look, palette, grouped)
    x = measure(alt.X, "_value", axis, domain=[0, top] if top else alt.Undefined)
    coloured = base.encode(color=palette.colour(legend))
    feet = coloured.mark_point(filled=True, opacity=1, size=look.size(60)).encode(
        x=alt.XDatum(0), shape=palette.shape(legend)
    )
    return alt.layer(coloured.mark_bar(opacity=0.75).encode(x=x), feet, _beside(base, "_value"))


def sums(look: Look, palette: Palette, axis: str | None, grouped: bool = True) -> Any:
    """rows: _label, _series, _u, _value, _text: a grey bar for u, and the count stacked on it up to û."""
    base = _grouped(look, palette, grouped)
    prior = base.mark_bar(color=GREY, opacity=0.55).encode(x=measure(alt.X, "_u", axis))
    counts = base.mark_bar().encode(x=alt.X("_u:Q"), x2=alt.X2("_value:Q"), color=palette.colour())
    ends = base.mark_point(filled=True, opacity=1, size=look.size(40), xOffset=8)
    ends = ends.encode(x=alt.X("_value:Q"), color=palette.colour(), shape=palette.shape())
    return alt.layer(prior, counts, ends, _beside(base, "_value", dx=16))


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
    base = _grouped(look, palette, grouped)
    coloured = base.encode(color=palette.colour(legend))
    faint = either(alt.OpacityValue, "_infinite", 0.55, 1)
    bars = coloured.mark_bar().encode(x=measure(alt.X, "_start", axis, nice=False), x2=alt.X2("_end:Q"), opacity=faint)
    tips = coloured.mark_point(filled=True, opacity=1, size=look.size(520), shape="triangle-right").encode(
        x=alt.X("_end:Q"), angle=either(alt.AngleValue, "_left", 180, 0)
    )
    whiskers = base.mark_rule(color=INK, opacity=0.6, strokeWidth=look.size(1.2)).encode(
        x=alt.X("_low:Q"), x2=alt.X2("_high:Q")
    )
    feet = coloured.mark_point(filled=True, opacity=1, size=look.size(50)).encode(
        x=alt.X("_start:Q"), shape=palette.shape(legend)
    )
    lift = f"datum._lifted ? {-look.size(6)} : 0"  # clear of the interval's line
    gap = "(datum._left ? -1 : 1) * (datum._infinite ? 16 : 4)"
    return alt.layer(
        bars,
        tips.encode(opacity=either(alt.OpacityValue, "_infinite", 1, 0)),
        whiskers,
        *[feet] * grouped,
        alt.Chart(base.data).mark_rule(opacity=0).encode(x=alt.X("_least:Q"), x2=alt.X2("_most:Q"), y=alt.YValue(0)),
        _beside(base, "_end", alt.expr("datum._left ? 'right' : 'left'"), alt.expr(gap), alt.expr(lift)),
        once().mark_rule(color=INK, opacity=0.5).encode(x=alt.XDatum(0)),
    )
