"""What every strategy must do, and what makes each one itself."""

import hashlib
import json
import random
from collections import Counter
from itertools import islice

import pytest
from hypothesis import given, settings, strategies as st

from sim import Position, Rules, Strategy, play
from sim.cards import LIMIT
from sim.rules import presets
from sim.solving.verdicts import way_out
from sim.strategies.playing import play_batches
from sim.strategies.registry import BUILT_INS, LEVELS
from tests import reference
from tests.generators import QUICK, SEARCHING, arranged, rule_sets, starts

TIPS = list(BUILT_INS["tips"].parameters)
tips_variants = st.sets(st.sampled_from(TIPS)).map(
    lambda off: "+".join(["tips", *(f"{tip}=false" for tip in sorted(off))])
)
quick = st.sampled_from(QUICK) | tips_variants

# If one of these changes, so has play: raise the strategy's version, and change the pin.
FINGERPRINTS = {
    ("random", 1): "743a23a6ba4cb394",
    ("tap", 1): "5fa151c8c39362a1",
    ("greedy", 1): "20abaa56389501ab",
    ("tips", 3): "5be17a050d080464",
    ("planner", 3): "578efcb338b415cf",
    ("expert", 3): "a2fbe20c622bc06e",
    ("solver", 4): "d157d43b9b7e1fcc",
}
SMALLER = {
    "planner": ("planner+effort=10", 5),
    "expert": ("expert+effort=10+samples=4", 1),
    "solver": ("solver+budget=60k", 2),
}


@pytest.mark.parametrize("name", BUILT_INS)
def test_fingerprint(name):
    digest = hashlib.sha256()
    strategy, deals = SMALLER.get(name, (name, 20))
    for rules in [*list(presets().values())[:23], Rules.parse("klondike+draw=3")]:
        for seed in range(deals):
            digest.update(" ".join(play(Position.deal(rules, seed), strategy).moves).encode())
    assert digest.hexdigest()[:16] == FINGERPRINTS[name, BUILT_INS[name].version]


@settings(max_examples=300)
@given(starts(), quick)
def test_quick_games_are_sound_and_never_repeat(start, strategy):
    line = sound_line(start, strategy)
    # The search with which tips ends may go back through earlier positions.
    assert strategy.startswith("tips") or len(set(map(json.dumps, line))) == len(line)


@settings(max_examples=100)
@given(starts(), st.sampled_from([*SEARCHING, "planner+effort=2+peek=2"]))
def test_searched_games_are_sound(start, strategy):
    sound_line(start, strategy)


def sound_line(start, strategy):
    """The positions of a game whose moves are legal, and which ends as it says."""
    rules, game = start.rules.to_dict(), play(start, strategy)
    line = reference.replay(rules, start.to_dict(), game.moves)
    assert game.ending == reference.ending(rules, line[-1])
    assert game.won == (game.ending == "won")
    end = game._last_position()
    moves_needed = sum(bool(move.card) for move in game.moves) + start.rules.cards - end.home
    has_stalled = game.ending == "stalled" and moves_needed <= 5 * start.rules.cards
    if has_stalled:
        assert not line[-1]["stock"]
    if has_stalled and "redeal" in reference.legal_moves(rules, line[-1]):
        passes = " ".join(game.moves).split("redeal")
        assert set(passes[-1].split()) == {"draw"}
    return line


@given(rule_sets(), quick | st.just("planner+effort=1"))
def test_no_game_reaches_the_limit(rules, strategy):
    deals = 5 if strategy.startswith(("planner", "tips")) else 100
    for batch in play_batches(rules, Strategy.parse(strategy), range(deals)):
        assert LIMIT not in batch.lines.endings


@pytest.mark.parametrize("tip", TIPS)
def test_each_tip_changes_play(tip):
    deals = [Position.deal("forty-thieves", seed) for seed in range(300)]
    changed = sum(play(d, "tips").moves != play(d, f"tips+{tip}=false").moves for d in deals)
    assert changed >= 3


THREE = "forty-thieves+columns=3"


@pytest.mark.parametrize(
    ("tip", "position", "heeding", "ignoring"),
    [
        ("free_twins", {"tableau": ["5D 5D", "KC 9S"]}, "5D:t1-t3", "draw"),
        ("move_first", {"tableau": ["KC 5D", "KS 6D", "KH"]}, "5D:t1-t2", "draw"),
        ("hold_space", {"tableau": ["KC", "KS"], "waste": ["5D"]}, "draw", "5D:w-t3"),
        ("leave_long", {"tableau": ["3C 5C 7C JD", "QD", "KH"]}, "draw", "JD:t1-t2"),
        ("low_home", {"tableau": ["9C AD", "KS", "KH"]}, "AD:t1-f", "draw"),
        (
            "hold_middle",
            {"tableau": ["9C 6D", "KS", "KH"], "foundations": ["5D"]},
            "draw",
            "6D:t1-f",
        ),
        (
            "borrow_back",
            {"tableau": ["9C 6D", "KS", "KH"], "foundations": ["5D"], "waste": ["4D"]},
            "5D:f-t1",
            "draw",
        ),
        (
            "feed_one",
            {"tableau": ["9C 3D", "KS", "KH"], "foundations": ["9D", "2D"]},
            "draw",
            "3D:t1-f",
        ),
    ],
)
def test_each_tip_means_what_it_says(tip, position, heeding, ignoring):
    start = arranged(THREE, **position)
    assert play(start, "tips").moves[0] == heeding
    assert play(start, f"tips+{tip}=false").moves[0] == ignoring


def test_tips_does_not_send_home_a_card_that_it_would_borrow_back():
    start = arranged("streets+columns=3", ["JS TD", "KS", "KH"], foundations=["9D"], waste=["9C"])
    assert play(start, "tips").moves[0] == "9C:w-t1"


def test_tips_carries_a_run_through_a_space():
    start = arranged(THREE, ["KC 6D 5D", "7D"])
    assert play(start, "tips").moves[:3] == ["5D:t1-t3", "6D:t1-t2", "5D:t3-t2"]


def test_greedy_goes_home_then_builds_then_plays_the_waste_then_draws():
    start = arranged("forty-thieves+columns=4", ["KC 5D", "6D", "9H", "KS AS"], waste=["8H"])
    assert play(start, "greedy").moves[:4] == ["AS:t4-f", "5D:t1-t2", "8H:w-t3", "draw"]


def test_a_tap_prefers_home_then_its_own_suit_then_a_space():
    rules = "napoleons-exile+columns=3"
    for card, move in [("AD", "AD:w-f"), ("5D", "5D:w-t3"), ("9D", "9D:w-t1")]:
        assert play(arranged(rules, ["", "6S", "6D"], waste=[card]), "tap").moves[0] == move


def test_random_picks_evenly_among_the_moves_that_make_progress():
    rng, picks = random.Random(1), Counter()
    spare = [rank + suit for rank in "9JK" for suit in "CDHS"]
    for _ in range(600):
        tableau = ["2C 5D", "6D", "2S AH", "4C 3C", *rng.sample(spare, 4)]
        picks[play(arranged("forty-thieves+columns=8", tableau), "random").moves[0]] += 1
    assert set(picks) == {"5D:t1-t2", "AH:t3-f", "draw"}
    assert min(picks.values()) > 160


def test_tips_uses_the_space_that_it_held_rather_than_stop_with_a_redeal_left():
    rules = "forty-thieves+decks=1+ranks=4+columns=2+depth=1+redeals=unlimited"
    start = arranged(rules, ["AC 2C"], foundations=["4D", "4H"], stock=["3S", "4C", "2S", "AS"])
    assert play(start, "tips").won


@pytest.mark.parametrize("strategy", ["tips", "planner+effort=10"])
@pytest.mark.parametrize(
    "option", ["columns=8+redeals=1", "columns=6+redeals=unlimited", "ranks=11", "columns=12"]
)
def test_players_seldom_stop_with_a_win_still_there(strategy, option):
    rules = Rules.parse(f"forty-thieves+{option}")
    games = (play(Position.deal(rules, seed), strategy) for seed in range(400))
    losses = islice((game for game in games if not game.won), 20)
    ends = [way_out(game.start._after([move._code for move in game.moves])) for game in losses]
    assert len(ends) == 20
    assert ends.count("win_still_there") <= 2


def test_a_level_is_read_as_the_strategy_that_stands_for_it():
    assert [Strategy.parse(name).label for name in LEVELS] == [x.strategy for x in LEVELS.values()]
    assert Strategy.parse("Average + taps=yes").label == f"{LEVELS['average'].strategy}+taps=true"
    assert [Strategy.parse(name).peeks for name in LEVELS] == [False] * 4 + [True]
