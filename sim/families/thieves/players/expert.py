"""A planner that tries its best plans against guesses at the unseen cards before it picks one."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from sim.compile.jit import inline, kernel
from sim.engine.loop import Table, Turn, play_games
from sim.families.thieves.engine.board import Board
from sim.families.thieves.evaluation.inputs import network_for
from sim.families.thieves.evaluation.weight_tables import fair_weights, game_kind
from sim.families.thieves.search.lookahead import Planner, new_planner, search_ahead
from sim.families.thieves.search.moving import make_step
from sim.families.thieves.search.planning import adopt_plan, needs_plan, next_step, start_game
from sim.families.thieves.search.rollouts import (
    Rollouts,
    best_in_rollouts,
    new_rollouts,
    renew_budget,
)
from sim.log import Lines
from sim.rules import Rules


class Expert(NamedTuple):
    planner: Planner
    rollouts: Rollouts


def new_player(rules: Rules, parameters: Mapping[str, Any]) -> Expert:
    weight_table = fair_weights(game_kind(rules)) | parameters.get("weights", {})
    network = network_for(rules, parameters)
    rollouts = new_rollouts(rules, weight_table, network, parameters["samples"])
    return Expert(new_planner(rules, weight_table, network, parameters["effort"]), rollouts)


@kernel
def play(player: Expert, table: Table, first_seed: int, lines: Lines) -> int:
    return play_games(choose, player, table, first_seed, lines)


@inline
def choose(board: Board, expert: Expert, turn: Turn) -> int:
    planner, rollouts = expert
    if turn.ply == 0:
        start_game(planner)
        renew_budget(rollouts)
    while needs_plan(board, planner):
        adopt_plan(planner, best_in_rollouts(planner, search_ahead(board, planner), rollouts))
    return make_step(board, turn, next_step(board, planner))
