"""One game: where it started, its moves, and how it ended."""

from collections.abc import Iterable
from dataclasses import dataclass
from html import escape
from itertools import accumulate

from sim.cards import unpack_move
from sim.moves import Move, move_kind
from sim.parsing.values import require_type
from sim.position import Position


@dataclass(frozen=True)
class Game:
    """A line of play and how it ended: `won`, `blocked`, `stalled` or `limit`.

    An imported game may also be `abandoned`.
    """

    start: Position
    moves: list[Move]
    ending: str

    @property
    def won(self) -> bool:
        return self.ending == "won"

    def positions(self) -> list[Position]:
        """The position at each ply, from the start at ply 0 to the end."""
        return positions_along(self.start, self.moves)

    def _last_position(self) -> Position:
        return self.start._after([Move(move)._code for move in self.moves])

    def _repr_html_(self) -> str:
        end, rules = self._last_position(), self.start.rules
        outcome = "won" if self.won else f"lost ({self.ending}) with {end.home} cards home"
        summary = f"A game of {rules}, {outcome} after {len(self.moves):,} moves."
        return f"<p>{escape(summary)}</p>{end._repr_svg_()}"


def positions_along(start: Position, moves: Iterable[Move]) -> list[Position]:
    return list(accumulate(moves, Position.play, initial=start))


def require_game(game: object) -> None:
    require_type(game, Game, "The game", "a Game, as play() and load_game() return")


def kind_of(position: Position, move: Move | None) -> str:
    """One of the kinds of `move_kind`, or `stop` for no move."""
    if move is None:
        return "stop"
    _, source, target = unpack_move(move._code)
    was_empty = not any(pile.cards for pile in position._piles if pile.in_moves == move.target)
    return move_kind(source, target, was_empty)
