"""Running jobs on a pool of workers."""

import traceback
from collections.abc import Callable, Iterable, Iterator
from math import inf
from typing import Any, NamedTuple, Protocol, TypeVar

from pipeline import clock
from pipeline.errors import RunError
from sim import InputError, Rules, Strategy, StrategyError
from sim.strategies.crash_position import LOADING
from sim.strategies.strategy import PYTHON

MAX_WORKERS = 256
#: How long a user's strategy may take over one game, unless a run says otherwise.
GAME_SECONDS = 60


Result = TypeVar("Result")
#: The arguments of one call of a function.
Call = tuple[Any, ...]


class Job(NamedTuple):
    number: int  # its place among the jobs of one `map_jobs`
    function: Callable[..., Any]
    call: Call
    description: str  # which completes "A worker failed while"

    def argument(self, kind: type[Result]) -> Result | None:
        return next((value for value in self.call if isinstance(value, kind)), None)

    @property
    def runs_users_code(self) -> bool:
        return (strategy := self.argument(Strategy)) is not None and strategy.name == PYTHON


class Stuck(NamedTuple):
    """A job that was ended because a user's strategy took too long over one game."""

    job: Job
    seed: int  # or LOADING
    seconds: float

    @property
    def pairing(self) -> tuple[Rules | None, Strategy | None]:
        return self.job.argument(Rules), self.job.argument(Strategy)

    def __str__(self) -> str:
        rules, strategy = self.pairing
        task = "loading" if self.seed == LOADING else f"seed {self.seed} of {rules}"
        return f"{strategy} did not finish {task} within {self.seconds:g} s."


class Pool(Protocol):
    """Somewhere to run jobs: processes on this machine, or a cluster."""

    size: int  # how many jobs run at once
    is_local: bool  # whether they can write to the store's disk
    stuck: list[Stuck]  # the jobs that gave no result, because a game took too long

    def results(self, jobs: Iterable[Job], deadline: float) -> Iterator[tuple[Job, Any]]:
        """For `map_jobs`. Yield each job with its result, as it finishes."""


def map_jobs(
    pool: Pool,
    function: Callable[..., Result],
    calls: Iterable[Call],
    description: str | Callable[..., str],
    *,
    deadline: float = inf,
    in_order: bool = False,
) -> Iterator[tuple[Call, Result]]:
    """Make each call of a function in a worker, and yield the call with its result.

    A call is taken only when there is room for it. Results come as they are ready, or `in_order`.
    Those that are not ready at `deadline` are abandoned. The `description` says in an error what
    the worker was doing, and may be a function of the same arguments.
    """
    jobs = (
        Job(
            number,
            function,
            call,
            description if isinstance(description, str) else description(*call),
        )
        for number, call in enumerate(calls)
    )
    early, due = {}, 0
    for job, result in pool.results(jobs, deadline):
        early[job.number if in_order else due] = job.call, result
        while due in early:
            yield early.pop(due)
            due += 1


def in_pieces(seeds: range, size: int) -> Iterator[range]:
    starts = range(seeds.start, seeds.stop, size)
    return (range(start, min(start + size, seeds.stop)) for start in starts)


def load_players(
    pool: Pool, pairings: Iterable[tuple[Rules, Strategy | str]], deadline: float = inf
) -> None:
    """Load each strategy in one worker, before any games are played.

    This compiles each kernel once, for the other workers to load, and tries out each user's file.
    """
    from sim.strategies.playing import compile_strategy  # which `--help` does not need

    parsed = [(rules, Strategy.parse(strategy)) for rules, strategy in pairings]
    players = {
        code_of(rules, s): (rules, s)
        for rules, s in sorted(parsed, key=lambda pairing: pairing[1]._is_deep)
    }
    calls = reversed(players.values())  # studies tend to end with the slowest
    list(map_jobs(pool, compile_strategy, calls, "loading {1}".format, deadline=deadline))


def code_of(rules: Rules, strategy: Strategy) -> object:
    """A value that is the same for any two pairings that load the same code."""
    return rules.family, strategy.label if strategy.origin else strategy.name, strategy.peeks


def attempt(job: Job) -> tuple[Exception | str | None, Any]:
    """Run a job in a worker. Return its failure, or None, and its result."""
    try:
        return None, job.function(*job.call)
    except (OSError, InputError, StrategyError, RunError) as error:
        return error, None
    except Exception as error:
        return traceback.format_exception_only(error)[-1].strip(), None


class JobError(RunError):
    """A job failed in its worker."""


def result_or_raise(job: Job, failure: Exception | str | None, result: Any) -> Any:
    """In the runner, return the result of an `attempt` or raise its failure."""
    if isinstance(failure, StrategyError):
        raise JobError(str(failure))
    if isinstance(failure, Exception):
        raise failure
    if failure:
        raise JobError(f"A worker failed while {job.description}: {failure}.")
    return result


class TimeUpError(Exception):
    pass


class TimeLimit:
    """A `progress` function for the solver that raises `TimeUpError` when the time is up.

    The clock starts at the first call.
    """

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._started: float | None = None

    def __call__(self, words: str, share: float) -> None:
        self._started = self._started or clock.now()
        if clock.now() >= self._started + self._seconds:
            raise TimeUpError
