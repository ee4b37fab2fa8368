"""The search for a win: a best-first search in layers, one for each turn of the stock.

Each layer expands only its `width` best positions, and the next starts from those after one more
turn. Where redeals are unlimited, each layer instead plays one more card from the stock or waste.
The limited width, and the steps that `heuristic_steps` leaves out, may miss a win. So a failed
search proves nothing.
"""

from functools import partial
from typing import NamedTuple

import numpy as np

from sim.cards import NO_MOVE, STOCK, WASTE
from sim.compile.jit import kernel, routine
from sim.compile.primitives import copy_into, mix
from sim.compile.record import Array, Record, field
from sim.engine.interface import Hidden, height, is_won
from sim.families.thieves.engine.board import Board
from sim.families.thieves.engine.legal import stock_move
from sim.families.thieves.evaluation.score import read_stock, weight_schedule
from sim.families.thieves.evaluation.weight_tables import (
    WeightTable,
    game_kind,
    shaken_weights,
    solver_weights,
)
from sim.families.thieves.search.frontier import (
    ROOT,
    Frontier,
    empty_queue,
    enqueue_position,
    expand,
    make_node,
    new_frontier,
    next_candidate,
)
from sim.families.thieves.search.heuristic_steps import add_waste_plays
from sim.families.thieves.search.steps import apply_step
from sim.position import Position
from sim.solving.limits import Watcher, unwatched, watched

#: The most positions in a layer that may have the same *core*, which is the waste and the cards
#: under each column's top run. Without this limit, rearrangements of one position crowd out all the
#: others.
_MOST_ALIKE = 6
#: These limit memory. A layer takes about 4 kB for each position, and the trail 8 bytes a step.
MAX_WIDTH = 100_000
_MAX_TRAIL = 20_000_000
_MOST_PASSES = 4
POSITIONS_A_NODE = 3  # about how many are looked at for each that is expanded
_LEAST_LAST_WIDTH = 400


class BeamLimits(Record):
    width: int = field(np.int64)
    last_width: int = field(np.int64)  # of the last layer, which has the whole endgame to search
    layers: int = field(np.int64)
    budget: int = field(np.int64)
    most_home: int = field(np.int64)


@kernel
def beam_search(
    start: Board,
    hidden: Hidden,
    schedule: Array,
    limits: BeamLimits,
    frontier: Frontier,
    cores: Array,
) -> int:
    """The node with most cards home.

    `schedule` has weights for each height of the stock. `cores` counts, by hash, the positions of
    the layer that have had each core.
    """
    copy_into(frontier.boards[ROOT], start)
    first, nodes, best = 0, 1, ROOT
    limits.most_home = start.home
    for layer in range(limits.layers):
        last = layer == limits.layers - 1
        for slot in range(len(cores)):
            cores[slot] = 0
        _open_layer(hidden, schedule, frontier, layer, first, nodes)
        first = frontier.search.first_node = nodes if layer else 0
        if layer == 0:
            expand(hidden, frontier, ROOT)
        while frontier.queue[0] and nodes - first < (limits.last_width if last else limits.width):
            if frontier.search.positions >= limits.budget:
                return best
            candidate = next_candidate(frontier)
            core = candidate.core & (len(cores) - 1)
            if not last and cores[core] >= _MOST_ALIKE:
                continue
            cores[core] += 1
            board = make_node(hidden, frontier, candidate, nodes)
            if board.home > limits.most_home:
                best, limits.most_home = nodes, board.home
            if is_won(board):
                return nodes
            expand(hidden, frontier, nodes)
            nodes += 1
        if first == nodes:
            break
    return best


@routine
def _open_layer(
    hidden: Hidden, schedule: Array, frontier: Frontier, layer: int, first: int, end: int
) -> None:
    """Queue the previous layer's positions, each after a turn of the stock if it has one left."""
    search, child = frontier.search, frontier.spare
    empty_queue(frontier)
    search.salt = mix(layer)
    for node in range(first, end):
        board, turns = frontier.boards[node % len(frontier.boards)], 1
        frontier.steps[0] = stock_move(board) if layer else NO_MOVE
        if layer and search.stock_cycles:
            turns = add_waste_plays(board, hidden, child, frontier.steps, 0)
        for step in frontier.steps[:turns]:
            copy_into(child, board)
            if step != NO_MOVE:
                apply_step(child, hidden, step)
            if search.waiting == 0:
                left = height(child, STOCK) + height(child, WASTE) * search.stock_cycles
                copy_into(frontier.weights, schedule[left])
                read_stock(child, hidden, frontier.card_values, not search.stock_cycles)
            if layer:
                enqueue_position(hidden, frontier, child, node, step)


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
