"""Jobs, and the interface of the pools that run them."""

import traceback
from collections.abc import Iterable, Iterator
from math import inf
from pkgutil import resolve_name
from typing import Any, NamedTuple, Protocol

from pipeline._errors import RunError
from sim import InputError, Rules, Strategy, StrategyError
from sim._strategies import LOADING, PYTHON

MAX_WORKERS = 256
#: How long a user's strategy may take over one game, unless a run says otherwise.
GAME_SECONDS = 60


class Job(NamedTuple):
    description: str
    function: str  # as `module:name`, so that the runner need not import it
    arguments: tuple[Any, ...] = ()
    strategy: Strategy | None = None  # the one that it plays, if any
    rules: Rules | None = None

    @property
    def runs_users_code(self) -> bool:
        return self.strategy is not None and self.strategy.name == PYTHON


class Stuck(NamedTuple):
    """A job that was ended because a user's strategy took too long over one game."""

    job: Job
    seed: int  # or LOADING
    seconds: float

    def __str__(self) -> str:
        task = "loading" if self.seed == LOADING else f"seed {self.seed} of {self.job.rules}"
        return f"{self.job.strategy} did not finish {task} within {self.seconds:g} s."


class Pool(Protocol):
    """Somewhere to run jobs: processes on this machine, or a cluster."""

    size: int  # how many jobs run at once
    is_local: bool  # whether they can write to the store's disk
    stuck: list[Stuck]  # the jobs that gave no result, because a game took too long

    def results(self, jobs: Iterable[Job], deadline: float = inf) -> Iterator[Any]:
        """Yield each job's result as it finishes. A job is taken only when there is room for it.

        Jobs that are still running at `deadline`, a time on the monotonic clock, are abandoned.
        """


def attempt(job: Job) -> tuple[Exception | str | None, Any]:
    """Run a job in a worker. Return its failure, or None, and its result."""
    try:
        return None, resolve_name(job.function)(*job.arguments)
    except (OSError, InputError, StrategyError, RunError) as error:
        return error, None
    except Exception as error:
        return traceback.format_exception_only(error)[-1].strip(), None


def result_or_raise(job: Job, failure: Exception | str | None, result: Any) -> Any:
    """In the runner, return the result of an `attempt` or raise its failure."""
    if isinstance(failure, StrategyError):
        raise RunError(f"{failure} Finished games are kept.")
    if isinstance(failure, Exception):
        raise failure
    if failure:
        raise RunError(
            f"A worker failed while {job.description}: {failure}. Finished games are kept; "
            "run the same command again to continue."
        )
    return result


def compile_jobs(strategies: Iterable[Strategy]) -> Iterator[Job]:
    """Jobs that load each strategy in one worker, before any games are played.

    This compiles each kernel once, for the other workers to load, and tries out each user's file.
    """
    deep_last = sorted(strategies, key=lambda strategy: strategy._is_deep)
    players = {(s.label if s.origin else s.name, s.peeks): s for s in deep_last}
    for (name, _), strategy in reversed(players.items()):  # studies tend to end with the slowest
        yield Job(
            f"loading {name}", "sim._strategies.batches:compile_strategy", (strategy,), strategy
        )
