"""A player who prefers moves home, then builds, then plays from the waste, and draws last."""

from collections.abc import Mapping
from typing import Any

from sim.cards import HOME, NO_MOVE, SPACES_KING, WASTE
from sim.compile.jit import inline, kernel
from sim.compile.primitives import lowest, without_lowest
from sim.engine.codes import face, make_move
from sim.engine.loop import Table, Turn, play_games
from sim.families.thieves.engine.board import (
    Board,
    build_targets,
    children,
    columns_showing,
    empty_columns,
    goes_home,
    space_targets,
    top_card,
)
from sim.families.thieves.search.moving import Stateless, first_dig, from_cell, loose_piece, to_cell
from sim.log import Lines
from sim.rules import Rules


def new_player(rules: Rules, parameters: Mapping[str, Any]) -> Stateless:
    return Stateless.new()


@kernel
def play(player: Stateless, table: Table, first_seed: int, lines: Lines) -> int:
    return play_games(choose, player, table, first_seed, lines)


@inline
def choose(board: Board, player: Stateless, turn: Turn) -> int:
    ready = board.tops & board.wanted
    if ready:
        return make_move(lowest(ready), lowest(board.showing[lowest(ready)]), HOME)
    waste = top_card(board, WASTE)
    if goes_home(board, waste):
        return make_move(waste, WASTE, HOME)

    move = (from_cell(board) if board.cells else NO_MOVE) or _first_build(board)
    if move == NO_MOVE and board.spaces == SPACES_KING and empty_columns(board):
        move = first_dig(board)  # only a king can use the space, so this is as good as a build
    if move != NO_MOVE:
        return move

    targets = build_targets(board, waste) or space_targets(board, waste)
    if targets:
        return make_move(waste, WASTE, lowest(targets))
    move = turn.stock_move or first_dig(board)
    return (to_cell(board, 1, move == NO_MOVE) or move) if board.cells else move


@inline
def _first_build(board: Board) -> int:
    # When cards move singly, the masks rule out most columns without a look at them.
    movable = board.pack if board.groups else children(board, board.tops)
    sources = columns_showing(board, movable)
    while sources:
        card = face(loose_piece(board, lowest(sources)))
        targets = build_targets(board, card)
        if targets:
            return make_move(card, lowest(sources), lowest(targets))
        sources = without_lowest(sources)
    return NO_MOVE
