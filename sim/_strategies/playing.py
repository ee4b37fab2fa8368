"""Playing one whole game."""

from collections.abc import Callable

from sim._codes import ENDINGS, Move, move_from_code
from sim._engine import NO_DEAL, Board, Lines, new_lines, new_table
from sim._game import Game
from sim._position import Position, require_position
from sim._strategies.batches import Player, compiled_player
from sim._strategies.strategy import Strategy, unstored_function
from sim._view import View

Chooser = Callable[[View, list[Move]], Move | str | None]


def play(position: Position, strategy: Strategy | str | Chooser) -> Game:
    """Play from any position to the end. From a deal, this is the very game that a run logs.

    The strategy may also be a function, from a `View` and the legal moves to a move or None.

    >>> game = play(Position.deal("forty-thieves", 42), "greedy")
    >>> game.positions()[-1].won == game.won
    True
    """
    require_position(position)
    chosen = unstored_function(strategy) if callable(strategy) else Strategy.parse(strategy)
    lines, _ = play_with(compiled_player(position.rules, chosen), position)
    moves = [move_from_code(code) for code in lines.moves[: lines.offsets[1]].tolist()]
    return Game(position, moves, ENDINGS[lines.endings[0]])


def play_with(player: Player, position: Position) -> tuple[Lines, Position]:
    """One game's line, and its final position."""
    board = Board.copy_of(position._board)
    table = new_table(position.rules)._replace(board=board, hidden=position._hidden)
    player(table, NO_DEAL, lines := new_lines(1))
    return lines, Position(position.rules, board, position._hidden)
