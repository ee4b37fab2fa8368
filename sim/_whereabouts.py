"""Where a user's strategy has got to, in memory that a runner can read if its worker dies."""

from typing import Any

_NOWHERE = -1
_place: Any = [_NOWHERE, 0]


def keep_in(shared: Any) -> None:
    """From now on, use these two 64-bit integers."""
    global _place
    _place = shared
    clear()


def note(seed: int, ply: int) -> None:
    _place[0], _place[1] = seed, ply


def clear() -> None:
    note(_NOWHERE, 0)


def describe(shared: Any) -> str:
    return "" if shared[0] == _NOWHERE else f" at seed {shared[0]}, ply {shared[1]}"
