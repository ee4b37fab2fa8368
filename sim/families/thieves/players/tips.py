"""A player who follows the usual advice.

The tips alone would often give up too soon. For example, they keep a space through a whole pass,
and then see that the pass has changed nothing. So when they have no move, a search takes over, as a
stuck `planner` would but without its network. It hands back as soon as a card is turned up, leaves
the stock and waste, or brings the count of cards home to a new high. So play still cannot loop.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from sim.cards import NO_MOVE
from sim.compile.jit import inline, kernel
from sim.compile.record import Record, field
from sim.engine.loop import Table, Turn, play_games
from sim.families.thieves.engine.board import Board
from sim.families.thieves.evaluation.weight_tables import fair_weights, game_kind
from sim.families.thieves.search.habits import Tips, follow_tips
from sim.families.thieves.search.lookahead import Planner, new_planner, search_ahead
from sim.families.thieves.search.moving import make_step
from sim.families.thieves.search.planning import (
    adopt_plan,
    become_stuck,
    needs_plan,
    next_step,
    out_of_reach,
)
from sim.families.thieves.search.restrictions import new_restrictions
from sim.log import Lines
from sim.rules import Rules
from sim.search.network import Network

_RESCUE_EFFORT = 2


class Rescue(Record):
    """The counts when the tips ran out of moves. The search plays until one of them improves."""

    is_on: bool = field(np.bool_)
    out_of_reach: int = field(np.int64)
    home: int = field(np.int64)


class TipsPlayer(NamedTuple):
    tips: Tips
    rescue: Rescue
    planner: Planner


def new_player(rules: Rules, parameters: Mapping[str, Any]) -> TipsPlayer:
    weight_table = fair_weights(game_kind(rules)) | {"network": [0, 0]}
    restrictions = new_restrictions({"borrow_back": parameters["borrow_back"]})
    planner = new_planner(rules, weight_table, Network.new(), _RESCUE_EFFORT, restrictions)
    return TipsPlayer(Tips.new(**parameters), Rescue.new(), planner)


@kernel
def play(player: TipsPlayer, table: Table, first_seed: int, lines: Lines) -> int:
    return play_games(choose, player, table, first_seed, lines)


@inline
def choose(board: Board, player: TipsPlayer, turn: Turn) -> int:
    tips, rescue, planner = player
    if turn.ply == 0:
        rescue.is_on = False
    if rescue.is_on and planner.state.steps == 0:
        rescue.is_on = out_of_reach(board) == rescue.out_of_reach and board.home <= rescue.home
    if not rescue.is_on:
        move = follow_tips(board, tips, turn)
        if move != NO_MOVE:
            return move
        rescue.is_on, rescue.out_of_reach, rescue.home = True, out_of_reach(board), board.home
        become_stuck(board, planner)
    while needs_plan(board, planner):
        adopt_plan(planner, search_ahead(board, planner))
    return make_step(board, turn, next_step(board, planner))
