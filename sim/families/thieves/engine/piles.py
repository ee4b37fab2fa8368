"""Passing a position to and from Python, as the bytes that `PILES_BYTES` describes."""

from sim.cards import ACE, CARD_CODES, FIRST_CELL, HOME, NO_CARD, STOCK, WASTE
from sim.compile.jit import inline, routine
from sim.compile.primitives import signed
from sim.compile.record import Array
from sim.engine.codes import face, rank_of
from sim.engine.interface import Hidden, height
from sim.families.thieves.engine.apply import push, reindex, send_home
from sim.families.thieves.engine.board import (
    FOUNDATIONS,
    PILES,
    Board,
    foundation_in_play,
    piece_under,
    top_card,
    top_piece,
)
from sim.families.thieves.engine.deal import clear


@routine
def arrange(board: Board, hidden: Hidden, piles: Array, redeals_used: int, copies: Array) -> None:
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
        for cell in range(board.cells if is_seen else 0):
            card = signed(piles[at + 1 + cell])
            if card:
                _put(board, hidden, FIRST_CELL + cell, 0, card, True, copies)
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
def list_piles(board: Board, hidden: Hidden, piles: Array) -> None:
    at = signed(board.columns)
    for index in range(board.columns + 3):
        pile = index if index < board.columns else (HOME, WASTE, STOCK)[index - board.columns]
        size = 0
        if pile == HOME:
            for foundation in range(FOUNDATIONS, PILES):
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
    piles[at] = board.cells
    for cell in range(board.cells):
        piles[at + 1 + cell] = top_card(board, FIRST_CELL + cell)


@inline
def is_same(one: Board, other: Board) -> bool:
    """The cards home are those in no other pile."""
    for pile in range(FOUNDATIONS):
        if height(one, pile) != height(other, pile):
            return False
        ours, theirs = top_piece(one, pile), top_piece(other, pile)
        while ours != NO_CARD and face(ours) == face(theirs):
            ours, theirs = piece_under(one, ours), piece_under(other, theirs)
        if ours != NO_CARD or theirs != NO_CARD:
            return False
    return one.redeals_used == other.redeals_used
