"""Controls that show a choice and write it back. The choice lives in the state, never in the widget."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import streamlit as st

from nbui.lab import Lab
from nbui.params import PARAMS, Number
from nbui.state import choose, state
from nbui.text import plain

MOST_OPTIONS = 3000  # a longer list is cut, and takes typed names as well


def bound(widget: Callable[..., Any], label: str, value: Any, store: Callable[[Any], Any], **options: Any) -> None:
    """Show `value` in a widget, and call `store` with each new one."""
    # A widget forgets its value when its page or its range changes, so those make it another widget.
    span = [str(options.get(name)) for name in ("key", "options", "min_value", "max_value")]
    key = options["key"] = f"{label} {hash((state().page, widget.__name__, *span))}"
    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value
    widget(label, on_change=lambda: store(st.session_state[key]), **options)


def _param(widget: Callable[..., Any], name: str, value: Any, label: str = "", **options: Any) -> None:
    store = options.pop("store", lambda new: choose(**{name: new}))
    options = {"help": PARAMS[name].help, "key": name} | options
    bound(widget, label or PARAMS[name].label, value, store, **options)


def toggle(lab: Lab, name: str, **options: Any) -> None:
    _param(st.toggle, name, lab[name], **options)


def _span(name: str) -> tuple[Number, type, dict[str, Any]]:
    """A numeric parameter's range, its type, and the range as a widget's keywords."""
    span = PARAMS[name].parse
    assert isinstance(span, Number)
    kind = int if span.step == 1 else float
    return span, kind, {"min_value": kind(span.low), "max_value": kind(span.high), "step": span.step}


def slider(lab: Lab, name: str, value: float | None = None, **options: Any) -> None:
    (span, kind, limits), value = _span(name), lab[name] if value is None else value
    if span.stops:
        stops = sorted({*span.stops, value})
        _param(st.select_slider, name, value, options=stops, format_func="{:g}".format, **options)
    else:
        _param(st.slider, name, kind(value), **limits | options)


def number(lab: Lab, name: str, value: float | None = None, **options: Any) -> None:
    (_, kind, limits), value = _span(name), lab[name] if value is None else value
    widget = number_or_blank if PARAMS[name].default is None else st.number_input
    shape = limits | {"format": "%d" if kind is int else "%g"} | options
    _param(widget, name, value if value is None else kind(value), **shape)


def number_or_blank(label: str, **options: Any) -> Any:
    return st.number_input(label, value=None, **options)


def select(name: str, value: Any, choices: Sequence[Any] | Mapping[Any, str], **options: Any) -> None:
    """`choices` may map each value to its name."""
    if isinstance(choices, Mapping):
        options["format_func"], choices = choices.get, list(choices)
    if len(choices) > MOST_OPTIONS:
        choices, options["accept_new_options"] = list(dict.fromkeys([*choices[:MOST_OPTIONS], value])), True
    _param(st.selectbox, name, value, options=choices, **options)


def select_many(name: str, values: Sequence[str], choices: Sequence[str], **options: Any) -> None:
    if len(choices) > MOST_OPTIONS:
        choices, options["accept_new_options"] = list(dict.fromkeys([*choices[:MOST_OPTIONS], *values])), True
    _param(st.multiselect, name, list(values), options=choices, select_all=False, **options)


def views(lab: Lab, **tabs: tuple[str, *tuple[Callable[[Lab], Any], ...]]) -> None:
    """The page's tabs, each a title and its parts from top to bottom. Only the one in view is computed."""
    view, titles = lab.pick("view", list(tabs)), {name: tab[0] for name, tab in tabs.items()}
    shape: dict[str, Any] = {"options": list(tabs), "format_func": titles.get, "label_visibility": "collapsed"}
    _param(st.segmented_control, "view", view, required=True, **shape)
    for part in tabs[view][1:]:
        part(lab)


def class_pair(lab: Lab, k: int, j: int) -> None:
    """Which two classes a difference is between, where there is a choice."""
    if len(lab.names) == 2:
        return
    first, second = lab.names[k], lab.names[j]

    def store(new: str) -> None:
        choose(**{"for": new, "against": first if new == second else second})

    select("for", first, lab.names, store=store, width=170)
    others = [name for name in lab.names if name != first]
    select("against", second, others, store=lambda new: choose(**{"for": first, "against": new}), width=170)


def button(label: str, changes: Mapping[str, Any], **options: Any) -> None:
    """A button that makes choices."""
    st.button(plain(label), on_click=lambda: choose(**changes), **options)


def next_button(label: str, name: str, last: int, **options: Any) -> None:
    """A button that adds one to a choice as it is then, which a click during a run may find changed."""

    def add() -> None:
        choose(**{name: min(state().choices.get(name, PARAMS[name].default) + 1, last)})

    st.button(label, on_click=add, **options)


def family_button(lab: Lab, label: str, families: dict[str, str], **changes: Any) -> None:
    """A button that gives some columns other families."""
    button(label, {"families": (lab["families"] or {}) | families, **changes})


def row() -> Any:
    """A line of controls, which wraps on a narrow screen."""
    return st.container(horizontal=True, vertical_alignment="bottom")
