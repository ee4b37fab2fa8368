"""Showing how one long search of the solver is going."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from rich.progress import Progress

from pipeline._tasks import new_bar, say

_QUIET_SECONDS = 2
_LINE_SECONDS = 5


@contextmanager
def show_search() -> Iterator[Callable[[str, float], None]]:
    """A `progress` function for the solver. A search that is soon over shows nothing."""
    due = time.monotonic() + _QUIET_SECONDS
    with ExitStack() as shown:
        bar: Progress | None = None

        def report(words: str, share: float) -> None:
            nonlocal bar, due
            if time.monotonic() < due:
                return
            if not sys.stderr.isatty():
                say(f"Searching: {words}.")
                due = time.monotonic() + _LINE_SECONDS
                return
            if bar is None:
                bar = shown.enter_context(new_bar())
                bar.add_task(words, total=1)
            bar.update(bar.task_ids[0], completed=share, description=words)

        yield report
