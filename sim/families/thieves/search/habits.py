"""The usual advice, as habits. docs/strategies.md says exactly what each tip does.

Every move, or planned sequence of moves, makes progress as the module `moving` defines it. The
tips that hold something back stop applying when there is nothing left to draw.
"""

import numpy as np

from sim.cards import HOME, NO_MOVE, SPACES_KING, WASTE
from sim.compile.jit import inline, routine
from sim.compile.primitives import count, has, lowest, only, without_lowest
from sim.compile.record import Record, field
from sim.engine.codes import face, make_move, rank_of, target_of
from sim.engine.interface import height
from sim.engine.loop import Turn, carry_run, plan
from sim.families.thieves.engine.board import (
    Board,
    build_targets,
    card_under,
    children,
    columns_showing,
    empty_columns,
    foundation_tops,
    free_cells,
    goes_home,
    is_built,
    parents,
    piece_under,
    run_head,
    space_count,
    space_targets,
    top_card,
    top_piece,
)
from sim.families.thieves.engine.carry import run_length
from sim.families.thieves.evaluation.tip_checks import (
    HIGHEST_LOW_RANK,
    best_build,
    cards_above_wanted,
    gains_by_going_home,
    is_lagging,
    is_long_and_high,
    is_middle,
    plays_now,
    twin_depth,
    uncovers_a_play,
)
from sim.families.thieves.search.moving import (
    can_carry,
    digging_targets,
    from_cell,
    loose_piece,
    to_cell,
)


class Tips(Record):
    free_twins: bool = field(np.bool_)
    move_first: bool = field(np.bool_)
    hold_space: bool = field(np.bool_)
    leave_long: bool = field(np.bool_)
    low_home: bool = field(np.bool_)
    hold_middle: bool = field(np.bool_)
    borrow_back: bool = field(np.bool_)
    feed_one: bool = field(np.bool_)


@inline
def follow_tips(board: Board, tips: Tips, turn: Turn) -> int:
    patient = turn.stock_move != NO_MOVE
    rearranges = tips.move_first or not patient
    move = (from_cell(board) if board.cells else NO_MOVE) or _go_home(board, tips, patient)
    if move == NO_MOVE and rearranges:
        move = _build_column(board, tips, turn, patient) or _split_run(board, tips, turn)
    if move == NO_MOVE:
        move = best_build(board, top_card(board, WASTE), WASTE, tips.free_twins)
    if move == NO_MOVE and tips.borrow_back and board.take_back:
        move = _borrow_back(board, tips, turn)
    if move == NO_MOVE and empty_columns(board):
        move = _use_space(board, tips, patient, rearranges)
    if move == NO_MOVE and board.cells:
        move = to_cell(board, count(free_cells(board)), False)
    return move or turn.stock_move


@routine
def _go_home(board: Board, tips: Tips, patient: bool) -> int:
    sources = columns_showing(board, board.wanted)
    while sources:
        column = lowest(sources)
        card = top_card(board, column)
        held = patient and _holds_back(board, tips, card) and not gains_by_going_home(board, column)
        if not held and not _would_come_back(board, tips, top_piece(board, column)):
            return make_move(card, column, HOME)
        sources = without_lowest(sources)
    waste = top_card(board, WASTE)
    return make_move(waste, WASTE, HOME) if goes_home(board, waste) else NO_MOVE


@inline
def _would_come_back(board: Board, tips: Tips, piece: int) -> bool:
    """Whether a card sent home would be borrowed straight back for the top of the waste."""
    waste = top_card(board, WASTE)
    needed = has(children(board, only(face(piece))) & ~board.wanted, waste)
    return needed and tips.borrow_back and board.take_back and is_built(board, piece)


@inline
def _holds_back(board: Board, tips: Tips, card: int) -> bool:
    if rank_of(card) <= HIGHEST_LOW_RANK:
        return not tips.low_home
    if is_lagging(board, card):
        return tips.feed_one
    return tips.hold_middle and is_middle(board, card)


@routine
def _build_column(board: Board, tips: Tips, turn: Turn, patient: bool) -> int:
    """Build a loose card or a whole run elsewhere, from the column that gains most by it."""
    landing = children(board, board.tops)
    best, best_gain = -1, 0
    for column in range(board.columns):
        head = run_head(board, column)
        if not has(landing, face(head)) or not can_carry(board, run_length(board, column, head)):
            continue
        frees = uncovers_a_play(board, column, head)
        if patient and tips.leave_long and not frees and is_long_and_high(board, column):
            continue
        left = height(board, column) - run_length(board, column, head)
        urgent = tips.free_twins and twin_depth(board, column) > 0
        # High cards go first, since lower ones can then follow them. Short columns break ties.
        gain = (2 * urgent + frees) << 16 | rank_of(head) << 8 | board.cards - left
        if gain > best_gain:
            best, best_gain = column, gain
    if best < 0:
        return NO_MOVE
    move = best_build(board, face(run_head(board, best)), best, tips.free_twins)
    return carry_run(board, turn, move)


@routine
def _split_run(board: Board, tips: Tips, turn: Turn) -> int:
    """Shift a built card to another parent, so that the card under it can go home."""
    sources = columns_showing(board, children(board, board.tops))
    while sources:
        column = lowest(sources)
        piece = top_piece(board, column)
        card, under = face(piece), piece_under(board, piece)
        frees = is_built(board, piece) and goes_home(board, face(under))
        if frees and not _would_come_back(board, tips, under):
            plan(turn, make_move(face(under), column, HOME))
            return make_move(card, column, lowest(build_targets(board, card)))
        sources = without_lowest(sources)
    return NO_MOVE


@routine
def _borrow_back(board: Board, tips: Tips, turn: Turn) -> int:
    """Build a foundation's card on a column, so that the top of the waste can be built on it."""
    waste = top_card(board, WASTE)
    bridges = parents(board, only(waste)) & children(board, board.tops)
    if bridges:
        bridges &= foundation_tops(board)
    if not bridges:
        return NO_MOVE
    move = best_build(board, lowest(bridges), HOME, tips.free_twins)
    plan(turn, make_move(waste, WASTE, target_of(move)))
    return move


@routine
def _use_space(board: Board, tips: Tips, patient: bool, rearranges: bool) -> int:
    waste = top_card(board, WASTE)
    fits = space_targets(board, waste)
    fill = make_move(waste, WASTE, lowest(fits)) if fits else NO_MOVE
    if fill and not tips.hold_space:
        return fill
    choosy = patient and tips.hold_space and board.spaces != SPACES_KING
    dig, worth = _best_dig(board, tips) if rearranges else (NO_MOVE, 0)
    if worth:
        return dig
    if fill and (not choosy or _earns_space(board)):
        return fill
    return NO_MOVE if choosy else dig


@inline
def _earns_space(board: Board) -> bool:
    """Whether the top of the waste is worth an empty column."""
    piece = top_piece(board, WASTE)
    under = card_under(board, piece)
    follows = has(children(board, only(face(piece))), under)
    return space_count(board) > 1 or follows or plays_now(board, under)


@inline
def _best_dig(board: Board, tips: Tips) -> tuple[int, int]:
    """The best move of a loose card into a space, and its worth: 0 if it frees nothing."""
    best, best_worth = NO_MOVE, -1
    for column in range(board.columns):
        piece = loose_piece(board, column)
        targets = digging_targets(board, column, piece)
        if not targets:
            continue
        worth = 0
        if tips.free_twins and 0 < twin_depth(board, column) <= space_count(board):
            worth += 4
        if cards_above_wanted(board, piece) <= space_count(board):
            worth += 2
        if uncovers_a_play(board, column, piece):
            worth += 1
        if worth > best_worth:
            best, best_worth = make_move(face(piece), column, lowest(targets)), worth
    return best, max(best_worth, 0)
