"""Choosing between plans by playing each on, for a few turns, against guesses at the unseen cards.

The guesses are shuffles of the cards not yet seen, by dice that depend on the cards in sight. A
quick planner plays them out, and is shown each guessed card only when it turns up.
"""

from typing import NamedTuple

import numpy as np

from sim._codes import MAX_CARDS, NO_MOVE
from sim._engine.apply import apply_move
from sim._engine.bits import signed
from sim._engine.board import Board, Hidden, is_won, may_redeal
from sim._engine.jit import inline, routine
from sim._engine.legal import stock_move
from sim._engine.record import Array, Record, copy_into, field
from sim._rules import Rules
from sim._search.counting import dice_for, lay_out, list_unseen, shuffle
from sim._search.foresight import Mind, foresee, make_plan, new_mind, next_step, turned_up
from sim._search.frontier import ROOT
from sim._search.steps import apply_step
from sim._styles import Style

_MOST_PLANS = 16


class Terms(Record):
    samples: int = field(np.int64)
    horizon: int = field(np.int64)
    plans: int = field(np.int64)
    margin: int = field(np.int64)
    prior: int = field(np.int64)
    stride: int = field(np.int64)
    win: int = field(np.int64)
    alike: int = field(np.int64)
    to_end: int = field(np.int64)


class Trials(NamedTuple):
    terms: Terms
    scout: Mind
    board: Board
    guess: Hidden
    unseen: Array
    nodes: Array  # the plans still in the running
    totals: Array  # of their results


def new_trials(rules: Rules, style: Style, samples: int, x) -> Trials:
    x = dict(x)
    return Trials(
        Terms.new(samples=samples, **{k: v for k, v in x.items() if k != "scout"}),
        new_mind(rules, style, x["scout"]),
        Board.new(),
        Hidden.new(),
        np.empty(MAX_CARDS, np.uint8),
        np.empty(_MOST_PLANS, np.int64),
        np.empty(_MOST_PLANS, np.int64),
    )


@routine
def best_in_trials(mind: Mind, best: int, trials: Trials) -> int:
    """Of the nodes that `mind` has just reached, the one that does best, by successive halving."""
    terms, start = trials.terms, mind.frontier.boards[ROOT]
    plans = _shortlist(mind, best, trials)
    unseen = trials.unseen[: list_unseen(start, trials.unseen)]
    samples = terms.samples if len(unseen) else 1
    dice, tried = dice_for(start), 0
    while plans > 1:
        # Each round costs about the same, since half as many plans get twice the guesses.
        for _ in range(max(2 * samples // plans, 1) if len(unseen) else 1):
            first = tried * terms.stride % max(len(unseen), 1)
            if first < terms.stride:
                dice = shuffle(unseen, dice)
            lay_out(start, unseen, first, trials.guess)
            tried += 1
            for plan in range(plans):
                node = trials.nodes[plan]
                copy_into(trials.board, mind.frontier.boards[node])
                trials.totals[plan] += _play_on(trials) + terms.prior * mind.merits[node] // 16
        _rank(trials, plans)
        plans = (plans + 1) // 2 if len(unseen) else 1
    return signed(trials.nodes[0])


@routine
def _shortlist(mind: Mind, best: int, trials: Trials) -> int:
    """The best plans that differ in more than the arrangement of their runs, best first."""
    boards, merits = mind.frontier.boards, mind.merits
    floor = merits[best] - trials.terms.margin
    plans, node = 0, best
    while node >= 0:
        trials.nodes[plans], trials.totals[plans] = node, 0
        plans, node = plans + 1, -1
        for other in range(mind.thought.nodes if plans < trials.terms.plans else 0):
            if merits[other] < floor or (node >= 0 and merits[other] <= merits[node]):
                continue
            # While the stock goes round, only a rising merit keeps play from looping.
            idle = may_redeal(boards[ROOT]) and other != ROOT and merits[other] <= merits[ROOT]
            alike = 0
            for plan in range(plans):
                alike += mind.cores[trials.nodes[plan]] == mind.cores[other]
                alike += 100 * (trials.nodes[plan] == other)
            if not (idle or turned_up(boards[other]) or alike >= trials.terms.alike):
                node = other
    return plans


@inline
def _rank(trials: Trials, plans: int) -> None:
    nodes, totals = trials.nodes, trials.totals
    for sorted_plans in range(1, plans):
        for plan in range(sorted_plans, 0, -1):
            if totals[plan] > totals[plan - 1]:
                nodes[plan], nodes[plan - 1] = nodes[plan - 1], nodes[plan]
                totals[plan], totals[plan - 1] = totals[plan - 1], totals[plan]


@routine
def _play_on(trials: Trials) -> int:
    """The score after some turns of the stock, or what the end of the game is worth."""
    board, scout, score = trials.board, trials.scout, 0
    near_end = board.height[17] <= trials.terms.to_end and not may_redeal(board)
    for _ in range(200 if near_end else trials.terms.horizon):
        if stock_move(board) != NO_MOVE:
            apply_move(board, trials.guess, stock_move(board))
        scout.thought.complete = False
        while not (scout.thought.complete or is_won(board)):
            node = foresee(board, scout, stock_move(board) == NO_MOVE)
            make_plan(scout, node)
            score = scout.merits[node]
            while scout.thought.steps:
                apply_step(board, trials.guess, next_step(scout))
        if stock_move(board) == NO_MOVE:
            return trials.terms.win * (board.home + board.cards * is_won(board))
    return score
