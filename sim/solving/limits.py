"""What any solver is given and reports, and how a long search is watched and stopped."""

import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from typing import NamedTuple, Protocol, TextIO, TypeVar

from sim.parsing.values import read_count, read_flag

DEFAULT_BUDGET = 1_500_000
POSTMORTEM_BUDGET = 300_000
DEFAULT_CONFLICTS = 300_000
#: A deep search starts with a quick one, which gets the budget divided by this.
FIRST_LOOK = 8
#: Where the SAT solver does not apply, a deep search has this many times the budget.
DEEP_BUDGET_FACTOR = 20
Result = TypeVar("Result")
#: A watcher is called several times a second with the work done so far. It may raise an exception
#: to stop the work.
Watcher = Callable[[int], None]
_BRIEF = 500_000  # a search of up to this many positions takes well under a second
_SECONDS_BETWEEN_LOOKS = 0.2
_of_thread = threading.local()


def goes_deep(has_budget: bool, has_conflicts: bool) -> bool:
    """A search that is not told how far to go is deep, unless its only limit is a budget."""
    return has_conflicts or not has_budget


class SearchLimits(NamedTuple):
    """The limits of the work on one position."""

    budget: int
    deep: bool = False
    conflicts: int = DEFAULT_CONFLICTS

    @classmethod
    def read(
        cls, budget: object, deep: object, conflicts: object, usual_budget: int = DEFAULT_BUDGET
    ) -> "SearchLimits":
        """Any of the three may be None."""
        is_usually_deep = goes_deep(budget is not None, conflicts is not None)
        return cls(
            usual_budget if budget is None else read_count(budget, "The budget"),
            is_usually_deep if deep is None else read_flag(deep, "deep"),
            DEFAULT_CONFLICTS if conflicts is None else read_count(conflicts, "conflicts"),
        )


class Known(NamedTuple):
    """What has been proved about a game already."""

    winnable_ply: int | None = None
    winning_line: Sequence[str] = ()  # from that ply
    lost_ply: int | None = None


class Clauses(Protocol):
    def write_dimacs(self, file: TextIO, comments: Sequence[str]) -> int:
        """Returns the number of clauses."""


class SearchResult(NamedTuple):
    verdict: str
    steps: list[int]  # of a win, or else of the attempt that got most cards home
    positions: int
    conflicts: int = 0
    clauses: Clauses | None = None  # the unsatisfiable clauses, if the SAT solver proved a loss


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


#: A progress callback is given a few words on the search under way, and the share of that search's
#: limit that is spent. It is called about once a second or more often, and may raise an exception
#: to stop the work.
Progress = Callable[[str, float], None]


def watcher_for(progress: Progress | None, limit: int, unit: str) -> Watcher:
    def watch(done: int) -> None:
        if progress:
            progress(f"{done:,} of at most {limit:,} {unit}", min(done / limit, 1))

    return watch
