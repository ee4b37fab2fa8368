"""A planner that tries its best plans against guesses at the unseen cards before it picks one."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from sim._compile import inline, kernel
from sim._engine import Board, Lines, Table, Turn, play_games
from sim._evaluation import fair_weights, game_kind
from sim._rules import Rules
from sim._search import (
    Planner,
    Rollouts,
    adopt_plan,
    best_in_rollouts,
    needs_plan,
    new_planner,
    new_rollouts,
    next_step,
    renew_budget,
    search_ahead,
    start_game,
)
from sim._strategies.players.runs import make_step


class Expert(NamedTuple):
    planner: Planner
    rollouts: Rollouts


def new_player(rules: Rules, parameters: Mapping[str, Any]) -> Expert:
    weight_table = fair_weights(game_kind(rules)) | parameters.get("weights", {})
    rollouts = new_rollouts(rules, weight_table, parameters["samples"])
    return Expert(new_planner(rules, weight_table, parameters["effort"]), rollouts)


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
