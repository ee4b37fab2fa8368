"""Restrictions on a planner's moves, which test a piece of advice by making the planner follow it.

Some forbid moves, and others forbid turning the stock in certain positions. Those that hold a card
or a space back lapse when the player is stuck, as they do for `tips`.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np

from sim.cards import HOME, MAX_COLUMNS, MAX_LEGAL_MOVES, NO_MOVE, SPACES_KING, WASTE
from sim.compile.jit import inline, routine
from sim.compile.primitives import copy_into, has, only
from sim.compile.record import Array, Record, field
from sim.engine.codes import EVERY_SUIT, card_of, is_cell, rank_of, source_of, target_of
from sim.engine.interface import Hidden
from sim.engine.loop import MAX_PLAN
from sim.families.thieves.engine.apply import apply_move
from sim.families.thieves.engine.board import (
    Board,
    children,
    empty_columns,
    goes_home,
    is_built,
    piece_showing,
    top_card,
    top_piece,
)
from sim.families.thieves.engine.carry import cards_moved, single_moves
from sim.families.thieves.engine.legal import best_column
from sim.families.thieves.evaluation.tip_checks import (
    HIGHEST_LOW_RANK,
    gains_by_going_home,
    is_lagging,
    is_long_and_high,
    is_middle,
    uncovers_a_play,
)
from sim.families.thieves.search.steps import move_of, settled_cards

_LOW_CARDS = EVERY_SUIT * ((2 << HIGHEST_LOW_RANK) - 2)


class Restrictions(Record):
    """docs/strategies.md says what each of the first fields means, as a parameter of `planner`."""

    taps: bool = field(np.bool_)
    move_first: bool = field(np.bool_)
    hold_space: bool = field(np.bool_)
    leave_long: bool = field(np.bool_)
    low_home: bool = field(np.bool_)
    hold_middle: bool = field(np.bool_)
    borrow_back: bool = field(np.bool_)

    # Scratch space for moving a run card by card.
    moves: Array = field(np.uint16, MAX_PLAN)
    tasks: Array = field(np.uint16, MAX_LEGAL_MOVES)


def new_restrictions(parameters: Mapping[str, Any]) -> Restrictions:
    """The restrictions among a strategy's parameters. Any that it lacks is off."""
    chosen = {
        name: on for name, on in parameters.items() if name in (Restrictions.dtype.names or ())
    }
    return Restrictions.new(**{"borrow_back": True} | chosen)


@inline
def forbids_moves(restrictions: Restrictions) -> bool:
    holds = restrictions.leave_long or restrictions.hold_middle
    return holds or restrictions.taps or not restrictions.borrow_back


@routine
def keep_allowed(
    board: Board, blank: Hidden, restrictions: Restrictions, stuck: bool, spare: Board, steps: Array
) -> int:
    """Move the allowed steps to the front of `steps`, and count them."""
    kept = 0
    for step in steps:
        move = move_of(step)
        if source_of(move) == HOME and not restrictions.borrow_back:
            continue
        if not stuck and source_of(move) < MAX_COLUMNS and _is_held(board, restrictions, move):
            continue
        if restrictions.taps and not _is_made_by_taps(board, blank, restrictions, move, spare):
            continue
        steps[kept] = step
        kept += 1
    return kept


@inline
def _is_held(board: Board, restrictions: Restrictions, move: int) -> bool:
    """Whether a tip keeps this card in its column. None holds a card that has no use there."""
    card, column = card_of(move), source_of(move)
    if target_of(move) != HOME:
        piece = piece_showing(board, column, card)
        long = restrictions.leave_long and is_long_and_high(board, column)
        return long and not uncovers_a_play(board, column, piece)
    if rank_of(card) <= HIGHEST_LOW_RANK or has(settled_cards(board), card):
        return False
    middle = restrictions.hold_middle and is_middle(board, card) and not is_lagging(board, card)
    return middle and not gains_by_going_home(board, column)


@inline
def _is_made_by_taps(
    board: Board, blank: Hidden, restrictions: Restrictions, move: int, spare: Board
) -> bool:
    """Whether taps would make a move, or each of the single moves that carry a run."""
    if board.groups or cards_moved(board, move) == 1:
        return _is_a_tap(board, move)
    copy_into(spare, board)
    for index in range(single_moves(board, move, restrictions.moves, restrictions.tasks)):
        if not _is_a_tap(spare, restrictions.moves[index]):
            return False
        apply_move(spare, blank, restrictions.moves[index])
    return True


@routine
def _is_a_tap(board: Board, move: int) -> bool:
    card, source = card_of(move), source_of(move)
    if source != HOME and goes_home(board, card) and cards_moved(board, move) == 1:
        return target_of(move) == HOME
    to_column = best_column(board, source, card)
    return move == to_column or (to_column == NO_MOVE and is_cell(target_of(move)))


@inline
def may_turn_stock(start: Board, board: Board, restrictions: Restrictions) -> bool:
    """Whether a player who has moved from `start` to `board` may turn the stock there."""
    holds_space = restrictions.hold_space and board.spaces != SPACES_KING
    if holds_space and empty_columns(start) and not empty_columns(board):
        return False
    showing = board.tops | only(top_card(board, WASTE))
    if restrictions.low_home and showing & board.wanted & _LOW_CARDS:
        return False
    for column in range(board.columns if restrictions.move_first else 0):
        fits = has(children(board, board.tops), top_card(board, column))
        if fits and not is_built(board, top_piece(board, column)):
            return False
    return True
