"""A player who only taps cards: the waste, then the columns from the left, else the stock."""

from collections.abc import Mapping
from typing import Any

from sim._codes import HOME, NO_MOVE, WASTE
from sim._compile import inline, kernel, lowest, without_lowest
from sim._engine import (
    Board,
    Lines,
    Table,
    Turn,
    build_targets,
    face,
    goes_home,
    make_move,
    play_games,
    rank_of,
    run_head,
    space_targets,
    suit_of,
    top_card,
)
from sim._rules import Rules
from sim._strategies.players.progress import Stateless, digging_targets, loose_piece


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
    return move or turn.stock_move


@inline
def _tap(board: Board, source: int, card: int, spaces: int) -> int:
    """Send the pile's top card home, else its movable card to the best build, else to a space."""
    if goes_home(board, top_card(board, source)):
        return make_move(top_card(board, source), source, HOME)
    return _best_column(board, source, card, spaces)


@kernel
def place(board: Board, source: int, card: int) -> int:
    """Where a tap sends a movable card that cannot go home."""
    return _best_column(board, source, card, space_targets(board, card))


@inline
def _best_column(board: Board, source: int, card: int, spaces: int) -> int:
    targets = build_targets(board, card)
    if not targets:
        return make_move(card, source, lowest(spaces)) if spaces else NO_MOVE
    best = lowest(targets)
    while targets:
        if _rating(board, card, lowest(targets)) > _rating(board, card, best):
            best = lowest(targets)
        targets = without_lowest(targets)
    return make_move(card, source, best)


@inline
def _rating(board: Board, card: int, column: int) -> int:
    """An app prefers the card's own suit, then the longer run."""
    same_suit = suit_of(top_card(board, column)) == suit_of(card)
    return same_suit * board.ranks + rank_of(run_head(board, column))
