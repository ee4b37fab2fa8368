"""Playing one whole game."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from html import escape
from itertools import accumulate

from sim._batch import compiled_player
from sim._codes import ENDINGS
from sim._engine.board import Board
from sim._engine.loop import AS_IT_STANDS
from sim._engine.tables import new_lines, new_table
from sim._notation import Move, move_from_code
from sim._position import Position
from sim._strategy import Strategy, from_function
from sim._view import View

Chooser = Callable[[View, list[Move]], Move | str | None]


@dataclass(frozen=True)
class Game:
    """A line of play and how it ended: `won`, `blocked`, `stalled` or `limit`."""

    start: Position
    moves: list[Move]
    ending: str

    @property
    def won(self) -> bool:
        return self.ending == "won"

    def positions(self) -> list[Position]:
        """The position at each ply, from the start at ply 0 to the end."""
        return positions_along(self.start, self.moves)

    def _repr_html_(self) -> str:
        end, rules = self.positions()[-1], self.start.rules
        outcome = "won" if self.won else f"lost ({self.ending}) with {end.home} cards home"
        summary = f"A game of {rules}, {outcome} after {len(self.moves):,} moves."
        return f"<p>{escape(summary)}</p>{end._repr_svg_()}"


def positions_along(start: Position, moves: Iterable[Move]) -> list[Position]:
    return list(accumulate(moves, Position.play, initial=start))


def play(position: Position, strategy: Strategy | str | Chooser) -> Game:
    """Play from any position to the end. From a deal, this is the very game that a run logs.

    The strategy may also be a function, from a `View` and the legal moves to a move or None.

    >>> game = play(Position.deal("forty-thieves", 42), "greedy")
    >>> game.positions()[-1].won == game.won
    True
    """
    chosen = from_function(strategy) if callable(strategy) else Strategy.parse(strategy)
    player = compiled_player(position.rules, chosen)
    board = Board.copy_of(position._board)
    table = new_table(position.rules)._replace(board=board, hidden=position._hidden)
    lines = new_lines(1)
    player(table, AS_IT_STANDS, lines)
    moves = [move_from_code(code) for code in lines.moves[: lines.offsets[1]].tolist()]
    return Game(position, moves, ENDINGS[lines.endings[0]])
