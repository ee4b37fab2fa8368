"""Moving a built run one card at a time, by parking its cards in spaces."""

from sim._codes import SPACES_KING, SPACES_NONE
from sim._engine.bits import lowest, without_lowest
from sim._engine.board import (
    Board,
    empty_columns,
    piece_under,
    run_head,
    space_count,
    top_card,
    top_piece,
)
from sim._engine.cards import card_of, face, make_move, rank_of, source_of, target_of
from sim._engine.jit import inline, routine
from sim._engine.loop import Turn, next_planned, plan


@inline
def run_length(board: Board, column: int) -> int:
    return rank_of(run_head(board, column)) - rank_of(top_card(board, column)) + 1


@inline
def can_carry(board: Board, cards: int) -> bool:
    """Whether a run of this many cards can be built on another column."""
    if board.groups or cards == 1:
        return True
    parks = board.spaces != SPACES_KING and board.spaces != SPACES_NONE
    return parks and cards <= space_count(board) + 1


@routine
def carry_run(board: Board, turn: Turn, move: int) -> int:
    """Plan single moves with the effect of a group move, and return the first."""
    if board.groups:
        return move
    spaces = empty_columns(board)
    piece = top_piece(board, source_of(move))
    while face(piece) != card_of(move):
        plan(turn, make_move(face(piece), source_of(move), lowest(spaces)))
        spaces = without_lowest(spaces)
        piece = piece_under(board, piece)
    parked = turn.planned
    plan(turn, move)
    for index in range(parked - 1, -1, -1):
        parking = turn.plan[index]
        plan(turn, make_move(card_of(parking), target_of(parking), target_of(move)))
    return next_planned(turn)
