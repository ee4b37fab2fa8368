"""Choosing between plans by playing each on, for a few turns, against guesses at the unseen cards.

The guesses are shuffles of the cards not yet seen, by dice that depend on the cards in sight. A
quick planner plays them out, and is shown each guessed card only when it turns up.
"""

from typing import NamedTuple

import numpy as np

from sim._codes import MAX_CARDS, NO_MOVE, STOCK
from sim._engine.apply import apply_move
from sim._engine.bits import signed
from sim._engine.board import Board, Hidden, height, is_won, may_redeal
from sim._engine.jit import inline, routine
from sim._engine.legal import stock_move
from sim._engine.record import Array, Record, copy_into, field
from sim._rules import Rules
from sim._search.counting import dice_for, lay_out, list_unseen, shuffle
from sim._search.foresight import Mind, foresee, make_plan, new_mind, next_step, talon, turned_up
from sim._search.frontier import ROOT
from sim._search.steps import apply_step
from sim._styles import Style, kind_of

_MOST_PLANS = 6
_MARGIN = 400  # of score, by which a plan may trail the best and still be tried
_HORIZON = 12  # turns of the stock
_SCOUTS_PATIENCE = 8
_STRIDE = 5  # between the first cards of the guesses that one shuffle gives
_POSITIONS_A_SAMPLE = 14_000  # in a whole game, which bounds its cost under any rules
_OWN_SCORE = 8  # a plan's own score counts for one part in this many, which steadies the choice
#: Open games have a choice at every turn, which leaves each too few guesses to go by alone.
_TRUST = {"open": 4}
_CARD_HOME = 50  # at the end of a game, where a win counts every card twice


class Terms(Record):
    samples: int = field(np.int64)
    trust: int = field(np.int64)  # how many guesses a plan's own score is worth from the start
    last_position: int = field(np.int64)  # the count at which this game's allowance is spent


class Trials(NamedTuple):
    terms: Terms
    scout: Mind
    board: Board
    guess: Hidden
    unseen: Array
    nodes: Array  # the plans still in the running
    totals: Array  # of their results


def new_trials(rules: Rules, style: Style, samples: int) -> Trials:
    return Trials(
        Terms.new(samples=samples, trust=_TRUST.get(kind_of(rules), 0)),
        new_mind(rules, style, _SCOUTS_PATIENCE),
        Board.new(),
        Hidden.new(),
        np.empty(MAX_CARDS, np.uint8),
        np.empty(_MOST_PLANS, np.int64),
        np.empty(_MOST_PLANS, np.int64),
    )


@inline
def renew_allowance(trials: Trials) -> None:
    spent = trials.scout.frontier.search.positions
    trials.terms.last_position = spent + trials.terms.samples * _POSITIONS_A_SAMPLE


@routine
def best_in_trials(mind: Mind, best: int, trials: Trials) -> int:
    """Of the nodes that `mind` has just reached, the one that does best, by successive halving."""
    start, search = mind.frontier.boards[ROOT], trials.scout.frontier.search
    plans = _shortlist(mind, best, trials)
    unseen = trials.unseen[: list_unseen(start, trials.unseen)]
    dice, first = dice_for(start), len(unseen)
    turns = 2 + height(start, STOCK) + talon(start) * may_redeal(start)
    share = (trials.terms.last_position - search.positions) // (2 * turns)
    while plans > 1 and share > 0:
        # Each round costs about the same, since half as many plans get twice the guesses.
        guesses = max(2 * trials.terms.samples // plans, 1) if len(unseen) else 1
        limit = search.positions + share
        while guesses and search.positions <= limit:
            if first >= len(unseen):
                dice, first = shuffle(unseen, dice), 0
            lay_out(start, unseen, first, trials.guess)
            for plan in range(plans):
                node = trials.nodes[plan]
                copy_into(trials.board, mind.frontier.boards[node])
                trials.totals[plan] += _play_on(trials) + mind.merits[node] // _OWN_SCORE
            guesses, first = guesses - 1, first + _STRIDE
        _rank(trials, plans)
        plans = (plans + 1) // 2 if len(unseen) else 1
    return signed(trials.nodes[0])


@routine
def _shortlist(mind: Mind, best: int, trials: Trials) -> int:
    """Note the best plans that differ in more than the arrangement of their runs. Count them."""
    merits, plans, node = mind.merits, 0, best
    while node >= 0:
        trials.nodes[plans], trials.totals[plans] = node, trials.terms.trust * merits[node]
        plans, node = plans + 1, -1
        floor = merits[best] - _MARGIN
        for other in range(mind.thought.nodes if plans < _MOST_PLANS else 0):
            if merits[other] > floor and _is_another_plan(mind, other, trials.nodes[:plans]):
                node, floor = other, merits[other]
    return plans


@inline
def _is_another_plan(mind: Mind, node: int, listed: Array) -> bool:
    boards, merits = mind.frontier.boards, mind.merits
    for other in listed:
        if mind.cores[other] == mind.cores[node]:
            return False
    # While the stock goes round, only a rising merit keeps play from looping.
    idle = may_redeal(boards[ROOT]) and node != ROOT and merits[node] <= merits[ROOT]
    return not (idle or turned_up(boards[node]))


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
    for _ in range(_HORIZON):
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
            return _CARD_HOME * (board.home + board.cards * is_won(board))
    return score
