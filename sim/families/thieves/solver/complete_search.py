"""The complete search, and the relaxed game with which it prunes."""

from typing import NamedTuple

import numpy as np

from sim.cards import DRAW, HOME, MAX_COLUMNS, NO_CARD, STOCK, UNLIMITED, WASTE
from sim.compile.jit import inline, kernel, routine
from sim.compile.primitives import copy_into, has, only, signed
from sim.compile.record import Array
from sim.families.thieves.engine.apply import apply_move, pop, uncover
from sim.families.thieves.engine.board import (
    Board,
    Hidden,
    children,
    foundation_tops,
    height,
    is_built,
    is_won,
    may_redeal,
    piece_under,
    place_in_pass,
    refills,
    space_fillers,
    top_card,
    top_piece,
)
from sim.families.thieves.engine.codes import face, source_of, target_of
from sim.families.thieves.search.steps import MAX_STEPS, Pruning, apply_step, list_steps, turns_of
from sim.families.thieves.solver.seen import Seen, keep_if_new, must_stop

LOST = -1
UNDECIDED = -2
_WORD = 8


# A relaxed game that can be decided without search, and yet is sometimes lost.
#
# In it, whatever has once been possible stays possible. A card that has topped a column takes any
# number of children for ever, a foundation that has wanted a card takes every copy of it, and a
# column that has been empty stays open. A card that can move at all leaves its pile for a pool,
# where it covers nothing and from which it may be built or go home at any time. While a redeal is
# left, every card of the stock and waste can be reached.
#
# Argument. No move ever removes a possibility in this game, so it is best to take every card as
# soon as it can go. By induction over any real line, at each draw the cards that the line has moved
# are in the pool, and its column tops and wanted cards are among those here. So a card that is
# stuck here is stuck in every real line. Refills move cards by other means, so positions with them
# are not judged.


@routine
def is_hopeless(position: Board, hidden: Hidden, board: Board) -> bool:
    """Whether even the relaxed game is lost. `board` is overwritten: its masks only ever grow."""
    if refills(position) or _landing(position) & position.pack == position.pack:
        return False
    copy_into(board, position)
    reachable = _empty_the_talon(board, hidden) if may_redeal(board) else 0
    returning = foundation_tops(board) if board.take_back else 0
    pool, tried = 0, (-1, -1)
    while True:
        before = board.tops, board.wanted, pool, returning
        landing = _landing(board)
        if landing & board.pack == board.pack:
            return False
        returned = returning & landing
        returning |= returned >> 1 & board.pack
        pool |= returned | reachable & (landing | board.wanted)
        board.tops |= pool & landing
        board.wanted |= returned | (pool & board.wanted) << 1 & board.pack
        if tried != (landing, board.wanted):
            tried = landing, board.wanted
            for column in range(board.columns):
                pool |= _clear_column(board, hidden, column, landing)
        while has(landing | board.wanted, top_card(board, WASTE)):
            pool |= only(face(pop(board, WASTE)))
        if before == (board.tops, board.wanted, pool, returning):
            if height(board, STOCK) == 0:
                break
            apply_move(board, hidden, DRAW)
    for column in range(board.columns):
        if height(board, column):
            return True
    return height(board, WASTE) > 0 or reachable & ~pool != 0


@inline
def _landing(board: Board) -> int:
    """The cards that some column would take."""
    return children(board, board.tops) | (space_fillers(board) if has(board.tops, NO_CARD) else 0)


@inline
def _empty_the_talon(board: Board, hidden: Hidden) -> int:
    cards = 0
    while height(board, STOCK):
        apply_move(board, hidden, DRAW)
    while height(board, WASTE):
        cards |= only(face(pop(board, WASTE)))
    return cards


@inline
def _clear_column(board: Board, hidden: Hidden, column: int, landing: int) -> int:
    """Take off the cards that can leave, alone or with a run that they lie in, and return them."""
    cards = 0
    while has(landing | board.wanted, top_card(board, column)) or _run_lands(
        board, column, landing
    ):
        cards |= only(face(pop(board, column)))
        if top_piece(board, column) == NO_CARD:
            uncover(board, hidden, column)
        board.tops |= only(top_card(board, column))
    return cards


@inline
def _run_lands(board: Board, column: int, landing: int) -> bool:
    piece = top_piece(board, column)
    while board.groups and is_built(board, piece):
        piece = piece_under(board, piece)
        if has(landing, face(piece)):
            return True
    return False


# The complete search. It says LOST only after visiting every position that might lead to a win.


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
