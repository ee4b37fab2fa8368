"""Choosing between plans by rollouts: playing on for a few turns with guessed unseen cards.

The guesses are shuffles of the cards not yet seen, from a seed made of the cards in sight. A
quick planner plays them out, and is shown each guessed card only when it turns up.
"""

from typing import NamedTuple

import numpy as np

from sim._codes import MAX_CARDS, NO_MOVE, STOCK
from sim._compile import Array, Record, copy_into, field, inline, routine, signed
from sim._engine import (
    Board,
    Hidden,
    apply_move,
    height,
    is_won,
    may_redeal,
    stock_move,
    talon_size,
)
from sim._evaluation import WeightTable, game_kind
from sim._rules import Rules
from sim._search.counting import lay_out, list_unseen, seed_from_board, shuffle
from sim._search.frontier import ROOT
from sim._search.lookahead import (
    Planner,
    make_plan,
    new_planner,
    next_step,
    search_ahead,
    turned_up,
)
from sim._search.steps import apply_step

_MOST_PLANS = 6
_MARGIN = 400  # a plan is tried only if its score is within this much of the best
_HORIZON = 12  # turns of the stock
_ROLLOUT_PATIENCE = 8
_STRIDE = 5  # one shuffle gives several guesses, each starting this many cards further on
# A game's rollouts may search this many positions for each sample, which bounds the cost of a game
# under any rules.
_POSITIONS_A_SAMPLE = 14_000
# Each rollout's result also gets the plan's own score divided by this, which steadies the choice.
_OWN_SCORE_DIVISOR = 8
#: Open games have a choice at every turn, so each choice gets too few guesses to be decided by them
#: alone.
_OWN_SCORE_WEIGHTS = {"open": 4}
_CARD_HOME = 50  # the value of a card home when a rollout ends the game; a win doubles it


class RolloutLimits(Record):
    samples: int = field(np.int64)
    # Before any rollout, a plan's own score counts as the result of this many guesses.
    own_score_weight: int = field(np.int64)
    last_position: int = field(np.int64)  # the position count at which this game's budget ends


class Rollouts(NamedTuple):
    limits: RolloutLimits
    rollout_planner: Planner
    board: Board
    guess: Hidden
    unseen: Array
    nodes: Array  # the plans still in the running
    totals: Array  # the sum of each plan's results


def new_rollouts(rules: Rules, weight_table: WeightTable, samples: int) -> Rollouts:
    return Rollouts(
        RolloutLimits.new(
            samples=samples, own_score_weight=_OWN_SCORE_WEIGHTS.get(game_kind(rules), 0)
        ),
        new_planner(rules, weight_table, _ROLLOUT_PATIENCE),
        Board.new(),
        Hidden.new(),
        np.empty(MAX_CARDS, np.uint8),
        np.empty(_MOST_PLANS, np.int64),
        np.empty(_MOST_PLANS, np.int64),
    )


@inline
def renew_budget(rollouts: Rollouts) -> None:
    spent = rollouts.rollout_planner.frontier.search.positions
    rollouts.limits.last_position = spent + rollouts.limits.samples * _POSITIONS_A_SAMPLE


@routine
def best_in_rollouts(planner: Planner, best: int, rollouts: Rollouts) -> int:
    """The best of the nodes that `planner` has just reached, found by successive halving."""
    start, search = planner.frontier.boards[ROOT], rollouts.rollout_planner.frontier.search
    plans = _shortlist(planner, best, rollouts)
    unseen = rollouts.unseen[: list_unseen(start, rollouts.unseen)]
    rng_state, first = seed_from_board(start), len(unseen)
    turns = 2 + height(start, STOCK) + talon_size(start) * may_redeal(start)
    share = (rollouts.limits.last_position - search.positions) // (2 * turns)
    while plans > 1 and share > 0:
        # Each round costs about the same, since half as many plans get twice the guesses.
        guesses = max(2 * rollouts.limits.samples // plans, 1) if len(unseen) else 1
        limit = search.positions + share
        while guesses and search.positions <= limit:
            if first >= len(unseen):
                rng_state, first = shuffle(unseen, rng_state), 0
            lay_out(start, unseen, first, rollouts.guess)
            for plan in range(plans):
                node = rollouts.nodes[plan]
                copy_into(rollouts.board, planner.frontier.boards[node])
                rollouts.totals[plan] += (
                    _play_on(rollouts) + planner.merits[node] // _OWN_SCORE_DIVISOR
                )
            guesses, first = guesses - 1, first + _STRIDE
        _rank(rollouts, plans)
        plans = (plans + 1) // 2 if len(unseen) else 1
    return signed(rollouts.nodes[0])


@routine
def _shortlist(planner: Planner, best: int, rollouts: Rollouts) -> int:
    """Note the best plans that differ in more than the arrangement of their runs. Count them."""
    merits, plans, node = planner.merits, 0, best
    while node >= 0:
        rollouts.nodes[plans], rollouts.totals[plans] = (
            node,
            rollouts.limits.own_score_weight * merits[node],
        )
        plans, node = plans + 1, -1
        floor = merits[best] - _MARGIN
        for other in range(planner.state.nodes if plans < _MOST_PLANS else 0):
            if merits[other] > floor and _is_another_plan(planner, other, rollouts.nodes[:plans]):
                node, floor = other, merits[other]
    return plans


@inline
def _is_another_plan(planner: Planner, node: int, listed: Array) -> bool:
    boards, merits = planner.frontier.boards, planner.merits
    for other in listed:
        if planner.cores[other] == planner.cores[node]:
            return False
    # While the stock goes round, only a rising merit keeps play from looping.
    idle = may_redeal(boards[ROOT]) and node != ROOT and merits[node] <= merits[ROOT]
    return not (idle or turned_up(boards[node]))


@inline
def _rank(rollouts: Rollouts, plans: int) -> None:
    nodes, totals = rollouts.nodes, rollouts.totals
    for sorted_plans in range(1, plans):
        for plan in range(sorted_plans, 0, -1):
            if totals[plan] > totals[plan - 1]:
                nodes[plan], nodes[plan - 1] = nodes[plan - 1], nodes[plan]
                totals[plan], totals[plan - 1] = totals[plan - 1], totals[plan]


@routine
def _play_on(rollouts: Rollouts) -> int:
    """The score after some turns of the stock, or what the end of the game is worth."""
    board, rollout_planner, score = rollouts.board, rollouts.rollout_planner, 0
    for _ in range(_HORIZON):
        if stock_move(board) != NO_MOVE:
            apply_move(board, rollouts.guess, stock_move(board))
        rollout_planner.state.complete = False
        while not (rollout_planner.state.complete or is_won(board)):
            node = search_ahead(board, rollout_planner, stock_move(board) == NO_MOVE)
            make_plan(rollout_planner, node)
            score = rollout_planner.merits[node]
            while rollout_planner.state.steps:
                apply_step(board, rollouts.guess, next_step(rollout_planner))
        if stock_move(board) == NO_MOVE:
            return _CARD_HOME * (board.home + board.cards * is_won(board))
    return score
