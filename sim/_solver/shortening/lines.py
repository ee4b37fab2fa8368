"""From a search's steps to a short line of ordinary moves."""

from collections.abc import Iterable, Sequence

import numpy as np

from sim._codes import DRAW, MAX_LEGAL_MOVES, NO_MOVE, REDEAL, STOCK, Move, move_from_code
from sim._compile import Array
from sim._engine import Board, Turn, apply_to_board, list_single_moves
from sim._game import positions_along
from sim._position import Position
from sim._search import TURNS_SHIFT
from sim._solver.shortening.detours import cut_detours
from sim._solver.shortening.dropping import drop_moves
from sim._solver.shortening.turns import with_fewer_turns


def steps_to_moves(position: Position, steps: Sequence[int]) -> list[int]:
    """The codes of legal moves that do what the steps do, without their detours."""
    board, hidden, line = Board.copy_of(position._board), position._hidden, []
    turn = Turn.new()
    for step in filter(None, steps):
        turns, move = divmod(step, 1 << TURNS_SHIFT)
        for _ in range(turns):
            line.append(DRAW if board.height[STOCK] else REDEAL)
            apply_to_board(board, hidden, line[-1])
        line += turn.plan[: list_single_moves(board, move, turn.plan, turn.moves)].tolist()
        apply_to_board(board, hidden, move)
    return _without_detours(position, line)


def shortened(position: Position, win: Iterable[Move]) -> list[Move]:
    """A winning line, edited until no edit makes it shorter. It need not be the shortest.

    Compiled code trusts its moves, so the engine checks the line both before and after.
    """
    line, longer = [move._code for move in _checked(position, list(win))], None
    while longer is None or len(line) < len(longer):
        longer, moves = line, np.array(line, np.int32)
        length = drop_moves(
            position._board, position._hidden, moves, moves.copy(), *_scratch_buffers()
        )
        line = with_fewer_turns(position, _without_detours(position, moves[:length].tolist()))
    return _checked(position, list(map(move_from_code, line)))


def _checked(position: Position, win: list[Move]) -> list[Move]:
    if not positions_along(position, win)[-1].won:
        raise AssertionError("a line that should win does not")
    return win


def _without_detours(position: Position, line: list[int]) -> list[int]:
    moves = np.array(line, np.uint16)
    while cut_detours(position._board, position._hidden, moves, *_scratch_buffers()):
        moves = moves[moves != NO_MOVE]
    return moves.tolist()


def _scratch_buffers() -> tuple[Array, Array]:
    return np.zeros(3, Board.dtype), np.empty(MAX_LEGAL_MOVES, np.uint16)
