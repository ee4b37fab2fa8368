"""A fair search of the moves that can be made before the next card is seen.

It is handed a `Board` alone. Whatever a move would turn up is read from a blank `Hidden`, and a
plan is followed only as far as the first such move.

Play cannot loop. A plan turns a card up or raises a merit, and where a redeal is left, turning the
stock changes no merit. What does change them can happen only so often: a card is first seen, a card
leaves the stock and waste, or the player becomes pressed, which lasts until one of the other two.
"""

from typing import NamedTuple

import numpy as np

from sim._codes import NO_MOVE, STOCK, UNKNOWN, WASTE
from sim._engine.bits import has, signed
from sim._engine.board import Board, Hidden, height, is_won, may_redeal
from sim._engine.chance import advance
from sim._engine.jit import inline, routine
from sim._engine.legal import stock_move
from sim._engine.record import Array, Record, copy_into, field
from sim._engine.tables import blank_hidden
from sim._rules import Rules
from sim._search.counting import count_ahead
from sim._search.frontier import (
    ROOT,
    Frontier,
    empty_queue,
    expand,
    new_frontier,
    next_candidate,
    offer,
    reach,
)
from sim._search.steps import cards_moved
from sim._search.terms import schedule
from sim._styles import Style

_ENDGAME_PATIENCE = 20  # times the usual, once there is nothing left to draw
_ROOM = 4  # nodes for each unit of patience
_MOST_NODES = 200_000
_MOVE = 2  # what one move costs, in score
# A pressed player's merit puts these before the score.
_CARD_HOME = 1 << 32
_BREAKTHROUGH = 1 << 42


class Thought(Record):
    patience: int = field(np.int64)  # how many positions in a row may bring no improvement
    nodes: int = field(np.int64)
    steps: int = field(np.int64)  # in the plan
    complete: bool = field(np.bool_)  # whether the stock is to be turned after it


class Mind(NamedTuple):
    thought: Thought
    schedules: Array  # of weights, by whether a redeal is left and by the cards to come
    blank: Hidden
    frontier: Frontier
    merits: Array  # by node
    cores: Array  # by node
    tolls: Array  # by node
    plan: Array  # steps, from last to first


def new_mind(rules: Rules, style: Style, patience: int) -> Mind:
    nodes = min(_ROOM * _ENDGAME_PATIENCE * patience + 100, _MOST_NODES)
    redealt = style | {"waste": style["to_be_redealt"], "fits_near_top": [0, 0]}
    return Mind(
        Thought.new(patience=patience),
        np.stack([schedule(rules, style), schedule(rules, redealt)]),
        blank_hidden(),
        new_frontier(nodes),
        np.empty(nodes, np.int64),
        np.empty(nodes, np.int64),
        np.empty(nodes, np.int64),
        np.empty(nodes, np.int32),
    )


@inline
def talon(board: Board) -> int:
    return height(board, STOCK) + height(board, WASTE)


@inline
def turned_up(board: Board) -> bool:
    """Whether the way to a searched position showed a new card."""
    return has(board.tops, UNKNOWN)


@routine
def foresee(start: Board, mind: Mind, pressed: bool) -> int:
    """The node of the best position in reach.

    That is the one with the best score, unless the player is `pressed` by having nothing to gain
    from the stock. Then a new card or a play from the stock comes first, and next the cards home.
    """
    thought, frontier, redeals = mind.thought, mind.frontier, may_redeal(start)
    to_come = talon(start) if redeals else height(start, STOCK)
    copy_into(frontier.weights, mind.schedules[int(redeals), to_come])
    count_ahead(start, frontier.outlook)
    frontier.search.stamp = advance(frontier.search.stamp)
    frontier.search.toll = 0
    empty_queue(frontier)
    copy_into(frontier.boards[ROOT], start)
    offer(mind.blank, frontier, start, ROOT, NO_MOVE)

    endgame = pressed and not (redeals and talon(start))
    patience = thought.patience * (_ENDGAME_PATIENCE if endgame else 1)
    best, node = ROOT, 0
    while frontier.queue[0] and node < len(mind.merits):
        candidate = next_candidate(frontier)
        board = reach(mind.blank, frontier, candidate, node)
        before = frontier.boards[candidate.parent]
        fare = _fare(before, candidate.step) if node else 0
        mind.tolls[node] = frontier.search.toll = fare + (
            mind.tolls[candidate.parent] if node else 0
        )
        merit = candidate.score - fare
        if pressed:
            breaks = turned_up(board) or (redeals and talon(board) < talon(start))
            merit += _BREAKTHROUGH if breaks else _CARD_HOME * board.home
        mind.merits[node], mind.cores[node] = merit, candidate.core
        if is_won(board) or merit > mind.merits[best]:
            best = node
        node += 1
        if is_won(board) or node - best > patience:
            break
        expand(mind.blank, frontier, node - 1)
    thought.nodes = node
    return best


@inline
def _fare(board: Board, step: int) -> int:
    """A little for each move that a step takes, so that no long way is gone for a trifle."""
    cards = 1 if board.groups else cards_moved(board, step)
    return _MOVE * cards * (cards + 1) // 2


@routine
def make_plan(mind: Mind, node: int) -> None:
    """Note the steps to a node, up to the first that shows a new card."""
    thought, boards, trail = mind.thought, mind.frontier.boards, mind.frontier.trail
    cut_short = thought.nodes == len(mind.merits) and node != ROOT
    spends_stock = stock_move(boards[node]) == NO_MOVE != stock_move(boards[ROOT])
    thought.complete = not (turned_up(boards[node]) or cut_short or spends_stock)
    thought.steps = 0
    while node != ROOT:
        parent = signed(trail[node, 0])
        if not turned_up(boards[parent]):
            mind.plan[thought.steps] = trail[node, 1]
            thought.steps += 1
        node = parent


@inline
def next_step(mind: Mind) -> int:
    mind.thought.steps -= 1
    return signed(mind.plan[mind.thought.steps])
