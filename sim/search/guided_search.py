"""A best-first search that a network guides, for the families whose boards are `Columns`.

A step waits in the queue with its position's value plus a rough guess at its gain, and the network
judges it only when it is taken out. So a search costs about one judgement for each position that it
expands. It is better to search briefly, make the best progress found and search again, than to
search once for long, which gets lost among the many ways to rearrange the same cards.

The search reads unseen cards from the `Hidden` that it is given, which for a fair player is blank.
It goes on past a move that turns up an UNKNOWN card, to see what else is sure to be possible, but
a plan is followed only as far as that move.
"""

from typing import Any, NamedTuple

import numpy as np

from sim.cards import MAX_LEGAL_MOVES, NO_CARD, NO_MOVE, UNKNOWN
from sim.compile.jit import generic, inline, kernel, routine
from sim.compile.primitives import advance, copy_into, has, heap_pop, heap_push, mix, signed
from sim.compile.record import Array, Record, field
from sim.engine.codes import card_of, is_foundation, source_of, target_of
from sim.engine.columns import Columns, digest, top_cards
from sim.engine.interface import Hidden, apply_move, best_column, is_won, legal_moves, single_moves
from sim.search.network import Network, Workspace, log_odds, new_workspace, progress

ROOT = 0  # the node that a search starts from
_NO_VALUE = -(1 << 40)
_STEP_BITS, _NODE_BITS = 16, 26
_STEPS_A_NODE = 12  # the room kept in the queue, on average
_MOST_ALIKE = 255
# In the network's units. The first keeps a search going forward where every position seems won.
_A_UNIT_OF_PROGRESS, _MOVE_COST, _NOISE = 3, 10, 100


@generic
def list_steps(board: Columns, steps: Array, gains: Array) -> int:
    """Fill `steps` with the moves that are worth trying, and count them.

    A step may take several `single_moves`, and any turn comes last. `gains` gets a guess at how
    each changes the value.
    """


@generic
def turns_left(board: Columns) -> int:
    """How many more times the stock can be turned, or the cards redealt."""


@generic
def core(board: Columns) -> int:
    """A hash that is the same for boards that are mere rearrangements of each other."""


class Limits(Record):
    effort: int = field(np.int64)  # a search ends after this many nodes with no better choice
    depth: int = field(np.int64)  # how many turns it looks through, if they show no UNKNOWN card
    budget: int = field(np.int64)  # the most positions to look at; another thread may lower it
    positions: int = field(np.int64)  # how many steps have been queued
    taps: bool = field(np.bool_)  # whether a card may go only where a tap would send it
    variation: int = field(np.int64)  # any but 0 adds its own slight noise to the values
    turn_cost: int = field(np.int64)  # which keeps noise in the values from causing an early turn
    crowding: int = field(np.int64)  # what a position loses for having the core of earlier ones
    stamp: int = field(np.int64)  # marks the current entries of the hash tables, to save clearing


class Node(Record):
    parent: int = field(np.int32)
    step: int = field(np.int32)
    steps: int = field(np.int32)  # from the root
    moves: int = field(np.int32)  # that those steps take
    progress: int = field(np.int32)
    odds: int = field(np.int32)  # the network's judgement
    value: int = field(np.int32)  # by which nodes are compared


class Search(NamedTuple):
    limits: Limits
    network: Network
    workspace: Workspace
    boards: Array  # by node
    nodes: Array
    queue: Array
    seen: Array  # a table of hashes, in which a collision overwrites the older entry
    cores: Array  # likewise, with a count in the low bits of each
    scratch: Array  # four rows: steps, their gains, and two for `single_moves`


def new_search(board: Any, network: Network, scratch: Any, room: int, **limits: int) -> Search:
    """A search with room for this many nodes, for boards like this one."""
    return Search(
        Limits.new(**{"budget": 2**62} | limits),
        network,
        new_workspace(scratch),
        np.empty(room, board.dtype),
        np.empty(room, Node.dtype),
        np.empty(_STEPS_A_NODE * room + MAX_LEGAL_MOVES, np.int64),
        np.zeros(4 << room.bit_length(), np.int64),
        np.zeros(1 << room.bit_length(), np.int64),
        np.empty((4, MAX_LEGAL_MOVES), np.int32),
    )


@inline
def shows_unknown(board: Columns) -> bool:
    return has(top_cards(board), UNKNOWN)


@routine
def best_node(start: Columns, hidden: Hidden, search: Search) -> int:
    """A win, or else the best node that makes progress, or else ROOT.

    Progress is a turn, a new card, or a rise in `progress`. Each can happen only so often, so a
    player who goes from one such node to the next cannot loop.
    """
    limits, boards, nodes, queue = search.limits, search.boards, search.nodes, search.queue
    limits.stamp, queue[0] = advance(limits.stamp), 0
    copy_into(boards[ROOT], start)
    _judge_if_new(search, ROOT, ROOT, NO_MOVE)
    _expand(search, ROOT, False)
    node, last, best, best_value = 1, len(boards), ROOT, _NO_VALUE
    while queue[0] and node < min(last, len(boards)) and limits.positions < limits.budget:
        entry, board = heap_pop(queue), boards[node]
        parent, step = entry >> _STEP_BITS & (1 << _NODE_BITS) - 1, entry & (1 << _STEP_BITS) - 1
        copy_into(board, boards[parent])
        apply_move(board, hidden, step)
        if not _judge_if_new(search, node, parent, step):
            continue
        if is_won(board):
            return node
        turns, is_blind = turns_left(start) - turns_left(board), shows_unknown(board)
        value = nodes[node].value - limits.turn_cost * turns
        makes_progress = turns > 0 or is_blind or nodes[node].progress > nodes[ROOT].progress
        if makes_progress and value > best_value:
            best, best_value, last = node, value, node + limits.effort
        if turns <= limits.depth and not (is_blind and card_of(step) == NO_CARD):
            _expand(search, node, is_blind)
        node += 1
    return best


@inline
def _judge_if_new(search: Search, node: int, parent: int, step: int) -> bool:
    limits, board, entry = search.limits, search.boards[node], search.nodes[node]
    hashed = digest(board)
    slot = hashed & (len(search.seen) - 1)
    if search.seen[slot] == hashed ^ limits.stamp:
        return False
    search.seen[slot] = hashed ^ limits.stamp
    entry.parent, entry.step = parent, step
    entry.steps = search.nodes[parent].steps + 1 if node else 0
    entry.moves = search.nodes[parent].moves + _moves_in(search, parent, step) if node else 0
    noise = mix(hashed ^ limits.variation) % _NOISE if limits.variation else 0
    entry.odds, entry.progress = log_odds(board, search.network, search.workspace), progress(board)
    entry.value = (
        entry.odds + _A_UNIT_OF_PROGRESS * entry.progress - _MOVE_COST * entry.moves + noise
    )
    return True


@inline
def _moves_in(search: Search, parent: int, step: int) -> int:
    return single_moves(search.boards[parent], step, search.scratch[2], search.scratch[3])


@inline
def _expand(search: Search, node: int, is_blind: bool) -> None:
    limits, board, queue = search.limits, search.boards[node], search.queue
    steps, gains = search.scratch[0], search.scratch[1]
    # The stamp must not choose the slot, or collisions would depend on the earlier searches.
    hashed = mix(core(board) ^ turns_left(board))
    slot, tag = hashed & (len(search.cores) - 1), (hashed ^ limits.stamp) & ~_MOST_ALIKE
    alike = search.cores[slot] & _MOST_ALIKE if search.cores[slot] & ~_MOST_ALIKE == tag else 0
    search.cores[slot] = tag | min(alike + 1, _MOST_ALIKE)
    value = search.nodes[node].value - int(limits.crowding * np.sqrt(alike))
    for index in range(list_steps(board, steps, gains)):
        step = signed(steps[index])
        is_allowed = (
            not is_blind
            if card_of(step) == NO_CARD
            else not limits.taps or is_a_tap(board, step, search.scratch)
        )
        if is_allowed and queue[0] + 2 < len(queue):
            _enqueue(queue, value + gains[index], node, step)
            limits.positions += 1


@inline
def _enqueue(queue: Array, value: int, node: int, step: int) -> None:
    heap_push(queue, (value << _NODE_BITS | node) << _STEP_BITS | step)


@routine
def is_a_tap(board: Columns, step: int, scratch: Array) -> bool:
    """Whether one tap on a card makes this step. It sends a card home if it can."""
    if single_moves(board, step, scratch[2], scratch[3]) > 1:
        return False
    card, source = card_of(step), source_of(step)
    goes_home = False
    for index in range(legal_moves(board, scratch[2])):
        move = scratch[2, index]
        goes_home |= (
            card_of(move) == card and source_of(move) == source and is_foundation(target_of(move))
        )
    return is_foundation(target_of(step)) if goes_home else step == best_column(board, source, card)


@routine
def steps_to(search: Search, node: int, steps: Array) -> int:
    """Fill `steps`, last first, with those to a node up to the first that shows a new card."""
    found = 0
    while node != ROOT:
        parent = signed(search.nodes[node].parent)
        if not shows_unknown(search.boards[parent]):
            steps[found], found = search.nodes[node].step, found + 1
        node = parent
    return found


@kernel
def play_out(board: Columns, hidden: Hidden, search: Search, line: Array) -> int:
    """Follow plan after plan until there is none. Fill `line` with the steps, and count them."""
    length, node = 0, best_node(board, hidden, search)
    while node != ROOT and length + search.nodes[node].steps <= len(line):
        copy_into(board, search.boards[node])
        length += search.nodes[node].steps
        for back in range(search.nodes[node].steps):
            line[length - 1 - back], node = search.nodes[node].step, search.nodes[node].parent
        node = ROOT if is_won(board) else best_node(board, hidden, search)
    return length
