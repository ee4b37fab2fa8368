"""A hint: what `planner` would do next, from only the cards in sight."""

import random
from itertools import accumulate

from sim.moves import Move
from sim.position import Position
from sim.strategies.playing import play
from sim.view import View


def hint(position: Position) -> list[Move]:
    """The moves to make, up to the next one that shows a card. It is empty if none would help.

    Make them all before you ask again. Each hint then makes progress, so they cannot go in circles.

    >>> hint(Position.deal("robie", 1))
    [Move('draw')]
    """
    # The planner is fair, so its moves up to the first new card are the same for any guess.
    guess = View.of(position).sample(random.Random(0))
    engine, moves = position.rules.family.engine, play(guess, "planner").moves
    unseen = engine.unseen(guess._board)
    standings: list[tuple[int, int]] = []
    for at in accumulate(moves, Position.play, initial=guess):
        if engine.unseen(at._board) < unseen:
            return moves[: len(standings)]
        standings.append((engine.out_of_reach(at._board), -at.home))
    return moves[: standings.index(min(standings))]
