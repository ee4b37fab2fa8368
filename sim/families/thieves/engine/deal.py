"""From a seed to the opening position."""

from sim.cards import (
    ACE,
    FIRST_CELL,
    MAX_COLUMNS,
    MAX_DECKS,
    MAX_RANKS,
    NO_CARD,
    STOCK,
    SUIT_STRIDE,
    SUITS,
)
from sim.compile.jit import inline, routine
from sim.compile.primitives import signed
from sim.compile.record import Array
from sim.engine.codes import rank_of
from sim.engine.interface import Dealer, Hidden, shuffle_pack
from sim.families.thieves.engine.apply import push, reindex, send_home
from sim.families.thieves.engine.board import FOUNDATIONS, Board, first_foundation


@routine
def deal(board: Board, hidden: Hidden, dealer: Dealer, seed: int) -> None:
    """Shuffle, deal any cells and then the columns row by row, and leave the rest as the stock."""
    shuffle_pack(dealer, seed)
    clear(board)
    cards = _set_aces_out(dealer.order, board) if dealer.aces_out else board.cards
    dealt = signed(board.cells) * dealer.cells_dealt
    for cell in range(dealt):
        push(board, FIRST_CELL + cell, dealer.order[cell])
    for row in range(dealer.rows):
        for column in range(board.columns):
            if row < dealer.face_down[column]:
                hidden.face_down[column, row] = dealer.order[dealt]
                board.face_down[column] += 1
                board.height[column] += 1
            elif row < dealer.depth[column]:
                push(board, column, dealer.order[dealt])
            dealt += row < dealer.depth[column]
    board.height[STOCK] = cards - dealt
    for index in range(cards - dealt):
        hidden.stock[index] = dealer.order[cards - 1 - index]
    reindex(board)


@routine
def clear(board: Board) -> None:
    for pile in range(FOUNDATIONS):
        board.top[pile] = NO_CARD
        board.height[pile] = 0
    for column in range(MAX_COLUMNS):
        board.face_down[column] = 0
    for suit in range(SUITS):
        for deck in range(MAX_DECKS):
            rank = 0 if deck < board.decks else MAX_RANKS
            board.top[first_foundation(suit) + deck] = suit * SUIT_STRIDE + rank
    board.home = 0
    board.redeals_used = 0


@inline
def _set_aces_out(order: Array, board: Board) -> int:
    """Send the aces home, close the gaps, and return how many cards are left."""
    kept = 0
    for index in range(board.cards):
        if rank_of(order[index]) == ACE:
            send_home(board, order[index])
        else:
            order[kept] = order[index]
            kept += 1
    return kept
