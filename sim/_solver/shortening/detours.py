"""Cutting the detours out of a line, so that it is worth watching."""

from sim._codes import HOME, NO_CARD, NO_MOVE
from sim._compile import Array, copy_into, inline, kernel, routine
from sim._engine import (
    Board,
    Hidden,
    apply_move,
    card_of,
    face,
    height,
    is_legal,
    make_move,
    piece_under,
    source_of,
    target_of,
    top_piece,
)

_LONGEST_DETOUR = 400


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
                if _follow(trial, hidden, line[first : second + 1], legal) and _same(trial, goal):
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


@inline
def _same(one: Board, other: Board) -> bool:
    """Whether two boards of one game agree. The cards home are those in no other pile."""
    for pile in range(HOME):
        if height(one, pile) != height(other, pile):
            return False
        ours, theirs = top_piece(one, pile), top_piece(other, pile)
        while ours != NO_CARD and face(ours) == face(theirs):
            ours, theirs = piece_under(one, ours), piece_under(other, theirs)
        if ours != NO_CARD or theirs != NO_CARD:
            return False
    return one.redeals_used == other.redeals_used
