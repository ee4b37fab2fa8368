"""A position as the network sees it: for each suit and for the table, a list of true statements.

Each statement, such as "a five lies under two breaks", is one input, and has a number. No statement
names a suit, so what the network learns of one suit serves for all four.
"""

from itertools import accumulate
from math import prod
from typing import NamedTuple

import numpy as np

from sim._codes import (
    ACE,
    CARD_CODES,
    MAX_CARDS,
    MAX_COLUMNS,
    MAX_DECKS,
    MAX_RANKS,
    STOCK,
    SUIT_STRIDE,
    SUITS,
    UNKNOWN,
    UNLIMITED,
    WASTE,
)
from sim._compile import Array, Record, field, has, inline, only, routine, signed, unsigned
from sim._engine import (
    Board,
    children,
    first_foundation,
    height,
    parents,
    rank_of,
    space_count,
    top_card,
)
from sim._evaluation.places import (
    AT_HOME,
    GONE,
    GROUP_OF_PLACE,
    GROUPS,
    NEIGHBOURS,
    PLACE_COUNT,
    SIZE_CLASSES,
    UNSEEN,
    Places,
    find_places,
    size_class,
)

TABLE = SUITS  # the list for the table follows those of the suits
_MOST_INPUTS = 5 * MAX_DECKS * MAX_RANKS + MAX_DECKS
_WAITS = 6
_STOCK_STEP = 3


class Statement(NamedTuple):
    """A kind of statement. Its inputs are numbered from `first`, by row and then by column."""

    first: int
    columns: int


_SHAPES = {
    # About one piece: its place, and one more fact.
    "rank": (PLACE_COUNT, MAX_RANKS + 1),
    "wait and twin": (PLACE_COUNT, _WAITS * GROUPS),
    "parents": (PLACE_COUNT, 16),
    "children": (PLACE_COUNT, 8),
    "neighbours": (1, NEIGHBOURS),
    # About a suit.
    "foundation": (MAX_DECKS, MAX_RANKS + 1),
    # About the table.
    "column": (2 * 7, 5),
    "stock": (4, MAX_CARDS // _STOCK_STEP + 1),
    "waste": (4, SIZE_CLASSES),
    "spaces": (SIZE_CLASSES, 7),
    "option": (8, MAX_COLUMNS + 1),
}
*_FIRSTS, INPUTS = accumulate(map(prod, _SHAPES.values()), initial=0)
(
    _RANK,
    _WAIT_AND_TWIN,
    _PARENTS,
    _CHILDREN,
    _NEIGHBOURS,
    _FOUNDATION,
    _COLUMN,
    _STOCK,
    _WASTE,
    _SPACES,
    _OPTION,
) = (Statement(first, shape[1]) for first, shape in zip(_FIRSTS, _SHAPES.values(), strict=True))


class Inputs(Record):
    lengths: Array = field(np.int64, SUITS + 1)
    lists: Array = field(np.uint16, SUITS + 1, _MOST_INPUTS)


@inline
def _note(inputs: Array, length: int, statement: Statement, row: int, column: int) -> int:
    """Add a statement to a list of the given length, and return the new length."""
    inputs[unsigned(length)] = statement.first + row * statement.columns + column
    return length + 1


@routine
def list_inputs(board: Board, places: Places, inputs: Inputs) -> None:
    """Describe a board. `places` is overwritten."""
    find_places(board, places)
    unseen = 0
    for deck in range(board.decks):
        for card in range(CARD_CODES):
            unseen |= only(card) * (places.place[deck * CARD_CODES + card] == UNSEEN)
    for suit in range(SUITS):
        inputs.lengths[suit] = _describe_suit(
            board, places, unseen & board.pack, suit, inputs.lists[suit]
        )
    inputs.lengths[TABLE] = _describe_table(board, places, inputs.lists[TABLE])


@inline
def _describe_suit(board: Board, places: Places, unseen: int, suit: int, inputs: Array) -> int:
    # The cards that have a parent, or a child, in each kind of place.
    fits_now, parent_in_column = children(board, board.tops), children(board, places.in_columns)
    parent_unseen, parent_in_talon = children(board, unseen), children(board, places.in_talon)
    child_unseen, child_in_talon = parents(board, unseen), parents(board, places.in_talon)
    child_buried = parents(board, places.in_columns & ~places.in_top_runs)

    length, wait = 0, 0  # `wait` is how many cards must go home before this one
    for card in range(suit * SUIT_STRIDE + ACE, suit * SUIT_STRIDE + board.ranks + 1):
        wait = 0 if has(board.wanted, card) else wait + 1
        rank = MAX_RANKS if rank_of(card) == board.ranks else rank_of(card)
        its_parents = (
            8 * has(fits_now, card)
            + 4 * has(parent_in_column, card)
            + 2 * has(parent_unseen, card)
            + has(parent_in_talon, card)
        )
        its_children = (
            4 * has(child_unseen, card) + 2 * has(child_in_talon, card) + has(child_buried, card)
        )
        for deck in range(board.decks):
            piece = deck * CARD_CODES + card
            place = signed(places.place[piece])
            if place == AT_HOME:
                continue
            wait_and_twin = min(size_class(wait), _WAITS - 1) * GROUPS
            wait_and_twin += _easiest_twin(board, places, card, deck)
            length = _note(inputs, length, _RANK, place, rank)
            length = _note(inputs, length, _WAIT_AND_TWIN, place, wait_and_twin)
            length = _note(inputs, length, _PARENTS, place, its_parents)
            if place != UNSEEN:
                length = _note(inputs, length, _CHILDREN, place, its_children)
                length = _note(inputs, length, _NEIGHBOURS, 0, places.neighbours[piece])
    return _describe_foundations(board, suit, inputs, length)


@inline
def _easiest_twin(board: Board, places: Places, card: int, deck: int) -> int:
    group = GONE
    for other in range(board.decks):
        if other != deck:
            group = min(group, GROUP_OF_PLACE[places.place[other * CARD_CODES + card]])
    return group


@inline
def _describe_foundations(board: Board, suit: int, inputs: Array, length: int) -> int:
    """Each foundation's height, and how many of the suit's others are higher."""
    foundations = range(first_foundation(suit), first_foundation(suit) + board.decks)
    for foundation in foundations:
        top, higher = top_card(board, foundation), 0
        for other in foundations:
            higher += top_card(board, other) > top
        length = _note(inputs, length, _FOUNDATION, higher, rank_of(top))
    return length


@inline
def _describe_table(board: Board, places: Places, inputs: Array) -> int:
    length = 0
    for column in range(board.columns):
        hiding = 2 * min(board.face_down[column], 6) + (top_card(board, column) == UNKNOWN)
        length = _note(inputs, length, _COLUMN, hiding, min(places.breaks[column], 4))

    cycles = board.redeals == UNLIMITED
    redeals = 3 if cycles else min(board.redeals - board.redeals_used, 2)
    stock = height(board, STOCK) + cycles * height(board, WASTE)
    length = _note(inputs, length, _STOCK, redeals, stock // _STOCK_STEP)
    length = _note(inputs, length, _WASTE, redeals, size_class(height(board, WASTE)))
    length = _note(inputs, length, _SPACES, size_class(stock), min(space_count(board), 6))

    options = (
        signed(board.decks),
        signed(board.ranks),
        signed(board.columns),
        signed(board.build),
        signed(board.spaces),
        signed(board.draw),
        int(board.groups),
        int(board.take_back),
    )
    for option, value in enumerate(options):
        length = _note(inputs, length, _OPTION, option, value)
    return length
