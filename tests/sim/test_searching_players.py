"""What `planner` and `expert` see ahead, and the card counting behind them."""

from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings

from sim import InputError, Position, Rules, Strategy, View, play
from sim._codes.notation import CARD_NAMES
from sim._codes.numbers import CARD_CODES, MAX_CARDS, WON
from sim._compile.jit import kernel
from sim._engine.board import Hidden
from sim._evaluation.features import Weights
from sim._evaluation.score import CardValues
from sim._evaluation.weight_tables import fair_weights
from sim._search.counting import count_ahead, lay_out, list_unseen
from sim._strategies.batches import play_batches
from tests.generators import arranged, starts


@kernel
def count_and_guess(board, card_values, pieces, guess):
    count_ahead(board, card_values)
    lay_out(board, pieces[: list_unseen(board, pieces)], 0, guess)


@settings(max_examples=100)
@given(starts())
def test_cards_are_counted_right_and_a_guess_holds_the_whole_pack(start):
    card_values, guess, view = CardValues.new(), Hidden.new(), View.of(start)
    count_and_guess(start._board, card_values, np.empty(MAX_CARDS, np.uint8), guess)
    may_redeal = start.rules.redeals == "unlimited" or view.redeals_used < start.rules.redeals
    to_come = {*view.unseen, *view.stock, *(view.waste if may_redeal else ())} - {"??"}
    assert {CARD_NAMES[c] for c in range(CARD_CODES) if card_values.undrawn >> c & 1} == to_come

    guessed = Position(start.rules, start._board, guess).to_dict()
    assert View.of(Position.from_dict(start.rules, guessed)).to_dict() == view.to_dict()


def wins(strategy, deals, rules="forty-thieves"):
    batches = play_batches(Rules.parse(rules), Strategy.parse(strategy), range(deals))
    return sum(Counter(batch.lines.endings.tolist())[WON] for batch in batches)


def test_more_effort_wins_more():
    assert wins("tips", 600) < wins("planner+effort=1", 600) < 0.8 * wins("planner+effort=30", 600)


@pytest.mark.parametrize("strategy", ["planner+effort=5", "expert+effort=10+samples=4"])
def test_a_game_is_the_same_whatever_was_played_before(strategy):
    rules = Rules.parse("emperor+redeals=1")
    lines = [
        batch.lines.moves[start:end]
        for batch in play_batches(rules, Strategy.parse(strategy), range(6))
        for start, end in pairwise(batch.lines.offsets)
    ]
    for seed, line in zip(range(6), lines, strict=True):
        assert [m._code for m in play(Position.deal(rules, seed), strategy).moves] == line.tolist()


def test_it_sees_a_win_that_needs_a_run_carried_through_two_spaces():
    start = arranged(
        "forty-thieves+decks=1+columns=4", ["8S QS JS TS 9S", "KS"], ["KC", "KD", "KH", "7S"]
    )
    assert play(start, "planner").won
    assert not play(start, "greedy").won


@pytest.mark.parametrize("kind", ["dealt", "open", "cycling"])
def test_shipped_weights_cover_every_term(kind):
    assert set(fair_weights(kind)) == {*Weights.dtype.names, "to_be_redealt"}


def test_effort_has_a_limit():
    with pytest.raises(InputError, match="effort must be a whole number from 1 to 10,000, not"):
        Strategy.parse("planner+effort=1M")
