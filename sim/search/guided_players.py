"""The built-in players of the families that `guided_search` serves."""

from typing import NamedTuple

import numpy as np

from sim.cards import MAX_LEGAL_MOVES, NO_CARD, NO_MOVE, STOCK, UNKNOWN
from sim.compile.jit import generic, inline, kernel, routine
from sim.compile.primitives import random_below, signed
from sim.compile.record import Array, Record, field
from sim.engine.codes import card_of, is_foundation, target_of
from sim.engine.columns import Columns, digest
from sim.engine.interface import Hidden, height, single_moves
from sim.engine.loop import Table, Turn, carry_run, play_games
from sim.log import Lines
from sim.search.guided_search import Search, best_node, is_a_tap, list_steps, steps_to

_HABITS = ("random", "tap", "greedy", "tips")
_RANDOM, _TAP, _GREEDY, _TIPS = range(4)
_NO_CHOICE = -(1 << 20)


@generic
def makes_progress(board: Columns, step: int) -> bool:
    """Whether a step of a card lowers a measure that cannot fall for ever."""


class Habit(NamedTuple):
    kind: int
    scratch: Array


def new_habit(name: str) -> Habit:
    return Habit(_HABITS.index(name), np.empty((4, MAX_LEGAL_MOVES), np.int32))


@kernel
def play_by_habit(player: Habit, table: Table, first_seed: int, lines: Lines) -> int:
    return play_games(_choose_by_habit, player, table, first_seed, lines)


@inline
def _choose_by_habit(board: Columns, player: Habit, turn: Turn) -> int:
    """It makes only moves that make progress, and turns the stock when it has none."""
    step = _useful_step(board, player)
    return carry_run(board, turn, step) if step != NO_MOVE else NO_MOVE


@routine
def _useful_step(board: Columns, player: Habit) -> int:
    kind, scratch = player
    steps, gains = scratch[0], scratch[1]
    best, best_worth, rng_state = NO_MOVE, _NO_CHOICE, digest(board)
    for index in range(list_steps(board, steps, gains)):
        step = signed(steps[index])
        if card_of(step) == NO_CARD:
            if kind != _RANDOM:
                best = best or step  # it is listed last
                continue
        elif not makes_progress(board, step) or (
            kind != _TIPS and single_moves(board, step, scratch[2], scratch[3]) > 1
        ):
            continue
        if kind == _RANDOM:
            rng_state, worth = random_below(rng_state, 1 << 16)
        elif kind == _TAP:
            if is_a_tap(board, step, scratch):
                return step
            continue
        elif kind == _GREEDY:
            worth = 1 if is_foundation(target_of(step)) else -(height(board, target_of(step)) == 0)
        else:
            worth = signed(gains[index])
        if worth > best_worth:
            best, best_worth = step, worth
    return best


class Plan(Record):
    steps: int = field(np.int64)  # how many are left


class Planner(NamedTuple):
    search: Search
    known: Hidden  # blank, but for any cards that it has peeked at
    plan: Plan
    steps: Array  # from last to first


class TipsPlayer(NamedTuple):
    habit: Habit
    planner: Planner  # for when it would otherwise give up


class Peeker(NamedTuple):
    planner: Planner
    cards: int  # how many of the stock's it may see
    hidden: Hidden


@kernel
def play_by_plan(player: Planner, table: Table, first_seed: int, lines: Lines) -> int:
    return play_games(_choose_by_plan, player, table, first_seed, lines)


@inline
def _choose_by_plan(board: Columns, planner: Planner, turn: Turn) -> int:
    if needs_plan(planner, turn):
        adopt_plan(planner, best_node(board, planner.known, planner.search))
    return next_move(board, planner, turn)


@inline
def needs_plan(planner: Planner, turn: Turn) -> bool:
    return turn.ply == 0 or planner.plan.steps == 0


@inline
def adopt_plan(planner: Planner, node: int) -> None:
    planner.plan.steps = steps_to(planner.search, node, planner.steps)


@inline
def next_move(board: Columns, planner: Planner, turn: Turn) -> int:
    if planner.plan.steps == 0:
        return NO_MOVE
    planner.plan.steps -= 1
    return carry_run(board, turn, planner.steps[planner.plan.steps])


@kernel
def play_by_tips(player: TipsPlayer, table: Table, first_seed: int, lines: Lines) -> int:
    return play_games(_choose_by_tips, player, table, first_seed, lines)


@inline
def _choose_by_tips(board: Columns, player: TipsPlayer, turn: Turn) -> int:
    """No habit lowers `progress`, and every plan raises it, so the two cannot undo each other."""
    habit, planner = player
    move = _choose_by_habit(board, habit, turn) if needs_plan(planner, turn) else NO_MOVE
    if move != NO_MOVE:
        planner.plan.steps = 0
    return move or _choose_by_plan(board, planner, turn)


@kernel
def play_peeking(player: Peeker, table: Table, first_seed: int, lines: Lines) -> int:
    return play_games(_choose_peeking, player, table, first_seed, lines)


@inline
def _choose_peeking(board: Columns, player: Peeker, turn: Turn) -> int:
    """This is the only place where a player reads the hidden cards. It uses only whole rows."""
    planner, cards, hidden = player
    stock = height(board, STOCK)
    seen = stock if cards >= stock else cards - cards % board.columns
    for row in range(stock):
        planner.known.stock[row] = hidden.stock[row] if row >= stock - seen else UNKNOWN
    return _choose_by_plan(board, planner, turn)
