"""Smoothing as addition, u + count = û, and which table of counts is in view."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from nbcore.dirichlet import CountTable
from nbcore.inspection.dirichlet_posterior import Belief, smoothing_shifts
from nbcore.inspection.distributions import (
    Entry,
    class_entries,
    dirichlet_size,
    entries,
    has_dirichlet,
    levels_of,
    table_of,
)
from nbcore.inspection.features import has_counts
from nbcore.utils.arrays import Floats
from nblab.charts import bars
from nblab.charts.style import keyed
from nblab.documents import (
    Block,
    Blocks,
    DataTable,
    Figure,
    Fold,
    Formula,
    Legend,
    Row,
    aside,
    b,
    note,
    say,
)
from nblab.documents.latex import latex_text
from nblab.formats import listing, number
from nblab.language import _
from nblab.locale.names import names_of
from nblab.state.study import Study
from nblab.views.shared import controls
from nblab.views.shared.frames import entry_columns, tall
from nblab.views.shared.live import live_figure

USUAL_ENTRIES = 24
MAX_SHOWN_ENTRIES = 400
MAX_DOWNLOADED_ENTRIES = 100_000
MAX_SEARCHED_FEATURES = 30  # for the count that smoothing moves most


def whole_table(study: Study) -> Blocks:
    columns = counted_features(study)
    if not columns:
        yield from _about_priors(study, columns)
        return
    chosen = study.choices.pick_many("features", columns)
    total = dirichlet_size(study.model)
    if total <= USUAL_ENTRIES:
        columns = [column for column in study.features.in_table_order if column in columns]
    by_column = _entries(study, chosen or columns, MAX_SHOWN_ENTRIES if chosen else USUAL_ENTRIES)
    found = [entry for own in by_column.values() for entry in own]
    yield say(
        _("Smoothing adds u imaginary rows to each count; u is α, except where you have set it.")
        if study.model.settings_.level_alpha
        else _("Smoothing adds α imaginary rows to each count. The Dirichlet prior calls that same number u."),
        _("Here are all {total:,} entries.", total=total)
        if len(found) == total
        else _("Here are {shown} of {total:,} entries.", shown=len(found), total=total),
    )
    if len(found) < total and len(columns) > 1:
        yield controls.select_many("features", chosen, columns, placeholder=_("Search features"), hide_label=True)
    title = _("u + count = û")
    sums = [{"feature": column, **line} for column, own in by_column.items() for line in _sums(study, column, own)]
    shown = {"sums": sums, "shown": study.classes.shown}
    yield live_figure(study, "sums", title, partial(_still, study, found), [], {"sums": title}, **shown)


def _sums(study: Study, column: str, found: Sequence[Entry]) -> list[dict[str, Any]]:
    """A line for each value, with its count in each class in view. Its u is None if it follows α."""
    names = names_of(study["data"])
    own_u = {str(value) for value in (study.model.settings_.level_alpha or {}).get(column, ())}
    lines: dict[str, dict[str, Any]] = {}
    for entry in found:
        u = entry.u if study.models.chooses_alpha or entry.name in own_u else None
        line = lines.setdefault(entry.label, {"name": names(entry.label), "u": u, "counts": {}})
        line["counts"][str(entry.k)] = entry.count
    return list(lines.values())


def _still(study: Study, found: Sequence[Entry]) -> Blocks:
    first = found[0]
    fields = {"u": number(first.u), "count": number(first.count, 7), "sum": b(number(first.u + first.count, 7))}
    yield say(
        _(
            "For {entry} in {name}, û = {u} + {count} = {sum}.",
            entry=b(first.label),
            name=b(study.classes.names[first.k]),
            **fields,
        )
    )
    yield Legend(study.classes.palette, study.target)
    yield _stack(study, _("u + count = û"), found, tall(study, len(found), 17), table=study.model.dirichlet)


def why_adding_works(study: Study) -> Blocks:
    if columns := counted_features(study):
        yield from _about_priors(study, columns)
        yield Fold(_("Every entry of the table"), partial(_every_entry, study), theory=True)


def _about_priors(study: Study, counted: list[str]) -> Blocks:
    yield say(
        _("Why adding works: a Dirichlet prior times the likelihood of the counts is a Dirichlet again."),
        _("For each value s, θ is its probability, n its count, u its imaginary rows, and û = u + n."),
    )
    yield Formula(
        rf"\underbrace{{\prod_s \theta_s^{{u_s - 1}}}}_{{{latex_text(_('prior'))}}}"
        rf" \times \underbrace{{\prod_s \theta_s^{{n_s}}}}_{{{latex_text(_('likelihood'))}}}"
        rf" = \underbrace{{\prod_s \theta_s^{{\hat u_s - 1}}}}_{{{latex_text(_('posterior'))}}}"
    )
    yield _class_prior(study)
    if not study.model.uses_prior:
        yield aside(_("The complement model does not use this."))
    elif study.model.settings_.class_prior is not None:
        yield aside(_("You have set the priors, so the model does not use this."))
    else:
        yield aside(_("To give each class imaginary rows too, set the class prior's α under Model settings."))
    if study.models.kind.averages:
        yield note(_("These are each feature's own counts. AODE smooths its table for each pair of features alike."))
    has_counts = set(counted)
    yield from no_dirichlet(study, [column for column in study.features.names if column not in has_counts])


def _every_entry(study: Study) -> Blocks:
    total = dirichlet_size(study.model)
    every = study.model.dirichlet(MAX_DOWNLOADED_ENTRIES)
    names = [name for name in ("class", "feature", "value", "parent", "parent_value") if name in every]
    words = {"class": _("class"), "feature": _("feature"), "value": _("value"), "count": _("count"), "u_hat": "û"}
    words |= {"parent": _("parent"), "parent_value": _("parent's value")}
    cells = every.astype(dict.fromkeys(names, str)).rename(columns=words)
    yield DataTable(_("Every entry of the table"), cells, index=False)
    yield aside(
        total > MAX_DOWNLOADED_ENTRIES
        and _("These are the first {shown:,} of {total:,}.", shown=MAX_DOWNLOADED_ENTRIES, total=total)
    )


def _entries(study: Study, columns: Sequence[str], most: int) -> dict[str, list[Entry]]:
    """About `most` entries of the first columns: their commonest levels or most informative words."""
    classes = study.classes.shown
    each = max(2, most // len(classes))
    found: dict[str, list[Entry]] = {}
    for column in columns:
        words = study.features.words(column).index[:each].tolist() if study.features[column].is_text else []
        more = entries(study.model, column, classes, words, each)
        if found and sum(map(len, found.values())) + len(more) > most:
            break
        found[column] = more[:MAX_SHOWN_ENTRIES]
    return found


def _class_prior(study: Study) -> Figure:
    names = study.classes.names
    found = [replace(entry, label=names[entry.k]) for entry in class_entries(study.model, study.classes.shown)]
    height = tall(study, len(found), extra=75)
    caption = _("The classes themselves are counted in the same way")
    return _stack(study, _("The class prior's û"), found, height, grouped=False, caption=caption)


def _stack(
    study: Study, title: str, found: Sequence[Entry], height: int, grouped: bool = True, **options: Any
) -> Figure:
    labels = [entry.label for entry in found]
    u_hat = [entry.u + entry.count for entry in found]
    text = [f"{number(e.u)} + {number(e.count, 7)} = {number(e.u + e.count, 7)}" for e in found]
    frame = entry_columns(study, found) | {_("entry"): labels, "û": u_hat}
    frame |= {"_label": keyed(labels, 18), "_text": text, "_u": frame["u"], "_value": u_hat}
    chart = partial(bars.sums, palette=study.classes.palette, axis=_("u (grey) + count = û"), grouped=grouped)
    return Figure(title, chart, frame, height, **options)


def counted_features(study: Study) -> list[str]:
    """Those that have a û, most informative first."""
    return [column for column in study.features.names if has_dirichlet(study.model, column)]


def no_dirichlet(study: Study, columns: Sequence[str]) -> Blocks:
    """Say why these columns have no û, and offer the nearest model that has."""
    scored = [column for column in columns if study.features[column].in_bag]
    fitted = [column for column in columns if not study.features[column].in_bag]
    if scored:
        why = _(
            "There is no û for {list}: TF-IDF values and complement scores are not counts.", list=listing(scored, 4)
        )
        yield Row([note(why), controls.counts_button(study, scored)])
    if fitted:
        why = _("There is no û for {list}: a density is fitted, and nothing counted.", list=listing(fitted, 4))
        yield Row([note(why), controls.counts_button(study, fitted)])


def with_bins(study: Study) -> tuple[Study, list[Block]]:
    """A model of curves alone has nothing to smooth, so its numbers are shown in bins. The blocks say so."""
    if has_counts(study.model):
        return study, []
    cut = controls.family_button(_("Use bins on every page"), dict.fromkeys(study.features.names, "binned"))
    why = say(_("Curves have no counts to smooth, so this page cuts the numbers into bins. Its answer may differ."))
    return Study(study.choices.changed(cut.change), study.sources), [
        Row([why, replace(cut, kind="tertiary")], "centred-row")
    ]


@dataclass(frozen=True, eq=False)
class Focus:
    """The chosen feature, class, parent's value and value."""

    column: str
    word: str | None
    table: CountTable
    k: int
    given: int
    value: int
    in_bag: bool  # then the value is the word or the count column itself

    @classmethod
    def of(cls, study: Study) -> "Focus | None":
        """Whatever is not chosen is where smoothing matters most. None if the chosen feature has no û."""
        features = study.features
        counted = counted_features(study)[:MAX_SEARCHED_FEATURES]
        most = max(counted, key=lambda column: _shifts(study, column).max(), default=None)
        column = study.choices.pick("feature", features.names, most)
        word = features.word(column)
        if not has_dirichlet(study.model, column) or not (found := table_of(study.model, column, word)):
            return None
        table, value = found
        in_bag = features[column].in_bag
        shifts = _shifts(study, column)
        k = study.classes.one(int(shifts.max(axis=(1, 2)).argmax()))
        given = 0 if table.parent is None else _position(study, "given", table.given, shifts[k].max(axis=1).argmax())
        if not in_bag:
            value = _position(study, "value", table.values, shifts[k, given].argmax() if shifts.shape[2] > 1 else value)
        return cls(column, word, table, k, given, value, in_bag)

    @property
    def belief(self) -> Belief:
        """The prior and the posterior of the entry in view."""
        return Belief.of(self.table, self.k, self.given, self.value)

    def name(self, study: Study) -> str:
        """The probability in symbols, such as p(Outlook = Sunny | Yes)."""
        table = self.table
        event = f"“{self.word or self.column}”" if self.in_bag else _event(study, self.column, self.value)
        given = "" if table.parent is None else f", {_event(study, table.parent, self.given)}"
        return f"p({event} | {study.classes.names[self.k]}{given})"


def _event(study: Study, column: Any, s: int) -> str:
    return levels_of(study.model, column).label(s)


def level_names(study: Study, column: Any) -> dict[str, str]:
    """What each level is called in a link, and on the screen. A bin's edges are rounded there."""
    levels = levels_of(study.model, column)
    return {str(value): levels.name(s) for s, value in enumerate(levels.values)}


def _shifts(study: Study, column: str) -> Floats:
    """How far smoothing moves each entry, (classes, parent's values, values). A word or a yes has just one value."""
    found = table_of(study.model, column, study.features.word(column))
    assert found is not None
    table, value = found
    shifts = smoothing_shifts(table.counts)
    return shifts[..., [value]] if study.features[column].in_bag or len(table.values) == 2 else shifts


def _position(study: Study, param: str, values: Sequence[object], default: Any) -> int:
    names = [str(value) for value in values]
    return names.index(study.choices.pick(param, names, names[default]))


def pickers(study: Study) -> Blocks:
    focus = Focus.of(study)
    blocks: list[Block] = list(controls.feature_picker(study, column=focus.column if focus else None))
    if focus:
        blocks.append(controls.select("class", study.classes.names[focus.k], study.classes.names, width=170))
    if focus and not focus.in_bag:
        values = level_names(study, focus.column)
        blocks.append(controls.select("value", str(focus.table.values[focus.value]), values, width=170))
    if focus and focus.table.parent is not None:
        given = level_names(study, focus.table.parent)
        title = _("Given {parent}", parent=focus.table.parent)
        blocks.append(controls.select("given", list(given)[focus.given], given, label=title, width=170))
    yield Row(blocks)
