"""Built runs, as a player moves them."""

from sim._codes import SPACES_KING, SPACES_NONE
from sim._compile import inline, routine
from sim._engine import Board, Turn, next_planned, single_moves, space_count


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
