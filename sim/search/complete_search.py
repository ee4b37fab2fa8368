"""The complete search. It says LOST only after visiting every position that might lead to a win."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from sim.cards import MAX_CARDS, MAX_COLUMNS, MAX_LEGAL_MOVES
from sim.compile.jit import generic, inline, kernel
from sim.compile.primitives import copy_into, signed
from sim.compile.record import Array
from sim.engine.interface import Board, Hidden, is_won
from sim.position import Position
from sim.search.seen import Seen, keep_if_new, must_stop, new_seen
from sim.solving.limits import Watcher, watched

LOST = -1
UNDECIDED = -2
#: Room for the legal moves, and for the moves of each waste card in this pass and the next.
MAX_STEPS = MAX_LEGAL_MOVES + 2 * (MAX_CARDS + 1) * (MAX_COLUMNS + 2)
_WORD = 8
# Together about 600 MB, of which a search touches only what it needs.
_MAX_SLOTS = 1 << 24
_MAX_KEY_WORDS = 48_000_000
_MAX_DEPTH = 100_000
_WORDS_A_KEY = 24


class Proof(NamedTuple):
    lost: bool
    steps: list[int] | None  # of a win
    positions: int


class Workspace(NamedTuple):
    seen: Seen
    spares: Array  # two boards
    steps: Array
    path: Array  # the boards from the start to the one being expanded
    line: Array  # the steps between them
    waiting: Array  # a stack of steps still to expand, each after the depth that it leaves from
    order: Array  # for `write_key`, which may sort the columns


@generic
def proof_steps(board: Board, hidden: Hidden, pruning: Any, spare: Board, steps: Array) -> int:
    """Fill `steps`, and count them. The last is tried first.

    If the board can be won, so can a board that one of them leads to.
    """


@generic
def apply_step(board: Board, hidden: Hidden, step: int) -> None: ...


@generic
def write_key(board: Board, hidden: Hidden, pruning: Any, workspace: Workspace) -> int:
    """Write bytes from `key_start` on, and return where they end.

    Two boards may have the same key only if both can be won, or neither.
    """


def seen_for(size: int, budget: int) -> Seen:
    slots = min(2 << size.bit_length(), _MAX_SLOTS)
    return new_seen(slots, min(size * _WORDS_A_KEY, _MAX_KEY_WORDS), min(size, budget))


def run_watched(search: Callable[[], int], seen: Seen, watcher: Watcher) -> int:
    return watched(search, seen.counts.budget, seen.counts, seen.counts, watcher)


def search_completely(
    position: Position, size: int, budget: int, watcher: Watcher, pruning: Any = 0
) -> Proof:
    """Search with memory for `size` positions and a limit of `budget`."""
    seen, depth, kind = seen_for(size, budget), min(size + 2, _MAX_DEPTH), position._board.dtype
    workspace = Workspace(
        seen,
        np.zeros(2, kind),
        np.empty(MAX_STEPS, np.int32),
        np.empty(depth, kind),
        np.empty(depth, np.int32),
        np.empty((len(seen.slots) // 2 + 1, 2), np.int32),
        np.empty(MAX_COLUMNS, np.int64),
    )
    search = partial(_search, position._board, position._hidden, pruning, workspace)
    result = run_watched(search, seen, watcher)
    steps = None if result in (LOST, UNDECIDED) else workspace.line[:result].tolist()
    return Proof(result == LOST, steps, int(seen.counts.positions))


@kernel
def _search(start: Board, hidden: Hidden, pruning: Any, workspace: Workspace) -> int:
    """LOST, UNDECIDED, or the number of steps of a win, which are then in `workspace.line`."""
    seen, spares, steps, path, line, waiting, _ = workspace
    child, spare = spares[0], spares[1]
    copy_into(path[0], start)
    _is_new(start, hidden, pruning, workspace)
    depth, pending = 0, 0
    while not is_won(path[depth]):
        board = path[depth]
        for step in steps[: proof_steps(board, hidden, pruning, spare, steps)]:
            if must_stop(seen) or depth + 1 == len(path):
                return UNDECIDED
            copy_into(child, board)
            apply_step(child, hidden, step)
            if _is_new(child, hidden, pruning, workspace):
                waiting[pending, 0], waiting[pending, 1] = depth, step
                pending += 1
        if pending == 0:
            return LOST
        pending -= 1
        depth = signed(waiting[pending, 0])
        line[depth] = waiting[pending, 1]
        copy_into(path[depth + 1], path[depth])
        apply_step(path[depth + 1], hidden, line[depth])
        depth += 1
    return depth


@inline
def key_start(workspace: Workspace) -> int:
    return workspace.seen.counts.words * _WORD


@inline
def _is_new(board: Board, hidden: Hidden, pruning: Any, workspace: Workspace) -> bool:
    end = write_key(board, hidden, pruning, workspace)
    while end % _WORD:
        workspace.seen.key_bytes[end] = 0
        end += 1
    return keep_if_new(workspace.seen, (end - key_start(workspace)) // _WORD)
