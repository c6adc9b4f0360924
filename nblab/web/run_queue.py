"""Runs take turns, in the order in which they came, and work that lasts shows a spinner and a bar.

Threads that run at once hand Python's lock back and forth, and starve the one that sends their elements. In a full
hall that is enough to leave the server ever further behind.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from threading import Event, Lock
from time import monotonic
from typing import Any

import streamlit as st

from nbcore.utils.progress import Progress, reporting_to
from nblab.language import translate
from nblab.state.study.cache import watched_by

MAX_TURN_SECONDS = 0.25
PATIENCE = 0.3  # seconds before work shows its progress, and between updates


@dataclass
class Turn:
    """One run's place in the queue."""

    begun: Event = field(default_factory=Event)
    ended: Event = field(default_factory=Event)
    deadline: float = 0.0

    def wait_until_over(self) -> None:
        """Until the run has ended, or has had its time."""
        self.begun.wait()
        self.ended.wait(self.deadline - monotonic())


class Turns:
    """A queue of runs. One that outlasts its turn goes on beside the others, so slow work holds nobody up.

    >>> with Turns().turn():
    ...     print("alone")
    alone
    """

    def __init__(self, longest: float = MAX_TURN_SECONDS) -> None:
        self._longest = longest
        self._last: Turn | None = None
        self._lock = Lock()

    @contextmanager
    def turn(self) -> Iterator[None]:
        """Wait for all who came earlier."""
        mine = Turn()
        with self._lock:
            before, self._last = self._last, mine
        if before:
            before.wait_until_over()
        mine.deadline = monotonic() + self._longest
        mine.begun.set()
        try:
            yield
        finally:
            mine.ended.set()


@contextmanager
def progress_in(place: Any) -> Iterator[None]:
    """Show named work in this place. Any other work can be cancelled too."""
    with watched_by(partial(show_progress, place)), reporting_to(lambda _done: _allow_cancelling()):
        yield


@contextmanager
def show_progress(place: Any, what: str) -> Iterator[Progress]:
    """Each update also lets Streamlit cancel the work, if a control has changed or the visitor has left."""
    last_shown = monotonic()
    bar = None

    def progress(done: float) -> None:
        nonlocal last_shown, bar
        if monotonic() - last_shown > PATIENCE:
            last_shown = monotonic()
            if done:
                # What an update returns is nested in what it updates, so the first is kept.
                bar = bar or place.empty()
                bar.progress(min(done, 1.0))
            else:  # a bar that stays empty would look stuck
                _allow_cancelling()

    try:
        with place.spinner(f"{translate(what)}…"):
            yield progress
    finally:
        if bar:
            bar.empty()


def _allow_cancelling() -> None:
    """Streamlit stops an outdated run when that draws something, or reads the session's state."""
    st.session_state.get("cancelling")
