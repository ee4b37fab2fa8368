"""Dropping the moves that a winning line can do without."""

from sim._codes import HOME, MAX_COLUMNS, NO_MOVE, WASTE
from sim._compile import Array, copy_into, inline, kernel, routine, signed
from sim._engine import (
    Board,
    Hidden,
    apply_move,
    card_of,
    is_won,
    legal_moves,
    source_of,
    target_of,
    top_card,
)

_MOST_MISSES = 3  # moves in a row that no longer fit, before a trial is given up
_PARENT_SHIFT = 16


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
