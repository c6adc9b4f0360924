"""Smoothing as addition: u + count = û."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import streamlit as st

from nbcore.dirichlet import posterior_mean
from nbcore.inspection.distributions import Entry
from nbui import controls, formats
from nbui.charts import bars
from nbui.charts.style import keyed
from nbui.draw import draw
from nbui.formats import number
from nbui.lab import Lab
from nbui.text import aside, b, legend, note, say, theory
from nbui.views.parts import entry_columns, labelled_entries, offer_counts, tall

TABLE = "u + count = û"
MOST_LISTED = 100_000


def has_dirichlet(lab: Lab, column: str) -> bool:
    factor = lab.model.factor_of(column)
    return factor.is_likelihood and (factor.bag is not None or bool(factor.tables()))


def counted_features(lab: Lab) -> list[str]:
    return [column for column in lab.features if has_dirichlet(lab, column)]


def no_dirichlet(lab: Lab, columns: list[str]) -> None:
    """Say why these columns have no û, and offer the nearest model that has."""
    scores = any(lab.model.factor_of(column).bag for column in columns)
    why = "TF-IDF values and complement scores are not counts" if scores else "a density is fitted, and nothing counted"
    with controls.row():
        note(f"There is no û for {formats.listing(columns, 4)}: {why}.")
        offer_counts(lab, columns)


def _stack(lab: Lab, title: str, found: Sequence[tuple[str, Entry]], height: int, **options: Any) -> None:
    labels, cells = [label for label, _ in found], [entry for _, entry in found]
    u_hat = [entry.u + entry.count for entry in cells]
    text = [f"{number(e.u)} + {number(e.count, 7)} = {number(e.u + e.count, 7)}" for e in cells]
    frame = entry_columns(lab, cells) | {"entry": labels, "u_hat": u_hat, "_label": keyed(labels, 22), "_text": text}
    chart = partial(bars.sums, palette=lab.palette, axis="u (grey) + count = û", grouped=title == TABLE)
    draw(chart, title, frame | {"_u": frame["u"], "_value": u_hat}, height, **options)


def _entries(lab: Lab, columns: list[str], most: int) -> list[tuple[str, Entry]]:
    """About `most` entries with their labels, from the first columns."""
    found: list[tuple[str, Entry]] = []
    each = max(2, most // len(lab.shown))
    for column in columns:
        more = labelled_entries(lab, column, each)
        if found and len(found) + len(more) > most:
            break
        found += more
    return found


def class_prior(lab: Lab, height: int = 0, caption: str = "") -> None:
    counts, u = lab.model.class_counts_, float(lab["class_alpha"])
    mean = posterior_mean(counts, u)
    found = [(lab.names[k], Entry(k, "", "", counts[k], u, counts.sum(), u * len(counts), mean[k])) for k in lab.shown]
    _stack(lab, "The class prior's û", found, tall(lab, len(found), extra=75, least=height), caption=caption)


def small(lab: Lab, height: int) -> None:
    if not (columns := counted_features(lab)) or len(lab.shown) > 4:
        class_prior(lab, height, "of the class prior" if columns else "of the class prior; densities have none")
    else:
        found = _entries(lab, columns, 9)
        _stack(lab, TABLE, found, tall(lab, len(found), 14, least=height), download=lab.model.dirichlet)


def whole_table(lab: Lab) -> None:
    columns = counted_features(lab)
    left, right = st.columns([3, 2], gap="medium")
    with left:
        if columns:
            _features(lab, columns)
    with right if columns else left:
        say("The Dirichlet is conjugate to counts: prior × likelihood is a Dirichlet again.")
        st.latex(
            r"\underbrace{\prod_s \theta_s^{u_s - 1}}_{\text{prior}} \times \underbrace{\prod_s "
            r"\theta_s^{n_s}}_{\text{likelihood}}"
            r" = \underbrace{\prod_s \theta_s^{\hat u_s - 1}}_{\text{posterior}}"
        )
        class_prior(lab, caption="The class prior has its own")
        aside(
            "You have set the priors, so the model does not use this."
            if lab["prior"]
            else "Its u is the class prior's α, under Model settings."
        )
        if others := [column for column in lab.features if column not in columns]:
            no_dirichlet(lab, others)
    if columns:
        theory("Every entry of the table", lambda: _every_entry(lab))


def _every_entry(lab: Lab) -> None:
    every = lab.model.dirichlet()
    st.dataframe(every.head(MOST_LISTED).astype(dict.fromkeys(every.columns[:3], str)), hide_index=True)


def _features(lab: Lab, columns: list[str]) -> None:
    chosen = lab.pick_many("features", lab.features)
    chosen = [column for column in chosen if column in columns]
    total = sum(
        factor.table.counts.size if factor.bag else sum(t.counts.size for t in factor.tables())
        for factor in lab.model.factors_
        if factor.is_likelihood
    )
    ordered = [column for column in lab.model.parents() if column in columns] if total <= 24 else columns
    found = _entries(lab, chosen or ordered, 400 if chosen else 24)
    label, first = found[0]
    say(
        f"Learning is addition. For {b(label)} in {b(lab.names[first.k])},",
        f"û = {number(first.u)} + {number(first.count, 7)} = {b(number(first.u + first.count, 7))}.",
        f"Here are all {total} entries." if len(found) == total else f"Here are {len(found)} of {total:,} entries.",
    )
    if len(found) < total and len(columns) > 1:
        with controls.row():
            legend(lab.palette, lab.target)
            search: dict[str, Any] = {"placeholder": "Search features", "label_visibility": "collapsed", "width": 260}
            controls.select_many("features", chosen, columns, **search)
    else:
        legend(lab.palette, lab.target)
    _stack(lab, TABLE, found, tall(lab, len(found), 17), download=lab.model.dirichlet)
