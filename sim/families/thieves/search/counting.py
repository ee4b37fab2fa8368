"""Counting cards: what a player can know of those not in sight."""

from sim.cards import CARD_CODES, FIRST_CELL, NO_CARD, STOCK, SUIT_STRIDE, SUITS, WASTE
from sim.compile.jit import inline, routine
from sim.compile.primitives import count, has, mix, only, random_below
from sim.compile.record import Array
from sim.engine.codes import face
from sim.engine.interface import Hidden, height
from sim.families.thieves.engine.board import (
    FOUNDATIONS,
    Board,
    children,
    first_foundation,
    foundation_in_play,
    may_redeal,
    piece_under,
    top_card,
    top_piece,
)
from sim.families.thieves.evaluation.score import UNWEIGHED, CardValues
from sim.families.thieves.evaluation.weight_tables import ONE

#: Three sets: the cards with at least one copy left, with at least two, and with three.
Copies = tuple[int, int, int]


@inline
def _without(copies: Copies, cards: int) -> Copies:
    """One copy fewer of each of these cards."""
    once, twice, thrice = copies
    return once & ~cards | twice & cards, twice & ~cards | thrice & cards, thrice & ~cards


@inline
def _without_pile(board: Board, pile: int, copies: Copies) -> Copies:
    piece = top_piece(board, pile)
    while piece != NO_CARD:
        copies = _without(copies, only(face(piece)))
        piece = piece_under(board, piece)
    return copies


@routine
def _not_on_table(board: Board) -> Copies:
    """The cards that are neither home, nor in a cell, nor face up in a column."""
    copies = board.pack, board.pack * (board.decks > 1), board.pack * (board.decks > 2)
    for suit in range(SUITS):
        for deck in range(board.decks):
            top = top_card(board, first_foundation(suit) + deck)
            copies = _without(copies, only(top + 1) - only(suit * SUIT_STRIDE))
    for column in range(board.columns):
        copies = _without_pile(board, column, copies)
    for cell in range(board.cells):
        copies = _without_pile(board, FIRST_CELL + cell, copies)
    return copies


@routine
def count_ahead(board: Board, card_values: CardValues) -> None:
    """Note the cards that may yet turn up. A waste that will be redealt is among them."""
    copies = _not_on_table(board)
    once, twice, thrice = copies if may_redeal(board) else _without_pile(board, WASTE, copies)
    card_values.undrawn, card_values.weighed_for = once, UNWEIGHED
    share = ONE // (board.decks * count(children(board, only(2))))
    for card in range(CARD_CODES):
        fitting = card_values.children[card] = children(board, only(card))
        coming = count(fitting & once) + count(fitting & twice) + count(fitting & thrice)
        card_values.child_coming[card] = share * coming


@routine
def list_unseen(board: Board, pieces: Array) -> int:
    """Fill `pieces` with the unseen ones, in the order of their cards, and count them."""
    seen = 0, 0, 0  # by deck
    for pile in range(len(board.top)):
        piece = top_piece(board, pile)
        while has(board.pack, face(piece)) and (
            pile < FOUNDATIONS or foundation_in_play(board, pile)
        ):
            card, deck = only(face(piece)), piece // CARD_CODES
            seen = (
                seen[0] | card * (deck == 0),
                seen[1] | card * (deck == 1),
                seen[2] | card * (deck == 2),
            )
            piece = piece_under(board, piece)
    found = 0
    for card in range(CARD_CODES):
        for deck in range(board.decks):
            if has(board.pack & ~seen[deck], card):
                pieces[found] = deck * CARD_CODES + card
                found += 1
    return found


@routine
def shuffle(pieces: Array, rng_state: int) -> int:
    """Shuffle the pieces in place, and return the generator's next state."""
    for index in range(1, len(pieces)):
        rng_state, other = random_below(rng_state, index + 1)
        pieces[index], pieces[other] = pieces[other], pieces[index]
    return rng_state


@routine
def lay_out(board: Board, pieces: Array, first: int, guess: Hidden) -> None:
    """Deal `pieces` into the unseen places of `guess`, starting at `first` and wrapping round.

    The stock is filled first, from its next card down.
    """
    index = first
    for row in range(0 if board.redeals_used else height(board, STOCK), 0, -1):
        guess.stock[row - 1] = pieces[index]
        index = (index + 1) * (index + 1 < len(pieces))
    for column in range(board.columns):
        for row in range(board.face_down[column]):
            guess.face_down[column, row] = pieces[index]
            index = (index + 1) * (index + 1 < len(pieces))


@inline
def seed_from_board(board: Board) -> int:
    """A random state that depends on cards in sight alone."""
    return mix(mix(board.tops ^ height(board, STOCK)) ^ board.wanted) ^ top_card(board, WASTE)
