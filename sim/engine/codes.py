"""Arithmetic on the codes of cards and moves."""

from sim.cards import (
    BUILD_ALTERNATE,
    BUILD_OTHER_SUIT,
    BUILD_SUIT,
    CARD_CODES,
    FIRST_CELL,
    FREE,
    HOME,
    KINGS,
    MAX_RANKS,
    PILE_MASK,
    SOURCE_SHIFT,
    SUIT_STRIDE,
    SUITS,
    TARGET_SHIFT,
    UNDER_HIGHER,
    UNDER_LOWER,
    UNDER_TWIN,
    pack_move,
)
from sim.compile.jit import inline
from sim.compile.primitives import has, only

#: A set of ranks times this is the set of all cards of those ranks.
EVERY_SUIT = sum(1 << suit * SUIT_STRIDE for suit in range(SUITS))
ALL_CARDS = EVERY_SUIT * ((2 << MAX_RANKS) - 2)
ONE_SUIT = (1 << SUIT_STRIDE) - 1
_CLUBS_AND_HEARTS = ONE_SUIT | ONE_SUIT << 2 * SUIT_STRIDE
_CLUBS_AND_DIAMONDS = ONE_SUIT | ONE_SUIT << SUIT_STRIDE


@inline
def up_to_rank(rank: int) -> int:
    """The set of all cards of this rank or lower."""
    return EVERY_SUIT * ((2 << rank) - 1)


@inline
def face(piece: int) -> int:
    """The card shown by a piece. A piece is one physical card: its deck * 64 + its card."""
    return piece & (CARD_CODES - 1)


@inline
def rank_of(card: int) -> int:
    return card & (SUIT_STRIDE - 1)


@inline
def suit_of(card: int) -> int:
    return face(card) >> 4


@inline
def higher_in_suit(card: int) -> int:
    return -(2 << card) & ONE_SUIT << suit_of(card) * SUIT_STRIDE


@inline
def lower_in_suit(card: int) -> int:
    return (1 << card) - (1 << suit_of(card) * SUIT_STRIDE)


@inline
def _swap_suits(cards: int, lower_suits: int, distance: int) -> int:
    return (cards & lower_suits) << distance | cards >> distance & lower_suits


@inline
def in_matching_suits(build: int, cards: int) -> int:
    """The cards of the same ranks, in each suit that the build rule pairs with theirs."""
    if build == BUILD_SUIT:
        return cards
    # In the order CDHS, either swap changes every colour, and both together change none.
    neighbour = _swap_suits(cards, _CLUBS_AND_HEARTS, SUIT_STRIDE)
    other_colour = neighbour | _swap_suits(cards, _CLUBS_AND_DIAMONDS, 2 * SUIT_STRIDE)
    if build == BUILD_ALTERNATE:
        return other_colour
    other_suit = other_colour | _swap_suits(neighbour, _CLUBS_AND_DIAMONDS, 2 * SUIT_STRIDE)
    return other_suit if build == BUILD_OTHER_SUIT else other_suit | cards


make_move = inline(pack_move)


@inline
def card_of(move: int) -> int:
    return move & (CARD_CODES - 1)


@inline
def source_of(move: int) -> int:
    return move >> SOURCE_SHIFT & PILE_MASK


@inline
def target_of(move: int) -> int:
    return move >> TARGET_SHIFT & PILE_MASK


@inline
def is_foundation(pile: int) -> bool:
    return has(only(HOME) | only(KINGS), pile)


@inline
def is_cell(pile: int) -> bool:
    return FIRST_CELL <= pile < KINGS


@inline
def place_under(card: int, above: int) -> int:
    """The place of a face-up card that has this set of cards on it."""
    if has(above, card):
        return UNDER_TWIN
    if above & ~up_to_rank(rank_of(card)):
        return UNDER_HIGHER
    return UNDER_LOWER if above else FREE
