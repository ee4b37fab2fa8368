"""Built runs, as a player moves them."""

from sim._codes import SPACES_KING, SPACES_NONE
from sim._engine.board import (
    Board,
    run_head,
    space_count,
    top_card,
)
from sim._engine.cards import rank_of
from sim._engine.carry import single_moves
from sim._engine.jit import inline, routine
from sim._engine.loop import Turn, next_planned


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
    """Plan legal moves with the effect of a group move, and return the first."""
    turn.planned = single_moves(board, move, turn.plan, turn.moves)
    return next_planned(turn)
