"""Runs take turns, in the order in which they came.

Threads that run at once hand Python's lock back and forth, and starve the one that sends their elements. In a full
hall that is enough to leave the server ever further behind.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from threading import Event, Lock
from time import monotonic

LONGEST_TURN = 0.25  # seconds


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

    def __init__(self, longest: float = LONGEST_TURN) -> None:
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
