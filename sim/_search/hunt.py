"""The search for a win: best first, in layers by the turns of the stock made.

Each layer expands only its `width` best positions, and the next starts from those after one more
turn. Where the stock goes round without end, a layer is instead one more card played from it.
The width, and the steps that `shortcuts` leaves out, may miss a win: failing proves nothing.
"""

from typing import NamedTuple

import numpy as np

from sim._codes import HOME, NO_MOVE, STOCK, SUITS, WASTE
from sim._engine.board import Board, Hidden, height, is_won
from sim._engine.cards import source_of, target_of
from sim._engine.chance import mix
from sim._engine.jit import inline, kernel, routine
from sim._engine.legal import stock_move
from sim._engine.record import Array, Record, copy_into, field
from sim._search import heap
from sim._search.score import (
    Outlook,
    Tally,
    Talon,
    Weights,
    look_ahead,
    score_column,
    score_table,
    score_talon,
    weigh_needs,
)
from sim._search.shortcuts import list_shortcuts, list_waste_plays
from sim._search.steps import MAX_STEPS, Pruning, apply_step, refills

_ROOT = -1
_INDEX_BITS = 28
#: Of the positions in a layer that share a core: the waste, and the cards under each column's run.
#: Without this limit, rearrangements of one position crowd out all the others.
_MOST_ALIKE = 6
_CHILDREN = 12  # the room kept for each expansion's children, on average


class Plan(Record):
    width: int = field(np.int64)
    last_width: int = field(np.int64)  # of the last layer, which has the whole endgame to search
    layers: int = field(np.int64)
    goes_round: bool = field(np.bool_)
    budget: int = field(np.int64)
    positions: int = field(np.int64)  # how many have been looked at
    most_home: int = field(np.int64)
    waiting: int = field(np.int64)
    salt: int = field(np.int64)


class Grounds(NamedTuple):
    plan: Plan
    switches: Pruning
    weights: Weights
    outlook: Outlook
    tally: Tally
    steps: Array
    spare: Board
    boards: Array  # the expanded positions of this layer and the last, by node modulo its length
    trail: Array  # by node, its parent and the step from there
    candidates: Array  # the same for positions waiting in `queue`, with the hash of their core
    queue: Array
    seen: Array  # hashes, which overwrite each other
    cores: Array  # by hash, how many positions of this layer have had that core


def new_grounds(width: int, last_width: int, layers: int) -> Grounds:
    waiting = _CHILDREN * last_width + width + MAX_STEPS
    return Grounds(
        Plan.new(width=width, last_width=last_width, layers=layers),
        Pruning.new(symmetry=True, settling=True),
        Weights.new(),
        Outlook.new(),
        Tally.new(),
        np.empty(MAX_STEPS, np.int32),
        Board.new(),
        np.empty(width + last_width + 1, Board.dtype),
        np.empty((layers * width + last_width + 1, 2), np.int32),
        np.empty((waiting, 3), np.int32),
        np.zeros(waiting + 2, np.int64),
        np.zeros(1 << (8 * last_width).bit_length(), np.int64),
        np.zeros(1 << (4 * width).bit_length(), np.int32),
    )


@kernel("the solver's search for wins")
def hunt(start: Board, hidden: Hidden, schedule: Array, grounds: Grounds) -> int:
    """The node with most cards home. `schedule` has weights for each height of the stock."""
    plan, boards, trail = grounds.plan, grounds.boards, grounds.trail
    copy_into(boards[0], start)
    trail[0, 0], trail[0, 1] = _ROOT, NO_MOVE
    first, nodes, best = 0, 1, 0
    plan.most_home = start.home
    for layer in range(plan.layers):
        last = layer == plan.layers - 1
        _open_layer(hidden, schedule, grounds, layer, first, nodes)
        first = nodes if layer else 0
        if layer == 0:
            _expand(hidden, grounds, 0)
        while grounds.queue[0] and nodes - first < (plan.last_width if last else plan.width):
            if plan.positions >= plan.budget:
                return best
            parent, step, core = grounds.candidates[heap.pop(grounds.queue) % (1 << _INDEX_BITS)]
            if not last and grounds.cores[core] >= _MOST_ALIKE:
                continue
            grounds.cores[core] += 1
            board = boards[nodes % len(boards)]
            copy_into(board, boards[parent % len(boards)])
            if step != NO_MOVE:
                apply_step(board, hidden, step)
            trail[nodes, 0], trail[nodes, 1] = parent, step
            if board.home > plan.most_home:
                best, plan.most_home = nodes, board.home
            if is_won(board):
                return nodes
            _expand(hidden, grounds, nodes)
            nodes += 1
        if first == nodes:
            break
    return best


@routine
def _open_layer(
    hidden: Hidden, schedule: Array, grounds: Grounds, layer: int, first: int, end: int
) -> None:
    """Queue the last layer's positions, each after a turn of the stock if it has one left."""
    plan, child = grounds.plan, grounds.spare
    grounds.queue[0] = plan.waiting = 0
    plan.salt = mix(layer)
    for slot in range(len(grounds.cores)):
        grounds.cores[slot] = 0
    for node in range(first, end):
        board, turns = grounds.boards[node % len(grounds.boards)], 1
        grounds.steps[0] = stock_move(board) if layer else NO_MOVE
        if layer and plan.goes_round:
            turns = list_waste_plays(board, hidden, child, grounds.steps)
        for step in grounds.steps[:turns]:
            copy_into(child, board)
            if step != NO_MOVE:
                apply_step(child, hidden, step)
            if plan.waiting == 0:
                left = height(child, STOCK) + height(child, WASTE) * plan.goes_round
                copy_into(grounds.weights, schedule[left])
                look_ahead(child, hidden, grounds.outlook, not plan.goes_round)
            if layer:
                _offer(grounds, child, node, step, _tally(child, hidden, grounds))


class _Sums(NamedTuple):
    score: int  # of the columns
    digest: int
    talon: Talon


@routine
def _tally(board: Board, hidden: Hidden, grounds: Grounds) -> _Sums:
    weights, outlook, tally = grounds.weights, grounds.outlook, grounds.tally
    for suit in range(SUITS):
        weigh_needs(board, weights, outlook, suit)
    score, digest = 0, 0
    for column in range(board.columns):
        scored = score_column(board, hidden, weights, outlook, column)
        tally.scores[column], tally.hashes[column] = scored
        score, digest = score + scored[0], digest + scored[1]
    return _Sums(score, digest, score_talon(board, hidden, weights, outlook))


@inline
def _retally(child: Board, hidden: Hidden, grounds: Grounds, step: int, parent: _Sums) -> _Sums:
    """The sums after a step that touches no foundation, from its two piles alone."""
    weights, outlook, tally = grounds.weights, grounds.outlook, grounds.tally
    score, digest, talon = parent
    for pile in (source_of(step), target_of(step)):
        if pile == WASTE:
            talon = score_talon(child, hidden, weights, outlook)
        else:
            scored = score_column(child, hidden, weights, outlook, pile)
            score += scored[0] - tally.scores[pile]
            digest += scored[1] - tally.hashes[pile]
    return _Sums(score, digest, talon)


@routine
def _expand(hidden: Hidden, grounds: Grounds, node: int) -> None:
    board, child = grounds.boards[node % len(grounds.boards)], grounds.spare
    found = list_shortcuts(
        board, hidden, grounds.switches, grounds.plan.goes_round, child, grounds.steps
    )
    tallied = False
    parent = _Sums(0, 0, Talon(0, 0, 0, 0))
    # The steps that can build on the parent's tally go first, since the others overwrite it.
    for local in (True, False):
        for step in grounds.steps[:found]:
            if local != (max(source_of(step), target_of(step)) < HOME and not refills(board)):
                continue
            if local and not tallied:
                parent, tallied = _tally(board, hidden, grounds), True
            copy_into(child, board)
            apply_step(child, hidden, step)
            if local:
                _offer(grounds, child, node, step, _retally(child, hidden, grounds, step, parent))
            else:
                _offer(grounds, child, node, step, _tally(child, hidden, grounds))


@routine
def _offer(grounds: Grounds, child: Board, parent: int, step: int, sums: _Sums) -> None:
    plan = grounds.plan
    plan.positions += 1
    digest = mix((sums.digest + sums.talon.digest) ^ mix(plan.salt ^ child.wanted))
    slot = digest & (len(grounds.seen) - 1)
    if grounds.seen[slot] == digest or plan.waiting == len(grounds.candidates):
        return
    grounds.seen[slot] = digest
    candidate = grounds.candidates[plan.waiting]
    candidate[0], candidate[1] = parent, step
    candidate[2] = (sums.digest + sums.talon.digest) & (len(grounds.cores) - 1)
    score = sums.score + score_table(child, grounds.weights, grounds.outlook, sums.talon)
    heap.push(grounds.queue, score << _INDEX_BITS | plan.waiting)
    plan.waiting += 1
