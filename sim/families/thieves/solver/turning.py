"""From a search's steps to ordinary moves, in an order that turns the stock less often.

Moves that touch no pile in common can be swapped. So a card may be played when it first comes up,
in place of a pass or two later, if the moves that it waits for can be made by then.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sim.cards import DRAW, HOME, REDEAL, STOCK, SUIT_STRIDE, WASTE, unpack_move
from sim.compile.record import copy_of
from sim.engine.loop import Turn
from sim.engine.positions import apply_to_board, list_single_moves
from sim.families.thieves.search.steps import TURNS_SHIFT
from sim.position import Position
from sim.search.shortening import without_detours

# When a draw turns two or three cards, playing one early may put another out of reach. So there are
# also more cautious tries, each of which brings a move forward by at most this many places.
_REACHES = (10_000, 32, 16, 8, 4)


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
    board, hidden, line = copy_of(position._board), position._hidden, []
    turn = Turn.new()
    for step in filter(None, steps):
        turns, move = divmod(step, 1 << TURNS_SHIFT)
        for _ in range(turns):
            line.append(DRAW if board.height[STOCK] else REDEAL)
            apply_to_board(board, hidden, line[-1])
        line += turn.plan[: list_single_moves(board, move, turn.plan, turn.moves)].tolist()
        apply_to_board(board, hidden, move)
    return without_detours(position, line)
