"""Playing games as `planner` does, and keeping the position that each of its searches chose."""

from typing import NamedTuple

import numpy as np

from sim.cards import NO_MOVE
from sim.compile.jit import inline, kernel, routine
from sim.compile.primitives import copy_into
from sim.compile.record import Array, Record, field
from sim.families.thieves.engine.board import Board, is_won
from sim.families.thieves.engine.legal import stock_move
from sim.families.thieves.engine.loop import Table, Turn, play_games
from sim.families.thieves.engine.tables import new_table
from sim.families.thieves.evaluation.network import (
    CERTAIN,
    Network,
    final_worth,
    log_odds,
    win_chance,
)
from sim.families.thieves.evaluation.weight_tables import fair_weights, game_kind
from sim.families.thieves.players.moving import make_step
from sim.families.thieves.search.lookahead import Planner, new_planner, search_ahead, turned_up
from sim.families.thieves.search.planning import adopt_plan, needs_plan, next_step, start_game
from sim.log import Lines, new_lines
from sim.rules import Rules

#: How much a position's target depends on later ones and the result, and not on the next alone.
_LAMBDA = 0.4


class Tally(Record):
    positions: int = field(np.int64)  # how many have ever been kept


class Examples(NamedTuple):
    """The latest positions. Each new one overwrites the oldest."""

    tally: Tally
    boards: Array
    targets: Array  # for each board, an estimate of the chance of winning


class Recorder(NamedTuple):
    planner: Planner
    examples: Examples


def new_examples(room: int) -> Examples:
    return Examples(Tally.new(), np.empty(room, Board.dtype), np.empty(room, np.float32))


def self_play(rules: Rules, network: Network, effort: int, seeds: range, examples: Examples) -> int:
    """Add the positions of these seeds' games to `examples`, and count the wins."""
    planner = new_planner(rules, fair_weights(game_kind(rules)), effort, quick=True)
    recorder = Recorder(planner._replace(network=network), examples)
    return _play(recorder, new_table(rules), seeds.start, seeds.stop, new_lines(1))


@kernel
def _play(recorder: Recorder, table: Table, first_seed: int, end_seed: int, lines: Lines) -> int:
    wins, board, (tally, _, targets) = 0, table.board, recorder.examples
    for seed in range(first_seed, end_seed):
        first = tally.positions
        play_games(_choose, recorder, table, seed, lines)
        wins += is_won(board)
        # This is TD(lambda). Until now, `targets` has held the network's own estimates.
        target = final_worth(board) / CERTAIN
        for position in range(tally.positions - 1, first - 1, -1):
            index = position % len(targets)
            estimate, targets[index] = targets[index], target
            target = _LAMBDA * target + (1 - _LAMBDA) * estimate
    return wins


@inline
def _choose(board: Board, recorder: Recorder, turn: Turn) -> int:
    planner = recorder.planner
    if turn.ply == 0:
        start_game(planner)
    while needs_plan(board, planner):
        node = search_ahead(board, planner)
        _record(planner.frontier.boards[node], recorder)
        adopt_plan(planner, node)
    return make_step(board, turn, next_step(board, planner))


@routine
def _record(chosen: Board, recorder: Recorder) -> None:
    """Keep a position, unless nothing is left to chance there, as the network is then not asked."""
    planner, (tally, boards, targets) = recorder
    if turned_up(chosen) or stock_move(chosen) != NO_MOVE:
        index = tally.positions % len(targets)
        copy_into(boards[index], chosen)
        targets[index] = win_chance(log_odds(chosen, planner.network, planner.workspace)) / CERTAIN
        tally.positions += 1
