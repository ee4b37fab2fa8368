"""How promising a position looks to a player who knows every card. Higher is better.

The score is a sum over the piles, so a move needs only its own two scored again.
"""

from typing import NamedTuple

import numpy as np

from sim._codes import (
    ACE,
    CARD_CODES,
    MAX_COLUMNS,
    NO_CARD,
    STOCK,
    SUIT_STRIDE,
    SUITS,
    WASTE,
)
from sim._engine.bits import count, has, only, signed
from sim._engine.board import (
    Board,
    Hidden,
    children,
    first_foundation,
    height,
    may_redeal,
    piece_under,
    space_count,
    top_card,
    top_piece,
)
from sim._engine.cards import EVERY_SUIT, ONE_SUIT, face, rank_of, suit_of
from sim._engine.chance import mix
from sim._engine.jit import inline, routine
from sim._engine.record import Array, Record, field
from sim._search.steps import place_in_pass

ONE = 256  # fractions are in 256ths, so that every machine gets the same scores
#: These bits of a hash, and so of a sum of hashes, ignore the run on top of each column.
CORE_MASK = (1 << 22) - 1
_LOOKAHEAD = 12
_NEAR_TOP = 4
_HASH_MASK = (1 << 55) - 1  # leaves room to multiply without overflow


class Weights(Record):
    """Each is a pair in the weights file: its value with a full stock, and with an empty one."""

    home: int = field(np.int32)
    trailing_home: int = field(np.int32)  # a card on the lowest foundation of its suit
    first_space: int = field(np.int32)
    second_space: int = field(np.int32)
    further_space: int = field(np.int32)

    run: int = field(np.int32)  # a built run that lies on another card
    first_run: int = field(np.int32)  # a column with any such run
    over_own_suit: int = field(np.int32)  # a card that has a lower one of its suit under it
    over_lower: int = field(np.int32)  # a break that has a lower card under it
    buried_need: int = field(np.int32)  # a card's need, times the breaks above it
    covered_need: int = field(np.int32)  # a card's need, times the cards above the last break
    run_rank: int = field(np.int32)  # the rank at the head of a run that lies on another card
    base_rank: int = field(np.int32)  # the rank at the head of a column that is one run
    base_need: int = field(np.int32)  # the need of that card
    face_down: int = field(np.int32)
    child_coming: int = field(np.int32)  # a column top whose child is soon drawn

    waste: int = field(np.int32)
    waste_rank: int = field(np.int32)
    waste_king: int = field(np.int32)
    waste_over_own_suit: int = field(np.int32)  # a card with a lower one of its suit under it
    waste_need: int = field(np.int32)
    waste_buried_need: int = field(np.int32)  # a card's need, times the cards above it
    waste_on_child: int = field(np.int32)  # a card on the next one down, which can follow it
    waste_on_parent: int = field(np.int32)
    waste_twins: int = field(np.int32)  # a card whose twin is in the waste too

    # Cards that could be built or go home at once, were they on top of the waste.
    fits_in_waste: int = field(np.int32)
    fits_near_top: int = field(np.int32)
    fits_in_stock: int = field(np.int32)

    # A card's need is ONE if it is wanted, and shrinks by these fractions for each card before it.
    need_passed_on: int = field(np.int32)
    need_passed_on_by_stock: int = field(np.int32)  # if that card has a copy still to be drawn
    need_with_twin_coming: int = field(np.int32)  # the share left if its own twin is to be drawn


class Outlook(Record):
    """What the foundations and the stock make of each card."""

    need: Array = field(np.int32, CARD_CODES)
    child_coming: Array = field(np.int32, CARD_CODES)
    children: Array = field(np.int64, CARD_CODES)
    undrawn: int = field(np.int64)


class Talon(NamedTuple):
    """The waste and stock."""

    score: int
    digest: int
    waste: int  # the set of its cards
    near_top: int


class Tally(Record):
    """The score and a hash of each column."""

    scores: Array = field(np.int64, MAX_COLUMNS)
    hashes: Array = field(np.int64, MAX_COLUMNS)


@routine
def look_ahead(board: Board, hidden: Hidden, outlook: Outlook, in_order: bool) -> None:
    """Read the stock, if it is `in_order` and not redealt, and so the same for a whole layer."""
    outlook.undrawn = 0
    for card in range(CARD_CODES):
        outlook.child_coming[card] = 0
        outlook.children[card] = children(board, only(card))
    for index in range(height(board, STOCK) if in_order and not board.redeals_used else 0):
        card, wait = face(hidden.stock[index]), height(board, STOCK) - 1 - index
        outlook.undrawn |= only(card)
        if wait < _LOOKAHEAD:
            for parent in range(CARD_CODES):
                if has(outlook.children[parent], card):
                    outlook.child_coming[parent] = ONE * (_LOOKAHEAD - wait) // _LOOKAHEAD


@inline
def weigh_needs(board: Board, weights: Weights, outlook: Outlook, suit: int) -> None:
    need = 0
    for card in range(suit * SUIT_STRIDE + ACE, suit * SUIT_STRIDE + board.ranks + 1):
        need = ONE if has(board.wanted, card) else need
        coming = has(outlook.undrawn, card)
        outlook.need[card] = need * (weights.need_with_twin_coming if coming else ONE) >> 8
        need = need * (weights.need_passed_on_by_stock if coming else weights.need_passed_on) >> 8


@inline
def score_table(board: Board, weights: Weights, outlook: Outlook, talon: Talon) -> int:
    """All of the score but that of the columns."""
    trailing = 0
    for suit in range(SUITS):
        lowest_top = top_card(board, first_foundation(suit))
        for deck in range(1, board.decks):
            lowest_top = min(lowest_top, top_card(board, first_foundation(suit) + deck))
        trailing += rank_of(lowest_top)
    spaces, fitting = space_count(board), children(board, board.tops) | board.wanted
    return (
        talon.score
        + weights.fits_in_waste * count(fitting & talon.waste)
        + weights.fits_near_top * count(fitting & talon.near_top)
        + weights.fits_in_stock * count(fitting & outlook.undrawn)
        + weights.home * board.home
        + weights.trailing_home * trailing
        + weights.first_space * (spaces > 0)
        + weights.second_space * (spaces > 1)
        + weights.further_space * max(spaces - 2, 0)
    )


@inline
def _higher_in_suit(card: int) -> int:
    return -only(card + 1) & ONE_SUIT << suit_of(card) * SUIT_STRIDE


@routine
def score_column(
    board: Board, hidden: Hidden, weights: Weights, outlook: Outlook, column: int
) -> tuple[int, int]:
    """A column's score and hash, from the top down. A break is where a run lies on another card."""
    piece, face_down = top_piece(board, column), signed(board.face_down[column])
    if piece == NO_CARD:
        return 0, 0
    score = weights.face_down * face_down
    fine = weights.child_coming * outlook.child_coming[face(piece)]  # in 256ths
    breaks, covering, above, blocking, heads, digest = 0, 0, 0, 0, 0, face_down
    head_ranks, heads_over_lower, core, card = 0, 0, 0, face(piece)
    # Sums by multiplying with truth values: branches here would often be mispredicted.
    for depth in range(1, height(board, column) + 1):
        digest = (digest * 67 + card) & _HASH_MASK
        row, last = height(board, column) - 1 - depth, card
        if row < 0:
            break
        piece = piece_under(board, piece)
        card = face(hidden.face_down[column, row]) if row < face_down else face(piece)
        broken = (row < face_down) | (not has(outlook.children[card], last))
        breaks += broken
        core = (core * 67 + card) * (breaks > 0) & _HASH_MASK
        covering = max(covering, depth * broken)
        head_ranks += rank_of(last) * broken
        heads |= only(last) * broken
        above |= only(last)
        blocking |= above & _higher_in_suit(card)
        passed = heads & ~(EVERY_SUIT * (only(rank_of(card) + 1) - 1))
        heads_over_lower += count(passed)
        heads ^= passed
        fine += outlook.need[card] * (
            weights.buried_need * breaks + weights.covered_need * covering
        )
    score += weights.run_rank * head_ranks + weights.over_lower * heads_over_lower
    score += weights.run * breaks + weights.over_own_suit * count(blocking)
    if breaks:
        score += weights.first_run
    else:
        score += weights.base_rank * rank_of(card)
        fine += weights.base_need * outlook.need[card]
    return score + (fine >> 8), mix(digest) >> 8 & ~CORE_MASK | mix(core) & CORE_MASK


@routine
def score_talon(board: Board, hidden: Hidden, weights: Weights, outlook: Outlook) -> Talon:
    """The order of the waste counts only once no redeal is left."""
    cards = height(board, WASTE) + height(board, STOCK)
    score, piece = weights.waste * cards, top_piece(board, WASTE)
    above, near_top, blocking, fine, digest, last = 0, 0, 0, 0, cards, NO_CARD
    if may_redeal(board):
        return _score_round(board, hidden, score)
    for depth in range(height(board, WASTE)):
        card = face(piece)
        blocking |= above & _higher_in_suit(card)
        score += weights.waste_rank * rank_of(card)
        score += weights.waste_on_child * (last == card + 1)
        score += weights.waste_on_parent * (last == card - 1)
        fine += outlook.need[card] * (4 * weights.waste_need + weights.waste_buried_need * depth)
        score += weights.waste_king * (rank_of(card) == board.ranks)
        above |= only(card)
        near_top = above if depth < _NEAR_TOP else near_top
        digest = (digest * 67 + card) & _HASH_MASK
        last, piece = card, piece_under(board, piece)
    score += weights.waste_twins * (height(board, WASTE) - count(above))
    score += weights.waste_over_own_suit * count(blocking)
    return Talon(score + (fine >> 10), mix(digest) >> 8, above, near_top)


@inline
def _score_round(board: Board, hidden: Hidden, score: int) -> Talon:
    """A waste that will be turned over, taken together with the stock, in no order."""
    cards, digest = 0, place_in_pass(board)
    for pile in (WASTE, STOCK):
        piece = top_piece(board, pile)
        for row in range(height(board, pile)):
            card = face(piece if piece != NO_CARD else hidden.stock[row])
            cards |= only(card)
            digest += mix(card) >> 16
            piece = piece_under(board, piece)
    return Talon(score, mix(digest) >> 8, cards, only(top_card(board, WASTE)))
