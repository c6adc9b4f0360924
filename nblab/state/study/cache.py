"""Cache the results of long work for as long as their table lives, and report its progress."""

import functools
from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from functools import wraps
from threading import Lock
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, TypeAlias, TypeVar

import numpy as np
from cachetools import LRUCache

from nbcore.fitting.estimator import Classifier
from nbcore.utils.progress import Progress, quiet, report_progress, reporting_to
from nblab.state.refusals import attempt, result_of

T = TypeVar("T")
Owner = TypeVar("Owner")
P = ParamSpec("P")

Watcher: TypeAlias = Callable[[str], AbstractContextManager[Progress]]  # is given the name of the work

_watcher: ContextVar[Watcher] = ContextVar("watcher", default=lambda what: nullcontext(quiet))


class cached_property(functools.cached_property[T]):
    """Without Python 3.11's one lock for all instances, which makes every visitor wait for the one with a large table.

    >>> class Visit:
    ...     @cached_property
    ...     def rows(self): return []
    >>> visit = Visit()
    >>> visit.rows is visit.rows
    True
    """

    if not TYPE_CHECKING:

        def __get__(self, instance: Any, owner: type | None = None) -> Any:
            if instance is None:
                return self
            return vars(instance).setdefault(self.attrname, self.func(instance))


class Memo:
    """Keeps the latest few results, or refusals, of each function."""

    def __init__(self, size: int) -> None:
        self.size = size
        self._lock = Lock()
        self._outcomes: dict[Hashable, LRUCache[Hashable, Any]] = {}

    def get(self, function: Hashable, key: Hashable, work: Callable[[], T]) -> T:
        """The result under a key, which is computed if it is not there."""
        with self._lock:
            outcomes = self._outcomes.setdefault(function, LRUCache(self.size))
            if key in outcomes:
                return result_of(outcomes[key])
        outcome = attempt(work)  # outside the lock: one visitor's long run must not hold up the others
        with self._lock:
            outcomes[key] = outcome
        return result_of(outcome)


def cached(
    what: str = "",
) -> Callable[[Callable[Concatenate[Owner, P], T]], Callable[Concatenate[Owner, P], T]]:
    """Do the work once for each set of arguments. The first is the `Source` or `Dataset` whose memo keeps the result.

    With `what`, the visitor is told while it lasts. Visitors in any language share the result, so words in it must be
    `Message`s. It must not refer back to its owner, or the table would wait for the cycle collector.
    """

    def decorate(function: Callable[Concatenate[Owner, P], T]) -> Callable[Concatenate[Owner, P], T]:
        @wraps(function)
        def once(owner: Any, /, *args: P.args, **kwargs: P.kwargs) -> T:
            def work() -> T:
                with working(what) if what else nullcontext():
                    return function(owner, *args, **kwargs)

            return owner.memo.get(function, frozen((args, kwargs)), work)

        return once

    return decorate


def frozen(value: Any) -> Hashable:
    """A key for an argument. A model counts by its settings until it is fitted, and by its identity after that.

    >>> frozen({"families": {"age": "binned"}}) == frozen({"families": {"age": "binned"}})
    True
    """
    if isinstance(value, Mapping):
        return Mapping, tuple((frozen(key), frozen(item)) for key, item in value.items())
    if isinstance(value, list | tuple):
        return tuple(map(frozen, value))
    if isinstance(value, np.ndarray):
        return value.shape, tuple(value.ravel().tolist())
    if isinstance(value, Classifier) and not hasattr(value, "classes_"):
        return type(value), repr(value)
    if isinstance(value, bool):  # True and 1 can be two levels of one column
        return bool, value
    return value


@contextmanager
def watched_by(watcher: Watcher) -> Iterator[None]:
    """Show this thread's named work to a watcher, which may raise to cancel it."""
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


@contextmanager
def working(what: str) -> Iterator[None]:
    """Name some work, whose reports of progress then go to the watcher."""
    with _watcher.get()(what) as watch, reporting_to(watch):
        yield


progress = report_progress  # what the app gives `nbcore` as its `progress`
