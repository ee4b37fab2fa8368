"""What the final position of a game says about why it ended. docs/analyses.md lists the causes."""

from typing import NamedTuple

from sim.cards import (
    FACE_DOWN,
    FIRST_CELL,
    FREE,
    IN_STOCK,
    IN_WASTE,
    MAX_CARDS,
    NO_CARD,
    STOCK,
    SUIT_STRIDE,
    SUITS,
    WASTE,
)
from sim.compile.jit import inline, routine
from sim.compile.primitives import has, only
from sim.engine.codes import EVERY_SUIT, face, place_under, rank_of
from sim.engine.interface import Hidden, height, is_won
from sim.families.thieves.causes import CAUSES
from sim.families.thieves.engine.board import (
    Board,
    cards_in_cells,
    first_foundation,
    goes_home,
    piece_under,
    top_card,
    top_piece,
)
from sim.log import Facts

# The functions here compare causes by priority, and only `diagnose` turns that into a code.
_priority = list(CAUSES).index
_LEFT_UNPLAYED = _priority("left-unplayed")
_UNDER_TWIN = _priority("under-twin")
_UNDER_KING = _priority("under-king")
_NEXT_TO_TURN = _priority("next-to-turn")
_FACE_DOWN = _priority("face-down")
_IN_COLUMNS = _priority("in-columns")
_COLUMN_AND_WASTE = _priority("column-and-waste")
_HIGH_IN_WASTE = _priority("high-in-waste")
_DEEP_IN_WASTE = _priority("deep-in-waste")
_CODES = tuple(cause.code for cause in CAUSES.values())


class Diagnosis(NamedTuple):
    cause: int
    depth: int  # how many cards lie on the least buried copy of the key card


@routine
def key_card(board: Board) -> int:
    """The card needed next by the suit that has got least far, in a game that is not won.

    A suit's progress is the number of cards on its finished foundations plus those on its highest
    unfinished one. So the suit can get no further until a copy of this card is freed.
    """
    key, least = NO_CARD, MAX_CARDS
    for suit in range(SUITS):
        finished, highest = 0, -1
        for deck in range(board.decks):
            rank = rank_of(top_card(board, first_foundation(suit) + deck))
            finished += rank == board.ranks
            highest = highest if rank == board.ranks else max(highest, rank)
        if highest >= 0 and finished * board.ranks + highest < least:
            key, least = suit * SUIT_STRIDE + highest + 1, finished * board.ranks + highest
    return key


@routine
def diagnose(board: Board, hidden: Hidden, key: int) -> Diagnosis:
    """The code of the cause, and the depth of the key card."""
    priority, depth = _first_cause(board, hidden, key)
    return Diagnosis(_CODES[priority], depth)


@inline
def _first_cause(board: Board, hidden: Hidden, key: int) -> Diagnosis:
    cause, depth = _COLUMN_AND_WASTE, MAX_CARDS
    for column in range(board.columns):
        found = _in_column(board, hidden, column, key)
        cause, depth = min(cause, found.cause), min(depth, found.depth)
    waste_depth = _depth_in_waste(board, key)
    if waste_depth == 0 or has(cards_in_cells(board), key) or _left_in_stock(board, hidden, key):
        return Diagnosis(_LEFT_UNPLAYED, 0)
    if depth == MAX_CARDS:
        return Diagnosis(
            _HIGH_IN_WASTE if 3 * waste_depth < height(board, WASTE) else _DEEP_IN_WASTE,
            waste_depth,
        )
    both = cause == _IN_COLUMNS and waste_depth < MAX_CARDS
    return Diagnosis(_COLUMN_AND_WASTE if both else cause, min(depth, waste_depth))


@inline
def _in_column(board: Board, hidden: Hidden, column: int, key: int) -> Diagnosis:
    cause, nearest, above = _COLUMN_AND_WASTE, MAX_CARDS, 0
    piece = top_piece(board, column)
    for depth in range(height(board, column)):
        row = height(board, column) - 1 - depth
        card = face(piece if piece != NO_CARD else hidden.face_down[column, row])
        if card == key:
            nearest = min(nearest, depth)
            cause = min(cause, _cause_in_column(board, column, row, above, key))
        if piece != NO_CARD:
            above |= only(card)
            piece = piece_under(board, piece)
    return Diagnosis(cause, nearest)


@inline
def _cause_in_column(board: Board, column: int, row: int, face_up_above: int, key: int) -> int:
    if face_up_above == 0:
        return _LEFT_UNPLAYED
    if has(face_up_above, key):
        return _UNDER_TWIN
    if face_up_above & EVERY_SUIT << board.ranks:
        return _UNDER_KING
    if row >= board.face_down[column]:
        return _IN_COLUMNS
    return _NEXT_TO_TURN if row + 1 == board.face_down[column] else _FACE_DOWN


@inline
def _depth_in_waste(board: Board, key: int) -> int:
    piece = top_piece(board, WASTE)
    for depth in range(height(board, WASTE)):
        if face(piece) == key:
            return depth
        piece = piece_under(board, piece)
    return MAX_CARDS


@inline
def _left_in_stock(board: Board, hidden: Hidden, key: int) -> bool:
    piece = top_piece(board, STOCK)
    for row in range(height(board, STOCK)):
        if face(piece if board.redeals_used else hidden.stock[row]) == key:
            return True
        piece = piece_under(board, piece)
    return False


@routine
def note_end(board: Board, hidden: Hidden, facts: Facts) -> None:
    if not is_won(board):
        facts.key_card = key_card(board)
        facts.cause, facts.key_depth = diagnose(board, hidden, facts.key_card)
    for column in range(board.columns):
        _search_column(board, hidden, column, facts)
    _search_chain(board, WASTE, IN_WASTE, facts)
    for cell in range(board.cells):
        _search_chain(board, FIRST_CELL + cell, FREE, facts)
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
        _note_if_wanted(board, facts, piece, place_under(face(piece), above), depth)
        above |= only(face(piece))
        piece = piece_under(board, piece)
        depth += 1
    for row in range(board.face_down[column]):
        piece = hidden.face_down[column, row]
        _note_if_wanted(board, facts, piece, FACE_DOWN, height(board, column) - 1 - row)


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
