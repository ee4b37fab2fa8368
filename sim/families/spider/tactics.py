"""What the shared players and solver know of Spider: its steps, and its network's inputs."""

from pathlib import Path

from sim.cards import (
    ACE,
    DRAW,
    HOME,
    MAX_COLUMNS,
    MAX_RANKS,
    NO_CARD,
    NO_MOVE,
    STOCK,
    SUIT_STRIDE,
    SUITS,
    UNKNOWN,
)
from sim.compile.jit import implement, inline, routine
from sim.compile.primitives import count, has, lowest, only, signed, without_lowest
from sim.compile.record import Array
from sim.engine.carrying import most_parts
from sim.engine.codes import ALL_CARDS, ONE_SUIT, card_of, make_move, rank_of, source_of, target_of
from sim.engine.columns import (
    card_down,
    cards_laid,
    columns_showing,
    core_digest,
    depth_of,
    empty_columns,
    top_card,
    top_cards,
)
from sim.engine.interface import Hidden, face_down_count, height
from sim.families.spider.engine import (
    Board,
    apply_move,
    can_draw,
    is_built,
    legal_moves,
    move_home,
    parents,
    starts_a_part,
)
from sim.search.guide import Guide, write_columns
from sim.search.network import TABLE, Inputs, note, number_statements

# What a card lies on.
_OWN_PARENT, _OTHER_PARENT, _OTHER_CARD, _FACE_DOWN, _TABLE = range(5)
# By those, the rough worth of taking a run off it and of putting one on it, in the network's units.
_LEAVING = (-390, -90, 60, 210, 135)
_LANDING = (180, 0, 0, 0, -225)
_DRAWING = -225
_A_RANK = 4  # high cards go first, since lower ones can then follow them


@inline
def _footing(card: int, under: int) -> int:
    if rank_of(under) == rank_of(card) + 1:
        return _OWN_PARENT if under == card + 1 else _OTHER_PARENT
    return _TABLE if under == NO_CARD else _FACE_DOWN if under == UNKNOWN else _OTHER_CARD


@routine
def list_steps(board: Board, steps: Array, gains: Array) -> int:
    """A whole run goes home at once. A run of one suit is split only onto a parent, or to fill a
    space while a row is still to be dealt.
    """
    steps[0], gains[0] = move_home(board), 0
    if steps[0] != NO_MOVE:
        return 1
    found, spaces, tops = 0, empty_columns(board), top_cards(board)
    for column in range(board.columns):
        depth, parts, card = 0, 1, top_card(board, column)
        while has(ALL_CARDS, card) and parts <= most_parts(spaces, 0):
            under = card_down(board, column, depth + 1)
            footing = _footing(card, under)
            targets = columns_showing(board, parents(card)) if parents(card) & tops else 0
            fills = footing != _OWN_PARENT or (depth == 0 and height(board, STOCK) > 0)
            if fills and footing != _TABLE and parts <= most_parts(without_lowest(spaces), 0):
                targets |= spaces & -spaces
            while targets:
                target, targets = lowest(targets), without_lowest(targets)
                steps[found] = make_move(card, column, target)
                landing = _LANDING[_footing(card, top_card(board, target))]
                gains[found] = _LEAVING[footing] + landing + _A_RANK * (rank_of(card) - MAX_RANKS)
                found += 1
            depth, parts = depth + 1, parts + starts_a_part(board, card, under)
            card = under if footing <= _OTHER_PARENT else NO_CARD
    may_draw = can_draw(board, steps[found:])
    steps[found], gains[found] = DRAW, _DRAWING
    return found + may_draw


@routine
def makes_progress(board: Board, step: int) -> bool:
    """Take these counts in order: cards not home, cards face down, cards on one that is not a
    parent, columns in use, and cards on a parent of another suit. It lowers the first that changes.
    """
    card, source, target = card_of(step), source_of(step), target_of(step)
    if target == HOME:
        return True
    before = _footing(card, card_down(board, source, depth_of(board, source, card) + 1))
    after = _footing(card, top_card(board, target))
    return before in (_OTHER_CARD, _FACE_DOWN) or (after != _TABLE and after < before)


@inline
def turns_left(board: Board) -> int:
    return (height(board, STOCK) + board.columns - 1) // board.columns


@routine
def core(board: Board) -> int:
    return core_digest(board, is_built)


@routine
def progress(board: Board) -> int:
    """A card counts 2 if it is home or on its own parent, and 1 if it is not face down."""
    joined = signed(board.home)
    for column in range(board.columns):
        for depth in range(height(board, column)):
            joined += card_down(board, column, depth + 1) == card_down(board, column, depth) + 1
    return 2 * joined + board.cards - face_down_count(board)


@routine
def proof_steps(board: Board, hidden: Hidden, pruning: int, spare: Board, steps: Array) -> int:
    """Every legal move, except that once the stock is empty, one space is as good as the next."""
    spaces, kept = empty_columns(board) * (height(board, STOCK) == 0), 0
    for index in range(legal_moves(board, steps)):
        steps[kept] = steps[index]
        kept += not has(without_lowest(spaces), target_of(steps[index]))
    return kept


# The network is given a list of true statements for each column, and one for the table. Most are
# about a *part*, which is a run of one suit, from its *head* up to its *tail*. A part's *cover* is
# the number of places above it where a card lies on one that is not a parent, up to 3, plus 4 if
# a row has just been dealt.
_RANKS, _COVERS, _ROWS = MAX_RANKS + 3, 8, 7
_SHAPES = {
    "head": (_RANKS, _COVERS * 4),  # with its cover and footing
    "span": (_RANKS, _RANKS * 2),
    "fit": (_COVERS * 4, 6 * 3),  # with the parts above it, and which parents show
    "mate": (_COVERS * 4, 3 * 3),  # where its own parent is the tail of a part
    "top": (_RANKS, 2 * 5),  # with how many of its children are unseen
    "burial": (7, 2 * _COVERS),
    "parts": (16, 2 * _ROWS),
    "spaces": (_ROWS, 5 * 4),  # with the cards that have just turned up
    "face down": (_ROWS, 20),
    "home": (_ROWS, 9 * 5),
    "balance": (_RANKS, 9 * 2),  # how many more cards of a rank are seen than of the next
    "suit": (_RANKS, 5 * 3),  # how many of its ranks are face up, and twice so
    "option": (4, MAX_COLUMNS + 1),
}
_STATEMENTS, _INPUTS = number_statements(_SHAPES)
(
    _HEAD,
    _SPAN,
    _FIT,
    _MATE,
    _TOP,
    _BURIAL,
    _PARTS,
    _SPACES,
    _DOWN,
    _HOME,
    _BALANCE,
    _SUIT,
    _OPTION,
) = _STATEMENTS


@routine
def list_inputs(board: Board, scratch: int, inputs: Inputs) -> None:
    once = twice = by_rank = 0  # `by_rank` has a count in each four bits
    for index in range(cards_laid(board)):
        card = signed(board.laid[index])
        once, twice = once | only(card), twice | once & only(card)
        by_rank += (card != UNKNOWN) << 4 * rank_of(card)
    tops, near, tails, turned = top_cards(board), 0, 0, 0
    for column in range(board.columns):
        is_near, last = True, NO_CARD
        turned += top_card(board, column) == UNKNOWN
        for depth in range(height(board, column) - signed(board.face_down[column])):
            card = card_down(board, column, depth)
            is_near &= not has(ALL_CARDS, last) or is_built(board, last, card)
            tails |= only(card) * (card != last + 1 or depth == 0)
            near |= only(card) * (is_near and (card != last + 1 or depth == 0))
            last = card
    rows, inputs.parts = min(turns_left(board), _ROWS - 1), board.columns
    for column in range(board.columns):
        listed = inputs.lists[column]
        length = _describe_column(board, column, tops, near, tails, rows, listed)
        top = rank_of(top_card(board, column))
        seen = (by_rank >> 4 * max(top - 1, 0) & 15) + board.home // MAX_RANKS
        inputs.lengths[column] = note(
            listed, length, _TOP, top, 5 * (rows > 0) + max(4 - seen // 2, 0)
        )

    table, spaces = inputs.lists[TABLE], min(count(empty_columns(board)), 4)
    length = note(table, 0, _SPACES, rows, 4 * spaces + min(turned, 3))
    length = note(table, length, _DOWN, rows, min(face_down_count(board) // 3, 19))
    length = note(table, length, _HOME, rows, board.home // MAX_RANKS * 5 + board.suits)
    for rank in range(ACE, MAX_RANKS):
        surplus = (by_rank >> 4 * rank & 15) - (by_rank >> 4 * rank + 4 & 15)
        length = note(table, length, _BALANCE, rank, 2 * min(max(surplus + 4, 0), 8) + (rows > 0))
    for suit in range(SUITS):
        cards = ALL_CARDS & ONE_SUIT << suit * SUIT_STRIDE
        if once & cards:
            length = note(
                table,
                length,
                _SUIT,
                count(once & cards),
                3 * board.suits + count(twice & cards) // 5,
            )
    options = (
        signed(board.suits),
        signed(board.columns),
        int(board.draw_with_spaces),
        int(board.mixed_runs),
    )
    for option, value in enumerate(options):
        length = note(table, length, _OPTION, option, value)
    inputs.lengths[TABLE] = length


@inline
def _describe_column(
    board: Board, column: int, tops: int, near: int, tails: int, rows: int, listed: Array
) -> int:
    face_down, is_blind = signed(board.face_down[column]), top_card(board, column) == UNKNOWN
    length, parts, breaks, tail = 0, 0, 0, NO_CARD
    for depth in range(is_blind, height(board, column) - face_down):
        head = card_down(board, column, depth)
        footing, tail = _footing(head, card_down(board, column, depth + 1)), tail or head
        if footing == _OWN_PARENT:
            continue
        cover = min(breaks, 3) + 4 * is_blind
        place = 4 * cover + footing - 1
        fit = has(tops, head + 1) + (parents(head) & tops != 0)
        mate = has(tails, head + 1) + has(near, head + 1)
        length = note(listed, length, _HEAD, rank_of(head), place)
        length = note(listed, length, _SPAN, rank_of(head), 2 * rank_of(tail) + (breaks == 0))
        length = note(listed, length, _FIT, place, 3 * min(parts, 5) + fit)
        length = note(listed, length, _MATE, place, 3 * mate + board.suits // 2)
        parts, breaks, tail = parts + 1, breaks + (footing == _OTHER_CARD), NO_CARD
    length = note(
        listed, length, _BURIAL, min(face_down, 6), 2 * min(breaks, _COVERS - 1) + is_blind
    )
    return note(listed, length, _PARTS, min(parts, 15), 2 * rows + (face_down > 0))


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
GUIDE = Guide(
    Path(__file__).with_name("network.npz"),
    _INPUTS,
    int,
    {"turn_cost": 250, "crowding": 60},
)
