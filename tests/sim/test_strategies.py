"""What every strategy must do, and what makes each one itself."""

import hashlib
import json
import random
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sim import Position, Rules, Strategy, play
from sim._batch import play_batches
from sim._codes import LIMIT
from sim._rules import presets
from sim._strategy import BUILT_INS
from tests import reference
from tests.generators import FAIR, arranged, rule_sets, starts

TIPS = list(BUILT_INS["tips"].parameters)
tips_variants = st.sets(st.sampled_from(TIPS)).map(
    lambda off: "+".join(["tips", *(f"{tip}=false" for tip in sorted(off))])
)
fair = st.sampled_from(FAIR) | tips_variants

# If one of these changes, so has play: raise the strategy's version, and add the new pin.
FINGERPRINTS = {
    ("random", 1): "743a23a6ba4cb394",
    ("tap", 1): "5fa151c8c39362a1",
    ("greedy", 1): "20abaa56389501ab",
    ("tips", 1): "4081848fa6c9740d",
    ("solver", 1): "b47a9b1f827005d4",
}
SMALLER = {"solver": ("solver+budget=60k", 2)}


@pytest.mark.parametrize("name", BUILT_INS)
def test_fingerprint(name):
    digest = hashlib.sha256()
    strategy, deals = SMALLER.get(name, (name, 20))
    for rules in [*list(presets().values())[:23], Rules.parse("klondike+draw=3")]:
        for seed in range(deals):
            digest.update(" ".join(play(Position.deal(rules, seed), strategy).moves).encode())
    assert digest.hexdigest()[:16] == FINGERPRINTS[name, BUILT_INS[name].version]


@settings(max_examples=300)
@given(starts(), fair)
def test_games_are_legal_never_repeat_and_end_as_they_say(start, strategy):
    rules, game = start.rules.to_dict(), play(start, strategy)
    line = reference.replay(rules, start.to_dict(), game.moves)
    assert game.ending == reference.ending(rules, line[-1])
    assert game.won == (game.ending == "won")
    assert len({json.dumps(position) for position in line}) == len(line)
    if game.ending == "stalled":
        assert not line[-1]["stock"]
    if game.ending == "stalled" and "redeal" in reference.legal_moves(rules, line[-1]):
        passes = " ".join(game.moves).split("redeal")
        assert set(passes[-1].split()) == {"draw"}


@given(rule_sets(), fair)
def test_no_game_reaches_the_limit(rules, strategy):
    for batch in play_batches(rules, Strategy.parse(strategy), range(100)):
        assert LIMIT not in batch.lines.endings


def unseen(layout):
    """The places of the cards that a player has not seen."""
    places = [(layout["stock"], n) for n in range(len(layout["stock"]))]
    return (places if not layout["redeals_used"] else []) + [
        (column, n)
        for column, count in zip(layout["tableau"], layout["face_down"], strict=True)
        for n in range(count)
    ]


def seen(position):
    layout = position.to_dict()
    for pile, index in unseen(layout):
        pile[index] = "??"
    return layout


def rearranged(position, rng, keep):
    """With the unseen cards shuffled, but for the next `keep` of the stock."""
    layout = position.to_dict()
    places = unseen(layout)[keep:]
    cards = [pile[index] for pile, index in places]
    rng.shuffle(cards)
    for (pile, index), card in zip(places, cards, strict=True):
        pile[index] = card
    return Position.from_dict(position.rules, layout)


def plays_blind(start, other, strategy):
    """Whether two games agree for as long as their player has seen the same cards."""
    moves = [[*play(position, strategy).moves, None] for position in (start, other)]
    for ours, theirs in zip(*moves, strict=False):
        if seen(start) != seen(other):
            break
        if ours != theirs:
            return False
        if ours:
            start, other = start.play(ours), other.play(ours)
    return True


@given(starts(), fair, st.randoms(use_true_random=True))
def test_unseen_cards_change_no_move(start, strategy, rng):
    assert plays_blind(start, rearranged(start, rng, keep=rng.randrange(30)), strategy)


def test_the_same_check_catches_the_solver():
    rng, deals = random.Random(0), [Position.deal("robie", seed) for seed in range(3)]
    assert not all(plays_blind(d, rearranged(d, rng, keep=40), "solver+budget=20k") for d in deals)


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
