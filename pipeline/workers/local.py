"""Worker processes on this machine.

Each has a pipe of its own. `ProcessPoolExecutor` cannot say which job a dead worker had, and has no
way to end busy workers before Python 3.14.
"""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from types import ModuleType
from typing import Any, Self

import psutil

from pipeline import clock
from pipeline.workers.jobs import GAME_SECONDS, Job, Stuck, attempt, result_or_raise
from sim.compile.notice import announce_compiling, set_compile_announcer
from sim.strategies.crash_position import (
    NOWHERE,
    allow_for_compiling,
    describe_crash_position,
    overdue_seed,
    share_crash_position,
)

_WATCH_SECONDS = 0.5  # how often to look for a game that is taking too long
_COMPILING = "compiling"  # sent by a worker ahead of a job's result
_one_start_at_a_time = threading.Lock()  # each start briefly changes the environment


def usable_cores() -> int:
    process = psutil.Process()  # macOS does not tie a process to some of the cores
    return len(process.cpu_affinity()) if hasattr(process, "cpu_affinity") else os.cpu_count() or 1


class Workers:
    """Up to `size` processes, started as needed and ended on leaving the `with` block."""

    is_local = True

    def __init__(self, size: int, game_seconds: float = GAME_SECONDS) -> None:
        self.size, self.game_seconds = size, game_seconds
        self.stuck: list[Stuck] = []
        self._processes: dict[Connection, BaseProcess] = {}
        self._crash_positions: dict[Connection, Any] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.end_all()

    def end_all(self) -> None:
        self._end(list(self._processes))

    def _end(self, pipes: list[Connection]) -> None:
        for pipe in pipes:
            self._processes[pipe].kill()
        for pipe in pipes:
            self._processes.pop(pipe).join()
            pipe.close()

    def results(self, jobs: Iterable[Job], deadline: float) -> Iterator[tuple[Job, Any]]:
        waiting = iter(jobs)
        busy: dict[Any, Job] = {}

        def fill() -> None:
            while len(busy) < self.size and (job := next(waiting, None)):
                pipe = next((p for p in self._processes if p not in busy), None) or self._start()
                busy[pipe] = job
                with suppress(OSError):  # a dead worker is reported when its result is read
                    pipe.send(job)

        try:
            fill()
            while busy:
                ready = wait(busy, min(max(deadline - clock.now(), 0), _WATCH_SECONDS))
                if ready:
                    if (message := self._receive(ready[0])) == _COMPILING:
                        announce_compiling()
                        continue
                    result = result_or_raise(job := busy.pop(ready[0]), *message)
                    fill()
                    yield job, result
                for pipe in list(busy):
                    seed = overdue_seed(self._crash_positions[pipe], self.game_seconds)
                    if seed is not None:
                        self.stuck.append(Stuck(busy.pop(pipe), seed, self.game_seconds))
                        self._end([pipe])
                        fill()
                if not ready and clock.now() >= deadline:
                    return
        finally:  # or the next caller would be given the results of these jobs
            self._end([pipe for pipe in busy if pipe in self._processes])

    def _start(self) -> Connection:
        context = multiprocessing.get_context("spawn")
        ours, theirs = context.Pipe()
        self._crash_positions[ours] = context.RawArray("q", [NOWHERE, 0, 0])
        process = context.Process(
            target=_serve, args=(theirs, self._crash_positions[ours]), daemon=True
        )
        with _one_start_at_a_time, _ignoring_ctrl_c(), _fixed_hashing(), _without_main():
            process.start()
            self._processes[ours] = process
        theirs.close()
        return ours

    def _receive(self, pipe: Any) -> Any:
        """Return the outcome of the worker's `attempt`, or _COMPILING."""
        try:
            return pipe.recv()
        except (EOFError, OSError):
            self._processes[pipe].join()
            where = describe_crash_position(self._crash_positions[pipe])
            return f"its process died with code {self._processes[pipe].exitcode}{where}", None


@contextmanager
def _ignoring_ctrl_c() -> Iterator[None]:
    """A process started in this block ignores Ctrl-C from the start. The runner handles it."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    resource_tracker.ensure_running()  # first, because starting it clears the mask
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)


@contextmanager
def _fixed_hashing() -> Iterator[None]:
    """A process started in this block has a fixed hash seed.

    Its sets of strings then always have the same order, so users' strategies are repeatable.
    """
    before = os.environ.get("PYTHONHASHSEED")
    os.environ["PYTHONHASHSEED"] = "0"
    try:
        yield
    finally:
        del os.environ["PYTHONHASHSEED"]
        os.environ.update({} if before is None else {"PYTHONHASHSEED": before})


@contextmanager
def _without_main() -> Iterator[None]:
    """A process started in this block does not rerun the user's script, as it would by default.

    So the script needs no `__main__` guard. Its functions are pickled by value for the workers.
    """
    main, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
    try:
        yield
    finally:
        sys.modules["__main__"] = main


def _serve(pipe: Connection, crash_position: Any) -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # else idle threads spin in every worker
    share_crash_position(crash_position)

    def announce() -> None:
        allow_for_compiling()
        pipe.send(_COMPILING)

    set_compile_announcer(announce)
    os.dup2(2, 1)  # whatever a user's strategy prints must stay out of the results
    sys.stdout = sys.stderr
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.set_threshold(100_000)  # else importing Numba sets off hundreds of collections
    threading.Thread(target=_die_with_runner, daemon=True).start()
    with suppress(EOFError, OSError):
        while True:
            pipe.send(attempt(pipe.recv()))


def _die_with_runner() -> None:
    if runner := multiprocessing.parent_process():
        runner.join()
        os._exit(1)
