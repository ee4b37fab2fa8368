"""A hint: what `planner` would do next, from only the cards in sight."""

import random

from sim.moves import Move
from sim.position import Position, require_position
from sim.strategies.playing import Player, compiled_player, first_line, play_with
from sim.strategies.strategy import Strategy
from sim.view import View


def hint(position: Position) -> list[Move]:
    """The moves to make, up to the next one that shows a card. It is empty if none would help.

    Make them all before you ask again. Each hint then makes progress, so they cannot go in circles.

    >>> hint(Position.deal("robie", 1))
    [Move('draw')]
    """
    require_position(position)
    engine, planner = position.rules.family.engine, Strategy.parse("planner")
    moves, positions = next_plan(compiled_player(position.rules, planner), position)
    if engine.unseen(positions[-1]._board) < engine.unseen(position._board):
        return moves
    standings = [(engine.out_of_reach(at._board), -at.home) for at in positions]
    return moves[: standings.index(min(standings))]


def next_plan(
    player: Player, position: Position, knows_last_card: bool = False
) -> tuple[list[Move], list[Position]]:
    """A fair player's moves up to the first that shows a card, and the positions along them.

    Those moves are the same whichever way the unseen cards lie. The positions are from a guess.
    With `knows_last_card`, the last unseen card counts as seen, since it can be worked out.
    """
    guess, engine = View.of(position).sample(random.Random(0)), position.rules.family.engine
    unseen = engine.unseen(guess._board)
    unseen = 0 if knows_last_card and unseen == 1 else unseen
    moves, positions = first_line(play_with(player, guess, unseen)[0]), [guess]
    for move in moves:
        positions.append(positions[-1]._after([move._code]))
        if engine.unseen(positions[-1]._board) < unseen:
            break
    return moves[: len(positions) - 1], positions
