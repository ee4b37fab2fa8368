"""The game loop that every compiled strategy is played by."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from sim._codes import (
    BLOCKED,
    DRAW,
    LIMIT,
    MAX_LEGAL_MOVES,
    MAX_PLIES,
    NO_MOVE,
    REDEAL,
    STALLED,
    WASTE,
    WON,
)
from sim._compile import Array, Record, field, inline, routine, signed
from sim._engine.apply import apply_move
from sim._engine.board import Board, Hidden, empty_columns, height, is_won
from sim._engine.deal import Dealer, deal
from sim._engine.facts import note_end
from sim._engine.legal import legal_moves, stock_move
from sim._engine.log import Rows, note_line, note_move, note_start

NO_DEAL = -1  # in place of a seed: play the board without dealing
MAX_PLAN = 1024


class Turn(Record):
    """What a strategy is told besides the board, and scratch space for it to use."""

    #: DRAW, REDEAL, or NO_MOVE once the stock is spent or a whole pass has changed nothing.
    stock_move: int = field(np.int64)
    ply: int = field(np.int64)  # moves made so far, so 0 at the start of each game
    planned: int = field(np.int64)
    followed: int = field(np.int64)
    plan: Array = field(np.uint16, MAX_PLAN)  # moves to make before the strategy is asked again
    moves: Array = field(np.uint16, MAX_LEGAL_MOVES)


class Table(NamedTuple):
    dealer: Dealer
    board: Board
    hidden: Hidden
    turn: Turn


class Lines(NamedTuple):
    """Games end to end: game `g` is `moves[offsets[g]:offsets[g + 1]]`."""

    moves: Array
    offsets: Array
    endings: Array
    rows: Rows  # one for each of `moves`
    facts: Array  # a zeroed `Facts` for each game, or an empty array to turn logging off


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


@inline
def play_games(choose: Choose, player: Any, table: Table, first_seed: int, lines: Lines) -> int:
    """Play consecutive seeds until `lines` is full, and return the number of games played."""
    games = 0
    while games < len(lines.endings) and lines.offsets[games] + MAX_PLIES <= len(lines.moves):
        if first_seed != NO_DEAL:
            deal(table.dealer, first_seed + games, table.board, table.hidden)
        start = signed(lines.offsets[games])
        if len(lines.facts):
            note_start(table.board, lines.facts[games])
        end = _play_out(choose, player, table, lines, start)
        if len(lines.facts):
            note_line(first_seed + games, lines.rows, start, end, lines.facts[games])
            note_end(table.board, table.hidden, lines.facts[games])
        lines.endings[games] = ending(table.board, table.turn, end - start)
        games += 1
        lines.offsets[games] = end
    return games


@inline
def _play_out(choose: Choose, player: Any, table: Table, lines: Lines, start: int) -> int:
    _, board, hidden, turn = table
    turn.planned = turn.followed = 0
    # A redeal is offered only after a pass in which a card moved. If play starts partway through a
    # pass, that pass was not a whole one, so it is allowed a redeal too.
    redeal_allowed = height(board, WASTE) > 0
    end = start
    while not is_won(board) and end - start < MAX_PLIES:
        if turn.followed < turn.planned:
            move = next_planned(turn)
        else:
            offered = stock_move(board)
            turn.stock_move = NO_MOVE if offered == REDEAL and not redeal_allowed else offered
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
        lines.moves[end] = move
        end += 1
    return end


@routine
def ending(board: Board, turn: Turn, plies: int) -> int:
    if is_won(board):
        return WON
    if legal_moves(board, turn.moves) == 0:
        return BLOCKED
    return LIMIT if plies == MAX_PLIES else STALLED
