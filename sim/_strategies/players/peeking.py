"""`planner` with `peek`. It has a kernel of its own, so that the fair one never gets a `Hidden`."""

from typing import NamedTuple

from sim._compile import inline, kernel
from sim._engine import Board, Hidden, Lines, Table, Turn, play_games
from sim._search import (
    Peek,
    Planner,
    adopt_plan,
    forget_lines,
    needs_plan,
    next_step,
    search_with_peek,
    start_game,
)
from sim._strategies.players.runs import make_step


class Peeker(NamedTuple):
    planner: Planner
    peek: Peek
    hidden: Hidden


@kernel
def play_peeking(player: Peeker, table: Table, first_seed: int, lines: Lines) -> int:
    return play_games(_choose, player, table, first_seed, lines)


@inline
def _choose(board: Board, player: Peeker, turn: Turn) -> int:
    planner, peek, hidden = player
    if turn.ply == 0:
        start_game(planner)
        forget_lines(peek)
    while needs_plan(board, planner):
        adopt_plan(planner, search_with_peek(board, hidden, planner, peek))
    return make_step(board, turn, next_step(board, planner))
