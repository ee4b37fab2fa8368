"""Where each piece lies, sorted into the few kinds of place that the network tells apart.

A *break* is where a card in a column lies on anything but a face-up parent.
"""

import numpy as np

from sim._codes import HOME, MAX_CARDS, MAX_COLUMNS, NO_CARD, STOCK, UNLIMITED, WASTE
from sim._compile import Array, Record, count, field, has, inline, only, routine, signed
from sim._engine import (
    PIECES,
    Board,
    children,
    face,
    foundation_in_play,
    is_built,
    lower_in_suit,
    may_redeal,
    parents,
    piece_under,
    talon_size,
    top_piece,
)

# What a card in a column lies on. Its place is this, times `_BREAKS`, plus the breaks above it.
_ON_PARENT, _ON_OTHER_CARD, _ON_TABLE, _ON_FACE_DOWN = range(4)
_BREAKS = 4
_IN_WASTE = 16  # plus the `size_class` of its depth
_TO_BE_REDEALT = 28
_IN_KNOWN_STOCK = 29  # plus a third of the `size_class` of its depth
_IN_CYCLE = 33  # plus the cards that cover it in its draw, and 3 if this pass would still show it
UNSEEN = 39
AT_HOME = 40
PLACE_COUNT = 41

#: Places in broad groups, from the easiest to reach to the hardest.
FREE, NEAR, COMING, BURIED, DEEP, GONE = range(6)
GROUPS = 6
GROUP_OF_PLACE = np.array(
    [FREE, NEAR, BURIED, BURIED] * 4
    + [FREE, NEAR, NEAR, NEAR, NEAR, *[DEEP] * 7]
    + [DEEP, *[COMING] * 4, FREE, NEAR, BURIED, FREE, FREE, FREE, COMING, GONE],
    np.uint8,
)

SIZE_CLASSES = 12
_CLASS_OF_SIZE = np.searchsorted(
    [1, 2, 3, 4, 6, 8, 11, 15, 20, 26, 34], range(MAX_CARDS + 1), "right"
)

# A piece's neighbours in its pile are described by one number, from a range for each kind of pile.
_COLUMN_NEIGHBOURS = 1
_TALON_NEIGHBOURS = _COLUMN_NEIGHBOURS + 4 * 8 * 6
_CYCLE_NEIGHBOURS = _TALON_NEIGHBOURS + 2 * SIZE_CLASSES * 4 * 2 * 3
NEIGHBOURS = _CYCLE_NEIGHBOURS + 6 * SIZE_CLASSES * 2


class Places(Record):
    place: Array = field(np.uint8, PIECES)
    neighbours: Array = field(np.int16, PIECES)
    # Sets of cards, by where a copy lies.
    in_columns: int = field(np.int64)
    in_top_runs: int = field(np.int64)
    in_talon: int = field(np.int64)
    breaks: Array = field(np.uint8, MAX_COLUMNS)  # by column
    pile: Array = field(np.uint8, MAX_CARDS)  # scratch space for one pile, from its top down


@inline
def size_class(cards: int) -> int:
    """A number of cards on a coarser scale, on which 0 to 4 stay as they are."""
    return _CLASS_OF_SIZE[cards]


@routine
def find_places(board: Board, places: Places) -> None:
    for piece in range(PIECES):
        places.place[piece], places.neighbours[piece] = UNSEEN, 0
    places.in_columns = places.in_top_runs = places.in_talon = 0
    for foundation in range(HOME, len(board.top)):
        piece = top_piece(board, foundation)
        while foundation_in_play(board, foundation) and has(board.pack, face(piece)):
            places.place[piece] = AT_HOME
            piece = piece_under(board, piece)
    for column in range(board.columns):
        _place_column(board, column, places)
    if board.redeals == UNLIMITED:
        _place_cycle(board, places)
    else:
        _place_talon_pile(board, WASTE, places)
        _place_talon_pile(board, STOCK, places)


@inline
def _list_pile(board: Board, pile: int, places: Places, listed: int) -> int:
    piece = top_piece(board, pile)
    while piece != NO_CARD:
        places.pile[listed] = piece
        listed, piece = listed + 1, piece_under(board, piece)
    return listed


@inline
def _place_column(board: Board, column: int, places: Places) -> None:
    cards, breaks, face_down = _list_pile(board, column, places, 0), 0, board.face_down[column]
    for depth in range(cards):
        piece = signed(places.pile[depth])
        lies_on = _ON_PARENT if is_built(board, piece) else _ON_OTHER_CARD
        if depth == cards - 1:
            lies_on = _ON_FACE_DOWN if face_down else _ON_TABLE
        places.place[piece] = lies_on * _BREAKS + min(breaks, _BREAKS - 1)
        places.in_top_runs |= only(face(piece)) * (breaks == 0)
        breaks += lies_on == _ON_OTHER_CARD
    places.breaks[column] = breaks
    below = 0
    for depth in range(cards - 1, -1, -1):
        piece = signed(places.pile[depth])
        card, lies_on = face(piece), places.place[piece] // _BREAKS
        blocked = 2 if below & lower_in_suit(card) else has(below, card)
        covers = 2 * blocked + (below & board.wanted != 0)
        covers = min(face_down, 5) if lies_on == _ON_FACE_DOWN else covers
        places.neighbours[piece] = (
            _COLUMN_NEIGHBOURS + (lies_on * 8 + min(size_class(depth), 7)) * 6 + covers
        )
        below |= only(card)
    places.in_columns |= below


@routine
def _place_talon_pile(board: Board, pile: int, places: Places) -> None:
    """The waste, or a stock that has been seen, where redeals are limited."""
    below, under, redealt = 0, NO_CARD, may_redeal(board)
    for depth in range(_list_pile(board, pile, places, 0) - 1, -1, -1):
        piece = signed(places.pile[depth])
        card, size = face(piece), size_class(depth)
        if pile == STOCK:
            places.place[piece] = _IN_KNOWN_STOCK + size // 3
        else:
            places.place[piece] = _TO_BE_REDEALT if redealt else _IN_WASTE + size
        lower = min(count(below & lower_in_suit(card)), 3)
        on_parent = has(parents(board, only(card)), under)
        on_child = has(children(board, only(card)), under)
        position = (redealt or pile == STOCK) * SIZE_CLASSES + size
        places.neighbours[piece] = (
            _TALON_NEIGHBOURS
            + ((position * 4 + lower) * 2 + has(below, card)) * 3
            + on_parent
            + 2 * on_child
        )
        below, under = below | only(card), card
    places.in_talon |= below


@routine
def _place_cycle(board: Board, places: Places) -> None:
    """The waste and stock, where they go round without limit."""
    waste = _list_pile(board, WASTE, places, 0)
    cards = _list_pile(board, STOCK, places, waste)
    playable, cover = board.wanted | children(board, board.tops), NO_CARD
    for order in range(cards, 0, -1):  # the number of cards turned when this one is
        piece = signed(places.pile[waste - order if order <= waste else order - 1])
        last = order == talon_size(board)
        covering = 0 if last else -order % board.draw
        this_pass = order >= waste and (order - waste) % board.draw == 0 and covering > 0
        reach = covering + 3 * this_pass
        places.place[piece] = _IN_CYCLE + reach
        places.neighbours[piece] = (
            _CYCLE_NEIGHBOURS
            + (reach * SIZE_CLASSES + size_class(order)) * 2
            + has(playable, cover)
        )
        cover = face(piece)
        places.in_talon |= only(cover)
