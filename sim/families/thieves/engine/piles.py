"""A position as one array of bytes, which is quick to pass between Python and compiled code.

It has the count of face-down cards in each column, and then each pile's height followed by its
cards from the bottom up. The piles are the columns, the foundations' tops, the waste and the stock.
"""

from sim.cards import ACE, CARD_CODES, HOME, MAX_CARDS, MAX_COLUMNS, STOCK, WASTE
from sim.compile.jit import inline, routine
from sim.compile.primitives import signed
from sim.compile.record import Array
from sim.families.thieves.engine.apply import push, reindex, send_home
from sim.families.thieves.engine.board import (
    PILES,
    Board,
    Hidden,
    foundation_in_play,
    height,
    piece_under,
    top_card,
    top_piece,
)
from sim.families.thieves.engine.codes import face, rank_of
from sim.families.thieves.engine.deal import clear

PILES_BYTES = 2 * MAX_COLUMNS + 3 + MAX_CARDS


@routine
def arrange(board: Board, hidden: Hidden, piles: Array, redeals_used: int, copies: Array) -> None:
    """`copies` is scratch space, with an entry for each card."""
    for card in range(CARD_CODES):
        copies[card] = 0
    clear(board)
    board.redeals_used = redeals_used
    for is_seen in (True, False):  # the cards that have been seen get the first pieces
        at = signed(board.columns)
        for index in range(board.columns + 3):
            pile = index if index < board.columns else (HOME, WASTE, STOCK)[index - board.columns]
            size = signed(piles[at])
            unseen = size * (pile == STOCK and redeals_used == 0)
            if index < board.columns:
                unseen = board.face_down[pile] = signed(piles[pile])
            for place in range(unseen if is_seen else 0, size if is_seen else unseen):
                _put(board, hidden, pile, place, signed(piles[at + 1 + place]), is_seen, copies)
            if pile != HOME:
                board.height[pile] = size
            at += size + 1
    reindex(board)


@inline
def _put(
    board: Board, hidden: Hidden, pile: int, place: int, top: int, is_seen: bool, copies: Array
) -> None:
    for card in range(top - rank_of(top) + ACE if pile == HOME else top, top + 1):
        piece = copies[card] * CARD_CODES + card
        copies[card] += 1
        if pile == HOME:
            send_home(board, piece)
        elif is_seen:
            push(board, pile, piece)
        elif pile == STOCK:
            hidden.stock[place] = piece
        else:
            hidden.face_down[pile, place] = piece


@routine
def list_piles(board: Board, hidden: Hidden, piles: Array) -> int:
    """Fill `piles`, and return the number of columns."""
    at = signed(board.columns)
    for index in range(board.columns + 3):
        pile = index if index < board.columns else (HOME, WASTE, STOCK)[index - board.columns]
        size = 0
        if pile == HOME:
            for foundation in range(HOME, PILES):
                if foundation_in_play(board, foundation) and rank_of(top_card(board, foundation)):
                    size += 1
                    piles[at + size] = top_card(board, foundation)
        else:
            size, piece = height(board, pile), top_piece(board, pile)
            unseen = size * (pile == STOCK and board.redeals_used == 0)
            if index < board.columns:
                unseen = piles[pile] = signed(board.face_down[pile])
            for place in range(size - 1, unseen - 1, -1):
                piles[at + 1 + place], piece = face(piece), piece_under(board, piece)
            for place in range(unseen):
                is_stock = pile == STOCK
                piece = signed(hidden.stock[place] if is_stock else hidden.face_down[pile, place])
                piles[at + 1 + place] = face(piece)
        piles[at] = size
        at += size + 1
    return signed(board.columns)
