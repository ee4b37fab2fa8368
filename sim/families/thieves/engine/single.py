"""The kernels behind `Position`, which works on one board at a time."""

import numpy as np

from sim.cards import DRAW, HOME, REDEAL, STOCK, UNDO, WASTE
from sim.compile.jit import inline, kernel
from sim.compile.primitives import copy_into
from sim.compile.record import Array, Record, field
from sim.families.thieves.engine.apply import apply_move, push, reindex, send_home
from sim.families.thieves.engine.board import Board, Hidden, goes_home, height, top_card
from sim.families.thieves.engine.carry import single_moves
from sim.families.thieves.engine.deal import Dealer, clear, deal
from sim.families.thieves.engine.legal import is_legal, legal_moves, stock_move


@kernel
def deal_board(dealer: Dealer, seed: int, board: Board, hidden: Hidden) -> None:
    deal(dealer, seed, board, hidden)


@kernel
def arrange(board: Board, placings: Array) -> None:
    """Lay out the seen cards, from rows of (pile, piece) that go from the bottom up."""
    clear(board)
    for row in range(len(placings)):
        if placings[row, 0] == HOME:
            send_home(board, placings[row, 1])
        else:
            push(board, placings[row, 0], placings[row, 1])
    reindex(board)


@kernel
def list_moves(board: Board, moves: Array) -> int:
    return legal_moves(board, moves)


@kernel
def apply_to_board(board: Board, hidden: Hidden, move: int) -> None:
    apply_move(board, hidden, move)


@kernel
def list_single_moves(board: Board, move: int, moves: Array, tasks: Array) -> int:
    return single_moves(board, move, moves, tasks)


@kernel
def follow_line(board: Board, hidden: Hidden, line: Array, moves: Array) -> int:
    """Make a line's moves up to the first that is illegal, and count them. `moves` is scratch."""
    for ply in range(len(line)):
        if not is_legal(board, line[ply], moves):
            return ply
        apply_move(board, hidden, line[ply])
    return len(line)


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
