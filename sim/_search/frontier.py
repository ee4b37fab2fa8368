"""The positions that a best-first search has reached, and those waiting to be expanded.

The solver's hunt and the fair players' foresight both run on it.
"""

from typing import NamedTuple

import numpy as np

from sim._codes import HOME, NO_MOVE
from sim._engine.apply import apply_move
from sim._engine.bits import signed
from sim._engine.board import Board, Hidden
from sim._engine.cards import source_of, target_of
from sim._engine.chance import mix
from sim._engine.jit import inline, routine
from sim._engine.record import Array, Record, copy_into, field
from sim._search import heap
from sim._search.score import CORE_MASK, Outlook, score_table
from sim._search.shortcuts import list_shortcuts
from sim._search.steps import MAX_STEPS, Pruning, apply_step, refills
from sim._search.tally import Sums, Tally, add_up, changed_piles, every_pile
from sim._search.terms import Weights

ROOT = 0  # the node that a search starts from
_INDEX_BITS = 28
_CHILDREN = 12  # the room kept for each expansion's children, on average


class Search(Record):
    goes_round: bool = field(np.bool_)
    positions: int = field(np.int64)  # how many have been looked at
    waiting: int = field(np.int64)
    first_node: int = field(np.int64)  # that was scored with the present weights
    toll: int = field(np.int64)  # taken off each score, for the moves that led to its parent
    salt: int = field(np.int64)  # goes into every hash
    stamp: int = field(np.int64)  # marks the entries of `seen` that count, so none need clearing


class Frontier(NamedTuple):
    search: Search
    switches: Pruning
    weights: Weights
    outlook: Outlook
    bare: Tally  # of no cards
    steps: Array
    spare: Board
    boards: Array  # the expanded positions, by node modulo its length
    tallies: Array  # theirs, from `first_node` on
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
        np.empty(width + 1, Tally.dtype),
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


@routine
def offer(hidden: Hidden, frontier: Frontier, child: Board, parent: int, step: int) -> None:
    """Queue a position whose parent has no tally under the present weights."""
    weights, outlook, piles = frontier.weights, frontier.outlook, every_pile(child)
    sums = add_up(child, hidden, weights, outlook, frontier.bare, piles, False)
    _enqueue(frontier, child, parent, step, sums)


@routine
def expand(hidden: Hidden, frontier: Frontier, node: int) -> None:
    board, child = frontier.boards[node % len(frontier.boards)], frontier.spare
    found = list_shortcuts(
        board, hidden, frontier.switches, frontier.search.goes_round, child, frontier.steps
    )
    if not found:
        return
    tally = _tally_node(board, hidden, frontier, node)
    # The steps that touch no foundation go first, since the others have the needs weighed again.
    for local in (True, False):
        for step in frontier.steps[:found]:
            if local == (max(source_of(step), target_of(step)) < HOME and not refills(board)):
                copy_into(child, board)
                apply_move(child, hidden, step)
                piles = changed_piles(board, tally, step)
                sums = add_up(
                    child, hidden, frontier.weights, frontier.outlook, tally, piles, False
                )
                _enqueue(frontier, child, node, step, sums)


@inline
def _tally_node(board: Board, hidden: Hidden, frontier: Frontier, node: int) -> Tally:
    first, (parent, step) = frontier.search.first_node, frontier.trail[node]
    tally, piles = frontier.tallies[node - first], every_pile(board)
    if node == ROOT or parent < first:
        copy_into(tally, frontier.bare)
    else:
        copy_into(tally, frontier.tallies[parent - first])
        piles = changed_piles(frontier.boards[parent % len(frontier.boards)], tally, step)
    add_up(board, hidden, frontier.weights, frontier.outlook, tally, piles, True)
    return tally


@inline
def _enqueue(frontier: Frontier, child: Board, parent: int, step: int, sums: Sums) -> None:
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
