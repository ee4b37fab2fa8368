"""Choosing between plans by rollouts: playing on for a few turns with guessed unseen cards.

The guesses are shuffles of the cards not yet seen, from a seed made of the cards in sight. A
quick planner plays them out, and is shown each guessed card only when it turns up.
"""

from typing import NamedTuple

import numpy as np

from sim.cards import MAX_CARDS, NO_MOVE, STOCK
from sim.compile.jit import inline, routine
from sim.compile.primitives import copy_into, signed
from sim.compile.record import Array, Record, field
from sim.engine.interface import Hidden, height, is_won
from sim.families.thieves.engine.board import Board
from sim.families.thieves.evaluation.weight_tables import WeightTable
from sim.families.thieves.search.counting import lay_out, list_unseen, seed_from_board, shuffle
from sim.families.thieves.search.frontier import ROOT
from sim.families.thieves.search.lookahead import Planner, new_planner, search_ahead
from sim.families.thieves.search.planning import (
    adopt_plan,
    needs_plan,
    next_step,
    shortlist,
    take_over,
)
from sim.families.thieves.search.steps import apply_step
from sim.rules import Rules
from sim.search.network import CERTAIN, Network, final_worth, log_odds, win_chance

_MOST_PLANS = 6
_MARGIN = 4000  # a plan is tried only if its merit is within this much of the best
_HORIZON = 4  # searches; the network judges the rest of the game
_ROLLOUT_EFFORT = 8
_STRIDE = 5  # one shuffle gives several guesses, each starting this many cards further on
# A game's rollouts may search this many positions for each sample, which bounds the cost of a game
# under any rules.
_POSITIONS_A_SAMPLE = 30_000
# Each rollout's result also gets the plan's own merit divided by this, which steadies the choice.
_OWN_MERIT_DIVISOR = 32
_LEAST_DOUBT = CERTAIN // 16  # which a game has at a chance of about 1 in 60, either way


class RolloutLimits(Record):
    samples: int = field(np.int64)
    last_position: int = field(np.int64)  # the position count at which this game's budget ends


class Rollouts(NamedTuple):
    limits: RolloutLimits
    rollout_planner: Planner
    board: Board
    guess: Hidden
    unseen: Array
    nodes: Array  # the plans still in the running
    totals: Array  # the sum of each plan's results


def new_rollouts(
    rules: Rules, weight_table: WeightTable, network: Network, samples: int
) -> Rollouts:
    return Rollouts(
        RolloutLimits.new(samples=samples),
        new_planner(rules, weight_table, network, _ROLLOUT_EFFORT, quick=True),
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
    plans = shortlist(planner, best, _MARGIN, rollouts.nodes)
    samples = _samples_worth_taking(planner, best, rollouts) if plans > 1 else 0
    if not samples:
        return best
    for plan in range(plans):
        rollouts.totals[plan] = 0
    unseen = rollouts.unseen[: list_unseen(start, rollouts.unseen)]
    rng_state, first = seed_from_board(start), len(unseen)
    choices_to_come = 2 + max(len(unseen), height(start, STOCK))
    share = (rollouts.limits.last_position - search.positions) // (2 * choices_to_come)
    while plans > 1 and share > 0:
        # Each round costs about the same, since half as many plans get twice the guesses.
        guesses = max(2 * samples // plans, 1) if len(unseen) else 1
        limit = search.positions + share
        while guesses and search.positions <= limit:
            if first >= len(unseen):
                rng_state, first = shuffle(unseen, rng_state), 0
            lay_out(start, unseen, first, rollouts.guess)
            for plan in range(plans):
                node = rollouts.nodes[plan]
                result = _roll_out(planner, node, rollouts)
                rollouts.totals[plan] += result + planner.merits[node] // _OWN_MERIT_DIVISOR
            guesses, first = guesses - 1, first + _STRIDE
        _rank(rollouts, plans)
        plans = (plans + 1) // 2 if len(unseen) else 1
    return signed(rollouts.nodes[0])


@inline
def _samples_worth_taking(planner: Planner, best: int, rollouts: Rollouts) -> int:
    """A choice matters most where the game could go either way."""
    chance = win_chance(log_odds(planner.frontier.boards[best], planner.network, planner.workspace))
    doubt = 4 * chance * (CERTAIN - chance) // CERTAIN
    samples = max(rollouts.limits.samples * (8 * doubt + CERTAIN) // (9 * CERTAIN), 1)
    return samples if doubt >= _LEAST_DOUBT else 0


@inline
def _rank(rollouts: Rollouts, plans: int) -> None:
    nodes, totals = rollouts.nodes, rollouts.totals
    for sorted_plans in range(1, plans):
        for plan in range(sorted_plans, 0, -1):
            if totals[plan] > totals[plan - 1]:
                nodes[plan], nodes[plan - 1] = nodes[plan - 1], nodes[plan]
                totals[plan], totals[plan - 1] = totals[plan - 1], totals[plan]


@routine
def _roll_out(planner: Planner, node: int, rollouts: Rollouts) -> int:
    """Play to a node and for some turns more, and return the chance of winning from there."""
    board, quick, searches = rollouts.board, rollouts.rollout_planner, 0
    copy_into(board, planner.frontier.boards[ROOT])
    adopt_plan(planner, node)
    while planner.state.steps:
        apply_step(board, rollouts.guess, next_step(board, planner))
    take_over(quick, planner)
    while not is_won(board):
        while needs_plan(board, quick):
            node, searches = search_ahead(board, quick), searches + 1
            chosen = quick.frontier.boards[node]
            if searches >= _HORIZON and not (quick.state.stuck or is_won(chosen)):
                return win_chance(log_odds(chosen, quick.network, quick.workspace))
            adopt_plan(quick, node)
        step = next_step(board, quick)
        if step == NO_MOVE:
            break
        apply_step(board, rollouts.guess, step)
    return final_worth(board)
