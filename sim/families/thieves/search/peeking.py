"""Choosing a plan with the next few cards of the stock known, as Undo allows.

The planner tries its best plans, draws the next card, tries its best plans there, and so on for as
long as it knows the cards. It keeps only the most promising of these *lines*, as a beam search
does, and follows the one that ends best. After a real draw it keeps the lines that began with the
plan that it made, and takes them one card further.
"""

from typing import NamedTuple

import numpy as np

from sim.cards import DRAW, MAX_CARDS, NO_MOVE, STOCK, UNLIMITED
from sim.compile.jit import inline, routine
from sim.compile.primitives import copy_into, mix, signed
from sim.compile.record import Array, Record, field
from sim.engine.interface import Hidden, blank_hidden, height, is_won
from sim.families.thieves.engine.board import Board
from sim.families.thieves.engine.legal import stock_move
from sim.families.thieves.search.lookahead import (
    PROGRESS,
    Planner,
    ran_out_of_room,
    search_ahead,
    turned_up,
)
from sim.families.thieves.search.planning import shortlist
from sim.families.thieves.search.steps import turn_stock

_MOST_LINES = 32
_PLANS_A_DRAW = 6
_MARGIN = 20_000
_DECIDED = 1 << 50  # the worth of a won game, and the cost of a lost one


class Line(Record):
    worth: int = field(np.int64)
    identity: int = field(np.int64)  # the same for lines that end in much the same position
    draws_next: bool = field(np.bool_)  # if not, it ends the game or shows an unknown card
    #: By the height of the stock, the node that it takes in the search there. A search gives the
    #: same nodes whenever it is repeated, so this is enough to find the moves again.
    nodes: Array = field(np.int32, MAX_CARDS + 1)


class Beam(NamedTuple):
    size: Array  # one number: how many entries of the next two are in use
    lines: Array
    ends: Array  # the position in which each line ends


class Peek(NamedTuple):
    cards: int  # how many it may see
    known: Hidden  # those cards and the ones drawn before, among blanks
    beam: Beam
    earlier: Beam
    plans: Array


def new_peek(cards: int) -> Peek:
    return Peek(cards, blank_hidden(), _new_beam(), _new_beam(), np.empty(_PLANS_A_DRAW, np.int64))


def _new_beam() -> Beam:
    lines, ends = np.zeros(_MOST_LINES, Line.dtype), np.zeros(_MOST_LINES, Board.dtype)
    return Beam(np.zeros(1, np.int64), lines, ends)


@inline
def forget_lines(peek: Peek) -> None:
    peek.beam.size[0] = 0


@routine
def search_with_peek(board: Board, hidden: Hidden, planner: Planner, peek: Peek) -> int:
    """Like `search_ahead`. This is the only place where a planner reads the hidden cards."""
    stock, beam = height(board, STOCK), peek.beam
    # Peeking shows nothing new in a stock that has been seen, or that can be gone through freely.
    # Nor is there any use in seeing only a part of the next draw.
    is_useless = stock == 0 or peek.cards < board.draw
    if is_useless or board.redeals_used or board.redeals == UNLIMITED:
        return search_ahead(board, planner)
    planner.state.has_tried_to_solve = True  # its lines reach the end of the game by themselves
    unknown = max(stock - peek.cards, 0)
    for row in range(unknown, min(stock + board.draw, MAX_CARDS)):
        peek.known.stock[row] = hidden.stock[row]
    if beam.size[0] == 0:
        _add_plans(board, peek.earlier.lines[0], planner, peek)
    while _extend_lines(planner, peek, unknown):
        pass

    best = 0
    for index in range(beam.size[0]):
        best = index if beam.lines[index].worth > beam.lines[best].worth else best
    node = signed(beam.lines[best].nodes[stock])
    planner.state.stuck = False
    search_ahead(board, planner)
    _keep_lines(beam, stock, node if _draws_next(planner, node) else -1)
    return node


@inline
def _extend_lines(planner: Planner, peek: Peek, unknown: int) -> bool:
    """Take each line one draw further if those cards are known. Say whether any was."""
    beam, earlier, extended = peek.beam, peek.earlier, False
    size, beam.size[0] = beam.size[0], 0
    for index in range(size):
        _copy_line(earlier, index, beam.lines[index], beam.ends[index])
    for index in range(size):
        line, board = earlier.lines[index], earlier.ends[index]
        if line.draws_next and max(height(board, STOCK) - board.draw, 0) >= unknown:
            turn_stock(board, peek.known)
            _add_plans(board, line, planner, peek)
            extended = True
        else:
            _add_line(beam, line, board)
    return extended


@routine
def _add_plans(board: Board, line: Line, planner: Planner, peek: Peek) -> None:
    """Search from a position, and add `line` with each of the best plans there at its end."""
    planner.state.stuck = stock_move(board) == NO_MOVE
    plans = shortlist(planner, search_ahead(board, planner), _MARGIN, peek.plans)
    for node in peek.plans[:plans]:
        end = planner.frontier.boards[node]
        line.nodes[height(board, STOCK)] = node
        line.identity = mix(end.wanted) ^ planner.cores[node] ^ height(board, STOCK) << 32
        line.worth, line.draws_next = _worth(planner, node), _draws_next(planner, node)
        _add_line(peek.beam, line, end)


@inline
def _worth(planner: Planner, node: int) -> int:
    end, stuck = planner.frontier.boards[node], planner.state.stuck
    if is_won(end):
        return _DECIDED
    if stuck and not turned_up(end):
        return end.home - _DECIDED
    return planner.merits[node] - PROGRESS * stuck


@inline
def _draws_next(planner: Planner, node: int) -> bool:
    end = planner.frontier.boards[node]
    return stock_move(end) == DRAW and not (turned_up(end) or (node and ran_out_of_room(planner)))


@routine
def _add_line(beam: Beam, line: Line, end: Board) -> None:
    """It replaces a worse line with the same identity, or the worst of all if the beam is full."""
    size, lines = signed(beam.size[0]), beam.lines
    slot = size if size < len(lines) else 0
    for index in range(size):
        if lines[index].identity == line.identity:
            slot = index
            break
        if slot < size and lines[index].worth < lines[slot].worth:
            slot = index
    if slot == size or line.worth > lines[slot].worth:
        _copy_line(beam, slot, line, end)
        beam.size[0] += slot == size


@inline
def _keep_lines(beam: Beam, stock: int, node: int) -> None:
    kept = 0
    for index in range(beam.size[0]):
        if beam.lines[index].nodes[stock] == node:
            if kept < index:
                _copy_line(beam, kept, beam.lines[index], beam.ends[index])
            kept += 1
    beam.size[0] = kept


@inline
def _copy_line(beam: Beam, slot: int, line: Line, end: Board) -> None:
    copy_into(beam.lines[slot], line)
    copy_into(beam.ends[slot], end)
