"""From a search's steps to a short line of ordinary moves."""

from collections.abc import Iterator, Sequence

import numpy as np

from sim import _codes as codes
from sim._engine.board import Board
from sim._engine.single import make
from sim._position import Position
from sim._search.detours import cut_detours
from sim._search.steps import TURNS_SHIFT


def spell_out(position: Position, steps: Sequence[int]) -> list[int]:
    """The codes of legal moves that do what the steps do, without their detours."""
    board, hidden, line = Board.copy_of(position._board), position._hidden, []
    for step in filter(None, steps):
        turns, move = divmod(step, 1 << TURNS_SHIFT)
        for _ in range(turns):
            line.append(codes.DRAW if board.height[codes.STOCK] else codes.REDEAL)
            make(board, hidden, line[-1])
        line += _one_card_at_a_time(board, move)
        make(board, hidden, move)

    moves = np.array(line, np.uint16)
    room = np.zeros(3, Board.dtype), np.empty(codes.MAX_LEGAL_MOVES, np.uint16)
    while cut_detours(position._board, hidden, moves, *room):
        moves = moves[moves != codes.NO_MOVE]
    return moves.tolist()


def _one_card_at_a_time(board: Board, move: int) -> list[int]:
    card, source, target = codes.unpack_move(move)
    if source >= codes.MAX_COLUMNS or board.groups:
        return [move]
    pieces = [int(board.top[source])]
    while pieces[-1] % codes.CARD_CODES != card:
        pieces.append(int(board.under[pieces[-1]]))
    spaces = [n for n in range(board.columns) if not board.height[n] and n != target]
    return list(_carry([piece % codes.CARD_CODES for piece in pieces], source, target, spaces))


def _carry(run: list[int], source: int, target: int, spaces: list[int]) -> Iterator[int]:
    """Move a run, top card first, of at most 2 ** len(spaces) cards."""
    if len(run) == 1:
        yield codes.pack_move(run[0], source, target)
        return
    parking, *others = spaces
    parked = max(1, len(run) - 2 ** len(others))
    yield from _carry(run[:parked], source, parking, others)
    yield from _carry(run[parked:], source, target, others)
    yield from _carry(run[:parked], parking, target, others)
