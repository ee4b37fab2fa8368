"""Searches the moves before the next card is seen, and draws from the position with most merit."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from sim.compile.jit import inline, kernel
from sim.engine.interface import Hidden
from sim.engine.loop import Table, Turn, play_games
from sim.families.thieves.engine.board import Board
from sim.families.thieves.evaluation.inputs import network_for
from sim.families.thieves.evaluation.weight_tables import fair_weights, game_kind, shaken_weights
from sim.families.thieves.search.lookahead import Planner, new_planner, search_ahead
from sim.families.thieves.search.moving import make_step
from sim.families.thieves.search.peeking import Peek, forget_lines, new_peek, search_with_peek
from sim.families.thieves.search.planning import adopt_plan, needs_plan, next_step, start_game
from sim.families.thieves.search.restrictions import new_restrictions
from sim.family import ALL
from sim.log import Lines
from sim.rules import Rules

_NETWORK_WEIGHTS = (400, 1000, 3000)  # how far the variations of a planner trust the network


class Peeker(NamedTuple):
    planner: Planner
    peek: Peek
    hidden: Hidden


@kernel
def play_peeking(player: Peeker, table: Table, first_seed: int, lines: Lines) -> int:
    return play_games(_choose_peeking, player, table, first_seed, lines)


@inline
def _choose_peeking(board: Board, player: Peeker, turn: Turn) -> int:
    planner, peek, hidden = player
    if turn.ply == 0:
        start_game(planner)
        forget_lines(peek)
    while needs_plan(board, planner):
        adopt_plan(planner, search_with_peek(board, hidden, planner, peek))
    return make_step(board, turn, next_step(board, planner))


def new_player(rules: Rules, parameters: Mapping[str, Any]) -> Planner | Peeker:
    weight_table = fair_weights(game_kind(rules)) | parameters.get("weights", {})
    if variation := parameters.get("variation"):
        weight_table = shaken_weights(weight_table, variation)
        weight_table["network"] = [_NETWORK_WEIGHTS[(variation - 1) % len(_NETWORK_WEIGHTS)]] * 2
    network, restrictions = network_for(rules, parameters), new_restrictions(parameters)
    planner = new_planner(rules, weight_table, network, parameters["effort"], restrictions)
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
