"""Where a user's strategy is, in memory that a runner can read if its worker hangs or dies."""

import time
from typing import Any

NOWHERE = -1
LOADING = -2  # in place of a seed, while the strategy's file is being run
_SEED, _PLY, _STARTED = range(3)
_COMPILING_SECONDS = 300
_shared_position: Any = [NOWHERE, 0, 0]


def share_crash_position(shared: Any) -> None:
    """From now on, keep the position in `shared`, which holds three 64-bit integers."""
    global _shared_position
    _shared_position = shared
    clear_crash_position()


def note_crash_position(seed: int, ply: int) -> None:
    if ply == 0:
        _shared_position[_STARTED] = time.monotonic_ns()
    _shared_position[_SEED], _shared_position[_PLY] = seed, ply


def clear_crash_position() -> None:
    note_crash_position(NOWHERE, 0)


def allow_for_compiling() -> None:
    """A game that makes Numba compile something is not charged for that."""
    _shared_position[_STARTED] = time.monotonic_ns() + _COMPILING_SECONDS * 10**9


def overdue_seed(shared: Any, seconds: float) -> int | None:
    """The seed, or LOADING, if the strategy has been at it for longer than this."""
    seed = shared[_SEED]
    is_late = time.monotonic_ns() - shared[_STARTED] > seconds * 10**9
    return seed if seed != NOWHERE and is_late else None


def describe_crash_position(shared: Any) -> str:
    return "" if shared[_SEED] < 0 else f" at seed {shared[_SEED]}, ply {shared[_PLY]}"
