"""Playing by plans: search, make the moves, turn the stock. `planner` and `expert` both do."""

from collections.abc import Callable
from typing import Any

import numpy as np

from sim._codes import NO_MOVE, REDEAL
from sim._engine.board import Board, may_redeal
from sim._engine.jit import inline
from sim._engine.legal import stock_move
from sim._engine.loop import Turn
from sim._engine.record import Record, field
from sim._players.runs import carry_run
from sim._search.foresight import Mind, make_plan, next_step, talon

#: From the board, the player and whether it is pressed, to the node of its mind to go to.
Decide = Callable[[Board, Any, bool], int]
_NEVER = -1


class Mood(Record):
    pressed_at: int = field(np.int64)  # the cards out of reach when a pass last changed nothing


@inline
def choose_by_plan(
    decide: Decide, board: Board, player: Any, mind: Mind, mood: Mood, turn: Turn
) -> int:
    thought = mind.thought
    if turn.ply == 0:
        thought.steps, thought.complete, mood.pressed_at = 0, False, _NEVER
    if thought.steps == 0 and not thought.complete:
        pressed = may_redeal(board) and mood.pressed_at == _out_of_reach(board)
        make_plan(mind, decide(board, player, pressed or stock_move(board) == NO_MOVE))
    if thought.steps:
        return carry_run(board, turn, next_step(mind))
    thought.complete = False
    if turn.stock_move == NO_MOVE and stock_move(board) == REDEAL:
        # A whole pass changed nothing. Go round once more, taking any play that there is.
        again, mood.pressed_at = mood.pressed_at != _out_of_reach(board), _out_of_reach(board)
        return REDEAL if again else NO_MOVE
    return turn.stock_move


@inline
def _out_of_reach(board: Board) -> int:
    cards = talon(board)
    for column in range(board.columns):
        cards += board.face_down[column]
    return cards
