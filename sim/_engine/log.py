"""Replaying lines of moves into a row for each move and the facts of each game.

This needs only the seeds and the lines, so it serves every strategy and can rebuild pruned rows.
"""

from typing import NamedTuple

from sim._codes import (
    DRAW,
    HOME,
    KIND_BUILD,
    KIND_DRAW,
    KIND_HOME,
    KIND_REDEAL,
    KIND_SPACE,
    KIND_TAKE_BACK,
    REDEAL,
    STOCK,
    WASTE,
)
from sim._engine.apply import apply_move
from sim._engine.board import Board, empty_columns, height, space_count, top_card
from sim._engine.cards import card_of, source_of, target_of
from sim._engine.deal import deal
from sim._engine.facts import NEVER, Facts, note_end
from sim._engine.jit import inline, kernel
from sim._engine.loop import Lines, Table
from sim._engine.record import Array


class Rows(NamedTuple):
    """The columns of `moves`. The last four are counts after the move."""

    seed: Array
    ply: Array
    kind: Array
    card: Array
    source: Array
    target: Array
    home: Array
    stock: Array
    waste: Array
    spaces: Array


@kernel("the move log")
def log_games(table: Table, first_seed: int, lines: Lines, rows: Rows, facts: Array) -> None:
    """Fill `rows`, as long as the lines, and `facts`, zeroed and with one record a game."""
    dealer, board, hidden, _ = table
    for game in range(len(facts)):
        deal(dealer, first_seed + game, board, hidden)
        fact = facts[game]
        fact.last_home_ply = fact.last_home_stock = NEVER
        fact.last_space_ply = fact.last_space_stock = NEVER
        _note_space(board, 0, fact)
        for row in range(lines.offsets[game], lines.offsets[game + 1]):
            move, ply = lines.moves[row], row + 1 - lines.offsets[game]
            kind = _kind(board, move)
            apply_move(board, hidden, move)
            rows.seed[row] = first_seed + game
            rows.ply[row] = ply
            rows.kind[row] = kind
            rows.card[row] = top_card(board, WASTE) if move == DRAW else card_of(move)
            rows.source[row] = source_of(move)
            rows.target[row] = target_of(move)
            rows.home[row] = board.home
            rows.stock[row] = height(board, STOCK)
            rows.waste[row] = height(board, WASTE)
            rows.spaces[row] = space_count(board)
            if kind == KIND_HOME:
                fact.last_home_ply, fact.last_home_stock = ply, height(board, STOCK)
            _note_space(board, ply, fact)
        note_end(board, hidden, fact)


@inline
def _note_space(board: Board, ply: int, facts: Facts) -> None:
    if empty_columns(board):
        facts.last_space_ply, facts.last_space_stock = ply, height(board, STOCK)


@inline
def _kind(board: Board, move: int) -> int:
    if move == DRAW:
        return KIND_DRAW
    if move == REDEAL:
        return KIND_REDEAL
    if target_of(move) == HOME:
        return KIND_HOME
    if source_of(move) == HOME:
        return KIND_TAKE_BACK
    return KIND_BUILD if height(board, target_of(move)) else KIND_SPACE
