"""Choosing where jobs run."""

from collections.abc import Iterator
from contextlib import contextmanager

from pipeline.wording import argument
from pipeline.workers.jobs import GAME_SECONDS, MAX_WORKERS, Pool
from pipeline.workers.local import Workers, usable_cores
from sim import InputError
from sim.parsing.values import read_count, require_type


@contextmanager
def open_pool(
    workers: int | None, scheduler: str | None = None, game_seconds: float = GAME_SECONDS
) -> Iterator[Pool]:
    require_type(scheduler, str | None, "scheduler", "an address, like tcp://HOST:8786")
    if scheduler is None:
        with Workers(read_workers(workers), game_seconds) as pool:
            yield pool
        return
    if workers:
        raise InputError(
            "A cluster has its own workers, which you start with dask worker. Leave out "
            f"{argument('workers')}."
        )
    from pipeline.workers.cluster import open_cluster

    with open_cluster(scheduler, game_seconds) as cluster:
        yield cluster


def read_workers(workers: object) -> int:
    """How many processes to use on this machine. The default is one for each core."""
    return usable_cores() if workers is None else read_count(workers, "workers", MAX_WORKERS)
