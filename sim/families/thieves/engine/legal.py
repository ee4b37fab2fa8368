"""Listing the legal moves, and the one that an app makes when a card is tapped."""

from sim.cards import DRAW, HOME, NO_CARD, NO_MOVE, REDEAL, STOCK, WASTE
from sim.compile.jit import inline, routine
from sim.compile.primitives import lowest, without_lowest
from sim.compile.record import Array
from sim.families.thieves.engine.board import (
    Board,
    build_targets,
    foundation_tops,
    goes_home,
    height,
    is_built,
    is_won,
    may_redeal,
    piece_under,
    run_head,
    space_targets,
    top_card,
    top_piece,
)
from sim.families.thieves.engine.codes import face, make_move, rank_of, suit_of


@inline
def stock_move(board: Board) -> int:
    """DRAW or REDEAL, whichever is legal, else NO_MOVE."""
    if height(board, STOCK):
        return DRAW
    return REDEAL if height(board, WASTE) and may_redeal(board) else NO_MOVE


@routine
def legal_moves(board: Board, moves: Array) -> int:
    """Fill `moves`, which has room for MAX_LEGAL_MOVES, and count them. A won game has none."""
    if is_won(board):
        return 0
    found = 0
    for column in range(board.columns):
        found = _add_top_card(board, column, moves, found)
        piece = top_piece(board, column)
        while board.groups and is_built(board, piece):
            piece = piece_under(board, piece)
            found = _add_to_columns(board, face(piece), column, moves, found)
    found = _add_top_card(board, WASTE, moves, found)
    cards = foundation_tops(board) if board.take_back else 0
    while cards:
        found = _add_to_columns(board, lowest(cards), HOME, moves, found)
        cards = without_lowest(cards)
    if stock_move(board) != NO_MOVE:
        moves[found] = stock_move(board)
        found += 1
    return found


@routine
def is_legal(board: Board, move: int, moves: Array) -> bool:
    """`moves` is scratch space for `legal_moves`."""
    if move == DRAW:
        return height(board, STOCK) > 0
    matches = 0
    for index in range(legal_moves(board, moves)):
        matches += moves[index] == move
    return matches > 0


@inline
def _add_top_card(board: Board, source: int, moves: Array, found: int) -> int:
    card = top_card(board, source)
    if card == NO_CARD:
        return found
    if goes_home(board, card):
        moves[found] = make_move(card, source, HOME)
        found += 1
    return _add_to_columns(board, card, source, moves, found)


@inline
def _add_to_columns(board: Board, card: int, source: int, moves: Array, found: int) -> int:
    # A card's own column is never a target: its top card ranks no higher than the card.
    targets = build_targets(board, card) | space_targets(board, card)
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
