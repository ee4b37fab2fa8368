"""Following what a person did, with its undos, dragged runs and unlogged finish."""

import numpy as np

from sim.cards import DRAW, HOME, MAX_LEGAL_MOVES, MAX_PLIES, NO_MOVE, REDEAL, STOCK, UNDO, WASTE
from sim.compile.jit import inline, kernel, routine
from sim.compile.primitives import copy_into, signed
from sim.compile.record import Array, Record, field
from sim.families.thieves.engine.apply import apply_move
from sim.families.thieves.engine.board import (
    Board,
    Hidden,
    card_under,
    goes_home,
    height,
    is_won,
    top_card,
    top_piece,
)
from sim.families.thieves.engine.carry import carries, single_moves
from sim.families.thieves.engine.codes import make_move, rank_of
from sim.families.thieves.engine.legal import is_legal, stock_move
from sim.log import Finish

_MOST_SINGLE_MOVES = 256  # into which one dragged run is expanded
_NO_FINISH, _WITH_STOCK = int(Finish.NONE), int(Finish.WITH_STOCK)


class Scratch(Record):
    line: Array = field(np.uint16, MAX_PLIES)  # the moves that stand
    ends: Array = field(np.int32, MAX_PLIES + 2)  # the plies after each action that stands
    moves: Array = field(np.uint16, MAX_LEGAL_MOVES)
    tasks: Array = field(np.int64, _MOST_SINGLE_MOVES)


@kernel
def follow_actions(
    boards: Array, hidden: Hidden, actions: Array, finish: int, scratch: Scratch
) -> tuple[int, int, int, bool, bool, bool, bool]:
    """Start from `boards[0]`. It has room for a position after each action, and for one more.

    Returns how many actions are legal, the length of `scratch.line`, and the other fields of a
    `RecordedGame`.
    """
    step = done = undos = scratch.ends[0] = 0
    peeked = False
    for action in actions:
        if action == UNDO:
            if step == 0:
                break
            step, undos = step - 1, undos + 1
            peeked |= _unseen(boards[step + 1]) < _unseen(boards[step])
        else:
            ply, singles = scratch.ends[step], _as_single_moves(boards[step], action, scratch)
            if singles == 0 or ply + singles > MAX_PLIES:
                break
            copy_into(boards[step + 1], boards[step])
            step += 1
            for index in range(singles):
                apply_move(boards[step], hidden, scratch.moves[index])
                scratch.line[ply + index] = scratch.moves[index]
            scratch.ends[step] = ply + singles
        done += 1

    plies, won, finished = signed(scratch.ends[step]), is_won(boards[step]), False
    if finish != _NO_FINISH and not won:
        copy_into(boards[step + 1], boards[step])
        end = _send_all_home(boards[step + 1], hidden, scratch.line, plies, finish == _WITH_STOCK)
        if is_won(boards[step + 1]):
            plies, won, finished = end, True, True
    abandoned = not won and _could_go_on(boards[step], scratch.line[:plies])
    return done, plies, undos, peeked, abandoned, won, finished


@inline
def _as_single_moves(board: Board, action: int, scratch: Scratch) -> int:
    """Put the action's legal moves in `scratch.moves`, and count them. It may have none."""
    if is_legal(board, action, scratch.moves):
        scratch.moves[0] = action
        return 1
    matches = 0
    for index in range(carries(board, scratch.moves)):
        matches += scratch.moves[index] == action
    return single_moves(board, action, scratch.moves, scratch.tasks) if matches else 0


@routine
def _send_all_home(board: Board, hidden: Hidden, line: Array, ply: int, with_stock: bool) -> int:
    """Go on with the line as far as moves home will take it, and return its new length."""
    redeals = 0  # since a card last went home
    while ply < MAX_PLIES and redeals < 2 and not is_won(board):
        move = _lowest_move_home(board)
        redeals *= move == NO_MOVE
        if move == NO_MOVE and with_stock:
            move = stock_move(board)
        if move == NO_MOVE:
            break
        redeals += move == REDEAL
        apply_move(board, hidden, move)
        line[ply], ply = move, ply + 1
    return ply


@inline
def _lowest_move_home(board: Board) -> int:
    """Of two twins, it takes the one that uncovers the lower card."""
    best, least = NO_MOVE, 0
    for index in range(board.columns + 1):
        source = index if index < board.columns else WASTE
        card = top_card(board, source)
        if goes_home(board, card):
            under = rank_of(card_under(board, top_piece(board, source))) or board.ranks + 1
            order = rank_of(card) * (board.ranks + 2) + under
            if best == NO_MOVE or order < least:
                best, least = make_move(card, source, HOME), order
    return best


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
