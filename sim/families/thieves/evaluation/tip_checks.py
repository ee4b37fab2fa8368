"""What a player who follows advice notices about a board."""

from sim.cards import MAX_CARDS, NO_CARD, NO_MOVE, WASTE
from sim.compile.jit import inline, routine
from sim.compile.primitives import has, lowest, only, signed, without_lowest
from sim.engine.codes import face, make_move, rank_of, suit_of
from sim.engine.interface import height
from sim.families.thieves.engine.board import (
    Board,
    build_targets,
    card_under,
    children,
    first_foundation,
    goes_home,
    piece_under,
    space_count,
    top_card,
    top_piece,
)

HIGHEST_LOW_RANK = 2  # the low cards are the aces and twos
_LONG_COLUMN = 4
_ENOUGH_SPACES = 2  # one to use and one to keep


@inline
def plays_now(board: Board, card: int) -> bool:
    """Whether a card could go home or be built, were it uncovered."""
    return has(board.wanted | children(board, board.tops), card)


@inline
def is_middle(board: Board, card: int) -> bool:
    """Whether a card has a middle rank, which is five to nine in a full pack."""
    return board.ranks < 3 * rank_of(card) <= 2 * board.ranks + 1


@inline
def is_long_and_high(board: Board, column: int) -> bool:
    """Whether a column has four cards or more and a high top card: ten or above in a full pack."""
    high = 3 * rank_of(top_card(board, column)) > 2 * board.ranks + 1
    return high and height(board, column) >= _LONG_COLUMN


@inline
def is_lagging(board: Board, card: int) -> bool:
    """Whether a wanted card would go on a foundation that trails another of its suit."""
    for deck in range(board.decks):
        if top_card(board, first_foundation(suit_of(card)) + deck) >= card:
            return True
    return False


@inline
def uncovers_a_play(board: Board, column: int, piece: int) -> bool:
    """Whether moving a piece turns a card up or uncovers a useful one.

    A card is useful if it can move, or if the top of the waste can be built on it.
    """
    under = card_under(board, piece)
    if under == NO_CARD:
        return board.face_down[column] > 0
    return plays_now(board, under) or has(children(board, only(under)), top_card(board, WASTE))


@routine
def gains_by_going_home(board: Board, column: int) -> bool:
    """Whether a column's top card, and those that follow it home, gain a move or a needed space."""
    piece = top_piece(board, column)
    while card_under(board, piece) == face(piece) + 1:
        piece = piece_under(board, piece)
    if top_card(board, WASTE) == face(piece) + 1 or uncovers_a_play(board, column, piece):
        return True
    return piece_under(board, piece) == NO_CARD and space_count(board) < _ENOUGH_SPACES


@routine
def twin_depth(board: Board, column: int) -> int:
    """How many cards must leave a column to lift a card off its face-up twin; 0 if it has none."""
    piece, cards = top_piece(board, column), 1
    while piece != NO_CARD:
        lower = piece_under(board, piece)
        while lower != NO_CARD:
            if face(lower) == face(piece):
                return cards
            lower = piece_under(board, lower)
        piece, cards = piece_under(board, piece), cards + 1
    return 0


@inline
def cards_above_wanted(board: Board, piece: int) -> int:
    """How many cards, from this one down, must leave to uncover a wanted card."""
    cards = 1
    while piece_under(board, piece) != NO_CARD:
        if goes_home(board, card_under(board, piece)):
            return cards
        piece = piece_under(board, piece)
        cards += 1
    return MAX_CARDS


@routine
def best_build(board: Board, card: int, source: int, spare_twins: bool) -> int:
    """Build a card where it buries least, or return NO_MOVE if it has no parent on show."""
    best, best_harm = NO_MOVE, 0
    targets = build_targets(board, card)
    while targets:
        column = lowest(targets)
        harm = _cards_blocked(board, column, card)
        if spare_twins and twin_depth(board, column):
            harm += MAX_CARDS
        if best == NO_MOVE or harm < best_harm:
            best, best_harm = make_move(card, source, column), harm
        targets = without_lowest(targets)
    return best


@inline
def _cards_blocked(board: Board, column: int, card: int) -> int:
    """The cards of a column that are face down, or rank no higher than a card put on them."""
    blocked = signed(board.face_down[column])
    piece = top_piece(board, column)
    while piece != NO_CARD:
        blocked += rank_of(piece) <= rank_of(card)
        piece = piece_under(board, piece)
    return blocked
