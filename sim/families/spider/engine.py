"""The compiled rules of Spider, and what a final position says about why a game ended."""

import numpy as np

from sim.cards import DRAW, HOME, MAX_RANKS, NO_CARD, NO_MOVE, STOCK, SUIT_STRIDE, SUITS
from sim.compile.jit import implement, inline, routine
from sim.compile.primitives import has, lowest, only, signed, without_lowest
from sim.compile.record import Array, field
from sim.engine.carrying import most_parts, plan_carry
from sim.engine.codes import (
    ALL_CARDS,
    EVERY_SUIT,
    card_of,
    face,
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
    depth_of,
    empty_columns,
    in_sight,
    list_columns,
    move_cards,
    note_copies,
    put_card,
    same_columns,
    take_cards,
    top_card,
)
from sim.engine.interface import Dealer, Hidden, height, is_won, shuffle_pack
from sim.engine.positions import Engine
from sim.families.spider.causes import CAUSES
from sim.log import NEVER, Facts
from sim.rules import Rules

_UNDEALT, _NO_SPACE, _BURIED_EARLY, _BURIED_LAST, _FACE_DOWN, _BROKEN = (
    c.code for c in CAUSES.values()
)


class Board(Columns):
    runs_home: Array = field(np.uint8, SUITS)
    suits: int = field(np.int8)
    draw_with_spaces: bool = field(np.bool_)
    mixed_runs: bool = field(np.bool_)


def new_board(rules: Rules) -> Board:
    names = "cards", "columns", "suits", "draw_with_spaces", "mixed_runs"
    return Board.new(**{name: getattr(rules, name) for name in names})


@routine
def deal(board: Board, hidden: Hidden, dealer: Dealer, seed: int) -> None:
    shuffle_pack(dealer, seed)
    deal_columns(board, hidden, dealer)
    for suit in range(SUITS):
        board.runs_home[suit] = 0


@routine
def arrange(board: Board, hidden: Hidden, piles: Array, redeals_used: int, scratch: Array) -> None:
    at = arrange_columns(board, hidden, piles, 0)
    for suit in range(SUITS):
        board.runs_home[suit] = 0
    for king in piles[at + 1 : at + 1 + signed(piles[at])]:
        _send_run_home(board, king)
    at += signed(piles[at]) + 2  # past the empty waste
    board.height[STOCK] = piles[at]
    for index in range(height(board, STOCK)):
        hidden.stock[index] = piles[at + 1 + index]


@routine
def list_piles(board: Board, hidden: Hidden, piles: Array) -> None:
    at = list_columns(board, hidden, piles)
    for suit in range(SUITS):
        for _ in range(board.runs_home[suit]):
            append_card(piles, at, suit * SUIT_STRIDE + MAX_RANKS)
    at += signed(piles[at]) + 2
    for index in range(height(board, STOCK)):
        append_card(piles, at, face(hidden.stock[index]))


@inline
def is_built(board: Board, card: int, under: int) -> bool:
    """Whether a card lies on a parent, of any suit."""
    return rank_of(under) == rank_of(card) + 1 and card != NO_CARD


@inline
def parents(card: int) -> int:
    return EVERY_SUIT << rank_of(card) + 1 & ALL_CARDS


@inline
def starts_a_part(board: Board, card: int, under: int) -> bool:
    """For a card that is built on `under`, whether the two cannot move together."""
    return under != card + 1 and not board.mixed_runs


@inline
def suited_length(board: Board, column: int) -> int:
    """How many cards the run of one suit on top of a column has."""
    cards, top = 1, top_card(board, column)
    while card_down(board, column, cards) == top + cards:
        cards += 1
    return cards


@inline
def _run_home(board: Board, column: int) -> int:
    if rank_of(top_card(board, column)) != 1 or suited_length(board, column) < MAX_RANKS:
        return NO_MOVE
    return make_move(top_card(board, column) + MAX_RANKS - 1, column, HOME)


@routine
def move_home(board: Board) -> int:
    for column in range(board.columns):
        move = _run_home(board, column)
        if move:
            return move
    return NO_MOVE


@inline
def spaces_to_fill(board: Board) -> int:
    return 0 if board.draw_with_spaces else empty_columns(board)


@inline
def stock_move(board: Board) -> int:
    return DRAW if height(board, STOCK) > 0 and not spaces_to_fill(board) else NO_MOVE


@routine
def legal_moves(board: Board, moves: Array) -> int:
    found = 0
    for column in range(board.columns):
        moves[found] = _run_home(board, column)
        found += moves[found] != NO_MOVE
    found = _add_runs(board, False, moves, found)
    moves[found] = stock_move(board)
    return found + (moves[found] != NO_MOVE)


@routine
def carries(board: Board, moves: Array) -> int:
    return _add_runs(board, True, moves, 0)


@routine
def _add_runs(board: Board, in_parts: bool, moves: Array, found: int) -> int:
    """Add the moves of the runs that can move as one, or else of those that can only `in_parts`."""
    spaces = empty_columns(board)
    for column in range(board.columns):
        depth, parts, card = 0, 1, top_card(board, column)
        while has(ALL_CARDS, card) and (in_parts or parts == 1):
            targets = columns_showing(board, parents(card)) | spaces
            while targets:
                target, targets = lowest(targets), without_lowest(targets)
                if in_parts == (parts > 1) and parts <= most_parts(spaces & ~only(target), 0):
                    moves[found] = make_move(card, column, target)
                    found += 1
            depth += 1
            under = card_down(board, column, depth)
            parts += starts_a_part(board, card, under)
            card = under if is_built(board, card, under) else NO_CARD
    return found


@routine
def _filler(board: Board, spaces: int, taken: int) -> tuple[int, int]:
    """The column, other than `spaces`, whose top is best spared to fill one, and how many cards.

    `taken` counts in four bits for each column the cards that are to be thought of as gone.
    """
    best, best_cards, best_worth = 0, 0, -1
    for column in range(board.columns):
        depth, cards = taken >> 4 * column & 15, 1
        top = card_down(board, column, depth)
        while card_down(board, column, depth + cards) == top + cards:
            cards += 1
        under = card_down(board, column, depth + cards)
        worth = 1 + (not is_built(board, top + cards - 1, under))
        if not has(ALL_CARDS, under):  # the run has to be split
            cards, worth = int(cards > 1), 0
        worth = worth * SUIT_STRIDE + rank_of(top) + cards
        if cards and worth > best_worth and not has(spaces, column):
            best, best_cards, best_worth = column, cards, worth
    return best, best_cards


@routine
def _fill_and_draw(board: Board, moves: Array) -> int:
    """The moves that fill any spaces and then deal a row, or none if there are too few cards."""
    spaces, taken, found = spaces_to_fill(board), 0, 0
    waiting = spaces
    while waiting:
        column, cards = _filler(board, spaces, taken)
        depth = (taken >> 4 * column & 15) + cards
        if cards == 0 or depth > 15:
            return 0
        moves[found] = make_move(card_down(board, column, depth - 1), column, lowest(waiting))
        found, taken, waiting = found + 1, taken + (cards << 4 * column), without_lowest(waiting)
    moves[found] = DRAW
    return found + 1


@inline
def can_draw(board: Board, scratch: Array) -> bool:
    """Whether a row can be dealt, if need be after `single_moves` has filled the spaces."""
    return height(board, STOCK) > 0 and _fill_and_draw(board, scratch) > 0


@routine
def single_moves(board: Board, move: int, moves: Array, tasks: Array) -> int:
    source, target, parts = source_of(move), target_of(move), 0
    if move == DRAW:
        return _fill_and_draw(board, moves)
    if target == HOME:
        moves[0] = move
        return 1
    for depth in range(depth_of(board, source, card_of(move))):
        tasks[parts] = card = card_down(board, source, depth)
        parts += starts_a_part(board, card, card_down(board, source, depth + 1))
    tasks[parts] = card_of(move)
    spaces = empty_columns(board) & ~only(target)
    return plan_carry(parts + 1, source, target, spaces, 0, moves, tasks)


@routine
def best_column(board: Board, source: int, card: int) -> int:
    """An app prefers the card's own suit, then any parent, and then a space."""
    targets = columns_showing(board, only(card + 1)) or columns_showing(board, parents(card))
    targets = targets or empty_columns(board)
    return make_move(card, source, lowest(targets)) if targets else NO_MOVE


@routine
def apply_move(board: Board, hidden: Hidden, move: int) -> None:
    card, source = card_of(move), source_of(move)
    if move == DRAW:
        spaces = waiting = spaces_to_fill(board)
        while waiting:
            column, cards = _filler(board, spaces, 0)
            move_cards(board, hidden, column, lowest(waiting), cards)
            waiting = without_lowest(waiting)
        for column in range(min(board.columns, height(board, STOCK))):
            board.height[STOCK] -= 1
            put_card(board, column, face(hidden.stock[board.height[STOCK]]))
    elif target_of(move) == HOME:
        take_cards(board, hidden, source, MAX_RANKS)
        _send_run_home(board, card)
    else:
        cards = rank_of(card) - rank_of(top_card(board, source)) + 1
        move_cards(board, hidden, source, target_of(move), cards)


@inline
def _send_run_home(board: Board, king: int) -> None:
    board.runs_home[suit_of(king)] += 1
    board.home += MAX_RANKS


@routine
def note_end(board: Board, hidden: Hidden, facts: Facts) -> None:
    """A *break* is a place where a face-up card lies on one that is not its parent in its suit."""
    facts.breaks, longest = 0, 0
    for column in range(board.columns):
        run = 0
        for depth in range(height(board, column) - signed(board.face_down[column])):
            card, under = card_down(board, column, depth), card_down(board, column, depth + 1)
            run += 1
            if under != card + 1:
                facts.breaks += has(ALL_CARDS, under)
                if run > longest:
                    is_king = rank_of(card) == MAX_RANKS
                    longest, facts.key_card = (
                        run,
                        card - min(run, MAX_RANKS - 1) if is_king else card + 1,
                    )
                run = 0
    if not is_won(board):
        facts.key_card = facts.key_card if longest else face(hidden.stock[0])
        facts.cause = _cause(board, facts)
        note_copies(board, hidden, only(facts.key_card), facts)


@inline
def _cause(board: Board, facts: Facts) -> int:
    if facts.stock:
        return _UNDEALT
    if facts.last_space_stock == NEVER:
        return _NO_SPACE
    if facts.last_space_stock:
        return _BURIED_EARLY if facts.last_space_stock > board.columns else _BURIED_LAST
    return _FACE_DOWN if facts.face_down else _BROKEN


implement(
    Board,
    deal=deal,
    arrange=arrange,
    list_piles=list_piles,
    is_same=same_columns,
    legal_moves=legal_moves,
    stock_move=stock_move,
    move_home=move_home,
    automatic_move=move_home,
    best_column=best_column,
    apply_move=apply_move,
    carries=carries,
    single_moves=single_moves,
    top_card=top_card,
    empty_columns=empty_columns,
    note_end=note_end,
)
ENGINE = Engine(new_board, in_sight)
