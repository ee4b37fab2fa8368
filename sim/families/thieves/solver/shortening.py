"""From a search's steps to a short line of ordinary moves."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from sim.cards import (
    DRAW,
    HOME,
    MAX_COLUMNS,
    MAX_LEGAL_MOVES,
    NO_CARD,
    NO_MOVE,
    REDEAL,
    STOCK,
    SUIT_STRIDE,
    WASTE,
    unpack_move,
)
from sim.compile.jit import inline, kernel, routine
from sim.compile.primitives import copy_into, signed
from sim.compile.record import Array
from sim.families.thieves.engine.apply import apply_move
from sim.families.thieves.engine.board import (
    Board,
    Hidden,
    height,
    is_won,
    piece_under,
    top_card,
    top_piece,
)
from sim.families.thieves.engine.codes import card_of, face, make_move, source_of, target_of
from sim.families.thieves.engine.legal import is_legal, legal_moves
from sim.families.thieves.engine.loop import Turn
from sim.families.thieves.engine.single import apply_to_board, list_single_moves
from sim.families.thieves.search.steps import TURNS_SHIFT
from sim.game import positions_along
from sim.moves import Move, move_from_code
from sim.position import Position

_LONGEST_DETOUR = 400
_MOST_MISSES = 3  # moves in a row that no longer fit, before a trial is given up
_PARENT_SHIFT = 16
# When a draw turns two or three cards, playing one early may put another out of reach. So there are
# also more cautious tries, each of which brings a move forward by at most this many places.
_REACHES = (10_000, 32, 16, 8, 4)


# Cutting the detours out of a line, so that it is worth watching.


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


# Dropping the moves that a winning line can do without.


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


# Reordering a line so that it turns the stock less often.
#
# Moves that touch no pile in common can be swapped. So a card may be played when it first comes up,
# in place of a pass or two later, if the moves that it waits for can be made by then.


class _CardMove(NamedTuple):
    code: int
    waits_for: frozenset[int]  # the places of earlier card moves in the line
    talon_card: int | None  # for a move from the waste, which card of the waste or stock it is


class _Talon:
    """The waste and the stock, with their cards numbered."""

    def __init__(self, start: Position) -> None:
        layout, self._draw = start._layout, start.rules.draw
        self.cards = list(range(len(layout.waste + layout.stock)))
        self._turned = len(layout.waste)

    @property
    def top(self) -> int | None:
        return self.cards[self._turned - 1] if self._turned else None

    def turn(self) -> int:
        move = DRAW if self._turned < len(self.cards) else REDEAL
        self._turned = min(self._turned + self._draw, len(self.cards)) if move == DRAW else 0
        return move

    def take(self) -> int:
        self._turned -= 1
        return self.cards.pop(self._turned)


def with_fewer_turns(start: Position, line: list[int]) -> list[int]:
    """The same card moves, in an order that is no longer and needs no more redeals."""
    if REDEAL not in line or start.rules.spaces == "refill":
        return line
    moves = list(_card_moves(start, line))
    reaches = _REACHES if start.rules.draw > 1 else _REACHES[:1]
    tries = (_play_early(start, moves, reach, line.count(REDEAL)) for reach in reaches)
    return min([line, *filter(None, tries)], key=len)


def _card_moves(start: Position, line: list[int]) -> Iterator[_CardMove]:
    talon, place = _Talon(start), 0
    last_to_touch: dict[int, int] = {}
    for code in line:
        card, source, target = unpack_move(code)
        if not card:
            talon.turn()
            continue
        piles = {pile + card // SUIT_STRIDE * (pile == HOME) for pile in (source, target)} - {WASTE}
        waits_for = frozenset(last_to_touch[pile] for pile in piles if pile in last_to_touch)
        yield _CardMove(code, waits_for, talon.take() if source == WASTE else None)
        last_to_touch |= dict.fromkeys(piles, place)
        place += 1


def _play_early(
    start: Position, moves: list[_CardMove], reach: int, redeals: int
) -> list[int] | None:
    talon, line = _Talon(start), []
    waiting, made = dict(enumerate(moves)), set[int]()
    while waiting:
        last, playable = next(iter(waiting)) + reach, (None, talon.top)
        ready = (n for n, m in waiting.items() if m.talon_card in playable and m.waits_for <= made)
        if (place := next(ready, None)) is not None and place <= last:
            move = waiting.pop(place)
            made.add(place)
            line.append(move.code)
            if move.talon_card is not None:
                talon.take()
        else:
            line.append(talon.turn())
            if (redeals := redeals - (line[-1] == REDEAL)) < 0:
                return None
    return line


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
