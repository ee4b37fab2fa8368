"""The log that the game loop keeps: a row for each move, and the facts of each game."""

from typing import NamedTuple

from sim._codes import DRAW, HOME, STOCK, WAS_EMPTY, WASTE
from sim._compile import Array, has, inline, routine, unsigned
from sim._engine.board import Board, empty_columns, height, space_count, top_card
from sim._engine.cards import card_of, source_of, target_of
from sim._engine.facts import NEVER, Facts


class Rows(NamedTuple):
    """The columns of `moves`. The last four are counts after the move."""

    seed: Array
    ply: Array
    card: Array
    source: Array
    target: Array
    home: Array
    stock: Array
    waste: Array
    spaces: Array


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
    rows.spaces[row] = space_count(board)


@inline
def note_start(board: Board, facts: Facts) -> None:
    facts.last_home_ply = facts.last_home_stock = facts.verdict = facts.positions = NEVER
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
        if rows.target[row] == HOME:
            facts.last_home_ply, facts.last_home_stock = rows.ply[row], rows.stock[row]
            break
    for row in range(end - 1, start - 1, -1):
        if rows.spaces[row]:
            facts.last_space_ply, facts.last_space_stock = rows.ply[row], rows.stock[row]
            break
