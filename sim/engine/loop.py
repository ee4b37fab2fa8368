"""The game loop that plays every compiled strategy, and the log that it keeps."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from sim.cards import (
    BLOCKED,
    CARD_CODES,
    DRAW,
    LIMIT,
    MAX_LEGAL_MOVES,
    MAX_PLIES,
    NO_MOVE,
    REDEAL,
    STALLED,
    STOCK,
    WAS_EMPTY,
    WASTE,
    WON,
)
from sim.compile.jit import inline, routine
from sim.compile.primitives import count, has, signed, unsigned
from sim.compile.record import Array, Record, copy_of, field
from sim.engine.codes import card_of, is_foundation, source_of, target_of
from sim.engine.interface import (
    Board,
    Dealer,
    Hidden,
    apply_move,
    deal,
    empty_columns,
    face_down_count,
    height,
    is_won,
    legal_moves,
    note_end,
    single_moves,
    stock_move,
    top_card,
    unseen_count,
)
from sim.formats.layout import shuffled_cards
from sim.log import NEVER, NO_DEAL, Facts, Lines, Rows
from sim.rules import Rules

MAX_PLAN = 1024


@inline
def note_move(board: Board, move: int, spaces_before: int, rows: Rows, row: int) -> None:
    """Log a move that has just been made. It has no branches, which would often be mispredicted."""
    row = unsigned(row)
    rows.card[row] = card_of(move) | top_card(board, WASTE) * (move == DRAW)
    rows.source[row] = source_of(move)
    rows.target[row] = target_of(move) + WAS_EMPTY * has(spaces_before, target_of(move))
    rows.home[row] = board.home
    rows.stock[row] = height(board, STOCK)
    rows.waste[row] = height(board, WASTE)
    rows.spaces[row] = count(empty_columns(board))


@inline
def note_start(board: Board, facts: Facts) -> None:
    facts.last_home_ply = facts.last_home_stock = facts.verdict = facts.positions = NEVER
    facts.cause = facts.key_card = facts.key_depth = facts.breaks = NEVER
    facts.last_space_ply = 0 if empty_columns(board) else NEVER
    facts.last_space_stock = height(board, STOCK) if empty_columns(board) else NEVER


@routine
def note_line(seed: int, rows: Rows, start: int, end: int, facts: Facts) -> None:
    """Fill in a finished game's seed and plies, and note its last move home and last space."""
    seeds, plies = rows.seed[start:end], rows.ply[start:end]
    for index in range(end - start):
        seeds[index] = seed
        plies[index] = index + 1
    for row in range(end - 1, start - 1, -1):
        if is_foundation(rows.target[row]) and not is_foundation(rows.source[row]):
            facts.last_home_ply, facts.last_home_stock = rows.ply[row], rows.stock[row]
            break
    for row in range(end - 1, start - 1, -1):
        if rows.spaces[row]:
            facts.last_space_ply, facts.last_space_stock = rows.ply[row], rows.stock[row]
            break


@inline
def note_counts(board: Board, facts: Facts) -> None:
    facts.home, facts.redeals_used = board.home, board.redeals_used
    facts.stock, facts.waste = height(board, STOCK), height(board, WASTE)
    facts.spaces, facts.face_down = count(empty_columns(board)), face_down_count(board)


class Turn(Record):
    """What a strategy is told besides the board, and scratch space for it to use."""

    #: DRAW, REDEAL, or NO_MOVE once the stock is spent or a whole pass has changed nothing.
    stock_move: int = field(np.int64)
    ply: int = field(np.int64)  # moves made so far, so 0 at the start of each game
    #: Unless it is 0, the game is given up once its card moves, plus its cards not home, exceed it.
    patience: int = field(np.int64)
    least_unseen: int = field(np.int64)  # play stops when fewer cards than this are unseen
    planned: int = field(np.int64)
    followed: int = field(np.int64)
    plan: Array = field(np.uint16, MAX_PLAN)  # moves to make before the strategy is asked again
    moves: Array = field(np.uint16, MAX_LEGAL_MOVES)


class Table(NamedTuple):
    dealer: Dealer
    board: Board
    hidden: Hidden
    turn: Turn


@lru_cache(100)
def _dealer(rules: Rules) -> Dealer:
    cards = shuffled_cards(rules)
    dealer = Dealer.new(rows=max(rules.column_depths), size=len(cards))
    dealer.aces_out, dealer.cells_dealt = rules.aces_out, rules.cells_dealt
    dealer.pack[: len(cards)] = [deck * CARD_CODES + card for deck, card in cards]
    dealer.depth[: rules.columns] = rules.column_depths
    dealer.face_down[: rules.columns] = rules.column_face_down
    return dealer


def new_dealer(rules: Rules) -> Dealer:
    return copy_of(_dealer(rules))


#: A strategy takes the board, its own record and the turn. It returns a legal move, or NO_MOVE to
#: stop.
Choose = Callable[[Board, Any, Turn], int]


@inline
def plan(turn: Turn, move: int) -> None:
    """Queue a move to follow the one being chosen."""
    turn.plan[turn.planned] = move
    turn.planned += 1


@inline
def next_planned(turn: Turn) -> int:
    turn.followed += 1
    return signed(turn.plan[turn.followed - 1])


@routine
def carry_run(board: Board, turn: Turn, move: int) -> int:
    """Plan legal moves with the effect of a carry, and return the first."""
    turn.planned = single_moves(board, move, turn.plan, turn.moves)
    return next_planned(turn)


@inline
def play_games(choose: Choose, player: Any, table: Table, first_seed: int, lines: Lines) -> int:
    """Play consecutive seeds until `lines` is full, and return the number of games played."""
    games = 0
    while games < len(lines.endings) and lines.offsets[games] + MAX_PLIES <= len(lines.moves):
        if first_seed != NO_DEAL:
            deal(table.board, table.hidden, table.dealer, first_seed + games)
        start = signed(lines.offsets[games])
        if len(lines.facts):
            note_start(table.board, lines.facts[games])
        end = _play_out(choose, player, table, lines, start)
        if len(lines.facts):
            note_line(first_seed + games, lines.rows, start, end, lines.facts[games])
            note_counts(table.board, lines.facts[games])
            note_end(table.board, table.hidden, lines.facts[games])
        lines.endings[games] = ending(table.board, table.turn, end - start)
        games += 1
        lines.offsets[games] = end
    return games


@inline
def _play_out(choose: Choose, player: Any, table: Table, lines: Lines, start: int) -> int:
    _, board, hidden, turn = table
    turn.planned = turn.followed = 0
    # A redeal of the waste is offered only after a pass in which a card moved. If play starts
    # partway through a pass, that pass was not a whole one, so it is allowed a redeal too.
    redeal_allowed = height(board, WASTE) > 0
    end, card_moves = start, 0
    while not is_won(board) and end - start < MAX_PLIES:
        if turn.followed < turn.planned:
            move = next_planned(turn)
        elif turn.patience | turn.least_unseen and _is_at_a_limit(board, turn, card_moves):
            break
        else:
            offered = stock_move(board)
            is_idle = offered == REDEAL and not redeal_allowed and height(board, WASTE) > 0
            turn.stock_move = NO_MOVE if is_idle else offered
            turn.ply = end - start
            turn.planned = turn.followed = 0
            move = choose(board, player, turn)
            if move == NO_MOVE:
                break
        spaces_before = empty_columns(board)
        apply_move(board, hidden, move)
        if len(lines.facts):
            note_move(board, move, spaces_before, lines.rows, end)
        if move != DRAW:
            redeal_allowed = move != REDEAL
            card_moves += redeal_allowed
        lines.moves[end] = move
        end += 1
    return end


@routine
def _is_at_a_limit(board: Board, turn: Turn, card_moves: int) -> bool:
    is_tired = 0 < turn.patience < card_moves + board.cards - board.home
    return is_tired or (turn.least_unseen > 0 and unseen_count(board) < turn.least_unseen)


@routine
def ending(board: Board, turn: Turn, plies: int) -> int:
    if is_won(board):
        return WON
    if legal_moves(board, turn.moves) == 0:
        return BLOCKED
    return LIMIT if plies == MAX_PLIES else STALLED
