"""From a search's steps to a short line of ordinary moves."""

from collections.abc import Sequence

import numpy as np

from sim import _codes as codes
from sim._engine.board import Board
from sim._engine.loop import Turn
from sim._engine.single import carry, make
from sim._position import Position
from sim._search.detours import cut_detours
from sim._search.steps import TURNS_SHIFT


def spell_out(position: Position, steps: Sequence[int]) -> list[int]:
    """The codes of legal moves that do what the steps do, without their detours."""
    board, hidden, line = Board.copy_of(position._board), position._hidden, []
    turn = Turn.new()
    for step in filter(None, steps):
        turns, move = divmod(step, 1 << TURNS_SHIFT)
        for _ in range(turns):
            line.append(codes.DRAW if board.height[codes.STOCK] else codes.REDEAL)
            make(board, hidden, line[-1])
        line += turn.plan[: carry(board, move, turn.plan, turn.moves)].tolist()
        make(board, hidden, move)

    moves = np.array(line, np.uint16)
    room = np.zeros(3, Board.dtype), np.empty(codes.MAX_LEGAL_MOVES, np.uint16)
    while cut_detours(position._board, hidden, moves, *room):
        moves = moves[moves != codes.NO_MOVE]
    return moves.tolist()
