"""The sidebar: the dataset, its class column, α, and the other settings folded away."""

from contextlib import suppress

import streamlit as st

from nbcore import InputError
from nbcore.conventions import CONVENTIONS
from nbcore.examples import EXAMPLES
from nbcore.target import wants_bins
from nbui import controls, uploads
from nbui.charts.style import MOST_COLOURS
from nbui.formats import listing
from nbui.lab import Lab
from nbui.params import GENERAL, PAINTED, PARAMS, UPLOAD, describe
from nbui.state import choose, state
from nbui.text import aside, fold, heading, note

OURS, CUSTOM = "Naive Bayes Lab", "Your own settings"
PARAM_OF = {param.argument: name for name, param in PARAMS.items() if param.argument}


def show(lab: Lab) -> None:
    with st.sidebar:
        _dataset(lab)
        with suppress(InputError):
            _class_column(lab)
        controls.slider(lab, "alpha")
        controls.toggle(lab, "tan")
        controls.toggle(lab, "projector")
        with suppress(InputError):
            _also_set(lab)
        if lab["data"] in EXAMPLES and EXAMPLES[lab["data"]].generated:
            defaults = EXAMPLES[lab["data"]].options
            for name in ("rows", "noise", "correlation", "balance"):
                controls.slider(lab, name, lab.choices.get(name, defaults[name]))
        uploads.widgets()
        fold("Model settings", lambda: _settings(lab))


def _also_set(lab: Lab) -> None:
    """Settings that change the numbers, but whose controls are out of sight."""
    hidden = [PARAM_OF[a] for a in lab.arguments if a not in ("alpha", "tan", "tan_root", "tan_penalty")]
    if chosen := [name for name in PARAMS if name in hidden and name in lab.choices]:
        fitting = {**lab.choices, **lab.rejected}  # without the parts that do not fit this data
        note(f"Also set: {listing(describe(name, fitting[name]) for name in chosen)}.")


def _dataset(lab: Lab) -> None:
    own = {UPLOAD: "Uploaded file", PAINTED: "Painted points"}
    titles = {
        name: lab.own[name].title if name in lab.own else own[name] for name in own if name in {*lab.own, lab["data"]}
    }
    titles |= {name: f"{name}: {example.title}" for name, example in EXAMPLES.items()}
    controls.select("data", lab["data"], titles, store=state().switch, key=titles)


def _class_column(lab: Lab) -> None:
    frame = lab.source.frame
    fresh = dict.fromkeys(["class_bins", "prior", "classes", "class", "find", "for", "against", "cell"])
    controls.select("target", lab.target, list(frame.columns), store=lambda new: choose(target=new, **fresh))
    if lab.source.memo.get("wants bins", lab.target, lambda: wants_bins(frame[lab.target])) or lab["class_bins"]:
        shown = lab["class_bins"] if lab["class_bins"] is not None else lab.data.bins
        offered = {n: f"{n} bins" if n else "every value is a class" for n in sorted({0, 2, 3, 4, 5, 10, shown or 0})}
        controls.select("class_bins", shown, offered)
    if len(lab.names) > MOST_COLOURS:
        chosen = lab.pick_many("classes", lab.names)[:MOST_COLOURS]
        controls.select_many("classes", chosen, lab.names, max_selections=MOST_COLOURS, placeholder="The ten largest")
    if lab.source.original:
        note("This table has been edited.")


def _settings(lab: Lab) -> None:
    with suppress(InputError):
        conventions(lab)
    controls.number(lab, "alpha", label="Exact α")
    controls.number(lab, "class_alpha")
    controls.number(lab, "zero")
    heading("Numbers")
    for name in ("shared", "ddof"):
        controls.toggle(lab, name, key="sidebar")
    for name in ("var_floor", "var_smoothing", "bins"):
        controls.number(lab, name)
    heading("Text")
    aside("Each column's family is chosen on the Data page.")
    for name in ("lowercase", "word_pairs", "tfidf", "normalise"):
        controls.toggle(lab, name)
    for name in ("min_count", "max_words"):
        controls.number(lab, name)
    heading("The rest")
    controls.slider(lab, "C", key="sidebar")
    controls.number(lab, "seed")
    controls.button("Reset these settings", {name: None for name, p in GENERAL.items() if p.argument or name == "C"})


def conventions(lab: Lab, **options: object) -> None:
    """One control for all the settings on which libraries differ."""
    bundles = {c.title: {PARAM_OF[k]: v for k, v in c.changes(lab.counted).items()} for c in CONVENTIONS.values()}
    bundles = {OURS: {name: PARAMS[name].default for name in next(iter(bundles.values()))}} | bundles
    for bundle in bundles.values():
        bundle["ddof"] = bool(bundle["ddof"])
    matching = [title for title, bundle in bundles.items() if all(lab[k] == v for k, v in bundle.items())]
    last = st.session_state.get("convention")  # two libraries can agree on every setting
    current = last if last in matching else matching[0] if matching else CUSTOM

    def store(title: str) -> None:
        st.session_state["convention"] = title
        choose(**bundles.get(title, {}))

    about = "Sets α, the class prior's α, the variances and the handling of zeros to that library's defaults."
    titles = list(dict.fromkeys([*bundles, current]))
    controls.bound(st.selectbox, "Conventions of", current, store, options=titles, help=about, **options)
