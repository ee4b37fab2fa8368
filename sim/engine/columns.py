"""Columns that lie end to end in one array, as on the boards of Spider and Crescent.

Such a board is small, so it is quick to copy and to hash. A face-down card is UNKNOWN on it.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from sim.cards import FACE_DOWN, HOME, IN_STOCK, MAX_CARDS, MAX_COLUMNS, NO_CARD, STOCK, UNKNOWN
from sim.compile.jit import inline, routine
from sim.compile.primitives import has, mix, only, signed, unsigned, word_of
from sim.compile.record import Array, Record, field
from sim.engine.codes import face, place_under
from sim.engine.interface import Dealer, Hidden, height
from sim.log import Facts

_ROOM = 120  # for two packs, and for a run that is on its way from one column to another


class Columns(Record):
    laid: Array = field(np.uint8, _ROOM)  # each column from the bottom up, and then zeros
    ends: Array = field(np.uint8, MAX_COLUMNS)  # where each column ends in `laid`
    height: Array = field(np.uint8, HOME)
    face_down: Array = field(np.uint8, MAX_COLUMNS)
    home: int = field(np.int16)
    cards: int = field(np.int16)
    columns: int = field(np.int8)
    redeals_used: int = field(np.int8)


def in_sight(board: Columns) -> bytes:
    return board.laid.tobytes()


@inline
def card_down(board: Columns, column: int, depth: int) -> int:
    """The card that has `depth` others on it, or NO_CARD below the bottom one."""
    if depth >= height(board, column):
        return NO_CARD
    return signed(board.laid[unsigned(signed(board.ends[column]) - 1 - depth)])


@inline
def top_card(board: Columns, pile: int) -> int:
    return card_down(board, pile, 0)


@inline
def depth_of(board: Columns, column: int, card: int) -> int:
    """How many cards lie on the uppermost copy of a card that is in the column."""
    depth = 0
    while card_down(board, column, depth) != card:
        depth += 1
    return depth


@inline
def empty_columns(board: Columns) -> int:
    columns = 0
    for column in range(board.columns):
        columns |= only(column) * (height(board, column) == 0)
    return columns


@inline
def top_cards(board: Columns) -> int:
    """As a set, which has NO_CARD if a column is empty."""
    cards = 0
    for column in range(board.columns):
        cards |= only(top_card(board, column))
    return cards


@inline
def columns_showing(board: Columns, cards: int) -> int:
    columns = 0
    for column in range(board.columns):
        columns |= only(column) * has(cards, top_card(board, column))
    return columns


@inline
def cards_laid(board: Columns) -> int:
    return signed(board.ends[board.columns - 1])


@inline
def _resize(board: Columns, column: int, change: int) -> None:
    """Make room on top of a column, or with a negative change, take cards off it."""
    laid, end, total = board.laid, signed(board.ends[column]), cards_laid(board)
    if change > 0:
        for index in range(total - 1, end - 1, -1):
            laid[unsigned(index + change)] = laid[unsigned(index)]
    else:
        for index in range(end, total):
            laid[unsigned(index + change)] = laid[unsigned(index)]
        for index in range(total + change, total):
            laid[unsigned(index)] = NO_CARD
    for later in range(column, board.columns):
        board.ends[later] += change
    board.height[column] += change


@routine
def put_card(board: Columns, column: int, card: int) -> None:
    _resize(board, column, 1)
    board.laid[signed(board.ends[column]) - 1] = card


@routine
def take_cards(board: Columns, hidden: Hidden, column: int, cards: int) -> None:
    """Take cards off a column, and turn up any face-down card that they covered."""
    _resize(board, column, -cards)
    if 0 < height(board, column) == board.face_down[column]:
        board.face_down[column] -= 1
        card = hidden_card(board, hidden, column, board.face_down[column])
        board.laid[signed(board.ends[column]) - 1] = card


@inline
def move_cards(board: Columns, hidden: Hidden, source: int, target: int, cards: int) -> None:
    _resize(board, target, cards)
    here, there = signed(board.ends[source]) - cards, signed(board.ends[target]) - cards
    for index in range(cards):
        board.laid[unsigned(there + index)] = board.laid[unsigned(here + index)]
    take_cards(board, hidden, source, cards)


@inline
def hidden_card(board: Columns, hidden: Hidden, column: int, row: int) -> int:
    """Each redeal takes a card from the bottom of a column, so the others are a row lower."""
    return face(hidden.face_down[column, row + board.redeals_used])


@inline
def true_card(board: Columns, hidden: Hidden, column: int, row: int) -> int:
    """The card in a row, counted from the bottom, whichever way up it is."""
    if row < board.face_down[column]:
        return hidden_card(board, hidden, column, row)
    return card_down(board, column, height(board, column) - 1 - row)


@routine
def clear(board: Columns, redeals_used: int) -> None:
    for index in range(_ROOM):
        board.laid[index] = NO_CARD
    for column in range(MAX_COLUMNS):
        board.ends[column] = board.height[column] = board.face_down[column] = 0
    board.height[STOCK], board.home, board.redeals_used = 0, 0, redeals_used


@inline
def _lay(board: Columns, hidden: Hidden, column: int, card: int, is_down: bool) -> None:
    if is_down:
        hidden.face_down[column, height(board, column) + board.redeals_used] = card
        board.face_down[column] += 1
    put_card(board, column, UNKNOWN if is_down else card)


@routine
def deal_columns(board: Columns, hidden: Hidden, dealer: Dealer) -> None:
    """Deal a shuffled pack row by row from the left, and leave the rest as the stock."""
    clear(board, 0)
    dealt = 0
    for row in range(dealer.rows):
        for column in range(board.columns):
            if row < dealer.depth[column]:
                _lay(
                    board, hidden, column, face(dealer.order[dealt]), row < dealer.face_down[column]
                )
                dealt += 1
    board.height[STOCK] = dealer.size - dealt
    for index in range(dealer.size - dealt):
        hidden.stock[index] = face(dealer.order[dealer.size - 1 - index])


@routine
def arrange_columns(board: Columns, hidden: Hidden, piles: Array, redeals_used: int) -> int:
    """Set out the columns from a position's bytes, and return where the other piles start."""
    clear(board, redeals_used)
    at = signed(board.columns)
    for column in range(board.columns):
        for row in range(piles[at]):
            _lay(board, hidden, column, piles[at + 1 + signed(row)], row < piles[column])
        at += signed(piles[at]) + 1
    return at


@routine
def list_columns(board: Columns, hidden: Hidden, piles: Array) -> int:
    """The reverse of `arrange_columns`."""
    at = signed(board.columns)
    for column in range(board.columns):
        piles[column], piles[at] = board.face_down[column], height(board, column)
        for row in range(height(board, column)):
            piles[at + 1 + row] = true_card(board, hidden, column, row)
        at += height(board, column) + 1
    return at


@inline
def append_card(piles: Array, at: int, card: int) -> None:
    """Add a card to the pile whose height is `piles[at]`, in a position's bytes."""
    piles[at] += 1
    piles[at + signed(piles[at])] = card


@inline
def digest(board: Columns) -> int:
    """A hash of a board. The cards home are those in no other pile."""
    total = mix(height(board, STOCK) + (signed(board.redeals_used) << 8))
    total ^= mix(mix(word_of(board.height, 0)) ^ word_of(board.height, 1))
    for index in range((cards_laid(board) + 7) >> 3):
        total ^= mix(word_of(board.laid, index) ^ mix(index + 1))
    return total


@inline
def core_digest(board: Columns, is_built: Callable[[Any, int, int], bool]) -> int:
    """A hash that is the same for two boards that differ only in the runs on top of the columns."""
    total = mix(board.home)
    for column in range(board.columns):
        run = 1
        while is_built(board, card_down(board, column, run - 1), card_down(board, column, run)):
            run += 1
        total ^= mix(
            (max(height(board, column) - run, 0) << 6 | card_down(board, column, run)) << 4 | column
        )
    return total


@inline
def same_columns(board: Columns, other: Columns) -> bool:
    differs = board.redeals_used != other.redeals_used
    for pile in range(HOME):
        differs |= board.height[pile] != other.height[pile]
    for index in range(cards_laid(board)):
        differs |= board.laid[index] != other.laid[index]
    return not differs


@routine
def note_copies(board: Columns, hidden: Hidden, cards: int, facts: Facts) -> None:
    """Enter each copy of these cards as wanted, and note how deep the key card lies."""
    facts.key_depth = MAX_CARDS
    for column in range(board.columns):
        above = 0
        for depth in range(height(board, column)):
            row = height(board, column) - 1 - depth
            card = true_card(board, hidden, column, row)
            if has(cards, card):
                place = FACE_DOWN if row < board.face_down[column] else place_under(card, above)
                _note_copy(facts, card, place, depth)
            above |= only(card)
    for depth in range(height(board, STOCK)):
        card = face(hidden.stock[height(board, STOCK) - 1 - depth])
        if has(cards, card):
            _note_copy(facts, card, IN_STOCK, depth)


@inline
def _note_copy(facts: Facts, card: int, place: int, depth: int) -> None:
    entry = facts.wanted
    facts.wanted_card[entry], facts.wanted_place[entry] = card, place
    facts.wanted_depth[entry], facts.wanted = depth, entry + 1
    facts.wanted_by_place[place] += 1
    if card == facts.key_card:
        facts.key_depth = min(facts.key_depth, depth)
