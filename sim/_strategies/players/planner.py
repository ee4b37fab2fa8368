"""Searches the moves before the next card is seen, and draws from the position that scores best."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from sim._compile import inline, kernel
from sim._engine import Board, Lines, Table, Turn, play_games
from sim._evaluation import fair_weights, game_kind
from sim._rules import Rules
from sim._search import Planner, new_planner, search_ahead
from sim._strategies.players.planning import PassState, choose_by_plan


class PlannerPlayer(NamedTuple):
    planner: Planner
    pass_state: PassState


def new_player(rules: Rules, parameters: Mapping[str, Any]) -> PlannerPlayer:
    weight_table = fair_weights(game_kind(rules)) | parameters.get("weights", {})
    return PlannerPlayer(new_planner(rules, weight_table, parameters["effort"]), PassState.new())


@kernel
def play(player: PlannerPlayer, table: Table, first_seed: int, lines: Lines) -> int:
    return play_games(choose, player, table, first_seed, lines)


@inline
def choose(board: Board, player: PlannerPlayer, turn: Turn) -> int:
    return choose_by_plan(_decide, board, player, player.planner, player.pass_state, turn)


@inline
def _decide(board: Board, player: PlannerPlayer, stuck: bool) -> int:
    return search_ahead(board, player.planner, stuck)
