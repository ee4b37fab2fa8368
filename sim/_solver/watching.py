"""Running a compiled search so that it can be watched and stopped."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Protocol, TypeVar

Result = TypeVar("Result")

#: A watcher is called several times a second with the work done so far. It may raise an exception
#: to stop the work.
Watcher = Callable[[int], None]

_BRIEF = 500_000  # a search of up to this many positions takes well under a second
_SECONDS_BETWEEN_LOOKS = 0.2
_of_thread = threading.local()


class Counter(Protocol):
    positions: int


class Budgeted(Protocol):
    budget: int


def unwatched(done: float) -> None:
    pass


def work_seconds() -> float:
    """This thread's CPU time, with that of the searches which it has watched."""
    return time.thread_time() + getattr(_of_thread, "watched_seconds", 0)


def watched(
    search: Callable[[], Result], size: int, counter: Counter, limit: Budgeted, watcher: Watcher
) -> Result:
    """Run a search of about `size` positions, which ends when `counter` reaches `limit`.

    Python cannot handle Ctrl-C during compiled code, so a long search gets a thread of its own.
    """
    watcher(0)
    if min(size, limit.budget) <= _BRIEF:
        return search()
    with ThreadPoolExecutor(1) as thread:
        running = thread.submit(lambda: (search(), time.thread_time()))
        try:
            while wait([running], _SECONDS_BETWEEN_LOOKS).not_done:
                watcher(int(counter.positions))
        except BaseException:
            limit.budget = 0
            raise
    result, seconds = running.result()
    _of_thread.watched_seconds = getattr(_of_thread, "watched_seconds", 0) + seconds
    return result
