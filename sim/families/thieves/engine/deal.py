"""From a seed to the opening position."""

import numpy as np

from sim.cards import (
    ACE,
    CARD_CODES,
    HOME,
    MAX_CARDS,
    MAX_COLUMNS,
    MAX_DECKS,
    MAX_RANKS,
    NO_CARD,
    STOCK,
    SUIT_STRIDE,
    SUITS,
)
from sim.compile.jit import inline, routine
from sim.compile.primitives import mix, random_below
from sim.compile.record import Array, Record, field
from sim.families.thieves.engine.apply import push, reindex, send_home
from sim.families.thieves.engine.board import Board, Hidden, first_foundation
from sim.families.thieves.engine.codes import rank_of


class Dealer(Record):
    """The rules that matter only to the deal, and room to shuffle."""

    depth: Array = field(np.int16, MAX_COLUMNS)
    face_down: Array = field(np.int16, MAX_COLUMNS)
    rows: int = field(np.int16)
    aces_out: bool = field(np.bool_)
    order: Array = field(np.uint8, MAX_CARDS)


@routine
def deal(dealer: Dealer, seed: int, board: Board, hidden: Hidden) -> None:
    """Shuffle, deal the columns row by row from the left, and leave the rest as the stock."""
    _shuffle(dealer.order, board, seed)
    clear(board)
    cards = _set_aces_out(dealer.order, board) if dealer.aces_out else board.cards
    dealt = 0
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
    for pile in range(HOME):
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
def _shuffle(order: Array, board: Board, seed: int) -> None:
    """Fisher-Yates, inside out: each new piece takes a random place among those so far."""
    state = mix(seed)
    index = 0
    for deck in range(board.decks):
        for suit in range(SUITS):
            for rank in range(ACE, board.ranks + 1):
                state, place = random_below(state, index + 1)
                order[index] = order[place]
                order[place] = deck * CARD_CODES + suit * SUIT_STRIDE + rank
                index += 1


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
