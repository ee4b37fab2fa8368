"""A relaxed game that can be decided without search, and yet is sometimes lost.

In it, whatever has once been possible stays possible. A card that has topped a column takes any
number of children for ever, a foundation that has wanted a card takes every copy of it, and a
column that has been empty stays open. A card that can move at all leaves its pile for a pool, where
it covers nothing and from which it may be built or go home at any time. While a redeal is left,
every card of the stock and waste can be reached.

Argument. No move ever removes a possibility in this game, so it is best to take every card as soon
as it can go. By induction over any real line, at each draw the cards that the line has moved are in
the pool, and its column tops and wanted cards are among those here. So a card that is stuck here is
stuck in every real line. Refills move cards by other means, so positions with them are not judged.
"""

from sim._codes import DRAW, NO_CARD, STOCK, WASTE
from sim._compile import copy_into, has, inline, only, routine
from sim._engine import (
    Board,
    Hidden,
    apply_move,
    children,
    face,
    foundation_tops,
    height,
    is_built,
    may_redeal,
    piece_under,
    pop,
    refills,
    space_fillers,
    top_card,
    top_piece,
    uncover,
)


@routine
def is_hopeless(position: Board, hidden: Hidden, board: Board) -> bool:
    """Whether even the relaxed game is lost. `board` is overwritten: its masks only ever grow."""
    if refills(position) or _landing(position) & position.pack == position.pack:
        return False
    copy_into(board, position)
    reachable = _empty_the_talon(board, hidden) if may_redeal(board) else 0
    returning = foundation_tops(board) if board.take_back else 0
    pool, tried = 0, (-1, -1)
    while True:
        before = board.tops, board.wanted, pool, returning
        landing = _landing(board)
        if landing & board.pack == board.pack:
            return False
        returned = returning & landing
        returning |= returned >> 1 & board.pack
        pool |= returned | reachable & (landing | board.wanted)
        board.tops |= pool & landing
        board.wanted |= returned | (pool & board.wanted) << 1 & board.pack
        if tried != (landing, board.wanted):
            tried = landing, board.wanted
            for column in range(board.columns):
                pool |= _clear_column(board, hidden, column, landing)
        while has(landing | board.wanted, top_card(board, WASTE)):
            pool |= only(face(pop(board, WASTE)))
        if before == (board.tops, board.wanted, pool, returning):
            if height(board, STOCK) == 0:
                break
            apply_move(board, hidden, DRAW)
    for column in range(board.columns):
        if height(board, column):
            return True
    return height(board, WASTE) > 0 or reachable & ~pool != 0


@inline
def _landing(board: Board) -> int:
    """The cards that some column would take."""
    return children(board, board.tops) | (space_fillers(board) if has(board.tops, NO_CARD) else 0)


@inline
def _empty_the_talon(board: Board, hidden: Hidden) -> int:
    cards = 0
    while height(board, STOCK):
        apply_move(board, hidden, DRAW)
    while height(board, WASTE):
        cards |= only(face(pop(board, WASTE)))
    return cards


@inline
def _clear_column(board: Board, hidden: Hidden, column: int, landing: int) -> int:
    """Take off the cards that can leave, alone or with a run that they lie in, and return them."""
    cards = 0
    while has(landing | board.wanted, top_card(board, column)) or _run_lands(
        board, column, landing
    ):
        cards |= only(face(pop(board, column)))
        if top_piece(board, column) == NO_CARD:
            uncover(board, hidden, column)
        board.tops |= only(top_card(board, column))
    return cards


@inline
def _run_lands(board: Board, column: int, landing: int) -> bool:
    piece = top_piece(board, column)
    while board.groups and is_built(board, piece):
        piece = piece_under(board, piece)
        if has(landing, face(piece)):
            return True
    return False
