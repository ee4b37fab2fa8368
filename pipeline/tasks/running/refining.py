"""`pipeline.refine`: the nightly study, played gently for as long as its user likes."""

import _thread
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from math import inf

from pipeline.store.places import Folder, Where
from pipeline.study.amounts import read_time_limit
from pipeline.tasks.progress import Reporter
from pipeline.wording import argument

#: The name of a refining run's study, by which it can be told from other runs.
REFINING = "refine"
#: The most that one refining run adds to a store, unless the disk is nearly full.
MOST_NEW_BYTES = 3 * 10**9
_STOP = ".stop"  # a file in the store that asks the refining run to end
_LOOK_SECONDS = 0.3


def refine(
    *,
    time_limit: float | str | timedelta | None = None,
    data: Where = None,
    workers: int | None = None,
    progress: bool = True,
) -> None:
    """Improve the store's roughest figures, as `thieves refine` does.

    It ends when all are settled, the time is up, the store has grown by 3 GB, or the dashboard
    stops it. It plays only built-in strategies, and drops no move rows.
    """
    # These are slow to load, and the dashboard needs only the rest of this module.
    from pipeline.study.loading import packaged_study
    from pipeline.tasks.running.run import play_missing

    seconds = inf if time_limit is None else read_time_limit(time_limit, argument("time_limit"))
    folder, reporter = Folder(data), Reporter(progress)
    folder.check()
    study = packaged_study("nightly")._replace(
        name=REFINING,
        seconds=seconds,
        max_bytes=folder.used_bytes() + min(MOST_NEW_BYTES, folder.free_bytes() / 2),
        may_drop_rows=False,
        is_until_stopped=True,
    )
    with _until_asked_to_stop(folder):
        play_missing(study, folder, reporter, workers)


def ask_to_stop(folder: Folder) -> None:
    (folder.root / _STOP).touch()


@contextmanager
def _until_asked_to_stop(folder: Folder) -> Iterator[None]:
    is_over, is_asked = threading.Event(), threading.Event()

    def watch() -> None:
        while not is_over.wait(_LOOK_SECONDS):
            if folder.has(_STOP):
                is_asked.set()
                _thread.interrupt_main(interrupt)
                return

    # A command that was started in the background ignores Ctrl-C, but treats SIGTERM alike.
    interrupt = signal.SIGINT if callable(signal.getsignal(signal.SIGINT)) else signal.SIGTERM
    folder.remove(_STOP)
    if threading.current_thread() is threading.main_thread():
        threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    except KeyboardInterrupt:
        if not is_asked.is_set():
            raise
    finally:
        is_over.set()
