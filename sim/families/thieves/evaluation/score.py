"""How promising a position looks, as a sum of weighted features. Higher is better."""

from typing import NamedTuple

import numpy as np

from sim.cards import (
    ACE,
    CARD_CODES,
    FIRST_CELL,
    MAX_CARDS,
    NO_CARD,
    STOCK,
    SUIT_STRIDE,
    SUITS,
    WASTE,
)
from sim.compile.jit import inline, routine
from sim.compile.primitives import count, has, mix, only, signed
from sim.compile.record import Array, Record, field
from sim.engine.codes import EVERY_SUIT, ONE_SUIT, face, higher_in_suit, rank_of, up_to_rank
from sim.engine.interface import Hidden, height
from sim.families.thieves.engine.board import (
    Board,
    children,
    free_cells,
    lowest_foundation_top,
    may_redeal,
    piece_under,
    place_in_pass,
    space_count,
    top_card,
    top_piece,
)
from sim.families.thieves.evaluation.weight_tables import ONE, WeightTable
from sim.rules import Rules

#: These bits of a hash, and so of a sum of hashes, depend only on the position's *core*. That is
#: the position without the run on top of each column.
CORE_MASK = (1 << 22) - 1
UNWEIGHED = -1
_LOOKAHEAD = 12
_NEAR_TOP = 4
_FRACTION_BITS = 8  # a need is a fraction of ONE, which is 2 to this power
_ROOM_TO_ADD = 8  # bits dropped from a hash, so that many can be summed without overflow
_HASH_FACTOR = 67  # a prime above every card's code
_HASH_MASK = (1 << 55) - 1  # leaves room to multiply without overflow


class Weights(Record):
    """The weight of each feature. A feature's comment says what it counts.

    A weight table gives each weight as a pair: for a full stock and an empty one. The default is 0.
    It may also have `network` and `to_be_redealt`, which docs/own-strategies.md explains.

    A *break* is a place in a column where a card lies on anything but a face-up parent. A card's
    *need* measures how soon a foundation will want it. Its *twin* is another copy of it.
    """

    home: int = field(np.int32)
    trailing_home: int = field(np.int32)  # a card on the lowest foundation of its suit
    first_space: int = field(np.int32)
    second_space: int = field(np.int32)
    further_space: int = field(np.int32)

    full_cell: int = field(np.int32)
    last_cell: int = field(np.int32)  # that there are cells, and none is free
    cell_need: int = field(np.int32)  # the need of a card in a cell
    run: int = field(np.int32)  # a built run that lies on another card
    first_run: int = field(np.int32)  # a column with any such run
    over_own_suit: int = field(np.int32)  # a card that has a lower one of its suit under it
    over_lower: int = field(np.int32)  # a break that has a lower card under it
    buried_need: int = field(np.int32)  # a card's need, times the breaks above it
    covered_need: int = field(np.int32)  # a card's need, times the cards above the last break
    run_rank: int = field(np.int32)  # the rank at the head of a run that lies on another card
    base_rank: int = field(np.int32)  # the rank at the head of a column that is one run
    base_need: int = field(np.int32)  # the need of that card
    base_king: int = field(np.int32)
    run_king: int = field(np.int32)  # a king that lies on another card
    run_card: int = field(np.int32)  # a card of the top run of a column that is not one run
    face_down: int = field(np.int32)
    child_coming: int = field(np.int32)  # a column top whose child is soon, or still, to be drawn

    waste: int = field(np.int32)
    waste_rank: int = field(np.int32)
    waste_king: int = field(np.int32)
    waste_over_own_suit: int = field(np.int32)  # a card with a lower one of its suit under it
    waste_need: int = field(np.int32)
    waste_buried_need: int = field(np.int32)  # a card's need, times the cards above it
    waste_on_child: int = field(np.int32)  # a card on its child, which is played next
    waste_on_parent: int = field(np.int32)
    waste_twins: int = field(np.int32)  # a card whose twin is in the waste too

    # A card counts as buried if it is under a break, or in a waste that will not be redealt.
    both_buried: int = field(np.int32)  # a card that is buried, and its twin too
    leading_reach: int = field(np.int32)  # each rank below a suit's lowest such card
    trailing_reach: int = field(np.int32)  # each rank below a suit's lowest buried card

    # Cards that could be built or go home at once, were they on top of the waste.
    fits_in_waste: int = field(np.int32)
    fits_near_top: int = field(np.int32)
    fits_in_stock: int = field(np.int32)

    # For fair players: what the network's judgement counts for, in 256ths.
    network: int = field(np.int32)

    # A card's need is ONE if a foundation wants it now. Otherwise that is multiplied by one of the
    # next two fractions for each card that must go home before it.
    need_passed_on: int = field(np.int32)
    need_passed_on_by_stock: int = field(np.int32)  # if that card has a copy still to be drawn
    need_with_twin_coming: int = field(np.int32)  # a further factor if its twin is undrawn


def weight_schedule(rules: Rules, weight_table: WeightTable) -> Array:
    """The `Weights` for each height of the stock, interpolated between full and empty."""
    full = max(rules.cards - sum(rules.column_depths), 1)
    left = np.minimum(np.arange(MAX_CARDS + 1), full)[:, None]
    early, late = np.array([weight_table.get(name, [0, 0]) for name in Weights.dtype.names or ()]).T
    blended = (early * left + late * (full - left)) // full
    return blended.astype(np.int32).view(Weights.dtype)[:, 0]


# The score is a sum over the piles, which `incremental` keeps up to date. It reads the unseen cards
# from the `Hidden` that it is given, which for a fair player is a blank one. `Weights` defines the
# terms *break* and *need*. A *digest* is a hash.


class CardValues(Record):
    """Values for each card that depend on the foundations and on what is left in the stock."""

    need: Array = field(np.int32, CARD_CODES)
    child_coming: Array = field(np.int32, CARD_CODES)
    children: Array = field(np.int64, CARD_CODES)
    undrawn: int = field(np.int64)
    weighed_for: int = field(np.int64)  # the wanted cards that `need` is for, or UNWEIGHED


class Buried(NamedTuple):
    """How many copies of each card are buried, as a two-bit number spread over two sets."""

    ones: int
    twos: int


class ColumnScore(NamedTuple):
    score: int
    digest: int
    buried: int  # the set of its cards that lie under a break
    base: int  # its bottom card; the score uses the needs of only this card and the buried ones


class Talon(NamedTuple):
    """The waste and stock."""

    score: int
    digest: int
    waste: int  # the set of its cards
    near_top: int
    buried: int
    buried_twice: int


@routine
def read_stock(board: Board, hidden: Hidden, card_values: CardValues, in_order: bool) -> None:
    """Reset `card_values` and note the cards that the stock will bring.

    The stock is read only if it is `in_order` and has not been redealt. It is then the same for
    every position in a layer of the beam search.
    """
    card_values.undrawn, card_values.weighed_for = 0, UNWEIGHED
    for card in range(CARD_CODES):
        card_values.child_coming[card] = 0
        card_values.children[card] = children(board, only(card))
    for index in range(height(board, STOCK) if in_order and not board.redeals_used else 0):
        card, wait = face(hidden.stock[index]), height(board, STOCK) - 1 - index
        card_values.undrawn |= only(card)
        if wait < _LOOKAHEAD:
            for parent in range(CARD_CODES):
                if has(card_values.children[parent], card):
                    card_values.child_coming[parent] = ONE * (_LOOKAHEAD - wait) // _LOOKAHEAD


@inline
def weigh_needs(board: Board, weights: Weights, card_values: CardValues) -> None:
    changed, card_values.weighed_for = board.wanted ^ card_values.weighed_for, board.wanted
    for suit in range(SUITS if changed else 0):
        if changed >> suit * SUIT_STRIDE & ONE_SUIT:
            _weigh_suit(board, weights, card_values, suit)


@routine
def _weigh_suit(board: Board, weights: Weights, card_values: CardValues, suit: int) -> None:
    need = 0
    for card in range(suit * SUIT_STRIDE + ACE, suit * SUIT_STRIDE + board.ranks + 1):
        need = ONE if has(board.wanted, card) else need
        coming = has(card_values.undrawn, card)
        card_values.need[card] = (
            need * (weights.need_with_twin_coming if coming else ONE) >> _FRACTION_BITS
        )
        need = (
            need * (weights.need_passed_on_by_stock if coming else weights.need_passed_on)
            >> _FRACTION_BITS
        )


@inline
def bury(buried: Buried, cards: int) -> Buried:
    return Buried(buried.ones ^ cards, buried.twos ^ (buried.ones & cards))


@inline
def unbury(buried: Buried, cards: int) -> Buried:
    return Buried(buried.ones ^ cards, buried.twos ^ (~buried.ones & cards))


@inline
def _ranks_below(board: Board, cards: int) -> int:
    """Summed over the suits, the rank of the lowest of these cards, or one past the king."""
    stops = cards & board.pack | EVERY_SUIT << board.ranks + 1
    return count((stops - EVERY_SUIT) & ~stops)


@inline
def score_table(
    board: Board, weights: Weights, card_values: CardValues, talon: Talon, in_columns: Buried
) -> int:
    """The whole score except for the columns' own scores."""
    buried = in_columns.ones | in_columns.twos | talon.buried
    twice = in_columns.twos | talon.buried_twice | in_columns.ones & talon.buried
    trailing = 0
    for suit in range(SUITS):
        trailing += rank_of(lowest_foundation_top(board, suit))
    spaces, fitting = space_count(board), children(board, board.tops) | board.wanted
    return (
        talon.score
        + weights.fits_in_waste * count(fitting & talon.waste)
        + weights.fits_near_top * count(fitting & talon.near_top)
        + weights.fits_in_stock * count(fitting & card_values.undrawn)
        + weights.both_buried * count(twice & board.pack)
        + weights.leading_reach * _ranks_below(board, twice)
        + weights.trailing_reach * _ranks_below(board, buried)
        + weights.home * board.home
        + weights.trailing_home * trailing
        + weights.first_space * (spaces > 0)
        + weights.second_space * (spaces > 1)
        + weights.further_space * max(spaces - 2, 0)
        + (_score_cells(board, weights, card_values) if board.cells else 0)
    )


@routine
def _score_cells(board: Board, weights: Weights, card_values: CardValues) -> int:
    full, need = board.cells - count(free_cells(board)), 0
    for cell in range(board.cells):
        need += card_values.need[top_card(board, FIRST_CELL + cell)]
    score = weights.full_cell * full + weights.last_cell * (full == board.cells)
    return score + (weights.cell_need * need >> _FRACTION_BITS)


@routine
def score_column(
    board: Board, hidden: Hidden, weights: Weights, card_values: CardValues, column: int
) -> ColumnScore:
    """Score a column from the top down. A break is where a run lies on another card."""
    piece, face_down = top_piece(board, column), signed(board.face_down[column])
    if piece == NO_CARD:
        return ColumnScore(0, 0, 0, NO_CARD)
    score = weights.face_down * face_down
    score_256ths = weights.child_coming * card_values.child_coming[face(piece)]  # in 256ths
    breaks, covering, above, blocking, heads, digest = 0, 0, 0, 0, 0, face_down
    head_ranks, heads_over_lower, core, card = 0, 0, 0, face(piece)
    buried, kings, top_run = 0, 0, 1
    # Multiplying by booleans avoids branches, which would often be mispredicted here.
    for depth in range(1, height(board, column) + 1):
        digest = (digest * _HASH_FACTOR + card) & _HASH_MASK
        row, last = height(board, column) - 1 - depth, card
        if row < 0:
            break
        piece = piece_under(board, piece)
        card = face(hidden.face_down[column, row]) if row < face_down else face(piece)
        broken = (row < face_down) | (not has(card_values.children[card], last))
        breaks += broken
        core = (core * _HASH_FACTOR + card) * (breaks > 0) & _HASH_MASK
        covering = max(covering, depth * broken)
        head_ranks += rank_of(last) * broken
        kings += rank_of(last) == board.ranks
        top_run += breaks == 0
        buried |= only(card) * (breaks > 0)
        heads |= only(last) * broken
        above |= only(last)
        blocking |= above & higher_in_suit(card)
        passed = heads & ~up_to_rank(rank_of(card))
        heads_over_lower += count(passed)
        heads ^= passed
        score_256ths += card_values.need[card] * (
            weights.buried_need * breaks + weights.covered_need * covering
        )
    score += weights.run_rank * head_ranks + weights.over_lower * heads_over_lower
    score += weights.run * breaks + weights.over_own_suit * count(blocking)
    if breaks:
        score += weights.first_run + weights.run_king * kings + weights.run_card * top_run
    else:
        score += weights.base_rank * rank_of(card)
        score += weights.base_king * (rank_of(card) == board.ranks)
        score_256ths += weights.base_need * card_values.need[card]
    digest = mix(digest) >> _ROOM_TO_ADD & ~CORE_MASK | mix(core) & CORE_MASK
    return ColumnScore(score + (score_256ths >> _FRACTION_BITS), digest, buried, card)


@routine
def score_talon(board: Board, hidden: Hidden, weights: Weights, card_values: CardValues) -> Talon:
    """Score the waste and stock. The order of the waste counts only once no redeal is left."""
    cards = height(board, WASTE) + height(board, STOCK)
    score, piece = weights.waste * cards, top_piece(board, WASTE)
    above, twice, near_top, blocking, score_1024ths, digest, last = 0, 0, 0, 0, 0, cards, NO_CARD
    if may_redeal(board):
        return _score_redealable_talon(board, hidden, score)
    for depth in range(height(board, WASTE)):
        card = face(piece)
        blocking |= above & higher_in_suit(card)
        score += weights.waste_rank * rank_of(card)
        score += weights.waste_on_child * (last == card + 1)
        score += weights.waste_on_parent * (last == card - 1)
        score_1024ths += card_values.need[card] * (
            4 * weights.waste_need + weights.waste_buried_need * depth
        )
        score += weights.waste_king * (rank_of(card) == board.ranks)
        twice |= above & only(card)
        above |= only(card)
        near_top = above if depth < _NEAR_TOP else near_top
        digest = (digest * _HASH_FACTOR + card) & _HASH_MASK
        last, piece = card, piece_under(board, piece)
    score += weights.waste_twins * (height(board, WASTE) - count(above))
    score += weights.waste_over_own_suit * count(blocking)
    return Talon(
        score + (score_1024ths >> _FRACTION_BITS + 2),
        mix(digest) >> _ROOM_TO_ADD,
        above,
        near_top,
        above,
        twice,
    )


@inline
def _score_redealable_talon(board: Board, hidden: Hidden, score: int) -> Talon:
    """Score a waste that will be redealt. It and the stock count as one unordered set of cards."""
    cards, digest = 0, place_in_pass(board)
    for pile in (WASTE, STOCK):
        piece = top_piece(board, pile)
        for row in range(height(board, pile)):
            card = face(piece if piece != NO_CARD else hidden.stock[row])
            cards |= only(card)
            digest += mix(card) >> 2 * _ROOM_TO_ADD
            piece = piece_under(board, piece)
    return Talon(score, mix(digest) >> _ROOM_TO_ADD, cards, only(top_card(board, WASTE)), 0, 0)
