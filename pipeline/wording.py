"""Messages for a person: how they name arguments, counts and times, and where they are printed."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_FLAGS = {
    "strategies": "strategy",
    "grades": "grade",
    "weights": "weight",
    "onwards": "next",
    "time_limit": "for",
}
_on_command_line = ContextVar("on_command_line", default=False)


@contextmanager
def naming_flags() -> Iterator[None]:
    """In here, messages name the command's flags in place of the function's arguments."""
    token = _on_command_line.set(True)
    try:
        yield
    finally:
        _on_command_line.reset(token)


def argument(name: str) -> str:
    """An argument as the caller wrote it: `first_seed` in Python, `--first-seed` in a shell."""
    return "--" + _FLAGS.get(name, name).replace("_", "-") if _on_command_line.get() else name


def counted(count: int, noun: str) -> str:
    """Such as "1 loss", "2 losses" or "1,200 games"."""
    plural = "es" if noun.endswith("s") else "s"
    return f"{count:,} {noun}{plural * (count != 1)}"


def duration(seconds: float | None) -> str:
    if seconds is None:
        return ""
    units = (("days", 86_400), ("h", 3600), ("min", 60), ("s", 1), ("ms", 1e-3), ("µs", 1e-6))
    unit, size = next((pair for pair in units if seconds >= pair[1]), units[-1])
    return f"{seconds / size:,.{1 if seconds < 10 * size else 0}f} {unit}"


def say(message: str) -> None:
    sys.stdout.flush()  # so that a log of both streams keeps their order
    print(printable(message), file=sys.stderr, flush=True)


def printable(text: str) -> str:
    """Escape control characters, so that users' text cannot send commands to the terminal."""
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", lambda match: repr(match[0])[1:-1], text)
