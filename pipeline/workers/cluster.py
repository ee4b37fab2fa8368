"""Running jobs on Dask distributed. Its workers need this package, and no shared disk."""

import hashlib
import logging
import multiprocessing
import queue
import threading
import time
import warnings
from collections.abc import Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from functools import partial
from math import inf
from pathlib import Path
from typing import Any

from pipeline import clock
from pipeline.errors import RunError
from pipeline.wording import argument
from pipeline.workers.jobs import Job, Stuck, attempt, result_or_raise
from pipeline.workers.local import Workers
from sim import InputError

CONNECT_SECONDS = 5
NO_WORKERS_SECONDS = 30
_JOBS_A_THREAD = 2  # one running, and one queued behind it
_POLL_SECONDS = 1
_of_thread = threading.local()


def _code_digest() -> str:
    root, digest = Path(__file__).parents[2], hashlib.sha256()
    for package in ("sim", "pipeline"):
        for path in sorted((root / package).rglob("*")):
            if path.suffix in (".py", ".toml", ".npz"):  # the code, the settings and the networks
                digest.update(path.read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()[:12]


#: Computed on import, so that a worker left running through an upgrade still reports its old code.
CODE = _code_digest()


def attempt_if_same_code(
    code: str, job: Job, game_seconds: float
) -> tuple[Exception | str | None, Any]:
    """Every job checks the worker's code, since a worker may join the cluster at any time."""
    from distributed import get_worker

    if code != CODE:
        return RunError(_other_code(get_worker().address)), None
    if job.runs_users_code:
        return _attempt_apart(job, game_seconds)
    failure, result = attempt(job)
    return (f"{failure}" if isinstance(failure, OSError) else failure), result


def _attempt_apart(job: Job, game_seconds: float) -> tuple[Exception | None, Any]:
    """Run a user's strategy in a child process, like a local worker.

    Dask's threads would otherwise disturb the strategy's random numbers, and could not be stopped.
    """
    multiprocessing.current_process().daemon = False  # a daemon may not start child processes
    if not hasattr(_of_thread, "pool"):
        _of_thread.pool = Workers(1)
    _of_thread.pool.game_seconds = game_seconds
    try:
        [(_, result)] = list(_of_thread.pool.results([job], inf)) or [
            (job, _of_thread.pool.stuck.pop())
        ]
    except (InputError, RunError) as error:
        _of_thread.pool.end_all()
        return error, None
    return None, result


def code_of_worker() -> str:
    return CODE


def _other_code(worker: str) -> str:
    return (
        f"The worker at {worker} does not have the same code as this command, so its games could "
        "differ. Install the same version of thieves-lab there, and restart it."
    )


@contextmanager
def open_cluster(address: str, game_seconds: float) -> Iterator["Cluster"]:
    try:
        from distributed import Client
    except ImportError:
        raise InputError(
            f"{argument('scheduler')} needs Dask. Install it with: "
            "pip install 'thieves-lab[cluster]'"
        ) from None
    logging.getLogger("distributed").setLevel(logging.CRITICAL)  # its errors come as tracebacks
    warnings.filterwarnings("ignore", module="distributed")
    if not address.strip():
        raise InputError(f"{argument('scheduler')} needs an address, like tcp://HOST:8786.")
    try:
        client = Client(address.strip(), timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, TimeoutError):
        raise RunError(
            f"No Dask scheduler answers at {address}. Start one with dask scheduler, or check the "
            "address."
        ) from None
    except (ValueError, TypeError):
        raise InputError(f"{address} is not an address. Write it like tcp://HOST:8786.") from None
    try:
        yield Cluster(client, address, game_seconds)
    finally:
        with suppress(OSError, TimeoutError):
            client.close(timeout=CONNECT_SECONDS)


class Cluster:
    is_local = False

    def __init__(self, client: Any, address: str, game_seconds: float) -> None:
        self._client, self._address, self._game_seconds = client, address, game_seconds
        self.stuck: list[Stuck] = []
        self.size, self._last_staffed = 0, clock.now()
        while not self._count_threads():
            time.sleep(0.2)
        for worker, code in client.run(code_of_worker, on_error="return").items():
            if code != CODE and not isinstance(code, OSError):  # OSError: the worker just died
                raise RunError(_other_code(worker))

    def results(self, jobs: Iterable[Job], deadline: float) -> Iterator[tuple[Job, Any]]:
        waiting, counted = iter(jobs), clock.now()
        busy: dict[Any, Job] = {}
        done: queue.SimpleQueue[Any] = queue.SimpleQueue()
        try:
            while clock.now() < deadline:
                while len(busy) < _JOBS_A_THREAD * max(self.size, 1) and (
                    job := next(waiting, None)
                ):
                    future = self._submit(job)
                    busy[future] = job
                    future.add_done_callback(done.put)
                if not busy:
                    return
                with suppress(queue.Empty):
                    future = done.get(timeout=_POLL_SECONDS)
                    finished = busy.pop(future)
                    if isinstance(result := self._result(future, finished), Stuck):
                        self.stuck.append(result)
                    else:
                        yield finished, result
                if clock.now() > counted + _POLL_SECONDS:
                    self._count_threads()
                    counted = clock.now()
        finally:
            for future in busy:
                future.release()

    def _submit(self, job: Job) -> Any:
        with self._contact():
            # As one callable, so that Dask does not take the job's tuples for tasks.
            task = partial(attempt_if_same_code, CODE, job, self._game_seconds)
            return self._client.submit(task, pure=False)

    def _result(self, future: Any, job: Job) -> Any:
        from distributed import KilledWorker

        with self._contact():
            try:
                return result_or_raise(job, *future.result())
            except KilledWorker:
                return result_or_raise(
                    job, "it died, and so did the workers that took over its job", None
                )
            except (ImportError, AttributeError, TypeError):
                raise RunError(_other_code("some address of the cluster")) from None
            finally:
                future.release()

    def _count_threads(self) -> int:
        with self._contact():
            self.size = sum(self._client.nthreads().values())
        if self.size:
            self._last_staffed = clock.now()
        elif clock.now() > self._last_staffed + NO_WORKERS_SECONDS:
            raise RunError(
                f"The scheduler at {self._address} has had no workers for {NO_WORKERS_SECONDS} s. "
                f"Start some with: dask worker {self._address}"
            )
        return self.size

    @contextmanager
    def _contact(self) -> Iterator[None]:
        try:
            if self._client.status != "running":
                raise CancelledError
            yield
        except (OSError, CancelledError, TimeoutError):
            raise RunError(
                f"The scheduler at {self._address} went away. Finished games are kept; start it "
                "again, and run the same command."
            ) from None
