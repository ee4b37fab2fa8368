"""The one line that tells a user why a first start is slow."""

import sys
from collections.abc import Callable
from functools import cache


@cache
def _show_once() -> None:
    sys.stderr.write(
        "Compiling code that has not run on this machine before. It may take a minute...\n"
    )
    sys.stderr.flush()


_announcer: Callable[[], None] = _show_once


def announce_compiling() -> None:
    """Called whenever a kernel starts to compile."""
    _announcer()


def set_compile_announcer(announcer: Callable[[], None]) -> None:
    """A worker uses this to tell its runner, so that the line is not shown once for each worker."""
    global _announcer
    _announcer = announcer
