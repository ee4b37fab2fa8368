"""The strong player by which a review measures: its plans, its network, and its play in guesses.

Everything here starts from a `View` or from a board, which holds only the cards that were seen.
"""

import math
import random
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from sim.compile.jit import kernel
from sim.moves import Move
from sim.position import Position
from sim.rules import Rules
from sim.search.network import (
    FRACTION_BITS,
    Network,
    Workspace,
    log_odds,
    new_workspace,
    read_network,
)
from sim.strategies.hints import next_plan
from sim.strategies.playing import compiled_player, play_with
from sim.strategies.strategy import Strategy
from sim.view import View


class Plan(NamedTuple):
    """What `planner` would do, up to the next move that shows a card."""

    moves: list[Move]
    #: The network's log odds of a win after that. If no card is shown, the result is certain, and
    #: the odds are infinite.
    odds: float


@kernel
def _log_odds(board: Any, network: Network, workspace: Workspace) -> int:
    return log_odds(board, network, workspace)


class Judge:
    def __init__(self, rules: Rules, at_each_step: Callable[[], object] = lambda: None) -> None:
        """`at_each_step` may raise an exception to stop the work."""
        self._at_each_step = at_each_step
        self._engine, self._kind = rules.family.engine, rules.family.network(rules)
        self._planner = compiled_player(rules, Strategy.parse("planner"))
        self._network = read_network(self._kind.file)
        self._workspace = new_workspace(self._kind.scratch)

    def shows_a_card(self, before: Position, after: Position) -> bool:
        """The last unseen card does not count, since the player can tell which it is."""
        unseen = self._engine.unseen(before._board)
        return unseen > 1 and self._engine.unseen(after._board) < unseen

    def odds_of(self, position: Position, move: Move) -> float:
        """The network's log odds of a win with a move that shows a card, whichever card that is."""
        view = View.of(position)
        if move.card or self._kind.judges_unseen_draws:
            view = view.after(move)
        return _log_odds(view._blind._board, self._network, self._workspace) / 2**FRACTION_BITS

    def plan(self, position: Position) -> Plan:
        self._at_each_step()
        moves, positions = next_plan(self._planner, position, knows_last_card=True)
        if moves and self.shows_a_card(*positions[-2:]):
            return Plan(moves, self.odds_of(positions[-2], moves[-1]))
        return Plan(moves, math.inf if positions[-1].won else -math.inf)

    def wins(self, guess: Position) -> bool:
        self._at_each_step()
        return play_with(self._planner, guess)[1].won


def guesses(position: Position, purpose: str) -> Iterator[Position]:
    """Positions that look the same, with the unseen cards shuffled. Each purpose has its own."""
    view = View.of(position)
    rng = random.Random(f"{purpose} {view.to_dict()}")
    while True:
        yield view.sample(rng)
