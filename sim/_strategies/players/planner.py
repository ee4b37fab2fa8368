"""Searches the moves before the next card is seen, and draws from the position with most merit."""

from collections.abc import Mapping
from typing import Any

from sim._compile import inline, kernel
from sim._engine import Board, Hidden, Lines, Table, Turn, play_games
from sim._evaluation import fair_weights, game_kind
from sim._rules import Rules
from sim._search import (
    Planner,
    adopt_plan,
    needs_plan,
    new_peek,
    new_planner,
    new_restrictions,
    next_step,
    search_ahead,
    start_game,
)
from sim._strategies.players.peeking import Peeker, play_peeking
from sim._strategies.players.runs import make_step
from sim._strategies.registry import ALL


def new_player(rules: Rules, parameters: Mapping[str, Any]) -> Planner | Peeker:
    weight_table = fair_weights(game_kind(rules)) | parameters.get("weights", {})
    restrictions = new_restrictions(parameters)
    planner = new_planner(rules, weight_table, parameters["effort"], restrictions)
    if not parameters["peek"]:
        return planner
    cards = rules.cards if parameters["peek"] == ALL else parameters["peek"]
    return Peeker(planner, new_peek(cards), Hidden.new())


def play(player: Planner | Peeker, table: Table, first_seed: int, lines: Lines) -> int:
    if isinstance(player, Peeker):
        return play_peeking(player._replace(hidden=table.hidden), table, first_seed, lines)
    return _play_fairly(player, table, first_seed, lines)


@kernel
def _play_fairly(planner: Planner, table: Table, first_seed: int, lines: Lines) -> int:
    return play_games(_choose, planner, table, first_seed, lines)


@inline
def _choose(board: Board, planner: Planner, turn: Turn) -> int:
    if turn.ply == 0:
        start_game(planner)
    while needs_plan(board, planner):
        adopt_plan(planner, search_ahead(board, planner))
    return make_step(board, turn, next_step(board, planner))
