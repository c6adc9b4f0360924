"""The five views at a glance."""

from collections.abc import Callable

import streamlit as st

from nbcore import InputError
from nbui.formats import chance, count
from nbui.lab import Lab
from nbui.navigation import heading_to
from nbui.text import aside, b, legend, note, say
from nbui.views import boundary, dirichlet, priors, probabilities, query, solution, weights

HEIGHT = 220


def headline(lab: Lab) -> None:
    example = None if lab["projector"] else lab.source.example
    say(
        f"{b(lab.source.title)} has {count(lab.data.labelled, 'row')}, {count(len(lab.features), 'feature')}",
        f"and {count(len(lab.names), 'class', 'classes')}.",
        example.teaches if example else f"The class is {b(lab.target)}.",
    )
    legend(lab.palette, lab.target)


def _answer(lab: Lab) -> None:
    aside("For", lab.row and f"row {lab.row:,},", f"{query.in_words(lab)}:")
    solution.verdict(lab, brief=True)
    worked = lab.solution
    aside("  ".join(f"{lab.names[k]}: {chance(worked.log_proba, k)}." for k in worked.ranking[1:4]))


def cards(lab: Lab) -> None:
    """Six small views, each under a link to its page."""
    top = lab.features[0]
    views: list[tuple[str, str, Callable[[], None]]] = [
        ("probabilities", "Class priors", lambda: priors.chart(lab, HEIGHT)),
        ("probabilities", f"Conditionals: {top}", lambda: probabilities.feature(lab, top, HEIGHT, brief=True)),
        ("weights", "Weights w and bias b", lambda: weights.small(lab, HEIGHT)),
        ("dirichlet", "Dirichlet posterior û", lambda: dirichlet.small(lab, HEIGHT)),
        ("boundary", "Boundaries", lambda: boundary.panel(lab, None, HEIGHT + 20, most=200)),
        ("predict", "A prediction", lambda: _answer(lab)),
    ]
    gallery = st.container(key="gallery")
    for page, title, view in views:
        with gallery.container():
            heading_to(page, title)
            try:
                view()
            except InputError as error:
                note(str(error))
