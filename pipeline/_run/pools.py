"""Choosing where jobs run."""

from collections.abc import Iterator
from contextlib import contextmanager

from pipeline._run.jobs import Pool
from pipeline._run.workers import Workers, usable_cores
from sim import InputError


@contextmanager
def open_pool(workers: int | None, scheduler: str | None = None) -> Iterator[Pool]:
    if scheduler is None:
        with Workers(workers or usable_cores()) as pool:
            yield pool
        return
    if workers:
        raise InputError("A cluster's workers are started by dask worker. Leave out --workers.")
    from pipeline._run.cluster import open_cluster

    with open_cluster(scheduler) as cluster:
        yield cluster
