"""The positions that a best-first search has reached, and those waiting to be expanded.

The solver's beam search and the fair players' lookahead both use it. A position that waits in the
queue is a *candidate*. Once taken from the queue it is a *node*, and has a number.
"""

from typing import NamedTuple

import numpy as np

from sim.cards import HOME, NO_MOVE
from sim.compile.jit import inline, routine
from sim.compile.primitives import copy_into, heap_pop, heap_push, mix, signed
from sim.compile.record import Array, Record, field
from sim.engine.codes import source_of, target_of
from sim.engine.interface import Hidden
from sim.families.thieves.engine.apply import apply_move
from sim.families.thieves.engine.board import Board, cards_in_cells, refills
from sim.families.thieves.evaluation.incremental import (
    PileScores,
    Sums,
    add_up,
    changed_piles,
    every_pile,
)
from sim.families.thieves.evaluation.score import CORE_MASK, CardValues, Weights, score_table
from sim.families.thieves.search.heuristic_steps import list_heuristic_steps
from sim.families.thieves.search.steps import Pruning, apply_step, move_of, turn_stock, turns_of
from sim.search.complete_search import MAX_STEPS

ROOT = 0  # the node that a search starts from
_INDEX_BITS = 28
_CHILDREN = 12  # the room kept for each expansion's children, on average


class Search(Record):
    stock_cycles: bool = field(np.bool_)
    positions: int = field(np.int64)  # how many have been looked at
    waiting: int = field(np.int64)
    first_node: int = field(np.int64)  # the first node scored with the current weights
    path_cost: int = field(np.int64)  # taken off each score, for the moves that led to its parent
    salt: int = field(np.int64)  # mixed into every hash
    stamp: int = field(np.int64)  # marks the current entries of `seen`, to save clearing it


class Frontier(NamedTuple):
    search: Search
    switches: Pruning
    weights: Weights
    card_values: CardValues
    bare: PileScores  # the scores of a table with no cards
    steps: Array
    spare: Board
    turned: Board  # another spare, for turning the stock
    boards: Array  # the expanded positions, by node modulo its length
    pile_scores: Array  # the pile scores of those positions, from `first_node` on
    trail: Array  # by node, its parent and the step from there
    candidates: Array  # the same for positions waiting in `queue`, with the hash of their core
    queue: Array
    seen: Array  # a table of hashes, in which a collision overwrites the older entry


class Candidate(NamedTuple):
    score: int
    parent: int
    step: int
    core: int  # a hash of the waste and of the cards under each column's run


def new_frontier(width: int, carried: int = 0, nodes: int = 0) -> Frontier:
    """A frontier with room to expand `width` positions while it keeps `carried` older ones.

    `nodes` adds room for that many more entries in the trail.
    """
    waiting = _CHILDREN * width + carried + MAX_STEPS
    return Frontier(
        Search.new(),
        Pruning.new(symmetry=True, settling=True),
        Weights.new(),
        CardValues.new(),
        PileScores.new(),
        np.empty(MAX_STEPS, np.int32),
        Board.new(),
        Board.new(),
        np.empty(carried + width + 1, Board.dtype),
        np.empty(width + 1, PileScores.dtype),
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
    """Remove and return the best candidate. The queue must not be empty."""
    entry = heap_pop(frontier.queue)
    parent, step, core = frontier.candidates[entry % (1 << _INDEX_BITS)]
    return Candidate(entry >> _INDEX_BITS, signed(parent), signed(step), signed(core))


@inline
def make_node(hidden: Hidden, frontier: Frontier, candidate: Candidate, node: int) -> Board:
    """Make a candidate a node, and return its position."""
    boards = frontier.boards
    board = boards[node % len(boards)]
    copy_into(board, boards[candidate.parent % len(boards)])
    if candidate.step != NO_MOVE:
        apply_step(board, hidden, candidate.step)
    frontier.trail[node, 0], frontier.trail[node, 1] = candidate.parent, candidate.step
    return board


@routine
def enqueue_position(
    hidden: Hidden, frontier: Frontier, child: Board, parent: int, step: int
) -> None:
    """Queue a position whose parent has no pile scores under the present weights."""
    weights, card_values, piles = frontier.weights, frontier.card_values, every_pile(child)
    sums = add_up(child, hidden, weights, card_values, frontier.bare, piles, False)
    _enqueue(frontier, child, parent, step, sums)


@routine
def expand(hidden: Hidden, frontier: Frontier, node: int) -> None:
    board, cycles = frontier.boards[node % len(frontier.boards)], frontier.search.stock_cycles
    found = list_heuristic_steps(
        board, hidden, frontier.switches, cycles, False, frontier.spare, frontier.steps
    )
    enqueue_steps(hidden, frontier, node, found)


@routine
def enqueue_steps(hidden: Hidden, frontier: Frontier, node: int, found: int) -> None:
    """Queue the positions that a node leads to by the first `found` of `frontier.steps`.

    Steps that turn the stock must come last, in order of their number of turns.
    """
    if not found:
        return
    board, child = frontier.boards[node % len(frontier.boards)], frontier.spare
    pile_scores = _score_node(board, hidden, frontier, node)
    # Steps that touch no foundation go first, because the others force needs to be recomputed.
    for local in (True, False):
        turned, turns = board, 0
        for step in frontier.steps[:found]:
            if local != (max(source_of(step), target_of(step)) < HOME and not refills(board)):
                continue
            if turns == 0 and turns_of(step):
                turned = frontier.turned
                copy_into(turned, board)
            while turns < turns_of(step):
                turn_stock(turned, hidden)
                turns += 1
            copy_into(child, turned)
            apply_move(child, hidden, move_of(step))
            piles = changed_piles(board, pile_scores, step)
            sums = add_up(
                child, hidden, frontier.weights, frontier.card_values, pile_scores, piles, False
            )
            _enqueue(frontier, child, node, step, sums)


@inline
def _score_node(board: Board, hidden: Hidden, frontier: Frontier, node: int) -> PileScores:
    first, (parent, step) = frontier.search.first_node, frontier.trail[node]
    pile_scores, piles = frontier.pile_scores[node - first], every_pile(board)
    if node == ROOT or parent < first:
        copy_into(pile_scores, frontier.bare)
    else:
        copy_into(pile_scores, frontier.pile_scores[parent - first])
        piles = changed_piles(frontier.boards[parent % len(frontier.boards)], pile_scores, step)
    add_up(board, hidden, frontier.weights, frontier.card_values, pile_scores, piles, True)
    return pile_scores


@inline
def _enqueue(frontier: Frontier, child: Board, parent: int, step: int, sums: Sums) -> None:
    """Queue a position, unless it has been seen or there is no room."""
    search = frontier.search
    search.positions += 1
    in_cells = mix(cards_in_cells(child)) if child.cells else 0
    digest = mix((sums.digest + sums.talon.digest) ^ mix(search.salt ^ child.wanted) + in_cells)
    slot, entry = digest & (len(frontier.seen) - 1), digest ^ search.stamp
    if frontier.seen[slot] == entry or search.waiting == len(frontier.candidates):
        return
    frontier.seen[slot] = entry
    candidate = frontier.candidates[search.waiting]
    candidate[0], candidate[1] = parent, step
    candidate[2] = (sums.digest + sums.talon.digest + in_cells) & CORE_MASK
    table = score_table(child, frontier.weights, frontier.card_values, sums.talon, sums.buried)
    heap_push(
        frontier.queue, (sums.score + table - search.path_cost) << _INDEX_BITS | search.waiting
    )
    search.waiting += 1
