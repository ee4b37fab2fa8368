"""What a family's compiled engine must supply, and the questions that any board can answer.

A family has its own record for a *board*, which holds only what a player has seen. Every board has
the fields `columns`, `cards`, `home` and `redeals_used`, the `height` of each pile, and the count
of cards that are `face_down` in each column. The other cards are in a `Hidden`, which fair
strategies are never given, and which no move changes.
"""

from typing import Any

import numpy as np

from sim.cards import CARD_CODES, DRAW, MAX_CARDS, MAX_CELLS, MAX_COLUMNS, MAX_DRAW, STOCK, UNKNOWN
from sim.compile.jit import generic, inline, routine
from sim.compile.primitives import mix, random_below, signed
from sim.compile.record import Array, Record, field
from sim.log import Facts

Board = Any  # a family's own record
#: A position is passed between Python and compiled code as one array of bytes. That has the count
#: of face-down cards in each column, and then each pile's height followed by its cards from the
#: bottom up. The piles are the columns, and then the tops of the foundations, the waste, the stock,
#: the cells, with 0 for an empty one, and the tops of the king foundations.
PILES_BYTES = 2 * MAX_COLUMNS + 5 + MAX_CELLS + MAX_CARDS


class Hidden(Record):
    """Unseen cards, from the bottom up. The board's counts say how many are left."""

    stock: Array = field(np.uint8, MAX_CARDS)
    face_down: Array = field(np.uint8, MAX_COLUMNS, MAX_CARDS)


class Dealer(Record):
    """The rules that matter only to the deal, and room to shuffle."""

    depth: Array = field(np.int16, MAX_COLUMNS)
    face_down: Array = field(np.int16, MAX_COLUMNS)
    rows: int = field(np.int16)
    aces_out: bool = field(np.bool_)
    cells_dealt: bool = field(np.bool_)
    size: int = field(np.int16)  # of `pack`
    pack: Array = field(np.uint8, MAX_CARDS)  # the cards to shuffle, each plus its deck * 64
    order: Array = field(np.uint8, MAX_CARDS)


def blank_hidden() -> Hidden:
    """A `Hidden` in which every card is UNKNOWN.

    The cards of one draw are from different decks, so that a waste can tell them apart.
    """
    blank = Hidden.new(face_down=UNKNOWN)
    blank.stock[:] = UNKNOWN + CARD_CODES * (np.arange(len(blank.stock)) % MAX_DRAW)
    return blank


@generic
def deal(board: Board, hidden: Hidden, dealer: Dealer, seed: int) -> None: ...


@generic
def arrange(board: Board, hidden: Hidden, piles: Array, redeals_used: int, scratch: Array) -> None:
    """Set out a position from its bytes. `scratch` has an entry for each card."""


@generic
def list_piles(board: Board, hidden: Hidden, piles: Array) -> None:
    """The reverse of `arrange`. `piles` starts zeroed."""


@generic
def legal_moves(board: Board, moves: Array) -> int:
    """Fill `moves`, which has room for MAX_LEGAL_MOVES, and count them. A won game has none."""


@generic
def apply_move(board: Board, hidden: Hidden, move: int) -> None:
    """Make a legal move, or at one go a move that `single_moves` can make."""


@generic
def stock_move(board: Board) -> int:
    """DRAW or REDEAL, whichever is legal, else NO_MOVE."""


@generic
def move_home(board: Board) -> int:
    """The move home that an app makes next when it finishes a game, or NO_MOVE."""


@generic
def automatic_move(board: Board) -> int:
    """A legal move that apps make unasked and leave out of their logs, or NO_MOVE."""


@generic
def best_column(board: Board, source: int, card: int) -> int:
    """The move of a card to the column that a tap would choose, or NO_MOVE."""


@generic
def carries(board: Board, moves: Array) -> int:
    """Fill `moves` with the moves of runs that can be made only in parts, and count them."""


@generic
def single_moves(board: Board, move: int, moves: Array, tasks: Array) -> int:
    """Fill `moves` with the legal moves that make a carry or a search's step, and count them.

    `tasks` is scratch space.
    """


@generic
def top_card(board: Board, pile: int) -> int:
    """Of a column or the waste, or NO_CARD."""


@generic
def empty_columns(board: Board) -> int: ...


@generic
def is_same(board: Board, other: Board) -> bool:
    """Whether two boards of one game agree."""


@generic
def note_end(board: Board, hidden: Hidden, facts: Facts) -> None:
    """Add a finished game's cause of loss and wanted cards to `facts`, which has its counts."""


@inline
def height(board: Board, pile: int) -> int:
    return signed(board.height[pile])


@inline
def is_won(board: Board) -> bool:
    return board.home == board.cards


@inline
def face_down_count(board: Board) -> int:
    cards = 0
    for column in range(board.columns):
        cards += board.face_down[column]
    return cards


@inline
def unseen_count(board: Board) -> int:
    """From the first redeal on, the stock has been seen."""
    return face_down_count(board) + (0 if board.redeals_used else height(board, STOCK))


@routine
def is_legal(board: Board, move: int, moves: Array) -> bool:
    """`moves` is scratch space for `legal_moves`."""
    if move == DRAW:
        return stock_move(board) == DRAW
    matches = 0
    for index in range(legal_moves(board, moves)):
        matches += moves[index] == move
    return matches > 0


@inline
def shuffle_pack(dealer: Dealer, seed: int) -> None:
    """Fisher-Yates, inside out: each card takes a random place in `order` among those so far."""
    state = mix(seed)
    for index in range(dealer.size):
        state, place = random_below(state, index + 1)
        dealer.order[index] = dealer.order[place]
        dealer.order[place] = dealer.pack[index]
