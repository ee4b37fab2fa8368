"""Stopping a long search when a timed run ends, even in a worker that the runner cannot kill."""

import time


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
        self._started = self._started or time.monotonic()
        if time.monotonic() >= self._started + self._seconds:
            raise TimeUpError
