"""The seed and ply of a user's strategy, in memory that a runner can read if its worker dies."""

from typing import Any

_NOWHERE = -1
_place: Any = [_NOWHERE, 0]


def share_crash_position(shared: Any) -> None:
    """From now on, keep the seed and ply in `shared`, which holds two 64-bit integers."""
    global _place
    _place = shared
    clear_crash_position()


def note_crash_position(seed: int, ply: int) -> None:
    _place[0], _place[1] = seed, ply


def clear_crash_position() -> None:
    note_crash_position(_NOWHERE, 0)


def describe_crash_position(shared: Any) -> str:
    return "" if shared[0] == _NOWHERE else f" at seed {shared[0]}, ply {shared[1]}"
