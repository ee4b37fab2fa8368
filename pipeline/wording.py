"""Messages for a person: how they name arguments, counts and times, and where they are printed."""

import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar

from sim import InputError, Strategy
from sim.strategies.registry import level_of, named_level

_FLAGS = {
    "strategies": "strategy",
    "time_limit": "for",
    "from_date": "from",
}
_on_command_line = ContextVar("on_command_line", default=False)
_typed_strategies: ContextVar[Sequence[str]] = ContextVar("typed_strategies", default=())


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


@contextmanager
def naming_players_as(typed: Sequence[str]) -> Iterator[None]:
    """In here, these strategies are called what their user called them."""
    token = _typed_strategies.set(typed)
    try:
        yield
    finally:
        _typed_strategies.reset(token)


def player_name(label: str) -> str:
    """A strategy's label, or its level if the user gave that, or if it has no name of its own.

    >>> player_name("planner+effort=3"), player_name("tips")
    ('average', 'tips')
    """
    for spec in ("".join(typed.lower().split()) for typed in _typed_strategies.get()):
        with suppress(InputError):
            if spec == label or (named_level(spec) and Strategy.parse(spec).label == label):
                return spec
    return (level_of(label) or label) if "+" in label and "@" not in label else label


def as_person(label: str) -> str:
    """
    >>> as_person("tips"), as_person("planner+effort=3"), as_person("greedy")
    ('a beginner', 'an average player', 'greedy')
    """
    special = {"beginner": "a beginner", "average": "an average player", None: player_name(label)}
    return special.get(level := level_of(label), f"a {level} player")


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
