"""Setting up a beam search for a win, and reading its line."""

from functools import partial
from typing import NamedTuple

import numpy as np

from sim._codes import STOCK, WASTE
from sim._evaluation import WeightTable, game_kind, shaken_weights, solver_weights, weight_schedule
from sim._position import Position
from sim._search import ROOT, new_frontier
from sim._solver.beam_search import BeamLimits, beam_search
from sim._solver.watching import Watcher, unwatched, watched

#: These limit memory. A layer takes about 4 kB for each position, and the trail 8 bytes a step.
MAX_WIDTH = 100_000
_MAX_TRAIL = 20_000_000
_MOST_PASSES = 4
POSITIONS_A_NODE = 3  # about how many are looked at for each that is expanded
_LEAST_LAST_WIDTH = 400


class BeamResult(NamedTuple):
    steps: list[int]  # to the position with most cards home
    positions: int
    most_home: int


def weights_for(position: Position, attempt: int) -> WeightTable:
    """The weights tuned for this kind of game, perturbed a little after the first attempt."""
    weight_table = solver_weights(game_kind(position.rules))
    return shaken_weights(weight_table, attempt) if attempt else weight_table


def stock_cycles(position: Position) -> bool:
    return position.rules.redeals == "unlimited" and position.rules.spaces != "refill"


def layers_of(position: Position) -> int:
    rules, board = position.rules, position._board
    stock, waste = int(board.height[STOCK]), int(board.height[WASTE])
    if stock_cycles(position):
        return 1 + stock + waste
    redeals = (
        rules.redeals - int(board.redeals_used) if isinstance(rules.redeals, int) else _MOST_PASSES
    )
    turns_a_pass = -(-(stock + waste) // rules.draw) + 1
    return 1 + -(-stock // rules.draw) + min(redeals, _MOST_PASSES - 1) * turns_a_pass


def find_win(
    position: Position,
    weight_table: WeightTable,
    width: int,
    budget: int,
    watcher: Watcher = unwatched,
) -> BeamResult:
    layers = layers_of(position)
    width = min(width, MAX_WIDTH, _MAX_TRAIL // layers)
    last_width = min(max(4 * width, _LEAST_LAST_WIDTH), 3 * MAX_WIDTH)
    limits = BeamLimits.new(width=width, last_width=last_width, layers=layers, budget=budget)
    frontier = new_frontier(last_width, carried=width, nodes=layers * width)
    frontier.search.stock_cycles = stock_cycles(position)
    cores = np.zeros(1 << (4 * width).bit_length(), np.int32)
    weights = weight_schedule(position.rules, weight_table)
    search = partial(
        beam_search, position._board, position._hidden, weights, limits, frontier, cores
    )
    node = watched(search, POSITIONS_A_NODE * layers * width, frontier.search, limits, watcher)
    steps = []
    while node != ROOT:
        node, step = frontier.trail[node].tolist()
        steps.append(step)
    return BeamResult(steps[::-1], int(frontier.search.positions), int(limits.most_home))
