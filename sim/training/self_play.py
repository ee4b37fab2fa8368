"""Playing games as `planner` does, and keeping the position that each of its searches chose."""

from typing import Any, NamedTuple

import numpy as np

from sim.cards import NO_MOVE
from sim.compile.jit import inline, kernel, routine
from sim.compile.primitives import copy_into
from sim.compile.record import Array, Record, field
from sim.engine.columns import digest
from sim.engine.interface import is_won
from sim.engine.loop import Choose, Table, Turn, play_games
from sim.families.crescent.tactics import GUIDE as CRESCENT
from sim.families.spider.tactics import GUIDE as SPIDER
from sim.families.thieves.engine.board import Board
from sim.families.thieves.engine.legal import stock_move
from sim.families.thieves.evaluation.weight_tables import fair_weights, game_kind
from sim.families.thieves.search.lookahead import new_planner, search_ahead, turned_up
from sim.families.thieves.search.moving import make_step
from sim.families.thieves.search.planning import adopt_plan, needs_plan, next_step, start_game
from sim.log import Lines, new_lines
from sim.rules import Rules
from sim.search.guided_players import (
    adopt_plan as adopt_guided_plan,
    needs_plan as needs_guided_plan,
    next_move,
)
from sim.search.guided_search import best_node
from sim.search.network import CERTAIN, Network, final_worth, log_odds, win_chance

_POSITIONS_A_GAME = 1000  # at most, on average
_GUIDES = {"spider": SPIDER, "crescent": CRESCENT}


class Tally(Record):
    positions: int = field(np.int64)  # how many have ever been kept


class Examples(NamedTuple):
    """The latest positions. Each new one overwrites the oldest."""

    tally: Tally
    boards: Array
    targets: Array  # for each board, an estimate of the chance of winning


class Recorder(NamedTuple):
    planner: Any
    examples: Examples
    #: How much a position's target depends on later ones and the result, and not on the next alone.
    td_lambda: float


class Played(NamedTuple):
    wins: int
    boards: Array
    targets: Array


def self_play(
    rules: Rules, network: Network, effort: int, td_lambda: float, seeds: range
) -> Played:
    table, room = rules.family.engine.new_table(rules), _POSITIONS_A_GAME * len(seeds)
    examples = Examples(Tally.new(), np.empty(room, table.board.dtype), np.empty(room, np.float32))
    if guide := _GUIDES.get(rules.family.name):
        play, planner = _play_guided, guide.new_planner(rules, effort, network)
    else:
        weights = fair_weights(game_kind(rules))
        play, planner = _play, new_planner(rules, weights, network, effort, quick=True)  # type: ignore[assignment]
    wins = play(
        Recorder(planner, examples, td_lambda), table, seeds.start, seeds.stop, new_lines(1)
    )
    kept = slice(examples.tally.positions)
    return Played(wins, examples.boards[kept], examples.targets[kept])


@kernel
def _play(recorder: Recorder, table: Table, first_seed: int, end_seed: int, lines: Lines) -> int:
    return _play_and_learn(_choose, recorder, table, first_seed, end_seed, lines)


@kernel
def _play_guided(
    recorder: Recorder, table: Table, first_seed: int, end_seed: int, lines: Lines
) -> int:
    return _play_and_learn(_choose_guided, recorder, table, first_seed, end_seed, lines)


@inline
def _play_and_learn(
    choose: Choose,
    recorder: Recorder,
    table: Table,
    first_seed: int,
    end_seed: int,
    lines: Lines,
) -> int:
    wins, board, (tally, _, targets) = 0, table.board, recorder.examples
    for seed in range(first_seed, end_seed):
        first = tally.positions
        play_games(choose, recorder, table, seed, lines)
        wins += is_won(board)
        # This is TD(lambda). Until now, `targets` has held the network's own estimates.
        target = final_worth(board) / CERTAIN
        for position in range(tally.positions - 1, first - 1, -1):
            index = position % len(targets)
            estimate, targets[index] = targets[index], target
            target = estimate + recorder.td_lambda * (target - estimate)
    return wins


@inline
def _keep(examples: Examples, board: Any, odds: int) -> None:
    tally, boards, targets = examples
    index = tally.positions % len(targets)
    copy_into(boards[index], board)
    targets[index] = win_chance(odds) / CERTAIN
    tally.positions += 1


@inline
def _choose_guided(board: Any, recorder: Recorder, turn: Turn) -> int:
    """This search is led by the network, so that must also learn the positions on the way."""
    planner, examples, _ = recorder
    if needs_guided_plan(planner, turn):
        search = planner.search
        node = middle = best_node(board, planner.known, search)
        end, steps = search.nodes[node], search.nodes[node].steps
        for _ in range(digest(board) % max(steps, 1) + 1):
            middle = search.nodes[middle].parent
        odds = end.odds
        if node:
            _keep(examples, search.boards[middle], odds)
        _keep(examples, search.boards[node], odds)
        adopt_guided_plan(planner, node)
    return next_move(board, planner, turn)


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
    planner, examples, _ = recorder
    if turned_up(chosen) or stock_move(chosen) != NO_MOVE:
        _keep(examples, chosen, log_odds(chosen, planner.network, planner.workspace))
