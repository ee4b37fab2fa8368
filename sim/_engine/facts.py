"""What the final position of a game says about why it ended."""

import numpy as np

from sim._codes import (
    FACE_DOWN,
    FREE,
    IN_STOCK,
    IN_WASTE,
    MAX_DECKS,
    NO_CARD,
    PLACES,
    STOCK,
    SUITS,
    UNDER_HIGHER,
    UNDER_LOWER,
    UNDER_TWIN,
    WASTE,
)
from sim._compile import Array, Record, field, has, inline, only, routine
from sim._engine.board import (
    Board,
    Hidden,
    goes_home,
    height,
    is_won,
    piece_under,
    space_count,
    top_piece,
)
from sim._engine.cards import face, rank_of, up_to_rank
from sim._engine.causes import diagnose, key_card

#: Each foundation wants one card, which has at most one copy in each deck. One entry is spare.
MAX_WANTED = SUITS * MAX_DECKS * MAX_DECKS + 1
NEVER = -1


class Facts(Record):
    """docs/tables.md describes each of these, as a column of a view."""

    home: int = field(np.uint8)
    stock: int = field(np.uint8)
    waste: int = field(np.uint8)
    spaces: int = field(np.uint8)
    face_down: int = field(np.uint8)
    redeals_used: int = field(np.uint16)
    last_home_ply: int = field(np.int32)
    last_home_stock: int = field(np.int16)
    last_space_ply: int = field(np.int32)
    last_space_stock: int = field(np.int16)
    cause: int = field(np.int8)
    key_card: int = field(np.int8)
    key_depth: int = field(np.int16)
    verdict: int = field(np.int8)  # the solver fills in this and `positions`
    positions: int = field(np.int64)

    wanted_by_place: Array = field(np.uint8, len(PLACES))
    wanted: int = field(np.uint8)  # how many entries the next three have
    wanted_card: Array = field(np.uint8, MAX_WANTED)
    wanted_place: Array = field(np.uint8, MAX_WANTED)
    wanted_depth: Array = field(np.uint8, MAX_WANTED)


@routine
def note_end(board: Board, hidden: Hidden, facts: Facts) -> None:
    """Fill in the final counts, the cause of loss and the wanted cards. `facts` starts zeroed."""
    facts.home = board.home
    facts.stock = height(board, STOCK)
    facts.waste = height(board, WASTE)
    facts.spaces = space_count(board)
    facts.redeals_used = board.redeals_used
    facts.cause = facts.key_card = facts.key_depth = NEVER
    if not is_won(board):
        facts.key_card = key_card(board)
        facts.cause, facts.key_depth = diagnose(board, hidden, facts.key_card)
    for column in range(board.columns):
        facts.face_down += board.face_down[column]
        _search_column(board, hidden, column, facts)
    _search_chain(board, WASTE, IN_WASTE, facts)
    if board.redeals_used:
        _search_chain(board, STOCK, IN_STOCK, facts)
    else:
        for depth in range(facts.stock):
            _note_if_wanted(board, facts, hidden.stock[facts.stock - 1 - depth], IN_STOCK, depth)
    for entry in range(facts.wanted):
        facts.wanted_by_place[facts.wanted_place[entry]] += 1


@inline
def _search_chain(board: Board, pile: int, place: int, facts: Facts) -> None:
    piece = top_piece(board, pile)
    for depth in range(height(board, pile)):
        _note_if_wanted(board, facts, piece, place, depth)
        piece = piece_under(board, piece)


@inline
def _search_column(board: Board, hidden: Hidden, column: int, facts: Facts) -> None:
    above, depth = 0, 0
    piece = top_piece(board, column)
    while piece != NO_CARD:
        _note_if_wanted(board, facts, piece, _cover(face(piece), above), depth)
        above |= only(face(piece))
        piece = piece_under(board, piece)
        depth += 1
    for row in range(board.face_down[column]):
        piece = hidden.face_down[column, row]
        _note_if_wanted(board, facts, piece, FACE_DOWN, height(board, column) - 1 - row)


@inline
def _cover(card: int, above: int) -> int:
    if has(above, card):
        return UNDER_TWIN
    if above & ~up_to_rank(rank_of(card)):
        return UNDER_HIGHER
    return UNDER_LOWER if above else FREE


@inline
def _note_if_wanted(board: Board, facts: Facts, piece: int, place: int, depth: int) -> None:
    """Add an entry for the piece if a foundation wants its card.

    Always writing the entry, and only sometimes counting it, avoids an unpredictable branch.
    """
    entry = facts.wanted
    facts.wanted_card[entry] = face(piece)
    facts.wanted_place[entry] = place
    facts.wanted_depth[entry] = depth
    facts.wanted = entry + goes_home(board, face(piece))
