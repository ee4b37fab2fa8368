"""Showing how a run is going: a bar on a terminal, plain lines elsewhere."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from datetime import timedelta
from math import inf

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

from pipeline._cli.output import say

_LINE_SECONDS = 5
_QUIET_SECONDS = 2


class _Pace:
    def __init__(self, total: int, deadline: float, unit: str) -> None:
        self._unit = unit
        self.total, self.done, self._started = total, 0, time.monotonic()
        self._allowed = deadline - self._started

    @property
    def seconds(self) -> float:
        return max(time.monotonic() - self._started, 1e-6)

    @property
    def share(self) -> float:
        """Of the games or of the time, whichever will end the work."""
        return min(max(self.done / self.total, self.seconds / max(self._allowed, 1e-6)), 1)

    def __str__(self) -> str:
        games_end_it = self.share == self.done / self.total
        text = f"{self.done:,}{f' of {self.total:,}' * games_end_it} {self._unit}"
        if not self.done:
            return text
        rate = self.done / self.seconds
        left = timedelta(seconds=round(min(self.seconds * (1 / self.share - 1), 1e12)))
        return f"{text}, {rate:,.{0 if rate >= 100 else 1}f}/s, {left} left"


@contextmanager
def show_progress(
    heading: str, total: int, deadline: float = inf, unit: str = "games"
) -> Iterator[Callable[[int], None]]:
    """A context in which to report each batch of games done."""
    say(heading)
    pace = _Pace(total, deadline, unit)
    with (_bar if sys.stderr.isatty() else _lines)(pace) as update:

        def advance(games: int) -> None:
            pace.done += games
            update()

        yield advance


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
                bar = shown.enter_context(_new_bar())
                bar.add_task(words, total=1)
            bar.update(bar.task_ids[0], completed=share, description=words)

        yield report


def _new_bar() -> Progress:
    columns = BarColumn(bar_width=None), TaskProgressColumn(), TextColumn("{task.description}")
    return Progress(
        TimeElapsedColumn(),
        *columns,
        console=Console(stderr=True),
        expand=True,
        transient=True,
        refresh_per_second=4,
    )


@contextmanager
def _bar(pace: _Pace) -> Iterator[Callable[[], None]]:
    with _new_bar() as bar:
        task = bar.add_task(str(pace), total=1)
        yield lambda: bar.update(task, completed=pace.share, description=str(pace))


@contextmanager
def _lines(pace: _Pace) -> Iterator[Callable[[], None]]:
    due = 0.0

    def update() -> None:
        nonlocal due
        if pace.seconds >= due or pace.done == pace.total:
            say(f"{int(100 * pace.share):3}% {pace}")
            due = max(pace.seconds + _LINE_SECONDS, pace.seconds * 1.1)  # a night's log stays short

    yield update
