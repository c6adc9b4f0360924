"""Keeps linear algebra on one thread while a model works.

NumPy and SciPy each bring a pool of busy-waiting BLAS threads. On products as small as ours the two pools fight
over the cores, which makes a fit many times slower than on a single thread.
"""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from threading import Lock

from threadpoolctl import ThreadpoolController

_pools = cache(lambda: ThreadpoolController().select(user_api="blas"))
_lock, _limit, _users = Lock(), ExitStack(), 0


@contextmanager
def one_thread() -> Iterator[None]:
    """The limit holds for the whole process, so the first caller to arrive sets it and the last to leave lifts it."""
    global _users
    with _lock:
        if not _users:
            _limit.enter_context(_pools().limit(limits=1))
        _users += 1
    try:
        yield
    finally:
        with _lock:
            _users -= 1
            if not _users:
                _limit.close()
