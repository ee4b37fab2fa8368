"""Listing the legal moves, and the one that an app makes when a card is tapped."""

from sim.cards import DRAW, HOME, NO_MOVE, REDEAL, STOCK, WASTE
from sim.compile.jit import inline, routine
from sim.compile.primitives import has, lowest, without_lowest
from sim.compile.record import Array
from sim.engine.codes import face, make_move, rank_of, suit_of
from sim.engine.interface import height, is_won
from sim.families.thieves.engine.board import (
    Board,
    build_targets,
    card_under,
    foundation_tops,
    free_cells,
    goes_home,
    is_built,
    may_redeal,
    piece_under,
    pile_beside,
    run_head,
    space_targets,
    top_card,
    top_piece,
)


@inline
def stock_move(board: Board) -> int:
    if height(board, STOCK):
        return DRAW
    return REDEAL if height(board, WASTE) and may_redeal(board) else NO_MOVE


@routine
def legal_moves(board: Board, moves: Array) -> int:
    if is_won(board):
        return 0
    found = 0
    for column in range(board.columns):
        found = _add_top_card(board, column, moves, found)
        piece = top_piece(board, column)
        while board.groups and is_built(board, piece):
            piece = piece_under(board, piece)
            found = _add_moves(board, face(piece), column, 0, moves, found)
    for number in range(1 + board.cells):
        found = _add_top_card(board, pile_beside(number), moves, found)
    cards = foundation_tops(board) if board.take_back else 0
    while cards:
        found = _add_moves(board, lowest(cards), HOME, free_cells(board), moves, found)
        cards = without_lowest(cards)
    if stock_move(board) != NO_MOVE:
        moves[found] = stock_move(board)
        found += 1
    return found


@inline
def _add_top_card(board: Board, source: int, moves: Array, found: int) -> int:
    card = top_card(board, source)
    if not has(board.pack, card):
        return found
    if goes_home(board, card):
        moves[found] = make_move(card, source, HOME)
        found += 1
    return _add_moves(board, card, source, free_cells(board), moves, found)


@inline
def _add_moves(board: Board, card: int, source: int, cells: int, moves: Array, found: int) -> int:
    # A card's own column is never a target: its top card ranks no higher than the card.
    targets = build_targets(board, card) | space_targets(board, card) | cells
    while targets:
        moves[found] = make_move(card, source, lowest(targets))
        found += 1
        targets = without_lowest(targets)
    return found


@inline
def tap_to_column(board: Board, source: int, card: int, spaces: int) -> int:
    """The move of a card that does not go home: to its best parent, else to one of `spaces`."""
    targets = build_targets(board, card)
    if not targets:
        return make_move(card, source, lowest(spaces)) if spaces else NO_MOVE
    best = lowest(targets)
    while targets:
        if _rating(board, card, lowest(targets)) > _rating(board, card, best):
            best = lowest(targets)
        targets = without_lowest(targets)
    return make_move(card, source, best)


@inline
def _rating(board: Board, card: int, column: int) -> int:
    """An app prefers the card's own suit, then the longer run."""
    same_suit = suit_of(top_card(board, column)) == suit_of(card)
    return same_suit * board.ranks + rank_of(run_head(board, column))


@inline
def move_home(board: Board) -> int:
    """The lowest card. Of two twins, it takes the one that uncovers the lower card."""
    best, least = NO_MOVE, 0
    for index in range(board.columns + 1 + board.cells):
        source = index if index < board.columns else pile_beside(index - board.columns)
        card = top_card(board, source)
        if goes_home(board, card):
            under = rank_of(card_under(board, top_piece(board, source))) or board.ranks + 1
            order = rank_of(card) * (board.ranks + 2) + under
            if best == NO_MOVE or order < least:
                best, least = make_move(card, source, HOME), order
    return best


@inline
def automatic_move(board: Board) -> int:
    return NO_MOVE


@inline
def best_column(board: Board, source: int, card: int) -> int:
    return tap_to_column(board, source, card, space_targets(board, card))
