"""From a win of the cycling game to the moves of a real one, where the rules allow them."""

import heapq
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from sim._codes import HOME, MAX_COLUMNS, STOCK, SUITS, WASTE, move_from_code, unpack_move
from sim._compile import Array
from sim._position import Position
from sim._solver.cycling_game.search import bit_of
from sim._solver.cycling_game.start import cards_home

_MOST_HEIGHTS = 2000  # the most sets of foundation heights to try before any one move


class _Line(NamedTuple):
    position: Position
    moves: tuple[int, ...]

    def then(self, move: int) -> "_Line":
        return _Line(self.position.play(move_from_code(move)), (*self.moves, move))


def winning_moves(start: Position, path: Array) -> list[int] | None:
    """The codes of real winning moves, or None. `path` has the cycling game's states to a win."""
    line: _Line | None = _Line(start, ())
    for state, step in pairwise(path):
        afloat, card = int(state.afloat), 1 << int(step.card)
        if not (line := line and _reach_heights(line, afloat, int(step.home_before))):
            return None
        moves = _moves_of(line, afloat, card * bool(step.to_home), card * (not step.to_home))
        line = next(moves, None)
    everything = (1 << SUITS * (start.rules.ranks + 1)) - 1
    line = line and _reach_heights(line, int(path[-1].afloat), everything)
    return list(line.moves) if line else None


def _reach_heights(line: _Line, afloat: int, goal: int) -> _Line | None:
    """Move cards to and from the foundations, nearest first, until `goal` is the set at home."""
    lines = {cards_home(line.position): line}
    waiting = [(0, home) for home in lines]
    while waiting and goal not in lines and len(lines) < _MOST_HEIGHTS:
        _, home = heapq.heappop(waiting)
        for after in _moves_of(lines[home], afloat, (afloat | goal) & ~home, home):
            if (reached := cards_home(after.position)) not in lines:
                lines[reached] = after
                heapq.heappush(waiting, ((reached ^ goal).bit_count(), reached))
    return lines.get(goal)


def _moves_of(line: _Line, afloat: int, to_home: int, to_column: int) -> Iterator[_Line]:
    """Each way to move a card of `to_home` to a foundation, or one of `to_column` to a column.

    If need be, a floating run is shifted or the stock is turned first.
    """
    for shifted in _shifts(line, afloat):
        for ready in _turns(shifted, to_home | to_column):
            # Building is tried before using up a space.
            for move in sorted(ready.position._legal_codes, key=lambda m: _fills_space(ready, m)):
                card, source, target = unpack_move(move)
                wanted = to_home if target == HOME else to_column
                if card and wanted >> bit_of(card) & 1 and (source == WASTE or ready is shifted):
                    yield ready.then(move)


def _shifts(line: _Line, afloat: int) -> Iterator[_Line]:
    yield line
    for move in line.position._legal_codes:
        card, source, target = unpack_move(move)
        if max(source, target) < MAX_COLUMNS and afloat >> bit_of(card) & 1:
            yield line.then(move)


def _turns(line: _Line, cards: int) -> Iterator[_Line]:
    """Yield the line, and then the line after each turn of the stock until the next pass ends."""
    yield line
    layout = line.position._layout
    if not any(cards >> bit_of(card) & 1 for card in layout.waste + layout.stock):
        return
    while turn := [move for move in line.position._legal_codes if not unpack_move(move)[0]]:
        board = line.position._board
        if board.redeals_used > layout.redeals_used and not board.height[STOCK]:
            return
        yield (line := line.then(turn[0]))


def _fills_space(line: _Line, move: int) -> bool:
    card, _, target = unpack_move(move)
    return bool(card) and target < MAX_COLUMNS and not line.position._board.height[target]
