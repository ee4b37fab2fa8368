"""The cycle that `planner` and `expert` share: search, make the planned moves, turn the stock."""

from collections.abc import Callable
from typing import Any

import numpy as np

from sim._codes import NO_MOVE, REDEAL
from sim._compile import Record, field, inline
from sim._engine import Board, Turn, may_redeal, stock_move, talon_size
from sim._search import Planner, make_plan, next_step
from sim._strategies.players.runs import carry_run

#: A function that takes the board, the player and whether it is stuck, and returns the search node
#: to play towards.
Decide = Callable[[Board, Any, bool], int]
_NEVER = -1


class PassState(Record):
    # How many cards were in the stock or waste, or face down, when a pass last changed nothing.
    stuck_at: int = field(np.int64)


@inline
def choose_by_plan(
    decide: Decide, board: Board, player: Any, planner: Planner, pass_state: PassState, turn: Turn
) -> int:
    state = planner.state
    if turn.ply == 0:
        state.steps, state.complete, pass_state.stuck_at = 0, False, _NEVER
    if state.steps == 0 and not state.complete:
        stuck = may_redeal(board) and pass_state.stuck_at == _out_of_reach(board)
        make_plan(planner, decide(board, player, stuck or stock_move(board) == NO_MOVE))
    if state.steps:
        return carry_run(board, turn, next_step(planner))
    state.complete = False
    if turn.stock_move == NO_MOVE and stock_move(board) == REDEAL:
        # A whole pass changed nothing. Go round once more, taking any play that there is.
        again, pass_state.stuck_at = (
            pass_state.stuck_at != _out_of_reach(board),
            _out_of_reach(board),
        )
        return REDEAL if again else NO_MOVE
    return turn.stock_move


@inline
def _out_of_reach(board: Board) -> int:
    cards = talon_size(board)
    for column in range(board.columns):
        cards += board.face_down[column]
    return cards
