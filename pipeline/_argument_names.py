"""Naming an argument in a message, as a flag for the command line and as a keyword for Python."""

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
