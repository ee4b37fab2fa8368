"""Showing how a task is going: a bar in a terminal or a notebook, and plain lines elsewhere."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from datetime import timedelta
from math import inf
from typing import Protocol

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

from pipeline.wording import printable, say
from sim.parsing.values import read_flag

_QUIET_SECONDS = 2
_LINE_SECONDS = 5
#: Starting and compiling would swell an early estimate of the time left. So there is none until
#: each of these shares of the work is done, or its seconds have passed.
_TOO_SOON = ((0.1, 60), (0.02, 600))


class Advance(Protocol):
    def __call__(self, done: int, share: float | None = None) -> None:
        """Count `done` more. Give their `share` of all the work if some take longer than others."""


class _Pace:
    def __init__(self, total: float, deadline: float, unit: str) -> None:
        self._unit = unit
        self.total, self.done, self._started = total, 0, time.monotonic()
        self._allowed = deadline - self._started
        self._share_of_work = 0.0

    def advance(self, done: int, share: float | None) -> None:
        self.done += done
        is_even = share is None or self.total == inf
        self._share_of_work += done / self.total if is_even else share or 0
        if self.done == self.total:  # whatever the rounding errors
            self._share_of_work = 1

    @property
    def seconds(self) -> float:
        return max(time.monotonic() - self._started, 1e-6)

    @property
    def share(self) -> float:
        """The share done of the work or of the time allowed, whichever is greater."""
        return min(max(self._share_of_work, self.seconds / max(self._allowed, 1e-6)), 1)

    def __str__(self) -> str:
        games_end_it = self.share == self._share_of_work and self.total < inf
        text = f"{self.done:,}{f' of {self.total:,}' * games_end_it} {self._unit}"
        if not self.done:
            return text
        rate = self.done / self.seconds
        text += f", {rate:,.{0 if rate >= 100 else 1}f}/s"
        if not self.share or any(self.share < share and self.seconds < s for share, s in _TOO_SOON):
            return text
        left = timedelta(seconds=round(min(self.seconds * (1 / self.share - 1), 1e12)))
        return f"{text}, about {left} left"


class Reporter:
    """What a task tells its user while it works. With `progress` off, it tells nothing."""

    def __init__(self, progress: object) -> None:
        self._on = read_flag(progress, "progress")

    def say(self, message: str) -> None:
        if self._on:
            print(printable(message), file=sys.stdout if _in_notebook() else sys.stderr, flush=True)

    def searching(self) -> AbstractContextManager[Callable[[str, float], None]]:
        return show_search() if self._on else nullcontext(lambda words, share: None)

    @contextmanager
    def counting(
        self, heading: str, total: int | None, deadline: float = inf, unit: str = "games"
    ) -> Iterator[Advance]:
        """Show progress in a `with` block. Call the yielded function with each batch's size."""
        if not self._on:
            yield lambda done, share=None: None
            return
        self.say(heading)
        pace = _Pace(inf if total is None else max(total, 1), deadline, unit)
        show = _notebook_bar if _in_notebook() else _bar if sys.stderr.isatty() else _lines
        with show(pace) as update:

            def advance(done: int, share: float | None = None) -> None:
                pace.advance(done, share)
                update()

            yield advance


def _in_notebook() -> bool:
    return Console().is_jupyter


def new_bar() -> Progress:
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
    with new_bar() as bar:
        task = bar.add_task(str(pace), total=1)
        yield lambda: bar.update(task, completed=pace.share, description=str(pace))


@contextmanager
def _lines(pace: _Pace) -> Iterator[Callable[[], None]]:
    due = 0.0

    def update() -> None:
        nonlocal due
        if pace.seconds >= due or pace.done == pace.total:
            say(f"{int(100 * pace.share):3}% {pace}" if pace.share else str(pace))
            due = max(pace.seconds + _LINE_SECONDS, pace.seconds * 1.1)  # a night's log stays short

    yield update


@contextmanager
def _notebook_bar(pace: _Pace) -> Iterator[Callable[[], None]]:
    """Plain HTML, since Rich's own bar would need ipywidgets."""
    from IPython.display import display

    def content() -> dict[str, str]:
        html = f'<progress value="{pace.share:.3f}"></progress> {pace}'
        return {"text/html": html, "text/plain": str(pace)}

    shown = display(content(), raw=True, display_id=True)
    yield lambda: shown.update(content(), raw=True)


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
