"""A fair search of the moves that can be made before the next card is seen.

It is handed a `Board` alone. Whatever a move would turn up is read from a blank `Hidden`, and a
plan is followed only as far as the first such move.

Positions are compared by *merit*: the score less a cost for the moves made, plus bonuses if the
player is stuck (see `search_ahead`).

Play cannot loop. Each plan turns a card up or leads to a position of higher merit. While a redeal
is left, turning the stock changes no position's merit. The events that do change merits can happen
only a limited number of times: a card is first seen, a card leaves the stock and waste, or the
player becomes stuck, which lasts until one of the other two events.
"""

from typing import NamedTuple

import numpy as np

from sim._codes import NO_MOVE, STOCK, UNKNOWN
from sim._compile import Array, Record, advance, copy_into, field, has, inline, routine, signed
from sim._engine import (
    Board,
    Hidden,
    blank_hidden,
    cards_moved,
    height,
    is_won,
    may_redeal,
    stock_move,
    talon_size,
)
from sim._evaluation import WeightTable, weight_schedule
from sim._rules import Rules
from sim._search.counting import count_ahead
from sim._search.frontier import (
    ROOT,
    Frontier,
    empty_queue,
    enqueue_position,
    expand,
    make_node,
    new_frontier,
    next_candidate,
)

_ENDGAME_PATIENCE = 20  # multiplies the patience once there is nothing left to draw
_ROOM = 4  # nodes for each unit of patience
_MOST_NODES = 200_000
_MOVE_COST = 2  # what one move costs, in score
# Bonuses in a stuck player's merit, large enough to outweigh any score.
_CARD_HOME = 1 << 32
_BREAKTHROUGH = 1 << 42


class SearchState(Record):
    patience: int = field(np.int64)  # how many positions in a row may bring no improvement
    nodes: int = field(np.int64)
    steps: int = field(np.int64)  # in the plan
    complete: bool = field(np.bool_)  # whether to turn the stock after the plan, not search again


class Planner(NamedTuple):
    state: SearchState
    schedules: Array  # of weights, by whether a redeal is left and by the cards to come
    blank: Hidden
    frontier: Frontier
    merits: Array  # by node
    cores: Array  # by node
    path_costs: Array  # by node
    plan: Array  # steps, from last to first


def new_planner(rules: Rules, weight_table: WeightTable, patience: int) -> Planner:
    nodes = min(_ROOM * _ENDGAME_PATIENCE * patience + 100, _MOST_NODES)
    redealt = weight_table | {"waste": weight_table["to_be_redealt"], "fits_near_top": [0, 0]}
    return Planner(
        SearchState.new(patience=patience),
        np.stack([weight_schedule(rules, weight_table), weight_schedule(rules, redealt)]),
        blank_hidden(),
        new_frontier(nodes),
        np.empty(nodes, np.int64),
        np.empty(nodes, np.int64),
        np.empty(nodes, np.int64),
        np.empty(nodes, np.int32),
    )


@inline
def turned_up(board: Board) -> bool:
    """Whether the way to a searched position showed a new card."""
    return has(board.tops, UNKNOWN)


@routine
def search_ahead(start: Board, planner: Planner, stuck: bool) -> int:
    """The node of the best position in reach.

    That is the one with the best score, unless the player is `stuck`, which means that turning the
    stock gains nothing. A stuck player prefers a position that shows a new card or has played one
    from the stock or waste, and failing that, the one with most cards home.
    """
    state, frontier, redeals = planner.state, planner.frontier, may_redeal(start)
    to_come = talon_size(start) if redeals else height(start, STOCK)
    copy_into(frontier.weights, planner.schedules[int(redeals), to_come])
    count_ahead(start, frontier.card_values)
    frontier.search.stamp = advance(frontier.search.stamp)
    frontier.search.path_cost = 0
    empty_queue(frontier)
    copy_into(frontier.boards[ROOT], start)
    enqueue_position(planner.blank, frontier, start, ROOT, NO_MOVE)

    endgame = stuck and not (redeals and talon_size(start))
    patience = state.patience * (_ENDGAME_PATIENCE if endgame else 1)
    best, node = ROOT, 0
    while frontier.queue[0] and node < len(planner.merits):
        candidate = next_candidate(frontier)
        board = make_node(planner.blank, frontier, candidate, node)
        before = frontier.boards[candidate.parent]
        move_cost = _move_cost(before, candidate.step) if node else 0
        planner.path_costs[node] = frontier.search.path_cost = move_cost + (
            planner.path_costs[candidate.parent] if node else 0
        )
        merit = candidate.score - move_cost
        if stuck:
            breaks = turned_up(board) or (redeals and talon_size(board) < talon_size(start))
            merit += _BREAKTHROUGH if breaks else _CARD_HOME * board.home
        planner.merits[node], planner.cores[node] = merit, candidate.core
        if is_won(board) or merit > planner.merits[best]:
            best = node
        node += 1
        if is_won(board) or node - best > patience:
            break
        expand(planner.blank, frontier, node - 1)
    state.nodes = node
    return best


@inline
def _move_cost(board: Board, step: int) -> int:
    """A small cost for each move in a step, so that a tiny gain does not justify many moves."""
    cards = 1 if board.groups else cards_moved(board, step)
    return _MOVE_COST * cards * (cards + 1) // 2


@routine
def make_plan(planner: Planner, node: int) -> None:
    """Note the steps to a node, up to the first that shows a new card."""
    state, boards, trail = planner.state, planner.frontier.boards, planner.frontier.trail
    cut_short = state.nodes == len(planner.merits) and node != ROOT
    spends_stock = stock_move(boards[node]) == NO_MOVE != stock_move(boards[ROOT])
    state.complete = not (turned_up(boards[node]) or cut_short or spends_stock)
    state.steps = 0
    while node != ROOT:
        parent = signed(trail[node, 0])
        if not turned_up(boards[parent]):
            planner.plan[state.steps] = trail[node, 1]
            state.steps += 1
        node = parent


@inline
def next_step(planner: Planner) -> int:
    planner.state.steps -= 1
    return signed(planner.plan[planner.state.steps])
