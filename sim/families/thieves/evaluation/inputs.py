"""A position as the network sees it, and the networks that ship."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from sim.cards import (
    ACE,
    CARD_CODES,
    FIRST_CELL,
    MAX_CARDS,
    MAX_CELLS,
    MAX_COLUMNS,
    MAX_DECKS,
    MAX_RANKS,
    NO_CARD,
    STOCK,
    SUIT_STRIDE,
    SUITS,
    UNKNOWN,
    UNLIMITED,
    WASTE,
)
from sim.compile.jit import implement, inline, routine
from sim.compile.primitives import count, has, only, signed
from sim.compile.record import Array, Record, field
from sim.engine.codes import face, lower_in_suit, rank_of
from sim.engine.interface import height
from sim.families.thieves.engine.board import (
    FOUNDATIONS,
    PIECES,
    Board,
    children,
    first_foundation,
    foundation_in_play,
    free_cells,
    is_built,
    may_redeal,
    parents,
    piece_under,
    space_count,
    talon_size,
    top_card,
    top_piece,
)
from sim.rules import Rules
from sim.search.network import (
    TABLE,
    Inputs,
    Network,
    NetworkKind,
    note,
    number_statements,
    read_network,
)

NETWORKS = Path(__file__).with_name("weights") / "networks"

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
_WAITS = 6
_STOCK_STEP = 3


# Where each piece lies, sorted into the few kinds of place that the network tells apart.
#
# A *break* is where a card in a column lies on anything but a face-up parent.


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
    for foundation in range(FOUNDATIONS, len(board.top)):
        piece = top_piece(board, foundation)
        while foundation_in_play(board, foundation) and has(board.pack, face(piece)):
            places.place[piece] = AT_HOME
            piece = piece_under(board, piece)
    for column in range(board.columns):
        _place_column(board, column, places)
    for cell in range(FIRST_CELL, FIRST_CELL + board.cells):
        piece = top_piece(board, cell)
        if piece:  # it is described as a column of one card would be
            places.place[piece] = _ON_TABLE * _BREAKS
            places.neighbours[piece] = _COLUMN_NEIGHBOURS + _ON_TABLE * 8 * 6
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


# For each suit and for the table, the network is given a list of true statements, such as "a five
# lies under two breaks". No statement names a suit, so what it learns of one serves for all four.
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
    # A network's file has a row for each input, so new kinds go at the end.
    "cells": (MAX_CELLS + 1, MAX_CELLS + 1),
    "in cell": (MAX_RANKS + 1, 4),
}
_STATEMENTS, INPUTS = number_statements(_SHAPES)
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
    _CELLS,
    _IN_CELL,
) = _STATEMENTS


@routine
def list_inputs(board: Board, places: Places, inputs: Inputs) -> None:
    find_places(board, places)
    unseen = 0
    for deck in range(board.decks):
        for card in range(CARD_CODES):
            unseen |= only(card) * (places.place[deck * CARD_CODES + card] == UNSEEN)
    for suit in range(SUITS):
        inputs.lengths[suit] = _describe_suit(
            board, places, unseen & board.pack, suit, inputs.lists[suit]
        )
    inputs.parts = SUITS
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
            length = note(inputs, length, _RANK, place, rank)
            length = note(inputs, length, _WAIT_AND_TWIN, place, wait_and_twin)
            length = note(inputs, length, _PARENTS, place, its_parents)
            if place != UNSEEN:
                length = note(inputs, length, _CHILDREN, place, its_children)
                length = note(inputs, length, _NEIGHBOURS, 0, places.neighbours[piece])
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
        length = note(inputs, length, _FOUNDATION, higher, rank_of(top))
    return length


@inline
def _describe_table(board: Board, places: Places, inputs: Array) -> int:
    length = 0
    for column in range(board.columns):
        hiding = 2 * min(board.face_down[column], 6) + (top_card(board, column) == UNKNOWN)
        length = note(inputs, length, _COLUMN, hiding, min(places.breaks[column], 4))

    cycles = board.redeals == UNLIMITED
    redeals = 3 if cycles else min(board.redeals - board.redeals_used, 2)
    stock = height(board, STOCK) + cycles * height(board, WASTE)
    length = note(inputs, length, _STOCK, redeals, stock // _STOCK_STEP)
    length = note(inputs, length, _WASTE, redeals, size_class(height(board, WASTE)))
    room = space_count(board) + count(free_cells(board))
    length = note(inputs, length, _SPACES, size_class(stock), min(room, 6))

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
        length = note(inputs, length, _OPTION, option, value)
    if board.cells:
        length = note(inputs, length, _CELLS, board.cells, count(free_cells(board)))
    for cell in range(FIRST_CELL, FIRST_CELL + board.cells):
        card = top_card(board, cell)
        ways_out = 2 * has(children(board, board.tops), card) + has(board.wanted << 1, card)
        length = note(inputs, length, _IN_CELL, rank_of(card), ways_out)
    return length


@inline
def progress(board: Board) -> int:
    return 3 * board.home


implement(Board, list_inputs=list_inputs, progress=progress)


def network_kind(rules: Rules) -> NetworkKind:
    name = "in-suit" if rules.build == "suit" else "mixed-suits"
    name = "cycling" if rules.redeals == "unlimited" else name
    return NetworkKind(NETWORKS / f"{name}.npz", INPUTS, Places.new(), judges_unseen_draws=False)


def network_for(rules: Rules, parameters: Mapping[str, Any]) -> Network:
    """The network of a user's strategy file, if it has one, or else the shipped one."""
    return read_network(parameters.get("network") or network_kind(rules).file)
