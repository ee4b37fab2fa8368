"""Cutting the detours and needless moves out of a line, so that it is worth watching."""

from collections.abc import Callable, Iterable

import numpy as np

from sim.cards import HOME, MAX_COLUMNS, MAX_LEGAL_MOVES, NO_CARD, NO_MOVE, WASTE
from sim.compile.jit import inline, kernel, routine
from sim.compile.primitives import copy_into, signed
from sim.compile.record import Array
from sim.engine.codes import card_of, make_move, source_of, target_of
from sim.engine.interface import (
    Board,
    Hidden,
    apply_move,
    is_legal,
    is_same,
    is_won,
    legal_moves,
    top_card,
)
from sim.game import positions_along
from sim.moves import Move, move_from_code
from sim.position import Position

_LONGEST_DETOUR = 400
_MOST_MISSES = 3  # moves in a row that no longer fit, before a trial is given up
_PARENT_SHIFT = 16


@kernel
def cut_detours(start: Board, hidden: Hidden, line: Array, spares: Array, legal: Array) -> bool:
    """Replace needless moves with NO_MOVE, and say whether any were. `spares` has three boards.

    Where a card goes from A to B and later on to C, it may go straight to C at the time of either
    move, or stay put if C is A. A cut is kept only if the line is still legal and reaches the same
    position.
    """
    board, goal, trial = spares[0], spares[1], spares[2]
    copy_into(board, start)
    shortened = False
    for first in range(len(line)):
        second = _next_move_of_card(line, first)
        if second:
            copy_into(goal, board)
            _follow(goal, hidden, line[first : second + 1], legal)
            out, onward = line[first], line[second]
            direct = make_move(card_of(out), source_of(out), target_of(onward))
            direct = NO_MOVE if source_of(out) == target_of(onward) else direct
            for place in (first, second):
                line[first] = line[second] = NO_MOVE
                line[place] = direct
                copy_into(trial, board)
                if _follow(trial, hidden, line[first : second + 1], legal) and is_same(trial, goal):
                    shortened = True
                    break
                line[first], line[second] = out, onward
        if line[first] != NO_MOVE:
            apply_move(board, hidden, line[first])
    return shortened


@inline
def _next_move_of_card(line: Array, first: int) -> int:
    """Where the line next takes this move's card from its target, or 0."""
    card = card_of(line[first])
    for second in range(first + 1, min(first + _LONGEST_DETOUR, len(line))):
        moves_on = card_of(line[second]) == card and source_of(line[second]) == target_of(
            line[first]
        )
        if moves_on and card != NO_CARD:
            return second
    return 0


@routine
def _follow(board: Board, hidden: Hidden, moves: Array, legal: Array) -> bool:
    """Make the moves while they are legal, and say whether all were."""
    for index in range(len(moves)):
        if moves[index] != NO_MOVE:
            if not is_legal(board, moves[index], legal):
                return False
            apply_move(board, hidden, moves[index])
    return True


@kernel
def drop_moves(
    start: Board, hidden: Hidden, line: Array, trial: Array, spares: Array, legal: Array
) -> int:
    """Shorten a winning line in place, and return its new length. `spares` has two boards.

    Each move is left out in turn, and the later ones are replayed by their purpose: this card goes
    home, onto that card, or into a space. Those that are no longer possible are left out too. If
    the game is still won, that is the new line. During the work, each move in `line` has the card
    that it builds on in its higher bits.
    """
    board, copy = spares[0], spares[1]
    copy_into(board, start)
    for index in range(len(line)):
        move = line[index]
        line[index] = _with_parent(board, move)
        apply_move(board, hidden, move)

    copy_into(board, start)
    index, length = 0, len(line)
    while index < length:
        copy_into(copy, board)
        kept = _play_alike(copy, hidden, line[index + 1 : length], trial, legal)
        if is_won(copy):
            length = index + kept
            for offset in range(kept):
                line[index + offset] = trial[offset]
        else:
            line[index] &= (1 << _PARENT_SHIFT) - 1
            apply_move(board, hidden, line[index])
            index += 1
    return length


@inline
def _parent(board: Board, move: int) -> int:
    """The card that a move builds on: NO_CARD for a space, and `-target` if that is no column."""
    target = target_of(move)
    return top_card(board, target) if target < MAX_COLUMNS else -target


@inline
def _with_parent(board: Board, move: int) -> int:
    return _parent(board, move) << _PARENT_SHIFT | move


@routine
def _play_alike(board: Board, hidden: Hidden, moves: Array, played: Array, legal: Array) -> int:
    kept = misses = 0
    for wanted in moves:
        move = _most_alike(board, wanted, legal)
        misses = 0 if move else misses + 1
        if misses == _MOST_MISSES:
            break
        if move:
            played[kept] = _with_parent(board, move)
            apply_move(board, hidden, move)
            kept += 1
    return kept


@inline
def _most_alike(board: Board, wanted: int, legal: Array) -> int:
    best, best_likeness = NO_MOVE, -1
    for move in legal[: legal_moves(board, legal)]:
        source = source_of(move)
        if (
            card_of(move) == card_of(wanted)
            and _parent(board, move) == wanted >> _PARENT_SHIFT
            and (source == WASTE) == (source_of(wanted) == WASTE)
        ):
            likeness = 4 * (source == source_of(wanted)) + 2 * (source != HOME)
            likeness += target_of(move) == target_of(wanted)
            if likeness > best_likeness:
                best, best_likeness = signed(move), likeness
    return best


def shortened(
    position: Position,
    win: Iterable[Move],
    reordered: Callable[[Position, list[int]], list[int]] = lambda _, line: line,
) -> list[Move]:
    """A winning line, edited until no edit makes it shorter. It need not be the shortest.

    `reordered` is a family's own edit. Compiled code trusts its moves, so the engine checks the
    line both before and after.
    """
    line, longer = [move._code for move in _checked(position, list(win))], None
    while longer is None or len(line) < len(longer):
        longer, moves = line, np.array(line, np.int32)
        scratch = _scratch_buffers(position)
        length = drop_moves(position._board, position._hidden, moves, moves.copy(), *scratch)
        line = reordered(position, without_detours(position, moves[:length].tolist()))
    return _checked(position, list(map(move_from_code, line)))


def _checked(position: Position, win: list[Move]) -> list[Move]:
    if not positions_along(position, win)[-1].won:
        raise AssertionError("a line that should win does not")
    return win


def without_detours(position: Position, line: list[int]) -> list[int]:
    moves = np.array(line, np.uint16)
    while cut_detours(position._board, position._hidden, moves, *_scratch_buffers(position)):
        moves = moves[moves != NO_MOVE]
    return moves.tolist()


def _scratch_buffers(position: Position) -> tuple[Array, Array]:
    return np.zeros(3, position._board.dtype), np.empty(MAX_LEGAL_MOVES, np.uint16)
