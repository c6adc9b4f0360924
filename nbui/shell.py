"""What surrounds every page: the sidebar, the notes, progress, and the message for input that cannot be used."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from time import monotonic
from typing import Any

import streamlit as st

from nbcore import InputError
from nbcore.evaluation.folds import Progress
from nbui import controls, sidebar, uploads
from nbui.draw import downloads
from nbui.lab import Lab
from nbui.navigation import STATIC
from nbui.params import PARAMS
from nbui.state import State, state
from nbui.text import aside, html, note, prose

PROJECTOR = f"<style>{(STATIC / 'projector.css').read_text('utf-8')}</style>"
PATIENCE = 0.3  # seconds before work shows its progress, and between updates


@contextmanager
def page(
    name: str, question: str | Callable[[Lab], str], prepare: Callable[[State], None] | None = None
) -> Iterator[Lab]:
    """Run a page's body with the visitor's choices. `prepare` may change them first."""
    visitor = state()
    visitor.enter(name)
    if prepare:
        prepare(visitor)
    title = question if isinstance(question, str) else question(Lab(visitor.choices))
    st.html(f'{"" if prose() else PROJECTOR}<h1 class="nb">{html(title)}</h1>')
    messages = st.container(key="messages")
    busy = _busy(messages)
    uploads.receive(visitor, busy)
    lab = Lab(visitor.choices, visitor.own, busy)
    sidebar.show(lab)
    with messages:
        uploads.explain(visitor)
    with section(lab):
        yield lab
    with messages:
        _sample_notice(lab)
        visitor.publish(lab.rejected)
        note(*visitor.notes, kind="warning")
    downloads()


def problem(lab: Lab, error: InputError) -> None:
    """The cause, and a way out where there is one."""
    waiting = error.option == "data"
    note(str(error), kind="info" if waiting else "problem")
    settings = [name for name, param in PARAMS.items() if param.argument or name in ("row", "query")]
    if not waiting and any(name in lab.choices for name in settings):
        controls.button("Reset the model's settings", dict.fromkeys(settings), help="The data stays as it is.")


def _sample_notice(lab: Lab) -> None:
    with suppress(InputError):
        data = lab.data
        if len(data.picked) < data.labelled:
            aside(
                f"Naive Bayes counts all {data.labelled:,} rows. Pictures of rows, rankings, logistic regression "
                f"and held-out scores use a random sample of {len(data.picked):,}."
            )


def _busy(place: Any) -> Callable[[str], AbstractContextManager[Progress]]:
    @contextmanager
    def busy(what: str) -> Iterator[Progress]:
        """Each update also lets Streamlit cancel the work if a control has changed."""
        last, bar = monotonic(), None

        def progress(done: float) -> None:
            nonlocal last, bar
            if monotonic() - last > PATIENCE:
                last, bar = monotonic(), (bar or place).progress(min(done, 1.0))

        try:
            with place.spinner(f"{what}…"):
                yield progress
        finally:
            if bar:
                bar.empty()

    return busy


@contextmanager
def section(lab: Lab) -> Iterator[None]:
    """A part of a page that can fail on its input without taking the rest along."""
    try:
        yield
    except InputError as error:
        problem(lab, error)
