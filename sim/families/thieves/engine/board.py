"""The state of a game, and questions about it.

A *piece* is one physical card, so the copies of a card in different packs are different pieces.
Every pile is a linked list, or *chain*, of pieces: `top[pile]`, then `under[piece]` and so on. Each
piece has its own slot, so no pile can overflow however the cards lie, and a board is small enough
to copy.
"""

import numpy as np

from sim.cards import (
    CARD_CODES,
    FIRST_CELL,
    MAX_CELLS,
    MAX_COLUMNS,
    MAX_DECKS,
    NO_CARD,
    SPACES_KING,
    SPACES_NONE,
    SPACES_REFILL,
    STOCK,
    SUITS,
    UNLIMITED,
    WASTE,
)
from sim.compile.jit import inline
from sim.compile.primitives import count, has, lowest, only, signed, without_lowest
from sim.compile.record import Array, Record, field
from sim.engine.codes import ALL_CARDS, EVERY_SUIT, face, in_matching_suits
from sim.engine.interface import height

#: The foundations come after the piles that moves name.
FOUNDATIONS = FIRST_CELL + MAX_CELLS
PILES = FOUNDATIONS + SUITS * MAX_DECKS
PIECES = MAX_DECKS * CARD_CODES


class Board(Record):
    # Derived from the piles and kept up to date by every move.
    tops: int = field(np.int64)  # the cards on top of columns, and NO_CARD if one is empty
    wanted: int = field(np.int64)  # the cards that a foundation would take
    showing: Array = field(np.uint16, CARD_CODES)  # by card, the columns with it on top

    under: Array = field(np.uint8, PIECES)  # the piece below, or NO_CARD if none has been seen
    top: Array = field(np.uint8, PILES)  # an empty foundation holds rank 0 of its suit
    height: Array = field(np.uint8, FOUNDATIONS)  # hidden cards included
    face_down: Array = field(np.uint8, MAX_COLUMNS)
    home: int = field(np.int16)
    redeals_used: int = field(np.int32)  # from the first redeal on, the stock has been seen

    # The rules that matter after the deal.
    pack: int = field(np.int64)  # the set of cards that exist
    cards: int = field(np.int16)
    redeals: int = field(np.int16)
    decks: int = field(np.int8)
    ranks: int = field(np.int8)
    columns: int = field(np.int8)
    build: int = field(np.int8)
    spaces: int = field(np.int8)
    draw: int = field(np.int8)
    cells: int = field(np.int8)
    groups: bool = field(np.bool_)
    take_back: bool = field(np.bool_)


@inline
def top_piece(board: Board, pile: int) -> int:
    return signed(board.top[pile])


@inline
def piece_under(board: Board, piece: int) -> int:
    return signed(board.under[piece])


@inline
def top_card(board: Board, pile: int) -> int:
    return face(board.top[pile])


@inline
def card_under(board: Board, piece: int) -> int:
    return face(board.under[piece])


@inline
def first_foundation(suit: int) -> int:
    """A suit's foundations are this pile and the next `decks - 1`."""
    return FOUNDATIONS + suit * MAX_DECKS


@inline
def foundation_in_play(board: Board, foundation: int) -> bool:
    return (foundation - FOUNDATIONS) % MAX_DECKS < board.decks


@inline
def lowest_foundation_top(board: Board, suit: int) -> int:
    """The top card of the suit's foundation that has got least far."""
    top = top_card(board, first_foundation(suit))
    for deck in range(1, board.decks):
        top = min(top, top_card(board, first_foundation(suit) + deck))
    return top


@inline
def foundation_tops(board: Board) -> int:
    cards = 0
    for suit in range(SUITS):
        for deck in range(board.decks):
            cards |= only(top_card(board, first_foundation(suit) + deck))
    return cards & board.pack


@inline
def goes_home(board: Board, card: int) -> bool:
    return has(board.wanted, card)


@inline
def children(board: Board, cards: int) -> int:
    """The cards that may be built on any of these."""
    return in_matching_suits(board.build, cards >> 1 & ALL_CARDS)


@inline
def parents(board: Board, cards: int) -> int:
    """The cards on which any of these may be built."""
    return in_matching_suits(board.build, (cards & ALL_CARDS) << 1 & ALL_CARDS)


@inline
def is_built(board: Board, piece: int) -> bool:
    """Whether a piece in a column lies on a face-up parent."""
    return has(parents(board, only(face(piece))), card_under(board, piece))


@inline
def run_head(board: Board, column: int) -> int:
    """The deepest piece of the built run on top of a column."""
    piece = top_piece(board, column)
    while is_built(board, piece):
        piece = piece_under(board, piece)
    return piece


@inline
def piece_showing(board: Board, column: int, card: int) -> int:
    """The uppermost piece of a column that is this card, which must be there and face up."""
    piece = top_piece(board, column)
    while face(piece) != card:
        piece = piece_under(board, piece)
    return piece


@inline
def columns_showing(board: Board, cards: int) -> int:
    columns = 0
    cards &= board.tops
    while cards:
        columns |= board.showing[lowest(cards)]
        cards = without_lowest(cards)
    return columns


@inline
def empty_columns(board: Board) -> int:
    return signed(board.showing[NO_CARD])


@inline
def space_count(board: Board) -> int:
    return count(empty_columns(board))


@inline
def free_cells(board: Board) -> int:
    """As a set of piles."""
    cells = 0
    for cell in range(FIRST_CELL, FIRST_CELL + board.cells):
        cells |= only(cell) * (height(board, cell) == 0)
    return cells


@inline
def cards_in_cells(board: Board) -> int:
    cards = 0
    for cell in range(FIRST_CELL, FIRST_CELL + board.cells):
        cards |= only(top_card(board, cell))
    return cards & board.pack


@inline
def pile_beside(number: int) -> int:
    """The piles that play beside the columns: 0 is the waste, and the cells follow."""
    return FIRST_CELL + number - 1 if number else WASTE


@inline
def space_fillers(board: Board) -> int:
    """The cards that an empty column takes."""
    if board.spaces == SPACES_KING:
        return EVERY_SUIT << board.ranks
    return 0 if board.spaces == SPACES_NONE else board.pack


@inline
def build_targets(board: Board, card: int) -> int:
    """The columns on which a card may be built."""
    return columns_showing(board, parents(board, only(card)))


@inline
def space_targets(board: Board, card: int) -> int:
    """The empty columns that would take a card."""
    return empty_columns(board) if has(space_fillers(board), card) else 0


@inline
def may_redeal(board: Board) -> bool:
    """Whether a redeal is left."""
    return board.redeals == UNLIMITED or board.redeals_used < board.redeals


@inline
def talon_size(board: Board) -> int:
    return height(board, STOCK) + height(board, WASTE)


@inline
def refills(board: Board) -> bool:
    """Whether emptying a column would draw a card into it. Once false, it stays false."""
    return board.spaces == SPACES_REFILL and talon_size(board) > 0


@inline
def has_seen_cycle(board: Board) -> bool:
    """Whether the stock has been seen and may go round without limit."""
    return board.redeals == UNLIMITED and (board.redeals_used > 0 or height(board, STOCK) == 0)


@inline
def place_in_pass(board: Board) -> int:
    """How far the pass through the stock has got, or 0 where that makes no difference.

    Argument. With unlimited redeals, take the positions that arise by only turning the stock from
    the start of a pass. Each can be reached from any other by turning the stock, so they are all
    winnable or all lost.
    """
    on_draw_boundary = height(board, WASTE) % board.draw == 0 or height(board, STOCK) == 0
    cycles = board.redeals == UNLIMITED and not refills(board)
    return 0 if cycles and on_draw_boundary else height(board, WASTE)
