"""The one line that tells a user why a first start is slow."""

import sys
from collections.abc import Callable
from functools import cache


@cache
def show_once() -> None:
    sys.stderr.write("Compiling for this machine. That is done once, and may take a minute...\n")
    sys.stderr.flush()


#: Called whenever a kernel starts to compile. A worker replaces it, to tell its runner instead.
announce: Callable[[], None] = show_once
