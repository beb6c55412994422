"""Engines stay warm between calls. Threads that search at once have one each."""

import atexit
import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from sluice._native import Engine


class _Pool:
    def __init__(self) -> None:
        self.idle: list[Engine] = []
        self.busy: list[Engine] = []
        self.changed = threading.Condition()
        self.closing = False


_pool = _Pool()


@contextmanager
def borrowed() -> Iterator[Engine]:
    pool = _pool
    with pool.changed:
        _end_if_late()
        engine = pool.idle.pop() if pool.idle else Engine()
        pool.busy.append(engine)
    try:
        yield engine
    finally:
        with pool.changed:
            pool.busy.remove(engine)
            pool.idle.append(engine)
            pool.changed.notify_all()


def require_callable(name: str, value: object) -> None:
    if value is not None and not callable(value):
        raise TypeError(f"{name} must be callable, not {type(value).__name__}")


def or_at_exit(should_stop: Callable[[], bool] | None) -> Callable[[], bool]:
    require_callable("should_stop", should_stop)

    def ask() -> bool:
        _end_if_late()
        return should_stop is not None and should_stop()

    return ask


def _end_if_late() -> None:
    if _pool.closing and threading.current_thread().daemon:
        raise SystemExit


@atexit.register
def _close() -> None:
    """Ends the searches of daemon threads, which must not call a dying interpreter."""
    with _pool.changed:
        _pool.closing = True
        # One whose callback is blocked will not end, nor call anything again.
        _pool.changed.wait_for(lambda: not _pool.busy, timeout=3)
        _pool.idle.clear()


def _start_over() -> None:
    """A forked child has none of its engines' threads, so it can neither use nor destroy them."""
    global _pool
    for engine in _pool.idle + _pool.busy:
        engine.abandon()
    _pool = _Pool()


os.register_at_fork(after_in_child=_start_over)
