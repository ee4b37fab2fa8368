"""The positions that a best-first search has reached, and those waiting to be expanded.

The solver's hunt and the fair players' foresight both run on it.
"""

from typing import NamedTuple

import numpy as np

from sim._codes import HOME, NO_MOVE, SUITS, WASTE
from sim._engine.bits import signed
from sim._engine.board import Board, Hidden
from sim._engine.cards import source_of, target_of
from sim._engine.chance import mix
from sim._engine.jit import inline, routine
from sim._engine.record import Array, Record, copy_into, field
from sim._search import heap
from sim._search.score import (
    CORE_MASK,
    Buried,
    Outlook,
    Tally,
    Talon,
    bury,
    score_column,
    score_table,
    score_talon,
    unbury,
    weigh_needs,
)
from sim._search.shortcuts import list_shortcuts
from sim._search.steps import MAX_STEPS, Pruning, apply_step, refills
from sim._search.terms import Weights

ROOT = 0  # the node that a search starts from
_INDEX_BITS = 28
_CHILDREN = 12  # the room kept for each expansion's children, on average


class Search(Record):
    goes_round: bool = field(np.bool_)
    positions: int = field(np.int64)  # how many have been looked at
    waiting: int = field(np.int64)
    toll: int = field(np.int64)  # taken off each score, for the moves that led to its parent
    salt: int = field(np.int64)  # goes into every hash
    stamp: int = field(np.int64)  # marks the entries of `seen` that count, so none need clearing


class Frontier(NamedTuple):
    search: Search
    switches: Pruning
    weights: Weights
    outlook: Outlook
    tally: Tally
    steps: Array
    spare: Board
    boards: Array  # the expanded positions, by node modulo its length
    trail: Array  # by node, its parent and the step from there
    candidates: Array  # the same for positions waiting in `queue`, with the hash of their core
    queue: Array
    seen: Array  # hashes, which overwrite each other


class Candidate(NamedTuple):
    score: int
    parent: int
    step: int
    core: int  # a hash of the waste and of the cards under each column's run


def new_frontier(width: int, carried: int = 0, nodes: int = 0) -> Frontier:
    """Room to expand `width` positions beside `carried` older ones; `nodes` extends the trail."""
    waiting = _CHILDREN * width + carried + MAX_STEPS
    return Frontier(
        Search.new(),
        Pruning.new(symmetry=True, settling=True),
        Weights.new(),
        Outlook.new(),
        Tally.new(),
        np.empty(MAX_STEPS, np.int32),
        Board.new(),
        np.empty(carried + width + 1, Board.dtype),
        np.empty((nodes + width + 1, 2), np.int32),
        np.empty((waiting, 3), np.int32),
        np.zeros(waiting + 2, np.int64),
        np.zeros(1 << (8 * width).bit_length(), np.int64),
    )


@inline
def empty_queue(frontier: Frontier) -> None:
    frontier.queue[0] = frontier.search.waiting = 0


@inline
def next_candidate(frontier: Frontier) -> Candidate:
    """Take the best from a queue that is not empty."""
    entry = heap.pop(frontier.queue)
    parent, step, core = frontier.candidates[entry % (1 << _INDEX_BITS)]
    return Candidate(entry >> _INDEX_BITS, signed(parent), signed(step), signed(core))


@inline
def reach(hidden: Hidden, frontier: Frontier, candidate: Candidate, node: int) -> Board:
    """Make a candidate a node, and return its position."""
    boards = frontier.boards
    board = boards[node % len(boards)]
    copy_into(board, boards[candidate.parent % len(boards)])
    if candidate.step != NO_MOVE:
        apply_step(board, hidden, candidate.step)
    frontier.trail[node, 0], frontier.trail[node, 1] = candidate.parent, candidate.step
    return board


class Sums(NamedTuple):
    score: int  # these three are of the columns
    digest: int
    buried: Buried
    talon: Talon


@routine
def add_up(board: Board, hidden: Hidden, frontier: Frontier) -> Sums:
    weights, outlook, tally = frontier.weights, frontier.outlook, frontier.tally
    for suit in range(SUITS):
        weigh_needs(board, weights, outlook, suit)
    score, digest, buried = 0, 0, Buried(0, 0)
    for pile in range(board.columns):
        column = score_column(board, hidden, weights, outlook, pile)
        tally.scores[pile], tally.hashes[pile], tally.buried[pile] = column
        score, digest = score + column.score, digest + column.digest
        buried = bury(buried, column.buried)
    return Sums(score, digest, buried, score_talon(board, hidden, weights, outlook))


@inline
def _add_up_change(
    child: Board, hidden: Hidden, frontier: Frontier, step: int, parent: Sums
) -> Sums:
    """The sums after a step that touches no foundation, from its two piles alone."""
    weights, outlook, tally = frontier.weights, frontier.outlook, frontier.tally
    score, digest, buried, talon = parent
    for pile in (source_of(step), target_of(step)):
        if pile == WASTE:
            talon = score_talon(child, hidden, weights, outlook)
        else:
            column = score_column(child, hidden, weights, outlook, pile)
            score += column.score - tally.scores[pile]
            digest += column.digest - tally.hashes[pile]
            buried = bury(unbury(buried, tally.buried[pile]), column.buried)
    return Sums(score, digest, buried, talon)


@routine
def expand(hidden: Hidden, frontier: Frontier, node: int) -> None:
    board, child = frontier.boards[node % len(frontier.boards)], frontier.spare
    found = list_shortcuts(
        board, hidden, frontier.switches, frontier.search.goes_round, child, frontier.steps
    )
    tallied = False
    parent = Sums(0, 0, Buried(0, 0), Talon(0, 0, 0, 0, 0, 0))
    # The steps that can build on the parent's tally go first, since the others overwrite it.
    for local in (True, False):
        for step in frontier.steps[:found]:
            if local != (max(source_of(step), target_of(step)) < HOME and not refills(board)):
                continue
            if local and not tallied:
                parent, tallied = add_up(board, hidden, frontier), True
            copy_into(child, board)
            apply_step(child, hidden, step)
            if local:
                offer(
                    frontier,
                    child,
                    node,
                    step,
                    _add_up_change(child, hidden, frontier, step, parent),
                )
            else:
                offer(frontier, child, node, step, add_up(child, hidden, frontier))


@routine
def offer(frontier: Frontier, child: Board, parent: int, step: int, sums: Sums) -> None:
    """Queue a position, unless it has been seen or there is no room."""
    search = frontier.search
    search.positions += 1
    digest = mix((sums.digest + sums.talon.digest) ^ mix(search.salt ^ child.wanted))
    slot, entry = digest & (len(frontier.seen) - 1), digest ^ search.stamp
    if frontier.seen[slot] == entry or search.waiting == len(frontier.candidates):
        return
    frontier.seen[slot] = entry
    candidate = frontier.candidates[search.waiting]
    candidate[0], candidate[1] = parent, step
    candidate[2] = (sums.digest + sums.talon.digest) & CORE_MASK
    table = score_table(child, frontier.weights, frontier.outlook, sums.talon, sums.buried)
    heap.push(frontier.queue, (sums.score + table - search.toll) << _INDEX_BITS | search.waiting)
    search.waiting += 1
