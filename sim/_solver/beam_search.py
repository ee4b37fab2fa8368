"""The search for a win: a best-first search in layers, one for each turn of the stock.

Each layer expands only its `width` best positions, and the next starts from those after one more
turn. Where redeals are unlimited, each layer instead plays one more card from the stock or waste.
The limited width, and the steps that `heuristic_steps` leaves out, may miss a win. So a failed
search proves nothing.
"""

import numpy as np

from sim._codes import NO_MOVE, STOCK, WASTE
from sim._compile import Array, Record, copy_into, field, kernel, mix, routine
from sim._engine import Board, Hidden, height, is_won, stock_move
from sim._evaluation import read_stock
from sim._search import (
    ROOT,
    Frontier,
    add_waste_plays,
    apply_step,
    empty_queue,
    enqueue_position,
    expand,
    make_node,
    next_candidate,
)

#: The most positions in a layer that may have the same *core*, which is the waste and the cards
#: under each column's top run. Without this limit, rearrangements of one position crowd out all the
#: others.
_MOST_ALIKE = 6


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
