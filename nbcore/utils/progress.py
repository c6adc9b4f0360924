"""How long work reports on itself. A callback that raises cancels the work."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import TypeAlias

Progress: TypeAlias = Callable[[float], object]  # is told the share of the work that is done


@dataclass
class _Work:
    progress: Progress
    done: float = 0.0


_work: ContextVar[_Work | None] = ContextVar("work", default=None)


def quiet(done: float) -> None:
    """Progress that nobody watches."""


def part_of(progress: Progress, part: float, parts: float) -> Progress:
    """The progress of one of several equal parts, numbered from 0, as a share of the whole.

    >>> part_of(print, 1, 4)(0.5)
    0.375
    """
    return lambda done: progress((part + done) / parts)


@contextmanager
def reporting_to(progress: Progress) -> Iterator[None]:
    """Pass this thread's calls of `report_progress` and `check_cancelled` on to `progress`.

    >>> with reporting_to(print):
    ...     report_progress(0.5)
    ...     check_cancelled()
    0.5
    0.5
    """
    token = _work.set(_Work(progress))
    try:
        yield
    finally:
        _work.reset(token)


def report_progress(done: float) -> None:
    """The `Progress` of whoever is listening in this thread, if anyone is."""
    if work := _work.get():
        work.done = done
        work.progress(done)


def check_cancelled() -> None:
    """Repeat the last report. An inner loop does not know its share of the work, but can be cancelled in this way."""
    if work := _work.get():
        work.progress(work.done)
