"""The steps worth searching from a position. No pruning rule here can miss a win.

A step is some turns of the stock (draws and redeals) and then one move of a card.
"""

import numpy as np

from sim.cards import DRAW, FIRST_CELL, HOME, MAX_COLUMNS, NO_CARD, NO_MOVE, SUITS, WASTE
from sim.compile.jit import inline, routine
from sim.compile.primitives import copy_into, has, lowest, only, without_lowest
from sim.compile.record import Array, Record, field
from sim.engine.codes import card_of, is_cell, make_move, rank_of, source_of, target_of
from sim.engine.interface import Hidden, height
from sim.families.thieves.engine.apply import apply_move
from sim.families.thieves.engine.board import (
    Board,
    build_targets,
    card_under,
    columns_showing,
    empty_columns,
    free_cells,
    goes_home,
    is_built,
    lowest_foundation_top,
    may_redeal,
    parents,
    piece_showing,
    refills,
    space_targets,
    top_card,
)
from sim.families.thieves.engine.carry import cards_moved
from sim.families.thieves.engine.legal import legal_moves, stock_move

TURNS_SHIFT = 16


class Pruning(Record):
    """A switch for each pruning rule, so that tests can compare each with an unpruned search."""

    symmetry: bool = field(np.bool_)
    settling: bool = field(np.bool_)
    late_turns: bool = field(np.bool_)
    whole_runs: bool = field(np.bool_)
    relaxation: bool = field(np.bool_)


@inline
def turns_of(step: int) -> int:
    return step >> TURNS_SHIFT


@inline
def move_of(step: int) -> int:
    return step & ((1 << TURNS_SHIFT) - 1)


@routine
def apply_step(board: Board, hidden: Hidden, step: int) -> None:
    for turn in range(turns_of(step), -1, -1):
        apply_move(board, hidden, stock_move(board) if turn else move_of(step))


@routine
def turn_stock(board: Board, hidden: Hidden) -> None:
    apply_move(board, hidden, stock_move(board))


@routine
def settled_cards(board: Board) -> int:
    """The cards that are never of use in a column again.

    A card is settled if every foundation of its suit has reached the rank below it, and every card
    that could be built on it is settled. (With two packs, one ready foundation is not enough: the
    card's twin may need that place first.)

    Argument. Follow any winning line, but whenever it moves a settled card, send that card home
    instead, or leave it there if it is home already. A foundation is always ready, since no settled
    card comes back. No other card needs it as a parent, since only settled cards go on it. Every
    other card finds its foundation at least as high as in the original line, and the piles the same
    except that some settled cards are missing from their tops. So the line still wins. Only a
    refill could make a difference, when a settled card passes through an empty column. So while
    there are both refills and an empty column, nothing is settled.
    """
    if refills(board) and empty_columns(board):
        return 0
    unsettled = board.pack
    for suit in range(SUITS):
        trailing = lowest_foundation_top(board, suit)
        unsettled &= ~(only(trailing + 2) - only(trailing - rank_of(trailing)))
    while parents(board, unsettled) & board.pack & ~unsettled:
        unsettled |= parents(board, unsettled)
    return board.pack & ~unsettled


@inline
def _forced_move(board: Board, settled: int) -> int:
    """A settled card's move home, if making it now rather than later changes nothing else.

    Where columns are refilled, a move that empties one would change which card refills it. A move
    from the waste would change that too, and also how a later pass is grouped into draws of two or
    three cards.
    """
    columns = columns_showing(board, settled)
    while columns:
        column = lowest(columns)
        if height(board, column) > 1 or not refills(board):
            return make_move(top_card(board, column), column, HOME)
        columns = without_lowest(columns)
    for cell in range(FIRST_CELL, FIRST_CELL + board.cells):
        if has(settled, top_card(board, cell)):
            return make_move(top_card(board, cell), cell, HOME)
    waste = top_card(board, WASTE)
    if has(settled, waste) and not refills(board) and (board.draw == 1 or not may_redeal(board)):
        return make_move(waste, WASTE, HOME)
    return NO_MOVE


@inline
def _only_swaps_columns(board: Board, move: int) -> bool:
    """Whether a move changes nothing, or does the same as another, apart from column order.

    Argument. No rule tells one column from another. So one space is as good as the next, and moving
    a whole column into a space does nothing, unless it brings on a refill. Likewise, one free cell
    is as good as the next, and so a move from cell to cell does nothing.
    """
    spaces, source, target = empty_columns(board), source_of(move), target_of(move)
    if is_cell(target):
        return is_cell(source) or target != lowest(free_cells(board))
    if not has(spaces, target):
        return False
    whole = source < MAX_COLUMNS and cards_moved(board, move) == height(board, source)
    return target != lowest(spaces) or (whole and not refills(board))


@inline
def _splits_run_idly(board: Board, move: int) -> bool:
    """Whether a group move shifts part of a run off a parent that cannot go home, onto another.

    Argument. Call the cards that lie on a parent its tail. Except in `other-suit`, two parents of
    one card take exactly the same cards. So follow any winning line, but leave out its moves from
    parent to parent. The position then differs from the line's only in which of these equivalent
    parents hold which tails, and equally many of each kind are free. So every other move can be
    copied, with one exception: a card that is to go home may have a tail on it. But then an
    equivalent parent is free to take the tail, and this rule does not prune that move.
    """
    source, target = source_of(move), target_of(move)
    if max(source, target) >= MAX_COLUMNS:
        return False
    piece = piece_showing(board, source, card_of(move))
    between_parents = is_built(board, piece) and height(board, target) > 0
    return between_parents and not goes_home(board, card_under(board, piece))


@routine
def list_steps(board: Board, hidden: Hidden, pruning: Pruning, spare: Board, steps: Array) -> int:
    """Fill `steps`, which has room for MAX_STEPS, and count them. `spare` is overwritten."""
    settled = settled_cards(board) if pruning.settling else 0
    steps[0] = _forced_move(board, settled)
    if steps[0] != NO_MOVE:
        return 1
    late_turns = pruning.late_turns and not refills(board)
    found = 0
    for index in range(legal_moves(board, steps)):
        move = steps[index]
        if late_turns and card_of(move) == NO_CARD:
            continue
        if pruning.symmetry and _only_swaps_columns(board, move):
            continue
        if pruning.whole_runs and _splits_run_idly(board, move):
            continue
        if has(settled, card_of(move)) and target_of(move) != HOME:
            continue
        steps[found] = move
        found += 1
    if late_turns:
        copy_into(spare, board)
        found = add_turning_steps(spare, hidden, steps, found)
    return found


@routine
def add_turning_steps(board: Board, hidden: Hidden, steps: Array, found: int) -> int:
    """Add the steps that turn the stock and then play from the waste, with at most one redeal.

    Argument. Without refills, turning the stock neither helps nor hinders a move that leaves the
    waste alone, so any line can put its turns off until just before its next move from the waste.
    And a second redeal with no such move since the first only restores what the first gave. Only
    the first space and the first free cell are tried, as in `_only_swaps_columns`.
    """
    turns, last_pass = 0, board.redeals_used + 1
    while stock_move(board) == DRAW or (stock_move(board) and board.redeals_used < last_pass):
        turn_stock(board, hidden)
        turns += 1
        found = add_waste_steps(board, turns, steps, found)
    return found


@inline
def add_waste_steps(board: Board, turns: int, steps: Array, found: int) -> int:
    card = top_card(board, WASTE)
    spaces, cells = space_targets(board, card), free_cells(board) * has(board.pack, card)
    firsts = spaces & -spaces | cells & -cells
    targets = build_targets(board, card) | firsts | goes_home(board, card) << HOME
    while targets:
        steps[found] = make_move(card, WASTE, lowest(targets)) | turns << TURNS_SHIFT
        found += 1
        targets = without_lowest(targets)
    return found
