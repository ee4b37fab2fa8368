"""Turning what a player means to do, such as moving a built run, into single legal moves."""

from sim._codes import DRAW, NO_MOVE, REDEAL, SPACES_KING, SPACES_NONE, STOCK
from sim._compile import inline, routine
from sim._engine import Board, Turn, height, next_planned, plan, single_moves, space_count
from sim._search import move_of, turns_of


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


@routine
def make_step(board: Board, turn: Turn, step: int) -> int:
    """Plan the legal moves of a search's step, and return the first."""
    if turns_of(step) == 0:
        return carry_run(board, turn, step) if step else NO_MOVE
    draws = -(-height(board, STOCK) // board.draw)  # a step has at most one redeal, after these
    for done in range(turns_of(step)):
        plan(turn, REDEAL if done == draws else DRAW)
    plan(turn, move_of(step))
    return next_planned(turn)
