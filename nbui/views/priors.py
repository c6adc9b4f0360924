"""The class priors: as counted, or as the visitor sets them."""

from functools import partial
from typing import Any

import streamlit as st

from nbcore.posterior import with_share
from nbui import controls
from nbui.charts import bars
from nbui.charts.style import keyed
from nbui.draw import draw
from nbui.formats import number
from nbui.lab import Lab
from nbui.state import choose
from nbui.text import plain
from nbui.views.parts import tall


def chart(lab: Lab, height: int = 0, caption: str = "") -> None:
    model, shown = lab.model, lab.shown
    names, p, rows = [lab.names[k] for k in shown], model.prior[shown], model.class_counts_[shown]
    source = ["set by you" if lab.smoothing.get("class_prior") else f"{n:,.0f} of {lab.data.labelled:,}" for n in rows]
    text = [f"{number(x, 3)} ({origin})" for x, origin in zip(p, source, strict=True)]
    drawn = {"_series": names, "_label": keyed(names, 16), "_value": p, "_text": text}
    amounts = partial(bars.amounts, palette=lab.palette, axis="prior probability", grouped=False)
    height = tall(lab, len(shown), extra=75 if caption else 50, least=height)
    draw(amounts, "Class priors", {"class": names, "rows": rows, "prior": p} | drawn, height, caption=caption)


def editor(lab: Lab) -> None:
    def store(k: int, p: float) -> None:
        choose(prior=dict(zip(lab.names, with_share(lab.model.prior, k, p).round(6).tolist(), strict=True)))

    menu = st.popover("Set the priors", key="prior editor", on_change="rerun", type="tertiary", icon=":material/tune:")
    if not menu.open:
        return
    shape: dict[str, Any] = {
        "min_value": 0.0,
        "max_value": 1.0,
        "step": 0.01,
        "help": "The other classes share the rest.",
    }
    with menu:
        for k in lab.shown:
            controls.bound(
                st.slider, plain(f"p({lab.names[k]})"), float(lab.model.prior[k]), partial(store, k), **shape
            )
        controls.button("Use the counted prior", {"prior": None}, disabled=not lab["prior"])
