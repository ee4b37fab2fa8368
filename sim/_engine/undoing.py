"""Following what a person did, which may include pressing Undo."""

import numpy as np

from sim._codes import DRAW, NO_MOVE, REDEAL, STOCK, WASTE
from sim._compile import Array, Record, copy_into, field, inline, kernel
from sim._engine.apply import apply_move
from sim._engine.board import Board, Hidden, goes_home, height, top_card
from sim._engine.legal import is_legal, stock_move

UNDO = NO_MOVE  # among a person's actions


class Followed(Record):
    actions: int = field(np.int64)  # how many were followed, up to the first illegal one
    plies: int = field(np.int64)  # in the line that stands after them
    undos: int = field(np.int64)
    peeked: bool = field(np.bool_)  # whether a move that showed a new card was undone
    abandoned: bool = field(np.bool_)


@kernel
def follow_actions(
    boards: Array, hidden: Hidden, actions: Array, line: Array, moves: Array, followed: Followed
) -> None:
    """Start from `boards[0]`. `line` gets the moves that stand, and `boards` each position.

    `followed` starts zeroed, and `moves` is scratch space.
    """
    ply = 0
    for action in actions:
        if action == UNDO:
            if ply == 0:
                break
            ply, followed.undos = ply - 1, followed.undos + 1
            followed.peeked |= _unseen(boards[ply + 1]) < _unseen(boards[ply])
        elif is_legal(boards[ply], action, moves):
            copy_into(boards[ply + 1], boards[ply])
            apply_move(boards[ply + 1], hidden, action)
            line[ply], ply = action, ply + 1
        else:
            break
        followed.actions += 1
    followed.plies, followed.abandoned = ply, _could_go_on(boards[ply], line[:ply])


@inline
def _unseen(board: Board) -> int:
    cards = 0 if board.redeals_used else height(board, STOCK)
    for column in range(board.columns):
        cards += board.face_down[column]
    return cards


@inline
def _could_go_on(board: Board, line: Array) -> bool:
    """Whether a card could go home, or the stock could be turned to some purpose.

    A redeal has a purpose unless the last pass moved no card.
    """
    if board.tops & board.wanted or goes_home(board, top_card(board, WASTE)):
        return True
    ply = len(line)
    while ply and line[ply - 1] == DRAW:
        ply -= 1
    was_idle = ply == 0 or line[ply - 1] == REDEAL
    return stock_move(board) == DRAW or (stock_move(board) == REDEAL and not was_idle)
