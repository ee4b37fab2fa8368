"""This family's part of the complete search: its steps, its keys, and a relaxed game."""

from collections.abc import Iterable

from sim.cards import DRAW, FIRST_CELL, HOME, MAX_COLUMNS, NO_CARD, STOCK, UNLIMITED, WASTE
from sim.compile.jit import implement, inline, routine
from sim.compile.primitives import copy_into, has, only, signed
from sim.compile.record import Array
from sim.engine.codes import face, source_of, target_of
from sim.engine.interface import Hidden, height
from sim.families.thieves.engine.apply import apply_move, pop, uncover
from sim.families.thieves.engine.board import (
    Board,
    children,
    foundation_tops,
    is_built,
    may_redeal,
    piece_under,
    place_in_pass,
    refills,
    space_fillers,
    top_card,
    top_piece,
)
from sim.families.thieves.search.steps import Pruning, apply_step, list_steps, turns_of
from sim.search.complete_search import Workspace, key_start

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


@routine
def proof_steps(board: Board, hidden: Hidden, pruning: Pruning, spare: Board, steps: Array) -> int:
    hopeless = pruning.relaxation and is_hopeless(board, hidden, spare)
    found = 0 if hopeless else list_steps(board, hidden, pruning, spare, steps)
    _sort_best_last(steps, found)
    return found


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
def write_key(board: Board, hidden: Hidden, pruning: Pruning, workspace: Workspace) -> int:
    """Each pile has its length before it.

    The foundations are left out, since they hold all the other cards. Hidden cards never move, so
    their counts are enough to identify them.
    """
    key, order, start = workspace.seen.key_bytes, workspace.order, key_start(workspace)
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

    for cell in range(board.cells):
        key[end], end = top_card(board, FIRST_CELL + cell), end + 1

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
    return end


@inline
def _write_chain(board: Board, pile: int, key: Array, at: int, direction: int) -> int:
    piece = top_piece(board, pile)
    while piece != NO_CARD:
        key[at] = face(piece)
        at += direction
        piece = piece_under(board, piece)
    return signed(at)


def new_pruning(rules_in_use: Iterable[str]) -> Pruning:
    return Pruning.new(**dict.fromkeys(rules_in_use, True))


implement(Board, proof_steps=proof_steps, apply_step=apply_step, write_key=write_key)
