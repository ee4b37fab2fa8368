"""What `planner` and `expert` see ahead, and the card counting behind them."""

from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings

from sim import InputError, Position, Rules, Strategy, View, play
from sim.cards import CARD_CODES, MAX_CARDS, WON
from sim.compile.jit import kernel
from sim.engine.interface import Hidden
from sim.families.thieves.engine.tables import ENGINE
from sim.families.thieves.evaluation.score import CardValues, Weights
from sim.families.thieves.evaluation.weight_tables import fair_weights
from sim.families.thieves.search.counting import count_ahead, lay_out, list_unseen
from sim.moves import CARD_NAMES
from sim.strategies.playing import play_batches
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
    assert wins("beginner", 400) < wins("average", 400) < 0.7 * wins("strong", 400)


def test_seeing_the_stock_wins_more():
    assert wins("planner+effort=10", 40) < wins("planner+effort=10+peek=all", 40)


def test_it_plans_through_a_stock_that_goes_round():
    assert wins("planner+effort=20", 150, "klondike+draw=3") > 0.25 * 150


def played(strategy, rules="forty-thieves"):
    """Each move of some games, with the position before it."""
    games = [play(Position.deal(rules, seed), f"planner+effort=10{strategy}") for seed in range(6)]
    return [pair for game in games for pair in zip(game.positions(), game.moves, strict=False)]


@pytest.mark.parametrize("rules", ["forty-thieves", "streets", "klondike+draw=3"])
def test_with_taps_every_move_is_one_that_a_tap_makes(rules):
    assert all(
        move in ENGINE.tapped_moves(position) for position, move in played("+taps=true", rules)
    )
    assert not all(move in ENGINE.tapped_moves(position) for position, move in played("", rules))


def could_go_home(position):
    return {move.card for move in position.legal_moves() if move.target == "f"}


def builds_a_loose_card(position, move):
    if not (move.source.startswith("t") and move.target.startswith("t")):
        return False
    source, target = (
        position.to_dict()["tableau"][int(p[1:]) - 1] for p in (move.source, move.target)
    )
    return bool(target) and source[-2:-1] != target[-1:]


BREACHES = {
    "low_home=true": lambda position, move: (
        move == "draw" and any(card[0] in "A2" for card in could_go_home(position))
    ),
    "move_first=true": lambda position, move: (
        move == "draw" and any(builds_a_loose_card(position, m) for m in position.legal_moves())
    ),
    "borrow_back=false": lambda position, move: move.source == "f",
}


@pytest.mark.parametrize("setting", BREACHES)
def test_a_tip_that_planner_must_follow_is_never_broken(setting):
    assert not any(BREACHES[setting](*pair) for pair in played(f"+{setting}"))
    assert any(BREACHES[setting](*pair) for pair in played(""))


def test_a_planner_that_holds_a_space_never_draws_without_it():
    def gives_it_up(strategy):
        turns = [
            (len(p.to_dict()["stock"]), View.of(p).spaces)
            for p, move in played(strategy, "robie")
            if move == "draw"
        ]
        return any(a[0] > b[0] and a[1] and not b[1] for a, b in pairwise(turns))

    assert gives_it_up("")
    assert not gives_it_up("+hold_space=true")


@pytest.mark.parametrize("tip", ["leave_long", "hold_middle"])
def test_the_tips_that_hold_cards_back_change_play(tip):
    deals = (Position.deal("forty-thieves", seed) for seed in range(200))
    assert any(play(d, f"average+{tip}=true").moves != play(d, "average").moves for d in deals)


@pytest.mark.parametrize("peek", ["-1", "157", "some"])
def test_a_peek_is_a_number_of_cards_or_all(peek):
    assert Strategy.parse("planner+peek=ALL").label == "planner+peek=all"
    assert Strategy.parse("planner+peek=0") == Strategy.parse("planner")
    with pytest.raises(InputError, match="peek must be a whole number from 0 to 156, or all"):
        Strategy.parse(f"planner+peek={peek}")


@pytest.mark.parametrize(
    ("game", "strategy"),
    [
        *(
            ("emperor+redeals=1", s)
            for s in (
                "tips",
                "planner+effort=5",
                "planner+effort=2+peek=3",
                "expert+effort=10+samples=4",
            )
        ),
        *((game, s) for game in ("spider-2-suits", "crescent") for s in ("tips", "planner")),
    ],
)
def test_a_game_is_the_same_whatever_was_played_before(game, strategy):
    rules = Rules.parse(game)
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
