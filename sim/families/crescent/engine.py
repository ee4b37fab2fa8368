"""The compiled rules of Crescent, and what a final position says about why a game ended.

A suit's two foundations have *met* when their top cards are neighbours. Cards can then pass from
one to the other for as far as the player likes, so any card of the suit can go home or come back.
"""

import numpy as np

from sim.cards import (
    ACE,
    HOME,
    KINGS,
    MAX_CARDS,
    MAX_COLUMNS,
    MAX_RANKS,
    NO_MOVE,
    REDEAL,
    SUIT_STRIDE,
    SUITS,
)
from sim.compile.jit import implement, inline, routine
from sim.compile.primitives import has, lowest, only, signed, without_lowest
from sim.compile.record import Array, field
from sim.engine.codes import (
    ALL_CARDS,
    EVERY_SUIT,
    ONE_SUIT,
    card_of,
    is_foundation,
    make_move,
    rank_of,
    source_of,
    suit_of,
    target_of,
)
from sim.engine.columns import (
    Columns,
    append_card,
    arrange_columns,
    card_down,
    columns_showing,
    deal_columns,
    empty_columns,
    in_sight,
    list_columns,
    note_copies,
    put_card,
    same_columns,
    take_cards,
    top_card,
    true_card,
)
from sim.engine.interface import Dealer, Hidden, height, is_won, shuffle_pack
from sim.engine.positions import Engine
from sim.families.crescent.causes import CAUSES
from sim.log import Facts
from sim.rules import Rules

# The functions here compare causes by priority, and only `note_end` turns that into a code.
_UNPLAYED, _UNDER_TWIN, _AT_THE_BOTTOM, _UNDER_OWN_SUIT, _UNDER_OTHERS = range(len(CAUSES))
_CODES = tuple(cause.code for cause in CAUSES.values())
_ACES, _KINGS = EVERY_SUIT << ACE, EVERY_SUIT << MAX_RANKS


class Board(Columns):
    # By suit, the top card of each foundation. An empty one has the rank 0 or 14.
    up: Array = field(np.int8, SUITS)
    down: Array = field(np.int8, SUITS)
    redeals: int = field(np.int8)
    wrap: bool = field(np.bool_)
    fills_spaces: bool = field(np.bool_)
    take_back: bool = field(np.bool_)


def new_board(rules: Rules) -> Board:
    values = {n: getattr(rules, n) for n in ("cards", "columns", "redeals", "wrap", "take_back")}
    return Board.new(fills_spaces=rules.spaces == "any", **values)


@inline
def _start_foundations(board: Board, cards: int) -> None:
    for suit in range(SUITS):
        board.up[suit] = suit * SUIT_STRIDE + cards
        board.down[suit] = suit * SUIT_STRIDE + MAX_RANKS + 1 - cards
    board.home = 2 * SUITS * cards


@routine
def deal(board: Board, hidden: Hidden, dealer: Dealer, seed: int) -> None:
    shuffle_pack(dealer, seed)
    deal_columns(board, hidden, dealer)
    _start_foundations(board, 1)


@routine
def arrange(board: Board, hidden: Hidden, piles: Array, redeals_used: int, scratch: Array) -> None:
    at = arrange_columns(board, hidden, piles, redeals_used)
    _start_foundations(board, 0)
    for top in piles[at + 1 : at + 1 + signed(piles[at])]:
        board.up[suit_of(top)] = top
        board.home += rank_of(top)
    at += signed(piles[at]) + 4  # past the waste, stock and cells, which are empty
    for top in piles[at + 1 : at + 1 + signed(piles[at])]:
        board.down[suit_of(top)] = top
        board.home += MAX_RANKS + 1 - rank_of(top)


@routine
def list_piles(board: Board, hidden: Hidden, piles: Array) -> None:
    at = list_columns(board, hidden, piles)
    for tops in (board.up, board.down):
        for suit in range(SUITS):
            if has(ALL_CARDS, tops[suit]):
                append_card(piles, at, tops[suit])
        at += signed(piles[at]) + 4


@inline
def is_same(board: Board, other: Board) -> bool:
    differs = False
    for suit in range(SUITS):
        differs |= board.up[suit] != other.up[suit]
    return same_columns(board, other) and not differs


@inline
def neighbours(board: Board, cards: int) -> int:
    """The cards that may be built on any of these, which are also those that they may go on."""
    cards &= ALL_CARDS
    round_the_corner = (cards & _ACES) << MAX_RANKS - ACE | (cards & _KINGS) >> MAX_RANKS - ACE
    return (cards << 1 | cards >> 1 | round_the_corner * board.wrap) & ALL_CARDS


@inline
def is_built(board: Board, card: int, under: int) -> bool:
    return has(neighbours(board, only(card)), under)


@inline
def have_met(board: Board, suit: int) -> bool:
    return board.up[suit] + 1 == board.down[suit]


@inline
def open_spaces(board: Board) -> int:
    return empty_columns(board) if board.fills_spaces else 0


@inline
def foundations_taking(board: Board, card: int) -> int:
    """As a set of piles."""
    suit = suit_of(card)
    piles = (board.up[suit] + 1 == card) << HOME | (board.down[suit] - 1 == card) << KINGS
    return piles * has(ALL_CARDS, card)


@inline
def stock_move(board: Board) -> int:
    return REDEAL if board.redeals_used < board.redeals else NO_MOVE


@routine
def legal_moves(board: Board, moves: Array) -> int:
    if is_won(board):
        return 0
    found = 0
    for column in range(board.columns):
        found = _add_moves(board, top_card(board, column), column, True, moves, found)
    for suit in range(SUITS):
        found = _add_moves(board, board.up[suit], HOME, board.take_back, moves, found)
        found = _add_moves(board, board.down[suit], KINGS, board.take_back, moves, found)
    moves[found] = stock_move(board)
    return found + (moves[found] != NO_MOVE)


@routine
def _add_moves(
    board: Board, card: int, source: int, to_columns: bool, moves: Array, found: int
) -> int:
    if not has(ALL_CARDS, card):
        return found
    builds = columns_showing(board, neighbours(board, only(card))) | open_spaces(board)
    for kind in (foundations_taking(board, card), builds * to_columns):
        targets = kind
        while targets:
            moves[found] = make_move(card, source, lowest(targets))
            found, targets = found + 1, without_lowest(targets)
    return found


@routine
def move_home(board: Board) -> int:
    for column in range(board.columns):
        targets = foundations_taking(board, top_card(board, column))
        if targets:
            return make_move(top_card(board, column), column, lowest(targets))
    return NO_MOVE


@inline
def automatic_move(board: Board) -> int:
    return NO_MOVE


@inline
def carries(board: Board, moves: Array) -> int:
    return 0


@routine
def best_column(board: Board, source: int, card: int) -> int:
    targets = columns_showing(board, neighbours(board, only(card))) or open_spaces(board)
    return make_move(card, source, lowest(targets)) if targets else NO_MOVE


@routine
def single_moves(board: Board, move: int, moves: Array, tasks: Array) -> int:
    """Where the foundations have met, cards first pass between them until the move is legal."""
    card, source, target, found = card_of(move), source_of(move), target_of(move), 0
    if (is_foundation(source) or is_foundation(target)) and have_met(board, suit_of(card)):
        up, needed = signed(board.up[suit_of(card)]), card - (target == HOME or source == KINGS)
        while up != needed:
            moves[found] = (
                make_move(up + 1, KINGS, HOME) if up < needed else make_move(up, HOME, KINGS)
            )
            found, up = found + 1, up + (1 if up < needed else -1)
    moves[found] = move
    return found + 1


@routine
def apply_move(board: Board, hidden: Hidden, move: int) -> None:
    if move == REDEAL:
        _redeal(board, hidden)
        return
    card, source, target = card_of(move), source_of(move), target_of(move)
    suit = suit_of(card)
    if source < MAX_COLUMNS:
        take_cards(board, hidden, source, 1)
    else:
        _move_tops(board, suit, source, card - 1, card + 1)
        board.home -= 1
    if target < MAX_COLUMNS:
        put_card(board, target, card)
    else:
        _move_tops(board, suit, target, card, card)
        board.home += 1


@inline
def _move_tops(board: Board, suit: int, pile: int, up: int, down: int) -> None:
    """Give one of a suit's foundations its new top card, or both if they have met."""
    both = have_met(board, suit)
    board.up[suit] = up if both or pile == HOME else board.up[suit]
    board.down[suit] = down if both or pile == KINGS else board.down[suit]


@inline
def _redeal(board: Board, hidden: Hidden) -> None:
    for column in range(board.columns):
        if height(board, column) > 1:
            card, end = true_card(board, hidden, column, 0), signed(board.ends[column])
            for index in range(end - height(board, column), end - 1):
                board.laid[index] = board.laid[index + 1]
            board.laid[end - 1] = card
            board.face_down[column] -= board.face_down[column] > 0
    board.redeals_used += 1


@inline
def wanted_in(board: Board, suit: int) -> int:
    return (only(board.up[suit] + 1) | only(board.down[suit] - 1)) & ALL_CARDS


@routine
def note_end(board: Board, hidden: Hidden, facts: Facts) -> None:
    facts.breaks, wanted, last = 0, 0, 0
    for column in range(board.columns):
        for depth in range(height(board, column) - signed(board.face_down[column]) - 1):
            card, under = card_down(board, column, depth), card_down(board, column, depth + 1)
            facts.breaks += not is_built(board, card, under)
    if is_won(board):
        return
    for suit in range(SUITS):
        wanted |= wanted_in(board, suit)
        if board.up[suit] - board.down[suit] < board.up[last] - board.down[last]:
            last = suit
    nearest = MAX_CARDS
    for column in range(board.columns):
        for depth in range(min(height(board, column), nearest)):
            card = true_card(board, hidden, column, height(board, column) - 1 - depth)
            if has(wanted_in(board, last), card) and depth < nearest:
                facts.key_card, nearest = card, depth
    facts.cause = _CODES[_cause(board, hidden, facts.key_card)]
    note_copies(board, hidden, wanted, facts)


@inline
def _cause(board: Board, hidden: Hidden, key: int) -> int:
    cause, own_suit = _UNDER_OTHERS, ONE_SUIT << suit_of(key) * SUIT_STRIDE
    for column in range(board.columns):
        above = 0
        for row in range(height(board, column) - 1, -1, -1):
            card = true_card(board, hidden, column, row)
            if card == key:
                if above == 0 or has(above, key):
                    cause = min(cause, _UNDER_TWIN if above else _UNPLAYED)
                elif row == 0:
                    cause = min(cause, _AT_THE_BOTTOM)
                elif above & own_suit:
                    cause = min(cause, _UNDER_OWN_SUIT)
            above |= only(card)
    return cause


implement(
    Board,
    deal=deal,
    arrange=arrange,
    list_piles=list_piles,
    is_same=is_same,
    legal_moves=legal_moves,
    stock_move=stock_move,
    move_home=move_home,
    automatic_move=automatic_move,
    best_column=best_column,
    apply_move=apply_move,
    carries=carries,
    single_moves=single_moves,
    top_card=top_card,
    empty_columns=empty_columns,
    note_end=note_end,
)
ENGINE = Engine(new_board, in_sight)
