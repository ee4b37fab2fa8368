"""A planner that tries its best plans against guesses at the unseen cards before it picks one."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from sim._compile import inline, kernel
from sim._engine import Board, Lines, Table, Turn, is_won, play_games
from sim._evaluation import fair_weights, game_kind
from sim._rules import Rules
from sim._search import (
    Planner,
    Rollouts,
    best_in_rollouts,
    new_planner,
    new_rollouts,
    renew_budget,
    search_ahead,
    turned_up,
)
from sim._strategies.players.planning import PassState, choose_by_plan


class Expert(NamedTuple):
    planner: Planner
    pass_state: PassState
    rollouts: Rollouts


def new_player(rules: Rules, parameters: Mapping[str, Any]) -> Expert:
    weight_table = fair_weights(game_kind(rules)) | parameters.get("weights", {})
    rollouts = new_rollouts(rules, weight_table, parameters["samples"])
    return Expert(new_planner(rules, weight_table, parameters["effort"]), PassState.new(), rollouts)


@kernel
def play(player: Expert, table: Table, first_seed: int, lines: Lines) -> int:
    return play_games(choose, player, table, first_seed, lines)


@inline
def choose(board: Board, expert: Expert, turn: Turn) -> int:
    if turn.ply == 0:
        renew_budget(expert.rollouts)
    return choose_by_plan(_decide, board, expert, expert.planner, expert.pass_state, turn)


@inline
def _decide(board: Board, expert: Expert, stuck: bool) -> int:
    best = search_ahead(board, expert.planner, stuck)
    reached = expert.planner.frontier.boards[best]
    if stuck or is_won(reached) or turned_up(reached):
        return best
    return best_in_rollouts(expert.planner, best, expert.rollouts)
