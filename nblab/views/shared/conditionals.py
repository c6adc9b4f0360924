"""The class priors, and one feature in each class: bars for a table of counts, curves for a density."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from nbcore import NaiveBayes
from nbcore.dirichlet import CountTable
from nbcore.inspection.distributions import Entry, counts_presence, densities, entries, estimates, table_of, uses_alpha
from nblab.charts import bars, lines
from nblab.charts.style import keyed
from nblab.documents import Figure
from nblab.formats import cut, number
from nblab.language import _, translate
from nblab.state.study import Study
from nblab.state.study.cache import cached
from nblab.state.study.dataset import Dataset
from nblab.views.shared.frames import entry_columns, tall

MAX_CHART_LEVELS = 12
MAX_CONDITIONAL_BARS = 120
LONG_TOTAL = 100  # from here on, a bar's whole fraction is too long to print
Columns = dict[str, Any]


def prior_figure(study: Study, height: int = 0, caption: str = "") -> Figure:
    shown = study.classes.shown
    names = [study.classes.names[k] for k in shown]
    prior = study.model.prior[shown]
    rows = study.model.class_counts_[shown]
    text = [f"{number(p, 3)} ({_origin(study, n)})" for p, n in zip(prior, rows, strict=True)]
    frame = {_("class"): names, _("rows"): rows, _("prior"): prior}
    frame |= {"_series": names, "_label": keyed(names, 16), "_value": prior, "_text": text}
    chart = partial(bars.amounts, palette=study.classes.palette, axis=_("prior probability"), grouped=False)
    height = tall(study, len(shown), extra=75 if caption else 50, least=height)
    return Figure(_("Class priors"), chart, frame, height, caption=caption)


def _origin(study: Study, rows: float) -> str:
    if not study.model.uses_prior:
        return _("not used")
    if study.model.settings_.class_prior is not None:
        return _("set by you")
    counted = _("{count} of {total}", count=number(rows, 6), total=number(study.model.class_counts_.sum(), 6))
    return _("{counted}, smoothed", counted=counted) if study.model.settings_.class_alpha else counted


def feature_figure(
    study: Study,
    column: str,
    height: int = 0,
    brief: bool = False,
    caption: str = "",
    table: CountTable | None = None,
) -> Figure:
    """One feature's chart, of the kind that its family has. `table` is another table of it, such as a SPODE's."""
    feature = study.features[column]
    shown = study.classes.shown
    most = max(2, 9 // len(shown)) if brief else MAX_CHART_LEVELS
    words = _words(study, column, most if brief else max(5, 20 // len(shown))) if feature.is_text else []
    found = table_of(study.model, column, next(iter(words), None))
    if not found:
        return _density_figure(study, column, height or 190, caption)
    table = table or found[0]
    if feature.family == "binned":  # the commonest few would leave holes in their order
        most = MAX_CONDITIONAL_BARS // len(shown)
    if table.parent is not None:  # the bars multiply by the parent's values
        most = min(most, max(2, int((MAX_CONDITIONAL_BARS / len(shown)) ** 0.5)))
    cells = entries(study.model, column, shown, words, most, table)
    labels = [entry.short_label for entry in cells]
    axis = _axis(study, column, table, most)
    chart = partial(bars.amounts, palette=study.classes.palette, axis=axis, top=None if feature.in_bag else 1)
    height = tall(study, len(cells), 15 if brief or len(cells) > 16 else 19, 75 if caption else 50, height)
    title = _("Conditionals of {feature}", feature=column)
    return Figure(title, chart, _entry_bars(study, cells, labels, brief), height, caption=caption)


def _words(study: Study, column: str, most: int) -> list[str]:
    known = study.features.words(column).index
    return study.choices.pick_many("words", known) or known[:most].tolist()


def _axis(study: Study, column: str, table: CountTable, most: int) -> str:
    feature = study.features[column]
    if feature.in_bag and counts_presence(study.model, column):
        return _("p(word present | class)") if feature.is_text else _("p(present | class)")
    if feature.in_bag:
        return _("p(word | class)") if feature.is_text else _("share of the class's counts")
    if len(table.values) > most:
        return _("probability: {most} commonest of {levels:,} levels", most=most, levels=len(table.values))
    if table.parent is not None:
        return _("p(value | class, {parent})", parent=cut(str(table.parent), 22))
    return _("p({feature} | class)", feature=column) if len(column) < 26 else _("p(value | class)")


def _entry_bars(study: Study, cells: Sequence[Entry], labels: list[str], brief: bool) -> Columns:
    """The frame of `bars.amounts` for some entries of tables."""
    brief = brief or max(entry.total for entry in cells) >= LONG_TOTAL
    return entry_columns(study, cells) | {
        _("value"): labels,
        "_label": keyed(labels, 18),
        "_value": [entry.probability for entry in cells],
        "_text": [_working(entry, brief) for entry in cells],
    }


def _working(entry: Entry, brief: bool) -> str:
    """A bar's probability with the count behind it; as a sum where that is short."""
    count = number(entry.count)
    total = number(entry.total)
    p = number(entry.probability, 3)
    if entry.total and not entry.u_total:
        return f"{count}/{total} = {p}"
    if brief or not entry.total:
        return _("{probability} (count {count})", probability=p, count=count)
    return f"({count}+{entry.u:g})/({total}+{entry.u_total:g}) = {p}"


def _density_figure(study: Study, column: str, height: int, caption: str) -> Figure:
    # Most densities ignore α, and are then not worked out again when it moves.
    model = study.model if uses_alpha(study.model, column) else study.having(alpha=None).model
    fitted, data, peaks = _densities(study.data, model, column, study.classes.shown)
    y = _("probability") if study.features[column].whole else _("density")

    def of_class(k: Any) -> Columns:
        return {_("class"): study.classes.series[k], "_series": study.classes.series[k]}

    curves = of_class(fitted["k"]) | {
        "x": fitted["x"],
        y: fitted["density"],
        "_x": fitted["x"],
        "_y": fitted["density"],
    }
    histogram = of_class(data["k"]) | {_("from"): data["low"], _("to"): data["high"], _("count"): data["count"]}
    histogram |= {"_x": data["low"], "_x2": data["high"], "_y": data["density"]}
    tops = of_class(peaks["k"]) | {
        translate(name): values[peaks["k"]] for name, values in estimates(model, column).items()
    }
    tops |= {"_x": peaks["x"], "_y": peaks["density"]}
    chart = partial(lines.density, palette=study.classes.palette, x=column, y=y)
    title = _("Densities of {feature}", feature=column)
    return Figure(title, chart, curves, height, {"bars": histogram, "peaks": tops}, caption=caption)


@cached()
def _densities(data: Dataset, model: NaiveBayes, column: str, shown: Sequence[int]) -> list[Columns]:
    """The curves, the histogram and each curve's highest point."""
    fitted, histogram = (frame[np.isin(frame["k"], shown)] for frame in densities(model, *data.sample, column))
    peaks = fitted.loc[fitted.groupby("k")["density"].idxmax()]
    return [{name: cells.to_numpy() for name, cells in frame.items()} for frame in (fitted, histogram, peaks)]
