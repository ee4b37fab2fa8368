"""A player who only taps cards: the waste, then the columns from the left, any cells, the stock."""

from collections.abc import Mapping
from typing import Any

from sim.cards import HOME, NO_MOVE, WASTE
from sim.compile.jit import inline, kernel
from sim.engine.codes import face, make_move
from sim.engine.loop import Table, Turn, play_games
from sim.families.thieves.engine.board import Board, goes_home, space_targets, top_card
from sim.families.thieves.engine.legal import tap_to_column
from sim.families.thieves.search.moving import (
    Stateless,
    digging_targets,
    from_cell,
    loose_piece,
    to_cell,
)
from sim.log import Lines
from sim.rules import Rules


def new_player(rules: Rules, parameters: Mapping[str, Any]) -> Stateless:
    return Stateless.new()


@kernel
def play(player: Stateless, table: Table, first_seed: int, lines: Lines) -> int:
    return play_games(choose, player, table, first_seed, lines)


@inline
def choose(board: Board, player: Stateless, turn: Turn) -> int:
    waste = top_card(board, WASTE)
    move = _tap(board, WASTE, waste, space_targets(board, waste))
    column = 0
    while move == NO_MOVE and column < board.columns:
        piece = loose_piece(board, column)
        move = _tap(board, column, face(piece), digging_targets(board, column, piece))
        column += 1
    if board.cells and move == NO_MOVE:
        move = from_cell(board) or to_cell(board, 1, turn.stock_move == NO_MOVE)
    return move or turn.stock_move


@inline
def _tap(board: Board, source: int, card: int, spaces: int) -> int:
    """Send the pile's top card home, else its movable card to the best build, else to a space."""
    if goes_home(board, top_card(board, source)):
        return make_move(top_card(board, source), source, HOME)
    return tap_to_column(board, source, card, spaces)
