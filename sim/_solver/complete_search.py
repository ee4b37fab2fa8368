"""The complete search. It says LOST only after visiting every position that might lead to a win."""

from typing import NamedTuple

import numpy as np

from sim._codes import HOME, MAX_COLUMNS, NO_CARD, STOCK, UNLIMITED, WASTE
from sim._compile import Array, copy_into, inline, kernel, routine, signed
from sim._engine import (
    Board,
    Hidden,
    face,
    height,
    is_won,
    piece_under,
    place_in_pass,
    source_of,
    target_of,
    top_piece,
)
from sim._search import MAX_STEPS, Pruning, apply_step, list_steps, turns_of
from sim._solver.relaxed import is_hopeless
from sim._solver.seen import Seen, keep_if_new, must_stop

LOST = -1
UNDECIDED = -2

_WORD = 8


class Workspace(NamedTuple):
    seen: Seen
    spares: Array  # two boards
    steps: Array
    path: Array  # the boards from the start to the one being expanded
    line: Array  # the steps between them
    waiting: Array  # a stack of steps still to expand, each after the depth that it leaves from
    order: Array  # the order in which a key lists the columns


def new_workspace(seen: Seen, depth: int) -> Workspace:
    return Workspace(
        seen,
        np.zeros(2, Board.dtype),
        np.empty(MAX_STEPS, np.int32),
        np.empty(depth, Board.dtype),
        np.empty(depth, np.int32),
        np.empty((len(seen.slots) // 2 + 1, 2), np.int32),
        np.empty(MAX_COLUMNS, np.int64),
    )


@kernel
def complete_search(start: Board, hidden: Hidden, pruning: Pruning, workspace: Workspace) -> int:
    """LOST, UNDECIDED, or the number of steps of a win, which are then in `workspace.line`."""
    seen, spares, steps, path, line, waiting, _ = workspace
    child, spare = spares[0], spares[1]
    copy_into(path[0], start)
    keep_if_new(seen, _write_key(start, hidden, pruning, workspace))
    depth, pending = 0, 0
    while not is_won(path[depth]):
        board = path[depth]
        hopeless = pruning.relaxation and is_hopeless(board, hidden, spare)
        found = 0 if hopeless else list_steps(board, hidden, pruning, spare, steps)
        _sort_best_last(steps, found)
        for step in steps[:found]:
            if must_stop(seen) or depth + 1 == len(path):
                return UNDECIDED
            copy_into(child, board)
            apply_step(child, hidden, step)
            if keep_if_new(seen, _write_key(child, hidden, pruning, workspace)):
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
def _priority(step: int) -> int:
    """A step's priority: fewest turns of the stock first, then moves home, and take-backs last."""
    return ((target_of(step) == HOME) - (source_of(step) == HOME)) - 3 * turns_of(step)


@inline
def _sort_best_last(steps: Array, count: int) -> None:
    for index in range(1, count):
        step, slot = steps[index], index
        while slot and _priority(steps[slot - 1]) > _priority(step):
            steps[slot] = steps[slot - 1]
            slot -= 1
        steps[slot] = step


@routine
def _write_key(board: Board, hidden: Hidden, pruning: Pruning, workspace: Workspace) -> int:
    """Write a position's key, with each pile's length before it. Return its length in words.

    The foundations are left out, since they hold all the other cards. Hidden cards never move, so
    their counts are enough to identify them.
    """
    key, order, start = (
        workspace.seen.key_bytes,
        workspace.order,
        workspace.seen.counts.words * _WORD,
    )
    limited = board.redeals != UNLIMITED
    redeals = board.redeals_used if limited else 0
    key[start], key[start + 1] = redeals & 255, redeals >> 8
    key[start + 2] = place_in_pass(board) if pruning.late_turns else height(board, WASTE)
    key[start + 3] = height(board, WASTE) + height(board, STOCK)
    end = start + 4 + height(board, WASTE)
    _write_chain(board, WASTE, key, end - 1, -1)
    if board.redeals_used:
        end = _write_chain(board, STOCK, key, end, 1)
    elif not limited:  # the same cards must give the same key before and after a redeal
        for index in range(height(board, STOCK) - 1, -1, -1):
            key[end] = face(hidden.stock[index])
            end += 1

    # With symmetry, columns are sorted by their top cards: see `steps._only_swaps_columns`.
    for column in range(board.columns):
        piece, slot = top_piece(board, column), column
        rank = (face(piece) << 8 | face(piece_under(board, piece))) << 8 | height(board, column)
        entry = rank * pruning.symmetry * MAX_COLUMNS + column
        while slot and order[slot - 1] > entry:
            order[slot] = order[slot - 1]
            slot -= 1
        order[slot] = entry
    for slot in range(board.columns):
        column = order[slot] % MAX_COLUMNS
        key[end] = height(board, column)
        end = _write_chain(board, column, key, end + 1, 1)
        if board.face_down[column]:
            key[end], key[end + 1] = NO_CARD, column
            end += 2
    while end % _WORD:
        key[end] = 0
        end += 1
    return (end - start) // _WORD


@inline
def _write_chain(board: Board, pile: int, key: Array, at: int, direction: int) -> int:
    piece = top_piece(board, pile)
    while piece != NO_CARD:
        key[at] = face(piece)
        at += direction
        piece = piece_under(board, piece)
    return signed(at)
