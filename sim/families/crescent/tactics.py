"""What the shared players and solver know of Crescent: its steps, and its network's inputs."""

from pathlib import Path

import numpy as np

from sim.cards import (
    ACE,
    CARD_CODES,
    HOME,
    KINGS,
    MAX_COLUMNS,
    MAX_LEGAL_MOVES,
    MAX_RANKS,
    NO_CARD,
    NO_MOVE,
    SUIT_STRIDE,
    SUITS,
    UNKNOWN,
)
from sim.compile.jit import implement, inline, routine
from sim.compile.primitives import count, has, lowest, only, signed, without_lowest
from sim.compile.record import Array, Record, field
from sim.engine.codes import (
    ALL_CARDS,
    ONE_SUIT,
    card_of,
    is_foundation,
    make_move,
    source_of,
    suit_of,
    target_of,
)
from sim.engine.columns import (
    card_down,
    columns_showing,
    core_digest,
    empty_columns,
    top_card,
    top_cards,
)
from sim.engine.interface import Hidden, face_down_count, height
from sim.families.crescent.engine import (
    Board,
    apply_move,
    foundations_taking,
    have_met,
    is_built,
    neighbours,
    open_spaces,
    stock_move,
)
from sim.search.guide import Guide, write_columns
from sim.search.network import TABLE, Inputs, note, number_statements

# The rough worth of each kind of step, in the network's units.
_GOING_HOME, _DIGGING, _SHIFTING, _TAKING_BACK, _REDEALING = 25, 0, -20, -40, 12


@routine
def list_steps(board: Board, steps: Array, gains: Array) -> int:
    """Every move, except that one space is as good as the next, and that cards pass between two
    foundations only as part of a step. Such passes can be undone, so no win is missed.
    """
    found, spaces = 0, open_spaces(board)
    space, landing = spaces & -spaces, neighbours(board, top_cards(board))
    for column in range(board.columns):
        card, under = top_card(board, column), card_down(board, column, 1)
        if not has(ALL_CARDS, card):
            continue
        homes = foundations_taking(board, card)
        if have_met(board, suit_of(card)):
            homes = only(HOME if card > board.up[suit_of(card)] else KINGS)
        found = _add(card, column, homes, _GOING_HOME, steps, gains, found)
        builds = columns_showing(board, neighbours(board, only(card))) if has(landing, card) else 0
        gain = _SHIFTING if under == NO_CARD or is_built(board, card, under) else _DIGGING
        found = _add(card, column, builds, gain, steps, gains, found)
        found = _add(
            card, column, space * (under != NO_CARD), gain + _SHIFTING, steps, gains, found
        )
    for suit in range(SUITS if board.take_back else 0):
        up, down = signed(board.up[suit]), signed(board.down[suit])
        for source, top in ((HOME, up), (KINGS, down)):
            cards = only(top)
            if have_met(board, suit):
                cards = ONE_SUIT << suit * SUIT_STRIDE & (
                    only(down) - 1 if source == HOME else -only(down)
                )
            cards &= ALL_CARDS if space else landing
            while cards:
                card, cards = lowest(cards), without_lowest(cards)
                targets = columns_showing(board, neighbours(board, only(card))) | space
                found = _add(card, source, targets, _TAKING_BACK, steps, gains, found)
    steps[found], gains[found] = stock_move(board), _REDEALING
    return found + (stock_move(board) != NO_MOVE)


@inline
def _add(
    card: int, source: int, targets: int, gain: int, steps: Array, gains: Array, found: int
) -> int:
    while targets:
        gains[found] = gain
        steps[found] = make_move(card, source, lowest(targets))
        found, targets = found + 1, without_lowest(targets)
    return found


@routine
def makes_progress(board: Board, step: int) -> bool:
    """Take these counts in order: cards not home, cards face down, cards on one that is not a
    neighbour, and columns in use. It lowers the first that it changes.
    """
    source = source_of(step)
    if is_foundation(source) or is_foundation(target_of(step)):
        return not is_foundation(source)
    return not is_built(board, card_of(step), card_down(board, source, 1))


@inline
def turns_left(board: Board) -> int:
    return signed(board.redeals - board.redeals_used)


@routine
def core(board: Board) -> int:
    return core_digest(board, is_built)


@inline
def progress(board: Board) -> int:
    return 3 * board.home


@routine
def proof_steps(board: Board, hidden: Hidden, pruning: int, spare: Board, steps: Array) -> int:
    return list_steps(board, steps, steps[MAX_LEGAL_MOVES:])


# The network is given a list of true statements for each suit, and one for the table. A card's
# *cover* is the number of places above it where a card lies on one that is not a neighbour. Its
# *stage* says how soon it can go home:
#   0         its suit's foundations have met, so it can go at once;
#   1 to 6    they have yet to meet, and it lies between them, after 0 to 5 others;
#   7 to 10   they have yet to meet, and one has passed it, by how far apart they are;
#   11 to 16  they have passed each other, and it comes after 0 to 5 others.
_STAGES, _REDEALS, _MOST_WAIT, _MOST_COVER = 17, 4, 5, 5
_UNSEEN, _NO_COPY = _MOST_COVER + 1, _MOST_COVER + 2
_SHAPES = {
    "cover": (_STAGES, 7 * _REDEALS),
    "blockers": (_STAGES, 6 * 2 * 2),  # the longest wait above it, and whether that is in its suit
    # The redeal that brings it to the top, and whether a neighbour comes up with it.
    "rising": (_STAGES, 9 * 2),
    "footing": (_STAGES, 3 * 3 * 2 * 2),  # near the top, what it lies on, and whether it could move
    "copies": (_STAGES, 8 * 8),  # the cover of the easier copy and of the harder
    "gap": (2 * MAX_RANKS + 3, _REDEALS),
    "tops": (8, _REDEALS),
    "home": (27, _REDEALS),
    "spaces": (MAX_COLUMNS + 1, _REDEALS * 2),
    "breaks": (33, _REDEALS),
    "option": (5, 10),
}
_STATEMENTS, _INPUTS = number_statements(_SHAPES)
_COVER, _BLOCKERS, _RISING, _FOOTING, _COPIES, _GAP, _TOPS, _HOME, _SPACES, _BREAKS, _OPTION = (
    _STATEMENTS
)


class Notes(Record):
    # By card.
    stage: Array = field(np.int8, CARD_CODES)
    wait: Array = field(np.int8, CARD_CODES)
    easier: Array = field(np.int8, CARD_CODES)
    harder: Array = field(np.int8, CARD_CODES)
    rising: Array = field(np.int64, _REDEALS)  # by row, the set of cards in it


@routine
def list_inputs(board: Board, notes: Notes, inputs: Inputs) -> None:
    redeals, tops, breaks = min(turns_left(board), _REDEALS - 1), top_cards(board), 0
    inputs.parts = SUITS
    for suit in range(SUITS):
        _note_stages(board, suit, notes)
        inputs.lengths[suit] = 0
    for row in range(redeals):
        notes.rising[row] = 0
        for column in range(board.columns):
            if row < height(board, column):
                notes.rising[row] |= only(card_down(board, column, height(board, column) - 1 - row))
    landing = neighbours(board, tops)
    for column in range(board.columns):
        breaks += _describe_column(board, column, landing, redeals, notes, inputs)
    for suit in range(SUITS):
        listed, length = inputs.lists[suit], inputs.lengths[suit]
        up, down = signed(board.up[suit]), signed(board.down[suit])
        for card in range(suit * SUIT_STRIDE + ACE, suit * SUIT_STRIDE + MAX_RANKS + 1):
            if card > up or card < down:
                harder = signed(notes.harder[card]) if up < card < down else _NO_COPY
                length = note(
                    listed, length, _COPIES, notes.stage[card], 8 * notes.easier[card] + harder
                )
        length = note(listed, length, _GAP, down - up + MAX_RANKS + 1, redeals)
        showing = count(tops & ALL_CARDS & ONE_SUIT << suit * SUIT_STRIDE)
        inputs.lengths[suit] = note(listed, length, _TOPS, min(showing, 7), redeals)

    table, spaces = inputs.lists[TABLE], count(empty_columns(board))
    length = note(table, 0, _HOME, board.home // 4, redeals)
    length = note(table, length, _SPACES, spaces, 2 * redeals + board.fills_spaces)
    length = note(table, length, _BREAKS, breaks // 3, redeals)
    hiding = min((face_down_count(board) + 9) // 10, 9)
    options = (
        turns_left(board),
        hiding,
        int(board.wrap),
        int(board.fills_spaces),
        int(board.take_back),
    )
    for option, value in enumerate(options):
        length = note(table, length, _OPTION, option, value)
    inputs.lengths[TABLE] = length


@inline
def _note_stages(board: Board, suit: int, notes: Notes) -> None:
    up, down = signed(board.up[suit]), signed(board.down[suit])
    for card in range(suit * SUIT_STRIDE + ACE, suit * SUIT_STRIDE + MAX_RANKS + 1):
        if up + 1 == down:
            stage = wait = 0
        elif up < card < down:
            wait = min(card - up - 1, down - card - 1, _MOST_WAIT)
            stage = 1 + wait
        elif up < down:
            wait = min((down - up) // 2, _MOST_WAIT)
            stage = 7 + min((down - up - 2) // 2, 3)
        else:
            wait = min(max(card - up - 1, down - card - 1), _MOST_WAIT)
            stage = 11 + wait
        notes.stage[card], notes.wait[card] = stage, wait
        notes.easier[card] = notes.harder[card] = _UNSEEN


@inline
def _describe_column(
    board: Board, column: int, landing: int, redeals: int, notes: Notes, inputs: Inputs
) -> int:
    """Add statements about its cards to their suits' lists, and count its breaks."""
    cover, longest, waiting, cards = 0, 0, 0, height(board, column)
    for depth in range(cards - signed(board.face_down[column])):
        card, under = card_down(board, column, depth), card_down(board, column, depth + 1)
        if card == UNKNOWN:
            cover, longest = cover + 1, _MOST_WAIT // 2
            continue
        suit, stage, wait = suit_of(card), signed(notes.stage[card]), signed(notes.wait[card])
        listed, length = inputs.lists[suit], inputs.lengths[suit]
        footing = 0 if under == NO_CARD else 1 if is_built(board, card, under) else 2
        length = note(listed, length, _COVER, stage, min(cover, 6) * _REDEALS + redeals)
        in_suit = waiting >> 4 * suit & 15  # the longest wait above it in each suit, in four bits
        if depth:
            length = note(
                listed, length, _BLOCKERS, stage, 4 * longest + 2 * (in_suit > wait) + (redeals > 0)
            )
        row = cards - 1 - depth
        if row < redeals:
            joins = has(neighbours(board, notes.rising[row]), card)
            length = note(listed, length, _RISING, stage, 2 * (3 * (redeals - 1) + row) + joins)
        if cover < 3:
            place = 4 * (3 * cover + footing) + 2 * has(landing, card) + (redeals > 0)
            length = note(listed, length, _FOOTING, stage, place)
        inputs.lengths[suit], capped = length, min(cover, _MOST_COVER)
        notes.harder[card] = min(notes.harder[card], max(notes.easier[card], capped))
        notes.easier[card] = min(notes.easier[card], capped)
        waiting += max(wait - in_suit, 0) << 4 * suit
        cover, longest = cover + (footing == 2), max(longest, wait)
    return cover


implement(
    Board,
    list_steps=list_steps,
    makes_progress=makes_progress,
    turns_left=turns_left,
    core=core,
    progress=progress,
    list_inputs=list_inputs,
    proof_steps=proof_steps,
    apply_step=apply_move,
    write_key=write_columns,
)
GUIDE = Guide(Path(__file__).with_name("network.npz"), _INPUTS, Notes.new, {"crowding": 20})
