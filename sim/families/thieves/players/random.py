"""A player who picks uniformly at random among the moves that make progress."""

from collections.abc import Mapping
from typing import Any

from sim.cards import FIRST_CELL, HOME, NO_MOVE, STOCK, WASTE
from sim.compile.jit import inline, kernel
from sim.compile.primitives import lowest, mix, only, random_below, signed, without_lowest
from sim.engine.codes import face, make_move
from sim.engine.interface import height
from sim.engine.loop import Table, Turn, play_games
from sim.families.thieves.engine.board import (
    Board,
    build_targets,
    goes_home,
    space_targets,
    top_card,
)
from sim.families.thieves.search.moving import Stateless, digging_targets, loose_piece, to_cell
from sim.log import Lines
from sim.rules import Rules


def new_player(rules: Rules, parameters: Mapping[str, Any]) -> Stateless:
    return Stateless.new()


@kernel
def play(player: Stateless, table: Table, first_seed: int, lines: Lines) -> int:
    return play_games(choose, player, table, first_seed, lines)


@inline
def choose(board: Board, player: Stateless, turn: Turn) -> int:
    found = 0
    for column in range(board.columns):
        piece = loose_piece(board, column)
        spaces = digging_targets(board, column, piece)
        found = _add_moves(board, column, face(piece), spaces, turn, found)
    waste = top_card(board, WASTE)
    found = _add_moves(board, WASTE, waste, space_targets(board, waste), turn, found)
    for cell in range(FIRST_CELL, FIRST_CELL + board.cells):
        found = _add_moves(board, cell, top_card(board, cell), 0, turn, found)
    if board.cells:  # which count as one choice
        turn.moves[found] = to_cell(board, 0, True)
        found += turn.moves[found] != NO_MOVE
    if turn.stock_move != NO_MOVE:
        turn.moves[found] = turn.stock_move
        found += 1
    if found <= 1:
        return signed(turn.moves[0]) if found else NO_MOVE
    return signed(turn.moves[random_below(_rng_state(board), found)[1]])


@inline
def _add_moves(board: Board, source: int, card: int, spaces: int, turn: Turn, found: int) -> int:
    if goes_home(board, top_card(board, source)):
        turn.moves[found] = make_move(top_card(board, source), source, HOME)
        found += 1
    targets = build_targets(board, card)
    if spaces:
        targets |= only(lowest(spaces))  # spaces are all alike, so they count as one choice
    while targets:
        turn.moves[found] = make_move(card, source, lowest(targets))
        found += 1
        targets = without_lowest(targets)
    return found


@inline
def _rng_state(board: Board) -> int:
    """A generator state made from the visible cards. The seed would leak the hidden ones."""
    counts = height(board, STOCK) | height(board, WASTE) << 8 | top_card(board, WASTE) << 16
    counts |= board.home << 24 | board.redeals_used << 32
    return mix(mix(mix(board.tops) ^ board.wanted) ^ counts)
