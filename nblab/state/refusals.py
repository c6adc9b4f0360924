"""A refusal is cached like a result, or each click would repeat the work that ended in it."""

from collections.abc import Callable
from typing import NamedTuple, TypeVar

from nbcore.errors import InputError

T = TypeVar("T")


class Refusal(NamedTuple):
    """What an InputError says. The error itself would keep its traceback, and with that the table."""

    message: str
    option: str | None


def attempt(work: Callable[[], T]) -> T | Refusal:
    """The work's result, or its refusal."""
    try:
        return work()
    except InputError as error:
        return Refusal(error.message, error.option)


def result_of(outcome: T | Refusal) -> T:
    """The result of an attempt, whose refusal is raised again.

    >>> result_of(attempt(lambda: 3))
    3
    """
    if isinstance(outcome, Refusal):
        raise InputError(outcome.message, outcome.option)
    return outcome
